/* Lighting and heating shapes. */
#include "fire/state.h"

#include "base/math/sort.h"
#include "burnable/burnable.h"
#include "space/ground/paint.h"
#include "space/ground/shape.h"

#define MOST_SIGHT_STEPS 1e8 /* cells that the search for walls may pass in one call */

enum { REBOUND = 3 }; /* cells that a splash may come back out of a wall */

typedef struct splash {
    tw_world* world;
    const tw_shape* shape;
    tw_shape outline;
    float heat;
    double source[2];
    int32_t source_cell[2];
    bool stops_at_walls;
    bool meets_walls;
    uint32_t tiles;
    uint32_t cells;
    uint32_t patches_before;
    uint32_t fire;
} splash;

static bool stop_at_once(void* user, int32_t tile_x, int32_t tile_z, const uint32_t rows[TW__TILE]) {
    (void)user;
    (void)tile_x;
    (void)tile_z;
    (void)rows;
    return false;
}

tw_shape tw__splash_outline(const tw_world* world, const tw_shape* shape) {
    tw_shape outline = *shape;
    if ((shape->kind == TW_SHAPE_CIRCLE || shape->kind == TW_SHAPE_RECT) &&
        tw__shape_visit(world, shape, stop_at_once, NULL)) {
        outline.kind = TW_SHAPE_POINT;
        tw__shape_center(shape, outline.point);
    }
    return outline;
}

static bool count_cells(void* user, int32_t tile_x, int32_t tile_z, const uint32_t rows[TW__TILE]) {
    splash* job = user;
    (void)tile_x;
    (void)tile_z;
    job->cells += tw__mask_count(rows);
    return ++job->tiles <= TW_MAX_IGNITION_TILES;
}

static bool wake_tile(void* user, int32_t tile_x, int32_t tile_z, const uint32_t rows[TW__TILE]) {
    const splash* job = user;
    (void)rows;
    return tw__patch_wake(job->world, job->shape->layer, tile_x, tile_z) != NULL;
}

static bool splash_tile(void* user, int32_t tile_x, int32_t tile_z, const uint32_t rows[TW__TILE]) {
    const splash* job = user;
    tw__patch* patch = tw__patch_find(job->world, job->shape->layer, tile_x, tile_z);
    TW__MASK_EACH (rows, cell) {
        const tw__place place = {patch, cell};
        const int32_t target[2] = {tw__place_x(place), tw__place_z(place)};
        if (job->meets_walls && tw__wall_between(job->world, patch->layer, job->source_cell, target, false)) {
            continue;
        }
        if (job->heat > 0) {
            tw__heat_cell(job->world, place, job->fire, job->heat);
        } else {
            tw__light_cell(job->world, place, job->fire);
        }
    }
    return true;
}

static tw_result look_for_walls(splash* job) {
    const tw__cell_rect cells = tw__shape_cells(job->world, &job->outline);
    const int32_t* source = job->source_cell;
    const tw__cell_rect all = {tw__mini(cells.x0, source[0]), tw__mini(cells.z0, source[1]),
                               tw__maxi(cells.x1, source[0] + 1), tw__maxi(cells.z1, source[1] + 1)};
    job->meets_walls = job->cells > 0 && tw__rect_may_have_walls(job->world, job->shape->layer, all);
    if (job->meets_walls && (double)job->cells * tw__maxi(all.x1 - all.x0, all.z1 - all.z0) > MOST_SIGHT_STEPS) {
        return tw__fail(job->world, TW_ERROR_LIMIT,
                        "a shape of %u cells is too large to stop at walls: its cells times its width in cells must be "
                        "at most %g; set stops_at_walls to 0, or light it in parts",
                        job->cells, MOST_SIGHT_STEPS);
    }
    return TW_OK;
}

/* Drops the patches that a call woke before it failed. */
static tw_result give_up(const splash* job, tw_result result) {
    while (job->world->fire->patches.count > job->patches_before) {
        tw__patch_drop(job->world, job->world->fire->patches.count - 1);
    }
    return result;
}

static tw_result measure(splash* job) {
    const tw_world* world = job->world;
    job->outline = tw__splash_outline(world, job->shape);
    if (!tw__shape_visit(world, &job->outline, count_cells, job)) {
        return tw__fail(world, TW_ERROR_LIMIT,
                        "the shape is too large to light: it may touch at most %d tiles of %d x %d cells",
                        TW_MAX_IGNITION_TILES, TW__TILE, TW__TILE);
    }
    return TW_OK;
}

/* A splash that hits a wall comes from the nearest open cell, which is on the side that it hit. */
static void leave_wall(splash* job) {
    const tw_world* world = job->world;
    const int32_t hit[2] = {job->source_cell[0], job->source_cell[1]};
    const double point[2] = {job->source[0], job->source[1]};
    double least = 1e30;
    for (int32_t z = hit[1] - REBOUND; z <= hit[1] + REBOUND; z++) {
        for (int32_t x = hit[0] - REBOUND; x <= hit[0] + REBOUND; x++) {
            const double center[2] = {tw__cell_center(world, 0, x), tw__cell_center(world, 1, z)};
            const double way[2] = {center[0] - point[0], center[1] - point[1]};
            const double squared = way[0] * way[0] + way[1] * way[1];
            if (squared < least && tw__cell_exists(world, x, z) && !tw__is_wall(world, job->shape->layer, x, z)) {
                least = squared;
                job->source_cell[0] = x;
                job->source_cell[1] = z;
                memcpy(job->source, center, sizeof center);
            }
        }
    }
}

/* Does all that can fail. */
static tw_result prepare(splash* job, bool stops_at_walls) {
    tw_world* world = job->world;
    tw__fire* fire = world->fire;
    TW__TRY(tw__require_layer(world, job->shape->layer));
    tw__shape_center(job->shape, job->source);
    for (int axis = 0; axis < 2; axis++) {
        job->source[axis] = job->shape->kind == TW_SHAPE_LINE ? job->shape->point[axis] : job->source[axis];
        job->source_cell[axis] = tw__cell_of(world, axis, job->source[axis]);
    }
    TW__TRY(measure(job));
    /* A point has no way to go, and nothing is thrown from the center of a ring. */
    job->stops_at_walls = stops_at_walls && job->outline.kind != TW_SHAPE_POINT && job->outline.kind != TW_SHAPE_RING;
    if (job->stops_at_walls && tw__is_wall(world, job->shape->layer, job->source_cell[0], job->source_cell[1])) {
        leave_wall(job);
    }
    TW__TRY(job->stops_at_walls ? look_for_walls(job) : TW_OK);
    job->patches_before = fire->patches.count;
    if (!TW__RESERVE(tw__memory_of(world), &fire->queue, (uint64_t)fire->queue.count + job->cells) ||
        !tw__shape_visit(world, &job->outline, wake_tile, job)) {
        return give_up(job, tw__out_of_memory(world));
    }
    return TW_OK;
}

/* Orders the end of the queue by distance from the source. Each waiter turns into its sort key in place, which holds
 * the distance in sixteenths of a cell above its z and its x. */
static void put_nearest_first(const splash* job, uint32_t first) {
    enum { BITS = 20, MASK = (1 << BITS) - 1 };
    tw__waiter* waiters = job->world->fire->queue.items + first;
    const uint32_t count = job->world->fire->queue.count - first;
    _Static_assert(sizeof *waiters == sizeof(uint64_t), "a key must fit a waiter's place");
    for (uint32_t i = 0; i < count; i++) {
        const tw__tile_place tile = tw__tile_of_key(waiters[i].key);
        const int32_t x = tile.x * TW__TILE + (int32_t)(waiters[i].cell % TW__TILE);
        const int32_t z = tile.z * TW__TILE + (int32_t)(waiters[i].cell / TW__TILE);
        const double way[2] = {(double)x - job->source_cell[0], (double)z - job->source_cell[1]};
        const uint64_t distance = (uint64_t)tw__clamp(16 * sqrt(way[0] * way[0] + way[1] * way[1]), 0, 0xFFFFFF);
        const uint64_t key = distance << 2 * BITS | (uint64_t)z << BITS | (uint64_t)x;
        memcpy(&waiters[i], &key, sizeof key);
    }
    tw__sort_keys((void*)waiters, count);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t key = 0;
        memcpy(&key, &waiters[i], sizeof key);
        const int32_t x = (int32_t)(key & MASK);
        const int32_t z = (int32_t)(key >> BITS & MASK);
        const tw__waiter waiter = {tw__tile_key(job->shape->layer, x / TW__TILE, z / TW__TILE), tw__cell_in_tile(x, z)};
        memcpy(&waiters[i], &waiter, sizeof waiter);
    }
}

/* All cells queue up before any catches, so that only those on the rim throw rays. */
static void finish(splash* job, tw_id fire) {
    const tw__blaze* blaze = tw__pool_get(tw__fire_table.pool(job->world), fire);
    const uint32_t first = job->world->fire->queue.count;
    job->fire = tw__id_index(fire);
    tw__shape_visit(job->world, &job->outline, splash_tile, job);
    /* A fire that may not light all of the shape spends its area around the source. */
    if (blaze->def.max_area > 0 && job->world->fire->queue.count > first) {
        put_nearest_first(job, first);
    }
    tw__drain_queue(job->world);
    tw__burnables_light(job->world, fire, &job->outline, job->heat, job->stops_at_walls ? job->source : NULL);
}

/* So that a timeline refuses it when it is added. Measuring only reads the world, and small shapes skip it. */
static tw_result check_size(const tw_world* world, const tw_shape* shape) {
    const tw__cell_rect cells = tw__shape_cells(world, shape);
    const int64_t tiles = (int64_t)((cells.x1 - cells.x0) / TW__TILE + 2) * ((cells.z1 - cells.z0) / TW__TILE + 2);
    return tiles > TW_MAX_IGNITION_TILES ? measure(&(splash){.world = (tw_world*)world, .shape = shape}) : TW_OK;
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

static tw_result ignite(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    const tw_fire_def* def = arguments[1].data;
    splash job = {.world = world, .shape = arguments[0].data, .heat = def->heat};
    double origin[2];
    tw__shape_center(job.shape, origin);
    TW__TRY(prepare(&job, def->stops_at_walls));
    const tw_result result = tw__fire_begin(world, def, origin, out_id);
    if (result < 0) {
        return give_up(&job, result);
    }
    finish(&job, *out_id);
    return TW_OK;
}

static tw_result extend(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    tw__blaze* blaze = arguments[0].item;
    splash job = {.world = world, .shape = arguments[1].data, .heat = (float)arguments[2].real};
    (void)out_id;
    TW__TRY(prepare(&job, blaze->def.stops_at_walls));
    if (!blaze->has_origin) {
        tw__shape_center(job.shape, blaze->origin);
        blaze->has_origin = true;
    }
    tw__fire_keep(world, arguments[0].integer, 0);
    finish(&job, arguments[0].integer);
    return TW_OK;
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
