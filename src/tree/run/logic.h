/* What the logic of every node is made of: ticking and halting children, reading ports, timers and errors.
 *
 * An agent may sleep only if its next tick would change nothing. So a node that yields, or acts outside its own state,
 * sets `is_busy`. One whose state has changed so that it would answer differently sets `is_unsettled`. */
#ifndef TW_TREE_RUN_LOGIC_H
#define TW_TREE_RUN_LOGIC_H

#include "tree/blackboard/entries.h"
#include "tree/blackboard/errors.h"
#include "tree/run/instances.h"

extern const tw__node_logic tw__sequence_logic, tw__fallback_logic, tw__reactive_sequence_logic,
    tw__reactive_fallback_logic, tw__memory_sequence_logic, tw__try_catch_logic;
extern const tw__node_logic tw__parallel_logic, tw__parallel_all_logic, tw__if_logic, tw__while_logic, tw__switch_logic,
    tw__random_logic;
extern const tw__node_logic tw__mapping_logic, tw__repeat_logic, tw__run_once_logic, tw__precondition_logic,
    tw__loop_logic, tw__update_gate_logic;
extern const tw__node_logic tw__timeout_logic, tw__delay_logic, tw__sleep_logic, tw__cooldown_logic,
    tw__reevaluate_logic;
extern const tw__node_logic tw__constant_logic, tw__script_logic, tw__script_condition_logic, tw__set_logic,
    tw__unset_logic, tw__was_updated_logic;
extern const tw__node_logic tw__coded_logic, tw__coded_condition_logic;

/* The variant of tw__mapping_logic: what it answers for a child's success, failure and skip. */
#define TW__MAPPING(success, failure, skipped) (((success)-1) | ((failure)-1) << 2 | ((skipped)-1) << 4)

/* The variant of a sequence or a fallback that yields between children. */
enum { TW__YIELDS = 1 };

static inline bool tw__node_is_running(const tw__tick_context* context, const tw__tree_node* node) {
    return context->block[node->status] == TW_STATUS_RUNNING;
}

static inline uint8_t* tw__node_state(const tw__tick_context* context, const tw__tree_node* node) {
    return context->block + node->state;
}

/* What follows a node's last descendant: the end of its children, and also its next sibling. */
static inline const tw__tree_node* tw__subtree_end(const tw__tree_node* node) {
    return node + node->size;
}

static inline const tw__tree_node* tw__next_sibling(const tw__tree_node* node) {
    return tw__subtree_end(node);
}

/* Records why the agent switched. Only the first reason in a tick is kept: there it left the previous tick's path. */
static inline void tw__note_reason(tw__tick_context* context, const tw__tree_node* node, uint32_t reason) {
    if (context->reason == TW_REASON_NONE) {
        context->reason = (uint8_t)reason;
        context->reason_node = node->index;
    }
}

TW__INLINE void tw__note_status(tw__tick_context* context, const tw__tree_node* node, uint32_t before,
                                uint32_t status) {
    const bool has_ended = before == TW_STATUS_RUNNING;
    context->block[node->status] = (uint8_t)status;
    context->is_unsettled |= has_ended & !(node->flags & TW__IS_MEMORYLESS);
    context->has_switched |= !has_ended & ((node->flags & TW__IS_ACTION) != 0);
    if (has_ended) {
        tw__note_reason(context, node, TW_REASON_FINISHED);
    }
}

/* Branch-free in the entry's value, since the CPU cannot predict that from one agent to the next. */
TW__INLINE uint32_t tw__tick_range_test(tw__tick_context* context, const tw__tree_node* node) {
    uint8_t* block = context->block;
    const tw__entry_slot* slot = (const tw__entry_slot*)(block + node->slot);
    const uint32_t before = block[node->status];
    uint32_t status = 0;
    if (context->caches && block[node->memo] != 0) {
        return before;
    }
    if (tw__is_number_type(slot->type)) {
        const double number = tw__entry_slot_number(slot);
        status = node->results[(number >= node->low) & (number <= node->high)];
        block[node->memo] = (uint8_t)status;
        context->evaluations++;
    } else {
        status = node->tick(context, node);
    }
    block[node->status] = (uint8_t)status;
    const bool is_reason = (before != status) & (before != TW_STATUS_IDLE) & (context->reason == TW_REASON_NONE);
    context->reason |= (uint8_t)(is_reason * TW_REASON_CONDITION);
    context->reason_node = is_reason ? node->index : context->reason_node;
    return status;
}

TW__INLINE uint32_t tw__tick_node(tw__tick_context* context, const tw__tree_node* node) {
    if (node->flags & TW__IS_RANGE_TEST) {
        return tw__tick_range_test(context, node);
    }
    const uint32_t status = node->tick(context, node);
    const uint32_t before = context->block[node->status];
    if (status != before) {
        if ((node->flags & TW__IS_CONDITION) && before != TW_STATUS_IDLE) {
            tw__note_reason(context, node, TW_REASON_CONDITION);
        }
        tw__note_status(context, node, before, status);
    }
    return status;
}

/* Ticks a node through an out-of-line call, for callers where code size matters more than speed. */
uint32_t tw__tick_child(tw__tick_context* context, const tw__tree_node* node);

/* Runs a node's logic between its pre- and post-conditions. */
uint32_t tw__tick_guarded(tw__tick_context* context, const tw__tree_node* node);

/* Halts a node if it is running. */
void tw__halt_node(tw__tick_context* context, const tw__tree_node* node);

/* Halts the running children from left to right, except `spared`, which may be null. Returns whether any was halted. */
bool tw__halt_children(tw__tick_context* context, const tw__tree_node* node, const tw__tree_node* spared);

/* The child with this number, which must exist. */
const tw__tree_node* tw__child_at(const tw__tree_node* node, uint32_t number);

/* Tests a script through a memo. With `last`, a different answer from that one is noted as a reason. */
uint32_t tw__test_condition(tw__tick_context* context, const tw__tree_node* node, uint32_t script, uint32_t memo,
                            uint8_t* last);

static inline void tw__wake_at(tw__tick_context* context, uint64_t step) {
    context->wake_step = step < context->wake_step ? step : context->wake_step;
}

/* A random number from 0 up to but not including 1. */
double tw__tick_random(tw__tick_context* context);

/* Notes that the node depends on its inputs. */
static inline void tw__watch_inputs(tw__tick_context* context, const tw__tree_node* node) {
    if (node->memo && context->is_running && context->block[node->memo] == 0) {
        context->block[node->memo] = TW__MEMO_WATCHING;
    }
}

/* A link's value in its type: TW_ERROR_NO_MATCH if it has none, and TW_ERROR_DATA if it does not convert. */
tw_result tw__port_link_read(tw__tick_context* context, const tw__tree_node* node, const tw__port_link* link,
                             tw_value* value);

/* These three fail the node if the port's entry is missing or has the wrong type. A write to an unset port does
 * nothing. */
bool tw__port_link_value(tw__tick_context* context, const tw__tree_node* node, uint32_t link, tw_value* value);
bool tw__port_link_entry_number(tw__tick_context* context, const tw__tree_node* node, uint32_t link,
                                double* out_number);
bool tw__port_link_write(tw__tick_context* context, const tw__tree_node* node, uint32_t link, tw_value* value);

static inline bool tw__port_link_number(tw__tick_context* context, const tw__tree_node* node, uint32_t link,
                                        double* out_number) {
    *out_number = node->links[link].numbers[0];
    return node->links[link].form == TW__LITERAL || tw__port_link_entry_number(context, node, link, out_number);
}

/* The link with this name, or null. Names are too short to be worth a call to strcmp. */
static inline const tw__port_link* tw__find_port_link(const tw__program* program, const tw__tree_node* node,
                                                      const char* name) {
    for (const tw__port_link* link = node->links; link < node->links + node->link_count; link++) {
        const char* known = program->texts + link->name;
        for (size_t i = 0; known[i] == name[i]; i++) {
            if (!name[i]) {
                return link;
            }
        }
    }
    return NULL;
}

bool tw__port_allows(const tw__port* port, const tw_value* value);
bool tw__parse_status(const char* text, tw_value* value);
const char* tw__describe_port_type(uint32_t type);

/* Whether the entry of the node's first link has been written since the node last looked. */
bool tw__take_update(tw__tick_context* context, const tw__tree_node* node);

uint32_t tw__tick_host_action(tw__tick_context* context, const tw__tree_node* node);
void tw__halt_host_action(tw__tick_context* context, const tw__tree_node* node);

#endif
