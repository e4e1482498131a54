/* Replacing a tree under its agents. Nodes that the edit did not touch keep their state. */
#include "tree/run/instances.h"

#include "base/math/sort.h"
#include "tree/blackboard/wake.h"
#include "tree/run/logic.h"
#include "tree/run/matching.h"

typedef struct replacement {
    tw_world* world;
    tw__tree_instances* old;
    tw__tree_instances edited; /* its blocks are in the same order */
    TW__ARRAY(uint32_t) successors;
    TW__ARRAY(uint64_t) agents; /* sorted, since the order of blocks differs between a world and its snapshot */
} replacement;

static const tw__tree_node* successor_of(const replacement* change, const tw__tree_node* old) {
    const uint32_t index = change->successors.items[old->index];
    return index == TW__ABSENT ? NULL : &change->edited.program->nodes[index];
}

static tw_result prepare(replacement* change) {
    tw_world* world = change->world;
    tw__memory* memory = tw__memory_of(world);
    const tw__tree_instances* old = change->old;
    if (!tw__reserve_stack(world) || !tw__subscribe(world, change->edited.program) ||
        !tw__instances_reserve(memory, &change->edited, old->blocks.count) ||
        !tw__instances_grow_origins(memory, &change->edited, old->origins.count) ||
        !TW__RESERVE(memory, &change->agents, old->blocks.count) ||
        !TW__RESERVE(memory, &change->successors, old->program->node_count) ||
        !tw__match_nodes(memory, old->program, change->edited.program, change->successors.items)) {
        return tw__out_of_memory(world);
    }
    for (uint32_t i = 0; i < old->blocks.count; i++) {
        const uint32_t agent = tw__block_header_of(tw__instance_block(old, i))->agent;
        change->agents.items[change->agents.count++] = agent;
        TW__TRY(tw__prepare_move(world, agent, change->edited.program));
    }
    tw__sort_keys(change->agents.items, change->agents.count);
    return TW_OK;
}

static bool has_running_child(const tw__tick_context* context, const tw__tree_node* node) {
    for (const tw__tree_node* child = node + 1; child < tw__subtree_end(node); child = tw__next_sibling(child)) {
        if (tw__node_is_running(context, child)) {
            return true;
        }
    }
    return false;
}

static bool keeps_running(const tw__tick_context* context, const tw__tree_node* old, const tw__tree_node* node) {
    if (!node) {
        return false;
    }
    if (node->digest != old->digest) {
        /* An edited node goes on for the sake of what runs beneath it. A loop would lose its place in its list. */
        return has_running_child(context, old) && old->logic != &tw__loop_logic;
    }
    /* A built-in leaf that has a halt holds something of the agent's under its index. */
    return node->index == old->index || !old->leaf || !old->leaf->halt;
}

static void halt_edited_nodes(const replacement* change, uint32_t agent) {
    tw__tick_context context = tw__begin_halts(change->world, agent);
    const tw__tree_node* end = context.program->nodes + context.program->node_count;
    for (const tw__tree_node* old = context.program->nodes; old < end;) {
        if (tw__node_is_running(&context, old) && !keeps_running(&context, old, successor_of(change, old))) {
            tw__halt_node(&context, old);
        }
        old = tw__node_is_running(&context, old) ? old + 1 : tw__subtree_end(old);
    }
}

static void copy_nodes(const replacement* change, uint32_t block_index) {
    const tw__program* program = change->old->program;
    const uint8_t* old_block = tw__instance_block(change->old, block_index);
    uint8_t* block = tw__instance_block(&change->edited, block_index);
    const tw__run_origin* old_origins = tw__origin_row(change->old, block_index);
    tw__run_origin* origins = tw__origin_row(&change->edited, block_index);
    for (const tw__tree_node* old = program->nodes; old < program->nodes + program->node_count; old++) {
        const tw__tree_node* node = successor_of(change, old);
        if (!node || (node->digest != old->digest && old_block[old->status] != TW_STATUS_RUNNING)) {
            continue;
        }
        block[node->status] = old_block[old->status];
        if (old->logic->migrate) {
            old->logic->migrate(old_block, old, change->successors.items, block + node->state, node);
        } else {
            memcpy(block + node->state, old_block + old->state, node->state_size);
        }
        if (origins && old->custom && old->kind == TW_NODE_ACTION) {
            origins[node->action] = old_origins[old->action];
        }
    }
}

static void notify_libraries(tw_world* world, uint32_t agent) {
    for (uint32_t i = 0; i < world->trees->library_count; i++) {
        if (world->trees->libraries[i]->tree_replaced) {
            world->trees->libraries[i]->tree_replaced(world, agent);
        }
    }
}

static void apply(replacement* change) {
    for (uint32_t i = 0; i < change->agents.count; i++) {
        halt_edited_nodes(change, (uint32_t)change->agents.items[i]);
    }
    for (uint32_t i = 0; i < change->agents.count; i++) {
        const uint32_t agent = tw__block_header_of(tw__instance_block(change->old, i))->agent;
        uint8_t* block =
            memset(tw__instance_block(&change->edited, change->edited.blocks.count++), 0, change->edited.stride);
        tw__block_header_of(block)->agent = agent;
        copy_nodes(change, i);
        tw__move_entries(change->world, agent, change->edited.program, block);
    }
    const tw__tree_instances replaced = *change->old;
    *change->old = change->edited;
    change->edited = replaced;
    for (uint32_t i = 0; i < change->agents.count; i++) {
        tw__finish_move(change->world, (uint32_t)change->agents.items[i], replaced.program);
        notify_libraries(change->world, (uint32_t)change->agents.items[i]);
    }
}

tw_result tw__instances_replace(tw_world* world, uint32_t number, const tw__program* program) {
    replacement change = {.world = world, .old = tw__instances_at(world->trees, number)};
    change.edited.def = change.old->def;
    tw__instances_init(&change.edited, program);
    const bool differs = program->digest != change.old->program->digest;
    const tw_result result = differs ? prepare(&change) : TW_OK;
    if (differs && result == TW_OK) {
        apply(&change);
    }
    tw__instances_free(tw__memory_of(world), &change.edited);
    TW__ARRAY_FREE(tw__memory_of(world), &change.successors);
    TW__ARRAY_FREE(tw__memory_of(world), &change.agents);
    return result;
}
