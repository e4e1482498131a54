/* The value of one key, as people write it, checked against the key's type and range. */
#include "files/scene/reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBER_SIZE = 128, MAX_SUGGESTED = 2000 };

static bool refuse(tw__scene_reader* reader, const tw__key* key, const tw__yaml* node, const char* wanted) {
    const bool has_comma = node->kind == TW__YAML_SCALAR && key->count == 1 && strchr(node->text, ',');
    return tw__error(reader->loader, node->place, "%s is %s; it must be %s%s", key->name, tw__yaml_describe(node).text,
                     wanted, has_comma && key->type <= TW_PARAM_DOUBLE ? ", with a point and no commas" : "");
}

/* Copies a scalar without the spaces around it, and without underscores among its digits. */
static bool trim_number(const tw__yaml* node, char* text) {
    const char* from = node->text + strspn(node->text, " \t");
    size_t length = 0;
    for (; *from && length < NUMBER_SIZE - 1; from++) {
        if (*from != '_' || length == 0) {
            text[length++] = *from;
        }
    }
    while (length > 0 && strchr(" \t\n", text[length - 1])) {
        length--;
    }
    text[length] = 0;
    return node->kind == TW__YAML_SCALAR && *from == 0;
}

static bool parse_number(const tw__yaml* node, double* out_number) {
    char text[NUMBER_SIZE];
    uint64_t whole = 0;
    if (!trim_number(node, text)) {
        return false;
    }
    if (tw__read_decimal(text, out_number)) {
        *out_number += 0.0; /* -0 would hash unlike 0 */
        return true;
    }
    const bool is_whole = tw__read_whole(text, &whole);
    *out_number = (double)whole;
    return is_whole;
}

/* A limit may not be exact as a float or in degrees, so a number just past it is clamped and accepted. */
static bool fit_range(const tw__key* key, double* number) {
    const double slack = key->type == TW_PARAM_FLOAT || (key->flags & TW_PARAM_IS_ANGLE) ? 2e-6 : 0;
    if (*number < key->minimum - fabs(key->minimum) * slack || *number > key->maximum + fabs(key->maximum) * slack) {
        return false;
    }
    *number = *number < key->minimum ? key->minimum : *number;
    *number = *number > key->maximum ? key->maximum : *number;
    return key->type != TW_PARAM_UINT32 || *number == floor(*number);
}

static bool read_number(tw__scene_reader* reader, const tw__key* key, const tw__yaml* node, double* out_number) {
    if (parse_number(node, out_number)) {
        *out_number = tw__key_from_file(key, *out_number);
        if (fit_range(key, out_number)) {
            return true;
        }
    }
    const int digits = key->flags & TW_PARAM_IS_ANGLE ? 6 : 10;
    const char* unit = tw__key_file_unit(key);
    char wanted[160];
    snprintf(wanted, sizeof wanted, "a %snumber from %s to %s%s%s", key->type == TW_PARAM_UINT32 ? "whole " : "",
             tw__write_decimal(tw__key_to_file(key, key->minimum), digits).text,
             tw__write_decimal(tw__key_to_file(key, key->maximum), digits).text, unit[0] ? " " : "", unit);
    return refuse(reader, key, node, wanted);
}

static bool read_items(tw__scene_reader* reader, const tw__key* key, const tw__yaml* list, tw_param_value* value) {
    bool are_good = true;
    for (uint32_t i = 0; i < list->count; i++) {
        are_good &= read_number(reader, key, list->items[i], &value->numbers[value->count++]);
    }
    return are_good;
}

static bool is_list_of(const tw__yaml* node, uint32_t count) {
    return node->kind == TW__YAML_LIST && node->count == count;
}

static bool read_corners(tw__scene_reader* reader, const tw__key* key, const tw__yaml* node, tw_param_value* value) {
    if (!is_list_of(node, 2) || !is_list_of(node->items[0], key->count / 2) ||
        !is_list_of(node->items[1], key->count / 2)) {
        return refuse(reader, key, node, key->count == 4 ? "[[x, z], [x, z]]" : "[[x, y, z], [x, y, z]]");
    }
    const bool is_first_good = read_items(reader, key, node->items[0], value);
    return read_items(reader, key, node->items[1], value) && is_first_good;
}

static bool read_ground_position(tw__scene_reader* reader, const tw__key* key, const tw__yaml* node,
                                 tw_param_value* value) {
    if (!is_list_of(node, 2)) {
        return refuse(reader, key, node, "[x, y, z], or [x, z] for a point on the terrain");
    }
    if (!read_items(reader, key, node, value)) {
        return false;
    }
    float height = 0;
    if (reader->plan->world.size[0] > 0) {
        tw_terrain_get_height(reader->world, value->numbers[0], value->numbers[1], &height);
    }
    value->numbers[2] = value->numbers[1];
    value->numbers[1] = (double)height;
    value->count = 3;
    return true;
}

bool tw__parse_color(const char* text, uint8_t color[3]) {
    text += *text == '#';
    const size_t length = strlen(text);
    if ((length != 3 && length != 6) || strspn(text, "0123456789abcdefABCDEF") != length) {
        return false;
    }
    for (size_t i = 0; i < 3; i++) {
        const char* digits = text + i * length / 3;
        color[i] = (uint8_t)(tw__hex_digit(digits[0]) * 16 + tw__hex_digit(digits[length == 6]));
    }
    return true;
}

static bool read_color(tw__scene_reader* reader, const tw__key* key, const tw__yaml* node, tw_param_value* value) {
    uint8_t color[3];
    if (node->kind != TW__YAML_SCALAR || !tw__parse_color(node->text, color)) {
        return refuse(reader, key, node, "\"#rrggbb\" in quotes, or three numbers from 0 to 1");
    }
    for (; value->count < 3; value->count++) {
        value->numbers[value->count] = color[value->count] / 255.0;
    }
    return true;
}

static bool read_rotation(tw__scene_reader* reader, const tw__key* key, const tw__yaml* node, tw_param_value* value) {
    if (node->kind != TW__YAML_SCALAR) {
        return refuse(reader, key, node, "an angle, or the quaternion [x, y, z, w]");
    }
    const tw__key* angle_key = tw__form_key(tw__form_named(&reader->plan->grammar, "shape"), "rotation");
    double angle = 0;
    if (!read_number(reader, angle_key, node, &angle)) {
        return false;
    }
    tw__scene_sin_cos(angle / 2, &value->numbers[1], &value->numbers[3]);
    value->count = 4;
    return true;
}

static bool read_numbers(tw__scene_reader* reader, const tw__key* key, const tw__yaml* node, tw_param_value* value) {
    const bool is_open = (key->flags & TW_PARAM_IS_LIST) != 0;
    if (key->count == 1 && !is_open) {
        value->count = 1;
        return read_number(reader, key, node, &value->numbers[0]);
    }
    if (node->kind == TW__YAML_LIST && (is_open ? node->count <= key->count : node->count == key->count)) {
        return read_items(reader, key, node, value);
    }
    if (key->flags & TW__KEY_CORNERS) {
        return read_corners(reader, key, node, value);
    }
    if (tw__key_is_position(key)) {
        return read_ground_position(reader, key, node, value);
    }
    if (tw__key_is_color(key)) {
        return read_color(reader, key, node, value);
    }
    if (tw__key_is_rotation(key)) {
        return read_rotation(reader, key, node, value);
    }
    char wanted[64];
    snprintf(wanted, sizeof wanted, "a list of %s%u numbers", is_open ? "at most " : "", key->count);
    return refuse(reader, key, node, wanted);
}

static bool read_bool(tw__scene_reader* reader, const tw__key* key, const tw__yaml* node, tw_param_value* value) {
    static const char* const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (uint32_t i = 0; i < TW__LENGTH(words); i++) {
        if (tw__is_same_name(node->text, words[i])) {
            value->numbers[value->count++] = i % 2;
            return true;
        }
    }
    return refuse(reader, key, node, "true or false");
}

static bool read_choice(tw__scene_reader* reader, const tw__key* key, const tw__yaml* node, tw_param_value* value) {
    for (const char* rest = key->choices; *rest; value->numbers[0]++) {
        char choice[TW_NAME_SIZE];
        const size_t length = strcspn(rest, ",");
        snprintf(choice, sizeof choice, "%.*s", (int)length, rest);
        if (tw__is_same_name(node->text, choice)) {
            value->count = 1;
            return true;
        }
        rest += length + strspn(rest + length, ", ");
    }
    char wanted[TW_MESSAGE_SIZE / 2];
    snprintf(wanted, sizeof wanted, "one of: %s", key->choices);
    return refuse(reader, key, node, wanted);
}

static bool read_integer(tw__scene_reader* reader, const tw__key* key, const tw__yaml* node, tw_param_value* value) {
    char text[NUMBER_SIZE];
    double number = 0;
    if (trim_number(node, text) && tw__read_whole(text, &value->integer)) {
        return true;
    }
    if (!parse_number(node, &number) || number < 0 || number > 9007199254740992.0 || number != floor(number)) {
        return refuse(reader, key, node, "a whole number from 0 to 18446744073709551615");
    }
    value->integer = (uint64_t)number;
    return true;
}

static bool read_text(tw__scene_reader* reader, const tw__key* key, const tw__yaml* node, tw_param_value* value) {
    if (node->kind > TW__YAML_SCALAR || strlen(node->text) >= sizeof value->text) {
        return refuse(reader, key, node, "a text of at most 63 bytes");
    }
    memcpy(value->text, node->text, strlen(node->text));
    return true;
}

static void report_unknown_name(tw__scene_reader* reader, const char* table, const tw__yaml* node) {
    tw__suggestion suggestion = {.wrong = node->text};
    const tw__lookup* declarations = &reader->plan->declarations;
    const bool is_worth_it = tw__loader_error_count(reader->loader) < TW_MAX_LOADER_MESSAGES / 10;
    for (uint32_t i = 0; is_worth_it && i < declarations->count && i < MAX_SUGGESTED; i++) {
        const tw__declaration* declaration = declarations->entries[i].value;
        if (strcmp(declaration->table, table) == 0) {
            tw__suggestion_consider(&suggestion, declaration->name);
        }
    }
    tw__error(reader->loader, node->place, "unknown %s %s%s", table, tw__yaml_describe(node).text, suggestion.hint);
}

tw__declaration* tw__find_declaration(tw__scene_reader* reader, const char* table, const char* name) {
    uint32_t index = 0;
    tw__declaration* group = tw__plan_find_group(reader->plan, table, name, &index);
    if (!group) {
        return tw__plan_find(reader->plan, table, name);
    }
    const tw__member_name member_name = tw__declared_name(group, index);
    const char* kept_name = tw__loader_copy(reader->loader, member_name.text, strlen(member_name.text));
    tw__declaration* member = kept_name ? tw__loader_take(reader->loader, sizeof *member) : NULL;
    if (member) {
        *member = (tw__declaration){
            .table = group->table, .form = group->form, .name = kept_name, .group = group, .progress = TW__INSTALLED};
    }
    return member;
}

tw__declaration* tw__read_object_name(tw__scene_reader* reader, const char* table, const tw__yaml* node) {
    if (node->kind != TW__YAML_SCALAR || !node->text[0]) {
        tw__error(reader->loader, node->place, "this is %s; it must name the %s", tw__yaml_describe(node).text, table);
        return NULL;
    }
    tw__declaration* declaration = tw__find_declaration(reader, table, node->text);
    if (!declaration && strcmp(table, "tree") == 0 && strchr(node->text, '.')) {
        declaration = tw__declare_tree_file(reader, node);
    } else if (!declaration) {
        report_unknown_name(reader, table, node);
    }
    if (declaration && declaration->is_removed) {
        tw__error(reader->loader, node->place, "the %s '%s' has been removed by now", table, declaration->name);
        return NULL;
    }
    return declaration;
}

static bool read_reference(tw__scene_reader* reader, const tw__key* key, const tw__yaml* node, tw_param_value* value) {
    const bool is_none = tw__is_same_name(node->text, "none") && !tw__plan_find(reader->plan, key->refers, node->text);
    if (is_none || node->kind == TW__YAML_EMPTY) {
        return true;
    }
    const tw__declaration* declaration = tw__read_object_name(reader, key->refers, node);
    if (declaration && declaration->is_group) {
        return tw__error(reader->loader, node->place, "'%s' is a group; %s must name one member, such as '%s#1'",
                         declaration->name, key->name, declaration->name);
    }
    value->integer = declaration ? tw__declared_id(declaration, 0) : 0;
    return declaration != NULL;
}

static bool names_floor(const tw__key* key, const tw__yaml* node) {
    double number = 0;
    const bool is_floors_own = key->table && strcmp(key->table, "floor") == 0;
    return strcmp(key->name, "layer") == 0 && !is_floors_own && node->kind == TW__YAML_SCALAR &&
           !parse_number(node, &number);
}

static bool read_floor_layer(tw__scene_reader* reader, const tw__yaml* node, tw_param_value* value) {
    const tw__declaration* floor = tw__read_object_name(reader, "floor", node);
    const void* def = floor ? tw__latest_def(floor) : NULL;
    return def && tw_def_get_param("floor", def, "layer", value, NULL) == TW_OK;
}

bool tw__read_value(tw__scene_reader* reader, const tw__key* key, const tw__yaml* node, tw_param_value* value) {
    memset(value, 0, sizeof *value);
    switch (key->type) {
    case TW_PARAM_BOOL:
        return read_bool(reader, key, node, value);
    case TW_PARAM_CHOICE:
        return read_choice(reader, key, node, value);
    case TW_PARAM_UINT64:
        return read_integer(reader, key, node, value);
    case TW_PARAM_ID:
        return read_reference(reader, key, node, value);
    case TW_PARAM_TEXT:
        return read_text(reader, key, node, value);
    default:
        return names_floor(key, node) ? read_floor_layer(reader, node, value) : read_numbers(reader, key, node, value);
    }
}
