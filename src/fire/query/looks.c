#include "fire/query/looks.h"

#include "base/params/output.h"
#include "fire/cells/reading.h"
#include "space/ground/paint.h"

/* Anything above 0 stays so. The share is from 0 to 10, and is held in whole numbers, which takes no branch. */
static uint8_t byte_of(float share) {
    return (uint8_t)tw__clampi((int32_t)(share * UINT8_MAX + 0.5F), share > 0, UINT8_MAX);
}

TW__INLINE uint8_t code_of(const tw_world* world, const tw__tile_view* view, uint32_t cell) {
    if (view->tile && view->tile->data->properties[cell].flags) {
        return view->tile->data->properties[cell].code;
    }
    return tw__material_code(world, view->layer, tw__view_x(view, cell), tw__view_z(view, cell));
}

static void read_any_cells(const tw_world* world, const tw__tile_view* view, const uint32_t rows[TW__TILE],
                           tw__tile_looks* restrict looks) {
    TW__MASK_EACH (rows, cell) {
        const tw_material_def* material = tw__material_of(world, code_of(world, view, cell));
        const tw__cell_reading reading = tw__read_cell(world, view, cell, material);
        looks->state[cell] = (uint8_t)reading.state;
        looks->heat[cell] = byte_of(tw__clampf(reading.heat / (material ? material->ignition_heat : 1), 0, 1));
        looks->flame[cell] = byte_of(reading.flame);
        looks->smoke[cell] = byte_of(reading.smoke);
        looks->charred[cell] = reading.stored.lit ? byte_of(1 - reading.fuel) : 0;
        looks->wetness[cell] = byte_of(reading.wetness);
    }
}

/* Most hot cells burn, so they skip the cases of tw__read_cell. */
static void read_burning_cells(const tw_world* world, const tw__tile_view* view, tw__tile_looks* restrict looks) {
    const tw__fire_tile_data* data = view->tile->data;
    uint8_t last_code = 0;
    float heat_of_flame = 1;
    for (uint32_t row = 0; row < TW__TILE; row++) {
        for (uint32_t left = data->burning[row]; left != 0; left &= left - 1) {
            const uint32_t cell = row * TW__TILE + tw__lowest_bit(left);
            const uint8_t code = code_of(world, view, cell);
            if (code != last_code) {
                const tw_material_def* material = tw__material_of(world, code);
                heat_of_flame = material ? tw__minf(material->flame_heat / material->ignition_heat, 10) : 1;
                last_code = code;
            }
            const float fuel = tw__fuel_left(world, data, cell);
            const float flame = tw__flame_of(fuel);
            looks->state[cell] = TW_CELL_BURNING;
            looks->heat[cell] = byte_of(flame * heat_of_flame);
            looks->flame[cell] = looks->smoke[cell] = byte_of(flame);
            looks->charred[cell] = byte_of(1 - fuel);
        }
    }
}

/* The look of a cell that is neither hot nor wet. */
TW__INLINE void set_cold_look(tw__tile_looks* looks, uint32_t cell, bool has_burned, uint8_t fuel) {
    const uint8_t charred = (uint8_t)((TW__FULL_FUEL - fuel) & -has_burned);
    looks->charred[cell] = charred;
    looks->state[cell] = charred == TW__FULL_FUEL ? TW_CELL_BURNT : TW_CELL_IDLE;
}

static void read_tile(const tw_world* world, const tw__tile_view* view, tw__tile_looks* restrict looks) {
    const tw__fire_tile_data* data = view->tile->data;
    const tw__timestamp now = tw__timestamp_now(world);
    tw__timestamp any_dry_time = 0;
    for (uint32_t cell = 0; cell < TW__TILE_CELLS; cell++) {
        set_cold_look(looks, cell, data->bed.lit[cell] != 0, data->bed.fuel[cell]);
        any_dry_time |= data->bed.dry[cell];
    }
    uint32_t others[TW__TILE];
    tw__hot_mask(view->tile, others);
    for (uint32_t row = 0; row < TW__TILE; row++) {
        others[row] &= ~data->burning[row];
    }
    for (uint32_t cell = 0; any_dry_time > now && cell < TW__TILE_CELLS; cell++) {
        others[cell / TW__TILE] |= (uint32_t)(data->bed.dry[cell] > now) << cell % TW__TILE;
    }
    read_burning_cells(world, view, looks);
    read_any_cells(world, view, others, looks);
}

static void read_packed(const tw_world* world, const tw__tile_view* view, tw__tile_looks* restrict looks) {
    const tw__packed_tile* packed = view->packed;
    const uint16_t* lit = tw__packed_plane(packed, TW__PLANE_LIT);
    const uint8_t* fuel = tw__packed_plane(packed, TW__PLANE_FUEL);
    for (uint32_t cell = 0; cell < TW__TILE_CELLS; cell++) {
        set_cold_look(looks, cell, lit ? lit[cell] != 0 : packed->lit.first != 0, fuel ? fuel[cell] : packed->fuel);
    }
    if (packed->wet_until > tw__timestamp_now(world)) {
        uint32_t all[TW__TILE];
        memset(all, 0xFF, sizeof all);
        read_any_cells(world, view, all, looks);
    }
}

void tw__fire_read_tile(const tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z, tw__tile_looks* looks) {
    const tw__tile_view view = tw__view_tile(world, layer, tile_x, tile_z);
    memset(looks, 0, sizeof *looks);
    if (view.tile) {
        read_tile(world, &view, looks);
    } else if (view.packed) {
        read_packed(world, &view, looks);
    }
}

static void read_flames_of_row(const tw_world* world, const tw__tile_view* view, uint32_t row, uint32_t hot,
                               tw__tile_flames* restrict flames) {
    const tw__fire_tile_data* data = view->tile->data;
    flames->burning[row] = data->burning[row];
    flames->smoldering[row] = 0;
    for (uint32_t left = data->burning[row]; left != 0; left &= left - 1) {
        const uint32_t cell = row * TW__TILE + tw__lowest_bit(left);
        flames->codes[cell] = code_of(world, view, cell);
        flames->strengths[cell] = tw__flame_of(tw__fuel_left(world, data, cell));
    }
    for (uint32_t left = hot & ~data->burning[row]; left != 0; left &= left - 1) {
        const uint32_t cell = row * TW__TILE + tw__lowest_bit(left);
        if (data->bed.fuel[cell] > 0) {
            flames->codes[cell] = code_of(world, view, cell);
            flames->strengths[cell] =
                tw__read_cell(world, view, cell, tw__material_of(world, flames->codes[cell])).smoke;
            flames->smoldering[row] |= (uint32_t)(flames->strengths[cell] > 0) << cell % TW__TILE;
        }
    }
}

void tw__fire_visit_flames(const tw_world* world, tw__tile_flames_fn* visit, void* user) {
    for (uint32_t i = 0; i < tw__fire_tile_count(world->fire); i++) {
        const tw__fire_tile* tile = tw__fire_tile_at(world->fire, i);
        const tw__tile_view view = {tile->layer, tile->x, tile->z, tile, NULL};
        tw__tile_flames flames;
        flames.layer = tile->layer;
        flames.x = tile->x * TW__TILE;
        flames.z = tile->z * TW__TILE;
        uint32_t hot[TW__TILE];
        tw__hot_mask(tile, hot);
        for (uint32_t row = 0; row < TW__TILE; row++) {
            read_flames_of_row(world, &view, row, hot[row], &flames);
        }
        visit(user, &flames);
    }
}

static uint64_t stamp_of(const tw_world* world, const tw__tile_view* view) {
    if (!view->packed) {
        return view->tile ? world->step + 1 : 0;
    }
    if (view->packed->wet_until == 0) {
        return view->packed->stamp;
    }
    const uint64_t dry_step = (uint64_t)view->packed->wet_until * world->def.step_rate / TW__TIMESTAMP_RATE + 1;
    const uint64_t drying = dry_step <= world->step ? dry_step : world->step + 1;
    return drying > view->packed->stamp ? drying : view->packed->stamp;
}

typedef struct stamp_visit {
    const tw_world* world;
    tw__tile_stamp_fn* visit;
    void* user;
} stamp_visit;

static void give_stamp(void* user, const tw__tile_view* view, const uint32_t rows[TW__TILE]) {
    const stamp_visit* job = user;
    (void)rows;
    job->visit(job->user, view->x, view->z, stamp_of(job->world, view));
}

void tw__fire_visit_tiles(const tw_world* world, uint32_t layer, tw__tile_stamp_fn* visit, void* user) {
    stamp_visit job = {world, visit, user};
    const tw__cell_region region = {tw__all_cells(world), 1U << layer};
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
    tw__tile_looks looks;
    tw__fire_read_tile(job->world, view->layer, view->x, view->z, &looks);
    TW__MASK_EACH (rows, cell) {
        const tw_fire_look look = tw__look_at(&looks, cell);
        const size_t column = (size_t)(tw__view_x(view, cell) - job->cells.x0);
        const size_t row = (size_t)(tw__view_z(view, cell) - job->cells.z0);
        memcpy(job->looks + row * job->row_stride + column * job->look_size, &look, job->look_size);
    }
}

tw_result tw_fire_read_looks(const tw_world* world, const tw_cell_block* block, tw_fire_look* looks, uint32_t look_size,
                             uint32_t row_stride) {
    tw__cell_region region;
    tw__listing page;
    TW__TRY(tw__require(world, block, "block"));
    TW__TRY(tw__require(world, looks, "looks"));
    TW__TRY(tw__region_of(world, block, &region));
    TW__TRY(tw__listing_begin(world, &page, 0, 0, looks, look_size, sizeof *looks));
    const uint32_t row_size = (uint32_t)(region.cells.x1 - region.cells.x0) * look_size;
    TW__TRY(tw__check_stride(world, &row_stride, row_size));
    look_copy job = {world, region.cells, page.items, look_size, row_stride};
    for (int32_t row = 0; row < region.cells.z1 - region.cells.z0; row++) {
        memset(job.looks + (size_t)row * row_stride, 0, row_size);
    }
    tw__visit_region(world, region, true, copy_looks, &job);
    return TW_OK;
}
