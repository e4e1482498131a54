/* Entries: how a slot holds a value, and where a key's slot is. */
#ifndef TW_TREE_BLACKBOARD_ENTRIES_H
#define TW_TREE_BLACKBOARD_ENTRIES_H

#include "tree/blackboard/instances.h"

static inline double tw__slot_number(const tw__entry_slot* slot) {
    double number = 0;
    memcpy(&number, slot->payload, sizeof number);
    return number;
}

static inline bool tw__is_on_heap(uint32_t type) {
    return type == TW_VALUE_VECTOR || type >= TW_VALUE_TEXT;
}

/* Sets a slot that is empty or holds no heap, and says whether it has changed. */
static inline bool tw__slot_put(tw__entry_slot* slot, uint32_t type, uint64_t payload, uint32_t step) {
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
uint64_t tw__slot_changed_step(const tw_world* world, const tw__entry_slot* slot);

/* The bytes of a slot's value: its range of the heap, or its payload. They last until the next write to any slot. */
const uint8_t* tw__slot_bytes(const tw__trees* trees, const tw__entry_slot* slot, uint32_t* out_size);

/* Makes sure that writes of this many bytes of heap will succeed. It may move what the slots hold. */
bool tw__heap_reserve(tw_world* world, uint64_t size);

/* Sets a slot to a vector, a text or a queue and returns false if out of memory. If `bytes` points into the
 * heap, reserve the space first. */
bool tw__slot_put_bytes(tw_world* world, tw__entry_slot* slot, uint32_t type, const void* bytes, uint32_t size,
                        bool* out_changed);

void tw__slot_read(const tw__trees* trees, const tw__entry_slot* slot, tw_value* value);
void tw__slot_clear(tw__trees* trees, tw__entry_slot* slot);

/* Converts a valid value to the slot's type and stores it; TW_VALUE_NONE empties the slot. TW_ERROR_ARGUMENT means that
 * it does not convert. Neither these nor the queue's functions log anything. */
tw_result tw__slot_store(tw_world* world, tw__entry_slot* slot, tw_value* value, bool* out_changed);

tw_result tw__queue_push(tw_world* world, tw__entry_slot* slot, const tw_value* item);
bool tw__queue_pop(tw_world* world, tw__entry_slot* slot, tw_value* item);
tw_result tw__queue_copy(tw_world* world, tw__entry_slot* to, const tw__entry_slot* from, bool* out_changed);

/* A reference to an entry: its slot, and what is needed to notify its dependents of a write. */
typedef struct tw__entry_ref {
    tw__entry_slot* slot; /* null if there is none */
    const tw__tree_input* input;
    tw__shared_entry* shared;
    uint64_t hash;
} tw__entry_ref;

/* The index of a key's slot in a tree's blocks, or TW__ABSENT. */
uint32_t tw__find_slot(const tw__tree_instances* instances, uint64_t hash);
const tw__tree_input* tw__slot_input(const tw__tree_instances* instances, uint32_t index); /* null for an extra key */
uint64_t tw__slot_hash(const tw__tree_instances* instances, uint32_t index);
const char* tw__slot_name(const tw__tree_instances* instances, uint32_t index);

tw__entry_ref tw__find_own_entry(const tw__tick_context* context, uint64_t hash);
tw__entry_ref tw__find_shared_entry(const tw__trees* trees, uint64_t hash);

/* Adds an empty shared entry by its name without "world.". It may move the others. */
tw_result tw__add_shared_entry(tw_world* world, const char* name, tw__entry_ref* out_entry);

/* The entry of an input that is not a fact. During a tick this also marks a shared entry as read. */
tw__entry_ref tw__entry_of(const tw__tick_context* context, const tw__tree_input* input);

/* Notifies the entry's dependents of a write. `context` may be null for a shared entry. */
void tw__entry_written(tw_world* world, tw__tick_context* context, const tw__entry_ref* entry, bool has_changed);

/* The value of any input, or false if it has none. */
bool tw__input_read(tw__tick_context* context, const tw__tree_input* input, tw_value* value);

/* The entry of a writable input, which is added if it is shared and missing. */
tw_result tw__entry_to_write(tw__tick_context* context, const tw__tree_input* input, tw__entry_ref* out_entry);

/* Stores a value as tw__slot_store does, and notifies its dependents. */
tw_result tw__input_write(tw__tick_context* context, const tw__tree_input* input, tw_value* value);

#endif
