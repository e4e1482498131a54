/* Bytes that grow, for this library, the tool and the viewer. */
#ifndef TW_FILES_IO_BUFFER_H
#define TW_FILES_IO_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#if defined(__MINGW32__)
#define TW__FORMAT(position, first) __attribute__((format(__MINGW_PRINTF_FORMAT, position, first)))
#elif defined(__GNUC__)
#define TW__FORMAT(position, first) __attribute__((format(printf, position, first)))
#else
#define TW__FORMAT(position, first)
#endif

/* Start it zeroed. A zero follows the bytes once there are any. After memory has run out it ignores additions. */
typedef struct tw__buffer {
    char* bytes;
    size_t size;
    size_t capacity;
    bool has_failed;
} tw__buffer;

/* Gives the added bytes, which are zeroed if `bytes` is null, or null when memory runs out. */
void* tw__buffer_add(tw__buffer* buffer, const void* bytes, size_t size);
void tw__buffer_print(tw__buffer* buffer, const char* format, ...) TW__FORMAT(2, 3);
void tw__buffer_free(tw__buffer* buffer);

#endif
