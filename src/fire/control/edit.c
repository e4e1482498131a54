/* Dousing, fuel, protection and paint. A packed tile stays packed through an edit, so an edit of any size takes little
 * memory. They are edited on a copy of their grid, which makes a call all or nothing. */
#include "fire/control/control.h"

#include "space/ground/paint.h"
#include "space/ground/shape.h"

enum { LONGEST_WET_TIME = 3600 };

typedef enum edit_kind { DOUSE, SET_FUEL, SET_PROTECTION } edit_kind;

typedef struct edit {
    tw_world* world;
    edit_kind kind;
    uint32_t value; /* the timestamp of drying, the fuel, or whether to protect */
    uint32_t layer;
    tw__cell_rect cells;
    const tw__splash* splash;
    const tw__ground_change* paint; /* in place of a shape */

    tw__tiles packed_tiles;
    uint64_t burnt;
    tw__packed_tile* blank; /* what the edit made of an untouched tile that it covers whole, for others to share */
    bool has_failed;
} edit;

/* Returns whether the cell changed. */
static bool edit_cell(edit* job, tw__fuel_bed* bed, uint32_t cell) {
    const tw__bed_cell before = tw__read_bed(bed, cell);
    if (job->kind == DOUSE) {
        bed->dry[cell] = tw__maxu(before.dry, job->value);
    } else if (job->kind == SET_FUEL) {
        bed->fuel[cell] = (uint8_t)job->value;
    } else {
        tw__mask_set(bed->protection, cell, job->value);
    }
    const tw__bed_cell after = tw__read_bed(bed, cell);
    job->burnt += (uint64_t)tw__is_burnt(after) - (uint64_t)tw__is_burnt(before);
    return after.dry != before.dry || after.fuel != before.fuel || after.is_protected != before.is_protected;
}

static bool is_full(const uint32_t rows[TW__TILE]) {
    uint32_t all = UINT32_MAX;
    for (uint32_t z = 0; z < TW__TILE; z++) {
        all &= rows[z];
    }
    return all == UINT32_MAX;
}

static bool edit_packed(edit* job, const tw__tile_view* view, const uint32_t rows[TW__TILE]) {
    tw_world* world = job->world;
    const bool is_blank = !view->packed && is_full(rows);
    if (is_blank && job->blank) {
        return tw__tiles_put(tw__memory_of(world), &job->packed_tiles, view->x, view->z, tw__shared_retain(job->blank));
    }
    tw__fuel_bed* bed = tw__scratch_bed(world);
    if (!bed) {
        return false;
    }
    bool has_changed = false;
    tw__unpack_bed(view->packed, bed);
    TW__MASK_EACH (rows, cell) {
        has_changed |= edit_cell(job, bed, cell);
    }
    const uint32_t key = tw__tile_key(job->layer, view->x, view->z);
    if (has_changed && !tw__store_bed(world, &job->packed_tiles, key, bed, (uint32_t)(world->step + 1))) {
        return false;
    }
    job->blank = is_blank ? (tw__packed_tile*)tw__tiles_read(&job->packed_tiles, view->x, view->z) : job->blank;
    return true;
}

static bool prepare_tile(void* user, int32_t tile_x, int32_t tile_z, const uint32_t rows[TW__TILE]) {
    edit* job = user;
    const tw__tile_view view = tw__view_tile(job->world, job->layer, tile_x, tile_z);
    return view.tile ? tw__fire_tile_own(job->world, (tw__fire_tile*)view.tile) : edit_packed(job, &view, rows);
}

/* Paint gives fresh fuel, which untouched tiles have already. */
static void prepare_painted(void* user, const tw__tile_view* view, const uint32_t in_rect[TW__TILE]) {
    edit* job = user;
    uint32_t rows[TW__TILE];
    (void)in_rect;
    if (!job->has_failed && tw__change_mask(job->world, job->paint, view->x, view->z, rows)) {
        job->has_failed = !prepare_tile(job, view->x, view->z, rows);
    }
}

static bool mask_of(const edit* job, const tw__fire_tile* tile, uint32_t rows[TW__TILE]) {
    if (tile->layer != job->layer || !tw__rect_mask(job->cells, tile->x, tile->z, rows)) {
        return false;
    }
    return job->paint ? tw__change_mask(job->world, job->paint, tile->x, tile->z, rows)
                      : tw__splash_mask(job->world, job->splash, tile->x, tile->z, rows);
}

static void edit_tile(edit* job, tw__fire_tile* tile) {
    const bool puts_out = job->kind != SET_PROTECTION || job->value;
    uint32_t rows[TW__TILE];
    if (!mask_of(job, tile, rows)) {
        return;
    }
    TW__MASK_EACH (rows, cell) {
        const tw__cell_ref ref = {tile, cell};
        if (job->kind == DOUSE) {
            tw__set_heat(ref, 0);
        }
        if (puts_out) {
            tw__extinguish(job->world, ref);
        }
        if (edit_cell(job, &tile->data->bed, cell)) {
            tw__note_change(job->world, ref);
        }
        tile->data->properties[cell].flags = 0;
    }
}

static bool apply(edit* job) {
    tw_world* world = job->world;
    tw__fire* fire = world->fire;
    job->packed_tiles = tw__tiles_share(&fire->packed_tiles[job->layer]);
    if (job->paint) {
        tw__visit_region(world, (tw__cell_region){job->cells, 1U << job->layer}, true, prepare_painted, job);
    } else {
        job->has_failed = !tw__splash_visit(world, job->splash, prepare_tile, job);
    }
    if (job->has_failed) {
        tw__tiles_free(tw__memory_of(world), &job->packed_tiles);
        return false;
    }
    tw__tiles_free(tw__memory_of(world), &fire->packed_tiles[job->layer]);
    fire->packed_tiles[job->layer] = job->packed_tiles;
    for (uint32_t i = 0; i < fire->tiles.count; i++) {
        edit_tile(job, fire->tiles.items[i]);
    }
    fire->burnt += job->burnt;
    return true;
}

static tw_result edit_shape(tw_world* world, tw__splash* splash, edit_kind kind, uint32_t value) {
    TW__TRY(tw__require_layer(world, splash->shape.layer));
    edit job = {.world = world, .kind = kind, .value = value, .layer = splash->shape.layer, .splash = splash};
    job.cells = tw__shape_cells(world, &splash->shape);
    if (!tw__splash_trace(world, splash) || !apply(&job)) {
        return tw__out_of_memory(world);
    }
    if (job.burnt != 0) {
        tw__space_breached(world, job.layer, job.cells);
    }
    tw__mark_dirty(world, job.cells);
    tw__repair_front(world);
    return TW_OK;
}

static bool refuel_painted(tw_world* world, const tw__ground_change* change) {
    edit job = {.world = world, .kind = SET_FUEL, .value = TW__FULL_FUEL, .layer = change->layer, .paint = change};
    job.cells = change->cells;
    return change->cells.x0 >= change->cells.x1 || apply(&job);
}

static bool is_burnt(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    return tw__is_burnt(tw__bed_cell_at(world, layer, x, z));
}

const tw__fuel_hooks tw__fire_fuel_hooks = {.is_burnt = is_burnt, .refuel = refuel_painted};

void tw__fire_ground_changed(tw_world* world, const tw__ground_change* change) {
    if (change->kind == TW__GROUND_BREACHED || change->kind == TW__GROUND_SOLID) {
        return;
    }
    if ((change->kind == TW__GROUND_REDEFINED || change->kind == TW__GROUND_MATERIAL) && tw__anything_regrows(world) &&
        !tw__review_all_soon(world)) {
        tw__warn(world, "memory ran out, so some burnt ground may not regrow; set a material's definition again");
    }
    tw__mark_dirty(world, change->cells);
    tw__repair_front(world);
}

static void call_doused_hooks(tw_world* world, const tw__splash* splash, float wet_time) {
    for (uint32_t i = 0; i < world->system_count; i++) {
        if (world->systems[i]->splash_doused) {
            world->systems[i]->splash_doused(world, splash, wet_time);
        }
    }
}

tw_result tw__fire_douse_splash(tw_world* world, tw__splash splash, double wet_time) {
    const tw__timestamp dry = tw__timestamp_now(world) + (uint32_t)-tw__floor(-wet_time * TW__TIMESTAMP_RATE);
    const tw_result result = edit_shape(world, &splash, DOUSE, wet_time > 0 ? dry : 0);
    if (result >= 0) {
        call_doused_hooks(world, &splash, (float)wet_time);
    }
    tw__splash_free(world, &splash);
    return result;
}

static tw_result douse(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    const tw__splash splash = tw__splash_on(world, arguments[0].data, TW__SPLASH_FLOWS, tw__fire_mask(world));
    (void)out_id;
    return tw__fire_douse_splash(world, splash, arguments[1].real);
}

static tw_result set_fuel(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    tw__splash whole = {.shape = *(const tw_shape*)arguments[0].data};
    const double fuel = arguments[1].real * TW__FULL_FUEL;
    (void)out_id;
    return edit_shape(world, &whole, SET_FUEL, fuel > 0 ? (uint32_t)tw__max(fuel + 0.5, 1) : 0);
}

static tw_result protect(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    tw__splash whole = {.shape = *(const tw_shape*)arguments[0].data};
    (void)out_id;
    TW__TRY(edit_shape(world, &whole, SET_PROTECTION, (uint32_t)arguments[1].integer));
    if (arguments[1].integer) {
        call_doused_hooks(world, &whole, 0);
    }
    return TW_OK;
}

const tw__call_type tw__fire_douse_call = {
    .name = "tw_fire_douse",
    .run = douse,
    .parameters = {TW__DEF("shape", &tw__shape_table), TW__REAL("wet_time", 0, LONGEST_WET_TIME)},
};

const tw__call_type tw__fire_set_fuel_call = {
    .name = "tw_fire_set_fuel",
    .run = set_fuel,
    .parameters = {TW__DEF("shape", &tw__shape_table), TW__REAL("fuel", 0, 1)},
};

const tw__call_type tw__fire_protect_call = {
    .name = "tw_fire_protect",
    .run = protect,
    .parameters = {TW__DEF("shape", &tw__shape_table), TW__INTEGER("is_protected", 0, 1)},
};

tw_result tw_fire_douse(tw_world* world, const tw_shape* shape, float wet_time) {
    const tw__value arguments[] = {{.data = shape}, {.real = (double)wet_time}};
    return tw__call(world, &tw__fire_douse_call, arguments, NULL);
}

tw_result tw_fire_set_fuel(tw_world* world, const tw_shape* shape, float fuel) {
    const tw__value arguments[] = {{.data = shape}, {.real = (double)fuel}};
    return tw__call(world, &tw__fire_set_fuel_call, arguments, NULL);
}

tw_result tw_fire_protect(tw_world* world, const tw_shape* shape, uint32_t is_protected) {
    const tw__value arguments[] = {{.data = shape}, {.integer = is_protected}};
    return tw__call(world, &tw__fire_protect_call, arguments, NULL);
}
