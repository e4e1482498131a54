#include "flock/steering/threat.h"

/* clang-format off */
#define COMMON_ROWS(def) \
    {TW__NAME_ROW(def)}, \
    {TW__ROW("position", DOUBLE, def, position, "Where it is."), .unit = "m", .minimum = -TW__REACH, \
     .maximum = TW__REACH}, \
    {TW__ROW("velocity", FLOAT, def, velocity, "It moves at this by itself."), .unit = "m/s", .minimum = -1000, \
     .maximum = 1000}, \
    {TW__ROW("duration", FLOAT, def, duration, "How long it lasts once it is created or set; 0 is forever."), \
     .unit = "s", .maximum = 1e9}, \
    {TW__ROW("mask", UINT32, def, mask, "It affects the flocks whose mask shares a bit with this."), .initial = {1}}
/* clang-format on */

static const tw__row threat_rows[] = {
    COMMON_ROWS(tw_threat_def),
    {TW__ROW("radius", FLOAT, tw_threat_def, radius, "Fear is full within half of this, and none beyond it."),
     .unit = "m", .maximum = 1e5, .initial = {5}},
    {TW__ROW("strength", FLOAT, tw_threat_def, strength, "The most fear that it causes."), .maximum = 1,
     .initial = {1}},
};

static const tw__row attractor_rows[] = {
    COMMON_ROWS(tw_attractor_def),
    {TW__ROW("radius", FLOAT, tw_attractor_def, radius, "It has no pull beyond this."), .unit = "m", .maximum = 1e5,
     .initial = {15}},
    {TW__ROW("inner_radius", FLOAT, tw_attractor_def, inner_radius,
             "Its pull fades to none here, where members circle."),
     .unit = "m", .maximum = 1e5, .initial = {3}},
    {TW__ROW("strength", FLOAT, tw_attractor_def, strength, "The weight of its pull."), .maximum = 100, .initial = {2}},
};

/* What threats and attractors have in common. */
typedef struct point {
    tw__flock_points* all;
    uint32_t slot;
    double* position;
    const float* velocity;
    uint64_t* last_step;
    float radius;
    float duration;
    uint32_t mask;
} point;

#define POINT_OF(item)                                                                                 \
    (point) {                                                                                          \
        all, slot, (item)->def.position, (item)->def.velocity, &(item)->last_step, (item)->def.radius, \
            (item)->def.duration, (item)->def.mask                                                     \
    }

static point point_at(const tw_world* world, tw__flock_points* all, uint32_t slot) {
    tw__threat* threat = tw__pool_at(&all->pool, slot);
    tw__attractor* attractor = tw__pool_at(&all->pool, slot);
    return all == &world->flocks->threats ? POINT_OF(threat) : POINT_OF(attractor);
}

/* A table's hooks get the item alone, and its address tells which kind it is. */
static point point_of(const tw_world* world, const void* item) {
    tw__flock_points* all = &world->flocks->threats;
    if ((uintptr_t)item - (uintptr_t)all->pool.items.items >= (uintptr_t)all->pool.slots.count * all->pool.item_size) {
        all = &world->flocks->attractors;
    }
    return point_at(world, all, (uint32_t)(((uintptr_t)item - (uintptr_t)all->pool.items.items) / all->pool.item_size));
}

static bool reserve(tw_world* world, tw__flock_points* all) {
    const uint32_t count = all->pool.slots.count;
    return tw__index_reserve(tw__memory_of(world), &all->index, count) &&
           tw__bit_set_reserve(tw__memory_of(world), &all->moving, count) &&
           tw__bit_set_reserve(tw__memory_of(world), &all->timed, count);
}

static void reindex(tw_world* world, point one) {
    tw__index_put(tw__memory_of(world), &one.all->index, one.slot, one.position[0], one.position[2], one.radius,
                  one.radius, one.mask);
    tw__bit_set_put(&one.all->moving, one.slot, one.velocity[0] != 0 || one.velocity[1] != 0 || one.velocity[2] != 0);
    tw__bit_set_put(&one.all->timed, one.slot, *one.last_step != UINT64_MAX);
    one.all->next_end = *one.last_step < one.all->next_end ? *one.last_step : one.all->next_end;
}

static void restart(tw_world* world, void* item) {
    const point one = point_of(world, item);
    const uint64_t steps = tw__steps_for(world, (double)one.duration);
    *one.last_step = steps > 0 ? world->step + steps - 1 : UINT64_MAX;
    reindex(world, one);
}

static tw_result create(tw_world* world, tw_id id, void* item) {
    (void)id;
    if (!reserve(world, point_of(world, item).all)) {
        return tw__out_of_memory(world);
    }
    restart(world, item);
    return TW_OK;
}

static void unindex(point one) {
    tw__index_remove(&one.all->index, one.slot);
    tw__bit_set_put(&one.all->moving, one.slot, false);
    tw__bit_set_put(&one.all->timed, one.slot, false);
}

static tw_result remove_point(tw_world* world, tw_id id, void* item) {
    (void)id;
    unindex(point_of(world, item));
    return TW_OK;
}

typedef struct nearby_points {
    const tw_world* world;
    tw__flock_points* all;
    tw__nearby_search* search;
} nearby_points;

static double offer_point(void* user, uint32_t slot) {
    const nearby_points* job = user;
    const tw__vec3 offset = tw__offset3(point_at(job->world, job->all, slot).position, job->search->position);
    job->search->offer(job->search, tw__pool_id(&job->all->pool, slot), (double)tw__length3(offset));
    return job->search->radius;
}

static void search_points(const tw_world* world, tw__flock_points* all, tw__nearby_search* search) {
    tw__index_search_nearest(&all->index, search->position[0], search->position[2], search->radius, TW__ANY_TAGS,
                             offer_point, &(nearby_points){world, all, search});
}

static void search_threats(const tw_world* world, tw__nearby_search* search) {
    search_points(world, &world->flocks->threats, search);
}

static void search_attractors(const tw_world* world, tw__nearby_search* search) {
    search_points(world, &world->flocks->attractors, search);
}

static tw__pool* threats_of(const tw_world* world) {
    return &world->flocks->threats.pool;
}

static tw__pool* attractors_of(const tw_world* world) {
    return &world->flocks->attractors.pool;
}

const tw__table tw__threat_table = {
    TW__TABLE("threat", tw_threat_def, threat_rows, "A point that flocks fear and flee from."),
    .pool = threats_of,
    .limit = TW_MAX_THREATS,
    .create = create,
    .changed = restart,
    .remove = remove_point,
    .search_nearby = search_threats,
};

const tw__table tw__attractor_table = {
    TW__TABLE("attractor", tw_attractor_def, attractor_rows, "A point that flocks gather and circle around."),
    .pool = attractors_of,
    .limit = TW_MAX_ATTRACTORS,
    .create = create,
    .changed = restart,
    .remove = remove_point,
    .search_nearby = search_attractors,
};

static void move_points(tw_world* world, tw__flock_points* all) {
    TW__BIT_SET_EACH (&all->moving, slot) {
        const point one = point_at(world, all, slot);
        for (int axis = 0; axis < 3; axis++) {
            const double moved = one.position[axis] + (double)one.velocity[axis] / world->def.step_rate;
            one.position[axis] = tw__clamp(moved, -TW__REACH, TW__REACH);
        }
        tw__pool_touch(&all->pool, slot);
        reindex(world, one);
    }
}

void tw__threats_move(tw_world* world) {
    move_points(world, &world->flocks->threats);
    move_points(world, &world->flocks->attractors);
}

static void expire_points(tw_world* world, tw__flock_points* all, const tw__table* table) {
    if (all->next_end > world->step) {
        return;
    }
    all->next_end = UINT64_MAX;
    TW__BIT_SET_EACH (&all->timed, slot) {
        const point one = point_at(world, all, slot);
        if (*one.last_step <= world->step) {
            unindex(one);
            tw__object_drop(world, table, slot);
        } else if (*one.last_step < all->next_end) {
            all->next_end = *one.last_step;
        }
    }
}

void tw__threats_expire(tw_world* world) {
    expire_points(world, &world->flocks->threats, &tw__threat_table);
    expire_points(world, &world->flocks->attractors, &tw__attractor_table);
}

static void transfer_last_step(tw__archive* archive, void* item) {
    tw__archive_u64(archive, point_of(archive->world, item).last_step);
}

static void transfer_points(tw__archive* archive, tw__flock_points* all, const tw__table* table) {
    tw__archive_fixed_size_objects(archive, table, transfer_last_step);
    if (tw__archive_is_checkpoint(archive)) {
        tw__archive_index(archive, &all->index);
        TW__ARCHIVE_ARRAY(archive, &all->moving, NULL);
        TW__ARCHIVE_ARRAY(archive, &all->timed, NULL);
        tw__archive_u64(archive, &all->next_end);
    } else if (tw__archive_loads(archive) && tw__archive_allocated(archive, reserve(archive->world, all))) {
        TW__POOL_EACH (&all->pool, slot) {
            reindex(archive->world, point_at(archive->world, all, slot));
        }
    }
}

void tw__archive_threats(tw__archive* archive) {
    transfer_points(archive, &archive->world->flocks->threats, &tw__threat_table);
    transfer_points(archive, &archive->world->flocks->attractors, &tw__attractor_table);
}

static void free_points(tw__memory* memory, tw__flock_points* all) {
    tw__pool_free(memory, &all->pool);
    tw__index_free(memory, &all->index);
    TW__ARRAY_FREE(memory, &all->moving);
    TW__ARRAY_FREE(memory, &all->timed);
}

void tw__threats_free(tw_world* world) {
    free_points(tw__memory_of(world), &world->flocks->threats);
    free_points(tw__memory_of(world), &world->flocks->attractors);
}

static tw_result move(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    const point one = point_of(world, arguments[0].item);
    memcpy(one.position, arguments[1].data, 3 * sizeof *one.position);
    reindex(world, one);
    return TW_OK;
}

const tw__call_type tw__threat_move_call = {
    .name = "tw_threat_move",
    .run = move,
    .parameters = {TW__ID("threat", &tw__threat_table), TW__POINT("position", 3)},
};

tw_result tw_threat_def_init(tw_threat_def* def, uint32_t size) {
    return tw__def_init(&tw__threat_table, def, size);
}

tw_result tw_threat_create(tw_world* world, const tw_threat_def* def, tw_id* out_id) {
    return tw__object_create(world, &tw__threat_table, def, out_id);
}

tw_result tw_threat_get_def(const tw_world* world, tw_id threat, tw_threat_def* def, uint32_t size) {
    return tw__object_get_def(world, &tw__threat_table, threat, def, size);
}

tw_result tw_threat_set_def(tw_world* world, tw_id threat, const tw_threat_def* def) {
    return tw__object_set_def(world, &tw__threat_table, threat, def, NULL);
}

tw_result tw_threat_move(tw_world* world, tw_id threat, const double* position) {
    const tw__value arguments[] = {{.integer = threat}, {.data = position}};
    return tw__call(world, &tw__threat_move_call, arguments, NULL);
}

tw_result tw_threat_destroy(tw_world* world, tw_id threat) {
    return tw__object_destroy(world, &tw__threat_table, threat);
}

const tw__call_type tw__attractor_move_call = {
    .name = "tw_attractor_move",
    .run = move,
    .parameters = {TW__ID("attractor", &tw__attractor_table), TW__POINT("position", 3)},
};

tw_result tw_attractor_def_init(tw_attractor_def* def, uint32_t size) {
    return tw__def_init(&tw__attractor_table, def, size);
}

tw_result tw_attractor_create(tw_world* world, const tw_attractor_def* def, tw_id* out_id) {
    return tw__object_create(world, &tw__attractor_table, def, out_id);
}

tw_result tw_attractor_get_def(const tw_world* world, tw_id attractor, tw_attractor_def* def, uint32_t size) {
    return tw__object_get_def(world, &tw__attractor_table, attractor, def, size);
}

tw_result tw_attractor_set_def(tw_world* world, tw_id attractor, const tw_attractor_def* def) {
    return tw__object_set_def(world, &tw__attractor_table, attractor, def, NULL);
}

tw_result tw_attractor_move(tw_world* world, tw_id attractor, const double* position) {
    const tw__value arguments[] = {{.integer = attractor}, {.data = position}};
    return tw__call(world, &tw__attractor_move_call, arguments, NULL);
}

tw_result tw_attractor_destroy(tw_world* world, tw_id attractor) {
    return tw__object_destroy(world, &tw__attractor_table, attractor);
}
