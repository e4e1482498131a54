#include "files/tree/xml.h"

#include <tinderwild/tree_builder.h>

#include <expat.h>
#include <string.h>

/* A tree's levels lie under <root> and <BehaviorTree>. */
enum { MAX_DEPTH = TW_MAX_TREE_DEPTH + 2, MAX_ELEMENTS = TW_MAX_BUILDER_NODES, MAX_TEXT = 1024 };

typedef struct parsing {
    tw_loader* loader;
    XML_Parser parser;
    const char* path;
    tw__xml_element* top;
    tw__xml_element* open;
    uint32_t depth;
    uint32_t element_count;
    bool has_failed;
    size_t text_size;
    char text[MAX_TEXT + 1];
} parsing;

static tw__location place_of(const parsing* file) {
    return (tw__location){file->path, (uint32_t)XML_GetCurrentLineNumber(file->parser),
                          (uint32_t)XML_GetCurrentColumnNumber(file->parser) + 1};
}

static void stop(parsing* file) {
    file->has_failed = true;
    XML_StopParser(file->parser, XML_FALSE);
}

/* Copies a text, and puts back what the stand-ins stood for. */
static const char* keep(parsing* file, const char* text) {
    char* copy = tw__loader_copy(file->loader, text, strlen(text));
    if (!copy) {
        stop(file);
        return "";
    }
    char* to = copy;
    while (*text) {
        const bool is_ampersand = tw__starts_with(text, TW__BARE_AMPERSAND);
        const bool is_less_than = tw__starts_with(text, TW__BARE_LESS_THAN);
        if (is_ampersand || is_less_than) {
            *to++ = is_ampersand ? '&' : '<';
            text += 2;
        } else {
            *to++ = *text++;
        }
    }
    *to = 0;
    return copy;
}

static bool check_limits(parsing* file, const char* tag, uint32_t attribute_count) {
    if (file->depth >= MAX_DEPTH) {
        return tw__error(file->loader, place_of(file),
                         "'%.80s' is nested too deeply; a tree may have at most %d levels", tag, TW_MAX_TREE_DEPTH);
    }
    if (attribute_count > TW_MAX_NODE_PORTS) {
        return tw__error(file->loader, place_of(file), "'%.80s' has too many attributes; it may have at most %d", tag,
                         TW_MAX_NODE_PORTS);
    }
    return ++file->element_count <= MAX_ELEMENTS ||
           tw__error(file->loader, place_of(file), "a file may have at most %d elements", MAX_ELEMENTS);
}

static void XMLCALL open_element(void* user, const char* tag, const char** pairs) {
    parsing* file = user;
    const uint32_t count = (uint32_t)XML_GetSpecifiedAttributeCount(file->parser) / 2;
    const size_t size = sizeof(tw__xml_element) + count * sizeof(tw__xml_attribute);
    tw__xml_element* element =
        !file->has_failed && check_limits(file, tag, count) ? tw__loader_take(file->loader, size) : NULL;
    if (!element) {
        stop(file);
        return;
    }
    tw__xml_attribute* attributes = (tw__xml_attribute*)(element + 1);
    for (uint32_t i = 0; i < count; i++) {
        attributes[i].name = keep(file, pairs[2 * i]);
        attributes[i].value = keep(file, pairs[2 * i + 1]);
    }
    *element = (tw__xml_element){.tag = keep(file, tag),
                                 .text = "",
                                 .attributes = attributes,
                                 .attribute_count = count,
                                 .parent = file->open,
                                 .place = place_of(file)};
    if (file->open) {
        *(file->open->last_child ? &file->open->last_child->next : &file->open->first_child) = element;
        file->open->last_child = element;
    } else {
        file->top = element;
    }
    file->open = element;
    file->depth++;
    file->text_size = 0;
}

static void XMLCALL close_element(void* user, const char* tag) {
    (void)tag;
    parsing* file = user;
    if (file->has_failed) {
        return;
    }
    size_t size = file->text_size;
    /* A text that was cut may end inside a character. */
    while (size > 0 &&
           (file->text[size - 1] == ' ' || (file->text_size == MAX_TEXT && (uint8_t)file->text[size - 1] >= 0x80))) {
        size--;
    }
    if (!file->open->first_child && size > 0) {
        file->text[size] = 0;
        file->open->text = keep(file, file->text);
    }
    file->open = file->open->parent;
    file->depth--;
}

/* Each run of white space becomes one space. */
static void XMLCALL add_text(void* user, const char* text, int size) {
    parsing* file = user;
    for (int i = 0; i < size && file->text_size < MAX_TEXT; i++) {
        if ((uint8_t)text[i] > ' ') {
            file->text[file->text_size++] = text[i];
        } else if (file->text_size > 0 && file->text[file->text_size - 1] != ' ') {
            file->text[file->text_size++] = ' ';
        }
    }
}

/* Entities could expand without end, and upstream ignores them. */
static void XMLCALL refuse_definitions(void* user, const char* name, const char* system, const char* public_id,
                                       int has_definitions) {
    (void)name;
    (void)system;
    (void)public_id;
    parsing* file = user;
    if (has_definitions) {
        tw__error(file->loader, place_of(file), "a tree file cannot have a DOCTYPE with definitions of its own");
        stop(file);
    }
}

/* Whether a text starts with the first two bytes of a character beyond ASCII. */
static bool starts_utf8_character(const char* text) {
    return (uint8_t)text[0] >= 0xC2 && ((uint8_t)text[1] & 0xC0) == 0x80;
}

static void report_syntax(const parsing* file, const tw__buffer* strict) {
    const XML_Index offset = XML_GetCurrentByteIndex(file->parser);
    const char* text = offset >= 0 && (size_t)offset < strict->size ? strict->bytes + offset : "";
    const enum XML_Error code = XML_GetErrorCode(file->parser);
    const tw__location place = place_of(file);
    if (code == XML_ERROR_NO_MEMORY) {
        tw__error_of(file->loader, TW_ERROR_MEMORY, place, "out of memory");
    } else if (file->open && (code == XML_ERROR_TAG_MISMATCH || code == XML_ERROR_NO_ELEMENTS)) {
        tw__error(file->loader, place, "this is not well-formed XML: <%.80s> of line %u is not closed", file->open->tag,
                  file->open->place.line);
    } else if (code == XML_ERROR_NO_ELEMENTS) {
        tw__error(file->loader, place, "the file is empty; a tree file starts with <root BTCPP_format=\"4\">");
    } else if ((code == XML_ERROR_INVALID_TOKEN || code == XML_ERROR_PARTIAL_CHAR) && (uint8_t)*text >= 0x80 &&
               !starts_utf8_character(text)) {
        tw__error(file->loader, place, "the file is not UTF-8 text here; save it as UTF-8");
    } else if (code == XML_ERROR_INVALID_TOKEN) {
        tw__error(file->loader, place,
                  "this is not well-formed XML; check the quotes, which must be straight, and the brackets here");
    } else {
        tw__error(file->loader, place, "this is not well-formed XML: %s", XML_ErrorString(code));
    }
}

static const tw__xml_element* parse(tw_loader* loader, const char* path, const tw__buffer* strict, bool is_latin) {
    parsing file = {.loader = loader, .path = path, .parser = XML_ParserCreate(is_latin ? "ISO-8859-1" : "UTF-8")};
    if (!file.parser) {
        tw__error_of(loader, TW_ERROR_MEMORY, (tw__location){path, 0, 0}, "out of memory");
        return NULL;
    }
    XML_SetUserData(file.parser, &file);
    XML_SetElementHandler(file.parser, open_element, close_element);
    XML_SetCharacterDataHandler(file.parser, add_text);
    XML_SetStartDoctypeDeclHandler(file.parser, refuse_definitions);
    const bool is_good =
        XML_Parse(file.parser, strict->size > 0 ? strict->bytes : "", (int)strict->size, XML_TRUE) == XML_STATUS_OK;
    if (!is_good && !file.has_failed) {
        report_syntax(&file, strict);
    }
    XML_ParserFree(file.parser);
    return is_good && !file.has_failed ? file.top : NULL;
}

/* Whether a file declares ISO-8859-1. An editor that saves it as UTF-8 leaves that declaration in place. */
static bool is_latin_file(const char* text) {
    const char* name = tw__starts_with(text, "<?xml") ? strstr(text, "8859-1") : NULL;
    bool is_latin = name && name < text + strcspn(text, ">") && !tw__is_digit(name[6]);
    for (; is_latin && *text; text++) {
        is_latin = !starts_utf8_character(text);
    }
    return is_latin;
}

const tw__xml_element* tw__xml_parse(tw_loader* loader, tw__source_file source) {
    if (!tw__loader_decode_text(loader, &source)) {
        return NULL;
    }
    const bool is_latin = is_latin_file(source.bytes);
    tw__buffer strict = {0};
    tw__xml_make_strict(source.bytes, is_latin, &strict);
    const bool is_whole = !strict.has_failed || tw__loader_out_of_memory(loader);
    const tw__xml_element* top = is_whole ? parse(loader, source.path, &strict, is_latin) : NULL;
    tw__buffer_free(&strict);
    return top;
}

const char* tw__xml_value(const tw__xml_element* element, const char* name) {
    const char* value = NULL;
    for (uint32_t i = 0; i < element->attribute_count; i++) {
        const tw__xml_attribute* attribute = &element->attributes[i];
        if (tw__is_same_name(attribute->name, name) && (!value || strcmp(attribute->name, name) == 0)) {
            value = attribute->value;
        }
    }
    return value;
}
