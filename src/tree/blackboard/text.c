#include "tree/blackboard/text.h"

#include "base/math/random.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

#define LARGEST_INTEGER (1ULL << 53)

static uint8_t lower(char letter) {
    return (uint8_t)(letter >= 'A' && letter <= 'Z' ? letter + 32 : letter);
}

bool tw__starts_with(const char* text, const char* start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool tw__is_same_name(const char* one, const char* other) {
    while (*one && lower(*one) == lower(*other)) {
        one++;
        other++;
    }
    return *one == *other;
}

bool tw__is_bool_word(const char* word) {
    return tw__is_same_name(word, "true") || tw__is_same_name(word, "false");
}

uint64_t tw__hash_any_case(const char* text) {
    uint64_t hash = 0;
    for (; *text; text++) {
        hash = tw__combine(hash, lower(*text));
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

static int32_t hex_digit(char letter) {
    if (tw__is_digit(letter)) {
        return letter - '0';
    }
    return lower(letter) >= 'a' && lower(letter) <= 'f' ? lower(letter) - 'a' + 10 : -1;
}

static const char* scan_hexadecimal(const char* text, double* out_number) {
    uint64_t whole = 0;
    for (; hex_digit(*text) >= 0 && whole <= LARGEST_INTEGER; text++) {
        whole = whole * 16 + (uint64_t)hex_digit(*text);
    }
    *out_number = (double)whole;
    return whole <= LARGEST_INTEGER ? text : NULL;
}

/* Powers of ten up to 1e22 are exact, so a number of up to 15 digits within that range is rounded correctly. */
static double scale_by_ten(double number, int32_t exponent) {
    while (exponent != 0) {
        const int32_t part = tw__clampi(exponent, -22, 22);
        double power = 1;
        for (int32_t i = 0; i < tw__maxi(part, -part); i++) {
            power *= 10;
        }
        number = part > 0 ? number * power : number / power;
        exponent -= part;
    }
    return number;
}

static const char* scan_exponent(const char* text, int32_t* exponent) {
    if (lower(*text) != 'e') {
        return text;
    }
    const char* digit = text + 1 + (text[1] == '-' || text[1] == '+');
    if (!tw__is_digit(*digit)) {
        return text;
    }
    int32_t size = 0;
    for (; tw__is_digit(*digit); digit++) {
        size = tw__mini(size * 10 + (*digit - '0'), 10000000);
    }
    *exponent += text[1] == '-' ? -size : size;
    return digit;
}

const char* tw__scan_number(const char* text, double* out_number, bool* out_is_integer) {
    *out_is_integer = true;
    if (text[0] == '0' && lower(text[1]) == 'x' && hex_digit(text[2]) >= 0) {
        return scan_hexadecimal(text + 2, out_number);
    }
    const char* start = text;
    uint64_t digits = 0;
    int32_t exponent = 0;
    bool has_point = false;
    for (; tw__is_digit(*text) || (*text == '.' && !has_point && tw__is_digit(text[1])); text++) {
        if (*text == '.') {
            has_point = true;
        } else if (digits < 1000000000000000000ULL) {
            digits = digits * 10 + (uint64_t)(*text - '0');
            exponent -= has_point;
        } else {
            exponent += !has_point;
        }
    }
    const char* end = scan_exponent(text, &exponent);
    *out_is_integer = !has_point && end == text && digits <= LARGEST_INTEGER;
    *out_number = scale_by_ten((double)digits, tw__clampi(exponent, -400, 400));
    return text > start && *out_number <= DBL_MAX ? end : NULL;
}

bool tw__print_number(char* text, size_t capacity, double number, bool has_decimals) {
    const char* sign = number < 0 ? "-" : "";
    const double size = fabs(number);
    if (!(size <= DBL_MAX)) {
        return (size_t)snprintf(text, capacity, "%s%s", sign, size > 0 ? "inf" : "nan") < capacity;
    }
    /* Past 1e19 the digits that a double holds are followed by zeros. */
    int zeros = 0;
    while (scale_by_ten(size, -zeros) >= 1e19) {
        zeros++;
    }
    uint64_t whole = (uint64_t)scale_by_ten(size, -zeros);
    const uint32_t millionths = zeros > 0 ? 0 : (uint32_t)((size - (double)whole) * 1e6 + 0.5);
    whole += millionths / 1000000;
    const int length = snprintf(text, capacity, "%s%llu%.*d%s%.*u", sign, (unsigned long long)whole, zeros, 0,
                                has_decimals ? "." : "", has_decimals ? 6 : 0, has_decimals ? millionths % 1000000 : 0);
    return (size_t)length < capacity;
}

static uint32_t edit_distance(const char* one, uint32_t one_length, const char* other) {
    uint32_t row[65];
    for (uint32_t i = 0; i <= one_length; i++) {
        row[i] = i;
    }
    for (; *other; other++) {
        uint32_t diagonal = row[0]++;
        for (uint32_t i = 1; i <= one_length; i++) {
            const uint32_t replaced = diagonal + (lower(one[i - 1]) != lower(*other));
            diagonal = row[i];
            row[i] = tw__minu(replaced, tw__minu(row[i], row[i - 1]) + 1);
        }
    }
    return row[one_length];
}

void tw__suggestion_consider(tw__suggestion* suggestion, const char* known) {
    const size_t length = strlen(suggestion->wrong);
    const size_t known_length = strlen(known);
    const size_t allowed = 1 + length / 4;
    if (length > 64 || known_length > 64 || known_length + allowed < length || length + allowed < known_length) {
        return;
    }
    const uint32_t distance = edit_distance(suggestion->wrong, (uint32_t)length, known);
    if (distance <= allowed && (!suggestion->hint[0] || distance < suggestion->distance)) {
        suggestion->distance = distance;
        (void)snprintf(suggestion->hint, sizeof suggestion->hint, "; did you mean '%.64s'?", known);
    }
}
