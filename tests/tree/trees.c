#include "trees.h"

#include <stdio.h>

tw_tree_builder* make_builder(tw_world* world) {
    tw_tree_builder* builder = NULL;
    assert_ok(tw_tree_builder_create(world, &builder));
    assert_ok(tw_tree_builder_begin_tree(builder, "Main"));
    assert_ok(tw_tree_builder_set_main(builder, "Main"));
    return builder;
}

void open_node(tw_tree_builder* builder, const char* const* words) {
    assert_ok(tw_tree_builder_begin_node(builder, words[0]));
    for (words++; *words; words += 2) {
        assert_ok(tw_tree_builder_set_attribute(builder, words[0], words[1]));
    }
}

void close_node(tw_tree_builder* builder) {
    assert_ok(tw_tree_builder_end_node(builder));
}

void declare(tw_tree_builder* builder, const char* name, uint32_t kind, uint32_t state_size, const char* reads) {
    tw_node_type_def def;
    assert_ok(tw_node_type_def_init(&def, sizeof def));
    def.name = name;
    def.kind = kind;
    def.state_size = state_size;
    def.reads = reads;
    assert_ok(tw_tree_builder_declare(builder, &def));
}

void declare_port(tw_tree_builder* builder, const char* type, const char* name, uint32_t value_type,
                  uint32_t direction) {
    tw_port_def def;
    assert_ok(tw_port_def_init(&def, sizeof def));
    def.name = name;
    def.type = value_type;
    def.direction = direction;
    assert_ok(tw_tree_builder_declare_port(builder, type, &def));
}

tw_id finish_tree(tw_world* world, tw_tree_builder* builder) {
    tw_id tree = 0;
    tw_error error;
    if (tw_tree_create(world, NULL, builder, NULL, &tree) < 0) {
        tw_world_get_error(world, &error);
        fail_msg("%s", error.message);
    }
    tw_tree_builder_destroy(builder);
    return tree;
}

tw_id spawn(tw_world* world, tw_id tree) {
    tw_agent_def def;
    tw_id agent = 0;
    assert_ok(tw_agent_def_init(&def, sizeof def));
    def.tree = tree;
    assert_ok(tw_agent_create(world, &def, &agent));
    return agent;
}

void set_tree(tw_world* world, tw_id agent, tw_id tree) {
    const tw_param_value value = {.integer = tree};
    assert_ok(tw_object_set_param(world, "agent", agent, "tree", &value));
}

void set_caching(tw_world* world, uint32_t caching) {
    tw_tree_settings settings;
    assert_ok(tw_tree_settings_init(&settings, sizeof settings));
    settings.caching = caching;
    assert_ok(tw_tree_set_settings(world, &settings));
    assert_ok(tw_tree_get_settings(world, &settings, sizeof settings));
    assert_int_equal(settings.caching, caching);
}

tw_blackboard_entry entry_of(const tw_world* world, tw_id agent, const char* key) {
    tw_blackboard_entry entry;
    assert_ok(tw_blackboard_get(world, agent, key, &entry, sizeof entry));
    return entry;
}

double number_of(const tw_world* world, tw_id agent, const char* key) {
    return entry_of(world, agent, key).value.number;
}

bool has_entry(const tw_world* world, tw_id agent, const char* key) {
    tw_blackboard_entry entry;
    return tw_blackboard_get(world, agent, key, &entry, sizeof entry) == TW_OK;
}

tw_agent_tree_info tree_state_of(const tw_world* world, tw_id agent) {
    tw_agent_tree_info state;
    assert_ok(tw_agent_get_tree_info(world, agent, &state, sizeof state));
    return state;
}

tw_tree_stats step_trees(tw_world* world) {
    tw_tree_stats stats;
    assert_ok(tw_world_step(world));
    assert_ok(tw_tree_get_stats(world, &stats, sizeof stats));
    return stats;
}

const char* action_events(const tw_world* world) {
    static char text[1024];
    tw_action_event events[12];
    uint32_t count = 0;
    assert_ok(tw_action_read_events(world, 0, 12, events, sizeof *events, &count));
    size_t size = 0;
    text[0] = 0;
    for (uint32_t i = 0; i < count; i++) {
        size += (size_t)snprintf(text + size, sizeof text - size, "%s%s:%s", i > 0 ? " " : "",
                                 events[i].kind == TW_ACTION_START ? "start" : "halt", events[i].name);
    }
    return text;
}

tw_action_event action_event_at(const tw_world* world, uint32_t index) {
    tw_action_event event;
    uint32_t count = 0;
    assert_true(tw_action_read_events(world, index, 1, &event, sizeof event, &count) >= 0);
    assert_int_equal(count, 1);
    return event;
}

tw_result report(tw_world* world, tw_action_event event, uint32_t status) {
    const tw_action_result result = {.agent = event.agent, .token = event.token, .status = status};
    return tw_action_report(world, &result, 0, 1);
}
