/* How the layers above attach and tick agents, and how their leaves read ports. */
#ifndef TW_TREE_RUN_AGENTS_H
#define TW_TREE_RUN_AGENTS_H

#include "tree/blackboard/library.h"

/* Gives a new agent a blackboard and a tree (a live id, or 0), or changes the tree of one that has them: its running
 * actions are then halted and its entries kept. The same tree again does nothing. A failure changes nothing. */
tw_result tw__trees_attach(tw_world* world, tw_id agent, tw_id tree);

/* Halts the agent's running actions and frees its state. Call it from the table's `remove`, not from `release`. */
void tw__trees_detach(tw_world* world, uint32_t agent);

/* For checking a snapshot, in which the trees load first: whether this agent is attached to this tree (or to 0), and
 * how many agents are attached in all. */
bool tw__trees_has_agent(const tw_world* world, tw_id agent, tw_id tree);
uint32_t tw__trees_agent_count(const tw_world* world);

/* Call it once in every step. Ticks, in order of index, the agents that are forced, or both awake and due. If `is_due`
 * is null, all are due. It may be asked about an index that has no agent. Sleepers are not touched. */
typedef bool tw__due_fn(const tw_world* world, uint32_t agent);
void tw__trees_tick(tw_world* world, tw__due_fn* is_due);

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
