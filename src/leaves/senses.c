/* Conditions on the target, on flames, on hazard and on gas, and the planning of the senses behind them. */
#include "agent/senses/sight.h"
#include "field/gas/gas.h"
#include "field/hazard/hazard.h"
#include "leaves/leaves.h"

static uint32_t has_target(tw_world* world, const tw_node_call* call) {
    return tw__status_of(tw__calling_agent(world, call)->def.target != 0);
}

static uint32_t remembers_target(tw_world* world, const tw_node_call* call) {
    tw__agent* agent = tw__calling_agent(world, call);
    tw__sight_refresh(world, agent, TW__SIGHT_TARGET, NULL);
    return tw__status_of(agent->remembers);
}

static const tw__port range_ports[] = {
    {TW__PORT("min", REAL, "The least distance, in meters."), .initial = "0", .maximum = 1e6},
    {TW__PORT("max", REAL, "The greatest distance, in meters; none if left out."), .maximum = 1e6},
};

static uint32_t target_in_range(tw_world* world, const tw_node_call* call) {
    tw__agent* agent = tw__calling_agent(world, call);
    double least = 0;
    double most = 1e6;
    if (!agent->def.target || !tw__optional_number(call, 0, &least) || !tw__optional_number(call, 1, &most)) {
        return TW_STATUS_FAILURE;
    }
    const double distance_squared = tw__target_facts_of(world, agent)->distance_squared;
    return tw__status_of(distance_squared >= least * least && distance_squared <= most * most);
}

static const tw__port view_ports[] = {
    {TW__PORT("cone", REAL, "The whole angle, in degrees; the agent's sight cone if left out."), .maximum = 360},
};

static uint32_t target_in_view(tw_world* world, const tw_node_call* call) {
    tw__agent* agent = tw__calling_agent(world, call);
    double degrees = (double)agent->def.sight_cone / TW__RADIANS_PER_DEGREE;
    if (!agent->def.target || !tw__optional_number(call, 0, &degrees)) {
        return TW_STATUS_FAILURE;
    }
    return tw__status_of(tw__target_facts_of(world, agent)->facing >= tw__cone_limit(degrees * TW__RADIANS_PER_DEGREE));
}

static const tw__port back_ports[] = {
    {TW__PORT("cone", REAL, "The whole angle behind the target, in degrees."), .initial = "180", .maximum = 360},
};

static uint32_t target_facing_away(tw_world* world, const tw_node_call* call) {
    tw__agent* agent = tw__calling_agent(world, call);
    double degrees = 0;
    if (!agent->def.target || !tw__optional_number(call, 0, &degrees)) {
        return TW_STATUS_FAILURE;
    }
    return tw__status_of(-tw__target_facts_of(world, agent)->target_facing >=
                         tw__cone_limit(degrees * TW__RADIANS_PER_DEGREE));
}

/* A query for flames has all but the last. What a node leaves out comes from the agent. */
enum { RANGE, CONE, INTERVAL, MASK, EYE_HEIGHT, CLARITY, TARGET_HEIGHT, QUERY_PORTS };

static const tw__port query_ports[QUERY_PORTS] = {
    {TW__PORT("range", REAL, "How far it sees, in meters."), .maximum = TW__MAX_SIGHT_RANGE, .is_literal = true},
    {TW__PORT("cone", REAL, "The whole angle of its view, in degrees."), .maximum = 360, .is_literal = true},
    {TW__PORT("interval", REAL, "Seconds from one ray to the next."), .maximum = TW__MAX_SIGHT_INTERVAL,
     .is_literal = true},
    {TW__PORT("mask", INTEGER, "What shares a bit with this stops the ray."), .maximum = UINT32_MAX,
     .is_literal = true},
    {TW__PORT("eye_height", REAL, "Meters from its feet to the ray's start."), .maximum = 100, .is_literal = true},
    {TW__PORT("clarity", REAL, "The share of light that must pass through gas."), .maximum = 1, .is_literal = true},
    {TW__PORT("target_height", REAL, "Meters from the target's feet to the ray's end."), .maximum = 100,
     .is_literal = true},
};

static tw__sight_query query_of_node(const tw_world* world, const tw__agent* agent, const tw_node_call* call,
                                     uint32_t kind) {
    double given[QUERY_PORTS];
    for (uint32_t port = 0; port < QUERY_PORTS; port++) {
        given[port] = -1;
        if (port != TARGET_HEIGHT || kind == TW__SIGHT_TARGET) {
            tw__optional_number(call, port, &given[port]);
        }
    }
    const tw__sight_query own = tw__default_sight_query(world, agent, kind);
    return (tw__sight_query){
        .kind = kind,
        .interval = given[INTERVAL] < 0 ? own.interval : tw__sight_steps(world, given[INTERVAL]),
        .mask = given[MASK] < 0 ? own.mask : (uint32_t)given[MASK],
        .range = given[RANGE] < 0 ? own.range : (float)given[RANGE],
        .cone = given[CONE] < 0 ? own.cone : (float)(given[CONE] * TW__RADIANS_PER_DEGREE),
        .eye_height = given[EYE_HEIGHT] < 0 ? own.eye_height : (float)given[EYE_HEIGHT],
        .target_height = (float)given[TARGET_HEIGHT],
        .clarity = given[CLARITY] < 0 ? own.clarity : (float)given[CLARITY],
    };
}

static uint32_t sees(tw_world* world, const tw_node_call* call, uint32_t kind) {
    tw__agent* agent = tw__calling_agent(world, call);
    const tw__sight_query query = query_of_node(world, agent, call, kind);
    tw__sight_refresh(world, agent, kind, &query);
    const tw__sight_check* check = tw__sight_find_check(world, agent, &query);
    return tw__status_of(check && check->sight == TW_SIGHT_VISIBLE);
}

static uint32_t can_see_target(tw_world* world, const tw_node_call* call) {
    return sees(world, call, TW__SIGHT_TARGET);
}

static uint32_t can_see_flames(tw_world* world, const tw_node_call* call) {
    return sees(world, call, TW__SIGHT_FLAMES);
}

static const tw__port near_ports[] = {
    {TW__PORT("distance", REAL, "Meters around walls, up to the hazard's range. Left out, the agent's alarm decides."),
     .maximum = 1e3},
};

static uint32_t fire_is_near(tw_world* world, const tw_node_call* call) {
    tw__agent* agent = tw__calling_agent(world, call);
    double distance = -1;
    if (!tw__optional_number(call, 0, &distance)) {
        return TW_STATUS_FAILURE;
    }
    if (distance < 0) {
        return tw__status_of(agent->is_alarmed);
    }
    tw__agent_touch(world, agent);
    agent->reads_level = true;
    return tw__status_of(agent->hazard > 0 && (double)((1 - agent->hazard) * tw__hazard_range(world)) <= distance);
}

static const tw__port gas_ports[] = {
    {TW__PORT("gas", TEXT, "The name of the gas."), .initial = "smoke"},
    {TW__PORT("density", REAL, "The least density that counts; 1 is thick."), .initial = "0.1", .maximum = 1e3},
};

static uint32_t standing_in_gas(tw_world* world, const tw_node_call* call) {
    const tw__agent* agent = tw__calling_agent(world, call);
    tw_value name;
    double least = 0;
    if (!agent->is_in_gas || !tw__port_read(call, 0, &name) || !tw__optional_number(call, 1, &least)) {
        return TW_STATUS_FAILURE;
    }
    const tw_id gas = tw__object_find(world, &tw__gas_table, tw_id_from_name(name.text));
    double point[3];
    float density = 0;
    tw__agent_head(agent, point);
    /* At its head, for smoke that hangs, and at its knees, for fog that creeps. */
    for (int i = 0; gas != 0 && i < 2; i++) {
        density = tw__maxf(density, tw__gas_density_at(world, tw__id_index(gas), point));
        point[1] -= 0.75 * (point[1] - agent->def.position[1]);
    }
    return tw__status_of(density > 0 && (double)density >= least);
}

/* The first two are in the order of their kinds of query. */
static const tw__leaf_type leaves[] = {
    {TW__CONDITION("CanSeeTarget", can_see_target, "The target is in range, in the cone and in line of sight."),
     TW__PORTS(query_ports), .inputs = TW__INPUT_SIGHT, .most_variants = TW_MAX_SIGHT_CHECKS},
    {TW__CONDITION("CanSeeFlames", can_see_flames, "Flames are in range, in the cone and in line of sight."),
     .ports = query_ports, .port_count = TARGET_HEIGHT, .inputs = TW__INPUT_FLAMES,
     .most_variants = TW_MAX_SIGHT_CHECKS},
    {TW__CONDITION("HasTarget", has_target, "The agent has a target."), .inputs = TW__INPUT_TARGET},
    {TW__CONDITION("RemembersTarget", remembers_target, "The agent has seen its target within its memory."),
     .inputs = TW__INPUT_SIGHT},
    {TW__CONDITION("TargetInRange", target_in_range, "The target is between two distances."), TW__PORTS(range_ports),
     .inputs = TW__INPUT_POSES},
    {TW__CONDITION("TargetInView", target_in_view, "The target is in a cone ahead, seen or not."),
     TW__PORTS(view_ports), .inputs = TW__INPUT_POSES},
    {TW__CONDITION("TargetFacingAway", target_facing_away, "The agent stands behind its target."),
     TW__PORTS(back_ports), .inputs = TW__INPUT_POSES},
    {TW__CONDITION("FireIsNear", fire_is_near, "Hazard has alarmed the agent, or flames are within a distance."),
     TW__PORTS(near_ports), .inputs = TW__INPUT_HAZARD},
    {TW__CONDITION("StandingInGas", standing_in_gas, "The agent stands in a gas."), TW__PORTS(gas_ports),
     .inputs = TW__INPUT_GAS},
};

static void plan_again(tw_world* world, uint32_t agent) {
    tw__agent_set_member(world, tw__agent_at(world, agent), TW__AGENTS_UNPLANNED, true);
}

const tw__node_library tw__sense_leaves = {
    .leaves = leaves,
    .leaf_count = TW__COUNT(leaves),
    .facts = tw__agent_facts,
    .fact_count = TW__AGENT_FACT_COUNT,
    .input_names = {"target", "pose", "sight", "flames", "movement", "hazard", "gas", "memory", "hazard"},
    .tree_replaced = plan_again,
};

typedef struct plan {
    const tw_world* world;
    const tw__agent* agent;
    uint32_t kind;
    uint32_t count;
    bool overflows;
    tw__sight_query queries[TW_MAX_SIGHT_CHECKS];
} plan;

static void add_query(plan* wanted, tw__sight_query query) {
    for (uint32_t i = 0; i < wanted->count; i++) {
        if (memcmp(&wanted->queries[i], &query, sizeof query) == 0) {
            return;
        }
    }
    if (wanted->count == TW_MAX_SIGHT_CHECKS) {
        wanted->overflows = true;
    } else {
        wanted->queries[wanted->count++] = query;
    }
}

static void add_node(const tw_node_call* call) {
    plan* wanted = call->user;
    add_query(wanted, query_of_node(wanted->world, wanted->agent, call, wanted->kind));
}

/* Returns how many it added. */
static uint32_t add_nodes(plan* wanted, uint32_t kind) {
    const uint32_t before = wanted->count;
    wanted->kind = kind;
    tw__trees_visit_leaves(wanted->world, wanted->agent->def.tree, &leaves[kind], add_node, wanted);
    return wanted->count - before;
}

static void plan_agent(tw_world* world, tw__agent* agent, plan* wanted) {
    const uint32_t inputs = tw__trees_inputs_used(world, tw__agent_index(world, agent));
    tw__agent_touch(world, agent);
    agent->inputs = inputs;
    wanted->agent = agent;
    wanted->count = 0;
    if (inputs & TW__INPUT_SIGHT) {
        add_nodes(wanted, TW__SIGHT_TARGET);
    }
    /* With no node for flames, it is a fact that the tree reads. */
    if ((inputs & TW__INPUT_FLAMES) && add_nodes(wanted, TW__SIGHT_FLAMES) == 0) {
        add_query(wanted, tw__default_sight_query(world, agent, TW__SIGHT_FLAMES));
    }
    if (!tw__sight_plan(world, agent, wanted->queries, wanted->count)) {
        tw__defer_work(world);
        return;
    }
    agent->is_alarmed = agent->is_alarmed && (inputs & TW__INPUT_HAZARD);
    tw__agent_set_member(world, agent, TW__AGENTS_READING_HAZARD, inputs & TW__INPUT_HAZARD);
    tw__agent_set_member(world, agent, TW__AGENTS_READING_GAS, inputs & TW__INPUT_GAS);
    tw__agent_set_member(world, agent, TW__AGENTS_EXPOSED, true);
    tw__agent_set_member(world, agent, TW__AGENTS_UNPLANNED, false);
}

void tw__plan_senses(tw_world* world) {
    plan wanted;
    wanted.world = world;
    wanted.overflows = false;
    TW__AGENTS_EACH (world, TW__AGENTS_UNPLANNED, agent) {
        plan_agent(world, agent, &wanted);
    }
    if (wanted.overflows) {
        tw__warn(world, "a tree has more than %d different sight nodes; the rest always fail", TW_MAX_SIGHT_CHECKS);
    }
}
