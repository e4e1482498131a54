/* Finds values by a text in constant time, and lists them in the order they were added. Start it zeroed. */
#ifndef TW_FILES_LOADER_LOOKUP_H
#define TW_FILES_LOADER_LOOKUP_H

#include "files/loader/support.h"

typedef struct tw__lookup_entry {
    const char* key;
    void* value;
} tw__lookup_entry;

typedef struct tw__lookup {
    tw__lookup_entry* entries;
    uint32_t* slots; /* each an entry's index plus 1, or 0 */
    uint32_t count;
    uint32_t slot_count;
    bool ignores_case;
} tw__lookup;

/* Null if there is none. */
void* tw__lookup_get(const tw__lookup* lookup, const char* key);

/* Adds or replaces an entry, whose key must outlast it. False when memory runs out. */
bool tw__lookup_put(tw__lookup* lookup, const char* key, void* value);
void tw__lookup_free(tw__lookup* lookup);

/* FNV-1a, continued from `hash`, which may start at 0. */
uint64_t tw__digest(uint64_t hash, const void* bytes, size_t size);

#endif
