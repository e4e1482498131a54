/* Trees as they were written, before they are checked: what a builder holds, and what baked bytes decode to. Every text
 * is an offset into `texts`, where 0 is none. */
#ifndef TW_TREE_DOCUMENT_H
#define TW_TREE_DOCUMENT_H

#include "base/memory/map.h"
#include "tree/runtime.h"

typedef struct tw__spot {
    uint32_t file;
    uint32_t line;
    uint32_t column;
} tw__spot;

typedef struct tw__attribute {
    uint32_t name;
    uint32_t value;
} tw__attribute;

/* Each node comes before its children. */
typedef struct tw__written_node {
    tw__spot spot;
    uint32_t type;
    uint32_t parent;
    uint32_t depth; /* 0 for a root */
    uint32_t child_count;
    uint32_t first_attribute;
    uint32_t attribute_count;
} tw__written_node;

typedef struct tw__written_tree {
    tw__spot spot;
    uint32_t name;
    uint32_t root;
    uint32_t node_count;
    /* Worked out by a check. */
    uint32_t visit;
    uint32_t expanded_count;
    uint32_t expanded_depth;
} tw__written_tree;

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
    bool is_used; /* by the trees that the last check compiled */
} tw__declared_type;

typedef struct tw__declared_constant {
    uint32_t name;
    int32_t value;
} tw__declared_constant;

typedef struct tw__problem {
    tw__spot spot;
    uint32_t level;
    char message[TW_MESSAGE_SIZE];
} tw__problem;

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
    TW__ARRAY(tw__written_tree) trees;
    TW__ARRAY(tw__written_node) nodes;
    TW__ARRAY(tw__attribute) attributes;
    TW__ARRAY(tw__declared_type) types;
    TW__ARRAY(tw__declared_port) ports;
    TW__ARRAY(tw__declared_constant) constants;
    tw__map names;
    uint32_t main_tree;
    tw__spot main_spot;

    tw__spot spot;
    uint32_t open_tree; /* indexes, or TW__ABSENT */
    uint32_t open_node;

    TW__ARRAY(tw__problem) problems;
    uint64_t work; /* bytes that this check has compiled */
    uint32_t guess_count;
    uint32_t error_count;
    uint32_t warning_count;
    bool allows_unknown;
    bool mutes_warnings;
    bool ran_out_of_memory;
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
const char* tw__attribute_of(const tw_tree_builder* builder, const tw__written_node* node, const char* name);

/* Note a problem; the first two give false. What is unknown is only a warning if the check allows it. */
bool tw__builder_error(tw_tree_builder* builder, tw__spot spot, const char* format, ...) TW__PRINTF(3, 4);
bool tw__builder_unknown(tw_tree_builder* builder, tw__spot spot, const char* format, ...) TW__PRINTF(3, 4);
void tw__builder_warning(tw_tree_builder* builder, tw__spot spot, const char* format, ...) TW__PRINTF(3, 4);

/* Whether to weigh one more name as a hint: not for a problem that would not be kept, nor without end. */
bool tw__builder_may_guess(tw_tree_builder* builder);

/* Enclose a check. The end gives its result, and logs the first error. */
void tw__problems_begin(tw_tree_builder* builder, uint32_t flags);
tw_result tw__problems_end(tw_tree_builder* builder);

/* Checks one tree (null for the main one) and the subtrees that it uses, which it marks as visited. */
tw_result tw__builder_check_tree(tw_tree_builder* builder, const char* name, uint32_t* out_tree);

/* Checks only that a tree can be expanded: it has no cycle, and keeps the limits. */
void tw__builder_measure(tw_tree_builder* builder, uint32_t tree);

/* Checks a tree and appends its baked bytes. */
tw_result tw__builder_bake(tw_tree_builder* builder, const char* name, tw__bytes* bytes);

#endif
