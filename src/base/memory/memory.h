/* A world's memory: sized blocks that are recycled, growable arrays, and shared blocks that are copied on write.
 * Only the thread that called the library may allocate; tasks never do. */
#ifndef TW_BASE_MEMORY_MEMORY_H
#define TW_BASE_MEMORY_MEMORY_H

#include "base/platform/platform.h"

#include <tinderwild/world.h>

enum { TW__ALIGNMENT = 32, TW__SIZE_CLASSES = 8 * 34 };

typedef struct tw__memory {
    tw_allocate_fn* allocate;
    tw_free_fn* free;
    void* user;
    void* cached[TW__SIZE_CLASSES]; /* a list of freed blocks for each size class */
    uint64_t bytes_in_use;
    uint64_t bytes_cached;
    uint64_t allocations;
    bool rolls_back; /* a rollback frees and allocates the whole state, so large blocks are worth caching too */
} tw__memory;

/* Null hooks mean the C library. */
void tw__memory_init(tw__memory* memory, tw_allocate_fn* allocate, tw_free_fn* release, void* user);
void tw__memory_trim(tw__memory* memory);

/* Blocks are aligned to TW__ALIGNMENT. Null means out of memory. Sizes are 64-bit so that a product cannot wrap. */
void* tw__allocate(tw__memory* memory, uint64_t size);
void* tw__allocate_zeroed(tw__memory* memory, uint64_t size);
void tw__free(tw__memory* memory, void* block, uint64_t size);

/* A growable array. All zeros is an empty one. Growing moves the items. */
#define TW__ARRAY(type)    \
    struct {               \
        type* items;       \
        uint32_t count;    \
        uint32_t capacity; \
    }

typedef TW__ARRAY(uint8_t) tw__bytes;

/* Makes room for `wanted` items in all. False means out of memory, and the array is as it was. */
#define TW__RESERVE(memory, array, wanted) \
    ((uint64_t)(wanted) <= (array)->capacity || tw__array_grow(memory, array, sizeof *(array)->items, wanted))

/* Appends a value, or is false. */
#define TW__PUSH(memory, array, ...)                             \
    (TW__RESERVE(memory, array, (uint64_t)(array)->count + 1) && \
     ((array)->items[(array)->count++] = (__VA_ARGS__), true))

#define TW__ARRAY_FREE(memory, array) tw__array_free(memory, array, sizeof *(array)->items)

bool tw__array_grow(tw__memory* memory, void* array, size_t item_size, uint64_t wanted);
void tw__array_free(tw__memory* memory, void* array, size_t item_size);
bool tw__bytes_append(tw__memory* memory, tw__bytes* bytes, const void* data, uint64_t size);

/* Sits before the data of a shared block. A world and its checkpoints share such a block until one writes to it. */
typedef struct tw__shared_header {
    uint64_t hash; /* 0 until it is worked out */
    uint32_t references;
    uint32_t size;
    uint32_t child_count; /* the data begins with this many pointers to other shared blocks, which it holds */
    uint32_t padding[3];
} tw__shared_header;

static inline tw__shared_header* tw__shared_header_of(const void* data) {
    return (tw__shared_header*)data - 1;
}

static inline uint32_t tw__shared_size(const void* data) {
    return tw__shared_header_of(data)->size;
}

/* Returns zeroed data with one reference, or null. */
void* tw__shared_create(tw__memory* memory, uint64_t size);
/* As tw__shared_create, for a caller that fills all of the data. */
void* tw__shared_allocate(tw__memory* memory, uint64_t size);
void* tw__shared_retain(const void* data);
void tw__shared_release(tw__memory* memory, const void* data);

/* Returns data that is safe to change: the block itself, or a copy that takes over the caller's reference. On null,
 * the caller still holds the original. */
void* tw__shared_write(tw__memory* memory, const void* data);

#endif
