/* The rules alone, and the shapes that they make together. */
#include "flocking.h"

static const float along_z[3] = {0, 0, 1};

/* Two members side by side, half a radius apart, after a fifth of a second. */
static school pair_under(const tw_flock_def* def, const float second_heading[3]) {
    tw_world* world = make_world(0);
    const tw_id flock = add_flock(world, def);
    add_member(world, flock, (float[]){0, 0, 0}, along_z);
    add_member(world, flock, (float[]){0.5F, 0, 0}, second_heading);
    run_seconds(world, 0.2);
    const school pair = read_school(world, flock, 0);
    tw_world_destroy(world);
    return pair;
}

static double gap_of(school pair) {
    return distance_between(pair.members[0].position, pair.members[1].position);
}

TEST(without_rules_members_fly_straight) {
    const tw_flock_def def = aimless(0);
    const school pair = pair_under(&def, along_z);
    assert_near(gap_of(pair), 0.5, 1e-6);
    assert_near(pair.members[0].position[2], 0.8, 1e-5);
}

TEST(separation_parts_and_cohesion_draws) {
    tw_flock_def def = aimless(0);
    def.separation_weight = 1;
    assert_true(gap_of(pair_under(&def, along_z)) > 0.7);
    def = aimless(0);
    def.cohesion_weight = 1;
    assert_true(gap_of(pair_under(&def, along_z)) < 0.3);
}

TEST(a_lone_pair_keeps_its_distance) {
    for (uint32_t kind = 0; kind < 4; kind++) {
        tw_world* world = make_world(0);
        tw_flock_def def = flock_of(kind, 2);
        def.spawn_radius = 0.2F * def.neighbor_radius;
        def.home_weight = def.wander_weight = def.speed_variation = 0;
        const tw_id flock = add_flock(world, &def);
        run_seconds(world, 20);
        assert_true(gap_of(read_school(world, flock, 0)) > 0.2 * def.neighbor_radius);
        tw_world_destroy(world);
    }
}

TEST(alignment_brings_headings_together) {
    tw_flock_def def = aimless(0);
    def.alignment_weight = 1;
    const float apart[3] = {0, 0.6F, 0.8F};
    const school pair = pair_under(&def, apart);
    assert_near(distance_between(pair.members[0].heading, pair.members[1].heading),
                distance_between(along_z, apart) * exp(-def.turn_rate * 0.2), 0.02);
}

TEST(a_neighbor_outside_the_field_of_view_is_not_seen) {
    tw_flock_def def = aimless(0);
    def.cohesion_weight = 1;
    def.field_of_view = 2.5F;
    assert_near(gap_of(pair_under(&def, along_z)), 0.5, 1e-6);
    def.field_of_view = 4;
    assert_true(gap_of(pair_under(&def, along_z)) < 0.35);
}

/* Toward a fixed wish, the tangent of half the angle falls as exp(-turn_rate * time). */
TEST(home_turns_a_member_at_the_turn_rate_at_any_step_rate) {
    const uint32_t rates[] = {20, 60, 240};
    for (int i = 0; i < 3; i++) {
        tw_world* world = make_world_with(0, 1, rates[i], NULL);
        tw_flock_def def = aimless(0);
        def.home_weight = 1;
        def.home[0] = 10000;
        const tw_id flock = add_flock(world, &def);
        add_member(world, flock, (float[]){0, 0, 0}, along_z);
        run_seconds(world, 1);
        assert_near(acosf(member_of(world, flock, 1).heading[0]), 2 * atan(exp(-2)), 0.015);
        tw_world_destroy(world);
    }
}

TEST(home_pulls_only_beyond_its_radius_and_even_from_straight_behind) {
    tw_world* world = make_world(0);
    tw_flock_def def = aimless(0);
    def.home_weight = 1;
    def.home_radius = 8;
    const tw_id flock = add_flock(world, &def);
    add_member(world, flock, (float[]){0, 0, 0}, along_z);
    run_seconds(world, 1.9);
    assert_near(member_of(world, flock, 1).heading[2], 1, 0);
    run_seconds(world, 3);
    assert_true(member_of(world, flock, 1).heading[2] < -0.5);
    tw_world_destroy(world);
}

TEST(wander_bends_a_straight_flight) {
    tw_flock_def def = aimless(0);
    def.wander_weight = 1;
    assert_true(distance_between(pair_under(&def, along_z).members[0].heading, along_z) > 0.05);
}

TEST(a_low_turn_rate_makes_a_mill_that_lasts_and_widens_with_speed) {
    double spreads[2];
    for (int i = 0; i < 2; i++) {
        tw_world* world = make_world_with(0, 3, 30, NULL);
        tw_flock_def def = flock_of(TW_FLOCK_FREE, 3000);
        def.turn_rate = 1;
        def.speed = i ? 6 : 4;
        const tw_id flock = add_flock(world, &def);
        run_seconds(world, 30);
        for (int look = 0; look < 2; look++) {
            run_seconds(world, 10);
            const school all = read_school(world, flock, 0);
            assert_true(milling_of(all) > 0.8 && polarization_of(all) < 0.4);
            spreads[i] = spread_of(all);
        }
        tw_world_destroy(world);
    }
    assert_near(spreads[1] / spreads[0], 1.5, 0.25);
}

TEST(a_high_turn_rate_makes_a_school_that_lasts_and_away_from_home_outlasts_the_rate) {
    tw_world* world = make_world(0);
    tw_flock_def def = flock_of(TW_FLOCK_FREE, 1000);
    def.turn_rate = 8;
    def.spawn_radius = 2.5F;
    const tw_id flock = add_flock(world, &def);
    for (int look = 0; look < 5; look++) {
        run_seconds(world, look == 0 ? 25 : 10);
        const school all = read_school(world, flock, 0);
        assert_true(polarization_of(all) > 0.9 && milling_of(all) < 0.2);
        def.turn_rate = look < 2 ? 8 : 1;
        def.home_weight = look < 2 ? 1 : 0;
        assert_ok(tw_flock_set_def(world, flock, &def));
    }
    tw_world_destroy(world);
}

TEST(a_vortex_forms_from_any_start_with_the_shape_asked_for) {
    uint64_t seed = 2;
    for (int round = 0; round < 6; round++) {
        tw_world* world = make_world_with(0, round, round % 2 ? 30 : 60, NULL);
        tw_flock_def def = flock_of(TW_FLOCK_FREE, 1000);
        def.vortex_radius = random_between(&seed, 5, 9);
        def.vortex_height = random_between(&seed, 6, 20);
        def.vortex_thickness = random_between(&seed, 1, 3);
        def.vortex_direction = round % 2;
        def.turn_rate = round == 0 ? 0.2 : random_between(&seed, 1.5, 8);
        def.home[1] = 100;
        memcpy(def.vortex_axis, round < 3 ? (float[]){0, 1, 0} : (float[]){0.6F, 0, -0.8F}, sizeof def.vortex_axis);
        def.spawn_shape = round % 3 == 2 ? TW_SPAWN_SPHERE : TW_SPAWN_HOME;
        memcpy(def.spawn_sphere, (double[]){25, 110, 0}, sizeof def.spawn_sphere);
        def.spawn_radius = round % 3 == 1 ? 0 : 4;
        const tw_id flock = add_flock(world, &def);
        run_seconds(world, round % 3 == 2 ? 45 : 20);
        assert_is_vortex(read_school(world, flock, 0), &def);
        tw_world_destroy(world);
    }
}

TEST(a_flock_30_km_away_behaves_like_one_at_the_origin) {
    tw_flock_member members[2][300];
    for (int i = 0; i < 2; i++) {
        tw_world* world = make_world(0);
        tw_flock_def def = flock_of(TW_FLOCK_FISH, 300);
        def.home[0] = def.home[2] = 30000.0 * i;
        add_sphere(world, def.home[0] + 3, 0, def.home[2], 1);
        add_threat(world, def.home[0], 2, def.home[2] - 4, 3);
        const tw_id flock = add_flock(world, &def);
        run_seconds(world, 10);
        assert_ok(tw_flock_read_members(world, flock, def.home, 0, 300, members[i], sizeof members[0][0], NULL));
        tw_world_destroy(world);
    }
    assert_memory_equal(members[0], members[1], sizeof members[0]);
}

TEST(the_origin_follows_a_flock_so_that_slow_motion_stays_exact) {
    tw_world* world = make_world_with(0, 1, 10, NULL);
    tw_flock_def def = aimless(0);
    def.speed = 500;
    def.acceleration_time = 0;
    const tw_id flock = add_flock(world, &def);
    add_member(world, flock, (float[]){0, 0, 0}, along_z);
    run_seconds(world, 60);
    def.speed = 0.01F;
    assert_ok(tw_flock_set_def(world, flock, &def));
    run_seconds(world, 10);
    assert_near(info_of(world, flock).box[2], 30000.1, 1e-4);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_rules_members_fly_straight),
        cmocka_unit_test(separation_parts_and_cohesion_draws),
        cmocka_unit_test(a_lone_pair_keeps_its_distance),
        cmocka_unit_test(alignment_brings_headings_together),
        cmocka_unit_test(a_neighbor_outside_the_field_of_view_is_not_seen),
        cmocka_unit_test(home_turns_a_member_at_the_turn_rate_at_any_step_rate),
        cmocka_unit_test(home_pulls_only_beyond_its_radius_and_even_from_straight_behind),
        cmocka_unit_test(wander_bends_a_straight_flight),
        cmocka_unit_test(a_low_turn_rate_makes_a_mill_that_lasts_and_widens_with_speed),
        cmocka_unit_test(a_high_turn_rate_makes_a_school_that_lasts_and_away_from_home_outlasts_the_rate),
        cmocka_unit_test(a_vortex_forms_from_any_start_with_the_shape_asked_for),
        cmocka_unit_test(a_flock_30_km_away_behaves_like_one_at_the_origin),
        cmocka_unit_test(the_origin_follows_a_flock_so_that_slow_motion_stays_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
