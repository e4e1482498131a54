/* Lighting and heating shapes. */
#include "fire/control/control.h"

#include "base/math/sort.h"

typedef struct ignition {
    tw_world* world;
    tw__splash splash;
    float heat;
    bool calls_hooks;
    uint32_t tiles;
    uint32_t cells; /* in the tiles that it has activated */
    uint64_t room;  /* cells that may catch at once; tiles beyond that go to the backlog */
    uint32_t tiles_before;
    uint32_t fire;
} ignition;

static bool count_tiles(void* user, int32_t tile_x, int32_t tile_z, const uint32_t rows[TW__TILE]) {
    ignition* job = user;
    (void)tile_x;
    (void)tile_z;
    (void)rows;
    return ++job->tiles <= TW_MAX_IGNITION_TILES;
}

static bool activate_tile(void* user, int32_t tile_x, int32_t tile_z, const uint32_t rows[TW__TILE]) {
    ignition* job = user;
    const uint32_t layer = job->splash.shape.layer;
    if (job->cells >= job->room && tw__backlog_has_room(job->world, (tw__tile_address){tile_x, tile_z, layer})) {
        return true;
    }
    job->cells += tw__mask_count(rows);
    return tw__fire_tile_activate(job->world, layer, tile_x, tile_z) != NULL;
}

static bool light_tile(void* user, int32_t tile_x, int32_t tile_z, const uint32_t rows[TW__TILE]) {
    const ignition* job = user;
    tw__fire_tile* tile = tw__fire_tile_find(job->world, job->splash.shape.layer, tile_x, tile_z);
    if (!tile) {
        tw__backlog_hold(job->world, (tw__tile_address){tile_x, tile_z, job->splash.shape.layer}, job->fire, rows);
        return true;
    }
    TW__MASK_EACH (rows, cell) {
        if (job->heat > 0) {
            tw__heat_cell(job->world, (tw__cell_ref){tile, cell}, job->fire, job->heat);
        } else {
            tw__light_cell(job->world, (tw__cell_ref){tile, cell}, job->fire);
        }
    }
    return true;
}

static tw_result measure(ignition* job) {
    if (!tw__shape_visit(job->world, &job->splash.shape, count_tiles, job)) {
        return tw__fail(job->world, TW_ERROR_LIMIT,
                        "the shape is too large to light: it may touch at most %d tiles of %d x %d cells",
                        TW_MAX_IGNITION_TILES, TW__TILE, TW__TILE);
    }
    return TW_OK;
}

/* Heat must reach the cells themselves, and a fire with a `max_area` sorts them. */
static uint64_t room_for(const ignition* job, const tw_fire_def* def) {
    const tw__fire* fire = job->world->fire;
    const uint64_t cap = fire->settings.max_burning;
    if (cap == 0 || job->heat > 0 || def->max_area > 0) {
        return UINT64_MAX;
    }
    return cap > fire->burning + fire->waiting ? cap - fire->burning - fire->waiting : 1;
}

/* Does all that can fail. Follow it with give_up or finish. */
static tw_result prepare(ignition* job, const tw_fire_def* def) {
    tw_world* world = job->world;
    tw__fire* fire = world->fire;
    job->tiles_before = tw__fire_tile_count(fire);
    TW__TRY(tw__require_layer(world, job->splash.shape.layer));
    TW__TRY(measure(job));
    job->room = room_for(job, def);
    if (!tw__splash_trace(world, &job->splash) || !tw__splash_visit(world, &job->splash, activate_tile, job) ||
        !TW__RESERVE(tw__memory_of(world), &fire->queue, (uint64_t)fire->queue.count + job->cells + job->tiles) ||
        (job->cells >= job->room && !tw__active_reserve(tw__memory_of(world), &fire->backlog, job->tiles))) {
        return tw__out_of_memory(world);
    }
    return TW_OK;
}

/* Drops the tiles that a call activated before it failed. */
static tw_result give_up(ignition* job, tw_result result) {
    while (tw__fire_tile_count(job->world->fire) > job->tiles_before) {
        tw__fire_tile_drop(job->world, tw__fire_tile_count(job->world->fire) - 1);
    }
    tw__splash_free(job->world, &job->splash);
    return result;
}

/* Orders the end of the queue by distance from the source. Each entry turns into its sort key in place, which holds
 * the distance in sixteenths of a cell above its z and its x. */
static void put_nearest_first(const ignition* job, uint32_t first) {
    enum { BITS = 20, MASK = (1 << BITS) - 1 };
    tw__queued_cell* queue = job->world->fire->queue.items + first;
    const uint32_t count = job->world->fire->queue.count - first;
    const int32_t source[2] = {tw__cell_of(job->world, 0, job->splash.source[0]),
                               tw__cell_of(job->world, 1, job->splash.source[2])};
    _Static_assert(sizeof *queue == sizeof(uint64_t), "a key must fit an entry's place");
    for (uint32_t i = 0; i < count; i++) {
        const tw__tile_address address = tw__tile_of_key(queue[i].key);
        const int32_t x = address.x * TW__TILE + (int32_t)(queue[i].cell % TW__TILE);
        const int32_t z = address.z * TW__TILE + (int32_t)(queue[i].cell / TW__TILE);
        const double way[2] = {(double)x - source[0], (double)z - source[1]};
        const uint64_t distance = (uint64_t)tw__clamp(16 * sqrt(way[0] * way[0] + way[1] * way[1]), 0, 0xFFFFFF);
        const uint64_t key = distance << 2 * BITS | (uint64_t)z << BITS | (uint64_t)x;
        memcpy(&queue[i], &key, sizeof key);
    }
    tw__sort_keys((void*)queue, count);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t key = 0;
        memcpy(&key, &queue[i], sizeof key);
        const int32_t x = (int32_t)(key & MASK);
        const int32_t z = (int32_t)(key >> BITS & MASK);
        const tw__queued_cell queued = {tw__tile_key(job->splash.shape.layer, x / TW__TILE, z / TW__TILE),
                                        tw__cell_in_tile(x, z)};
        memcpy(&queue[i], &queued, sizeof queued);
    }
}

/* All cells queue up before any catches, so that only those on the rim throw markers. */
static tw_result finish(ignition* job, tw_id fire) {
    tw_world* world = job->world;
    const uint32_t first = world->fire->queue.count;
    job->fire = tw__id_index(fire);
    tw__splash_visit(world, &job->splash, light_tile, job);
    /* A fire that may not light all of the shape spends its area around the source. */
    if (tw__fire_record_at(world, job->fire)->def.max_area > 0 && world->fire->queue.count > first) {
        put_nearest_first(job, first);
    }
    tw__drain_queue(world);
    if (job->calls_hooks) {
        tw__call_lit_hooks(world, &job->splash, fire, job->heat);
    }
    tw__splash_free(world, &job->splash);
    return TW_OK;
}

tw_result tw__fire_light_splash(tw_world* world, tw_id fire, tw__splash splash, float heat, bool calls_hooks) {
    tw__fire_record* record = tw__object_require(world, &tw__fire_table, &fire);
    if (!record) {
        return TW_ERROR_NOT_FOUND;
    }
    ignition job = {world, splash, heat, .calls_hooks = calls_hooks};
    const tw_result result = prepare(&job, &record->def);
    if (result < 0) {
        return give_up(&job, result);
    }
    if (!record->has_origin) {
        tw__shape_center(&splash.shape, record->origin);
        record->has_origin = true;
    }
    tw__fire_keep(world, fire, 0);
    return finish(&job, fire);
}

/* So that a timeline refuses it when it is added. Measuring only reads the world, and small shapes skip it. */
static tw_result check_size(const tw_world* world, const tw_shape* shape) {
    const tw__cell_rect cells = tw__shape_cells(world, shape);
    const int64_t tiles = (int64_t)((cells.x1 - cells.x0) / TW__TILE + 2) * ((cells.z1 - cells.z0) / TW__TILE + 2);
    return tiles > TW_MAX_IGNITION_TILES ? measure(&(ignition){.world = (tw_world*)world, .splash.shape = *shape})
                                         : TW_OK;
}

static tw_result check_ignite(const tw_world* world, const tw__value* arguments) {
    const tw_shape* shape = arguments[0].data;
    const tw_world_def* def = &world->def;
    const tw__cell_rect cells = tw__shape_cells(world, shape);
    const bool is_on_ground =
        tw__cell_exists(world, tw__cell_of(world, 0, shape->point[0]), tw__cell_of(world, 1, shape->point[1]));
    if (!is_on_ground && (shape->kind == TW_SHAPE_POINT || cells.x0 >= cells.x1 || cells.z0 >= cells.z1)) {
        return tw__fail(world, TW_ERROR_ARGUMENT,
                        "the ignition at [%g, %g] lies off the terrain, which runs from [%g, %g] to [%g, %g]",
                        shape->point[0], shape->point[1], def->origin[0], def->origin[1], def->origin[0] + def->size[0],
                        def->origin[1] + def->size[1]);
    }
    return check_size(world, shape);
}

static tw_result check_extend(const tw_world* world, const tw__value* arguments) {
    return check_size(world, arguments[1].data);
}

/* A ring or a line is laid and not thrown, so it goes around what stands in its way. */
static tw__splash splash_of(const tw_world* world, const tw_shape* shape, const tw_fire_def* def) {
    const bool is_laid = shape->kind == TW_SHAPE_RING || shape->kind == TW_SHAPE_LINE;
    const tw__splash_kind kind = is_laid ? TW__SPLASH_FLOWS : TW__SPLASH_FLIES;
    return tw__splash_on(world, shape, def->stops_at_walls ? kind : TW__SPLASH_COVERS, tw__fire_mask(world));
}

static tw_result ignite(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    const tw_fire_def* def = arguments[1].data;
    ignition job = {world, splash_of(world, arguments[0].data, def), def->heat, .calls_hooks = true};
    double origin[2];
    tw__shape_center(arguments[0].data, origin);
    tw_result result = prepare(&job, def);
    result = result < 0 ? result : tw__fire_begin(world, def, origin, out_id);
    return result < 0 ? give_up(&job, result) : finish(&job, *out_id);
}

static tw_result extend(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    const tw__fire_record* record = arguments[0].item;
    const tw__splash splash = splash_of(world, arguments[1].data, &record->def);
    (void)out_id;
    return tw__fire_light_splash(world, arguments[0].integer, splash, (float)arguments[2].real, true);
}

const tw__call_type tw__fire_ignite_call = {
    .name = "tw_fire_ignite",
    .run = ignite,
    .check = check_ignite,
    .parameters = {TW__DEF("shape", &tw__shape_table), TW__OPTIONAL_DEF("def", &tw__fire_table)},
};

const tw__call_type tw__fire_extend_call = {
    .name = "tw_fire_extend",
    .run = extend,
    .check = check_extend,
    .parameters = {TW__ID("fire", &tw__fire_table), TW__DEF("shape", &tw__shape_table),
                   TW__REAL("heat", 0, TW_MAX_HEAT)},
};

tw_result tw_fire_ignite(tw_world* world, const tw_shape* shape, const tw_fire_def* def, tw_id* out_id) {
    const tw__value arguments[] = {{.data = shape}, {.data = def}};
    return tw__call(world, &tw__fire_ignite_call, arguments, out_id);
}

tw_result tw_fire_extend(tw_world* world, tw_id fire, const tw_shape* shape, float heat) {
    const tw__value arguments[] = {{.integer = fire}, {.data = shape}, {.real = (double)heat}};
    return tw__call(world, &tw__fire_extend_call, arguments, NULL);
}
