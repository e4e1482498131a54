/* Nodes whose code lives elsewhere: the host's, and the leaves of the layers above. */
#include "tree/logic.h"

#include "base/params/output.h"
#include "tree/calls.h"
#include "tree/text.h"

typedef struct hooks {
    tw_node_tick_fn* tick;
    tw_node_halt_fn* halt;
    void* user;
    uint32_t state_size;
} hooks;

/* What a tw_node_call points into. */
typedef struct frame {
    tw_node_call call;
    tw__mind* mind;
    const tw__node* node;
    bool waits;
    bool has_timer;
    bool is_halt;
} frame;

static frame* frame_of(const tw_node_call* call) {
    return (frame*)call;
}

TW__INLINE frame open_frame(tw__mind* mind, const tw__node* node) {
    return (frame){.call = {.agent = tw__agent_id(mind->trees, mind->agent),
                            .step = mind->world->step,
                            .node = node->index,
                            .child_count = node->child_count,
                            .is_starting = !tw__is_running(mind, node),
                            .world = mind->world,
                            .state = tw__state_of(mind, node),
                            .user = node->custom ? node->custom->user : NULL},
                   .mind = mind,
                   .node = node};
}

TW__INLINE uint32_t run_code(tw__mind* mind, const tw__node* node, frame* running) {
    const uint32_t status =
        node->leaf ? node->leaf->tick(mind->world, &running->call) : node->custom->tick(&running->call);
    if (node->memo) {
        tw__header_of(mind->block)->watched |= node->inputs;
        tw__watch_inputs(mind, node);
    }
    const uint32_t least = node->kind == TW_NODE_CONDITION ? TW_STATUS_SUCCESS : TW_STATUS_RUNNING;
    if (status < least || status > TW_STATUS_SKIPPED) {
        return tw__node_fails(mind, node, "its code answered %u, which is no status that it may give", status);
    }
    return status;
}

/* Its children may be running, from when it had code. */
static uint32_t fail_without_code(tw__mind* mind, const tw__node* node) {
    tw__halt_children(mind, node, NULL);
    return tw__node_fails(mind, node, "no code is bound to its type");
}

static uint32_t tick_coded(tw__mind* mind, const tw__node* node) {
    if (node->custom && !node->custom->tick) {
        return node->kind == TW_NODE_ACTION ? tw__tick_host_action(mind, node) : fail_without_code(mind, node);
    }
    frame running = open_frame(mind, node);
    const uint32_t status = run_code(mind, node, &running);
    mind->is_busy |= status != TW_STATUS_RUNNING || !running.waits;
    if (status != TW_STATUS_RUNNING) {
        tw__halt_children(mind, node, NULL);
    }
    return status;
}

static void halt_coded(tw__mind* mind, const tw__node* node) {
    frame running = open_frame(mind, node);
    running.is_halt = true;
    if (node->leaf) {
        if (node->leaf->halt) {
            node->leaf->halt(mind->world, &running.call);
        }
    } else if (node->custom->tick && node->custom->halt) {
        node->custom->halt(&running.call);
    } else if (!node->custom->tick && node->kind == TW_NODE_ACTION) {
        tw__halt_host_action(mind, node);
    }
}

/* A condition with no code is the entry of its last link. It fails until the host has written that. */
static uint32_t read_as_entry(tw__mind* mind, const tw__node* node) {
    if (node->flags & TW__IS_CACHED) {
        return fail_without_code(mind, node);
    }
    tw_value value;
    const bool is_true = tw__link_read(mind, node, &node->links[node->link_count - 1], &value) == TW_OK &&
                         tw__value_convert(&value, TW_VALUE_REAL) && value.number != 0;
    return is_true ? TW_STATUS_SUCCESS : TW_STATUS_FAILURE;
}

static uint32_t tick_coded_condition(tw__mind* mind, const tw__node* node) {
    if (mind->caches && mind->block[node->memo] > TW__MEMO_WATCHING) {
        return mind->block[node->memo];
    }
    mind->evaluations++;
    if (node->custom && !node->custom->tick) {
        const uint32_t status = read_as_entry(mind, node);
        mind->block[node->memo] = (uint8_t)status;
        return status;
    }
    const bool was_busy = mind->is_busy;
    mind->is_busy = !(node->flags & TW__IS_CACHED);
    frame running = open_frame(mind, node);
    const uint32_t status = run_code(mind, node, &running);
    mind->block[node->memo] = (uint8_t)(mind->is_busy || running.has_timer ? TW__MEMO_WATCHING : status);
    mind->is_busy |= was_busy;
    return status;
}

static bool is_valid_state(const uint8_t* state, const tw__node* node) {
    return !node->leaf || !node->leaf->is_valid || node->leaf->is_valid(state);
}

const tw__logic tw__coded_logic = {.tick = tick_coded, .halt = halt_coded, .is_valid = is_valid_state};
const tw__logic tw__coded_condition_logic = {.tick = tick_coded_condition, .is_valid = is_valid_state};

/* Stands in for code that would run past the end of its state. The declaration may come from a file or an old save. */
static uint32_t refuse_small_state(const tw_node_call* call) {
    const frame* running = frame_of(call);
    return tw__node_fails(running->mind, running->node, "its type declares %u bytes of state, and its code needs more",
                          running->node->custom->state_size);
}

void tw__program_bind(const tw_world* world, const tw__program* program) {
    for (uint32_t i = 0; i < program->custom_count; i++) {
        tw__custom* custom = &program->customs[i];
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

void tw__catch_up_with_bindings(tw_world* world) {
    tw__trees* trees = world->trees;
    if (trees->bindings_seen == world->host->binding_changes) {
        return;
    }
    trees->bindings_seen = world->host->binding_changes;
    for (uint32_t number = 0; (number = tw__next_brood(trees, number)) != 0;) {
        tw__program_bind(world, tw__brood_at(trees, number)->program);
    }
    tw__wake_everyone(world);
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

/* An entry that the node has not declared, of which the cache therefore knows nothing. */
static tw__entry find_undeclared(tw__mind* mind, const char* key) {
    mind->is_busy = true;
    return tw__starts_with(key, "world.") ? tw__find_shared_entry(mind->trees, tw__hash_text(strchr(key, '.') + 1))
                                          : tw__find_own_entry(mind, tw__hash_text(key));
}

static tw_result read_by_name(const frame* running, const char* name, tw_value* value) {
    tw__mind* mind = running->mind;
    const tw__link* link = tw__find_link(mind->program, running->node, name);
    if (link) {
        return tw__link_read(mind, running->node, link, value);
    }
    const tw__cell* cell = find_undeclared(mind, name).cell;
    if (!cell || cell->type == TW_VALUE_NONE) {
        return TW_ERROR_NO_MATCH;
    }
    tw__cell_read(mind->trees, cell, value);
    return TW_OK;
}

tw_result tw_node_get(const tw_node_call* call, const char* name, tw_value* value) {
    TW__TRY(require_call(call, name, "name"));
    TW__TRY(require_call(call, value, "value"));
    const tw_result result = read_by_name(frame_of(call), name, value);
    value->type = result == TW_OK ? value->type : TW_VALUE_NONE;
    tw__value_tidy(value);
    return result;
}

static TW__NOINLINE tw_result convert_to_number(const frame* running, const char* name, double* out_number) {
    tw_value value;
    TW__TRY(read_by_name(running, name, &value));
    if (!tw__is_number_type(value.type) && !tw__value_convert(&value, TW_VALUE_REAL)) {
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
    const tw__mind* mind = running->mind;
    const tw__link* link = tw__find_link(mind->program, running->node, name);
    if (link && link->form == TW__LITERAL && tw__is_number_type(link->type)) {
        *out_number = link->numbers[0];
        return TW_OK;
    }
    if (link && link->form == TW__ENTRY && (link->type == TW_VALUE_NONE || link->type == TW_VALUE_REAL)) {
        const tw__input* input = &mind->program->inputs[link->target];
        const tw__cell* cell = (const tw__cell*)(mind->block + input->cell);
        if (input->kind == TW__INPUT_OWN && tw__is_number_type(cell->type)) {
            *out_number = tw__cell_number(cell);
            return TW_OK;
        }
    }
    return convert_to_number(running, name, out_number);
}

tw_result tw_node_set(const tw_node_call* call, const char* name, const tw_value* value) {
    TW__TRY(require_call(call, name, "name"));
    TW__TRY(require_call(call, value, "value"));
    tw__mind* mind = frame_of(call)->mind;
    const tw__link* link = tw__find_link(mind->program, frame_of(call)->node, name);
    if (link) {
        return tw__write_for_host(mind, link, value);
    }
    const tw__entry entry = find_undeclared(mind, name);
    if (!entry.cell || (!entry.input && entry.cell->type == TW_VALUE_NONE)) {
        return tw__fail(call->world, TW_ERROR_NOT_FOUND,
                        "'%.80s' is neither a port nor an entry that exists; add it to the type's reads", name);
    }
    return tw__store_for_host(mind->world, mind, &entry, name, value);
}

tw_result tw_node_wait(const tw_node_call* call, uint64_t until) {
    if (!call) {
        return TW_ERROR_ARGUMENT;
    }
    frame* running = frame_of(call);
    running->waits = true;
    running->has_timer |= until != 0;
    tw__wake_at(running->mind, until != 0 ? until : UINT64_MAX);
    return TW_OK;
}

tw_result tw_node_random(const tw_node_call* call, double* out_number) {
    TW__TRY(require_call(call, out_number, "out_number"));
    *out_number = tw__draw(frame_of(call)->mind);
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

tw_result tw_node_tick_child(const tw_node_call* call, uint32_t child, uint32_t* out_status) {
    TW__TRY(require_call(call, out_status, "out_status"));
    TW__TRY(require_child(call, child));
    *out_status = tw__tick_child(frame_of(call)->mind, tw__child_at(frame_of(call)->node, child));
    return TW_OK;
}

tw_result tw_node_halt_child(const tw_node_call* call, uint32_t child) {
    TW__TRY(require_child(call, child));
    const frame* running = frame_of(call);
    const tw__node* node = tw__child_at(running->node, child);
    running->mind->is_restless |= tw__is_running(running->mind, node);
    tw__halt(running->mind, node);
    return TW_OK;
}

bool tw__port_is_set(const tw_node_call* call, uint32_t port) {
    return frame_of(call)->node->links[port].form != TW__UNSET;
}

bool tw__port_read(const tw_node_call* call, uint32_t port, tw_value* value) {
    const frame* running = frame_of(call);
    const tw__port* rules = &running->node->leaf->ports[port];
    if (!tw__link_value(running->mind, running->node, port, value)) {
        return false;
    }
    if (!tw__port_allows(rules, value)) {
        tw__node_fails(running->mind, running->node, "its port %s must be from %.10g to %.10g", rules->name,
                       rules->minimum, rules->maximum);
        return false;
    }
    return true;
}

bool tw__port_number(const tw_node_call* call, uint32_t port, double* out_number) {
    const tw__link* link = &frame_of(call)->node->links[port];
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
    const tw__brood* brood = tw__pool_get(&world->trees->pool, tree);
    tw__mind mind = {.program = brood ? brood->program : &tw__empty_program};
    for (uint32_t i = 0; i < mind.program->node_count; i++) {
        if (mind.program->nodes[i].leaf == type) {
            const frame visited = {
                .call = {.node = i, .world = world, .user = user}, .mind = &mind, .node = &mind.program->nodes[i]};
            visit(&visited.call);
        }
    }
}
