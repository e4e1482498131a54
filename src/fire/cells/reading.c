#include "fire/cells/reading.h"

#include "fire/cells/properties.h"
#include "space/ground/paint.h"
#include "space/ground/terrain.h"

enum { MOST_TILES_LOOKED_UP = 256 };

tw__tile_view tw__view_tile(const tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z) {
    const tw__fire_tile* tile = tw__fire_tile_find(world, layer, tile_x, tile_z);
    const tw__packed_tile* packed = tile ? NULL : tw__tiles_read(&world->fire->packed_tiles[layer], tile_x, tile_z);
    return (tw__tile_view){layer, tile_x, tile_z, tile, packed};
}

tw__bed_cell tw__bed_cell_at(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    const tw__tile_view view = tw__view_tile(world, layer, x >> TW__TILE_BITS, z >> TW__TILE_BITS);
    return tw__view_bed_cell(&view, tw__cell_in_tile(x, z));
}

void tw__hot_mask(const tw__fire_tile* tile, uint32_t rows[TW__TILE]) {
    for (uint32_t row = 0; row < TW__TILE; row++) {
        rows[row] = tile->data->timed[row] | tile->data->warm[row];
    }
    for (uint32_t cell = 0; tile->waiting > 0 && cell < TW__TILE_CELLS; cell++) {
        rows[cell / TW__TILE] |= (uint32_t)(tw__cell_phase(&tile->data->cells[cell]) == TW__WAITING) << cell % TW__TILE;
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
    return tw__maxf(tw__wetness_of(world, tw__bed_cell_at(world, layer, x, z)), soak_at(world, layer, x, z));
}

bool tw__fire_is_protected(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    return tw__bed_cell_at(world, layer, x, z).is_protected;
}

tw_fire_cell tw__fire_cell_at(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    if (!tw__cell_exists(world, x, z)) {
        return (tw_fire_cell){.ignited_at = -1};
    }
    const tw__tile_view view = tw__view_tile(world, layer, x / TW__TILE, z / TW__TILE);
    const tw_material_def* material = tw__material_of(world, tw__material_code(world, layer, x, z));
    const tw__cell_reading reading = tw__read_cell(world, &view, tw__cell_in_tile(x, z), material);
    tw_fire_cell cell = {
        .ignited_at = reading.stored.lit ? tw__timestamp_seconds(reading.stored.lit) : -1,
        .fire = tw__fire_id(world, reading.fire),
        .column = (uint32_t)x,
        .row = (uint32_t)z,
        .layer = layer,
        .state = reading.state,
        .heat = reading.heat,
        .flame = reading.flame,
        .smoke = reading.smoke,
        .fuel = tw__can_burn(world, material, layer, x, z) && !tw__is_covered(world, layer, x, z) ? reading.fuel : 0,
        .wetness = tw__maxf(reading.wetness, soak_at(world, layer, x, z)),
        .is_protected = reading.stored.is_protected,
    };
    cell.owner = tw__fire_owner(world, cell.fire);
    tw__cell_position(world, layer, x, z, cell.position);
    return cell;
}

tw_result tw__region_of(const tw_world* world, const tw_cell_block* block, tw__cell_region* out_region) {
    *out_region = (tw__cell_region){tw__all_cells(world), tw__layers(world)};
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
    bool includes_packed;
    tw__view_fn* visit;
    void* user;
} region_visit;

static void visit_view(const region_visit* job, tw__tile_view view) {
    uint32_t rows[TW__TILE];
    if ((view.tile || view.packed) && tw__rect_mask(job->cells, view.x, view.z, rows)) {
        job->visit(job->user, &view, rows);
    }
}

static void visit_packed(void* user, int32_t tile_x, int32_t tile_z, const void* packed) {
    const region_visit* job = user;
    if (!tw__fire_tile_find(job->world, job->layer, tile_x, tile_z)) {
        visit_view(job, (tw__tile_view){job->layer, tile_x, tile_z, NULL, packed});
    }
}

static bool visit_active(void* user, tw__fire_tile* tile) {
    visit_view(user, (tw__tile_view){tile->layer, tile->x, tile->z, tile, NULL});
    return false;
}

static void visit_layer(region_visit* job) {
    const tw__cell_rect tiles = tw__tiles_holding(job->cells);
    if (job->includes_packed && tw__cell_count(tiles) <= MOST_TILES_LOOKED_UP) {
        for (int32_t z = tiles.z0; z < tiles.z1; z++) {
            for (int32_t x = tiles.x0; x < tiles.x1; x++) {
                visit_view(job, tw__view_tile(job->world, job->layer, x, z));
            }
        }
        return;
    }
    if (job->includes_packed) {
        tw__tiles_visit(&job->world->fire->packed_tiles[job->layer], visit_packed, job);
    }
    tw__fire_tiles_search(job->world, 1U << job->layer, job->cells, visit_active, job);
}

void tw__visit_region(const tw_world* world, tw__cell_region region, bool includes_packed, tw__view_fn* visit,
                      void* user) {
    region_visit job = {world, region.cells, 0, includes_packed, visit, user};
    for (; region.layers >> job.layer; job.layer++) {
        if (region.layers >> job.layer & 1) {
            visit_layer(&job);
        }
    }
}

uint64_t tw__fire_owner(const tw_world* world, tw_id fire) {
    const tw__fire_record* record = tw__pool_get(&world->fire->records, fire);
    return record ? record->def.owner : 0;
}
