#include "tuning.h"

#include <stdlib.h>
#include <string.h>

/* The length of "guards#" in "guards#3", or 0 if the value is for one object alone. */
static size_t group_prefix(const tuned_value* tuned) {
    static const char* const own_rows[] = {"position", "point", "heading", "rotation"};
    for (size_t index = 0; index < sizeof own_rows / sizeof *own_rows; index++) {
        if (strcmp(tuned->row, own_rows[index]) == 0) {
            return 0;
        }
    }
    const char* mark = strrchr(tuned->name, '#');
    return mark != NULL ? (size_t)(mark + 1 - tuned->name) : 0;
}

static bool find_object(const tw_world* world, const tuned_value* tuned, tw_id* object) {
    *object = tuned->object;
    return tuned->name[0] == '\0' || tw_object_find(world, tuned->table, tuned->name, object) == TW_OK;
}

static tw_result set_value(tw_world* world, const tuned_value* tuned) {
    const size_t prefix = group_prefix(tuned);
    tw_id object = 0;
    if (prefix == 0) {
        return find_object(world, tuned, &object)
                   ? tw_object_set_param(world, tuned->table, object, tuned->row, &tuned->value)
                   : TW_OK;
    }
    id_list objects = {0};
    list_objects(world, tuned->table, &objects);
    tw_result result = TW_OK;
    for (uint32_t index = 0; index < objects.count && result >= 0; index++) {
        if (strncmp(param_of(world, tuned->table, objects.items[index], "name").text, tuned->name, prefix) == 0) {
            result = tw_object_set_param(world, tuned->table, objects.items[index], tuned->row, &tuned->value);
        }
    }
    free(objects.items);
    return result;
}

static void take_name(const tw_world* world, tuned_value* tuned) {
    tw_param_value name;
    if (tuned->object != 0 && tw_object_get_param(world, tuned->table, tuned->object, "name", &name) == TW_OK) {
        memcpy(tuned->name, name.text, sizeof tuned->name);
    }
}

tw_result tuning_set(tuning* tuned, tw_world* world, const char* table, tw_id object, const char* row,
                     const tw_param_value* value) {
    tuned_value added = {.table = table, .row = row, .object = object, .value = *value, .serial = ++tuned->serial};
    take_name(world, &added);
    const tw_result result = set_value(world, &added);
    if (result >= 0) {
        /* A drag sets one value many times. */
        const tuned_value* last = tuned->values.count > 0 ? &tuned->values.items[tuned->values.count - 1] : NULL;
        tuned->values.count -= last != NULL && last->object == object && last->table == table && last->row == row;
        *ARRAY_ADD(tuned->values, 1) = added;
    }
    return result;
}

void tuning_apply(const tuning* tuned, tw_world* world, uint32_t serial) {
    for (uint32_t index = 0; index < tuned->values.count; index++) {
        if (tuned->values.items[index].serial > serial) {
            set_value(world, &tuned->values.items[index]);
        }
    }
}

void tuning_begin_reload(tuning* tuned, const tw_world* world) {
    for (uint32_t index = 0; index < tuned->values.count; index++) {
        tuned_value* item = &tuned->values.items[index];
        if (find_object(world, item, &item->object)) {
            item->before_reload = param_of(world, item->table, item->object, item->row);
        }
    }
}

void tuning_end_reload(tuning* tuned, const tw_world* world) {
    tuned->serial++;
    for (uint32_t index = 0; index < tuned->values.count; index++) {
        tuned_value* item = &tuned->values.items[index];
        tw_id object = 0;
        take_name(world, item);
        if (!find_object(world, item, &object)) {
            continue;
        }
        const tw_param_value value = param_of(world, item->table, object, item->row);
        if (memcmp(&value, &item->before_reload, sizeof value) != 0) {
            item->value = value;
            item->serial = tuned->serial;
        }
    }
}
