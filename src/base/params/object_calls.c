/* The journaled calls that serve every table. Each passes the table by name and the definition as bytes. */
#include "base/params/object.h"

static const tw__table* require_table(const tw_world* world, const char* name, bool must_be_many) {
    const tw__table* table = tw__find_table(world->systems, world->system_count, name);
    if (!table || !(table->pool || (table->single && !must_be_many))) {
        tw__fail(world, TW_ERROR_NOT_FOUND, "'%.80s' is not a table of objects that can be %s", name,
                 must_be_many ? "created and destroyed" : "changed");
        return NULL;
    }
    return table;
}

static tw_result take_def(const tw_world* world, const tw__table* table, const tw__value* bytes, tw__any_def* def) {
    uint32_t size = 0;
    if (bytes->count >= sizeof size && bytes->data) {
        memcpy(&size, bytes->data, sizeof size);
    }
    if (!bytes->data || size != bytes->count) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "the %s definition is missing or cut short", table->name);
    }
    tw_error error;
    const tw_result result = tw__def_take(table, bytes->data, def, &error);
    return result < 0 ? tw__fail(world, result, "%s", error.message) : TW_OK;
}

static tw_result add_taken(tw_world* world, const tw__table* table, void* def, tw_id* out_id) {
    TW__TRY(table->check ? table->check(world, def) : TW_OK);
    TW__TRY(tw__resolve_def(world, table, def, NULL));
    return tw__object_add(world, table, def, out_id);
}

static tw_result create(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    const tw__table* table = require_table(world, arguments[0].data, true);
    if (!table) {
        return TW_ERROR_NOT_FOUND;
    }
    tw__any_def def;
    TW__TRY(take_def(world, table, &arguments[1], &def));
    return add_taken(world, table, &def, out_id);
}

/* Copies the named rows, or with no names every row that the caller's struct is large enough to have. */
static tw_result merge_rows(const tw_world* world, const tw__table* table, const char* names, uint32_t given_size,
                            const void* given, void* def) {
    for (uint32_t i = 0; !names && i < table->row_count; i++) {
        if (table->rows[i].offset < given_size) {
            tw__row_copy(&table->rows[i], def, given);
        }
    }
    while (names && *(names += strspn(names, ", "))) {
        const size_t length = strcspn(names, ", ");
        const tw__row* row = tw__find_row(table, names, length);
        if (!row) {
            return tw__fail(world, TW_ERROR_NOT_FOUND, "%s has no parameter '%.*s'", table->name, (int)length, names);
        }
        tw__row_copy(row, def, given);
        names += length;
    }
    return TW_OK;
}

static tw_result check_fixed_rows(const tw_world* world, const tw__table* table, const void* def, const void* present) {
    for (const tw__row* row = table->rows; row < table->rows + table->row_count; row++) {
        if ((row->flags & TW_PARAM_IS_FIXED) &&
            memcmp((const uint8_t*)def + row->offset, (const uint8_t*)present + row->offset, row->size) != 0) {
            return tw__fail(world, TW_ERROR_ARGUMENT, "%s %s cannot change once the %s exists", table->name, row->name,
                            table->name);
        }
    }
    return TW_OK;
}

static tw_result set_def(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    const tw__table* table = require_table(world, arguments[0].data, false);
    *out_id = arguments[1].integer;
    void* item = table ? tw__object_write(world, table, out_id) : NULL;
    if (!item) {
        return TW_ERROR_NOT_FOUND;
    }
    tw__any_def given;
    tw__any_def def;
    memcpy(&def, item, table->def_size);
    TW__TRY(take_def(world, table, &arguments[2], &given));
    TW__TRY(merge_rows(world, table, arguments[3].data, arguments[2].count, &given, &def));
    TW__TRY(tw__resolve_def(world, table, &def, item));
    TW__TRY(check_fixed_rows(world, table, &def, item));
    TW__TRY(table->check ? table->check(world, &def) : TW_OK);
    TW__TRY(table->change ? table->change(world, item, &def) : TW_OK);
    memcpy(item, &def, table->def_size);
    if (table->changed) {
        table->changed(world, item);
    }
    return TW_OK;
}

static tw_result put(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    const tw__table* table = require_table(world, arguments[0].data, true);
    if (!table) {
        return TW_ERROR_NOT_FOUND;
    }
    tw__any_def def;
    TW__TRY(take_def(world, table, &arguments[1], &def));
    const tw_id present = tw__object_find(world, table, tw_id_from_name(tw__def_name(table, &def)));
    const tw__value change[] = {arguments[0], {.integer = present}, arguments[1], arguments[2]};
    return present ? set_def(world, change, out_id) : add_taken(world, table, &def, out_id);
}

static tw_result destroy(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    const tw__table* table = require_table(world, arguments[0].data, true);
    *out_id = arguments[1].integer;
    void* item = table ? tw__object_write(world, table, out_id) : NULL;
    if (!item) {
        return TW_ERROR_NOT_FOUND;
    }
    TW__TRY(table->remove ? table->remove(world, *out_id, item) : TW_OK);
    tw__object_drop(world, table, tw__id_index(*out_id));
    return TW_OK;
}

static tw_result rename_object(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    const tw__table* table = require_table(world, arguments[0].data, true);
    const char* name = arguments[2].data;
    *out_id = arguments[1].integer;
    void* item = table ? tw__object_write(world, table, out_id) : NULL;
    if (!item) {
        return TW_ERROR_NOT_FOUND;
    }
    if (strcmp(name, tw__def_name(table, item)) == 0) {
        return TW_OK;
    }
    if (strlen(name) >= TW_NAME_SIZE || strcmp(table->rows[0].name, "name") != 0) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "a %s cannot have the name '%.80s'; a name has at most %d bytes",
                        table->name, name, TW_NAME_SIZE - 1);
    }
    TW__TRY(tw__require_free_name(world, table, name));
    if (!tw__pool_name(tw__memory_of(world), table->pool(world), tw__id_index(*out_id),
                       (uint32_t)tw_id_from_name(name))) {
        return tw__out_of_memory(world);
    }
    memcpy(memset((char*)item + table->rows[0].offset, 0, TW_NAME_SIZE), name, strlen(name));
    return TW_OK;
}

const tw__call_type tw__object_rename_call = {
    .name = "tw_object_rename",
    .run = rename_object,
    .parameters = {TW__TEXT("table"), TW__ID("object", NULL), TW__TEXT("name")},
};

const tw__call_type tw__object_create_call = {
    .name = "tw_object_create",
    .run = create,
    .parameters = {TW__TEXT("table"), TW__BYTES("def", 1)},
};

const tw__call_type tw__object_set_def_call = {
    .name = "tw_object_set_def",
    .run = set_def,
    .parameters = {TW__TEXT("table"), TW__ID("object", NULL), TW__BYTES("def", 1), TW__OPTIONAL_TEXT("names")},
};

const tw__call_type tw__object_put_call = {
    .name = "tw_object_put",
    .run = put,
    .parameters = {TW__TEXT("table"), TW__BYTES("def", 1), TW__OPTIONAL_TEXT("names")},
};

const tw__call_type tw__object_destroy_call = {
    .name = "tw_object_destroy",
    .run = destroy,
    .parameters = {TW__TEXT("table"), TW__ID("object", NULL)},
};

/* Gives the caller's struct without whatever its unused bytes held, so that journals of equal calls are equal. */
static tw_result clean_def(const tw_world* world, const tw__table* table, const void* given, bool is_whole,
                           tw__any_def* def, tw__value* out_bytes) {
    TW__TRY(tw__require_idle(world));
    if (!given) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "the %s definition is null", table->name);
    }
    tw_error error;
    if (tw__def_take(table, given, def, &error) < 0) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "%s", error.message);
    }
    TW__TRY(is_whole && table->check ? table->check(world, def) : TW_OK);
    *out_bytes = (tw__value){.data = def};
    memcpy(&out_bytes->count, given, sizeof out_bytes->count);
    memcpy(def, given, sizeof out_bytes->count);
    return TW_OK;
}

static tw_result call_with_def(tw_world* world, const tw__call_type* type, const tw__table* table, const void* def,
                               const char* names, tw_id* out_id) {
    tw__any_def clean;
    tw__value arguments[3] = {{.data = table->name}, {0}, {.data = names}};
    TW__TRY(clean_def(world, table, def, names == NULL, &clean, &arguments[1]));
    const tw_result result = tw__call(world, type, arguments, out_id);
    if (result >= 0 && out_id && world->host->deferred.is_open) {
        *out_id = tw_id_from_name(tw__def_name(table, &clean));
    }
    return result;
}

tw_result tw__object_create(tw_world* world, const tw__table* table, const void* def, tw_id* out_id) {
    return call_with_def(world, &tw__object_create_call, table, def, NULL, out_id);
}

tw_result tw__object_put(tw_world* world, const tw__table* table, const void* def, const char* names, tw_id* out_id) {
    return call_with_def(world, &tw__object_put_call, table, def, names, out_id);
}

tw_result tw__object_set_def(tw_world* world, const tw__table* table, tw_id id, const void* def, const char* names) {
    tw__any_def clean;
    tw__value arguments[4] = {{.data = table->name}, {.integer = id}, {0}, {.data = names}};
    TW__TRY(clean_def(world, table, def, false, &clean, &arguments[2]));
    return tw__call(world, &tw__object_set_def_call, arguments, NULL);
}

tw_result tw__object_destroy(tw_world* world, const tw__table* table, tw_id id) {
    const tw__value arguments[] = {{.data = table->name}, {.integer = id}};
    return tw__call(world, &tw__object_destroy_call, arguments, NULL);
}
