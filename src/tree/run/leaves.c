/* The standard leaves that work on the blackboard. */
#include "tree/run/logic.h"

#include "tree/blackboard/text.h"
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

/* The entry that SetBlackboard or UnsetBlackboard changes. */
typedef struct destination {
    tw__entry_ref entry;
    bool is_local; /* it does not belong to the blackboard of a calling tree */
    char name[TW_TEXT_SIZE];
} destination;

static bool read_key(tw__tick_context* context, const tw__tree_node* node, tw_value* key) {
    const tw__tree_input* holder = &context->program->inputs[node->links[SET_KEY].target];
    tw__watch_inputs(context, node);
    if (tw__input_read(context, holder, key) && key->type == TW_VALUE_TEXT) {
        return true;
    }
    const char* name = context->program->texts + holder->name;
    tw__node_fails(context, node,
                   "it takes its key from '%s', which holds no text; to name that entry itself, drop the braces", name);
    return false;
}

/* Resolves a key as the compiler does, in the scope of the node. False if it cannot be written. */
static bool resolve_key(const tw__tick_context* context, uint32_t node_scope, const char* key, destination* found) {
    const tw__program* program = context->program;
    uint32_t scope = *key == '@' ? 0 : node_scope;
    key += *key == '@';
    const char* shared = tw__shared_name(key);
    if (!*(shared ? shared : key) || *key == '@' || strlen(key) >= TW_NAME_SIZE || tw__starts_with(key, "target.") ||
        tw__starts_with(key, "self.")) {
        return false;
    }
    const uint32_t index = shared ? TW__ABSENT : tw__follow_remapping(&program->keys, program->scopes, &scope, key);
    if (index != TW__ABSENT) {
        const tw__tree_input* input = &program->inputs[index];
        found->entry = tw__entry_of(context, input);
        found->is_local = input->kind == TW__INPUT_SHARED_ENTRY || input->scope == node_scope;
        return input->kind == TW__INPUT_OWN_ENTRY || input->kind == TW__INPUT_SHARED_ENTRY;
    }
    tw__scoped_name(found->name, shared ? "" : program->texts + program->scopes[scope].path, key);
    found->entry = tw__find_entry_by_key(context->trees, context->agent, found->name);
    found->is_local = shared || scope == node_scope;
    return true;
}

/* False means an error, which has been reported. */
static bool find_destination(tw__tick_context* context, const tw__tree_node* node, destination* found) {
    const tw__port_link* link = &node->links[SET_KEY];
    if (link->form != TW__INDIRECT) {
        found->is_local = link->form == TW__ENTRY;
        found->entry = tw__entry_of(context, &context->program->inputs[link->target]);
        return true;
    }
    tw_value key;
    if (!read_key(context, node, &key)) {
        return false;
    }
    if (!resolve_key(context, link->scope, key.text, found)) {
        tw__node_fails(context, node, "'%.80s' is not a key of 1 to %d bytes that can be written", key.text,
                       TW_NAME_SIZE - 1);
        return false;
    }
    return true;
}

static tw_result copy_queue(tw__tick_context* context, const tw__port_link* source, tw__entry_ref* to) {
    tw__entry_ref from = tw__entry_of(context, &context->program->inputs[source->target]);
    bool has_changed = false;
    TW__TRY(tw__queue_copy(context->world, to, &from, &has_changed));
    tw__entry_written(context->world, context, to, has_changed);
    return TW_OK;
}

static uint32_t tick_set(tw__tick_context* context, const tw__tree_node* node) {
    const tw__port_link* source = &node->links[SET_VALUE];
    tw_value value;
    destination to;
    const bool has_value = source->form == TW__LITERAL
                               ? tw__tree_value_parse(context->program->texts + source->target, TW_VALUE_TEXT, &value)
                               : tw__port_link_value(context, node, SET_VALUE, &value);
    if (!has_value || !find_destination(context, node, &to)) {
        return TW_STATUS_FAILURE;
    }
    const tw_result result = value.type == TW_VALUE_QUEUE ? copy_queue(context, source, &to.entry)
                                                          : tw__entry_write(context->world, context, &to.entry, &value);
    return status_of(tw__check_write(context, node, &to.entry, result));
}

static uint32_t tick_unset(tw__tick_context* context, const tw__tree_node* node) {
    tw_value nothing;
    destination to;
    nothing.type = TW_VALUE_NONE;
    if (!find_destination(context, node, &to)) {
        return TW_STATUS_FAILURE;
    }
    const tw_result result = to.is_local ? tw__entry_write(context->world, context, &to.entry, &nothing) : TW_OK;
    return status_of(tw__check_write(context, node, &to.entry, result));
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
