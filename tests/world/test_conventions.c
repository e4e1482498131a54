/* The rules of base.h that hold across the systems. */
#include "support/support.h"

static void assert_no_match(const tw_world* world, tw_result result) {
    tw_error error;
    assert_int_equal(result, TW_ERROR_NO_MATCH);
    assert_ok(tw_world_get_error(world, &error));
    assert_string_equal(error.message, "");
}

TEST(a_search_that_finds_nothing_differs_from_a_bad_question) {
    tw_world* world = make_world(20);
    tw_agent_def def;
    tw_id agent = 0;
    tw_id found = 0;
    tw_blackboard_entry entry;
    tw_agent_def_init(&def, sizeof def);
    assert_ok(tw_agent_create(world, &def, &agent));
    assert_no_match(world, tw_object_find(world, "material", "cheese", &found));
    assert_no_match(world, tw_blackboard_get(world, agent, "hp", &entry, sizeof entry));
    assert_string_equal(tw_result_name(TW_ERROR_NO_MATCH), "no match");

    assert_ok(tw_agent_destroy(world, agent));
    assert_refused(world, tw_object_find(world, "materiel", "oil", &found), TW_ERROR_NOT_FOUND, "materiel");
    assert_refused(world, tw_blackboard_get(world, agent, "hp", &entry, sizeof entry), TW_ERROR_NOT_FOUND, "agent");
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_search_that_finds_nothing_differs_from_a_bad_question),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
