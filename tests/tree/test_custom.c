/* Host actions, nodes in C, and hot reload. */
#include "trees.h"

static tw_tree_builder* make_errand(tw_world* world, const char* name) {
    tw_tree_builder* builder = make_builder(world);
    declare(builder, "Go", TW_NODE_ACTION, 0, NULL);
    declare_port(builder, "Go", "speed", TW_VALUE_REAL, TW_PORT_INPUT);
    declare_port(builder, "Go", "found", TW_VALUE_TEXT, TW_PORT_OUTPUT);
    declare(builder, "Awake", TW_NODE_CONDITION, 0, NULL);
    OPEN(builder, "ReactiveSequence", "_onHalted", "was_halted := true");
    LEAF(builder, "Awake");
    LEAF(builder, "Go", "name", name, "speed", "{pace}", "found", "{loot}");
    return builder;
}

static tw_id start_errand(tw_world* world) {
    const tw_id agent = spawn(world, finish_tree(world, make_errand(world, "walk")));
    assert_ok(tw_blackboard_set_bool(world, agent, "Awake", 1));
    run_steps(world, 1);
    assert_string_equal(action_events(world), "start:walk");
    return agent;
}

TEST(a_host_action_has_ports_and_ends_with_its_result) {
    tw_world* world = make_world(0);
    const tw_id agent = start_errand(world);
    const tw_action_event start = action_event_at(world, 0);
    tw_value value;
    assert_string_equal(start.type, "Go");
    assert_int_equal(tw_action_get_port(world, agent, start.token, "speed", &value), TW_ERROR_NO_MATCH);
    assert_refused(world, tw_action_get_port(world, agent, start.token, "sped", &value), TW_ERROR_NOT_FOUND, "no port");
    assert_ok(tw_blackboard_set_text(world, agent, "pace", "2.5"));
    assert_ok(tw_action_get_port(world, agent, start.token, "speed", &value));
    assert_near(value.number, 2.5, 0);
    assert_ok(
        tw_action_set_port(world, agent, start.token, "found", &(tw_value){.type = TW_VALUE_TEXT, .text = "gold"}));
    assert_string_equal(entry_of(world, agent, "loot").value.text, "gold");
    assert_refused(world, report(world, start, TW_STATUS_RUNNING), TW_ERROR_ARGUMENT, "TW_STATUS_SUCCESS");
    run_steps(world, 10);
    assert_ok(report(world, start, TW_STATUS_FAILURE));
    assert_int_equal(report(world, start, TW_STATUS_SUCCESS), TW_PARTIAL);
    assert_saves_and_rolls_back(world, 1);
    assert_int_equal(tree_state_of(world, agent).status, TW_STATUS_FAILURE);
    assert_string_equal(action_events(world), "");
    tw_world_destroy(world);
}

TEST(a_pre_empted_run_is_halted_once_and_its_late_result_misses_the_next) {
    tw_world* world = make_world(0);
    const tw_id agent = start_errand(world);
    const tw_action_event first = action_event_at(world, 0);
    assert_ok(tw_blackboard_set_bool(world, agent, "Awake", 0));
    run_steps(world, 1);
    assert_string_equal(action_events(world), "halt:walk");
    assert_int_equal(action_event_at(world, 0).token, first.token);
    run_steps(world, 1);
    assert_string_equal(action_events(world), "");
    assert_ok(tw_blackboard_set_bool(world, agent, "Awake", 1));
    run_steps(world, 1);
    const tw_action_event second = action_event_at(world, 0);
    assert_int_not_equal(second.token, first.token);
    assert_int_equal(report(world, first, TW_STATUS_SUCCESS), TW_PARTIAL);
    run_steps(world, 1);
    assert_int_equal(tree_state_of(world, agent).status, TW_STATUS_RUNNING);

    /* Its result and its pre-emption come in the same step. */
    assert_ok(report(world, second, TW_STATUS_SUCCESS));
    assert_ok(tw_blackboard_set_bool(world, agent, "Awake", 0));
    run_steps(world, 1);
    assert_string_equal(action_events(world), "");
    tw_world_destroy(world);
}

TEST(a_pending_run_goes_on_in_a_snapshot_and_ends_with_its_agent) {
    tw_world* first = make_world(0);
    const tw_id agent = start_errand(first);
    const tw_action_event start = action_event_at(first, 0);
    run_steps(first, 3);
    tw_world* world = copy_by_snapshot(first);
    tw_action_event running;
    assert_ok(tw_action_list_running(world, 0, 1, &running, sizeof running, NULL));
    assert_int_equal(running.token, start.token);
    assert_ok(tw_agent_destroy(world, agent));
    run_steps(world, 1);
    assert_string_equal(action_events(world), "halt:walk");
    assert_int_equal(report(world, start, TW_STATUS_SUCCESS), TW_PARTIAL);
    tw_world_destroy(first);
    tw_world_destroy(world);
}

TEST(hot_reload_halts_actions_and_keeps_blackboards) {
    tw_world* world = make_world(0);
    const tw_id agent = start_errand(world);
    const tw_id tree = tree_state_of(world, agent).tree;
    const tw_action_event old_run = action_event_at(world, 0);
    assert_ok(tw_blackboard_set_text(world, agent, "loot", "gold"));
    assert_ok(tw_blackboard_set_real(world, agent, "own", 4));

    tw_tree_builder* bad = make_builder(world);
    LEAF(bad, "Sequense");
    assert_refused(world, tw_tree_replace(world, tree, bad, NULL), TW_ERROR_DATA, "did you mean 'Sequence'");
    tw_tree_builder* same = make_errand(world, "walk");
    const uint64_t hash = hash_of(world);
    assert_ok(tw_tree_replace(world, tree, same, NULL));
    assert_int_equal(hash_of(world), hash);

    tw_tree_builder* other = make_builder(world);
    declare(other, "Sing", TW_NODE_ACTION, 0, NULL);
    LEAF(other, "Sing", "_while", "own == 4");
    assert_ok(tw_tree_replace(world, tree, other, NULL));
    run_steps(world, 1);
    assert_string_equal(action_events(world), "halt:walk start:Sing");
    assert_true(has_entry(world, agent, "was_halted"));
    assert_ok(tw_tree_replace(world, tree, same, NULL));
    run_steps(world, 1);
    assert_string_equal(action_events(world), "halt:Sing start:walk");
    assert_int_equal(report(world, old_run, TW_STATUS_SUCCESS), TW_PARTIAL);
    assert_string_equal(entry_of(world, agent, "loot").value.text, "gold");
    assert_int_equal(number_of(world, agent, "own"), 4);

    assert_refused(world, tw_tree_destroy(world, tree), TW_ERROR_STATE, "agents run it");
    set_tree(world, agent, 0);
    assert_ok(tw_tree_destroy(world, tree));
    assert_string_equal(entry_of(world, agent, "loot").value.text, "gold");
    assert_saves_and_rolls_back(world, 2);
    tw_tree_builder_destroy(bad);
    tw_tree_builder_destroy(same);
    tw_tree_builder_destroy(other);
    tw_world_destroy(world);
}

static uint32_t count_and_succeed(const tw_node_call* call) {
    ++*(int*)call->user;
    return TW_STATUS_SUCCESS;
}

TEST(a_condition_in_c_is_cached_only_if_it_declares_what_it_reads) {
    for (int declares = 0; declares < 2; declares++) {
        tw_world* world = make_world(0);
        tw_tree_builder* builder = make_builder(world);
        int calls = 0;
        declare(builder, "Test", TW_NODE_CONDITION, 0, declares ? "hp" : NULL);
        LEAF(builder, "Test");
        const tw_id agent = spawn(world, finish_tree(world, builder));
        assert_ok(tw_node_bind(world, "Test", 0, count_and_succeed, NULL, &calls));
        run_steps(world, 5);
        assert_ok(tw_blackboard_set_integer(world, agent, "hp", 1));
        run_steps(world, 5);
        assert_int_equal(calls, declares ? 2 : 10);
        tw_world_destroy(world);
    }
}

/* Gives each run to the next child. */
static uint32_t tick_round_robin(const tw_node_call* call) {
    uint32_t* turn = call->state;
    uint32_t status = TW_STATUS_FAILURE;
    assert_int_equal(tw_node_tick_child(call, call->child_count, &status), TW_ERROR_ARGUMENT);
    assert_ok(tw_node_tick_child(call, *turn % call->child_count, &status));
    *turn += status != TW_STATUS_RUNNING;
    return status;
}

/* Gives up on its child after `ticks` ticks, which it counts in an entry. */
static uint32_t tick_patience(const tw_node_call* call) {
    double limit = 0;
    tw_value count = {.type = TW_VALUE_INTEGER};
    uint32_t status = TW_STATUS_FAILURE;
    assert_int_equal(tw_blackboard_set_bool((tw_world*)call->world, call->agent, "x", 1), TW_ERROR_STATE);
    assert_int_equal(tw_node_set(call, "ticks", &count), TW_ERROR_ARGUMENT);
    assert_ok(tw_node_get_number(call, "ticks", &limit));
    if (!call->is_starting) {
        assert_ok(tw_node_get(call, "count", &count));
    }
    count.number++;
    assert_ok(tw_node_set(call, "count", &count));
    if (count.number <= limit) {
        assert_ok(tw_node_tick_child(call, 0, &status));
    }
    return status;
}

TEST(controls_and_decorators_in_c_keep_state_for_each_agent) {
    tw_world* world = make_world(0);
    tw_tree_builder* builder = make_builder(world);
    declare(builder, "Do", TW_NODE_ACTION, 0, NULL);
    declare(builder, "RoundRobin", TW_NODE_CONTROL, sizeof(uint32_t), NULL);
    declare(builder, "Patience", TW_NODE_DECORATOR, 0, NULL);
    declare_port(builder, "Patience", "ticks", TW_VALUE_INTEGER, TW_PORT_INPUT);
    declare_port(builder, "Patience", "count", TW_VALUE_INTEGER, TW_PORT_INOUT);
    OPEN(builder, "RoundRobin");
    OPEN(builder, "Patience", "ticks", "2", "count", "{waited}");
    LEAF(builder, "Do", "name", "a");
    close_node(builder);
    LEAF(builder, "Do", "name", "b");
    const tw_id tree = finish_tree(world, builder);
    const tw_id agent = spawn(world, tree);
    assert_int_equal(step_trees(world).errors, 1);
    assert_ok(tw_node_bind(world, "RoundRobin", sizeof(uint32_t), tick_round_robin, NULL, NULL));
    assert_ok(tw_node_bind(world, "Patience", 0, tick_patience, NULL, NULL));
    const char* const expected[] = {"start:a", "start:a", "halt:a", "start:b halt:a", "start:b"};
    for (int i = 0; i < 5; i++) {
        run_steps(world, 1);
        assert_string_equal(action_events(world), expected[i]);
        if (i == 0) {
            spawn(world, tree);
        }
    }
    assert_int_equal(number_of(world, agent, "waited"), 3);
    tw_world_destroy(world);
}

/* Halts its child and starts it anew on a draw below a half, and counts those draws. */
static uint32_t tick_fickle(const tw_node_call* call) {
    double draw = -1;
    uint32_t status = TW_STATUS_FAILURE;
    assert_ok(tw_node_random(call, &draw));
    assert_true(draw >= 0 && draw < 1);
    if (draw < 0.5) {
        assert_ok(tw_node_halt_child(call, 0));
        ++*(int*)call->user;
    }
    assert_ok(tw_node_tick_child(call, 0, &status));
    assert_ok(tw_node_wait(call, 0));
    return status;
}

/* A world in which the fickle decorator has started its child. */
static tw_world* start_fickle(int* halts) {
    tw_world* world = make_world(0);
    tw_tree_builder* builder = make_builder(world);
    declare(builder, "Do", TW_NODE_ACTION, 0, NULL);
    declare(builder, "Fickle", TW_NODE_DECORATOR, 0, NULL);
    OPEN(builder, "Fickle");
    LEAF(builder, "Do");
    spawn(world, finish_tree(world, builder));
    assert_ok(tw_node_bind(world, "Fickle", 0, tick_fickle, NULL, halts));
    run_steps(world, 1);
    return world;
}

TEST(a_node_that_draws_stays_awake_and_may_halt_its_child) {
    int halts = 0;
    tw_world* world = start_fickle(&halts);
    for (int step = 0; step < 400; step++) {
        const int before = halts;
        assert_int_equal(step_trees(world).ticks, 1);
        assert_string_equal(action_events(world), halts > before ? "halt:Do start:Do" : "");
    }
    assert_near(halts, 200, 40);
    tw_world_destroy(world);
}

static uint32_t answer_running(const tw_node_call* call) {
    (void)call;
    return TW_STATUS_RUNNING;
}

static void count_warning(uint32_t level, const char* message, void* user) {
    *(int*)user += level == TW_LOG_WARNING && strstr(message, "node 0 (Test) failed");
}

TEST(a_nodes_error_fails_it_and_is_logged_once) {
    int warnings = 0;
    tw_world_hooks hooks;
    assert_ok(tw_world_hooks_init(&hooks, sizeof hooks));
    hooks.log = count_warning;
    hooks.log_user = &warnings;
    tw_world* world = make_world_with(0, 1, 60, &hooks);
    tw_tree_builder* builder = make_builder(world);
    declare(builder, "Test", TW_NODE_CONDITION, 0, NULL);
    LEAF(builder, "Test");
    const tw_id agent = spawn(world, finish_tree(world, builder));
    assert_ok(tw_node_bind(world, "Test", 0, answer_running, NULL, NULL));
    run_steps(world, 3);
    assert_int_equal(step_trees(world).errors, 1);
    assert_int_equal(tree_state_of(world, agent).status, TW_STATUS_FAILURE);
    assert_int_equal(warnings, 1);
    tw_world_destroy(world);
}

TEST(a_decorator_that_loses_its_code_halts_its_child) {
    int halts = 0;
    tw_world* world = start_fickle(&halts);
    assert_ok(tw_node_bind(world, "Fickle", 0, NULL, NULL, NULL));
    run_steps(world, 1);
    assert_string_equal(action_events(world), "halt:Do");
    assert_saves_and_rolls_back(world, 1);
    tw_world_destroy(world);
}

TEST(code_is_not_run_on_less_state_than_it_uses) {
    for (uint32_t declared = 4; declared <= 12; declared += 4) {
        tw_world* world = make_world(0);
        tw_tree_builder* builder = make_builder(world);
        int calls = 0;
        declare(builder, "Test", TW_NODE_ACTION, declared, NULL);
        LEAF(builder, "Test");
        spawn(world, finish_tree(world, builder));
        assert_ok(tw_node_bind(world, "Test", 8, count_and_succeed, NULL, &calls));
        assert_int_equal(step_trees(world).errors, declared < 8);
        assert_int_equal(calls, declared >= 8);
        tw_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_host_action_has_ports_and_ends_with_its_result),
        cmocka_unit_test(a_pre_empted_run_is_halted_once_and_its_late_result_misses_the_next),
        cmocka_unit_test(a_pending_run_goes_on_in_a_snapshot_and_ends_with_its_agent),
        cmocka_unit_test(hot_reload_halts_actions_and_keeps_blackboards),
        cmocka_unit_test(a_condition_in_c_is_cached_only_if_it_declares_what_it_reads),
        cmocka_unit_test(controls_and_decorators_in_c_keep_state_for_each_agent),
        cmocka_unit_test(a_node_that_draws_stays_awake_and_may_halt_its_child),
        cmocka_unit_test(a_nodes_error_fails_it_and_is_logged_once),
        cmocka_unit_test(a_decorator_that_loses_its_code_halts_its_child),
        cmocka_unit_test(code_is_not_run_on_less_state_than_it_uses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
