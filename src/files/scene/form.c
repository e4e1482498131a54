/* Puts the grammar together. A table that nothing here names gets a section and a timeline entry by itself. */
#include "files/scene/form.h"

#include <string.h>

#define DEGREES_PER_RADIAN 57.29577951308232

/* Takes the rows of a table into a form: all of them, or one under the name `key`. */
typedef struct row_import {
    const char* form;
    const char* table;
    const char* row;
    const char* key;
} row_import;

static const row_import row_imports[] = {
    {"scene", "world", "seed", "seed"},
    {"scene", "world", "step_rate", "step_rate"},
    {"terrain", "world", "origin", "origin"},
    {"terrain", "world", "size", "size"},
    {"terrain", "ground", "water_level", "water_level"},
    {"terrain", "ground", "has_water", "has_water"},
    {"fire", "world", "cell_size", "cell_size"},
    {"fire", "ground", "material", "ground"},
    {"fire", "fire_settings", NULL, NULL},
    {"ignite", "fire", NULL, NULL},
    {"limit", "fire", NULL, NULL},
};

/* The forms that do not come from a table. */
static const tw__form own_forms[] = {
    {.name = "scene", .meaning = "A world, and what happens in it."},
    {.name = "terrain", .meaning = "The ground's extent, heights and water.", .section = "terrain"},
    {.name = "fire", .meaning = "The cells, their materials, the rain and the budgets of fire.", .section = "fire"},
    {.name = "shape", .meaning = "A set of cells: a point, a circle, a line, a rectangle or a ring."},
    {.name = "area", .meaning = "A shape or an image, painted on the ground or on a floor."},
    {.name = "spawn", .meaning = "Where a group is scattered."},
    {.name = "entry", .meaning = "An entry of the timeline. Its actions happen in the order they are written."},
    {.name = "ignite", .meaning = "A new fire on a shape, and its limits."},
    {.name = "extend", .meaning = "A shape that joins a fire."},
    {.name = "limit", .meaning = "New values for a fire that has a name."},
    {.name = "douse", .meaning = "A shape to put out."},
    {.name = "fuel", .meaning = "A shape and its new fuel."},
    {.name = "protect", .meaning = "A shape that never burns."},
    {.name = "viewer", .meaning = "Hints for the viewer.", .section = "viewer"},
};

/* Others refer to these, so they are created first. */
static const char* const early_tables[] = {"material", "floor", "gas", "tree", "flock"};

typedef struct builder {
    tw__arena* arena;
    tw__grammar* grammar;
    tw__key* keys; /* of the form at hand */
    tw__form* form;
    bool has_failed;
} builder;

const tw__form* tw__form_named(const tw__grammar* grammar, const char* name) {
    for (uint32_t i = 0; i < grammar->form_count; i++) {
        if (strcmp(grammar->forms[i].name, name) == 0) {
            return &grammar->forms[i];
        }
    }
    return NULL;
}

const tw__key* tw__form_key(const tw__form* form, const char* name) {
    for (uint32_t i = 0; i < form->key_count; i++) {
        if (tw__is_same_name(form->keys[i].name, name)) {
            return &form->keys[i];
        }
    }
    return NULL;
}

const tw__key* tw__place_row(const tw__form* form) {
    const tw__key* position = tw__form_key(form, "position");
    return position ? position : tw__form_key(form, "point");
}

const tw__key* tw__heading_row(const tw__form* form) {
    const tw__key* heading = tw__form_key(form, "heading");
    heading = heading ? heading : tw__form_key(form, "rotation");
    return heading && (heading->flags & TW_PARAM_IS_ANGLE) ? heading : NULL;
}

void tw__list_rows(const char* table, tw__row_list* rows) {
    uint32_t count = 0;
    tw_param_list(table, 0, TW__LENGTH(rows->items), rows->items, sizeof *rows->items, &count);
    rows->end = rows->items + count;
}

bool tw__table_at(uint32_t index, tw_table_info* table) {
    uint32_t count = 0;
    return tw_table_list(index, 1, table, sizeof *table, &count) >= 0 && count > 0;
}

bool tw__is_removable(const char* table) {
    return strcmp(table, "material") != 0 && strcmp(table, "floor") != 0;
}

static const char* join(builder* build, const char* one, const char* two, const char* three) {
    const size_t size = strlen(one) + strlen(two) + strlen(three) + 1;
    char* text = tw__arena_take(build->arena, size);
    build->has_failed |= !text;
    if (text) {
        snprintf(text, size, "%s%s%s", one, two, three);
    }
    return text ? text : "";
}

/* The first key of a name wins. Rows are added first, so a scene-only key never hides a row. */
static void add_key(builder* build, tw__key key) {
    if (tw__form_key(build->form, key.name)) {
        return;
    }
    if (build->form->key_count == TW__MAX_FORM_KEYS) {
        build->has_failed = true;
        return;
    }
    key.unit = key.unit ? key.unit : "";
    key.choices = key.choices ? key.choices : "";
    key.refers = key.refers ? key.refers : "";
    key.count = key.count ? key.count : 1;
    build->keys[build->form->key_count++] = key;
}

static void add_keys(builder* build, const tw__key* keys) {
    for (; keys->name; keys++) {
        if (keys->type != TW__KEY_FORM || tw__form_named(build->grammar, keys->refers)) {
            add_key(build, *keys);
        }
    }
}

static void add_rows(builder* build, const row_import* wanted) {
    tw__row_list rows;
    tw__list_rows(wanted->table, &rows);
    for (const tw_param_info* row = rows.items; row < rows.end; row++) {
        const bool is_too_late = (row->flags & TW_PARAM_IS_FIXED) && strcmp(build->form->name, "limit") == 0;
        if (is_too_late || (wanted->row && strcmp(wanted->row, row->name) != 0)) {
            continue;
        }
        const bool is_box = row->count == 6 && !(row->flags & TW_PARAM_IS_LIST);
        add_key(build, (tw__key){.name = wanted->key ? wanted->key : row->name,
                                 .type = row->type,
                                 .meaning = row->meaning,
                                 .unit = row->unit,
                                 .choices = row->choices,
                                 .refers = row->refers,
                                 .table = row->table,
                                 .row = row->name,
                                 .minimum = row->minimum,
                                 .maximum = row->maximum,
                                 .flags = row->flags | (is_box ? TW__KEY_CORNERS : 0),
                                 .count = row->count});
    }
}

static void add_object_keys(builder* build) {
    const tw__form* form = build->form;
    if (form->table.param_count > 1) {
        add_key(build, (tw__key){"like", TW_PARAM_ID, "Starts from the parameters of another of its kind.",
                                 .refers = form->name});
    }
    if (tw__place_row(form) && !tw__form_key(form, "count")) {
        add_keys(build, tw__group_keys);
    }
}

/* Each table of objects is a section of a scene, and an action of the timeline. */
static void add_table_keys(builder* build, bool is_timeline) {
    for (const tw__form* form = build->grammar->forms; form < build->grammar->forms + build->grammar->form_count;
         form++) {
        tw__key key = {form->name, TW__KEY_FORM, form->meaning, .refers = form->name};
        if (form->table.kind == TW_TABLE_SINGLE) {
            key.meaning = is_timeline ? "Changes the keys that it gives." : key.meaning;
            add_key(build, key);
        } else if (form->table.kind == TW_TABLE_MANY && !is_timeline) {
            add_key(build, (tw__key){form->section, TW__KEY_OBJECTS, form->meaning, .refers = form->name});
        } else if (form->table.kind == TW_TABLE_MANY) {
            key.meaning = "Creates one, or changes the keys that it gives in the one or the group of that name.";
            add_key(build, key);
            if (tw__is_removable(form->name)) {
                add_key(build, (tw__key){join(build, "remove", ".", form->name), TW_PARAM_ID,
                                         "Removes the one or the group of this name.", .refers = form->name});
            }
        }
    }
}

static void fill_form(builder* build, tw__form* form) {
    tw__key* keys = build->keys;
    build->form = form;
    form->keys = keys;
    if (form->table.name) {
        add_rows(build, &(row_import){.table = form->name});
    }
    for (uint32_t i = 0; i < TW__LENGTH(row_imports); i++) {
        if (strcmp(row_imports[i].form, form->name) == 0) {
            add_rows(build, &row_imports[i]);
        }
    }
    for (const tw__own_keys* own = tw__scene_keys; own->form; own++) {
        if (strcmp(own->form, form->name) == 0) {
            add_keys(build, own->keys);
        }
    }
    if (form->table.kind == TW_TABLE_MANY) {
        add_object_keys(build);
    } else if (strcmp(form->name, "scene") == 0 || strcmp(form->name, "entry") == 0) {
        add_table_keys(build, strcmp(form->name, "entry") == 0);
    }
    form->keys = (const void*)tw__arena_copy(build->arena, keys, form->key_count * sizeof *keys);
    build->has_failed |= !form->keys;
}

static void add_form(builder* build, tw__form form) {
    tw__grammar* grammar = build->grammar;
    build->has_failed |= grammar->form_count == TW__MAX_FORMS;
    if (!build->has_failed && !tw__form_named(grammar, form.name)) {
        form.index = grammar->form_count;
        grammar->forms[grammar->form_count++] = form;
    }
}

static bool is_imported(const char* table) {
    for (uint32_t i = 0; i < TW__LENGTH(row_imports); i++) {
        if (strcmp(row_imports[i].table, table) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_action(const char* table) {
    for (const tw__own_keys* own = tw__scene_keys; own->form; own++) {
        for (const tw__key* key = own->keys; key->name; key++) {
            if (key->type == TW__KEY_FORM && strcmp(key->refers, table) == 0) {
                return true;
            }
        }
    }
    return false;
}

/* Adds the table of that name, or all of them. */
static void add_table_forms(builder* build, const char* name) {
    tw_table_info table;
    for (uint32_t i = 0; tw__table_at(i, &table); i++) {
        const bool has_form = table.kind == TW_TABLE_ARGUMENT ? is_action(table.name) : !is_imported(table.name);
        if (!has_form || (name && strcmp(name, table.name) != 0)) {
            continue;
        }
        tw__form form = {.name = table.name, .meaning = table.meaning, .table = table};
        if (table.kind == TW_TABLE_MANY) {
            form.section = join(build, table.name, tw__has_suffix(table.name, "s") ? "e" : "", "s");
        } else if (table.kind == TW_TABLE_SINGLE) {
            form.section = table.name;
        }
        add_form(build, form);
    }
}

bool tw__grammar_build(tw__arena* arena, tw__grammar* grammar) {
    builder build = {arena, grammar, tw__arena_take(arena, TW__MAX_FORM_KEYS * sizeof(tw__key)), NULL, false};
    build.has_failed = !build.keys;
    grammar->form_count = 0;
    for (uint32_t i = 0; i < TW__LENGTH(own_forms); i++) {
        add_form(&build, own_forms[i]);
    }
    for (uint32_t i = 0; i < TW__LENGTH(early_tables); i++) {
        add_table_forms(&build, early_tables[i]);
    }
    add_table_forms(&build, NULL);
    for (uint32_t i = 0; i < grammar->form_count && !build.has_failed; i++) {
        fill_form(&build, &grammar->forms[i]);
    }
    return !build.has_failed;
}

bool tw__key_is_position(const tw__key* key) {
    const bool is_precise = key->type == TW_PARAM_DOUBLE || key->type == TW__KEY_POINTS;
    return is_precise && key->count == 3 && strcmp(key->unit, "m") == 0 && !(key->flags & TW_PARAM_IS_LIST);
}

bool tw__key_is_color(const tw__key* key) {
    return key->type == TW_PARAM_FLOAT && key->count == 3 && tw__has_suffix(key->name, "color");
}

bool tw__key_is_rotation(const tw__key* key) {
    return key->count == 4 && strcmp(key->name, "rotation") == 0;
}

double tw__key_to_file(const tw__key* key, double number) {
    return key->flags & TW_PARAM_IS_ANGLE ? number * DEGREES_PER_RADIAN : number;
}

double tw__key_from_file(const tw__key* key, double number) {
    return key->flags & TW_PARAM_IS_ANGLE ? number / DEGREES_PER_RADIAN : number;
}

const char* tw__key_file_unit(const tw__key* key) {
    if (key->flags & TW_PARAM_IS_ANGLE) {
        return tw__has_suffix(key->unit, "/s") ? "degrees/s" : "degrees";
    }
    return key->unit;
}
