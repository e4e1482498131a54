/* Writes a world's tuned parameters into its scene's text. One edit may change other objects, through `like`, an alias
 * or a preset, so the text is read again and edited until it says exactly what is wanted. */
#include "files/scene/reader.h"
#include "files/yaml/patch.h"

#include <string.h>

enum { MAX_ROUNDS = 8 };

typedef struct tuning {
    tw_loader* loader;
    const tw_world* world;
    const tw__plan* loaded; /* what the world was given */
    tw__plan* wanted;       /* the file as it is now, with the tuned values in its definitions */
    tw__lookup patches;     /* of this round, by the key of their declaration */
} tuning;

static bool is_moving(const char* table, const void* def) {
    tw_param_value velocity = {.count = 0};
    tw_def_get_param(table, def, "velocity", &velocity, NULL);
    return velocity.numbers[0] != 0 || velocity.numbers[1] != 0 || velocity.numbers[2] != 0;
}

static bool is_moved_by_world(const tw__declaration* declaration, const char* row) {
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

static bool is_in_scene(const tw__declaration* declaration, const char* row, const void* def) {
    bool is_there = tw__same_param(declaration->table, row, declaration->def, def);
    for (const tw__later_def* later = declaration->later; later && !is_there; later = later->earlier) {
        is_there = tw__same_param(declaration->table, row, later->def, def);
    }
    return is_there;
}

/* Turns an id into the one that stands for its object's name. False if the scene has no such object. */
static bool name_reference(const tuning* tune, const tw_param_info* row, void* def) {
    tw_param_value value;
    tw_param_value name;
    if (row->type != TW_PARAM_ID || tw_def_get_param(row->table, def, row->name, &value, NULL) < 0 ||
        value.integer == 0) {
        return true;
    }
    if (tw_object_get_param(tune->world, row->refers, value.integer, "name", &name) < 0) {
        return false;
    }
    const tw__declaration* declaration = tw__plan_find(tune->wanted, row->refers, name.text);
    value.integer = tw_id_from_name(name.text);
    return declaration && declaration->def && tw_def_set_param(row->table, def, row->name, &value, NULL) == TW_OK;
}

static void take_tuned_rows(const tuning* tune, const tw__declaration* loaded, void* present, tw__declaration* wanted) {
    tw__row_list rows;
    tw__list_rows(loaded->table, &rows);
    for (const tw_param_info* row = rows.items; row < rows.end; row++) {
        tw_param_value value;
        if (!(row->flags & TW_PARAM_IS_FIXED) && !tw__is_member_row(loaded, row->name) &&
            !is_moved_by_world(loaded, row->name) && name_reference(tune, row, present) &&
            !is_in_scene(loaded, row->name, present) &&
            tw_def_get_param(loaded->table, present, row->name, &value, NULL) == TW_OK) {
            tw_def_set_param(loaded->table, wanted->def, row->name, &value, NULL);
        }
    }
}

/* A group takes what was tuned in any of its members. */
static void take_tuned_values(const tuning* tune) {
    for (uint32_t i = 0; i < tune->wanted->declarations.count; i++) {
        tw__declaration* wanted = tune->wanted->declarations.entries[i].value;
        const tw__declaration* loaded = wanted->def ? tw__plan_counterpart(tune->loaded, wanted) : NULL;
        const uint32_t size = loaded ? tw__table_def_size(loaded->table) : 0;
        for (uint32_t k = 0; loaded && !loaded->successor && k < tw__declared_count(loaded); k++) {
            uint64_t present[TW_MAX_DEF_SIZE / 8];
            tw_id id = 0;
            if ((!loaded->form ||
                 tw_object_find(tune->world, loaded->table, tw__declared_name(loaded, k).text, &id) == TW_OK) &&
                tw_object_get_def(tune->world, loaded->table, id, present, size) == TW_OK) {
                take_tuned_rows(tune, loaded, present, wanted);
            }
        }
    }
}

static tw__yaml_patch* descend(const tuning* tune, tw__yaml_patch* patch, const char* path) {
    while (*path) {
        char part[TW_NAME_SIZE];
        const size_t length = strcspn(path, ".");
        snprintf(part, sizeof part, "%.*s", (int)length, path);
        patch = tw__yaml_patch_child(tune->loader, patch, part);
        path += length + (path[length] != 0);
    }
    return patch;
}

static tw__yaml_patch* patch_of_declaration(tuning* tune, tw__yaml_patch* root, const tw__declaration* declaration) {
    tw__yaml_patch* patch = tw__lookup_get(&tune->patches, declaration->key);
    if (patch) {
        return patch;
    }
    tw__yaml_patch* holder = declaration->owner ? patch_of_declaration(tune, root, declaration->owner) : root;
    tw__yaml_patch* section = tw__yaml_patch_child(tune->loader, holder, declaration->form->section);
    patch = tw__yaml_patch_add(tune->loader, section, declaration->label ? declaration->label : declaration->name);
    if (patch && !tw__lookup_put(&tune->patches, declaration->key, patch)) {
        tw__loader_out_of_memory(tune->loader);
    }
    return patch;
}

/* The key that sets a row of a declaration, and the form that has it. */
static const tw__key* find_key(const tuning* tune, const tw__declaration* declaration, const char* row,
                               const tw__form** out_form) {
    const tw__grammar* grammar = &tune->wanted->grammar;
    for (const tw__form* form = grammar->forms; form < grammar->forms + grammar->form_count; form++) {
        for (const tw__key* key = form->keys; form->section && key < form->keys + form->key_count; key++) {
            if (key->table && strcmp(key->table, declaration->table) == 0 && strcmp(key->row, row) == 0) {
                *out_form = form;
                return key;
            }
        }
    }
    return NULL;
}

static void write_text(const tuning* tune, tw__yaml_patch* patch, const char* text, bool is_word) {
    if (patch) {
        patch->text = tw__loader_copy(tune->loader, text, strlen(text));
        patch->is_word = is_word && patch->text;
    }
}

/* The fewest digits that read back as the same value. */
static void write_number(const tuning* tune, tw__yaml_patch* patch, const tw__key* key, double number) {
    tw__number_text written;
    for (int digits = 6; digits <= 17; digits++) {
        double read = 0;
        written = tw__write_decimal(tw__key_to_file(key, number), digits);
        tw__read_decimal(written.text, &read);
        read = tw__key_from_file(key, read);
        if (key->type == TW_PARAM_FLOAT ? (float)read == (float)number : read == number) {
            break;
        }
    }
    write_text(tune, patch, written.text, false);
}

static void write_list(const tuning* tune, tw__yaml_patch* patch, const tw__key* key, const double* numbers,
                       uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        write_number(tune, tw__yaml_patch_add(tune->loader, patch, ""), key, numbers[i]);
    }
    if (patch) {
        patch->is_list = true;
    }
}

static const char* name_of_id(const tuning* tune, const char* table, tw_id id) {
    const tw__form* form = tw__form_named(&tune->wanted->grammar, table);
    for (const tw__declaration* declaration = form && id ? tune->wanted->lists[form->index].first : NULL; declaration;
         declaration = declaration->next) {
        if (tw_id_from_name(declaration->name) == id) {
            return declaration->name;
        }
    }
    return "none";
}

static void write_value(const tuning* tune, tw__yaml_patch* patch, const tw__key* key, const tw_param_value* value) {
    if (key->type == TW_PARAM_BOOL) {
        write_text(tune, patch, value->numbers[0] != 0 ? "true" : "false", false);
    } else if (key->type == TW_PARAM_CHOICE || key->type == TW_PARAM_TEXT) {
        write_text(tune, patch, value->text, true);
    } else if (key->type == TW_PARAM_ID) {
        write_text(tune, patch, name_of_id(tune, key->refers, value->integer), true);
    } else if (key->type == TW_PARAM_UINT64) {
        char text[24];
        snprintf(text, sizeof text, "%llu", (unsigned long long)value->integer);
        write_text(tune, patch, text, false);
    } else if (key->flags & TW__KEY_CORNERS) {
        for (uint32_t first = 0; first < value->count; first += value->count / 2) {
            write_list(tune, tw__yaml_patch_add(tune->loader, patch, ""), key, value->numbers + first,
                       value->count / 2);
        }
        write_list(tune, patch, key, NULL, 0);
    } else if (key->count > 1) {
        write_list(tune, patch, key, value->numbers, value->count);
    } else {
        write_number(tune, patch, key, value->numbers[0]);
    }
}

/* Writing the sphere or the box of a flock would choose that shape, unless the file says which it is. */
static bool needs_writing(const tw__declaration* wanted, const tw__declaration* written, const char* row) {
    return !tw__same_param(wanted->table, row, wanted->def, written->def) ||
           (strcmp(row, "spawn.shape") == 0 &&
            (needs_writing(wanted, written, "spawn.sphere") || needs_writing(wanted, written, "spawn.box")));
}

/* Adds to a patch each row in which the text's plan is not as wanted. With no patch, it reports them. */
static void compare_declaration(tuning* tune, const tw__declaration* wanted, const tw__declaration* written,
                                tw__yaml_patch* root) {
    tw__row_list rows;
    tw__list_rows(wanted->table, &rows);
    for (const tw_param_info* row = rows.items; row < rows.end; row++) {
        const tw__form* form = NULL;
        const tw__key* key =
            needs_writing(wanted, written, row->name) ? find_key(tune, wanted, row->name, &form) : NULL;
        tw_param_value value;
        if (!key || tw_def_get_param(wanted->table, wanted->def, row->name, &value, NULL) < 0) {
            continue;
        }
        if (!root) {
            tw__error(tune->loader, written->place, "cannot write %s of %s '%s' into this file; set it by hand",
                      key->name, form->name, wanted->name);
            continue;
        }
        tw__yaml_patch* holder =
            wanted->form ? patch_of_declaration(tune, root, written) : descend(tune, root, form->section);
        write_value(tune, descend(tune, holder, key->name), key, &value);
    }
}

static void compare_plans(tuning* tune, const tw__plan* written, tw__yaml_patch* root) {
    for (uint32_t i = 0; i < tune->wanted->declarations.count; i++) {
        const tw__declaration* wanted = tune->wanted->declarations.entries[i].value;
        const tw__declaration* counterpart = wanted->def ? tw__plan_counterpart(written, wanted) : NULL;
        if (counterpart) {
            compare_declaration(tune, wanted, counterpart, root);
        }
    }
}

/* Reads a text into a plan, which is yours to destroy. Null if it has errors. */
static tw__plan* read_plan(tw_loader* loader, const tw__source_file* source, const tw__yaml** out_root) {
    tw__scene_reader reader = {0};
    *out_root = tw__yaml_parse(loader, source);
    if (*out_root) {
        tw__build(&reader, loader, source->path, *out_root, NULL);
    }
    tw__plan* plan = tw__loader_error_count(loader) == 0 ? reader.plan : NULL;
    reader.plan = plan ? NULL : reader.plan;
    tw__scene_reader_free(&reader);
    return plan;
}

static void edit_until_settled(tuning* tune, tw__source_file* source) {
    bool is_going = true;
    for (int round = 0; is_going; round++) {
        const tw__yaml* root = NULL;
        tw__plan* written = read_plan(tune->loader, source, &root);
        tw__yaml_patch patch = {.key = ""};
        if (written) {
            compare_plans(tune, written, round < MAX_ROUNDS ? &patch : NULL);
        }
        is_going = patch.first && tw__yaml_patch_apply(tune->loader, &patch, root, source);
        tw__lookup_free(&tune->patches);
        tw__plan_destroy(written);
    }
}

tw_result tw_scene_write_tuned(const tw_scene* scene, tw_loader* loader, const tw_world* world, char* text,
                               uint64_t capacity, uint64_t* out_size) {
    if (!scene || !loader || !world) {
        return TW_ERROR_ARGUMENT;
    }
    tw__loader_begin(loader);
    tuning tune = {.loader = loader, .world = world, .loaded = scene->plan};
    tw__source_file source = {0};
    const tw__yaml* root = NULL;
    if (!scene->plan) {
        tw__error_of(loader, TW_ERROR_STATE, (tw__location){0}, "a scene must be loaded before it is written");
    } else if (tw__read_scene_text(loader, scene->path, &source) && (tune.wanted = read_plan(loader, &source, &root))) {
        take_tuned_values(&tune);
        edit_until_settled(&tune, &source);
    }
    tw__plan_destroy(tune.wanted);
    const bool is_good = tw__loader_error_count(loader) == 0;
    const tw_result result = is_good ? tw__files_copy_out(source.bytes, source.size, text, capacity, out_size) : TW_OK;
    const tw_result failure = tw__loader_end(loader);
    return failure < 0 ? failure : result;
}
