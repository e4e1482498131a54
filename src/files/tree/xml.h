/* An XML file as elements that know their places. They last as long as the loader's sources. */
#ifndef TW_FILES_TREE_XML_H
#define TW_FILES_TREE_XML_H

#include "files/loader/loader.h"

typedef struct tw__xml_attribute {
    const char* name;
    const char* value;
} tw__xml_attribute;

typedef struct tw__xml_element {
    const char* tag;
    const char* text; /* its own, trimmed and cut to a line or so; empty if it has children */
    const tw__xml_attribute* attributes;
    struct tw__xml_element* parent;
    struct tw__xml_element* first_child;
    struct tw__xml_element* last_child;
    struct tw__xml_element* next;
    tw__location place;
    uint32_t attribute_count;
} tw__xml_element;

/* Gives the top element, or null after an error. */
const tw__xml_element* tw__xml_parse(tw_loader* loader, tw__source_file source);

/* The value of the attribute with this exact name, else in any letter case, or null. */
const char* tw__xml_value(const tw__xml_element* element, const char* name);

/* Upstream's parser is lenient, and real files rely on that. This rewrites what expat would refuse, keeping every line
 * and, but for a space put between joined attributes, every column. A bare & or < becomes one of the stand-ins below.
 * Those are control codes that no text uses, and the last byte of each is the same character in ISO-8859-1. */
void tw__xml_make_strict(const char* text, bool is_latin, tw__buffer* strict);

#define TW__BARE_AMPERSAND "\xC2\x81"
#define TW__BARE_LESS_THAN "\xC2\x8D"

#endif
