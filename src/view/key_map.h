/* A hash map from keys other than 0 to indexes. All zeros is an empty one. */
#ifndef TW_VIEW_KEY_MAP_H
#define TW_VIEW_KEY_MAP_H

#include "base/memory.h"

#define TW__NO_INDEX UINT32_MAX

typedef struct tw__key_entry {
    uint64_t key;
    uint32_t index;
} tw__key_entry;

typedef struct tw__key_map {
    tw__key_entry* entries;
    uint32_t capacity; /* a power of two, at least twice the count */
    uint32_t count;
} tw__key_map;

void tw__key_map_clear(tw__key_map* map);
void tw__key_map_free(tw__memory* memory, tw__key_map* map);

/* The key's index, or TW__NO_INDEX. */
uint32_t tw__key_map_find(const tw__key_map* map, uint64_t key);

/* Adds a key that is not there yet. False means out of memory. */
bool tw__key_map_add(tw__memory* memory, tw__key_map* map, uint64_t key, uint32_t index);

/* The key of a place on a grid, within 2^23 either way. The bits from 48 to 62 are left for the caller. */
static inline uint64_t tw__grid_key(int32_t x, int32_t z) {
    return 1ULL << 63 | (uint64_t)((uint32_t)z & 0xFFFFFF) << 24 | ((uint32_t)x & 0xFFFFFF);
}

#endif
