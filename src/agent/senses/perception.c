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
    {PERCEPTION_ROW("max_events", UINT32, max_events, "The most agent events in a step."), .maximum = 1e7,
     .initial = {65536}},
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

const tw__table tw__perception_table = {
    TW__TABLE("perception", tw_perception_def, perception_rows, "What the senses of all agents share."),
    .single = perception_of,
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

/* Periods are powers of two, so an agent whose period changes never misses the turn of the longest. */
static uint8_t tick_shift_of(const tw_world* world, const tw__agent* agent, uint32_t most_shift) {
    float least = 1e30F;
    TW__POOL_EACH (&world->agents->focuses, index) {
        const tw_focus_def* focus = tw__pool_at(&world->agents->focuses, index);
        const tw__vec3 way = tw__offset3(agent->def.position, focus->position);
        least = tw__minf(least, tw__dot3(way, way) / (focus->radius * focus->radius));
    }
    uint8_t tick_shift = 0;
    while (tick_shift < most_shift && (float)(1U << tick_shift) < least) {
        tick_shift++;
    }
    return tick_shift;
}

const uint64_t* tw__agents_due(tw_world* world) {
    tw__agents* agents = world->agents;
    if (agents->focuses.live_count == 0) {
        return NULL;
    }
    if (!TW__RESERVE(tw__memory_of(world), &agents->due, agents->blocks.count)) {
        tw__defer_work(world);
        return NULL;
    }
    const uint32_t most_shift = tw__highest_bit(tw__steps_for(world, (double)agents->perception.far_interval) | 1);
    const uint32_t step = (uint32_t)world->step;
    for (uint32_t index = (0U - step) & ((1U << most_shift) - 1); index < agents->pool.slots.count;
         index += 1U << most_shift) {
        if (tw__pool_is_live(&agents->pool, index)) {
            agents->blocks.items[index >> 6].tick_shift[index & 63] =
                tick_shift_of(world, tw__agent_at(world, index), most_shift);
        }
    }
    for (uint32_t block = 0; block < agents->blocks.count; block++) {
        uint64_t due = 0;
        for (uint32_t bit = 0; bit < 64; bit++) {
            const uint32_t period = 1U << tw__minu(agents->blocks.items[block].tick_shift[bit], most_shift);
            due |= (uint64_t)(((step + (block << 6 | bit)) & (period - 1)) == 0) << bit;
        }
        agents->due.items[block] = due;
    }
    return agents->due.items;
}
