/* Lets the layers above link until the runtime lands. */
#include "tree/runtime.h"
#pragma GCC diagnostic ignored "-Wunused-parameter"
void tw__trees_add_library(tw_world* world, const tw__node_library* library) {}
tw_result tw__trees_attach(tw_world* world, tw_id agent, tw_id tree) { return TW_OK; }
void tw__trees_detach(tw_world* world, uint32_t agent) {}
bool tw__trees_has_agent(const tw_world* world, tw_id agent, tw_id tree) { return true; }
uint32_t tw__trees_agent_count(const tw_world* world) {
    for (uint32_t i = 0; i < world->system_count; i++)
        for (const tw__table* const* t = world->systems[i]->tables; t && *t; t++)
            if ((*t)->pool && __builtin_strcmp((*t)->name, "agent") == 0) return (*t)->pool(world)->live_count;
    return 0;
}
void tw__trees_set_target(tw_world* world, uint32_t agent, tw_id target) {}
void tw__trees_inputs_changed(tw_world* world, uint32_t agent, uint32_t inputs) {}
uint32_t tw__trees_inputs_watched(const tw_world* world, uint32_t agent) { return 0; }
uint32_t tw__trees_inputs_used(const tw_world* world, uint32_t agent) { return 0; }
void tw__trees_force(tw_world* world, uint32_t agent) {}
uint64_t tw__trees_forced(const tw_world* world, uint32_t word) { return 0; }
void tw__trees_tick(tw_world* world, const uint64_t* due) {}
bool tw__port_is_set(const tw_node_call* call, uint32_t port) { return false; }
bool tw__port_number(const tw_node_call* call, uint32_t port, double* out_number) { return false; }
bool tw__port_read(const tw_node_call* call, uint32_t port, tw_value* value) { return false; }
bool tw__port_write(const tw_node_call* call, uint32_t port, const tw_value* value) { return false; }
bool tw__node_is_forced(const tw_node_call* call) { return false; }
tw_result tw_node_wait(const tw_node_call* call, uint64_t until) { return TW_OK; }
tw_result tw_node_random(const tw_node_call* call, double* out_number) { return TW_OK; }
uint64_t tw__trees_revision(const tw_world* world, tw_id tree) { return 0; }
void tw__trees_visit_leaves(const tw_world* world, tw_id tree, const tw__leaf_type* type, tw__leaf_visitor* visit, void* user) {}
