#include "flock/steering/threat.h"

/* clang-format off */
#define COMMON_ROWS(def) \
    {TW__NAME_ROW(def)}, \
    {TW__ROW("position", DOUBLE, def, position, "Where it is."), .unit = "m", .minimum = -TW__REACH, \
     .maximum = TW__REACH}, \
    {TW__ROW("velocity", FLOAT, def, velocity, "It moves by this in each step."), .unit = "m/s", .minimum = -1000, \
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

static uint64_t last_step_of(const tw_world* world, float duration) {
    const uint64_t steps = tw__steps_for(world, (double)duration);
    return steps > 0 ? world->step + steps - 1 : UINT64_MAX;
}

static void restart_threat(tw_world* world, void* item) {
    tw__threat* threat = item;
    threat->last_step = last_step_of(world, threat->def.duration);
}

static void restart_attractor(tw_world* world, void* item) {
    tw__attractor* attractor = item;
    attractor->last_step = last_step_of(world, attractor->def.duration);
}

static tw_result create_threat(tw_world* world, tw_id id, void* item) {
    (void)id;
    restart_threat(world, item);
    return TW_OK;
}

static tw_result create_attractor(tw_world* world, tw_id id, void* item) {
    (void)id;
    restart_attractor(world, item);
    return TW_OK;
}

static tw__pool* threats_of(const tw_world* world) {
    return &world->flocks->threats;
}

static tw__pool* attractors_of(const tw_world* world) {
    return &world->flocks->attractors;
}

const tw__table tw__threat_table = {
    TW__TABLE("threat", tw_threat_def, threat_rows, "A point that flocks fear and flee from."),
    .pool = threats_of,
    .limit = TW_MAX_THREATS,
    .create = create_threat,
    .changed = restart_threat,
};

const tw__table tw__attractor_table = {
    TW__TABLE("attractor", tw_attractor_def, attractor_rows, "A point that flocks gather and circle around."),
    .pool = attractors_of,
    .limit = TW_MAX_ATTRACTORS,
    .create = create_attractor,
    .changed = restart_attractor,
};

/* Returns whether it moves. */
static bool drift(const tw_world* world, double position[3], const float velocity[3]) {
    if (velocity[0] == 0 && velocity[1] == 0 && velocity[2] == 0) {
        return false;
    }
    for (int axis = 0; axis < 3; axis++) {
        position[axis] =
            tw__clamp(position[axis] + (double)velocity[axis] / world->def.step_rate, -TW__REACH, TW__REACH);
    }
    return true;
}

void tw__threats_move(tw_world* world) {
    TW__POOL_EACH (threats_of(world), index) {
        tw__threat* threat = tw__pool_at(threats_of(world), index);
        if (drift(world, threat->def.position, threat->def.velocity)) {
            tw__pool_touch(threats_of(world), index);
        }
    }
    TW__POOL_EACH (attractors_of(world), index) {
        tw__attractor* attractor = tw__pool_at(attractors_of(world), index);
        if (drift(world, attractor->def.position, attractor->def.velocity)) {
            tw__pool_touch(attractors_of(world), index);
        }
    }
}

void tw__threats_expire(tw_world* world) {
    TW__POOL_EACH (threats_of(world), index) {
        if (((const tw__threat*)tw__pool_at(threats_of(world), index))->last_step <= world->step) {
            tw__object_drop(world, &tw__threat_table, index);
        }
    }
    TW__POOL_EACH (attractors_of(world), index) {
        if (((const tw__attractor*)tw__pool_at(attractors_of(world), index))->last_step <= world->step) {
            tw__object_drop(world, &tw__attractor_table, index);
        }
    }
}

static void transfer_threat(tw__archive* archive, void* item) {
    tw__archive_u64(archive, &((tw__threat*)item)->last_step);
}

static void transfer_attractor(tw__archive* archive, void* item) {
    tw__archive_u64(archive, &((tw__attractor*)item)->last_step);
}

void tw__archive_threats(tw__archive* archive) {
    tw__archive_objects(archive, &tw__threat_table, transfer_threat);
    tw__archive_objects(archive, &tw__attractor_table, transfer_attractor);
}

static tw_result move_threat(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)world;
    (void)out_id;
    tw_threat_def* def = arguments[0].item;
    memcpy(def->position, arguments[1].data, sizeof def->position);
    return TW_OK;
}

const tw__call_type tw__threat_move_call = {
    .name = "tw_threat_move",
    .run = move_threat,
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

static tw_result move_attractor(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)world;
    (void)out_id;
    tw_attractor_def* def = arguments[0].item;
    memcpy(def->position, arguments[1].data, sizeof def->position);
    return TW_OK;
}

const tw__call_type tw__attractor_move_call = {
    .name = "tw_attractor_move",
    .run = move_attractor,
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
