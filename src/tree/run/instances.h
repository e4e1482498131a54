/* What the rest of the tree system uses of the running side. */
#ifndef TW_TREE_RUN_INSTANCES_H
#define TW_TREE_RUN_INSTANCES_H

#include "base/params/call.h"
#include "tree/blackboard/instances.h"
#include "tree/run/agents.h"

extern const tw__call_type tw__report_call, tw__write_port_call;

bool tw__reserve_stack(tw_world* world);
/* Moves a tree's agents to another program. It takes over the reference to the program, even on failure. */
tw_result tw__instances_replace(tw_world* world, uint32_t number, const tw__program* program);
/* Adds a zeroed block and makes it the agent's, or gives null. */
uint8_t* tw__instance_add(tw_world* world, tw_id agent, uint32_t number);

void tw__halt_agent(tw_world* world, uint32_t agent);

void tw__program_bind(const tw_world* world, const tw__program* program);
/* Refreshes the cached hooks of custom nodes if the host's bindings have changed. */
void tw__sync_node_bindings(tw_world* world);

bool tw__reserve_halts(tw_world* world, uint32_t extra_runs);

#endif
