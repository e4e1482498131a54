#include "agent/system.h"

#include "agent/body/body.h"
#include "agent/senses/sight.h"
#include "space/query/water.h"

static tw_result create(tw_world* world) {
    tw__agents* agents = tw__allocate_zeroed(tw__memory_of(world), sizeof *agents);
    world->agents = agents;
    if (!agents) {
        return tw__out_of_memory(world);
    }
    tw__pool_init_paged(&agents->pool, "agent", sizeof(tw__agent));
    tw__pool_init(&agents->focuses, "focus", sizeof(tw_focus_def));
    tw__events_init(&agents->events, sizeof(tw_agent_event));
    agents->heights[0] = TW__REACH;
    agents->heights[1] = -TW__REACH;
    agents->water_level = TW__NO_WATER;
    agents->sight = tw__allocate_zeroed(tw__memory_of(world), sizeof *agents->sight);
    if (!agents->sight) {
        return tw__out_of_memory(world);
    }
    tw__events_init(&agents->sight->requests, sizeof(tw_sight_request));
    return tw__def_init(&tw__perception_table, &agents->perception, sizeof agents->perception);
}

static void destroy_sight(tw__memory* memory, tw__sight* sight) {
    TW__ARRAY_FREE(memory, &sight->checks);
    TW__ARRAY_FREE(memory, &sight->keys);
    TW__ARRAY_FREE(memory, &sight->watching);
    TW__ARRAY_FREE(memory, &sight->answers);
    TW__ARRAY_FREE(memory, &sight->piles);
    tw__pages_free(memory, &sight->check_pages);
    tw__events_free(memory, &sight->requests);
    tw__free(memory, sight, sizeof *sight);
}

static void destroy(tw_world* world) {
    tw__memory* memory = tw__memory_of(world);
    tw__agents* agents = world->agents;
    if (!agents) {
        return;
    }
    if (agents->sight) {
        destroy_sight(memory, agents->sight);
    }
    tw__objects_free(world, &tw__agent_table);
    tw__objects_free(world, &tw__focus_table);
    tw__events_free(memory, &agents->events);
    TW__ARRAY_FREE(memory, &agents->blocks);
    tw__pages_free(memory, &agents->block_pages);
    tw__index_free(memory, &agents->bodies);
    tw__index_free(memory, &agents->focus_index);
    TW__ARRAY_FREE(memory, &agents->created);
    tw__free(memory, agents, sizeof *agents);
    world->agents = NULL;
}

/* A load leaves every agent unplanned, which rebuilds its senses. */
static tw_result rebuild_working(tw_world* world) {
    TW__POOL_EACH (&world->agents->pool, index) {
        tw__agent_unsettle(world, tw__agent_at(world, index));
    }
    return TW_OK;
}

static tw_result finish_load(tw_world* world) {
    /* Checked here, since a snapshot without the agents' section never reaches their transfer. */
    if (tw__trees_agent_count(world) != world->agents->pool.live_count) {
        return tw__fail(world, TW_ERROR_DATA, "the agents data is damaged: trees have other agents");
    }
    TW__POOL_EACH (&world->agents->pool, index) {
        tw__agent* agent = tw__agent_at(world, index);
        if (!tw__agent_reserve_presence(world, agent, &agent->def)) {
            return tw__out_of_memory(world);
        }
        tw__agent_set_member(world, agent, TW__AGENTS_PRESENT, agent->presence != 0);
        tw__agent_publish(world, agent);
    }
    return TW_OK;
}

static void publish_events(tw_world* world) {
    tw__events_publish(world, &world->agents->events);
    tw__events_publish(world, &world->agents->sight->requests);
}

static const tw__table* const tables[] = {&tw__agent_table, &tw__perception_table, &tw__focus_table, NULL};

static const tw__call_type* const calls[] = {
    &tw__agent_create_many_call, &tw__agent_spawn_call,    &tw__agent_destroy_many_call,
    &tw__agent_set_target_call,  &tw__agent_teleport_call, &tw__agent_write_poses_call,
    &tw__focus_move_call,        &tw__sight_answer_call,   NULL,
};

const tw__system tw__agents_system = {
    .name = "agents",
    .tables = tables,
    .calls = calls,
    .create = create,
    .destroy = destroy,
    .transfer_state = tw__archive_agents,
    .transfer_working = tw__archive_agents_working,
    .rebuild_working = rebuild_working,
    .finish_load = finish_load,
    .ground_changed = tw__agents_ground_changed,
    .publish_events = publish_events,
};

void tw__agents_step(tw_world* world) {
    tw__agents_make_room(world);
    world->agents->are_poses_fixed = true;
    tw__agents_follow_targets(world);
    tw__sight_step(world);
    tw__agents_sample_fields(world);
    tw__agents_update_orders(world);
    tw__agents_tick(world);
    tw__sight_count_rays(world);
    world->agents->are_poses_fixed = false;
    tw__agents_move(world);
}

void tw__agents_after_step(tw_world* world) {
    tw__sight_run_hook(world);
}
