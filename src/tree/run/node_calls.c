/* Nodes whose code lives elsewhere: the host's, and the leaves of the layers above. */
#include "tree/run/logic.h"

#include "base/params/output.h"
#include "tree/blackboard/host_calls.h"
#include "tree/blackboard/wake.h"

typedef struct hooks {
    tw_node_tick_fn* tick;
    tw_node_halt_fn* halt;
    void* user;
    uint32_t state_size;
} hooks;

/* What a tw_node_call points into. */
typedef struct frame {
    tw_node_call call;
    tw__tick_context* context;
    const tw__tree_node* node;
    const tw__tree_node* child; /* the last one that its code named, or null */
    bool waits;
    bool has_timer;
    bool is_halt;
} frame;

static frame* frame_of(const tw_node_call* call) {
    return (frame*)call;
}

TW__INLINE frame open_frame(tw__tick_context* context, const tw__tree_node* node) {
    return (frame){.call = {.agent = tw__instance_agent_id(context->trees, context->agent),
                            .step = context->world->step,
                            .node = node->index,
                            .child_count = node->child_count,
                            .is_starting = !tw__node_is_running(context, node),
                            .world = context->world,
                            .state = tw__node_state(context, node),
                            .user = node->custom ? node->custom->user : NULL},
                   .context = context,
                   .node = node};
}

static uint32_t observe_leaf(const tw__tick_context* context, const tw__tree_node* node, uint32_t status) {
    const tw__leaf_observer* observer = &context->trees->observer;
    if (observer->observe) {
        observer->observe(tw__instance_agent_id(context->trees, context->agent), node->index, status, observer->user);
    }
    return status;
}

TW__INLINE uint32_t run_code(tw__tick_context* context, const tw__tree_node* node, frame* running) {
    const uint32_t status = node->leaf ? observe_leaf(context, node, node->leaf->tick(context->world, &running->call))
                                       : node->custom->tick(&running->call);
    if (node->memo) {
        tw__block_header_of(context->block)->watched |= node->inputs;
        tw__watch_inputs(context, node);
    }
    const uint32_t least = node->kind == TW_NODE_CONDITION ? TW_STATUS_SUCCESS : TW_STATUS_RUNNING;
    if (status < least || status > TW_STATUS_SKIPPED) {
        return tw__node_fails(context, node, "its code answered %u, which is no status that it may give", status);
    }
    return status;
}

/* Its children may still be running if its code was unbound during a run. */
static uint32_t fail_without_code(tw__tick_context* context, const tw__tree_node* node) {
    tw__halt_children(context, node, NULL);
    return tw__node_fails(context, node, "no code is bound to its type");
}

static uint32_t tick_coded(tw__tick_context* context, const tw__tree_node* node) {
    if (node->custom && !node->custom->tick) {
        return node->kind == TW_NODE_ACTION ? tw__tick_host_action(context, node) : fail_without_code(context, node);
    }
    frame running = open_frame(context, node);
    const uint32_t status = run_code(context, node, &running);
    context->is_busy |= status != TW_STATUS_RUNNING || !running.waits;
    if (status != TW_STATUS_RUNNING) {
        tw__halt_children(context, node, NULL);
    }
    return status;
}

static void halt_coded(tw__tick_context* context, const tw__tree_node* node) {
    frame running = open_frame(context, node);
    running.is_halt = true;
    if (node->leaf) {
        if (node->leaf->halt) {
            node->leaf->halt(context->world, &running.call);
        }
        observe_leaf(context, node, TW_STATUS_HALTED);
    } else if (node->custom->tick && node->custom->halt) {
        node->custom->halt(&running.call);
    } else if (!node->custom->tick && node->kind == TW_NODE_ACTION) {
        tw__halt_host_action(context, node);
    }
}

/* A condition with no code reads the entry of its last link, and fails until the host has written that. */
static uint32_t read_as_entry(tw__tick_context* context, const tw__tree_node* node) {
    if (node->flags & TW__IS_CACHED) {
        return fail_without_code(context, node);
    }
    tw_value value;
    const tw_result result = tw__port_link_read(context, node, &node->links[node->link_count - 1], &value);
    if (result == TW_ERROR_NO_MATCH) {
        tw__node_warns(context, node, "it has no _script and no code, and the entry of its name has no value");
    }
    const bool is_true = result == TW_OK && tw__tree_value_convert(&value, TW_VALUE_REAL) && value.number != 0;
    return is_true ? TW_STATUS_SUCCESS : TW_STATUS_FAILURE;
}

static uint32_t tick_coded_condition(tw__tick_context* context, const tw__tree_node* node) {
    if (context->caches && context->block[node->memo] > TW__MEMO_WATCHING) {
        return context->block[node->memo];
    }
    context->evaluations++;
    if (node->custom && !node->custom->tick) {
        const uint32_t status = read_as_entry(context, node);
        context->block[node->memo] = (uint8_t)status;
        return status;
    }
    const bool was_busy = context->is_busy;
    context->is_busy = !(node->flags & TW__IS_CACHED);
    frame running = open_frame(context, node);
    const uint32_t status = run_code(context, node, &running);
    context->block[node->memo] = (uint8_t)(context->is_busy || running.has_timer ? TW__MEMO_WATCHING : status);
    context->is_busy |= was_busy;
    return status;
}

static bool is_valid_state(const uint8_t* state, const tw__tree_node* node) {
    return !node->leaf || !node->leaf->is_valid || node->leaf->is_valid(state);
}

const tw__node_logic tw__coded_logic = {.tick = tick_coded, .halt = halt_coded, .is_valid = is_valid_state};
const tw__node_logic tw__coded_condition_logic = {.tick = tick_coded_condition, .is_valid = is_valid_state};

/* Stands in for code that would run past the end of its state. The declaration may come from a file or an old save. */
static uint32_t refuse_small_state(const tw_node_call* call) {
    const frame* running = frame_of(call);
    return tw__node_fails(running->context, running->node,
                          "its type declares %u bytes of state, and its code needs more",
                          running->node->custom->state_size);
}

void tw__program_bind(const tw_world* world, const tw__program* program) {
    for (uint32_t i = 0; i < program->custom_count; i++) {
        tw__custom_node* custom = &program->customs[i];
        const void* bound = tw__find_binding(world, "node", program->texts + custom->name);
        hooks code = {0};
        if (bound) {
            memcpy(&code, bound, sizeof code);
        }
        if (code.state_size > custom->state_size) {
            code = (hooks){.tick = refuse_small_state};
        }
        custom->tick = code.tick;
        custom->halt = code.halt;
        custom->user = code.user;
    }
}

void tw__bind_leaf_observer(tw_world* world) {
    const void* bound = tw__find_binding(world, "observer", "leaves");
    world->trees->observer = (tw__leaf_observer){0};
    if (bound) {
        memcpy(&world->trees->observer, bound, sizeof world->trees->observer);
    }
}

void tw__sync_node_bindings(tw_world* world) {
    tw__trees* trees = world->trees;
    if (trees->bindings_seen == world->host->binding_changes) {
        return;
    }
    trees->bindings_seen = world->host->binding_changes;
    for (uint32_t number = 0; (number = tw__next_tree(trees, number)) != 0;) {
        tw__program_bind(world, tw__instances_at(trees, number)->program);
    }
    tw__bind_leaf_observer(world);
    tw__wake_all_instances(world);
}

tw_result tw_tree_observe_leaves(tw_world* world, tw_leaf_observer_fn* observe, void* user) {
    const tw__leaf_observer observer = {observe, user};
    return tw__bind(world, "observer", "leaves", observe ? &observer : NULL, sizeof observer);
}

tw_result tw_node_bind(tw_world* world, const char* type, uint32_t state_size, tw_node_tick_fn* tick,
                       tw_node_halt_fn* halt, void* user) {
    TW__TRY(tw__require(world, type, "type"));
    if (state_size > TW_MAX_NODE_STATE) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "state_size is %u; it must be from 0 to %d", state_size,
                        TW_MAX_NODE_STATE);
    }
    const hooks code = {tick, halt, user, state_size};
    return tw__bind(world, "node", type, tick ? &code : NULL, sizeof code);
}

static tw_result require_call(const tw_node_call* call, const void* pointer, const char* name) {
    if (!call) {
        return TW_ERROR_ARGUMENT;
    }
    return pointer ? TW_OK : tw__require(call->world, pointer, name);
}

/* Finds an entry that the node has not declared. The cache cannot track it, so the agent stays awake. */
static tw__entry_ref find_undeclared(tw__tick_context* context, const char* key) {
    context->is_busy = true;
    return tw__find_entry_by_key(context->trees, context->agent, key);
}

static tw_result read_by_name(const frame* running, const char* name, tw_value* value) {
    tw__tick_context* context = running->context;
    const tw__port_link* link = tw__find_port_link(context->program, running->node, name);
    if (link) {
        return tw__port_link_read(context, running->node, link, value);
    }
    const tw__entry_ref entry = find_undeclared(context, name);
    return tw__entry_read(&entry, value) ? TW_OK : TW_ERROR_NO_MATCH;
}

tw_result tw_node_get(const tw_node_call* call, const char* name, tw_value* value) {
    TW__TRY(require_call(call, name, "name"));
    TW__TRY(require_call(call, value, "value"));
    const tw_result result = read_by_name(frame_of(call), name, value);
    value->type = result == TW_OK ? value->type : TW_VALUE_NONE;
    tw__tree_value_clear_unused(value);
    return result;
}

static TW__NOINLINE tw_result convert_to_number(const frame* running, const char* name, double* out_number) {
    tw_value value;
    TW__TRY(read_by_name(running, name, &value));
    if (!tw__is_number_type(value.type) && !tw__tree_value_convert(&value, TW_VALUE_REAL)) {
        return TW_ERROR_DATA;
    }
    *out_number = value.number;
    return TW_OK;
}

/* Most reads are of a literal number or of one in the agent's own entries, which need no conversion. */
tw_result tw_node_get_number(const tw_node_call* call, const char* name, double* out_number) {
    TW__TRY(require_call(call, name, "name"));
    TW__TRY(require_call(call, out_number, "out_number"));
    const frame* running = frame_of(call);
    const tw__tick_context* context = running->context;
    const tw__port_link* link = tw__find_port_link(context->program, running->node, name);
    if (link && link->form == TW__LITERAL && tw__is_number_type(link->type)) {
        *out_number = link->numbers[0];
        return TW_OK;
    }
    if (link && link->form == TW__ENTRY && (link->type == TW_VALUE_NONE || link->type == TW_VALUE_REAL)) {
        const tw__tree_input* input = &context->program->inputs[link->target];
        const tw__entry_slot* slot = (const tw__entry_slot*)(context->block + input->slot);
        if (input->kind == TW__INPUT_OWN_ENTRY && tw__is_number_type(slot->type)) {
            *out_number = tw__entry_slot_number(slot);
            return TW_OK;
        }
    }
    return convert_to_number(running, name, out_number);
}

tw_result tw_node_set(const tw_node_call* call, const char* name, const tw_value* value) {
    TW__TRY(require_call(call, name, "name"));
    TW__TRY(require_call(call, value, "value"));
    tw__tick_context* context = frame_of(call)->context;
    const tw__port_link* link = tw__find_port_link(context->program, frame_of(call)->node, name);
    if (link) {
        return tw__write_for_host(context, link, value);
    }
    tw__entry_ref entry = find_undeclared(context, name);
    if (!entry.slot) {
        return tw__fail(call->world, TW_ERROR_NOT_FOUND,
                        "'%.80s' is neither a port nor an entry that exists; add it to the type's reads", name);
    }
    return tw__set_for_host(context, &entry, value);
}

tw_result tw_node_wait(const tw_node_call* call, uint64_t until) {
    if (!call) {
        return TW_ERROR_ARGUMENT;
    }
    frame* running = frame_of(call);
    running->waits = true;
    running->has_timer |= until != 0;
    tw__wake_at(running->context, until != 0 ? until : UINT64_MAX);
    return TW_OK;
}

tw_result tw_node_random(const tw_node_call* call, double* out_number) {
    TW__TRY(require_call(call, out_number, "out_number"));
    *out_number = tw__tick_random(frame_of(call)->context);
    return TW_OK;
}

static tw_result require_child(const tw_node_call* call, uint32_t child) {
    if (!call) {
        return TW_ERROR_ARGUMENT;
    }
    if (frame_of(call)->is_halt) {
        return tw__fail(call->world, TW_ERROR_STATE, "a halt cannot tick or halt children; they are halted after it");
    }
    if (child >= frame_of(call)->node->child_count) {
        return tw__fail(call->world, TW_ERROR_ARGUMENT, "there is no child %u; the node has %u", child,
                        frame_of(call)->node->child_count);
    }
    return TW_OK;
}

/* It goes on from the last child, so that code that visits them in order takes linear time. */
static const tw__tree_node* find_child(frame* running, uint32_t rank) {
    const tw__tree_node* child = running->child && running->child->rank <= rank ? running->child : running->node + 1;
    while (child->rank < rank) {
        child = tw__next_sibling(child);
    }
    running->child = child;
    return child;
}

tw_result tw_node_tick_child(const tw_node_call* call, uint32_t child, uint32_t* out_status) {
    TW__TRY(require_call(call, out_status, "out_status"));
    TW__TRY(require_child(call, child));
    *out_status = tw__tick_child(frame_of(call)->context, find_child(frame_of(call), child));
    return TW_OK;
}

tw_result tw_node_halt_child(const tw_node_call* call, uint32_t child) {
    TW__TRY(require_child(call, child));
    frame* running = frame_of(call);
    const tw__tree_node* node = find_child(running, child);
    running->context->is_unsettled |= tw__node_is_running(running->context, node);
    tw__halt_node(running->context, node);
    return TW_OK;
}

bool tw__port_is_set(const tw_node_call* call, uint32_t port) {
    return frame_of(call)->node->links[port].form != TW__UNSET;
}

bool tw__port_read(const tw_node_call* call, uint32_t port, tw_value* value) {
    const frame* running = frame_of(call);
    const tw__port* rules = &running->node->leaf->ports[port];
    if (!tw__port_link_value(running->context, running->node, port, value)) {
        return false;
    }
    if (!tw__port_allows(rules, value)) {
        tw__node_fails(running->context, running->node, "its port %s must be from %.10g to %.10g", rules->name,
                       rules->minimum, rules->maximum);
        return false;
    }
    return true;
}

bool tw__port_number(const tw_node_call* call, uint32_t port, double* out_number) {
    const tw__port_link* link = &frame_of(call)->node->links[port];
    if (link->form == TW__LITERAL) {
        *out_number = link->numbers[0];
        return true;
    }
    tw_value value;
    if (!tw__port_read(call, port, &value) || !tw__is_number_type(value.type)) {
        return false;
    }
    *out_number = value.number;
    return true;
}

void tw__trees_visit_leaves(const tw_world* world, tw_id tree, const tw__leaf_type* type, tw__leaf_visitor* visit,
                            void* user) {
    const tw__tree_instances* instances = tw__pool_get(&world->trees->pool, tree);
    tw__tick_context context = {.program = instances ? instances->program : &tw__empty_program};
    for (uint32_t i = 0; i < context.program->node_count; i++) {
        if (context.program->nodes[i].leaf == type) {
            const frame visited = {.call = {.node = i, .world = world, .user = user},
                                   .context = &context,
                                   .node = &context.program->nodes[i]};
            visit(&visited.call);
        }
    }
}
