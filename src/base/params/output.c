#include "base/params/output.h"

#include "base/math/math.h"

#include <string.h>

tw_result tw__require(const tw_world* world, const void* pointer, const char* name) {
    if (!world || !pointer) {
        tw__fail(world, TW_ERROR_ARGUMENT, "%s is null", name);
        return TW_ERROR_ARGUMENT;
    }
    return TW_OK;
}

static tw_result check_size(const tw_world* world, uint32_t size, uint32_t our_size) {
    if (size == 0 || size > our_size) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "the size of an output struct is %u; it must be from 1 to %u", size,
                        our_size);
    }
    return TW_OK;
}

tw_result tw__give_struct(const tw_world* world, const void* from, uint32_t our_size, void* to, uint32_t size) {
    if (!to) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "the output struct is null");
    }
    TW__TRY(check_size(world, size, our_size));
    memcpy(to, from, size);
    return TW_OK;
}

tw_result tw__listing_begin(const tw_world* world, tw__listing* page, uint32_t first, uint32_t capacity, void* items,
                            uint32_t item_size, uint32_t our_size) {
    *page = (tw__listing){.items = items, .item_size = item_size, .first = first, .capacity = items ? capacity : 0};
    return items ? check_size(world, item_size, our_size) : TW_OK;
}

void tw__listing_offer(tw__listing* page, const void* item) {
    const uint32_t index = page->offered++;
    if (index >= page->first && index - page->first < page->capacity) {
        memcpy(page->items + (size_t)(index - page->first) * page->item_size, item, page->item_size);
    }
}

tw_result tw__listing_finish(const tw__listing* page, uint32_t* out_count) {
    const uint32_t available = page->offered - tw__minu(page->first, page->offered);
    const uint32_t count = page->items ? tw__minu(available, page->capacity) : available;
    if (out_count) {
        *out_count = count;
    }
    return count < available ? TW_PARTIAL : TW_OK;
}

uint32_t tw__listing_seek(tw__listing* page, const tw__pool* pool) {
    page->offered = page->first;
    return tw__pool_nth(pool, page->first);
}

bool tw__listing_wants(tw__listing* page, const tw__pool* pool) {
    const bool wants = page->offered < pool->live_count && page->offered - page->first < page->capacity;
    page->offered = wants ? page->offered : pool->live_count;
    return wants;
}

tw_result tw__give_items(const tw_world* world, const void* from, uint32_t count, uint32_t our_size, uint32_t first,
                         uint32_t capacity, void* items, uint32_t item_size, uint32_t* out_count) {
    tw__listing page;
    TW__TRY(tw__listing_begin(world, &page, first, capacity, items, item_size, our_size));
    page.offered = first;
    for (uint32_t i = first; i < count && i - first < page.capacity; i++) {
        tw__listing_offer(&page, (const uint8_t*)from + (size_t)i * our_size);
    }
    page.offered = count;
    return tw__listing_finish(&page, out_count);
}

tw_result tw__give_size(const tw_world* world, uint64_t size, const void* bytes, uint64_t capacity,
                        uint64_t* out_size) {
    if (out_size) {
        *out_size = size;
    }
    if (bytes && capacity < size) {
        return tw__fail(world, TW_ERROR_LIMIT, "the buffer holds %llu bytes; it needs %llu",
                        (unsigned long long)capacity, (unsigned long long)size);
    }
    return TW_OK;
}

tw_result tw__give_bytes(const tw_world* world, const tw__bytes* from, void* bytes, uint64_t capacity,
                         uint64_t* out_size) {
    TW__TRY(tw__give_size(world, from->count, bytes, capacity, out_size));
    if (bytes && from->count > 0) {
        memcpy(bytes, from->items, from->count);
    }
    return TW_OK;
}

tw_result tw__check_stride(const tw_world* world, uint32_t* stride, uint32_t element_size) {
    *stride = *stride ? *stride : element_size;
    if (*stride < element_size) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "the stride is %u; it must be 0 or at least %u", *stride,
                        element_size);
    }
    return TW_OK;
}

tw_result tw__check_point(const tw_world* world, const double* point, uint32_t axes, const char* name) {
    TW__TRY(tw__require(world, point, name));
    for (uint32_t axis = 0; axis < axes; axis++) {
        if (!(fabs(point[axis]) <= TW__REACH)) {
            return tw__fail(world, TW_ERROR_ARGUMENT, "%s has the value %g; it must be from %g to %g m", name,
                            point[axis], -TW__REACH, TW__REACH);
        }
    }
    return TW_OK;
}

const double* tw__origin_or_zero(const double* origin) {
    static const double zero[3] = {0, 0, 0};
    return origin ? origin : zero;
}
