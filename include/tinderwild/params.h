/* Parameter tables: every definition struct described row by row, and every object reached by its table's name.
 * Editors, scene readers and bindings use these in place of the typed functions. */
#ifndef TINDERWILD_PARAMS_H
#define TINDERWILD_PARAMS_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Sizes that serve every table. */
enum {
    TW_MAX_DEF_SIZE = 1024,   /* bytes that hold the definition of any table */
    TW_MAX_PARAM_NUMBERS = 32 /* numbers in one parameter */
};

/* A parameter's type: how the struct stores it, and which field of tw_param_value carries it. */
enum {
    TW_PARAM_BOOL,   /* uint32_t, 0 or 1; `numbers` */
    TW_PARAM_UINT32, /* `numbers` */
    TW_PARAM_FLOAT,  /* `numbers` */
    TW_PARAM_DOUBLE, /* `numbers` */
    TW_PARAM_CHOICE, /* uint32_t, an index into `choices`; `numbers`, or its name in `text` */
    TW_PARAM_UINT64, /* `integer` */
    TW_PARAM_ID,     /* tw_id of an object of the table `refers`, or 0; `integer` */
    TW_PARAM_TEXT    /* char[TW_NAME_SIZE]; `text` */
};

/* The bits of a parameter's `flags`. */
enum {
    TW_PARAM_IS_FIXED = 1, /* cannot change once its object exists */
    TW_PARAM_IS_ANGLE = 2, /* radians here, and degrees in scene files */
    TW_PARAM_IS_LIST = 4   /* holds from 0 to `count` numbers */
};

/* How many objects of a table a world has. */
enum {
    TW_TABLE_ARGUMENT, /* none: the struct is only passed to calls */
    TW_TABLE_SINGLE,   /* exactly one, whose id is 0 */
    TW_TABLE_MANY      /* as many as were created */
};

/* One table. Its texts are static. */
typedef struct tw_table_info {
    const char* name;
    const char* meaning;
    uint32_t kind;     /* TW_TABLE_* */
    uint32_t def_size; /* bytes of its struct */
    uint32_t param_count;
    uint32_t limit; /* the most objects that a world may have */
} tw_table_info;

/* One parameter. Its texts are static. */
typedef struct tw_param_info {
    const char* name; /* a dot nests it in scene files, as in "vortex.radius" */
    const char* unit; /* may be empty, as may `choices` and `refers` */
    const char* meaning;
    const char* choices; /* names with ", " between them */
    const char* refers;
    const char* table;
    double minimum; /* of each number */
    double maximum;
    uint32_t type;  /* TW_PARAM_BOOL and so on */
    uint32_t flags; /* TW_PARAM_IS_FIXED and so on */
    uint32_t count; /* of numbers: 3 for a position */
    uint32_t reserved;
} tw_param_info;

/* A parameter's value. Zero it, then fill the field that the type names. */
typedef struct tw_param_value {
    double numbers[TW_MAX_PARAM_NUMBERS];
    uint64_t integer;
    uint32_t count; /* of numbers */
    uint32_t reserved;
    char text[TW_NAME_SIZE];
} tw_param_value;

/* List the tables, and the parameters of one. */
TW_API tw_result tw_table_list(uint32_t first, uint32_t capacity, tw_table_info* tables, uint32_t table_size,
                               uint32_t* out_count);
TW_API tw_result tw_param_list(const char* table, uint32_t first, uint32_t capacity, tw_param_info* params,
                               uint32_t param_size, uint32_t* out_count);

/* Fills a table's struct with its defaults. `size` is at most the table's `def_size`. */
TW_API tw_result tw_def_init(const char* table, void* def, uint32_t size);

/* Read and write one parameter of a struct. A value out of range is refused. */
TW_API tw_result tw_def_get_param(const char* table, const void* def, const char* name, tw_param_value* value,
                                  tw_error* error);
TW_API tw_result tw_def_set_param(const char* table, void* def, const char* name, const tw_param_value* value,
                                  tw_error* error);

/* Create and destroy an object, as the table's own functions do. `out_id` may be null. */
TW_API tw_result tw_object_create(tw_world* world, const char* table, const void* def, tw_id* out_id);
TW_API tw_result tw_object_destroy(tw_world* world, const char* table, tw_id object);

/* Lists the ids of a table's objects. */
TW_API tw_result tw_object_list(const tw_world* world, const char* table, uint32_t first, uint32_t capacity, tw_id* ids,
                                uint32_t* out_count);

/* Finds an object by its name, which is unique within a table. If none has it, the result is
 * TW_ERROR_NO_MATCH. */
TW_API tw_result tw_object_find(const tw_world* world, const char* table, const char* name, tw_id* out_id);

/* Gives an object another name, which may be empty, and keeps its id and its state. */
TW_API tw_result tw_object_rename(tw_world* world, const char* table, tw_id object, const char* name);

/* Copies out an object's definition. */
TW_API tw_result tw_object_get_def(const tw_world* world, const char* table, tw_id object, void* def, uint32_t size);

/* Changes an object. `names` lists the parameters to take from `def`, with commas between them; null takes all. */
TW_API tw_result tw_object_set_def(tw_world* world, const char* table, tw_id object, const void* def,
                                   const char* names);

/* Creates the object that `def` names or, if it exists, changes it as tw_object_set_def does. It serves a timeline,
 * which cannot know whether the object will have ended. `out_id` may be null. */
TW_API tw_result tw_object_put(tw_world* world, const char* table, const void* def, const char* names, tw_id* out_id);

/* Read and write one parameter of an object. */
TW_API tw_result tw_object_get_param(const tw_world* world, const char* table, tw_id object, const char* name,
                                     tw_param_value* value);
TW_API tw_result tw_object_set_param(tw_world* world, const char* table, tw_id object, const char* name,
                                     const tw_param_value* value);

#ifdef __cplusplus
}
#endif
#endif
