#include "field/grid/tiles.h"

#include "base/params/output.h"
#include "space/ground/paint.h"

enum { FARTHEST_TILE = 1 << 13, MAX_RASTER_SIDE = 16384 };

/* m beyond a tile from which its barrier takes walls and solids, and terrain. */
#define WALL_MARGIN (2 * TW__COLUMN_SIZE + TW__SPOT_SIZE)
#define TERRAIN_MARGIN 8.0

void tw__grid_init(tw__grid* grid, const tw__grid_type* type) {
    *grid = (tw__grid){.type = type, .mask = UINT32_MAX};
    tw__active_tiles_init(&grid->tiles, sizeof(tw__grid_tile));
}

static void release(tw_world* world, const tw__grid_tile* tile) {
    tw__shared_release(tw__memory_of(world), tile->data);
    tw__shared_release(tw__memory_of(world), tile->barrier);
}

void tw__grid_clear(tw_world* world, tw__grid* grid) {
    for (uint32_t i = 0; i < tw__grid_count(grid); i++) {
        release(world, tw__grid_at(grid, i));
    }
    tw__active_tiles_free(tw__memory_of(world), &grid->tiles);
}

static bool is_within_reach(tw__tile_address address) {
    return address.x >= -FARTHEST_TILE && address.x <= FARTHEST_TILE && address.z >= -FARTHEST_TILE &&
           address.z <= FARTHEST_TILE && address.layer < TW_MAX_LAYERS;
}

static tw__grid_tile* add(tw_world* world, tw__grid* grid, tw__tile_address address) {
    void* data = tw__shared_create(tw__memory_of(world), grid->type->data_size);
    tw__grid_tile* tile = data ? tw__active_add(tw__memory_of(world), &grid->tiles, address) : NULL;
    if (!tile) {
        tw__shared_release(tw__memory_of(world), data);
        return NULL;
    }
    tile->data = data;
    tile->is_stale = true;
    return tile;
}

_Static_assert(TW__MAX_GRID_TILES == 65536, "the message below states it");

static bool has_room(tw_world* world, const tw__grid* grid) {
    if (tw__grid_count(grid) == TW__MAX_GRID_TILES) {
        tw__reach_limit(world, "one gas, or the hazard, has reached its limit of 65536 tiles, or 67 km2");
    }
    return tw__grid_count(grid) < TW__MAX_GRID_TILES;
}

tw__grid_tile* tw__grid_write(tw_world* world, tw__grid* grid, uint32_t layer, tw__coords place) {
    tw__grid_tile* tile = tw__grid_find(grid, layer, place);
    if (!tile) {
        const tw__tile_address address = {place.x, place.z, layer};
        const bool fits = has_room(world, grid) && is_within_reach(address);
        return fits ? add(world, grid, address) : NULL;
    }
    void* data = tw__shared_write(tw__memory_of(world), tile->data);
    if (!data) {
        return NULL;
    }
    tile->data = data;
    return tile;
}

bool tw__grid_resize(tw_world* world, tw__grid_tile* tile, uint32_t size) {
    if (size == tw__shared_size(tile->data)) {
        return true;
    }
    void* data = tw__shared_create(tw__memory_of(world), size);
    if (data) {
        memcpy(data, tile->data, tw__minu(size, tw__shared_size(tile->data)));
        tw__shared_release(tw__memory_of(world), tile->data);
        tile->data = data;
    }
    return data != NULL;
}

void tw__grid_remove(tw_world* world, tw__grid* grid, uint32_t index) {
    release(world, tw__grid_at(grid, index));
    tw__active_remove(&grid->tiles, index);
}

static tw__coords tile_near(const tw_world* world, const double point[2]) {
    return tw__tile_of_spot(tw__spot_at(world, tw__clamp(point[0], -3 * TW__REACH, 3 * TW__REACH),
                                        tw__clamp(point[1], -3 * TW__REACH, 3 * TW__REACH)));
}

tw__cell_rect tw__grid_tiles_over(const tw_world* world, const double least[2], const double most[2]) {
    const tw__coords first = tile_near(world, least);
    const tw__coords last = tile_near(world, most);
    return (tw__cell_rect){first.x, first.z, last.x + 1, last.z + 1};
}

bool tw__grid_renew(tw_world* world, const tw__grid* grid, tw__grid_tile* tile) {
    if (!tile->is_stale || (tile->was_renewed && tile->renewal_step != (uint32_t)world->step)) {
        return true;
    }
    void* barrier = NULL;
    if (!grid->type->build_barrier(world, tile->address, grid->mask, &barrier)) {
        return false;
    }
    tw__shared_release(tw__memory_of(world), tile->barrier);
    tile->barrier = barrier;
    tile->is_stale = tile->is_breached = false;
    tile->was_renewed = true;
    tile->renewal_step = (uint32_t)world->step;
    return true;
}

bool tw__grid_begin_turn(tw_world* world, const tw__grid* grid, tw__grid_tile* tile) {
    tile->is_stale |= tile->is_breached;
    tile->was_renewed = false;
    const bool is_renewed = tw__grid_renew(world, grid, tile);
    tile->was_renewed = false;
    return is_renewed;
}

static bool mark_stale(void* user, void* item) {
    (void)user;
    ((tw__grid_tile*)item)->is_stale = true;
    return false;
}

static bool mark_breached(void* user, void* item) {
    (void)user;
    ((tw__grid_tile*)item)->is_breached = true;
    return false;
}

void tw__grid_set_mask(tw__grid* grid, uint32_t mask) {
    for (uint32_t i = 0; mask != grid->mask && i < tw__grid_count(grid); i++) {
        mark_stale(NULL, tw__grid_at(grid, i));
    }
    grid->mask = mask;
}

/* Crowns that burn away, for one, held nothing back. */
static bool may_change_barriers(const tw_world* world, const tw__grid* grid, const tw__ground_change* change) {
    if (change->kind == TW__GROUND_BREACHED && !(tw__solid_layers(world) >> change->layer & 1)) {
        return tw__rect_may_have_walls(world, change->layer, change->cells);
    }
    return change->kind == TW__GROUND_SOLID ? change->mask & grid->mask
                                            : change->changes & (TW_REVISION_WALLS | TW_REVISION_TERRAIN);
}

void tw__grid_ground_changed(const tw_world* world, const tw__grid* grid, uint32_t layers,
                             const tw__ground_change* change) {
    if (tw__grid_count(grid) == 0 || !may_change_barriers(world, grid, change)) {
        return;
    }
    double least[2] = {change->least[0], change->least[1]};
    double most[2] = {change->most[0], change->most[1]};
    if (change->kind != TW__GROUND_SOLID) {
        tw__bounds_of_cells(world, change->cells, least, most);
    }
    const double margin = change->changes & TW_REVISION_TERRAIN ? TERRAIN_MARGIN : WALL_MARGIN;
    const tw__cell_rect tiles = tw__grid_tiles_over(world, (double[]){least[0] - margin, least[1] - margin},
                                                    (double[]){most[0] + margin, most[1] + margin});
    const bool can_wait = change->kind == TW__GROUND_BREACHED && grid->type->defers_breaches;
    tw__active_search(&grid->tiles, layers, tiles, can_wait ? mark_breached : mark_stale, NULL);
}

/* A checkpoint takes the working state too, in as few calls as it can. */
static void checkpoint_tile(tw__archive* archive, tw__grid_tile* tile) {
    tile->has_barrier = tile->barrier != NULL;
    tw__archive_bytes(archive, tile, offsetof(tw__grid_tile, data));
    tw__archive_shared(archive, &tile->data, 0, NULL);
    if (tile->has_barrier) {
        tw__archive_shared(archive, &tile->barrier, 0, NULL);
    }
}

/* Format 1 has a byte of working state in place of the layer. */
static void transfer_tile(tw__archive* archive, const tw__grid* grid, tw__grid_tile* tile) {
    if (tw__archive_is_checkpoint(archive)) {
        checkpoint_tile(archive, tile);
        return;
    }
    uint8_t layer = (uint8_t)tile->address.layer;
    tw__archive_i32(archive, &tile->address.x);
    tw__archive_i32(archive, &tile->address.z);
    tw__archive_u8(archive, &layer);
    tile->address.layer = archive->version > 1 ? layer : 0;
    tw__archive_shared(archive, &tile->data, grid->type->most_data_size, grid->type->transfer_data);
}

static void load_tile(tw__archive* archive, tw__grid* grid) {
    tw__grid_tile tile = {.is_stale = true};
    transfer_tile(archive, grid, &tile);
    if (tw__archive_checks(archive)) {
        tw__archive_require(archive,
                            tile.data && is_within_reach(tile.address) && !tw__active_find(&grid->tiles, tile.address),
                            "a tile is empty, out of reach or repeated");
    }
    if (tw__archive_ok(archive)) {
        *(tw__grid_tile*)tw__active_add(tw__memory_of(archive->world), &grid->tiles, tile.address) = tile;
    } else {
        release(archive->world, &tile);
    }
}

void tw__archive_grid(tw__archive* archive, tw__grid* grid) {
    const uint32_t count =
        tw__archive_count(archive, tw__grid_count(grid), TW__MAX_GRID_TILES, grid->type->data_size / 4);
    if (tw__archive_loads(archive) && count > 0) {
        tw__archive_allocated(archive, tw__active_reserve(tw__memory_of(archive->world), &grid->tiles, count));
    }
    for (uint32_t i = 0; i < count && tw__archive_ok(archive); i++) {
        if (tw__archive_loads(archive)) {
            load_tile(archive, grid);
        } else {
            transfer_tile(archive, grid, tw__grid_at(grid, i));
        }
    }
}

void tw__archive_barriers(tw__archive* archive, const tw__grid* grid) {
    if (tw__archive_is_checkpoint(archive)) {
        return;
    }
    for (uint32_t i = 0; i < tw__grid_count(grid) && tw__archive_ok(archive); i++) {
        tw__grid_tile* tile = tw__grid_at(grid, i);
        uint8_t flags =
            (uint8_t)(tile->is_stale | tile->was_renewed << 1 | tile->is_urgent << 2 | tile->is_breached << 3);
        tw__archive_u8(archive, &flags);
        tw__archive_u32(archive, &tile->renewal_step);
        tile->is_stale = flags & 1;
        tile->was_renewed = flags >> 1 & 1;
        tile->is_urgent = flags >> 2 & 1;
        tile->is_breached = flags >> 3 & 1;
        tw__archive_shared(archive, &tile->barrier, grid->type->most_barrier_size, grid->type->transfer_barrier);
    }
}

tw_result tw__check_raster(const tw_world* world, const double* origin, double spacing, uint32_t columns, uint32_t rows,
                           uint32_t sample_size, uint32_t* row_stride) {
    TW__TRY(tw__check_point(world, origin, 2, "origin"));
    if (columns - 1 >= MAX_RASTER_SIDE || rows - 1 >= MAX_RASTER_SIDE) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "the grid is %u by %u; each side must be from 1 to %d", columns, rows,
                        MAX_RASTER_SIDE);
    }
    if (!(spacing > 0 && spacing <= TW__REACH)) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "spacing is %g; it must be above 0 and at most %g m", spacing,
                        TW__REACH);
    }
    const double corner[2] = {origin[0] + (columns - 1) * spacing, origin[1] + (rows - 1) * spacing};
    TW__TRY(tw__check_point(world, corner, 2, "the grid's far corner"));
    return tw__check_stride(world, row_stride, columns * sample_size);
}
