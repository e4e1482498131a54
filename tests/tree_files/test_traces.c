/* The traces that BehaviorTree.CPP gave; see traces/README.md. */
#include "rig.h"

#include <stdio.h>

static void check_case(int number, uint32_t caching) {
    char path[TW_PATH_SIZE];
    char expected[8192] = "";
    char trace[8192] = "";
    uint64_t size = 0;
    snprintf(path, sizeof path, "%s/tests/tree_files/traces/%03d.trace", TW_SOURCE_DIR, number);
    assert_ok(tw_file_load(path, expected, sizeof expected - 1, &size, NULL));
    snprintf(path, sizeof path, "%s/tests/tree_files/traces/%03d.xml", TW_SOURCE_DIR, number);
    rig test;
    rig_open(&test);
    const tw_tree_settings settings = {.struct_size = sizeof settings, .caching = caching};
    assert_ok(tw_tree_set_settings(test.world, &settings));
    assert_ok(rig_load(&test, path));
    size_t length = 0;
    for (int tick = 1; tick <= 12; tick++) {
        const char* status = tw_status_name(rig_tick(&test));
        length +=
            (size_t)snprintf(trace + length, sizeof trace - length, "tick %d:%s => %s\n", tick, test.events, status);
    }
    if (strcmp(trace, expected) != 0) {
        fail_msg("%s gave\n%sand not\n%s", path, trace, expected);
    }
    assert_string_equal(test.warning, "");
    rig_close(&test);
}

TEST(every_recorded_trace_is_matched_with_and_without_caching) {
    for (int number = 1; number <= 100; number++) {
        check_case(number, 0);
        check_case(number, 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_recorded_trace_is_matched_with_and_without_caching)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
