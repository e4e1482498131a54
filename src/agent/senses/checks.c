/* Which checks an agent has, and where they are kept. */
#include "agent/senses/sight.h"

#define DROPPED UINT32_MAX

uint32_t tw__sight_steps(const tw_world* world, double seconds) {
    /* Rounded down, so that no result outlives its interval. The excess forgives the rounding of a float. */
    return (uint32_t)tw__maxi(tw__floor(seconds * world->def.step_rate * (1 + 1e-6)), 1);
}

tw__sight_query tw__default_sight_query(const tw_world* world, const tw__agent* agent, uint32_t kind) {
    return (tw__sight_query){
        .kind = kind,
        .interval = tw__sight_steps(world, (double)agent->def.sight_interval),
        .mask = agent->def.sight_mask,
        .range = agent->def.sight_range,
        .cone = agent->def.sight_cone,
        .eye_height = agent->def.eye_height,
        .target_height = -1,
        .clarity = agent->def.sight_clarity,
    };
}

const tw__sight_check* tw__sight_find_check(const tw_world* world, const tw__agent* agent,
                                            const tw__sight_query* query) {
    const tw__sight_check* checks = tw__sight_checks_of(world, agent);
    for (uint32_t i = 0; i < agent->check_count; i++) {
        if (memcmp(&checks[i].query, query, sizeof *query) == 0) {
            return &checks[i];
        }
    }
    return NULL;
}

void tw__sight_discard(const tw_world* world, tw__sight_check* check) {
    tw__sight_touch(world, check);
    check->is_stale = false;
    check->held = TW_SIGHT_UNKNOWN;
    check->clarity = 0;
    check->valid_from = world->step;
    check->asked_stamp = 0;
    check->result_stamp = 0;
    check->answer_stamp = 0;
    check->is_searching = false;
    check->is_waiting = false;
}

void tw__sight_forget_target(const tw_world* world, const tw__agent* agent) {
    tw__sight_check* checks = tw__sight_checks_of(world, agent);
    for (uint32_t i = 0; i < agent->check_count; i++) {
        if (checks[i].query.kind == TW__SIGHT_TARGET) {
            tw__sight_discard(world, &checks[i]);
            checks[i].sight = TW_SIGHT_UNKNOWN;
        }
    }
}

float tw__sight_clarity(const tw_world* world, const tw__agent* agent) {
    const tw__sight_check* checks = tw__sight_checks_of(world, agent);
    const tw__sight_check* newest = NULL;
    for (uint32_t i = 0; i < agent->check_count; i++) {
        if (checks[i].query.kind == TW__SIGHT_TARGET && (!newest || checks[i].result_stamp > newest->result_stamp)) {
            newest = &checks[i];
        }
    }
    return newest ? newest->clarity : 0;
}

void tw__sight_drop_checks(tw_world* world, tw__agent* agent) {
    tw__sight_check* checks = tw__sight_checks_of(world, agent);
    for (uint32_t i = 0; i < agent->check_count; i++) {
        tw__sight_touch(world, &checks[i]);
        checks[i].agent = DROPPED;
    }
    world->agents->sight->dropped_checks += agent->check_count;
    tw__agent_touch(world, agent);
    agent->check_count = 0;
}

static void close_gaps(tw_world* world) {
    tw__sight* sight = world->agents->sight;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < sight->checks.count; i++) {
        const uint32_t owner = sight->checks.items[i].agent;
        if (owner == DROPPED) {
            continue;
        }
        if (tw__agent_at(world, owner)->first_check == i) {
            tw__pool_touch(&world->agents->pool, owner);
            tw__agent_at(world, owner)->first_check = kept;
        }
        sight->checks.items[kept++] = sight->checks.items[i];
    }
    tw__pages_touch_range(&sight->check_pages, 0, kept);
    sight->checks.count = kept;
    sight->dropped_checks = 0;
}

/* Appends to the run that starts at `first`. There is room. */
static void append_check(tw_world* world, const tw__agent* agent, uint32_t first, tw__sight_query query) {
    tw__sight* sight = world->agents->sight;
    const tw__sight_check* old = tw__sight_find_check(world, agent, &query);
    tw__sight_check check = {
        .query = query,
        .agent = tw__agent_index(world, agent),
        .cone_limit = tw__cone_limit((double)query.cone),
        .valid_from = world->step,
    };
    /* A token names a check by its place in the run, so one that moves must not take the answers of another. */
    if (old) {
        const bool stays = (uint32_t)(old - tw__sight_checks_of(world, agent)) == sight->checks.count - first;
        check = *old;
        check.valid_from = stays ? old->valid_from : world->step;
    }
    tw__pages_touch(&sight->check_pages, sight->checks.count);
    sight->checks.items[sight->checks.count++] = check;
}

bool tw__sight_plan(tw_world* world, tw__agent* agent, const tw__sight_query* queries, uint32_t count) {
    tw__sight* sight = world->agents->sight;
    const bool has_eyes = agent->def.sight_range > 0;
    const bool picks = has_eyes && agent->def.picks_target;
    bool needs_own = picks || (has_eyes && agent->def.target != 0);
    for (uint32_t i = 0; i < count; i++) {
        needs_own = needs_own && queries[i].kind != TW__SIGHT_TARGET;
    }
    if (sight->dropped_checks > sight->checks.count / 2) {
        close_gaps(world);
    }
    const uint32_t first = sight->checks.count;
    if (!TW__RESERVE(tw__memory_of(world), &sight->checks, (uint64_t)first + count + picks + needs_own)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        append_check(world, agent, first, queries[i]);
    }
    if (picks) {
        append_check(world, agent, first, tw__default_sight_query(world, agent, TW__SIGHT_ENEMY));
    }
    if (needs_own) {
        append_check(world, agent, first, tw__default_sight_query(world, agent, TW__SIGHT_TARGET));
    }
    tw__sight_drop_checks(world, agent);
    agent->first_check = first;
    agent->check_count = sight->checks.count - first;
    if (agent->check_count == 0) {
        agent->sight = TW_SIGHT_UNKNOWN;
        agent->sees_flames = false;
        agent->remembers = false;
    }
    tw__agent_set_member(world, agent, TW__AGENTS_LOOKING, agent->check_count > 0);
    tw__agent_set_member(world, agent, TW__AGENTS_UNRESOLVED, agent->check_count > 0);
    tw__agent_notify(world, agent, TW__INPUT_SIGHT | TW__INPUT_FLAMES);
    return true;
}
