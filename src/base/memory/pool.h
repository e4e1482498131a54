/* Items behind generational ids. An id is a 32-bit index, a 24-bit generation, and a 7-bit tag of the pool's name that
 * catches an id of the wrong kind. The top bit marks an id that stands for a name. Adding moves the items. */
#ifndef TW_BASE_MEMORY_POOL_H
#define TW_BASE_MEMORY_POOL_H

#include "base/memory/pages.h"

#define TW__SLOT_LIVE UINT32_MAX

enum { TW__RUN_SLOTS = 64 };

typedef struct tw__slot {
    uint32_t generation;
    uint32_t next_free; /* 1 + the next free index, 0 at the list's end, or TW__SLOT_LIVE */
    uint32_t name_key;  /* low bits of the name's id, to find it quickly; 0 if it has none */
} tw__slot;

typedef struct tw__pool {
    TW__ARRAY(tw__slot) slots;
    tw__bytes items; /* counted in items, not bytes */
    uint32_t item_size;
    uint32_t tag;
    uint32_t first_free;
    uint32_t live_count;
    TW__ARRAY(uint32_t) names; /* 1 + the index of each named slot, in a hash table whose size is a power of 2 */
    uint32_t named_count;
    TW__ARRAY(uint32_t) live_sums; /* a Fenwick tree of the live count of each run of slots */
    const char* name;
    bool is_paged;
    tw__pages slot_pages;
    tw__pages item_pages;
    tw__pages name_pages;
    tw__pages sum_pages;
} tw__pool;

/* `item_size` may be 0, for ids whose data lives in columns elsewhere. */
void tw__pool_init(tw__pool* pool, const char* name, uint32_t item_size);

/* A pool whose checkpoints and hash cost what has changed; see pages.h. Its table must have no `release`. An item is
 * touched for you when it is added or removed, when its definition is set, and when a call takes it as an argument or
 * destroys it. Touch it yourself for any other write. */
void tw__pool_init_paged(tw__pool* pool, const char* name, uint32_t item_size);
void tw__pool_free(tw__memory* memory, tw__pool* pool);

/* Makes sure that this many adds will succeed. */
bool tw__pool_reserve(tw__memory* memory, tw__pool* pool, uint32_t extra);

/* Adds a zeroed item and returns its id, or 0 if out of memory. */
tw_id tw__pool_add(tw__memory* memory, tw__pool* pool);

/* Takes back the latest add, so that a failed call leaves no trace. `slot_count` is from before it. */
void tw__pool_undo_add(tw__pool* pool, tw_id id, uint32_t slot_count);
void tw__pool_remove(tw__pool* pool, uint32_t index);

/* Gives a live slot the key of its name in place of any that it had, or none for 0. False means out of memory. */
bool tw__pool_name(tw__memory* memory, tw__pool* pool, uint32_t index, uint32_t name_key);

/* Gives the slots that have a key, one for each call. `probes` starts at 0. False after the last. */
bool tw__pool_next_named(const tw__pool* pool, uint32_t name_key, uint32_t* probes, uint32_t* out_index);

static inline uint32_t tw__id_index(tw_id id) {
    return (uint32_t)id;
}

static inline bool tw__id_is_name(tw_id id) {
    return id >> 63;
}

static inline bool tw__pool_is_live(const tw__pool* pool, uint32_t index) {
    return index < pool->slots.count && pool->slots.items[index].next_free == TW__SLOT_LIVE;
}

static inline tw_id tw__pool_id(const tw__pool* pool, uint32_t index) {
    return (uint64_t)(pool->tag << 24 | pool->slots.items[index].generation) << 32 | index;
}

static inline bool tw__pool_has(const tw__pool* pool, tw_id id) {
    return tw__pool_is_live(pool, tw__id_index(id)) && tw__pool_id(pool, tw__id_index(id)) == id;
}

static inline void* tw__pool_at(const tw__pool* pool, uint32_t index) {
    return pool->items.items + (size_t)index * pool->item_size;
}

static inline void tw__pool_touch(const tw__pool* pool, uint32_t index) {
    tw__pages_touch(&pool->item_pages, index);
}

/* The item, touched. */
static inline void* tw__pool_write(const tw__pool* pool, uint32_t index) {
    tw__pool_touch(pool, index);
    return tw__pool_at(pool, index);
}

/* The item, or null if the id is stale. */
static inline void* tw__pool_get(const tw__pool* pool, tw_id id) {
    return tw__pool_has(pool, id) ? tw__pool_at(pool, tw__id_index(id)) : NULL;
}

/* The index of the live slot that has `rank` live ones before it, or the slot count. */
uint32_t tw__pool_nth(const tw__pool* pool, uint32_t rank);

/* The first live index in a run of slots or after it, or the slot count. */
uint32_t tw__pool_first_from_run(const tw__pool* pool, uint32_t run);

/* The first live index at or after `index`, or the slot count. It jumps over long stretches of free slots. */
static inline uint32_t tw__pool_next(const tw__pool* pool, uint32_t index) {
    while (index < pool->slots.count && pool->slots.items[index].next_free != TW__SLOT_LIVE) {
        if (++index % TW__RUN_SLOTS == 0) {
            return tw__pool_first_from_run(pool, index / TW__RUN_SLOTS);
        }
    }
    return index;
}

/* Loops over the live indexes in order. Removing inside the loop is safe. */
#define TW__POOL_EACH(pool, index)                                               \
    for (uint32_t index = tw__pool_next(pool, 0); (index) < (pool)->slots.count; \
         (index) = tw__pool_next(pool, (index) + 1))

/* The ids alone. A load leaves every item zeroed. */
void tw__archive_pool_ids(tw__archive* archive, tw__pool* pool, uint32_t limit);

/* The ids and items that own no memory, which a checkpoint copies as bytes. */
void tw__archive_pool(tw__archive* archive, tw__pool* pool, uint32_t limit, tw__transfer_fn* transfer);

/* As tw__archive_pool, with a function that gets `user` and the index of each live item. */
void tw__archive_pool_with(tw__archive* archive, tw__pool* pool, uint32_t limit, tw__item_fn* transfer,
                           const void* user);

#endif
