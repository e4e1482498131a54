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

TEST(a_null_origin_is_zeros) {
    tw_world* world = make_world(20);
    const float slope[4] = {0, 20, 0, 20};
    const float point[2] = {5, 7};
    const float down[6] = {5, 30, 7, 5, -30, 7};
    float height = 0;
    tw_ray_hit hit;
    assert_ok(tw_terrain_set(world, 2, 2, slope, 0));
    assert_ok(tw_terrain_sample(world, NULL, point, 0, 1, &height));
    assert_near(height, 5, 1e-3);
    assert_ok(tw_ray_cast_many(world, NULL, down, 0, 1, 1, &hit, sizeof hit));
    assert_near(hit.position[1], 5, 0.01);

    uint8_t cost = 0;
    float depth = 0;
    assert_ok(tw_hazard_read_costs(world, NULL, 1, 1, 1, 0, &cost, 0));
    assert_ok(tw_gas_read_depths(world, tw_id_from_name("smoke"), NULL, 1, 1, 1, &depth, 0));

    tw_agent_def def;
    tw_id agent = 0;
    tw_agent_pose pose = {{1, 2, 3}, 0};
    const double zero[3] = {0, 0, 0};
    tw_agent_def_init(&def, sizeof def);
    def.movement = TW_MOVEMENT_HOST;
    assert_ok(tw_agent_create_many(world, &def, NULL, &pose, 0, 1, &agent));
    assert_ok(tw_agent_read_poses(world, &agent, 1, zero, 1, &pose, 0));
    assert_near(pose.position[2], 3, 0);
    pose.position[2] = 4;
    assert_ok(tw_agent_write_poses(world, &agent, 1, NULL, &pose, 0));
    assert_ok(tw_agent_read_poses(world, &agent, 1, NULL, 1, &pose, 0));
    assert_near(pose.position[2], 4, 0);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_search_that_finds_nothing_differs_from_a_bad_question),
        cmocka_unit_test(a_null_origin_is_zeros),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
