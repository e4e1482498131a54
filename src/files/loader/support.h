/* Memory and text for the readers of this library. */
#ifndef TW_FILES_LOADER_SUPPORT_H
#define TW_FILES_LOADER_SUPPORT_H

#include <tinderwild/base.h>

#include <stdarg.h>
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

#define TW__LENGTH(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

/* Memory that is freed all at once. Start it zeroed. */
typedef struct tw__arena {
    struct tw__arena_block* newest;
} tw__arena;

/* Each gives null when memory runs out. The first gives zeroed bytes. The second adds a final zero, and takes null for
 * zeros. */
void* tw__arena_take(tw__arena* arena, size_t size);
char* tw__arena_copy(tw__arena* arena, const void* bytes, size_t size);
void tw__arena_free(tw__arena* arena);

/* Bytes that grow, with a zero after them once there are any. Start it zeroed. After a failure it ignores additions. */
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

/* Copy bytes or a struct to the caller of a public function, with the size rules of base.h. */
tw_result tw__files_copy_out(const void* bytes, size_t size, void* out, uint64_t capacity, uint64_t* out_size);
tw_result tw__files_copy_out_struct(const void* ours, uint32_t our_size, void* out, uint32_t size);

/* A list to copy to the caller, whose items are made one at a time. */
typedef struct tw__listing {
    const void* owner;
    void (*write_item)(const void* owner, uint32_t index, void* item, uint32_t size);
    uint32_t count;
    uint32_t item_size;
} tw__listing;

tw_result tw__files_copy_out_list(tw__listing list, uint32_t first, uint32_t capacity, void* items, uint32_t item_size,
                                  uint32_t* out_count);

/* Compare with ASCII letters in any case, whatever the locale. */
char tw__lower(char letter);
bool tw__same_word(const char* one, const char* other);
bool tw__has_suffix(const char* text, const char* suffix);

/* Reads a whole text as a finite decimal number, whatever the locale. */
bool tw__read_decimal(const char* text, double* out_number);

typedef struct tw__number_text {
    char text[40];
} tw__number_text;

/* Writes a number to so many digits, with a point whatever the locale. */
tw__number_text tw__write_decimal(double number, int digits);

/* Names a character that passes for a plain one, such as a no-break space, if the text starts with one. Else null. */
const char* tw__name_look_alike(const char* text);

/* Finds the known word that is nearest to a wrong one. Set `word`, offer each known word, then ask for the hint. */
typedef struct tw__suggestion {
    const char* word;
    uint32_t distance;
    char nearest[TW_NAME_SIZE * 2];
    char hint[TW_NAME_SIZE * 2 + 24];
} tw__suggestion;

void tw__suggest(tw__suggestion* suggestion, const char* known);

/* "; did you mean 'speed'?", or "" if no word was near enough to be a typo. */
const char* tw__suggestion_hint(tw__suggestion* suggestion);

#endif
