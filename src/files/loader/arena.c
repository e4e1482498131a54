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
