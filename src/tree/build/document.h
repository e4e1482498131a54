/* Trees as they were written, before they are checked: what a builder holds, and what baked bytes decode to. Every text
 * is an offset into `texts`, where 0 is none. */
#ifndef TW_TREE_BUILD_DOCUMENT_H
#define TW_TREE_BUILD_DOCUMENT_H

#include "base/memory/map.h"
#include "tree/blackboard/library.h"

typedef struct tw__source_location {
    uint32_t file;
    uint32_t line;
    uint32_t column;
} tw__source_location;

typedef struct tw__node_attribute {
    uint32_t name;
    uint32_t value;
} tw__node_attribute;

/* Each node comes before its children. */
typedef struct tw__source_node {
    tw__source_location source;
    uint32_t type;
    uint32_t parent;
    uint32_t depth; /* 0 for a root */
    uint32_t child_count;
    uint32_t first_attribute;
    uint32_t attribute_count;
} tw__source_node;

typedef struct tw__source_tree {
    tw__source_location source;
    uint32_t name;
    uint32_t root;
    uint32_t node_count;
    /* Worked out by a check. */
    uint32_t visit;
    uint32_t expanded_count;
    uint32_t expanded_depth;
} tw__source_tree;

typedef struct tw__declared_port {
    uint32_t name;
    uint32_t initial;
    uint32_t meaning;
    uint32_t type;
    uint32_t direction;
} tw__declared_port;

typedef struct tw__declared_type {
    uint32_t name;
    uint32_t meaning;
    uint32_t reads;
    uint32_t script;
    uint32_t kind;
    uint32_t state_size;
    uint32_t first_port;
    uint32_t port_count;
    bool is_used;    /* by the trees that the last check compiled */
    bool has_warned; /* in that check */
} tw__declared_type;

typedef struct tw__declared_constant {
    uint32_t name;
    int32_t value;
} tw__declared_constant;

typedef struct tw__tree_problem {
    tw__source_location source;
    uint32_t level;
    char message[TW_MESSAGE_SIZE];
} tw__tree_problem;

typedef enum tw__namespace {
    TW__TREE_NAMES,
    TW__TYPE_NAMES,
    TW__TYPE_NAMES_ANY_CASE,
    TW__SUBTREE_MODELS,
    TW__LAST_DECLARED, /* a type or a subtree's model */
    TW__CONSTANT_NAMES
} tw__namespace;

struct tw_tree_builder {
    tw_world* world;
    tw__bytes texts;
    TW__ARRAY(tw__source_tree) trees;
    TW__ARRAY(tw__source_node) nodes;
    TW__ARRAY(tw__node_attribute) attributes;
    TW__ARRAY(tw__declared_type) types;
    TW__ARRAY(tw__declared_port) ports;
    TW__ARRAY(tw__declared_constant) constants;
    tw__map names;
    uint32_t main_tree;
    tw__source_location main_source;

    tw__source_location source;
    uint32_t open_tree; /* indexes, or TW__ABSENT */
    uint32_t open_node;

    TW__ARRAY(tw__tree_problem) problems;
    uint64_t work; /* bytes that this check has compiled */
    uint32_t suggestion_count;
    uint32_t error_count;
    uint32_t warning_count;
    bool allows_unknown;
    bool mutes_warnings;
    bool ran_out_of_memory;
    bool warns_of_bare_conditions;
    /* Format 1 took the first `ID` and `name` in any letter case. Its snapshots depend on the slots that this gave. */
    bool is_format_1;
};

static inline const char* tw__builder_text(const tw_tree_builder* builder, uint32_t text) {
    return (const char*)builder->texts.items + text;
}

/* An index in the array that the namespace stands for, or TW__ABSENT. */
uint32_t tw__builder_find(const tw_tree_builder* builder, tw__namespace space, const char* name);
uint64_t tw__name_key(tw__namespace space, const char* name);

/* Keeps a text, which may be null, of at most `limit` bytes. `what` names it in a message. */
tw_result tw__builder_keep(tw_tree_builder* builder, const char* text, size_t limit, const char* what, uint32_t* out);

/* The value of the attribute with this name in any letter case, or null. */
const char* tw__attribute_of(const tw_tree_builder* builder, const tw__source_node* node, const char* name);

/* The ID of a SubTree, or null. Beside an `ID`, an `id` is a port. */
const char* tw__subtree_id(const tw_tree_builder* builder, const tw__source_node* node);

/* A node's own name, or null. `Name` serves too, unless it can be a port. */
const char* tw__node_name(const tw_tree_builder* builder, const tw__source_node* node, bool may_be_port);

/* These record a problem, and the first two return false. An unknown name is only a warning if the check allows that.
 */
bool tw__builder_error(tw_tree_builder* builder, tw__source_location source, const char* format, ...) TW__PRINTF(3, 4);
bool tw__builder_unknown(tw_tree_builder* builder, tw__source_location source, const char* format, ...)
    TW__PRINTF(3, 4);
void tw__builder_warning(tw_tree_builder* builder, tw__source_location source, const char* format, ...)
    TW__PRINTF(3, 4);

/* Whether to compare one more name for a "did you mean" hint. Hints stop when problems are dropped or work runs out. */
bool tw__builder_may_suggest(tw_tree_builder* builder);

/* Call these before and after a check. The second returns its result and logs the first error. */
void tw__problems_begin(tw_tree_builder* builder, uint32_t flags);
tw_result tw__problems_end(tw_tree_builder* builder);

#endif
