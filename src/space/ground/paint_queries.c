/* Reading what was painted. */
#include "base/params/output.h"
#include "space/ground/paint.h"
#include "space/ground/terrain.h"
#include "space/state.h"

enum { MOST_CELLS_SEARCHED = 4096 * TW__TILE_CELLS, FEW_CELLS = 64 };

static const tw__code_set painted_codes = {{~1ULL, ~0ULL, ~0ULL, ~0ULL}};

uint8_t tw__material_code(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    if (!tw__cell_exists(world, x, z)) {
        return 0;
    }
    const tw__paint_tile* tile = tw__tiles_read(&world->space->paint[layer], x >> TW__TILE_BITS, z >> TW__TILE_BITS);
    return tw__code_in_tile(tile, tw__unpainted_code(world->space, layer), x, z);
}

void tw__sample_codes(const tw_world* world, uint32_t layer, const int32_t xs[4], const int32_t zs[4],
                      uint8_t codes[16]) {
    const bool is_one_tile =
        ((xs[0] ^ xs[3]) | (zs[0] ^ zs[3])) >> TW__TILE_BITS == 0 && tw__cell_exists(world, xs[3], zs[3]);
    const tw__paint_tile* tile =
        is_one_tile ? tw__tiles_read(&world->space->paint[layer], xs[0] >> TW__TILE_BITS, zs[0] >> TW__TILE_BITS)
                    : NULL;
    const uint8_t unpainted = tw__unpainted_code(world->space, layer);
    for (uint32_t i = 0; i < 16; i++) {
        codes[i] = is_one_tile ? tw__code_in_tile(tile, unpainted, xs[i % 4], zs[i / 4])
                               : tw__material_code(world, layer, xs[i % 4], zs[i / 4]);
    }
}

const tw_material_def* tw__material_of(const tw_world* world, uint8_t code) {
    return code ? tw__pool_at(&world->space->materials, code - 1U) : NULL;
}

bool tw__code_blocks(const tw_world* world, uint8_t code) {
    return tw__code_is_in(&world->space->wall_codes, code);
}

bool tw__has_burnt_away(const tw_world* world, uint32_t layer, int32_t x, int32_t z, uint8_t code) {
    return tw__material_of(world, code)->flammable && world->space->fuel->is_burnt(world, layer, x, z);
}

const tw_material_def* tw__wall_at(const tw_world* world, uint32_t layer, int32_t x, int32_t z, uint32_t mask) {
    const uint8_t code = tw__material_code(world, layer, x, z);
    const tw_material_def* wall = tw__code_blocks(world, code) ? tw__material_of(world, code) : NULL;
    return wall && (wall->mask & mask) && !tw__has_burnt_away(world, layer, x, z, code) ? wall : NULL;
}

bool tw__has_floor(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    const uint8_t code = tw__material_code(world, layer, x, z);
    return code != 0 && (layer == 0 || !tw__has_burnt_away(world, layer, x, z, code));
}

uint32_t tw__resting_layer(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    while (layer > 0 && !tw__has_floor(world, layer, x, z)) {
        layer = tw__highest_bit((world->space->solid_layers | 1) & ((1U << layer) - 1));
    }
    return layer;
}

/* A position that was put on a floor may be a rounding below it. */
uint32_t tw__layer_under(const tw_world* world, const double position[3]) {
    const tw__space* space = world->space;
    if (space->solid_layers == 0) {
        return 0;
    }
    const double height = position[1] - (double)tw__height_at(world, position[0], position[2]) + 1e-3;
    uint32_t layer = 0;
    for (uint32_t layers = space->solid_layers; layers != 0; layers &= layers - 1) {
        layer = (double)space->elevations[tw__lowest_bit(layers)] <= height ? tw__lowest_bit(layers) : layer;
    }
    return tw__resting_layer(world, layer, tw__cell_of(world, 0, position[0]), tw__cell_of(world, 1, position[2]));
}

void tw__material_codes(const tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z,
                        uint8_t codes[TW__TILE_CELLS]) {
    const tw__space* space = world->space;
    if (!tw__tiles_contain(&space->paint[layer], tile_x, tile_z)) {
        memset(codes, 0, TW__TILE_CELLS);
        return;
    }
    const tw__paint_tile* tile = tw__tiles_read(&space->paint[layer], tile_x, tile_z);
    const uint8_t unpainted = tw__unpainted_code(space, layer);
    if (tile && tile->index_mask) {
        for (uint32_t i = 0; i < TW__TILE_CELLS; i++) {
            codes[i] = tile->cells[i] ? tile->cells[i] : unpainted;
        }
    } else {
        memset(codes, tile && tile->cells[0] ? tile->cells[0] : unpainted, TW__TILE_CELLS);
    }
    const int32_t columns = tw__mini(world->columns - tile_x * TW__TILE, TW__TILE);
    const int32_t rows = tw__mini(world->rows - tile_z * TW__TILE, TW__TILE);
    for (int32_t z = 0; z < TW__TILE && (columns < TW__TILE || rows < TW__TILE); z++) {
        const int32_t kept = z < rows ? columns : 0;
        memset(codes + z * TW__TILE + kept, 0, (size_t)(TW__TILE - kept));
    }
}

/* A few cells are quicker to look at here than for the caller. */
static bool may_have_in_tile(const tw__paint_tile* tile, tw__cell_rect cells, const tw__code_set* codes) {
    if (tw__cell_count(cells) > FEW_CELLS) {
        return true;
    }
    for (int32_t z = cells.z0; z < cells.z1; z++) {
        for (int32_t x = cells.x0; x < cells.x1; x++) {
            if (tw__code_is_in(codes, tile->cells[tw__cell_in_tile(x, z) & tile->index_mask])) {
                return true;
            }
        }
    }
    return false;
}

uint8_t tw__common_code(const tw_world* world, uint32_t layer, tw__cell_rect cells) {
    const uint8_t code = tw__material_code(world, layer, cells.x0, cells.z0);
    tw__code_set stored = {{~0ULL, ~0ULL, ~0ULL, ~0ULL}}; /* all that stand for another */
    stored.words[code >> 6] &= ~(1ULL << (code & 63));
    stored.words[0] &= code == tw__unpainted_code(world->space, layer) ? ~1ULL : ~0ULL;
    for (int32_t z = cells.z0 >> TW__TILE_BITS; code != 0 && z * TW__TILE < cells.z1; z++) {
        for (int32_t x = cells.x0 >> TW__TILE_BITS; x * TW__TILE < cells.x1; x++) {
            const tw__paint_tile* tile = tw__tiles_read(&world->space->paint[layer], x, z);
            const tw__cell_rect part = tw__common_cells(cells, tw__cells_of_tile(x, z));
            if (tile ? tw__codes_meet(&tile->present, &stored) && may_have_in_tile(tile, part, &stored)
                     : stored.words[0] & 1) {
                return 0;
            }
        }
    }
    return tw__cell_exists(world, cells.x1 - 1, cells.z1 - 1) ? code : 0;
}

bool tw__tiles_may_have(const tw_world* world, uint32_t layer, tw__cell_rect cells, const tw__code_set* codes) {
    const tw__tiles* tiles = &world->space->paint[layer];
    cells = tw__common_cells(cells, tw__all_cells(world));
    if (!tw__has_cells(cells)) {
        return false;
    }
    if (tw__code_is_in(codes, tw__unpainted_code(world->space, layer))) {
        return true;
    }
    if (!tiles->root || tw__cell_count(cells) > MOST_CELLS_SEARCHED) {
        return tiles->root != NULL;
    }
    for (int32_t z = cells.z0 >> TW__TILE_BITS; z * TW__TILE < cells.z1; z++) {
        for (int32_t x = cells.x0 >> TW__TILE_BITS; x * TW__TILE < cells.x1; x++) {
            const tw__paint_tile* tile = tw__tiles_read(tiles, x, z);
            if (tile && tw__codes_meet(&tile->present, codes) &&
                may_have_in_tile(tile, tw__common_cells(cells, tw__cells_of_tile(x, z)), codes)) {
                return true;
            }
        }
    }
    return false;
}

static tw__cell_rect bounds_in_square(const tw__paint_tile* tile, tw__cell_rect cells, const tw__code_set* codes) {
    tw__cell_rect bounds = TW__NO_CELLS;
    for (int32_t z = cells.z0; z < cells.z1; z++) {
        for (int32_t x = cells.x0; x < cells.x1; x++) {
            if (tw__code_is_in(codes, tile->cells[tw__cell_in_tile(x, z) & tile->index_mask])) {
                bounds = tw__cells_around(bounds, (tw__cell_rect){x, z, x + 1, z + 1});
            }
        }
    }
    return bounds;
}

/* One cell rules out a square that is not mixed. */
static tw__cell_rect bounds_in_tile(const tw__paint_tile* tile, tw__cell_rect cells, const tw__code_set* codes) {
    enum { SIDE = 1 << TW__MIXED_BITS };
    tw__cell_rect bounds = TW__NO_CELLS;
    for (int32_t z = cells.z0 & -SIDE; z < cells.z1; z += SIDE) {
        for (int32_t x = cells.x0 & -SIDE; x < cells.x1; x += SIDE) {
            const uint8_t first = tile->cells[tw__cell_in_tile(x, z) & tile->index_mask];
            if ((tile->mixed >> tw__mixed_square(x, z) & 1) || tw__code_is_in(codes, first)) {
                const tw__cell_rect part = tw__common_cells(cells, (tw__cell_rect){x, z, x + SIDE, z + SIDE});
                bounds = tw__cells_around(bounds, bounds_in_square(tile, part, codes));
            }
        }
    }
    return bounds;
}

tw__cell_rect tw__bounds_of_codes(const tw_world* world, uint32_t layer, tw__cell_rect cells,
                                  const tw__code_set* codes) {
    tw__cell_rect bounds = TW__NO_CELLS;
    cells = tw__common_cells(cells, tw__all_cells(world));
    if (tw__code_is_in(codes, tw__unpainted_code(world->space, layer))) {
        return cells;
    }
    for (int32_t z = cells.z0 >> TW__TILE_BITS; z * TW__TILE < cells.z1; z++) {
        for (int32_t x = cells.x0 >> TW__TILE_BITS; x * TW__TILE < cells.x1; x++) {
            const tw__paint_tile* tile = tw__tiles_read(&world->space->paint[layer], x, z);
            if (tile && tw__codes_meet(&tile->present, codes) &&
                may_have_in_tile(tile, tw__common_cells(cells, tw__cells_of_tile(x, z)), codes)) {
                const tw__cell_rect part = tw__common_cells(cells, tw__cells_of_tile(x, z));
                bounds = tw__cells_around(bounds, bounds_in_tile(tile, part, codes));
            }
        }
    }
    return bounds;
}

bool tw__tile_is_painted(const tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z) {
    return tw__tiles_read(&world->space->paint[layer], tile_x, tile_z) != NULL;
}

bool tw__tile_may_have_walls(const tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z) {
    const tw__space* space = world->space;
    const tw__paint_tile* tile = tw__tiles_read(&space->paint[layer], tile_x, tile_z);
    return tw__code_is_in(&space->wall_codes, tw__unpainted_code(space, layer)) ||
           (tile && tw__codes_meet(&tile->present, &space->wall_codes));
}

bool tw__rect_may_have_walls(const tw_world* world, uint32_t layer, tw__cell_rect cells) {
    return tw__tiles_may_have(world, layer, cells, &world->space->wall_codes);
}

bool tw__rect_may_have_floor(const tw_world* world, uint32_t layer, tw__cell_rect cells) {
    return tw__tiles_may_have(world, layer, cells, &painted_codes);
}

tw__cell_rect tw__bounds_of_walls(const tw_world* world, uint32_t layer, tw__cell_rect cells) {
    return tw__bounds_of_codes(world, layer, cells, &world->space->wall_codes);
}

tw__cell_rect tw__bounds_of_floor(const tw_world* world, uint32_t layer, tw__cell_rect cells) {
    return tw__bounds_of_codes(world, layer, cells, &painted_codes);
}

tw_result tw_ground_read_cells(const tw_world* world, const tw_cell_block* block, uint8_t* indexes,
                               uint32_t row_stride) {
    TW__TRY(tw__require(world, block, "block"));
    TW__TRY(tw__require(world, indexes, "indexes"));
    tw_cell_block whole;
    tw__cell_rect cells;
    TW__TRY(tw__def_accept(world, &tw__cell_block_table, block, &whole));
    TW__TRY(tw__block_cells(world, &whole, &cells));
    TW__TRY(tw__check_stride(world, &row_stride, whole.columns));
    for (int32_t z = cells.z0; z < cells.z1; z++) {
        uint8_t* row = indexes + (size_t)(z - cells.z0) * row_stride;
        for (int32_t x = cells.x0; x < cells.x1; x++) {
            row[x - cells.x0] = (uint8_t)(tw__material_code(world, whole.layer, x, z) - 1);
        }
    }
    return TW_OK;
}

tw_result tw_ground_get_material(const tw_world* world, double x, double z, uint32_t layer, tw_id* out_material) {
    const double point[2] = {x, z};
    TW__TRY(tw__require(world, out_material, "out_material"));
    TW__TRY(tw__check_point(world, point, 2, "the point"));
    TW__TRY(tw__require_layer(world, layer));
    const uint8_t code = tw__material_code(world, layer, tw__cell_of(world, 0, x), tw__cell_of(world, 1, z));
    *out_material = tw__material_id(world, code);
    return TW_OK;
}
