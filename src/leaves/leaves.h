/* The built-in conditions and actions, which join trees to agents, gas, hazard and fire. */
#ifndef TW_LEAVES_LEAVES_H
#define TW_LEAVES_LEAVES_H

#include "agent/agent.h"

enum { TW__COMMAND_DOUSE, TW__COMMAND_IGNITE };

/* A leaf's change to the fire. The fire has already run in that step, so the change is queued for the next. */
typedef struct tw__fire_command {
    uint32_t kind; /* TW__COMMAND_* */
    uint32_t layer;
    double point[2];
    double source[3]; /* where the splash starts, on the agent's side of anything that holds the point */
    float radius;
    float amount; /* s of wetness, or the most m2 that the fire may light */
    uint64_t owner;
} tw__fire_command;

typedef struct tw__leaves {
    TW__ARRAY(tw__fire_command) commands;
    TW__ARRAY(uint64_t) heated; /* scratch: the indexes of agents on hot tiles */
} tw__leaves;

extern const tw__node_library tw__sense_leaves, tw__movement_leaves, tw__fire_leaves;
extern const tw__fact tw__agent_facts[];
enum { TW__AGENT_FACT_COUNT = 16 };

#define TW__RADIANS_PER_DEGREE (TW__PI / 180)

/* Start a port, and a leaf type. */
#define TW__PORT(key, kind, text) .name = (key), .type = TW_VALUE_##kind, .meaning = (text)
#define TW__CONDITION(key, function, text) \
    .name = (key), .kind = TW_NODE_CONDITION, .tick = (function), .meaning = (text)
#define TW__ACTION(key, function, text) .name = (key), .kind = TW_NODE_ACTION, .tick = (function), .meaning = (text)
#define TW__PORTS(array) .ports = (array), .port_count = TW__COUNT(array)

static inline tw__agent* tw__calling_agent(const tw_world* world, const tw_node_call* call) {
    return tw__agent_at(world, tw__id_index(call->agent));
}

static inline uint32_t tw__status_of(bool succeeds) {
    return succeeds ? TW_STATUS_SUCCESS : TW_STATUS_FAILURE;
}

/* Each leaves the value as it is if the node does not set the port. False means that it does and cannot be read. */
static inline bool tw__optional_number(const tw_node_call* call, uint32_t port, double* number) {
    return !tw__port_is_set(call, port) || tw__port_number(call, port, number);
}

static inline bool tw__optional_point(const tw_node_call* call, uint32_t port, double point[3]) {
    tw_value value;
    if (!tw__port_is_set(call, port)) {
        return true;
    }
    if (!tw__port_read(call, port, &value)) {
        return false;
    }
    memcpy(point, value.vector, sizeof value.vector);
    return true;
}

/* Sets up the senses of each agent that is new or changed, or whose tree has changed. */
void tw__plan_senses(tw_world* world);

void tw__run_fire_commands(tw_world* world);
void tw__archive_fire_commands(tw_world* world, tw__archive* archive);

/* Raises the heat events that are due. */
void tw__raise_heat_events(tw_world* world);

#endif
