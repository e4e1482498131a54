/* Makes a plan's declarations in a world. A first load is the case of no previous plan. */
#include "files/scene/reader.h"

#include <string.h>

typedef struct installer {
    tw__scene_reader* reader;
    tw_world* world;
    const tw__plan* previous;
    tw_result result;
} installer;

static bool apply_calls(const installer* install, tw__calls calls, tw__location place) {
    const tw_result result = calls.size > 0 ? tw_journal_apply(install->world, calls.bytes, calls.size) : TW_OK;
    return tw__accepted(install->reader, install->world, place, result == TW_PARTIAL ? TW_ERROR_DATA : result);
}

static bool was_done(const installer* install, const tw__setup_call* setup) {
    return install->previous && tw__lookup_get(&install->previous->done, setup->digest);
}

static bool exists(const installer* install, const tw__declaration* declaration, uint32_t index, tw_id* out_id) {
    return tw_object_find(install->world, declaration->table, tw__declared_name(declaration, index).text, out_id) ==
           TW_OK;
}

/* A row that refers to its own table is set only once all of that table's objects exist. */
static bool names_its_own_kind(const tw_param_info* row) {
    return row->type == TW_PARAM_ID && strcmp(row->refers, row->table) == 0;
}

static void copy_row(const installer* install, tw__def_draft* draft, const void* def, const char* row) {
    tw_param_value value = {.count = 0};
    tw_def_get_param(draft->table, def, row, &value, NULL);
    tw__draft_set(install->reader, draft, (tw__location){0}, row, &value);
}

static void keep_fixed_row(installer* install, tw__declaration* declaration, const tw__declaration* old,
                           const char* row) {
    tw_param_value value;
    tw_def_get_param(declaration->table, old->def, row, &value, NULL);
    tw_def_set_param(declaration->table, declaration->def, row, &value, NULL);
    tw__warning(install->reader->loader, declaration->place,
                "%s %s cannot change while the world runs; load the scene anew", declaration->table, row);
    install->result = TW_PARTIAL;
}

/* The draft's names become the rows that differ from the old declaration's, if there is one. */
static void draft_changes(installer* install, tw__declaration* declaration, const tw__declaration* old,
                          tw__def_draft* draft) {
    tw__row_list rows;
    tw__list_rows(declaration->table, &rows);
    for (const tw_param_info* row = rows.items; old && row < rows.end; row++) {
        if ((row->flags & TW_PARAM_IS_FIXED) &&
            !tw__same_param(declaration->table, row->name, declaration->def, old->def)) {
            keep_fixed_row(install, declaration, old, row->name);
        }
    }
    tw__draft_start(draft, declaration->table, declaration->def);
    for (const tw_param_info* row = rows.items; row < rows.end; row++) {
        if (names_its_own_kind(row)) {
            tw_def_set_param(declaration->table, draft->def, row->name, &(tw_param_value){.count = 0}, NULL);
        } else if (old && !tw__is_member_row(declaration, row->name) &&
                   !tw__same_param(declaration->table, row->name, declaration->def, old->def)) {
            copy_row(install, draft, declaration->def, row->name);
        }
    }
}

static void destroy_declaration(const installer* install, const tw__declaration* declaration) {
    tw_id id = 0;
    for (uint32_t i = 0; i < tw__declared_count(declaration); i++) {
        if (exists(install, declaration, i, &id)) {
            tw_object_destroy(install->world, declaration->table, id);
        }
    }
}

static bool create_declaration(const installer* install, tw__declaration* declaration, tw__def_draft* draft) {
    bool is_made = true;
    for (uint32_t i = 0; is_made && i < tw__declared_count(declaration); i++) {
        tw__draft_member(install->reader, draft, declaration, i);
        is_made = tw__accepted(install->reader, install->world, declaration->place,
                               tw_object_put(install->world, declaration->table, draft->def, NULL, NULL));
    }
    declaration->is_new = is_made;
    return is_made;
}

/* Members that the game has destroyed are not created again. */
static void change_declaration(const installer* install, const tw__declaration* declaration, const tw__def_draft* draft,
                               bool may_fail) {
    bool is_going = draft->names[0] != 0;
    for (uint32_t i = 0; is_going && i < tw__declared_count(declaration); i++) {
        tw_id id = 0;
        if (!declaration->form || exists(install, declaration, i, &id)) {
            const tw_result result =
                tw_object_set_def(install->world, declaration->table, id, draft->def, draft->names);
            is_going =
                may_fail ? result >= 0 : tw__accepted(install->reader, install->world, declaration->place, result);
        }
    }
}

static void apply_setup_calls(const installer* install, const tw__declaration* declaration) {
    for (const tw__setup_call* setup = declaration->setup_calls; setup; setup = setup->next) {
        tw_id id = 0;
        if (declaration->is_new ||
            (!was_done(install, setup) && !declaration->is_group && exists(install, declaration, 0, &id))) {
            apply_calls(install, setup->calls, setup->place);
        } else if (!was_done(install, setup) && declaration->is_group) {
            tw_journal_apply(install->world, setup->calls.bytes, setup->calls.size); /* some members may be gone */
        }
    }
}

static void install_declaration(installer* install, tw__declaration* declaration) {
    const tw__declaration* old = tw__plan_counterpart(install->previous, declaration);
    if (old && old->placement != declaration->placement) {
        destroy_declaration(install, old);
        old = NULL;
    }
    tw__def_draft draft;
    draft_changes(install, declaration, old, &draft);
    tw_id id = 0;
    /* An edit to an object that has ended, such as a threat, brings it back. */
    const bool is_revived =
        old && draft.names[0] && declaration->form && !declaration->is_group && !exists(install, declaration, 0, &id);
    declaration->is_new = false;
    if (old && !is_revived) {
        change_declaration(install, declaration, &draft, false);
    } else if (!declaration->form) {
        tw__accepted(install->reader, install->world, declaration->place,
                     tw_object_set_def(install->world, declaration->table, 0, draft.def, NULL));
    } else if (!create_declaration(install, declaration, &draft)) {
        return;
    }
    apply_setup_calls(install, declaration);
}

static void link_declaration(const installer* install, const tw__declaration* declaration, bool has_new_ones) {
    const tw__declaration* old = tw__plan_counterpart(install->previous, declaration);
    tw__def_draft draft;
    tw__draft_start(&draft, declaration->table, declaration->def);
    tw__row_list rows;
    tw__list_rows(declaration->table, &rows);
    for (const tw_param_info* row = rows.items; row < rows.end; row++) {
        tw_param_value value;
        if (!names_its_own_kind(row) ||
            tw_def_get_param(declaration->table, declaration->def, row->name, &value, NULL) < 0) {
            continue;
        }
        const bool has_changed = old && !tw__same_param(declaration->table, row->name, declaration->def, old->def);
        if (has_changed || (value.integer != 0 && has_new_ones)) {
            copy_row(install, &draft, declaration->def, row->name);
        }
    }
    /* In a running world, the object referred to may have been destroyed, which is not an error in the file. */
    change_declaration(install, declaration, &draft, install->previous != NULL);
}

static bool is_pending(const installer* install, const tw__declaration* declaration) {
    return declaration->def &&
           (declaration->progress == TW__READ || (install->previous && declaration->progress == TW__INSTALLED));
}

static void install_list(installer* install, const tw__declaration_list* list) {
    bool has_new_ones = false;
    for (tw__declaration* declaration = list->first; declaration; declaration = declaration->next) {
        if (is_pending(install, declaration)) {
            install_declaration(install, declaration);
            has_new_ones |= declaration->is_new;
        }
    }
    for (tw__declaration* declaration = list->first; declaration; declaration = declaration->next) {
        if (is_pending(install, declaration)) {
            link_declaration(install, declaration, has_new_ones);
            declaration->progress = TW__INSTALLED;
        }
    }
}

/* The last forms go first, since they refer to the earlier ones. */
static void remove_dropped_declarations(const installer* install) {
    const tw__plan* plan = install->reader->plan;
    for (uint32_t i = plan->grammar.form_count; i-- > 0;) {
        for (const tw__declaration* old = install->previous->lists[i].first; old; old = old->next) {
            if (old->def && tw__is_removable(old->table) && !tw__plan_counterpart(plan, old)) {
                destroy_declaration(install, old);
            }
        }
    }
}

tw_result tw__install_declarations(tw__scene_reader* reader, tw_world* world, const tw__plan* previous) {
    installer install = {reader, world, previous, TW_OK};
    for (uint32_t i = 0; i < reader->plan->grammar.form_count; i++) {
        install_list(&install, &reader->plan->lists[i]);
    }
    install_list(&install, &reader->plan->singles);
    if (previous) {
        remove_dropped_declarations(&install);
    }
    return install.result;
}

void tw__install_setup_calls(tw__scene_reader* reader, tw_world* world, const tw__plan* previous) {
    const installer install = {reader, world, previous, TW_OK};
    bool has_undone = false;
    for (const tw__setup_call* old = previous ? previous->setup_calls : NULL; old; old = old->next) {
        if (old->undo.size > 0 && !tw__lookup_get(&reader->plan->done, old->digest)) {
            has_undone = apply_calls(&install, old->undo, (tw__location){reader->path, 0, 0});
        }
    }
    /* Undoing one protected zone may have cut into another. */
    for (const tw__setup_call* setup = reader->plan->setup_calls; setup; setup = setup->next) {
        if (!was_done(&install, setup) || (has_undone && setup->undo.size > 0)) {
            apply_calls(&install, setup->calls, setup->place);
        }
    }
}
