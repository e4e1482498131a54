/* Copying agents out to the caller. */
#include "agent/body/body.h"
#include "agent/senses/sight.h"
#include "base/params/output.h"

static bool moved_in_last_step(const tw_world* world, const tw__agent* agent) {
    return agent->previous_stamp != 0 && agent->previous_stamp >= world->step;
}

static tw_agent_pose pose_of(const tw_world* world, const tw__agent* agent, float fraction, const double origin[3]) {
    const double back = moved_in_last_step(world, agent) ? 1 - (double)fraction : 0;
    const float turn = tw__wrap_angle((double)(agent->previous_heading - agent->def.heading));
    tw_agent_pose pose = {.heading = tw__wrap_angle((double)agent->def.heading + (double)turn * back)};
    for (int axis = 0; axis < 3; axis++) {
        const double now = agent->def.position[axis];
        pose.position[axis] = (float)(now + (agent->previous[axis] - now) * back - origin[axis]);
    }
    return pose;
}

tw_result tw_agent_read_poses(const tw_world* world, const tw_id* agents, uint32_t count, const double* origin,
                              float fraction, tw_agent_pose* poses, uint32_t stride) {
    const tw__value ids = {.data = agents, .count = count, .stride = sizeof *agents};
    origin = tw__origin_or_zero(origin);
    TW__TRY(tw__check_point(world, origin, 3, "origin"));
    TW__TRY(tw__check_stride(world, &stride, sizeof *poses));
    if (!(fraction >= 0 && fraction <= 1)) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "fraction is %g; it must be from 0 to 1", (double)fraction);
    }
    if (count == 0) {
        return TW_OK;
    }
    TW__TRY(tw__require(world, agents, "agents"));
    TW__TRY(tw__require(world, poses, "poses"));
    TW__TRY(tw__check_agents(world, &ids));
    for (uint32_t i = 0; i < count; i++) {
        const tw_agent_pose pose = pose_of(world, tw__listed_agent(world, &ids, i), fraction, origin);
        memcpy((uint8_t*)poses + (size_t)i * stride, &pose, sizeof pose);
    }
    return TW_OK;
}

static void describe_orders(const tw__agent* agent, tw_agent_info* info) {
    if (agent->walk.order.status == TW__ORDER_UNDER_WAY) {
        info->flags |= TW_AGENT_WALKING;
        info->goal_speed = agent->walk.speed;
        memcpy(info->goal, agent->walk.point, sizeof info->goal);
    }
    if (agent->turn.order.status == TW__ORDER_UNDER_WAY) {
        info->flags |= TW_AGENT_TURNING;
        info->goal_heading = agent->turn.heading;
    }
}

static void describe_target(const tw_world* world, const tw__agent* agent, const tw__agent* target,
                            tw_agent_info* info) {
    info->target = agent->def.target;
    info->target_distance = tw__length3(tw__offset3(target->def.position, agent->def.position));
    info->sight = agent->sight;
    info->clarity = tw__sight_clarity(world, agent);
    if (agent->seen_stamp != 0) {
        info->flags |= TW_AGENT_HAS_SEEN;
        info->last_seen_time = (double)(agent->seen_stamp - 1) / world->def.step_rate;
        memcpy(info->last_seen_position, agent->seen_position, sizeof info->last_seen_position);
    }
}

static tw_agent_info info_of(const tw_world* world, const tw__agent* agent) {
    const tw__agent* target = tw__target_of(world, agent);
    tw_agent_info info = {
        .id = tw__agent_id(world, agent),
        .user = agent->def.user,
        .heading = agent->def.heading,
        .flags = (agent->is_alarmed ? TW_AGENT_ALARMED : 0U) | (agent->sees_flames ? TW_AGENT_SEES_FLAMES : 0U),
        .team = agent->def.team,
        .layer = agent->def.layer,
    };
    for (int axis = 0; axis < 3; axis++) {
        const double moved = moved_in_last_step(world, agent) ? agent->def.position[axis] - agent->previous[axis] : 0;
        info.position[axis] = agent->def.position[axis];
        info.velocity[axis] = (float)(moved * world->def.step_rate);
    }
    describe_orders(agent, &info);
    if (target) {
        describe_target(world, agent, target, &info);
    }
    return info;
}

tw_result tw_agent_get_info(const tw_world* world, tw_id agent, tw_agent_info* info, uint32_t size) {
    TW__TRY(tw__require(world, info, "info"));
    const tw__agent* item = tw__object_require(world, &tw__agent_table, &agent);
    if (!item) {
        return TW_ERROR_NOT_FOUND;
    }
    const tw_agent_info ours = info_of(world, item);
    return tw__give_struct(world, &ours, sizeof ours, info, size);
}

tw_result tw_agent_read(const tw_world* world, uint32_t first, uint32_t capacity, tw_agent_info* infos,
                        uint32_t info_size, uint32_t* out_count) {
    tw__listing page;
    TW__TRY(tw__require(world, world, "world"));
    TW__TRY(tw__listing_begin(world, &page, first, capacity, infos, info_size, sizeof *infos));
    TW__LISTING_EACH (&page, &world->agents->pool, index) {
        const tw_agent_info info = info_of(world, tw__agent_at(world, index));
        tw__listing_offer(&page, &info);
    }
    return tw__listing_finish(&page, out_count);
}

tw_result tw_agent_read_events(const tw_world* world, uint32_t first, uint32_t capacity, tw_agent_event* events,
                               uint32_t event_size, uint32_t* out_count) {
    TW__TRY(tw__require(world, world, "world"));
    return tw__events_read(world, &world->agents->events, first, capacity, events, event_size, out_count);
}

tw_result tw_agent_get_stats(const tw_world* world, tw_agent_stats* stats, uint32_t size) {
    TW__TRY(tw__require(world, stats, "stats"));
    tw_agent_stats ours = world->agents->stats;
    ours.agents = world->agents->pool.live_count;
    ours.dropped_events = tw__events_dropped(world, &world->agents->events);
    return tw__give_struct(world, &ours, sizeof ours, stats, size);
}
