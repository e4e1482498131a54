/* Turns a written tree into a program. Offsets in the block count from the start of their part until it is linked. */
#ifndef TW_TREE_COMPILE_COMPILER_H
#define TW_TREE_COMPILE_COMPILER_H

#include "tree/blackboard/value.h"
#include "tree/build/types.h"

/* A memo or an update node that depends on an input. */
typedef struct tw__dependency {
    uint32_t input;
    uint32_t dependent;
    bool is_watcher;
} tw__dependency;

/* A node, with indexes where it will have pointers. */
typedef struct tw__draft_node {
    tw__tree_node node;
    uint32_t first_link;
    uint32_t custom; /* or TW__ABSENT */
    uint32_t tested_input;
} tw__draft_node;

typedef struct tw__compiler {
    tw_tree_builder* builder;
    tw__memory* memory;
    bool expands;     /* if false, a SubTree is compiled as a leaf, which is enough to check a tree */
    bool has_stopped; /* by a limit or for lack of memory; what follows does nothing */
    uint64_t work;

    TW__ARRAY(tw__draft_node) drafts;
    TW__ARRAY(tw__port_link) links;
    TW__ARRAY(tw__tree_input) inputs;
    TW__ARRAY(tw__instruction) instructions;
    TW__ARRAY(uint32_t) guards;
    TW__ARRAY(uint32_t) reads;
    TW__ARRAY(tw__dependency) dependencies;
    TW__ARRAY(tw__custom_node) customs;
    TW__ARRAY(tw__scope) scopes;
    tw__bytes texts;
    tw__map names; /* texts, customs and paths */
    tw__map keys;  /* becomes the program's */
    uint32_t state_size;
    uint32_t answer_count;
    uint32_t memo_count;
    uint32_t alignment;
    uint32_t slot_count;
    uint32_t variant_count;
    bool was_baked; /* so it was accepted once, perhaps by a release with fewer checks */
    uint64_t digest;

    /* The current node. */
    const tw__source_node* written;
    const char* type_name;
    uint32_t scope;
    uint32_t memo; /* 1 more than the memo that depends on what is read now, or 0 */
} tw__compiler;

/* Reports problems to the builder. With `out_program` it also links a good tree, with a copy of its baked bytes. */
void tw__compile(tw_tree_builder* builder, uint32_t tree, bool expands, const tw__bytes* baked,
                 const tw__program** out_program);
const tw__program* tw__link_program(tw__compiler* compiler, const tw__bytes* baked);

/* Stops the compiler if an allocation failed. Returns `condition`. */
bool tw__compiler_allocated(tw__compiler* compiler, bool condition);
#define TW__ADD(compiler, array, ...) \
    tw__compiler_allocated(compiler, TW__PUSH((compiler)->memory, &(compiler)->array, __VA_ARGS__))

/* Reports an error in the current node, after its type's name. Gives false. */
bool tw__node_error(tw__compiler* compiler, const char* format, ...) TW__PRINTF(2, 3);

/* What a port or an attribute counts for, besides its text. */
enum { TW__PORT_COST = 16 };

/* Counts bytes against a budget, so that nested subtrees cannot expand exponentially. */
bool tw__compiler_spend(tw__compiler* compiler, size_t bytes);

/* The offset of a text among the program's. */
uint32_t tw__compiler_text(tw__compiler* compiler, const char* text);

/* Folds something that the tree's meaning depends on into its digest. */
void tw__digest_number(tw__compiler* compiler, uint64_t number);
void tw__digest_real(tw__compiler* compiler, double number);

/* The input that a key means in the current scope, or TW__ABSENT after an error. */
uint32_t tw__resolve_key(tw__compiler* compiler, const char* key);

/* Refuses an input that trees may only read. */
bool tw__require_writable(tw__compiler* compiler, uint32_t input);

/* Makes the current memo depend on an input. */
void tw__note_read(tw__compiler* compiler, uint32_t input);

/* Takes the key out of "{key}", or `port` out of "{=}". False if the value is a literal. */
bool tw__key_in_braces(const char* value, const char* port, char key[TW_TEXT_SIZE]);

/* Makes the scope of the current SubTree from its attributes, and gives it. */
uint32_t tw__open_scope(tw__compiler* compiler, const char* tree_name);

/* Adds the links of the current node: its ports, and a declared type's reads or script. */
void tw__compile_port_links(tw__compiler* compiler, const tw__node_type* type, tw__draft_node* draft);

/* Gives the script's first instruction, or TW__ABSENT after an error. `where` names the attribute, for messages. */
uint32_t tw__compile_script(tw__compiler* compiler, const char* where, const char* text);

/* Turns a condition into a range test if its script only compares one of the agent's own entries with numbers. */
void tw__try_range_test(const tw__compiler* compiler, uint32_t script, tw__draft_node* draft);

/* Checks one tree (null for the main one) and the subtrees that it uses, which it marks as visited. */
tw_result tw__builder_check_tree(tw_tree_builder* builder, const char* name, uint32_t* out_tree);

/* Checks only that a tree can be expanded: it has no cycle, and keeps the limits. */
void tw__builder_measure(tw_tree_builder* builder, uint32_t tree);

#endif
