/* What a reader needs of a loader: files, and a place for its messages.
 *
 *     tw__loader_begin(loader);
 *     tw__source_file source;
 *     if (tw__loader_read(loader, NULL, path, MAX_SIZE, &source)) {
 *         ... tw__error(loader, place, "unknown node '%.80s'%s", name, suggestion.hint) ...
 *     }
 *     return tw__loader_end(loader);
 */
#ifndef TW_FILES_LOADER_LOADER_H
#define TW_FILES_LOADER_LOADER_H

#include "files/loader/path.h"

/* The path must last until the next outermost tw__loader_begin, as that of a tw__source_file does. */
typedef struct tw__location {
    const char* path;
    uint32_t line; /* from 1, or 0 for the whole file */
    uint32_t column;
} tw__location;

/* A file that was read. It lasts until the outermost tw__loader_end, and a zero follows its bytes. */
typedef struct tw__source_file {
    const char* path; /* resolved; the same pointer each time the same file is read */
    const char* bytes;
    size_t size;
} tw__source_file;

/* These enclose a public call, and may nest. The outermost begin forgets the last call's messages. End gives TW_OK, or
 * the kind of the first error since the outermost begin. */
void tw__loader_begin(tw_loader* loader);
tw_result tw__loader_end(tw_loader* loader);

/* Reads a file, at most once in a call. `from` is where the path was written, which it is relative to and where a
 * failure is reported; null means that the caller gave it, and the files that it names must then be beneath its folder
 * or the loader's root. */
bool tw__loader_read(tw_loader* loader, const tw__location* from, const char* path, size_t max_size,
                     tw__source_file* out);

/* Turns UTF-16 with a byte order mark into UTF-8, drops the mark, and refuses a zero byte. It reports a failure. */
bool tw__loader_decode_text(tw_loader* loader, tw__source_file* source);

/* The line and the column of a byte of UTF-8 text. */
tw__location tw__location_at(const tw__source_file* source, size_t offset);

/* Zeroed memory that lasts as long as a source. Null, with the error reported, when it runs out. */
void* tw__loader_take(tw_loader* loader, size_t size);
char* tw__loader_copy(tw_loader* loader, const void* bytes, size_t size);

/* The first two give false. tw__error is of the kind TW_ERROR_DATA. A message that repeats a kept one is dropped. */
bool tw__error(tw_loader* loader, tw__location place, const char* format, ...) TW__FORMAT(3, 4);
bool tw__error_of(tw_loader* loader, tw_result kind, tw__location place, const char* format, ...) TW__FORMAT(4, 5);
void tw__warning(tw_loader* loader, tw__location place, const char* format, ...) TW__FORMAT(3, 4);

/* Reports it, and gives false. */
bool tw__loader_out_of_memory(tw_loader* loader);

/* `kind` is an error's result, or TW_OK for a warning. */
void tw__report(tw_loader* loader, tw_result kind, tw__location place, const char* format, va_list arguments)
    TW__FORMAT(4, 0);

/* Errors since the outermost begin, repeats included. */
uint32_t tw__loader_error_count(const tw_loader* loader);

/* Whether a reader should stop looking for more errors: a limit was passed, or no more would be kept. */
bool tw__loader_gives_up(const tw_loader* loader);

#endif
