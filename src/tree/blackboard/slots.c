/* The heap is a plain array that values are appended to. When half of it is garbage, the live ones are copied out. */
#include "tree/blackboard/entries.h"

typedef struct extent {
    uint32_t offset;
    uint32_t size;
} extent;

static extent extent_of(const tw__entry_slot* slot) {
    extent range = {0};
    if (tw__is_on_heap(slot->type)) {
        memcpy(&range, slot->payload, sizeof range);
    }
    return range;
}

static void set_extent(const tw_world* world, tw__entry_slot* slot, uint32_t type, extent range) {
    const uint32_t step = (uint32_t)world->step;
    memcpy(slot->payload, &range, sizeof range);
    memcpy(slot->changed_step, &step, sizeof step);
    slot->type = (uint8_t)type;
}

uint64_t tw__slot_changed_step(const tw_world* world, const tw__entry_slot* slot) {
    uint32_t low_bits = 0;
    memcpy(&low_bits, slot->changed_step, sizeof low_bits);
    const uint32_t age = (uint32_t)world->step - low_bits;
    return age <= world->step ? world->step - age : 0;
}

const uint8_t* tw__slot_bytes(const tw__trees* trees, const tw__entry_slot* slot, uint32_t* out_size) {
    const extent range = extent_of(slot);
    *out_size = tw__is_on_heap(slot->type) ? range.size : (uint32_t)sizeof slot->payload;
    return range.size > 0 ? trees->heap.items + range.offset : slot->payload;
}

static void move_slot(const tw__trees* trees, tw__entry_slot* slot, tw__bytes* to) {
    extent range = extent_of(slot);
    if (range.size > 0) {
        memcpy(to->items + to->count, trees->heap.items + range.offset, range.size);
        range.offset = to->count;
        to->count += range.size;
        memcpy(slot->payload, &range, sizeof range);
    }
}

static bool compact(tw_world* world, uint64_t capacity) {
    tw__trees* trees = world->trees;
    tw__bytes fresh = {0};
    if (!TW__RESERVE(tw__memory_of(world), &fresh, capacity)) {
        return false;
    }
    for (uint32_t number = 0; (number = tw__next_tree(trees, number)) != 0;) {
        const tw__tree_instances* instances = tw__instances_at(trees, number);
        for (uint32_t block_index = 0; block_index < instances->blocks.count; block_index++) {
            for (uint32_t i = 0; i < tw__slot_count(instances); i++) {
                move_slot(trees, tw__slot_at(instances, tw__instance_block(instances, block_index), i), &fresh);
            }
        }
    }
    for (uint32_t i = 0; i < trees->shared.count; i++) {
        move_slot(trees, &trees->shared.items[i].slot, &fresh);
    }
    TW__ARRAY_FREE(tw__memory_of(world), &trees->heap);
    trees->heap = fresh;
    trees->garbage = 0;
    return true;
}

bool tw__heap_reserve(tw_world* world, uint64_t size) {
    tw__trees* trees = world->trees;
    if (trees->heap.count + size <= trees->heap.capacity) {
        return true;
    }
    /* Compaction visits every agent, so it waits until there is enough garbage to amortize that. */
    const uint64_t wanted = trees->heap.count - trees->garbage + size;
    if (trees->garbage > trees->heap.count / 2 && trees->garbage / 16 >= trees->agent_count) {
        return compact(world, wanted > trees->heap.capacity ? wanted : trees->heap.capacity);
    }
    return TW__RESERVE(tw__memory_of(world), &trees->heap, trees->heap.count + size);
}

bool tw__slot_put_bytes(tw_world* world, tw__entry_slot* slot, uint32_t type, const void* bytes, uint32_t size,
                        bool* out_changed) {
    tw__trees* trees = world->trees;
    extent range = extent_of(slot);
    *out_changed = slot->type != type || range.size != size ||
                   (size > 0 && memcmp(trees->heap.items + range.offset, bytes, size) != 0);
    if (!*out_changed) {
        return true;
    }
    if (size <= range.size) {
        trees->garbage += range.size - size;
    } else if (tw__heap_reserve(world, size)) {
        trees->garbage += range.size;
        range.offset = trees->heap.count;
        trees->heap.count += size;
    } else {
        return false;
    }
    range.size = size;
    if (size > 0) {
        memmove(trees->heap.items + range.offset, bytes, size);
    }
    set_extent(world, slot, type, range);
    return true;
}

void tw__slot_read(const tw__trees* trees, const tw__entry_slot* slot, tw_value* value) {
    uint32_t size = 0;
    const uint8_t* bytes = tw__slot_bytes(trees, slot, &size);
    if (slot->type == TW_VALUE_QUEUE) {
        uint32_t count = 0;
        for (uint32_t at = 0; at < size; count++) {
            at += tw__tree_value_decode(bytes + at, size - at, value);
        }
        value->count = count;
    } else if (slot->type == TW_VALUE_TEXT) {
        memcpy(value->text, bytes, size);
    } else if (slot->type == TW_VALUE_VECTOR) {
        memcpy(value->vector, bytes, sizeof value->vector);
    } else if (slot->type == TW_VALUE_ID) {
        memcpy(&value->id, bytes, sizeof value->id);
    } else {
        value->number = tw__slot_number(slot);
    }
    value->type = slot->type;
}

void tw__slot_clear(tw__trees* trees, tw__entry_slot* slot) {
    trees->garbage += extent_of(slot).size;
    *slot = (tw__entry_slot){0};
}

/* The items stay text, and are converted when they are taken. */
static bool store_list(tw_world* world, tw__entry_slot* slot, const char* list, bool* out_changed) {
    uint8_t bytes[2 * TW_TEXT_SIZE + TW__MAX_ENCODED_BYTES];
    uint32_t size = 0;
    tw_value item;
    for (uint32_t offset = 0; tw__list_next(list, &offset, &item);) {
        size += tw__tree_value_encode(&item, bytes + size);
    }
    return tw__slot_put_bytes(world, slot, TW_VALUE_QUEUE, bytes, size, out_changed);
}

static bool store_converted(tw_world* world, tw__entry_slot* slot, const tw_value* value, bool* out_changed) {
    const uint32_t type = value->type;
    if (!tw__is_on_heap(type)) {
        const uint64_t payload = type == TW_VALUE_ID ? value->id : tw__number_payload(value->number);
        *out_changed = tw__slot_put(slot, type, payload, (uint32_t)world->step);
        return true;
    }
    if (type == TW_VALUE_VECTOR) {
        const double vector[3] = {value->vector[0] + 0.0, value->vector[1] + 0.0, value->vector[2] + 0.0};
        return tw__slot_put_bytes(world, slot, type, vector, sizeof vector, out_changed);
    }
    const uint32_t size = type == TW_VALUE_TEXT ? (uint32_t)strlen(value->text) + 1 : 0;
    return tw__slot_put_bytes(world, slot, type, value->text, size, out_changed);
}

tw_result tw__slot_store(tw_world* world, tw__entry_slot* slot, tw_value* value, bool* out_changed) {
    if (value->type == TW_VALUE_NONE) {
        *out_changed = slot->type != TW_VALUE_NONE;
        tw__slot_clear(world->trees, slot);
        return TW_OK;
    }
    if (slot->type == TW_VALUE_QUEUE && value->type == TW_VALUE_TEXT) {
        return store_list(world, slot, value->text, out_changed) ? TW_OK : TW_ERROR_MEMORY;
    }
    if (!tw__tree_value_convert(value, slot->type)) {
        return TW_ERROR_ARGUMENT;
    }
    return store_converted(world, slot, value, out_changed) ? TW_OK : TW_ERROR_MEMORY;
}

tw_result tw__queue_push(tw_world* world, tw__entry_slot* slot, const tw_value* item) {
    tw__trees* trees = world->trees;
    uint8_t bytes[TW__MAX_ENCODED_BYTES];
    const uint32_t size = tw__tree_value_encode(item, bytes);
    if (slot->type != TW_VALUE_NONE && slot->type != TW_VALUE_QUEUE) {
        return TW_ERROR_ARGUMENT;
    }
    if (extent_of(slot).size + size > TW_MAX_QUEUE_BYTES) {
        return TW_ERROR_LIMIT;
    }
    if (!tw__heap_reserve(world, extent_of(slot).size + size)) {
        return TW_ERROR_MEMORY;
    }
    if (extent_of(slot).offset + extent_of(slot).size != trees->heap.count) {
        trees->garbage += extent_of(slot).size;
        move_slot(trees, slot, &trees->heap);
    }
    const uint32_t old_size = extent_of(slot).size;
    memcpy(trees->heap.items + trees->heap.count, bytes, size);
    set_extent(world, slot, TW_VALUE_QUEUE, (extent){trees->heap.count - old_size, old_size + size});
    trees->heap.count += size;
    return TW_OK;
}

bool tw__queue_pop(tw_world* world, tw__entry_slot* slot, tw_value* item) {
    const extent range = extent_of(slot);
    if (range.size == 0) {
        return false;
    }
    const uint32_t size = tw__tree_value_decode(world->trees->heap.items + range.offset, range.size, item);
    world->trees->garbage += size;
    set_extent(world, slot, TW_VALUE_QUEUE, (extent){range.offset + size, range.size - size});
    return true;
}

tw_result tw__queue_copy(tw_world* world, tw__entry_slot* to, const tw__entry_slot* from, bool* out_changed) {
    if (to->type != TW_VALUE_NONE && to->type != TW_VALUE_QUEUE) {
        return TW_ERROR_ARGUMENT;
    }
    if (!tw__heap_reserve(world, extent_of(from).size)) {
        return TW_ERROR_MEMORY;
    }
    uint32_t size = 0;
    const uint8_t* bytes = tw__slot_bytes(world->trees, from, &size);
    return tw__slot_put_bytes(world, to, TW_VALUE_QUEUE, bytes, size, out_changed) ? TW_OK : TW_ERROR_MEMORY;
}
