#include "files/loader/support.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 32768, ALIGNMENT = 16, HEADER_SIZE = 32 };

typedef struct tw__arena_block {
    struct tw__arena_block* older;
    size_t used;
    size_t size;
} tw__arena_block;

static tw__arena_block* add_block(tw__arena* arena, size_t size) {
    const bool is_large = size > BLOCK_SIZE / 4;
    tw__arena_block* block = calloc(1, HEADER_SIZE + (is_large ? size : BLOCK_SIZE));
    if (!block) {
        return NULL;
    }
    block->size = is_large ? size : BLOCK_SIZE;
    /* A large block is full at once, so it goes behind the one that still has room. */
    tw__arena_block** link = is_large && arena->newest ? &arena->newest->older : &arena->newest;
    block->older = *link;
    *link = block;
    return block;
}

void* tw__arena_take(tw__arena* arena, size_t size) {
    if (size > SIZE_MAX / 2) {
        return NULL;
    }
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    tw__arena_block* block = arena->newest;
    if (!block || block->size - block->used < size) {
        block = add_block(arena, size);
    }
    if (!block) {
        return NULL;
    }
    block->used += size;
    return (char*)block + HEADER_SIZE + block->used - size;
}

char* tw__arena_copy(tw__arena* arena, const void* bytes, size_t size) {
    char* copy = size < SIZE_MAX ? tw__arena_take(arena, size + 1) : NULL;
    if (copy && bytes) {
        memcpy(copy, bytes, size);
    }
    return copy;
}

void tw__arena_free(tw__arena* arena) {
    while (arena->newest) {
        tw__arena_block* block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
}

static bool make_room(tw__buffer* buffer, size_t size) {
    if (buffer->has_failed || size > SIZE_MAX / 4 || buffer->size > SIZE_MAX / 4) {
        return false;
    }
    const size_t needed = buffer->size + size + 1;
    if (needed <= buffer->capacity) {
        return true;
    }
    const size_t capacity = needed + buffer->size + 64;
    char* bytes = realloc(buffer->bytes, capacity);
    if (bytes) {
        buffer->bytes = bytes;
        buffer->capacity = capacity;
    }
    return bytes != NULL;
}

void* tw__buffer_add(tw__buffer* buffer, const void* bytes, size_t size) {
    if (!make_room(buffer, size)) {
        buffer->has_failed = true;
        return NULL;
    }
    char* added = buffer->bytes + buffer->size;
    if (bytes) {
        memcpy(added, bytes, size);
    } else {
        memset(added, 0, size);
    }
    buffer->size += size;
    buffer->bytes[buffer->size] = 0;
    return added;
}

void tw__buffer_print(tw__buffer* buffer, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char* added = length >= 0 ? tw__buffer_add(buffer, NULL, (size_t)length) : NULL;
    if (added) {
        va_start(arguments, format);
        vsnprintf(added, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
}

void tw__buffer_free(tw__buffer* buffer) {
    free(buffer->bytes);
    *buffer = (tw__buffer){0};
}
