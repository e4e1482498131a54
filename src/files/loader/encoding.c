/* Text is UTF-8, or UTF-16 with a byte order mark. Messages and edits of a file's text need it in UTF-8. */
#include "files/loader/loader.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* Each gives the bytes written, or 0 if the text is not valid. */
static size_t convert_utf16(char* wide, size_t size, char* text, size_t capacity) {
    if (wide[0] == '\xfe') {
        _swab(wide, wide, (int)size);
    }
    return size % 2 ? 0
                    : (size_t)WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, (const wchar_t*)(void*)wide,
                                                  (int)(size / 2), text, (int)capacity, NULL, NULL);
}
#else
#include <iconv.h>

static size_t convert_utf16(char* wide, size_t size, char* text, size_t capacity) {
    iconv_t converter = iconv_open("UTF-8", wide[0] == '\xfe' ? "UTF-16BE" : "UTF-16LE");
    if ((intptr_t)converter == -1) {
        return 0;
    }
    size_t left = capacity;
    const bool is_valid = iconv(converter, &wide, &size, &text, &left) != (size_t)-1;
    iconv_close(converter);
    return is_valid ? capacity - left : 0;
}
#endif

bool tw__loader_decode_text(tw_loader* loader, tw__source_file* source) {
    const tw__location start = {source->path, 1, 1};
    if (tw__starts_with(source->bytes, "\xff\xfe") || tw__starts_with(source->bytes, "\xfe\xff")) {
        const size_t capacity = source->size / 2 * 3;
        char* wide = tw__loader_copy(loader, source->bytes, source->size);
        char* text = wide ? tw__loader_take(loader, capacity + 1) : NULL;
        if (!text) {
            return false;
        }
        *source = (tw__source_file){source->path, text, convert_utf16(wide, source->size, text, capacity)};
        if (source->size == 0) {
            return tw__error(loader, start, "the file starts as UTF-16 but is not valid UTF-16; save it as UTF-8");
        }
    }
    while (tw__starts_with(source->bytes, "\xef\xbb\xbf")) {
        source->bytes += 3;
        source->size -= 3;
    }
    return strlen(source->bytes) == source->size ||
           tw__error(loader, tw__location_at(source, strlen(source->bytes)),
                     "the file has a zero byte, as UTF-16 with no byte order mark does; save it as UTF-8");
}

tw__location tw__location_at(const tw__source_file* source, size_t offset) {
    tw__location place = {source->path, 1, 1};
    const char* bytes = source->bytes;
    for (size_t i = 0; i < offset && i < source->size; i++) {
        const bool ends_line = bytes[i] == '\n' || (bytes[i] == '\r' && bytes[i + 1] != '\n');
        place.line += ends_line;
        place.column = ends_line ? 1 : place.column + (((uint8_t)bytes[i] & 0xc0) != 0x80);
    }
    return place;
}
