/* Dousing, fuel, protection and paint. A packed tile stays packed through an edit, so an edit of any size takes little
 * memory. They are edited on a copy of their grid, which makes a call all or nothing. */
#include "fire/control/control.h"

#include "space/ground/paint.h"
#include "space/ground/shape.h"

enum { LONGEST_WET_TIME = 3600, MOST_TILES_NOTED = 256, LEVELS = 5, PARTS_A_SIDE = 1 << TW__SQUARE_BITS };

typedef enum edit_kind { DOUSE, SET_FUEL, SET_PROTECTION } edit_kind;

/* What an edit made of a tile or a square of tiles, for the next that is the same to share. */
typedef struct memo {
    const void* before;
    void* after;
    bool is_set;
} memo;

typedef struct edit {
    tw_world* world;
    edit_kind kind;
    uint32_t value; /* the timestamp of drying, the fuel, or whether to protect */
    uint32_t layer;
    tw__cell_rect cells;
    const tw__splash* splash;
    const tw__ground_change* paint; /* bulk painting, in place of a splash */

    tw__tiles packed_tiles;
    uint64_t burnt;
    memo whole[LEVELS]; /* of a tile, and of the squares of each level */

    uint32_t unshared; /* tiles whose outcome depended on their place */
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

static bool leaves_untouched_ground(const edit* job) {
    return job->kind == SET_FUEL && job->value == TW__FULL_FUEL;
}

static bool has_memo(const memo* last, const void* before) {
    return last->is_set && last->before == before;
}

static bool put_memo(edit* job, const memo* last, int32_t tile_x, int32_t tile_z, int32_t level) {
    return last->after == last->before || tw__tiles_put_square(tw__memory_of(job->world), &job->packed_tiles, tile_x,
                                                               tile_z, level, tw__shared_retain(last->after));
}

static bool repack(edit* job, const tw__packed_tile* before, uint32_t key, const uint32_t rows[TW__TILE]) {
    tw__fuel_bed* bed = tw__scratch_bed(job->world);
    if (!bed) {
        return false;
    }
    bool has_changed = false;
    tw__unpack_bed(before, bed);
    TW__MASK_EACH (rows, cell) {
        has_changed |= edit_cell(job, bed, cell);
    }
    return !has_changed || tw__store_bed(job->world, &job->packed_tiles, key, bed, (uint32_t)(job->world->step + 1));
}

/* A tile that has burned or is partly wet has counts and reviews of its own. */
static bool can_share(const tw__packed_tile* packed) {
    return !packed || (packed->lit.first == 0 && !(packed->planes & TW__PLANE_DRY));
}

/* An active tile hides its packed one, which therefore may be edited or not. That depends only on what it holds, so
 * that sharing never shows in the hash. */
static bool edit_packed(void* user, int32_t tile_x, int32_t tile_z, const uint32_t rows[TW__TILE]) {
    edit* job = user;
    const tw__packed_tile* before = tw__tiles_read(&job->world->fire->packed_tiles[job->layer], tile_x, tile_z);
    const bool is_shareable = is_full(rows) && can_share(before);
    if (!before && leaves_untouched_ground(job)) {
        return true;
    }
    if (is_shareable && has_memo(&job->whole[0], before)) {
        return put_memo(job, &job->whole[0], tile_x, tile_z, 0);
    }
    const bool is_hidden = !is_shareable && tw__fire_tile_find(job->world, job->layer, tile_x, tile_z);
    if (!is_hidden && !repack(job, before, tw__tile_key(job->layer, tile_x, tile_z), rows)) {
        return false;
    }
    if (is_shareable) {
        job->whole[0] = (memo){before, tw__tiles_read_square(&job->packed_tiles, tile_x, tile_z, 0), true};
    }
    job->unshared += !is_shareable;
    return true;
}

/* Squares that were the same stay the same, so an edit of plain ground costs what its outline does. */
static bool edit_square(void* user, int32_t tile_x, int32_t tile_z, int32_t level) {
    edit* job = user;
    if (level == 0) {
        uint32_t all[TW__TILE];
        memset(all, 0xFF, sizeof all);
        return edit_packed(job, tile_x, tile_z, all);
    }
    const void* before = tw__tiles_read_square(&job->world->fire->packed_tiles[job->layer], tile_x, tile_z, level);
    if (has_memo(&job->whole[level], before)) {
        return put_memo(job, &job->whole[level], tile_x, tile_z, level);
    }
    const uint32_t unshared = job->unshared;
    const int32_t side = 1 << TW__SQUARE_BITS * (level - 1);
    for (int32_t i = 0; i < PARTS_A_SIDE * PARTS_A_SIDE; i++) {
        if (!edit_square(job, tile_x + i % PARTS_A_SIDE * side, tile_z + i / PARTS_A_SIDE * side, level - 1)) {
            return false;
        }
    }
    if (job->unshared == unshared) {
        job->whole[level] = (memo){before, tw__tiles_read_square(&job->packed_tiles, tile_x, tile_z, level), true};
    }
    return true;
}

static bool edit_all_packed(edit* job) {
    const tw_world* world = job->world;
    if (!job->packed_tiles.root && leaves_untouched_ground(job)) {
        return true;
    }
    if (!job->paint) {
        return tw__splash_fill(world, job->splash, edit_square, edit_packed, job);
    }
    const tw__cell_rect tiles = tw__tiles_holding(job->cells);
    uint32_t rows[TW__TILE];
    for (int32_t z = tiles.z0; z < tiles.z1; z++) {
        for (int32_t x = tiles.x0; x < tiles.x1; x++) {
            if (tw__tiles_read(&job->packed_tiles, x, z) && tw__change_mask(world, job->paint, x, z, rows) &&
                !edit_packed(job, x, z, rows)) {
                return false;
            }
        }
    }
    return true;
}

static bool mask_of(const edit* job, int32_t tile_x, int32_t tile_z, uint32_t rows[TW__TILE]) {
    return job->paint ? tw__change_mask(job->world, job->paint, tile_x, tile_z, rows)
                      : tw__splash_mask(job->world, job->splash, tile_x, tile_z, rows);
}

static bool puts_out(const edit* job) {
    return job->kind != SET_PROTECTION || job->value;
}

static bool fails_to_own(void* user, tw__fire_tile* tile) {
    const edit* job = user;
    uint32_t rows[TW__TILE];
    return mask_of(job, tile->x, tile->z, rows) && !tw__fire_tile_own(job->world, tile);
}

static bool edit_backlog(void* user, void* item) {
    const edit* job = user;
    tw__backlog_tile* held = item;
    uint32_t rows[TW__TILE];
    if (puts_out(job) && mask_of(job, held->address.x, held->address.z, rows)) {
        tw__backlog_release(job->world, held, rows);
    }
    return false;
}

static bool edit_active(void* user, tw__fire_tile* tile) {
    edit* job = user;
    uint32_t rows[TW__TILE];
    if (!mask_of(job, tile->x, tile->z, rows)) {
        return false;
    }
    TW__MASK_EACH (rows, cell) {
        const tw__cell_ref ref = {tile, cell};
        if (job->kind == DOUSE) {
            tw__set_heat(ref, 0);
        }
        if (puts_out(job)) {
            tw__extinguish(job->world, ref);
        }
        if (edit_cell(job, &tile->data->bed, cell)) {
            tw__note_change(job->world, ref);
        }
        tile->data->properties[cell].flags = 0;
    }
    return false;
}

/* A large edit shares its tiles, and must not pay for each of them here. */
static void note_tiles(const edit* job) {
    const tw__cell_rect tiles = tw__tiles_holding(job->cells);
    tw__history* history = &job->world->host->history;
    if (!history->is_served || tw__cell_count(tiles) > MOST_TILES_NOTED) {
        tw__note_any_key(history, &history->tiles);
        return;
    }
    for (int32_t z = tiles.z0; z < tiles.z1; z++) {
        for (int32_t x = tiles.x0; x < tiles.x1; x++) {
            if (tw__tiles_read(&job->packed_tiles, x, z) !=
                tw__tiles_read(&job->world->fire->packed_tiles[job->layer], x, z)) {
                tw__note_tile_change(job->world, tw__tile_key(job->layer, x, z));
            }
        }
    }
}

static bool apply(edit* job) {
    tw_world* world = job->world;
    tw__fire* fire = world->fire;
    const uint32_t layers = 1U << job->layer;
    job->packed_tiles = tw__tiles_share(&fire->packed_tiles[job->layer]);
    if (tw__fire_tiles_search(world, layers, job->cells, fails_to_own, job) || !edit_all_packed(job)) {
        tw__tiles_free(tw__memory_of(world), &job->packed_tiles);
        return false;
    }
    if (job->packed_tiles.root != fire->packed_tiles[job->layer].root) {
        note_tiles(job);
    }
    tw__tiles_free(tw__memory_of(world), &fire->packed_tiles[job->layer]);
    fire->packed_tiles[job->layer] = job->packed_tiles;
    tw__fire_tiles_search(world, layers, job->cells, edit_active, job);
    tw__active_search(&fire->backlog, layers, tw__tiles_holding(job->cells), edit_backlog, job);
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
    edit job = {
        .world = world, .kind = SET_FUEL, .value = TW__FULL_FUEL, .layer = change->layer, .cells = change->cells};
    const tw__splash whole = {.shape = change->shape ? *change->shape : (tw_shape){0}};
    job.splash = &whole;
    job.paint = change->shape ? NULL : change;
    return !tw__has_cells(change->cells) || apply(&job);
}

static bool is_burnt(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    return tw__is_burnt(tw__bed_cell_at(world, layer, x, z));
}

const tw__fuel_hooks tw__fire_fuel_hooks = {.is_burnt = is_burnt, .refuel = refuel_painted};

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

static tw_result drench(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    return tw__fire_douse_splash(world, tw__splash_on(world, arguments[0].data, TW__SPLASH_COVERS, 0),
                                 arguments[1].real);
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

const tw__call_type tw__fire_drench_call = {
    .name = "tw_fire_drench",
    .run = drench,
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

tw_result tw_fire_drench(tw_world* world, const tw_shape* shape, float wet_time) {
    const tw__value arguments[] = {{.data = shape}, {.real = (double)wet_time}};
    return tw__call(world, &tw__fire_drench_call, arguments, NULL);
}

tw_result tw_fire_set_fuel(tw_world* world, const tw_shape* shape, float fuel) {
    const tw__value arguments[] = {{.data = shape}, {.real = (double)fuel}};
    return tw__call(world, &tw__fire_set_fuel_call, arguments, NULL);
}

tw_result tw_fire_protect(tw_world* world, const tw_shape* shape, uint32_t is_protected) {
    const tw__value arguments[] = {{.data = shape}, {.integer = is_protected}};
    return tw__call(world, &tw__fire_protect_call, arguments, NULL);
}
