/* The conventions of base.h for outputs. The core keeps its own helpers for them private. */
#include "files/loader/support.h"

#include <string.h>

tw_result tw__files_copy_out(const void* bytes, size_t size, void* out, uint64_t capacity, uint64_t* out_size) {
    if (out_size) {
        *out_size = size;
    }
    if (out && capacity < size) {
        return TW_ERROR_LIMIT;
    }
    if (out && size > 0) {
        memcpy(out, bytes, size);
    }
    return TW_OK;
}

tw_result tw__files_copy_out_struct(const void* ours, uint32_t our_size, void* out, uint32_t size) {
    if (!out || size == 0 || size > our_size) {
        return TW_ERROR_ARGUMENT;
    }
    memcpy(out, ours, size);
    return TW_OK;
}

tw_result tw__files_copy_out_list(tw__output_list list, uint32_t first, uint32_t capacity, void* items,
                                  uint32_t item_size, uint32_t* out_count) {
    if (items && (item_size == 0 || item_size > list.item_size)) {
        return TW_ERROR_ARGUMENT;
    }
    const uint32_t left = first < list.count ? list.count - first : 0;
    const uint32_t count = items && capacity < left ? capacity : left;
    for (uint32_t i = 0; items && i < count; i++) {
        list.write_item(list.owner, first + i, (char*)items + (size_t)i * item_size, item_size);
    }
    if (out_count) {
        *out_count = count;
    }
    return count < left ? TW_PARTIAL : TW_OK;
}
