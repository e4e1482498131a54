/* One check's ray, and what comes of it. */
#include "agent/senses/sight.h"
#include "field/gas/gas.h"
#include "space/query/ray.h"

/* Flames are bright, so they show through gas that lets only this share of what an agent otherwise needs pass. */
#define FLAME_GLARE 0.02F

static const tw__agent* subject_of(const tw_world* world, const tw__sight_check* check) {
    const tw_id id =
        check->query.kind == TW__SIGHT_ENEMY ? check->enemy : tw__agent_at(world, check->agent)->def.target;
    return tw__pool_get(&world->agents->pool, id);
}

static void point_above(const tw__agent* agent, float height, double point[3]) {
    memcpy(point, agent->def.position, sizeof agent->def.position);
    point[1] = tw__min(point[1] + (double)height, TW__REACH);
}

bool tw__sight_ray_ends(const tw_world* world, const tw__sight_check* check, double from[3], double to[3]) {
    point_above(tw__agent_at(world, check->agent), check->query.eye_height, from);
    if (check->query.kind == TW__SIGHT_FLAMES) {
        memcpy(to, check->flames, sizeof check->flames);
        return true;
    }
    const tw__agent* subject = subject_of(world, check);
    if (subject) {
        point_above(subject, check->query.target_height < 0 ? subject->def.height : check->query.target_height, to);
    }
    return subject != NULL;
}

void tw__agent_remember(tw_world* world, tw__agent* agent, uint64_t stamp) {
    if (stamp >= agent->seen_stamp) {
        tw__agent_touch(world, agent);
        agent->seen_stamp = stamp;
        memcpy(agent->seen_position, tw__target_of(world, agent)->def.position, sizeof agent->seen_position);
        tw__agent_notify(world, agent, TW__INPUT_MEMORY);
    }
}

static bool casts_the_same_ray(const tw__sight_query* a, const tw__sight_query* b) {
    return a->mask == b->mask && a->eye_height == b->eye_height && a->target_height == b->target_height &&
           a->clarity == b->clarity;
}

static void hold(tw_world* world, tw__sight_check* check, uint8_t sight, float clarity, uint64_t stamp) {
    tw__agent_set_member(world, tw__agent_at(world, check->agent), TW__AGENTS_UNRESOLVED, true);
    tw__sight_touch(world, check);
    check->held = sight;
    check->clarity = clarity;
    check->result_stamp = stamp;
    check->taken_stamp = world->step + 1;
    check->is_searching = false;
}

/* The ray that found the enemy also answers the checks that would cast the same one. */
static void pick(tw_world* world, tw__agent* agent, const tw__sight_check* search) {
    if (search->enemy != agent->def.target) {
        tw__agent_retarget(world, agent, search->enemy);
        tw__agent_raise(world, agent, (tw_agent_event){.kind = TW_AGENT_EVENT_TARGET_PICKED});
    }
    tw__agent_remember(world, agent, search->result_stamp);
    tw__sight_check* checks = tw__sight_checks_of(world, agent);
    for (uint32_t i = 0; i < agent->check_count; i++) {
        if (checks[i].query.kind == TW__SIGHT_TARGET && checks[i].held == TW_SIGHT_UNKNOWN &&
            casts_the_same_ray(&checks[i].query, &search->query)) {
            hold(world, &checks[i], TW_SIGHT_VISIBLE, search->clarity, search->result_stamp);
            checks[i].asked_stamp = search->result_stamp;
            checks[i].due_at = search->result_stamp - 1 + checks[i].query.interval;
        }
    }
}

static void end_search_empty(tw_world* world, tw__sight_check* check) {
    tw__agent* agent = tw__agent_at(world, check->agent);
    hold(world, check, TW_SIGHT_HIDDEN, 0, world->step + 1);
    if (check->query.kind != TW__SIGHT_ENEMY || !agent->def.target || agent->sight == TW_SIGHT_VISIBLE) {
        return;
    }
    const uint64_t since = agent->seen_stamp != 0 ? agent->seen_stamp - 1 : agent->targeted_at;
    if (world->step - since >= tw__steps_for(world, (double)agent->def.memory)) {
        tw__agent_retarget(world, agent, 0);
        tw__agent_raise(world, agent, (tw_agent_event){.kind = TW_AGENT_EVENT_TARGET_PICKED});
    }
}

static void take_outcome(tw_world* world, tw__sight_check* check, bool is_visible, float clarity, uint64_t stamp) {
    tw__agent* agent = tw__agent_at(world, check->agent);
    check->is_waiting = false;
    if (!is_visible && check->query.kind != TW__SIGHT_TARGET) {
        return;
    }
    hold(world, check, is_visible ? TW_SIGHT_VISIBLE : TW_SIGHT_HIDDEN, clarity, stamp);
    if (check->query.kind == TW__SIGHT_ENEMY) {
        pick(world, agent, check);
    } else if (check->query.kind == TW__SIGHT_FLAMES) {
        memcpy(check->seen_flames, check->flames, sizeof check->flames);
    } else if (is_visible) {
        tw__agent_remember(world, agent, stamp);
    }
}

void tw__sight_take_result(tw_world* world, tw__sight_check* check, bool is_blocked, uint64_t stamp) {
    double from[3];
    double to[3];
    const bool is_clear = tw__sight_ray_ends(world, check, from, to) && !is_blocked;
    float clarity = 0;
    if (is_clear) {
        clarity = world->agents->perception.gas_dims_sight ? tw__gas_transmittance(world, from, to) : 1;
    }
    const float needed = check->query.clarity * (check->query.kind == TW__SIGHT_FLAMES ? FLAME_GLARE : 1);
    take_outcome(world, check, is_clear && clarity >= needed, clarity, stamp);
}

/* A search needs no ray for an enemy at no distance, or for a target that another check is watching. */
static bool search_knows(tw_world* world, tw__sight_check* search) {
    const tw__agent* agent = tw__agent_at(world, search->agent);
    const tw__sight_check* checks = tw__sight_checks_of(world, agent);
    const tw__vec3 way = tw__offset3(subject_of(world, search)->def.position, agent->def.position);
    if (tw__dot3(way, way) == 0) {
        take_outcome(world, search, true, 1, world->step + 1);
        return true;
    }
    for (uint32_t i = 0; search->enemy == agent->def.target && i < agent->check_count; i++) {
        const tw__sight_check* check = &checks[i];
        if (check->query.kind == TW__SIGHT_TARGET && check->is_open && check->held != TW_SIGHT_UNKNOWN &&
            check->query.interval <= search->query.interval && casts_the_same_ray(&check->query, &search->query)) {
            search->is_searching = check->held != TW_SIGHT_VISIBLE;
            return true;
        }
    }
    return false;
}

/* False if the search needs no ray in this step. */
static bool advance_search(tw_world* world, tw__sight_check* check) {
    const bool wants_enemy = check->query.kind == TW__SIGHT_ENEMY;
    check->is_waiting = false;
    if (!(wants_enemy ? tw__next_enemy(world, check) : tw__next_flames(world, check))) {
        end_search_empty(world, check);
        return false;
    }
    check->is_searching = true;
    return !(wants_enemy && search_knows(world, check));
}

void tw__sight_cast(tw_world* world, tw__sight_check* check) {
    double from[3];
    double to[3];
    tw__sight_touch(world, check);
    check->is_stale = false;
    check->due_at = world->step + check->query.interval;
    check->asked_stamp = world->step + 1;
    if ((check->query.kind != TW__SIGHT_TARGET && !advance_search(world, check)) ||
        !tw__sight_ray_ends(world, check, from, to)) {
        return;
    }
    world->agents->stats.rays_last_step++;
    check->cast_stamp = world->step + 1;
    if (world->agents->perception.tracer == TW_TRACER_HOST) {
        check->is_waiting = check->is_searching;
        tw__sight_request(world, check, from, to);
    } else {
        const bool is_blocked = tw__ray_is_blocked(world, from, to, check->query.mask, 0);
        tw__sight_take_result(world, check, is_blocked, world->step + 1);
    }
}
