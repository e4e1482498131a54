/* Words and numbers as text. Nothing here depends on the locale or the platform. */
#ifndef TW_TREE_BLACKBOARD_TEXT_H
#define TW_TREE_BLACKBOARD_TEXT_H

#include "base/platform/platform.h"
#include "common/numbers.h"

static inline bool tw__is_space(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

/* Every byte of a character beyond ASCII counts as a letter. */
static inline bool tw__is_letter(char letter) {
    return ((letter | 32) >= 'a' && (letter | 32) <= 'z') || (uint8_t)letter >= 128;
}

static inline bool tw__starts_name(char letter) {
    return tw__is_letter(letter) || letter == '_';
}

static inline const char* tw__skip_spaces(const char* text) {
    while (tw__is_space(*text)) {
        text++;
    }
    return text;
}

/* It ignores the case of ASCII letters. */
uint64_t tw__hash_any_case(const char* text);

/* Whether it is true or false, in any letter case. */
bool tw__is_bool_word(const char* word);

/* Copies as many whole characters as fit, and a final zero. */
void tw__copy_text(char* to, size_t capacity, const char* from);

/* Copies `length` bytes without the spaces around them. False if they do not fit. */
bool tw__copy_trimmed(char* to, size_t capacity, const char* from, size_t length);

/* Reads an unsigned decimal or hexadecimal number, and gives its end, or null if there is none or it is too large.
 * `out_is_integer` says that it was written as one and is exact. */
const char* tw__scan_number(const char* text, double* out_number, bool* out_is_integer);

/* Writes a number with six decimals or with none. False if it does not fit. */
bool tw__print_number(char* text, size_t capacity, double number, bool has_decimals);

#endif
