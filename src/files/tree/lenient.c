/* Makes XML as people write it acceptable to expat. */
#include "files/tree/xml.h"

#include <string.h>

typedef struct rewriter {
    const char* at;
    tw__buffer* out;
    bool is_latin;
} rewriter;

static void copy_until(rewriter* xml, const char* end) {
    tw__buffer_add(xml->out, xml->at, (size_t)(end - xml->at));
    xml->at = end;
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
        if (tw__starts_with(text, names[i])) {
            return true;
        }
    }
    return false;
}

static void copy_text_until(rewriter* xml, char ending) {
    while (*xml->at && *xml->at != ending) {
        if (*xml->at == '<' || (*xml->at == '&' && !is_reference(xml->at))) {
            const char* stand_in = *xml->at++ == '<' ? TW__BARE_LESS_THAN : TW__BARE_AMPERSAND;
            tw__buffer_add(xml->out, stand_in + xml->is_latin, 2u - xml->is_latin);
        } else {
            copy_until(xml, xml->at + 1 + strcspn(xml->at + 1, "<&\"'"));
        }
    }
}

static void copy_tag(rewriter* xml) {
    copy_until(xml, xml->at + strcspn(xml->at, ">\"'"));
    while (*xml->at && *xml->at != '>') {
        const char quote = *xml->at;
        copy_until(xml, xml->at + 1);
        copy_text_until(xml, quote);
        if (*xml->at) {
            copy_until(xml, xml->at + 1);
            /* Attributes may be joined, as in name="a"msec="5". */
            tw__buffer_add(xml->out, " ", strchr(" \t\r\n/>\"'", *xml->at) == NULL);
            copy_until(xml, xml->at + strcspn(xml->at, ">\"'"));
        }
    }
}

void tw__xml_make_strict(const char* text, bool is_latin, tw__buffer* strict) {
    rewriter xml = {.at = text, .out = strict, .is_latin = is_latin};
    while (*xml.at) {
        const char* end = NULL;
        if (tw__starts_with(xml.at, "<!--") && (end = strstr(xml.at + 4, "-->")) != NULL) {
            blank_until(&xml, end + 3);
        } else if (tw__starts_with(xml.at, "<?") && (end = strstr(xml.at, "?>")) != NULL) {
            blank_until(&xml, end + 2);
        } else if (tw__starts_with(xml.at, "<![CDATA[")) {
            copy_through(&xml, "]]>");
        } else if (tw__starts_with(xml.at, "<!--") || tw__starts_with(xml.at, "<?")) {
            /* It never ends, as expat will say. */
            copy_until(&xml, xml.at + strlen(xml.at));
        } else if (*xml.at == '<') {
            copy_tag(&xml);
        } else {
            copy_text_until(&xml, '<');
        }
    }
}
