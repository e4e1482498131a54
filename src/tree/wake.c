/* What a change does to those who depend on it: it zeroes their memos, and wakes them if any was set. */
#include "tree/cells.h"

bool tw__is_urgent(const tw__trees* trees, tw__input_kind kind, uint64_t hash) {
    for (uint32_t i = 0; i < trees->urgent_keys.count; i++) {
        if (trees->urgent_keys.items[i] == tw__input_key(kind, hash)) {
            return true;
        }
    }
    return false;
}

static void forget_all(const tw__mind* mind) {
    memset(mind->block + mind->program->memos_offset, 0, mind->program->memo_count);
}

static void wake_afresh(tw_world* world, uint32_t agent) {
    const tw__mind mind = tw__mind_of(world, agent);
    forget_all(&mind);
    tw__wake(world->trees, agent);
}

void tw__trees_force(tw_world* world, uint32_t agent) {
    const tw__mind mind = tw__mind_of(world, agent);
    world->trees->groups.items[agent / 64].forced |= 1ULL << agent % 64;
    forget_all(&mind);
}

uint64_t tw__trees_forced(const tw_world* world, uint32_t word) {
    return word < world->trees->groups.count ? world->trees->groups.items[word].forced : 0;
}

void tw__wake_everyone(tw_world* world) {
    tw__trees* trees = world->trees;
    for (uint32_t agent = 0; agent < trees->members.count; agent++) {
        if (trees->members.items[agent].brood >= TW__FIRST_TREE) {
            wake_afresh(world, agent);
        }
    }
}

void tw__wake_watchers(tw_world* world, uint32_t agent) {
    const tw__ties* ties = world->trees->ties.items;
    for (uint32_t link = ties[agent].first_watcher; link != 0; link = ties[link - 1].next_watcher) {
        wake_afresh(world, link - 1);
    }
}

static void input_written(const tw__mind* mind, const tw__input* input, bool has_changed) {
    const tw__program* program = mind->program;
    bool matters = false;
    for (uint32_t i = 0; i < input->watchers.count; i++) {
        const tw__node* watcher = &program->nodes[program->dependents[input->watchers.first + i]];
        memset(mind->block + watcher->state, 0, watcher->state_size);
        matters |= mind->block[watcher->memo] != 0;
    }
    if ((has_changed && tw__forget(program, input, mind->block)) || matters) {
        tw__wake(mind->trees, mind->agent);
    }
}

static const tw__input* find_input(const tw__program* program, tw__input_kind kind, uint64_t hash) {
    const uint32_t index = tw__map_get(&program->keys, tw__input_key(kind, hash));
    return index != TW__ABSENT && program->inputs[index].kind == kind ? &program->inputs[index] : NULL;
}

void tw__own_entry_written(const tw__mind* mind, const tw__input* input, uint64_t hash, bool has_changed) {
    const tw__trees* trees = mind->trees;
    const bool forces = has_changed && tw__is_urgent(trees, TW__INPUT_OWN, hash);
    if (input) {
        input_written(mind, input, has_changed);
    }
    if (forces) {
        tw__trees_force(mind->world, mind->agent);
    }
    uint32_t link = trees->watcher_count > 0 ? trees->ties.items[mind->agent].first_watcher : 0;
    for (; link != 0; link = trees->ties.items[link - 1].next_watcher) {
        const tw__mind watcher = tw__mind_of(mind->world, link - 1);
        const tw__input* watched = find_input(watcher.program, TW__INPUT_TARGET, hash);
        if (watched) {
            input_written(&watcher, watched, has_changed);
        }
        if (watched && forces) {
            tw__trees_force(mind->world, watcher.agent);
        }
    }
}

static void force_readers(tw_world* world, uint64_t hash) {
    for (uint32_t number = 0; (number = tw__next_brood(world->trees, number)) != 0;) {
        const tw__brood* brood = tw__brood_at(world->trees, number);
        const tw__input* input = find_input(brood->program, TW__INPUT_SHARED, hash);
        for (uint32_t slot = 0; input && slot < brood->blocks.count; slot++) {
            tw__trees_force(world, tw__header_of(tw__block_at(brood, slot))->agent);
        }
    }
}

/* It visits only the groups in which a reader has fallen asleep since, or else a write by every agent in a step would
 * take quadratic time. */
static void wake_readers(tw__trees* trees) {
    for (uint32_t i = trees->first_drowsy; i < trees->drowsy_end; i++) {
        trees->groups.items[i].awake |= trees->groups.items[i].reads_shared;
    }
    trees->first_drowsy = UINT32_MAX;
    trees->drowsy_end = 0;
}

void tw__shared_entry_written(tw_world* world, tw__shared_entry* entry, bool has_changed) {
    tw__trees* trees = world->trees;
    /* Nobody could note that they had read an entry that was not there. */
    const bool is_new = has_changed && entry->changed_at == 0;
    entry->writes += entry->writes == UINT32_MAX ? 2 : 1;
    if (has_changed) {
        entry->changed_at = ++trees->shared_clock;
    }
    if (is_new || entry->is_watched || (has_changed && entry->is_read)) {
        wake_readers(trees);
    }
    if (has_changed && tw__is_urgent(trees, TW__INPUT_SHARED, entry->key.hash)) {
        force_readers(world, entry->key.hash);
    }
}

void tw__catch_up_with_shared(const tw__mind* mind) {
    const tw__program* program = mind->program;
    uint64_t seen = mind->trees->shared_clock;
    if (program->shared_seen) {
        memcpy(&seen, mind->block + program->shared_seen, sizeof seen);
    }
    if (seen == mind->trees->shared_clock) {
        return;
    }
    for (const tw__input* input = program->inputs; input < program->inputs + program->input_count; input++) {
        const tw__shared_entry* entry =
            input->kind == TW__INPUT_SHARED ? tw__find_shared_entry(mind->trees, input->hash).shared : NULL;
        if (entry && entry->changed_at > seen) {
            tw__forget(program, input, mind->block);
        }
    }
    memcpy(mind->block + program->shared_seen, &mind->trees->shared_clock, sizeof seen);
}

void tw__trees_inputs_changed(tw_world* world, uint32_t agent, uint32_t inputs) {
    const tw__mind mind = tw__mind_of(world, agent);
    tw__block_header* header = tw__header_of(mind.block);
    inputs &= header->watched;
    header->watched &= (uint16_t)~inputs;
    header->changed |= (uint16_t)inputs;
    for (; inputs; inputs &= inputs - 1) {
        if (tw__forget(mind.program, &mind.program->inputs[tw__lowest_bit(inputs)], mind.block)) {
            tw__wake(mind.trees, agent);
        }
    }
}

uint32_t tw__trees_inputs_used(const tw_world* world, uint32_t agent) {
    return tw__brood_at(world->trees, world->trees->members.items[agent].brood)->program->outside_inputs;
}

void tw__watch_target(tw__trees* trees, uint32_t agent) {
    tw__member* member = &trees->members.items[agent];
    tw__ties* ties = &trees->ties.items[agent];
    if (!tw__brood_at(trees, member->brood)->program->reads_target || !tw__is_attached(trees, ties->target)) {
        return;
    }
    uint32_t* first = &trees->ties.items[tw__id_index(ties->target)].first_watcher;
    if (*first != 0) {
        trees->ties.items[*first - 1].previous_watcher = agent + 1;
    }
    ties->previous_watcher = 0;
    ties->next_watcher = *first;
    *first = agent + 1;
    member->is_watching = true;
    trees->watcher_count++;
}

void tw__unwatch_target(tw__trees* trees, uint32_t agent) {
    const tw__ties* ties = &trees->ties.items[agent];
    if (!trees->members.items[agent].is_watching) {
        return;
    }
    if (ties->previous_watcher != 0) {
        trees->ties.items[ties->previous_watcher - 1].next_watcher = ties->next_watcher;
    } else {
        trees->ties.items[tw__id_index(ties->target)].first_watcher = ties->next_watcher;
    }
    if (ties->next_watcher != 0) {
        trees->ties.items[ties->next_watcher - 1].previous_watcher = ties->previous_watcher;
    }
    trees->members.items[agent].is_watching = false;
    trees->watcher_count--;
}

void tw__trees_set_target(tw_world* world, uint32_t agent, tw_id target) {
    tw__trees* trees = world->trees;
    if (trees->ties.items[agent].target == target) {
        return;
    }
    tw__unwatch_target(trees, agent);
    trees->ties.items[agent].target = target;
    tw__watch_target(trees, agent);
    const tw__mind mind = tw__mind_of(world, agent);
    for (uint32_t i = 0; mind.program->reads_target && i < mind.program->input_count; i++) {
        if (mind.program->inputs[i].kind == TW__INPUT_TARGET) {
            input_written(&mind, &mind.program->inputs[i], true);
        }
    }
}

void tw__dismiss_watchers(tw_world* world, uint32_t agent) {
    const tw__ties* ties = &world->trees->ties.items[agent];
    while (ties->first_watcher != 0) {
        tw__trees_set_target(world, ties->first_watcher - 1, 0);
    }
}
