/* The part of a blackboard whose size varies: the entries that its tree does not name, and a heap for vectors, texts,
 * queues and those entries' keys. Each agent that needs one has its own, and the world has one for shared entries. It
 * is a shared block, so checkpoints hold it without a copy. */
#ifndef TW_TREE_BLACKBOARD_STORE_H
#define TW_TREE_BLACKBOARD_STORE_H

#include "tree/blackboard/program.h"

#include <string.h>

/* An entry that has no slot in its agent's block. They form a chained hash table; links are an index plus 1. */
typedef struct tw__extra_entry {
    uint64_t hash;
    uint32_t name;  /* its offset in the heap */
    uint32_t stamp; /* of a shared entry: which write to any shared entry was its last */
    uint16_t first; /* the head of the bucket that has this index, whatever entry lies here */
    uint16_t next;
    tw__entry_slot slot;
} tw__extra_entry;

typedef struct tw__entry_store {
    uint32_t count;
    uint32_t capacity; /* a power of 2, or 0. The heap follows that many entries. */
    uint32_t heap_size;
    uint32_t heap_capacity;
    tw__extra_entry extras[];
} tw__entry_store;

/* The payload of a slot whose value is on the heap. `spare` bytes after the value are the slot's to grow into. */
typedef struct tw__heap_range {
    uint32_t offset;
    uint16_t size;
    uint16_t spare;
} tw__heap_range;

/* All the entries of one agent, or of the world. */
typedef struct tw__blackboard {
    tw__entry_store** store; /* points to null until one is needed */
    tw__entry_slot* slots;   /* in the agent's block */
    uint32_t slot_count;
    uint32_t agent; /* TW__ABSENT for the world */
} tw__blackboard;

static inline bool tw__is_on_heap(uint32_t type) {
    return type == TW_VALUE_VECTOR || type >= TW_VALUE_TEXT;
}

/* All zeros for a slot that is missing or holds its value itself. */
static inline tw__heap_range tw__heap_range_of(const tw__entry_slot* slot) {
    tw__heap_range range = {0};
    if (slot && tw__is_on_heap(slot->type)) {
        memcpy(&range, slot->payload, sizeof range);
    }
    return range;
}

static inline uint8_t* tw__entry_store_heap(const tw__entry_store* store) {
    return (uint8_t*)(store->extras + store->capacity);
}

/* `store` may be null. */
static inline tw__extra_entry* tw__entry_store_find(tw__entry_store* store, uint64_t hash) {
    uint32_t link = store && store->count > 0 ? store->extras[hash & (store->capacity - 1)].first : 0;
    while (link != 0 && store->extras[link - 1].hash != hash) {
        link = store->extras[link - 1].next;
    }
    return link != 0 ? &store->extras[link - 1] : NULL;
}

/* Makes the store safe to change, with room for more entries and bytes. This may move all that it holds. It fails with
 * TW_ERROR_MEMORY, or with TW_ERROR_LIMIT past TW_MAX_BLACKBOARD_ENTRIES, and logs nothing. */
tw_result tw__entry_store_reserve(tw__memory* memory, const tw__blackboard* board, uint32_t entries, uint64_t bytes);

/* Returns the offset of new bytes on the heap, which must have been reserved. */
uint32_t tw__entry_store_take(tw__entry_store* store, uint32_t size);

/* Adds an empty entry. It and its name with the final zero must have been reserved. */
tw__extra_entry* tw__entry_store_add(tw__entry_store* store, uint64_t hash, const char* name);

/* Removes an entry of a store that is safe to change. The last entry takes its place. */
void tw__entry_store_remove(tw__entry_store* store, tw__extra_entry* extra);

#endif
