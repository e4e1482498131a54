#include "tree/blackboard/value.h"

#include "base/host.h"
#include "tree/blackboard/text.h"

#include <float.h>
#include <stdio.h>

const char* tw_value_type_name(uint32_t type) {
    static const char* const names[] = {"any", "bool", "integer", "real", "vector", "id", "text", "queue"};
    return type < TW__COUNT(names) ? names[type] : NULL;
}

const char* tw__describe_type(uint32_t type) {
    static const char* const phrases[] = {"any value",
                                          "true or false",
                                          "a whole number",
                                          "a number",
                                          "a vector such as 1;0;2",
                                          "an id",
                                          "a text of at most 255 bytes",
                                          "a queue"};
    return phrases[type];
}

bool tw__tree_value_is_valid(const tw_value* value) {
    switch (value->type) {
    case TW_VALUE_NONE:
    case TW_VALUE_ID:
    case TW_VALUE_QUEUE:
        return true;
    case TW_VALUE_VECTOR:
        return fabs(value->vector[0]) <= DBL_MAX && fabs(value->vector[1]) <= DBL_MAX &&
               fabs(value->vector[2]) <= DBL_MAX;
    case TW_VALUE_TEXT:
        return memchr(value->text, 0, TW_TEXT_SIZE) != NULL;
    default:
        return tw__number_fits(value->number, value->type);
    }
}

void tw__tree_value_clear_unused(tw_value* value) {
    const size_t length = value->type == TW_VALUE_TEXT ? strlen(value->text) : 0;
    memset(value->text + length, 0, TW_TEXT_SIZE - length);
    if (value->type != TW_VALUE_VECTOR) {
        memset(value->vector, 0, sizeof value->vector);
    }
    value->count = value->type == TW_VALUE_QUEUE ? value->count : 0;
    value->number = tw__is_number_type(value->type) ? value->number : 0;
    value->id = value->type == TW_VALUE_ID ? value->id : 0;
}

/* Reads a number with its sign and the spaces around it. */
static const char* scan_signed(const char* text, double* out_number, bool* out_is_integer) {
    text = tw__skip_spaces(text);
    const bool is_negative = *text == '-';
    text = tw__scan_number(text + (is_negative || *text == '+'), out_number, out_is_integer);
    if (!text) {
        return NULL;
    }
    *out_number = is_negative ? 0 - *out_number : *out_number;
    const bool ends_in_point = *text == '.' && *out_is_integer;
    *out_is_integer = *out_is_integer && !ends_in_point;
    return tw__skip_spaces(text + ends_in_point);
}

static bool parse_number(const char* text, uint32_t type, tw_value* value) {
    char word[8];
    double number = 0;
    bool is_integer = true;
    const char* end = scan_signed(text, &number, &is_integer);
    if (!end || *end) {
        if (type == TW_VALUE_NONE || !tw__copy_trimmed(word, sizeof word, text, strlen(text)) ||
            !tw__is_bool_word(word)) {
            return false;
        }
        number = tw__is_same_name(word, "true");
    }
    if (type == TW_VALUE_NONE) {
        type = is_integer ? TW_VALUE_INTEGER : TW_VALUE_REAL;
    }
    if (!tw__number_fits(number, type)) {
        return false;
    }
    tw__tree_value_set_number(value, type, number);
    return true;
}

/* One kind of separator serves throughout, so that "1,5;2" is not taken for three numbers. */
static bool parse_vector(const char* text, tw_value* value) {
    const char separator = strchr(text, ';') ? ';' : ',';
    for (int axis = 0; axis < 3; axis++) {
        bool is_integer = false;
        text = scan_signed(text, &value->vector[axis], &is_integer);
        if (!text || *text != (axis < 2 ? separator : 0)) {
            return false;
        }
        text++;
    }
    value->type = TW_VALUE_VECTOR;
    return true;
}

static bool parse_id(const char* text, tw_value* value) {
    const char* digit = tw__skip_spaces(text);
    const char* first = digit;
    uint64_t id = 0;
    for (; tw__is_digit(*digit) && id <= (UINT64_MAX - (uint64_t)(*digit - '0')) / 10; digit++) {
        id = id * 10 + (uint64_t)(*digit - '0');
    }
    if (digit == first || *tw__skip_spaces(digit)) {
        return false;
    }
    value->type = TW_VALUE_ID;
    value->id = id;
    return true;
}

static bool parse_text(const char* text, tw_value* value) {
    const size_t length = strlen(text);
    if (length >= TW_TEXT_SIZE) {
        return false;
    }
    memmove(value->text, text, length + 1);
    value->type = TW_VALUE_TEXT;
    return true;
}

bool tw__tree_value_parse(const char* text, uint32_t type, tw_value* value) {
    switch (type) {
    case TW_VALUE_NONE:
        return parse_number(text, type, value) || parse_text(text, value);
    case TW_VALUE_VECTOR:
        return parse_vector(text, value);
    case TW_VALUE_ID:
        return parse_id(text, value);
    case TW_VALUE_TEXT:
        return parse_text(text, value);
    default:
        return tw__is_number_type(type) && parse_number(text, type, value);
    }
}

bool tw__tree_value_convert(tw_value* value, uint32_t type) {
    if (type == TW_VALUE_NONE || type == value->type) {
        return true;
    }
    if (value->type == TW_VALUE_TEXT) {
        return tw__tree_value_parse(value->text, type, value);
    }
    if (!tw__is_number_type(value->type) || !tw__number_fits(value->number, type)) {
        return false;
    }
    value->type = type;
    return true;
}

bool tw__tree_value_to_text(tw_value* value) {
    if (tw__is_number_type(value->type) &&
        tw__print_number(value->text, TW_TEXT_SIZE, value->number, value->type == TW_VALUE_REAL)) {
        value->type = TW_VALUE_TEXT;
    }
    return value->type == TW_VALUE_TEXT;
}

static size_t payload_offset(uint32_t type) {
    if (type == TW_VALUE_TEXT) {
        return offsetof(tw_value, text);
    }
    if (type == TW_VALUE_VECTOR) {
        return offsetof(tw_value, vector);
    }
    return type == TW_VALUE_ID ? offsetof(tw_value, id) : offsetof(tw_value, number);
}

static uint32_t fixed_payload_size(uint32_t type) {
    if (type == TW_VALUE_NONE || type == TW_VALUE_QUEUE) {
        return 0;
    }
    return type == TW_VALUE_VECTOR ? TW__VECTOR_BYTES : 8;
}

uint32_t tw__tree_value_encode(const tw_value* value, uint8_t bytes[TW__MAX_ENCODED_BYTES]) {
    const uint32_t type = value->type;
    const uint32_t size = type == TW_VALUE_TEXT ? (uint32_t)strlen(value->text) + 1 : fixed_payload_size(type);
    bytes[0] = (uint8_t)type;
    memcpy(bytes + 1, (const uint8_t*)value + payload_offset(type), size);
    return 1 + size;
}

uint32_t tw__tree_value_decode(const uint8_t* bytes, uint32_t size, tw_value* value) {
    if (size == 0 || bytes[0] > TW_VALUE_QUEUE) {
        return 0;
    }
    uint32_t payload = fixed_payload_size(bytes[0]);
    if (bytes[0] == TW_VALUE_TEXT) {
        const uint8_t* end = memchr(bytes + 1, 0, tw__minu(size - 1, TW_TEXT_SIZE));
        payload = end ? (uint32_t)(end - bytes) : size;
    }
    if (payload >= size) {
        return 0;
    }
    value->type = bytes[0];
    value->count = 0;
    memcpy((uint8_t*)value + payload_offset(value->type), bytes + 1, payload);
    return tw__tree_value_is_valid(value) ? 1 + payload : 0;
}

bool tw__list_next(const char* list, uint32_t* offset, tw_value* item) {
    const char* start = list + *offset;
    if (!*tw__skip_spaces(start)) {
        return false;
    }
    const size_t length = strcspn(start, ";");
    item->type = tw__copy_trimmed(item->text, TW_TEXT_SIZE, start, length) ? TW_VALUE_TEXT : TW_VALUE_NONE;
    *offset += (uint32_t)length + (start[length] == ';');
    return true;
}

tw_result tw_value_parse(const char* text, uint32_t type, tw_value* value, tw_error* error) {
    if (!text || !value || type >= TW_VALUE_QUEUE) {
        return tw__describe(error, TW_ERROR_ARGUMENT,
                            "tw_value_parse needs a text, a value, and a type from TW_VALUE_NONE to TW_VALUE_TEXT");
    }
    tw_value parsed;
    const uint64_t mode = tw__float_mode_enter();
    const bool is_good = tw__tree_value_parse(text, type, &parsed);
    tw__float_mode_leave(mode);
    if (!is_good) {
        return tw__describe(error, TW_ERROR_DATA, "'%.80s' is not %s", text,
                            tw__describe_type(type == TW_VALUE_NONE ? TW_VALUE_TEXT : type));
    }
    tw__tree_value_clear_unused(&parsed);
    *value = parsed;
    return TW_OK;
}

tw_result tw_value_format(const tw_value* value, char* text, uint32_t capacity) {
    if (!value || !text || capacity == 0 || !tw__tree_value_is_valid(value)) {
        return TW_ERROR_ARGUMENT;
    }
    char whole[TW_TEXT_SIZE] = "";
    if (value->type == TW_VALUE_BOOL) {
        tw__copy_text(whole, sizeof whole, value->number != 0 ? "true" : "false");
    } else if (tw__is_number_type(value->type)) {
        (void)snprintf(whole, sizeof whole, "%.*g", value->type == TW_VALUE_REAL ? 7 : 16, value->number);
    } else if (value->type == TW_VALUE_VECTOR) {
        (void)snprintf(whole, sizeof whole, "%.7g;%.7g;%.7g", value->vector[0], value->vector[1], value->vector[2]);
    } else if (value->type == TW_VALUE_ID) {
        (void)snprintf(whole, sizeof whole, "%llu", (unsigned long long)value->id);
    } else if (value->type == TW_VALUE_QUEUE) {
        (void)snprintf(whole, sizeof whole, "%u %s", value->count, value->count == 1 ? "item" : "items");
    }
    /* The host's locale may have written commas. */
    for (char* comma = strchr(whole, ','); comma; comma = strchr(comma, ',')) {
        *comma = '.';
    }
    const char* shown = value->type == TW_VALUE_TEXT ? value->text : whole;
    tw__copy_text(text, capacity, shown);
    return strlen(shown) < capacity ? TW_OK : TW_PARTIAL;
}
