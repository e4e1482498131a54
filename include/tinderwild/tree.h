/* Behavior trees. A tree is compiled once and shared by all the agents that name it in their definition. Each of those
 * has a small block of state, is ticked at most once a step, and sleeps while a tick would change nothing. */
#ifndef TINDERWILD_TREE_H
#define TINDERWILD_TREE_H

#include "tree_builder.h"
#include "tree_node.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In one world. */
enum { TW_MAX_TREES = 4096 };

/* Table "tree". One made by tw_object_create has no nodes until it is replaced. */
typedef struct tw_tree_def {
    uint32_t struct_size;
    char name[TW_NAME_SIZE]; /* unique among trees; may be empty */
} tw_tree_def;

/* Table "tree_settings". None of it changes a result or the hash. */
typedef struct tw_tree_settings {
    uint32_t struct_size;
    uint32_t caching; /* 1 (the default) keeps the results of conditions and lets agents sleep; 0 does neither */
} tw_tree_settings;

/* The sizes of a tree. */
typedef struct tw_tree_info {
    uint32_t node_count;  /* with its subtrees expanded */
    uint32_t agent_count; /* that run it */
    uint32_t agent_bytes; /* of tree and blackboard state for each, without vectors, texts, queues and keys that it does
                             not name */
    uint32_t reserved;
} tw_tree_info;

/* Nodes are numbered from 0 at the root, each before its children. */
typedef struct tw_node_info {
    char type[TW_NAME_SIZE];
    char name[TW_NAME_SIZE]; /* its own, or else its type or its subtree's */
    uint32_t kind;           /* TW_NODE_ACTION and so on */
    uint32_t parent;         /* 0 for the root too */
    uint32_t depth;          /* 0 for the root */
    uint32_t child_count;
} tw_node_info;

/* Why an agent last started or halted an action. It is saved, but not hashed. */
enum {
    TW_REASON_NONE,      /* it has done neither */
    TW_REASON_NEW_RUN,   /* the tree began from its root, or went on by itself */
    TW_REASON_CONDITION, /* the condition `node`, or a pre-condition on it, gave another answer than before */
    TW_REASON_FINISHED   /* the running `node` ended, by its result or its time */
};

/* Where an agent stands in its tree. */
typedef struct tw_agent_tree_info {
    uint64_t reason_step;            /* when it did */
    uint32_t reason;                 /* TW_REASON_* */
    uint32_t reason_node;            /* as in tw_tree_list_nodes */
    char reason_input[TW_TEXT_SIZE]; /* the input of that condition that changed last, or empty */
    tw_id tree;                      /* 0 if it has none */
    uint32_t status;                 /* the root's last TW_STATUS_* */
    uint32_t is_asleep;              /* 1 if it will not be ticked until something wakes it */
} tw_agent_tree_info;

/* Counts of the last step. */
typedef struct tw_tree_stats {
    uint64_t ticks;       /* agents ticked */
    uint64_t evaluations; /* conditions evaluated, as opposed to taken from the cache */
    uint64_t errors;      /* nodes that failed for a missing entry or a wrong type; each is logged the first time */
} tw_tree_stats;

/* Adds a tree of a builder (null for its main one) to a world, under a `name` that may be null. `out_tree` may be null.
 * The builder may belong to another world. */
TW_API tw_result tw_tree_create(tw_world* world, const char* name, tw_tree_builder* builder, const char* built_tree,
                                tw_id* out_tree);

/* Adds a tree from the bytes of tw_tree_builder_bake. Damaged or newer ones are refused. */
TW_API tw_result tw_tree_create_baked(tw_world* world, const char* name, const void* bytes, uint64_t size,
                                      tw_id* out_tree);

/* Hot reload: replace a tree under its agents. Their blackboards are kept, and so is the state of each node that the
 * edit did not touch. Running nodes that were changed or removed are halted. Nodes are numbered anew. A tree that means
 * the same as the old one changes nothing, and nor does a bad one. */
TW_API tw_result tw_tree_replace(tw_world* world, tw_id tree, tw_tree_builder* builder, const char* built_tree);
TW_API tw_result tw_tree_replace_baked(tw_world* world, tw_id tree, const void* bytes, uint64_t size);

/* Destroys a tree. One that agents still run is refused with TW_ERROR_STATE. */
TW_API tw_result tw_tree_destroy(tw_world* world, tw_id tree);

/* Fill the settings with their defaults, copy out the world's, and replace them. */
TW_API tw_result tw_tree_settings_init(tw_tree_settings* settings, uint32_t size);
TW_API tw_result tw_tree_get_settings(const tw_world* world, tw_tree_settings* settings, uint32_t size);
TW_API tw_result tw_tree_set_settings(tw_world* world, const tw_tree_settings* settings);

/* Copy out a tree's sizes, its nodes, and the counts of the last step. */
TW_API tw_result tw_tree_get_info(const tw_world* world, tw_id tree, tw_tree_info* info, uint32_t size);
TW_API tw_result tw_tree_list_nodes(const tw_world* world, tw_id tree, uint32_t first, uint32_t capacity,
                                    tw_node_info* nodes, uint32_t node_size, uint32_t* out_count);
TW_API tw_result tw_tree_get_stats(const tw_world* world, tw_tree_stats* stats, uint32_t size);

/* Forces an agent's tick in the next step, however far away it is, with every cached condition and held result worked
 * out anew. Each line of sight is cast anew when the tree next reads it, or at once if the agent has no tree. */
TW_API tw_result tw_agent_invalidate(tw_world* world, tw_id agent);

/* Copies out whether an agent sleeps, and why its active branch was chosen. */
TW_API tw_result tw_agent_get_tree_info(const tw_world* world, tw_id agent, tw_agent_tree_info* info, uint32_t size);

/* Lists the last TW_STATUS_* of each node of an agent's tree. The active branch is the RUNNING ones. */
TW_API tw_result tw_agent_read_statuses(const tw_world* world, tw_id agent, uint32_t first, uint32_t capacity,
                                        uint8_t* statuses, uint32_t* out_count);

/* Hears that a built-in condition or action, such as CanSeeTarget or MoveTo, has answered `status` or was halted.
 * `node` is as in tw_tree_list_nodes. It runs where a custom node's tick would, and may call any reader. */
typedef void tw_leaf_observer_fn(tw_id agent, uint32_t node, uint32_t status, void* user);

/* Sets the world's observer, for a debugger, or with null removes it. A result taken from the cache is not reported.
 * Like code for nodes, it is not saved, and stays through loads and rollbacks. */
TW_API tw_result tw_tree_observe_leaves(tw_world* world, tw_leaf_observer_fn* observe, void* user);

#ifdef __cplusplus
}
#endif
#endif
