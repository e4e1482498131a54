/* The standard leaves that work on the blackboard. */
#include "tree/run/logic.h"

#include "tree/script/script.h"

static uint32_t status_of(bool has_succeeded) {
    return has_succeeded ? TW_STATUS_SUCCESS : TW_STATUS_FAILURE;
}

static uint32_t tick_constant(tw__tick_context* context, const tw__tree_node* node) {
    (void)context;
    return node->variant;
}

static uint32_t tick_script(tw__tick_context* context, const tw__tree_node* node) {
    tw__watch_inputs(context, node);
    return status_of(tw__script_run(context, node, node->links[0].target));
}

/* The script is the last link, after the ports of a declared type. */
static uint32_t tick_script_condition(tw__tick_context* context, const tw__tree_node* node) {
    const uint32_t script = node->links[node->link_count - 1].target;
    return status_of(tw__test_condition(context, node, script, node->memo, NULL) == TW_STATUS_SUCCESS);
}

enum { SET_KEY, SET_VALUE };

static bool copy_queue(tw__tick_context* context, const tw__tree_node* node) {
    const tw__tree_input* to = &context->program->inputs[node->links[SET_KEY].target];
    const tw__tree_input* from = &context->program->inputs[node->links[SET_VALUE].target];
    tw__entry_ref entry;
    bool has_changed = false;
    tw_result result = tw__entry_to_write(context, to, &entry);
    if (result == TW_OK) {
        result = tw__queue_copy(context->world, entry.slot, tw__entry_of(context, from).slot, &has_changed);
    }
    if (result < 0) {
        return tw__report_write(context, node, to, result);
    }
    tw__entry_written(context->world, context, &entry, has_changed);
    return true;
}

static uint32_t tick_set(tw__tick_context* context, const tw__tree_node* node) {
    const tw__port_link* source = &node->links[SET_VALUE];
    tw_value value;
    const bool has_value = source->form == TW__LITERAL
                               ? tw__tree_value_parse(context->program->texts + source->target, TW_VALUE_TEXT, &value)
                               : tw__port_link_value(context, node, SET_VALUE, &value);
    if (!has_value) {
        return TW_STATUS_FAILURE;
    }
    return status_of(value.type == TW_VALUE_QUEUE ? copy_queue(context, node)
                                                  : tw__port_link_write(context, node, SET_KEY, &value));
}

static uint32_t tick_unset(tw__tick_context* context, const tw__tree_node* node) {
    tw_value nothing;
    nothing.type = TW_VALUE_NONE;
    return status_of(tw__port_link_write(context, node, 0, &nothing));
}

static uint32_t tick_was_updated(tw__tick_context* context, const tw__tree_node* node) {
    return status_of(tw__take_update(context, node));
}

const tw__node_logic tw__constant_logic = {.tick = tick_constant};
const tw__node_logic tw__script_logic = {.tick = tick_script};
const tw__node_logic tw__script_condition_logic = {.tick = tick_script_condition};
const tw__node_logic tw__set_logic = {.tick = tick_set};
const tw__node_logic tw__unset_logic = {.tick = tick_unset};
const tw__node_logic tw__was_updated_logic = {.tick = tick_was_updated, .state_size = sizeof(uint32_t)};
