#include "tree/blackboard/text.h"

#include "base/math/random.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

#define LARGEST_INTEGER (1ULL << 53)

bool tw__is_bool_word(const char* word) {
    return tw__is_same_name(word, "true") || tw__is_same_name(word, "false");
}

uint64_t tw__hash_any_case(const char* text) {
    uint64_t hash = 0;
    for (; *text; text++) {
        hash = tw__combine(hash, (uint8_t)tw__lower(*text));
    }
    return hash;
}

void tw__copy_text(char* to, size_t capacity, const char* from) {
    size_t length = strlen(from);
    if (length >= capacity) {
        length = capacity - 1;
        while (length > 0 && ((uint8_t)from[length] & 0xC0) == 0x80) {
            length--;
        }
    }
    memmove(to, from, length);
    to[length] = 0;
}

bool tw__copy_trimmed(char* to, size_t capacity, const char* from, size_t length) {
    while (length > 0 && tw__is_space(*from)) {
        from++;
        length--;
    }
    while (length > 0 && tw__is_space(from[length - 1])) {
        length--;
    }
    if (length >= capacity) {
        return false;
    }
    memmove(to, from, length);
    to[length] = 0;
    return true;
}

/* Powers of ten up to 1e22 are exact, so it divides by at most that at a time. */
static double drop_digits(double number, int32_t count) {
    for (; count > 0; count -= 22) {
        double power = 1;
        for (int32_t i = 0; i < tw__mini(count, 22); i++) {
            power *= 10;
        }
        number /= power;
    }
    return number;
}

const char* tw__scan_number(const char* text, double* out_number, bool* out_is_integer) {
    const bool is_hex = text[0] == '0' && tw__lower(text[1]) == 'x' && tw__hex_digit(text[2]) < 16;
    uint64_t whole = 0;
    const char* end = is_hex ? tw__scan_whole(text + 2, 16, &whole) : tw__scan_whole(text, 10, &whole);
    const bool is_exact = end && whole <= LARGEST_INTEGER;
    *out_number = (double)whole;
    *out_is_integer = is_exact;
    if (is_hex || (is_exact && *end != '.' && tw__lower(*end) != 'e')) {
        return is_exact ? end : NULL;
    }
    const char* decimal_end = tw__scan_decimal(text, false, out_number);
    *out_is_integer = is_exact && decimal_end == end;
    return decimal_end;
}

bool tw__print_number(char* text, size_t capacity, double number, bool has_decimals) {
    const char* sign = number < 0 ? "-" : "";
    const double size = fabs(number);
    if (!(size <= DBL_MAX)) {
        return (size_t)snprintf(text, capacity, "%s%s", sign, size > 0 ? "inf" : "nan") < capacity;
    }
    /* Past 1e19 the digits that a double holds are followed by zeros. */
    int zeros = 0;
    while (drop_digits(size, zeros) >= 1e19) {
        zeros++;
    }
    uint64_t whole = (uint64_t)drop_digits(size, zeros);
    const uint32_t millionths = zeros > 0 ? 0 : (uint32_t)((size - (double)whole) * 1e6 + 0.5);
    whole += millionths / 1000000;
    const int length = snprintf(text, capacity, "%s%llu%.*d%s%.*u", sign, (unsigned long long)whole, zeros, 0,
                                has_decimals ? "." : "", has_decimals ? 6 : 0, has_decimals ? millionths % 1000000 : 0);
    return (size_t)length < capacity;
}
