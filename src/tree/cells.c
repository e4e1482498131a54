/* The heap is a plain array that values are appended to. When half of it is garbage, the live ones are copied out. */
#include "tree/cells.h"

typedef struct extent {
    uint32_t offset;
    uint32_t size;
} extent;

static extent extent_of(const tw__cell* cell) {
    extent range = {0};
    if (tw__is_on_heap(cell->type)) {
        memcpy(&range, cell->payload, sizeof range);
    }
    return range;
}

static void set_extent(const tw_world* world, tw__cell* cell, uint32_t type, extent range) {
    const uint32_t step = (uint32_t)world->step;
    memcpy(cell->payload, &range, sizeof range);
    memcpy(cell->changed_step, &step, sizeof step);
    cell->type = (uint8_t)type;
}

uint64_t tw__cell_changed_step(const tw_world* world, const tw__cell* cell) {
    uint32_t low_bits = 0;
    memcpy(&low_bits, cell->changed_step, sizeof low_bits);
    const uint32_t age = (uint32_t)world->step - low_bits;
    return age <= world->step ? world->step - age : 0;
}

const uint8_t* tw__cell_bytes(const tw__trees* trees, const tw__cell* cell, uint32_t* out_size) {
    const extent range = extent_of(cell);
    *out_size = tw__is_on_heap(cell->type) ? range.size : (uint32_t)sizeof cell->payload;
    return range.size > 0 ? trees->heap.items + range.offset : cell->payload;
}

static void move_cell(const tw__trees* trees, tw__cell* cell, tw__bytes* to) {
    extent range = extent_of(cell);
    if (range.size > 0) {
        memcpy(to->items + to->count, trees->heap.items + range.offset, range.size);
        range.offset = to->count;
        to->count += range.size;
        memcpy(cell->payload, &range, sizeof range);
    }
}

static bool compact(tw_world* world, uint64_t capacity) {
    tw__trees* trees = world->trees;
    tw__bytes fresh = {0};
    if (!TW__RESERVE(tw__memory_of(world), &fresh, capacity)) {
        return false;
    }
    for (uint32_t number = 0; (number = tw__next_brood(trees, number)) != 0;) {
        const tw__brood* brood = tw__brood_at(trees, number);
        for (uint32_t slot = 0; slot < brood->blocks.count; slot++) {
            for (uint32_t i = 0; i < tw__cell_count(brood); i++) {
                move_cell(trees, tw__cell_at(brood, tw__block_at(brood, slot), i), &fresh);
            }
        }
    }
    for (uint32_t i = 0; i < trees->shared.count; i++) {
        move_cell(trees, &trees->shared.items[i].cell, &fresh);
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
    /* A copy visits every agent, so it waits for enough garbage to pay for that. */
    const uint64_t wanted = trees->heap.count - trees->garbage + size;
    if (trees->garbage > trees->heap.count / 2 && trees->garbage / 16 >= trees->agent_count) {
        return compact(world, wanted > trees->heap.capacity ? wanted : trees->heap.capacity);
    }
    return TW__RESERVE(tw__memory_of(world), &trees->heap, trees->heap.count + size);
}

bool tw__cell_put_bytes(tw_world* world, tw__cell* cell, uint32_t type, const void* bytes, uint32_t size,
                        bool* out_changed) {
    tw__trees* trees = world->trees;
    extent range = extent_of(cell);
    *out_changed = cell->type != type || range.size != size ||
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
    set_extent(world, cell, type, range);
    return true;
}

void tw__cell_read(const tw__trees* trees, const tw__cell* cell, tw_value* value) {
    uint32_t size = 0;
    const uint8_t* bytes = tw__cell_bytes(trees, cell, &size);
    if (cell->type == TW_VALUE_QUEUE) {
        uint32_t count = 0;
        for (uint32_t at = 0; at < size; count++) {
            at += tw__item_read(bytes + at, size - at, value);
        }
        value->count = count;
    } else if (cell->type == TW_VALUE_TEXT) {
        memcpy(value->text, bytes, size);
    } else if (cell->type == TW_VALUE_VECTOR) {
        memcpy(value->vector, bytes, sizeof value->vector);
    } else if (cell->type == TW_VALUE_ID) {
        memcpy(&value->id, bytes, sizeof value->id);
    } else {
        value->number = tw__cell_number(cell);
    }
    value->type = cell->type;
}

void tw__cell_clear(tw__trees* trees, tw__cell* cell) {
    trees->garbage += extent_of(cell).size;
    *cell = (tw__cell){0};
}

/* The items stay text, and are converted when they are taken. */
static bool store_list(tw_world* world, tw__cell* cell, const char* list, bool* out_changed) {
    uint8_t bytes[2 * TW_TEXT_SIZE + TW__MAX_ITEM_BYTES];
    uint32_t size = 0;
    tw_value item;
    for (uint32_t offset = 0; tw__list_next(list, &offset, &item);) {
        size += tw__item_write(&item, bytes + size);
    }
    return tw__cell_put_bytes(world, cell, TW_VALUE_QUEUE, bytes, size, out_changed);
}

static bool store_converted(tw_world* world, tw__cell* cell, const tw_value* value, bool* out_changed) {
    const uint32_t type = value->type;
    if (!tw__is_on_heap(type)) {
        const uint64_t payload = type == TW_VALUE_ID ? value->id : tw__number_payload(value->number);
        *out_changed = tw__cell_put(cell, type, payload, (uint32_t)world->step);
        return true;
    }
    if (type == TW_VALUE_VECTOR) {
        const double vector[3] = {value->vector[0] + 0.0, value->vector[1] + 0.0, value->vector[2] + 0.0};
        return tw__cell_put_bytes(world, cell, type, vector, sizeof vector, out_changed);
    }
    const uint32_t size = type == TW_VALUE_TEXT ? (uint32_t)strlen(value->text) + 1 : 0;
    return tw__cell_put_bytes(world, cell, type, value->text, size, out_changed);
}

tw_result tw__cell_store(tw_world* world, tw__cell* cell, tw_value* value, bool* out_changed) {
    if (value->type == TW_VALUE_NONE) {
        *out_changed = cell->type != TW_VALUE_NONE;
        tw__cell_clear(world->trees, cell);
        return TW_OK;
    }
    if (cell->type == TW_VALUE_QUEUE && value->type == TW_VALUE_TEXT) {
        return store_list(world, cell, value->text, out_changed) ? TW_OK : TW_ERROR_MEMORY;
    }
    if (!tw__value_convert(value, cell->type)) {
        return TW_ERROR_ARGUMENT;
    }
    return store_converted(world, cell, value, out_changed) ? TW_OK : TW_ERROR_MEMORY;
}

tw_result tw__queue_push(tw_world* world, tw__cell* cell, const tw_value* item) {
    tw__trees* trees = world->trees;
    uint8_t bytes[TW__MAX_ITEM_BYTES];
    const uint32_t size = tw__item_write(item, bytes);
    if (cell->type != TW_VALUE_NONE && cell->type != TW_VALUE_QUEUE) {
        return TW_ERROR_ARGUMENT;
    }
    if (extent_of(cell).size + size > TW_MAX_QUEUE_BYTES) {
        return TW_ERROR_LIMIT;
    }
    if (!tw__heap_reserve(world, extent_of(cell).size + size)) {
        return TW_ERROR_MEMORY;
    }
    if (extent_of(cell).offset + extent_of(cell).size != trees->heap.count) {
        trees->garbage += extent_of(cell).size;
        move_cell(trees, cell, &trees->heap);
    }
    const uint32_t old_size = extent_of(cell).size;
    memcpy(trees->heap.items + trees->heap.count, bytes, size);
    set_extent(world, cell, TW_VALUE_QUEUE, (extent){trees->heap.count - old_size, old_size + size});
    trees->heap.count += size;
    return TW_OK;
}

bool tw__queue_pop(tw_world* world, tw__cell* cell, tw_value* item) {
    const extent range = extent_of(cell);
    if (range.size == 0) {
        return false;
    }
    const uint32_t size = tw__item_read(world->trees->heap.items + range.offset, range.size, item);
    world->trees->garbage += size;
    set_extent(world, cell, TW_VALUE_QUEUE, (extent){range.offset + size, range.size - size});
    return true;
}

tw_result tw__queue_copy(tw_world* world, tw__cell* to, const tw__cell* from, bool* out_changed) {
    if (to->type != TW_VALUE_NONE && to->type != TW_VALUE_QUEUE) {
        return TW_ERROR_ARGUMENT;
    }
    if (!tw__heap_reserve(world, extent_of(from).size)) {
        return TW_ERROR_MEMORY;
    }
    uint32_t size = 0;
    const uint8_t* bytes = tw__cell_bytes(world->trees, from, &size);
    return tw__cell_put_bytes(world, to, TW_VALUE_QUEUE, bytes, size, out_changed) ? TW_OK : TW_ERROR_MEMORY;
}
