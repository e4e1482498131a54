#include "trees.h"

tw_world* make_test_world(void** state, double size) {
    tw_world* world = make_world(size);
    const tw_tree_settings settings = {.struct_size = sizeof settings, .caching = *state != NULL};
    assert_ok(tw_tree_set_settings(world, &settings));
    return world;
}

static const char* take_word(const char* text, const char* stops, char word[256]) {
    text += strspn(text, " ");
    const size_t length = strcspn(text, stops);
    memcpy(word, text, length);
    word[length] = 0;
    return text + length;
}

static const char* build_node(tw_tree_builder* builder, const char* text) {
    char name[256];
    char value[256];
    text = take_word(text, " (),", name);
    assert_ok(tw_tree_builder_begin_node(builder, name));
    while (*text == ' ') {
        text = take_word(take_word(text, "=", name) + 1, " (),", value);
        assert_ok(tw_tree_builder_set_attribute(builder, name, value));
    }
    if (*text == '(') {
        do {
            text = build_node(builder, text + 1);
        } while (*text == ',');
        text++;
    }
    assert_ok(tw_tree_builder_end_node(builder));
    return text;
}

tw_tree_builder* build_tree(tw_world* world, const char* text) {
    tw_tree_builder* builder = NULL;
    assert_ok(tw_tree_builder_create(world, &builder));
    assert_ok(tw_tree_builder_begin_tree(builder, "Test"));
    assert_string_equal(build_node(builder, text), "");
    return builder;
}

tw_id add_tree(tw_world* world, const char* text) {
    tw_tree_builder* builder = build_tree(world, text);
    tw_id tree = 0;
    if (tw_tree_create(world, NULL, builder, NULL, &tree) != TW_OK) {
        tw_error error;
        tw_world_get_error(world, &error);
        fail_msg("%s: %s", text, error.message);
    }
    tw_tree_builder_destroy(builder);
    return tree;
}

tw_id add_actor(tw_world* world, double x, double z, const char* text) {
    tw_agent_def def = agent_at(x, z);
    def.tree = add_tree(world, text);
    return add_agent(world, def);
}

uint32_t status_of(const tw_world* world, tw_id agent) {
    tw_agent_tree_info tree;
    assert_ok(tw_agent_get_tree_info(world, agent, &tree, sizeof tree));
    return tree.status;
}

uint32_t status_after_step(tw_world* world, tw_id agent) {
    run_steps(world, 1);
    return status_of(world, agent);
}

double seconds_until(tw_world* world, tw_id agent, uint32_t status) {
    const double start = stats_of(world).time;
    while (status_after_step(world, agent) == TW_STATUS_RUNNING) {
        assert_true(stats_of(world).time < start + 60);
    }
    assert_int_equal(status_of(world, agent), status);
    return stats_of(world).time - start;
}

double distance_from(const tw_world* world, tw_id agent, double x, double z) {
    const tw_agent_info state = agent_state(world, agent);
    return hypot(state.position[0] - x, state.position[2] - z);
}

uint64_t ticks_in_step(tw_world* world) {
    tw_tree_stats stats;
    run_steps(world, 1);
    assert_ok(tw_tree_get_stats(world, &stats, sizeof stats));
    return stats.ticks;
}
