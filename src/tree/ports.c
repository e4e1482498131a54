/* Reading and writing ports while a tree runs. */
#include "tree/logic.h"

#include "tree/script.h"
#include "tree/text.h"

const char* tw_status_name(uint32_t status) {
    static const char* const names[] = {"IDLE", "RUNNING", "SUCCESS", "FAILURE", "SKIPPED", "HALTED"};
    return status < TW__COUNT(names) ? names[status] : NULL;
}

const char* tw__port_phrase(uint32_t type) {
    if (type == TW__PORT_STATUS) {
        return "SUCCESS, FAILURE, RUNNING or SKIPPED";
    }
    return tw__type_phrase(type == TW_VALUE_NONE || type > TW_VALUE_QUEUE ? TW_VALUE_TEXT : type);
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

static tw_result read_literal(const tw__program* program, const tw__link* link, tw_value* value) {
    if (tw__is_number_type(link->type) || link->type == TW__PORT_STATUS) {
        tw__value_set_number(value, link->type == TW__PORT_STATUS ? TW_VALUE_INTEGER : link->type, link->numbers[0]);
        return TW_OK;
    }
    if (link->type == TW_VALUE_VECTOR) {
        value->type = TW_VALUE_VECTOR;
        memcpy(value->vector, link->numbers, sizeof value->vector);
        return TW_OK;
    }
    const uint32_t type = link->type == TW_VALUE_QUEUE ? TW_VALUE_TEXT : link->type;
    return tw__value_parse(program->texts + link->target, type, value) ? TW_OK : TW_ERROR_DATA;
}

static bool convert(const tw__program* program, tw_value* value, uint32_t type) {
    if (type == TW__PORT_STATUS) {
        return value->type == TW_VALUE_TEXT && tw__parse_status(value->text, value);
    }
    if (type == TW_VALUE_TEXT) {
        return tw__value_to_text(value);
    }
    if (value->type == TW_VALUE_TEXT && tw__is_number_type(type) && !tw__script_number(program, value)) {
        return false;
    }
    return (type == TW_VALUE_QUEUE && value->type == TW_VALUE_TEXT) || tw__value_convert(value, type);
}

bool tw__parse_status(const char* text, tw_value* value) {
    for (uint32_t status = TW_STATUS_RUNNING; status <= TW_STATUS_SKIPPED; status++) {
        if (tw__is_same_name(text, tw_status_name(status))) {
            tw__value_set_number(value, TW_VALUE_INTEGER, status);
            return true;
        }
    }
    return false;
}

tw_result tw__link_read(tw__mind* mind, const tw__node* node, const tw__link* link, tw_value* value) {
    if (link->form == TW__LITERAL) {
        return read_literal(mind->program, link, value);
    }
    if (link->form != TW__ENTRY || !mind->block) {
        return TW_ERROR_NO_MATCH;
    }
    tw__watch_inputs(mind, node);
    if (!tw__input_read(mind, &mind->program->inputs[link->target], value)) {
        return TW_ERROR_NO_MATCH;
    }
    return convert(mind->program, value, link->type) ? TW_OK : TW_ERROR_DATA;
}

bool tw__link_value(tw__mind* mind, const tw__node* node, uint32_t link, tw_value* value) {
    const tw__link* found = &node->links[link];
    const tw_result result = tw__link_read(mind, node, found, value);
    if (result == TW_OK || found->form != TW__ENTRY || !mind->block) {
        return result == TW_OK;
    }
    const char* port = mind->program->texts + found->name;
    const char* key = mind->program->texts + mind->program->inputs[found->target].name;
    if (result == TW_ERROR_NO_MATCH) {
        tw__node_fails(mind, node, "its port %s reads '%s', which has no value", port, key);
    } else {
        tw__node_fails(mind, node, "its port %s reads '%s', which is not %s", port, key, tw__port_phrase(found->type));
    }
    return false;
}

bool tw__link_entry_number(tw__mind* mind, const tw__node* node, uint32_t link, double* out_number) {
    tw_value value;
    const bool has_value = tw__link_value(mind, node, link, &value) && tw__is_number_type(value.type);
    *out_number = has_value ? value.number : 0;
    return has_value;
}

bool tw__report_write(tw__mind* mind, const tw__node* node, const tw__input* input, tw_result result) {
    const char* key = mind->program->texts + input->name;
    mind->is_busy = true;
    if (result == TW_ERROR_MEMORY) {
        tw__defer_work(mind->world);
        tw__node_fails(mind, node, "memory ran out while it wrote '%s'", key);
    } else if (result == TW_ERROR_LIMIT) {
        tw__node_fails(mind, node, "there is no room for '%s': a world may share %d keys", key,
                       TW_MAX_BLACKBOARD_ENTRIES);
    } else {
        tw__node_fails(mind, node, "'%s' keeps the type of its first value, so it must be given %s", key,
                       tw__type_phrase(tw__entry_of(mind, input).cell->type));
    }
    return false;
}

bool tw__link_write(tw__mind* mind, const tw__node* node, uint32_t link, tw_value* value) {
    if (node->links[link].form != TW__ENTRY) {
        return true;
    }
    const tw__input* input = &mind->program->inputs[node->links[link].target];
    const tw_result result = tw__input_write(mind, input, value);
    return result == TW_OK || tw__report_write(mind, node, input, result);
}

/* A write zeroes the node's state. A shared entry cannot visit every agent, so it counts its writes instead. */
bool tw__take_update(tw__mind* mind, const tw__node* node) {
    const tw__entry entry = tw__entry_of(mind, &mind->program->inputs[node->links[0].target]);
    const uint32_t stamp = entry.shared ? entry.shared->writes : 1;
    tw__watch_inputs(mind, node);
    if (!entry.cell || entry.cell->type == TW_VALUE_NONE ||
        memcmp(tw__state_of(mind, node), &stamp, sizeof stamp) == 0) {
        return false;
    }
    memcpy(tw__state_of(mind, node), &stamp, sizeof stamp);
    mind->is_restless = true;
    return true;
}
