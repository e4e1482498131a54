#include "base/memory/pool.h"

#include "base/math/random.h"

#include <string.h>

enum { LAST_GENERATION = 0xFFFFFF, LONGEST_SEARCH = 1000 };

tw_id tw_id_from_name(const char* name) {
    return name && name[0] ? tw__hash_text(name) | 1ULL << 63 | 1 : 0;
}

void tw__pool_init(tw__pool* pool, const char* name, uint32_t item_size) {
    *pool = (tw__pool){.item_size = item_size, .tag = (uint32_t)(tw__hash_text(name) % 128), .name = name};
}

void tw__pool_init_paged(tw__pool* pool, const char* name, uint32_t item_size) {
    tw__pool_init(pool, name, item_size);
    pool->is_paged = true;
}

void tw__pool_free(tw__memory* memory, tw__pool* pool) {
    TW__ARRAY_FREE(memory, &pool->slots);
    tw__array_free(memory, &pool->items, pool->item_size);
    TW__ARRAY_FREE(memory, &pool->names);
    TW__ARRAY_FREE(memory, &pool->live_sums);
    tw__pages_free(memory, &pool->sum_pages);
    tw__pages_free(memory, &pool->slot_pages);
    tw__pages_free(memory, &pool->item_pages);
    tw__pages_free(memory, &pool->name_pages);
    pool->first_free = 0;
    pool->live_count = 0;
    pool->named_count = 0;
}

/* A key's lowest bit is always set, so it takes no part. */
static uint32_t home_of(const tw__pool* pool, uint32_t name_key) {
    return name_key >> 1 & (pool->names.count - 1);
}

static uint32_t place_after(const tw__pool* pool, uint32_t place) {
    return (place + 1) & (pool->names.count - 1);
}

static void set_name_entry(tw__pool* pool, uint32_t place, uint32_t entry) {
    pool->names.items[place] = entry;
    tw__pages_touch(&pool->name_pages, place);
}

/* An item's hash depends on whether its slot is live, so the two are touched together. */
static void touch_slot(const tw__pool* pool, uint32_t index) {
    tw__pages_touch(&pool->slot_pages, index);
    tw__pool_touch(pool, index);
}

/* Returns how many places it passed. */
static uint32_t insert_name(tw__pool* pool, uint32_t index) {
    uint32_t place = home_of(pool, pool->slots.items[index].name_key);
    uint32_t passed = 0;
    for (; pool->names.items[place] != 0; passed++) {
        place = place_after(pool, place);
    }
    set_name_entry(pool, place, index + 1);
    return passed;
}

/* Moves later entries of the run back into the gap, so that every search still ends at an empty place. */
static void remove_name(tw__pool* pool, uint32_t index) {
    const uint32_t* names = pool->names.items;
    const uint32_t mask = pool->names.count - 1;
    uint32_t gap = home_of(pool, pool->slots.items[index].name_key);
    while (names[gap] != index + 1) {
        gap = place_after(pool, gap);
    }
    for (uint32_t place = place_after(pool, gap); names[place] != 0; place = place_after(pool, place)) {
        const uint32_t home = home_of(pool, pool->slots.items[names[place] - 1].name_key);
        if (((place - home) & mask) >= ((place - gap) & mask)) {
            set_name_entry(pool, gap, names[place]);
            gap = place;
        }
    }
    set_name_entry(pool, gap, 0);
    pool->named_count--;
}

/* Leaves the table empty and at most half full once it has `count` names. If it fails, the table is as it was. */
static bool resize_names(tw__memory* memory, tw__pool* pool, uint32_t count) {
    const uint64_t size = 4ULL << tw__highest_bit(count);
    if (!TW__RESERVE(memory, &pool->names, size)) {
        return false;
    }
    pool->names.count = (uint32_t)size;
    memset(pool->names.items, 0, pool->names.count * sizeof *pool->names.items);
    tw__pages_touch_range(&pool->name_pages, 0, pool->names.count);
    return true;
}

bool tw__pool_name(tw__memory* memory, tw__pool* pool, uint32_t index, uint32_t name_key) {
    if (pool->slots.items[index].name_key != 0) {
        remove_name(pool, index); /* which leaves room for the new one */
        pool->slots.items[index].name_key = 0;
        touch_slot(pool, index);
    }
    if (name_key == 0) {
        return true;
    }
    if (2 * (pool->named_count + 1) > pool->names.count) {
        if (!resize_names(memory, pool, pool->named_count + 1)) {
            return false;
        }
        for (uint32_t other = 0; other < pool->slots.count; other++) {
            if (pool->slots.items[other].name_key != 0) {
                insert_name(pool, other);
            }
        }
    }
    pool->slots.items[index].name_key = name_key;
    touch_slot(pool, index);
    pool->named_count++;
    insert_name(pool, index);
    return true;
}

bool tw__pool_next_named(const tw__pool* pool, uint32_t name_key, uint32_t* probes, uint32_t* out_index) {
    while (pool->named_count > 0) {
        const uint32_t entry = pool->names.items[(home_of(pool, name_key) + (*probes)++) & (pool->names.count - 1)];
        if (entry == 0) {
            break;
        }
        if (pool->slots.items[entry - 1].name_key == name_key) {
            *out_index = entry - 1;
            return true;
        }
    }
    return false;
}

/* Adds to the live count of a slot's run. Entry n, counted from 1, sums the runs up to n,
 * as many as the lowest set bit of n is worth. */
static void count_live(tw__pool* pool, uint32_t index, int32_t change) {
    uint32_t* sums = pool->live_sums.items;
    while (pool->live_sums.count <= index / TW__RUN_SLOTS) {
        const uint32_t entry = ++pool->live_sums.count;
        sums[entry - 1] = 0;
        for (uint32_t width = 1; (entry & width) == 0; width *= 2) {
            sums[entry - 1] += sums[entry - 1 - width];
        }
        tw__pages_touch(&pool->sum_pages, entry - 1);
    }
    for (uint32_t entry = index / TW__RUN_SLOTS + 1; entry <= pool->live_sums.count; entry += entry & (0 - entry)) {
        sums[entry - 1] += (uint32_t)change;
        tw__pages_touch(&pool->sum_pages, entry - 1);
    }
}

uint32_t tw__pool_nth(const tw__pool* pool, uint32_t rank) {
    if (rank >= pool->live_count) {
        return pool->slots.count;
    }
    uint32_t runs = 0;
    for (uint32_t width = 1U << tw__highest_bit(pool->live_sums.count); width > 0; width /= 2) {
        if (runs + width <= pool->live_sums.count && pool->live_sums.items[runs + width - 1] <= rank) {
            runs += width;
            rank -= pool->live_sums.items[runs - 1];
        }
    }
    uint32_t index = runs * TW__RUN_SLOTS;
    while (!tw__pool_is_live(pool, index) || rank-- > 0) {
        index++;
    }
    return index;
}

uint32_t tw__pool_first_from_run(const tw__pool* pool, uint32_t run) {
    uint32_t rank = 0;
    for (uint32_t entry = tw__minu(run, pool->live_sums.count); entry > 0; entry &= entry - 1) {
        rank += pool->live_sums.items[entry - 1];
    }
    return tw__pool_nth(pool, rank);
}

static bool reserve_sums(tw__memory* memory, tw__pool* pool, uint64_t slot_count) {
    return TW__RESERVE(memory, &pool->live_sums, (slot_count + TW__RUN_SLOTS - 1) / TW__RUN_SLOTS);
}

static bool reserve_items(tw__memory* memory, tw__pool* pool, uint64_t wanted) {
    return wanted <= pool->items.capacity || tw__array_grow(memory, &pool->items, pool->item_size, wanted);
}

bool tw__pool_reserve(tw__memory* memory, tw__pool* pool, uint32_t extra) {
    const uint64_t wanted = (uint64_t)pool->live_count + extra;
    return TW__RESERVE(memory, &pool->slots, wanted) && reserve_items(memory, pool, wanted) &&
           reserve_sums(memory, pool, wanted);
}

tw_id tw__pool_add(tw__memory* memory, tw__pool* pool) {
    if (!tw__pool_reserve(memory, pool, 1)) {
        return 0;
    }
    if (pool->first_free == 0) {
        pool->slots.items[pool->slots.count++] = (tw__slot){.generation = 1};
        pool->items.count = pool->slots.count;
        pool->first_free = pool->slots.count;
    }
    const uint32_t index = pool->first_free - 1;
    pool->first_free = pool->slots.items[index].next_free;
    pool->slots.items[index].next_free = TW__SLOT_LIVE;
    pool->live_count++;
    count_live(pool, index, 1);
    touch_slot(pool, index);
    memset(tw__pool_at(pool, index), 0, pool->item_size);
    return tw__pool_id(pool, index);
}

static void release_slot(tw__pool* pool, uint32_t index) {
    if (pool->slots.items[index].name_key != 0) {
        remove_name(pool, index);
    }
    pool->slots.items[index].next_free = pool->first_free;
    pool->slots.items[index].name_key = 0;
    pool->first_free = index + 1;
    pool->live_count--;
    count_live(pool, index, -1);
    touch_slot(pool, index);
}

void tw__pool_undo_add(tw__pool* pool, tw_id id, uint32_t slot_count) {
    release_slot(pool, tw__id_index(id));
    if (pool->slots.count > slot_count) {
        pool->slots.count = slot_count;
        pool->items.count = slot_count;
        pool->first_free = 0;
    }
}

void tw__pool_remove(tw__pool* pool, uint32_t index) {
    pool->slots.items[index].generation = pool->slots.items[index].generation % LAST_GENERATION + 1;
    release_slot(pool, index);
}

/* The free list must pass through every slot that is not live, once. */
static bool slots_are_sound(const tw__pool* pool) {
    uint32_t live = 0;
    for (uint32_t i = 0; i < pool->slots.count; i++) {
        const tw__slot* slot = &pool->slots.items[i];
        live += slot->next_free == TW__SLOT_LIVE;
        if (slot->generation - 1 >= LAST_GENERATION || (slot->next_free != TW__SLOT_LIVE && slot->name_key != 0)) {
            return false;
        }
    }
    uint32_t link = pool->first_free;
    for (uint32_t left = pool->slots.count - live; left > 0; left--) {
        if (link - 1 >= pool->slots.count) {
            return false;
        }
        link = pool->slots.items[link - 1].next_free;
    }
    return link == 0 && live == pool->live_count;
}

static void index_loaded_names(tw__archive* archive, tw__pool* pool) {
    for (uint32_t index = 0; index < pool->slots.count; index++) {
        pool->named_count += pool->slots.items[index].name_key != 0;
    }
    if (pool->named_count == 0 || !tw__archive_ok(archive)) {
        return;
    }
    tw__archive_allocated(archive, resize_names(tw__memory_of(archive->world), pool, pool->named_count));
    for (uint32_t index = 0; index < pool->slots.count && tw__archive_ok(archive); index++) {
        if (pool->slots.items[index].name_key != 0) {
            tw__archive_require(archive, insert_name(pool, index) < LONGEST_SEARCH, "its names repeat");
        }
    }
}

static void count_loaded_slots(tw__archive* archive, tw__pool* pool) {
    if (tw__archive_ok(archive) &&
        tw__archive_allocated(archive, reserve_sums(tw__memory_of(archive->world), pool, pool->slots.count))) {
        for (uint32_t index = 0; index < pool->slots.count; index++) {
            count_live(pool, index, tw__pool_is_live(pool, index));
        }
    }
}

static void transfer_column(tw__archive* archive, const tw__pool* pool, tw__paged column) {
    if (pool->is_paged) {
        tw__archive_paged(archive, column, NULL);
    } else {
        tw__archive_array(archive, column.array, column.item_size, NULL);
    }
}

static void transfer_slots(tw__archive* archive, tw__pool* pool, uint32_t limit) {
    transfer_column(archive, pool, TW__PAGED(&pool->slots, &pool->slot_pages));
    tw__archive_u32(archive, &pool->first_free);
    tw__archive_u32(archive, &pool->live_count);
    if (tw__archive_is_checkpoint(archive)) {
        transfer_column(archive, pool, TW__PAGED(&pool->names, &pool->name_pages));
        tw__archive_u32(archive, &pool->named_count);
        transfer_column(archive, pool, TW__PAGED(&pool->live_sums, &pool->sum_pages));
    }
    if (tw__archive_checks(archive)) {
        tw__archive_require(archive, pool->slots.count <= limit && slots_are_sound(pool), "its ids do not add up");
        index_loaded_names(archive, pool);
        count_loaded_slots(archive, pool);
    }
}

/* The arrays may be on loan from another state, so they are not freed. */
static void empty_if_load_failed(const tw__archive* archive, tw__pool* pool) {
    if (tw__archive_loads(archive) && !tw__archive_ok(archive)) {
        pool->slots.count = 0;
        pool->live_count = 0;
        pool->named_count = 0;
    }
}

void tw__archive_pool_ids(tw__archive* archive, tw__pool* pool, uint32_t limit) {
    transfer_slots(archive, pool, limit);
    if (!tw__archive_loads(archive)) {
        return;
    }
    if (tw__archive_ok(archive)) {
        tw__archive_allocated(archive, reserve_items(tw__memory_of(archive->world), pool, pool->slots.count));
    }
    empty_if_load_failed(archive, pool);
    pool->items.count = pool->slots.count;
    if (pool->slots.count > 0) {
        memset(pool->items.items, 0, (size_t)pool->slots.count * pool->item_size);
    }
}

typedef struct live_items {
    const tw__pool* pool;
    tw__item_fn* transfer;
    const void* user;
} live_items;

static void hash_if_live(tw__archive* archive, const void* user, uint32_t index) {
    const live_items* items = user;
    if (tw__pool_is_live(items->pool, index)) {
        items->transfer(archive, items->user, index);
    }
}

void tw__archive_pool_with(tw__archive* archive, tw__pool* pool, uint32_t limit, tw__item_fn* transfer,
                           const void* user) {
    const tw__paged items = {&pool->items, pool->item_size, &pool->item_pages, pool->name};
    if (tw__archive_is_checkpoint(archive)) {
        transfer_slots(archive, pool, limit);
        transfer_column(archive, pool, items);
        empty_if_load_failed(archive, pool);
    } else if (tw__archive_hashes(archive) && pool->is_paged) {
        transfer_slots(archive, pool, limit);
        tw__archive_page_hashes(archive, items, hash_if_live, &(live_items){pool, transfer, user});
    } else {
        tw__archive_pool_ids(archive, pool, limit);
        TW__POOL_EACH (pool, index) {
            if (tw__archive_ok(archive)) {
                transfer(archive, user, index);
            }
        }
    }
}

typedef struct plain_items {
    const tw__pool* pool;
    tw__transfer_fn* transfer;
} plain_items;

static void transfer_plain_item(tw__archive* archive, const void* user, uint32_t index) {
    const plain_items* items = user;
    items->transfer(archive, tw__pool_at(items->pool, index));
}

void tw__archive_pool(tw__archive* archive, tw__pool* pool, uint32_t limit, tw__transfer_fn* transfer) {
    tw__archive_pool_with(archive, pool, limit, transfer_plain_item, &(plain_items){pool, transfer});
}
