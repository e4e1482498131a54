/* Agents joining, leaving and changing trees, and trees changing under their agents. */
#include "tree/run/instances.h"

#include "tree/blackboard/entries.h"
#include "tree/script/script.h"

bool tw__reserve_stack(tw_world* world) {
    if (!world->trees->stack) {
        world->trees->stack = tw__allocate(tw__memory_of(world), TW__SCRIPT_STACK * sizeof(tw_value));
    }
    return world->trees->stack != NULL;
}

static bool reserve_blocks(tw_world* world, tw__tree_instances* instances, uint32_t count) {
    return count <= instances->blocks.capacity ||
           tw__array_grow(tw__memory_of(world), &instances->blocks, instances->stride, count);
}

static bool reserve_index(tw_world* world, uint32_t agent) {
    tw__trees* trees = world->trees;
    tw__memory* memory = tw__memory_of(world);
    const uint32_t groups = tw__maxu(agent / 64 + 1, trees->groups.count);
    if (!TW__RESERVE(memory, &trees->locations, groups * 64ULL) ||
        !TW__RESERVE(memory, &trees->records, groups * 64ULL) || !TW__RESERVE(memory, &trees->timers, groups * 64ULL) ||
        !TW__RESERVE(memory, &trees->groups, groups)) {
        return false;
    }
    const uint32_t never = (uint32_t)world->step + TW__MAX_SLEEP;
    while (trees->groups.count < groups) {
        trees->groups.items[trees->groups.count++] = (tw__wake_group){.next_timer = never};
    }
    while (trees->locations.count < groups * 64) {
        trees->locations.items[trees->locations.count++] = (tw__instance_location){0};
        trees->records.items[trees->records.count++] = (tw__instance_record){0};
        trees->timers.items[trees->timers.count++] = never;
    }
    return true;
}

/* The room must have been reserved. */
static uint8_t* add_block(tw__trees* trees, uint32_t agent, tw__tree_instances* instances, uint32_t number) {
    tw__instance_location* location = &trees->locations.items[agent];
    tw__wake_group* group = &trees->groups.items[agent / 64];
    const uint64_t bit = 1ULL << agent % 64;
    location->tree = (uint16_t)number;
    location->block_index = instances->blocks.count++;
    group->awake = instances->program->node_count > 0 ? group->awake | bit : group->awake & ~bit;
    group->reads_shared = instances->program->shared_seen ? group->reads_shared | bit : group->reads_shared & ~bit;
    uint8_t* block = memset(tw__instance_block(instances, location->block_index), 0, instances->stride);
    tw__block_header_of(block)->agent = agent;
    return block;
}

uint8_t* tw__instance_add(tw_world* world, tw_id agent, uint32_t number) {
    tw__trees* trees = world->trees;
    tw__tree_instances* instances = tw__instances_at(trees, number);
    if (!reserve_index(world, tw__id_index(agent)) || !reserve_blocks(world, instances, instances->blocks.count + 1)) {
        return NULL;
    }
    trees->locations.items[tw__id_index(agent)].id_high = (uint32_t)(agent >> 32);
    trees->agent_count++;
    return add_block(trees, tw__id_index(agent), instances, number);
}

static void remove_block(tw__trees* trees, tw__tree_instances* instances, uint32_t block_index) {
    if (block_index != --instances->blocks.count) {
        uint8_t* moved = memcpy(tw__instance_block(instances, block_index),
                                tw__instance_block(instances, instances->blocks.count), instances->stride);
        trees->locations.items[tw__block_header_of(moved)->agent].block_index = block_index;
    }
}

static uint64_t initial_bytes(const tw__program* program) {
    uint64_t size = 0;
    for (uint32_t i = 0; i < program->slot_count; i++) {
        const uint32_t initial = program->inputs[program->own_inputs[i]].initial;
        size += initial ? strlen(program->texts + initial) + 1 : 0;
    }
    return size;
}

/* A literal that a SubTree passes is part of the tree, so it replaces what an older tree left there. */
static void set_initial_values(tw_world* world, uint32_t agent) {
    const tw__tick_context context = tw__tick_context_of(world, agent);
    for (uint32_t i = 0; i < context.program->slot_count; i++) {
        const uint32_t initial = tw__slot_input(context.instances, i)->initial;
        tw__entry_slot* slot = tw__slot_at(context.instances, context.block, i);
        tw_value value;
        bool has_changed = false;
        if (initial && tw__tree_value_parse(context.program->texts + initial, TW_VALUE_NONE, &value)) {
            tw__slot_clear(context.trees, slot);
            if (tw__slot_store(world, slot, &value, &has_changed) < 0) {
                tw__defer_work(world);
            }
        }
    }
}

/* Completes a change of tree. Watchers are woken because subtrees' private entries were added or removed. */
static void finish_attach(tw_world* world, uint32_t agent) {
    set_initial_values(world, agent);
    tw__watch_target(world->trees, agent);
    tw__wake_watchers(world, agent);
}

/* Gives `to` a slot for each entry of the block that it lacks, except a subtree's own, which ends with its subtree. */
static tw_result add_carried_keys(tw_world* world, const tw__tree_instances* from, uint8_t* block,
                                  tw__tree_instances* to) {
    for (uint32_t i = 0; i < tw__slot_count(from); i++) {
        const tw__tree_input* input = tw__slot_input(from, i);
        if (tw__slot_at(from, block, i)->type != TW_VALUE_NONE && (!input || input->scope == 0) &&
            tw__find_slot(to, tw__slot_hash(from, i)) == TW__ABSENT) {
            TW__TRY(tw__instances_add_key(world, to, tw__slot_name(from, i)));
        }
    }
    return TW_OK;
}

/* Gives a halted agent a block of another tree, and moves its entries there. The caller frees the old block. */
static void move_instance(tw_world* world, const tw__tree_instances* from, uint8_t* block, tw__tree_instances* to,
                          uint32_t number) {
    const uint32_t agent = tw__block_header_of(block)->agent;
    /* A halt may have created entries. */
    if (add_carried_keys(world, from, block, to) < 0) {
        tw__defer_work(world);
    }
    tw__unwatch_target(world->trees, agent);
    uint8_t* fresh = add_block(world->trees, agent, to, number);
    for (uint32_t i = 0; i < tw__slot_count(from); i++) {
        const uint32_t index = tw__find_slot(to, tw__slot_hash(from, i));
        if (index != TW__ABSENT) {
            *tw__slot_at(to, fresh, index) = *tw__slot_at(from, block, i);
        } else {
            tw__slot_clear(world->trees, tw__slot_at(from, block, i));
        }
    }
}

static tw_result change_tree(tw_world* world, uint32_t agent, uint32_t number) {
    tw__trees* trees = world->trees;
    tw__tree_instances* to = tw__instances_at(trees, number);
    const tw__tick_context old = tw__tick_context_of(world, agent);
    const uint32_t block_index = trees->locations.items[agent].block_index;
    TW__TRY(add_carried_keys(world, old.instances, old.block, to));
    if (!reserve_blocks(world, to, to->blocks.count + 1)) {
        return tw__out_of_memory(world);
    }
    tw__halt_agent(world, agent);
    move_instance(world, old.instances, old.block, to, number);
    remove_block(trees, old.instances, block_index);
    return TW_OK;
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
    if (!tw__heap_reserve(world, initial_bytes(tw__instances_at(trees, number)->program))) {
        return tw__out_of_memory(world);
    }
    if (is_attached) {
        TW__TRY(change_tree(world, index, number));
    } else if (!tw__instance_add(world, agent, number)) {
        return tw__out_of_memory(world);
    }
    finish_attach(world, index);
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
    const tw__tick_context context = tw__tick_context_of(world, agent);
    for (uint32_t i = 0; i < tw__slot_count(context.instances); i++) {
        tw__slot_clear(trees, tw__slot_at(context.instances, context.block, i));
    }
    remove_block(trees, context.instances, trees->locations.items[agent].block_index);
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

static tw_result prepare_replacement(tw_world* world, const tw__tree_instances* old, tw__tree_instances* fresh) {
    for (uint32_t block_index = 0; block_index < old->blocks.count; block_index++) {
        TW__TRY(add_carried_keys(world, old, tw__instance_block(old, block_index), fresh));
    }
    const bool fits = tw__reserve_stack(world) && reserve_blocks(world, fresh, old->blocks.count) &&
                      tw__heap_reserve(world, old->blocks.count * initial_bytes(fresh->program));
    return fits ? TW_OK : tw__out_of_memory(world);
}

tw_result tw__instances_replace(tw_world* world, uint32_t number, const tw__program* program) {
    tw__trees* trees = world->trees;
    tw__tree_instances* instances = tw__instances_at(trees, number);
    tw__tree_instances fresh = {.def = instances->def};
    tw__instances_init(&fresh, program);
    const bool is_same = program->digest == instances->program->digest;
    const tw_result result = is_same ? TW_OK : prepare_replacement(world, instances, &fresh);
    if (is_same || result < 0) {
        tw__instances_free(tw__memory_of(world), &fresh);
        return result;
    }
    /* The order of blocks differs between a world and its snapshot, so halts run in the order of agent indexes. */
    for (uint32_t agent = 0; instances->blocks.count > 0 && agent < trees->locations.count; agent++) {
        if (trees->locations.items[agent].tree == number) {
            tw__halt_agent(world, agent);
        }
    }
    for (uint32_t block_index = 0; block_index < instances->blocks.count; block_index++) {
        move_instance(world, instances, tw__instance_block(instances, block_index), &fresh, number);
    }
    tw__instances_free(tw__memory_of(world), instances);
    *instances = fresh;
    for (uint32_t block_index = 0; block_index < instances->blocks.count; block_index++) {
        finish_attach(world, tw__block_header_of(tw__instance_block(instances, block_index))->agent);
    }
    return TW_OK;
}

bool tw__trees_has_agent(const tw_world* world, tw_id agent, tw_id tree) {
    return tw__is_attached(world->trees, agent) && tw__tree_of(world->trees, tw__id_index(agent)) == tree;
}

uint32_t tw__trees_agent_count(const tw_world* world) {
    return world->trees->agent_count;
}
