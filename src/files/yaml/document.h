/* A YAML file as a tree of nodes that know their places. Nodes last as long as the loader's sources. */
#ifndef TW_FILES_YAML_DOCUMENT_H
#define TW_FILES_YAML_DOCUMENT_H

#include "files/loader/loader.h"

enum {
    TW__MAX_DOCUMENT_SIZE = 64 << 20,
    TW__MAX_DOCUMENT_DEPTH = 32,
    TW__MAX_DOCUMENT_VALUES = 4000000, /* with every alias written out */
    TW__MAX_SCALAR_SIZE = 2048
};

typedef enum tw__yaml_kind { TW__YAML_EMPTY, TW__YAML_SCALAR, TW__YAML_LIST, TW__YAML_MAP } tw__yaml_kind;

typedef enum tw__yaml_tag {
    TW__YAML_UNTAGGED,
    TW__YAML_TEXT,
    TW__YAML_REAL,
    TW__YAML_INTEGER,
    TW__YAML_TRUTH,
    TW__YAML_NULL,
    TW__YAML_MERGE
} tw__yaml_tag;

/* An alias is a node of its own, which shares the items of its anchor. A map has what `<<` merges, and not that key. */
typedef struct tw__yaml {
    tw__location place;
    const char* text;        /* of a scalar; "" for the others */
    struct tw__yaml** items; /* of a list, or a map's values */
    struct tw__yaml** keys;  /* of a map, each a scalar that no other repeats */
    uint32_t count;
    uint32_t own_count; /* a map's first entries, which were not merged into it */
    uint32_t weight;    /* of nodes here and below */
    uint32_t start;     /* in characters from the start of the file, and past any anchor if it is a list or a map */
    uint32_t end;
    uint8_t kind;
    uint8_t tag; /* of a scalar */
    uint8_t height;
    bool is_flow;
    bool is_quoted;      /* or tagged as a text */
    bool has_exact_keys; /* letter case matters in them */
    bool is_alias;
    bool has_anchor;
} tw__yaml;

/* Parses UTF-8. Null, with the error reported, if it is malformed; a repeated key is reported and left out. */
tw__yaml* tw__yaml_parse(tw_loader* loader, const tw__source_file* source);

/* The tree with an assignment such as "flocks.fish.count=5" made, which leaves `root` as it was. A bad one is reported
 * and changes nothing. */
tw__yaml* tw__yaml_override(tw_loader* loader, tw__yaml* root, const char* text);

/* Whether letter case matters in the keys of the map under a key, as it does in a blackboard. */
bool tw__yaml_has_exact_keys(const char* key);

/* The place of a key in a map, or the map's count if it has none. */
uint32_t tw__yaml_find(const tw__yaml* map, const char* key);

/* "a list", "a map", "empty" or the start of the text in quotes, for messages. */
typedef struct tw__yaml_summary {
    char text[72];
} tw__yaml_summary;
tw__yaml_summary tw__yaml_describe(const tw__yaml* node);

#endif
