#include "agent/system.h"

#include "agent/body/body.h"
#include "agent/senses/sight.h"
#include "space/ground/changes.h"
#include "space/objects/presence.h"

static tw_result create(tw_world* world) {
    tw__agents* agents = tw__allocate_zeroed(tw__memory_of(world), sizeof *agents);
    world->agents = agents;
    if (!agents) {
        return tw__out_of_memory(world);
    }
    tw__pool_init(&agents->pool, "agent", sizeof(tw__agent));
    tw__pool_init(&agents->focuses, "focus", sizeof(tw_focus_def));
    tw__events_init(&agents->events, sizeof(tw_agent_event));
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
    TW__ARRAY_FREE(memory, &sight->answers);
    TW__ARRAY_FREE(memory, &sight->enemies);
    TW__ARRAY_FREE(memory, &sight->buckets);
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
    TW__ARRAY_FREE(memory, &agents->due);
    TW__ARRAY_FREE(memory, &agents->created);
    tw__free(memory, agents, sizeof *agents);
    world->agents = NULL;
}

static void ground_changed(tw_world* world, const tw__ground_change* change) {
    if (change->kind != TW__GROUND_RAISED && change->kind != TW__GROUND_REDEFINED) {
        return;
    }
    TW__POOL_EACH (&world->agents->pool, index) {
        tw__agent* agent = tw__agent_at(world, index);
        const double* position = agent->def.position;
        if (agent->def.movement == TW_MOVEMENT_BUILT_IN &&
            position[1] != tw__agent_ground_height(world, &agent->def, position[0], position[2])) {
            tw__agent_settle(world, agent);
        }
    }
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

/* A load leaves every agent unplanned, so there is no working state to rebuild. */
const tw__system tw__agents_system = {
    .name = "agents",
    .tables = tables,
    .calls = calls,
    .create = create,
    .destroy = destroy,
    .transfer_state = tw__archive_agents,
    .transfer_working = tw__archive_agents_working,
    .ground_changed = ground_changed,
    .publish_events = publish_events,
};

void tw__agents_announce(tw_world* world) {
    tw__presences_clear(world);
    if (!world->agents->perception.affects_flocks) {
        return;
    }
    TW__AGENTS_EACH (world, TW__AGENTS_PRESENT, agent) {
        const tw_agent_def* def = &agent->def;
        const tw__presence presence = {
            .position = {def->position[0], def->position[1], def->position[2]},
            .owner = tw__agent_id(world, agent),
            .radius = def->presence_radius,
            .strength = def->presence_strength,
            .mask = def->presence_mask,
            .attracts = def->presence == TW_PRESENCE_ATTRACTOR,
        };
        if (!tw__presence_add(world, &presence)) {
            tw__defer_work(world);
        }
    }
}

void tw__agents_step(tw_world* world) {
    world->agents->are_poses_fixed = true;
    tw__agents_follow_targets(world);
    tw__sight_step(world);
    tw__agents_sample_fields(world);
    tw__agents_update_orders(world);
    tw__trees_tick(world, tw__agents_due(world));
    world->agents->are_poses_fixed = false;
    tw__agents_move(world);
}

void tw__agents_after_step(tw_world* world) {
    tw__sight_run_hook(world);
}
