/* Host actions. A node's state is one word: the number of its run, and in the low two bits the result once it has come.
 * A token is that number and the index that the node had when the run began, which an edit of the tree may change. */
#include "tree/run/logic.h"

#include "base/params/output.h"
#include "tree/blackboard/host_calls.h"
#include "tree/blackboard/text.h"

enum { RESULT_BITS = 2, RESULT_MASK = 3, NODE_BITS = 16, NODE_MASK = 0xFFFF, LAST_RUN = (1 << 30) - 1 };

static uint32_t* run_of(const tw__tick_context* context, const tw__tree_node* node) {
    return (uint32_t*)(void*)tw__node_state(context, node);
}

static uint32_t block_index_of(const tw__tick_context* context) {
    return context->trees->locations.items[context->agent].block_index;
}

static tw__run_origin origin_now(const tw__tick_context* context, const tw__tree_node* node) {
    return (context->world->step + 1) << NODE_BITS | node->index;
}

static tw__run_origin stored_origin(const tw__tick_context* context, const tw__tree_node* node) {
    const tw__run_origin* row = tw__origin_row(context->instances, block_index_of(context));
    return row ? row[node->action] : 0;
}

static tw__run_origin origin_of(const tw__tick_context* context, const tw__tree_node* node) {
    const tw__run_origin origin = stored_origin(context, node);
    return origin != 0 ? origin : origin_now(context, node);
}

static bool set_origin(const tw__tick_context* context, const tw__tree_node* node, tw__run_origin origin) {
    const uint32_t block_index = block_index_of(context);
    if (!tw__instances_grow_origins(tw__memory_of(context->world), context->instances, block_index + 1)) {
        return false;
    }
    tw__origin_row(context->instances, block_index)[node->action] = origin;
    return true;
}

static uint64_t token_of(const tw__tick_context* context, const tw__tree_node* node) {
    return (uint64_t)(*run_of(context, node) >> RESULT_BITS) << NODE_BITS | (origin_of(context, node) & NODE_MASK);
}

static bool awaits_result(const tw__tick_context* context, const tw__tree_node* node) {
    return tw__node_is_running(context, node) && node->custom && node->kind == TW_NODE_ACTION &&
           *run_of(context, node) != 0 && (*run_of(context, node) & RESULT_MASK) == 0;
}

/* The next node after `node` that awaits a result, or null. Start with null. It visits only the running branches. */
static const tw__tree_node* next_run(const tw__tick_context* context, const tw__tree_node* node) {
    const tw__tree_node* end = context->program->nodes + context->program->node_count;
    node = node ? node + 1 : context->program->nodes;
    while (node < end && !awaits_result(context, node)) {
        node = tw__node_is_running(context, node) ? node + 1 : tw__subtree_end(node);
    }
    return node < end ? node : NULL;
}

void tw__archive_run_origins(tw__archive* archive, const tw__tick_context* context) {
    for (const tw__tree_node* node = NULL; tw__archive_ok(archive) && (node = next_run(context, node)) != NULL;) {
        /* Format 1 did not store them. */
        tw__run_origin origin = archive->version < 2 ? origin_now(context, node) : stored_origin(context, node);
        if (archive->version >= 2) {
            tw__archive_u64(archive, &origin);
        }
        if (tw__archive_loads(archive) && origin != 0 &&
            tw__archive_require(archive, (origin >> NODE_BITS) - 1 <= context->world->step,
                                "an action's start is out of range")) {
            tw__archive_allocated(archive, set_origin(context, node, origin));
        }
    }
}

/* The hooks of a program may be out of date between steps. */
static bool has_code(const tw__tick_context* context, const tw__tree_node* node) {
    return tw__find_binding(context->world, "node", context->program->texts + node->custom->name) != NULL;
}

static tw_action_event describe(const tw__tick_context* context, const tw__tree_node* node, uint32_t kind) {
    const uint64_t step = kind == TW_ACTION_START ? (origin_of(context, node) >> NODE_BITS) - 1 : context->world->step;
    tw_action_event event = {.step = step,
                             .agent = tw__instance_agent_id(context->trees, context->agent),
                             .token = token_of(context, node),
                             .kind = kind,
                             .node = node->index};
    event.identity =
        tw__event_identity_at(step, TW__PURPOSE('a', 'c', 't', kind), tw__combine(event.agent, event.token));
    tw__copy_text(event.type, sizeof event.type, context->program->texts + node->type_name);
    tw__copy_text(event.name, sizeof event.name, context->program->texts + node->name);
    return event;
}

static void raise_event(const tw__tick_context* context, const tw__tree_node* node, uint32_t kind) {
    const tw_action_event event = describe(context, node, kind);
    tw__events_raise(context->world, &context->trees->events, &event, INT32_MAX);
}

bool tw__reserve_halts(tw_world* world, uint32_t extra_runs) {
    tw__events* events = &world->trees->events;
    const uint64_t wanted = (uint64_t)events->list.count + world->trees->open_runs + 2ULL * extra_runs;
    return wanted <= events->list.capacity ||
           tw__array_grow(tw__memory_of(world), &events->list, events->event_size, wanted);
}

static void close_run(tw__trees* trees) {
    trees->open_runs -= trees->open_runs > 0;
}

/* With no memory for its events, a run starts in a later step. */
static void start_run(tw__tick_context* context, const tw__tree_node* node) {
    if (!tw__reserve_halts(context->world, 1) || !set_origin(context, node, origin_now(context, node))) {
        tw__defer_work(context->world);
        *run_of(context, node) = 0;
        context->is_busy = true;
        return;
    }
    uint32_t* runs = &context->trees->records.items[context->agent].runs;
    *runs = *runs < LAST_RUN ? *runs + 1 : 1;
    *run_of(context, node) = *runs << RESULT_BITS;
    context->trees->open_runs++;
    raise_event(context, node, TW_ACTION_START);
}

uint32_t tw__tick_host_action(tw__tick_context* context, const tw__tree_node* node) {
    uint32_t* run = run_of(context, node);
    if (!tw__node_is_running(context, node) || *run == 0) {
        start_run(context, node);
    }
    const uint32_t result = *run & RESULT_MASK;
    if (result == 0) {
        return TW_STATUS_RUNNING;
    }
    *run = 0;
    return result == TW_STATUS_SUCCESS ? TW_STATUS_SUCCESS : TW_STATUS_FAILURE;
}

void tw__halt_host_action(tw__tick_context* context, const tw__tree_node* node) {
    if (awaits_result(context, node)) {
        raise_event(context, node, TW_ACTION_HALT);
        close_run(context->trees);
    }
    *run_of(context, node) = 0;
}

/* The node of a run that awaits its result, or null. */
static const tw__tree_node* find_run(const tw_world* world, tw_id agent, uint64_t token, tw__tick_context* context) {
    if (!tw__is_attached(world->trees, agent)) {
        return NULL;
    }
    *context = tw__tick_context_of(world, tw__id_index(agent));
    const uint32_t index = (uint32_t)(token & NODE_MASK);
    const tw__tree_node* node = index < context->program->node_count ? &context->program->nodes[index] : NULL;
    if (node && awaits_result(context, node) && token_of(context, node) == token) {
        return node;
    }
    node = next_run(context, NULL);
    while (node && token_of(context, node) != token) {
        node = next_run(context, node);
    }
    return node;
}

static tw_result check_results(const tw_world* world, const tw__value* arguments) {
    for (uint32_t i = 0; i < arguments[0].count; i++) {
        tw_action_result result;
        tw__element(&arguments[0], i, &result, sizeof result);
        if (result.status != TW_STATUS_SUCCESS && result.status != TW_STATUS_FAILURE) {
            return tw__fail(world, TW_ERROR_ARGUMENT,
                            "result %u has the status %u; it must be TW_STATUS_SUCCESS or TW_STATUS_FAILURE", i,
                            result.status);
        }
    }
    return TW_OK;
}

static tw_result report(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    bool is_whole = true;
    tw__sync_node_bindings(world);
    for (uint32_t i = 0; i < arguments[0].count; i++) {
        tw_action_result result;
        tw__element(&arguments[0], i, &result, sizeof result);
        tw__tick_context context;
        const tw__tree_node* node = find_run(world, result.agent, result.token, &context);
        if (node && !node->custom->tick) {
            *run_of(&context, node) |= result.status;
            close_run(world->trees);
            tw__touch_instance(world->trees, context.agent);
            tw__wake_instance(world->trees, context.agent);
        } else {
            is_whole = false;
        }
    }
    return is_whole ? TW_OK : TW_PARTIAL;
}

const tw__call_type tw__report_call = {
    .name = "tw_action_report",
    .run = report,
    .check = check_results,
    .parameters = {TW__BYTES("results", sizeof(tw_action_result))},
};

tw_result tw_action_report(tw_world* world, const tw_action_result* results, uint32_t stride, uint32_t count) {
    const tw__value arguments[] = {{.data = results, .count = count, .stride = stride}};
    return tw__call(world, &tw__report_call, arguments, NULL);
}

tw_result tw_action_read_events(const tw_world* world, uint32_t first, uint32_t capacity, tw_action_event* events,
                                uint32_t event_size, uint32_t* out_count) {
    TW__TRY(tw__require(world, world, "world"));
    return tw__events_read(world, &world->trees->events, first, capacity, events, event_size, out_count);
}

tw_result tw_action_list_running(const tw_world* world, uint32_t first, uint32_t capacity, tw_action_event* events,
                                 uint32_t event_size, uint32_t* out_count) {
    tw__listing page;
    TW__TRY(tw__require(world, world, "world"));
    TW__TRY(tw__listing_begin(world, &page, first, capacity, events, event_size, sizeof *events));
    for (uint32_t agent = 0; agent < world->trees->locations.count; agent++) {
        if (world->trees->locations.items[agent].tree == TW__DETACHED) {
            continue;
        }
        const tw__tick_context context = tw__tick_context_of(world, agent);
        for (const tw__tree_node* node = NULL; (node = next_run(&context, node)) != NULL;) {
            if (!has_code(&context, node)) {
                const tw_action_event event = describe(&context, node, TW_ACTION_START);
                tw__listing_offer(&page, &event);
            }
        }
    }
    return tw__listing_finish(&page, out_count);
}

static tw_result find_port(const tw_world* world, tw_id agent, uint64_t token, const char* port,
                           tw__tick_context* context, const tw__tree_node** out_node, const tw__port_link** out_link) {
    uint32_t index = 0;
    TW__TRY(tw__require(world, port, "port"));
    TW__TRY(tw__require_agent(world, agent, &index));
    const tw__tree_node* node = find_run(world, tw__instance_agent_id(world->trees, index), token, context);
    if (!node) {
        return tw__fail(world, TW_ERROR_NOT_FOUND, "the agent has no run with the token 0x%llx; it may have ended",
                        (unsigned long long)token);
    }
    *out_node = node;
    *out_link = tw__find_port_link(context->program, node, port);
    if (!*out_link) {
        return tw__fail(world, TW_ERROR_NOT_FOUND, "%s has no port '%.80s'", context->program->texts + node->type_name,
                        port);
    }
    return TW_OK;
}

tw_result tw_action_get_port(tw_world* world, tw_id agent, uint64_t token, const char* port, tw_value* value) {
    tw__tick_context context;
    const tw__tree_node* node = NULL;
    const tw__port_link* link = NULL;
    TW__TRY(tw__require(world, value, "value"));
    TW__TRY(find_port(world, agent, token, port, &context, &node, &link));
    tw_value found;
    const uint64_t mode = tw__float_mode_enter();
    const tw_result result = tw__port_link_read(&context, node, link, &found);
    tw__float_mode_leave(mode);
    if (result == TW_ERROR_NO_MATCH) {
        return result;
    }
    if (result < 0) {
        return tw__fail(world, result, "the port '%s' has no value that is %s", port,
                        tw__describe_port_type(link->type));
    }
    tw__tree_value_clear_unused(&found);
    *value = found;
    return TW_OK;
}

static tw_result write_port(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    tw__tick_context context;
    const tw__tree_node* node = NULL;
    const tw__port_link* link = NULL;
    tw_value value = {0};
    TW__TRY(tw__unpack_value(world, &arguments[3], &value));
    TW__TRY(find_port(world, arguments[0].integer, arguments[1].integer, arguments[2].data, &context, &node, &link));
    return tw__write_for_host(&context, link, &value);
}

const tw__call_type tw__write_port_call = {
    .name = "tw_action_set_port",
    .run = write_port,
    .parameters = {TW__ID("agent", NULL), TW__ID("token", NULL), TW__TEXT("port"), TW__BYTES("value", 1)},
};

tw_result tw_action_set_port(tw_world* world, tw_id agent, uint64_t token, const char* port, const tw_value* value) {
    uint8_t bytes[TW__MAX_ENCODED_BYTES];
    tw__value arguments[4] = {{.integer = agent}, {.integer = token}, {.data = port}};
    TW__TRY(tw__pack_value(world, value, bytes, &arguments[3]));
    return tw__call(world, &tw__write_port_call, arguments, NULL);
}
