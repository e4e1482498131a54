/* Makes a plan's things in a world. A first load is the case of no previous plan. */
#include "files/scene/reading.h"

#include <string.h>

typedef struct installer {
    tw__reading* reading;
    tw_world* world;
    const tw__plan* previous;
    tw_result result;
} installer;

static bool apply_calls(const installer* install, tw__calls calls, tw__place place) {
    const tw_result result = calls.size > 0 ? tw_journal_apply(install->world, calls.bytes, calls.size) : TW_OK;
    return tw__accepted(install->reading, install->world, place, result == TW_PARTIAL ? TW_ERROR_DATA : result);
}

static bool was_done(const installer* install, const tw__deed* deed) {
    return install->previous && tw__lookup_get(&install->previous->done, deed->digest);
}

static bool exists(const installer* install, const tw__thing* thing, uint32_t index, tw_id* out_id) {
    return tw_object_find(install->world, thing->table, tw__thing_name(thing, index).text, out_id) == TW_OK;
}

/* Such a row waits until every object of the table is there. */
static bool names_its_own_kind(const tw_param_info* row) {
    return row->type == TW_PARAM_ID && strcmp(row->refers, row->table) == 0;
}

static void copy_row(const installer* install, tw__draft* draft, const void* def, const char* row) {
    tw_param_value value = {.count = 0};
    tw_def_get_param(draft->table, def, row, &value, NULL);
    tw__draft_set(install->reading, draft, (tw__place){0}, row, &value);
}

static void keep_fixed_row(installer* install, tw__thing* thing, const tw__thing* old, const char* row) {
    tw_param_value value;
    tw_def_get_param(thing->table, old->def, row, &value, NULL);
    tw_def_set_param(thing->table, thing->def, row, &value, NULL);
    tw__warning(install->reading->loader, thing->place, "%s %s cannot change while the world runs; load the scene anew",
                thing->table, row);
    install->result = TW_PARTIAL;
}

/* The draft's names become the rows that differ from the old thing's, if there is one. */
static void draft_changes(installer* install, tw__thing* thing, const tw__thing* old, tw__draft* draft) {
    tw__row_list rows;
    tw__list_rows(thing->table, &rows);
    for (const tw_param_info* row = rows.items; old && row < rows.end; row++) {
        if ((row->flags & TW_PARAM_IS_FIXED) && !tw__same_param(thing->table, row->name, thing->def, old->def)) {
            keep_fixed_row(install, thing, old, row->name);
        }
    }
    tw__draft_start(draft, thing->table, thing->def);
    for (const tw_param_info* row = rows.items; row < rows.end; row++) {
        if (names_its_own_kind(row)) {
            tw_def_set_param(thing->table, draft->def, row->name, &(tw_param_value){.count = 0}, NULL);
        } else if (old && !tw__is_member_row(thing, row->name) &&
                   !tw__same_param(thing->table, row->name, thing->def, old->def)) {
            copy_row(install, draft, thing->def, row->name);
        }
    }
}

static void destroy_thing(const installer* install, const tw__thing* thing) {
    tw_id id = 0;
    for (uint32_t i = 0; i < tw__thing_count(thing); i++) {
        if (exists(install, thing, i, &id)) {
            tw_object_destroy(install->world, thing->table, id);
        }
    }
}

static bool create_thing(const installer* install, tw__thing* thing, tw__draft* draft) {
    bool is_made = true;
    for (uint32_t i = 0; is_made && i < tw__thing_count(thing); i++) {
        tw__draft_member(install->reading, draft, thing, i);
        is_made = tw__accepted(install->reading, install->world, thing->place,
                               tw_object_put(install->world, thing->table, draft->def, NULL, NULL));
    }
    thing->is_new = is_made;
    return is_made;
}

/* Members that the game has destroyed stay so. */
static void change_thing(const installer* install, const tw__thing* thing, const tw__draft* draft, bool may_fail) {
    bool is_going = draft->names[0] != 0;
    for (uint32_t i = 0; is_going && i < tw__thing_count(thing); i++) {
        tw_id id = 0;
        if (!thing->form || exists(install, thing, i, &id)) {
            const tw_result result = tw_object_set_def(install->world, thing->table, id, draft->def, draft->names);
            is_going = may_fail ? result >= 0 : tw__accepted(install->reading, install->world, thing->place, result);
        }
    }
}

static void do_deeds(const installer* install, const tw__thing* thing) {
    for (const tw__deed* deed = thing->deeds; deed; deed = deed->next) {
        tw_id id = 0;
        if (thing->is_new || (!was_done(install, deed) && !thing->is_group && exists(install, thing, 0, &id))) {
            apply_calls(install, deed->calls, deed->place);
        } else if (!was_done(install, deed) && thing->is_group) {
            tw_journal_apply(install->world, deed->calls.bytes, deed->calls.size); /* some members may be gone */
        }
    }
}

static void install_thing(installer* install, tw__thing* thing) {
    const tw__thing* old = tw__plan_counterpart(install->previous, thing);
    if (old && old->placement != thing->placement) {
        destroy_thing(install, old);
        old = NULL;
    }
    tw__draft draft;
    draft_changes(install, thing, old, &draft);
    tw_id id = 0;
    /* An edit to an object that has ended, such as a threat, brings it back. */
    const bool is_revived = old && draft.names[0] && thing->form && !thing->is_group && !exists(install, thing, 0, &id);
    thing->is_new = false;
    if (old && !is_revived) {
        change_thing(install, thing, &draft, false);
    } else if (!thing->form) {
        tw__accepted(install->reading, install->world, thing->place,
                     tw_object_set_def(install->world, thing->table, 0, draft.def, NULL));
    } else if (!create_thing(install, thing, &draft)) {
        return;
    }
    do_deeds(install, thing);
}

static void link_thing(const installer* install, const tw__thing* thing, bool has_new_ones) {
    const tw__thing* old = tw__plan_counterpart(install->previous, thing);
    tw__draft draft;
    tw__draft_start(&draft, thing->table, thing->def);
    tw__row_list rows;
    tw__list_rows(thing->table, &rows);
    for (const tw_param_info* row = rows.items; row < rows.end; row++) {
        tw_param_value value;
        if (!names_its_own_kind(row) || tw_def_get_param(thing->table, thing->def, row->name, &value, NULL) < 0) {
            continue;
        }
        const bool has_changed = old && !tw__same_param(thing->table, row->name, thing->def, old->def);
        if (has_changed || (value.integer != 0 && has_new_ones)) {
            copy_row(install, &draft, thing->def, row->name);
        }
    }
    /* In a running world, the other may have been destroyed. That is no fault of the file. */
    change_thing(install, thing, &draft, install->previous != NULL);
}

static bool is_pending(const installer* install, const tw__thing* thing) {
    return thing->def && (thing->progress == TW__READ || (install->previous && thing->progress == TW__INSTALLED));
}

static void install_list(installer* install, const tw__thing_list* list) {
    bool has_new_ones = false;
    for (tw__thing* thing = list->first; thing; thing = thing->next) {
        if (is_pending(install, thing)) {
            install_thing(install, thing);
            has_new_ones |= thing->is_new;
        }
    }
    for (tw__thing* thing = list->first; thing; thing = thing->next) {
        if (is_pending(install, thing)) {
            link_thing(install, thing, has_new_ones);
            thing->progress = TW__INSTALLED;
        }
    }
}

/* The last forms go first, since they refer to the earlier ones. */
static void remove_dropped_things(const installer* install) {
    const tw__plan* plan = install->reading->plan;
    for (uint32_t i = plan->grammar.form_count; i-- > 0;) {
        for (const tw__thing* old = install->previous->lists[i].first; old; old = old->next) {
            if (old->def && tw__is_removable(old->table) && !tw__plan_counterpart(plan, old)) {
                destroy_thing(install, old);
            }
        }
    }
}

tw_result tw__install_things(tw__reading* reading, tw_world* world, const tw__plan* previous) {
    installer install = {reading, world, previous, TW_OK};
    for (uint32_t i = 0; i < reading->plan->grammar.form_count; i++) {
        install_list(&install, &reading->plan->lists[i]);
    }
    install_list(&install, &reading->plan->singles);
    if (previous) {
        remove_dropped_things(&install);
    }
    return install.result;
}

void tw__install_deeds(tw__reading* reading, tw_world* world, const tw__plan* previous) {
    const installer install = {reading, world, previous, TW_OK};
    bool has_undone = false;
    for (const tw__deed* old = previous ? previous->deeds : NULL; old; old = old->next) {
        if (old->undo.size > 0 && !tw__lookup_get(&reading->plan->done, old->digest)) {
            has_undone = apply_calls(&install, old->undo, (tw__place){reading->path, 0, 0});
        }
    }
    /* Undoing one protected zone may have cut into another. */
    for (const tw__deed* deed = reading->plan->deeds; deed; deed = deed->next) {
        if (!was_done(&install, deed) || (has_undone && deed->undo.size > 0)) {
            apply_calls(&install, deed->calls, deed->place);
        }
    }
}
