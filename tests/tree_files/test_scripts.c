#include "rig.h"

#include <stdio.h>

static const char* tree_with(const char* script) {
    static char xml[70000];
    snprintf(xml, sizeof xml, MAIN("<Script code=\"%s\"/>"), script);
    return xml;
}

TEST(operators_give_their_values) {
    static const char* const cases[][2] = {
        {"r := 1 + 2 * 3 - 4 / 8", "6.5"},
        {"r := 7/2", "3.5"},
        {"r := '9' - 1", "8"},
        {"r := -'2' * '3' + '0.5'", "-5.5"},
        {"r := 100; r -= 2.5", "97.5"},
        {"r := 1/0", "inf"},
        {"r := 0x1F + 2e3 + 1.5", "2032.5"},
        {"r := -2 - -3", "1"},
        {"r := 10 - 3 - 2", "5"},
        {"r := 6 & 3 == 2", "1"},
        {"r := 1 | 2 ^ 3", "0"},
        {"r := 4 | 6 & 3", "6"},
        {"r := 1 + 1 & 2", "2"},
        {"r := ~5", "-6"},
        {"r := !0 + !7", "1"},
        {"r := 1 < 2 < 3 <= 3", "1"},
        {"r := 3 > 2 > 2", "0"},
        {"r := 1 == 1.0000001", "1"},
        {"r := 1 == 1.000001", "0"},
        {"r := 1 < 1.0000001", "1"},
        {"r := 1 || 0 && 0", "1"},
        {"r := true + true + false", "2"},
        {"r := 0 ? 1 : 0 ? 2 : 3", "3"},
        {"r := 1 ? 5 : missing", "5"},
        {"r := 0; 1 || (r = 4)", "4"},
        {"r := 0; 0 && (r = 4)", "4"},
        {"r := 'a' + 'b' .. 1 .. 1.5", "ab11.500000"},
        {"r := '' .. 0.9999999 .. '|' .. -2.25", "1.000000|-2.250000"},
        {"r := 'a'; r += 'b'", "ab"},
        {"r := 'abc' < 'abd' < 'b'", "1"},
        {"r := '10' == 10 && 'true' == 1 && '10' != '10.0'", "1"},
        {"r := 2.0; r *= 3; r -= 1; r /= 2", "2.5"},
        {"r := 1; r = '12'", "12"},
        {"a := 1 r := a + 1;;", "2"},
        {"r := a := 3", "3"},
        {"\xe8\xa1\x80 := 2; r := \xe8\xa1\x80", "2"},
        {"world.n := 4; r := world.n + @r0", "5"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rig test;
        rig_start(&test, tree_with(cases[i][0]));
        assert_ok(tw_blackboard_set_integer(test.world, test.agent, "r0", 1));
        if (rig_tick(&test) != TW_STATUS_SUCCESS || strcmp(rig_entry(&test, "r"), cases[i][1]) != 0) {
            fail_msg("%s gave %s %s", cases[i][0], rig_entry(&test, "r"), test.warning);
        }
        rig_close(&test);
    }
}

TEST(an_error_at_run_time_fails_the_node_and_says_why) {
    static const char* const cases[][2] = {
        {"r := missing", "reads 'missing', which has no value"},
        {"r = 1", ":= creates an entry"},
        {"r += 1", "reads 'r'"},
        {"r := 1; r = 'a'", "must be given a number"},
        {"r := 'a'; r = 1", "must be given a text"},
        {"r := 1.5 & 1", "not whole"},
        {"r := 'a' * 2", "not a number"},
        {"r := 1 .. 2", "joins a text"},
        {"r := 0/0", "no result"},
        {"r := 'a' == 1", "cannot be compared"},
        {"r := 'a' && 1", "true or false"},
        {"r := 'abcdefgh'; r += r; r += r; r += r; r += r; r += r", "more than 255 bytes"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rig test;
        rig_start(&test, tree_with(cases[i][0]));
        assert_int_equal(rig_tick(&test), TW_STATUS_FAILURE);
        assert_has(test.warning, cases[i][1]);
        rig_close(&test);
    }
}

TEST(a_mistake_in_a_script_is_a_load_error) {
    static const char* const cases[][2] = {
        {"a := (1 +", "code ends too soon"},
        {"a := (1", "')' is missing"},
        {"a := .5", "at character 6"},
        {"a := 5.", "not a number"},
        {"a := 5x", "not a number"},
        {"a := 5 % 2", "a value is expected"},
        {"a := 'open", "closing quote"},
        {"a ? 1", "':'"},
        {"1 = 2", "a value is expected"},
        {"{a} > 1", "without braces"},
        {"a > 1 and b", "&&"},
        {"true := 0", "constant"},
        {"target.hp := 0", "not written"},
        {"self.nothing", "names nothing"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_bad(tree_with(cases[i][0]), cases[i][1]);
    }
}

TEST(deep_scripts_are_refused_and_long_ones_run) {
    static char script[60001];
    for (const char* letter = "(-!"; *letter; letter++) {
        memset(script, *letter, 60000);
        assert_bad(tree_with(script), "nested too deeply");
    }
    for (int i = 0; i < 60000; i += 2) {
        memcpy(script + i, i < 4 ? &"r:=1"[i] : "+1", 2);
    }
    rig test;
    rig_start(&test, tree_with(script));
    rig_tick(&test);
    assert_string_equal(rig_entry(&test, "r"), "29999");
    rig_close(&test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_give_their_values),
        cmocka_unit_test(an_error_at_run_time_fails_the_node_and_says_why),
        cmocka_unit_test(a_mistake_in_a_script_is_a_load_error),
        cmocka_unit_test(deep_scripts_are_refused_and_long_ones_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
