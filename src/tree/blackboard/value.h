/* Typed values. Inside the library only the field that a tw_value's type names is set. */
#ifndef TW_TREE_BLACKBOARD_VALUE_H
#define TW_TREE_BLACKBOARD_VALUE_H

#include "base/math/math.h"

#include <tinderwild/blackboard.h>

#include <string.h>

enum { TW__VECTOR_BYTES = 3 * sizeof(double), TW__MAX_ENCODED_BYTES = 1 + TW_TEXT_SIZE };

static inline bool tw__is_number_type(uint32_t type) {
    return type - TW_VALUE_BOOL <= TW_VALUE_REAL - TW_VALUE_BOOL;
}

static inline bool tw__is_whole(double number) {
    return fabs(number) <= 9007199254740992.0 && (double)(int64_t)number == number;
}

/* Whether an entry of a number type can hold this number. */
static inline bool tw__number_fits(double number, uint32_t type) {
    if (type == TW_VALUE_REAL) {
        return !isnan(number);
    }
    return type == TW_VALUE_INTEGER ? tw__is_whole(number) : type == TW_VALUE_BOOL && (number == 0 || number == 1);
}

static inline void tw__tree_value_set_number(tw_value* value, uint32_t type, double number) {
    value->type = type;
    value->number = number;
}

/* Whether a value from outside keeps the rules of its type. */
bool tw__tree_value_is_valid(const tw_value* value);

/* Zeroes the fields that the type does not name. */
void tw__tree_value_clear_unused(tw_value* value);

/* As tw_value_parse. `text` may be the value's own. */
bool tw__tree_value_parse(const char* text, uint32_t type, tw_value* value);

/* Converts in place if nothing is lost, but never to text. TW_VALUE_NONE takes anything. */
bool tw__tree_value_convert(tw_value* value, uint32_t type);

/* Turns a number into text as scripts do. */
bool tw__tree_value_to_text(tw_value* value);

/* "a whole number" and so on, for messages. */
const char* tw__describe_type(uint32_t type);

/* A value as portable bytes, as in queues: its type, then 8 or 24 bytes or a text with its final zero. */
uint32_t tw__tree_value_encode(const tw_value* value, uint8_t bytes[TW__MAX_ENCODED_BYTES]);

/* Gives the size of the first item, or 0 if there is no valid one. */
uint32_t tw__tree_value_decode(const uint8_t* bytes, uint32_t size, tw_value* value);

/* Takes the next item of a list such as "1;2;3" as text, and moves `offset` past it. False at the end. An item that is
 * too long gets the type TW_VALUE_NONE. */
bool tw__list_next(const char* list, uint32_t* offset, tw_value* item);

#endif
