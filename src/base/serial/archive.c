#include "base/serial/archive.h"

#include "base/math/random.h"

#include <string.h>

tw__archive tw__archive_for_saving(tw_world* world, tw__bytes* output) {
    return (tw__archive){.world = world, .mode = TW__SAVE, .version = TW__FORMAT_VERSION, .output = output};
}

tw__archive tw__archive_for_buffer(tw_world* world, void* buffer, uint64_t capacity) {
    return (tw__archive){
        .world = world, .mode = TW__SAVE, .version = TW__FORMAT_VERSION, .buffer = buffer, .capacity = capacity};
}

tw__archive tw__archive_for_loading(tw_world* world, const void* bytes, uint64_t size) {
    return (tw__archive){
        .world = world, .mode = TW__LOAD, .version = TW__FORMAT_VERSION, .input = bytes, .input_left = size};
}

tw__archive tw__archive_for_hashing(tw_world* world) {
    return (tw__archive){.world = world, .mode = TW__HASH, .version = TW__FORMAT_VERSION};
}

void tw__archive_refuse(tw__archive* archive, const char* what) {
    if (tw__archive_ok(archive) && tw__archive_loads(archive)) {
        archive->result = TW_ERROR_DATA;
        tw__fail(archive->world, TW_ERROR_DATA, "the %s data is damaged: %s",
                 archive->section ? archive->section : "saved", what);
    }
}

bool tw__archive_allocated(tw__archive* archive, bool condition) {
    if (!condition && tw__archive_ok(archive)) {
        archive->result = tw__out_of_memory(archive->world);
    }
    return tw__archive_ok(archive);
}

static void load_bytes(tw__archive* archive, void* bytes, uint64_t size) {
    if (!tw__archive_require(archive, size <= archive->input_left, "it ends too soon")) {
        memset(bytes, 0, (size_t)size);
        return;
    }
    memcpy(bytes, archive->input, (size_t)size);
    archive->input += size;
    archive->input_left -= size;
}

void tw__archive_bytes(tw__archive* archive, void* bytes, uint64_t size) {
    if (size == 0) {
        return;
    }
    if (archive->mode == TW__LOAD) {
        load_bytes(archive, bytes, size);
    } else if (archive->mode == TW__HASH) {
        archive->hash = tw__hash_bytes(archive->hash, bytes, (size_t)size);
    } else if (!archive->output) {
        archive->size += size;
        if (archive->size <= archive->capacity) {
            memcpy(archive->buffer + archive->size - size, bytes, (size_t)size);
        }
    } else if (tw__archive_ok(archive)) {
        tw__archive_allocated(archive, tw__bytes_append(tw__memory_of(archive->world), archive->output, bytes, size));
    }
}

/* The same, with the common cases in line, where the size is known. */
TW__INLINE void transfer_scalar(tw__archive* archive, void* value, uint32_t size) {
    tw__bytes* output = archive->output;
    if (archive->mode == TW__LOAD && tw__archive_ok(archive) && size <= archive->input_left) {
        memcpy(value, archive->input, size);
        archive->input += size;
        archive->input_left -= size;
    } else if (archive->mode == TW__SAVE && output && tw__archive_ok(archive) &&
               size <= output->capacity - output->count) {
        memcpy(output->items + output->count, value, size);
        output->count += size;
    } else if (archive->mode == TW__SAVE && !output && archive->capacity == 0) {
        archive->size += size;
    } else {
        tw__archive_bytes(archive, value, size);
    }
}

void tw__archive_bool(tw__archive* archive, bool* value) {
    uint8_t byte = tw__archive_loads(archive) ? 0 : *value;
    tw__archive_u8(archive, &byte);
    *value = byte != 0;
}

void tw__archive_u8(tw__archive* archive, uint8_t* value) {
    transfer_scalar(archive, value, sizeof *value);
}

void tw__archive_u16(tw__archive* archive, uint16_t* value) {
    transfer_scalar(archive, value, sizeof *value);
}

void tw__archive_u32(tw__archive* archive, uint32_t* value) {
    transfer_scalar(archive, value, sizeof *value);
}

void tw__archive_i32(tw__archive* archive, int32_t* value) {
    transfer_scalar(archive, value, sizeof *value);
}

void tw__archive_u64(tw__archive* archive, uint64_t* value) {
    transfer_scalar(archive, value, sizeof *value);
}

void tw__archive_floats(tw__archive* archive, float* values, uint64_t count, float limit) {
    tw__archive_bytes(archive, values, count * sizeof *values);
    for (uint64_t i = 0; tw__archive_checks(archive) && i < count; i++) {
        if (!tw__archive_require(archive, fabsf(values[i]) <= limit, "a number is out of range")) {
            values[i] = 0;
        }
    }
}

void tw__archive_doubles(tw__archive* archive, double* values, uint64_t count, double limit) {
    tw__archive_bytes(archive, values, count * sizeof *values);
    for (uint64_t i = 0; tw__archive_checks(archive) && i < count; i++) {
        if (!tw__archive_require(archive, fabs(values[i]) <= limit, "a number is out of range")) {
            values[i] = 0;
        }
    }
}

uint32_t tw__archive_count(tw__archive* archive, uint32_t count, uint32_t limit, uint32_t least_item_bytes) {
    tw__archive_u32(archive, &count);
    if (tw__archive_checks(archive)) {
        const bool fits = count <= limit && (uint64_t)count * least_item_bytes <= archive->input_left;
        return tw__archive_require(archive, fits, "a count is too large") ? count : 0;
    }
    return count;
}

void tw__archive_array(tw__archive* archive, void* array, size_t item_size, tw__transfer_fn* transfer) {
    const bool is_raw = !transfer || tw__archive_is_checkpoint(archive);
    tw__bytes header;
    memcpy(&header, array, sizeof header);
    const uint32_t count = tw__archive_count(archive, header.count, INT32_MAX, is_raw ? (uint32_t)item_size : 1);
    if (tw__archive_loads(archive)) {
        header.count = 0;
        const bool fits =
            count <= header.capacity || tw__array_grow(tw__memory_of(archive->world), &header, item_size, count);
        header.count = tw__archive_allocated(archive, fits) ? count : 0;
        memcpy(array, &header, sizeof header);
        if (!is_raw && header.count > 0) {
            memset(header.items, 0, header.count * item_size);
        }
    }
    if (is_raw) {
        tw__archive_bytes(archive, header.items, (uint64_t)header.count * item_size);
        return;
    }
    for (uint32_t i = 0; i < header.count && tw__archive_ok(archive); i++) {
        transfer(archive, header.items + i * item_size);
    }
}

static void transfer_reference(tw__archive* archive, void** block) {
    tw__image* image = archive->image;
    uint32_t index = image->shared.count;
    tw__archive_u32(archive, &index);
    if (!tw__archive_ok(archive)) {
        return;
    }
    if (tw__archive_loads(archive)) {
        *block = tw__shared_retain(image->shared.items[index]);
    } else if (archive->output &&
               tw__archive_allocated(archive, TW__PUSH(tw__memory_of(archive->world), &image->shared, *block))) {
        tw__shared_retain(*block);
    }
}

static uint64_t hash_shared(const tw__archive* archive, void* block, tw__transfer_fn* transfer) {
    tw__shared_header* header = tw__shared_header_of(block);
    if (header->hash == 0) {
        tw__archive inner = *archive;
        inner.hash = header->size;
        transfer(&inner, block);
        header->hash = inner.hash | 1;
    }
    return header->hash;
}

void tw__archive_shared(tw__archive* archive, void** block, uint32_t size_limit, tw__transfer_fn* transfer) {
    if (tw__archive_is_checkpoint(archive)) {
        transfer_reference(archive, block);
        return;
    }
    if (tw__archive_hashes(archive)) {
        archive->hash = tw__combine(archive->hash, *block ? hash_shared(archive, *block, transfer) : 0);
        return;
    }
    const uint32_t size = tw__archive_count(archive, *block ? tw__shared_size(*block) : 0, size_limit, 0);
    if (tw__archive_loads(archive) && size > 0) {
        *block = tw__shared_create(tw__memory_of(archive->world), size);
        tw__archive_allocated(archive, *block != NULL);
    }
    if (*block && tw__archive_ok(archive)) {
        transfer(archive, *block);
    }
}
