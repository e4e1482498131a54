/* Makes a plan's declarations in a world. */
#include "files/scene/reader.h"

bool tw__apply_calls(tw__scene_reader* reader, tw_world* world, tw__calls calls, tw__location place) {
    const tw_result result = calls.size > 0 ? tw_journal_apply(world, calls.bytes, calls.size) : TW_OK;
    return tw__accepted(reader, world, place, result == TW_PARTIAL ? TW_ERROR_DATA : result);
}

bool tw__apply_setup_call(tw__scene_reader* reader, tw_world* world, const tw__declaration* declaration,
                          const tw__setup_call* setup, tw__member_range members) {
    if (setup->calls.size == 0 || members.count == 0) {
        return true;
    }
    const size_t each = setup->calls.size / tw__declared_count(declaration);
    const tw__calls part = {(const char*)setup->calls.bytes + members.first * each, members.count * each};
    return tw__apply_calls(reader, world, part, setup->place);
}

bool tw__create_members(tw__scene_reader* reader, tw_world* world, const tw__declaration* declaration,
                        tw__member_range members) {
    tw__def_draft draft;
    tw__draft_start(&draft, declaration->table, declaration->def);
    tw__clear_links(draft.table, draft.def);
    bool is_made = true;
    for (uint32_t i = members.first; is_made && i < members.first + members.count; i++) {
        tw__draft_member(reader, &draft, declaration, i);
        is_made = tw__accepted(reader, world, declaration->place,
                               declaration->form ? tw_object_put(world, draft.table, draft.def, NULL, NULL)
                                                 : tw_object_set_def(world, draft.table, 0, draft.def, NULL));
    }
    for (const tw__setup_call* setup = declaration->setup_calls; is_made && setup; setup = setup->next) {
        tw__apply_setup_call(reader, world, declaration, setup, members);
    }
    return is_made;
}

void tw__draft_links(tw__scene_reader* reader, const tw__declaration* declaration, const void* from,
                     tw__def_draft* draft) {
    tw__row_list rows;
    tw__list_rows(declaration->table, &rows);
    tw__draft_start(draft, declaration->table, declaration->def);
    for (const tw_param_info* row = rows.items; row < rows.end; row++) {
        tw_param_value value;
        if (tw__is_link(row) && tw_def_get_param(draft->table, draft->def, row->name, &value, NULL) == TW_OK &&
            (from ? !tw__same_param(draft->table, row->name, declaration->comparable, from) : value.integer != 0)) {
            tw__draft_set(reader, draft, declaration->place, row->name, &value);
        }
    }
}

static void link_members(tw__scene_reader* reader, const tw__declaration* declaration) {
    tw__def_draft links;
    tw__draft_links(reader, declaration, NULL, &links);
    bool is_going = links.names[0] != 0;
    for (uint32_t i = 0; is_going && i < tw__declared_count(declaration); i++) {
        tw_id id = 0;
        if (tw__find_member(reader->world, declaration, i, &id)) {
            is_going = tw__accepted(reader, reader->world, declaration->place,
                                    tw_object_set_def(reader->world, links.table, id, links.def, links.names));
        }
    }
}

static void install_list(tw__scene_reader* reader, const tw__declaration_list* list) {
    for (const tw__declaration* declaration = list->first; declaration; declaration = declaration->next) {
        if (declaration->def && declaration->progress == TW__READ) {
            const tw__member_range all = {0, tw__declared_count(declaration)};
            tw__create_members(reader, reader->world, declaration, all);
        }
    }
    for (tw__declaration* declaration = list->first; declaration; declaration = declaration->next) {
        if (declaration->def && declaration->progress == TW__READ) {
            link_members(reader, declaration);
            declaration->progress = TW__INSTALLED;
        }
    }
}

void tw__install_declarations(tw__scene_reader* reader) {
    for (uint32_t i = 0; i < reader->plan->grammar.form_count; i++) {
        install_list(reader, &reader->plan->lists[i]);
    }
    install_list(reader, &reader->plan->singles);
}
