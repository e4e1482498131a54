#include "files/loader/support.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DIGITS = 400, MAX_COMPARED = 64 };

char tw__lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? (char)(letter - 'A' + 'a') : letter;
}

static int compare_words(const char* one, const char* other) {
    while (*one && tw__lower(*one) == tw__lower(*other)) {
        one++;
        other++;
    }
    return (uint8_t)tw__lower(*one) - (uint8_t)tw__lower(*other);
}

bool tw__same_word(const char* one, const char* other) {
    return compare_words(one, other) == 0;
}

bool tw__has_suffix(const char* text, const char* suffix) {
    const size_t length = strlen(text);
    return length >= strlen(suffix) && tw__same_word(text + length - strlen(suffix), suffix);
}

static size_t count_digits(const char* text) {
    return strspn(text, "0123456789");
}

/* The C library gets the digits with no point among them, which is the one part of a number that a locale changes. */
bool tw__read_decimal(const char* text, double* out_number) {
    const size_t sign = *text == '+' || *text == '-';
    const size_t whole = sign + count_digits(text + sign);
    const char* fraction = text + whole + (text[whole] == '.');
    const size_t decimals = count_digits(fraction);
    const char* rest = fraction + decimals;
    if (whole + decimals == sign || whole + decimals > MAX_DIGITS) {
        return false;
    }
    long exponent = 0;
    if (*rest == 'e' || *rest == 'E') {
        const char* power = rest + 1 + (rest[1] == '+' || rest[1] == '-');
        if (count_digits(power) == 0 || count_digits(power) > 6) {
            return false;
        }
        exponent = strtol(rest + 1, NULL, 10);
        rest = power + count_digits(power);
    }
    char plain[MAX_DIGITS + 24];
    snprintf(plain, sizeof plain, "%.*s%.*se%ld", (int)whole, text, (int)decimals, fraction, exponent - (long)decimals);
    *out_number = strtod(plain, NULL);
    return *rest == 0 && fabs(*out_number) <= DBL_MAX;
}

tw__number_text tw__write_decimal(double number, int digits) {
    tw__number_text local;
    tw__number_text written = {{0}};
    snprintf(local.text, sizeof local.text, "%.*g", digits, number + 0.0);
    size_t length = 0;
    for (const char* letter = local.text; *letter; letter++) {
        if (strchr("0123456789+-einfa", *letter)) {
            written.text[length++] = *letter;
        } else if (length == 0 || written.text[length - 1] != '.') {
            written.text[length++] = '.';
        }
    }
    return written;
}

const char* tw__name_look_alike(const char* text) {
    static const char* const kinds[][2] = {
        {"\xc2\xa0", "a no-break space"},       {"\xe2\x80\xaf", "a no-break space"},
        {"\xe3\x80\x80", "a full-width space"}, {"\xe2\x80\x8b", "a zero-width space"},
        {"\xef\xbb\xbf", "a byte order mark"},  {"\xe2\x80\x9c", "a curly quote"},
        {"\xe2\x80\x98", "a curly quote"},      {"\xe2\x88\x92", "a typeset minus sign"},
        {"\xe2\x80\x93", "a typeset dash"},     {"\xef\xbc", "a full-width character"},
        {"\xef\xbd", "a full-width character"},
    };
    for (uint32_t i = 0; (uint8_t)*text >= 0x80 && i < TW__LENGTH(kinds); i++) {
        if (strncmp(text, kinds[i][0], strlen(kinds[i][0])) == 0) {
            return kinds[i][1];
        }
    }
    return NULL;
}

static uint32_t least(uint32_t one, uint32_t other) {
    return one < other ? one : other;
}

static uint32_t compared_length(const char* word) {
    uint32_t length = 0;
    while (length < MAX_COMPARED && word[length]) {
        length++;
    }
    return length;
}

/* The fewest letters to add, drop, change or swap with a neighbor. */
static uint32_t edit_distance(const char* one, const char* other) {
    const uint32_t rows = compared_length(one);
    const uint32_t columns = compared_length(other);
    uint32_t costs[3][MAX_COMPARED + 1] = {{0}};
    for (uint32_t row = 0; row <= rows; row++) {
        uint32_t* here = costs[row % 3];
        const uint32_t* above = costs[(row + 2) % 3];
        for (uint32_t column = 0; column <= columns; column++) {
            if (row == 0 || column == 0) {
                here[column] = row + column;
                continue;
            }
            const uint32_t change = above[column - 1] + (tw__lower(one[row - 1]) != tw__lower(other[column - 1]));
            here[column] = least(change, least(above[column], here[column - 1]) + 1);
            if (row > 1 && column > 1 && tw__lower(one[row - 1]) == tw__lower(other[column - 2]) &&
                tw__lower(one[row - 2]) == tw__lower(other[column - 1])) {
                here[column] = least(here[column], costs[(row + 1) % 3][column - 2] + 1);
            }
        }
    }
    return costs[rows % 3][columns];
}

void tw__suggest(tw__suggestion* suggestion, const char* known) {
    const uint32_t distance = edit_distance(suggestion->word, known);
    if (strlen(known) < sizeof suggestion->nearest && (!suggestion->nearest[0] || distance < suggestion->distance)) {
        suggestion->distance = distance;
        memcpy(suggestion->nearest, known, strlen(known) + 1);
    }
}

const char* tw__suggestion_hint(tw__suggestion* suggestion) {
    if (!suggestion->nearest[0] || suggestion->distance > 1 + compared_length(suggestion->word) / 3) {
        return "";
    }
    snprintf(suggestion->hint, sizeof suggestion->hint, "; did you mean '%s'?", suggestion->nearest);
    return suggestion->hint;
}
