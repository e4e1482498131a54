/* Arguments for calling the API at random: mostly plausible, so that calls get past their checks, and now and then
 * stale, null, NaN, infinite or extreme. Lengths of buffers are always honest. The callers themselves are generated. */
#ifndef TW_TESTS_CALLER_H
#define TW_TESTS_CALLER_H

#include "support/support.h"

enum { HANDLE_KINDS = 4, MOST_BLOCKS = 16, OLD_IDS = 64 };

typedef struct caller {
    uint64_t seed;
    tw_world* world;
    const char* function;
    void* handles[HANDLE_KINDS];
    void* blocks[MOST_BLOCKS]; /* the arguments of the call in hand */
    uint32_t block_count;
    uint32_t length; /* of its arrays, once picked */
    tw_id old_ids[OLD_IDS];
} caller;

typedef struct api_function {
    const char* name;
    tw_result (*call)(caller* self);
} api_function;

extern const api_function api_functions[];
extern const uint32_t api_function_count;

tw_result call_at_random(caller* self, const api_function* function);
void drop_handles(caller* self);

void* pick_handle(caller* self, const char* type);
void** place_for_handle(caller* self, const char* type);
tw_id pick_id(caller* self, const char* name);
double pick_real(caller* self, const char* name);
uint64_t pick_integer(caller* self, const char* name);
uint32_t pick_length(caller* self);
uint32_t pick_size(caller* self, size_t size);
uint32_t pick_stride(caller* self);
const char* pick_text(caller* self, const char* name);
void* pick_input(caller* self, const char* name, const char* type, size_t size, uint64_t count);
void* pick_output(caller* self, size_t size, uint64_t count);

#endif
