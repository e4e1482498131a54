/* The settings that all agents share, and the focus points that slow far ones down. */
#include "agent/agent.h"

#define PERCEPTION_ROW(key, kind, field, text) TW__ROW(key, kind, tw_perception_def, field, text)
#define COUPLING_ROW(field, text) PERCEPTION_ROW("coupling." #field, BOOL, field, text), .initial = {1}

static const tw__row perception_rows[] = {
    {PERCEPTION_ROW("tracer", CHOICE, tracer, "Who casts sight rays."), .choices = "built_in, host"},
    {PERCEPTION_ROW("ray_budget", UINT32, ray_budget, "The most sight rays in a step. The oldest results go first."),
     .minimum = 1, .maximum = 1e8, .initial = {2048}},
    {PERCEPTION_ROW("teleport_distance", FLOAT, teleport_distance,
                    "A longer jump between the host's poses discards held sight."),
     .unit = "m", .maximum = 1e6, .initial = {5}},
    {PERCEPTION_ROW("far_interval", FLOAT, far_interval, "The longest wait between ticks, far from every focus point."),
     .unit = "s", .maximum = 60, .initial = {0.5}},
    {PERCEPTION_ROW("heat_interval", FLOAT, heat_interval, "The time between an agent's heat events."), .unit = "s",
     .maximum = 60, .initial = {0.25}},
    {PERCEPTION_ROW("max_events", UINT32, max_events, "The most agent events in a step. The default keeps all."),
     .initial = {UINT32_MAX}},
    {COUPLING_ROW(gas_dims_sight, "Gas dims sight, and agents notice that they stand in it.")},
    {COUPLING_ROW(sees_flames, "Agents see and find flames.")},
    {COUPLING_ROW(feels_hazard, "Hazard alarms agents, and they keep out of it.")},
    {COUPLING_ROW(feels_heat, "Agents raise heat events.")},
    {COUPLING_ROW(affects_flocks, "Agents are threats and attractors to flocks.")},
    {COUPLING_ROW(affects_fire, "The leaves Douse and Ignite have their effect.")},
};

static void* perception_of(const tw_world* world) {
    return &world->agents->perception;
}

static tw_result change_perception(tw_world* world, void* item, const void* any_def) {
    tw_perception_def* perception = item;
    const tw_perception_def* def = any_def;
    if (perception->affects_flocks != def->affects_flocks) {
        perception->affects_flocks = def->affects_flocks;
        TW__AGENTS_EACH (world, TW__AGENTS_PRESENT, agent) {
            tw__agent_publish(world, agent);
        }
    }
    return TW_OK;
}

const tw__table tw__perception_table = {
    TW__TABLE("perception", tw_perception_def, perception_rows, "What the senses of all agents share."),
    .single = perception_of,
    .change = change_perception,
};

tw_result tw_perception_def_init(tw_perception_def* def, uint32_t size) {
    return tw__def_init(&tw__perception_table, def, size);
}

tw_result tw_perception_get_def(const tw_world* world, tw_perception_def* def, uint32_t size) {
    return tw__object_get_def(world, &tw__perception_table, 0, def, size);
}

tw_result tw_perception_set_def(tw_world* world, const tw_perception_def* def) {
    return tw__object_set_def(world, &tw__perception_table, 0, def, NULL);
}

static const tw__row focus_rows[] = {
    {TW__NAME_ROW(tw_focus_def)},
    {TW__ROW("position", DOUBLE, tw_focus_def, position, "Where it is."), .unit = "m", .minimum = -TW__REACH,
     .maximum = TW__REACH},
    {TW__ROW("radius", FLOAT, tw_focus_def, radius, "Agents within this are ticked in every step."), .unit = "m",
     .minimum = 0.1, .maximum = 1e5, .initial = {50}},
};

static tw__pool* focuses_of(const tw_world* world) {
    return &world->agents->focuses;
}

const tw__table tw__focus_table = {
    TW__TABLE("focus", tw_focus_def, focus_rows,
              "A place that the game cares about. Far agents are ticked less often."),
    .pool = focuses_of,
    .limit = TW_MAX_FOCUSES,
};

tw_result tw_focus_def_init(tw_focus_def* def, uint32_t size) {
    return tw__def_init(&tw__focus_table, def, size);
}

tw_result tw_focus_create(tw_world* world, const tw_focus_def* def, tw_id* out_id) {
    return tw__object_create(world, &tw__focus_table, def, out_id);
}

tw_result tw_focus_get_def(const tw_world* world, tw_id focus, tw_focus_def* def, uint32_t size) {
    return tw__object_get_def(world, &tw__focus_table, focus, def, size);
}

tw_result tw_focus_set_def(tw_world* world, tw_id focus, const tw_focus_def* def) {
    return tw__object_set_def(world, &tw__focus_table, focus, def, NULL);
}

tw_result tw_focus_destroy(tw_world* world, tw_id focus) {
    return tw__object_destroy(world, &tw__focus_table, focus);
}

static tw_result move_focus(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)world;
    (void)out_id;
    tw_focus_def* focus = arguments[0].item;
    memcpy(focus->position, arguments[1].data, sizeof focus->position);
    return TW_OK;
}

const tw__call_type tw__focus_move_call = {
    .name = "tw_focus_move",
    .run = move_focus,
    .parameters = {TW__ID("focus", &tw__focus_table), TW__POINT("position", 3)},
};

tw_result tw_focus_move(tw_world* world, tw_id focus, const double* position) {
    const tw__value arguments[] = {{.integer = focus}, {.data = position}};
    return tw__call(world, &tw__focus_move_call, arguments, NULL);
}

typedef struct focus_search {
    const tw__pool* focuses;
    const double* position;
    float period; /* steps */
    double radius;
    bool has_found;
} focus_search;

static double test_focus(void* user, uint32_t index) {
    focus_search* job = user;
    const tw_focus_def* focus = tw__pool_at(job->focuses, index);
    const tw__vec3 way = tw__offset3(job->position, focus->position);
    job->has_found |= tw__dot3(way, way) <= job->period * focus->radius * focus->radius;
    return job->has_found ? 0 : job->radius;
}

/* An agent's period is the square of its distance in radii, rounded up to a power of two. So one whose period changes
 * never misses the turn of the longest, and it is due if it is near enough for the longest period that ends now. */
static bool is_due(const tw_world* world, uint32_t index) {
    const tw__agents* agents = world->agents;
    const uint32_t period = 1U << tw__lowest_bit(((uint32_t)world->step + index) | agents->longest_period);
    if (period == agents->longest_period || index >= agents->pool.slots.count) {
        return true;
    }
    const double* position = tw__agent_at(world, index)->def.position;
    focus_search job = {&agents->focuses, position, (float)period, 1.001 * sqrt(period) * (double)agents->widest_focus,
                        false};
    tw__index_search_nearest(&agents->focus_index, position[0], position[2], job.radius, TW__ANY_TAGS, test_focus,
                             &job);
    return job.has_found;
}

/* There are few focus points, so their index is scratch and each step brings it up to date. */
static bool index_focuses(tw_world* world) {
    tw__agents* agents = world->agents;
    if (!tw__index_reserve(tw__memory_of(world), &agents->focus_index, agents->focuses.slots.count)) {
        tw__defer_work(world);
        return false;
    }
    agents->longest_period = 1U << tw__highest_bit(tw__steps_for(world, (double)agents->perception.far_interval) | 1);
    agents->widest_focus = 0;
    for (uint32_t index = 0; index < agents->focuses.slots.count; index++) {
        const tw_focus_def* focus = tw__pool_at(&agents->focuses, index);
        if (tw__pool_is_live(&agents->focuses, index)) {
            tw__index_put(tw__memory_of(world), &agents->focus_index, index, focus->position[0], focus->position[2], 0,
                          0, 0);
            agents->widest_focus = tw__maxf(agents->widest_focus, focus->radius);
        } else {
            tw__index_remove(&agents->focus_index, index);
        }
    }
    return true;
}

void tw__agents_tick(tw_world* world) {
    tw__trees_tick(world, world->agents->focuses.live_count > 0 && index_focuses(world) ? is_due : NULL);
}
