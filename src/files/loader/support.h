/* Memory and text for the readers of this library. */
#ifndef TW_FILES_LOADER_SUPPORT_H
#define TW_FILES_LOADER_SUPPORT_H

/* A scene must load to the same bits however a host builds this library, so no multiply and add may be fused. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

#include "common/numbers.h"
#include "files/io/buffer.h"

#include <tinderwild/base.h>

#include <stdarg.h>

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

/* Copy bytes or a struct to the caller of a public function, with the size rules of base.h. */
tw_result tw__files_copy_out(const void* bytes, size_t size, void* out, uint64_t capacity, uint64_t* out_size);
tw_result tw__files_copy_out_struct(const void* ours, uint32_t our_size, void* out, uint32_t size);

/* A list to copy to the caller, whose items are made one at a time. */
typedef struct tw__output_list {
    const void* owner;
    void (*write_item)(const void* owner, uint32_t index, void* item, uint32_t size);
    uint32_t count;
    uint32_t item_size;
} tw__output_list;

tw_result tw__files_copy_out_list(tw__output_list list, uint32_t first, uint32_t capacity, void* items,
                                  uint32_t item_size, uint32_t* out_count);

typedef struct tw__number_text {
    char text[40];
} tw__number_text;

/* Writes a number to so many digits, with a point whatever the locale. */
tw__number_text tw__write_decimal(double number, int digits);

/* Names a character that passes for a plain one, such as a no-break space, if the text starts with one. Else null. */
const char* tw__name_look_alike(const char* text);

#endif
