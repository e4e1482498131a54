/* Cells as they look, for maps and views. */
#include "fire/reading.h"

#include "base/output.h"
#include "space/paint.h"

/* Anything above 0 stays so. */
static uint8_t byte_of(float share) {
    return (uint8_t)tw__clampf(share * UINT8_MAX + 0.5F, share > 0 ? 1 : 0, UINT8_MAX);
}

static tw_fire_look look_of(const tw_world* world, const tw__tile_view* view, uint32_t cell, uint8_t code) {
    const tw_material_def* material = tw__material_of(world, code);
    const tw__reading reading = tw__read_cell(world, view, cell, material);
    return (tw_fire_look){
        .state = (uint8_t)reading.state,
        .heat = byte_of(reading.heat / (material ? material->ignition_heat : 1)),
        .flame = byte_of(reading.flame),
        .smoke = byte_of(reading.smoke),
        .charred = reading.mark.lit ? byte_of(1 - reading.fuel) : 0,
        .wetness = byte_of(reading.wetness),
    };
}

/* The look of a cell that is neither hot nor wet, which most are. */
static tw_fire_look cold_look(bool has_burned, uint8_t fuel) {
    return (tw_fire_look){.state = has_burned && fuel == 0 ? TW_CELL_BURNT : TW_CELL_IDLE,
                          .charred = has_burned ? TW__FULL_FUEL - fuel : 0};
}

/* These two fill in the cold looks, and mark the cells that have another. */
static void read_cold_patch(const tw_world* world, const tw__patch* patch, tw_fire_look* looks, uint32_t* others) {
    const tw__patch_data* data = patch->data;
    const tw__moment now = tw__this_moment(world);
    uint32_t wet = 0;
    for (uint32_t cell = 0; cell < TW__TILE_CELLS; cell++) {
        looks[cell] = cold_look(data->sheet.lit[cell] != 0, data->sheet.fuel[cell]);
    }
    for (uint32_t cell = 0; cell < TW__TILE_CELLS; cell++) {
        wet += data->sheet.dry[cell] > now;
    }
    tw__hot_mask(patch, others);
    for (uint32_t cell = 0; wet > 0 && cell < TW__TILE_CELLS; cell++) {
        others[cell / TW__TILE] |= (uint32_t)(data->sheet.dry[cell] > now) << cell % TW__TILE;
    }
}

static void read_cold_scar(const tw_world* world, const tw__scar* scar, tw_fire_look* looks, uint32_t* others) {
    const uint16_t* lit = tw__scar_plane(scar, TW__PLANE_LIT);
    const uint8_t* fuel = tw__scar_plane(scar, TW__PLANE_FUEL);
    for (uint32_t cell = 0; cell < TW__TILE_CELLS; cell++) {
        looks[cell] = cold_look(lit ? lit[cell] != 0 : scar->lit.first != 0, fuel ? fuel[cell] : scar->fuel);
    }
    memset(others, scar->wet_until > tw__this_moment(world) ? 0xFF : 0, TW__TILE * sizeof *others);
}

static uint8_t code_of(const tw_world* world, const tw__tile_view* view, uint32_t cell) {
    if (view->patch && view->patch->data->sites[cell].flags) {
        return view->patch->data->sites[cell].code;
    }
    return tw__material_code(world, view->layer, tw__view_x(view, cell), tw__view_z(view, cell));
}

void tw__fire_read_tile(const tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z,
                        tw_fire_look looks[TW__TILE_CELLS]) {
    const tw__tile_view view = tw__view_tile(world, layer, tile_x, tile_z);
    uint32_t others[TW__TILE] = {0};
    if (view.patch) {
        read_cold_patch(world, view.patch, looks, others);
    } else if (view.scar) {
        read_cold_scar(world, view.scar, looks, others);
    } else {
        memset(looks, 0, TW__TILE_CELLS * sizeof *looks);
    }
    TW__MASK_EACH (others, cell) {
        looks[cell] = look_of(world, &view, cell, code_of(world, &view, cell));
    }
}

static void visit_hot_in(const tw_world* world, const tw__patch* patch, tw__hot_cell_fn* visit, void* user) {
    const tw__tile_view view = {patch->layer, patch->x, patch->z, patch, NULL};
    uint32_t hot[TW__TILE];
    tw__hot_mask(patch, hot);
    TW__MASK_EACH (hot, cell) {
        const uint8_t code = code_of(world, &view, cell);
        const tw__reading reading = tw__read_cell(world, &view, cell, tw__material_of(world, code));
        if (reading.smoke > 0 && code != 0) {
            const tw__hot_cell found = {tw__view_x(&view, cell), tw__view_z(&view, cell),
                                        (uint8_t)patch->layer,   code,
                                        reading.flame,           reading.smoke};
            visit(user, &found);
        }
    }
}

void tw__fire_visit_hot(const tw_world* world, tw__hot_cell_fn* visit, void* user) {
    for (uint32_t i = 0; i < world->fire->patches.count; i++) {
        visit_hot_in(world, world->fire->patches.items[i], visit, user);
    }
}

static uint64_t stamp_of(const tw_world* world, const tw__tile_view* view) {
    if (!view->scar) {
        return view->patch ? world->step + 1 : 0;
    }
    const uint64_t dry_step = (uint64_t)view->scar->wet_until * world->def.step_rate / TW__MOMENT_RATE + 1;
    const uint64_t drying = dry_step <= world->step ? dry_step : world->step + 1;
    return drying > view->scar->stamp ? drying : view->scar->stamp;
}

typedef struct stamp_visit {
    const tw_world* world;
    tw__fire_tile_fn* visit;
    void* user;
} stamp_visit;

static void give_stamp(void* user, const tw__tile_view* view, const uint32_t rows[TW__TILE]) {
    const stamp_visit* job = user;
    (void)rows;
    job->visit(job->user, view->x, view->z, stamp_of(job->world, view));
}

void tw__fire_visit_tiles(const tw_world* world, uint32_t layer, tw__fire_tile_fn* visit, void* user) {
    stamp_visit job = {world, visit, user};
    const tw__region region = {{0, 0, world->space->columns, world->space->rows}, 1U << layer};
    tw__visit_region(world, region, true, give_stamp, &job);
}

typedef struct look_copy {
    const tw_world* world;
    tw__cell_rect cells;
    uint8_t* looks;
    uint32_t look_size;
    uint32_t row_stride;
} look_copy;

static void copy_looks(void* user, const tw__tile_view* view, const uint32_t rows[TW__TILE]) {
    const look_copy* job = user;
    tw_fire_look looks[TW__TILE_CELLS];
    tw__fire_read_tile(job->world, view->layer, view->x, view->z, looks);
    TW__MASK_EACH (rows, cell) {
        const size_t column = (size_t)(tw__view_x(view, cell) - job->cells.x0);
        const size_t row = (size_t)(tw__view_z(view, cell) - job->cells.z0);
        memcpy(job->looks + row * job->row_stride + column * job->look_size, &looks[cell], job->look_size);
    }
}

tw_result tw_fire_read_looks(const tw_world* world, const tw_cell_block* block, tw_fire_look* looks, uint32_t look_size,
                             uint32_t row_stride) {
    tw__region region;
    tw__page page;
    TW__TRY(tw__require(world, block, "block"));
    TW__TRY(tw__require(world, looks, "looks"));
    TW__TRY(tw__region_of(world, block, &region));
    TW__TRY(tw__page_begin(world, &page, 0, 0, looks, look_size, sizeof *looks));
    const uint32_t row_size = (uint32_t)(region.cells.x1 - region.cells.x0) * look_size;
    TW__TRY(tw__check_stride(world, &row_stride, row_size));
    look_copy job = {world, region.cells, page.items, look_size, row_stride};
    for (int32_t row = 0; row < region.cells.z1 - region.cells.z0; row++) {
        memset(job.looks + (size_t)row * row_stride, 0, row_size);
    }
    tw__visit_region(world, region, true, copy_looks, &job);
    return TW_OK;
}
