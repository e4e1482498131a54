/* Agents joining, leaving and changing trees. */
#include "tree/run/instances.h"

#include "tree/blackboard/entries.h"
#include "tree/blackboard/wake.h"
#include "tree/script/script.h"

bool tw__reserve_stack(tw_world* world) {
    if (!world->trees->stack) {
        world->trees->stack = tw__allocate(tw__memory_of(world), TW__SCRIPT_STACK * sizeof(tw_value));
    }
    return world->trees->stack != NULL;
}

/* The room must have been reserved. */
static uint8_t* append_block(tw__tree_instances* instances, uint32_t agent) {
    uint8_t* block = memset(tw__instance_block(instances, instances->blocks.count++), 0, instances->stride);
    tw__block_header_of(block)->agent = agent;
    return block;
}

static void set_wake_flags(tw_world* world, uint32_t agent) {
    const tw__tick_context context = tw__tick_context_of(world, agent);
    tw__wake_group* group = &world->trees->groups.items[agent / 64];
    const uint64_t bit = 1ULL << agent % 64;
    group->touched |= bit;
    group->awake = context.program->node_count > 0 ? group->awake | bit : group->awake & ~bit;
    group->reads_shared &= ~bit;
    group->shared_filter = group->reads_shared ? group->shared_filter : 0;
    if (context.program->shared_seen) {
        group->reads_shared |= bit;
        tw__listen_to_shared(&context);
    }
}

bool tw__instance_add(tw_world* world, tw_id agent, uint32_t number) {
    tw__trees* trees = world->trees;
    tw__tree_instances* instances = tw__instances_at(trees, number);
    const uint32_t index = tw__id_index(agent);
    if (!tw__reserve_agent_indexes(world, index + 1) ||
        !tw__instances_reserve(tw__memory_of(world), instances, instances->blocks.count + 1)) {
        return false;
    }
    trees->locations.items[index] = (tw__instance_location){
        .id_high = (uint32_t)(agent >> 32), .block_index = instances->blocks.count, .tree = (uint16_t)number};
    trees->agent_count++;
    append_block(instances, index);
    set_wake_flags(world, index);
    return true;
}

/* Whether an entry in a block must become an extra one. A subtree's own entry ends with its subtree. */
static bool loses_slot(const tw__entry_ref* entry, const tw__program* program) {
    return entry->slot->type != TW_VALUE_NONE && entry->input->scope == 0 &&
           !tw__find_input(program, TW__INPUT_OWN_ENTRY, entry->hash);
}

static tw_result reserve_for_move(tw_world* world, uint32_t agent, const tw__program* program) {
    const tw__blackboard board = tw__blackboard_of(world->trees, agent);
    uint32_t entries = 0;
    uint64_t bytes = program->initial_bytes;
    for (uint32_t i = 0; i < board.slot_count; i++) {
        const tw__entry_ref entry = tw__entry_at(world->trees, &board, i);
        if (loses_slot(&entry, program)) {
            entries++;
            bytes += strlen(entry.name) + 1;
        }
    }
    tw__touch_instance(world->trees, agent);
    return bytes > 0 || *board.store ? tw__entry_store_reserve(tw__memory_of(world), &board, entries, bytes) : TW_OK;
}

tw_result tw__prepare_move(tw_world* world, uint32_t agent, const tw__program* program) {
    const tw_result result = reserve_for_move(world, agent, program);
    if (result == TW_ERROR_LIMIT) {
        return tw__fail(world, result, "an agent may have %d keys besides its tree's, and would have more",
                        TW_MAX_BLACKBOARD_ENTRIES);
    }
    return result < 0 ? tw__out_of_memory(world) : TW_OK;
}

void tw__move_entries(tw_world* world, uint32_t agent, const tw__program* program, uint8_t* block) {
    /* A halt may have created entries since the move was prepared. */
    const bool has_room = reserve_for_move(world, agent, program) == TW_OK;
    if (!has_room) {
        tw__defer_work(world);
    }
    tw__unwatch_target(world->trees, agent);
    const tw__blackboard board = tw__blackboard_of(world->trees, agent);
    for (uint32_t i = 0; i < program->slot_count; i++) {
        const tw__tree_input* input = &program->inputs[program->own_inputs[i]];
        const tw__entry_ref old = tw__find_entry(world->trees, agent, NULL, input->hash);
        if (old.slot) {
            memcpy(block + input->slot, old.slot, sizeof *old.slot);
        }
        if (old.slot && !old.input) {
            tw__entry_store_remove(*board.store, tw__entry_store_find(*board.store, old.hash));
        }
    }
    for (uint32_t i = 0; has_room && i < board.slot_count; i++) {
        const tw__entry_ref old = tw__entry_at(world->trees, &board, i);
        if (loses_slot(&old, program)) {
            tw__entry_store_add(*board.store, old.hash, old.name)->slot = *old.slot;
        }
    }
}

static bool had_initial(const tw__program* replaced, uint64_t hash, const char* text) {
    const tw__tree_input* input = replaced ? tw__find_input(replaced, TW__INPUT_OWN_ENTRY, hash) : NULL;
    return input && input->initial && strcmp(replaced->texts + input->initial, text) == 0;
}

/* A literal that a SubTree passes is part of the tree, so a new or edited one replaces what the entry held. */
static void set_initial_values(tw_world* world, uint32_t agent, const tw__program* replaced) {
    const tw__tick_context context = tw__tick_context_of(world, agent);
    for (uint32_t i = 0; i < context.program->slot_count; i++) {
        const tw__tree_input* input = &context.program->inputs[context.program->own_inputs[i]];
        const char* text = context.program->texts + input->initial;
        tw_value value;
        bool has_changed = false;
        if (input->initial && !had_initial(replaced, input->hash, text) &&
            tw__tree_value_parse(text, TW_VALUE_NONE, &value)) {
            tw__entry_ref entry = tw__entry_of(&context, input);
            *entry.slot = (tw__entry_slot){0};
            if (tw__entry_set(world, &entry, &value, &has_changed) < 0) {
                tw__defer_work(world);
            }
        }
    }
}

/* Watchers are woken because subtrees' private entries were added or removed. */
void tw__finish_move(tw_world* world, uint32_t agent, const tw__program* replaced) {
    set_wake_flags(world, agent);
    set_initial_values(world, agent, replaced);
    tw__watch_target(world->trees, agent);
    tw__wake_watchers(world, agent);
}

static tw_result change_tree(tw_world* world, uint32_t agent, uint32_t number) {
    tw__trees* trees = world->trees;
    tw__instance_location* location = &trees->locations.items[agent];
    tw__tree_instances* to = tw__instances_at(trees, number);
    TW__TRY(tw__prepare_move(world, agent, to->program));
    if (!tw__instances_reserve(tw__memory_of(world), to, to->blocks.count + 1)) {
        return tw__out_of_memory(world);
    }
    tw__halt_agent(world, agent);
    tw__move_entries(world, agent, to->program, append_block(to, agent));
    tw__instances_remove(trees, tw__instances_at(trees, location->tree), location->block_index);
    location->tree = (uint16_t)number;
    location->block_index = to->blocks.count - 1;
    return TW_OK;
}

static tw_result add_agent(tw_world* world, tw_id agent, uint32_t number) {
    if (!tw__instance_add(world, agent, number)) {
        return tw__out_of_memory(world);
    }
    const tw__program* program = tw__instances_at(world->trees, number)->program;
    const tw_result result = program->initial_bytes > 0 ? tw__prepare_move(world, tw__id_index(agent), program) : TW_OK;
    if (result < 0) {
        tw__trees_detach(world, tw__id_index(agent));
    }
    return result;
}

tw_result tw__trees_attach(tw_world* world, tw_id agent, tw_id tree) {
    tw__trees* trees = world->trees;
    const uint32_t index = tw__id_index(agent);
    const uint32_t number = tree ? TW__FIRST_TREE + tw__id_index(tree) : TW__TREELESS;
    const bool is_attached = tw__is_attached(trees, agent);
    if (is_attached && trees->locations.items[index].tree == number) {
        return TW_OK;
    }
    if (tree && !tw__pool_has(&trees->pool, tree)) {
        return tw__fail(world, TW_ERROR_NOT_FOUND, "no tree has the id 0x%llx", (unsigned long long)tree);
    }
    TW__TRY(is_attached ? change_tree(world, index, number) : add_agent(world, agent, number));
    tw__finish_move(world, index, NULL);
    return TW_OK;
}

void tw__trees_detach(tw_world* world, uint32_t agent) {
    tw__trees* trees = world->trees;
    if (agent >= trees->locations.count || trees->locations.items[agent].tree == TW__DETACHED) {
        return;
    }
    tw__halt_agent(world, agent);
    tw__clear_watchers(world, agent);
    tw__unwatch_target(trees, agent);
    const tw__instance_location* location = &trees->locations.items[agent];
    tw__instances_remove(trees, tw__instances_at(trees, location->tree), location->block_index);
    tw__shared_release(tw__memory_of(world), trees->records.items[agent].store);
    tw__wake_group* group = &trees->groups.items[agent / 64];
    const uint64_t others = ~(1ULL << agent % 64);
    group->awake &= others;
    group->forced &= others;
    group->reads_shared &= others;
    trees->timers.items[agent] = (uint32_t)world->step + TW__MAX_SLEEP;
    trees->locations.items[agent] = (tw__instance_location){0};
    trees->records.items[agent] = (tw__instance_record){0};
    trees->agent_count--;
}

bool tw__trees_has_agent(const tw_world* world, tw_id agent, tw_id tree) {
    return tw__is_attached(world->trees, agent) && tw__tree_of(world->trees, tw__id_index(agent)) == tree;
}

uint32_t tw__trees_agent_count(const tw_world* world) {
    return world->trees->agent_count;
}
