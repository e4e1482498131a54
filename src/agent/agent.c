/* The table of agents: creating, changing and destroying one. */
#include "agent/body/body.h"
#include "agent/senses/sight.h"

#define AGENT_ROW(key, kind, field, text) TW__ROW(key, kind, tw_agent_def, field, text)

static const tw__row rows[] = {
    {TW__NAME_ROW(tw_agent_def)},
    {AGENT_ROW("group", TEXT, group, "A label that many agents may share.")},
    {AGENT_ROW("team", UINT32, team, "Agents of other teams are its enemies. Team 0 is nobody's enemy and has none.")},
    {AGENT_ROW("user", UINT64, user, "Any number of the game's, given back in states and events.")},
    {AGENT_ROW("tree", ID, tree, "The behavior tree that it runs."), .refers = "tree"},
    {AGENT_ROW("target", ID, target, "The agent that it watches."), .refers = "agent"},
    {AGENT_ROW("position", DOUBLE, position, "Where its feet are. Setting it is a teleport."), .unit = "m",
     .minimum = -TW__REACH, .maximum = TW__REACH},
    {AGENT_ROW("heading", FLOAT, heading, "Which way it faces, from +z toward +x."), .unit = "rad",
     .minimum = -2 * TW__PI, .maximum = 2 * TW__PI, .flags = TW_PARAM_IS_ANGLE},
    {AGENT_ROW("layer", UINT32, layer, "The floor that it stands on; 0 is the ground."), .maximum = TW_MAX_LAYERS - 1},
    {AGENT_ROW("movement", CHOICE, movement, "Who moves its body."), .choices = "built_in, host"},
    {AGENT_ROW("speed", FLOAT, speed, "How fast it walks, where a leaf names no other speed."), .unit = "m/s",
     .maximum = 100, .initial = {1.5}},
    {AGENT_ROW("turn_rate", FLOAT, turn_rate, "How fast it turns."), .unit = "rad/s", .minimum = TW__PI / 180,
     .maximum = TW__PI / 180 * 1e5, .initial = {2 * TW__PI}, .flags = TW_PARAM_IS_ANGLE},
    {AGENT_ROW("radius", FLOAT, radius, "How far it keeps from walls and solids."), .unit = "m", .maximum = 20,
     .initial = {0.3}},
    {AGENT_ROW("mask", UINT32, mask, "The walls and solids that share a bit with this stop it and its reach."),
     .initial = {1}},
    {AGENT_ROW("height", FLOAT, height, "It walks under what is higher, and others aim their sight at this point."),
     .unit = "m", .maximum = 100, .initial = {1.4}},
    {AGENT_ROW("step_height", FLOAT, step_height, "It steps over walls and solids that are no higher."), .unit = "m",
     .maximum = 100, .initial = {TW__DEFAULT_STEP_HEIGHT}},
    {AGENT_ROW("max_slope", FLOAT, max_slope, "The steepest ground that it walks on."), .unit = "rad",
     .maximum = TW__PI / 2, .initial = {TW__DEFAULT_MAX_SLOPE * TW__PI / 180}, .flags = TW_PARAM_IS_ANGLE},
    {AGENT_ROW("wading_depth", FLOAT, wading_depth, "The deepest water that it walks in."), .unit = "m",
     .maximum = 1000},
    {AGENT_ROW("eye_height", FLOAT, eye_height, "The height of its eyes above its feet."), .unit = "m", .maximum = 100,
     .initial = {1.6}},
    {AGENT_ROW("sight.range", FLOAT, sight_range, "How far it sees. At 0 it is blind."), .unit = "m",
     .maximum = TW__MAX_SIGHT_RANGE, .initial = {40}},
    {AGENT_ROW("sight.cone", FLOAT, sight_cone, "The whole angle of its view, on the map."), .unit = "rad",
     .maximum = 2 * TW__PI, .initial = {2 * TW__PI / 3}, .flags = TW_PARAM_IS_ANGLE},
    {AGENT_ROW("sight.interval", FLOAT, sight_interval, "The time from one ray to the next; at least a step."),
     .unit = "s", .maximum = TW__MAX_SIGHT_INTERVAL, .initial = {0.1}},
    {AGENT_ROW("sight.mask", UINT32, sight_mask, "What shares a bit with this stops its sight."), .initial = {1}},
    {AGENT_ROW("sight.clarity", FLOAT, sight_clarity, "It sees through gas that lets this share of the light pass."),
     .maximum = 1, .initial = {0.25}},
    {AGENT_ROW("picks_target", BOOL, picks_target, "It takes the nearest visible enemy as its target.")},
    {AGENT_ROW("memory", FLOAT, memory, "After this long out of sight it forgets a target, and drops it if it picks."),
     .unit = "s", .maximum = 1e6, .initial = {5}},
    {AGENT_ROW("hazard.alarm", FLOAT, hazard_alarm, "It is alarmed from this level of hazard on."), .maximum = 1,
     .initial = {0.5}},
    {AGENT_ROW("hazard.calm", FLOAT, hazard_calm, "It is calm again at this level, and walks into no more by choice."),
     .maximum = 1, .initial = {0.2}},
    {AGENT_ROW("presence.kind", CHOICE, presence, "What flocks make of it."), .choices = "none, threat, attractor"},
    {AGENT_ROW("presence.radius", FLOAT, presence_radius, "How far away flocks notice it."), .unit = "m",
     .maximum = 1e4, .initial = {10}},
    {AGENT_ROW("presence.strength", FLOAT, presence_strength, "How much it frightens or draws them."), .maximum = 1,
     .initial = {1}},
    {AGENT_ROW("presence.mask", UINT32, presence_mask, "Flocks whose mask shares a bit with this notice it."),
     .initial = {1}},
};

bool tw__agents_reserve(tw_world* world, uint32_t slot_count) {
    const uint32_t wanted = (slot_count + 63) / 64;
    if (!TW__RESERVE(tw__memory_of(world), &world->agents->blocks, wanted) ||
        !tw__index_reserve(tw__memory_of(world), &world->agents->bodies, slot_count)) {
        return false;
    }
    while (world->agents->blocks.count < wanted) {
        tw__pages_touch(&world->agents->block_pages, world->agents->blocks.count);
        world->agents->blocks.items[world->agents->blocks.count++] = (tw__agent_block){{0}};
    }
    return true;
}

void tw__agent_update_sets(tw_world* world, const tw__agent* agent) {
    tw__agent_set_member(world, agent, TW__AGENTS_UNPLANNED, true);
    tw__agent_set_member(world, agent, TW__AGENTS_TARGETING, agent->def.target != 0);
    tw__agent_set_member(world, agent, TW__AGENTS_LOOKING, agent->check_count > 0);
    tw__agent_set_member(world, agent, TW__AGENTS_EXPOSED, true);
    tw__agent_set_member(world, agent, TW__AGENTS_MOVING, tw__agent_has_orders(agent));
    tw__agent_set_member(world, agent, TW__AGENTS_PRESENT, agent->presence != 0);
}

bool tw__agent_is_forced(const tw_world* world, const tw__agent* agent) {
    const uint32_t index = tw__agent_index(world, agent);
    return tw__trees_forced(world, index >> 6) >> (index & 63) & 1;
}

void tw__agent_raise(tw_world* world, const tw__agent* agent, tw_agent_event event) {
    event.agent = tw__agent_id(world, agent);
    event.identity = tw__event_identity(world, TW__PURPOSE('a', 'g', 'e', event.kind), event.agent);
    event.step = world->step;
    event.user = agent->def.user;
    event.target = agent->def.target;
    memcpy(event.position, agent->def.position, sizeof event.position);
    tw__events_raise(world, &world->agents->events, &event, world->agents->perception.max_events);
}

static tw__pool* pool_of(const tw_world* world) {
    return &world->agents->pool;
}

static tw_result check(const tw_world* world, const void* any_def) {
    const tw_agent_def* def = any_def;
    if (def->hazard_calm > def->hazard_alarm) {
        return tw__fail(world, TW_ERROR_ARGUMENT,
                        "agent hazard.calm is %g; it must be from 0 to hazard.alarm, which is %g",
                        (double)def->hazard_calm, (double)def->hazard_alarm);
    }
    return TW_OK;
}

static tw_result check_layer(const tw_world* world, const tw_agent_def* def) {
    return def->layer == 0 ? TW_OK : tw__require_layer(world, def->layer);
}

static tw_result create(tw_world* world, tw_id id, void* item) {
    tw__agent* agent = item;
    const tw_id target = agent->def.target;
    TW__TRY(check_layer(world, &agent->def));
    if (!tw__agents_reserve(world, tw__id_index(id) + 1) || !tw__agent_reserve_presence(world, agent, &agent->def)) {
        return tw__out_of_memory(world);
    }
    const tw_result result = tw__trees_attach(world, id, agent->def.tree);
    if (result < 0) {
        tw__agent_unpublish(world, agent);
        return result;
    }
    agent->def.target = 0;
    tw__agent_teleport(world, agent, agent->def.position, agent->def.heading);
    tw__agent_retarget(world, agent, target);
    tw__agent_update_sets(world, agent);
    return TW_OK;
}

static tw_result change(tw_world* world, void* item, const void* any_def) {
    tw__agent* agent = item;
    const tw_agent_def* def = any_def;
    const tw_id id = tw__agent_id(world, agent);
    if (def->target == id) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "an agent cannot be its own target");
    }
    TW__TRY(check_layer(world, def));
    if (!tw__agent_reserve_presence(world, agent, def)) {
        return tw__out_of_memory(world);
    }
    TW__TRY(tw__trees_attach(world, id, def->tree));
    if (def->target == 0) {
        tw__agent_drop_ended_target(world, agent);
    }
    tw__agent_retarget(world, agent, def->target);
    if (memcmp(def->position, agent->def.position, sizeof def->position) != 0 || def->layer != agent->def.layer) {
        /* These two decide where its feet land, and so its home. */
        agent->def.layer = def->layer;
        agent->def.movement = def->movement;
        tw__agent_teleport(world, agent, def->position, def->heading);
    }
    return TW_OK;
}

static void changed(tw_world* world, void* item) {
    tw__agent* agent = item;
    agent->surroundings.reach = 0;
    agent->is_wading_out = agent->is_wading_out && agent->def.movement == TW_MOVEMENT_BUILT_IN;
    tw__agent_settle(world, agent);
    tw__agent_update_sets(world, agent);
    /* Leaves fall back on the definition wherever a port is left out. */
    tw__agent_notify(world, agent, TW__INPUT_ORDERS | TW__INPUT_GAS);
}

static tw_result remove_agent(tw_world* world, tw_id id, void* item) {
    tw__trees_detach(world, tw__id_index(id));
    tw__sight_drop_checks(world, item);
    for (uint32_t set = 0; set < TW__AGENT_SET_COUNT; set++) {
        tw__agent_set_member(world, item, (tw__agent_set)set, false);
    }
    tw__agent_unpublish(world, item);
    return TW_OK;
}

const tw__table tw__agent_table = {
    TW__TABLE("agent", tw_agent_def, rows, "A character with a body, senses and a behavior tree."),
    .check = check,
    .pool = pool_of,
    .limit = TW_MAX_AGENTS,
    .create = create,
    .change = change,
    .changed = changed,
    .remove = remove_agent,
    .search_nearby = tw__agents_search_nearby,
};

tw_result tw_agent_def_init(tw_agent_def* def, uint32_t size) {
    return tw__def_init(&tw__agent_table, def, size);
}

tw_result tw_agent_create(tw_world* world, const tw_agent_def* def, tw_id* out_id) {
    return tw__object_create(world, &tw__agent_table, def, out_id);
}

tw_result tw_agent_get_def(const tw_world* world, tw_id agent, tw_agent_def* def, uint32_t size) {
    return tw__object_get_def(world, &tw__agent_table, agent, def, size);
}

tw_result tw_agent_set_def(tw_world* world, tw_id agent, const tw_agent_def* def) {
    return tw__object_set_def(world, &tw__agent_table, agent, def, NULL);
}

tw_result tw_agent_destroy(tw_world* world, tw_id agent) {
    return tw__object_destroy(world, &tw__agent_table, agent);
}
