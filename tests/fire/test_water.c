/* Dousing, moisture, rain, roofs, the water level and regrowth. */
#include "fire/field.h"

TEST(a_doused_cell_cools_with_its_fuel_and_burns_again_once_dry) {
    tw_world* world = make_field(20, plain_fuel(1, 8));
    light(world, rect(0, 0, 20, 20));
    run_seconds(world, 2);
    douse(world, rect(0, 0, 20, 20), 20);
    tw_fire_cell cell = cell_at(world, 5, 5);
    assert_true(cell.state == TW_CELL_COOLING && cell.wetness == 1 && cell.flame == 0 && cell.smoke > 0);
    assert_near(cell.fuel, 0.75, 0.005);
    run_steps(world, 1);
    assert_int_equal(count_events(world, TW_FIRE_EVENT_EXTINGUISHED, NULL), 1600);
    assert_int_equal(count_events(world, TW_FIRE_EVENT_ENDED, NULL), 1);

    run_seconds(world, 19);
    light(world, point(5, 5));
    assert_int_equal(cell_at(world, 5, 5).state, TW_CELL_COOLING);
    run_seconds(world, 1.1);
    cell = cell_at(world, 5, 5);
    assert_true(cell.state == TW_CELL_IDLE && cell.wetness == 0 && cell.heat == 0);

    light(world, point(5.25, 5.25));
    run_seconds(world, 6.1);
    assert_int_equal(cell_at(world, 5.25, 5.25).state, TW_CELL_BURNT);
    assert_near(cell_at(world, 10.25, 5.25).ignited_at - cell_at(world, 5.25, 5.25).ignited_at, 5 / 0.85, 0.1);
    tw_world_destroy(world);
}

TEST(a_wet_strip_holds_until_it_dries) {
    tw_world* world = make_field(40, plain_fuel(1, 100));
    douse(world, rect(20, 0, 20.5, 40), 15);
    light(world, point(15.25, 20.25));
    run_seconds(world, 17);
    assert_near(cell_at(world, 20.25, 20.25).ignited_at, 15.5, 0.1);
    assert_near(cell_at(world, 21.25, 20.25).ignited_at, 16.5, 0.1);
    tw_world_destroy(world);
}

TEST(a_wet_strip_that_outlasts_the_flames_stops_the_fire) {
    tw_world* world = make_field(30, plain_fuel(3, 2));
    blow(world, 5, 1, 0.5F);
    douse(world, rect(20, 0, 20.5, 30), 120);
    light(world, point(10, 15));
    burn_out(world, 110);
    assert_int_equal(burned_in(world, 0, 20, 0, 30, 30), 0);
    tw_world_destroy(world);
}

TEST(dousing_all_flames_leaves_no_front_behind) {
    for (int wind = 0; wind <= 8; wind += 2) {
        tw_world* world = make_field(120, plain_fuel(1.5F, 60));
        blow(world, wind * 0.8, wind * 0.6, 0);
        light(world, point(30, 30));
        run_seconds(world, 6);
        const scar burned = scar_of(world);
        for (uint32_t i = 0; i < burned.count; i++) {
            douse(world, point(burned.cells[i].position[0], burned.cells[i].position[2]), 0);
        }
        light(world, point(119, 1));
        run_seconds(world, 3);
        assert_int_equal(burned_in(world, 0, 0, 0, 100, 120), burned.count);
        free(burned.cells);
        tw_world_destroy(world);
    }
}

TEST(dousing_a_whole_large_map_takes_little_memory) {
    tw_world* world = make_world(4096);
    douse(world, rect(0, 0, 4096, 4096), 60);
    assert_true(stats_of(world).bytes_in_use < 1 << 20);
    assert_int_equal(cell_at(world, 4000, 17).state, TW_CELL_COOLING);
    tw_world_destroy(world);
}

TEST(moisture_slows_fire) {
    tw_material_def fuel = plain_fuel(2, 6);
    fuel.moisture = 0.5F;
    tw_world* world = make_field(40, fuel);
    set_setting(world, "moisture", 0.2);
    light(world, point(20.25, 20.25));
    run_seconds(world, 11);
    assert_near(cell_at(world, 28.25, 20.25).ignited_at, 10, 0.1);
    set_setting(world, "moisture", 1);
    const uint64_t ignitions = fire_stats(world).ignitions;
    burn_out(world, 7);
    assert_int_equal(fire_stats(world).ignitions, ignitions);
    tw_world_destroy(world);
}

TEST(rain_slows_fire) {
    tw_world* world = make_field(60, plain_fuel(1, 6));
    set_setting(world, "rain", 1);
    light(world, point(30.25, 30.25));
    run_seconds(world, 15);
    /* The speed falls evenly to 0 over 30 s, so the front is at t - t * t / 60. */
    assert_near(cell_at(world, 40.25, 30.25).ignited_at, 30 - sqrt(300), 0.3);
    assert_near(fire_stats(world).soak, 0.5, 0.001);
    assert_near(cell_at(world, 1, 1).wetness, 0.5, 0.001);
    tw_world_destroy(world);
}

TEST(rain_ends_the_fiercest_fire_in_its_time) {
    const double rains[] = {1, 0.4};
    for (int i = 0; i < 2; i++) {
        tw_material_def fuel = plain_fuel(8, 600);
        fuel.embers = 0.1F;
        tw_world* world = make_field(100, fuel);
        blow(world, 3, 0, 1);
        set_setting(world, "soak_time", 10);
        light(world, circle(20, 50, 5));
        set_setting(world, "rain", rains[i]);
        burn_out(world, 10 / rains[i] + 1);
        assert_true(fire_stats(world).ignitions > 10000 && fire_stats(world).burnt == 0);
        tw_world_destroy(world);
    }
}

TEST(soaked_ground_dries_after_the_rain) {
    tw_world* world = make_world(20);
    set_setting(world, "rain", 1);
    run_seconds(world, 31);
    light(world, circle(10, 10, 3));
    assert_int_equal(fire_stats(world).burning, 0);
    set_setting(world, "rain", 0);
    run_seconds(world, 121);
    light(world, point(10, 10));
    assert_true(fire_stats(world).burning == 1 && fire_stats(world).soak == 0);
    tw_world_destroy(world);
}

TEST(a_roof_shelters_from_rain_and_wind) {
    tw_world* world = make_field(60, plain_fuel(1, 6));
    add_floor(world, 1, 3, true);
    paint(world, on_layer(rect(10, 10, 50, 50), 1), named(world, "stone_wall"));
    blow(world, 8, 0, 0.5F);
    set_setting(world, "rain", 1);
    run_seconds(world, 30);
    assert_true(cell_at(world, 30, 30).wetness == 0 && cell_at(world, 5, 30).wetness > 0.99F);
    light(world, point(30.25, 30.25));
    burn_out(world, 60);
    assert_near(cell_at(world, 40.25, 30.25).ignited_at, 40, 0.1);
    assert_near(cell_at(world, 20.25, 30.25).ignited_at, 40, 0.1);
    assert_int_equal(fire_stats(world).burnt, 80 * 80);
    tw_world_destroy(world);
}

TEST(ground_below_the_water_level_does_not_burn) {
    const float heights[4] = {0, 2, 0, 2};
    tw_world* world = make_field(20, plain_fuel(3, 20));
    tw_ground_def ground;
    assert_ok(tw_terrain_set(world, 2, 2, heights, 0));
    assert_ok(tw_ground_get_def(world, &ground, sizeof ground));
    ground.has_water = 1;
    ground.water_level = 0.5F;
    assert_ok(tw_ground_set_def(world, &ground));
    light(world, point(15, 10));
    run_seconds(world, 10);
    assert_int_equal(fire_stats(world).burning, 30 * 40);
    ground.water_level = 1;
    assert_ok(tw_ground_set_def(world, &ground));
    assert_int_equal(fire_stats(world).burning, 20 * 40);
    tw_world_destroy(world);
}

TEST(burnt_ground_regrows_and_burns_again) {
    tw_material_def fuel = plain_fuel(5, 2);
    fuel.regrow_time = 40;
    tw_world* world = make_field(40, fuel);
    light(world, rect(0, 0, 40, 40));
    run_seconds(world, 33);
    assert_true(fire_stats(world).burnt == 6400 && fire_stats(world).active_tiles == 0);
    run_seconds(world, 9.5);
    assert_near(fire_stats(world).burnt, 3200, 400);
    run_seconds(world, 9.5);
    const tw_fire_cell cell = cell_at(world, 20, 20);
    assert_true(fire_stats(world).burnt == 0 && cell.state == TW_CELL_IDLE && cell.fuel == 1 && cell.ignited_at == 0);
    light(world, point(20, 20));
    burn_out(world, 20);
    assert_int_equal(fire_stats(world).ignitions, 2 * 6400);
    tw_world_destroy(world);
}

TEST(an_old_scar_regrows_once_its_material_is_told_to) {
    tw_world* world = make_world(40);
    light(world, point(20, 20));
    run_seconds(world, 60);
    assert_int_equal(fire_stats(world).burnt, 6400);
    set_material(world, named(world, "dry_grass"), "regrow_time", 100);
    run_seconds(world, 10);
    assert_int_equal(fire_stats(world).burnt, 6400);
    run_seconds(world, 90);
    assert_int_equal(fire_stats(world).burnt, 0);
    tw_world_destroy(world);
}

TEST(a_douse_smaller_than_a_cell_takes_that_cell) {
    tw_world* world = make_field(40, plain_fuel(1, 6));
    light(world, circle(10.05, 10.05, 0.1));
    douse(world, circle(10.05, 10.05, 0.1), 5);
    assert_int_equal(cell_at(world, 10.25, 10.25).state, TW_CELL_COOLING);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_doused_cell_cools_with_its_fuel_and_burns_again_once_dry),
        cmocka_unit_test(a_wet_strip_holds_until_it_dries),
        cmocka_unit_test(a_wet_strip_that_outlasts_the_flames_stops_the_fire),
        cmocka_unit_test(dousing_all_flames_leaves_no_front_behind),
        cmocka_unit_test(dousing_a_whole_large_map_takes_little_memory),
        cmocka_unit_test(moisture_slows_fire),
        cmocka_unit_test(rain_slows_fire),
        cmocka_unit_test(rain_ends_the_fiercest_fire_in_its_time),
        cmocka_unit_test(soaked_ground_dries_after_the_rain),
        cmocka_unit_test(a_roof_shelters_from_rain_and_wind),
        cmocka_unit_test(ground_below_the_water_level_does_not_burn),
        cmocka_unit_test(burnt_ground_regrows_and_burns_again),
        cmocka_unit_test(an_old_scar_regrows_once_its_material_is_told_to),
        cmocka_unit_test(a_douse_smaller_than_a_cell_takes_that_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
