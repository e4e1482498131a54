/* Numbers from text, the same in every locale and rounding mode. */
#ifndef TW_COMMON_NUMBERS_H
#define TW_COMMON_NUMBERS_H

#include "common/words.h"

#include <fenv.h>
#include <float.h>
#include <stdlib.h>

static inline bool tw__is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/* From 0 to 15, or 16 for any other character. */
static inline uint32_t tw__hex_digit(char letter) {
    const char lower = tw__lower(letter);
    if (tw__is_digit(letter)) {
        return (uint32_t)(letter - '0');
    }
    return lower >= 'a' && lower <= 'f' ? (uint32_t)(lower - 'a' + 10) : 16;
}

/* Reads digits of a base, and gives their end, or null if there are none or they pass 64 bits. */
static inline const char* tw__scan_whole(const char* text, uint32_t base, uint64_t* out_number) {
    const char* start = text;
    for (*out_number = 0; tw__hex_digit(*text) < base; text++) {
        if (*out_number > (UINT64_MAX - tw__hex_digit(*text)) / base) {
            return NULL;
        }
        *out_number = *out_number * base + tw__hex_digit(*text);
    }
    return text > start ? text : NULL;
}

/* Adds an exponent such as "e-3", if the text starts with one, and gives what follows it. */
static inline const char* tw__scan_exponent(const char* text, int64_t* exponent) {
    const char* digit = tw__lower(*text) == 'e' ? text + 1 + (text[1] == '-' || text[1] == '+') : "";
    if (!tw__is_digit(*digit)) {
        return text;
    }
    int64_t size = 0;
    for (; tw__is_digit(*digit); digit++) {
        size = size < 100000000 ? size * 10 + (*digit - '0') : size;
    }
    *exponent += text[1] == '-' ? -size : size;
    return digit;
}

/* Reads an unsigned decimal number, and gives its end, or null if there is none or it is too large. A point with no
 * digit after it is part of the number only if `takes_bare_point`. The C library gets the digits without the point,
 * which is the one part of a number that a locale changes. */
static inline const char* tw__scan_decimal(const char* text, bool takes_bare_point, double* out_number) {
    enum { KEPT_DIGITS = 60 };
    char plain[KEPT_DIGITS + 24] = "0";
    size_t length = 1;
    int64_t exponent = 0;
    bool has_point = false;
    if (!tw__is_digit(text[*text == '.'])) {
        return NULL;
    }
    for (; tw__is_digit(*text) || (*text == '.' && !has_point && (takes_bare_point || tw__is_digit(text[1]))); text++) {
        if (*text == '.') {
            has_point = true;
        } else if (length < KEPT_DIGITS) {
            plain[length] = *text;
            length += length > 1 || *text != '0';
            exponent -= has_point;
        } else {
            exponent += !has_point;
        }
    }
    text = tw__scan_exponent(text, &exponent);
    (void)snprintf(plain + length, sizeof plain - length, "e%lld", (long long)exponent);
    fenv_t host;
    fegetenv(&host);
    fesetround(FE_TONEAREST);
    *out_number = strtod(plain, NULL);
    fesetenv(&host);
    return *out_number <= DBL_MAX ? text : NULL;
}

/* Reads a finite decimal number that may have a sign, and gives its end, or null. */
static inline const char* tw__scan_signed(const char* text, double* out_number) {
    *out_number = 0;
    const char* end = tw__scan_decimal(text + (*text == '+' || *text == '-'), true, out_number);
    *out_number = *text == '-' ? -*out_number : *out_number;
    return end;
}

/* Whether a whole text is such a number. */
static inline bool tw__read_decimal(const char* text, double* out_number) {
    const char* end = tw__scan_signed(text, out_number);
    return end && !*end;
}

/* Whether a whole text is a number of 64 bits: in decimal, or after "0x" or "0b". */
static inline bool tw__read_whole(const char* text, uint64_t* out_number) {
    text += *text == '+';
    const char prefix = text[0] == '0' ? tw__lower(text[1]) : '0';
    const uint32_t base = prefix == 'x' ? 16 : (prefix == 'b' ? 2 : 10);
    const char* end = tw__scan_whole(base == 10 ? text : text + 2, base, out_number);
    return end && !*end;
}

#endif
