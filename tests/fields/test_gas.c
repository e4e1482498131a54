#include "fields.h"

typedef struct cloud {
    double center[2];
    double variance[2];
} cloud;

static cloud measure(const tw_world* world, tw_id gas) {
    static tw_gas_column columns[20000];
    uint32_t count = 0;
    assert_ok(tw_gas_read_columns(world, gas, 0, 0, 20000, columns, sizeof *columns, &count));
    cloud found = {0};
    for (int axis = 0; axis < 2; axis++) {
        double sums[3] = {0};
        for (uint32_t i = 0; i < count; i++) {
            const double depth = columns[i].density * columns[i].height;
            sums[0] += depth;
            sums[1] += depth * columns[i].position[2 * axis];
            sums[2] += depth * columns[i].position[2 * axis] * columns[i].position[2 * axis];
        }
        found.center[axis] = sums[1] / sums[0];
        found.variance[axis] = sums[2] / sums[0] - found.center[axis] * found.center[axis];
    }
    return found;
}

TEST(a_puff_spreads_and_fades_as_the_closed_form_says) {
    const uint32_t rates[] = {1, 10, 60, 144};
    for (int i = 0; i < 4; i++) {
        tw_world* world = make_world_with(0, 1, rates[i], NULL);
        const tw_id fog = make_fog(world, 1.5F, 5);
        emit(world, fog, -47, 17, 0, 1000);
        assert_near(totals_of(world, fog).amount, 8000, 0.01);
        run_seconds(world, 6);
        assert_near(totals_of(world, fog).amount / (8000 * pow(0.5, 6.0 / 5)), 1, 0.005);
        const cloud found = measure(world, fog);
        assert_near(found.center[0], -47, 0.05);
        assert_near(found.variance[0], 2 * 1.5 * 6, 0.5);
        assert_near(found.variance[1], 2 * 1.5 * 6, 0.5);
        tw_world_destroy(world);
    }
}

TEST(it_drifts_with_the_wind_in_every_direction) {
    for (int i = 0; i < 24; i++) {
        tw_world* world = make_world(100);
        const double speed = i % 3 == 0 ? 2 : i % 3 == 1 ? 7 : 25;
        const double wind[2] = {speed * sin(i * M_PI / 12), speed * cos(i * M_PI / 12)};
        scenery_wind(world, wind[0], wind[1], 0);
        const tw_id fog = make_fog(world, 1, 1e5F);
        emit(world, fog, 51, 51, 3, 1000);
        const double amount = totals_of(world, fog).amount;
        run_seconds(world, 10);
        const cloud found = measure(world, fog);
        const double lag = 0.3 + 0.25 * speed * (speed * 10 / 32 + 1); /* it may wait a period at each edge of a tile */
        assert_near(found.center[0] - 51, wind[0] * 10, lag);
        assert_near(found.center[1] - 51, wind[1] * 10, lag);
        assert_near(totals_of(world, fog).amount / amount, 1, 0.002);
        tw_world_destroy(world);
    }
}

TEST(a_steady_plume_shows_no_seam_between_tiles_in_any_step) {
    tw_world* world = make_world(200);
    scenery_wind(world, 5, 0, 0);
    const tw_gas_emitter_def vent = emitter_at(make_fog(world, 1, 20), 11, 47);
    assert_ok(tw_gas_emitter_create(world, &vent, NULL));
    run_seconds(world, 40);
    for (int step = 0; step < 15; step++) {
        run_steps(world, 1);
        for (int x = 25; x < 130; x += 2) {
            const double ratio = density_at(world, vent.gas, x + 2, 1, 47) / density_at(world, vent.gas, x, 1, 47);
            assert_true(ratio > 0.88 && ratio < 1);
        }
    }
    tw_world_destroy(world);
}

TEST(closed_walls_of_any_slant_hold_it_at_any_cell_size) {
    const double cell_sizes[] = {0.5, 0.2, 0.5, 0.7, 0.5, 3};
    uint64_t seed = 5;
    for (int i = 0; i < 36; i++) {
        tw_world* world = scenery_world(100, cell_sizes[i % 6], "dirt");
        const double x = random_between(&seed, 25, 70);
        const double z = random_between(&seed, 25, 70);
        const double turn = i < 12 ? M_PI / 4 : random_between(&seed, 0, 7);
        for (int side = 0; side < 4; side++) {
            const double from = turn + side * M_PI / 2;
            scenery_wall(world, x + 12 * sin(from), z + 12 * cos(from), x + 12 * cos(from), z - 12 * sin(from));
        }
        scenery_wind(world, random_between(&seed, -6, 6), random_between(&seed, -6, 6), 0.5F);
        const tw_id fog = make_fog(world, 5, 1e5F);
        emit(world, fog, x, z, 20, 10);
        const double amount = totals_of(world, fog).amount;
        run_seconds(world, 8);
        assert_near(totals_of(world, fog).amount / amount, 1, 0.001);
        for (int probe = 0; probe < 400; probe++) {
            const double along = random_between(&seed, -14, 14);
            const double across = 12 / sqrt(2) + 1.1 * cell_sizes[i % 6] + 0.4 + random_between(&seed, 0, 2);
            const double angle = turn + M_PI / 4 + probe * M_PI / 2;
            assert_true(density_at(world, fog, x + across * sin(angle) + along * cos(angle), 1,
                                   z + across * cos(angle) - along * sin(angle)) == 0);
        }
        tw_world_destroy(world);
    }
}

TEST(it_leaks_through_a_door_that_opens_later) {
    tw_world* world = scenery_world(100, 0.5, "dirt");
    scenery_room(world, 26.7, 26.7, 36.7, 36.7);
    const tw_id fog = make_fog(world, 2, 1e5F);
    emit(world, fog, 31, 31, 10, 1);
    run_seconds(world, 5);
    assert_true(density_at(world, fog, 36.2, 1, 31) > 0.5);
    assert_true(density_at(world, fog, 37.2, 1, 31) == 0);
    scenery_paint(world, scenery_rect(36, 30.5, 38, 31.5), "dirt");
    run_seconds(world, 5);
    assert_true(density_at(world, fog, 39, 1, 31) > 0.05);
    tw_world_destroy(world);
}

TEST(smoke_rises_over_a_wall_unless_a_roof_holds_it) {
    for (int has_roof = 0; has_roof < 2; has_roof++) {
        tw_world* world = scenery_world(100, 0.5, "dirt");
        scenery_set(world, "material", scenery_material(world, "stone_wall"), "height", 3);
        scenery_room(world, 40.2, 40.2, 49.8, 49.8);
        scenery_floor(world, 1, 3, true);
        tw_shape roof = scenery_rect(40, 40, 50, 50);
        roof.layer = 1;
        scenery_paint(world, roof, "dirt");
        assert_ok(has_roof ? TW_OK : tw_ground_paint(world, &roof, 0));
        scenery_wind(world, 3, 0, 0);
        emit(world, 0, 45, 45, 3, 10);
        run_seconds(world, 5);
        assert_int_equal(density_at(world, 0, 53, 5, 45) > 0.01, !has_roof);
        assert_true(density_at(world, 0, 53, 1, 45) == 0);
        assert_true(!has_roof || fabs(measure(world, 0).center[0] - 45) < 0.1);
        tw_world_destroy(world);
    }
}

TEST(it_follows_the_terrain_and_rises_as_told) {
    tw_world* world = make_world(100);
    assert_ok(tw_terrain_set(world, 2, 2, (float[]){30, 30, 30, 30}, 0));
    const tw_id fog = make_fog(world, 0, 1e5F);
    scenery_set(world, "gas", fog, "rise", 2);
    scenery_set(world, "gas", fog, "lift", 1);
    emit(world, fog, 51, 51, 0, 1);
    assert_near(density_at(world, fog, 51, 31, 51), 1, 1e-6);
    run_seconds(world, 4);
    const float points[] = {0, 33.9F, 0, 0, 34.1F, 0, 0, 39.9F, 0, 0, 40.1F, 0};
    float densities[4];
    assert_ok(tw_gas_sample(world, fog, (double[]){51, 0, 51}, points, 0, 4, densities));
    for (int i = 0; i < 4; i++) {
        assert_near(densities[i], i == 1 || i == 2 ? 2.0 / 6 : 0, 1e-3);
    }
    tw_world_destroy(world);
}

TEST(an_emitter_lets_out_its_rate_for_its_duration) {
    tw_world* world = make_world(100);
    tw_gas_emitter_def def = emitter_at(make_fog(world, 0.5F, 1e5F), 40, 40);
    def.duration = 3.1F;
    tw_id emitter = 0;
    for (int i = 0; i < 5; i++) {
        def.radius = i;
        assert_ok(tw_gas_emitter_create(world, &def, &emitter));
    }
    run_seconds(world, 4);
    assert_near(totals_of(world, def.gas).amount, 5 * 20 * 3.1, 0.3);
    assert_refused(world, tw_gas_emitter_destroy(world, emitter), TW_ERROR_NOT_FOUND, "gas_emitter");
    assert_ok(tw_gas_emitter_create(world, &def, &emitter));
    assert_ok(tw_gas_destroy(world, def.gas));
    assert_refused(world, tw_gas_emitter_destroy(world, emitter), TW_ERROR_NOT_FOUND, "gas_emitter");
    tw_world_destroy(world);
}

TEST(an_emitter_and_its_gas_can_change_while_they_run) {
    tw_world* world = make_world(100);
    tw_gas_emitter_def vent = emitter_at(0, 21, 21);
    tw_id emitter = 0;
    assert_ok(tw_gas_emitter_create(world, &vent, &emitter));
    run_seconds(world, 2);
    vent.rate *= 2;
    assert_ok(tw_gas_emitter_set_def(world, emitter, &vent));
    assert_ok(tw_gas_emitter_move(world, emitter, 81, 21));
    assert_refused(world, tw_gas_emitter_move(world, emitter, NAN, 21), TW_ERROR_ARGUMENT, "x");
    assert_refused(world, tw_gas_destroy(world, 0), TW_ERROR_STATE, "built in");
    tw_gas_def smoke;
    assert_ok(tw_gas_get_def(world, 0, &smoke, sizeof smoke));
    smoke.half_life = 0.2F;
    assert_ok(tw_gas_set_def(world, 0, &smoke));
    run_seconds(world, 4);
    assert_near(measure(world, 0).center[0], 81, 0.1);
    assert_true(density_at(world, 0, 21, 1, 21) == 0);
    assert_ok(tw_gas_clear(world, 0));
    assert_int_equal(totals_of(world, 0).tiles, 0);
    tw_world_destroy(world);
}

static void compare_with_marching(tw_world* world, double tolerance) {
    scenery_wind(world, 2, 1, 0.5F);
    const tw_id fog = make_fog(world, 1, 20);
    emit(world, fog, 60, 40, 12, 0.2F);
    emit(world, 0, 30, 60, 15, 0.6F);
    run_seconds(world, 3);
    uint64_t seed = 9;
    int dimmed = 0;
    for (int i = 0; i < 150; i++) {
        double ends[2][3];
        for (int j = 0; j < 6; j++) {
            ends[j / 3][j % 3] = j % 3 == 1 ? random_between(&seed, 0, 8) : random_between(&seed, -10, 100);
        }
        ends[0][i % 3] = i % 5 == 0 && i % 3 != 1 ? 64 - 1e-9 * (i % 4) : ends[0][i % 3]; /* on a tile's edge */
        ends[1][i % 3] = i % 2 ? ends[0][i % 3] : ends[1][i % 3];
        const double span[3] = {ends[1][0] - ends[0][0], ends[1][1] - ends[0][1], ends[1][2] - ends[0][2]};
        double depth = 0;
        for (int j = 0; j < 2000; j++) {
            const double t = (j + 0.5) / 2000;
            const double p[3] = {ends[0][0] + span[0] * t, ends[0][1] + span[1] * t, ends[0][2] + span[2] * t};
            depth += density_at(world, 0, p[0], p[1], p[2]) + density_at(world, fog, p[0], p[1], p[2]);
        }
        const double expected = exp(-0.3 * depth / 2000 * hypot(hypot(span[0], span[1]), span[2]));
        float transmittance = -1;
        assert_ok(tw_gas_get_transmittance(world, ends[0], ends[1], &transmittance));
        assert_near(transmittance, expected, tolerance);
        dimmed += expected < 0.8;
    }
    assert_true(dimmed > 30);
    tw_world_destroy(world);
}

TEST(transmittance_agrees_with_marching_along_the_ray) {
    compare_with_marching(make_world(100), 0.01);
    tw_world* uneven = make_world(100);
    assert_ok(tw_terrain_set(uneven, 2, 2, (float[]){-1, -2, -0.5F, -1.5F}, 0));
    scenery_wall(uneven, 2, 34, 2, 90);
    compare_with_marching(uneven, 0.01);
}

TEST(a_map_holds_all_of_it) {
    tw_world* world = make_world(100);
    emit(world, 0, 33, 30, 5, 1);
    run_seconds(world, 2);
    static float depths[128][130];
    assert_ok(tw_gas_read_depths(world, 0, (double[]){0.25, 0.25}, 0.5, 128, 128, depths[0], sizeof depths[0]));
    double amount = 0;
    for (int i = 0; i < 128 * 128; i++) {
        amount += depths[i / 128][i % 128] * 0.25;
    }
    assert_near(amount / totals_of(world, 0).amount, 1, 0.05);
    tw_world_destroy(world);
}

TEST(fire_gives_smoke_that_takes_no_memory_once_it_is_gone) {
    tw_world* world = scenery_world(100, 0.5, "dirt");
    const tw_shape patch = scenery_circle(30, 50, 6);
    scenery_paint(world, patch, "brush");
    scenery_wind(world, 4, 0, 0);
    assert_ok(tw_fire_ignite(world, &patch, NULL, NULL));
    run_seconds(world, 5);
    assert_true(density_at(world, 0, 42, 2, 50) > 0.1);
    assert_true(density_at(world, 0, 16, 2, 50) < 0.001);
    run_seconds(world, 150);
    assert_int_equal(totals_of(world, 0).tiles, 0);
    tw_world_destroy(world);
}

TEST(bad_calls_are_refused) {
    tw_world* world = make_world(100);
    tw_gas_puff puff = puff_at(0, NAN, 0, 1, 1);
    assert_refused(world, tw_gas_emit(world, &puff), TW_ERROR_ARGUMENT, "point");
    puff = puff_at(12345, 0, 0, 1, 1);
    assert_refused(world, tw_gas_emit(world, &puff), TW_ERROR_NOT_FOUND, "gas");
    assert_refused(world, tw_gas_destroy(world, tw_id_from_name("smoke")), TW_ERROR_STATE, "built in");
    float depth = 0;
    assert_refused(world, tw_gas_read_depths(world, 0, (double[]){0, 0}, 0, 1, 1, &depth, 0), TW_ERROR_ARGUMENT,
                   "spacing");
    assert_refused(world, tw_gas_read_depths(world, 0, (double[]){0, 0}, 1, 0, 1, &depth, 0), TW_ERROR_ARGUMENT,
                   "16384");
    assert_refused(world, tw_gas_get_density(world, 0, (double[]){0, INFINITY, 0}, &depth), TW_ERROR_ARGUMENT,
                   "position");
    tw_world_destroy(world);
}

TEST(extreme_settings_stay_finite_and_can_be_saved) {
    tw_world* world = make_world(100);
    scenery_room(world, 20, 20, 30, 30);
    scenery_wind(world, 100, -100, 1);
    const tw_id fog = make_fog(world, 50, 1e5F);
    scenery_set(world, "gas", fog, "wind_response", 2);
    scenery_set(world, "gas", fog, "rise", -20);
    tw_gas_emitter_def def = emitter_at(fog, 25, 25);
    def.rate = 1e6F;
    assert_ok(tw_gas_emitter_create(world, &def, NULL));
    emit(world, 0, 1e5, -1e5, 30, 1000);
    run_seconds(world, 2);
    assert_near(totals_of(world, fog).amount / 2e6, 1, 0.01);
    assert_saves_and_rolls_back(world, 30);
    tw_world_destroy(world);
}

static void blow_about(tw_world* world) {
    const tw_shape wall = scenery_rect(30, 20, 31, 40);
    const tw_gas_puff puff = puff_at(0, 30, 30, 6, 5);
    const tw_gas_emitter_def vent = emitter_at(0, 62, 30);
    tw_gas_emit(world, &puff);
    tw_gas_emitter_create(world, &vent, NULL);
    for (int step = 0; step < 24; step++) {
        tw_ground_paint(world, &wall, step < 12 ? tw_id_from_name("stone_wall") : 0);
        tw_checkpoint_save(world, 1);
        assert_true(tw_world_step(world) >= 0);
    }
}

TEST(it_survives_running_out_of_memory) {
    assert_survives_any_refusal(100, blow_about);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_puff_spreads_and_fades_as_the_closed_form_says),
        cmocka_unit_test(it_drifts_with_the_wind_in_every_direction),
        cmocka_unit_test(a_steady_plume_shows_no_seam_between_tiles_in_any_step),
        cmocka_unit_test(closed_walls_of_any_slant_hold_it_at_any_cell_size),
        cmocka_unit_test(it_leaks_through_a_door_that_opens_later),
        cmocka_unit_test(smoke_rises_over_a_wall_unless_a_roof_holds_it),
        cmocka_unit_test(it_follows_the_terrain_and_rises_as_told),
        cmocka_unit_test(an_emitter_lets_out_its_rate_for_its_duration),
        cmocka_unit_test(an_emitter_and_its_gas_can_change_while_they_run),
        cmocka_unit_test(transmittance_agrees_with_marching_along_the_ray),
        cmocka_unit_test(a_map_holds_all_of_it),
        cmocka_unit_test(fire_gives_smoke_that_takes_no_memory_once_it_is_gone),
        cmocka_unit_test(bad_calls_are_refused),
        cmocka_unit_test(extreme_settings_stay_finite_and_can_be_saved),
        cmocka_unit_test(it_survives_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
