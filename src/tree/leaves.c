/* The standard leaves that work on the blackboard. */
#include "tree/logic.h"

#include "tree/script.h"

static uint32_t status_of(bool has_succeeded) {
    return has_succeeded ? TW_STATUS_SUCCESS : TW_STATUS_FAILURE;
}

static uint32_t tick_constant(tw__mind* mind, const tw__node* node) {
    (void)mind;
    return node->variant;
}

static uint32_t tick_script(tw__mind* mind, const tw__node* node) {
    tw__watch_inputs(mind, node);
    return status_of(tw__script_run(mind, node, node->links[0].target));
}

/* The script is the last link, after the ports of a declared type. */
static uint32_t tick_script_condition(tw__mind* mind, const tw__node* node) {
    const uint32_t script = node->links[node->link_count - 1].target;
    return status_of(tw__test(mind, node, script, node->memo, NULL) == TW_STATUS_SUCCESS);
}

enum { SET_KEY, SET_VALUE };

static bool copy_queue(tw__mind* mind, const tw__node* node) {
    const tw__input* to = &mind->program->inputs[node->links[SET_KEY].target];
    const tw__input* from = &mind->program->inputs[node->links[SET_VALUE].target];
    tw__entry entry;
    bool has_changed = false;
    tw_result result = tw__entry_to_write(mind, to, &entry);
    if (result == TW_OK) {
        result = tw__queue_copy(mind->world, entry.cell, tw__entry_of(mind, from).cell, &has_changed);
    }
    if (result < 0) {
        return tw__report_write(mind, node, to, result);
    }
    tw__entry_written(mind->world, mind, &entry, has_changed);
    return true;
}

static uint32_t tick_set(tw__mind* mind, const tw__node* node) {
    const tw__link* source = &node->links[SET_VALUE];
    tw_value value;
    const bool has_value = source->form == TW__LITERAL
                               ? tw__value_parse(mind->program->texts + source->target, TW_VALUE_TEXT, &value)
                               : tw__link_value(mind, node, SET_VALUE, &value);
    if (!has_value) {
        return TW_STATUS_FAILURE;
    }
    return status_of(value.type == TW_VALUE_QUEUE ? copy_queue(mind, node)
                                                  : tw__link_write(mind, node, SET_KEY, &value));
}

static uint32_t tick_unset(tw__mind* mind, const tw__node* node) {
    tw_value nothing;
    nothing.type = TW_VALUE_NONE;
    return status_of(tw__link_write(mind, node, 0, &nothing));
}

static uint32_t tick_was_updated(tw__mind* mind, const tw__node* node) {
    return status_of(tw__take_update(mind, node));
}

const tw__logic tw__constant_logic = {.tick = tick_constant};
const tw__logic tw__script_logic = {.tick = tick_script};
const tw__logic tw__script_condition_logic = {.tick = tick_script_condition};
const tw__logic tw__set_logic = {.tick = tick_set};
const tw__logic tw__unset_logic = {.tick = tick_unset};
const tw__logic tw__was_updated_logic = {.tick = tick_was_updated, .state_size = sizeof(uint32_t)};
