/* Entries: how a cell holds a value, and where a key's cell is. */
#ifndef TW_TREE_CELLS_H
#define TW_TREE_CELLS_H

#include "tree/trees.h"

static inline double tw__cell_number(const tw__cell* cell) {
    double number = 0;
    memcpy(&number, cell->payload, sizeof number);
    return number;
}

static inline bool tw__is_on_heap(uint32_t type) {
    return type == TW_VALUE_VECTOR || type >= TW_VALUE_TEXT;
}

/* Sets a cell that is empty or holds no heap, and says whether it has changed. */
static inline bool tw__cell_put(tw__cell* cell, uint32_t type, uint64_t payload, uint32_t step) {
    uint64_t old_payload = 0;
    uint32_t changed_step = 0;
    memcpy(&old_payload, cell->payload, sizeof old_payload);
    memcpy(&changed_step, cell->changed_step, sizeof changed_step);
    const bool has_changed = (old_payload != payload) | (cell->type != type);
    changed_step = has_changed ? step : changed_step;
    memcpy(cell->payload, &payload, sizeof payload);
    memcpy(cell->changed_step, &changed_step, sizeof changed_step);
    cell->type = (uint8_t)type;
    return has_changed;
}

/* Adding 0 turns -0 into 0, so that equal numbers have equal bits. */
static inline uint64_t tw__number_payload(double number) {
    uint64_t payload = 0;
    number += 0.0;
    memcpy(&payload, &number, sizeof payload);
    return payload;
}

/* The world's step count at the cell's last change. */
uint64_t tw__cell_changed_step(const tw_world* world, const tw__cell* cell);

/* The bytes of a cell's value: its range of the heap, or its payload. They last until the next write to any cell. */
const uint8_t* tw__cell_bytes(const tw__trees* trees, const tw__cell* cell, uint32_t* out_size);

/* Makes sure that writes of this many bytes of heap will succeed. It may move what the cells hold. */
bool tw__heap_reserve(tw_world* world, uint64_t size);

/* Sets a cell to a vector, a text or a queue from bytes outside the heap, or reserved for. False is out of memory. */
bool tw__cell_put_bytes(tw_world* world, tw__cell* cell, uint32_t type, const void* bytes, uint32_t size,
                        bool* out_changed);

void tw__cell_read(const tw__trees* trees, const tw__cell* cell, tw_value* value);
void tw__cell_clear(tw__trees* trees, tw__cell* cell);

/* Converts a valid value to the cell's type and stores it; TW_VALUE_NONE empties the cell. TW_ERROR_ARGUMENT means that
 * it does not convert. Neither these nor the queue's functions log anything. */
tw_result tw__cell_store(tw_world* world, tw__cell* cell, tw_value* value, bool* out_changed);

tw_result tw__queue_push(tw_world* world, tw__cell* cell, const tw_value* item);
bool tw__queue_pop(tw_world* world, tw__cell* cell, tw_value* item);
tw_result tw__queue_copy(tw_world* world, tw__cell* to, const tw__cell* from, bool* out_changed);

/* A cell, with all that is needed to announce a write to it. */
typedef struct tw__entry {
    tw__cell* cell; /* null if there is none */
    const tw__input* input;
    tw__shared_entry* shared;
    uint64_t hash;
} tw__entry;

/* The index of a key's cell among a brood's, or TW__ABSENT. */
uint32_t tw__find_cell(const tw__brood* brood, uint64_t hash);
const tw__input* tw__cell_input(const tw__brood* brood, uint32_t index); /* null for an extra key */
uint64_t tw__cell_hash(const tw__brood* brood, uint32_t index);
const char* tw__cell_name(const tw__brood* brood, uint32_t index);

tw__entry tw__find_own_entry(const tw__mind* mind, uint64_t hash);
tw__entry tw__find_shared_entry(const tw__trees* trees, uint64_t hash);

/* Adds an empty shared entry by its name without "world.". It may move the others. */
tw_result tw__add_shared_entry(tw_world* world, const char* name, tw__entry* out_entry);

/* The entry of an input that is not a fact. A running mind notes that it has read a shared one. */
tw__entry tw__entry_of(const tw__mind* mind, const tw__input* input);

/* Announces a write. `mind` may be null for a shared entry. */
void tw__entry_written(tw_world* world, tw__mind* mind, const tw__entry* entry, bool has_changed);

/* The value of any input, or false if it has none. */
bool tw__input_read(tw__mind* mind, const tw__input* input, tw_value* value);

/* The entry of a writable input, which is added if it is shared and missing. */
tw_result tw__entry_to_write(tw__mind* mind, const tw__input* input, tw__entry* out_entry);

/* Stores a value as tw__cell_store does, and announces it. */
tw_result tw__input_write(tw__mind* mind, const tw__input* input, tw_value* value);

#endif
