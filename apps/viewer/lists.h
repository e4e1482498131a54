/* Reads the library's lists into growing arrays. */
#ifndef VIEWER_LISTS_H
#define VIEWER_LISTS_H

#include "util.h"

#include <tinderwild/tinderwild.h>

typedef ARRAY(tw_id) id_list;

/* Fills an array from a call that ends in `first, capacity, items, item_size, out_count`, given the arguments before
 * those. A call that fails leaves it empty. */
#define READ_LIST(array, function, ...)                                                                   \
    do {                                                                                                  \
        uint32_t listed = 0;                                                                              \
        function(__VA_ARGS__, 0, 0, NULL, sizeof *(array).items, &listed);                                \
        ARRAY_RESIZE(array, listed);                                                                      \
        if (function(__VA_ARGS__, 0, listed, (array).items, sizeof *(array).items, &(array).count) < 0) { \
            (array).count = 0;                                                                            \
        }                                                                                                 \
    } while (0)

static inline void list_objects(const tw_world* world, const char* table, id_list* ids) {
    uint32_t count = 0;
    tw_object_list(world, table, 0, 0, NULL, &count);
    ARRAY_RESIZE(*ids, count);
    tw_object_list(world, table, 0, count, ids->items, &count);
}

/* All zeros if the object has no such parameter. */
static inline tw_param_value param_of(const tw_world* world, const char* table, tw_id object, const char* name) {
    tw_param_value value = {0};
    tw_object_get_param(world, table, object, name, &value);
    return value;
}

static inline tw_world_stats world_stats(const tw_world* world) {
    tw_world_stats stats = {0};
    tw_world_get_stats(world, &stats, sizeof stats);
    return stats;
}

#endif
