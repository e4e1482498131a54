/* The values that the sliders have set, kept so that they can be set again after a rewind. They go by name, since a
 * reload can give an object another id. */
#ifndef VIEWER_TUNING_H
#define VIEWER_TUNING_H

#include "lists.h"

typedef struct tuned_value {
    const char* table; /* this and `row` are static */
    const char* row;
    char name[TW_NAME_SIZE]; /* of the object; if it is empty, the id serves */
    tw_id object;
    tw_param_value value;
    tw_param_value before_reload;
    uint32_t serial;
} tuned_value;

typedef struct tuning {
    ARRAY(tuned_value) values; /* the latest last */
    uint32_t serial;           /* of the latest */
} tuning;

/* Sets a parameter and remembers it. A member of a group stands for all members, but in its place and heading. */
tw_result tuning_set(tuning* tuned, tw_world* world, const char* table, tw_id object, const char* row,
                     const tw_param_value* value);

/* Sets again what was tuned after a serial number. */
void tuning_apply(const tuning* tuned, tw_world* world, uint32_t serial);

/* Between these two, a reload may rename objects, and a value that it changes replaces the tuned one. */
void tuning_begin_reload(tuning* tuned, const tw_world* world);
void tuning_end_reload(tuning* tuned, const tw_world* world);

#endif
