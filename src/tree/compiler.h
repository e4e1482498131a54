/* Turns a written tree into a program. Offsets in the block count from the start of their part until it is linked. */
#ifndef TW_TREE_COMPILER_H
#define TW_TREE_COMPILER_H

#include "tree/types.h"
#include "tree/value.h"

/* The blackboard of the root, or of one use of a subtree. */
typedef struct tw__scope {
    uint32_t parent;
    uint32_t path; /* "Patrol/", which starts the names of its own entries */
    bool remaps_all;
} tw__scope;

/* A memo or an update node that depends on an input. */
typedef struct tw__dependency {
    uint32_t input;
    uint32_t dependent;
    bool is_watcher;
} tw__dependency;

/* A node, with indexes where it will have pointers. */
typedef struct tw__draft {
    tw__node node;
    uint32_t first_link;
    uint32_t custom; /* or TW__ABSENT */
    uint32_t quick_input;
} tw__draft;

typedef struct tw__compiler {
    tw_tree_builder* builder;
    tw__memory* memory;
    bool expands;     /* or else a SubTree is a leaf, which is enough to check a tree */
    bool has_stopped; /* by a limit or for lack of memory; what follows does nothing */
    uint64_t work;

    TW__ARRAY(tw__draft) drafts;
    TW__ARRAY(tw__link) links;
    TW__ARRAY(tw__input) inputs;
    TW__ARRAY(tw__instruction) instructions;
    TW__ARRAY(uint32_t) guards;
    TW__ARRAY(uint32_t) reads;
    TW__ARRAY(tw__dependency) dependencies;
    TW__ARRAY(tw__custom) customs;
    TW__ARRAY(tw__scope) scopes;
    tw__bytes texts;
    tw__map names; /* texts, keys within scopes, customs and paths */
    tw__map keys;  /* becomes the program's */
    uint32_t state_size;
    uint32_t answer_count;
    uint32_t memo_count;
    uint32_t alignment;
    uint32_t cell_count;
    uint64_t digest;

    /* The node at hand. */
    const tw__written_node* written;
    const char* type_name;
    uint32_t scope;
    uint32_t memo; /* 1 more than the memo that depends on what is read now, or 0 */
} tw__compiler;

/* Reports problems to the builder. With `out_program` it also links a good tree, with a copy of its baked bytes. */
void tw__compile(tw_tree_builder* builder, uint32_t tree, bool expands, const tw__bytes* baked,
                 const tw__program** out_program);
const tw__program* tw__link_program(tw__compiler* compiler, const tw__bytes* baked);

/* Stops the compiler unless the allocation went well, and gives the condition. */
bool tw__compiler_allocated(tw__compiler* compiler, bool condition);
#define TW__ADD(compiler, array, ...) \
    tw__compiler_allocated(compiler, TW__PUSH((compiler)->memory, &(compiler)->array, __VA_ARGS__))

/* Reports an error in the node at hand, after its type's name. Gives false. */
bool tw__node_error(tw__compiler* compiler, const char* format, ...) TW__PRINTF(2, 3);

/* What a port or an attribute counts for, besides its text. */
enum { TW__LINK_COST = 16 };

/* Counts bytes against the limit that keeps subtrees from multiplying them without end. */
bool tw__compiler_spend(tw__compiler* compiler, size_t bytes);

/* The offset of a text among the program's. */
uint32_t tw__compiler_text(tw__compiler* compiler, const char* text);

/* Folds something that the tree's meaning depends on into its digest. */
void tw__digest_number(tw__compiler* compiler, uint64_t number);
void tw__digest_real(tw__compiler* compiler, double number);

/* The input that a key means in the scope at hand, or TW__ABSENT after an error. */
uint32_t tw__resolve_key(tw__compiler* compiler, const char* key);

/* Refuses an input that trees may only read. */
bool tw__require_writable(tw__compiler* compiler, uint32_t input);

/* Makes the memo at hand depend on an input. */
void tw__note_read(tw__compiler* compiler, uint32_t input);

/* Takes the key out of "{key}", or `port` out of "{=}". False if the value is a literal. */
bool tw__key_in_braces(const char* value, const char* port, char key[TW_TEXT_SIZE]);

/* Makes the scope of the SubTree at hand from its attributes, and gives it. */
uint32_t tw__open_scope(tw__compiler* compiler, const char* tree_name);

/* Adds the links of the node at hand: its ports, and a declared type's reads or script. */
void tw__compile_links(tw__compiler* compiler, const tw__node_type* type, tw__draft* draft);

/* Gives the script's first instruction, or TW__ABSENT after an error. `where` names the attribute, for messages. */
uint32_t tw__compile_script(tw__compiler* compiler, const char* where, const char* text);

/* Makes a condition quick if its script only compares one of the agent's own entries with numbers. */
void tw__try_quick(const tw__compiler* compiler, uint32_t script, tw__draft* draft);

#endif
