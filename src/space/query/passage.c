#include "space/query/passage.h"

#include "space/ground/terrain.h"
#include "space/objects/solid.h"
#include "space/state.h"

/* Whether a wall of some height on a layer would reach into a slice. Those on the ground reach down without end. */
static bool reaches(const tw__space* space, const tw__slice* slice, uint32_t layer, float height) {
    const float base = space->elevations[layer] - space->elevations[slice->layer];
    return base + height > slice->low && (layer == 0 || base < slice->high);
}

uint8_t tw__wall_in_slice(const tw_world* world, const tw__slice* slice, int32_t x, int32_t z, uint32_t* out_layer) {
    const tw__space* space = world->space;
    for (uint32_t layers = space->layers; layers != 0; layers &= layers - 1) {
        const uint32_t layer = tw__lowest_bit(layers);
        const tw_material_def* wall =
            reaches(space, slice, layer, space->tallest_wall) ? tw__wall_at(world, layer, x, z, slice->mask) : NULL;
        if (wall && reaches(space, slice, layer, wall->height)) {
            if (out_layer) {
                *out_layer = layer;
            }
            return tw__material_code(world, layer, x, z);
        }
    }
    return 0;
}

static bool mark_layer(const tw_world* world, const tw__slice* slice, uint32_t layer, int32_t tile_x, int32_t tile_z,
                       uint32_t rows[TW__TILE]) {
    uint8_t codes[TW__TILE_CELLS];
    bool has_found = false;
    tw__material_codes(world, layer, tile_x, tile_z, codes);
    for (int32_t i = 0; i < TW__TILE_CELLS; i++) {
        if (!tw__code_is_in(&world->space->wall_codes, codes[i])) {
            continue;
        }
        const int32_t x = tile_x * TW__TILE + i % TW__TILE;
        const tw_material_def* wall = tw__wall_at(world, layer, x, tile_z * TW__TILE + i / TW__TILE, slice->mask);
        if (wall && reaches(world->space, slice, layer, wall->height)) {
            rows[i / TW__TILE] |= 1U << i % TW__TILE;
            has_found = true;
        }
    }
    return has_found;
}

bool tw__mark_walls(const tw_world* world, const tw__slice* slice, int32_t tile_x, int32_t tile_z,
                    uint32_t rows[TW__TILE]) {
    bool has_found = false;
    for (uint32_t layers = world->space->layers; layers != 0; layers &= layers - 1) {
        const uint32_t layer = tw__lowest_bit(layers);
        if (reaches(world->space, slice, layer, world->space->tallest_wall) &&
            tw__tile_may_have_walls(world, layer, tile_x, tile_z)) {
            has_found |= mark_layer(world, slice, layer, tile_x, tile_z, rows);
        }
    }
    return has_found;
}

typedef struct marking {
    const tw_world* world;
    const tw__slice* slice;
    tw__cell_rect cells; /* within one tile */
    uint32_t* rows;      /* null to stop at the first */
    uint32_t* roofs;     /* or null */
    bool has_found;
} marking;

static bool mark_solid(void* user, const tw__solid* solid) {
    marking* job = user;
    const tw_world* world = job->world;
    const double half_cell = world->def.cell_size / 2;
    const double reach[2] = {(double)solid->extent[0], (double)solid->extent[2]};
    /* Thin trunks would otherwise wall off a wood on a coarse grid. */
    const bool is_thin = 2 * tw__max(reach[0], reach[1]) < half_cell;
    if (solid->kind == TW_HIT_BURNABLE && is_thin) {
        return false;
    }
    const tw__cell_rect under =
        tw__cells_over(world, (double[]){solid->center[0] - reach[0] - 1e-6, solid->center[2] - reach[1] - 1e-6},
                       (double[]){solid->center[0] + reach[0], solid->center[2] + reach[1]});
    const tw__cell_rect cells = tw__common_cells(under, job->cells);
    for (int32_t z = cells.z0; z < cells.z1 && solid->owner != job->slice->ignored; z++) {
        for (int32_t x = cells.x0; x < cells.x1; x++) {
            const double center[2] = {tw__cell_center(world, 0, x), tw__cell_center(world, 1, z)};
            double span[2];
            if (!tw__solid_span(solid, center[0], center[1], half_cell, span)) {
                continue;
            }
            const double base = (double)tw__surface_at(world, job->slice->layer, center[0], center[1]);
            const bool blocks = span[1] > base + (double)job->slice->low && span[0] < base + (double)job->slice->high;
            job->has_found |= blocks;
            if (job->rows) {
                job->rows[z & (TW__TILE - 1)] |= (uint32_t)blocks << (x & (TW__TILE - 1));
            }
            if (job->roofs && span[0] >= base + (double)job->slice->high) {
                job->roofs[z & (TW__TILE - 1)] |= 1U << (x & (TW__TILE - 1));
            }
        }
    }
    return job->has_found && !job->rows && !job->roofs;
}

bool tw__mark_solids_in(const tw_world* world, const tw__slice* slice, tw__cell_rect cells, uint32_t* rows,
                        uint32_t* roofs) {
    marking job = {world, slice, tw__common_cells(cells, tw__all_cells(world)), rows, roofs, false};
    double least[2];
    double most[2];
    tw__bounds_of_cells(world, cells, least, most);
    tw__solids_search(world, least, most, slice->mask, mark_solid, &job);
    return job.has_found;
}

bool tw__mark_solids(const tw_world* world, const tw__slice* slice, int32_t tile_x, int32_t tile_z,
                     uint32_t rows[TW__TILE]) {
    return tw__mark_solids_in(world, slice, tw__cells_of_tile(tile_x, tile_z), rows, NULL);
}

bool tw__cell_is_blocked(const tw_world* world, const tw__slice* slice, int32_t x, int32_t z) {
    return tw__wall_in_slice(world, slice, x, z, NULL) != 0 ||
           (tw__has_solids(world) && tw__mark_solids_in(world, slice, (tw__cell_rect){x, z, x + 1, z + 1}, NULL, NULL));
}
