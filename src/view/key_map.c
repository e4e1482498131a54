#include "view/key_map.h"

#include "base/random.h"

#include <string.h>

enum { LEAST_CAPACITY = 64, MOST_CAPACITY = 1 << 28 };

/* The key's entry, or the empty one where it belongs. */
static tw__key_entry* entry_for(const tw__key_map* map, uint64_t key) {
    const uint32_t mask = map->capacity - 1;
    uint32_t place = (uint32_t)tw__mix(key) & mask;
    while (map->entries[place].key != 0 && map->entries[place].key != key) {
        place = (place + 1) & mask;
    }
    return &map->entries[place];
}

static bool grow(tw__memory* memory, tw__key_map* map) {
    if (map->capacity >= MOST_CAPACITY) {
        return false;
    }
    tw__key_map grown = {.capacity = tw__maxu(2 * map->capacity, LEAST_CAPACITY), .count = map->count};
    grown.entries = tw__allocate_zeroed(memory, (uint64_t)grown.capacity * sizeof *grown.entries);
    if (!grown.entries) {
        return false;
    }
    for (uint32_t place = 0; place < map->capacity; place++) {
        if (map->entries[place].key != 0) {
            *entry_for(&grown, map->entries[place].key) = map->entries[place];
        }
    }
    tw__key_map_free(memory, map);
    *map = grown;
    return true;
}

void tw__key_map_clear(tw__key_map* map) {
    if (map->count > 0) {
        memset(map->entries, 0, map->capacity * sizeof *map->entries);
        map->count = 0;
    }
}

void tw__key_map_free(tw__memory* memory, tw__key_map* map) {
    if (map->entries) {
        tw__free(memory, map->entries, (uint64_t)map->capacity * sizeof *map->entries);
    }
    *map = (tw__key_map){0};
}

uint32_t tw__key_map_find(const tw__key_map* map, uint64_t key) {
    const tw__key_entry* entry = map->count > 0 ? entry_for(map, key) : NULL;
    return entry && entry->key != 0 ? entry->index : TW__NO_INDEX;
}

bool tw__key_map_add(tw__memory* memory, tw__key_map* map, uint64_t key, uint32_t index) {
    if (2 * (map->count + 1) > map->capacity && !grow(memory, map)) {
        return false;
    }
    *entry_for(map, key) = (tw__key_entry){key, index};
    map->count++;
    return true;
}
