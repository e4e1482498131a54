/* Dousing, fuel, protection and paint. A tile at rest is edited as a scar and stays at rest, so an edit of any size
 * takes little memory. Scars are edited on a copy of their grid, which makes a call all or nothing. */
#include "fire/query/reading.h"

#include "space/ground/paint.h"
#include "space/ground/shape.h"

enum { LONGEST_WET_TIME = 3600 };

typedef enum edit_kind { DOUSE, SET_FUEL, SET_GUARD } edit_kind;

typedef struct edit {
    tw_world* world;
    edit_kind kind;
    uint32_t value; /* the moment of drying, the fuel, or whether to protect */
    uint32_t layer;
    tw__cell_rect cells;
    const tw__splash* splash;
    const tw__ground_change* paint; /* in place of a shape */

    tw__tiles scars;
    uint64_t burnt;
    tw__scar* blank; /* what the edit made of an untouched tile that it covers whole, for others to share */
    bool has_failed;
} edit;

/* Returns whether the cell changed. */
static bool edit_cell(edit* job, tw__sheet* sheet, uint32_t cell) {
    const tw__mark before = tw__sheet_mark(sheet, cell);
    if (job->kind == DOUSE) {
        sheet->dry[cell] = tw__maxu(before.dry, job->value);
    } else if (job->kind == SET_FUEL) {
        sheet->fuel[cell] = (uint8_t)job->value;
    } else {
        tw__mask_set(sheet->guarded, cell, job->value);
    }
    const tw__mark after = tw__sheet_mark(sheet, cell);
    job->burnt += (uint64_t)tw__mark_is_burnt(after) - (uint64_t)tw__mark_is_burnt(before);
    return after.dry != before.dry || after.fuel != before.fuel || after.is_guarded != before.is_guarded;
}

static bool is_full(const uint32_t rows[TW__TILE]) {
    uint32_t all = UINT32_MAX;
    for (uint32_t z = 0; z < TW__TILE; z++) {
        all &= rows[z];
    }
    return all == UINT32_MAX;
}

static bool edit_scar(edit* job, const tw__tile_view* view, const uint32_t rows[TW__TILE]) {
    tw_world* world = job->world;
    const bool is_blank = !view->scar && is_full(rows);
    if (is_blank && job->blank) {
        return tw__tiles_put(tw__memory_of(world), &job->scars, view->x, view->z, tw__shared_retain(job->blank));
    }
    tw__sheet* sheet = tw__scratch_sheet(world);
    if (!sheet) {
        return false;
    }
    bool has_changed = false;
    tw__scar_unpack(view->scar, sheet);
    TW__MASK_EACH (rows, cell) {
        has_changed |= edit_cell(job, sheet, cell);
    }
    const uint32_t key = tw__tile_key(job->layer, view->x, view->z);
    if (has_changed && !tw__store_scar(world, &job->scars, key, sheet, (uint32_t)(world->step + 1))) {
        return false;
    }
    job->blank = is_blank ? (tw__scar*)tw__tiles_read(&job->scars, view->x, view->z) : job->blank;
    return true;
}

static bool prepare_tile(void* user, int32_t tile_x, int32_t tile_z, const uint32_t rows[TW__TILE]) {
    edit* job = user;
    const tw__tile_view view = tw__view_tile(job->world, job->layer, tile_x, tile_z);
    return view.patch ? tw__patch_own(job->world, (tw__patch*)view.patch) : edit_scar(job, &view, rows);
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

static bool mask_of(const edit* job, const tw__patch* patch, uint32_t rows[TW__TILE]) {
    if (patch->layer != job->layer || !tw__rect_mask(job->cells, patch->x, patch->z, rows)) {
        return false;
    }
    return job->paint ? tw__change_mask(job->world, job->paint, patch->x, patch->z, rows)
                      : tw__splash_mask(job->world, job->splash, patch->x, patch->z, rows);
}

static void edit_patch(edit* job, tw__patch* patch) {
    const bool puts_out = job->kind != SET_GUARD || job->value;
    uint32_t rows[TW__TILE];
    if (!mask_of(job, patch, rows)) {
        return;
    }
    TW__MASK_EACH (rows, cell) {
        const tw__place place = {patch, cell};
        if (job->kind == DOUSE) {
            tw__set_heat(place, 0);
        }
        if (puts_out) {
            tw__extinguish(job->world, place);
        }
        if (edit_cell(job, &patch->data->sheet, cell)) {
            tw__note_change(job->world, place);
        }
        patch->data->sites[cell].flags = 0;
    }
}

static bool apply(edit* job) {
    tw_world* world = job->world;
    tw__fire* fire = world->fire;
    job->scars = tw__tiles_share(&fire->scars[job->layer]);
    if (job->paint) {
        tw__visit_region(world, (tw__region){job->cells, 1U << job->layer}, true, prepare_painted, job);
    } else {
        job->has_failed = !tw__splash_visit(world, job->splash, prepare_tile, job);
    }
    if (job->has_failed) {
        tw__tiles_free(tw__memory_of(world), &job->scars);
        return false;
    }
    tw__tiles_free(tw__memory_of(world), &fire->scars[job->layer]);
    fire->scars[job->layer] = job->scars;
    for (uint32_t i = 0; i < fire->patches.count; i++) {
        edit_patch(job, fire->patches.items[i]);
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
    tw__mark_stale(world, job.cells);
    tw__settle(world);
    return TW_OK;
}

bool tw__refuel_painted(tw_world* world, const tw__ground_change* change) {
    edit job = {.world = world, .kind = SET_FUEL, .value = TW__FULL_FUEL, .layer = change->layer, .paint = change};
    job.cells = change->cells;
    return change->cells.x0 >= change->cells.x1 || apply(&job);
}

void tw__fire_ground_changed(tw_world* world, const tw__ground_change* change) {
    if (change->kind == TW__GROUND_BREACHED || change->kind == TW__GROUND_SOLID) {
        return;
    }
    if ((change->kind == TW__GROUND_REDEFINED || change->kind == TW__GROUND_MATERIAL) && tw__anything_regrows(world) &&
        !tw__review_all_soon(world)) {
        tw__warn(world, "memory ran out, so some burnt ground may not regrow; set a material's definition again");
    }
    tw__mark_stale(world, change->cells);
    tw__settle(world);
}

static void call_doused_hooks(tw_world* world, const tw__splash* splash, float wet_time) {
    for (uint32_t i = 0; i < world->system_count; i++) {
        if (world->systems[i]->splash_doused) {
            world->systems[i]->splash_doused(world, splash, wet_time);
        }
    }
}

tw_result tw__fire_douse_splash(tw_world* world, tw__splash splash, double wet_time) {
    const tw__moment dry = tw__this_moment(world) + (uint32_t)-tw__floor(-wet_time * TW__MOMENT_RATE);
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
    TW__TRY(edit_shape(world, &whole, SET_GUARD, (uint32_t)arguments[1].integer));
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
