/* The decorators that need no clock. */
#include "tree/run/logic.h"

static uint32_t* count_of(const tw__tick_context* context, const tw__tree_node* node) {
    return (uint32_t*)(void*)tw__node_state(context, node);
}

static uint32_t tick_mapping(tw__tick_context* context, const tw__tree_node* node) {
    const uint32_t status = tw__tick_node(context, node + 1);
    return status == TW_STATUS_RUNNING ? status : 1 + (node->variant >> 2 * (status - TW_STATUS_SUCCESS) & 3U);
}

/* The variant is the answer that it counts. */
static uint32_t tick_repeat(tw__tick_context* context, const tw__tree_node* node) {
    uint32_t* count = count_of(context, node);
    const uint32_t count_before = *count;
    double limit = 0;
    uint32_t status = tw__port_link_number(context, node, 0, &limit) ? node->variant : TW_STATUS_FAILURE;
    while (limit == -1 || *count < limit) {
        const bool is_fresh = !tw__node_is_running(context, node + 1);
        status = tw__tick_child(context, node + 1);
        if (status == TW_STATUS_RUNNING || status == TW_STATUS_SKIPPED) {
            return status;
        }
        if (status != node->variant) {
            break;
        }
        *count += limit != -1;
        if (is_fresh && (limit == -1 || *count < limit)) {
            context->is_busy = true;
            return TW_STATUS_RUNNING;
        }
    }
    context->is_unsettled |= count_before != 0;
    *count = 0;
    tw__halt_node(context, node + 1);
    return status;
}

static uint32_t tick_run_once(tw__tick_context* context, const tw__tree_node* node) {
    uint8_t* result = tw__node_state(context, node);
    if (*result == TW_STATUS_SUCCESS || *result == TW_STATUS_FAILURE) {
        double skips = 0;
        if (!tw__port_link_number(context, node, 0, &skips)) {
            return TW_STATUS_FAILURE;
        }
        return skips != 0 ? TW_STATUS_SKIPPED : *result;
    }
    const uint32_t status = tw__tick_child(context, node + 1);
    if (status == TW_STATUS_SUCCESS || status == TW_STATUS_FAILURE) {
        *result = (uint8_t)status;
        context->is_unsettled = true;
    }
    return status;
}

static uint32_t tick_precondition(tw__tick_context* context, const tw__tree_node* node) {
    const uint32_t answer =
        tw__node_is_running(context, node + 1)
            ? TW_STATUS_SUCCESS
            : tw__test_condition(context, node, node->links[0].target, node->memo, &context->block[node->answer]);
    if (answer == TW_STATUS_SUCCESS) {
        return tw__tick_child(context, node + 1);
    }
    double otherwise = 0;
    const bool is_good = answer == TW_STATUS_FAILURE && tw__port_link_number(context, node, 1, &otherwise);
    return is_good ? (uint32_t)otherwise : TW_STATUS_FAILURE;
}

enum { LOOP_QUEUE, LOOP_VALUE, LOOP_IF_EMPTY };
typedef enum taking { TOOK_ITEM, FOUND_NOTHING, FOUND_ERROR } taking;

static taking take_literal_item(tw__tick_context* context, const tw__tree_node* node, tw_value* item) {
    const char* list = context->program->texts + node->links[LOOP_QUEUE].target;
    uint32_t* offset = count_of(context, node);
    return *offset <= strlen(list) && tw__list_next(list, offset, item) ? TOOK_ITEM : FOUND_NOTHING;
}

/* A text such as "1;2;3" serves as a queue too. */
static taking take_entry_item(tw__tick_context* context, const tw__tree_node* node, tw_value* item) {
    tw__entry_ref entry = tw__entry_of(context, &context->program->inputs[node->links[LOOP_QUEUE].target]);
    const uint32_t type = tw__entry_type(&entry);
    tw__watch_inputs(context, node);
    if (type == TW_VALUE_NONE || type == TW_VALUE_QUEUE) {
        const tw_result result = tw__queue_pop(context->world, &entry, item);
        if (result == TW_OK) {
            tw__entry_written(context->world, context, &entry, true);
        }
        if (result == TW_ERROR_NO_MATCH) {
            return FOUND_NOTHING;
        }
        return tw__check_write(context, node, &entry, result) ? TOOK_ITEM : FOUND_ERROR;
    }
    if (type != TW_VALUE_TEXT) {
        tw__node_fails(context, node, "its port queue names an entry that is %s", tw__describe_type(type));
        return FOUND_ERROR;
    }
    tw_value list;
    uint32_t offset = 0;
    tw__entry_read(&entry, &list);
    if (!tw__list_next(list.text, &offset, item)) {
        return FOUND_NOTHING;
    }
    tw__tree_value_parse(list.text + offset, TW_VALUE_TEXT, &list);
    return tw__port_link_write(context, node, LOOP_QUEUE, &list) ? TOOK_ITEM : FOUND_ERROR;
}

static bool convert_item(tw_value* item, uint32_t type) {
    return type == TW_VALUE_TEXT ? tw__tree_value_to_text(item) : tw__tree_value_convert(item, type);
}

static TW__NOINLINE taking take_item(tw__tick_context* context, const tw__tree_node* node) {
    tw_value item;
    const taking taken = node->links[LOOP_QUEUE].form == TW__ENTRY ? take_entry_item(context, node, &item)
                                                                   : take_literal_item(context, node, &item);
    if (taken != TOOK_ITEM) {
        return taken;
    }
    context->is_busy = true;
    if (!convert_item(&item, node->variant)) {
        tw__node_fails(context, node, "an item of its queue is not %s", tw__describe_type(node->variant));
        return FOUND_ERROR;
    }
    return tw__port_link_write(context, node, LOOP_VALUE, &item) ? TOOK_ITEM : FOUND_ERROR;
}

/* The variant is the type of its items, and the state is how far it has read a literal list. */
static uint32_t tick_loop(tw__tick_context* context, const tw__tree_node* node) {
    const taking taken = tw__node_is_running(context, node + 1) ? TOOK_ITEM : take_item(context, node);
    uint32_t status = TW_STATUS_FAILURE;
    double if_empty = 0;
    if (taken == FOUND_NOTHING && tw__port_link_number(context, node, LOOP_IF_EMPTY, &if_empty)) {
        status = (uint32_t)if_empty;
    } else if (taken == TOOK_ITEM) {
        status = tw__tick_child(context, node + 1);
        context->is_busy |= status != TW_STATUS_RUNNING;
        status = status == TW_STATUS_FAILURE ? status : TW_STATUS_RUNNING;
    }
    if (status != TW_STATUS_RUNNING) {
        *count_of(context, node) = 0;
    }
    return status;
}

static const char* check_loop(const tw__tree_node* node, const tw__port_link* links, const char* texts) {
    tw_value item;
    uint32_t offset = 0;
    while (links[LOOP_QUEUE].form == TW__LITERAL && tw__list_next(texts + links[LOOP_QUEUE].target, &offset, &item)) {
        if (!convert_item(&item, node->variant)) {
            return "queue has an item of the wrong type; it must name an entry, or be a list such as \"1;2;3\"";
        }
    }
    return NULL;
}

/* The variant is its answer while there is no update. */
static uint32_t tick_update_gate(tw__tick_context* context, const tw__tree_node* node) {
    const bool is_open = tw__node_is_running(context, node + 1) || tw__take_update(context, node);
    return is_open ? tw__tick_child(context, node + 1) : node->variant;
}

const tw__node_logic tw__mapping_logic = {.tick = tick_mapping, .flags = TW__IS_MEMORYLESS};
const tw__node_logic tw__repeat_logic = {.tick = tick_repeat, .state_size = sizeof(uint32_t), .resets_on_halt = true};
const tw__node_logic tw__run_once_logic = {.tick = tick_run_once, .state_size = 1};
const tw__node_logic tw__precondition_logic = {.tick = tick_precondition};
const tw__node_logic tw__loop_logic = {
    .tick = tick_loop, .check = check_loop, .state_size = sizeof(uint32_t), .resets_on_halt = true};
const tw__node_logic tw__update_gate_logic = {.tick = tick_update_gate, .state_size = sizeof(uint32_t)};
