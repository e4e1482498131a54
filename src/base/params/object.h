/* Objects: items that begin with a definition. Creating, changing and destroying them is the same for every table, so
 * a system's public functions for these are one line each, and its table's hooks do the rest. */
#ifndef TW_BASE_PARAMS_OBJECT_H
#define TW_BASE_PARAMS_OBJECT_H

#include "base/params/call.h"

/* The journaled calls. `names` is as in tw_object_set_def, and the id of a single object is 0. */
tw_result tw__object_create(tw_world* world, const tw__table* table, const void* def, tw_id* out_id);
tw_result tw__object_set_def(tw_world* world, const tw__table* table, tw_id id, const void* def, const char* names);
tw_result tw__object_put(tw_world* world, const tw__table* table, const void* def, const char* names, tw_id* out_id);
tw_result tw__object_destroy(tw_world* world, const tw__table* table, tw_id id);
extern const tw__call_type tw__object_create_call, tw__object_set_def_call, tw__object_put_call,
    tw__object_destroy_call, tw__object_rename_call;

tw_result tw__object_get_def(const tw_world* world, const tw__table* table, tw_id id, void* def, uint32_t size);

/* Add and drop an object from inside the library. The definition must be complete and valid. */
tw_result tw__object_add(tw_world* world, const tw__table* table, const void* def, tw_id* out_id);
void tw__object_drop(tw_world* world, const tw__table* table, uint32_t index);

/* The item of an id, which is replaced by the real one if it stands for a name. Null, with a message, if there is none
 * or the world is null. */
void* tw__object_require(const tw_world* world, const tw__table* table, tw_id* id);

/* As tw__object_require, and touches the item; see base/memory/pages.h. */
void* tw__object_write(tw_world* world, const tw__table* table, tw_id* id);

/* Fails if an object of the table has the name. Any number may have the empty one. */
tw_result tw__require_free_name(const tw_world* world, const tw__table* table, const char* name);

/* The object with the name that `name_id` stands for, or 0. */
tw_id tw__object_find(const tw_world* world, const tw__table* table, tw_id name_id);

/* Resolves the ids in a definition and checks that they are live, except those that `present` (may be null) has too. */
tw_result tw__resolve_def(const tw_world* world, const tw__table* table, void* def, const void* present);

/* A definition's name, or "" if its table has none. */
const char* tw__def_name(const tw__table* table, const void* def);

/* The table of that name among some systems, or null. */
const tw__table* tw__find_table(const tw__system* const* systems, uint32_t system_count, const char* name);

/* Releases every item and frees the table's pool. */
void tw__objects_free(tw_world* world, const tw__table* table);

/* The ids, and each item's definition followed by what `transfer_rest` (may be null) covers. A checkpoint copies the
 * items whole unless the table has a `release`. */
void tw__archive_objects(tw__archive* archive, const tw__table* table, tw__transfer_fn* transfer_rest);

/* As tw__archive_objects, where every item saves the same number of bytes. One item then gives a snapshot's size. */
void tw__archive_fixed_size_objects(tw__archive* archive, const tw__table* table, tw__transfer_fn* transfer_rest);

#endif
