#include "base/memory/map.h"

#include "base/math/random.h"

#include <string.h>

static tw__map_slot* slot_for(const tw__map* map, uint64_t key) {
    const uint32_t mask = map->slot_count - 1;
    uint32_t at = (uint32_t)tw__mix(key) & mask;
    while (map->slots[at].value != 0 && map->slots[at].key != key) {
        at = (at + 1) & mask;
    }
    return &map->slots[at];
}

uint32_t tw__map_get(const tw__map* map, uint64_t key) {
    return map->slot_count > 0 ? slot_for(map, key)->value - 1 : TW__ABSENT;
}

bool tw__map_reserve(tw__memory* memory, tw__map* map, uint32_t extra) {
    const uint64_t wanted = 2 * ((uint64_t)map->count + extra);
    if (wanted <= map->slot_count) {
        return true;
    }
    tw__map grown = {.slot_count = 16, .count = map->count};
    while (grown.slot_count < wanted) {
        grown.slot_count *= 2;
    }
    grown.slots = tw__allocate_zeroed(memory, (uint64_t)grown.slot_count * sizeof *grown.slots);
    if (!grown.slots) {
        return false;
    }
    for (uint32_t i = 0; i < map->slot_count; i++) {
        if (map->slots[i].value != 0) {
            *slot_for(&grown, map->slots[i].key) = map->slots[i];
        }
    }
    tw__map_free(memory, map);
    *map = grown;
    return true;
}

bool tw__map_put(tw__memory* memory, tw__map* map, uint64_t key, uint32_t index) {
    if (!tw__map_reserve(memory, map, 1)) {
        return false;
    }
    tw__map_slot* slot = slot_for(map, key);
    map->count += slot->value == 0;
    *slot = (tw__map_slot){.key = key, .value = index + 1};
    return true;
}

void tw__map_clear(tw__map* map) {
    if (map->count > 0) {
        memset(map->slots, 0, map->slot_count * sizeof *map->slots);
        map->count = 0;
    }
}

void tw__map_free(tw__memory* memory, tw__map* map) {
    tw__free(memory, map->slots, (uint64_t)map->slot_count * sizeof *map->slots);
    *map = (tw__map){0};
}
