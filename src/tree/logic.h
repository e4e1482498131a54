/* What the logic of every node is made of: ticking and halting children, reading ports, timers and errors.
 *
 * An agent may sleep only if its next tick would change nothing. So a node that yields, or acts outside its own state,
 * marks the mind busy; and one whose state has changed so that it would answer differently marks it restless. */
#ifndef TW_TREE_LOGIC_H
#define TW_TREE_LOGIC_H

#include "tree/cells.h"

extern const tw__logic tw__sequence_logic, tw__fallback_logic, tw__reactive_sequence_logic, tw__reactive_fallback_logic,
    tw__memory_sequence_logic, tw__try_catch_logic;
extern const tw__logic tw__parallel_logic, tw__parallel_all_logic, tw__if_logic, tw__while_logic, tw__switch_logic,
    tw__random_logic;
extern const tw__logic tw__mapping_logic, tw__repeat_logic, tw__run_once_logic, tw__precondition_logic, tw__loop_logic,
    tw__update_gate_logic;
extern const tw__logic tw__timeout_logic, tw__delay_logic, tw__sleep_logic, tw__cooldown_logic, tw__reevaluate_logic;
extern const tw__logic tw__constant_logic, tw__script_logic, tw__script_condition_logic, tw__set_logic, tw__unset_logic,
    tw__was_updated_logic;
extern const tw__logic tw__coded_logic, tw__coded_condition_logic;

/* The variant of tw__mapping_logic: what it answers for a child's success, failure and skip. */
#define TW__MAPPING(success, failure, skipped) (((success)-1) | ((failure)-1) << 2 | ((skipped)-1) << 4)

/* The variant of a sequence or a fallback that yields between children. */
enum { TW__YIELDS = 1 };

static inline bool tw__is_running(const tw__mind* mind, const tw__node* node) {
    return mind->block[node->status] == TW_STATUS_RUNNING;
}

static inline uint8_t* tw__state_of(const tw__mind* mind, const tw__node* node) {
    return mind->block + node->state;
}

/* What follows a node's last descendant: the end of its children, and also its next sibling. */
static inline const tw__node* tw__end_of(const tw__node* node) {
    return node + node->size;
}

static inline const tw__node* tw__sibling_of(const tw__node* node) {
    return tw__end_of(node);
}

/* The first such note in a tick is where it left the path of the tick before. */
static inline void tw__note_reason(tw__mind* mind, const tw__node* node, uint32_t reason) {
    if (mind->reason == TW_REASON_NONE) {
        mind->reason = (uint8_t)reason;
        mind->reason_node = node->index;
    }
}

TW__INLINE void tw__note_status(tw__mind* mind, const tw__node* node, uint32_t before, uint32_t status) {
    const bool has_ended = before == TW_STATUS_RUNNING;
    mind->block[node->status] = (uint8_t)status;
    mind->is_restless |= has_ended & !(node->flags & TW__IS_MEMORYLESS);
    mind->has_switched |= !has_ended & ((node->flags & TW__IS_ACTION) != 0);
    if (has_ended) {
        tw__note_reason(mind, node, TW_REASON_FINISHED);
    }
}

/* A quick condition takes no branch that depends on its value, since agents' values are as good as random. */
TW__INLINE uint32_t tw__tick_quick(tw__mind* mind, const tw__node* node) {
    uint8_t* block = mind->block;
    const tw__cell* cell = (const tw__cell*)(block + node->cell);
    const uint32_t before = block[node->status];
    uint32_t status = 0;
    if (mind->caches && block[node->memo] != 0) {
        return before;
    }
    if (tw__is_number_type(cell->type)) {
        const double number = tw__cell_number(cell);
        status = node->results[(number >= node->low) & (number <= node->high)];
        block[node->memo] = (uint8_t)status;
        mind->evaluations++;
    } else {
        status = node->tick(mind, node);
    }
    block[node->status] = (uint8_t)status;
    const bool is_reason = (before != status) & (before != TW_STATUS_IDLE) & (mind->reason == TW_REASON_NONE);
    mind->reason |= (uint8_t)(is_reason * TW_REASON_CONDITION);
    mind->reason_node = is_reason ? node->index : mind->reason_node;
    return status;
}

TW__INLINE uint32_t tw__tick(tw__mind* mind, const tw__node* node) {
    if (node->flags & TW__IS_QUICK) {
        return tw__tick_quick(mind, node);
    }
    const uint32_t status = node->tick(mind, node);
    const uint32_t before = mind->block[node->status];
    if (status != before) {
        if ((node->flags & TW__IS_CONDITION) && before != TW_STATUS_IDLE) {
            tw__note_reason(mind, node, TW_REASON_CONDITION);
        }
        tw__note_status(mind, node, before, status);
    }
    return status;
}

/* The same where speed matters less than size. */
uint32_t tw__tick_child(tw__mind* mind, const tw__node* node);

/* Runs a node's logic between its pre- and post-conditions. */
uint32_t tw__tick_guarded(tw__mind* mind, const tw__node* node);

/* Halts a node if it is running. */
void tw__halt(tw__mind* mind, const tw__node* node);

/* Halts the running children from left to right, but for one that may be null. Says whether there were any. */
bool tw__halt_children(tw__mind* mind, const tw__node* node, const tw__node* spared);

/* The child with this number, which must exist. */
const tw__node* tw__child_at(const tw__node* node, uint32_t number);

/* Tests a script through a memo. With `last`, a different answer from that one is noted as a reason. */
uint32_t tw__test(tw__mind* mind, const tw__node* node, uint32_t script, uint32_t memo, uint8_t* last);

static inline void tw__wake_at(tw__mind* mind, uint64_t step) {
    mind->wake_step = step < mind->wake_step ? step : mind->wake_step;
}

/* From 0 up to but not including 1. */
double tw__draw(tw__mind* mind);

/* Counts an error, logs it if it is the node's first, and gives TW_STATUS_FAILURE. */
uint32_t tw__node_fails(tw__mind* mind, const tw__node* node, const char* format, ...) TW__PRINTF(3, 4);

/* Reports a write that was refused, and gives false. */
bool tw__report_write(tw__mind* mind, const tw__node* node, const tw__input* input, tw_result result);

/* Notes that the node depends on its inputs. */
static inline void tw__watch_inputs(tw__mind* mind, const tw__node* node) {
    if (node->memo && mind->is_running && mind->block[node->memo] == 0) {
        mind->block[node->memo] = TW__MEMO_WATCHING;
    }
}

/* A link's value in its type: TW_ERROR_NO_MATCH if it has none, and TW_ERROR_DATA if it does not convert. */
tw_result tw__link_read(tw__mind* mind, const tw__node* node, const tw__link* link, tw_value* value);

/* These three report what goes wrong with an entry. The last does nothing if the link names none. */
bool tw__link_value(tw__mind* mind, const tw__node* node, uint32_t link, tw_value* value);
bool tw__link_entry_number(tw__mind* mind, const tw__node* node, uint32_t link, double* out_number);
bool tw__link_write(tw__mind* mind, const tw__node* node, uint32_t link, tw_value* value);

static inline bool tw__link_number(tw__mind* mind, const tw__node* node, uint32_t link, double* out_number) {
    *out_number = node->links[link].numbers[0];
    return node->links[link].form == TW__LITERAL || tw__link_entry_number(mind, node, link, out_number);
}

/* The link with this name, or null. Names are too short to be worth a call to strcmp. */
static inline const tw__link* tw__find_link(const tw__program* program, const tw__node* node, const char* name) {
    for (const tw__link* link = node->links; link < node->links + node->link_count; link++) {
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
const char* tw__port_phrase(uint32_t type);

/* Whether the entry of the node's first link has been written since the node last looked. */
bool tw__take_update(tw__mind* mind, const tw__node* node);

uint32_t tw__tick_host_action(tw__mind* mind, const tw__node* node);
void tw__halt_host_action(tw__mind* mind, const tw__node* node);

#endif
