/* Values are appended to the heap. When it is full, the live ones are copied into a new store. */
#include "tree/blackboard/store.h"

static uint16_t* bucket_of(tw__entry_store* store, uint64_t hash) {
    return &store->extras[hash & (store->capacity - 1)].first;
}

static void link_entry(tw__entry_store* store, tw__extra_entry* extra) {
    uint16_t* bucket = bucket_of(store, extra->hash);
    extra->next = *bucket;
    *bucket = (uint16_t)(extra - store->extras + 1);
}

static void unlink_entry(tw__entry_store* store, const tw__extra_entry* extra) {
    uint16_t* link = bucket_of(store, extra->hash);
    while (&store->extras[*link - 1] != extra) {
        link = &store->extras[*link - 1].next;
    }
    *link = extra->next;
}

uint32_t tw__entry_store_take(tw__entry_store* store, uint32_t size) {
    store->heap_size += size;
    return store->heap_size - size;
}

tw__extra_entry* tw__entry_store_add(tw__entry_store* store, uint64_t hash, const char* name) {
    const uint32_t size = (uint32_t)strlen(name) + 1;
    tw__extra_entry* extra = &store->extras[store->count++];
    *extra = (tw__extra_entry){.hash = hash, .name = tw__entry_store_take(store, size), .first = extra->first};
    memcpy(tw__entry_store_heap(store) + extra->name, name, size);
    link_entry(store, extra);
    return extra;
}

void tw__entry_store_remove(tw__entry_store* store, tw__extra_entry* extra) {
    const tw__extra_entry* last = &store->extras[--store->count];
    unlink_entry(store, extra);
    if (extra != last) {
        unlink_entry(store, last);
        const uint16_t first = extra->first;
        *extra = *last;
        extra->first = first;
        link_entry(store, extra);
    }
}

static const char* name_at(const tw__entry_store* store, uint32_t index) {
    return (const char*)tw__entry_store_heap(store) + store->extras[index].name;
}

static uint32_t room_of(const tw__entry_slot* slot) {
    const tw__heap_range range = tw__heap_range_of(slot);
    return (uint32_t)range.size + range.spare;
}

static uint64_t live_bytes(const tw__blackboard* board) {
    const tw__entry_store* store = *board->store;
    uint64_t size = 0;
    for (uint32_t i = 0; store && i < board->slot_count; i++) {
        size += room_of(&board->slots[i]);
    }
    for (uint32_t i = 0; store && i < store->count; i++) {
        size += room_of(&store->extras[i].slot) + strlen(name_at(store, i)) + 1;
    }
    return size;
}

static void move_value(tw__entry_slot* slot, const tw__entry_store* from, tw__entry_store* to) {
    if (tw__is_on_heap(slot->type)) {
        tw__heap_range range = tw__heap_range_of(slot);
        const uint8_t* bytes = tw__entry_store_heap(from) + range.offset;
        range.offset = tw__entry_store_take(to, room_of(slot));
        memcpy(tw__entry_store_heap(to) + range.offset, bytes, range.size);
        memcpy(slot->payload, &range, sizeof range);
    }
}

static void move_entries(const tw__blackboard* board, tw__entry_store* to) {
    const tw__entry_store* from = *board->store;
    for (uint32_t i = 0; i < board->slot_count; i++) {
        move_value(&board->slots[i], from, to);
    }
    for (uint32_t i = 0; i < from->count; i++) {
        tw__extra_entry* extra = tw__entry_store_add(to, from->extras[i].hash, name_at(from, i));
        extra->stamp = from->extras[i].stamp;
        extra->slot = from->extras[i].slot;
        move_value(&extra->slot, from, to);
    }
}

static bool rebuild(tw__memory* memory, const tw__blackboard* board, uint32_t count, uint64_t bytes) {
    uint32_t capacity = count > 0;
    while (capacity < count) {
        capacity *= 2;
    }
    /* The slack grows with what a rebuild visits, which amortizes it. */
    const uint64_t needed = live_bytes(board) + bytes;
    const uint64_t heap_capacity = needed + needed / 2 + board->slot_count;
    tw__entry_store* store =
        tw__shared_create(memory, sizeof *store + capacity * sizeof(tw__extra_entry) + heap_capacity);
    if (!store) {
        return false;
    }
    store->capacity = capacity;
    store->heap_capacity = (uint32_t)heap_capacity;
    if (*board->store) {
        move_entries(board, store);
    }
    tw__shared_release(memory, *board->store);
    *board->store = store;
    return true;
}

tw_result tw__entry_store_reserve(tw__memory* memory, const tw__blackboard* board, uint32_t entries, uint64_t bytes) {
    tw__entry_store* store = *board->store;
    const uint32_t count = (store ? store->count : 0) + entries;
    if (count > TW_MAX_BLACKBOARD_ENTRIES) {
        return TW_ERROR_LIMIT;
    }
    if (!store || count > store->capacity || store->heap_size + bytes > store->heap_capacity) {
        return rebuild(memory, board, count, bytes) ? TW_OK : TW_ERROR_MEMORY;
    }
    store = tw__shared_write(memory, store);
    *board->store = store ? store : *board->store;
    return store ? TW_OK : TW_ERROR_MEMORY;
}
