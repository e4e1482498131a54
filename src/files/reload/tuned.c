/* Writes a world's tuned parameters into its scene's text. One edit may change other objects, through `like`, an alias
 * or a preset, so the text is read again and edited until it says exactly what is wanted. */
#include "files/reload/reload.h"
#include "files/yaml/patch.h"

#include <string.h>

enum { MAX_ROUNDS = 8 };

typedef struct tuning {
    tw_loader* loader;
    const tw_world* world;
    tw__edit edit;
    tw__buffer* given;  /* see `tuned` in tw_scene */
    bool is_giving;     /* the text is being copied out, and not just measured */
    tw__plan* wanted;   /* the file as it is now, without overrides, and with the tuned values in its definitions */
    tw__lookup patches; /* of this round, by the key of their declaration */
} tuning;

/* What the running objects of a declaration have. */
typedef struct survey {
    uint64_t first[TW_MAX_DEF_SIZE / 8]; /* the definition of the first that is left */
    uint32_t count;
    bool is_tuned[TW__MAX_FORM_KEYS]; /* by row: some object has a value that the scene never gave it */
    bool is_mixed[TW__MAX_FORM_KEYS]; /* they differ among themselves */
} survey;

static bool can_be_tuned(const tw__declaration* declaration, const tw_param_info* row) {
    return !(row->flags & TW_PARAM_IS_FIXED) && !(declaration->is_group && tw__is_pose_row(declaration, row->name)) &&
           !tw__is_moved_by_world(declaration, row->name);
}

static void take_survey(const tuning* tune, const tw__declaration* loaded, const tw__row_list* rows, survey* found) {
    for (uint32_t i = 0; i < tw__declared_count(loaded); i++) {
        uint64_t other[TW_MAX_DEF_SIZE / 8];
        void* def = found->count == 0 ? found->first : other;
        if (!tw__read_running_def(tune->world, loaded, i, def)) {
            continue;
        }
        for (const tw_param_info* row = rows->items; row < rows->end; row++) {
            const bool differs = !tw__same_param(row->table, row->name, found->first, def);
            if ((differs || found->count == 0) && can_be_tuned(loaded, row)) {
                found->is_mixed[row - rows->items] |= differs;
                found->is_tuned[row - rows->items] |= !tw__is_in_scene(loaded, row->name, def);
            }
        }
        found->count++;
    }
}

/* Gives a reference the name that its object has in the file now. False if the file has no such object. */
static bool follow_reference(const tuning* tune, const tw_param_info* row, tw_param_value* value) {
    if (row->type != TW_PARAM_ID || value->integer == 0) {
        return true;
    }
    const tw__declaration* old = tw__plan_find_id(tune->edit.previous, row->refers, value->integer);
    value->integer = old && old->match ? tw_id_from_name(old->match->name) : 0;
    return value->integer != 0;
}

static uint64_t digest_of_row(const tw__declaration* declaration, const char* row) {
    tw_param_value value = {.count = 0};
    tw_def_get_param(declaration->table, declaration->def, row, &value, NULL);
    const uint64_t digest = tw__digest(0, declaration->key, strlen(declaration->key));
    return tw__digest(tw__digest(digest, row, strlen(row)), &value, sizeof value);
}

/* A value that an earlier call wrote into the file is no edit of the user's. */
static bool was_given(const tuning* tune, const tw__declaration* wanted, const char* row) {
    const uint64_t digest = digest_of_row(wanted, row);
    for (size_t offset = 0; offset < tune->given->size; offset += sizeof digest) {
        if (memcmp(tune->given->bytes + offset, &digest, sizeof digest) == 0) {
            return true;
        }
    }
    return false;
}

/* Why a tuned row stays out of the file, or null. The last survivor of a group does not speak for the group. */
static const char* reason_to_skip(const tuning* tune, const tw__declaration* current, const tw__declaration* wanted,
                                  const char* row, bool is_shared) {
    if (!is_shared) {
        return "only some members of the group have that value";
    }
    const bool is_edited = tw__is_edited(&tune->edit, current, row) && !was_given(tune, wanted, row);
    return is_edited ? "the file has another that the world has not loaded" : NULL;
}

static void take_tuned_rows(const tuning* tune, const tw__declaration* current, tw__declaration* wanted) {
    tw__row_list rows;
    survey found = {.count = 0};
    tw__list_rows(wanted->table, &rows);
    take_survey(tune, current->match, &rows, &found);
    const bool has_quorum = found.count > 1 || tw__declared_count(current->match) == 1;
    for (const tw_param_info* row = rows.items; row < rows.end; row++) {
        const bool is_shared = has_quorum && !found.is_mixed[row - rows.items];
        tw_param_value value;
        if (!found.is_tuned[row - rows.items] ||
            (is_shared && tw__same_param(row->table, row->name, found.first, wanted->def)) ||
            tw_def_get_param(row->table, found.first, row->name, &value, NULL) < 0 ||
            !follow_reference(tune, row, &value)) {
            continue;
        }
        const char* reason = reason_to_skip(tune, current, wanted, row->name, is_shared);
        if (reason) {
            tw__warning(tune->loader, wanted->place, "the tuned %s of %s%s%s is not saved: %s", row->name, row->table,
                        wanted->name[0] ? " " : "", wanted->name, reason);
            continue;
        }
        tw_def_set_param(row->table, wanted->def, row->name, &value, NULL);
        if (tune->is_giving && !was_given(tune, wanted, row->name) &&
            !tw__buffer_add(tune->given, &(uint64_t){digest_of_row(wanted, row->name)}, sizeof(uint64_t))) {
            tune->given->has_failed = tw__loader_out_of_memory(tune->loader);
        }
    }
}

static void take_tuned_values(const tuning* tune) {
    for (uint32_t i = 0; i < tune->wanted->declarations.count; i++) {
        tw__declaration* wanted = tune->wanted->declarations.entries[i].value;
        const tw__declaration* current = wanted->def ? tw__plan_counterpart(tune->edit.reader.plan, wanted) : NULL;
        if (current && current->match && !current->match->is_replaced) {
            take_tuned_rows(tune, current, wanted);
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

static void write_value(const tuning* tune, tw__yaml_patch* patch, const tw__key* key, const tw_param_value* value) {
    if (key->type == TW_PARAM_BOOL) {
        write_text(tune, patch, value->numbers[0] != 0 ? "true" : "false", false);
    } else if (key->type == TW_PARAM_CHOICE || key->type == TW_PARAM_TEXT) {
        write_text(tune, patch, value->text, true);
    } else if (key->type == TW_PARAM_ID) {
        const tw__declaration* named = tw__plan_find_id(tune->wanted, key->refers, value->integer);
        write_text(tune, patch, named ? named->name : "none", true);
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
    tuning tune = {.loader = loader, .world = world, .given = (tw__buffer*)&scene->tuned, .is_giving = text != NULL};
    tw__source_file source = {0};
    if (tw__edit_read(&tune.edit, scene, loader, world)) {
        const tw__yaml* root = NULL;
        source = tune.edit.reader.source;
        tune.wanted = scene->overrides.size > 0 ? read_plan(loader, &source, &root) : tune.edit.reader.plan;
    }
    if (tune.wanted) {
        take_tuned_values(&tune);
        edit_until_settled(&tune, &source);
    }
    tw__plan_destroy(tune.wanted == tune.edit.reader.plan ? NULL : tune.wanted);
    tw__edit_free(&tune.edit);
    const bool is_good = tw__loader_error_count(loader) == 0;
    const tw_result result = is_good ? tw__files_copy_out(source.bytes, source.size, text, capacity, out_size) : TW_OK;
    const tw_result failure = tw__loader_end(loader);
    return failure < 0 ? failure : result;
}
