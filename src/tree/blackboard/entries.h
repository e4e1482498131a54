/* Entries: how a slot holds a value, and where a key's slot is. */
#ifndef TW_TREE_BLACKBOARD_ENTRIES_H
#define TW_TREE_BLACKBOARD_ENTRIES_H

#include "tree/blackboard/instances.h"

static inline double tw__entry_slot_number(const tw__entry_slot* slot) {
    double number = 0;
    memcpy(&number, slot->payload, sizeof number);
    return number;
}

/* Sets a slot that is empty or holds no heap, and says whether it has changed. */
static inline bool tw__entry_slot_put(tw__entry_slot* slot, uint32_t type, uint64_t payload, uint32_t step) {
    uint64_t old_payload = 0;
    uint32_t changed_step = 0;
    memcpy(&old_payload, slot->payload, sizeof old_payload);
    memcpy(&changed_step, slot->changed_step, sizeof changed_step);
    const bool has_changed = (old_payload != payload) | (slot->type != type);
    changed_step = has_changed ? step : changed_step;
    memcpy(slot->payload, &payload, sizeof payload);
    memcpy(slot->changed_step, &changed_step, sizeof changed_step);
    slot->type = (uint8_t)type;
    return has_changed;
}

/* Adding 0 turns -0 into 0, so that equal numbers have equal bits. */
static inline uint64_t tw__number_payload(double number) {
    uint64_t payload = 0;
    number += 0.0;
    memcpy(&payload, &number, sizeof payload);
    return payload;
}

/* The world's step count at the slot's last change. */
uint64_t tw__entry_slot_changed_step(const tw_world* world, const tw__entry_slot* slot);

/* A reference to an entry, which may be missing. It lasts until another reference to its blackboard is written. */
typedef struct tw__entry_ref {
    tw__blackboard board;
    tw__entry_slot* slot;        /* null or empty if it is missing */
    const tw__tree_input* input; /* set if the slot is in the agent's block */
    const char* name;            /* without "world.". It is needed only to create the entry. */
    uint64_t hash;
} tw__entry_ref;

static inline uint32_t tw__entry_type(const tw__entry_ref* entry) {
    return entry->slot ? entry->slot->type : TW_VALUE_NONE;
}

static inline bool tw__entry_is_shared(const tw__entry_ref* entry) {
    return entry->board.agent == TW__ABSENT;
}

/* The key without "world.", or null if it is an agent's. */
const char* tw__shared_name(const char* key);

/* The blackboard of an agent, or with TW__ABSENT that of the world. */
static inline tw__blackboard tw__blackboard_of(const tw__trees* trees, uint32_t agent) {
    if (agent == TW__ABSENT) {
        return (tw__blackboard){.store = (tw__entry_store**)&trees->shared, .agent = agent};
    }
    const tw__instance_location* location = &trees->locations.items[agent];
    const tw__tree_instances* instances = tw__instances_at(trees, location->tree);
    uint8_t* block = tw__instance_block(instances, location->block_index);
    return (tw__blackboard){.store = &trees->records.items[agent].store,
                            .slots = (tw__entry_slot*)(block + instances->program->slots_offset),
                            .slot_count = instances->program->slot_count,
                            .agent = agent};
}

/* The entry of a key, given its input in the agent's tree, or null if that tree does not name it. */
static inline tw__entry_ref tw__entry_with_input(const tw__trees* trees, uint32_t agent, const tw__tree_input* input,
                                                 const char* name, uint64_t hash) {
    tw__entry_ref entry = {.board = tw__blackboard_of(trees, agent), .input = input, .name = name, .hash = hash};
    if (input) {
        entry.slot = entry.board.slots + input->slot_index;
    } else {
        tw__extra_entry* extra = tw__entry_store_find(*entry.board.store, hash);
        entry.slot = extra ? &extra->slot : NULL;
    }
    return entry;
}

/* The entries of a blackboard are numbered: first its slots, of which some may be empty, and then its extra entries.
 * The name of an extra entry points into the store. */
uint32_t tw__entry_count(const tw__blackboard* board);
tw__entry_ref tw__entry_at(const tw__trees* trees, const tw__blackboard* board, uint32_t index);

/* Finds an entry of an agent, or with TW__ABSENT of the world, by its name and that name's hash. */
tw__entry_ref tw__find_entry(const tw__trees* trees, uint32_t agent, const char* name, uint64_t hash);

/* Finds an entry by a key as the host writes it: a shared one if it starts with "world.", and else the agent's. */
tw__entry_ref tw__find_entry_by_key(const tw__trees* trees, uint32_t agent, const char* key);

/* The entry of an input. A fact has none, and nor has a missing target. */
tw__entry_ref tw__entry_of(const tw__tick_context* context, const tw__tree_input* input);

/* The value of any input, or false if it has none. */
bool tw__input_read(tw__tick_context* context, const tw__tree_input* input, tw_value* value);

/* Notifies an entry's dependents of a write. `writer` is the agent that wrote it, or null for the host. */
void tw__entry_written(tw_world* world, tw__tick_context* writer, const tw__entry_ref* entry, bool has_changed);

/* Stores a value as tw__entry_set does, and notifies the entry's dependents. */
tw_result tw__entry_write(tw_world* world, tw__tick_context* writer, tw__entry_ref* entry, tw_value* value);

/* The bytes of an entry that has a slot: its range of the heap, or its payload. */
const uint8_t* tw__entry_bytes(const tw__entry_ref* entry, uint32_t* out_size);

/* False if the entry is missing. */
bool tw__entry_read(const tw__entry_ref* entry, tw_value* value);

/* The rest change an entry, and create it if need be. They neither notify nor log, and a failure changes nothing.
 * TW_ERROR_ARGUMENT means that the value does not fit the entry's type. */

/* Converts a valid value to the entry's type and stores it. TW_VALUE_NONE removes the entry. */
tw_result tw__entry_set(tw_world* world, tw__entry_ref* entry, tw_value* value, bool* out_changed);

/* Makes sure that tw__entry_set will succeed with this value, which is not TW_VALUE_NONE. */
tw_result tw__entry_prepare(tw_world* world, tw__entry_ref* entry, tw_value* value);

/* Sets an entry to a queue of valid items, which lie outside its store. */
tw_result tw__queue_set(tw_world* world, tw__entry_ref* entry, const uint8_t* items, uint32_t size);
tw_result tw__queue_push(tw_world* world, tw__entry_ref* entry, const tw_value* item);
tw_result tw__queue_copy(tw_world* world, tw__entry_ref* to, tw__entry_ref* from, bool* out_changed);

/* Takes the first item of a queue. TW_ERROR_NO_MATCH means that it is empty. */
tw_result tw__queue_pop(tw_world* world, tw__entry_ref* entry, tw_value* item);

#endif
