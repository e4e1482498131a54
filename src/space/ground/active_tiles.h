/* The tiles in which something goes on: a dense list of items, each found by its place in constant time. Each system
 * that spreads over an area has one or more. The list's order follows from the adds and removes alone. */
#ifndef TW_SPACE_GROUND_ACTIVE_TILES_H
#define TW_SPACE_GROUND_ACTIVE_TILES_H

#include "space/space.h"

/* Every item begins with its place. The tiles may be of any size, and lie off the ground. */
typedef struct tw__tile_address {
    int32_t x, z;
    uint32_t layer;
} tw__tile_address;

typedef struct tw__active_tiles {
    tw__bytes items; /* counted in items; adding and removing move them */
    uint32_t item_size;
    uint32_t slot_count;
    uint32_t* slots; /* a hash table of 1 + an index */
} tw__active_tiles;

void tw__active_tiles_init(tw__active_tiles* set, uint32_t item_size);

/* Leaves it empty and ready for use. */
void tw__active_tiles_free(tw__memory* memory, tw__active_tiles* set);

static inline uint32_t tw__active_count(const tw__active_tiles* set) {
    return set->items.count;
}

static inline void* tw__active_at(const tw__active_tiles* set, uint32_t index) {
    return set->items.items + (size_t)index * set->item_size;
}

/* From 0 to count - 1. The factors are those of Roberts's R2 sequence, so that neighbors are spread evenly, over a hash
 * table or over the steps in which tiles take turns. */
static inline uint32_t tw__scatter_tile(tw__tile_address place, uint32_t count) {
    const uint32_t bits = (uint32_t)place.x * 0xC13FA9A9U + (uint32_t)place.z * 0x91E10DA5U + place.layer * 0x9E3779B9U;
    return (uint32_t)((uint64_t)bits * count >> 32);
}

/* The item, or null. */
static inline void* tw__active_find(const tw__active_tiles* set, tw__tile_address place) {
    if (set->items.count == 0) {
        return NULL;
    }
    uint32_t slot = tw__scatter_tile(place, set->slot_count);
    for (; set->slots[slot] != 0; slot = (slot + 1) & (set->slot_count - 1)) {
        tw__tile_address* item = tw__active_at(set, set->slots[slot] - 1);
        if (item->x == place.x && item->z == place.z && item->layer == place.layer) {
            return item;
        }
    }
    return NULL;
}

/* Makes sure that this many adds will succeed. */
bool tw__active_reserve(tw__memory* memory, tw__active_tiles* set, uint32_t extra);

/* Appends an item for a place that has none, zeroed past its place. Null means out of memory. */
void* tw__active_add(tw__memory* memory, tw__active_tiles* set, tw__tile_address place);

/* The last item takes its index. */
void tw__active_remove(tw__active_tiles* set, uint32_t index);

/* Visits the items of some layers (a bit each) in a rectangle of tiles until `visit` is true, and returns whether it
 * was. It costs the lesser of the rectangle and the list, and the order depends on which that is. */
typedef bool tw__active_fn(void* user, void* item);
bool tw__active_search(const tw__active_tiles* set, uint32_t layers, tw__cell_rect tiles, tw__active_fn* visit,
                       void* user);

#endif
