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
/* Gives a new agent a zeroed block. False means out of memory. */
bool tw__instance_add(tw_world* world, tw_id agent, uint32_t number);

/* Reserves what moving an agent's entries to another program needs. It logs a failure. */
tw_result tw__prepare_move(tw_world* world, uint32_t agent, const tw__program* program);

/* Moves a halted agent's entries into a zeroed block of another program, which the caller then makes the agent's. */
void tw__move_entries(tw_world* world, uint32_t agent, const tw__program* program, uint8_t* block);

/* Completes a change of block. `replaced` is the earlier edition of the agent's tree, or null for another tree. */
void tw__finish_move(tw_world* world, uint32_t agent, const tw__program* replaced);

/* A context in which the agent's nodes can be halted between its ticks. */
tw__tick_context tw__begin_halts(tw_world* world, uint32_t agent);
void tw__halt_agent(tw_world* world, uint32_t agent);

/* These two cache the host's bindings. */
void tw__program_bind(const tw_world* world, const tw__program* program);
void tw__bind_leaf_observer(tw_world* world);

/* Refreshes the cached hooks of custom nodes if the host's bindings have changed. */
void tw__sync_node_bindings(tw_world* world);

/* Saves or loads how the agent's running host actions began, after its nodes' state. */
void tw__archive_run_origins(tw__archive* archive, const tw__tick_context* context);

bool tw__reserve_halts(tw_world* world, uint32_t extra_runs);

#endif
