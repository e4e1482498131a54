/* A compiled tree, which all its agents and all checkpoints share. It is never saved: a snapshot holds the baked bytes
 * and compiles them again.
 *
 * Each agent has one block:   header | a status for each node | state of nodes | answers | memos | slots of entries
 *
 * Statuses, state and slots are simulation state. A snapshot stores the first two byte for byte, so the size and
 * meaning of each node's state are part of its format. An answer is a pre-condition's last result, kept to explain why
 * the agent switched. A memo is a byte that holds a cached result, or only records that a node has read its inputs. A
 * change to an input zeroes the memos that depend on it, and wakes the agent if any was set. */
#ifndef TW_TREE_BLACKBOARD_PROGRAM_H
#define TW_TREE_BLACKBOARD_PROGRAM_H

#include "base/memory/map.h"
#include "tree/blackboard/library.h"

typedef struct tw__tick_context tw__tick_context;
typedef struct tw__tree_node tw__tree_node;

typedef uint32_t tw__tick_fn(tw__tick_context* context, const tw__tree_node* node);
typedef void tw__halt_fn(tw__tick_context* context, const tw__tree_node* node);

/* The start of a block. None of it is hashed. */
typedef struct tw__block_header {
    uint32_t agent;
    uint16_t watched; /* outside inputs read since they last changed */
    uint16_t changed; /* those of them that changed since the last tick */
    uint32_t reason_step;
    uint16_t reason_node;
    uint16_t reason; /* TW_REASON_* in the top two bits, and below them 1 more than the input */
} tw__block_header;

/* One entry, in bytes so that it packs tightly. A vector, a text or a queue is a range of its store's heap. */
typedef struct tw__entry_slot {
    uint8_t payload[8];
    uint8_t changed_step[4];
    uint8_t type;
} tw__entry_slot;

enum { TW__REASON_SHIFT = 14 };

/* One more than the input, or 0. */
static inline uint32_t tw__reason_input(const tw__block_header* header) {
    return header->reason & ((1U << TW__REASON_SHIFT) - 1);
}

enum { TW__MEMO_WATCHING = TW_STATUS_RUNNING, TW__MEMO_ERROR = TW_STATUS_HALTED };

typedef enum tw__input_kind {
    TW__INPUT_OWN_ENTRY,
    TW__INPUT_TARGET_ENTRY,
    TW__INPUT_SHARED_ENTRY,
    TW__INPUT_FACT,
    TW__INPUT_OUTSIDE /* the first TW__OUTSIDE_INPUTS of a program */
} tw__input_kind;

/* A range in one of a program's arrays. */
typedef struct tw__program_range {
    uint32_t first;
    uint32_t count;
} tw__program_range;

/* Anything that a tree reads or writes by name. */
typedef struct tw__tree_input {
    uint64_t hash; /* of the key, without "target." or "world." */
    const tw__fact* fact;
    tw__program_range memos;    /* in `dependents`: offsets in the block */
    tw__program_range watchers; /* in `dependents`: update nodes, which see every write */
    uint32_t name;
    uint32_t slot;       /* an own entry's offset in the block */
    uint32_t slot_index; /* the same among the slots */
    uint32_t initial;    /* the text that a subtree's own entry starts with, or 0 */
    uint32_t scope;      /* 0 at the root, and otherwise a subtree's */
    uint8_t kind;
    uint8_t port_type; /* of the first typed port on it */
} tw__tree_input;

typedef enum tw__port_link_form { TW__UNSET, TW__LITERAL, TW__ENTRY, TW__SCRIPT, TW__INDIRECT } tw__port_link_form;

/* What one port of one node is linked to: a literal, an entry, a script, or the entry whose key another entry holds.
 * A declared type's `reads` follow its ports. */
typedef struct tw__port_link {
    double numbers[3]; /* of a literal number or vector */
    uint32_t name;
    uint32_t target; /* a literal's text, an input, or a script's first instruction */
    uint16_t scope;  /* in which a key that is read from an entry is looked up */
    uint8_t form;
    uint8_t type; /* the port's */
    uint8_t direction;
} tw__port_link;

typedef struct tw__instruction {
    double number;
    uint32_t operand; /* an input, a text, a place to jump to, a comparison or a number's type */
    uint32_t code;
} tw__instruction;

enum {
    TW__FAILURE_IF,
    TW__SUCCESS_IF,
    TW__SKIP_IF,
    TW__WHILE,
    TW__ON_SUCCESS,
    TW__ON_FAILURE,
    TW__POST,
    TW__ON_HALTED,
    TW__GUARD_COUNT
};

/* Types of the ports of standard nodes, beyond TW_VALUE_*. */
enum {
    TW__PORT_SCRIPT = 16,
    TW__PORT_STATUS,
    TW__PORT_KEY,       /* the key to write, or in braces an entry that holds it */
    TW__PORT_LOCAL_KEY, /* the same, but nothing if it is another blackboard's */
    TW__PORT_WATCHED_KEY
};

enum {
    TW__IS_CONDITION = 1,
    TW__IS_ACTION = 2,
    TW__IS_MEMORYLESS = 4, /* it ticks the same way whether or not it was running */
    TW__IS_RANGE_TEST = 8, /* a condition that only asks whether a number lies in a range */
    TW__IS_CACHED = 16     /* a condition in C that has declared what it reads */
};

/* How a kind of node runs. */
typedef struct tw__node_logic {
    tw__tick_fn* tick;
    tw__halt_fn* halt; /* optional: drops its progress, before its children are halted */
    /* Optional: whether state from a snapshot is sound, and what is wrong with a node's literals, or null. */
    bool (*is_valid)(const uint8_t* state, const tw__tree_node* node);
    const char* (*check)(const tw__tree_node* node, const tw__port_link* links, const char* texts);
    /* Optional, for state that refers to children: copies it to the node's place in an edited tree. `successors` gives
     * the new index of each old node, or TW__ABSENT. */
    void (*migrate)(const uint8_t* old_block, const tw__tree_node* old, const uint32_t* successors, uint8_t* state,
                    const tw__tree_node* node);
    uint32_t state_size;
    uint32_t state_per_child;
    uint32_t flags;
    bool has_child_list; /* no child has a role of its own, so an edit may add, remove and reorder them */
    bool resets_on_halt; /* a halt zeroes its state */
} tw__node_logic;

/* A declared type. The hooks are a cache of the host's bindings. */
typedef struct tw__custom_node {
    tw_node_tick_fn* tick;
    tw_node_halt_fn* halt;
    void* user;
    uint32_t name;
    uint32_t state_size;
} tw__custom_node;

/* Each node comes before its children, so the first child is the next node and a sibling lies `size` further on. */
struct tw__tree_node {
    tw__tick_fn* tick; /* its logic's, or the one that wraps that in pre- and post-conditions */
    double low;        /* a range test's bounds, its slot, and its results outside and inside the range */
    double high;
    union {
        uint32_t slot;
        uint32_t answer; /* a Precondition's own */
    };
    uint8_t results[2];
    uint8_t flags;
    uint8_t variant; /* tells apart the types that share a logic */
    uint32_t memo;   /* offsets in the block; 0 if it has none */
    uint32_t state;
    uint16_t status;
    uint16_t size;
    uint16_t child_count;
    uint16_t index;

    const tw__node_logic* logic;
    const tw__leaf_type* leaf;
    tw__custom_node* custom;
    const tw__port_link* links;
    uint16_t link_count;
    uint16_t state_size;
    uint32_t guards;     /* 1 more than the first of its TW__GUARD_COUNT in `guards`, or 0 */
    uint32_t guard_memo; /* the first of a memo and of an answer for each pre-condition */
    uint32_t guard_answer;
    tw__program_range reads;
    uint32_t digest; /* of its type, name, ports and scripts, but not its children */
    uint32_t type_name;
    uint32_t name;
    uint16_t inputs; /* the outside ones that its code reads */
    uint16_t parent;
    uint16_t depth;
    uint16_t rank;   /* among its siblings */
    uint16_t action; /* among the declared actions */
    uint8_t kind;
    bool has_warned;
};

_Static_assert(sizeof(tw__tree_node) <= 128, "stepping from a node to its sibling should take only a shift");

typedef struct tw__script_constant {
    uint64_t hash;
    double value;
} tw__script_constant;

/* The blackboard of the root, or of one use of a subtree. */
typedef struct tw__scope {
    uint32_t parent;
    uint32_t path; /* "Patrol/", which starts the names of its own entries */
    bool remaps_all;
} tw__scope;

typedef struct tw__program {
    tw__tree_node* nodes;
    const tw__tree_input* inputs;
    const tw__instruction* instructions;
    const uint32_t* guards;         /* first instructions, or TW__ABSENT */
    const uint32_t* dependents;     /* see tw__tree_input */
    const uint32_t* reads;          /* inputs, node by node */
    const uint32_t* own_inputs;     /* the input of each slot */
    const uint32_t* foreign_inputs; /* see `shared_inputs` and `target_inputs` */
    const tw__scope* scopes;
    const tw__script_constant* constants;
    tw__custom_node* customs;
    const char* texts;
    const uint8_t* baked;
    tw__map keys;                    /* an input by tw__input_key, and by tw__scoped_key */
    uint64_t digest;                 /* a hash of the tree's behavior, whatever its spelling */
    tw__program_range shared_inputs; /* in `foreign_inputs` */
    tw__program_range target_inputs;
    uint32_t node_count;
    uint32_t action_count; /* declared actions */
    uint32_t input_count;
    uint32_t slot_count;
    uint32_t constant_count;
    uint32_t custom_count;
    uint32_t baked_size;
    uint32_t initial_bytes; /* of heap that the first values of its entries can take */
    uint32_t answers_offset;
    uint32_t memos_offset;
    uint32_t memo_count;
    uint32_t slots_offset;
    uint32_t shared_seen; /* offset of the shared clock's value at the last sync, or 0 if it reads no shared entry */
    uint32_t alignment;
    uint32_t outside_inputs;
    uint32_t target_filter;     /* the tw__key_bit of each key that it reads from its target */
    uint32_t target_collisions; /* the bits that stand for more than one of those keys */
} tw__program;

static inline uint64_t tw__input_key(tw__input_kind kind, uint64_t hash) {
    return hash + kind;
}

/* A filter has one of 31 bits for each key. The last bit says that an update node watches one of them. */
#define TW__FILTER_UPDATES (1U << 31)

static inline uint32_t tw__key_bit(uint64_t hash) {
    return 1U << (uint32_t)hash % 31;
}

/* Null if the program does not name the key. */
const tw__tree_input* tw__find_input(const tw__program* program, tw__input_kind kind, uint64_t hash);

/* Names a key as it is written within a scope. */
uint64_t tw__scoped_key(uint32_t scope, const char* key);

/* Follows a key up through the scopes that remap it. Returns its input, or TW__ABSENT if there is none yet; `scope` is
 * then the one that owns the key. */
uint32_t tw__follow_remapping(const tw__map* keys, const tw__scope* scopes, uint32_t* scope, const char* key);

/* The full name of a scope's own entry. */
void tw__scoped_name(char name[TW_TEXT_SIZE], const char* path, const char* key);

#endif
