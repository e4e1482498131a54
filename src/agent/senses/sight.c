/* A step of sight: test range and cone, cast the rays whose turn it is, and tell the trees what changed. */
#include "agent/senses/sight.h"

/* s that a search waits for the host's answer before it asks again. */
#define ANSWER_TIMEOUT 1.0

enum { PREFETCH_LEAD = 4 }; /* agents */

/* What range and cone say: TW_SIGHT_UNKNOWN if it takes a ray. */
static uint8_t test_range_and_cone(tw_world* world, tw__agent* agent, const tw__sight_check* check) {
    if (check->query.range == 0) {
        return TW_SIGHT_HIDDEN;
    }
    if (check->query.kind != TW__SIGHT_TARGET) {
        const bool is_off =
            check->query.kind == TW__SIGHT_FLAMES ? !world->agents->perception.sees_flames : agent->def.team == 0;
        return is_off ? TW_SIGHT_HIDDEN : TW_SIGHT_UNKNOWN;
    }
    if (!agent->def.target) {
        return TW_SIGHT_HIDDEN;
    }
    /* A far target is ruled out without the cached facts, so that nothing is written. */
    const double range = (double)check->query.range;
    const double* to = tw__target_of(world, agent)->def.position;
    if (agent->facts_stamp != world->step + 1 &&
        tw__max(fabs(to[0] - agent->def.position[0]), fabs(to[2] - agent->def.position[2])) > range) {
        return TW_SIGHT_HIDDEN;
    }
    const tw__target_facts* facts = tw__target_facts_of(world, agent);
    if (facts->distance_squared == 0) {
        return TW_SIGHT_VISIBLE;
    }
    return facts->distance_squared > range * range || facts->facing < check->cone_limit ? TW_SIGHT_HIDDEN
                                                                                        : TW_SIGHT_UNKNOWN;
}

static bool was_teleported(const tw_world* world, const tw__agent* agent, const tw__sight_check* check) {
    const tw__agent* target = check->query.kind == TW__SIGHT_TARGET ? tw__target_of(world, agent) : NULL;
    return agent->teleported_stamp > world->step || (target && target->teleported_stamp > world->step);
}

/* Keeps the held result if the target was out of view for less than the check's interval. */
static void reopen(const tw_world* world, tw__sight_check* check) {
    if (check->due_at <= world->step || check->result_stamp + check->query.interval <= world->step) {
        tw__sight_discard(world, check);
        check->due_at = world->step + check->query.interval - 1;
    }
}

/* A forced tick casts only the rays that it reads. Where no node could read any, the check is due at once instead. */
static void mark_stale(const tw_world* world, const tw__agent* agent, tw__sight_check* check) {
    tw__sight_touch(world, check);
    check->is_stale = true;
    if (!(agent->inputs & (TW__INPUT_SIGHT | TW__INPUT_MEMORY | TW__INPUT_FLAMES)) && check->due_at > world->step) {
        check->due_at = world->step;
    }
}

/* Returns whether what its nodes see may have changed. */
static bool update_check(tw_world* world, tw__agent* agent, tw__sight_check* check, bool discards) {
    if (discards || was_teleported(world, agent, check)) {
        tw__sight_discard(world, check);
    }
    const uint8_t coarse = test_range_and_cone(world, agent, check);
    const bool is_open = coarse == TW_SIGHT_UNKNOWN;
    if (is_open == check->is_open && check->answer_stamp == 0) {
        return coarse == TW_SIGHT_VISIBLE || check->sight != (is_open ? check->held : coarse);
    }
    tw__sight_touch(world, check);
    if (is_open && !check->is_open) {
        reopen(world, check);
    }
    check->is_open = is_open;
    if (check->answer_stamp != 0 && is_open) {
        tw__sight_take_result(world, check, check->is_blocked, check->answer_stamp);
    }
    check->answer_stamp = 0;
    return true;
}

static bool awaits_answer(const tw_world* world, const tw__sight_check* check) {
    return check->is_waiting && world->agents->perception.tracer == TW_TRACER_HOST &&
           world->step < check->asked_stamp + tw__steps_for(world, ANSWER_TIMEOUT);
}

/* The other systems leave the CPU's caches cold, so this prefetches for the agents a little further on: first the
 * agent, and once that has arrived, its checks and its target. */
TW__INLINE void prefetch_ahead(const tw_world* world, const tw__agent* agent) {
    const uint32_t index = tw__agent_index(world, agent);
    if (index + 2 * PREFETCH_LEAD >= world->agents->pool.slots.count) {
        return;
    }
    tw__prefetch_range(&agent[2 * PREFETCH_LEAD].def.team, offsetof(tw__agent, turn) - offsetof(tw__agent, def.team));
    const tw__agent* next = &agent[PREFETCH_LEAD];
    if (tw__pool_is_live(&world->agents->pool, index + PREFETCH_LEAD) && next->check_count > 0) {
        tw__prefetch_range(tw__sight_checks_of(world, next), next->check_count * sizeof(tw__sight_check));
    }
    if (tw__id_index(next->def.target) < world->agents->pool.slots.count) {
        const tw__agent* target = tw__agent_at(world, tw__id_index(next->def.target));
        TW__PREFETCH(target->def.position);
        TW__PREFETCH(&target->teleported_stamp);
    }
}

/* There is room in the scratch arrays. */
static void list_open_check(tw_world* world, const tw__sight_check* check, uint32_t place) {
    tw__sight* sight = world->agents->sight;
    if (!awaits_answer(world, check)) {
        sight->keys.items[sight->keys.count++] = tw__sight_key(world, check, place);
    }
    if (check->query.kind == TW__SIGHT_TARGET) {
        sight->watching.items[sight->watching.count++] = check;
    }
}

/* A forced agent without a tree has no tick to read its checks, so it casts their rays at once. */
static void update_agent(tw_world* world, tw__agent* agent, bool has_room) {
    const bool forced = tw__agent_is_forced(world, agent);
    const bool casts_now = forced && agent->def.tree == 0;
    tw__sight_check* checks = tw__sight_checks_of(world, agent);
    bool may_change = agent->remembers && agent->sight != TW_SIGHT_VISIBLE;
    for (uint32_t i = 0; i < agent->check_count; i++) {
        if (forced) {
            mark_stale(world, agent, &checks[i]);
        }
        may_change |= update_check(world, agent, &checks[i], casts_now);
        if (checks[i].is_open && casts_now) {
            tw__sight_cast(world, &checks[i]);
        } else if (checks[i].is_open && has_room) {
            list_open_check(world, &checks[i], i);
        }
    }
    if (may_change) {
        tw__agent_set_member(world, agent, TW__AGENTS_UNRESOLVED, true);
    }
}

/* s, the age of the oldest result of a check that watches a target. */
static float oldest_result(const tw_world* world) {
    const tw__sight* sight = world->agents->sight;
    uint64_t oldest = world->step + 1;
    for (uint32_t i = 0; i < sight->watching.count; i++) {
        const uint64_t stamp = sight->watching.items[i]->result_stamp;
        oldest = stamp != 0 && stamp < oldest ? stamp : oldest;
    }
    return (float)(world->step + 1 - oldest) / (float)world->def.step_rate;
}

static void cast_scheduled(tw_world* world) {
    tw__sight* sight = world->agents->sight;
    const uint32_t budget = world->agents->perception.ray_budget;
    const uint32_t left = budget - tw__minu(budget, world->agents->stats.rays_last_step);
    const uint32_t count = tw__sight_schedule(world, sight->keys.items, sight->keys.count, left);
    for (uint32_t i = 0; i < count; i++) {
        tw__sight_cast(world, tw__sight_check_of_key(world, sight->keys.items[i]));
    }
}

/* Works out what its node sees in this step, and returns the inputs that this changes. */
static uint32_t resolve_check(tw_world* world, tw__agent* agent, tw__sight_check* check) {
    const uint8_t coarse = test_range_and_cone(world, agent, check);
    const uint8_t before = check->sight;
    check->sight = coarse == TW_SIGHT_UNKNOWN ? check->held : coarse;
    if (check->sight != before) {
        tw__sight_touch(world, check);
    }
    if (coarse == TW_SIGHT_VISIBLE) {
        tw__agent_remember(world, agent, world->step + 1);
    }
    if (check->query.kind == TW__SIGHT_FLAMES) {
        return before != check->sight || (check->sight == TW_SIGHT_VISIBLE && check->taken_stamp > world->step)
                   ? TW__INPUT_FLAMES
                   : 0;
    }
    return before != check->sight && check->query.kind == TW__SIGHT_TARGET ? TW__INPUT_SIGHT : 0;
}

static uint32_t resolve_target(tw_world* world, tw__agent* agent, uint32_t sight) {
    const bool remembers = sight == TW_SIGHT_VISIBLE ||
                           (agent->seen_stamp != 0 &&
                            world->step + 1 - agent->seen_stamp < tw__steps_for(world, (double)agent->def.memory));
    const bool changed = sight != agent->sight || remembers != agent->remembers;
    /* A result that is only not yet known again, as after a teleport, has not lost the target. */
    if (sight != TW_SIGHT_UNKNOWN && (sight == TW_SIGHT_VISIBLE) != agent->has_contact) {
        tw__agent_touch(world, agent);
        agent->has_contact = !agent->has_contact;
        tw__agent_raise(
            world, agent,
            (tw_agent_event){.kind = agent->has_contact ? TW_AGENT_EVENT_TARGET_SEEN : TW_AGENT_EVENT_TARGET_LOST});
    }
    agent->sight = sight;
    agent->remembers = remembers;
    return changed ? TW__INPUT_SIGHT : 0;
}

static void resolve(tw_world* world, tw__agent* agent) {
    tw__sight_check* checks = tw__sight_checks_of(world, agent);
    uint32_t inputs = 0;
    uint32_t seen[3] = {0}; /* for each kind of query, a bit for each TW_SIGHT_* that a check has */
    for (uint32_t i = 0; i < agent->check_count; i++) {
        inputs |= resolve_check(world, agent, &checks[i]);
        seen[checks[i].query.kind] |= 1U << checks[i].sight;
    }
    const uint32_t of_target = seen[TW__SIGHT_TARGET];
    const bool saw_flames = agent->sees_flames;
    agent->sees_flames = seen[TW__SIGHT_FLAMES] >> TW_SIGHT_VISIBLE & 1;
    inputs |= resolve_target(world, agent,
                             of_target >> TW_SIGHT_VISIBLE & 1    ? TW_SIGHT_VISIBLE
                             : of_target == 1U << TW_SIGHT_HIDDEN ? TW_SIGHT_HIDDEN
                                                                  : TW_SIGHT_UNKNOWN);
    if (inputs || saw_flames != agent->sees_flames) {
        tw__agent_touch(world, agent);
        tw__agent_notify(world, agent, inputs);
    }
    tw__agent_set_member(world, agent, TW__AGENTS_UNRESOLVED, false);
    /* It has nothing to look for until it gets a target, and that plans its senses again. */
    if (agent->def.target == 0 && !seen[TW__SIGHT_FLAMES] && !seen[TW__SIGHT_ENEMY]) {
        tw__agent_set_member(world, agent, TW__AGENTS_LOOKING, false);
    }
}

void tw__sight_step(tw_world* world) {
    tw__sight* sight = world->agents->sight;
    tw_agent_stats* stats = &world->agents->stats;
    const bool has_room = TW__RESERVE(tw__memory_of(world), &sight->keys, sight->checks.count) &&
                          TW__RESERVE(tw__memory_of(world), &sight->watching, sight->checks.count);
    if (!has_room) {
        tw__defer_work(world);
    }
    stats->rays_last_step = 0;
    stats->rays_put_off = 0;
    sight->new_requests = 0;
    sight->keys.count = 0;
    sight->watching.count = 0;
    TW__AGENTS_EACH (world, TW__AGENTS_LOOKING, agent) {
        prefetch_ahead(world, agent);
        tw__agent_follow_target(world, agent);
        update_agent(world, agent, has_room);
    }
    cast_scheduled(world);
    stats->oldest_result = oldest_result(world);
    TW__AGENTS_EACH (world, TW__AGENTS_UNRESOLVED, agent) {
        resolve(world, agent);
    }
}

void tw__sight_refresh(tw_world* world, tw__agent* agent, uint32_t kind, const tw__sight_query* query) {
    tw__sight_check* checks = tw__sight_checks_of(world, agent);
    bool has_cast = false;
    for (uint32_t i = 0; world->agents->are_poses_fixed && i < agent->check_count; i++) {
        tw__sight_check* check = &checks[i];
        if (check->is_stale && check->is_open && check->query.kind == kind &&
            (!query || memcmp(query, &check->query, sizeof *query) == 0)) {
            tw__sight_discard(world, check);
            tw__sight_cast(world, check);
            has_cast = true;
        }
    }
    if (has_cast) {
        resolve(world, agent);
    }
}

void tw__sight_count_rays(tw_world* world) {
    tw_agent_stats* stats = &world->agents->stats;
    stats->rays += stats->rays_last_step;
    stats->most_rays_in_step = tw__maxu(stats->most_rays_in_step, stats->rays_last_step);
}
