#include "files/loader/lookup.h"

#include <stdlib.h>
#include <string.h>

uint64_t tw__digest(uint64_t hash, const void* bytes, size_t size) {
    hash ^= 0xcbf29ce484222325u;
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t*)bytes)[i]) * 0x100000001b3u;
    }
    return hash;
}

/* The slot that holds a key, or the empty one where it would go. */
static uint32_t* find_slot(const tw__lookup* lookup, const char* key) {
    uint64_t hash = 0;
    for (const char* letter = key; *letter; letter++) {
        hash = (hash + (uint8_t)(lookup->ignores_case ? tw__lower(*letter) : *letter)) * 0x9e3779b97f4a7c15u;
        hash ^= hash >> 29;
    }
    for (uint32_t index = (uint32_t)(hash >> 32);; index++) {
        uint32_t* slot = &lookup->slots[index & (lookup->slot_count - 1)];
        const char* held = *slot ? lookup->entries[*slot - 1].key : NULL;
        if (!held || (lookup->ignores_case ? tw__is_same_name(held, key) : strcmp(held, key) == 0)) {
            return slot;
        }
    }
}

void* tw__lookup_get(const tw__lookup* lookup, const char* key) {
    const uint32_t held = lookup->count ? *find_slot(lookup, key) : 0;
    return held ? lookup->entries[held - 1].value : NULL;
}

static bool grow(tw__lookup* lookup) {
    const uint32_t slot_count = lookup->slot_count ? lookup->slot_count * 2 : 16;
    uint32_t* slots = slot_count < (1u << 28) ? calloc(slot_count, sizeof *slots) : NULL;
    tw__lookup_entry* entries = slots ? realloc(lookup->entries, slot_count / 2 * sizeof *entries) : NULL;
    if (!entries) {
        free(slots);
        return false;
    }
    free(lookup->slots);
    lookup->entries = entries;
    lookup->slots = slots;
    lookup->slot_count = slot_count;
    for (uint32_t i = 0; i < lookup->count; i++) {
        *find_slot(lookup, entries[i].key) = i + 1;
    }
    return true;
}

bool tw__lookup_put(tw__lookup* lookup, const char* key, void* value) {
    if (lookup->count >= lookup->slot_count / 2 && !grow(lookup)) {
        return false;
    }
    uint32_t* slot = find_slot(lookup, key);
    *slot = *slot ? *slot : ++lookup->count;
    lookup->entries[*slot - 1] = (tw__lookup_entry){key, value};
    return true;
}

void tw__lookup_free(tw__lookup* lookup) {
    free(lookup->entries);
    free(lookup->slots);
    *lookup = (tw__lookup){.ignores_case = lookup->ignores_case};
}
