#include "util.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void fail(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("tinderwild-view: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

void* allocate(size_t count, size_t size) {
    void* memory = calloc(count > 0 ? count : 1, size);
    if (memory == NULL) {
        fail("out of memory");
    }
    return memory;
}

void* reserve_items(void* items, uint32_t* capacity, uint32_t needed, size_t size) {
    if (items != NULL && needed <= *capacity) {
        return items;
    }
    *capacity = needed < UINT32_MAX / 2 ? needed + needed / 2 + 16 : needed;
    void* grown = realloc(items, (size_t)*capacity * size);
    if (grown == NULL) {
        fail("out of memory");
    }
    return grown;
}

uint32_t rgba(uint32_t hex, float alpha) {
    return (hex >> 16 & 0xff) | (hex & 0xff00) | (hex & 0xff) << 16 | (uint32_t)to_byte(alpha) << 24;
}

static uint32_t scramble(uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x7feb352dU;
    bits = (bits ^ bits >> 15) * 0x846ca68bU;
    return bits ^ bits >> 16;
}

uint32_t mix_seed(uint32_t first, uint32_t second) {
    return scramble(scramble(first + 0x9e3779b9U) + second);
}

float random_unit(uint32_t* seed) {
    *seed += 0x9e3779b9U;
    return (float)(scramble(*seed) >> 8) / 16777216.0f;
}

float random_range(uint32_t* seed, float low, float high) {
    return low + (high - low) * random_unit(seed);
}
