#include "files/io/buffer.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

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
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    const bool fits = length < (int)sizeof line;
    char* added = length >= 0 ? tw__buffer_add(buffer, fits ? line : NULL, (size_t)length) : NULL;
    if (added && !fits) {
        va_start(arguments, format);
        vsnprintf(added, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
}

void tw__buffer_free(tw__buffer* buffer) {
    free(buffer->bytes);
    *buffer = (tw__buffer){0};
}
