/* Telling the systems of changes. */
#include "space/ground/shape.h"
#include "space/ground/terrain.h"
#include "space/state.h"

/* A larger shape revises all of its bounds, since its outline would take much memory. */
enum { MOST_CELLS_TRACED = 1024 * 1024 };

typedef struct change_visit {
    tw__cell_rect bounds;
    tw__cells_fn* visit;
    void* user;
} change_visit;

static bool visit_square(void* user, int32_t tile_x, int32_t tile_z, int32_t level) {
    const change_visit* job = user;
    const int32_t side = TW__TILE << TW__SQUARE_BITS * level;
    const int32_t x = tile_x * TW__TILE;
    const int32_t z = tile_z * TW__TILE;
    job->visit(job->user, tw__common_cells((tw__cell_rect){x, z, x + side, z + side}, job->bounds));
    return true;
}

static bool visit_tile(void* user, int32_t tile_x, int32_t tile_z, const uint32_t rows[TW__TILE]) {
    (void)rows;
    return visit_square(user, tile_x, tile_z, 0);
}

void tw__change_visit(const tw_world* world, const tw__ground_change* change, tw__cells_fn* visit, void* user) {
    if (change->shape) {
        tw__shape_fill(world, change->shape, visit_square, visit_tile, &(change_visit){change->cells, visit, user});
    } else {
        visit(user, change->cells);
    }
}

typedef struct shape_revision {
    tw_world* world;
    uint32_t changes;
} shape_revision;

static void revise_cells(void* user, tw__cell_rect cells) {
    const shape_revision* job = user;
    tw__revise(job->world, job->changes, cells);
}

void tw__space_announce(tw_world* world, const tw__ground_change* change) {
    const bool is_solid = change->kind == TW__GROUND_SOLID;
    if (world->is_loading || (!is_solid && change->kind != TW__GROUND_MATERIAL && !tw__has_cells(change->cells))) {
        return;
    }
    if (change->shape && tw__cell_count(change->cells) <= MOST_CELLS_TRACED) {
        tw__change_visit(world, change, revise_cells, &(shape_revision){world, change->changes});
    } else {
        const bool is_off_ground = is_solid && !tw__has_cells(change->cells);
        tw__revise(world, change->changes,
                   is_off_ground ? tw__cells_over(world, change->least, change->most) : change->cells);
    }
    world->host->ground_changes += !is_solid && !world->is_copy;
    for (uint32_t i = 0; i < world->system_count; i++) {
        if (world->systems[i]->ground_changed) {
            world->systems[i]->ground_changed(world, change);
        }
    }
}

void tw__space_breached(tw_world* world, uint32_t layer, tw__cell_rect cells) {
    const tw__ground_change change = {
        .kind = TW__GROUND_BREACHED, .layer = layer, .cells = cells, .changes = TW_REVISION_WALLS};
    if (world->space->has_flammable_walls || layer > 0) {
        tw__space_announce(world, &change);
    }
}

/* Whether the shore of a layer can have moved, over terrain of this range. */
static bool moves_shore(const tw__space* space, const double levels[2], uint32_t layer, tw__height_range terrain) {
    return (double)(terrain.lowest + space->elevations[layer]) < levels[1] &&
           (double)(terrain.highest + space->elevations[layer]) >= levels[0];
}

static bool moves_any_shore(const tw__space* space, const double levels[2], tw__height_range terrain) {
    bool moves = false;
    for (uint32_t layers = space->layers; layers != 0; layers &= layers - 1) {
        moves |= moves_shore(space, levels, tw__lowest_bit(layers), terrain);
    }
    return moves;
}

bool tw__change_touches(const tw_world* world, const tw__ground_change* change, uint32_t layer, tw__cell_rect cells) {
    cells = tw__common_cells(cells, change->cells);
    if (!tw__has_cells(cells)) {
        return false;
    }
    if (change->kind == TW__GROUND_MATERIAL) {
        tw__code_set codes = {{0}};
        tw__code_add(&codes, change->code);
        return tw__tiles_may_have(world, layer, cells, &codes);
    }
    if (change->kind == TW__GROUND_FLOODED) {
        double least[2];
        double most[2];
        tw__bounds_of_cells(world, cells, least, most);
        return moves_shore(world->space, change->heights, layer, tw__terrain_range_in(world, least, most));
    }
    return (change->kind != TW__GROUND_PAINTED && change->kind != TW__GROUND_BREACHED) || change->layer == layer;
}

static double level_of(const tw_ground_def* ground) {
    return ground->has_water ? (double)ground->water_level : -2 * TW__REACH;
}

/* Announces each run of a row of height tiles in which a shore moves, and revises the row where there is water. */
static void announce_row(tw_world* world, tw__ground_change* change, int32_t z) {
    const tw__tiles* tiles = &world->space->terrain.tiles;
    int32_t run_start = 0;
    int32_t wet[2] = {tiles->columns, 0};
    for (int32_t x = 0; x <= tiles->columns; x++) {
        const tw__height_tile* tile = tw__tiles_read(tiles, x, z);
        if (tile && (double)tile->lowest < change->heights[1]) {
            wet[0] = tw__mini(wet[0], x);
            wet[1] = x + 1;
        }
        if (tile && moves_any_shore(world->space, change->heights, (tw__height_range){tile->lowest, tile->highest})) {
            continue;
        }
        if (run_start < x) {
            change->cells = tw__cells_of_samples(
                world, (tw__cell_rect){run_start * TW__TILE, z * TW__TILE, x * TW__TILE, (z + 1) * TW__TILE});
            tw__space_announce(world, change);
        }
        run_start = x + 1;
    }
    if (wet[0] < wet[1]) {
        const tw__cell_rect samples = {wet[0] * TW__TILE, z * TW__TILE, wet[1] * TW__TILE, (z + 1) * TW__TILE};
        tw__revise(world, TW_REVISION_WATER, tw__cells_of_samples(world, samples));
    }
}

void tw__announce_water_level(tw_world* world, const tw_ground_def* before) {
    const double levels[2] = {level_of(before), level_of(&world->space->ground)};
    const tw__height_range terrain = tw__terrain_range(world);
    tw__ground_change change = {
        .kind = TW__GROUND_FLOODED,
        .cells = tw__all_cells(world),
        .changes = TW_REVISION_WATER,
        .heights = {tw__min(levels[0], levels[1]), tw__max(levels[0], levels[1])},
    };
    if (levels[0] == levels[1]) {
        return;
    }
    world->host->ground_changes++;
    if (!moves_any_shore(world->space, change.heights, terrain)) {
        tw__revise(world, (double)terrain.lowest < change.heights[1] ? TW_REVISION_WATER : 0, change.cells);
    } else if (tw__terrain_is_flat(world)) {
        tw__space_announce(world, &change);
    } else {
        for (int32_t z = 0; z < world->space->terrain.tiles.rows; z++) {
            announce_row(world, &change, z);
        }
    }
}
