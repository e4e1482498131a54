/* Forms that other editors and BehaviorTree.CPP write, and what they mean here. */
#include "rig.h"

TEST(the_explicit_form_needs_no_model) {
    rig test;
    rig_start(&test, MAIN("<Parallel><Action ID='Play' id='7' clip='die'/><Action ID='Sleap'/></Parallel>"));
    assert_has(rig_messages(&test), "unknown node type 'Play'; it is taken as a host action");
    assert_has(rig_messages(&test), "did you mean 'Sleep'?");
    rig_tick(&test);
    tw_action_event events[2];
    uint32_t count = 0;
    tw_value value;
    assert_ok(tw_action_read_events(test.world, 0, 2, events, sizeof *events, &count));
    assert_int_equal(count, 2);
    assert_ok(tw_action_get_port(test.world, test.agent, events[0].token, "id", &value));
    assert_true(value.number == 7);
    rig_close(&test);
    assert_bad(MAIN("<Play/>"), "unknown node type 'Play'");
    assert_bad(MAIN("<Action ID='Stub' retruns='R'/>"), "has no port 'retruns'");
    assert_bad(MAIN("<Action ID='a::b'/>"), "unknown node type 'a::b'");
}

TEST(empty_scripts_empty_lists_and_joined_attributes_load) {
    assert_trace(MAIN("<Sequence><Script code=''/><LoopInt queue=''><AlwaysFailure/></LoopInt>"
                      "<Stub name='a'returns='F'/></Sequence>"),
                 "a=F F");
    assert_bad(MAIN("<ScriptCondition code=''/>"), "code is empty");
}

TEST(ports_may_be_called_name_and_id_in_another_case) {
    rig test;
    rig_start(&test, ROOT(TREE("Main", "<SubTree id='4' ID='Sub' Name='Bob' name='greet'/>")
                              TREE("Sub", "<Script code='@out := Name .. id; own := 1'/>")));
    assert_ticks(&test, "S");
    assert_string_equal(rig_entry(&test, "out"), "Bob4");
    assert_string_equal(rig_entry(&test, "greet/own"), "1");
    rig_close(&test);
}

TEST(a_tree_that_version_1_baked_keeps_its_meaning) {
    /* <SubTree id="S" Name="n" ID="x"/>, where S is <Script code="k:=1"/>. */
    static const uint8_t baked[] = {
        0x54, 0x57, 0x54, 0x52, 0x45, 0x45, 0x0D, 0x0A, 0x01, 0x00, 0x00, 0x00, 0x01, 0x00, 0x00, 0x00, 0x39, 0x00,
        0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0xD3, 0x4B, 0xF4, 0xDA, 0x62, 0xEC, 0x61, 0xCA, 0x54, 0x4D, 0x00, 0x4E,
        0x53, 0x75, 0x62, 0x54, 0x72, 0x65, 0x65, 0x00, 0x41, 0x69, 0x64, 0x00, 0x53, 0x00, 0x41, 0x4E, 0x61, 0x6D,
        0x65, 0x00, 0x6E, 0x00, 0x41, 0x49, 0x44, 0x00, 0x78, 0x00, 0x54, 0x53, 0x00, 0x4E, 0x53, 0x63, 0x72, 0x69,
        0x70, 0x74, 0x00, 0x41, 0x63, 0x6F, 0x64, 0x65, 0x00, 0x6B, 0x3A, 0x3D, 0x31, 0x00, 0x4D, 0x4D, 0x00};
    rig test;
    rig_start(&test, MAIN("<AlwaysFailure/>"));
    assert_ok(tw_tree_replace_baked(test.world, test.tree, baked, sizeof baked));
    assert_ticks(&test, "S");
    assert_string_equal(rig_entry(&test, "n/k"), "1");
    assert_string_equal(rig_entry(&test, "n/Name"), "missing");
    rig_close(&test);
}

TEST(a_key_in_braces_is_read_from_the_blackboard) {
    static const char* const cases[][2] = {
        {"door", "outer"}, {"fresh", "Sub/fresh"}, {"@top", "top"}, {"world.w", "world.w"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rig test;
        rig_start(&test, ROOT(TREE("Main", "<SubTree ID='Sub' k='{key}' door='{outer}'/>")
                                  TREE("Sub", "<Sequence><SetBlackboard output_key='{k}' value='1'/><Sleep msec='100'/>"
                                              "<UnsetBlackboard key='{k}'/></Sequence>")));
        assert_ok(tw_blackboard_set_text(test.world, test.agent, "key", cases[i][0]));
        assert_ticks(&test, "R");
        assert_string_equal(rig_entry(&test, cases[i][1]), "1");
        assert_string_equal(rig_entry(&test, "key"), cases[i][0]);
        assert_saves_and_rolls_back(test.world, 1);
        /* UnsetBlackboard leaves the entries of a calling tree alone. */
        assert_string_equal(rig_entry(&test, cases[i][1]), i % 2 ? "missing" : "1");
        assert_ok(tw_blackboard_set_text(test.world, test.agent, "key", "target.hp"));
        assert_ticks(&test, "F");
        assert_has(test.warning, "'target.hp' is not a key");
        rig_close(&test);
    }
}

TEST(a_condition_that_lost_its_script_is_reported) {
    rig test;
    rig_start(&test, ROOT(TREE("Main", "<IsDead/>") "<TreeNodesModel><Condition ID='IsDead'/></TreeNodesModel>"));
    assert_ticks(&test, "F");
    assert_has(test.warning, "no _script and no code");
    assert_ok(tw_blackboard_set_bool(test.world, test.agent, "IsDead", 1));
    assert_ticks(&test, "S");
    rig_close(&test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_explicit_form_needs_no_model),
        cmocka_unit_test(empty_scripts_empty_lists_and_joined_attributes_load),
        cmocka_unit_test(ports_may_be_called_name_and_id_in_another_case),
        cmocka_unit_test(a_tree_that_version_1_baked_keeps_its_meaning),
        cmocka_unit_test(a_key_in_braces_is_read_from_the_blackboard),
        cmocka_unit_test(a_condition_that_lost_its_script_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
