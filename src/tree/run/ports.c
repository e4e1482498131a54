/* Reading and writing ports while a tree runs. */
#include "tree/run/logic.h"

#include "tree/blackboard/text.h"
#include "tree/script/script.h"

const char* tw_status_name(uint32_t status) {
    static const char* const names[] = {"IDLE", "RUNNING", "SUCCESS", "FAILURE", "SKIPPED", "HALTED"};
    return status < TW__COUNT(names) ? names[status] : NULL;
}

const char* tw__describe_port_type(uint32_t type) {
    if (type == TW__PORT_STATUS) {
        return "SUCCESS, FAILURE, RUNNING or SKIPPED";
    }
    return tw__describe_type(type == TW_VALUE_NONE || type > TW_VALUE_QUEUE ? TW_VALUE_TEXT : type);
}

bool tw__port_allows(const tw__port* port, const tw_value* value) {
    const bool is_vector = value->type == TW_VALUE_VECTOR;
    const double* numbers = is_vector ? value->vector : &value->number;
    const uint32_t count = is_vector ? 3 : tw__is_number_type(value->type);
    for (uint32_t i = 0; i < count && port->minimum < port->maximum; i++) {
        if (numbers[i] < port->minimum || numbers[i] > port->maximum) {
            return false;
        }
    }
    return true;
}

static tw_result read_literal(const tw__program* program, const tw__port_link* link, tw_value* value) {
    if (tw__is_number_type(link->type) || link->type == TW__PORT_STATUS) {
        tw__tree_value_set_number(value, link->type == TW__PORT_STATUS ? TW_VALUE_INTEGER : link->type,
                                  link->numbers[0]);
        return TW_OK;
    }
    if (link->type == TW_VALUE_VECTOR) {
        value->type = TW_VALUE_VECTOR;
        memcpy(value->vector, link->numbers, sizeof value->vector);
        return TW_OK;
    }
    const uint32_t type = link->type == TW_VALUE_QUEUE ? TW_VALUE_TEXT : link->type;
    return tw__tree_value_parse(program->texts + link->target, type, value) ? TW_OK : TW_ERROR_DATA;
}

static bool convert(const tw__program* program, tw_value* value, uint32_t type) {
    if (type == TW__PORT_STATUS) {
        return value->type == TW_VALUE_TEXT && tw__parse_status(value->text, value);
    }
    if (type == TW_VALUE_TEXT) {
        return tw__tree_value_to_text(value);
    }
    if (value->type == TW_VALUE_TEXT && tw__is_number_type(type) && !tw__script_number(program, value)) {
        return false;
    }
    return (type == TW_VALUE_QUEUE && value->type == TW_VALUE_TEXT) || tw__tree_value_convert(value, type);
}

bool tw__parse_status(const char* text, tw_value* value) {
    for (uint32_t status = TW_STATUS_RUNNING; status <= TW_STATUS_SKIPPED; status++) {
        if (tw__is_same_name(text, tw_status_name(status))) {
            tw__tree_value_set_number(value, TW_VALUE_INTEGER, status);
            return true;
        }
    }
    return false;
}

tw_result tw__port_link_read(tw__tick_context* context, const tw__tree_node* node, const tw__port_link* link,
                             tw_value* value) {
    if (link->form == TW__LITERAL) {
        return read_literal(context->program, link, value);
    }
    if (link->form != TW__ENTRY || !context->block) {
        return TW_ERROR_NO_MATCH;
    }
    tw__watch_inputs(context, node);
    if (!tw__input_read(context, &context->program->inputs[link->target], value)) {
        return TW_ERROR_NO_MATCH;
    }
    return convert(context->program, value, link->type) ? TW_OK : TW_ERROR_DATA;
}

bool tw__port_link_value(tw__tick_context* context, const tw__tree_node* node, uint32_t link, tw_value* value) {
    const tw__port_link* found = &node->links[link];
    const tw_result result = tw__port_link_read(context, node, found, value);
    if (result == TW_OK || found->form != TW__ENTRY || !context->block) {
        return result == TW_OK;
    }
    const char* port = context->program->texts + found->name;
    const char* key = context->program->texts + context->program->inputs[found->target].name;
    if (result == TW_ERROR_NO_MATCH) {
        tw__node_fails(context, node, "its port %s reads '%s', which has no value", port, key);
    } else {
        tw__node_fails(context, node, "its port %s reads '%s', which is not %s", port, key,
                       tw__describe_port_type(found->type));
    }
    return false;
}

bool tw__port_link_entry_number(tw__tick_context* context, const tw__tree_node* node, uint32_t link,
                                double* out_number) {
    tw_value value;
    const bool has_value = tw__port_link_value(context, node, link, &value) && tw__is_number_type(value.type);
    *out_number = has_value ? value.number : 0;
    return has_value;
}

bool tw__port_link_write(tw__tick_context* context, const tw__tree_node* node, uint32_t link, tw_value* value) {
    if (node->links[link].form != TW__ENTRY) {
        return true;
    }
    tw__entry_ref entry = tw__entry_of(context, &context->program->inputs[node->links[link].target]);
    return tw__check_write(context, node, &entry, tw__entry_write(context->world, context, &entry, value));
}

/* A write zeroes the node's state. A shared entry cannot visit every agent, so it has a stamp instead. */
bool tw__take_update(tw__tick_context* context, const tw__tree_node* node) {
    const tw__entry_ref entry = tw__entry_of(context, &context->program->inputs[node->links[0].target]);
    tw__watch_inputs(context, node);
    if (tw__entry_type(&entry) == TW_VALUE_NONE) {
        return false;
    }
    const uint32_t stamp =
        tw__entry_is_shared(&entry) ? tw__entry_store_find(*entry.board.store, entry.hash)->stamp : 1;
    if (memcmp(tw__node_state(context, node), &stamp, sizeof stamp) == 0) {
        return false;
    }
    memcpy(tw__node_state(context, node), &stamp, sizeof stamp);
    context->is_unsettled = true;
    return true;
}
