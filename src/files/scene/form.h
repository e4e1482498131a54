/* The grammar of a scene. A form lists the keys that one kind of map may have: the rows of the core's tables, and the
 * keys that only scenes know. The reader, its messages, the JSON Schema and the reference page all come from forms. */
#ifndef TW_FILES_SCENE_FORM_H
#define TW_FILES_SCENE_FORM_H

#include "files/loader/support.h"

#include <tinderwild/params.h>

enum { TW__MAX_FORMS = 64, TW__MAX_FORM_KEYS = 160 };

/* The types of a key, beside TW_PARAM_*. */
enum {
    TW__KEY_PATH = 64,
    TW__KEY_TEXTS,   /* a text, or a list of them */
    TW__KEY_NAMES,   /* the name of an object of the table `refers`, or a list of them */
    TW__KEY_POINTS,  /* a list of points, each of `count` numbers */
    TW__KEY_COLORS,  /* a map from colors to materials */
    TW__KEY_VALUES,  /* a map from blackboard keys to values */
    TW__KEY_FORM,    /* a map of the form `refers` */
    TW__KEY_LIST,    /* a list of such maps */
    TW__KEY_OBJECTS, /* such maps, by name or in a list, each an object of the table of the same name */
};

/* The flags of a key, beside TW_PARAM_*. */
enum {
    TW__KEY_CORNERS = 1 << 16, /* the numbers are written as two corners */
    TW__KEY_AT_START = 1 << 17 /* the timeline does it another way */
};

/* In a form no text is null but `table`, `row` and `initial`. */
typedef struct tw__key {
    const char* name; /* a dot nests it */
    uint32_t type;
    const char* meaning;
    const char* unit;
    const char* choices;
    const char* refers;
    const char* table; /* of the row that it sets, if it is one */
    const char* row;
    const char* initial; /* the default of a key that is no row, as in a file */
    double minimum;
    double maximum;
    uint32_t flags;
    uint32_t count;
} tw__key;

typedef struct tw__form {
    const char* name;
    const char* meaning;
    const char* section; /* the key that holds it in a scene, if it has one */
    const tw__key* keys;
    uint32_t key_count;
    uint32_t index;      /* in its grammar */
    tw_table_info table; /* the table of the same name; zeroed if there is none */
} tw__form;

/* The forms of objects come in an order in which they can be created. */
typedef struct tw__grammar {
    tw__form forms[TW__MAX_FORMS];
    uint32_t form_count;
} tw__grammar;

/* False when memory runs out. */
bool tw__grammar_build(tw__arena* arena, tw__grammar* grammar);

/* Each gives null if there is none. */
const tw__form* tw__form_named(const tw__grammar* grammar, const char* name);
const tw__key* tw__form_key(const tw__form* form, const char* name);

/* A list of keys that ends with a zeroed one, and the form that they belong to. */
typedef struct tw__own_keys {
    const char* form;
    const tw__key* keys;
} tw__own_keys;

/* The keys that only scenes know. The list ends with a zeroed item, and a form may come more than once. */
extern const tw__own_keys tw__scene_keys[];
extern const tw__key tw__shape_keys[];
extern const tw__key tw__group_keys[];

/* The core's tables, one at a time. False past the last. */
bool tw__table_at(uint32_t index, tw_table_info* table);

typedef struct tw__row_list {
    tw_param_info items[TW__MAX_FORM_KEYS];
    const tw_param_info* end;
} tw__row_list;

void tw__list_rows(const char* table, tw__row_list* rows);

/* The row that gives an object of a form its place, and the one that gives its heading. Null if there is none. */
const tw__key* tw__place_row(const tw__form* form);
const tw__key* tw__heading_row(const tw__form* form);

/* Whether a table's objects can be destroyed. The others last as long as their world. */
bool tw__is_removable(const char* table);

/* Whether a key is a position in space, which [x, z] puts on the terrain. */
bool tw__key_is_position(const tw__key* key);

/* Whether a key is a color, which "#rrggbb" also gives. */
bool tw__key_is_color(const tw__key* key);

/* Whether a key is a quaternion, which one angle about the upright also gives. */
bool tw__key_is_rotation(const tw__key* key);

/* A number of a key as files have it, which for an angle is in degrees. */
double tw__key_to_file(const tw__key* key, double number);
double tw__key_from_file(const tw__key* key, double number);
const char* tw__key_file_unit(const tw__key* key);

#endif
