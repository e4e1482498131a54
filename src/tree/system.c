#include "tree/system.h"

#include "tree/objects.h"
#include "tree/script/script.h"

static tw_result create(tw_world* world) {
    tw__trees* trees = tw__allocate_zeroed(tw__memory_of(world), sizeof *trees);
    if (!trees) {
        return tw__out_of_memory(world);
    }
    world->trees = trees;
    trees->bindings_seen = world->host->binding_changes;
    tw__pool_init(&trees->pool, tw__tree_table.name, sizeof(tw__tree_instances));
    tw__bind_leaf_observer(world);
    trees->record_pages.holds_blocks = true;
    tw__instances_init(&trees->treeless, &tw__empty_program);
    tw__events_init(&trees->events, sizeof(tw_action_event));
    return tw__def_init(&tw__tree_settings_table, &trees->settings, sizeof trees->settings);
}

static void destroy(tw_world* world) {
    tw__trees* trees = world->trees;
    tw__memory* memory = tw__memory_of(world);
    if (!trees) {
        return;
    }
    tw__objects_free(world, &tw__tree_table);
    tw__instances_free(memory, &trees->treeless);
    for (uint32_t i = 0; i < trees->records.count; i++) {
        tw__shared_release(memory, trees->records.items[i].store);
    }
    tw__shared_release(memory, trees->shared);
    tw__pages_free(memory, &trees->location_pages);
    tw__pages_free(memory, &trees->record_pages);
    tw__pages_free(memory, &trees->timer_pages);
    tw__pages_free(memory, &trees->hash_pages);
    TW__ARRAY_FREE(memory, &trees->locations);
    TW__ARRAY_FREE(memory, &trees->records);
    TW__ARRAY_FREE(memory, &trees->timers);
    TW__ARRAY_FREE(memory, &trees->groups);
    TW__ARRAY_FREE(memory, &trees->subscriptions);
    TW__ARRAY_FREE(memory, &trees->urgent_keys);
    TW__ARRAY_FREE(memory, &trees->hashes);
    tw__map_free(memory, &trees->subscribed);
    tw__events_free(memory, &trees->events);
    tw__free(memory, trees->stack, TW__SCRIPT_STACK * sizeof *trees->stack);
    tw__free(memory, trees, sizeof *trees);
    world->trees = NULL;
}

static void publish_events(tw_world* world) {
    tw__events_publish(world, &world->trees->events);
}

void tw__trees_add_library(tw_world* world, const tw__node_library* library) {
    if (world->trees->library_count < TW__MAX_LIBRARIES) {
        world->trees->libraries[world->trees->library_count++] = library;
    }
}

static const tw__table* const tables[] = {&tw__tree_table, &tw__tree_settings_table, NULL};

static const tw__call_type* const calls[] = {
    &tw__tree_create_call, &tw__tree_replace_call, &tw__invalidate_call, &tw__set_entry_call,  &tw__push_item_call,
    &tw__set_urgent_call,  &tw__write_column_call, &tw__report_call,     &tw__write_port_call, NULL};

const tw__system tw__trees_system = {
    .name = "trees",
    .tables = tables,
    .calls = calls,
    .create = create,
    .destroy = destroy,
    .transfer_state = tw__trees_transfer_state,
    .transfer_working = tw__trees_transfer_working,
    .rebuild_working = tw__trees_rebuild_working,
    .publish_events = publish_events,
};
