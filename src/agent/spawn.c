/* Creating and destroying many agents in one call. */
#include "agent/body/body.h"
#include "base/params/output.h"
#include "space/ground/shape.h"
#include "space/query/overlap.h"

enum { PLACE_ATTEMPTS = 32 };

/* Adds the next agent of a call, from a definition that it may edit. */
typedef void place_fn(const tw_world* world, const tw__value* arguments, uint32_t index, tw_agent_def* def);

static void take_back(tw_world* world, uint32_t slot_count) {
    tw__agents* agents = world->agents;
    while (agents->created.count > 0) {
        const tw_id id = agents->created.items[--agents->created.count];
        tw__agent_table.remove(world, id, tw__pool_get(&agents->pool, id));
        tw__pool_undo_add(&agents->pool, id,
                          tw__id_index(id) >= slot_count ? tw__id_index(id) : agents->pool.slots.count);
    }
}

static tw_result create_all(tw_world* world, const tw__value* arguments, uint32_t count, place_fn* place) {
    tw__agents* agents = world->agents;
    const uint32_t slot_count = agents->pool.slots.count;
    if (count > TW_MAX_AGENTS - agents->pool.live_count) {
        return tw__fail(world, TW_ERROR_LIMIT, "there are %u agents, so %u more would pass the limit of %d",
                        agents->pool.live_count, count, TW_MAX_AGENTS);
    }
    agents->created.count = 0;
    if (!TW__RESERVE(tw__memory_of(world), &agents->created, count) ||
        !tw__pool_reserve(tw__memory_of(world), &agents->pool, count)) {
        return tw__out_of_memory(world);
    }
    for (uint32_t i = 0; i < count; i++) {
        tw_agent_def def = *(const tw_agent_def*)arguments[0].data;
        place(world, arguments, i, &def);
        const tw_result result = tw__object_add(world, &tw__agent_table, &def, &agents->created.items[i]);
        if (result < 0) {
            take_back(world, slot_count);
            return result;
        }
        agents->created.count++;
    }
    return TW_OK;
}

static tw_result check_name(const tw_world* world, const tw__value* arguments) {
    const tw_agent_def* def = arguments[0].data;
    if (def->name[0] && arguments[1].integer > 1) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "%u agents cannot all have the name '%s'; give them a group instead",
                        (uint32_t)arguments[1].integer, def->name);
    }
    return TW_OK;
}

static tw_result call_and_give_ids(tw_world* world, const tw__call_type* type, const tw__value* arguments,
                                   tw_id* out_ids) {
    TW__TRY(tw__call(world, type, arguments, NULL));
    for (uint32_t i = 0; out_ids && i < arguments[1].integer; i++) {
        out_ids[i] = world->host->deferred.is_open ? 0 : world->agents->created.items[i];
    }
    return TW_OK;
}

static void place_at_pose(const tw_world* world, const tw__value* arguments, uint32_t index, tw_agent_def* def) {
    (void)world;
    if (arguments[3].count > 0) {
        def->heading = tw__pose_at(arguments[2].data, &arguments[3], index, def->position);
    }
}

static tw_result check_create_many(const tw_world* world, const tw__value* arguments) {
    if (arguments[3].count != 0 && arguments[3].count != arguments[1].integer) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "tw_agent_create_many: there must be one pose for each agent");
    }
    TW__TRY(check_name(world, arguments));
    return tw__check_poses(world, arguments[2].data, &arguments[3]);
}

static tw_result create_many(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    return create_all(world, arguments, (uint32_t)arguments[1].integer, place_at_pose);
}

const tw__call_type tw__agent_create_many_call = {
    .name = "tw_agent_create_many",
    .run = create_many,
    .check = check_create_many,
    .parameters = {TW__DEF("def", &tw__agent_table), TW__INTEGER("count", 0, TW_MAX_AGENTS), TW__POINT("origin", 3),
                   TW__OPTIONAL_FLOATS("poses", 4, 1e9)},
};

tw_result tw_agent_create_many(tw_world* world, const tw_agent_def* def, const double* origin,
                               const tw_agent_pose* poses, uint32_t stride, uint32_t count, tw_id* out_ids) {
    const tw__value arguments[] = {{.data = def},
                                   {.integer = count},
                                   {.data = tw__origin_or_zero(poses ? origin : NULL)},
                                   {.data = poses, .count = count, .stride = stride}};
    return call_and_give_ids(world, &tw__agent_create_many_call, arguments, out_ids);
}

/* Uniform over the shape, apart from a line's round ends and the curvature of a ring. */
static void random_point(const tw_shape* shape, uint64_t bits, double point[2]) {
    const double along = (double)tw__random_unit(bits);
    const double across = (double)tw__random_unit(tw__mix(bits));
    const double extent[2] = {shape->end[0] - shape->point[0], shape->end[1] - shape->point[1]};
    double offset[2] = {0, 0};
    double rotation = (double)shape->rotation;
    if (shape->kind == TW_SHAPE_RECT) {
        offset[0] = extent[0] * (along - 0.5);
        offset[1] = extent[1] * (across - 0.5);
    } else if (shape->kind == TW_SHAPE_LINE) {
        offset[0] = shape->width * (across - 0.5);
        offset[1] = sqrt(extent[0] * extent[0] + extent[1] * extent[1]) * (along - 0.5);
        rotation = tw__atan2(extent[0], extent[1]);
    } else if (shape->kind != TW_SHAPE_POINT) {
        const bool is_ring = shape->kind == TW_SHAPE_RING;
        const double rim = shape->width * (across - 0.5);
        offset[0] = tw__sin(2 * TW__PI * along) * (is_ring ? shape->radii[0] + rim : shape->radii[0] * sqrt(across));
        offset[1] = tw__cos(2 * TW__PI * along) * (is_ring ? shape->radii[1] + rim : shape->radii[0] * sqrt(across));
    }
    const double sine = tw__sin(rotation);
    const double cosine = tw__cos(rotation);
    tw__shape_center(shape, point);
    point[0] = tw__clamp(point[0] + offset[0] * cosine + offset[1] * sine, -TW__REACH, TW__REACH);
    point[1] = tw__clamp(point[1] - offset[0] * sine + offset[1] * cosine, -TW__REACH, TW__REACH);
}

static void place_in_shape(const tw_world* world, const tw__value* arguments, uint32_t index, tw_agent_def* def) {
    const tw_shape* shape = arguments[2].data;
    /* The number of agents so far tells apart two groups in one shape. */
    uint64_t bits = tw__random(world->def.seed, world->step, (uint64_t)world->agents->pool.live_count << 32 | index,
                               TW__PURPOSE('s', 'p', 'a', 'w'));
    def->heading += (float)arguments[3].real * tw__random_signed(bits);
    def->layer = shape->layer;
    const tw__body body = tw__agent_body(def, tw__rise_over_run(def->max_slope));
    for (uint32_t attempt = 0; attempt < PLACE_ATTEMPTS; attempt++) {
        double point[2];
        bits = tw__combine(bits, attempt);
        random_point(shape, bits, point);
        def->position[0] = point[0];
        def->position[2] = point[1];
        def->position[1] = tw__agent_ground_height(world, def, point[0], point[1]);
        if (tw__can_stand(world, &body, def->position)) {
            return;
        }
    }
    if (tw__push_out(world, &body, def->position) == TW__OVERLAP_BURIED) {
        tw__dig_out(world, &body, def->position);
    }
}

static tw_result spawn(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    const uint32_t count = (uint32_t)arguments[1].integer;
    return create_all(world, arguments, count, place_in_shape);
}

const tw__call_type tw__agent_spawn_call = {
    .name = "tw_agent_spawn",
    .run = spawn,
    .check = check_name,
    .parameters = {TW__DEF("def", &tw__agent_table), TW__INTEGER("count", 0, TW_MAX_AGENTS),
                   TW__DEF("shape", &tw__shape_table), TW__REAL("heading_spread", 0, TW__PI)},
};

tw_result tw_agent_spawn(tw_world* world, const tw_agent_def* def, const tw_shape* shape, float heading_spread,
                         uint32_t count, tw_id* out_ids) {
    const tw__value arguments[] = {
        {.data = def}, {.integer = count}, {.data = shape}, {.real = (double)heading_spread}};
    return call_and_give_ids(world, &tw__agent_spawn_call, arguments, out_ids);
}

static tw_result destroy_many(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    TW__TRY(tw__check_agents(world, &arguments[0]));
    for (uint32_t i = 0; i < arguments[0].count; i++) {
        /* One that is listed twice is gone by the second time. */
        tw__agent* agent = tw__listed_agent(world, &arguments[0], i);
        if (agent) {
            tw__agent_table.remove(world, tw__agent_id(world, agent), agent);
            tw__object_drop(world, &tw__agent_table, tw__agent_index(world, agent));
        }
    }
    return TW_OK;
}

const tw__call_type tw__agent_destroy_many_call = {
    .name = "tw_agent_destroy_many",
    .run = destroy_many,
    .parameters = {TW__BYTES("agents", sizeof(tw_id))},
};

tw_result tw_agent_destroy_many(tw_world* world, const tw_id* agents, uint32_t count) {
    const tw__value arguments[] = {{.data = agents, .count = count}};
    return tw__call(world, &tw__agent_destroy_many_call, arguments, NULL);
}
