/* Which agents are ticked in a step, and what every node's tick and halt have in common. */
#include "tree/logic.h"

#include "tree/script.h"

#include <stdarg.h>
#include <stdio.h>

uint32_t tw__tick_child(tw__mind* mind, const tw__node* node) {
    return tw__tick(mind, node);
}

const tw__node* tw__child_at(const tw__node* node, uint32_t number) {
    const tw__node* child = node + 1;
    for (; number > 0; number--) {
        child = tw__sibling_of(child);
    }
    return child;
}

double tw__draw(tw__mind* mind) {
    const tw_id agent = tw__agent_id(mind->trees, mind->agent);
    const uint64_t bits = tw__random(mind->world->def.seed, mind->world->step, agent, TW__PURPOSE('t', 'r', 'e', 'e'));
    mind->is_busy = true;
    return (double)(tw__combine(bits, mind->draws++) >> 11) * (1.0 / 9007199254740992.0);
}

uint32_t tw__node_fails(tw__mind* mind, const tw__node* node, const char* format, ...) {
    mind->trees->stats.errors++;
    if (node->has_warned) {
        return TW_STATUS_FAILURE;
    }
    mind->program->nodes[node->index].has_warned = true;
    char cause[TW_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const char* texts = mind->program->texts;
    const bool has_name = node->name != node->type_name;
    tw__warn(mind->world, "in the tree '%s', node %u (%s%s%.80s) failed: %s", mind->brood->def.name, node->index,
             texts + node->type_name, has_name ? " " : "", has_name ? texts + node->name : "", cause);
    return TW_STATUS_FAILURE;
}

uint32_t tw__test(tw__mind* mind, const tw__node* node, uint32_t script, uint32_t memo, uint8_t* last) {
    uint32_t answer = mind->block[memo];
    if (mind->caches && answer > TW__MEMO_WATCHING) {
        return answer;
    }
    const bool was_busy = mind->is_busy;
    mind->is_busy = false;
    mind->evaluations++;
    answer = tw__script_test(mind, node, script);
    /* A script that writes must run every time. */
    mind->block[memo] = (uint8_t)(mind->is_busy ? 0 : answer);
    mind->is_busy |= was_busy;
    if (last && *last != answer) {
        if (*last != 0) {
            tw__note_reason(mind, node, TW_REASON_CONDITION);
        }
        *last = (uint8_t)answer;
    }
    return answer;
}

static void run_post_condition(tw__mind* mind, const tw__node* node, uint32_t guard) {
    const uint32_t script = mind->program->guards[node->guards - 1 + guard];
    if (script != TW__ABSENT) {
        mind->is_busy = true;
        tw__script_run(mind, node, script);
    }
}

/* The status that a pre-condition supplies, or TW_STATUS_IDLE. */
static uint32_t test_pre_conditions(tw__mind* mind, const tw__node* node) {
    static const uint8_t supplied[] = {TW_STATUS_FAILURE, TW_STATUS_SUCCESS, TW_STATUS_SKIPPED, TW_STATUS_SKIPPED};
    const uint32_t* scripts = &mind->program->guards[node->guards - 1];
    const bool is_running = tw__is_running(mind, node);
    uint32_t present = 0;
    for (uint32_t guard = 0; guard <= TW__WHILE; guard++) {
        const uint32_t place = present;
        present += scripts[guard] != TW__ABSENT;
        if (scripts[guard] == TW__ABSENT || (is_running && guard != TW__WHILE)) {
            continue;
        }
        const uint32_t answer =
            tw__test(mind, node, scripts[guard], node->guard_memo + place, &mind->block[node->guard_answer + place]);
        if (answer == TW__MEMO_ERROR) {
            return TW_STATUS_FAILURE;
        }
        if ((answer == TW_STATUS_SUCCESS) != (guard == TW__WHILE)) {
            return supplied[guard];
        }
    }
    return TW_STATUS_IDLE;
}

uint32_t tw__tick_guarded(tw__mind* mind, const tw__node* node) {
    uint32_t status = test_pre_conditions(mind, node);
    if (status == TW_STATUS_IDLE) {
        status = node->logic->tick(mind, node);
    } else if (tw__is_running(mind, node)) {
        mind->is_restless = true;
        tw__halt(mind, node);
    }
    if (status == TW_STATUS_SUCCESS || status == TW_STATUS_FAILURE) {
        run_post_condition(mind, node, status == TW_STATUS_SUCCESS ? TW__ON_SUCCESS : TW__ON_FAILURE);
        run_post_condition(mind, node, TW__POST);
    }
    return status;
}

void tw__halt(tw__mind* mind, const tw__node* node) {
    if (!tw__is_running(mind, node)) {
        return;
    }
    if (node->logic->halt) {
        node->logic->halt(mind, node);
    }
    tw__halt_children(mind, node, NULL);
    if (node->logic->resets_on_halt) {
        memset(tw__state_of(mind, node), 0, node->state_size);
    }
    mind->block[node->status] = TW_STATUS_HALTED;
    mind->has_switched = true;
    if (node->guards) {
        run_post_condition(mind, node, TW__ON_HALTED);
    }
}

bool tw__halt_children(tw__mind* mind, const tw__node* node, const tw__node* spared) {
    bool has_halted = false;
    for (const tw__node* child = node + 1; child < tw__end_of(node); child = tw__sibling_of(child)) {
        if (tw__is_running(mind, child) && child != spared) {
            tw__halt(mind, child);
            has_halted = true;
        }
    }
    return has_halted;
}

void tw__halt_agent(tw_world* world, uint32_t agent) {
    tw__catch_up_with_bindings(world);
    tw__mind mind = tw__mind_of(world, agent);
    mind.is_running = true;
    if (mind.program->node_count > 0) {
        tw__halt(&mind, mind.program->nodes);
    }
}

/* One more than the input of a node that changed last, or 0. */
static uint32_t latest_input(tw__mind* mind, const tw__node* node) {
    const uint32_t changed = tw__header_of(mind->block)->changed;
    const uint32_t* reads = mind->program->reads + node->reads.first;
    if (node->reads.count == 1) {
        return reads[0] + 1;
    }
    uint32_t latest = 0;
    uint64_t latest_step = 0;
    for (uint32_t i = 0; i < node->reads.count; i++) {
        const tw__input* input = &mind->program->inputs[reads[i]];
        const uint32_t outside = input->kind == TW__INPUT_OUTSIDE ? 1U << reads[i] : 0;
        if (changed & (input->fact ? input->fact->inputs : outside)) {
            return reads[i] + 1;
        }
        const tw__cell* cell = tw__entry_of(mind, input).cell;
        if (cell && tw__cell_changed_step(mind->world, cell) >= latest_step) {
            latest = reads[i] + 1;
            latest_step = tw__cell_changed_step(mind->world, cell);
        }
    }
    return latest;
}

static void keep_reason(tw__mind* mind) {
    tw__block_header* header = tw__header_of(mind->block);
    const uint32_t reason = mind->reason != TW_REASON_NONE ? mind->reason : TW_REASON_NEW_RUN;
    const tw__node* node = &mind->program->nodes[mind->reason_node];
    const uint32_t input = reason == TW_REASON_CONDITION ? latest_input(mind, node) : 0;
    header->reason = (uint16_t)(reason << TW__REASON_SHIFT | input);
    header->reason_node = mind->reason_node;
    header->reason_step = (uint32_t)mind->world->step;
}

static void fall_asleep(tw__trees* trees, const tw__mind* mind, uint64_t now) {
    tw__group* group = &trees->groups.items[mind->agent / 64];
    const uint32_t delay = mind->wake_step > now ? (uint32_t)(mind->wake_step - now) : 1;
    trees->timers.items[mind->agent] = (uint32_t)now + delay;
    group->next_timer = (uint32_t)now + tw__minu(delay, group->next_timer - (uint32_t)now);
    if (mind->program->shared_seen) {
        trees->first_drowsy = tw__minu(trees->first_drowsy, mind->agent / 64);
        trees->drowsy_end = tw__maxu(trees->drowsy_end, mind->agent / 64 + 1);
    }
}

TW__INLINE void tick_agent(tw__mind* mind, uint32_t agent, bool is_forced) {
    tw__trees* trees = mind->trees;
    const tw__member* member = &trees->members.items[agent];
    const uint64_t now = mind->world->step;
    mind->brood = tw__brood_at(trees, member->brood);
    mind->program = mind->brood->program;
    if (mind->program->node_count == 0) {
        return;
    }
    mind->block = tw__block_at(mind->brood, member->slot);
    mind->agent = agent;
    mind->is_forced = is_forced;
    mind->is_busy = false;
    mind->is_restless = false;
    mind->has_switched = false;
    mind->reason = TW_REASON_NONE;
    mind->reason_node = 0;
    mind->draws = 0;
    mind->wake_step = now + TW__FAR;
    if (mind->program->shared_seen) {
        tw__catch_up_with_shared(mind);
    }
    tw__tick(mind, mind->program->nodes);
    trees->stats.ticks++;
    if (mind->has_switched) {
        keep_reason(mind);
    }
    tw__header_of(mind->block)->changed = 0;
    if (!mind->caches || mind->is_busy || mind->is_restless) {
        tw__wake(trees, agent);
    } else {
        fall_asleep(trees, mind, now);
    }
}

/* Timers are few enough that a plain pass over a group's is faster than any queue. */
static void ring_timers(tw__trees* trees, uint32_t group_index, uint32_t now) {
    uint32_t* timers = &trees->timers.items[group_index * 64];
    uint8_t rings[64];
    int32_t soonest = TW__FAR;
    for (uint32_t i = 0; i < 64; i++) {
        const int32_t left = (int32_t)(timers[i] - now);
        const int32_t next = left > 0 ? left : TW__FAR;
        rings[i] = left <= 0;
        timers[i] = now + (uint32_t)next;
        soonest = next < soonest ? next : soonest;
    }
    tw__group* group = &trees->groups.items[group_index];
    for (uint32_t i = 0; i < 64; i += 8) {
        uint64_t bytes = 0;
        memcpy(&bytes, rings + i, sizeof bytes);
        /* The product gathers the low bit of each byte in its top byte. */
        group->awake |= (bytes * 0x0102040810204080ULL >> 56) << i;
    }
    group->next_timer = now + (uint32_t)soonest;
}

/* Agents that wake lie far apart in memory, so first their places and then their blocks are fetched a few groups ahead.
 * These must be inlined: GCC drops a call that only prefetches. */
enum { PLACES_AHEAD = 4, BLOCKS_AHEAD = 2, CACHE_LINE = 64 };

TW__INLINE void prefetch_places(const tw__trees* trees, uint32_t group_index) {
    for (uint64_t bits = trees->groups.items[group_index].awake; bits; bits &= bits - 1) {
        TW__PREFETCH(&trees->members.items[group_index * 64 + tw__lowest_bit(bits)]);
    }
}

TW__INLINE void prefetch_blocks(const tw__trees* trees, uint32_t group_index) {
    for (uint64_t bits = trees->groups.items[group_index].awake; bits; bits &= bits - 1) {
        const tw__member* member = &trees->members.items[group_index * 64 + tw__lowest_bit(bits)];
        if (member->brood != TW__DETACHED) {
            const tw__brood* brood = tw__brood_at(trees, member->brood);
            const uint8_t* block = tw__block_at(brood, member->slot);
            for (uint32_t line = 0; line < 4; line++) {
                TW__PREFETCH(block + tw__minu(line * CACHE_LINE, brood->stride - 1));
            }
        }
    }
}

/* A tick may wake a later agent, which must then run in this step, as it would if nobody slept. */
static void tick_group(tw__mind* mind, uint32_t group_index, uint64_t due) {
    tw__group* group = &mind->trees->groups.items[group_index];
    uint64_t ahead = ~0ULL;
    for (uint64_t bits = 0; (bits = ((group->awake & due) | group->forced) & ahead) != 0;) {
        const uint32_t index = tw__lowest_bit(bits);
        const uint64_t bit = 1ULL << index;
        const bool is_forced = (group->forced & bit) != 0;
        ahead = ~(bit | (bit - 1));
        group->awake &= ~bit;
        group->forced &= ~bit;
        if (mind->trees->members.items[group_index * 64 + index].brood != TW__DETACHED) {
            tick_agent(mind, group_index * 64 + index, is_forced);
        }
    }
}

void tw__trees_tick(tw_world* world, const uint64_t* due) {
    tw__trees* trees = world->trees;
    const uint32_t now = (uint32_t)world->step;
    tw__catch_up_with_bindings(world);
    trees->stats = (tw_tree_stats){0};
    for (uint32_t i = 0; i < trees->groups.count; i++) {
        if ((int32_t)(trees->groups.items[i].next_timer - now) <= 0) {
            ring_timers(trees, i, now);
        }
    }
    tw__mind mind = {.world = world, .trees = trees, .caches = trees->settings.caching, .is_running = true};
    for (uint32_t i = 0; i < trees->groups.count; i++) {
        if (mind.caches && i + PLACES_AHEAD < trees->groups.count) {
            prefetch_places(trees, i + PLACES_AHEAD);
            prefetch_blocks(trees, i + BLOCKS_AHEAD);
        }
        const tw__group* group = &trees->groups.items[i];
        if (group->awake | group->forced) {
            tick_group(&mind, i, due ? due[i] : ~0ULL);
        }
    }
    trees->stats.evaluations = mind.evaluations;
}
