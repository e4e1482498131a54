/* Tables and objects reached by name. */
#include "world/world.h"

#include "base/params/object.h"
#include "base/params/output.h"

static const tw__table* find_table(const char* name, tw_error* error) {
    const tw__table* table = tw__find_table(tw__systems, TW__SYSTEM_COUNT, name);
    if (!table) {
        tw__describe(error, TW_ERROR_NOT_FOUND, "there is no table '%.80s'", name ? name : "");
    }
    return table;
}

static tw_result require_table(const tw_world* world, const char* name, const tw__table** out_table) {
    TW__TRY(tw__require(world, name, "table"));
    tw_error error;
    *out_table = find_table(name, &error);
    if (!*out_table) {
        tw__fail(world, TW_ERROR_NOT_FOUND, "%s", error.message);
        return TW_ERROR_NOT_FOUND;
    }
    return TW_OK;
}

static tw_table_info describe_table(const tw__table* table) {
    const uint32_t kind = table->pool ? TW_TABLE_MANY : table->single ? TW_TABLE_SINGLE : TW_TABLE_ARGUMENT;
    const uint32_t limit = kind == TW_TABLE_SINGLE ? 1 : table->limit;
    return (tw_table_info){table->name, table->meaning, kind, table->def_size, table->row_count, limit};
}

tw_result tw_table_list(uint32_t first, uint32_t capacity, tw_table_info* tables, uint32_t table_size,
                        uint32_t* out_count) {
    tw__listing page;
    TW__TRY(tw__listing_begin(NULL, &page, first, capacity, tables, table_size, sizeof *tables));
    for (uint32_t i = 0; i < TW__SYSTEM_COUNT; i++) {
        for (const tw__table* const* table = tw__systems[i]->tables; table && *table; table++) {
            const tw_table_info info = describe_table(*table);
            tw__listing_offer(&page, &info);
        }
    }
    return tw__listing_finish(&page, out_count);
}

static tw_param_info describe_row(const tw__table* table, const tw__row* row) {
    return (tw_param_info){
        .name = row->name,
        .unit = row->unit ? row->unit : "",
        .meaning = row->meaning,
        .choices = row->choices ? row->choices : "",
        .refers = row->refers ? row->refers : "",
        .table = table->name,
        .minimum = row->minimum,
        .maximum = tw__row_maximum(row),
        .type = row->type,
        .flags = row->flags | (row->length_offset ? TW_PARAM_IS_LIST : 0),
        .count = tw__row_count(row),
    };
}

tw_result tw_param_list(const char* table, uint32_t first, uint32_t capacity, tw_param_info* params,
                        uint32_t param_size, uint32_t* out_count) {
    const tw__table* found = find_table(table, NULL);
    if (!found) {
        return TW_ERROR_NOT_FOUND;
    }
    tw__listing page;
    TW__TRY(tw__listing_begin(NULL, &page, first, capacity, params, param_size, sizeof *params));
    for (uint32_t i = 0; i < found->row_count; i++) {
        const tw_param_info info = describe_row(found, &found->rows[i]);
        tw__listing_offer(&page, &info);
    }
    return tw__listing_finish(&page, out_count);
}

tw_result tw_def_init(const char* table, void* def, uint32_t size) {
    const tw__table* found = find_table(table, NULL);
    return found ? tw__def_init(found, def, size) : TW_ERROR_NOT_FOUND;
}

tw_result tw_def_get_param(const char* table, const void* def, const char* name, tw_param_value* value,
                           tw_error* error) {
    if (!def || !name || !value) {
        return tw__describe(error, TW_ERROR_ARGUMENT, "def, name or value is null");
    }
    const tw__table* found = find_table(table, error);
    return found ? tw__def_get(found, def, name, value, error) : TW_ERROR_NOT_FOUND;
}

tw_result tw_def_set_param(const char* table, void* def, const char* name, const tw_param_value* value,
                           tw_error* error) {
    if (!def || !name || !value) {
        return tw__describe(error, TW_ERROR_ARGUMENT, "def, name or value is null");
    }
    const tw__table* found = find_table(table, error);
    return found ? tw__def_set(found, def, name, value, error) : TW_ERROR_NOT_FOUND;
}

tw_result tw_object_create(tw_world* world, const char* table, const void* def, tw_id* out_id) {
    const tw__table* found = NULL;
    TW__TRY(require_table(world, table, &found));
    return tw__object_create(world, found, def, out_id);
}

tw_result tw_object_destroy(tw_world* world, const char* table, tw_id object) {
    const tw__table* found = NULL;
    TW__TRY(require_table(world, table, &found));
    return tw__object_destroy(world, found, object);
}

tw_result tw_object_rename(tw_world* world, const char* table, tw_id object, const char* name) {
    const tw__value arguments[] = {{.data = table}, {.integer = object}, {.data = name}};
    return tw__call(world, &tw__object_rename_call, arguments, NULL);
}

tw_result tw_object_list(const tw_world* world, const char* table, uint32_t first, uint32_t capacity, tw_id* ids,
                         uint32_t* out_count) {
    const tw__table* found = NULL;
    tw__listing page;
    TW__TRY(require_table(world, table, &found));
    TW__TRY(tw__listing_begin(world, &page, first, capacity, ids, sizeof *ids, sizeof *ids));
    if (found->single) {
        const tw_id only = 0;
        tw__listing_offer(&page, &only);
    } else if (found->pool) {
        const tw__pool* pool = found->pool(world);
        TW__LISTING_EACH (&page, pool, index) {
            const tw_id id = tw__pool_id(pool, index);
            tw__listing_offer(&page, &id);
        }
    }
    return tw__listing_finish(&page, out_count);
}

tw_result tw_object_find(const tw_world* world, const char* table, const char* name, tw_id* out_id) {
    const tw__table* found = NULL;
    TW__TRY(require_table(world, table, &found));
    TW__TRY(tw__require(world, name, "name"));
    TW__TRY(tw__require(world, out_id, "out_id"));
    *out_id = found->pool ? tw__object_find(world, found, tw_id_from_name(name)) : 0;
    return *out_id != 0 ? TW_OK : TW_ERROR_NO_MATCH;
}

tw_result tw_object_get_def(const tw_world* world, const char* table, tw_id object, void* def, uint32_t size) {
    const tw__table* found = NULL;
    TW__TRY(require_table(world, table, &found));
    if (found == &tw__world_table) {
        return tw_world_get_def(world, def, size);
    }
    return tw__object_get_def(world, found, object, def, size);
}

tw_result tw_object_set_def(tw_world* world, const char* table, tw_id object, const void* def, const char* names) {
    const tw__table* found = NULL;
    TW__TRY(require_table(world, table, &found));
    return tw__object_set_def(world, found, object, def, names);
}

tw_result tw_object_put(tw_world* world, const char* table, const void* def, const char* names, tw_id* out_id) {
    const tw__table* found = NULL;
    TW__TRY(require_table(world, table, &found));
    return tw__object_put(world, found, def, names, out_id);
}

tw_result tw_object_get_param(const tw_world* world, const char* table, tw_id object, const char* name,
                              tw_param_value* value) {
    const tw__table* found = NULL;
    tw__any_def def;
    tw_error error;
    TW__TRY(require_table(world, table, &found));
    TW__TRY(tw_object_get_def(world, table, object, &def, found->def_size));
    const tw_result result = tw_def_get_param(table, &def, name, value, &error);
    return result < 0 ? tw__fail(world, result, "%s", error.message) : TW_OK;
}

tw_result tw_object_set_param(tw_world* world, const char* table, tw_id object, const char* name,
                              const tw_param_value* value) {
    const tw__table* found = NULL;
    tw__any_def def;
    tw_error error;
    TW__TRY(require_table(world, table, &found));
    TW__TRY(tw__def_init(found, &def, found->def_size));
    const tw_result result = tw_def_set_param(table, &def, name, value, &error);
    return result < 0 ? tw__fail(world, result, "%s", error.message)
                      : tw__object_set_def(world, found, object, &def, name);
}
