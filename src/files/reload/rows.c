/* Who has set a row of a running object: the file, its timeline, the simulation, or else the game. */
#include "files/reload/reload.h"

#include <string.h>

bool tw__read_running_def(const tw_world* world, const tw__declaration* declaration, uint32_t index, void* def) {
    tw_id id = 0;
    if (!tw__find_member(world, declaration, index, &id) ||
        tw_object_get_def(world, declaration->table, id, def, tw__size_of_def(declaration->def)) < 0) {
        return false;
    }
    tw__row_list rows;
    tw__list_rows(declaration->table, &rows);
    for (const tw_param_info* row = rows.items; row < rows.end; row++) {
        tw_param_value value;
        tw_param_value name;
        if (row->type == TW_PARAM_ID && !tw__is_moved_by_world(declaration, row->name) &&
            tw_def_get_param(row->table, def, row->name, &value, NULL) == TW_OK && value.integer != 0 &&
            tw_object_get_param(world, row->refers, value.integer, "name", &name) == TW_OK && name.text[0]) {
            value.integer = tw_id_from_name(name.text);
            tw_def_set_param(row->table, def, row->name, &value, NULL);
        }
    }
    return true;
}

bool tw__is_pose_row(const tw__declaration* declaration, const char* row) {
    const tw__key* place = declaration->form ? tw__place_row(declaration->form) : NULL;
    const tw__key* heading = place ? tw__heading_row(declaration->form) : NULL;
    return (place && strcmp(place->name, row) == 0) || (heading && strcmp(heading->name, row) == 0);
}

static bool is_moving(const char* table, const void* def) {
    tw_param_value velocity = {.count = 0};
    tw_def_get_param(table, def, "velocity", &velocity, NULL);
    return velocity.numbers[0] != 0 || velocity.numbers[1] != 0 || velocity.numbers[2] != 0;
}

bool tw__is_moved_by_world(const tw__declaration* declaration, const char* row) {
    const bool is_place = strcmp(row, "position") == 0 || strcmp(row, "point") == 0;
    if (strcmp(declaration->table, "agent") == 0) {
        return is_place || strcmp(row, "heading") == 0 || strcmp(row, "target") == 0;
    }
    bool has_moved = is_place && is_moving(declaration->table, declaration->def);
    for (const tw__later_def* later = declaration->later; is_place && later; later = later->earlier) {
        has_moved |= is_moving(declaration->table, later->def);
    }
    return has_moved;
}

bool tw__is_in_scene(const tw__declaration* declaration, const char* row, const void* def) {
    bool is_there = tw__same_param(declaration->table, row, declaration->def, def);
    for (const tw__later_def* later = declaration->later; later && !is_there; later = later->earlier) {
        is_there = tw__same_param(declaration->table, row, later->def, def);
    }
    return is_there;
}

/* Whether the file gives a row a value that nothing in the scene changes. */
static bool is_stated(const tw__declaration* declaration, const char* row) {
    tw__def_draft defaults;
    tw__draft_start(&defaults, declaration->table, NULL);
    bool is_given = (declaration->node || !declaration->form) && !tw__is_moved_by_world(declaration, row) &&
                    !tw__same_param(declaration->table, row, declaration->def, defaults.def);
    for (const tw__later_def* later = declaration->later; later && is_given; later = later->earlier) {
        is_given = tw__same_param(declaration->table, row, later->def, declaration->def);
    }
    return is_given;
}

bool tw__is_edited(const tw__edit* edit, const tw__declaration* declaration, const char* row) {
    return !tw__same_param(declaration->table, row, declaration->comparable, declaration->match->def) ||
           (edit->is_assumed && is_stated(declaration, row));
}
