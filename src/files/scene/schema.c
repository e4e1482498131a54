/* The grammar as a JSON Schema of draft 7, which editors know best. Keys that start with "x-" say what the draft has no
 * word for, and the reference page is made from them. */
#include "files/scene/plan.h"

#include <string.h>

static void print_text(tw__buffer* json, const char* text, size_t length) {
    tw__buffer_add(json, "\"", 1);
    for (size_t i = 0; i < length; i++) {
        tw__buffer_print(json, "%s%c", strchr("\"\\", text[i]) ? "\\" : "", text[i]);
    }
    tw__buffer_add(json, "\"", 1);
}

static void print_property(tw__buffer* json, const char* name, const char* text) {
    tw__buffer_print(json, "\"%s\":", name);
    print_text(json, text, strlen(text));
    tw__buffer_add(json, ",", 1);
}

static tw__number_text number_text(const tw__key* key, double number) {
    const bool is_rough = key->type == TW_PARAM_FLOAT || (key->flags & TW_PARAM_IS_ANGLE);
    return tw__write_decimal(tw__key_to_file(key, number), is_rough ? 6 : 12);
}

static void print_number(tw__buffer* json, const tw__key* key) {
    const char* type = key->type == TW_PARAM_UINT32 ? "\"integer\"" : "\"number\"";
    tw__buffer_print(json, "\"type\":%s,\"minimum\":%s,\"maximum\":%s",
                     strcmp(key->name, "layer") ? type : "[\"integer\",\"string\"]",
                     number_text(key, key->minimum).text, number_text(key, key->maximum).text);
}

static void print_array(tw__buffer* json, const tw__key* key, uint32_t least, uint32_t most) {
    tw__buffer_print(json, "\"minItems\":%u,\"maxItems\":%u,\"items\":{", least, most);
    print_number(json, key);
    tw__buffer_print(json, "}");
}

static void print_numbers(tw__buffer* json, const tw__key* key) {
    if (key->count == 1 && !(key->flags & TW_PARAM_IS_LIST)) {
        print_number(json, key);
    } else if (key->flags & TW__KEY_CORNERS) {
        tw__buffer_print(json, "\"type\":\"array\",\"minItems\":2,\"maxItems\":2,\"items\":{\"type\":\"array\",");
        print_array(json, key, key->count / 2, key->count / 2);
        tw__buffer_print(json, "}");
    } else {
        const char* type = tw__key_is_rotation(key) ? "[\"array\",\"number\"]" : "\"array\"";
        tw__buffer_print(json, "\"type\":%s,", tw__key_is_color(key) ? "[\"array\",\"string\"]" : type);
        print_array(json, key, key->flags & TW_PARAM_IS_LIST ? 0 : key->count - tw__key_is_position(key), key->count);
    }
}

static void print_choices(tw__buffer* json, const tw__key* key) {
    tw__buffer_print(json, "\"enum\":[");
    for (const char* rest = key->choices; *rest;) {
        const size_t length = strcspn(rest, ",");
        print_text(json, rest, length);
        rest += length + strspn(rest + length, ", ");
        tw__buffer_print(json, "%s", *rest ? "," : "]");
    }
}

static void print_type(tw__buffer* json, const tw__key* key) {
    static const char* const plain_types[TW__KEY_OBJECTS + 1] = {
        [TW_PARAM_BOOL] = "\"type\":\"boolean\"",
        [TW_PARAM_UINT64] = "\"type\":\"integer\",\"minimum\":0",
        [TW_PARAM_ID] = "\"type\":\"string\"",
        [TW_PARAM_TEXT] = "\"type\":\"string\",\"maxLength\":63",
        [TW__KEY_PATH] = "\"type\":\"string\"",
        [TW__KEY_TEXTS] = "\"type\":[\"string\",\"array\"],\"items\":{\"type\":\"string\"}",
        [TW__KEY_NAMES] = "\"type\":[\"string\",\"array\"],\"items\":{\"type\":\"string\"}",
        [TW__KEY_COLORS] = "\"type\":\"object\",\"additionalProperties\":{\"type\":\"string\"}",
        [TW__KEY_VALUES] = "\"type\":[\"object\",\"null\"]",
    };
    char reference[2 * TW_NAME_SIZE];
    snprintf(reference, sizeof reference, "{\"$ref\":\"#/definitions/%s\"}", key->refers);
    if (plain_types[key->type]) {
        tw__buffer_print(json, "%s", plain_types[key->type]);
    } else if (key->type == TW_PARAM_CHOICE) {
        print_choices(json, key);
    } else if (key->type == TW__KEY_FORM) {
        tw__buffer_print(json, "\"allOf\":[%s]", reference);
    } else if (key->type == TW__KEY_LIST) {
        tw__buffer_print(json, "\"type\":[\"array\",\"null\"],\"items\":%s", reference);
    } else if (key->type == TW__KEY_OBJECTS) {
        tw__buffer_print(json, "\"type\":[\"object\",\"array\",\"null\"],\"items\":%s,\"additionalProperties\":%s",
                         reference, reference);
    } else if (key->type == TW__KEY_POINTS) {
        tw__buffer_print(json, "\"type\":\"array\",\"items\":{");
        print_numbers(json, key);
        tw__buffer_print(json, "}");
    } else {
        print_numbers(json, key);
    }
}

static const char* describe_numbers(const tw__key* key) {
    if (key->flags & TW__KEY_CORNERS) {
        return key->count == 4 ? "[[x, z], [x, z]]" : "[[x, y, z], [x, y, z]]";
    }
    if (key->type == TW__KEY_POINTS) {
        return key->count == 2 ? "list of [x, z]" : "list of positions";
    }
    if (tw__key_is_position(key) || tw__key_is_color(key)) {
        return tw__key_is_color(key) ? "color" : "position";
    }
    if (tw__key_is_rotation(key)) {
        return "rotation";
    }
    if (key->flags & TW_PARAM_IS_LIST) {
        return "list of numbers";
    }
    static const char* const counts[] = {"number", "2 numbers", "3 numbers", "4 numbers"};
    if (key->count == 1 && key->type == TW_PARAM_UINT32) {
        return "whole number";
    }
    return key->count <= TW__LENGTH(counts) ? counts[key->count - 1] : "numbers";
}

static const char* describe_type(const tw__key* key) {
    static const char* const words[TW__KEY_OBJECTS + 1] = {
        [TW_PARAM_BOOL] = "true or false", [TW_PARAM_UINT64] = "whole number",
        [TW_PARAM_ID] = "name of a",       [TW_PARAM_TEXT] = "text",
        [TW__KEY_PATH] = "path",           [TW__KEY_TEXTS] = "text or list",
        [TW__KEY_NAMES] = "names of",      [TW__KEY_COLORS] = "map",
        [TW__KEY_VALUES] = "map",          [TW__KEY_FORM] = "",
        [TW__KEY_LIST] = "list of",        [TW__KEY_OBJECTS] = "map or list of",
    };
    if (key->type == TW_PARAM_CHOICE) {
        return key->choices;
    }
    return words[key->type] ? words[key->type] : describe_numbers(key);
}

static void print_default_numbers(tw__buffer* json, const tw__key* key, const tw_param_value* value) {
    const bool has_corners = (key->flags & TW__KEY_CORNERS) != 0;
    const size_t brackets = (size_t)(key->count > 1) + has_corners;
    tw__buffer_add(json, "[[", brackets);
    for (uint32_t i = 0; i < value->count; i++) {
        const char* gap = has_corners && i == value->count / 2 ? "],[" : ",";
        tw__buffer_print(json, "%s%s", i > 0 ? gap : "", number_text(key, value->numbers[i]).text);
    }
    tw__buffer_add(json, "]]", brackets);
}

static void print_default(tw__buffer* json, const tw__key* key) {
    uint64_t def[TW_MAX_DEF_SIZE / 8];
    tw_param_value value = {.count = 0};
    const bool is_row = key->table && key->type < TW_PARAM_ID &&
                        tw_def_init(key->table, def, tw__table_def_size(key->table)) == TW_OK &&
                        tw_def_get_param(key->table, def, key->row, &value, NULL) == TW_OK;
    if (!is_row && !key->initial) {
        return;
    }
    tw__buffer_print(json, "\"default\":");
    if (key->initial) {
        tw__buffer_print(json, "%s", key->initial);
    } else if (key->type == TW_PARAM_BOOL) {
        tw__buffer_print(json, "%s", value.numbers[0] != 0 ? "true" : "false");
    } else if (key->type == TW_PARAM_CHOICE) {
        print_text(json, value.text, strlen(value.text));
    } else if (key->type == TW_PARAM_UINT64) {
        tw__buffer_print(json, "%s", tw__write_decimal((double)value.integer, 17).text);
    } else {
        print_default_numbers(json, key, &value);
    }
    tw__buffer_print(json, ",");
}

static bool is_shape_key(const tw__key* key) {
    for (const tw__key* shape_key = tw__shape_keys; shape_key->name; shape_key++) {
        if (shape_key->meaning == key->meaning) {
            return true;
        }
    }
    return false;
}

static void print_key(tw__buffer* json, const tw__key* key) {
    tw__buffer_print(json, "{");
    print_property(json, "description", key->meaning);
    print_property(json, "x-value", describe_type(key));
    if (key->refers[0]) {
        print_property(json, "x-refers", key->refers);
    }
    if (key->unit[0]) {
        print_property(json, "x-unit", tw__key_file_unit(key));
    }
    tw__buffer_print(json, "%s%s", key->flags & TW_PARAM_IS_FIXED ? "\"x-fixed\":true," : "",
                     is_shape_key(key) ? "\"x-shape\":true," : "");
    print_default(json, key);
    print_type(json, key);
    tw__buffer_print(json, "}");
}

static bool is_first_of_its_group(const tw__form* form, const tw__key* key, size_t length) {
    for (const tw__key* earlier = form->keys; earlier < key; earlier++) {
        if (strncmp(earlier->name, key->name, length) == 0) {
            return false;
        }
    }
    return true;
}

/* Prints a reference to where a key, up to `end`, is nested in the schema. The first form is the schema's root. */
static void print_reference(tw__buffer* json, const tw__form* form, const char* name, size_t end) {
    tw__buffer_print(json, "{\"$ref\":\"#%s%s/properties/", form->index ? "/definitions/" : "",
                     form->index ? form->name : "");
    for (size_t i = 0; i < end; i++) {
        tw__buffer_print(json, name[i] == '.' ? "/properties/" : "%c", name[i]);
    }
    tw__buffer_print(json, "\"}");
}

/* Lets a group's keys be written with dots, as in "fear.speed". As patterns they stay out of an editor's completions.
 */
static void print_dotted_keys(tw__buffer* json, const tw__form* form, const char* group, size_t length) {
    const char* gap = ",\"patternProperties\":{";
    for (const tw__key* key = form->keys; key < form->keys + form->key_count; key++) {
        const char* dot = strncmp(key->name, group, length) == 0 ? strchr(key->name + length, '.') : NULL;
        for (; dot; dot = strchr(dot + 1, '.')) {
            const size_t end = (size_t)(dot + 1 - key->name) + strcspn(dot + 1, ".");
            if (!is_first_of_its_group(form, key, end + 1)) {
                continue;
            }
            tw__buffer_print(json, "%s\"^", gap);
            for (size_t i = length; i < end; i++) {
                tw__buffer_print(json, key->name[i] == '.' ? "[.]" : "%c", key->name[i]);
            }
            tw__buffer_print(json, "$\":");
            print_reference(json, form, key->name, end);
            gap = ",";
        }
    }
    tw__buffer_add(json, "}", strlen(gap) == 1);
}

/* Prints the keys that start with the first `length` letters of `group`, which end in a dot if there are any. */
static void print_group(tw__buffer* json, const tw__form* form, const char* group, size_t length) {
    tw__buffer_print(json, "\"type\":[\"object\",\"null\"],\"additionalProperties\":false,\"properties\":{");
    const char* gap = "";
    for (const tw__key* key = form->keys; key < form->keys + form->key_count; key++) {
        if (strncmp(key->name, group, length) != 0) {
            continue;
        }
        const size_t end = length + strcspn(key->name + length, ".");
        if (key->name[end] && !is_first_of_its_group(form, key, end + 1)) {
            continue;
        }
        tw__buffer_print(json, "%s\"%.*s\":", gap, (int)(end - length), key->name + length);
        gap = ",";
        if (key->name[end]) {
            tw__buffer_print(json, "{");
            print_group(json, form, key->name, end + 1);
            tw__buffer_print(json, "}");
        } else {
            print_key(json, key);
        }
    }
    tw__buffer_print(json, "}");
    print_dotted_keys(json, form, group, length);
}

/* The first form is the scene itself. */
static void print_grammar(tw__buffer* json, const tw__grammar* grammar) {
    tw__buffer_print(json, "{\"$schema\":\"http://json-schema.org/draft-07/schema#\",\"title\":\"Tinderwild scene\",");
    for (uint32_t i = 0; i < grammar->form_count; i++) {
        const tw__form* form = &grammar->forms[i];
        if (i > 0) {
            tw__buffer_print(json, "%s\"%s\":{", i > 1 ? "," : ",\"definitions\":{", form->name);
        }
        print_property(json, "description", form->meaning);
        if (form->table.kind == TW_TABLE_MANY) {
            tw__buffer_print(json, "\"x-limit\":%u,", form->table.limit);
        }
        print_group(json, form, "", 0);
        tw__buffer_add(json, "}", i > 0);
    }
    tw__buffer_add(json, "}}", 3);
}

tw_result tw_scene_write_schema(char* text, uint64_t capacity, uint64_t* out_size) {
    tw__plan* plan = tw__plan_create();
    tw__buffer json = {.has_failed = !plan};
    if (plan) {
        print_grammar(&json, &plan->grammar);
    }
    const tw_result result =
        json.has_failed ? TW_ERROR_MEMORY : tw__files_copy_out(json.bytes, json.size, text, capacity, out_size);
    tw__buffer_free(&json);
    tw__plan_destroy(plan);
    return result;
}
