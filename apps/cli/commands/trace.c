/* Dry-runs a tree with leaves that answer from a script of letters, and prints what each tick did. */
#include "commands/tree_commands.h"

#include <stdlib.h>
#include <string.h>

#define HALF_TURN 3.14159265F

typedef struct tracer {
    tree_session work;
    tw_node_info* nodes;
    tw_id agent;
    tw_id target;        /* 0 until --set mentions it */
    tw__buffer warnings; /* held back until the line of their tick has ended */
    bool has_failed;
} tracer;

static void note_warning(uint32_t level, const char* message, void* user) {
    tracer* trace = user;
    tw_tree_stats stats;
    if (level == TW_LOG_WARNING && tw_tree_get_stats(trace->work.world, &stats, sizeof stats) == TW_OK) {
        trace->has_failed |= stats.errors > 0;
        tw__buffer_print(&trace->warnings, "tinderwild: %s: %s\n", stats.errors > 0 ? "error" : "warning", message);
    }
}

/* Its state counts its calls. */
static uint32_t tick_leaf(const tw_node_call* call) {
    tracer* trace = call->user;
    const tw_node_info* node = &trace->nodes[call->node];
    const char* letters = node->kind == TW_NODE_CONDITION ? "SF" : "RSF";
    tw_value returns;
    tw_node_get(call, "returns", &returns);
    const size_t length = strlen(returns.text);
    if (length == 0 || strspn(returns.text, letters) != length) {
        if (!trace->has_failed) {
            trace->has_failed = true;
            tw__buffer_print(&trace->warnings, "tinderwild: error: returns of the %s '%s' must be letters among %s\n",
                             node->type, node->name, letters);
        }
        return TW_STATUS_FAILURE;
    }
    uint64_t* calls = call->state;
    const char letter = returns.text[(*calls)++ % length];
    printf(" %s=%c", node->name, letter);
    if (letter == 'R') {
        return TW_STATUS_RUNNING;
    }
    return letter == 'S' ? TW_STATUS_SUCCESS : TW_STATUS_FAILURE;
}

static void halt_leaf(const tw_node_call* call) {
    printf(" halt:%s", ((const tracer*)call->user)->nodes[call->node].name);
}

static void print_built_in(tw_id agent, uint32_t node, uint32_t status, void* user) {
    (void)agent;
    const char* name = ((const tracer*)user)->nodes[node].name;
    if (status == TW_STATUS_HALTED) {
        printf(" halt:%s", name);
    } else {
        printf(" %s=%c", name, status == TW_STATUS_SKIPPED ? 'K' : tw_status_name(status)[0]);
    }
}

static bool declare_leaf(tracer* trace, const char* name, uint32_t kind) {
    tw_node_type_def type;
    tw_node_type_def_init(&type, sizeof type);
    type.name = name;
    type.kind = kind;
    type.state_size = sizeof(uint64_t);
    tw_port_def port;
    tw_port_def_init(&port, sizeof port);
    port.name = "returns";
    port.type = TW_VALUE_TEXT;
    port.initial = "S";
    return (tw_tree_builder_declare(trace->work.builder, &type) == TW_OK &&
            tw_tree_builder_declare_port(trace->work.builder, name, &port) == TW_OK &&
            tw_node_bind(trace->work.world, name, sizeof(uint64_t), tick_leaf, halt_leaf, trace) == TW_OK) ||
           complain_of_world(trace->work.world);
}

/* Where a file of several trees names no main one, a tree called Main is surely meant. */
static const char* choose_tree(const tracer* trace, const arguments* given) {
    uint64_t size = 0;
    const char* chosen = option_of(given, "--tree");
    if (chosen || tw_tree_builder_bake(trace->work.builder, NULL, NULL, 0, &size) == TW_OK) {
        return chosen;
    }
    tw_tree_problem first = {0};
    tw_tree_builder_read_problems(trace->work.builder, 0, 1, &first, sizeof first, NULL);
    const bool lacks_main = strstr(first.message, "main_tree_to_execute") != NULL;
    return lacks_main && tw_tree_builder_bake(trace->work.builder, "Main", NULL, 0, &size) == TW_OK ? "Main" : NULL;
}

static bool spawn(tracer* trace, const arguments* given, tw_loader* loader) {
    tw_world* world = trace->work.world;
    tw_agent_def def;
    tw_agent_def_init(&def, sizeof def);
    const tw_result created =
        tw_tree_create(world, "traced", trace->work.builder, choose_tree(trace, given), &def.tree);
    if (!tree_session_report(&trace->work, loader, operand_at(given, 0), created)) {
        return false;
    }
    uint32_t count = 0;
    tw_tree_list_nodes(world, def.tree, 0, 0, NULL, 0, &count);
    trace->nodes = malloc(count * sizeof *trace->nodes);
    if (!trace->nodes) {
        return complain("out of memory");
    }
    tw_tree_list_nodes(world, def.tree, 0, count, trace->nodes, sizeof *trace->nodes, &count);
    /* Without caching, every tick shows all the leaves that it reaches. */
    const tw_tree_settings settings = {.struct_size = sizeof settings, .caching = 0};
    return (tw_tree_set_settings(world, &settings) == TW_OK &&
            tw_tree_observe_leaves(world, print_built_in, trace) == TW_OK &&
            tw_agent_create(world, &def, &trace->agent) == TW_OK) ||
           complain_of_world(world);
}

/* Moves the target, and creates it if need be. The agent stands at the origin and faces +z; the target faces -z. */
static tw_result place_target(tracer* trace, const double position[3]) {
    tw_world* world = trace->work.world;
    tw_agent_def def;
    tw_agent_def_init(&def, sizeof def);
    tw_result result = trace->target ? TW_OK : tw_agent_create(world, &def, &trace->target);
    result = result < 0 ? result : tw_agent_teleport(world, trace->target, position, HALF_TURN);
    return result < 0 ? result : tw_agent_set_target(world, trace->agent, trace->target);
}

/* A fact hides the target's entry of its name. The compiler knows them, since an update node cannot watch one. */
static bool is_fact(tw_world* world, const char* key) {
    tw_tree_builder* builder = NULL;
    const bool is_refused = tw_tree_builder_create(world, &builder) == TW_OK &&
                            tw_tree_builder_begin_tree(builder, "Probe") == TW_OK &&
                            tw_tree_builder_begin_node(builder, "WasEntryUpdated") == TW_OK &&
                            tw_tree_builder_set_attribute(builder, "entry", key) == TW_OK &&
                            tw_tree_builder_check(builder, 0) == TW_ERROR_DATA;
    tw_tree_builder_destroy(builder);
    return is_refused;
}

static int set_target_entry(tracer* trace, const arguments* given, const char* key, tw_value* value) {
    tw_result result = trace->target ? TW_OK : place_target(trace, (double[3]){0, 0, 1});
    if (strcmp(key, "target.distance") == 0) {
        if (value->type > TW_VALUE_REAL || value->number < 0) {
            return bad_usage(given, "target.distance must be a number of meters, 0 or more");
        }
        result = place_target(trace, (double[3]){0, 0, value->number});
    } else if (strcmp(key, "target.position") == 0) {
        if (value->type != TW_VALUE_TEXT || tw_value_parse(value->text, TW_VALUE_VECTOR, value, NULL) < 0) {
            return bad_usage(given, "target.position must be a point such as 1,0,2");
        }
        result = place_target(trace, value->vector);
    } else if (is_fact(trace->work.world, key)) {
        return bad_usage(given, "--set cannot write '%s'; of the target's facts it sets only distance and position",
                         key);
    } else if (result >= 0) {
        result = tw_blackboard_set(trace->work.world, trace->target, key + strlen("target."), value);
    }
    return result >= 0 || complain_of_world(trace->work.world) ? STATUS_OK : STATUS_FAILED;
}

static int set_entries(tracer* trace, const arguments* given) {
    const char* setting = NULL;
    for (int i = 0; (setting = option_at(given, "--set", i)) != NULL; i++) {
        const char* equals = strchr(setting, '=');
        tw_value value;
        if (!equals || equals - setting >= TW_TEXT_SIZE ||
            tw_value_parse(equals + 1, TW_VALUE_NONE, &value, NULL) < 0) {
            return bad_usage(given, "--set takes KEY=VALUE, not '%s'", setting);
        }
        if (value.type == TW_VALUE_TEXT) {
            tw_value_parse(equals + 1, TW_VALUE_BOOL, &value, NULL);
        }
        char key[TW_TEXT_SIZE];
        snprintf(key, sizeof key, "%.*s", (int)(equals - setting), setting);
        if (strncmp(key, "target.", strlen("target.")) == 0) {
            const int status = set_target_entry(trace, given, key, &value);
            if (status != STATUS_OK) {
                return status;
            }
        } else if (tw_blackboard_set(trace->work.world, trace->agent, key, &value) < 0) {
            complain_of_world(trace->work.world);
            return STATUS_FAILED;
        }
    }
    return STATUS_OK;
}

/* Nobody answers a host action here, so it runs until it is halted. */
static void print_host_actions(const tw_world* world) {
    tw_action_event event;
    uint32_t count = 0;
    for (uint32_t i = 0; tw_action_read_events(world, i, 1, &event, sizeof event, &count) >= 0 && count > 0; i++) {
        printf(" %s:%s", event.kind == TW_ACTION_START ? "start" : "halt", event.name);
    }
}

static int run_ticks(tracer* trace, uint64_t ticks) {
    tw_world* world = trace->work.world;
    for (uint64_t tick = 1; tick <= ticks && !ferror(stdout); tick++) {
        tw_agent_tree_info state;
        printf("tick %llu:", (unsigned long long)tick);
        if (tw_world_step(world) < 0 || tw_agent_get_tree_info(world, trace->agent, &state, sizeof state) < 0) {
            complain_of_world(world);
            return STATUS_FAILED;
        }
        print_host_actions(world);
        printf(" => %s\n", tw_status_name(state.status));
        if (trace->warnings.size > 0) {
            fflush(stdout);
            fwrite(trace->warnings.bytes, 1, trace->warnings.size, stderr);
            trace->warnings.size = 0;
        }
        if (trace->has_failed) {
            return STATUS_FAILED;
        }
    }
    return STATUS_OK;
}

static int trace_tree(const arguments* given) {
    uint64_t ticks = 12;
    if (!integer_option(given, "--ticks", 0, 1000000000, &ticks)) {
        return STATUS_USAGE;
    }
    tracer trace = {0};
    tw_loader* loader = create_loader(given);
    tw_world_hooks hooks;
    tw_world_hooks_init(&hooks, sizeof hooks);
    hooks.log = note_warning;
    hooks.log_user = &trace;
    const bool is_ready =
        loader && tree_session_open(&trace.work, &hooks) && declare_leaf(&trace, "Stub", TW_NODE_ACTION) &&
        declare_leaf(&trace, "Check", TW_NODE_CONDITION) && tree_session_read_models(&trace.work, given, loader) &&
        tree_session_read(&trace.work, loader, operand_at(given, 0), 0) && spawn(&trace, given, loader);
    int status = is_ready ? set_entries(&trace, given) : STATUS_FAILED;
    status = status == STATUS_OK ? run_ticks(&trace, ticks) : status;
    tree_session_close(&trace.work);
    tw_loader_destroy(loader);
    tw__buffer_free(&trace.warnings);
    free(trace.nodes);
    return status;
}

const command trace_command = {
    .name = "trace",
    .operands = "TREE.xml",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Dry-run a tree, and print what each tick does.",
    .details =
        "Two more leaves stand in for yours. The action <Stub name=\"a\" returns=\"RRS\"/> and the condition\n"
        "<Check name=\"b\" returns=\"SF\"/> answer their letters in turn: RUNNING, SUCCESS or FAILURE. A tick is\n"
        "1/60 s. A host action starts, and runs until it is halted. A node's error ends the run.\n"
        "Built-in leaves run on empty ground, and show their answers too. --set target.KEY=VALUE gives the agent\n"
        "a target 1 m ahead; target.distance or target.position moves it.\n",
    .examples = "tinderwild trace patrol.xml --ticks 20\n"
                "tinderwild trace combat.xml --tree Melee --set hp=25 --set stunned=true\n",
    .options = {{"--ticks", "N", "tick this many times; default 12", false},
                {"--tree", "ID", "run this tree instead of the main one", false},
                {"--set", "KEY=VALUE", "write a blackboard entry first; may be repeated", true},
                {"--model", "MODEL.xml", "take node types from this TreeNodesModel; may be repeated", true},
                ROOT_OPTION},
    .run = trace_tree,
};
