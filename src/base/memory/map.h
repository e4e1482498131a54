/* Finds an index by a 64-bit key in constant time. All zeros is an empty map. */
#ifndef TW_BASE_MEMORY_MAP_H
#define TW_BASE_MEMORY_MAP_H

#include "base/memory/memory.h"

#define TW__ABSENT UINT32_MAX

typedef struct tw__map_slot {
    uint64_t key;
    uint32_t value; /* 1 more than the index, or 0 in an empty slot */
    uint32_t padding;
} tw__map_slot;

typedef struct tw__map {
    tw__map_slot* slots;
    uint32_t slot_count; /* a power of two, or 0 */
    uint32_t count;
} tw__map;

/* The index, or TW__ABSENT. */
uint32_t tw__map_get(const tw__map* map, uint64_t key);

/* Makes sure that this many puts will succeed. */
bool tw__map_reserve(tw__memory* memory, tw__map* map, uint32_t extra);

/* Adds or replaces. False means out of memory. */
bool tw__map_put(tw__memory* memory, tw__map* map, uint64_t key, uint32_t index);
void tw__map_clear(tw__map* map); /* keeps its capacity */
void tw__map_free(tw__memory* memory, tw__map* map);

#endif
