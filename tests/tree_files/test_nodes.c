/* The nodes that the recorded traces do not cover. A tick is 100 ms. */
#include "rig.h"

#define STUB(name, returns) "<Stub name='" name "' returns='" returns "'/>"
#define CHECK(name, returns) "<Check name='" name "' returns='" returns "'/>"
#define SKIPPED "<AlwaysSuccess _skipIf='true'/>"

TEST(async_controls_yield_after_a_fresh_child) {
    assert_trace(MAIN("<AsyncSequence>" STUB("a", "S") STUB("b", "RS") STUB("c", "S") "</AsyncSequence>"),
                 "a=S R | b=R R | b=S c=S S | a=S R");
    assert_trace(MAIN("<AsyncFallback>" STUB("a", "F") SKIPPED STUB("b", "F") "</AsyncFallback>"), "a=F R | b=F F");
    assert_trace(MAIN("<AsyncSequence>" STUB("a", "S") SKIPPED "</AsyncSequence>"), "a=S R | S");
    assert_trace(MAIN("<AsyncSequence>" SKIPPED SKIPPED "</AsyncSequence>"), "K");
}

TEST(a_switch_follows_its_variable_and_halts_before_it_ticks) {
    rig test;
    rig_start(&test, MAIN("<Switch3 variable='{v}' case_1='idle' case_2='2' case_3='{other}'>" STUB("a", "R")
                              STUB("b", "R") STUB("c", "S") STUB("d", "R") "</Switch3>"));
    assert_ticks(&test, "d=R R");
    assert_ok(tw_blackboard_set_text(test.world, test.agent, "v", "idle"));
    assert_ticks(&test, "halt:d a=R R");
    assert_ok(tw_blackboard_set_text(test.world, test.agent, "v", "2.00000001"));
    assert_ticks(&test, "halt:a b=R R");
    assert_ok(tw_blackboard_set_text(test.world, test.agent, "v", "7"));
    assert_ok(tw_blackboard_set_integer(test.world, test.agent, "other", 7));
    assert_ticks(&test, "halt:b c=S S");
    rig_close(&test);
}

TEST(try_catch_runs_its_last_child_after_a_failure_or_a_halt) {
    assert_trace(MAIN("<TryCatch>" STUB("a", "S") STUB("b", "SRF") STUB("fix", "RS") "</TryCatch>"),
                 "a=S b=S S | a=S b=R R | b=F fix=R R | fix=S F | a=S b=S S");
    assert_trace(MAIN("<ReactiveSequence>" CHECK("c", "SF") "<TryCatch catch_on_halt='true'>" STUB("a", "R")
                          STUB("fix", "R") "</TryCatch></ReactiveSequence>"),
                 "c=S a=R R | c=F halt:a fix=R halt:fix F");
    assert_trace(MAIN("<ReactiveSequence>" CHECK("c", "SF") "<TryCatch>" STUB("a", "R")
                          STUB("fix", "R") "</TryCatch>"
                                           "</ReactiveSequence>"),
                 "c=S a=R R | c=F halt:a F");
}

TEST(timed_nodes_follow_the_worlds_time) {
    assert_trace(MAIN("<Sleep msec='250'/>"), "R | R | R | S | R");
    assert_trace(MAIN("<Sleep msec='0'/>"), "S");
    assert_trace(MAIN("<Timeout msec='200'>" STUB("a", "RRRS") "</Timeout>"),
                 "a=R R | a=R R | halt:a F | a=R R | a=S S");
    assert_trace(MAIN("<Timeout msec='0'>" STUB("a", "R") "</Timeout>"), "a=R R | a=R R");
    assert_trace(MAIN("<Timeout msec='100'><Sleep msec='500'/></Timeout>"), "R | F");
    assert_trace(MAIN("<Delay delay_msec='200'>" STUB("a", "RF") "</Delay>"), "R | R | a=R R | a=F F | R");
    assert_trace(MAIN("<Delay delay_msec='0'>" STUB("a", "S") "</Delay>"), "R | a=S S");
}

TEST(a_cooldown_starts_when_its_child_has_run) {
    assert_trace(MAIN("<Cooldown seconds='0.3'>" STUB("a", "FSRF") "</Cooldown>"),
                 "a=F F | a=S S | F | F | a=R R | a=F F | F | F | a=F F");
    assert_trace(
        MAIN("<ReactiveSequence>" CHECK("c", "SFSS") "<Cooldown seconds='0.2'>" STUB("a", "R") "</Cooldown>"
                                                                                               "</ReactiveSequence>"),
        "c=S a=R R | c=F halt:a F | c=S F | c=S a=R R");
}

TEST(reevaluate_holds_an_answer_or_restarts_its_child) {
    assert_trace(MAIN("<Reevaluate seconds='0.3'>" CHECK("c", "SF") "</Reevaluate>"), "c=S S | S | S | c=F F | F");
    assert_trace(MAIN("<Reevaluate seconds='0.2'>" STUB("a", "RRRS") "</Reevaluate>"),
                 "a=R R | a=R R | a=R R | a=S S | a=R R");
    assert_trace(MAIN("<Reevaluate seconds='0.2' interrupt='true'><Fallback>" CHECK("c", "FS")
                          STUB("a", "R") "</Fallback></Reevaluate>"),
                 "c=F a=R R | a=R R | halt:a c=S S | S");
}

TEST(random_controls_follow_their_weights) {
    rig test;
    int counts[3] = {0};
    rig_start(&test,
              MAIN("<RandomChoice weights='3;0;1'>" STUB("a", "F") STUB("b", "S") STUB("c", "S") "</RandomChoice>"));
    for (int i = 0; i < 4000; i++) {
        rig_tick(&test);
        assert_int_equal(strlen(test.events), 4);
        counts[test.events[1] - 'a']++;
    }
    assert_near(counts[0], 3000, 4 * sqrt(4000 * 0.75 * 0.25));
    assert_int_equal(counts[1], 0);
    rig_close(&test);

    int orders[3][3] = {{0}};
    rig_start(&test, MAIN("<RandomFallback>" STUB("a", "F") STUB("b", "F") STUB("c", "F") "</RandomFallback>"));
    for (int i = 0; i < 3000; i++) {
        assert_int_equal(rig_tick(&test), TW_STATUS_FAILURE);
        assert_int_equal(test.events[1] + test.events[5] + test.events[9], 'a' + 'b' + 'c');
        orders[test.events[1] - 'a'][test.events[5] - 'a']++;
    }
    for (int i = 0; i < 9; i++) {
        const int count = orders[i / 3][i % 3];
        assert_near(count, i % 4 == 0 ? 0 : 500, 4 * sqrt(3000 * 5.0 / 36));
    }
    rig_close(&test);
    assert_trace(MAIN("<RandomSequence>" SKIPPED STUB("a", "RS") "</RandomSequence>"), "a=R R | a=S S");
}

TEST(a_precondition_is_tested_whenever_its_child_is_not_running) {
    rig test;
    rig_start(&test, MAIN("<ReactiveSequence>" CHECK("c", "SSSFS") "<Precondition if='go' else='RUNNING'>" STUB(
                         "a", "R") "</Precondition></ReactiveSequence>"));
    assert_ok(tw_blackboard_set_bool(test.world, test.agent, "go", 0));
    assert_ticks(&test, "c=S R");
    assert_ok(tw_blackboard_set_bool(test.world, test.agent, "go", 1));
    assert_ticks(&test, "c=S a=R R");
    assert_ok(tw_blackboard_set_bool(test.world, test.agent, "go", 0));
    assert_ticks(&test, "c=S a=R R | c=F halt:a F | c=S R");
    rig_close(&test);
    assert_trace(MAIN("<Precondition if='false'>" STUB("a", "S") "</Precondition>"), "F");
    assert_trace(MAIN("<Precondition if='0' else='SKIPPED'>" STUB("a", "S") "</Precondition>"), "K");
}

TEST(loops_take_one_item_a_tick) {
    rig test;
    rig_start(&test, MAIN("<LoopDouble queue='1.5; 2' value='{v}'>" STUB("a", "RS") "</LoopDouble>"));
    assert_ticks(&test, "a=R R | a=S R");
    assert_string_equal(rig_entry(&test, "v"), "1.5");
    assert_ticks(&test, "a=R R | a=S R | S");
    assert_string_equal(rig_entry(&test, "v"), "2");
    assert_ticks(&test, "a=R R");
    assert_string_equal(rig_entry(&test, "v"), "1.5");
    rig_close(&test);

    rig_start(&test, MAIN("<LoopVector queue='{q}' value='{v}' if_empty='FAILURE'>" STUB("a", "SF") "</LoopVector>"));
    assert_ticks(&test, "F");
    for (int i = 0; i < 3; i++) {
        const tw_value point = {.type = TW_VALUE_VECTOR, .vector = {i, 0, 1}};
        assert_ok(tw_blackboard_push(test.world, test.agent, "q", &point));
    }
    assert_ticks(&test, "a=S R | a=F F");
    assert_string_equal(rig_entry(&test, "v"), "1;0;1");
    assert_string_equal(rig_entry(&test, "q"), "1 item");
    rig_close(&test);

    rig_start(&test, MAIN("<Sequence><SetBlackboard output_key='q' value='x;y'/><LoopString queue='{q}' value='{v}'>"
                          "<AlwaysSuccess/></LoopString></Sequence>"));
    assert_ticks(&test, "R | R | S");
    assert_string_equal(rig_entry(&test, "v"), "y");
    rig_close(&test);
}

TEST(update_nodes_see_each_write_once) {
    rig test;
    rig_start(&test, MAIN("<Fallback><WasEntryUpdated entry='{world.x}'/><WaitValueUpdate entry='x'>" STUB(
                         "a", "RF") "</WaitValueUpdate></Fallback>"));
    assert_ok(tw_blackboard_set_integer(test.world, 0, "world.x", 1));
    assert_ticks(&test, "S | R | R");
    assert_ok(tw_blackboard_set_integer(test.world, test.agent, "x", 1));
    assert_ok(tw_blackboard_set_integer(test.world, 0, "world.x", 1));
    assert_ticks(&test, "a=R R | a=F F | S | R");
    rig_close(&test);
}

TEST(set_and_unset_work_on_entries) {
    rig test;
    rig_start(&test, ROOT(TREE("Main", "<Sequence><Script code='n := 1; gone := 1; kept := 1'/>"
                                       "<SetBlackboard output_key='n' value='7'/>"
                                       "<SetBlackboard output_key='t' value='007'/>"
                                       "<SetBlackboard output_key='copy' value='{q}'/><UnsetBlackboard key='gone'/>"
                                       "<SubTree ID='Sub' _autoremap='1'/>"
                                       "<SetBlackboard output_key='t' value='{gone}'/></Sequence>")
                              TREE("Sub", "<UnsetBlackboard key='kept'/>")));
    assert_ok(tw_blackboard_push(test.world, test.agent, "q", &(tw_value){.type = TW_VALUE_BOOL}));
    assert_ticks(&test, "F");
    assert_string_equal(rig_entry(&test, "n"), "7");
    assert_string_equal(rig_entry(&test, "t"), "007");
    assert_string_equal(rig_entry(&test, "copy"), "1 item");
    assert_string_equal(rig_entry(&test, "gone"), "missing");
    assert_string_equal(rig_entry(&test, "kept"), "1");
    assert_has(test.warning, "reads 'gone', which has no value");
    rig_close(&test);
}

TEST(subtrees_have_blackboards_of_their_own) {
    rig test;
    rig_start(&test,
              ROOT(TREE("Main", "<Sequence><SubTree ID='Sub' out='{a}' step='2'/><SubTree ID='Sub' out='{b}'/>"
                                "<SubTree ID='Open' _autoremap='true'/></Sequence>")
                       TREE("Sub", "<Script code='out := step; own := 1; @top := 5'/>") TREE(
                           "Open",
                           "<Script code='c := a + b; _hidden := 1'/>") "<TreeNodesModel><SubTree ID='Sub'><input_port "
                                                                        "name='step' default='0.5'/>"
                                                                        "<output_port "
                                                                        "name='out'/></SubTree></TreeNodesModel>"));
    assert_ticks(&test, "S");
    assert_string_equal(rig_entry(&test, "c"), "2.5");
    assert_string_equal(rig_entry(&test, "top"), "5");
    assert_string_equal(rig_entry(&test, "own"), "missing");
    assert_string_equal(rig_entry(&test, "_hidden"), "missing");
    assert_string_equal(rig_entry(&test, "Sub#2/step"), "0.5");
    rig_close(&test);
}

TEST(where_upstream_is_odd_we_do_the_plain_thing) {
    /* A skipped control is not left running. */
    assert_trace(MAIN("<Sequence><Script code='x := 0'/><ReactiveSequence><Sequence _onHalted='x := 1'>" SKIPPED
                      "</Sequence><AlwaysSuccess _failureIf='x'/></ReactiveSequence></Sequence>"),
                 "S");
    /* The condition of WhileDoElse starts afresh, and halts the branch while it runs. */
    assert_trace(MAIN("<WhileDoElse>" STUB("c", "SRF") STUB("a", "R") "</WhileDoElse>"),
                 "c=S a=R R | c=R halt:a R | c=F F");
    assert_trace(MAIN("<Parallel failure_count='0'>" STUB("a", "RS") STUB("b", "S") "</Parallel>"),
                 "a=R b=S R | a=S S");
    assert_trace(MAIN("<ParallelAll max_failures='0'>" STUB("a", "SF") "</ParallelAll>"), "a=S S | a=F F");
    assert_trace(MAIN("<ReactiveSequence><Condition ID='Check' name='c' returns='S'/></ReactiveSequence>"), "c=S S");
    assert_trace(MAIN("<ScriptCondition code='-2'/>"), "S");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(async_controls_yield_after_a_fresh_child),
        cmocka_unit_test(a_switch_follows_its_variable_and_halts_before_it_ticks),
        cmocka_unit_test(try_catch_runs_its_last_child_after_a_failure_or_a_halt),
        cmocka_unit_test(timed_nodes_follow_the_worlds_time),
        cmocka_unit_test(a_cooldown_starts_when_its_child_has_run),
        cmocka_unit_test(reevaluate_holds_an_answer_or_restarts_its_child),
        cmocka_unit_test(random_controls_follow_their_weights),
        cmocka_unit_test(a_precondition_is_tested_whenever_its_child_is_not_running),
        cmocka_unit_test(loops_take_one_item_a_tick),
        cmocka_unit_test(update_nodes_see_each_write_once),
        cmocka_unit_test(set_and_unset_work_on_entries),
        cmocka_unit_test(subtrees_have_blackboards_of_their_own),
        cmocka_unit_test(where_upstream_is_odd_we_do_the_plain_thing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
