/* Parameter rows. A table describes one public definition struct, and gives its defaults and its checks. Every field
 * but `struct_size` and reserved ones needs a row: the others are zeroed on the way in. */
#ifndef TW_BASE_PARAMS_TABLE_H
#define TW_BASE_PARAMS_TABLE_H

#include "base/memory/pool.h"

#include <tinderwild/params.h>

typedef struct tw__row {
    const char* name;
    uint32_t type; /* TW_PARAM_* */
    uint32_t offset;
    uint32_t size; /* of the whole field, which gives the count of its numbers */
    const char* meaning;
    const char* unit;
    double minimum; /* of FLOAT, DOUBLE and UINT32; leave both at 0 for the whole range of a UINT32 */
    double maximum;
    double initial[6];      /* the default of each number; later ones are 0 */
    uint32_t flags;         /* TW_PARAM_IS_FIXED, TW_PARAM_IS_ANGLE */
    uint32_t length_offset; /* makes it a list: the offset of the uint32_t field that holds its length */
    const char* choices;    /* "first, second, third" */
    const char* refers;     /* the table of an ID */
} tw__row;

/* Starts a row: {TW__ROW("speed", FLOAT, tw_flock_def, speed, "Cruising speed."), .unit = "m/s", .maximum = 100} */
#define TW__ROW(key, kind, def, field, text)                                                                  \
    .name = (key), .type = TW_PARAM_##kind, .offset = offsetof(def, field), .size = sizeof(((def*)0)->field), \
    .meaning = (text)

/* The row of an object's name, which must be the table's first. */
#define TW__NAME_ROW(def) \
    TW__ROW("name", TEXT, def, name, "Its name, unique among its kind. May be empty."), .flags = TW_PARAM_IS_FIXED

/* Starts a table: {TW__TABLE("flock", tw_flock_def, rows, "A group that moves as one."), .pool = ...} */
#define TW__TABLE(key, def, row_array, text) \
    .name = (key), .meaning = (text), .def_size = sizeof(def), .rows = (row_array), .row_count = TW__COUNT(row_array)

/* A search for the objects near a position. */
typedef struct tw__nearby_search {
    double position[3];
    double radius; /* m; `offer` may narrow it */
    void (*offer)(struct tw__nearby_search* search, tw_id object, double distance);
} tw__nearby_search;

struct tw__table {
    const char* name;
    const char* meaning;
    uint32_t def_size;
    const tw__row* rows;
    uint32_t row_count;

    /* Checks what one row cannot, from the definition and the world's extent alone. Deferred calls and loads run it. */
    tw_result (*check)(const tw_world* world, const void* def);

    /* A table of objects has one of these two. Each item begins with its definition. See base/params/object.h. */
    void* (*single)(const tw_world* world);
    tw__pool* (*pool)(const tw_world* world);
    uint32_t limit;

    /* Sets up a new item, zeroed past its definition. If it fails, `release` runs and the item is taken back. */
    tw_result (*create)(tw_world* world, tw_id id, void* item);
    /* Runs before `def` replaces the item's definition, and may refuse. */
    tw_result (*change)(tw_world* world, void* item, const void* def);
    /* Runs after that. */
    void (*changed)(tw_world* world, void* item);
    /* Runs when a caller destroys the object, and may refuse. */
    tw_result (*remove)(tw_world* world, tw_id id, void* item);
    /* Frees what an item owns. It may get one that is zeroed or half made. */
    void (*release)(tw_world* world, void* item);

    /* Offers each object that may be within the radius once, with the meters to its shape. */
    void (*search_nearby)(const tw_world* world, tw__nearby_search* search);
};

/* Room for any definition. */
typedef struct tw__any_def {
    uint64_t words[TW_MAX_DEF_SIZE / 8];
} tw__any_def;

uint32_t tw__row_count(const tw__row* row);
double tw__row_maximum(const tw__row* row);
const tw__row* tw__find_row(const tw__table* table, const char* name, size_t length);

/* The body of a public `_def_init`. */
tw_result tw__def_init(const tw__table* table, void* def, uint32_t size);

/* Copies a caller's struct over the defaults, and checks each row. Null gives the defaults. */
tw_result tw__def_take(const tw__table* table, const void* given, void* def, tw_error* error);

/* Copies a definition out to a struct of the caller's size. */
tw_result tw__def_give(const tw_world* world, const tw__table* table, const void* def, void* out, uint32_t size);

/* tw__def_take, then the table's own check, with the message logged. */
tw_result tw__def_accept(const tw_world* world, const tw__table* table, const void* given, void* def);

tw_result tw__def_get(const tw__table* table, const void* def, const char* name, tw_param_value* value,
                      tw_error* error);
tw_result tw__def_set(const tw__table* table, void* def, const char* name, const tw_param_value* value,
                      tw_error* error);
void tw__row_copy(const tw__row* row, void* to_def, const void* from_def);

/* A definition is stored with its size, so that a later release gives its new fields their defaults. */
void tw__archive_def(tw__archive* archive, const tw__table* table, void* def);

#endif
