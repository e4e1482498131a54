#include "fields.h"

TEST(the_level_falls_with_distance_and_the_way_out_leads_away) {
    const double cell_sizes[] = {0.5, 0.3, 2};
    for (int i = 0; i < 3; i++) {
        tw_world* world = make_yard(cell_sizes[i]);
        light(world, scenery_circle(63, 65, 0.5));
        run_seconds(world, 0.3);
        assert_true(level_at(world, 63, 65) == 1);
        uint64_t seed = 3;
        for (int probe = 0; probe < 500; probe++) {
            const double angle = random_between(&seed, 0, 2 * M_PI);
            const double distance = random_between(&seed, 4, 24);
            const tw_hazard_info sample = hazard_on(world, 0, 63 + distance * sin(angle), 65 + distance * cos(angle));
            assert_near(sample.level, fmax(1 - distance / 16, 0), 0.08);
            const double outward = sample.escape[0] * sin(angle) + sample.escape[1] * cos(angle);
            assert_true(sample.level == 0 || outward > (sample.level > 0.1 ? 0.8 : 0));
        }
        tw_world_destroy(world);
    }
}

TEST(a_wall_shields_the_spot_right_behind_it) {
    for (int offset = 0; offset < 4; offset++) {
        tw_world* world = make_yard(0.5);
        const double x = 62.25 + 0.5 * offset;
        scenery_wall(world, x, 20, x, 140);
        light(world, scenery_rect(x - 2, 78, x - 0.25, 82));
        run_seconds(world, 1);
        assert_true(level_at(world, x - 0.5, 80) == 1);
        assert_true(level_at(world, x + 0.5, 80) == 0);
        scenery_paint(world, scenery_rect(x - 0.25, 86, x + 0.25, 87), "dirt");
        run_seconds(world, 1);
        assert_near(level_at(world, x + 0.5, 80), 1 - 12.0 / 16, 0.2);
        tw_world_destroy(world);
    }
}

TEST(the_way_out_of_any_room_is_its_door) {
    uint64_t seed = 11;
    for (int room = 0; room < 300; room++) {
        tw_world* world = make_yard(0.5);
        const double x = random_between(&seed, 50, 82);
        const double z = random_between(&seed, 50, 82);
        const double turn = room % 2 ? room * M_PI / 4 : random_between(&seed, 0, 2 * M_PI);
        double corners[4][2];
        for (int i = 0; i < 4; i++) {
            corners[i][0] = x + 8 * sin(turn + i * M_PI / 2);
            corners[i][1] = z + 8 * cos(turn + i * M_PI / 2);
        }
        for (int i = 0; i < 4; i++) {
            scenery_wall(world, corners[i][0], corners[i][1], corners[(i + 1) % 4][0], corners[(i + 1) % 4][1]);
        }
        const double along = random_between(&seed, 0.2, 0.8);
        scenery_paint(world,
                      scenery_circle(corners[0][0] + along * (corners[1][0] - corners[0][0]),
                                     corners[0][1] + along * (corners[1][1] - corners[0][1]), 0.7),
                      "dirt");
        light(world, scenery_circle(x, z, 0.5));
        run_seconds(world, 1);
        for (int i = 0; i < 4; i++) {
            double point[2] = {x + 0.8 * (corners[i][0] - x), z + 0.8 * (corners[i][1] - z)};
            assert_true(level_at(world, point[0], point[1]) > 0.3);
            assert_true(flee(world, point) == 0);
            assert_true(hypot(point[0] - x, point[1] - z) > 6);
        }
        tw_world_destroy(world);
    }
}

TEST(the_way_out_of_a_house_leads_through_its_corridor) {
    uint64_t seed = 12;
    for (int house = 0; house < 200; house++) {
        tw_world* world = make_yard(0.5);
        const double x = 0.25 + 0.5 * floor(random_between(&seed, 100, 140));
        const double z = 0.25 + 0.5 * floor(random_between(&seed, 100, 140));
        scenery_room(world, x, z, x + 10, z + 12);
        scenery_wall(world, x, z + 5, x + 10, z + 5);
        scenery_wall(world, x, z + 7, x + 10, z + 7);
        for (int side = 0; side < 2; side++) {
            const double door = x + 0.25 + 0.5 * floor(random_between(&seed, 0, 18));
            scenery_paint(world, scenery_rect(door, z + 4.75 + 2 * side, door + 1, z + 5.25 + 2 * side), "dirt");
        }
        const double front = x + 10 * (house % 2);
        scenery_paint(world, scenery_rect(front - 0.25, z + 5.25, front + 0.25, z + 6.25), "dirt");
        light(world, scenery_circle(x + 1, z + 1, 0.4));
        run_seconds(world, 1);
        for (int start = 0; start < 6; start++) {
            double point[2] = {x + random_between(&seed, 4, 9.7), z + random_between(&seed, 0.3, 4.7)};
            assert_true(level_at(world, point[0], point[1]) > 0.1);
            assert_true(flee(world, point) == 0);
        }
        tw_world_destroy(world);
    }
}

TEST(the_way_out_of_a_horseshoe_of_flames_is_its_gap) {
    for (int i = 0; i < 12; i++) {
        tw_world* world = make_yard(0.5);
        tw_shape ring;
        tw_shape_ring(&ring, sizeof ring, 70 + i, 75, 10, 10, 1.5);
        light(world, ring);
        scenery_paint(world, scenery_circle(70 + i + 10 * sin(i), 75 + 10 * cos(i), 4), "dirt");
        run_seconds(world, 2);
        double point[2] = {70 + i - 5 * sin(i), 75 - 5 * cos(i)};
        assert_true(flee(world, point) == 0);
        tw_world_destroy(world);
    }
}

TEST(whoever_is_shut_in_goes_to_the_far_corner_and_stays) {
    tw_world* world = make_yard(0.5);
    scenery_room(world, 60.2, 60.2, 69.8, 69.8);
    light(world, scenery_circle(62, 62, 1));
    run_seconds(world, 1);
    double point[2] = {65, 63};
    assert_true(flee(world, point) > 0);
    assert_true(point[0] >= 68 && point[1] >= 68);
    tw_world_destroy(world);
}

TEST(the_nearest_flames_are_those_of_a_search_of_all) {
    tw_world* world = make_yard(0.5);
    uint64_t seed = 4;
    for (int i = 0; i < 12; i++) {
        light(world, scenery_circle(random_between(&seed, 5, 155), random_between(&seed, 5, 155), 1.5));
    }
    run_seconds(world, 1);
    static tw_fire_cell cells[1000];
    uint32_t count = 0;
    assert_ok(tw_fire_read_burning(world, NULL, 0, 1000, cells, sizeof *cells, &count));
    for (int probe = 0; probe < 300; probe++) {
        const double x = random_between(&seed, -40, 200);
        const double z = random_between(&seed, -40, 200);
        double nearest = INFINITY;
        for (uint32_t i = 0; i < count; i++) {
            nearest = fmin(nearest, hypot(cells[i].position[0] - x, cells[i].position[2] - z));
        }
        tw_hazard_flames flames;
        assert_ok(tw_hazard_find_flames(world, x, z, 0, nearest + 1, &flames, sizeof flames));
        assert_near(flames.distance, nearest, 0.71);
        assert_true(is_burning(world, flames.point));
        assert_int_equal(tw_hazard_find_flames(world, x, z, 0, nearest * 0.99, &flames, sizeof flames),
                         TW_ERROR_NO_MATCH);
    }
    tw_world_destroy(world);
}

TEST(the_way_to_the_flames_goes_in_by_the_door) {
    tw_world* world = make_yard(0.5);
    scenery_room(world, 60.7, 60.7, 67.2, 67.2);
    scenery_paint(world, scenery_rect(63, 66.5, 64, 68), "dirt");
    light(world, scenery_circle(63, 64, 0.6));
    run_seconds(world, 1);
    double point[2] = {59, 65};
    tw_hazard_flames flames = {.distance = 10};
    for (int step = 0; step < 200 && flames.distance > 1; step++) {
        assert_ok(tw_hazard_find_flames(world, point[0], point[1], 0, 30, &flames, sizeof flames));
        point[0] += 0.1 * flames.direction[0];
        point[1] += 0.1 * flames.direction[1];
        assert_false(is_wall(world, point));
    }
    assert_true(flames.distance <= 1);
    tw_world_destroy(world);
}

TEST(the_cost_grid_and_the_bulk_read_agree_with_single_points) {
    tw_world* world = make_yard(0.5);
    light(world, scenery_circle(64, 64, 3));
    run_seconds(world, 1);
    uint8_t costs[40][48];
    assert_ok(tw_hazard_read_costs(world, (double[]){40, 40}, 1.25, 40, 40, 0, costs[0], 48));
    for (int i = 0; i < 1600; i++) {
        const int row = i / 40;
        const float point[2] = {1.25F * (i % 40), 1.25F * row};
        tw_hazard_info sample;
        assert_ok(tw_hazard_sample(world, (double[]){40, 40}, point, 0, 1, 0, &sample, sizeof sample));
        assert_true(sample.level == level_at(world, 40 + point[0], 40 + point[1]));
        assert_near(costs[row][i % 40], 255 * sample.level, 0.51);
    }
    assert_int_equal(costs[19][19], 255);
    assert_int_equal(costs[0][0], 0);
    assert_refused(world, tw_hazard_read_costs(world, (double[]){0, 0}, 1, 1, 1, 3, costs[0], 0), TW_ERROR_ARGUMENT,
                   "layer");
    tw_world_destroy(world);
}

TEST(a_solid_floor_has_its_own_and_crowns_count_for_the_ground) {
    for (int is_solid = 0; is_solid < 2; is_solid++) {
        tw_world* world = make_yard(0.5);
        scenery_floor(world, 1, 4, is_solid);
        tw_shape shape = scenery_circle(64, 64, 2);
        shape.layer = 1;
        light(world, shape);
        run_seconds(world, 1);
        assert_true(hazard_on(world, 1, 64, 64).level == 1);
        assert_true(level_at(world, 64, 64) == !is_solid);
        tw_world_destroy(world);
    }
}

TEST(it_follows_its_definition_and_ends_with_the_fire) {
    tw_world* world = make_yard(0.5);
    light(world, scenery_circle(63, 65, 0.5));
    scenery_set(world, "hazard", 0, "range", 24);
    run_seconds(world, 1);
    assert_near(level_at(world, 81, 65), 0.25, 0.01);
    scenery_set(world, "hazard", 0, "enabled", 0);
    run_seconds(world, 1);
    assert_true(level_at(world, 63, 65) == 0);
    scenery_set(world, "hazard", 0, "enabled", 1);
    for (int step = 0; step < 200; step++) {
        run_steps(world, 1);
        assert_true(step < 30 || level_at(world, 63, 65) == 1);
    }
    assert_ok(tw_fire_put_out(world, 0));
    run_seconds(world, 1.5);
    assert_true(level_at(world, 63, 65) == 0);
    tw_world_destroy(world);
}

TEST(a_copy_reads_the_same_whatever_was_read_before) {
    tw_world* world = scenery_world(128, 0.5, "dry_grass");
    scenery_wall(world, 70, 50, 74, 80);
    scenery_wind(world, 3, 1, 0.4F);
    const tw_shape spark = scenery_circle(60, 64, 1);
    assert_ok(tw_fire_ignite(world, &spark, NULL, NULL));
    run_seconds(world, 3.1);
    tw_world* copy = copy_by_snapshot(world);
    static uint8_t costs[2][64 * 64];
    for (int step = 0; step < 100; step++) {
        run_steps(world, 1);
        run_steps(copy, 1);
        assert_ok(tw_hazard_read_costs(world, (double[]){0, 0}, 2, 64, 64, 0, costs[0], 0));
    }
    assert_ok(tw_hazard_read_costs(copy, (double[]){0, 0}, 2, 64, 64, 0, costs[1], 0));
    assert_memory_equal(costs[0], costs[1], sizeof costs[0]);
    assert_saves_and_rolls_back(world, 40);
    tw_world_destroy(copy);
    tw_world_destroy(world);
}

/* Ground without walls is measured in a quicker way of its own. */
TEST(a_wall_out_of_range_of_the_flames_changes_no_level) {
    for (uint64_t seed = 1; seed < 5; seed++) {
        tw_world* open = make_yard(0.5);
        tw_world* walled = make_yard(0.5);
        scenery_paint(walled, scenery_circle(35, 35, 1), "stone_wall");
        uint64_t draws = seed;
        for (int i = 0; i < 6; i++) {
            const double x = random_between(&draws, 60, 110);
            const tw_shape shape = scenery_circle(x, random_between(&draws, 60, 110), 0.5 + i / 2.0);
            light(open, shape);
            light(walled, shape);
        }
        run_seconds(open, 0.6);
        run_seconds(walled, 0.6);
        int felt = 0;
        for (int z = 45; z < 96; z++) {
            for (int x = 45; x < 96; x++) {
                assert_true(level_at(open, x, z) == level_at(walled, x, z));
                felt += level_at(open, x, z) > 0;
            }
        }
        assert_true(felt > 100);
        tw_world_destroy(open);
        tw_world_destroy(walled);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_level_falls_with_distance_and_the_way_out_leads_away),
        cmocka_unit_test(a_wall_shields_the_spot_right_behind_it),
        cmocka_unit_test(the_way_out_of_any_room_is_its_door),
        cmocka_unit_test(the_way_out_of_a_house_leads_through_its_corridor),
        cmocka_unit_test(the_way_out_of_a_horseshoe_of_flames_is_its_gap),
        cmocka_unit_test(whoever_is_shut_in_goes_to_the_far_corner_and_stays),
        cmocka_unit_test(the_nearest_flames_are_those_of_a_search_of_all),
        cmocka_unit_test(the_way_to_the_flames_goes_in_by_the_door),
        cmocka_unit_test(the_cost_grid_and_the_bulk_read_agree_with_single_points),
        cmocka_unit_test(a_solid_floor_has_its_own_and_crowns_count_for_the_ground),
        cmocka_unit_test(it_follows_its_definition_and_ends_with_the_fire),
        cmocka_unit_test(a_copy_reads_the_same_whatever_was_read_before),
        cmocka_unit_test(a_wall_out_of_range_of_the_flames_changes_no_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
