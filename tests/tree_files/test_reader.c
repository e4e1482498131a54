/* Files: their mistakes, their forms, includes, models, version 3 and limits. */
#include "rig.h"

#include <stdio.h>

TEST(mistakes_are_named_with_their_places) {
    assert_bad(
        "<root BTCPP_format='4'>\n<BehaviorTree ID='Main'>\n  <Sequense><Sleep/></Sequense></BehaviorTree></root>",
        "a.xml:3:3: error: unknown node type 'Sequense'; did you mean 'Sequence'?\n"
        "a.xml:3:13: error: Sleep: it needs the port 'msec'");
    assert_bad("<root BTCPP_format='4'><BehaviorTree>\n<Sequence _while='\xc3\xa9 && "
               "b<1'><X/></Sequence></BehaviorTree></root>",
               "a.xml:2:29: ");
    assert_bad(MAIN("<Sleep msecs='1'/>"), "Sleep has no port 'msecs'; did you mean 'msec'?");
    assert_bad(MAIN("<Sleep msec='-1'/>"), "must be from 0");
    assert_bad(MAIN("<Sleep msec='1' MSEC='2'/>"), "twice");
    assert_bad(MAIN("<Repeat num_cycles='1.5'><AlwaysSuccess/></Repeat>"), "num_cycles is '1.5'; it must be a whole");
    assert_bad(MAIN("<AlwaysSuccess><AlwaysSuccess/></AlwaysSuccess>"), "cannot have children");
    assert_bad(MAIN("<Script code='y := abs(x)'/>"), "no functions");
    assert_bad(MAIN("<MoveTo goal='1,5;2'/>"), "a vector such as");
    assert_bad(MAIN("<Sequence/>"), "1 or more children");
    assert_bad(MAIN("<IfThenElse><AlwaysSuccess/></IfThenElse>"), "from 2 to 3 children");
    assert_bad(MAIN("<Parallel success_count='2'><AlwaysSuccess/></Parallel>"), "number of children");
    assert_bad(MAIN("<RandomChoice weights='1;2'><AlwaysSuccess/></RandomChoice>"), "one number");
    assert_bad(MAIN("<LoopInt queue='1;x'><AlwaysSuccess/></LoopInt>"), "wrong type");
    assert_bad(MAIN("<LoopInt queue='1' value='v'><AlwaysSuccess/></LoopInt>"), "\"{v}\"");
    assert_bad(MAIN("<LoopInt queue='{q}'><Sleep msec='{q}'/></LoopInt>"), "another port takes it as a queue");
    assert_bad(MAIN("<AlwaysSuccess ID='x'/>"), "explicit form");
    assert_bad(MAIN("<Action name='x'/>"), "needs an ID");
    assert_bad(MAIN("<AlwaysSuccess/><AlwaysSuccess/>"), "second root");
    assert_bad(MAIN(""), "is empty");
    assert_bad(MAIN("<SubTree ID='Mian2'/>"), "there is no tree 'Mian2'");
    assert_bad(ROOT(TREE("Main", "<SubTree ID='B'/>") TREE("B", "<SubTree ID='Main'/>")), "contains itself");
    assert_bad(ROOT(TREE("Main", "<B/>") TREE("B", "<AlwaysSuccess/>")), "write <SubTree ID=\"B\"/>");
    assert_bad(ROOT(TREE("Main", "<SubTree ID='Delay'/>") TREE("Delay", "<AlwaysSuccess/>")), "a node type");
    assert_bad(ROOT(TREE("Main", "<SubTree ID='B'/>")
                        TREE("B", "<AlwaysSuccess/>") "<TreeNodesModel><SubTree ID='B'>"
                                                      "<input_port name='p'/></SubTree></TreeNodesModel>"),
               "needs its port 'p'");
    assert_bad("<root BTCPP_format='4'>" TREE("A", "<AlwaysSuccess/>") TREE("B", "<AlwaysSuccess/>") "</root>",
               "main_tree_to_execute");
    assert_bad(MAIN("<Sequence>"), "<Sequence> of line 1 is not closed");
    assert_bad("<root BTCPP_format='5'/>", "must be 4");
    assert_bad("<tree/>", "top element");
    assert_bad("", "empty");
    assert_bad(MAIN("<AlwaysSuccess name='caf\xe9'/>"), "save it as UTF-8");
    assert_bad("<?xml version='1.0' encoding='windows-1252'?>" MAIN("<AlwaysSuccess name='\x93'/>"),
               "save it as UTF-8");
    assert_bad("<!DOCTYPE root [<!ENTITY a 'b'>]><root/>", "DOCTYPE");
}

static uint64_t hash_after_running(const void* bytes, size_t size) {
    rig test;
    rig_open(&test);
    assert_ok(tw_loader_add_file(test.loader, "a.xml", bytes, size));
    if (rig_load(&test, "a.xml") < 0) {
        fail_msg("%s", rig_messages(&test));
    }
    assert_ticks(&test, "R | S");
    const uint64_t hash = hash_of(test.world);
    rig_close(&test);
    return hash;
}

TEST(files_as_people_save_them_give_the_same_world) {
    static const char clean[] =
        MAIN("<Sequence name=\"caf\xc3\xa9\" _skipIf=\"1 &lt; 0 &amp;&amp; 1\"><Sleep msec=\"100\"/></Sequence>");
    static const char latin[] = "<?xml version='1.0' encoding='ISO-8859-1'?>" MAIN(
        "<Sequence name=\"caf\xe9\" _skipIf=\"1 < 0 && 1\"><Sleep msec=\"100\"/></Sequence>");
    static const char* const forms[] = {
        latin,
        "\xef\xbb\xbf\r\n<?xml version='1.0' encoding='UTF-16'?>\r\n<!-- a -- b & <c> -->\r\n" MAIN(
            "\r\n\t<Sequence _skipIf='1<0\r\n&&1' name = 'caf\xc3\xa9'>\r\n<Sleep msec=' 1e2 '></Sleep></Sequence>"),
        "<ROOT btcpp_format='4'><behaviortree id='Main'><sequence NAME='caf&#233;' _SKIPIF='1 < 0 && 1'>"
        "<SLEEP Msec='100.0'/></sequence></behaviortree></ROOT>",
        "<root BTCPP_format='4'><BehaviorTree _description='R&D'><Control ID='Sequence' name='caf\xc3\xa9' _post='' "
        "_collapsed='true' _skipIf='1 < 0 && 1'><Action ID='Sleep' msec='100'/></Control></BehaviorTree></root>",
    };
    const uint64_t expected = hash_after_running(clean, strlen(clean));
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        assert_int_equal(hash_after_running(forms[i], strlen(forms[i])), expected);
    }
    for (size_t is_big_endian = 0; is_big_endian < 2; is_big_endian++) {
        uint8_t wide[2 * sizeof latin] = {0};
        wide[is_big_endian] = 0xFF;
        wide[!is_big_endian] = 0xFE;
        for (size_t i = 0; latin[i]; i++) {
            wide[2 + 2 * i + is_big_endian] = (uint8_t)latin[i];
        }
        assert_int_equal(hash_after_running(wide, sizeof wide), expected);
    }
}

static tw_result serve_leaf(const char* path, const void** out_bytes, uint64_t* out_size, void* user) {
    (void)user;
    *out_bytes = ROOT(TREE("Leaf", "<AlwaysFailure/>") TREE("Part", "<AlwaysSuccess/>"));
    *out_size = strlen(*out_bytes);
    return strcmp(path, "ai/\xe6\xa0\x91/leaf.xml") == 0 ? TW_OK : TW_ERROR_NOT_FOUND;
}

TEST(includes_nest_repeat_and_come_through_the_hook) {
    rig test;
    rig_open(&test);
    tw_loader_destroy(test.loader);
    const tw_loader_def def = {.struct_size = sizeof def, .flags = TW_LOADER_NO_DISK, .read_file = serve_leaf};
    assert_ok(tw_loader_create(&def, &test.loader));
    rig_add_file(&test, "ai/main.xml",
                 "<root BTCPP_format='4'>" TREE(
                     "Boss", "<SubTree ID='Part'/>") "<include path='parts\\part.xml'/>"
                                                     "<include path='./\xe6\xa0\x91/leaf.xml'/></root>");
    rig_add_file(&test, "ai/parts/part.xml",
                 ROOT(TREE("Part", "<SubTree ID='Leaf'/>") "<include path='../\xe6\xa0\x91/leaf.xml'/>"));
    assert_ok(rig_load(&test, "ai/main.xml"));
    assert_ticks(&test, "F");
    rig_add_file(&test, "ai/parts/part.xml", ROOT("\n<include path='../main.xml'/><include path='gone.xml'/>"));
    assert_true(rig_load(&test, "ai/main.xml") < 0);
    assert_has(rig_messages(&test), "ai/parts/part.xml:2:1: error: '../main.xml' includes itself");
    assert_has(rig_messages(&test), "gone.xml");
    rig_close(&test);
    assert_bad(ROOT("<include ros_pkg='p' path='a.xml'/>"), "ros_pkg");
}

TEST(a_bad_file_leaves_the_old_tree_running) {
    rig test;
    rig_open(&test);
    rig_add_file(&test, "a.xml", MAIN("<Sleep msec='200'/>"));
    tw_agent_def def;
    assert_ok(tw_agent_def_init(&def, sizeof def));
    assert_ok(tw_tree_load(test.world, test.loader, "a.xml", "nap", &def.tree));
    assert_int_equal(tw_tree_load(test.world, test.loader, "a.xml", "nap", NULL), TW_ERROR_ARGUMENT);
    assert_has(rig_messages(&test), "already");
    assert_ok(tw_agent_create(test.world, &def, &test.agent));
    assert_ticks(&test, "R");
    rig_add_file(&test, "a.xml", MAIN("<Sleep msec='soon'/>"));
    assert_int_equal(tw_tree_reload(test.world, test.loader, "a.xml", def.tree), TW_ERROR_DATA);
    assert_has(rig_messages(&test), "a.xml:1:76: error: Sleep: msec is 'soon'");
    assert_ticks(&test, "R | S");
    rig_add_file(&test, "a.xml", MAIN("<AlwaysFailure/>"));
    assert_ok(tw_tree_reload(test.world, test.loader, "a.xml", tw_id_from_name("nap")));
    assert_ticks(&test, "F");
    rig_close(&test);
}

#define OLD(body) \
    "<root main_tree_to_execute='Main'>" TREE("Main", body) TREE("Sub", "<Sleep msec='{wait}'/>") "</root>"

TEST(version_3_loads_where_it_means_the_same) {
    assert_trace(OLD("<Parallel success_threshold='1'><SubTreePlus ID='Sub' wait='100' __autoremap='true'/>"
                     "<SubTree ID='Sub' wait='900'/></Parallel>"),
                 "R | S");
    assert_bad(OLD("<SubTree ID='Sub' wait='outer'/>"), "write \"{outer}\"");
    assert_bad(OLD("<SubTree ID='Sub' __shared_blackboard='true'/>"), "write _autoremap");
    assert_bad(OLD("<SequenceStar><AlwaysSuccess/></SequenceStar>"), "write SequenceWithMemory");
    assert_bad(OLD("<BlackboardCheckInt><AlwaysSuccess/></BlackboardCheckInt>"), "Precondition");
    assert_bad(MAIN("<Parallel success_threshold='1'><AlwaysSuccess/></Parallel>"), "write success_count");
    rig test;
    rig_start(&test, OLD("<RetryUntilSuccesful num_attempts='2'><AlwaysFailure/></RetryUntilSuccesful>"));
    assert_has(rig_messages(&test), "version 3 looped within a tick");
    rig_close(&test);
}

static uint32_t origin_of(const tw_tree_builder* builder, const char* type) {
    tw_node_type_info info;
    assert_ok(tw_tree_builder_find_type(builder, type, &info, sizeof info));
    return info.origin;
}

TEST(a_model_declares_types_and_our_own_palette_changes_none) {
    static char palette[1 << 16];
    static char again[1 << 16];
    rig test;
    uint64_t size = 0;
    tw_tree_builder* builders[2];
    rig_open(&test);
    rig_add_file(&test, "game.xml",
                 ROOT("<TreeNodesModel><Action ID='Wait'><input_port name='wait_duration' type='double' "
                      "default='numeric_limits&lt;double&gt;::infinity()'>a &amp; \"b\"</input_port>"
                      "<bidirectional_port name='log'/><MetadataFields/></Action>"
                      "<Condition ID='HasTarget' _custom='true'/><Control ID='Sequence'/></TreeNodesModel>"));
    for (int i = 0; i < 2; i++) {
        assert_ok(tw_tree_builder_create(test.world, &builders[i]));
        assert_ok(tw_tree_builder_add_file(builders[i], test.loader, "game.xml", TW_TREE_FILE_MODEL_ONLY));
    }
    assert_ok(tw_tree_builder_write_model(builders[0], palette, sizeof palette, &size));
    assert_has(palette, "<Decorator ID=\"Cooldown\">");
    assert_has(palette, "<input_port name=\"wait_duration\" type=\"double\">a &amp; &quot;b&quot;</input_port>");
    rig_add_file(&test, "palette.xml", palette);
    assert_ok(tw_tree_builder_add_file(builders[1], test.loader, "palette.xml", 0));
    assert_ok(tw_tree_builder_write_model(builders[1], again, sizeof again, &size));
    assert_string_equal(again, palette);
    assert_int_equal(origin_of(builders[1], "Wait"), TW_ORIGIN_DECLARED);
    assert_int_equal(origin_of(builders[1], "HasTarget"), TW_ORIGIN_DECLARED);
    assert_int_equal(origin_of(builders[1], "MoveTo"), TW_ORIGIN_EXTRA);
    assert_int_equal(origin_of(builders[1], "Sequence"), TW_ORIGIN_STANDARD);
    tw_tree_builder_destroy(builders[0]);
    tw_tree_builder_destroy(builders[1]);
    rig_close(&test);
    assert_trace(
        ROOT(TREE("Main", "<Sequence><Script code='hp := 5'/><Weak/></Sequence>") "<TreeNodesModel>"
                                                                                  "<Condition ID='Weak' _script='hp < "
                                                                                  "30'/></TreeNodesModel>"),
        "S");
}

TEST(what_is_unknown_may_be_only_a_warning_or_become_the_hosts) {
    rig test;
    tw_tree_builder* builder = NULL;
    tw_action_event event;
    rig_open(&test);
    rig_add_file(&test, "a.xml", MAIN("<Sequence _skipif='0' _whlie='0'><Dance style='jig'/></Sequence>"));
    assert_ok(tw_tree_builder_create(test.world, &builder));
    assert_ok(tw_tree_builder_add_file(builder, test.loader, "a.xml", 0));
    assert_int_equal(tw_tree_builder_check(builder, 0), TW_ERROR_DATA);
    assert_ok(tw_tree_builder_check(builder, TW_TREE_ALLOW_UNKNOWN));
    assert_ok(tw_tree_builder_report_problems(builder, test.loader));
    assert_has(rig_messages(&test), "warning: unknown node type 'Dance'");
    assert_has(rig_messages(&test), "'_whlie' has no effect; did you mean '_while'?");

    tw_agent_def def;
    tw_value style;
    assert_ok(tw_agent_def_init(&def, sizeof def));
    assert_ok(tw_tree_builder_add_file(builder, test.loader, "a.xml", TW_TREE_FILE_DECLARE_UNKNOWN));
    assert_ok(tw_tree_create(test.world, NULL, builder, NULL, &def.tree));
    assert_ok(tw_agent_create(test.world, &def, &test.agent));
    assert_ticks(&test, "R");
    assert_ok(tw_action_read_events(test.world, 0, 1, &event, sizeof event, NULL));
    assert_ok(tw_action_get_port(test.world, event.agent, event.token, "style", &style));
    assert_string_equal(style.text, "jig");
    tw_tree_builder_destroy(builder);
    rig_close(&test);
}

static char big[1 << 22];

static void add(size_t* size, int count, const char* format) {
    for (int i = 0; i < count; i++) {
        *size += (size_t)snprintf(big + *size, sizeof big - *size, format, i, i + 1, i + 1);
    }
}

/* A file whose main tree has `count` of the middle part between the others. */
static const char* repeated(const char* before, int count, const char* middle, int closings, const char* after) {
    size_t size = 0;
    add(&size, 1, "<root BTCPP_format='4' main_tree_to_execute='Main'><BehaviorTree ID='Main'>");
    add(&size, 1, before);
    add(&size, count, middle);
    add(&size, 1, closings > 1 ? "<AlwaysSuccess/>" : "");
    add(&size, closings, after);
    add(&size, 1, "</BehaviorTree></root>");
    return big;
}

TEST(trees_run_up_to_their_limits_and_are_refused_past_them) {
    assert_trace(repeated("", 255, "<Inverter>", 255, "</Inverter>"), "F");
    assert_bad(repeated("", 256, "<Inverter>", 256, "</Inverter>"), "at most 256 levels");
    assert_trace(repeated("<Sequence>", 31999, "<AlwaysSuccess/>", 1, "</Sequence>"), "S");
    assert_bad(repeated("<Sequence>", 32000, "<AlwaysSuccess/>", 1, "</Sequence>"), "at most 32000 nodes");
    assert_trace(repeated("<Sequence>", 4096, "<Script code='k%d := 1'/>", 1, "</Sequence>"), "S");
    assert_bad(repeated("<Sequence>", 4097, "<Script code='k%d := 1'/>", 1, "</Sequence>"), "at most 4096 entries");
    assert_bad(
        repeated("<SubTree ID='T0'/>", 60,
                 "</BehaviorTree><BehaviorTree ID='T%d'><Sequence><SubTree ID='T%d'/><SubTree ID='T%d'/></Sequence>", 1,
                 "</BehaviorTree><BehaviorTree ID='T60'><AlwaysSuccess/>"),
        "with its subtrees");
    assert_bad(
        repeated("<SubTree ID='T0'/>", 20000, "</BehaviorTree><BehaviorTree ID='T%d'><SubTree ID='T%d'/>", 1, ""),
        "nested too deeply");
    assert_bad(repeated("", 500000, "<?<?-->", 1, ""), "not well-formed");

    rig test;
    rig_open(&test);
    for (int i = 0; i < 40; i++) {
        char path[32];
        char text[128];
        snprintf(path, sizeof path, "%d.xml", i);
        snprintf(text, sizeof text, "<root><include path='%d.xml'/><include path='%d.xml'/></root>", i + 1, i + 1);
        rig_add_file(&test, path, text);
    }
    assert_int_equal(rig_load(&test, "0.xml"), TW_ERROR_LIMIT);
    assert_has(rig_messages(&test), "nest 32 deep");
    rig_close(&test);
}

#define MODEL(entries) "<TreeNodesModel>" entries "</TreeNodesModel>"

TEST(a_model_declares_constants) {
    assert_trace(ROOT(TREE("Main", "<Sleep msec='NAP' _failureIf='NAP + DEBT != 184'/>")
                          MODEL("<Constant ID='NAP' value='200'/><Constant ID='DEBT' value='-0x10'/>")),
                 "R | R | S");
    assert_bad(ROOT(MODEL("<Constant ID='NAP' value='1.5'/>")), "the constant NAP needs a value");
    assert_bad(ROOT(MODEL("<Constant ID='5' value='1'/>")), "'5' cannot name a constant");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_are_named_with_their_places),
        cmocka_unit_test(files_as_people_save_them_give_the_same_world),
        cmocka_unit_test(includes_nest_repeat_and_come_through_the_hook),
        cmocka_unit_test(a_bad_file_leaves_the_old_tree_running),
        cmocka_unit_test(version_3_loads_where_it_means_the_same),
        cmocka_unit_test(a_model_declares_types_and_our_own_palette_changes_none),
        cmocka_unit_test(what_is_unknown_may_be_only_a_warning_or_become_the_hosts),
        cmocka_unit_test(trees_run_up_to_their_limits_and_are_refused_past_them),
        cmocka_unit_test(a_model_declares_constants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
