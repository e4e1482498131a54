#include "rig.h"

#include <stdio.h>

static void append(char* text, size_t capacity, const char* first, const char* second, const char* third) {
    snprintf(text + strlen(text), capacity - strlen(text), "%s%s%s", first, second, third);
}

static tw_node_info node_of(const tw_node_call* call) {
    tw_node_info node;
    assert_true(tw_tree_list_nodes(call->world, ((rig*)call->user)->tree, call->node, 1, &node, sizeof node, NULL) >=
                0);
    return node;
}

static uint32_t tick_leaf(const tw_node_call* call) {
    rig* test = call->user;
    tw_value returns;
    assert_ok(tw_node_get(call, "returns", &returns));
    const char answer[] = {'=', returns.text[(*(uint32_t*)call->state)++ % strlen(returns.text)], 0};
    const tw_node_info node = node_of(call);
    append(test->events, sizeof test->events, " ", node.name, answer);
    return TW_STATUS_RUNNING + (uint32_t)strcspn("RSF", answer + 1);
}

static void halt_leaf(const tw_node_call* call) {
    rig* test = call->user;
    const tw_node_info node = node_of(call);
    append(test->events, sizeof test->events, " ", "halt:", node.name);
}

static void keep_warning(uint32_t level, const char* message, void* user) {
    if (level == TW_LOG_WARNING) {
        snprintf(((rig*)user)->warning, TW_MESSAGE_SIZE, "%s", message);
    }
}

void rig_open(rig* test) {
    tw_world_hooks hooks;
    assert_ok(tw_world_hooks_init(&hooks, sizeof hooks));
    hooks.log = keep_warning;
    hooks.log_user = test;
    *test = (rig){.world = make_world_with(0, 1, 10, &hooks)};
    assert_ok(tw_loader_create(NULL, &test->loader));
    assert_ok(tw_loader_set_quiet(test->loader, 1, NULL));
    assert_ok(tw_node_bind(test->world, "Stub", sizeof(uint32_t), tick_leaf, halt_leaf, test));
    assert_ok(tw_node_bind(test->world, "Check", sizeof(uint32_t), tick_leaf, NULL, test));
}

void rig_close(rig* test) {
    tw_loader_destroy(test->loader);
    tw_world_destroy(test->world);
}

void rig_add_file(rig* test, const char* path, const char* text) {
    assert_ok(tw_loader_add_file(test->loader, path, text, strlen(text)));
}

static void declare_leaf(tw_tree_builder* builder, const char* name, uint32_t kind) {
    const tw_node_type_def type = {.struct_size = sizeof type, .kind = kind, .state_size = 4, .name = name};
    const tw_port_def port = {.struct_size = sizeof port, .type = TW_VALUE_TEXT, .name = "returns"};
    assert_ok(tw_tree_builder_declare(builder, &type));
    assert_ok(tw_tree_builder_declare_port(builder, name, &port));
}

tw_result rig_load(rig* test, const char* path) {
    tw_tree_builder* builder = NULL;
    assert_ok(tw_tree_builder_create(test->world, &builder));
    declare_leaf(builder, "Stub", TW_NODE_ACTION);
    declare_leaf(builder, "Check", TW_NODE_CONDITION);
    tw_result result = tw_tree_builder_add_file(builder, test->loader, path, 0);
    if (result == TW_OK && (result = tw_tree_create(test->world, NULL, builder, NULL, &test->tree)) < 0) {
        assert_int_equal(tw_tree_builder_report_problems(builder, test->loader), TW_ERROR_DATA);
    }
    tw_tree_builder_destroy(builder);
    if (result == TW_OK) {
        tw_agent_def def;
        assert_ok(tw_agent_def_init(&def, sizeof def));
        def.tree = test->tree;
        assert_ok(tw_agent_create(test->world, &def, &test->agent));
    }
    return result;
}

const char* rig_messages(const rig* test) {
    static char text[1 << 18];
    uint64_t size = 0;
    assert_ok(tw_loader_format_messages(test->loader, text, sizeof text, &size));
    return text;
}

void rig_start(rig* test, const char* xml) {
    rig_open(test);
    rig_add_file(test, "a.xml", xml);
    if (rig_load(test, "a.xml") < 0) {
        fail_msg("%s", rig_messages(test));
    }
}

uint32_t rig_tick(rig* test) {
    tw_agent_tree_info state;
    test->events[0] = 0;
    assert_ok(tw_world_step(test->world));
    assert_ok(tw_agent_get_tree_info(test->world, test->agent, &state, sizeof state));
    return state.status;
}

void check_ticks(rig* test, const char* expected, const char* file, int line) {
    char trace[8192] = "";
    for (const char* tick = expected; tick; tick = strchr(tick + 1, '|')) {
        const char status[] = {' ', "?RSFK?"[rig_tick(test)], 0};
        append(trace, sizeof trace, tick == expected ? "" : " |", test->events, status);
    }
    _assert_string_equal(trace + 1, expected, file, line);
}

void check_trace(const char* xml, const char* expected, const char* file, int line) {
    for (uint32_t caching = 0; caching < 2; caching++) {
        rig test;
        rig_start(&test, xml);
        const tw_tree_settings settings = {.struct_size = sizeof settings, .caching = caching};
        assert_ok(tw_tree_set_settings(test.world, &settings));
        check_ticks(&test, expected, file, line);
        rig_close(&test);
    }
}

void check_has(const char* text, const char* words, const char* file, int line) {
    if (!strstr(text, words)) {
        _assert_string_equal(text, words, file, line);
    }
}

void check_bad(const char* xml, const char* words, const char* file, int line) {
    rig test;
    rig_open(&test);
    rig_add_file(&test, "a.xml", xml);
    _assert_true(rig_load(&test, "a.xml") < 0, "the file is refused", file, line);
    check_has(rig_messages(&test), words, file, line);
    rig_close(&test);
}

const char* rig_entry(const rig* test, const char* key) {
    static char text[TW_TEXT_SIZE];
    tw_blackboard_entry entry;
    if (tw_blackboard_get(test->world, test->agent, key, &entry, sizeof entry) != TW_OK) {
        return "missing";
    }
    assert_ok(tw_value_format(&entry.value, text, sizeof text));
    return text;
}
