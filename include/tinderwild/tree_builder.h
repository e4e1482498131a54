/* Making behavior trees. A builder collects trees, node by node or from XML (see tree_files.h), with the declarations
 * of your own node types. It then checks them, and bakes one into portable bytes or hands it to tw_tree_create.
 *
 * A builder belongs to a world, whose memory and error messages it uses and whose state it never changes. Its functions
 * count as writers of that world. Destroy it before the world. */
#ifndef TINDERWILD_TREE_BUILDER_H
#define TINDERWILD_TREE_BUILDER_H

#include "blackboard.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Limits. */
enum {
    TW_MAX_TREE_NODES = 32000,      /* in one tree, with its subtrees expanded */
    TW_MAX_TREE_DEPTH = 256,        /* likewise */
    TW_MAX_BUILDER_NODES = 1000000, /* in all the trees of a builder */
    TW_MAX_NODE_PORTS = 256,        /* of one type, and attributes of one node */
    TW_MAX_NODE_STATE = 4096,       /* bytes for each agent */
    TW_MAX_SCRIPT_SIZE = 65535      /* bytes of a script, or of any other attribute */
};

/* Holds trees and declarations until they are baked. */
typedef struct tw_tree_builder tw_tree_builder;

/* The kinds of node. */
enum {
    TW_NODE_ACTION,    /* a leaf that may run for many steps */
    TW_NODE_CONDITION, /* a leaf that answers at once, and changes nothing */
    TW_NODE_DECORATOR, /* has one child */
    TW_NODE_CONTROL,   /* has one or more children */
    TW_NODE_SUBTREE    /* declares the ports of the tree with this name */
};

/* Where a node type comes from. */
enum {
    TW_ORIGIN_STANDARD, /* built in, as in BehaviorTree.CPP 4 */
    TW_ORIGIN_EXTRA,    /* built in, beyond those: game nodes, senses and movement */
    TW_ORIGIN_DECLARED  /* yours */
};

/* Whether a node reads a port, writes it, or both. */
enum { TW_PORT_INPUT, TW_PORT_OUTPUT, TW_PORT_INOUT };

/* A node type of yours. tw_node_bind gives it code. With none, an action is a host action, and a condition is its
 * `script` or else the blackboard entry that is named like the type. */
typedef struct tw_node_type_def {
    uint32_t struct_size;
    uint32_t kind;       /* TW_NODE_ACTION (the default) and so on */
    uint32_t state_size; /* bytes that each node keeps for each agent, 0 (the default) to TW_MAX_NODE_STATE */
    uint32_t reserved;
    const char* name;    /* 1 to 63 bytes */
    const char* meaning; /* for editors; may be null, as may the rest */
    const char* reads;   /* the keys and ports that its code reads, as in "hp, target.stunned, world.alarm". A condition
                            that declares some is evaluated again only when one of them or of its ports has changed. */
    const char* script;  /* defines a condition with no code, as in "hp < 30" */
} tw_node_type_def;

/* A named input or output of a node type. */
typedef struct tw_port_def {
    uint32_t struct_size;
    uint32_t type;      /* TW_VALUE_*, default TW_VALUE_NONE for any */
    uint32_t direction; /* TW_PORT_*, default TW_PORT_INPUT */
    uint32_t reserved;
    const char* name;    /* 1 to 63 bytes */
    const char* initial; /* what a node that leaves it out gets: a literal or "{key}"; may be null */
    const char* meaning; /* for editors; may be null */
} tw_port_def;

/* A node type that a builder knows. */
typedef struct tw_node_type_info {
    char name[TW_NAME_SIZE];
    char meaning[TW_TEXT_SIZE];
    uint32_t kind;   /* TW_NODE_ACTION and so on */
    uint32_t origin; /* TW_ORIGIN_STANDARD and so on */
    uint32_t port_count;
    uint32_t reserved;
} tw_node_type_info;

/* A port of such a type. */
typedef struct tw_port_info {
    char name[TW_NAME_SIZE];
    char initial[TW_TEXT_SIZE]; /* empty if it has no default */
    char meaning[TW_TEXT_SIZE];
    uint32_t type;      /* TW_VALUE_* */
    uint32_t direction; /* TW_PORT_* */
} tw_port_info;

/* A tree that a builder holds. */
typedef struct tw_built_tree {
    char name[TW_TEXT_SIZE];
    uint32_t node_count; /* as written: a SubTree counts as one */
    uint32_t reserved;
} tw_built_tree;

/* Something that tw_tree_builder_check found, at the place that tw_tree_builder_set_place gave. */
typedef struct tw_tree_problem {
    char file[2 * TW_MESSAGE_SIZE];
    char message[TW_MESSAGE_SIZE];
    uint32_t line;
    uint32_t column;
    uint32_t level; /* TW_LOG_ERROR or TW_LOG_WARNING */
    uint32_t reserved;
} tw_tree_problem;

/* The bits of a check's `flags`. */
enum { TW_TREE_ALLOW_UNKNOWN = 1 /* unknown types, unknown ports and missing subtrees are only warnings */ };

/* Fill a struct with its defaults. */
TW_API tw_result tw_node_type_def_init(tw_node_type_def* def, uint32_t size);
TW_API tw_result tw_port_def_init(tw_port_def* def, uint32_t size);

/* Create an empty builder, and free one. Null is ignored. */
TW_API tw_result tw_tree_builder_create(tw_world* world, tw_tree_builder** out_builder);
TW_API void tw_tree_builder_destroy(tw_tree_builder* builder);

/* Copies the message of the last call that failed on the builder's world. */
TW_API tw_result tw_tree_builder_get_error(const tw_tree_builder* builder, tw_error* error);

/* Calls tw_world_set_quiet on the builder's world, for a reader of files that reports errors with their places. */
TW_API tw_result tw_tree_builder_set_quiet(tw_tree_builder* builder, uint32_t is_quiet, uint32_t* out_was_quiet);

/* Declares a node type, at any time before the check. It replaces an earlier one of that name with its ports, and
 * hides a built-in one that is not standard. */
TW_API tw_result tw_tree_builder_declare(tw_tree_builder* builder, const tw_node_type_def* def);

/* Adds a port to a declared type, or replaces the one of that name. */
TW_API tw_result tw_tree_builder_declare_port(tw_tree_builder* builder, const char* type, const tw_port_def* def);

/* Names an integer for scripts, ports and Switch cases, as an enum does. The name is letters, digits and _. */
TW_API tw_result tw_tree_builder_declare_constant(tw_tree_builder* builder, const char* name, int32_t value);

/* Says where in a file the next tree or node stands, for messages. Places are not baked. */
TW_API tw_result tw_tree_builder_set_place(tw_tree_builder* builder, const char* file, uint32_t line, uint32_t column);

/* Starts a tree, whose name has at most 255 bytes, and ends any open nodes. It replaces an earlier one of that name. */
TW_API tw_result tw_tree_builder_begin_tree(tw_tree_builder* builder, const char* name);

/* Opens a node, as the root or as the next child of the open one. A subtree is the type "SubTree" with an "ID". */
TW_API tw_result tw_tree_builder_begin_node(tw_tree_builder* builder, const char* type);

/* Gives the node just opened an attribute, as XML does: a port, "name", or a script such as "_skipIf". */
TW_API tw_result tw_tree_builder_set_attribute(tw_tree_builder* builder, const char* name, const char* value);

/* Closes the open node. */
TW_API tw_result tw_tree_builder_end_node(tw_tree_builder* builder);

/* Names the tree to bake where the caller names none. Without it, that is the only tree. */
TW_API tw_result tw_tree_builder_set_main(tw_tree_builder* builder, const char* name);

/* Checks every tree. `flags` is 0 or TW_TREE_ALLOW_UNKNOWN. Any error gives TW_ERROR_DATA, with the first one as its
 * message. The first 100 errors and 1,000 warnings can then be read. */
TW_API tw_result tw_tree_builder_check(tw_tree_builder* builder, uint32_t flags);

/* Lists what the last check, bake, tw_tree_create or tw_tree_replace found. */
TW_API tw_result tw_tree_builder_read_problems(const tw_tree_builder* builder, uint32_t first, uint32_t capacity,
                                               tw_tree_problem* problems, uint32_t problem_size, uint32_t* out_count);

/* Checks one tree (null for the main one) with the subtrees that it uses, and writes it as versioned, checksummed bytes
 * for tw_tree_create_baked. With a null buffer it only gives their size. */
TW_API tw_result tw_tree_builder_bake(tw_tree_builder* builder, const char* tree, void* bytes, uint64_t capacity,
                                      uint64_t* out_size);

/* List the trees, the node types (built-in ones first), and the ports of a type. */
TW_API tw_result tw_tree_builder_list_trees(const tw_tree_builder* builder, uint32_t first, uint32_t capacity,
                                            tw_built_tree* trees, uint32_t tree_size, uint32_t* out_count);
TW_API tw_result tw_tree_builder_list_types(const tw_tree_builder* builder, uint32_t first, uint32_t capacity,
                                            tw_node_type_info* types, uint32_t type_size, uint32_t* out_count);
TW_API tw_result tw_tree_builder_list_ports(const tw_tree_builder* builder, const char* type, uint32_t first,
                                            uint32_t capacity, tw_port_info* ports, uint32_t port_size,
                                            uint32_t* out_count);

/* Finds a node type as a tree would: by its exact name, else in any letter case. If there is none, the result is
 * TW_ERROR_NO_MATCH. */
TW_API tw_result tw_tree_builder_find_type(const tw_tree_builder* builder, const char* name, tw_node_type_info* info,
                                           uint32_t size);

#ifdef __cplusplus
}
#endif
#endif
