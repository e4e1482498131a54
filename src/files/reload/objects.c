/* Brings a running world's objects from the previous edition to the file. An object that has a match keeps its id, and
 * gets only the rows and the setup calls that were edited. One that the game has destroyed stays gone. */
#include "files/reload/reload.h"

#include <string.h>

typedef struct update {
    tw__edit* edit;
    tw__scene_reader* reader;
    tw_world* world;
    tw__buffer renames; /* of running_object, each with its new name */
    tw__buffer in_use;  /* of running_object: dropped ones that others may still refer to */
    tw_result result;
} update;

typedef struct running_object {
    const char* table;
    tw_id id;
    tw__member_name name;
} running_object;

static void remember(const update* change, tw__buffer* list, running_object object) {
    if (!tw__buffer_add(list, &object, sizeof object)) {
        tw__loader_out_of_memory(change->reader->loader);
    }
}

/* Trees and gases go last, once their users have let go. Materials stay, but give up a made-up name. */
static void drop_member(update* change, const tw__declaration* old, tw_id id) {
    const bool is_used = strcmp(old->table, "tree") == 0 || strcmp(old->table, "gas") == 0;
    if (tw__is_removable(old->table) && !is_used) {
        tw_object_destroy(change->world, old->table, id);
        return;
    }
    if (old->is_unnamed) {
        tw_object_rename(change->world, old->table, id, "");
    }
    if (is_used) {
        remember(change, &change->in_use, (running_object){.table = old->table, .id = id});
    }
}

/* Takes the names from the members that will get others, and drops those that the file no longer has. */
static void vacate_names(update* change, const tw__declaration* old) {
    const tw__declaration* next = old->match;
    bool* is_kept = tw__loader_take(change->reader->loader, (size_t)tw__declared_count(old) + 1);
    tw_id id = 0;
    for (uint32_t i = 0; is_kept && next && i < tw__declared_count(next); i++) {
        const uint32_t source = tw__source_of(next, i);
        if (source == TW__NO_SOURCE) {
            continue;
        }
        is_kept[source] = true;
        const bool is_renamed = source != i || old->is_group != next->is_group || strcmp(old->name, next->name) != 0;
        if (is_renamed && tw__find_member(change->world, old, source, &id)) {
            tw_object_rename(change->world, old->table, id, "");
            remember(change, &change->renames, (running_object){old->table, id, tw__declared_name(next, i)});
        }
    }
    for (uint32_t i = 0; is_kept && i < tw__declared_count(old); i++) {
        if (!is_kept[i] && tw__find_member(change->world, old, i, &id)) {
            drop_member(change, old, id);
        }
    }
}

/* Floors have a way of their own. */
static bool is_floor_list(const tw__plan* plan, uint32_t index) {
    return &plan->lists[index] == tw__plan_list(plan, "floor");
}

/* The last forms go first, since they refer to the earlier ones. */
static void rename_and_drop(update* change) {
    const tw__plan* previous = change->edit->previous;
    for (uint32_t i = previous->grammar.form_count; i-- > 0;) {
        for (const tw__declaration* old = previous->lists[i].first; old && !is_floor_list(previous, i);
             old = old->next) {
            vacate_names(change, old);
        }
    }
    const running_object* objects = (const void*)change->renames.bytes;
    for (size_t i = 0; i < change->renames.size / sizeof *objects; i++) {
        tw__accepted(change->reader, change->world, (tw__location){change->reader->path, 0, 0},
                     tw_object_rename(change->world, objects[i].table, objects[i].id, objects[i].name.text));
    }
}

static void copy_row(const update* change, tw__def_draft* draft, const void* def, const char* row) {
    tw_param_value value = {.count = 0};
    tw_def_get_param(draft->table, def, row, &value, NULL);
    tw__draft_set(change->reader, draft, (tw__location){0}, row, &value);
}

static void keep_fixed_row(update* change, const tw__declaration* declaration, const char* row) {
    tw_param_value value;
    if (tw_def_get_param(declaration->table, declaration->match->def, row, &value, NULL) == TW_OK) {
        tw_def_set_param(declaration->table, declaration->def, row, &value, NULL);
    }
    tw__warning(change->reader->loader, declaration->place,
                "%s %s cannot change while the world runs; load the scene anew", declaration->table, row);
    change->result = TW_PARTIAL;
}

/* Warns if a row names an object of another kind that the game has destroyed, which is no error in the file. */
static bool names_lost_object(const update* change, const tw__declaration* declaration, const tw_param_info* row) {
    tw_param_value value;
    tw_id id = 0;
    const tw__declaration* named =
        row->type == TW_PARAM_ID && !tw__is_link(row) &&
                tw_def_get_param(row->table, declaration->def, row->name, &value, NULL) == TW_OK
            ? tw__plan_find_id(change->reader->plan, row->refers, value.integer)
            : NULL;
    if (!named || !named->def || tw__find_member(change->world, named, 0, &id)) {
        return false;
    }
    tw__warning(change->reader->loader, declaration->place, "the %s '%s' is gone from this world, so this is left out",
                named->table, named->name);
    return true;
}

static bool create_members(const update* change, const tw__declaration* declaration, tw__member_range members) {
    tw__row_list rows;
    tw__list_rows(declaration->table, &rows);
    for (const tw_param_info* row = rows.items; row < rows.end; row++) {
        if (names_lost_object(change, declaration, row)) {
            return false;
        }
    }
    return tw__create_members(change->reader, change->world, declaration, members);
}

static bool is_shared_row(const tw__declaration* declaration, const tw_param_info* row) {
    return strcmp(row->name, "name") != 0 && !tw__is_link(row) && !tw__is_pose_row(declaration, row->name);
}

/* Drafts the edited rows that all members share. */
static void draft_edits(update* change, const tw__declaration* declaration, tw__def_draft* draft) {
    tw__draft_start(draft, declaration->table, declaration->def);
    if (!change->edit->is_assumed &&
        memcmp(declaration->comparable, declaration->match->def, tw__size_of_def(declaration->def)) == 0) {
        return;
    }
    tw__row_list rows;
    tw__list_rows(declaration->table, &rows);
    for (const tw_param_info* row = rows.items; row < rows.end; row++) {
        if (!is_shared_row(declaration, row)) {
            continue;
        }
        if (!(row->flags & TW_PARAM_IS_FIXED)) {
            if (tw__is_edited(change->edit, declaration, row->name) && !names_lost_object(change, declaration, row)) {
                copy_row(change, draft, declaration->def, row->name);
            }
        } else if (!tw__same_param(row->table, row->name, declaration->comparable, declaration->match->def)) {
            keep_fixed_row(change, declaration, row->name);
        }
    }
}

/* An edit can contradict a tuned value, as a least speed does a greatest one. The file then wins in every number. */
static bool set_rows(const update* change, const tw__declaration* declaration, tw_id id, tw__def_draft* draft) {
    tw_result result = tw_object_set_def(change->world, draft->table, id, draft->def, draft->names);
    if (result == TW_ERROR_ARGUMENT) {
        tw__row_list rows;
        tw__list_rows(draft->table, &rows);
        for (const tw_param_info* row = rows.items; row < rows.end; row++) {
            if (is_shared_row(declaration, row) && row->type != TW_PARAM_ID && !(row->flags & TW_PARAM_IS_FIXED)) {
                copy_row(change, draft, declaration->def, row->name);
            }
        }
        result = tw_object_set_def(change->world, draft->table, id, draft->def, draft->names);
    }
    return tw__accepted(change->reader, change->world, declaration->place, result);
}

static tw__member_pose pose_in_def(const tw__form* form, const void* def) {
    tw_param_value place = {.count = 0};
    tw_param_value heading = {.count = 0};
    tw_def_get_param(form->name, def, tw__place_row(form)->name, &place, NULL);
    if (tw__heading_row(form)) {
        tw_def_get_param(form->name, def, tw__heading_row(form)->name, &heading, NULL);
    }
    const double* numbers = place.numbers;
    return (tw__member_pose){{numbers[0], place.count == 3 ? numbers[1] : 0, numbers[place.count == 3 ? 2 : 1]},
                             heading.numbers[0]};
}

static tw__member_pose pose_of(const tw__declaration* declaration, uint32_t index) {
    return declaration->is_group ? declaration->members[index] : pose_in_def(declaration->form, declaration->def);
}

static bool is_same_spot(const tw__member_pose* one, const tw__member_pose* other) {
    return one->position[0] == other->position[0] && one->position[2] == other->position[2];
}

/* Drafts a member's new place and heading. An edit of something else can also shift its start, as a rock does that is
 * put there, or the terrain under it. That moves only a member that is still at its start, and not the members of a
 * group that is scattered afresh just because its index in a list has changed. */
static void draft_pose(const update* change, const tw__declaration* declaration, uint32_t index, tw_id id,
                       tw__def_draft* draft) {
    const tw__declaration* old = declaration->match;
    const tw__member_pose from = pose_of(old, tw__source_of(declaration, index));
    tw__member_pose to = pose_of(declaration, index);
    const bool stays = is_same_spot(&from, &to);
    bool moves = !stays || from.position[1] != to.position[1];
    uint64_t def[TW_MAX_DEF_SIZE / 8];
    if (moves && tw_object_get_def(change->world, old->table, id, def, tw__size_of_def(old->def)) == TW_OK) {
        const tw__member_pose now = pose_in_def(declaration->form, def);
        const bool has_left = !is_same_spot(&from, &now);
        if (stays) {
            to.position[0] = now.position[0];
            to.position[2] = now.position[2];
            moves = !has_left || strcmp(old->table, "agent") != 0 || change->reader->plan->world.size[0] == 0;
        } else if (old->spawn_digest != 0 && old->spawn_digest == declaration->spawn_digest &&
                   (has_left || strcmp(old->name, declaration->name) != 0)) {
            return;
        }
    }
    if (moves) {
        tw__draft_place(change->reader, draft, declaration, to.position);
    }
    if (from.heading != to.heading && tw__heading_row(declaration->form)) {
        tw__draft_set_numbers(change->reader, draft, declaration->place, tw__heading_row(declaration->form)->row,
                              &to.heading, 1);
    }
}

static bool has_setup_call(const tw__declaration* declaration, const tw__setup_call* wanted) {
    const tw__setup_call* setup = declaration->setup_calls;
    while (setup && strcmp(setup->digest, wanted->digest) != 0) {
        setup = setup->next;
    }
    return setup != NULL;
}

/* An entry is removed before it is written too, so that it takes the file's type. A tree and a pose need no undoing. */
static void undo_setup_call(const update* change, const tw__declaration* declaration, uint32_t index,
                            const tw__setup_call* setup) {
    const tw_id id = tw__declared_id(declaration, index);
    if (strcmp(declaration->table, "agent") == 0) {
        tw_blackboard_set(change->world, id, setup->key, &(tw_value){.type = TW_VALUE_NONE});
    } else if (strcmp(declaration->table, "route") == 0 && !declaration->setup_calls) {
        tw_route_set_points(change->world, id, NULL, 0);
    }
}

/* Undoes a setup call in each member that is left from the previous edition, and then makes it if it is the file's. */
static void redo_setup_call(const update* change, const tw__declaration* declaration, const tw__setup_call* setup) {
    bool is_going = true;
    for (uint32_t i = 0; is_going && i < tw__declared_count(declaration); i++) {
        tw_id id = 0;
        if (tw__source_of(declaration, i) != TW__NO_SOURCE && tw__find_member(change->world, declaration, i, &id)) {
            undo_setup_call(change, declaration, i, setup);
            is_going =
                tw__apply_setup_call(change->reader, change->world, declaration, setup, (tw__member_range){i, 1});
        }
    }
}

static void update_setup_calls(const update* change, const tw__declaration* declaration) {
    const bool may_be_stale = change->edit->is_assumed && strcmp(declaration->table, "tree") == 0;
    for (const tw__setup_call* old = declaration->match->setup_calls; old; old = old->next) {
        if (!has_setup_call(declaration, old)) {
            redo_setup_call(change, declaration, old);
        }
    }
    for (const tw__setup_call* setup = declaration->setup_calls; setup; setup = setup->next) {
        if (may_be_stale || !has_setup_call(declaration->match, setup)) {
            redo_setup_call(change, declaration, setup);
        }
    }
}

/* An edit brings back an object that has ended by itself, such as a threat, so that it can be seen. */
static bool comes_back(const update* change, const tw__declaration* declaration, const tw__def_draft* edits) {
    if (!tw__may_have_ended(declaration) || change->edit->is_assumed) {
        return false;
    }
    if (edits->names[0] || !tw__place_row(declaration->form)) {
        return edits->names[0] != 0;
    }
    const tw__member_pose from = pose_of(declaration->match, 0);
    const tw__member_pose to = pose_of(declaration, 0);
    return !is_same_spot(&from, &to);
}

static bool update_member(const update* change, const tw__declaration* declaration, uint32_t index,
                          const tw__def_draft* edits) {
    const tw__member_range member = {index, 1};
    tw_id id = 0;
    if (tw__source_of(declaration, index) == TW__NO_SOURCE) {
        return create_members(change, declaration, member);
    }
    if (!tw__find_member(change->world, declaration, index, &id)) {
        return !comes_back(change, declaration, edits) || create_members(change, declaration, member);
    }
    tw__def_draft draft = *edits;
    if (declaration->form && tw__place_row(declaration->form)) {
        draft_pose(change, declaration, index, id, &draft);
    }
    return !draft.names[0] || set_rows(change, declaration, id, &draft);
}

static void update_declaration(update* change, const tw__declaration* declaration) {
    if (!declaration->match) {
        const tw__member_range all = {0, tw__declared_count(declaration)};
        create_members(change, declaration, all);
        return;
    }
    tw__def_draft edits;
    draft_edits(change, declaration, &edits);
    bool is_going = true;
    for (uint32_t i = 0; is_going && i < tw__declared_count(declaration); i++) {
        is_going = update_member(change, declaration, i, &edits);
    }
    update_setup_calls(change, declaration);
}

/* The game may have destroyed the object that a link names, which is no error in the file. */
static void update_links(const update* change, const tw__declaration* declaration) {
    tw__def_draft drafts[2];
    tw__draft_links(change->reader, declaration, declaration->match ? declaration->match->def : NULL, &drafts[0]);
    tw__draft_links(change->reader, declaration, NULL, &drafts[1]);
    bool is_going = drafts[0].names[0] || drafts[1].names[0];
    for (uint32_t i = 0; is_going && i < tw__declared_count(declaration); i++) {
        const tw__def_draft* links = &drafts[tw__source_of(declaration, i) == TW__NO_SOURCE];
        tw_id id = 0;
        if (links->names[0] && tw__find_member(change->world, declaration, i, &id)) {
            is_going = tw_object_set_def(change->world, links->table, id, links->def, links->names) >= 0;
        }
    }
}

/* A value that the previous timeline has set stays in the world, and must not look like one that was tuned. */
static void keep_timed_values(const update* change, tw__declaration* declaration) {
    tw__row_list rows;
    tw__list_rows(declaration->table, &rows);
    for (uint32_t i = 0; i < tw__declared_count(declaration); i++) {
        uint64_t def[TW_MAX_DEF_SIZE / 8];
        tw__def_draft timed;
        tw__draft_start(&timed, declaration->table, declaration->def);
        const bool exists = tw__read_running_def(change->world, declaration, i, def);
        for (const tw_param_info* row = rows.items; exists && row < rows.end; row++) {
            if (!(row->flags & TW_PARAM_IS_FIXED) && !tw__is_in_scene(declaration, row->name, def) &&
                tw__is_in_scene(declaration->match, row->name, def)) {
                copy_row(change, &timed, def, row->name);
            }
        }
        if (timed.names[0]) {
            tw__add_later_def(change->reader, declaration, tw__draft_keep(change->reader, &timed));
        }
    }
}

static void update_list(update* change, const tw__declaration_list* list) {
    for (const tw__declaration* declaration = list->first; declaration; declaration = declaration->next) {
        if (declaration->def) {
            update_declaration(change, declaration);
        }
    }
    for (tw__declaration* declaration = list->first; declaration; declaration = declaration->next) {
        if (declaration->def) {
            update_links(change, declaration);
        }
        if (declaration->match && declaration->match->later) {
            keep_timed_values(change, declaration);
        }
    }
}

tw_result tw__update_objects(tw__edit* edit, tw_world* world) {
    update change = {.edit = edit, .reader = &edit->reader, .world = world};
    const tw__plan* plan = edit->reader.plan;
    rename_and_drop(&change);
    for (uint32_t i = 0; i < plan->grammar.form_count; i++) {
        if (!is_floor_list(plan, i)) {
            update_list(&change, &plan->lists[i]);
        }
    }
    update_list(&change, &plan->singles);
    const running_object* dropped = (const void*)change.in_use.bytes;
    for (size_t i = 0; i < change.in_use.size / sizeof *dropped; i++) {
        tw_object_destroy(world, dropped[i].table, dropped[i].id);
    }
    tw__buffer_free(&change.renames);
    tw__buffer_free(&change.in_use);
    return change.result;
}
