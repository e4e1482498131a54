/* Messages, buffers and whole files. */
#include "tool.h"

#include <ctype.h>
#include <jansson.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

bool complain(const char* format, ...) {
    va_list values;
    va_start(values, format);
    fputs("tinderwild: error: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    return false;
}

bool complain_of_world(const tw_world* world) {
    tw_error error = {{0}};
    tw_world_get_error(world, &error);
    return complain("%s", error.message);
}

void print_messages(const tw_loader* loader) {
    buffer text = {0};
    uint64_t size = 0;
    if (tw_loader_format_messages(loader, NULL, 0, &size) == TW_OK && buffer_add(&text, NULL, (size_t)size) &&
        tw_loader_format_messages(loader, text.bytes, size, &size) == TW_OK) {
        fflush(stdout);
        fputs(text.bytes, stderr);
    } else {
        complain("out of memory");
    }
    buffer_free(&text);
}

void* buffer_add(buffer* target, const void* bytes, size_t size) {
    target->has_failed |= size > SIZE_MAX / 4 || target->size > SIZE_MAX / 4;
    if (!target->has_failed && target->size + size >= target->capacity) {
        const size_t capacity = target->size + target->size / 2 + size + 256;
        char* grown = realloc(target->bytes, capacity);
        target->has_failed = !grown;
        target->bytes = grown ? grown : target->bytes;
        target->capacity = grown ? capacity : target->capacity;
    }
    if (target->has_failed) {
        return NULL;
    }
    char* added = target->bytes + target->size;
    target->size += size;
    target->bytes[target->size] = 0;
    return bytes ? memcpy(added, bytes, size) : added;
}

void buffer_print(buffer* target, const char* format, ...) {
    char line[256];
    va_list values;
    va_start(values, format);
    const int length = vsnprintf(line, sizeof line, format, values);
    va_end(values);
    const bool fits = length < (int)sizeof line;
    char* added = length >= 0 ? buffer_add(target, fits ? line : NULL, (size_t)length) : NULL;
    if (added && !fits) {
        va_start(values, format);
        vsnprintf(added, (size_t)length + 1, format, values);
        va_end(values);
    }
}

void buffer_free(buffer* target) {
    free(target->bytes);
    *target = (buffer){0};
}

bool load_file(const char* path, buffer* contents) {
    tw_error error;
    uint64_t size = 0;
    if (tw_file_load(path, NULL, 0, &size, &error) < 0) {
        return complain("%s", error.message);
    }
    void* bytes = size < SIZE_MAX ? buffer_add(contents, NULL, (size_t)size) : NULL;
    if (!bytes) {
        return complain("cannot read '%s': out of memory", path);
    }
    return tw_file_load(path, bytes, size, &size, &error) == TW_OK || complain("%s", error.message);
}

bool save_file(const char* path, const buffer* contents) {
    if (contents->has_failed) {
        return complain("cannot write '%s': out of memory", path);
    }
    tw_error error;
    return tw_file_save(path, contents->bytes, contents->size, &error) == TW_OK || complain("%s", error.message);
}

static int print_piece(const char* text, size_t size, void* user) {
    (void)user;
    return fwrite(text, 1, size, stdout) == size ? 0 : -1;
}

/* A FILE must not cross into another library, which on Windows may have its own C runtime. */
bool print_json_and_free(json_t* value) {
    if (!value) {
        return complain("out of memory");
    }
    json_dump_callback(value, print_piece, NULL, JSON_REAL_PRECISION(12));
    putchar('\n');
    json_decref(value);
    return true;
}

bool is_same_word(const char* one, const char* other) {
    while (*one && tolower((unsigned char)*one) == tolower((unsigned char)*other)) {
        one++;
        other++;
    }
    return *one == *other;
}

bool has_extension(const char* path, const char* extension) {
    return strlen(path) >= strlen(extension) && is_same_word(path + strlen(path) - strlen(extension), extension);
}
