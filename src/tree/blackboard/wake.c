/* Invalidation: a change zeroes the memos that depend on it, and wakes each agent that had one set. */
#include "tree/blackboard/wake.h"

uint32_t tw__urgent_index(const tw__trees* trees, uint64_t key) {
    uint32_t low = 0;
    for (uint32_t high = trees->urgent_keys.count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (trees->urgent_keys.items[middle] < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool tw__is_urgent(const tw__trees* trees, tw__input_kind kind, uint64_t hash) {
    const uint32_t index = tw__urgent_index(trees, tw__input_key(kind, hash));
    return index < trees->urgent_keys.count && trees->urgent_keys.items[index] == tw__input_key(kind, hash);
}

static void invalidate_and_wake(tw_world* world, uint32_t agent) {
    const tw__tick_context context = tw__tick_context_of(world, agent);
    tw__invalidate_all_memos(&context);
    tw__touch_instance(world->trees, agent);
    tw__wake_instance(world->trees, agent);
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
    tw__touch_instance(context->trees, context->agent);
    for (uint32_t i = 0; i < input->watchers.count; i++) {
        const tw__tree_node* watcher = &program->nodes[program->dependents[input->watchers.first + i]];
        memset(context->block + watcher->state, 0, watcher->state_size);
        matters |= context->block[watcher->memo] != 0;
    }
    if ((has_changed && tw__invalidate_memos(program, input, context->block)) || matters) {
        tw__wake_instance(context->trees, context->agent);
    }
}

/* Returns whether any watcher reads another key that has the same bit, which must then stay in the filters. */
static bool notify_watchers(tw_world* world, uint32_t agent, uint64_t hash, bool has_changed, bool forces) {
    const tw__instance_record* records = world->trees->records.items;
    uint32_t others = 0;
    for (uint32_t link = records[agent].first_watcher; link != 0; link = records[link - 1].next_watcher) {
        const tw__tick_context watcher = tw__tick_context_of(world, link - 1);
        const tw__tree_input* watched = tw__find_input(watcher.program, TW__INPUT_TARGET_ENTRY, hash);
        others |= watched ? watcher.program->target_collisions : watcher.program->target_filter;
        if (watched) {
            input_written(&watcher, watched, has_changed);
        }
        if (watched && forces) {
            tw__force_instance(world->trees, watcher.agent);
        }
    }
    return (others & tw__key_bit(hash)) != 0;
}

void tw__own_entry_written(tw_world* world, uint32_t agent, const tw__tree_input* input, uint64_t hash,
                           bool has_changed) {
    const tw__trees* trees = world->trees;
    const bool forces = has_changed && trees->urgent_keys.count > 0 && tw__is_urgent(trees, TW__INPUT_OWN_ENTRY, hash);
    if (input) {
        const tw__tick_context context = tw__tick_context_of(world, agent);
        input_written(&context, input, has_changed);
    }
    if (forces) {
        tw__force_instance(trees, agent);
    }
    if (trees->watcher_count == 0) {
        return;
    }
    tw__instance_record* record = &trees->records.items[agent];
    const uint32_t to_wake = has_changed ? tw__key_bit(hash) : 0;
    const uint32_t to_force = forces ? to_wake : 0;
    const bool has_listeners =
        (record->keys_to_wake & (to_wake | TW__FILTER_UPDATES)) | (record->keys_to_force & to_force);
    if (has_listeners && !notify_watchers(world, agent, hash, has_changed, forces)) {
        record->keys_to_wake &= ~to_wake;
        record->keys_to_force &= ~to_force;
    }
}

void tw__listen_to_target(const tw__tick_context* context) {
    const tw__trees* trees = context->trees;
    const tw__instance_record* own = &trees->records.items[context->agent];
    if (own->previous_watcher == 0) {
        return;
    }
    const uint32_t filter = context->program->target_filter;
    tw__instance_record* target = &trees->records.items[tw__id_index(own->target)];
    if ((target->keys_to_wake & target->keys_to_force & filter) != filter) {
        target->keys_to_wake |= filter;
        target->keys_to_force |= filter;
        tw__touch_instance(trees, tw__id_index(own->target));
    }
}

void tw__trees_inputs_changed(tw_world* world, uint32_t agent, uint32_t inputs) {
    const tw__tick_context context = tw__tick_context_of(world, agent);
    tw__block_header* header = tw__block_header_of(context.block);
    inputs &= header->watched;
    if (inputs == 0) {
        return;
    }
    tw__touch_instance(context.trees, agent);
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

static tw__instance_record* record_to_write(const tw__trees* trees, uint32_t agent) {
    tw__touch_instance(trees, agent);
    return &trees->records.items[agent];
}

void tw__watch_target(tw__trees* trees, uint32_t agent) {
    const uint32_t filter = tw__instances_at(trees, trees->locations.items[agent].tree)->program->target_filter;
    tw__instance_record* record = record_to_write(trees, agent);
    if (filter == 0 || !tw__is_attached(trees, record->target)) {
        return;
    }
    tw__instance_record* target = record_to_write(trees, tw__id_index(record->target));
    if (target->first_watcher != 0) {
        record_to_write(trees, target->first_watcher - 1)->previous_watcher = agent + 1;
    }
    record->previous_watcher = agent + 1;
    record->next_watcher = target->first_watcher;
    target->first_watcher = agent + 1;
    target->keys_to_wake |= filter;
    target->keys_to_force |= filter;
    trees->watcher_count++;
}

void tw__unwatch_target(tw__trees* trees, uint32_t agent) {
    tw__instance_record* record = record_to_write(trees, agent);
    if (record->previous_watcher == 0) {
        return;
    }
    const bool is_first = record->previous_watcher == agent + 1;
    if (is_first) {
        tw__instance_record* target = record_to_write(trees, tw__id_index(record->target));
        target->first_watcher = record->next_watcher;
        target->keys_to_wake = target->first_watcher != 0 ? target->keys_to_wake : 0;
    } else {
        record_to_write(trees, record->previous_watcher - 1)->next_watcher = record->next_watcher;
    }
    if (record->next_watcher != 0) {
        record_to_write(trees, record->next_watcher - 1)->previous_watcher =
            is_first ? record->next_watcher : record->previous_watcher;
    }
    record->previous_watcher = 0;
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
    const tw__program* program = context.program;
    for (uint32_t i = 0; i < program->target_inputs.count; i++) {
        input_written(&context, &program->inputs[program->foreign_inputs[program->target_inputs.first + i]], true);
    }
}

void tw__clear_watchers(tw_world* world, uint32_t agent) {
    const tw__instance_record* record = &world->trees->records.items[agent];
    while (record->first_watcher != 0) {
        tw__trees_set_target(world, record->first_watcher - 1, 0);
    }
}
