/* Makes XML as people write it acceptable to expat. */
#include "files/tree/xml.h"

#include <string.h>

typedef struct rewriter {
    const char* at;
    tw__buffer* out;
    bool is_latin;
} rewriter;

static bool starts_with(const char* text, const char* start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Windows-1252 is Latin-1 but for these. */
static uint32_t latin_character(uint8_t byte) {
    static const uint16_t windows[32] = {0x20AC, 0x81,   0x201A, 0x192,  0x201E, 0x2026, 0x2020, 0x2021,
                                         0x2C6,  0x2030, 0x160,  0x2039, 0x152,  0x8D,   0x17D,  0x8F,
                                         0x90,   0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
                                         0x2DC,  0x2122, 0x161,  0x203A, 0x153,  0x9D,   0x17E,  0x178};
    return byte < 0xA0 ? windows[byte - 0x80] : byte;
}

static void copy_byte(rewriter* xml) {
    const uint8_t byte = (uint8_t)*xml->at++;
    if (byte < 0x80 || !xml->is_latin) {
        tw__buffer_add(xml->out, &byte, 1);
        return;
    }
    const uint32_t character = latin_character(byte);
    const uint8_t bytes[] = {(uint8_t)(0xE0 | character >> 12),
                             (uint8_t)((character < 0x800 ? 0xC0 : 0x80) | (character >> 6 & 0x3F)),
                             (uint8_t)(0x80 | (character & 0x3F))};
    tw__buffer_add(xml->out, bytes + (character < 0x800), sizeof bytes - (character < 0x800));
}

static void copy_until(rewriter* xml, const char* end) {
    if (!xml->is_latin && xml->at < end) {
        tw__buffer_add(xml->out, xml->at, (size_t)(end - xml->at));
        xml->at = end;
    }
    while (xml->at < end) {
        copy_byte(xml);
    }
}

static void copy_rest(rewriter* xml) {
    copy_until(xml, xml->at + strlen(xml->at));
}

static void copy_through(rewriter* xml, const char* ending) {
    const char* found = strstr(xml->at, ending);
    copy_until(xml, found ? found + strlen(ending) : xml->at + strlen(xml->at));
}

/* Leaves a space for each character, so that whatever a comment holds is harmless. */
static void blank_until(rewriter* xml, const char* end) {
    for (; xml->at < end; xml->at++) {
        const bool is_line_end = *xml->at == '\n' || *xml->at == '\r';
        if (xml->is_latin || ((uint8_t)*xml->at & 0xC0) != 0x80) {
            tw__buffer_add(xml->out, is_line_end ? xml->at : " ", 1);
        }
    }
}

static bool is_reference(const char* text) {
    static const char* const names[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;", "&#"};
    for (uint32_t i = 0; i < TW__LENGTH(names); i++) {
        if (starts_with(text, names[i])) {
            return true;
        }
    }
    return false;
}

static void copy_text_until(rewriter* xml, char ending) {
    while (*xml->at && *xml->at != ending) {
        if (*xml->at == '<' || (*xml->at == '&' && !is_reference(xml->at))) {
            tw__buffer_add(xml->out, *xml->at++ == '<' ? TW__BARE_LESS_THAN : TW__BARE_AMPERSAND, 3);
        } else {
            copy_until(xml, xml->at + 1 + strcspn(xml->at + 1, "<&\"'"));
        }
    }
}

static void copy_tag(rewriter* xml) {
    copy_until(xml, xml->at + strcspn(xml->at, ">\"'"));
    while (*xml->at && *xml->at != '>') {
        const char quote = *xml->at;
        copy_byte(xml);
        copy_text_until(xml, quote);
        if (*xml->at) {
            copy_until(xml, xml->at + 1 + strcspn(xml->at + 1, ">\"'"));
        }
    }
}

static bool names_latin(const char* declaration, const char* end) {
    char lower[128] = "";
    for (size_t i = 0; i < sizeof lower - 1 && declaration + i < end; i++) {
        lower[i] = tw__lower(declaration[i]);
    }
    const char* latin = strstr(lower, "8859-1");
    return (latin && (latin[6] == '"' || latin[6] == '\'')) || strstr(lower, "1252") || strstr(lower, "latin1");
}

/* The offset of the first byte that is not part of UTF-8 text, or the size. */
static size_t find_bad_byte(const char* bytes, size_t size) {
    for (size_t at = 0; at < size;) {
        const uint8_t lead = (uint8_t)bytes[at];
        const size_t extra = (size_t)(lead >= 0xC2) + (lead >= 0xE0) + (lead >= 0xF0);
        bool is_good = lead != 0 && (lead < 0x80 || extra > 0) && lead <= 0xF4;
        for (size_t i = 1; is_good && i <= extra; i++) {
            is_good = ((uint8_t)bytes[at + i] & 0xC0) == 0x80;
        }
        if (!is_good) {
            return at;
        }
        at += 1 + extra;
    }
    return size;
}

static bool refuse_byte(tw_loader* loader, const char* path, const char* bytes, size_t offset) {
    tw__location place = {path, 1, 1};
    for (size_t i = 0; i < offset; i++) {
        place.line += bytes[i] == '\n';
        place.column = bytes[i] == '\n' ? 1 : place.column + (((uint8_t)bytes[i] & 0xC0) != 0x80);
    }
    return tw__error(loader, place, "the file is not UTF-8 text here; save it as UTF-8");
}

bool tw__xml_make_strict(tw_loader* loader, tw__source_file source, tw__buffer* strict) {
    if (strlen(source.bytes) < source.size) {
        return refuse_byte(loader, source.path, source.bytes, strlen(source.bytes));
    }
    rewriter xml = {.at = source.bytes, .out = strict};
    while (*xml.at) {
        const char* end = NULL;
        if (starts_with(xml.at, "<!--") && (end = strstr(xml.at + 4, "-->")) != NULL) {
            blank_until(&xml, end + 3);
        } else if (starts_with(xml.at, "<?") && (end = strstr(xml.at, "?>")) != NULL) {
            /* An editor that saves as UTF-8 leaves the old declaration in place. */
            xml.is_latin = xml.is_latin || (xml.at == source.bytes && names_latin(xml.at, end) &&
                                            find_bad_byte(source.bytes, source.size) < source.size);
            blank_until(&xml, end + 2);
        } else if (starts_with(xml.at, "<![CDATA[")) {
            copy_through(&xml, "]]>");
        } else if (starts_with(xml.at, "<!--") || starts_with(xml.at, "<?")) {
            /* It never ends, as expat will say. */
            copy_rest(&xml);
        } else if (*xml.at == '<') {
            copy_tag(&xml);
        } else {
            copy_text_until(&xml, '<');
        }
    }
    if (strict->has_failed) {
        return tw__error_of(loader, TW_ERROR_MEMORY, (tw__location){source.path, 0, 0}, "out of memory");
    }
    const size_t bad = find_bad_byte(strict->bytes, strict->size);
    return bad == strict->size || refuse_byte(loader, source.path, strict->bytes, bad);
}
