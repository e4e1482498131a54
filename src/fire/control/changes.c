/* What a change to the ground means for the front. Only cells that may burn differently are marked, since looking at
 * a cell again costs time and disturbs the markers there. */
#include "fire/control/control.h"

#include "space/ground/terrain.h"

typedef struct change_job {
    tw_world* world;
    const tw__ground_change* change;
} change_job;

static tw__cell_rect cells_in(const change_job* job, const tw__fire_tile* tile) {
    return tw__common_cells(job->change->cells, tw__cells_of_tile(tile->x, tile->z));
}

static bool update_cover(void* user, tw__fire_tile* tile) {
    const change_job* job = user;
    uint32_t inside[TW__TILE] = {0};
    uint32_t rows[TW__TILE] = {0};
    uint32_t roofs[TW__TILE] = {0};
    tw__rect_mask(job->change->cells, tile->x, tile->z, inside);
    tw__find_cover(job->world, tile->layer, cells_in(job, tile), rows, roofs);
    for (int32_t row = 0; row < TW__TILE; row++) {
        rows[row] ^= tile->covered[row] & inside[row];
        tile->covered[row] ^= rows[row];
        roofs[row] ^= tile->roofed[row] & inside[row];
        tile->roofed[row] ^= roofs[row];
        rows[row] |= job->world->fire->soak > 0 ? roofs[row] : 0;
    }
    tw__mark_mask_dirty(job->world, tile, rows);
    return false;
}

/* A solid that has kept flames from another layer may be gone. */
static bool mark_flames(void* user, tw__fire_tile* tile) {
    const change_job* job = user;
    uint32_t rows[TW__TILE] = {0};
    tw__rect_mask(job->change->cells, tile->x, tile->z, rows);
    for (int32_t row = 0; row < TW__TILE; row++) {
        rows[row] &= tile->data->burning[row];
    }
    tw__mark_rows_dirty(job->world, tile, rows);
    return false;
}

static bool mark_shore(void* user, tw__fire_tile* tile) {
    const change_job* job = user;
    const double* levels = job->change->heights;
    const tw__cell_rect cells = cells_in(job, tile);
    if (!tw__change_touches(job->world, job->change, tile->layer, cells)) {
        return false;
    }
    const double slack =
        1e-6 * (1 + tw__min(fabs(levels[0]), fabs(levels[1])) + (double)tw__elevation(job->world, tile->layer));
    uint32_t rows[TW__TILE] = {0};
    for (int32_t z = cells.z0; z < cells.z1; z++) {
        for (int32_t x = cells.x0; x < cells.x1; x++) {
            const double height = (double)tw__surface_at(job->world, tile->layer, tw__cell_center(job->world, 0, x),
                                                         tw__cell_center(job->world, 1, z));
            tw__mask_set(rows, tw__cell_in_tile(x, z), height >= levels[0] - slack && height <= levels[1] + slack);
        }
    }
    tw__mark_mask_dirty(job->world, tile, rows);
    return false;
}

/* A wall or a floor matters to other layers than its own. */
static bool mark_material(void* user, tw__fire_tile* tile) {
    const change_job* job = user;
    for (uint32_t layers = tw__layers(job->world); layers != 0; layers &= layers - 1) {
        if (tw__change_touches(job->world, job->change, tw__lowest_bit(layers), cells_in(job, tile))) {
            tw__mark_dirty(job->world, cells_in(job, tile));
            break;
        }
    }
    return false;
}

/* Whether any of what tw__compute_properties reads is different. */
static bool spreads_otherwise(const tw__ground_change* change, const tw_material_def* after) {
    const tw_material_def* before = change->before;
    return (change->changes & (TW_REVISION_WALLS | TW_REVISION_WATER)) || before->flammable != after->flammable ||
           before->spread_speed != after->spread_speed || before->moisture != after->moisture ||
           before->wind_response != after->wind_response || before->jitter != after->jitter ||
           before->gap_chance != after->gap_chance;
}

static void search(change_job* job, tw__fire_tile_fn* visit) {
    tw__fire_tiles_search(job->world, tw__layers(job->world), job->change->cells, visit, job);
}

static void review_regrowth(tw_world* world) {
    if (tw__anything_regrows(world) && !tw__review_all_soon(world)) {
        tw__warn(world, "memory ran out, so some burnt ground may not regrow; change a material's regrow_time again");
    }
}

static void change_material(change_job* job) {
    const tw_material_def* before = job->change->before;
    const tw_material_def* after = tw__material_of(job->world, job->change->code);
    if (before->regrow_time != after->regrow_time ||
        (after->regrow_time > 0 && before->burn_time != after->burn_time)) {
        review_regrowth(job->world);
    }
    if (spreads_otherwise(job->change, after)) {
        search(job, mark_material);
    }
}

static void move_solid(change_job* job) {
    if (job->change->mask & tw__fire_mask(job->world)) {
        search(job, update_cover);
        if (tw__layers(job->world) > 1) {
            search(job, mark_flames);
        }
    }
}

void tw__fire_ground_changed(tw_world* world, const tw__ground_change* change) {
    change_job job = {world, change};
    switch (change->kind) {
    case TW__GROUND_BREACHED:
        return; /* the fire's own doing */
    case TW__GROUND_SOLID:
        move_solid(&job);
        break;
    case TW__GROUND_FLOODED:
        search(&job, mark_shore);
        break;
    case TW__GROUND_MATERIAL:
        change_material(&job);
        break;
    case TW__GROUND_PAINTED:
        tw__mark_dirty(world, change->cells);
        break;
    default:
        if (change->kind == TW__GROUND_REDEFINED) {
            review_regrowth(world);
        }
        search(&job, update_cover);
        tw__mark_dirty(world, change->cells);
    }
    tw__repair_front(world);
}

void tw__fire_mask_changed(tw_world* world) {
    tw__fire_ground_changed(world, &(tw__ground_change){.kind = TW__GROUND_RAISED, .cells = tw__all_cells(world)});
}
