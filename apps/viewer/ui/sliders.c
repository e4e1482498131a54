#include "ui/sliders.h"

#include "ui/widgets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBERS_IN_A_ROW = 3, LONGEST_COMBO = 200 };

static const double degrees_per_radian = 57.29577951308232;

void describe_object(const tw_world* world, const char* table, tw_id object, char text[TW_NAME_SIZE]) {
    const tw_param_value name = object != 0 ? param_of(world, table, object, "name") : (tw_param_value){.text = "none"};
    if (name.text[0] != '\0') {
        memcpy(text, name.text, TW_NAME_SIZE);
    } else {
        snprintf(text, TW_NAME_SIZE, "%s %u", table, (uint32_t)object);
    }
}

static bool show_id_combo(const tw_world* world, const char* label, const char* table, const id_list* ids,
                          tw_id* chosen) {
    char text[TW_NAME_SIZE];
    describe_object(world, table, *chosen, text);
    const tw_id before = *chosen;
    if (ui_begin_combo(label, text)) {
        for (uint32_t index = 0; index < ids->count && index < LONGEST_COMBO; index++) {
            describe_object(world, table, ids->items[index], text);
            ui_push_id("", index);
            *chosen = ui_choice(text, ids->items[index] == before) ? ids->items[index] : *chosen;
            ui_pop_id();
        }
        ui_end_combo();
    }
    return *chosen != before;
}

bool show_object_choice(const tw_world* world, const char* label, const char* table, tw_id* chosen) {
    id_list ids = {0};
    list_objects(world, table, &ids);
    *ARRAY_ADD(ids, 1) = 0;
    const bool changed = show_id_combo(world, label, table, &ids, chosen);
    free(ids.items);
    return changed;
}

/* Copies the choice at `index` from "a, b, c", and returns false past the last. */
static bool choice_at(const char* choices, uint32_t index, char text[TW_NAME_SIZE]) {
    for (; index > 0 && choices != NULL; index--) {
        choices = strstr(choices, ", ");
        choices = choices != NULL ? choices + 2 : NULL;
    }
    snprintf(text, TW_NAME_SIZE, "%.*s", choices != NULL ? (int)strcspn(choices, ",") : 0,
             choices != NULL ? choices : "");
    return choices != NULL;
}

static bool show_choices(const char* label, const tw_param_info* row, tw_param_value* value) {
    const uint32_t before = (uint32_t)value->numbers[0];
    char text[TW_NAME_SIZE];
    choice_at(row->choices, before, text);
    if (ui_begin_combo(label, text)) {
        for (uint32_t index = 0; choice_at(row->choices, index, text); index++) {
            if (ui_choice(text, index == before)) {
                *value = (tw_param_value){.numbers = {index}, .count = 1};
            }
        }
        ui_end_combo();
    }
    return (uint32_t)value->numbers[0] != before;
}

/* A narrow range is a plain slider, a wide one that starts near 0 is logarithmic, and the rest are dragged. */
static bool show_number_row(const char* label, const tw_param_info* row, double* numbers, uint32_t count) {
    const double scale = row->flags & TW_PARAM_IS_ANGLE ? degrees_per_radian : 1;
    const double least = row->minimum * scale;
    const double most = row->maximum * scale;
    double shown[NUMBERS_IN_A_ROW];
    for (uint32_t index = 0; index < count; index++) {
        shown[index] = numbers[index] * scale;
    }
    char format[TW_NAME_SIZE];
    const char* unit = row->flags & TW_PARAM_IS_ANGLE ? "deg" : row->unit;
    const int decimals = count > 1 || scale > 1 ? 1 + (most <= 10) : 3;
    snprintf(format, sizeof format, "%%.%df %s", row->type == TW_PARAM_UINT32 ? 0 : decimals,
             count == 1 && strchr(unit, '%') == NULL ? unit : "");
    const bool is_narrow = row->maximum - row->minimum <= 13;
    const bool changed = is_narrow || (least >= 0 && most <= 2e7)
                             ? ui_slider(label, shown, count, least, most, format, !is_narrow)
                             : ui_drag(label, shown, count, least, most, format);
    for (uint32_t index = 0; changed && index < count; index++) {
        numbers[index] = fmin(fmax(shown[index] / scale, row->minimum), row->maximum);
    }
    return changed;
}

static bool show_numbers(const char* label, const tw_param_info* row, tw_param_value* value) {
    bool changed = false;
    if (row->flags & TW_PARAM_IS_LIST) {
        double length = value->count;
        changed = ui_slider(label, &length, 1, 0, row->count, "%.0f values", false);
        for (; value->count < length; value->count++) {
            value->numbers[value->count] = fmin(fmax(1, row->minimum), row->maximum);
        }
        value->count = (uint32_t)length;
        label = "";
    }
    for (uint32_t first = 0; first < value->count; first += NUMBERS_IN_A_ROW) {
        const uint32_t left = value->count - first;
        ui_push_id("numbers", first);
        changed |= show_number_row(first == 0 ? label : "", row, value->numbers + first,
                                   left < NUMBERS_IN_A_ROW ? left : NUMBERS_IN_A_ROW);
        ui_pop_id();
    }
    return changed;
}

static bool show_color(const char* label, tw_param_value* value) {
    float color[3] = {(float)value->numbers[0], (float)value->numbers[1], (float)value->numbers[2]};
    const bool changed = ui_color(label, color);
    for (int channel = 0; channel < 3; channel++) {
        value->numbers[channel] = round((double)color[channel] * 1000) / 1000;
    }
    return changed;
}

static bool show_value(const tw_world* world, const char* label, const tw_param_info* row, tw_param_value* value) {
    bool is_on = value->numbers[0] != 0;
    switch (row->type) {
    case TW_PARAM_BOOL:
        value->numbers[0] = !is_on;
        return ui_checkbox(label, &is_on);
    case TW_PARAM_CHOICE:
        return show_choices(label, row, value);
    case TW_PARAM_UINT64:
        return ui_integer(label, &value->integer);
    case TW_PARAM_ID:
        return show_object_choice(world, label, row->refers, &value->integer);
    case TW_PARAM_TEXT:
        return ui_input(label, value->text, sizeof value->text);
    default:
        return strcmp(label, "color") == 0 && row->count == 3 ? show_color(label, value)
                                                              : show_numbers(label, row, value);
    }
}

/* A definition on show: an object of the world, or a struct of our own. */
typedef struct subject {
    session* run;
    const char* table;
    tw_id object;
    void* def; /* a copy, for an object */
    bool is_object;
    const char* hidden;
    bool changed;
} subject;

static bool is_listed(const char* names, const char* name) {
    const size_t length = strlen(name);
    for (; *names != '\0'; names += strcspn(names, " ") + 1) {
        if (strncmp(names, name, length) == 0 && names[length] == ' ') {
            return true;
        }
    }
    return false;
}

static void show_row(subject* shown, const tw_param_info* row, const char* label) {
    tw_param_value value;
    if (is_listed(shown->hidden, row->name) ||
        tw_def_get_param(shown->table, shown->def, row->name, &value, NULL) < 0) {
        return;
    }
    ui_push_id(row->name, 0);
    ui_begin_disabled(shown->is_object && (row->flags & TW_PARAM_IS_FIXED));
    const bool changed = show_value(shown->run->world, label, row, &value);
    ui_end_disabled();
    ui_tooltip(row->meaning);
    ui_pop_id();
    tw_error error;
    if (changed && shown->is_object) {
        session_tune(shown->run, shown->table, shown->object, row->name, &value);
    } else if (changed && tw_def_set_param(shown->table, shown->def, row->name, &value, &error) < 0) {
        session_notify(shown->run, "%s", error.message);
    }
    shown->changed |= changed;
}

typedef ARRAY(tw_param_info) row_list;

/* If it `folds`, neighboring rows with the same name before a dot go into a branch. */
static void show_rows(subject* shown, const row_list* rows, bool folds) {
    const tw_param_info* end = rows->items + rows->count;
    for (const tw_param_info* row = rows->items; row < end;) {
        const size_t length = strcspn(row->name, ".");
        if (!folds || row->name[length] == '\0') {
            show_row(shown, row, row->name);
            row++;
            continue;
        }
        char group[TW_NAME_SIZE];
        snprintf(group, sizeof group, "%.*s", (int)length, row->name);
        const bool is_open = ui_begin_branch(group);
        for (const char* first = row->name; row < end && strncmp(row->name, first, length + 1) == 0; row++) {
            if (is_open) {
                show_row(shown, row, row->name + length + 1);
            }
        }
        if (is_open) {
            ui_end_branch();
        }
    }
}

bool show_def_sliders(session* run, const char* table, void* def, const char* hidden) {
    subject shown = {.run = run, .table = table, .def = def, .hidden = hidden};
    row_list rows = {0};
    READ_LIST(rows, tw_param_list, table);
    ui_push_id(table, 0);
    show_rows(&shown, &rows, true);
    ui_pop_id();
    free(rows.items);
    return shown.changed;
}

static tw_id choose_object(const tw_world* world, const char* table, const id_list* ids, double* place) {
    if (ids->count > LONGEST_COMBO) {
        ui_slider("which", place, 1, 0, ids->count - 1, "%.0f", false);
    }
    *place = fmin(*place, ids->count - 1);
    tw_id chosen = ids->items[(uint32_t)*place];
    if (ids->count > 1 && ids->count <= LONGEST_COMBO && show_id_combo(world, "which", table, ids, &chosen)) {
        for (uint32_t index = 0; index < ids->count; index++) {
            *place = ids->items[index] == chosen ? index : *place;
        }
    }
    return chosen;
}

static bool is_found(const tw_param_info* row, const char* search) {
    char path[2 * TW_NAME_SIZE];
    snprintf(path, sizeof path, "%s.%s", row->table, row->name);
    return strstr(path, search) != NULL;
}

static bool find_rows(const char* table, const char* search, row_list* rows) {
    READ_LIST(*rows, tw_param_list, table);
    uint32_t kept = 0;
    for (uint32_t index = 0; index < rows->count; index++) {
        if (is_found(&rows->items[index], search)) {
            rows->items[kept++] = rows->items[index];
        }
    }
    rows->count = kept;
    return kept > 0;
}

static void show_object(session* run, const tw_table_info* table, tw_id object, const row_list* rows, bool folds) {
    uint64_t def[TW_MAX_DEF_SIZE / sizeof(uint64_t)];
    subject shown = {.run = run, .table = table->name, .object = object, .def = def, .is_object = true, .hidden = ""};
    if (tw_object_get_def(run->world, table->name, object, def, table->def_size) == TW_OK) {
        show_rows(&shown, rows, folds);
    }
}

/* What a search finds has headers of its own, which start open. */
static void show_table(session* run, const tw_table_info* table, const char* search, double* place) {
    const bool is_searched = search[0] != '\0';
    id_list ids = {0};
    row_list rows = {0};
    list_objects(run->world, table->name, &ids);
    ui_push_id(table->name, is_searched);
    if (ids.count > 0 && find_rows(table->name, search, &rows) &&
        ui_header(table->name, is_searched || strcmp(table->name, "wind") == 0)) {
        show_object(run, table, choose_object(run->world, table->name, &ids, place), &rows, !is_searched);
    }
    ui_pop_id();
    free(rows.items);
    free(ids.items);
}

void show_world_sliders(session* run, slider_choices* choices) {
    tw_table_info tables[MAX_TABLES];
    uint32_t count = 0;
    tw_table_list(0, MAX_TABLES, tables, sizeof *tables, &count);
    ui_input("find", choices->search, sizeof choices->search);
    for (uint32_t index = 0; index < count; index++) {
        if (tables[index].kind != TW_TABLE_ARGUMENT) {
            show_table(run, &tables[index], choices->search, &choices->places[index]);
        }
    }
}
