#include "base/params/object.h"

const tw__table* tw__find_table(const tw__system* const* systems, uint32_t system_count, const char* name) {
    for (uint32_t i = 0; name && i < system_count; i++) {
        for (const tw__table* const* table = systems[i]->tables; table && *table; table++) {
            if ((*table)->name[0] == name[0] && strcmp((*table)->name, name) == 0) {
                return *table;
            }
        }
    }
    return NULL;
}

const char* tw__def_name(const tw__table* table, const void* def) {
    const tw__row* first = &table->rows[0];
    return first->type == TW_PARAM_TEXT && strcmp(first->name, "name") == 0 ? (const char*)def + first->offset : "";
}

tw_id tw__object_find(const tw_world* world, const tw__table* table, tw_id name_id) {
    const tw__pool* pool = table->pool(world);
    uint32_t probes = 0;
    uint32_t index = 0;
    while (name_id != 0 && tw__pool_next_named(pool, (uint32_t)name_id, &probes, &index)) {
        if (tw_id_from_name(tw__def_name(table, tw__pool_at(pool, index))) == name_id) {
            return tw__pool_id(pool, index);
        }
    }
    return 0;
}

tw_result tw__require_free_name(const tw_world* world, const tw__table* table, const char* name) {
    if (tw__object_find(world, table, tw_id_from_name(name)) != 0) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "there is already a %s named '%s'", table->name, name);
    }
    return TW_OK;
}

static void report_missing_name(const tw_world* world, const tw__table* table, tw_id name_id) {
    for (uint32_t i = 0; i < TW__ENDED_NAMES; i++) {
        const char* name = world->host->ended_names[i];
        if (tw_id_from_name(name) == name_id) {
            tw__fail(world, TW_ERROR_NOT_FOUND, "no %s is named '%s'; it may have ended", table->name, name);
            return;
        }
    }
    tw__fail(world, TW_ERROR_NOT_FOUND, "no %s has the name that the call gives", table->name);
}

void* tw__object_require(const tw_world* world, const tw__table* table, tw_id* id) {
    if (!world) {
        return NULL;
    }
    if (table->single && *id == 0) {
        return table->single(world);
    }
    const tw_id found = table->pool && tw__id_is_name(*id) ? tw__object_find(world, table, *id) : *id;
    void* item = table->pool ? tw__pool_get(table->pool(world), found) : NULL;
    if (item) {
        *id = found;
    } else if (tw__id_is_name(*id)) {
        report_missing_name(world, table, *id);
    } else {
        tw__fail(world, TW_ERROR_NOT_FOUND, "no %s has the id 0x%llx; it may have ended, or be of another kind",
                 table->name, (unsigned long long)*id);
    }
    return item;
}

void* tw__object_write(tw_world* world, const tw__table* table, tw_id* id) {
    void* item = tw__object_require(world, table, id);
    if (item && table->pool) {
        tw__pool_touch(table->pool(world), tw__id_index(*id));
    }
    return item;
}

tw_result tw__resolve_def(const tw_world* world, const tw__table* table, void* def, const void* present) {
    for (const tw__row* row = table->rows; row < table->rows + table->row_count; row++) {
        uint8_t* field = (uint8_t*)def + row->offset;
        if (row->type != TW_PARAM_ID || (present && memcmp(field, (const uint8_t*)present + row->offset, 8) == 0)) {
            continue;
        }
        tw_id id = 0;
        memcpy(&id, field, sizeof id);
        if (id != 0 &&
            !tw__object_require(world, tw__find_table(world->systems, world->system_count, row->refers), &id)) {
            return TW_ERROR_NOT_FOUND;
        }
        memcpy(field, &id, sizeof id);
    }
    return TW_OK;
}

tw_result tw__object_add(tw_world* world, const tw__table* table, const void* def, tw_id* out_id) {
    tw__pool* pool = table->pool(world);
    const tw_id name_id = tw_id_from_name(tw__def_name(table, def));
    if (pool->live_count >= table->limit) {
        return tw__fail(world, TW_ERROR_LIMIT, "a world may have at most %u of the kind %s", table->limit, table->name);
    }
    TW__TRY(tw__require_free_name(world, table, tw__def_name(table, def)));
    const uint32_t slot_count = pool->slots.count;
    const tw_id id = tw__pool_add(tw__memory_of(world), pool);
    if (id == 0) {
        return tw__out_of_memory(world);
    }
    if (!tw__pool_name(tw__memory_of(world), pool, tw__id_index(id), (uint32_t)name_id)) {
        tw__pool_undo_add(pool, id, slot_count);
        return tw__out_of_memory(world);
    }
    void* item = memcpy(tw__pool_get(pool, id), def, table->def_size);
    const tw_result result = table->create ? table->create(world, id, item) : TW_OK;
    if (result < 0) {
        if (table->release) {
            table->release(world, item);
        }
        tw__pool_undo_add(pool, id, slot_count);
        return result;
    }
    *out_id = id;
    return result;
}

void tw__object_drop(tw_world* world, const tw__table* table, uint32_t index) {
    const char* name = tw__def_name(table, tw__pool_at(table->pool(world), index));
    if (name[0]) {
        memcpy(world->host->ended_names[world->host->ended_count++ % TW__ENDED_NAMES], name, TW_NAME_SIZE);
    }
    if (table->release) {
        table->release(world, tw__pool_at(table->pool(world), index));
    }
    tw__pool_remove(table->pool(world), index);
}

void tw__objects_free(tw_world* world, const tw__table* table) {
    tw__pool* pool = table->pool(world);
    if (table->release) {
        TW__POOL_EACH (pool, index) {
            table->release(world, tw__pool_at(pool, index));
        }
    }
    tw__pool_free(tw__memory_of(world), pool);
}

/* A definition that names an object that has ended could not be used to create another. */
static void clear_ended_ids(const tw_world* world, const tw__table* table, uint8_t* def) {
    for (const tw__row* row = table->rows; row < table->rows + table->row_count; row++) {
        if (row->type != TW_PARAM_ID || (row->flags & TW_PARAM_IS_FIXED)) {
            continue;
        }
        tw_id id = 0;
        memcpy(&id, def + row->offset, sizeof id);
        if (id != 0 &&
            !tw__pool_has(tw__find_table(world->systems, world->system_count, row->refers)->pool(world), id)) {
            memset(def + row->offset, 0, sizeof id);
        }
    }
}

tw_result tw__object_get_def(const tw_world* world, const tw__table* table, tw_id id, void* def, uint32_t size) {
    const void* item = tw__object_require(world, table, &id);
    if (!item) {
        return world ? TW_ERROR_NOT_FOUND : TW_ERROR_ARGUMENT;
    }
    tw__any_def copy;
    memcpy(&copy, item, table->def_size);
    clear_ended_ids(world, table, (uint8_t*)&copy);
    return tw__def_give(world, table, &copy, def, size);
}

typedef struct object_transfer {
    const tw__table* table;
    tw__transfer_fn* transfer_rest;
} object_transfer;

static void transfer_object(tw__archive* archive, const void* user, uint32_t index) {
    const object_transfer* job = user;
    void* item = tw__pool_at(job->table->pool(archive->world), index);
    tw__archive_def(archive, job->table, item);
    if (job->transfer_rest && tw__archive_ok(archive)) {
        job->transfer_rest(archive, item);
    }
}

void tw__archive_objects(tw__archive* archive, const tw__table* table, tw__transfer_fn* transfer_rest) {
    tw__pool* pool = table->pool(archive->world);
    const object_transfer job = {table, transfer_rest};
    if (!table->release) {
        tw__archive_pool_with(archive, pool, table->limit, transfer_object, &job);
        return;
    }
    tw__archive_pool_ids(archive, pool, table->limit);
    TW__POOL_EACH (pool, index) {
        transfer_object(archive, &job, index);
    }
}

void tw__archive_fixed_size_objects(tw__archive* archive, const tw__table* table, tw__transfer_fn* transfer_rest) {
    tw__pool* pool = table->pool(archive->world);
    if (!tw__archive_measures(archive) || tw__archive_is_checkpoint(archive) || pool->live_count == 0) {
        tw__archive_objects(archive, table, transfer_rest);
        return;
    }
    tw__archive_pool_ids(archive, pool, table->limit);
    const uint64_t start = archive->size;
    transfer_object(archive, &(object_transfer){table, transfer_rest}, tw__pool_next(pool, 0));
    archive->size = start + (archive->size - start) * pool->live_count;
}
