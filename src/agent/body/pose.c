/* Where bodies are, and the calls that put them elsewhere. */
#include "agent/body/body.h"
#include "base/params/output.h"
#include "space/ground/terrain.h"

float tw__wrap_angle(double angle) {
    if (fabs(angle) <= (double)(float)TW__PI) {
        return (float)angle;
    }
    return (float)(angle - 2 * TW__PI * tw__floor(angle / (2 * TW__PI) + 0.5));
}

float tw__heading_of(tw__vec2 way) {
    /* The angle from the nearer axis is pi / 8 and at most that much more or less, where Taylor's series is quick. */
    const float middle = 0.41421356F;
    const float least = tw__minf(fabsf(way.x), fabsf(way.z));
    const float most = tw__maxf(fabsf(way.x), fabsf(way.z));
    const float tangent = (least - middle * most) / (most + middle * least);
    const float square = tangent * tangent;
    const float tail = 1.0F / 9 - square * (1.0F / 11 - square * (1.0F / 13));
    const float series =
        tangent * (1 - square * (1.0F / 3 - square * (1.0F / 5 - square * (1.0F / 7 - square * tail))));
    const float from_axis = least > 0 ? tw__maxf((float)(TW__PI / 8) + series, 0) : 0;
    const float from_z = fabsf(way.x) > fabsf(way.z) ? (float)(TW__PI / 2) - from_axis : from_axis;
    const float from_ahead = way.z < 0 ? (float)TW__PI - from_z : from_z;
    return way.x < 0 ? -from_ahead : from_ahead;
}

tw__body tw__agent_body(const tw_agent_def* def, float steepest) {
    return (tw__body){
        .medium = TW_MEDIUM_LAND,
        .mask = def->mask,
        .radius = def->radius,
        .layer = def->layer,
        .height = def->height,
        .step_height = def->step_height,
        .steepest = steepest,
        .wading_depth = def->wading_depth,
    };
}

bool tw__agent_move(tw_world* world, tw__agent* agent, const double position[3], float heading, bool is_after_ticks) {
    tw_agent_def* def = &agent->def;
    if (position[0] == def->position[0] && position[1] == def->position[1] && position[2] == def->position[2] &&
        heading == def->heading) {
        return false;
    }
    tw__agent_touch(world, agent);
    if (agent->previous_stamp != world->step + 1) {
        memcpy(agent->previous, def->position, sizeof agent->previous);
        agent->previous_heading = def->heading;
        agent->previous_stamp = world->step + 1;
    }
    if (heading != def->heading) {
        agent->forward = tw__heading_vector(heading);
    }
    memcpy(def->position, position, sizeof def->position);
    def->heading = heading;
    agent->moved_stamp = world->step + 1 + is_after_ticks;
    tw__agent_notify(world, agent, TW__INPUT_POSES);
    return true;
}

void tw__agent_settle(tw_world* world, tw__agent* agent) {
    tw__agent_touch(world, agent);
    if (agent->def.movement == TW_MOVEMENT_BUILT_IN) {
        double* position = agent->def.position;
        position[1] = tw__agent_ground_height(world, &agent->def, position[0], position[2]);
    }
    agent->def.heading = tw__wrap_angle((double)agent->def.heading);
    agent->forward = tw__heading_vector(agent->def.heading);
    agent->steepest = tw__rise_over_run(agent->def.max_slope);
    agent->moved_stamp = world->step + 1;
    tw__agent_publish(world, agent);
    tw__agent_unsettle(world, agent);
    tw__agent_notify(world, agent, TW__INPUT_POSES);
}

void tw__agent_teleport(tw_world* world, tw__agent* agent, const double position[3], float heading) {
    memmove(agent->def.position, position, sizeof agent->def.position);
    agent->def.heading = heading;
    tw__agent_settle(world, agent);
    memcpy(agent->home, agent->def.position, sizeof agent->home);
    agent->previous_stamp = 0;
    agent->is_wading_out = false;
    tw__agent_set_member(world, agent, TW__AGENTS_EXPOSED, true);
    agent->teleported_stamp = world->step + 1;
    tw__agent_notify(world, agent, TW__INPUT_ORDERS); /* a walk home has a new goal */
}

static tw_result teleport(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    tw__agent_teleport(world, arguments[0].item, arguments[1].data, tw__wrap_angle(arguments[2].real));
    return TW_OK;
}

const tw__call_type tw__agent_teleport_call = {
    .name = "tw_agent_teleport",
    .run = teleport,
    .parameters = {TW__ID("agent", &tw__agent_table), TW__POINT("position", 3), TW__REAL("heading", -1e9, 1e9)},
};

tw_result tw_agent_teleport(tw_world* world, tw_id agent, const double* position, float heading) {
    const tw__value arguments[] = {{.integer = agent}, {.data = position}, {.real = (double)heading}};
    return tw__call(world, &tw__agent_teleport_call, arguments, NULL);
}

tw__agent* tw__listed_agent(const tw_world* world, const tw__value* ids, uint32_t index) {
    tw_id id = 0;
    tw__element(ids, index, &id, sizeof id);
    return tw__pool_get(&world->agents->pool, tw__id_is_name(id) ? tw__object_find(world, &tw__agent_table, id) : id);
}

tw_result tw__check_agents(const tw_world* world, const tw__value* ids) {
    for (uint32_t i = 0; i < ids->count; i++) {
        if (!tw__listed_agent(world, ids, i)) {
            return tw__fail(world, TW_ERROR_NOT_FOUND,
                            "agents[%u] is no agent's id; it may have ended, or be of another kind", i);
        }
    }
    return TW_OK;
}

float tw__pose_at(const double origin[3], const tw__value* poses, uint32_t index, double out_position[3]) {
    tw_agent_pose pose;
    tw__element(poses, index, &pose, sizeof pose);
    for (int axis = 0; axis < 3; axis++) {
        out_position[axis] = origin[axis] + (double)pose.position[axis];
    }
    return tw__wrap_angle((double)pose.heading);
}

tw_result tw__check_poses(const tw_world* world, const double origin[3], const tw__value* poses) {
    for (uint32_t i = 0; i < poses->count; i++) {
        double position[3];
        tw__pose_at(origin, poses, i, position);
        if (tw__max(fabs(position[0]), tw__max(fabs(position[1]), fabs(position[2]))) > TW__REACH) {
            return tw__fail(world, TW_ERROR_ARGUMENT, "poses[%u] is at (%g, %g, %g); each must be from %g to %g m", i,
                            position[0], position[1], position[2], -TW__REACH, TW__REACH);
        }
    }
    return TW_OK;
}

static tw_result check_write_poses(const tw_world* world, const tw__value* arguments) {
    if (arguments[0].count != arguments[2].count) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "tw_agent_write_poses: there must be one pose for each agent");
    }
    return tw__check_poses(world, arguments[1].data, &arguments[2]);
}

static tw_result write_poses(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    const float limit = world->agents->perception.teleport_distance;
    TW__TRY(tw__check_agents(world, &arguments[0]));
    for (uint32_t i = 0; i < arguments[0].count; i++) {
        tw__agent* agent = tw__listed_agent(world, &arguments[0], i);
        double position[3];
        const float heading = tw__pose_at(arguments[1].data, &arguments[2], i, position);
        if (agent->def.movement == TW_MOVEMENT_BUILT_IN && tw__has_ground(world)) {
            position[1] = tw__agent_ground_height(world, &agent->def, position[0], position[2]);
        }
        const tw__vec3 jump = tw__offset3(position, agent->def.position);
        if (tw__dot3(jump, jump) > limit * limit) {
            tw__agent_teleport(world, agent, position, heading);
        } else if (tw__agent_move(world, agent, position, heading, false)) {
            tw__agent_publish_position(world, agent);
            tw__agent_unsettle(world, agent);
        }
    }
    return TW_OK;
}

const tw__call_type tw__agent_write_poses_call = {
    .name = "tw_agent_write_poses",
    .run = write_poses,
    .check = check_write_poses,
    .parameters = {TW__BYTES("agents", sizeof(tw_id)), TW__POINT("origin", 3), TW__FLOATS("poses", 4, 1e9)},
};

tw_result tw_agent_write_poses(tw_world* world, const tw_id* agents, uint32_t count, const double* origin,
                               const tw_agent_pose* poses, uint32_t stride) {
    const tw__value arguments[] = {{.data = agents, .count = count},
                                   {.data = tw__origin_or_zero(origin)},
                                   {.data = poses, .count = count, .stride = stride}};
    return tw__call(world, &tw__agent_write_poses_call, arguments, NULL);
}
