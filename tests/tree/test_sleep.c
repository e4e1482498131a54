/* What is cached, who sleeps, and what wakes them. */
#include "trees.h"

/* Runs the host action "alarm" while a script holds, and otherwise "rest". */
static tw_id make_watcher(tw_world* world, const char* script) {
    tw_tree_builder* builder = make_builder(world);
    declare(builder, "Do", TW_NODE_ACTION, 0, NULL);
    OPEN(builder, "ReactiveFallback");
    OPEN(builder, "ReactiveSequence");
    LEAF(builder, "ScriptCondition", "code", script);
    LEAF(builder, "Do", "name", "alarm");
    close_node(builder);
    OPEN(builder, "ReactiveSequence");
    LEAF(builder, "ScriptCondition", "code", "mood >= 0");
    LEAF(builder, "Do", "name", "rest");
    return finish_tree(world, builder);
}

static tw_id spawn_resting(tw_world* world, tw_id tree) {
    const tw_id agent = spawn(world, tree);
    assert_ok(tw_blackboard_set_integer(world, agent, "hp", 100));
    assert_ok(tw_blackboard_set_integer(world, agent, "mood", 1));
    return agent;
}

static void assert_step(tw_world* world, uint64_t ticks, uint64_t evaluations, const char* events) {
    const tw_tree_stats stats = step_trees(world);
    assert_int_equal(stats.ticks, ticks);
    assert_int_equal(stats.evaluations, evaluations);
    assert_string_equal(action_events(world), events);
}

TEST(only_conditions_whose_inputs_changed_are_evaluated) {
    tw_world* world = make_world(0);
    const tw_id agent = spawn_resting(world, make_watcher(world, "hp < 30"));
    assert_step(world, 1, 2, "start:rest");
    assert_true(tree_state_of(world, agent).is_asleep);
    assert_step(world, 0, 0, "");
    assert_ok(tw_blackboard_set_integer(world, agent, "hp", 100));
    assert_ok(tw_blackboard_set_integer(world, agent, "unread", 1));
    assert_step(world, 0, 0, "");
    assert_ok(tw_blackboard_set_integer(world, agent, "hp", 90));
    assert_step(world, 1, 1, "");
    assert_ok(tw_blackboard_write_column(world, "hp", TW_COLUMN_INT32, &agent, 1, &(int32_t){90}, 0));
    assert_step(world, 0, 0, "");
    assert_ok(tw_blackboard_write_column(world, "hp", TW_COLUMN_INT32, &agent, 1, &(int32_t){10}, 0));
    assert_step(world, 1, 1, "start:alarm halt:rest");
    assert_step(world, 0, 0, "");
    set_caching(world, 0);
    assert_step(world, 1, 1, "");
    assert_step(world, 1, 1, "");
    tw_world_destroy(world);
}

TEST(an_agent_says_why_it_chose_its_branch) {
    tw_world* world = make_world(0);
    const tw_id tree = make_watcher(world, "mood > 5 || hp < 30");
    const tw_id agent = spawn_resting(world, tree);
    assert_int_equal(tree_state_of(world, agent).reason, TW_REASON_NONE);
    run_steps(world, 9);
    assert_int_equal(tree_state_of(world, agent).reason, TW_REASON_NEW_RUN);
    assert_ok(tw_blackboard_set_integer(world, agent, "hp", 10));
    run_steps(world, 5);
    const tw_agent_tree_info found = tree_state_of(world, agent);
    assert_int_equal(found.reason, TW_REASON_CONDITION);
    assert_int_equal(found.reason_node, 2);
    assert_int_equal(found.reason_step, 9);
    assert_string_equal(found.reason_input, "hp");
    assert_int_equal(found.tree, tree);

    uint8_t statuses[7];
    tw_node_info nodes[7];
    assert_ok(tw_agent_read_statuses(world, agent, 0, 7, statuses, NULL));
    assert_ok(tw_tree_list_nodes(world, tree, 0, 7, nodes, sizeof *nodes, NULL));
    const uint8_t expected[] = {TW_STATUS_RUNNING, TW_STATUS_RUNNING, TW_STATUS_SUCCESS, TW_STATUS_RUNNING,
                                TW_STATUS_HALTED,  TW_STATUS_SUCCESS, TW_STATUS_HALTED};
    assert_memory_equal(statuses, expected, sizeof expected);
    assert_string_equal(nodes[6].name, "rest");
    assert_string_equal(nodes[6].type, "Do");
    assert_int_equal(nodes[6].parent, 4);
    assert_int_equal(nodes[6].depth, 2);
    tw_world_destroy(world);
}

TEST(a_shared_entry_wakes_every_reader) {
    tw_world* world = make_world(0);
    const tw_id tree = make_watcher(world, "world.alarm");
    spawn_resting(world, tree);
    spawn_resting(world, tree);
    spawn_resting(world, make_watcher(world, "hp < 0"));
    run_steps(world, 1);
    assert_ok(tw_blackboard_set_bool(world, 0, "world.alarm", 0));
    assert_ok(tw_blackboard_set_real(world, 0, "world.time", 1));
    assert_step(world, 2, 2, "");
    assert_ok(tw_blackboard_set_bool(world, 0, "world.alarm", 0));
    assert_ok(tw_blackboard_set_real(world, 0, "world.time", 2));
    assert_step(world, 0, 0, "");
    assert_ok(tw_blackboard_set_bool(world, 0, "world.alarm", 1));
    assert_step(world, 2, 2, "start:alarm halt:rest start:alarm halt:rest");
    tw_world_destroy(world);
}

TEST(a_condition_follows_its_targets_entries_and_facing) {
    tw_world* world = make_world(0);
    const tw_id agent = spawn_resting(world, make_watcher(world, "target.stunned && target.heading > 1"));
    const tw_id prey = spawn(world, 0);
    assert_step(world, 1, 2, "start:rest");
    assert_ok(tw_blackboard_set_bool(world, prey, "stunned", 1));
    assert_step(world, 0, 0, "");
    assert_ok(tw_agent_set_target(world, agent, prey));
    assert_step(world, 1, 1, "");
    assert_ok(tw_agent_teleport(world, prey, (double[3]){0}, 2));
    assert_step(world, 1, 1, "start:alarm halt:rest");
    assert_ok(tw_blackboard_set_bool(world, prey, "stunned", 0));
    assert_step(world, 1, 1, "halt:alarm start:rest");
    assert_string_equal(tree_state_of(world, agent).reason_input, "target.stunned");
    assert_ok(tw_blackboard_set_bool(world, prey, "stunned", 1));
    assert_step(world, 1, 1, "start:alarm halt:rest");
    assert_ok(tw_agent_destroy(world, prey));
    assert_step(world, 1, 1, "halt:alarm start:rest");
    tw_world_destroy(world);
}

TEST(a_timer_wakes_a_sleeper_and_a_sequence_goes_on_without_a_spare_tick) {
    tw_world* world = make_world_with(0, 1, 50, NULL);
    tw_tree_builder* builder = make_builder(world);
    OPEN(builder, "Sequence");
    LEAF(builder, "Sleep", "msec", "200");
    LEAF(builder, "Sleep", "msec", "100000");
    const tw_id agent = spawn(world, finish_tree(world, builder));
    for (int step = 0; step < 5010; step++) {
        assert_int_equal(step_trees(world).ticks, step == 0 || step == 10);
    }
    assert_int_equal(tree_state_of(world, agent).reason, TW_REASON_FINISHED);
    assert_int_equal(step_trees(world).ticks, 1);
    assert_int_equal(tree_state_of(world, agent).status, TW_STATUS_SUCCESS);
    tw_world_destroy(world);
}

TEST(every_update_node_sees_a_write_even_of_an_equal_value) {
    tw_world* world = make_world(0);
    tw_tree_builder* builder = make_builder(world);
    OPEN(builder, "ParallelAll");
    for (int i = 0; i < 2; i++) {
        OPEN(builder, "SkipUnlessUpdated", "entry", "hp");
        LEAF(builder, "Script", "code", "seen += 1");
        close_node(builder);
    }
    const tw_id agent = spawn(world, finish_tree(world, builder));
    assert_ok(tw_blackboard_set_integer(world, agent, "seen", 0));
    for (int round = 1; round <= 3; round++) {
        assert_ok(tw_blackboard_write_column(world, "hp", TW_COLUMN_INT32, &agent, 1, &(int32_t){5}, 0));
        run_steps(world, 4);
        assert_int_equal(number_of(world, agent, "seen"), 2 * round);
        assert_true(tree_state_of(world, agent).is_asleep);
    }
    tw_world_destroy(world);
}

TEST(forcing_bypasses_caches_and_held_results) {
    tw_world* world = make_world(0);
    tw_tree_builder* builder = make_builder(world);
    OPEN(builder, "Reevaluate", "seconds", "60");
    OPEN(builder, "Sequence");
    LEAF(builder, "ScriptCondition", "code", "mood > 0");
    LEAF(builder, "ScriptCondition", "code", "hp > 0");
    const tw_id agent = spawn_resting(world, finish_tree(world, builder));
    assert_step(world, 1, 2, "");
    assert_ok(tw_agent_invalidate(world, agent));
    assert_step(world, 1, 2, "");
    assert_ok(tw_blackboard_set_integer(world, agent, "hp", -1));
    run_steps(world, 1);
    assert_int_equal(tree_state_of(world, agent).status, TW_STATUS_SUCCESS);
    assert_ok(tw_blackboard_set_urgent(world, "hp", 1));
    assert_ok(tw_blackboard_write_column(world, "hp", TW_COLUMN_INT32, &agent, 1, &(int32_t){0}, 0));
    assert_true(entry_of(world, agent, "hp").is_urgent);
    assert_saves_and_rolls_back(world, 1);
    assert_int_equal(tree_state_of(world, agent).status, TW_STATUS_FAILURE);
    tw_world_destroy(world);
}

TEST(quick_conditions_agree_with_the_script_machine) {
    static const char* const scripts[][2] = {
        {"x", "(x + 0)"},
        {"!x", "!(x + 0)"},
        {"x < 0", "x + 0 < 0"},
        {"x > -1", "x + 0 > -1"},
        {"x <= 1", "x + 0 <= 1"},
        {"1 <= x", "1 <= x + 0"},
        {"x == 1", "x + 0 == 1"},
        {"x != 0", "x + 0 != 0"},
        {"1 > x >= -1", "1 > x + 0 >= -1"},
        {"0 < x == 1", "0 < x + 0 == 1"},
        {"x > 0 && x < 1", "x + 0 > 0 && x < 1"},
    };
    const double numbers[] = {-INFINITY, -1.0000001, -1,       -5e-324, 0,        5e-324,  1e-7,
                              2e-7,      0.5,        1 - 1e-7, 1,       1 + 2e-7, INFINITY};
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++) {
        tw_world* world = make_world(0);
        tw_id agents[2];
        for (int form = 0; form < 2; form++) {
            tw_tree_builder* builder = make_builder(world);
            LEAF(builder, "ScriptCondition", "code", scripts[i][form]);
            agents[form] = spawn(world, finish_tree(world, builder));
        }
        for (size_t j = 0; j < sizeof numbers / sizeof *numbers; j++) {
            const double column[] = {numbers[j], numbers[j]};
            assert_ok(tw_blackboard_write_column(world, "x", TW_COLUMN_DOUBLE, agents, 2, column, 0));
            assert_int_equal(step_trees(world).errors, 0);
            assert_int_equal(tree_state_of(world, agents[0]).status, tree_state_of(world, agents[1]).status);
        }
        tw_world_destroy(world);
    }
}

TEST(a_snapshot_keeps_what_pre_conditions_last_answered) {
    tw_world* first = make_world(0);
    tw_tree_builder* builder = make_builder(first);
    OPEN(builder, "ReactiveFallback");
    LEAF(builder, "Sleep", "msec", "9000", "_skipIf", "hp > 30");
    LEAF(builder, "Sleep", "msec", "9000");
    const tw_id agent = spawn_resting(first, finish_tree(first, builder));
    run_steps(first, 3);
    tw_world* world = copy_by_snapshot(first);
    assert_ok(tw_blackboard_set_integer(world, agent, "hp", 10));
    run_steps(world, 1);
    assert_int_equal(tree_state_of(world, agent).reason, TW_REASON_CONDITION);
    assert_string_equal(tree_state_of(world, agent).reason_input, "hp");
    tw_world_destroy(first);
    tw_world_destroy(world);
}

TEST(an_error_drops_a_held_result) {
    for (uint32_t caching = 0; caching < 2; caching++) {
        tw_world* world = make_world(0);
        tw_tree_builder* builder = make_builder(world);
        OPEN(builder, "Reevaluate", "seconds", "60", "interrupt", "{mood}");
        LEAF(builder, "AlwaysSuccess");
        const tw_id agent = spawn_resting(world, finish_tree(world, builder));
        set_caching(world, caching);
        run_steps(world, 2);
        assert_ok(tw_blackboard_set_integer(world, agent, "mood", 7));
        assert_ok(tw_agent_invalidate(world, agent));
        run_steps(world, 2);
        assert_int_equal(tree_state_of(world, agent).status, TW_STATUS_FAILURE);
        tw_world_destroy(world);
    }
}

TEST(a_watcher_sees_the_entries_that_come_and_go_with_its_targets_tree) {
    tw_world* world = make_world(0);
    tw_tree_builder* builder = make_builder(world);
    OPEN(builder, "Switch2", "variable", "{target.Part/rank}", "case_1", "1", "case_2", "2");
    LEAF(builder, "AlwaysSuccess");
    LEAF(builder, "AlwaysFailure");
    LEAF(builder, "AlwaysFailure");
    const tw_id agent = spawn(world, finish_tree(world, builder));
    builder = make_builder(world);
    LEAF(builder, "SubTree", "ID", "Part", "rank", "1");
    assert_ok(tw_tree_builder_begin_tree(builder, "Part"));
    LEAF(builder, "AlwaysSuccess");
    const tw_id ranked = finish_tree(world, builder);
    const tw_id prey = spawn(world, 0);
    assert_ok(tw_agent_set_target(world, agent, prey));
    for (int round = 0; round < 4; round++) {
        set_tree(world, prey, round % 2 ? ranked : 0);
        run_steps(world, 2);
        assert_int_equal(tree_state_of(world, agent).status, round % 2 ? TW_STATUS_SUCCESS : TW_STATUS_FAILURE);
    }
    tw_world_destroy(world);
}

TEST(a_write_in_a_tick_wakes_the_readers_before_and_after_it) {
    tw_world* worlds[] = {make_world(0), make_world(0)};
    for (uint32_t caching = 0; caching < 2; caching++) {
        tw_world* world = worlds[caching];
        tw_tree_builder* builder = make_builder(world);
        LEAF(builder, "Script", "code", "world.turn = (world.turn + 187) & 511", "_skipIf", "world.turn != mood");
        const tw_id tree = finish_tree(world, builder);
        for (int32_t i = 0; i < 512; i++) {
            assert_ok(tw_blackboard_set_integer(world, spawn(world, tree), "mood", i));
        }
        assert_ok(tw_blackboard_set_integer(world, 0, "world.turn", 0));
        set_caching(world, caching);
    }
    for (int step = 0; step < 40; step++) {
        assert_saves_and_rolls_back(worlds[0], 1);
        assert_saves_and_rolls_back(worlds[1], 1);
        assert_int_equal(hash_of(worlds[0]), hash_of(worlds[1]));
    }
    tw_world_destroy(worlds[0]);
    tw_world_destroy(worlds[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_conditions_whose_inputs_changed_are_evaluated),
        cmocka_unit_test(an_agent_says_why_it_chose_its_branch),
        cmocka_unit_test(a_shared_entry_wakes_every_reader),
        cmocka_unit_test(a_condition_follows_its_targets_entries_and_facing),
        cmocka_unit_test(a_timer_wakes_a_sleeper_and_a_sequence_goes_on_without_a_spare_tick),
        cmocka_unit_test(every_update_node_sees_a_write_even_of_an_equal_value),
        cmocka_unit_test(forcing_bypasses_caches_and_held_results),
        cmocka_unit_test(quick_conditions_agree_with_the_script_machine),
        cmocka_unit_test(a_snapshot_keeps_what_pre_conditions_last_answered),
        cmocka_unit_test(an_error_drops_a_held_result),
        cmocka_unit_test(a_watcher_sees_the_entries_that_come_and_go_with_its_targets_tree),
        cmocka_unit_test(a_write_in_a_tick_wakes_the_readers_before_and_after_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
