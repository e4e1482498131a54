/* What the layers above use of the tree runtime. It knows an agent only by its id, and by that id's index. */
#ifndef TW_TREE_RUNTIME_H
#define TW_TREE_RUNTIME_H

#include "base/params/table.h"

#include <tinderwild/tree.h>

/* Outside inputs are things that trees read but do not own, such as the distance to a target. Each is one bit, which
 * the layers above share out among themselves. */
enum { TW__OUTSIDE_INPUTS = 16, TW__MAX_LIBRARIES = 4 };

typedef struct tw__port {
    const char* name;
    uint32_t type;       /* TW_VALUE_* */
    const char* initial; /* a literal, "{key}", or null for none */
    const char* meaning;
    double minimum; /* of a number, or of each of a vector's; leave both at 0 for no limit */
    double maximum;
    uint32_t direction; /* TW_PORT_* */
    bool is_required;
    bool is_literal; /* it may not name an entry */
} tw__port;

/* A built-in condition or action. The hooks may use the tw_node_ functions too, above all tw_node_wait. */
typedef struct tw__leaf_type {
    const char* name;
    const char* meaning;
    uint32_t kind; /* TW_NODE_CONDITION or TW_NODE_ACTION */
    const tw__port* ports;
    uint32_t port_count;
    uint32_t state_size;
    /* The outside inputs that it reads. A condition with some is cached until one of them or a port changes, or until
     * the step that it gives tw_node_wait; one with none is evaluated every time. They also wake a waiting action. */
    uint32_t inputs;
    uint32_t (*tick)(tw_world* world, const tw_node_call* call);
    void (*halt)(tw_world* world, const tw_node_call* call); /* optional */
    bool (*is_valid)(const void* state);                     /* optional: checks the state that a snapshot brought */
} tw__leaf_type;

/* A value that scripts, ports and custom nodes read by a name that starts with "self." or "target.". */
typedef struct tw__fact {
    const char* name;
    uint32_t inputs; /* the outside inputs that it follows */
    /* Fills `type` and its field, which is not a text or a queue. False means that there is no value now. */
    bool (*read)(tw_world* world, uint32_t agent, tw_value* value);
} tw__fact;

typedef struct tw__node_library {
    const tw__leaf_type* leaves;
    uint32_t leaf_count;
    const tw__fact* facts;
    uint32_t fact_count;
    const char* input_names[TW__OUTSIDE_INPUTS]; /* of the bits that it uses, for tw_agent_tree_info */
} tw__node_library;

/* Call it from a system's `create`, with static data. */
void tw__trees_add_library(tw_world* world, const tw__node_library* library);

/* Gives a new agent a blackboard and a tree (a live id, or 0), or changes the tree of one that has them: its running
 * actions are then halted and its entries kept. The same tree again does nothing. A failure changes nothing. */
tw_result tw__trees_attach(tw_world* world, tw_id agent, tw_id tree);

/* Halts the agent's running actions and frees its state. Call it from the table's `remove`, not from `release`. */
void tw__trees_detach(tw_world* world, uint32_t agent);

/* For checking a snapshot, in which the trees load first: whether this agent is attached to this tree (or to 0), and
 * how many agents are attached in all. */
bool tw__trees_has_agent(const tw_world* world, tw_id agent, tw_id tree);
uint32_t tw__trees_agent_count(const tw_world* world);

/* Says whose entries "target.key" reads: an agent, or 0. Mark your own outside inputs as well. */
void tw__trees_set_target(tw_world* world, uint32_t agent, tw_id target);

/* Says that outside inputs have changed. It drops the results that depend on them, and wakes the agent if there were
 * any. It is cheap when nothing watches them, and safe from inside a leaf. */
void tw__trees_inputs_changed(tw_world* world, uint32_t agent, uint32_t inputs);

/* The outside inputs that anything in the agent's tree could read. */
uint32_t tw__trees_inputs_used(const tw_world* world, uint32_t agent);

/* The forced agents among the indexes from 64 * word, a bit each. The next tw__trees_tick clears them. */
uint64_t tw__trees_forced(const tw_world* world, uint32_t word);

/* Call it once in every step. Ticks, in order of index, the agents that are forced, or both awake and due. `due` has a
 * bit for each index of the agent pool, or is null for all. Sleepers are not touched. */
void tw__trees_tick(tw_world* world, const uint64_t* due);

/* Changes whenever a live tree is replaced by one that differs. It is the same on every platform and after a load. */
uint64_t tw__trees_revision(const tw_world* world, tw_id tree);

/* Visits a live tree's nodes of one built-in type, in order. The call has only `node`, `user` and literal ports. */
typedef void tw__leaf_visitor(const tw_node_call* call);
void tw__trees_visit_leaves(const tw_world* world, tw_id tree, const tw__leaf_type* type, tw__leaf_visitor* visit,
                            void* user);

/* A leaf's ports, by their place in its type. A read is false if the port has no value; if it names an entry that is
 * missing, of the wrong type or out of range, the error has been reported too, and the leaf should fail. */
bool tw__port_is_set(const tw_node_call* call, uint32_t port);
bool tw__port_number(const tw_node_call* call, uint32_t port, double* out_number);
bool tw__port_read(const tw_node_call* call, uint32_t port, tw_value* value);

#endif
