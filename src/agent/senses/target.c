/* An agent's target, and the facts that derive from where the two stand. */
#include "agent/senses/sight.h"

void tw__agent_retarget(tw_world* world, tw__agent* agent, tw_id target) {
    if (target == agent->def.target) {
        return;
    }
    if (!target || !agent->def.target) {
        tw__agent_set_member(world, agent, TW__AGENTS_UNPLANNED, true);
    }
    tw__agent_touch(world, agent);
    agent->def.target = target;
    agent->targeted_at = world->step;
    agent->seen_stamp = 0;
    agent->facts_stamp = 0;
    agent->has_contact = false;
    agent->remembers = false;
    agent->sight = TW_SIGHT_UNKNOWN;
    tw__agent_set_member(world, agent, TW__AGENTS_TARGETING, target != 0);
    tw__agent_set_member(world, agent, TW__AGENTS_UNRESOLVED, agent->check_count > 0);
    tw__sight_forget_target(world, agent);
    tw__trees_set_target(world, tw__agent_index(world, agent), target);
    tw__agent_notify(world, agent, TW__INPUT_TARGET | TW__INPUT_POSES | TW__INPUT_SIGHT | TW__INPUT_MEMORY);
}

void tw__agent_drop_ended_target(tw_world* world, tw__agent* agent) {
    if (tw__target_of(world, agent)) {
        return;
    }
    if (agent->has_contact) {
        tw__agent_raise(world, agent, (tw_agent_event){.kind = TW_AGENT_EVENT_TARGET_LOST});
    }
    tw__agent_retarget(world, agent, 0);
}

void tw__agent_follow_target(tw_world* world, tw__agent* agent) {
    const tw__agent* target = tw__target_of(world, agent);
    if (!target && agent->def.target != 0) {
        tw__agent_drop_ended_target(world, agent);
    } else if (target && (agent->inputs & TW__INPUT_POSES) && target->moved_stamp > world->step) {
        tw__agent_notify(world, agent, TW__INPUT_POSES);
    }
}

void tw__agents_follow_targets(tw_world* world) {
    const tw__agents* agents = world->agents;
    for (uint32_t block = 0; agents->set_sizes[TW__AGENTS_TARGETING] > 0 && block < agents->blocks.count; block++) {
        const uint64_t* sets = agents->blocks.items[block].sets;
        for (uint64_t bits = sets[TW__AGENTS_TARGETING] & ~sets[TW__AGENTS_LOOKING]; bits != 0; bits &= bits - 1) {
            tw__agent_follow_target(world, tw__agent_at(world, block << 6 | tw__lowest_bit(bits)));
        }
    }
}

float tw__cone_limit(double angle) {
    const double cosine = tw__cos(angle / 2);
    /* Rounding must not put out of a cone what lies on its edge, or dead ahead. */
    return (float)(cosine * fabs(cosine) - 1e-6);
}

const tw__target_facts* tw__target_facts_of(tw_world* world, tw__agent* agent) {
    if (agent->facts_stamp != world->step + 1) {
        const tw__agent* target = tw__target_of(world, agent);
        const double* from = agent->def.position;
        const double* to = target->def.position;
        const double way[3] = {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
        tw__agent_touch(world, agent);
        agent->facts.distance_squared = way[0] * way[0] + way[1] * way[1] + way[2] * way[2];
        agent->facts.facing = tw__facing(agent->forward, from, to);
        agent->facts.target_facing = tw__facing(target->forward, to, from);
        /* Between steps, as in a halt, either may yet move. */
        agent->facts_stamp = world->agents->are_poses_fixed ? world->step + 1 : 0;
        world->agents->stats.facts++;
    }
    return &agent->facts;
}

static tw_result set_target(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    if (arguments[0].item == arguments[1].item) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "an agent cannot be its own target");
    }
    tw__agent_retarget(world, arguments[0].item, arguments[1].integer);
    return TW_OK;
}

const tw__call_type tw__agent_set_target_call = {
    .name = "tw_agent_set_target",
    .run = set_target,
    .parameters = {TW__ID("agent", &tw__agent_table), TW__OPTIONAL_ID("target", &tw__agent_table)},
};

tw_result tw_agent_set_target(tw_world* world, tw_id agent, tw_id target) {
    const tw__value arguments[] = {{.integer = agent}, {.integer = target}};
    return tw__call(world, &tw__agent_set_target_call, arguments, NULL);
}
