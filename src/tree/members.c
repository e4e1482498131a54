/* Agents joining, leaving and changing trees, and trees changing under their agents. */
#include "tree/cells.h"

#include "tree/script.h"
#include "tree/text.h"

const tw__program tw__empty_program = {.answers_offset = sizeof(tw__block_header),
                                       .memos_offset = sizeof(tw__block_header),
                                       .cells_offset = sizeof(tw__block_header),
                                       .alignment = 4};

static uint32_t stride_for(const tw__program* program, uint32_t cell_count) {
    const uint32_t size = program->cells_offset + cell_count * (uint32_t)sizeof(tw__cell);
    return (size + program->alignment - 1) / program->alignment * program->alignment;
}

void tw__brood_init(tw__brood* brood, const tw__program* program) {
    brood->program = program;
    brood->stride = stride_for(program, program->cell_count);
}

void tw__brood_free(tw__memory* memory, tw__brood* brood) {
    tw__array_free(memory, &brood->blocks, brood->stride);
    TW__ARRAY_FREE(memory, &brood->extras);
    if (brood->program != &tw__empty_program) {
        tw__shared_release(memory, brood->program);
    }
    tw__brood_init(brood, &tw__empty_program);
}

bool tw__reserve_stack(tw_world* world) {
    if (!world->trees->stack) {
        world->trees->stack = tw__allocate(tw__memory_of(world), TW__SCRIPT_STACK * sizeof(tw_value));
    }
    return world->trees->stack != NULL;
}

tw_result tw__brood_add_key(tw_world* world, tw__brood* brood, const char* name) {
    tw__memory* memory = tw__memory_of(world);
    if (tw__cell_count(brood) >= TW_MAX_BLACKBOARD_ENTRIES) {
        return tw__fail(world, TW_ERROR_LIMIT, "there is no room for '%s': the agents of a tree may have %d keys", name,
                        TW_MAX_BLACKBOARD_ENTRIES);
    }
    const uint32_t stride = stride_for(brood->program, tw__cell_count(brood) + 1);
    tw__bytes blocks = {0};
    if (!TW__RESERVE(memory, &brood->extras, brood->extras.count + 1) ||
        (brood->blocks.capacity > 0 && !tw__array_grow(memory, &blocks, stride, brood->blocks.capacity))) {
        return tw__out_of_memory(world);
    }
    for (; blocks.count < brood->blocks.count; blocks.count++) {
        uint8_t* block = blocks.items + (size_t)blocks.count * stride;
        memcpy(block, tw__block_at(brood, blocks.count), brood->stride);
        memset(block + brood->stride, 0, stride - brood->stride);
    }
    tw__array_free(memory, &brood->blocks, brood->stride);
    brood->blocks = blocks;
    brood->stride = stride;
    tw__extra_key key = {.hash = tw__hash_text(name)};
    tw__copy_text(key.name, sizeof key.name, name);
    brood->extras.items[brood->extras.count++] = key;
    return TW_OK;
}

static bool reserve_blocks(tw_world* world, tw__brood* brood, uint32_t count) {
    return count <= brood->blocks.capacity ||
           tw__array_grow(tw__memory_of(world), &brood->blocks, brood->stride, count);
}

static bool reserve_index(tw_world* world, uint32_t agent) {
    tw__trees* trees = world->trees;
    tw__memory* memory = tw__memory_of(world);
    const uint32_t groups = tw__maxu(agent / 64 + 1, trees->groups.count);
    if (!TW__RESERVE(memory, &trees->members, groups * 64ULL) || !TW__RESERVE(memory, &trees->ties, groups * 64ULL) ||
        !TW__RESERVE(memory, &trees->timers, groups * 64ULL) || !TW__RESERVE(memory, &trees->groups, groups)) {
        return false;
    }
    const uint32_t never = (uint32_t)world->step + TW__FAR;
    while (trees->groups.count < groups) {
        trees->groups.items[trees->groups.count++] = (tw__group){.next_timer = never};
    }
    while (trees->members.count < groups * 64) {
        trees->members.items[trees->members.count++] = (tw__member){0};
        trees->ties.items[trees->ties.count++] = (tw__ties){0};
        trees->timers.items[trees->timers.count++] = never;
    }
    return true;
}

/* The room must have been reserved. */
static uint8_t* seat(tw__trees* trees, uint32_t agent, tw__brood* brood, uint32_t number) {
    tw__member* member = &trees->members.items[agent];
    tw__group* group = &trees->groups.items[agent / 64];
    const uint64_t bit = 1ULL << agent % 64;
    member->brood = (uint16_t)number;
    member->slot = brood->blocks.count++;
    group->awake = brood->program->node_count > 0 ? group->awake | bit : group->awake & ~bit;
    group->reads_shared = brood->program->shared_seen ? group->reads_shared | bit : group->reads_shared & ~bit;
    uint8_t* block = memset(tw__block_at(brood, member->slot), 0, brood->stride);
    tw__header_of(block)->agent = agent;
    return block;
}

uint8_t* tw__member_add(tw_world* world, tw_id agent, uint32_t number) {
    tw__trees* trees = world->trees;
    tw__brood* brood = tw__brood_at(trees, number);
    if (!reserve_index(world, tw__id_index(agent)) || !reserve_blocks(world, brood, brood->blocks.count + 1)) {
        return NULL;
    }
    trees->members.items[tw__id_index(agent)].id_high = (uint32_t)(agent >> 32);
    trees->agent_count++;
    return seat(trees, tw__id_index(agent), brood, number);
}

static void vacate(tw__trees* trees, tw__brood* brood, uint32_t slot) {
    if (slot != --brood->blocks.count) {
        uint8_t* moved = memcpy(tw__block_at(brood, slot), tw__block_at(brood, brood->blocks.count), brood->stride);
        trees->members.items[tw__header_of(moved)->agent].slot = slot;
    }
}

static uint64_t initial_bytes(const tw__program* program) {
    uint64_t size = 0;
    for (uint32_t i = 0; i < program->cell_count; i++) {
        const uint32_t initial = program->inputs[program->own_inputs[i]].initial;
        size += initial ? strlen(program->texts + initial) + 1 : 0;
    }
    return size;
}

/* A literal that a SubTree passes is part of the tree, so it replaces what an older tree left there. */
static void set_initial_values(tw_world* world, uint32_t agent) {
    const tw__mind mind = tw__mind_of(world, agent);
    for (uint32_t i = 0; i < mind.program->cell_count; i++) {
        const uint32_t initial = tw__cell_input(mind.brood, i)->initial;
        tw__cell* cell = tw__cell_at(mind.brood, mind.block, i);
        tw_value value;
        bool has_changed = false;
        if (initial && tw__value_parse(mind.program->texts + initial, TW_VALUE_NONE, &value)) {
            tw__cell_clear(mind.trees, cell);
            if (tw__cell_store(world, cell, &value, &has_changed) < 0) {
                tw__defer_work(world);
            }
        }
    }
}

/* The last part of joining a tree. Subtrees' own entries have come and gone. */
static void settle_in(tw_world* world, uint32_t agent) {
    set_initial_values(world, agent);
    tw__watch_target(world->trees, agent);
    tw__wake_watchers(world, agent);
}

/* Gives `to` a cell for each entry of the block that it lacks, except a subtree's own, which ends with its subtree. */
static tw_result add_carried_keys(tw_world* world, const tw__brood* from, uint8_t* block, tw__brood* to) {
    for (uint32_t i = 0; i < tw__cell_count(from); i++) {
        const tw__input* input = tw__cell_input(from, i);
        if (tw__cell_at(from, block, i)->type != TW_VALUE_NONE && (!input || input->scope == 0) &&
            tw__find_cell(to, tw__cell_hash(from, i)) == TW__ABSENT) {
            TW__TRY(tw__brood_add_key(world, to, tw__cell_name(from, i)));
        }
    }
    return TW_OK;
}

/* Seats a halted agent in another brood with its entries. It leaves the old block behind. */
static void carry(tw_world* world, const tw__brood* from, uint8_t* block, tw__brood* to, uint32_t number) {
    const uint32_t agent = tw__header_of(block)->agent;
    /* A halt may have created entries. */
    if (add_carried_keys(world, from, block, to) < 0) {
        tw__defer_work(world);
    }
    tw__unwatch_target(world->trees, agent);
    uint8_t* fresh = seat(world->trees, agent, to, number);
    for (uint32_t i = 0; i < tw__cell_count(from); i++) {
        const uint32_t index = tw__find_cell(to, tw__cell_hash(from, i));
        if (index != TW__ABSENT) {
            *tw__cell_at(to, fresh, index) = *tw__cell_at(from, block, i);
        } else {
            tw__cell_clear(world->trees, tw__cell_at(from, block, i));
        }
    }
}

static tw_result change_tree(tw_world* world, uint32_t agent, uint32_t number) {
    tw__trees* trees = world->trees;
    tw__brood* to = tw__brood_at(trees, number);
    const tw__mind old = tw__mind_of(world, agent);
    const uint32_t slot = trees->members.items[agent].slot;
    TW__TRY(add_carried_keys(world, old.brood, old.block, to));
    if (!reserve_blocks(world, to, to->blocks.count + 1)) {
        return tw__out_of_memory(world);
    }
    tw__halt_agent(world, agent);
    carry(world, old.brood, old.block, to, number);
    vacate(trees, old.brood, slot);
    return TW_OK;
}

tw_result tw__trees_attach(tw_world* world, tw_id agent, tw_id tree) {
    tw__trees* trees = world->trees;
    const uint32_t index = tw__id_index(agent);
    const uint32_t number = tree ? TW__FIRST_TREE + tw__id_index(tree) : TW__TREELESS;
    const bool is_attached = tw__is_attached(trees, agent);
    if (is_attached && trees->members.items[index].brood == number) {
        return TW_OK;
    }
    if (tree && !tw__pool_has(&trees->pool, tree)) {
        return tw__fail(world, TW_ERROR_NOT_FOUND, "no tree has the id 0x%llx", (unsigned long long)tree);
    }
    if (!tw__heap_reserve(world, initial_bytes(tw__brood_at(trees, number)->program))) {
        return tw__out_of_memory(world);
    }
    if (is_attached) {
        TW__TRY(change_tree(world, index, number));
    } else if (!tw__member_add(world, agent, number)) {
        return tw__out_of_memory(world);
    }
    settle_in(world, index);
    return TW_OK;
}

void tw__trees_detach(tw_world* world, uint32_t agent) {
    tw__trees* trees = world->trees;
    if (agent >= trees->members.count || trees->members.items[agent].brood == TW__DETACHED) {
        return;
    }
    tw__halt_agent(world, agent);
    tw__dismiss_watchers(world, agent);
    tw__unwatch_target(trees, agent);
    const tw__mind mind = tw__mind_of(world, agent);
    for (uint32_t i = 0; i < tw__cell_count(mind.brood); i++) {
        tw__cell_clear(trees, tw__cell_at(mind.brood, mind.block, i));
    }
    vacate(trees, mind.brood, trees->members.items[agent].slot);
    tw__group* group = &trees->groups.items[agent / 64];
    const uint64_t others = ~(1ULL << agent % 64);
    group->awake &= others;
    group->forced &= others;
    group->reads_shared &= others;
    trees->timers.items[agent] = (uint32_t)world->step + TW__FAR;
    trees->members.items[agent] = (tw__member){0};
    trees->ties.items[agent] = (tw__ties){0};
    trees->agent_count--;
}

static tw_result prepare_replacement(tw_world* world, const tw__brood* old, tw__brood* fresh) {
    for (uint32_t slot = 0; slot < old->blocks.count; slot++) {
        TW__TRY(add_carried_keys(world, old, tw__block_at(old, slot), fresh));
    }
    const bool fits = tw__reserve_stack(world) && reserve_blocks(world, fresh, old->blocks.count) &&
                      tw__heap_reserve(world, old->blocks.count * initial_bytes(fresh->program));
    return fits ? TW_OK : tw__out_of_memory(world);
}

tw_result tw__brood_replace(tw_world* world, uint32_t number, const tw__program* program) {
    tw__trees* trees = world->trees;
    tw__brood* brood = tw__brood_at(trees, number);
    tw__brood fresh = {.def = brood->def};
    tw__brood_init(&fresh, program);
    const bool is_same = program->digest == brood->program->digest;
    const tw_result result = is_same ? TW_OK : prepare_replacement(world, brood, &fresh);
    if (is_same || result < 0) {
        tw__brood_free(tw__memory_of(world), &fresh);
        return result;
    }
    /* Slots differ between a world and its snapshot, so whatever shows goes by index. */
    for (uint32_t agent = 0; brood->blocks.count > 0 && agent < trees->members.count; agent++) {
        if (trees->members.items[agent].brood == number) {
            tw__halt_agent(world, agent);
        }
    }
    for (uint32_t slot = 0; slot < brood->blocks.count; slot++) {
        carry(world, brood, tw__block_at(brood, slot), &fresh, number);
    }
    tw__brood_free(tw__memory_of(world), brood);
    *brood = fresh;
    for (uint32_t slot = 0; slot < brood->blocks.count; slot++) {
        settle_in(world, tw__header_of(tw__block_at(brood, slot))->agent);
    }
    return TW_OK;
}

bool tw__trees_has_agent(const tw_world* world, tw_id agent, tw_id tree) {
    return tw__is_attached(world->trees, agent) && tw__tree_of(world->trees, tw__id_index(agent)) == tree;
}

uint32_t tw__trees_agent_count(const tw_world* world) {
    return world->trees->agent_count;
}
