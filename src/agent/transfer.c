/* Saving, loading and hashing agents. A checkpoint copies the pages that changed; a snapshot goes field by field. */
#include "agent/body/body.h"
#include "agent/senses/sight.h"
#include "space/query/water.h"

static void transfer_below(tw__archive* archive, uint32_t* value, uint32_t limit) {
    tw__archive_u32(archive, value);
    if (*value >= limit) {
        tw__archive_require(archive, false, "a choice or a count is out of range");
        *value = 0;
    }
}

static void transfer_amount(tw__archive* archive, float* value, double limit) {
    tw__archive_floats(archive, value, 1, (float)limit);
    tw__archive_require(archive, *value >= 0, "an amount is below 0");
}

static void transfer_stamp(tw__archive* archive, uint64_t* stamp, uint64_t most_ahead) {
    tw__archive_u64(archive, stamp);
    tw__archive_require(archive, *stamp <= archive->world->step + most_ahead, "something happened in the future");
}

static void transfer_position(tw__archive* archive, double position[3]) {
    tw__archive_doubles(archive, position, 3, TW__REACH);
}

static void transfer_heading(tw__archive* archive, float* heading) {
    tw__archive_floats(archive, heading, 1, (float)TW__PI);
}

static void transfer_order(tw__archive* archive, tw__order* order) {
    transfer_below(archive, &order->status, TW__ORDER_FAILED + 1);
    tw__archive_u32(archive, &order->node);
    transfer_below(archive, &order->goal, TW__GOAL_FLAMES + 1);
    transfer_amount(archive, &order->tolerance, TW__MAX_SIGHT_RANGE);
}

static void transfer_walk(tw__archive* archive, tw__walk_order* walk) {
    transfer_order(archive, &walk->order);
    transfer_position(archive, walk->point);
    transfer_amount(archive, &walk->speed, 100);
    transfer_amount(archive, &walk->search_range, TW__MAX_SIGHT_RANGE);
    tw__archive_u32(archive, &walk->steps);
    transfer_position(archive, walk->blocked_at);
    tw__archive_u32(archive, &walk->detour_steps);
    tw__archive_u32(archive, &walk->clear_steps);
    tw__archive_i32(archive, &walk->side);
    tw__archive_require(archive, walk->side >= -1 && walk->side <= 1, "a detour has no side");
    tw__archive_i32(archive, &walk->bearing);
    tw__archive_require(archive, walk->bearing >= 0 && walk->bearing < 16, "a detour has no bearing");
}

static void transfer_agent(tw__archive* archive, void* item) {
    tw__agent* agent = item;
    transfer_stamp(archive, &agent->moved_stamp, 1);
    transfer_stamp(archive, &agent->teleported_stamp, 1);
    transfer_position(archive, agent->home);
    transfer_position(archive, agent->previous);
    transfer_heading(archive, &agent->previous_heading);
    transfer_stamp(archive, &agent->previous_stamp, 1);
    transfer_walk(archive, &agent->walk);
    transfer_order(archive, &agent->turn.order);
    transfer_heading(archive, &agent->turn.heading);
    transfer_stamp(archive, &agent->targeted_at, 0);
    transfer_stamp(archive, &agent->seen_stamp, 0);
    transfer_position(archive, agent->seen_position);
    tw__archive_bool(archive, &agent->has_contact);
    tw__archive_bool(archive, &agent->remembers);
    tw__archive_bool(archive, &agent->is_alarmed);
    if (archive->version >= 2) {
        tw__archive_bool(archive, &agent->is_wading_out);
        transfer_position(archive, agent->refuge);
    }
}

/* Checks the loaded agents against the rest of the world, and works out what was not saved. */
static void validate_agents(tw_world* world, tw__archive* archive) {
    const tw__pool* pool = &world->agents->pool;
    if (!tw__archive_allocated(archive, tw__agents_reserve(world, pool->slots.count))) {
        return;
    }
    TW__POOL_EACH (pool, index) {
        tw__agent* agent = tw__agent_at(world, index);
        const tw_id id = tw__pool_id(pool, index);
        if (tw__archive_require(archive, tw__trees_has_agent(world, id, agent->def.tree),
                                "an agent has another tree")) {
            agent->inputs = tw__trees_inputs_used(world, index);
        }
        tw__archive_require(archive, agent->def.target != id, "an agent is its own target");
        tw__archive_require(archive, fabsf(agent->def.heading) <= (float)TW__PI, "a heading is out of range");
        agent->forward = tw__heading_vector(agent->def.heading);
        agent->steepest = tw__rise_over_run(agent->def.max_slope);
        tw__agent_update_sets(world, agent);
    }
}

void tw__archive_agents(tw_world* world, tw__archive* archive) {
    tw__archive_def(archive, &tw__perception_table, &world->agents->perception);
    tw__lift_event_limit(archive, &world->agents->perception.max_events);
    tw__archive_objects(archive, &tw__focus_table, NULL);
    tw__archive_fixed_size_objects(archive, &tw__agent_table, transfer_agent);
    if (tw__archive_checks(archive) && tw__archive_ok(archive)) {
        validate_agents(world, archive);
    }
}

static void transfer_query(tw__archive* archive, tw__sight_query* query) {
    transfer_below(archive, &query->kind, TW__SIGHT_ENEMY + 1);
    transfer_below(archive, &query->interval, tw__sight_steps(archive->world, TW__MAX_SIGHT_INTERVAL) + 1);
    tw__archive_require(archive, query->interval > 0, "a check has no interval");
    tw__archive_u32(archive, &query->mask);
    transfer_amount(archive, &query->range, TW__MAX_SIGHT_RANGE);
    transfer_amount(archive, &query->cone, 2 * TW__PI);
    transfer_amount(archive, &query->eye_height, 100);
    tw__archive_floats(archive, &query->target_height, 1, 100);
    transfer_amount(archive, &query->clarity, 1);
}

static void transfer_check(tw__archive* archive, tw__sight_check* check) {
    transfer_query(archive, &check->query);
    transfer_stamp(archive, &check->due_at, check->query.interval);
    transfer_stamp(archive, &check->valid_from, 0);
    transfer_stamp(archive, &check->asked_stamp, 0);
    transfer_stamp(archive, &check->cast_stamp, 0);
    transfer_stamp(archive, &check->result_stamp, 0);
    transfer_stamp(archive, &check->answer_stamp, 0);
    transfer_amount(archive, &check->clarity, 1);
    tw__archive_u8(archive, &check->held);
    tw__archive_u8(archive, &check->sight);
    tw__archive_require(archive, check->held <= TW_SIGHT_VISIBLE && check->sight <= TW_SIGHT_VISIBLE,
                        "a check has no such result");
    tw__archive_bool(archive, &check->is_open);
    tw__archive_bool(archive, &check->is_blocked);
    tw__archive_bool(archive, &check->is_stale);
    if (check->query.kind != TW__SIGHT_TARGET) {
        tw__archive_bool(archive, &check->is_searching);
        tw__archive_bool(archive, &check->is_waiting);
        tw__archive_u64(archive, &check->candidate);
        tw__archive_u64(archive, &check->enemy);
        transfer_position(archive, check->flames);
        transfer_position(archive, check->seen_flames);
    }
}

static void make_room_for_checks(tw__archive* archive, tw__agent* agent, uint32_t count) {
    tw_world* world = archive->world;
    tw__sight* sight = world->agents->sight;
    if (!tw__archive_allocated(archive,
                               TW__RESERVE(tw__memory_of(world), &sight->checks, sight->checks.count + count))) {
        return;
    }
    agent->first_check = sight->checks.count;
    agent->check_count = count;
    for (uint32_t i = 0; i < count; i++) {
        sight->checks.items[sight->checks.count++] = (tw__sight_check){.agent = tw__agent_index(world, agent)};
    }
    tw__agent_set_member(world, agent, TW__AGENTS_LOOKING, count > 0);
}

static void transfer_senses(tw__archive* archive, uint32_t index) {
    tw_world* world = archive->world;
    tw__agent* agent = tw__agent_at(world, index);
    tw__archive_bool(archive, &agent->reads_level);
    tw__archive_bool(archive, &agent->is_in_gas);
    tw__archive_bool(archive, &agent->sees_flames);
    transfer_amount(archive, &agent->hazard, 1);
    transfer_below(archive, &agent->sight, TW_SIGHT_VISIBLE + 1);
    const uint32_t count = tw__archive_count(archive, agent->check_count, TW_MAX_SIGHT_CHECKS + 2, 64);
    if (tw__archive_loads(archive)) {
        make_room_for_checks(archive, agent, count);
    }
    for (uint32_t i = 0; i < agent->check_count && tw__archive_ok(archive); i++) {
        tw__sight_check* check = &tw__sight_checks_of(world, agent)[i];
        transfer_check(archive, check);
        check->cone_limit = tw__cone_limit((double)check->query.cone);
        tw__archive_require(archive, check->enemy != tw__pool_id(&world->agents->pool, index), "an agent hunts itself");
    }
}

/* The other sets follow from the agents' state. */
static void transfer_sets(tw__archive* archive, const tw__agent* agent) {
    for (uint32_t set = TW__AGENTS_UNSETTLED; set <= TW__AGENTS_WADING; set++) {
        bool is_member = tw__agent_is_member(archive->world, agent, (tw__agent_set)set);
        tw__archive_bool(archive, &is_member);
        tw__agent_set_member(archive->world, agent, (tw__agent_set)set, is_member);
    }
}

void tw__archive_agents_working(tw_world* world, tw__archive* archive) {
    tw__agents* agents = world->agents;
    tw__archive_bytes(archive, &agents->stats, sizeof agents->stats);
    tw__archive_events(archive, &agents->events);
    tw__archive_events(archive, &agents->sight->requests);
    tw__archive_floats(archive, &agents->water_level, 1, -TW__NO_WATER);
    if (tw__archive_is_checkpoint(archive)) {
        TW__ARCHIVE_PAGED(archive, &agents->blocks, &agents->block_pages, NULL);
        tw__archive_bytes(archive, agents->set_sizes, sizeof agents->set_sizes);
        tw__archive_index(archive, &agents->bodies);
        tw__archive_bytes(archive, agents->heights, sizeof agents->heights);
        TW__ARCHIVE_PAGED(archive, &agents->sight->checks, &agents->sight->check_pages, NULL);
        tw__archive_u32(archive, &agents->sight->dropped_checks);
        return;
    }
    TW__POOL_EACH (&agents->pool, index) {
        if (tw__archive_ok(archive)) {
            transfer_senses(archive, index);
            transfer_sets(archive, tw__agent_at(world, index));
        }
    }
}
