/* The leaves and facts that the layers above add to the runtime. */
#ifndef TW_TREE_BLACKBOARD_LIBRARY_H
#define TW_TREE_BLACKBOARD_LIBRARY_H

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
    /* If not 0, a tree may have at most this many leaves with such a limit that differ in type or in their ports. */
    uint32_t most_variants;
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
    const char* input_names[TW__OUTSIDE_INPUTS];            /* of the bits that it uses, for tw_agent_tree_info */
    void (*tree_replaced)(tw_world* world, uint32_t agent); /* optional: hears that an agent's tree was edited */
} tw__node_library;

#endif
