/* Hazard among solids, curbs, floors and cliffs. */
#include "fields.h"

TEST(what_can_be_stepped_over_or_walked_under_hides_no_flames) {
    /* The base and the top of what lies between. */
    const float heights[][2] = {{0, 0.2F}, {2, 3}, {0, 1}, {1, 3}};
    for (int i = 0; i < 12; i++) {
        tw_world* world = make_yard(0.5);
        const float* span = heights[i % 4];
        const bool is_painted = i / 4 == 1 && span[0] == 0;
        if (is_painted) {
            set_wall_height(world, span[1]);
            scenery_wall(world, 66.2, 0, 66.2, 160);
        } else {
            add_box(world, 66.2, (span[0] + span[1]) / 2, 80, (float[]){0.01F, (span[1] - span[0]) / 2, 80}, 0);
        }
        scenery_set(world, "hazard", 0, "mask", i < 8 ? 1 : 0);
        light(world, scenery_circle(63, 81, 0.5));
        run_seconds(world, 1);
        assert_near(level_at(world, 69, 81), i % 4 < 2 || i >= 8 ? 1 - 6.0 / 16 : 0, 0.01);
        assert_true(level_at(world, 66.1, 81) > 0.7);
        tw_world_destroy(world);
    }
}

TEST(turned_plates_shield_the_point_right_behind_them) {
    uint64_t seed = 8;
    for (int i = 0; i < 20; i++) {
        tw_world* world = make_yard(0.5);
        const double turn = random_between(&seed, 0, 7);
        const double x = random_between(&seed, 50, 80);
        add_pen(world, x, 64, 4, turn);
        light(world, scenery_circle(x, 64, 1));
        run_seconds(world, 1);
        for (int side = 0; side < 4; side++) {
            const double out[2] = {sin(turn + side * M_PI / 2), cos(turn + side * M_PI / 2)};
            assert_true(level_at(world, x + 3.9 * out[0], 64 + 3.9 * out[1]) > 0.5);
            assert_true(level_at(world, x + 4.1 * out[0], 64 + 4.1 * out[1]) == 0);
        }
        tw_world_destroy(world);
    }
}

TEST(it_follows_an_obstacle_that_comes_and_goes) {
    tw_world* world = make_yard(0.5);
    light(world, scenery_circle(63, 81, 0.5));
    run_seconds(world, 1);
    const tw_id gate = add_box(world, 66, 1, 80, (float[]){0.2F, 1, 80}, 0);
    assert_saves_and_rolls_back(world, 60);
    assert_true(level_at(world, 69, 81) == 0);
    assert_ok(tw_obstacle_destroy(world, gate));
    run_seconds(world, 1);
    assert_true(level_at(world, 69, 81) > 0.5);
    tw_world_destroy(world);
}

TEST(the_way_out_and_the_way_in_follow_a_narrow_corridor) {
    for (int i = 0; i < 8; i++) {
        tw_world* world = make_yard(0.5);
        const double z = 62 + 0.5 * (i % 4);
        const double width = i < 4 ? 0.5 : 1;
        scenery_paint(world, scenery_rect(58, z - 0.5, 70, z + width + 0.5), "stone_wall");
        scenery_paint(world, scenery_rect(58.5, z, 70, z + width), "dirt");
        light(world, scenery_rect(58.5, z, 59.5, z + width));
        run_seconds(world, 1);
        assert_near(level_at(world, 67, z + 0.25), 0.5, 0.01);
        assert_true(level_at(world, 59, z - 0.6) == 0);
        double point[2] = {61, z + 0.25};
        assert_true(flee(world, point) == 0);
        tw_hazard_flames flames;
        scenery_set(world, "hazard", 0, "range", 24);
        run_seconds(world, 1);
        assert_ok(tw_hazard_find_flames(world, 69, z - 0.7, 0, 30, &flames, sizeof flames));
        assert_true(flames.direction[0] > 0.5);
        tw_world_destroy(world);
    }
}

TEST(a_burning_building_is_a_danger_on_all_its_sides) {
    const double cell_sizes[] = {0.5, 0.3, 2};
    for (int i = 0; i < 3; i++) {
        tw_world* world = make_yard(cell_sizes[i]);
        assert_ok(tw_burnable_ignite(world, add_building(world, 63.3, 64.6, 7), NULL, NULL));
        run_seconds(world, 1.5);
        for (int side = 0; side < 4; side++) {
            const double out[2] = {sin(side * M_PI / 2), cos(side * M_PI / 2)};
            const tw_hazard_info info = hazard_on(world, 0, 63.3 + 11 * out[0], 64.6 + 11 * out[1]);
            assert_near(info.level, 0.78, 0.1);
            assert_true(info.escape[0] * out[0] + info.escape[1] * out[1] > 0.6);
            tw_hazard_flames flames;
            assert_ok(
                tw_hazard_find_flames(world, 63.3 + 11 * out[0], 64.6 + 11 * out[1], 0, 5, &flames, sizeof flames));
            assert_true(flames.direction[0] * out[0] + flames.direction[1] * out[1] < -0.9);
        }
        tw_world_destroy(world);
    }
}

TEST(it_crosses_from_one_deck_to_another_only_by_a_bridge) {
    tw_world* world = make_yard(0.5);
    scenery_floor(world, 1, 4, true);
    paint_on(world, 1, scenery_rect(56, 60, 64.5, 68), "dirt");
    paint_on(world, 1, scenery_rect(65.5, 60, 74, 68), "dirt");
    scenery_wall(world, 60, 50, 60, 80);
    tw_shape flames = scenery_circle(63, 63, 0.5);
    flames.layer = 1;
    light(world, flames);
    run_seconds(world, 1);
    assert_true(hazard_on(world, 1, 57, 63).level > 0.5 && hazard_on(world, 1, 66, 63).level == 0);
    for (double point[2] = {61, 64}, left = 200; left > 0; left--) {
        const tw_hazard_info info = hazard_on(world, 1, point[0], point[1]);
        point[0] += 0.1 * info.escape[0];
        point[1] += 0.1 * info.escape[1];
        assert_true(point[0] > 56 && point[1] > 60 && point[1] < 68);
    }
    paint_on(world, 1, scenery_rect(64, 66, 66, 67), "dirt");
    run_seconds(world, 1);
    assert_true(hazard_on(world, 1, 66, 63).level > 0.2);
    tw_world_destroy(world);
}

TEST(crowns_beside_a_house_count_for_the_ground) {
    tw_world* world = make_yard(0.5);
    scenery_floor(world, 1, 3, true);
    scenery_floor(world, 2, 10, false);
    paint_on(world, 1, scenery_rect(10, 10, 20, 20), "dirt");
    tw_shape crown = scenery_circle(64, 64, 2);
    crown.layer = 2;
    light(world, crown);
    run_seconds(world, 1);
    assert_true(level_at(world, 64, 64) == 1 && hazard_on(world, 2, 64, 64).level == 1);
    tw_world_destroy(world);
}

TEST(it_does_not_cross_a_cliff_and_the_way_out_does_not_lead_up_one) {
    tw_world* world = make_yard(0.5);
    raise_cliff(world, 8);
    light(world, scenery_circle(74, 80, 1));
    run_seconds(world, 1);
    assert_true(level_at(world, 79, 80) > 0.6 && level_at(world, 80.5, 80) > 0.5 && level_at(world, 82, 80) == 0);
    double point[2] = {78, 80.5};
    assert_true(flee(world, point) == 0 && point[0] < 80);
    tw_world_destroy(world);
}

TEST(in_a_random_maze_it_gets_where_a_flood_fill_does) {
    for (uint64_t seed = 1; seed <= 60; seed++) {
        tw_world* world = make_yard(0.5);
        int steps[MAZE][MAZE];
        build_maze(world, seed, steps);
        light(world, scenery_circle(maze_center(MAZE / 2), maze_center(MAZE / 2), 0));
        run_seconds(world, 0.6);
        for (int i = 0; i < MAZE * MAZE; i++) {
            const int distance = steps[i / MAZE][i % MAZE];
            const float level = level_at(world, maze_center(i % MAZE), maze_center(i / MAZE));
            assert_true(distance == MAZE_UNREACHED ? level == 0 : distance == MAZE_WALL || distance > 10 || level > 0);
        }
        tw_world_destroy(world);
    }
}

/* Random walls make more parts than there is room for. */
TEST(a_dense_maze_keeps_its_levels_within_bounds) {
    tw_world* world = make_yard(0.5);
    uint64_t seed = 1;
    for (int i = 0; i < 30000; i++) {
        scenery_paint(world, scenery_circle(random_between(&seed, 30, 130), random_between(&seed, 30, 130), 0),
                      "stone_wall");
    }
    light(world, scenery_circle(80, 80, 3));
    run_seconds(world, 1);
    for (int i = 0; i < 5000; i++) {
        const double x = random_between(&seed, 50, 110);
        const double z = random_between(&seed, 50, 110);
        assert_true(level_at(world, x, z) <= fmax(1 - (hypot(x - 80, z - 80) - 9) / 16, 0));
    }
    assert_true(level_at(world, 80, 80) == 1);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_can_be_stepped_over_or_walked_under_hides_no_flames),
        cmocka_unit_test(turned_plates_shield_the_point_right_behind_them),
        cmocka_unit_test(it_follows_an_obstacle_that_comes_and_goes),
        cmocka_unit_test(the_way_out_and_the_way_in_follow_a_narrow_corridor),
        cmocka_unit_test(a_burning_building_is_a_danger_on_all_its_sides),
        cmocka_unit_test(it_crosses_from_one_deck_to_another_only_by_a_bridge),
        cmocka_unit_test(crowns_beside_a_house_count_for_the_ground),
        cmocka_unit_test(it_does_not_cross_a_cliff_and_the_way_out_does_not_lead_up_one),
        cmocka_unit_test(in_a_random_maze_it_gets_where_a_flood_fill_does),
        cmocka_unit_test(a_dense_maze_keeps_its_levels_within_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
