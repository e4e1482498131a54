#include "files/yaml/surrogates.h"

/* The character of a pair whose halves each start with `size` bytes of `escape`, or 0 if `text` starts with none. */
static uint32_t read_pair(const char* text, size_t length, const char* escape, size_t size) {
    uint32_t halves[2] = {0, 0};
    for (size_t half = 0; half < 2 && length >= 2 * (size + 4) && memcmp(text, escape, size) == 0; half++) {
        for (size_t i = 0; i < 4; i++) {
            const uint32_t digit = tw__hex_digit(text[size + i]);
            halves[half] = digit < 16 ? halves[half] * 16 + digit : 0;
        }
        text += size + 4;
    }
    const bool is_pair = halves[0] >> 10 == 0xd800 >> 10 && halves[1] >> 10 == 0xdc00 >> 10;
    return is_pair ? 0x10000 + ((halves[0] & 0x3ff) << 10 | (halves[1] & 0x3ff)) : 0;
}

static void swap_escapes(char* text, size_t length, const char* from, char to) {
    for (size_t i = 0; i < length; i++) {
        if (read_pair(text + i, length - i, from, 2) != 0) {
            text[i + 1] = text[i + 7] = to;
        }
    }
}

const char* tw__hide_surrogates(tw_loader* loader, const tw__source_file* source) {
    if (!strstr(source->bytes, "\\u")) {
        return source->bytes;
    }
    char* text = tw__loader_copy(loader, source->bytes, source->size);
    swap_escapes(text, text ? source->size : 0, "\\u", '0');
    return text;
}

size_t tw__restore_surrogates(char* text, size_t length, bool is_double_quoted) {
    if (!is_double_quoted) {
        swap_escapes(text, length, "\\0", 'u');
        return length;
    }
    size_t size = 0;
    for (size_t i = 0; i < length;) {
        const uint32_t character = read_pair(text + i, length - i, "", 1);
        if (character == 0) {
            text[size++] = text[i++];
            continue;
        }
        for (int shift = 18; shift >= 0; shift -= 6) {
            text[size++] = (char)((shift == 18 ? 0xf0 : 0x80) | (character >> shift & 0x3f));
        }
        i += 10;
    }
    text[size] = 0;
    return size;
}
