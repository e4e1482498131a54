/* Writes a world's tuned parameters into its scene's text. One edit may change other objects, through `like`, an alias
 * or a preset, so the text is read again and edited until it says exactly what is wanted. */
#include "files/reload/reload.h"
#include "files/yaml/patch.h"

#include <string.h>

enum { MAX_ROUNDS = 8 };

/* What the last call to give out a text wrote into a row. All but the last field are digests. */
typedef struct given_row {
    uint64_t row;
    uint64_t value;
    uint64_t source;         /* the text that it was written into */
    tw_param_value original; /* what the file had before any call */
} given_row;

typedef struct tuning {
    tw_loader* loader;
    const tw_world* world;
    tw__edit edit;
    tw__buffer given;   /* of given_row; it replaces the scene's once the text has been copied out */
    uint64_t source;    /* a digest of the file as it is now */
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
    return tw__digest(0, &value, sizeof value);
}

/* The entry for a row of the world's edition. It is blank if it is new, and null, reported, if memory runs out. */
static given_row* entry_of(tuning* tune, const tw__declaration* loaded, const char* row) {
    const given_row blank = {.row = tw__digest(tw__digest(0, loaded->key, strlen(loaded->key)), row, strlen(row))};
    size_t offset = 0;
    while (offset < tune->given.size && memcmp(tune->given.bytes + offset, &blank.row, sizeof blank.row) != 0) {
        offset += sizeof blank;
    }
    if (offset == tune->given.size && !tw__buffer_add(&tune->given, &blank, sizeof blank)) {
        tw__loader_out_of_memory(tune->loader);
        return NULL;
    }
    return (given_row*)(void*)(tune->given.bytes + offset);
}

/* A value that the last call wrote is no edit of the user's. Nor is the one before, if that text was never saved. */
static bool was_given(const tuning* tune, const given_row* entry, const tw__declaration* wanted, const char* row) {
    return entry->value == digest_of_row(wanted, row) || entry->source == tune->source;
}

/* Why a tuned row stays out of the file, or null. The last survivor of a group does not speak for the group. */
static const char* reason_to_skip(const tuning* tune, const tw__declaration* current, const char* row, bool is_shared,
                                  bool is_given) {
    if (!is_shared) {
        return "only some members of the group have that value";
    }
    const bool is_edited = tw__is_edited(&tune->edit, current, row) && !is_given;
    return is_edited ? "the file has another that the world has not loaded" : NULL;
}

static void take_tuned_row(tuning* tune, const tw__declaration* current, tw__declaration* wanted,
                           const tw_param_info* row, const void* running, bool is_shared) {
    tw_param_value value;
    if ((is_shared && tw__same_param(row->table, row->name, running, wanted->def)) ||
        tw_def_get_param(row->table, running, row->name, &value, NULL) < 0 || !follow_reference(tune, row, &value)) {
        return;
    }
    given_row* entry = entry_of(tune, current->match, row->name);
    if (!entry) {
        return;
    }
    const bool is_given = was_given(tune, entry, wanted, row->name);
    const char* reason = reason_to_skip(tune, current, row->name, is_shared, is_given);
    if (reason) {
        tw__warning(tune->loader, wanted->place, "the tuned %s of %s%s%s is not saved: %s", row->name, row->table,
                    wanted->name[0] ? " " : "", wanted->name, reason);
        return;
    }
    if (!is_given) {
        tw_def_get_param(row->table, wanted->def, row->name, &entry->original, NULL);
    }
    tw_def_set_param(row->table, wanted->def, row->name, &value, NULL);
    entry->value = digest_of_row(wanted, row->name);
    entry->source = tune->source;
}

/* A row that was saved and then tuned back gets what the file had, which under an override is not what the world has.
 */
static void take_back_row(tuning* tune, const tw__declaration* current, tw__declaration* wanted, const char* row) {
    given_row* entry = entry_of(tune, current->match, row);
    if (entry && was_given(tune, entry, wanted, row)) {
        tw_def_set_param(wanted->table, wanted->def, row, &entry->original, NULL);
        *entry = (given_row){.row = entry->row};
    }
}

static void take_tuned_rows(tuning* tune, const tw__declaration* current, tw__declaration* wanted) {
    tw__row_list rows;
    survey found = {.count = 0};
    tw__list_rows(wanted->table, &rows);
    take_survey(tune, current->match, &rows, &found);
    const bool has_quorum = found.count > 1 || (found.count == 1 && tw__declared_count(current->match) == 1);
    for (const tw_param_info* row = rows.items; row < rows.end; row++) {
        const bool is_shared = has_quorum && !found.is_mixed[row - rows.items];
        if (found.is_tuned[row - rows.items]) {
            take_tuned_row(tune, current, wanted, row, found.first, is_shared);
        } else if (is_shared && tune->given.size > 0 &&
                   tw__same_param(row->table, row->name, found.first, current->match->def) &&
                   !tw__same_param(row->table, row->name, found.first, wanted->def)) {
            take_back_row(tune, current, wanted, row->name);
        }
    }
}

static void take_tuned_values(tuning* tune) {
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
    tuning tune = {.loader = loader, .world = world};
    tw__source_file source = {0};
    if (tw__edit_read(&tune.edit, scene, loader, world)) {
        const tw__yaml* root = NULL;
        source = tune.edit.reader.source;
        tune.wanted = scene->overrides.size > 0 ? read_plan(loader, &source, &root) : tune.edit.reader.plan;
    }
    if (tune.wanted && (scene->tuned.size == 0 || tw__buffer_add(&tune.given, scene->tuned.bytes, scene->tuned.size) ||
                        tw__loader_out_of_memory(loader))) {
        tune.source = tw__digest(0, source.bytes, source.size);
        take_tuned_values(&tune);
        edit_until_settled(&tune, &source);
    }
    tw__plan_destroy(tune.wanted == tune.edit.reader.plan ? NULL : tune.wanted);
    tw__edit_free(&tune.edit);
    const bool is_good = tw__loader_error_count(loader) == 0;
    const tw_result result = is_good ? tw__files_copy_out(source.bytes, source.size, text, capacity, out_size) : TW_OK;
    const bool is_given_out = is_good && text && result == TW_OK;
    tw__buffer* kept = (tw__buffer*)&scene->tuned;
    tw__buffer_free(is_given_out ? kept : &tune.given);
    *kept = is_given_out ? tune.given : *kept;
    const tw_result failure = tw__loader_end(loader);
    return failure < 0 ? failure : result;
}
