#include "space/ground/active_tiles.h"

enum { LEAST_SLOTS = 64 };

void tw__active_tiles_init(tw__active_tiles* set, uint32_t item_size) {
    *set = (tw__active_tiles){.item_size = item_size};
}

void tw__active_tiles_free(tw__memory* memory, tw__active_tiles* set) {
    tw__array_free(memory, &set->items, set->item_size);
    tw__free(memory, set->slots, set->slot_count * sizeof *set->slots);
    tw__active_tiles_init(set, set->item_size);
}

/* The first slot from an item's own on that holds a value. */
static uint32_t* slot_holding(const tw__active_tiles* set, uint32_t index, uint32_t value) {
    uint32_t slot = tw__scatter_tile(*(const tw__tile_address*)tw__active_at(set, index), set->slot_count);
    while (set->slots[slot] != value) {
        slot = (slot + 1) & (set->slot_count - 1);
    }
    return &set->slots[slot];
}

static void enter(tw__active_tiles* set, uint32_t index) {
    *slot_holding(set, index, 0) = index + 1;
}

/* Keeps the table at most a quarter full, since most lookups are for places that hold nothing. */
bool tw__active_reserve(tw__memory* memory, tw__active_tiles* set, uint32_t extra) {
    const uint64_t wanted = (uint64_t)set->items.count + extra;
    if (wanted > INT32_MAX / 8) {
        return false;
    }
    if (4 * wanted > set->slot_count) {
        const uint32_t slot_count = tw__maxu(8U << tw__highest_bit(wanted), LEAST_SLOTS);
        uint32_t* slots = tw__allocate_zeroed(memory, (uint64_t)slot_count * sizeof *slots);
        if (!slots) {
            return false;
        }
        tw__free(memory, set->slots, set->slot_count * sizeof *slots);
        set->slots = slots;
        set->slot_count = slot_count;
        for (uint32_t i = 0; i < set->items.count; i++) {
            enter(set, i);
        }
    }
    return wanted <= set->items.capacity || tw__array_grow(memory, &set->items, set->item_size, wanted);
}

void* tw__active_add(tw__memory* memory, tw__active_tiles* set, tw__tile_address place) {
    if (!tw__active_reserve(memory, set, 1)) {
        return NULL;
    }
    void* item = memset(tw__active_at(set, set->items.count), 0, set->item_size);
    memcpy(item, &place, sizeof place);
    enter(set, set->items.count++);
    return item;
}

void tw__active_remove(tw__active_tiles* set, uint32_t index) {
    const uint32_t wrap = set->slot_count - 1;
    uint32_t slot = (uint32_t)(slot_holding(set, index, index + 1) - set->slots);
    set->slots[slot] = 0;
    /* The entries after it may have been pushed past its slot, and would no longer be found. */
    for (slot = (slot + 1) & wrap; set->slots[slot] != 0; slot = (slot + 1) & wrap) {
        const uint32_t moved = set->slots[slot] - 1;
        set->slots[slot] = 0;
        enter(set, moved);
    }
    const uint32_t last = --set->items.count;
    if (index < last) {
        *slot_holding(set, last, last + 1) = index + 1;
        memcpy(tw__active_at(set, index), tw__active_at(set, last), set->item_size);
    }
}

static bool search_list(const tw__active_tiles* set, uint32_t layers, tw__cell_rect tiles, tw__active_fn* visit,
                        void* user) {
    for (uint32_t i = 0; i < set->items.count; i++) {
        tw__tile_address* item = tw__active_at(set, i);
        if ((layers >> item->layer & 1) && item->x >= tiles.x0 && item->x < tiles.x1 && item->z >= tiles.z0 &&
            item->z < tiles.z1 && visit(user, item)) {
            return true;
        }
    }
    return false;
}

bool tw__active_search(const tw__active_tiles* set, uint32_t layers, tw__cell_rect tiles, tw__active_fn* visit,
                       void* user) {
    if (((int64_t)tiles.x1 - tiles.x0) * ((int64_t)tiles.z1 - tiles.z0) > set->items.count) {
        return search_list(set, layers, tiles, visit, user);
    }
    for (; layers != 0; layers &= layers - 1) {
        for (int32_t z = tiles.z0; z < tiles.z1; z++) {
            for (int32_t x = tiles.x0; x < tiles.x1; x++) {
                void* item = tw__active_find(set, (tw__tile_address){x, z, tw__lowest_bit(layers)});
                if (item && visit(user, item)) {
                    return true;
                }
            }
        }
    }
    return false;
}
