/* Bounds, obstacles, walls and terrain, and what each kind makes of them. */
#include "flocking.h"
#include "space/objects/solid.h"

static float hills(float x, float z) {
    return 5 * sinf(x / 9) * cosf(z / 13);
}

static float height_under(const tw_world* world, const tw_flock_member* member) {
    float height = 0;
    assert_ok(tw_terrain_get_height(world, member->position[0], member->position[2], &height));
    return height;
}

TEST(a_member_turns_away_from_bounds_smoothly_without_touching_them) {
    tw_world* world = make_world(0);
    tw_flock_def def = aimless(0);
    memcpy(def.bounds, (double[]){-10, -10, -10, 10, 10, 10}, sizeof def.bounds);
    const tw_id flock = add_flock(world, &def);
    add_member(world, flock, (float[]){0, 0, 0}, (float[]){1, 0, 0});
    add_member(world, flock, (float[]){0, 0, 0}, (float[]){0, -1, 0});
    assert_ok(tw_flock_spawn_members(world, flock, 30, NULL));
    for (int step = 0; step < 1200; step++) {
        const school before = read_school(world, flock, 0);
        run_steps(world, 1);
        const school after = read_school(world, flock, 1);
        assert_within(after, (double[]){-9.999, -9.999, -9.999, 9.999, 9.999, 9.999});
        for (uint32_t i = 0; i < after.count; i++) {
            assert_true(distance_between(before.members[i].heading, after.members[i].heading) < 0.2);
        }
    }
    tw_world_destroy(world);
}

TEST(bounds_hold_at_any_speed_and_when_they_move_and_the_box_is_tight) {
    tw_world* world = make_world_with(0, 1, 10, NULL);
    tw_flock_def def = flock_of(TW_FLOCK_FREE, 301);
    const tw_id flock = add_flock(world, &def);
    uint64_t seed = 4;
    for (int round = 0; round < 60; round++) {
        def.speed = random_between(&seed, 1, 200);
        for (int axis = 0; axis < 3; axis++) {
            def.bounds[axis] = random_between(&seed, -20, 20);
            def.bounds[3 + axis] = def.bounds[axis] + (round % 7 == axis ? 0 : random_between(&seed, 0, 20));
        }
        assert_ok(tw_flock_set_def(world, flock, &def));
        run_steps(world, 1 + round % 3);
        const school all = read_school(world, flock, 0);
        assert_within(all, def.bounds);
        double box[6] = {1e9, 1e9, 1e9, -1e9, -1e9, -1e9};
        for (uint32_t i = 0; i < all.count * 3; i++) {
            box[i % 3] = fmin(box[i % 3], all.members[i / 3].position[i % 3]);
            box[3 + i % 3] = fmax(box[3 + i % 3], all.members[i / 3].position[i % 3]);
        }
        for (int k = 0; k < 6; k++) {
            assert_near(info_of(world, flock).box[k], box[k], 1e-5);
        }
    }
    tw_world_destroy(world);
}

static double gap_between(const tw_world* world, tw_id obstacle, const tw_flock_member* member) {
    tw_obstacle_def def;
    tw__vec3 normal;
    assert_ok(tw_obstacle_get_def(world, obstacle, &def, sizeof def));
    const tw__solid solid = tw__obstacle_solid(&def, obstacle);
    return tw__solid_distance(&solid, (double[]){member->position[0], member->position[1], member->position[2]},
                              &normal);
}

TEST(a_member_swerves_early_from_each_shape_and_speeds_up_beside_it) {
    for (uint32_t kind = 0; kind < 3; kind++) {
        tw_world* world = make_world(0);
        tw_obstacle_def rock;
        tw_id obstacle = 0;
        assert_ok(tw_obstacle_def_init(&rock, sizeof rock));
        rock.kind = kind;
        rock.position[2] = 10;
        memcpy(rock.half_size, (float[]){kind == TW_OBSTACLE_BOX, 2, kind == TW_OBSTACLE_BOX}, sizeof rock.half_size);
        assert_ok(tw_obstacle_create(world, &rock, &obstacle));
        const tw_flock_def def = aimless(0);
        const tw_id flock = add_flock(world, &def);
        add_member(world, flock, (float[]){0, 0, 0}, (float[]){0, 0, 1});
        double fastest = 0;
        for (int step = 0; step < 360; step++) {
            run_steps(world, 1);
            const tw_flock_member member = member_of(world, flock, 1);
            assert_true(gap_between(world, obstacle, &member) > 0.1);
            fastest = fmax(fastest, member.speed);
        }
        assert_true(fastest > 4.1);
        assert_near(member_of(world, flock, 1).speed, 4, 0.01);
        tw_world_destroy(world);
    }
}

static tw_id add_random_obstacle(tw_world* world, uint64_t* seed, uint32_t kind) {
    tw_obstacle_def def;
    tw_id id = 0;
    assert_ok(tw_obstacle_def_init(&def, sizeof def));
    def.kind = kind;
    def.radius = random_between(seed, 0.2, 3);
    for (int axis = 0; axis < 3; axis++) {
        def.position[axis] = random_between(seed, -6, 6) + (axis == 1 ? 0 : 30);
        def.half_size[axis] = random_between(seed, 0.05, 3);
        def.velocity[axis] = random_between(seed, -3, 3);
        def.rotation[axis] = random_between(seed, -1, 1);
    }
    assert_ok(tw_obstacle_create(world, &def, &id));
    return id;
}

TEST(no_member_is_ever_in_moving_overlapping_obstacles_the_terrain_or_out_of_bounds) {
    uint64_t seed = 11;
    for (uint32_t round = 0; round < 12; round++) {
        tw_world* world = make_world_with(60, round, 20, NULL);
        shape_terrain(world, hills);
        tw_id obstacles[9];
        for (uint32_t i = 0; i < 9; i++) {
            obstacles[i] = add_random_obstacle(world, &seed, i % 3);
        }
        tw_flock_def def = flock_of(round % 4, 150);
        def.speed = random_between(&seed, 2, 40);
        def.home[0] = def.home[2] = 30;
        memcpy(def.bounds, (double[]){22, -6, 22, 38, 8, 38}, sizeof def.bounds);
        const tw_id flock = add_flock(world, &def);
        for (int step = 0; step < 50; step++) {
            const school all = read_school(world, flock, 0);
            assert_within(all, def.bounds);
            for (uint32_t i = 0; i < all.count * 9; i++) {
                tw_flock_member body = all.members[i / 9];
                body.position[1] += def.kind == TW_FLOCK_HERD ? random_between(&seed, def.step_height, def.height) : 0;
                assert_true(gap_between(world, obstacles[i % 9], &body) > -1e-5);
                assert_true(all.members[i / 9].position[1] > height_under(world, &all.members[i / 9]) - 1e-4);
            }
            run_steps(world, 1);
        }
        tw_world_destroy(world);
    }
}

TEST(a_fast_member_cannot_jump_a_thin_box_unless_masks_differ) {
    for (uint32_t mask = 1; mask <= 2; mask++) {
        tw_world* world = make_world_with(0, 1, 10, NULL);
        tw_obstacle_def pane;
        assert_ok(tw_obstacle_def_init(&pane, sizeof pane));
        pane.kind = TW_OBSTACLE_BOX;
        pane.position[0] = 10;
        memcpy(pane.half_size, (float[]){0.01F, 1000, 1000}, sizeof pane.half_size);
        assert_ok(tw_obstacle_create(world, &pane, NULL));
        tw_flock_def def = flock_of(TW_FLOCK_FREE, 200);
        def.speed = 50;
        def.turn_rate = 0.1F;
        def.mask = mask;
        const tw_id flock = add_flock(world, &def);
        run_seconds(world, 3);
        assert_true((info_of(world, flock).box[3] < 10) == (mask == 1));
        tw_world_destroy(world);
    }
}

/* The wall is of single cells that touch only at their corners, and home is behind it. */
TEST(a_wall_stops_herds_and_low_fliers_and_is_cleared_by_high_ones) {
    for (int round = 0; round < 3; round++) {
        tw_world* world = make_world_with(60, 1, 20, NULL);
        const tw_id wall = add_material(world, false, 4);
        for (int k = 0; k < 120; k++) {
            paint_rect(world, wall, k * 0.5, k * 0.5, k * 0.5 + 0.5, k * 0.5 + 0.5);
        }
        tw_flock_def def = flock_of(round == 0 ? TW_FLOCK_HERD : TW_FLOCK_FREE, 100);
        def.speed = def.graze_speed = 15;
        def.home_weight = 50;
        def.home_radius = 0;
        memcpy(def.home, (double[]){45, 1, 15}, sizeof def.home);
        memcpy(def.bounds, (double[]){1, 0, 1, 59, round < 2 ? 3.9 : 10, 59}, sizeof def.bounds);
        spawn_in_box(&def, (double[]){15, 0, 30, 25, 3, 40});
        const tw_id flock = add_flock(world, &def);
        run_seconds(world, 10);
        const school all = read_school(world, flock, 0);
        uint32_t across = 0;
        for (uint32_t i = 0; i < all.count; i++) {
            across += floorf(all.members[i].position[0] * 2) >= floorf(all.members[i].position[2] * 2);
        }
        assert_true(round < 2 ? across == 0 : across > 80);
        tw_world_destroy(world);
    }
}

TEST(a_wall_built_over_members_puts_them_beside_it) {
    tw_world* world = make_world(60);
    tw_flock_def def = flock_of(TW_FLOCK_HERD, 200);
    def.home[0] = def.home[2] = 30;
    const tw_id flock = add_flock(world, &def);
    paint_rect(world, add_material(world, false, 2), 26, 0, 34, 60);
    run_steps(world, 1);
    const school all = read_school(world, flock, 0);
    for (uint32_t i = 0; i < all.count; i++) {
        assert_true(fabsf(all.members[i].position[0] - 30) >= 4);
    }
    tw_world_destroy(world);
}

TEST(fish_stay_between_the_bed_and_the_surface_with_limited_pitch) {
    tw_world* world = make_world_with(100, 1, 30, NULL);
    shape_terrain(world, hills);
    flood(world, 1);
    tw_flock_def def = flock_of(TW_FLOCK_FISH, 300);
    memcpy(def.home, (double[]){42, -2, 80}, sizeof def.home);
    def.home_radius = 30;
    const tw_id flock = add_flock(world, &def);
    add_threat(world, 42, -2, 80, 14);
    for (int look = 0; look < 200; look++) {
        run_steps(world, 3);
        const school all = read_school(world, flock, 0);
        for (const tw_flock_member* one = all.members; one < all.members + all.count; one++) {
            assert_true(one->position[1] <= 1 + 1e-5 && one->position[1] >= height_under(world, one) - 1e-4);
            assert_true(fabsf(asinf(one->heading[1])) <= def.max_pitch + 1e-5);
        }
    }
    tw_world_destroy(world);
}

TEST(birds_hold_their_band_over_hills) {
    tw_world* world = make_world_with(300, 1, 30, NULL);
    shape_terrain(world, hills);
    tw_flock_def def = flock_of(TW_FLOCK_BIRD, 300);
    def.home[0] = def.home[2] = 150;
    def.altitude[0] = 25;
    def.altitude[1] = 50;
    const tw_id flock = add_flock(world, &def);
    run_seconds(world, 10);
    for (int look = 0; look < 60; look++) {
        run_seconds(world, 0.5);
        const school all = read_school(world, flock, 0);
        for (uint32_t i = 0; i < all.count; i++) {
            assert_near(all.members[i].position[1] - height_under(world, &all.members[i]), 37.5, 12.5 + 2);
        }
    }
    tw_world_destroy(world);
}

/* A lake toward the least x, and a cliff toward the greatest. */
static float shore_and_cliff(float x, float z) {
    (void)z;
    return (x - 20) * 0.1F + fmaxf(x - 70, 0) * 2;
}

TEST(a_herd_walks_on_the_terrain_and_keeps_off_water_and_cliffs_even_in_panic) {
    tw_world* world = make_world_with(100, 1, 30, NULL);
    shape_terrain(world, shore_and_cliff);
    flood(world, 0);
    paint_rect(world, add_material(world, true, 0), 0, 70, 100, 74);
    tw_flock_def def = flock_of(TW_FLOCK_HERD, 150);
    def.home[0] = def.home[2] = 45;
    const tw_id flock = add_flock(world, &def);
    add_threat(world, 45, 2, 45, 80);
    for (int look = 0; look < 150; look++) {
        run_steps(world, 4);
        const school all = read_school(world, flock, 0);
        assert_within(all, (double[]){20, -1, 0, 70, 100, 70});
        for (uint32_t i = 0; i < all.count; i++) {
            assert_near(all.members[i].position[1], height_under(world, &all.members[i]), 1e-4);
            assert_near(all.members[i].heading[1], 0.1 * all.members[i].heading[0], 1e-3);
        }
    }
    const school all = read_school(world, flock, 0);
    double fled = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        fled += distance_between(all.members[i].position, (float[]){45, 2, 45}) / all.count;
    }
    assert_true(fled > 25);
    tw_world_destroy(world);
}

static double mean_speed(school all) {
    double sum = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        sum += all.members[i].speed;
    }
    return sum / all.count;
}

TEST(a_herd_grazes_bolts_and_grazes_again) {
    tw_world* world = make_world_with(400, 1, 30, NULL);
    tw_flock_def def = flock_of(TW_FLOCK_HERD, 100);
    def.home[0] = def.home[2] = 200;
    const tw_id flock = add_flock(world, &def);
    run_seconds(world, 10);
    assert_near(mean_speed(read_school(world, flock, 0)), def.graze_speed, 0.05);
    const tw_id wolf = add_threat(world, 190, 0, 200, 40);
    run_seconds(world, 2);
    assert_true(mean_speed(read_school(world, flock, 0)) > 1.8 * def.speed);
    assert_ok(tw_threat_destroy(world, wolf));
    run_seconds(world, 35);
    assert_near(mean_speed(read_school(world, flock, 0)), def.graze_speed, 0.05);
    tw_world_destroy(world);
}

TEST(a_herd_that_starts_in_painted_water_wades_ashore) {
    tw_world* world = make_world_with(60, 1, 30, NULL);
    paint_rect(world, add_material(world, true, 0), 0, 0, 30, 60);
    tw_flock_def def = flock_of(TW_FLOCK_HERD, 40);
    memcpy(def.home, (double[]){12, 0, 30}, sizeof def.home);
    def.spawn_radius = 4;
    const tw_id flock = add_flock(world, &def);
    run_seconds(world, 12);
    assert_true(info_of(world, flock).box[0] >= 30);
    tw_world_destroy(world);
}

TEST(a_herd_that_the_water_rises_over_walks_out) {
    tw_world* world = make_world_with(100, 1, 30, NULL);
    shape_terrain(world, shore_and_cliff);
    tw_flock_def def = flock_of(TW_FLOCK_HERD, 50);
    def.home[0] = def.home[2] = 25;
    const tw_id flock = add_flock(world, &def);
    flood(world, 2);
    run_seconds(world, 20);
    assert_true(info_of(world, flock).box[0] >= 40);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_member_turns_away_from_bounds_smoothly_without_touching_them),
        cmocka_unit_test(bounds_hold_at_any_speed_and_when_they_move_and_the_box_is_tight),
        cmocka_unit_test(a_member_swerves_early_from_each_shape_and_speeds_up_beside_it),
        cmocka_unit_test(no_member_is_ever_in_moving_overlapping_obstacles_the_terrain_or_out_of_bounds),
        cmocka_unit_test(a_fast_member_cannot_jump_a_thin_box_unless_masks_differ),
        cmocka_unit_test(a_wall_stops_herds_and_low_fliers_and_is_cleared_by_high_ones),
        cmocka_unit_test(a_wall_built_over_members_puts_them_beside_it),
        cmocka_unit_test(fish_stay_between_the_bed_and_the_surface_with_limited_pitch),
        cmocka_unit_test(birds_hold_their_band_over_hills),
        cmocka_unit_test(a_herd_walks_on_the_terrain_and_keeps_off_water_and_cliffs_even_in_panic),
        cmocka_unit_test(a_herd_grazes_bolts_and_grazes_again),
        cmocka_unit_test(a_herd_that_starts_in_painted_water_wades_ashore),
        cmocka_unit_test(a_herd_that_the_water_rises_over_walks_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
