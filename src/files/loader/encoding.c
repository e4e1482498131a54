/* Brings text to UTF-8, as editors on Windows do not always save it. */
#include "files/loader/loader.h"

#include <stdlib.h>
#include <string.h>

static uint32_t unit_at(const tw__source_file* source, size_t offset, bool is_big_endian) {
    const uint8_t* bytes = (const uint8_t*)source->bytes + offset;
    return (uint32_t)bytes[is_big_endian] | (uint32_t)bytes[!is_big_endian] << 8;
}

static bool is_surrogate_pair(uint32_t high, uint32_t low) {
    return high >> 10 == 0xd800 >> 10 && low >> 10 == 0xdc00 >> 10;
}

static uint32_t join_surrogates(uint32_t high, uint32_t low) {
    return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
}

static size_t write_character(char* text, uint32_t character) {
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    const size_t extra = (size_t)(character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    text[0] = (char)(leads[extra] | character >> (6 * extra));
    for (size_t i = 1; i <= extra; i++) {
        text[i] = (char)(0x80 | (character >> (6 * (extra - i)) & 0x3f));
    }
    return extra + 1;
}

static bool decode_utf16(tw_loader* loader, tw__source_file* source, bool is_big_endian) {
    char* text = tw__loader_take(loader, source->size / 2 * 3 + 1);
    if (!text) {
        return false;
    }
    tw__location place = {source->path, 1, 1};
    size_t size = 0;
    size_t offset = unit_at(source, 0, is_big_endian) == 0xfeff ? 2 : 0;
    for (; offset + 2 <= source->size; offset += 2) {
        uint32_t character = unit_at(source, offset, is_big_endian);
        if (character >> 11 == 0xd800 >> 11) {
            const uint32_t low = offset + 4 <= source->size ? unit_at(source, offset + 2, is_big_endian) : 0;
            if (!is_surrogate_pair(character, low)) {
                break;
            }
            character = join_surrogates(character, low);
            offset += 2;
        }
        size += write_character(text + size, character);
        place.line += character == '\n';
        place.column = character == '\n' ? 1 : place.column + 1;
    }
    if (offset != source->size) {
        return tw__error(loader, place, "the file starts as UTF-16 but is not valid UTF-16 here; save it as UTF-8");
    }
    source->bytes = text;
    source->size = size;
    return true;
}

bool tw__loader_decode_text(tw_loader* loader, tw__source_file* source) {
    if (source->size >= 4 && (memcmp(source->bytes, "\xff\xfe\0\0", 4) == 0 || memcmp(source->bytes, "\0\0", 2) == 0)) {
        return tw__error(loader, (tw__location){source->path, 1, 1},
                         "the file is UTF-32 or not text; save it as UTF-8");
    }
    if (source->size >= 2) {
        const uint32_t first = unit_at(source, 0, false);
        const bool is_big_endian = first == 0xfffe || (first & 0xff) == 0;
        if (is_big_endian || first == 0xfeff || first >> 8 == 0) {
            return decode_utf16(loader, source, is_big_endian);
        }
    }
    while (source->size >= 3 && memcmp(source->bytes, "\xef\xbb\xbf", 3) == 0) {
        source->bytes += 3;
        source->size -= 3;
    }
    return true;
}

/* The number in an escape of a backslash, "u" and four digits, or 0 if the text does not start with one. */
static uint32_t read_escape(const char* text) {
    char digits[5] = {0};
    if (text[0] != '\\' || text[1] != 'u') {
        return 0;
    }
    for (size_t i = 0; i < 4 && text[2 + i] && strchr("0123456789abcdefABCDEF", text[2 + i]); i++) {
        digits[i] = text[2 + i];
    }
    return digits[3] ? (uint32_t)strtoul(digits, NULL, 16) : 0;
}

bool tw__loader_join_escapes(tw_loader* loader, tw__source_file* source) {
    enum { ESCAPE_SIZE = 6 };
    if (!strstr(source->bytes, "\\u")) {
        return true;
    }
    char* text = tw__loader_take(loader, source->size + 1);
    if (!text) {
        return false;
    }
    size_t size = 0;
    bool is_escaped = false;
    for (const char* letter = source->bytes; letter < source->bytes + source->size;) {
        const uint32_t high = is_escaped ? 0 : read_escape(letter);
        const uint32_t low = high ? read_escape(letter + ESCAPE_SIZE) : 0;
        if (is_surrogate_pair(high, low)) {
            size += write_character(text + size, join_surrogates(high, low));
            letter += 2 * (size_t)ESCAPE_SIZE;
        } else {
            is_escaped = !is_escaped && *letter == '\\';
            text[size++] = *letter++;
        }
    }
    source->bytes = text;
    source->size = size;
    return true;
}
