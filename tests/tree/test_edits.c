/* Replacing a tree under its agents: what the edit did not touch keeps its state. */
#include "random_trees.h"

#include <stdio.h>

typedef struct scene {
    tw_world* world;
    tw_id tree;
    tw_id agent;
} scene;

/* Words are nodes. "Sequence(" opens one and ")" ends it, "a" is a host action of that name, "a=2" gives it a port, and
 * "?x<1" is a condition. "Type:port=value(" sets a decorator's port. */
static tw_tree_builder* parse_tree(tw_world* world, const char* text) {
    tw_tree_builder* builder = make_builder(world);
    declare(builder, "Play", TW_NODE_ACTION, 0, NULL);
    declare_port(builder, "Play", "speed", TW_VALUE_REAL, TW_PORT_INPUT);
    char word[64];
    for (int length = 0; sscanf(text, "%63s%n", word, &length) == 1; text += length) {
        char parts[3][64] = {"", "", "1"};
        if (word[0] == ')') {
            close_node(builder);
        } else if (word[0] == '?') {
            LEAF(builder, "ScriptCondition", "code", word + 1);
        } else if (!strchr(word, '(')) {
            sscanf(word, "%63[^=]=%63s", parts[0], parts[2]);
            LEAF(builder, "Play", "name", parts[0], "speed", parts[2]);
        } else if (sscanf(word, "%63[^:(]:%63[^=]=%63[^(]", parts[0], parts[1], parts[2]) == 3) {
            OPEN(builder, parts[0], parts[1], parts[2]);
        } else {
            OPEN(builder, parts[0]);
        }
    }
    return builder;
}

static scene begin(const char* text) {
    scene test = {.world = make_world(0)};
    test.tree = finish_tree(test.world, parse_tree(test.world, text));
    test.agent = spawn(test.world, test.tree);
    assert_ok(tw_blackboard_set_integer(test.world, test.agent, "hp", 0));
    return test;
}

static void edit(const scene* test, const char* text) {
    tw_tree_builder* builder = parse_tree(test->world, text);
    assert_ok(tw_tree_replace(test->world, test->tree, builder, NULL));
    tw_tree_builder_destroy(builder);
}

static const char* step(const scene* test) {
    step_trees(test->world);
    return action_events(test->world);
}

TEST(an_edit_restarts_only_what_it_touches) {
    /* In each, `die` has finished and `lie` is running when the edit comes. */
    static const char* const cases[][3] = {
        {"ReactiveFallback( ReactiveSequence( ?hp<=0 Sequence( die lie ) ) walk )",
         "ReactiveFallback( ReactiveSequence( ?hp<=0 Sequence( die lie ) ) walk=2 )", ""},
        {"ReactiveSequence( ?hp<=0 Sequence( die lie ) )", "ReactiveSequence( ?hp<=5 ?hp>-9 Sequence( die lie ) )", ""},
        {"Timeout:msec=9000( Sequence( die lie ) )", "Timeout:msec=8000( Sequence( die lie ) )", ""},
        {"Sequence( die lie )", "Sequence( cry die=3 fall lie rot )", ""},
        {"Sequence( die lie rot )", "Sequence( lie rot )", ""},
        {"Sequence( die lie rot )", "Sequence( rot die lie )", ""},
        {"Sequence( die lie )", "Sequence( die lie=2 )", "halt:lie start:lie"},
        {"Sequence( die lie rot )", "Sequence( die Inverter( sit ) rot )", "halt:lie start:sit"},
        {"Sequence( RunOnce( die ) lie )", "Sequence( RunOnce( die ) )", "halt:lie"},
        {"TryCatch( Sequence( die ) lie cry )", "TryCatch( Sequence( die fall ) lie cry )", ""},
        {"Sequence( die lie )", "Fallback( die lie )", "halt:lie start:die"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        scene test = begin(cases[i][0]);
        assert_string_equal(step(&test), "start:die");
        assert_ok(report(test.world, action_event_at(test.world, 0), TW_STATUS_SUCCESS));
        assert_string_equal(step(&test), "start:lie");
        edit(&test, cases[i][1]);
        if (strcmp(step(&test), cases[i][2]) != 0) {
            fail_msg("%s gave '%s'", cases[i][1], action_events(test.world));
        }
        assert_saves_and_rolls_back(test.world, 3);
        tw_world_destroy(test.world);
    }
}

TEST(a_parallel_remembers_which_children_have_ended) {
    scene test = begin("Parallel( a b c )");
    assert_string_equal(step(&test), "start:a start:b start:c");
    const tw_action_event running = action_event_at(test.world, 2);
    assert_ok(report(test.world, action_event_at(test.world, 0), TW_STATUS_SUCCESS));
    assert_ok(report(test.world, action_event_at(test.world, 1), TW_STATUS_SUCCESS));
    assert_string_equal(step(&test), "");
    edit(&test, "Parallel( c d b=2 a )");
    assert_string_equal(step(&test), "start:d start:b");
    assert_ok(report(test.world, running, TW_STATUS_FAILURE));
    assert_string_equal(step(&test), "halt:d halt:b");
    tw_world_destroy(test.world);
}

static void assert_listed_as_started(const tw_world* world, tw_action_event started) {
    tw_action_event listed;
    uint32_t count = 0;
    assert_ok(tw_action_list_running(world, 0, 1, &listed, sizeof listed, &count));
    assert_int_equal(count, 1);
    assert_int_equal(listed.step, started.step);
    assert_int_equal(listed.token, started.token);
    assert_int_equal(listed.identity, started.identity);
}

TEST(a_run_keeps_its_start_and_its_token) {
    scene test = begin("Sequence( ?hp>0 walk )");
    run_steps(test.world, 7);
    const tw_id other = test.agent;
    test.agent = spawn(test.world, test.tree);
    assert_ok(tw_blackboard_set_integer(test.world, test.agent, "hp", 1));
    assert_string_equal(step(&test), "start:walk");
    const tw_action_event started = action_event_at(test.world, 0);
    assert_int_equal(started.step, 7);
    run_steps(test.world, 20);
    assert_ok(tw_agent_destroy(test.world, other));
    edit(&test, "Sequence( ?hp>0 ?hp<9 walk )");
    assert_listed_as_started(test.world, started);

    tw_world* loaded = copy_by_snapshot(test.world);
    assert_listed_as_started(loaded, started);
    tw_value speed;
    assert_ok(tw_action_get_port(loaded, test.agent, started.token, "speed", &speed));
    assert_ok(report(loaded, started, TW_STATUS_SUCCESS));
    tw_world_destroy(loaded);

    edit(&test, "Sequence( ?hp>0 )");
    assert_string_equal(step(&test), "halt:walk");
    assert_int_equal(action_event_at(test.world, 0).token, started.token);
    tw_world_destroy(test.world);
}

/* The padding does nothing, but moves every node of the random tree. */
static void install_padded_tree(scene* test, uint64_t seed, uint32_t padding) {
    tw_tree_builder* builder = make_random_tree(test->world, seed);
    assert_ok(tw_tree_builder_begin_tree(builder, "Padded"));
    OPEN(builder, "ReactiveSequence");
    for (uint32_t i = 0; i < padding; i++) {
        LEAF(builder, "AlwaysSuccess");
    }
    LEAF(builder, "SubTree", "ID", "Main", "_autoremap", "true");
    assert_ok(test->tree ? tw_tree_replace(test->world, test->tree, builder, "Padded")
                         : tw_tree_create(test->world, NULL, builder, "Padded", &test->tree));
    tw_tree_builder_destroy(builder);
}

/* Such leaves start again when they move. */
static bool moves_a_body(const scene* test) {
    tw_node_info node;
    uint32_t count = 0;
    for (uint32_t i = 0; tw_tree_list_nodes(test->world, test->tree, i, 1, &node, sizeof node, &count) >= 0 && count;
         i++) {
        if (strstr(node.type, "Move") || strstr(node.type, "Face")) {
            return true;
        }
    }
    return false;
}

/* Sums up what a host sees of a random tree, which is edited every few steps if `edits` is set. */
static uint64_t run_padded_tree(uint64_t seed, bool edits, uint32_t* out_starts) {
    scene test = {.world = make_world(0)};
    install_padded_tree(&test, seed, 1);
    test.agent = spawn(test.world, test.tree);
    uint64_t history = 0;
    uint64_t inputs = seed;
    tw_action_event last = {0};
    for (uint32_t i = 0, steps = moves_a_body(&test) ? 0 : 60; i < steps; i++) {
        const char* key = (const char*[]){"x", "y", "world.w"}[i % 3];
        tw_blackboard_set_integer(test.world, test.agent, key, (int32_t)random_below(&inputs, 3));
        if (edits && i % 4 == 3) {
            install_padded_tree(&test, seed, 1 + (i + 1) % 3);
        }
        history = history * 31 + (uint64_t)(i % 5 == 0 ? report(test.world, last, TW_STATUS_SUCCESS) : 0);
        step_trees(test.world);
        tw_action_event event;
        uint32_t count = 0;
        for (uint32_t j = 0; tw_action_read_events(test.world, j, 1, &event, sizeof event, &count) >= 0 && count; j++) {
            history = history * 31 + event.step * 1000 + event.kind * 500 + (uint8_t)event.type[0];
            last = event.kind == TW_ACTION_START ? event : last;
            *out_starts += event.kind == TW_ACTION_START;
        }
        history = history * 31 +
                  (has_entry(test.world, test.agent, "y") ? entry_of(test.world, test.agent, "y").changed_step : 0);
    }
    tw_world_destroy(test.world);
    return history;
}

TEST(an_edit_with_no_effect_changes_nothing_that_a_host_sees) {
    uint32_t starts = 0;
    for (uint64_t seed = 1; seed <= 400; seed++) {
        if (run_padded_tree(seed, true, &starts) != run_padded_tree(seed, false, &starts)) {
            fail_msg("seed %llu differs", (unsigned long long)seed);
        }
    }
    assert_true(starts > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_restarts_only_what_it_touches),
        cmocka_unit_test(a_parallel_remembers_which_children_have_ended),
        cmocka_unit_test(a_run_keeps_its_start_and_its_token),
        cmocka_unit_test(an_edit_with_no_effect_changes_nothing_that_a_host_sees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
