/* Which agents are ticked in a step, and what every node's tick and halt have in common. */
#include "tree/run/logic.h"

#include "tree/blackboard/wake.h"
#include "tree/script/script.h"

uint32_t tw__tick_child(tw__tick_context* context, const tw__tree_node* node) {
    return tw__tick_node(context, node);
}

const tw__tree_node* tw__child_at(const tw__tree_node* node, uint32_t number) {
    const tw__tree_node* child = node + 1;
    for (; number > 0; number--) {
        child = tw__next_sibling(child);
    }
    return child;
}

double tw__tick_random(tw__tick_context* context) {
    const tw_id agent = tw__instance_agent_id(context->trees, context->agent);
    const uint64_t bits =
        tw__random(context->world->def.seed, context->world->step, agent, TW__PURPOSE('t', 'r', 'e', 'e'));
    context->is_busy = true;
    return (double)(tw__combine(bits, context->draws++) >> 11) * (1.0 / 9007199254740992.0);
}

uint32_t tw__test_condition(tw__tick_context* context, const tw__tree_node* node, uint32_t script, uint32_t memo,
                            uint8_t* last) {
    uint32_t answer = context->block[memo];
    if (context->caches && answer > TW__MEMO_WATCHING) {
        return answer;
    }
    const bool was_busy = context->is_busy;
    context->is_busy = false;
    context->evaluations++;
    answer = tw__script_test(context, node, script);
    /* A script that writes must run every time. */
    context->block[memo] = (uint8_t)(context->is_busy ? 0 : answer);
    context->is_busy |= was_busy;
    if (last && *last != answer) {
        if (*last != 0) {
            tw__note_reason(context, node, TW_REASON_CONDITION);
        }
        *last = (uint8_t)answer;
    }
    return answer;
}

static void run_post_condition(tw__tick_context* context, const tw__tree_node* node, uint32_t guard) {
    const uint32_t script = context->program->guards[node->guards - 1 + guard];
    if (script != TW__ABSENT) {
        context->is_busy = true;
        tw__script_run(context, node, script);
    }
}

/* The status that a pre-condition supplies, or TW_STATUS_IDLE. */
static uint32_t test_pre_conditions(tw__tick_context* context, const tw__tree_node* node) {
    static const uint8_t supplied[] = {TW_STATUS_FAILURE, TW_STATUS_SUCCESS, TW_STATUS_SKIPPED, TW_STATUS_SKIPPED};
    const uint32_t* scripts = &context->program->guards[node->guards - 1];
    const bool is_running = tw__node_is_running(context, node);
    uint32_t present = 0;
    for (uint32_t guard = 0; guard <= TW__WHILE; guard++) {
        const uint32_t place = present;
        present += scripts[guard] != TW__ABSENT;
        if (scripts[guard] == TW__ABSENT || (is_running && guard != TW__WHILE)) {
            continue;
        }
        const uint32_t answer = tw__test_condition(context, node, scripts[guard], node->guard_memo + place,
                                                   &context->block[node->guard_answer + place]);
        if (answer == TW__MEMO_ERROR) {
            return TW_STATUS_FAILURE;
        }
        if ((answer == TW_STATUS_SUCCESS) != (guard == TW__WHILE)) {
            return supplied[guard];
        }
    }
    return TW_STATUS_IDLE;
}

uint32_t tw__tick_guarded(tw__tick_context* context, const tw__tree_node* node) {
    uint32_t status = test_pre_conditions(context, node);
    if (status == TW_STATUS_IDLE) {
        status = node->logic->tick(context, node);
    } else if (tw__node_is_running(context, node)) {
        context->is_unsettled = true;
        tw__halt_node(context, node);
    }
    if (status == TW_STATUS_SUCCESS || status == TW_STATUS_FAILURE) {
        run_post_condition(context, node, status == TW_STATUS_SUCCESS ? TW__ON_SUCCESS : TW__ON_FAILURE);
        run_post_condition(context, node, TW__POST);
    }
    return status;
}

void tw__halt_node(tw__tick_context* context, const tw__tree_node* node) {
    if (!tw__node_is_running(context, node)) {
        return;
    }
    if (node->logic->halt) {
        node->logic->halt(context, node);
    }
    tw__halt_children(context, node, NULL);
    if (node->logic->resets_on_halt) {
        memset(tw__node_state(context, node), 0, node->state_size);
    }
    context->block[node->status] = TW_STATUS_HALTED;
    context->has_switched = true;
    if (node->guards) {
        run_post_condition(context, node, TW__ON_HALTED);
    }
}

bool tw__halt_children(tw__tick_context* context, const tw__tree_node* node, const tw__tree_node* spared) {
    bool has_halted = false;
    for (const tw__tree_node* child = node + 1; child < tw__subtree_end(node); child = tw__next_sibling(child)) {
        if (tw__node_is_running(context, child) && child != spared) {
            tw__halt_node(context, child);
            has_halted = true;
        }
    }
    return has_halted;
}

tw__tick_context tw__begin_halts(tw_world* world, uint32_t agent) {
    tw__sync_node_bindings(world);
    tw__tick_context context = tw__tick_context_of(world, agent);
    context.is_running = true;
    tw__touch_instance(world->trees, agent);
    return context;
}

void tw__halt_agent(tw_world* world, uint32_t agent) {
    tw__tick_context context = tw__begin_halts(world, agent);
    if (context.program->node_count > 0) {
        tw__halt_node(&context, context.program->nodes);
    }
}

/* One more than the input of a node that changed last, or 0. */
static uint32_t latest_input(tw__tick_context* context, const tw__tree_node* node) {
    const uint32_t changed = tw__block_header_of(context->block)->changed;
    const uint32_t* reads = context->program->reads + node->reads.first;
    if (node->reads.count == 1) {
        return reads[0] + 1;
    }
    uint32_t latest = 0;
    uint64_t latest_step = 0;
    for (uint32_t i = 0; i < node->reads.count; i++) {
        const tw__tree_input* input = &context->program->inputs[reads[i]];
        const uint32_t outside = input->kind == TW__INPUT_OUTSIDE ? 1U << reads[i] : 0;
        if (changed & (input->fact ? input->fact->inputs : outside)) {
            return reads[i] + 1;
        }
        const tw__entry_slot* slot = tw__entry_of(context, input).slot;
        if (slot && tw__entry_slot_changed_step(context->world, slot) >= latest_step) {
            latest = reads[i] + 1;
            latest_step = tw__entry_slot_changed_step(context->world, slot);
        }
    }
    return latest;
}

static void keep_reason(tw__tick_context* context) {
    tw__block_header* header = tw__block_header_of(context->block);
    const uint32_t reason = context->reason != TW_REASON_NONE ? context->reason : TW_REASON_NEW_RUN;
    const tw__tree_node* node = &context->program->nodes[context->reason_node];
    const uint32_t input = reason == TW_REASON_CONDITION ? latest_input(context, node) : 0;
    header->reason = (uint16_t)(reason << TW__REASON_SHIFT | input);
    header->reason_node = context->reason_node;
    header->reason_step = (uint32_t)context->world->step;
}

static void fall_asleep(tw__trees* trees, const tw__tick_context* context, uint64_t now) {
    tw__wake_group* group = &trees->groups.items[context->agent / 64];
    const uint32_t delay = context->wake_step > now ? (uint32_t)(context->wake_step - now) : 1;
    trees->timers.items[context->agent] = (uint32_t)now + delay;
    group->next_timer = (uint32_t)now + tw__minu(delay, group->next_timer - (uint32_t)now);
}

/* Out of line, since most agents are neither forced nor read the entries of others. */
static TW__NOINLINE void refresh_memos(const tw__tick_context* context) {
    if (context->is_forced) {
        tw__invalidate_all_memos(context);
    }
    tw__listen(context);
}

TW__INLINE void tick_agent(tw__tick_context* context, uint32_t agent, bool is_forced) {
    tw__trees* trees = context->trees;
    const tw__instance_location* location = &trees->locations.items[agent];
    const uint64_t now = context->world->step;
    context->instances = tw__instances_at(trees, location->tree);
    context->program = context->instances->program;
    if (context->program->node_count == 0) {
        return;
    }
    context->block = tw__instance_block(context->instances, location->block_index);
    context->agent = agent;
    context->is_forced = is_forced;
    context->is_busy = false;
    context->is_unsettled = false;
    context->has_switched = false;
    context->reason = TW_REASON_NONE;
    context->reason_node = 0;
    context->draws = 0;
    context->wake_step = now + TW__MAX_SLEEP;
    if ((is_forced | context->program->shared_seen | context->program->target_filter) != 0) {
        refresh_memos(context);
    }
    tw__tick_node(context, context->program->nodes);
    trees->stats.ticks++;
    if (context->has_switched) {
        keep_reason(context);
    }
    tw__block_header_of(context->block)->changed = 0;
    if (!context->caches || context->is_busy || context->is_unsettled) {
        tw__wake_instance(trees, agent);
    } else {
        fall_asleep(trees, context, now);
    }
}

/* Timers are few enough that a plain pass over a group's is faster than any queue. */
static void expire_timers(tw__trees* trees, uint32_t group_index, uint32_t now) {
    uint32_t* timers = &trees->timers.items[group_index * 64];
    uint8_t expired[64];
    int32_t soonest = TW__MAX_SLEEP;
    for (uint32_t i = 0; i < 64; i++) {
        const int32_t left = (int32_t)(timers[i] - now);
        const int32_t next = left > 0 ? left : TW__MAX_SLEEP;
        expired[i] = left <= 0;
        timers[i] = now + (uint32_t)next;
        soonest = next < soonest ? next : soonest;
    }
    tw__wake_group* group = &trees->groups.items[group_index];
    for (uint32_t i = 0; i < 64; i += 8) {
        uint64_t bytes = 0;
        memcpy(&bytes, expired + i, sizeof bytes);
        /* The product gathers the low bit of each byte in its top byte. */
        const uint64_t bits = (bytes * 0x0102040810204080ULL >> 56) << i;
        group->awake |= bits;
        group->touched |= bits;
    }
    group->next_timer = now + (uint32_t)soonest;
}

/* Agents that wake lie far apart in memory, so first their locations and then their blocks are fetched a few groups
 * ahead. These must be inlined: GCC drops a call that only prefetches. */
enum { LOCATIONS_AHEAD = 4, BLOCKS_AHEAD = 2, CACHE_LINE = 64 };

TW__INLINE void prefetch_locations(const tw__trees* trees, uint32_t group_index) {
    for (uint64_t bits = trees->groups.items[group_index].awake; bits; bits &= bits - 1) {
        TW__PREFETCH(&trees->locations.items[group_index * 64 + tw__lowest_bit(bits)]);
    }
}

TW__INLINE void prefetch_blocks(const tw__trees* trees, uint32_t group_index) {
    for (uint64_t bits = trees->groups.items[group_index].awake; bits; bits &= bits - 1) {
        const tw__instance_location* location = &trees->locations.items[group_index * 64 + tw__lowest_bit(bits)];
        if (location->tree != TW__DETACHED) {
            const tw__tree_instances* instances = tw__instances_at(trees, location->tree);
            const uint8_t* block = tw__instance_block(instances, location->block_index);
            for (uint32_t line = 0; line < 4; line++) {
                TW__PREFETCH(block + tw__minu(line * CACHE_LINE, instances->stride - 1));
            }
        }
    }
}

/* A tick may wake a later agent, which must then run in this step, as it would if nobody slept. */
static void tick_group(tw__tick_context* context, uint32_t group_index, tw__due_fn* is_due) {
    tw__wake_group* group = &context->trees->groups.items[group_index];
    uint64_t ahead = ~0ULL;
    for (uint64_t bits = 0; (bits = (group->awake | group->forced) & ahead) != 0;) {
        const uint32_t index = tw__lowest_bit(bits);
        const uint64_t bit = 1ULL << index;
        const bool is_forced = (group->forced & bit) != 0;
        ahead = ~(bit | (bit - 1));
        if (is_due && !is_forced && !is_due(context->world, group_index * 64 + index)) {
            continue;
        }
        group->awake &= ~bit;
        group->forced &= ~bit;
        group->touched |= bit;
        if (context->trees->locations.items[group_index * 64 + index].tree != TW__DETACHED) {
            tick_agent(context, group_index * 64 + index, is_forced);
        }
    }
}

void tw__trees_tick(tw_world* world, tw__due_fn* is_due) {
    tw__trees* trees = world->trees;
    const uint32_t now = (uint32_t)world->step;
    tw__sync_node_bindings(world);
    trees->stats = (tw_tree_stats){0};
    for (uint32_t i = 0; i < trees->groups.count; i++) {
        if ((int32_t)(trees->groups.items[i].next_timer - now) <= 0) {
            expire_timers(trees, i, now);
        }
    }
    tw__tick_context context = {.world = world, .trees = trees, .caches = trees->settings.caching, .is_running = true};
    for (uint32_t i = 0; i < trees->groups.count; i++) {
        if (context.caches && i + LOCATIONS_AHEAD < trees->groups.count) {
            prefetch_locations(trees, i + LOCATIONS_AHEAD);
            prefetch_blocks(trees, i + BLOCKS_AHEAD);
        }
        const tw__wake_group* group = &trees->groups.items[i];
        if (group->awake | group->forced) {
            tick_group(&context, i, is_due);
        }
    }
    trees->stats.evaluations = context.evaluations;
}
