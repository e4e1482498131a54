/* Telling the agents that depend on an entry that it was written. */
#ifndef TW_TREE_BLACKBOARD_WAKE_H
#define TW_TREE_BLACKBOARD_WAKE_H

#include "tree/blackboard/instances.h"

/* Zeroes the memos that depend on an input, and says whether any was set. */
static inline bool tw__invalidate_memos(const tw__program* program, const tw__tree_input* input, uint8_t* block) {
    const uint32_t* memo = program->dependents + input->memos.first;
    uint32_t any = 0;
    for (const uint32_t* end = memo + input->memos.count; memo < end; memo++) {
        any |= block[*memo];
        block[*memo] = 0;
    }
    return any != 0;
}

static inline void tw__invalidate_all_memos(const tw__tick_context* context) {
    memset(context->block + context->program->memos_offset, 0, context->program->memo_count);
}

/* The index at which a tw__input_key is among the urgent keys, or would be inserted. */
uint32_t tw__urgent_index(const tw__trees* trees, uint64_t key);
bool tw__is_urgent(const tw__trees* trees, tw__input_kind kind, uint64_t hash);

void tw__wake_all_instances(tw_world* world);

/* Notifies an agent, and its watchers, of a write to its entry. `input` is null for an extra entry. */
void tw__own_entry_written(tw_world* world, uint32_t agent, const tw__tree_input* input, uint64_t hash,
                           bool has_changed);

/* Add the agent to its target's list of watchers, if its tree reads the target's entries, and remove it again. */
void tw__watch_target(tw__trees* trees, uint32_t agent);
void tw__unwatch_target(tw__trees* trees, uint32_t agent);
void tw__clear_watchers(tw_world* world, uint32_t agent);

/* Wakes the agents that target this one. Call it when its entries may have changed without a write. */
void tw__wake_watchers(tw_world* world, uint32_t agent);

/* Asks to hear of the next change to the target's entries. */
void tw__listen_to_target(const tw__tick_context* context);

/* Makes a subscription for each shared key of a program that is about to be used. False means out of memory. */
bool tw__subscribe(tw_world* world, const tw__program* program);

/* Fills the map of subscriptions from their array. False means out of memory. */
bool tw__index_subscriptions(tw_world* world);

/* Notifies the readers of a shared key of a write. */
void tw__shared_entry_written(tw__trees* trees, uint64_t hash, bool has_changed);

/* Invalidates the memos that depend on changed shared entries, and asks to hear of their next change. */
void tw__listen_to_shared(const tw__tick_context* context);

/* A write notifies each reader once, and then skips it until it has run again. So an agent calls this before it runs,
 * and after each of its own writes. */
static inline void tw__listen(const tw__tick_context* context) {
    const tw__program* program = context->program;
    if (program->shared_seen &&
        memcmp(context->block + program->shared_seen, &context->trees->shared_clock, sizeof(uint64_t)) != 0) {
        tw__listen_to_shared(context);
    }
    if (program->target_filter) {
        tw__listen_to_target(context);
    }
}

#endif
