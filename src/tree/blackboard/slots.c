/* Reading and changing the value of one entry. */
#include "tree/blackboard/entries.h"

/* A value as its slot will hold it. */
typedef struct encoded {
    uint32_t type;
    uint32_t size;
    uint8_t bytes[2 * TW_TEXT_SIZE + TW__MAX_ENCODED_BYTES];
} encoded;

uint64_t tw__entry_slot_changed_step(const tw_world* world, const tw__entry_slot* slot) {
    uint32_t low_bits = 0;
    memcpy(&low_bits, slot->changed_step, sizeof low_bits);
    const uint32_t age = (uint32_t)world->step - low_bits;
    return age <= world->step ? world->step - age : 0;
}

const uint8_t* tw__entry_bytes(const tw__entry_ref* entry, uint32_t* out_size) {
    const tw__heap_range range = tw__heap_range_of(entry->slot);
    *out_size = tw__is_on_heap(entry->slot->type) ? range.size : (uint32_t)sizeof entry->slot->payload;
    return range.size > 0 ? tw__entry_store_heap(*entry->board.store) + range.offset : entry->slot->payload;
}

bool tw__entry_read(const tw__entry_ref* entry, tw_value* value) {
    const uint32_t type = tw__entry_type(entry);
    if (type == TW_VALUE_NONE) {
        return false;
    }
    uint32_t size = 0;
    const uint8_t* bytes = tw__entry_bytes(entry, &size);
    if (type == TW_VALUE_QUEUE) {
        uint32_t count = 0;
        for (uint32_t at = 0; at < size; count++) {
            at += tw__tree_value_decode(bytes + at, size - at, value);
        }
        value->count = count;
    } else if (type == TW_VALUE_TEXT) {
        memcpy(value->text, bytes, size);
    } else if (type == TW_VALUE_VECTOR) {
        memcpy(value->vector, bytes, sizeof value->vector);
    } else if (type == TW_VALUE_ID) {
        memcpy(&value->id, bytes, sizeof value->id);
    } else {
        value->number = tw__entry_slot_number(entry->slot);
    }
    value->type = type;
    return true;
}

static void find_again(tw__entry_ref* entry) {
    if (!entry->input) {
        tw__extra_entry* extra = tw__entry_store_find(*entry->board.store, entry->hash);
        entry->slot = extra ? &extra->slot : NULL;
    }
}

static void touch_owner(const tw_world* world, const tw__entry_ref* entry) {
    if (!tw__entry_is_shared(entry)) {
        tw__touch_instance(world->trees, entry->board.agent);
    }
}

/* Readies an entry for a change. It makes room for the entry itself, and for `bytes` more of heap. */
static tw_result reserve(tw_world* world, tw__entry_ref* entry, bool writes_heap, uint32_t bytes) {
    touch_owner(world, entry);
    if (entry->input && !writes_heap) {
        return TW_OK;
    }
    const size_t name_size = entry->slot ? 0 : strlen(entry->name) + 1;
    TW__TRY(tw__entry_store_reserve(tw__memory_of(world), &entry->board, !entry->slot, bytes + name_size));
    find_again(entry);
    return TW_OK;
}

static bool has_room(const tw__entry_slot* slot, uint32_t size) {
    const tw__heap_range range = tw__heap_range_of(slot);
    return size <= (uint32_t)range.size + range.spare;
}

static tw_result reserve_value(tw_world* world, tw__entry_ref* entry, uint32_t type, uint32_t size) {
    const bool is_on_heap = tw__is_on_heap(type);
    return reserve(world, entry, is_on_heap, is_on_heap && !has_room(entry->slot, size) ? size : 0);
}

static void create_if_missing(tw__entry_ref* entry) {
    if (!entry->slot) {
        entry->slot = &tw__entry_store_add(*entry->board.store, entry->hash, entry->name)->slot;
    }
}

static void set_range(const tw_world* world, tw__entry_slot* slot, uint32_t type, tw__heap_range range) {
    const uint32_t step = (uint32_t)world->step;
    memcpy(slot->payload, &range, sizeof range);
    memcpy(slot->changed_step, &step, sizeof step);
    slot->type = (uint8_t)type;
}

/* Stores a value that reserve_value has made room for, and returns whether the entry has changed. */
static bool put(const tw_world* world, tw__entry_ref* entry, uint32_t type, const uint8_t* bytes, uint32_t size) {
    create_if_missing(entry);
    if (!tw__is_on_heap(type)) {
        uint64_t payload = 0;
        memcpy(&payload, bytes, sizeof payload);
        return tw__entry_slot_put(entry->slot, type, payload, (uint32_t)world->step);
    }
    uint8_t* heap = tw__entry_store_heap(*entry->board.store);
    tw__heap_range range = tw__heap_range_of(entry->slot);
    if (entry->slot->type == type && range.size == size && memcmp(heap + range.offset, bytes, size) == 0) {
        return false;
    }
    if (has_room(entry->slot, size)) {
        range.spare = (uint16_t)(range.size + range.spare - size);
    } else {
        range = (tw__heap_range){.offset = tw__entry_store_take(*entry->board.store, size)};
    }
    range.size = (uint16_t)size;
    memmove(heap + range.offset, bytes, size);
    set_range(world, entry->slot, type, range);
    return true;
}

/* The items stay text, and are converted when they are taken. */
static void encode_list(const char* list, encoded* out) {
    tw_value item;
    for (uint32_t offset = 0; tw__list_next(list, &offset, &item);) {
        out->size += tw__tree_value_encode(&item, out->bytes + out->size);
    }
}

static uint64_t payload_of(const tw_value* value) {
    return value->type == TW_VALUE_ID ? value->id : tw__number_payload(value->number);
}

static void encode_value(const tw_value* value, encoded* out) {
    if (value->type == TW_VALUE_VECTOR) {
        const double vector[3] = {value->vector[0] + 0.0, value->vector[1] + 0.0, value->vector[2] + 0.0};
        out->size = sizeof vector;
        memcpy(out->bytes, vector, sizeof vector);
    } else if (value->type == TW_VALUE_TEXT) {
        out->size = (uint32_t)strlen(value->text) + 1;
        memcpy(out->bytes, value->text, out->size);
    } else if (value->type != TW_VALUE_QUEUE) {
        const uint64_t payload = payload_of(value);
        memcpy(out->bytes, &payload, sizeof payload);
    }
}

/* An integer entry that is given a fraction becomes a real one. */
static tw_result encode_and_reserve(tw_world* world, tw__entry_ref* entry, tw_value* value, encoded* out) {
    const uint32_t type = tw__entry_type(entry);
    out->size = 0;
    if (type == TW_VALUE_QUEUE && value->type == TW_VALUE_TEXT) {
        out->type = type;
        encode_list(value->text, out);
    } else if (tw__tree_value_convert(value, type) ||
               (type == TW_VALUE_INTEGER && tw__tree_value_convert(value, TW_VALUE_REAL))) {
        out->type = value->type;
        encode_value(value, out);
    } else {
        return TW_ERROR_ARGUMENT;
    }
    return reserve_value(world, entry, out->type, out->size);
}

/* Most writes replace a value of a fixed size with another of its type, in memory that no checkpoint shares. */
static bool fits_in_place(const tw__entry_ref* entry, uint32_t type) {
    return tw__entry_type(entry) == type && type < TW_VALUE_TEXT &&
           ((entry->input && type != TW_VALUE_VECTOR) || tw__shared_header_of(*entry->board.store)->references == 1);
}

static bool put_in_place(const tw_world* world, tw__entry_ref* entry, const tw_value* value) {
    touch_owner(world, entry);
    if (!entry->input) {
        tw__shared_header_of(*entry->board.store)->hash = 0;
    }
    if (value->type != TW_VALUE_VECTOR) {
        return tw__entry_slot_put(entry->slot, value->type, payload_of(value), (uint32_t)world->step);
    }
    const double vector[3] = {value->vector[0] + 0.0, value->vector[1] + 0.0, value->vector[2] + 0.0};
    const tw__heap_range range = tw__heap_range_of(entry->slot);
    uint8_t* bytes = tw__entry_store_heap(*entry->board.store) + range.offset;
    if (memcmp(bytes, (const uint8_t*)vector, sizeof vector) == 0) {
        return false;
    }
    memcpy(bytes, vector, sizeof vector);
    set_range(world, entry->slot, TW_VALUE_VECTOR, range);
    return true;
}

tw_result tw__entry_prepare(tw_world* world, tw__entry_ref* entry, tw_value* value) {
    encoded unused;
    return fits_in_place(entry, value->type) ? TW_OK : encode_and_reserve(world, entry, value, &unused);
}

static tw_result remove_entry(tw_world* world, tw__entry_ref* entry) {
    TW__TRY(reserve(world, entry, false, 0));
    if (entry->input) {
        *entry->slot = (tw__entry_slot){0};
    } else {
        tw__entry_store_remove(*entry->board.store, tw__entry_store_find(*entry->board.store, entry->hash));
        entry->slot = NULL;
    }
    return TW_OK;
}

tw_result tw__entry_set(tw_world* world, tw__entry_ref* entry, tw_value* value, bool* out_changed) {
    if (value->type == TW_VALUE_NONE) {
        *out_changed = tw__entry_type(entry) != TW_VALUE_NONE;
        return entry->slot ? remove_entry(world, entry) : TW_OK;
    }
    if (fits_in_place(entry, value->type)) {
        *out_changed = put_in_place(world, entry, value);
        return TW_OK;
    }
    encoded stored;
    TW__TRY(encode_and_reserve(world, entry, value, &stored));
    *out_changed = put(world, entry, stored.type, stored.bytes, stored.size);
    return TW_OK;
}

static tw_result require_queue(const tw__entry_ref* entry) {
    return tw__entry_type(entry) == TW_VALUE_NONE || tw__entry_type(entry) == TW_VALUE_QUEUE ? TW_OK
                                                                                             : TW_ERROR_ARGUMENT;
}

tw_result tw__queue_set(tw_world* world, tw__entry_ref* entry, const uint8_t* items, uint32_t size) {
    TW__TRY(require_queue(entry));
    TW__TRY(reserve_value(world, entry, TW_VALUE_QUEUE, size));
    put(world, entry, TW_VALUE_QUEUE, items, size);
    return TW_OK;
}

tw_result tw__queue_copy(tw_world* world, tw__entry_ref* to, tw__entry_ref* from, bool* out_changed) {
    uint32_t size = tw__heap_range_of(from->slot).size;
    TW__TRY(require_queue(to));
    TW__TRY(reserve_value(world, to, TW_VALUE_QUEUE, size));
    find_again(from);
    const uint8_t* items = tw__entry_bytes(from, &size);
    *out_changed = put(world, to, TW_VALUE_QUEUE, items, size);
    return TW_OK;
}

/* A full queue moves to twice the room, so that a push takes constant time on average. */
tw_result tw__queue_push(tw_world* world, tw__entry_ref* entry, const tw_value* item) {
    uint8_t bytes[TW__MAX_ENCODED_BYTES];
    const uint32_t added = tw__tree_value_encode(item, bytes);
    const uint32_t size = tw__heap_range_of(entry->slot).size + added;
    TW__TRY(require_queue(entry));
    if (size > TW_MAX_QUEUE_BYTES) {
        return TW_ERROR_LIMIT;
    }
    const uint32_t new_room = has_room(entry->slot, size) ? 0 : tw__minu(2 * size, TW_MAX_QUEUE_BYTES);
    TW__TRY(reserve(world, entry, true, new_room));
    create_if_missing(entry);
    uint8_t* heap = tw__entry_store_heap(*entry->board.store);
    const tw__heap_range old = tw__heap_range_of(entry->slot);
    tw__heap_range range = {old.offset, (uint16_t)size, (uint16_t)(old.spare - added)};
    if (new_room > 0) {
        range.offset = tw__entry_store_take(*entry->board.store, new_room);
        range.spare = (uint16_t)(new_room - size);
        memcpy(heap + range.offset, heap + old.offset, old.size);
    }
    memcpy(heap + range.offset + old.size, bytes, added);
    set_range(world, entry->slot, TW_VALUE_QUEUE, range);
    return TW_OK;
}

tw_result tw__queue_pop(tw_world* world, tw__entry_ref* entry, tw_value* item) {
    if (tw__heap_range_of(entry->slot).size == 0) {
        return TW_ERROR_NO_MATCH;
    }
    TW__TRY(reserve(world, entry, false, 0));
    tw__heap_range range = tw__heap_range_of(entry->slot);
    const uint32_t size =
        tw__tree_value_decode(tw__entry_store_heap(*entry->board.store) + range.offset, range.size, item);
    range.offset += size;
    range.size = (uint16_t)(range.size - size);
    set_range(world, entry->slot, TW_VALUE_QUEUE, range);
    return TW_OK;
}
