/* Every public call that changes a world goes through tw__call, which checks its arguments against a signature, writes
 * it to the journal and runs it. A journal is played back through the same path.
 *
 *     static tw_result douse(tw_world* world, const tw__value* arguments, tw_id* out_id) { ... }
 *
 *     const tw__call_type tw__douse_call = {
 *         .name = "tw_fire_douse",
 *         .run = douse,
 *         .parameters = {TW__DEF("shape", &tw__shape_table), TW__REAL("wet_time", 0, 1e6)},
 *     };
 *
 *     tw_result tw_fire_douse(tw_world* world, const tw_shape* shape, float wet_time) {
 *         const tw__value arguments[] = {{.data = shape}, {.real = (double)wet_time}};
 *         return tw__call(world, &tw__douse_call, arguments, NULL);
 *     }
 *
 * The system then lists the type in its `calls`. Journals store the name's hash and the arguments in order, so neither
 * may change after a release. */
#ifndef TW_BASE_PARAMS_CALL_H
#define TW_BASE_PARAMS_CALL_H

#include "base/math/math.h"
#include "base/params/table.h"

#include <string.h>

enum { TW__MAX_PARAMETERS = 8, TW__MAX_TEXT = 1 << 20 };

typedef struct tw__value {
    uint64_t integer; /* INTEGER and ID; a signed one is passed as (uint64_t)(int64_t) */
    double real;
    const void* data; /* TEXT, DEF, POINT and arrays */
    uint32_t count;   /* an array's elements */
    uint32_t size;    /* bytes of each, where the signature leaves that open */
    uint32_t stride;  /* bytes between them; `run` never sees 0 */
    void* item;       /* set for `run`: the object of an ID that has a table */
} tw__value;

typedef enum tw__parameter_kind {
    TW__PARAMETER_INTEGER = 1,
    TW__PARAMETER_REAL,
    TW__PARAMETER_ID,
    TW__PARAMETER_TEXT,
    TW__PARAMETER_DEF,
    TW__PARAMETER_POINT,
    TW__PARAMETER_BYTES,
    TW__PARAMETER_FLOATS,
    TW__PARAMETER_DOUBLES,
} tw__parameter_kind;

typedef struct tw__parameter {
    const char* name;
    tw__parameter_kind kind;
    bool is_optional; /* an id may be 0 and a pointer null; `run` gets the defaults for a null definition */
    uint32_t size;
    double minimum;
    double maximum;
    const tw__table* table;
} tw__parameter;

/* clang-format off */
#define TW__INTEGER(name, minimum, maximum) {name, TW__PARAMETER_INTEGER, false, 0, minimum, maximum, NULL}
#define TW__REAL(name, minimum, maximum) {name, TW__PARAMETER_REAL, false, 0, minimum, maximum, NULL}
/* With a null table it is any 64 bits, which `run` checks. */
#define TW__ID(name, table) {name, TW__PARAMETER_ID, false, 0, 0, 0, table}
#define TW__OPTIONAL_ID(name, table) {name, TW__PARAMETER_ID, true, 0, 0, 0, table}
#define TW__TEXT(name) {name, TW__PARAMETER_TEXT, false, 0, 0, 0, NULL}
#define TW__OPTIONAL_TEXT(name) {name, TW__PARAMETER_TEXT, true, 0, 0, 0, NULL}
/* `run` gets it complete, checked and with its ids resolved. A call takes at most two. */
#define TW__DEF(name, table) {name, TW__PARAMETER_DEF, false, 0, 0, 0, table}
#define TW__OPTIONAL_DEF(name, table) {name, TW__PARAMETER_DEF, true, 0, 0, 0, table}
/* Two or three doubles within TW__REACH. `run` may read them in place. */
#define TW__POINT(name, axes) {name, TW__PARAMETER_POINT, false, 8 * (axes), -TW__REACH, TW__REACH, NULL}
/* Arrays, read with tw__element. A size or count of 0 takes the value's `size`. Numbers lie within the limit. */
#define TW__BYTES(name, size) {name, TW__PARAMETER_BYTES, false, size, 0, 0, NULL}
#define TW__FLOATS(name, count, limit) {name, TW__PARAMETER_FLOATS, false, 4 * (count), -(limit), limit, NULL}
#define TW__OPTIONAL_FLOATS(name, count, limit) {name, TW__PARAMETER_FLOATS, true, 4 * (count), -(limit), limit, NULL}
#define TW__DOUBLES(name, count, limit) {name, TW__PARAMETER_DOUBLES, false, 8 * (count), -(limit), limit, NULL}
/* clang-format on */

struct tw__call_type {
    const char* name;
    /* Does the work, or fails having changed nothing. `out_id` is never null. A journal may hold anything that fits the
     * signature, so check here that the counts of different arrays agree. */
    tw_result (*run)(tw_world* world, const tw__value* arguments, tw_id* out_id);
    /* Optional checks that need only the arguments and the world's extent, and so also run when a call is deferred. */
    tw_result (*check)(const tw_world* world, const tw__value* arguments);
    tw__parameter parameters[TW__MAX_PARAMETERS];
};

/* `out_id` may be null. */
tw_result tw__call(tw_world* world, const tw__call_type* type, const tw__value* arguments, tw_id* out_id);

/* Checks and runs a call from inside a step or another call, without the journal. */
tw_result tw__call_inside(tw_world* world, const tw__call_type* type, const tw__value* arguments, tw_id* out_id);

/* Copies out one element of an array, which may be strided or unaligned. */
static inline void tw__element(const tw__value* array, uint32_t index, void* element, size_t size) {
    memcpy(element, (const uint8_t*)array->data + (size_t)index * array->stride, size);
}

static inline uint32_t tw__parameter_count(const tw__call_type* type) {
    uint32_t count = 0;
    while (count < TW__MAX_PARAMETERS && type->parameters[count].name) {
        count++;
    }
    return count;
}

#endif
