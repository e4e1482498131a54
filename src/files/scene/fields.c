#include "files/scene/reader.h"

#include <string.h>

enum { PATH_SIZE = 256 };

/* The rest of a key's name after a group such as "fear", or null if it is not in it. All are in the group "". */
static const char* after_group(const char* name, const char* group) {
    const char* start = group;
    for (; *group; name++, group++) {
        if (tw__lower(*name) != tw__lower(*group)) {
            return NULL;
        }
    }
    if (group == start) {
        return name;
    }
    return *name == '.' ? name + 1 : NULL;
}

bool tw__is_in_group(const char* key, const char* group) {
    return group[0] && after_group(key, group);
}

static bool is_group_of_keys(const tw__form* form, const char* path) {
    for (uint32_t i = 0; i < form->key_count; i++) {
        if (tw__is_in_group(form->keys[i].name, path)) {
            return true;
        }
    }
    return false;
}

static void suggest_keys(const tw__form* form, const char* group, tw__suggestion* suggestion) {
    for (uint32_t i = 0; i < form->key_count; i++) {
        const char* rest = after_group(form->keys[i].name, group);
        if (!rest) {
            continue;
        }
        char first[PATH_SIZE];
        snprintf(first, sizeof first, "%.*s", (int)strcspn(rest, "."), rest);
        tw__suggestion_consider(suggestion, first);
        tw__suggestion_consider(suggestion, rest);
        if (strchr(rest, '.') && tw__is_same_name(strchr(rest, '.') + 1, suggestion->wrong)) {
            tw__suggestion_take(suggestion, rest, 0);
        }
    }
}

static void report_unknown(tw__scene_reader* reader, const tw__form* form, const char* group, const tw__yaml* key,
                           const tw__yaml* value) {
    const char* text = key->text;
    if (value->kind == TW__YAML_EMPTY && text[0] && text[strspn(text, "0123456789")] == 0) {
        tw__error(reader->loader, key->place, "'%.64s' has no key; a number takes a point and no commas, as in 4.5",
                  text);
        return;
    }
    if (value->kind == TW__YAML_EMPTY && strchr(text, ':')) {
        tw__error(reader->loader, key->place, "unknown key '%.64s'; a colon needs a space after it", text);
        return;
    }
    char head[PATH_SIZE];
    const size_t head_length = strcspn(text, ".");
    snprintf(head, sizeof head, "%.*s", (int)head_length, text);
    const tw__key* section = text[head_length] && !group[0] ? tw__form_key(form, head) : NULL;
    if (section && section->type >= TW__KEY_VALUES) {
        tw__error(reader->loader, key->place, "a dot does not reach into '%s'; write %s: {%.64s: ...}", section->name,
                  section->name, text + head_length + 1);
        return;
    }
    tw__suggestion suggestion = {.wrong = text};
    if (tw__loader_error_count(reader->loader) < TW_MAX_LOADER_MESSAGES) {
        suggest_keys(form, group, &suggestion);
    }
    const char* hint = suggestion.hint;
    tw__error(reader->loader, key->place, "unknown key '%.64s' in %s%s%s%s%s%s%s", text, form->name,
              group[0] ? " " : "", group, hint, hint[0] ? "" : "; the nearest known one is '",
              hint[0] ? "" : suggestion.nearest, hint[0] ? "" : "'");
}

static void read_group(tw__scene_reader* reader, const char* group, const tw__yaml* node, tw__fields* fields) {
    const tw__form* form = fields->form;
    if (node->kind != TW__YAML_MAP && node->kind != TW__YAML_EMPTY) {
        tw__error(reader->loader, node->place, "%s is %s; it must be a map of keys and values",
                  group[0] ? group : form->name, tw__yaml_describe(node).text);
        return;
    }
    for (uint32_t i = 0; i < node->count; i++) {
        char path[PATH_SIZE];
        /* A library of YAML 1.1 reads the key `on` as a truth value, and writes it back as one. */
        const bool is_on = tw__is_same_name(node->keys[i]->text, "true") && tw__form_key(form, "on");
        snprintf(path, sizeof path, "%.100s%s%.100s", group, group[0] ? "." : "", is_on ? "on" : node->keys[i]->text);
        const tw__key* key = tw__form_key(form, path);
        const tw__yaml** value = key ? &fields->values[key - form->keys] : NULL;
        if (value && *value) {
            tw__error(reader->loader, node->keys[i]->place, "the key '%s' is repeated", key->name);
        } else if (value) {
            *value = node->items[i];
        } else if (is_group_of_keys(form, path)) {
            read_group(reader, path, node->items[i], fields);
        } else {
            report_unknown(reader, form, group, node->keys[i], node->items[i]);
        }
    }
}

void tw__fields_read(tw__scene_reader* reader, const char* form, const tw__yaml* node, tw__fields* fields) {
    fields->form = tw__form_named(&reader->plan->grammar, form);
    fields->place = node ? node->place : (tw__location){reader->path, 1, 1};
    memset((void*)fields->values, 0, fields->form->key_count * sizeof *fields->values);
    if (node) {
        read_group(reader, "", node, fields);
    }
}

const tw__yaml* tw__field(const tw__fields* fields, const char* name) {
    const tw__key* key = tw__form_key(fields->form, name);
    const tw__yaml* node = key ? fields->values[key - fields->form->keys] : NULL;
    const bool may_be_empty = key && key->type >= TW__KEY_PATH && key->type != TW__KEY_FORM;
    return node && node->kind == TW__YAML_EMPTY && may_be_empty ? NULL : node;
}

bool tw__field_value(tw__scene_reader* reader, const tw__fields* fields, const char* name, tw_param_value* value) {
    const tw__key* key = tw__form_key(fields->form, name);
    const tw__yaml* node = tw__field(fields, name);
    if (node && tw__read_value(reader, key, node, value)) {
        return true;
    }
    memset(value, 0, sizeof *value);
    if (key && key->initial) {
        tw__read_value(reader, key, &(tw__yaml){.kind = TW__YAML_SCALAR, .text = key->initial}, value);
    }
    return false;
}

double tw__field_number(tw__scene_reader* reader, const tw__fields* fields, const char* name) {
    tw_param_value value;
    tw__field_value(reader, fields, name, &value);
    return value.numbers[0];
}

uint32_t tw__item_count(const tw__yaml* node) {
    if (!node || node->kind == TW__YAML_EMPTY) {
        return 0;
    }
    return node->kind == TW__YAML_LIST ? node->count : 1;
}

const tw__yaml* tw__item_at(const tw__yaml* node, uint32_t index) {
    return node->kind == TW__YAML_LIST ? node->items[index] : node;
}

uint32_t tw__list_length(tw__scene_reader* reader, const tw__yaml* node, const char* key) {
    if (node && node->kind != TW__YAML_LIST && node->kind != TW__YAML_EMPTY) {
        tw__error(reader->loader, node->place, "%s is %s; it must be a list", key, tw__yaml_describe(node).text);
        return 0;
    }
    return tw__item_count(node);
}

const double* tw__field_points(tw__scene_reader* reader, const tw__fields* fields, const char* name,
                               uint32_t* out_count) {
    const tw__yaml* node = tw__field(fields, name);
    *out_count = 0;
    if (!node || (tw__list_length(reader, node, name) == 0 && node->kind != TW__YAML_LIST)) {
        return NULL;
    }
    char label[PATH_SIZE];
    snprintf(label, sizeof label, "a point of %s", name);
    tw__key point = *tw__form_key(fields->form, name);
    point.name = label;
    point.type = TW_PARAM_DOUBLE;
    double* points = tw__loader_take(reader->loader, (size_t)node->count * point.count * sizeof *points);
    for (uint32_t i = 0; points && i < node->count; i++) {
        tw_param_value value;
        if (!tw__read_value(reader, &point, node->items[i], &value)) {
            return NULL;
        }
        memcpy(points + (size_t)i * point.count, value.numbers, point.count * sizeof *points);
    }
    *out_count = points ? node->count : 0;
    return points;
}

bool tw__field_file(tw__scene_reader* reader, const tw__fields* fields, const char* name, size_t max_size,
                    tw__source_file* out) {
    const tw__yaml* node = tw__field(fields, name);
    if (node && node->kind != TW__YAML_SCALAR) {
        return tw__error(reader->loader, node->place, "%s is %s; it must be the path of a file", name,
                         tw__yaml_describe(node).text);
    }
    /* An override has no folder of its own. */
    return node && tw__loader_read(reader->loader, &(tw__location){reader->path, node->place.line, node->place.column},
                                   node->text, max_size, out);
}

bool tw__field_require(tw__scene_reader* reader, const tw__fields* fields, const char* name, const char* needed_by) {
    return tw__field(fields, name) ||
           tw__error(reader->loader, fields->place, "%s needs the key '%s'", needed_by, name);
}

void tw__fields_refuse_fixed(tw__scene_reader* reader, const tw__fields* fields) {
    for (uint32_t i = 0; i < fields->form->key_count; i++) {
        const tw__key* key = &fields->form->keys[i];
        if (fields->values[i] && (key->flags & (TW_PARAM_IS_FIXED | TW__KEY_AT_START)) &&
            strcmp(key->name, "name") != 0) {
            tw__error(reader->loader, fields->values[i]->place, "the timeline cannot change %s %s", fields->form->name,
                      key->name);
        }
    }
}
