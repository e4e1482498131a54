/* Invalidation: a change zeroes the memos that depend on it, and wakes each agent that had one set. */
#include "tree/blackboard/entries.h"

bool tw__is_urgent(const tw__trees* trees, tw__input_kind kind, uint64_t hash) {
    for (uint32_t i = 0; i < trees->urgent_keys.count; i++) {
        if (trees->urgent_keys.items[i] == tw__input_key(kind, hash)) {
            return true;
        }
    }
    return false;
}

static void invalidate_all(const tw__tick_context* context) {
    memset(context->block + context->program->memos_offset, 0, context->program->memo_count);
}

static void invalidate_and_wake(tw_world* world, uint32_t agent) {
    const tw__tick_context context = tw__tick_context_of(world, agent);
    invalidate_all(&context);
    tw__wake_instance(world->trees, agent);
}

void tw__trees_force(tw_world* world, uint32_t agent) {
    const tw__tick_context context = tw__tick_context_of(world, agent);
    world->trees->groups.items[agent / 64].forced |= 1ULL << agent % 64;
    invalidate_all(&context);
}

uint64_t tw__trees_forced(const tw_world* world, uint32_t word) {
    return word < world->trees->groups.count ? world->trees->groups.items[word].forced : 0;
}

void tw__wake_all_instances(tw_world* world) {
    tw__trees* trees = world->trees;
    for (uint32_t agent = 0; agent < trees->locations.count; agent++) {
        if (trees->locations.items[agent].tree >= TW__FIRST_TREE) {
            invalidate_and_wake(world, agent);
        }
    }
}

void tw__wake_watchers(tw_world* world, uint32_t agent) {
    const tw__instance_record* records = world->trees->records.items;
    for (uint32_t link = records[agent].first_watcher; link != 0; link = records[link - 1].next_watcher) {
        invalidate_and_wake(world, link - 1);
    }
}

static void input_written(const tw__tick_context* context, const tw__tree_input* input, bool has_changed) {
    const tw__program* program = context->program;
    bool matters = false;
    for (uint32_t i = 0; i < input->watchers.count; i++) {
        const tw__tree_node* watcher = &program->nodes[program->dependents[input->watchers.first + i]];
        memset(context->block + watcher->state, 0, watcher->state_size);
        matters |= context->block[watcher->memo] != 0;
    }
    if ((has_changed && tw__invalidate_memos(program, input, context->block)) || matters) {
        tw__wake_instance(context->trees, context->agent);
    }
}

static const tw__tree_input* find_input(const tw__program* program, tw__input_kind kind, uint64_t hash) {
    const uint32_t index = tw__map_get(&program->keys, tw__input_key(kind, hash));
    return index != TW__ABSENT && program->inputs[index].kind == kind ? &program->inputs[index] : NULL;
}

void tw__own_entry_written(const tw__tick_context* context, const tw__tree_input* input, uint64_t hash,
                           bool has_changed) {
    const tw__trees* trees = context->trees;
    const bool forces = has_changed && tw__is_urgent(trees, TW__INPUT_OWN_ENTRY, hash);
    if (input) {
        input_written(context, input, has_changed);
    }
    if (forces) {
        tw__trees_force(context->world, context->agent);
    }
    uint32_t link = trees->watcher_count > 0 ? trees->records.items[context->agent].first_watcher : 0;
    for (; link != 0; link = trees->records.items[link - 1].next_watcher) {
        const tw__tick_context watcher = tw__tick_context_of(context->world, link - 1);
        const tw__tree_input* watched = find_input(watcher.program, TW__INPUT_TARGET_ENTRY, hash);
        if (watched) {
            input_written(&watcher, watched, has_changed);
        }
        if (watched && forces) {
            tw__trees_force(context->world, watcher.agent);
        }
    }
}

static void force_readers(tw_world* world, uint64_t hash) {
    for (uint32_t number = 0; (number = tw__next_tree(world->trees, number)) != 0;) {
        const tw__tree_instances* instances = tw__instances_at(world->trees, number);
        const tw__tree_input* input = find_input(instances->program, TW__INPUT_SHARED_ENTRY, hash);
        for (uint32_t block_index = 0; input && block_index < instances->blocks.count; block_index++) {
            tw__trees_force(world, tw__block_header_of(tw__instance_block(instances, block_index))->agent);
        }
    }
}

/* It visits only the groups in which a reader has fallen asleep since, or else a write by every agent in a step would
 * take quadratic time. */
static void wake_readers(tw__trees* trees) {
    for (uint32_t i = trees->first_sleeping; i < trees->sleeping_end; i++) {
        trees->groups.items[i].awake |= trees->groups.items[i].reads_shared;
    }
    trees->first_sleeping = UINT32_MAX;
    trees->sleeping_end = 0;
}

void tw__shared_entry_written(tw_world* world, tw__shared_entry* entry, bool has_changed) {
    tw__trees* trees = world->trees;
    /* Readers of a missing entry could not mark it as read, so its first value always wakes them. */
    const bool is_new = has_changed && entry->changed_at == 0;
    entry->writes += entry->writes == UINT32_MAX ? 2 : 1;
    if (has_changed) {
        entry->changed_at = ++trees->shared_clock;
    }
    if (is_new || entry->is_watched || (has_changed && entry->is_read)) {
        wake_readers(trees);
    }
    if (has_changed && tw__is_urgent(trees, TW__INPUT_SHARED_ENTRY, entry->key.hash)) {
        force_readers(world, entry->key.hash);
    }
}

void tw__sync_shared_entries(const tw__tick_context* context) {
    const tw__program* program = context->program;
    uint64_t seen = context->trees->shared_clock;
    if (program->shared_seen) {
        memcpy(&seen, context->block + program->shared_seen, sizeof seen);
    }
    if (seen == context->trees->shared_clock) {
        return;
    }
    for (const tw__tree_input* input = program->inputs; input < program->inputs + program->input_count; input++) {
        const tw__shared_entry* entry =
            input->kind == TW__INPUT_SHARED_ENTRY ? tw__find_shared_entry(context->trees, input->hash).shared : NULL;
        if (entry && entry->changed_at > seen) {
            tw__invalidate_memos(program, input, context->block);
        }
    }
    memcpy(context->block + program->shared_seen, &context->trees->shared_clock, sizeof seen);
}

void tw__trees_inputs_changed(tw_world* world, uint32_t agent, uint32_t inputs) {
    const tw__tick_context context = tw__tick_context_of(world, agent);
    tw__block_header* header = tw__block_header_of(context.block);
    inputs &= header->watched;
    header->watched &= (uint16_t)~inputs;
    header->changed |= (uint16_t)inputs;
    for (; inputs; inputs &= inputs - 1) {
        if (tw__invalidate_memos(context.program, &context.program->inputs[tw__lowest_bit(inputs)], context.block)) {
            tw__wake_instance(context.trees, agent);
        }
    }
}

uint32_t tw__trees_inputs_used(const tw_world* world, uint32_t agent) {
    return tw__instances_at(world->trees, world->trees->locations.items[agent].tree)->program->outside_inputs;
}

void tw__watch_target(tw__trees* trees, uint32_t agent) {
    tw__instance_location* location = &trees->locations.items[agent];
    tw__instance_record* record = &trees->records.items[agent];
    if (!tw__instances_at(trees, location->tree)->program->reads_target || !tw__is_attached(trees, record->target)) {
        return;
    }
    uint32_t* first = &trees->records.items[tw__id_index(record->target)].first_watcher;
    if (*first != 0) {
        trees->records.items[*first - 1].previous_watcher = agent + 1;
    }
    record->previous_watcher = 0;
    record->next_watcher = *first;
    *first = agent + 1;
    location->is_watching = true;
    trees->watcher_count++;
}

void tw__unwatch_target(tw__trees* trees, uint32_t agent) {
    const tw__instance_record* record = &trees->records.items[agent];
    if (!trees->locations.items[agent].is_watching) {
        return;
    }
    if (record->previous_watcher != 0) {
        trees->records.items[record->previous_watcher - 1].next_watcher = record->next_watcher;
    } else {
        trees->records.items[tw__id_index(record->target)].first_watcher = record->next_watcher;
    }
    if (record->next_watcher != 0) {
        trees->records.items[record->next_watcher - 1].previous_watcher = record->previous_watcher;
    }
    trees->locations.items[agent].is_watching = false;
    trees->watcher_count--;
}

void tw__trees_set_target(tw_world* world, uint32_t agent, tw_id target) {
    tw__trees* trees = world->trees;
    if (trees->records.items[agent].target == target) {
        return;
    }
    tw__unwatch_target(trees, agent);
    trees->records.items[agent].target = target;
    tw__watch_target(trees, agent);
    const tw__tick_context context = tw__tick_context_of(world, agent);
    for (uint32_t i = 0; context.program->reads_target && i < context.program->input_count; i++) {
        if (context.program->inputs[i].kind == TW__INPUT_TARGET_ENTRY) {
            input_written(&context, &context.program->inputs[i], true);
        }
    }
}

void tw__clear_watchers(tw_world* world, uint32_t agent) {
    const tw__instance_record* record = &world->trees->records.items[agent];
    while (record->first_watcher != 0) {
        tw__trees_set_target(world, record->first_watcher - 1, 0);
    }
}
