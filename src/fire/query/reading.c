#include "fire/query/reading.h"

#include "fire/cells/site.h"
#include "space/ground/paint.h"
#include "space/ground/terrain.h"

enum { MOST_TILES_LOOKED_UP = 256 };

tw__tile_view tw__view_tile(const tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z) {
    const tw__patch* patch = tw__patch_find(world, layer, tile_x, tile_z);
    const tw__scar* scar = patch ? NULL : tw__tiles_read(&world->fire->scars[layer], tile_x, tile_z);
    return (tw__tile_view){layer, tile_x, tile_z, patch, scar};
}

tw__mark tw__mark_at(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    const tw__tile_view view = tw__view_tile(world, layer, x >> TW__TILE_BITS, z >> TW__TILE_BITS);
    return tw__view_mark(&view, tw__cell_in_tile(x, z));
}

void tw__hot_mask(const tw__patch* patch, uint32_t rows[TW__TILE]) {
    for (uint32_t row = 0; row < TW__TILE; row++) {
        rows[row] = patch->data->timed[row] | patch->data->warm[row];
    }
    for (uint32_t cell = 0; patch->waiting > 0 && cell < TW__TILE_CELLS; cell++) {
        rows[cell / TW__TILE] |= (uint32_t)(tw__phase(&patch->data->cells[cell]) == TW__WAITING) << cell % TW__TILE;
    }
}

void tw__cell_position(const tw_world* world, uint32_t layer, int32_t x, int32_t z, double position[3]) {
    position[0] = tw__cell_center(world, 0, x);
    position[2] = tw__cell_center(world, 1, z);
    position[1] = (double)(tw__surface_at(world, layer, position[0], position[2]));
}

static float soak_at(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    return world->fire->soak > 0 && !tw__fire_is_sheltered(world, layer, x, z) ? (float)world->fire->soak : 0;
}

float tw__fire_wetness(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    return tw__maxf(tw__wetness_of(world, tw__mark_at(world, layer, x, z)), soak_at(world, layer, x, z));
}

bool tw__fire_is_protected(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    return tw__mark_at(world, layer, x, z).is_guarded;
}

tw_fire_cell tw__fire_cell_at(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    if (!tw__cell_exists(world, x, z)) {
        return (tw_fire_cell){.ignited_at = -1};
    }
    const tw__tile_view view = tw__view_tile(world, layer, x / TW__TILE, z / TW__TILE);
    const tw_material_def* material = tw__material_of(world, tw__material_code(world, layer, x, z));
    const tw__reading reading = tw__read_cell(world, &view, tw__cell_in_tile(x, z), material);
    tw_fire_cell cell = {
        .ignited_at = reading.mark.lit ? tw__moment_seconds(reading.mark.lit) : -1,
        .fire = tw__blaze_id(world, reading.fire),
        .column = (uint32_t)x,
        .row = (uint32_t)z,
        .layer = layer,
        .state = reading.state,
        .heat = reading.heat,
        .flame = reading.flame,
        .smoke = reading.smoke,
        .fuel = tw__can_burn(world, material, layer, x, z) ? reading.fuel : 0,
        .wetness = tw__maxf(reading.wetness, soak_at(world, layer, x, z)),
        .is_protected = reading.mark.is_guarded,
    };
    cell.owner = tw__fire_owner(world, cell.fire);
    tw__cell_position(world, layer, x, z, cell.position);
    return cell;
}

tw_result tw__region_of(const tw_world* world, const tw_cell_block* block, tw__region* out_region) {
    *out_region = (tw__region){tw__all_cells(world), tw__layers(world)};
    if (!block) {
        return TW_OK;
    }
    tw_cell_block whole;
    TW__TRY(tw__def_accept(world, &tw__cell_block_table, block, &whole));
    out_region->layers = 1U << whole.layer;
    return tw__block_cells(world, &whole, &out_region->cells);
}

typedef struct region_visit {
    const tw_world* world;
    tw__cell_rect cells;
    uint32_t layer;
    bool includes_scars;
    tw__view_fn* visit;
    void* user;
} region_visit;

static void visit_view(const region_visit* job, tw__tile_view view) {
    uint32_t rows[TW__TILE];
    if ((view.patch || view.scar) && tw__rect_mask(job->cells, view.x, view.z, rows)) {
        job->visit(job->user, &view, rows);
    }
}

static void visit_scar(void* user, int32_t tile_x, int32_t tile_z, const void* scar) {
    const region_visit* job = user;
    if (!tw__patch_find(job->world, job->layer, tile_x, tile_z)) {
        visit_view(job, (tw__tile_view){job->layer, tile_x, tile_z, NULL, scar});
    }
}

static void visit_layer(region_visit* job) {
    const tw__fire* fire = job->world->fire;
    const tw__cell_rect tiles = {job->cells.x0 / TW__TILE, job->cells.z0 / TW__TILE,
                                 (job->cells.x1 + TW__TILE - 1) / TW__TILE, (job->cells.z1 + TW__TILE - 1) / TW__TILE};
    if ((tiles.x1 - tiles.x0) * (tiles.z1 - tiles.z0) <= MOST_TILES_LOOKED_UP) {
        for (int32_t z = tiles.z0; z < tiles.z1; z++) {
            for (int32_t x = tiles.x0; x < tiles.x1; x++) {
                if (job->includes_scars || tw__patch_find(job->world, job->layer, x, z)) {
                    visit_view(job, tw__view_tile(job->world, job->layer, x, z));
                }
            }
        }
        return;
    }
    if (job->includes_scars) {
        tw__tiles_visit(&fire->scars[job->layer], visit_scar, job);
    }
    for (uint32_t i = 0; i < fire->patches.count; i++) {
        const tw__patch* patch = fire->patches.items[i];
        if (patch->layer == job->layer) {
            visit_view(job, (tw__tile_view){patch->layer, patch->x, patch->z, patch, NULL});
        }
    }
}

void tw__visit_region(const tw_world* world, tw__region region, bool includes_scars, tw__view_fn* visit, void* user) {
    region_visit job = {world, region.cells, 0, includes_scars, visit, user};
    for (; region.layers >> job.layer; job.layer++) {
        if (region.layers >> job.layer & 1) {
            visit_layer(&job);
        }
    }
}
