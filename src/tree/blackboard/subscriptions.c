/* The readers of shared entries. A write only sets their wake bits, and visits only the groups in which a reader of
 * that key has run since the last write. So a step in which every agent writes one key takes linear time. */
#include "tree/blackboard/wake.h"

static const tw__tree_input* shared_input(const tw__program* program, uint32_t index) {
    return &program->inputs[program->foreign_inputs[program->shared_inputs.first + index]];
}

static tw__subscription* find_subscription(const tw__trees* trees, uint64_t hash) {
    const uint32_t index = tw__map_get(&trees->subscribed, hash);
    return index == TW__ABSENT ? NULL : &trees->subscriptions.items[index];
}

bool tw__index_subscriptions(tw_world* world) {
    tw__trees* trees = world->trees;
    bool is_good = true;
    tw__map_clear(&trees->subscribed);
    for (uint32_t i = 0; is_good && i < trees->subscriptions.count; i++) {
        is_good = tw__map_put(tw__memory_of(world), &trees->subscribed, trees->subscriptions.items[i].hash, i);
    }
    return is_good;
}

static void drop_unused(tw_world* world) {
    tw__trees* trees = world->trees;
    uint32_t work = 0;
    for (uint32_t number = 0; (number = tw__next_tree(trees, number)) != 0;) {
        const tw__program* program = tw__instances_at(trees, number)->program;
        for (uint32_t i = 0; program && i < program->shared_inputs.count; i++, work++) {
            find_subscription(trees, shared_input(program, i)->hash)->is_named = true;
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < trees->subscriptions.count; i++) {
        if (trees->subscriptions.items[i].is_named) {
            trees->subscriptions.items[i].is_named = false;
            trees->subscriptions.items[kept++] = trees->subscriptions.items[i];
        }
    }
    trees->subscriptions.count = kept;
    trees->subscription_limit = kept + work + 64;
    /* The map keeps its capacity, so this cannot fail. */
    tw__index_subscriptions(world);
}

bool tw__subscribe(tw_world* world, const tw__program* program) {
    tw__trees* trees = world->trees;
    const uint32_t count = program->shared_inputs.count;
    if (trees->subscriptions.count > trees->subscription_limit) {
        drop_unused(world);
    }
    if (!TW__RESERVE(tw__memory_of(world), &trees->subscriptions, trees->subscriptions.count + count) ||
        !tw__map_reserve(tw__memory_of(world), &trees->subscribed, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const tw__tree_input* input = shared_input(program, i);
        if (!find_subscription(trees, input->hash)) {
            tw__map_put(tw__memory_of(world), &trees->subscribed, input->hash, trees->subscriptions.count);
            trees->subscriptions.items[trees->subscriptions.count++] = (tw__subscription){.hash = input->hash};
        }
        find_subscription(trees, input->hash)->is_watched |= input->watchers.count > 0;
    }
    return true;
}

static void extend(tw__group_range* range, uint32_t group) {
    range->first = range->first < range->end ? tw__minu(range->first, group) : group;
    range->end = tw__maxu(range->end, group + 1);
}

void tw__listen_to_shared(const tw__tick_context* context) {
    const tw__program* program = context->program;
    tw__wake_group* group = &context->trees->groups.items[context->agent / 64];
    uint64_t seen = 0;
    memcpy(&seen, context->block + program->shared_seen, sizeof seen);
    for (uint32_t i = 0; i < program->shared_inputs.count; i++) {
        const tw__tree_input* input = shared_input(program, i);
        tw__subscription* subscription = find_subscription(context->trees, input->hash);
        if (subscription->changed_at > seen) {
            tw__invalidate_memos(program, input, context->block);
        }
        extend(&subscription->to_wake, context->agent / 64);
        extend(&subscription->to_force, context->agent / 64);
        group->shared_filter |= tw__key_bit(input->hash);
    }
    memcpy(context->block + program->shared_seen, &context->trees->shared_clock, sizeof seen);
}

/* Wakes or forces the readers of a key within a range, and empties the range. */
static void notify_readers(const tw__trees* trees, uint64_t hash, tw__group_range* range, bool forces) {
    uint32_t tree = TW__DETACHED;
    bool reads = false;
    for (uint32_t i = range->first; i < range->end; i++) {
        tw__wake_group* group = &trees->groups.items[i];
        uint64_t* flags = forces ? &group->forced : &group->awake;
        uint64_t candidates = group->shared_filter & tw__key_bit(hash) ? group->reads_shared & ~*flags : 0;
        for (; candidates; candidates &= candidates - 1) {
            const uint32_t index = tw__lowest_bit(candidates);
            if (tree != trees->locations.items[i * 64 + index].tree) {
                tree = trees->locations.items[i * 64 + index].tree;
                reads = tw__find_input(tw__instances_at(trees, tree)->program, TW__INPUT_SHARED_ENTRY, hash) != NULL;
            }
            *flags |= (uint64_t)reads << index;
        }
    }
    *range = (tw__group_range){0};
}

void tw__shared_entry_written(tw__trees* trees, uint64_t hash, bool has_changed) {
    tw__subscription* subscription = find_subscription(trees, hash);
    if (!subscription || (!has_changed && !subscription->is_watched)) {
        return;
    }
    trees->shared_clock++;
    subscription->changed_at = has_changed ? trees->shared_clock : subscription->changed_at;
    notify_readers(trees, hash, &subscription->to_wake, false);
    if (has_changed && tw__is_urgent(trees, TW__INPUT_SHARED_ENTRY, hash)) {
        notify_readers(trees, hash, &subscription->to_force, true);
    }
}
