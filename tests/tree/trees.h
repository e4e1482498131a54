/* Building small trees and running agents on them. */
#ifndef TW_TESTS_TREE_TREES_H
#define TW_TESTS_TREE_TREES_H

#include "support/support.h"

/* A builder with the tree "Main" begun. */
tw_tree_builder* make_builder(tw_world* world);

/* After the type come names and values of attributes. */
#define OPEN(builder, ...) open_node(builder, (const char*[]){__VA_ARGS__, NULL})
#define LEAF(builder, ...) (OPEN(builder, __VA_ARGS__), close_node(builder))
void open_node(tw_tree_builder* builder, const char* const* words);
void close_node(tw_tree_builder* builder);

/* `reads` may be null. */
void declare(tw_tree_builder* builder, const char* name, uint32_t kind, uint32_t state_size, const char* reads);
void declare_port(tw_tree_builder* builder, const char* type, const char* name, uint32_t value_type,
                  uint32_t direction);

/* Creates the tree, and destroys the builder. */
tw_id finish_tree(tw_world* world, tw_tree_builder* builder);

tw_id spawn(tw_world* world, tw_id tree);
void set_tree(tw_world* world, tw_id agent, tw_id tree);
void set_caching(tw_world* world, uint32_t caching);

tw_blackboard_entry entry_of(const tw_world* world, tw_id agent, const char* key);
double number_of(const tw_world* world, tw_id agent, const char* key);
bool has_entry(const tw_world* world, tw_id agent, const char* key);
tw_agent_tree_info tree_state_of(const tw_world* world, tw_id agent);

/* Runs a step, and gives its counts. */
tw_tree_stats step_trees(tw_world* world);

/* The host actions' events of the last step, as in "start:walk halt:idle". The text lasts until the next call. */
const char* action_events(const tw_world* world);
tw_action_event action_event_at(const tw_world* world, uint32_t index);
tw_result report(tw_world* world, tw_action_event event, uint32_t status);

#endif
