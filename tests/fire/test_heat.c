/* Heat, fuel and the materials. */
#include "fire/field.h"

static tw_id heat_up(tw_world* world, tw_shape shape, float heat) {
    tw_fire_def def = default_fire();
    def.heat = heat;
    return light_as(world, shape, def);
}

TEST(the_defaults_are_as_documented) {
    tw_material_def def;
    assert_ok(tw_material_def_init(&def, sizeof def));
    assert_true(def.spread_speed == 1.1F && def.burn_time == 6 && def.burn_variation == 0.2F);
    assert_true(def.jitter == 0.2F && def.gap_chance == 0);
    assert_true(def.smoke == 0 && def.embers == 0 && def.regrow_time == 0);
}

TEST(a_cell_warms_then_smokes_then_flames_then_burns_out) {
    tw_world* world = make_field(20, plain_fuel(0.5F, 6));
    light(world, point(10.25, 10.25));
    run_seconds(world, 0.25);
    tw_fire_cell cell = cell_at(world, 10.75, 10.25);
    assert_near(cell.heat, 0.25, 0.02);
    assert_true(cell.state == TW_CELL_IDLE && cell.smoke == 0 && cell.ignited_at == -1);
    run_seconds(world, 0.5);
    cell = cell_at(world, 10.75, 10.25);
    assert_near(cell.heat, 0.75, 0.02);
    assert_true(cell.state == TW_CELL_IDLE && cell.smoke > 0 && cell.flame == 0);
    run_seconds(world, 1.75);
    cell = cell_at(world, 10.75, 10.25);
    assert_true(cell.state == TW_CELL_BURNING && cell.flame == 1 && cell.heat == 2);
    assert_near(cell.ignited_at, 1, 0.02);
    assert_near(cell.fuel, 0.75, 0.01);
    run_seconds(world, 3);
    assert_near(cell_at(world, 10.75, 10.25).flame, 0.55, 0.01);
    run_seconds(world, 1.6);
    cell = cell_at(world, 10.75, 10.25);
    assert_true(cell.state == TW_CELL_BURNT && cell.flame == 0 && cell.heat == 0 && cell.fuel == 0);
    tw_world_destroy(world);
}

TEST(burn_times_vary_by_a_fifth_either_way) {
    tw_world* world = make_world(30);
    light(world, rect(0, 0, 30, 30));
    run_seconds(world, 4.75);
    assert_int_equal(fire_stats(world).burning, 3600);
    run_seconds(world, 1.25);
    assert_near(fire_stats(world).burning, 1800, 120);
    run_seconds(world, 1.25);
    assert_int_equal(fire_stats(world).burnt, 3600);
    tw_world_destroy(world);
}

TEST(the_threshold_does_not_change_the_speed) {
    const float thresholds[] = {0.05F, 1, 40};
    for (int i = 0; i < 3; i++) {
        tw_material_def fuel = plain_fuel(1, 6);
        fuel.ignition_heat = thresholds[i];
        tw_world* world = make_field(40, fuel);
        light(world, point(20.25, 20.25));
        run_seconds(world, 11);
        assert_near(cell_at(world, 30.25, 20.25).ignited_at, 10, 0.05);
        tw_world_destroy(world);
    }
}

TEST(outside_heat_adds_up_to_the_threshold) {
    tw_material_def fuel = plain_fuel(1, 6);
    fuel.ignition_heat = 3;
    tw_world* world = make_field(20, fuel);
    const tw_shape spot = point(5, 5);
    const tw_id fire = heat_up(world, spot, 2);
    const tw_fire_cell warm = cell_at(world, 5, 5);
    assert_true(warm.state == TW_CELL_IDLE && warm.heat == 2 && warm.smoke > 0 && warm.fire == fire);
    run_seconds(world, 1);
    assert_ok(tw_fire_extend(world, fire, &spot, 1));
    assert_near(cell_at(world, 5, 5).heat, 2.75, 0.01);
    assert_ok(tw_fire_extend(world, fire, &spot, 0.3F));
    assert_int_equal(cell_at(world, 5, 5).state, TW_CELL_BURNING);
    tw_world_destroy(world);
}

TEST(undriven_heat_decays_and_its_fire_ends) {
    tw_world* world = make_world(20);
    heat_up(world, circle(10, 10, 2), 0.9F);
    run_seconds(world, 2);
    assert_near(cell_at(world, 10, 10).heat, 0.4, 0.01);
    burn_out(world, 2);
    run_seconds(world, 3);
    const tw_fire_stats stats = fire_stats(world);
    assert_true(cell_at(world, 10, 10).heat == 0 && stats.ignitions == 0 && stats.active_tiles == 0);
    tw_world_destroy(world);
}

TEST(a_fire_lasts_no_longer_than_its_heat) {
    tw_world* world = make_field(2, plain_fuel(1, 2));
    heat_up(world, rect(0, 0, 2, 2), TW_MAX_HEAT);
    burn_out(world, 2.1);
    const tw_id fire = heat_up(world, rect(0, 0, 2, 2), TW_MAX_HEAT);
    run_seconds(world, 10);
    assert_int_equal(cell_at(world, 1, 1).fire, fire);
    douse(world, rect(0, 0, 2, 2), 0);
    burn_out(world, 0.1);
    tw_world_destroy(world);
}

TEST(heat_is_clamped) {
    tw_world* world = make_world(20);
    const tw_shape spot = point(5, 5);
    paint(world, spot, named(world, "dirt"));
    const tw_id fire = heat_up(world, spot, TW_MAX_HEAT);
    for (int i = 0; i < 100; i++) {
        assert_ok(tw_fire_extend(world, fire, &spot, TW_MAX_HEAT));
    }
    assert_true(cell_at(world, 5, 5).heat == TW_MAX_HEAT);
    tw_world_destroy(world);
}

TEST(a_cell_that_burns_out_cools_its_surroundings) {
    tw_world* world = make_field(40, plain_fuel(2, 1));
    paint(world, rect(0, 0, 40, 40), named(world, "dirt"));
    paint(world, point(15.75, 5), 0); /* at the edge of a tile */
    heat_up(world, rect(14, 4, 18, 6), 10);
    run_seconds(world, 1.1);
    assert_true(cell_at(world, 16.25, 5).heat == 0 && cell_at(world, 15.25, 5).heat == 0);
    assert_true(cell_at(world, 16.75, 5).heat > 9);
    tw_world_destroy(world);
}

TEST(nothing_relights_by_itself) {
    tw_material_def fuel = plain_fuel(3, 1);
    fuel.regrow_time = 5;
    tw_world* world = make_field(10, fuel);
    heat_up(world, circle(5, 5, 3), 50);
    run_seconds(world, 30);
    assert_int_equal(fire_stats(world).ignitions, 400);
    assert_int_equal(fire_stats(world).burnt, 0);
    tw_world_destroy(world);
}

TEST(thin_fuel_burns_briefly_and_carries_fire_slowly) {
    tw_world* world = make_field(40, plain_fuel(1, 8));
    const tw_shape all = rect(0, 0, 40, 40);
    assert_ok(tw_fire_set_fuel(world, &all, 0.5F));
    assert_near(cell_at(world, 3, 3).fuel, 0.5, 0.005);
    light(world, point(20.25, 20.25));
    run_seconds(world, 3.9);
    assert_int_equal(cell_at(world, 20.25, 20.25).state, TW_CELL_BURNING);
    run_seconds(world, 0.2);
    assert_int_equal(cell_at(world, 20.25, 20.25).state, TW_CELL_BURNT);
    run_seconds(world, 11);
    assert_near(cell_at(world, 30.25, 20.25).ignited_at, 10 / 0.7, 0.1);
    tw_world_destroy(world);
}

TEST(a_strip_without_fuel_is_a_firebreak) {
    tw_world* world = make_field(30, plain_fuel(3, 2));
    const tw_shape strip = rect(20, 0, 20.5, 30);
    assert_ok(tw_fire_set_fuel(world, &strip, 0));
    light(world, point(10, 15));
    burn_out(world, 20);
    assert_int_equal(fire_stats(world).burnt, 40 * 60);
    assert_int_equal(cell_at(world, 20.25, 5).state, TW_CELL_IDLE);
    tw_world_destroy(world);
}

TEST(paint_gives_fresh_fuel_to_burning_and_burnt_cells) {
    tw_world* world = make_field(40, plain_fuel(4, 2));
    light(world, point(20, 20));
    burn_out(world, 20);
    run_seconds(world, 5);
    paint(world, rect(0, 0, 20, 40), named(world, "hay"));
    assert_int_equal(fire_stats(world).burnt, 3200);
    assert_true(cell_at(world, 5, 5).fuel == 1 && cell_at(world, 5, 5).ignited_at > 0);
    light(world, circle(10, 10, 2));
    paint(world, circle(10, 10, 2), named(world, "water"));
    assert_int_equal(fire_stats(world).burning, 0);
    run_seconds(world, 5);
    assert_int_equal(fire_stats(world).burning, 0);
    tw_world_destroy(world);
}

TEST(a_material_can_change_while_it_burns) {
    tw_world* world = make_world(60);
    const tw_id fuel = add_material(world, plain_fuel(1, 6));
    paint(world, rect(0, 0, 60, 60), fuel);
    light(world, point(10.25, 30.25));
    run_seconds(world, 10);
    set_material(world, fuel, "spread_speed", 3);
    run_seconds(world, 8);
    assert_near(cell_at(world, 41.25, 30.25).ignited_at, 17, 0.4);
    set_material(world, fuel, "flammable", 0);
    assert_int_equal(fire_stats(world).burning, 0);
    tw_world_destroy(world);
}

TEST(every_built_in_fuel_carries_fire_at_its_speed) {
    static const char* const names[] = {"dry_grass", "green_grass", "brush", "forest", "wood", "hay", "oil"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        tw_world* world = make_world(40);
        tw_material_def def;
        assert_ok(tw_material_get_def(world, named(world, names[i]), &def, sizeof def));
        paint(world, rect(0, 0, 40, 40), named(world, names[i]));
        light(world, point(20, 20));
        run_seconds(world, 15 / def.spread_speed);
        assert_near(sqrt((double)fire_stats(world).ignitions * CELL * CELL / PI), 15, 1.5);
        tw_world_destroy(world);
    }
}

TEST(dirt_stone_and_water_do_not_burn) {
    static const char* const names[] = {"dirt", "stone_wall", "water"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        tw_world* world = make_world(20);
        paint(world, rect(0, 0, 20, 20), named(world, names[i]));
        light(world, circle(10, 10, 3));
        burn_out(world, 0.1);
        assert_true(fire_stats(world).ignitions == 0 && cell_at(world, 10, 10).fuel == 0);
        tw_world_destroy(world);
    }
}

TEST(burning_cells_give_smoke_and_hazard) {
    for (int smokes = 0; smokes < 2; smokes++) {
        tw_material_def fuel = plain_fuel(1, 6);
        fuel.smoke = (float)smokes;
        tw_world* world = make_field(40, fuel);
        light(world, circle(20, 20, 4));
        run_seconds(world, 3);
        const double above[3] = {20, 2, 20};
        float density = 0;
        tw_hazard_info hazard;
        assert_ok(tw_gas_get_density(world, tw_id_from_name("smoke"), above, &density));
        assert_int_equal(density > 0.1F, smokes);
        assert_ok(tw_hazard_get_info(world, 24, 20, 0, &hazard, sizeof hazard));
        assert_near(hazard.level, 1, 0.05);
        tw_world_destroy(world);
    }
}

TEST(the_heat_that_a_fire_leaves_does_not_pass_to_the_next_fire) {
    tw_material_def fuel = plain_fuel(2, 6);
    fuel.ignition_heat = 50;
    tw_world* world = make_field(40, fuel);
    tw_fire_def def = default_fire();
    const tw_id first = light(world, point(10.25, 10.25));
    assert_ok(tw_fire_stop(world, first));
    run_seconds(world, 0.4);
    douse(world, point(10.25, 10.25), 0);
    burn_out(world, 1);
    def.owner = 9;
    light_as(world, point(30, 30), def);
    const tw_fire_cell cell = cell_at(world, 10.75, 10.25);
    assert_true(cell.heat > 1 && cell.fire == 0 && cell.owner == 0);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_defaults_are_as_documented),
        cmocka_unit_test(a_cell_warms_then_smokes_then_flames_then_burns_out),
        cmocka_unit_test(burn_times_vary_by_a_fifth_either_way),
        cmocka_unit_test(the_threshold_does_not_change_the_speed),
        cmocka_unit_test(outside_heat_adds_up_to_the_threshold),
        cmocka_unit_test(undriven_heat_decays_and_its_fire_ends),
        cmocka_unit_test(a_fire_lasts_no_longer_than_its_heat),
        cmocka_unit_test(heat_is_clamped),
        cmocka_unit_test(a_cell_that_burns_out_cools_its_surroundings),
        cmocka_unit_test(nothing_relights_by_itself),
        cmocka_unit_test(thin_fuel_burns_briefly_and_carries_fire_slowly),
        cmocka_unit_test(a_strip_without_fuel_is_a_firebreak),
        cmocka_unit_test(paint_gives_fresh_fuel_to_burning_and_burnt_cells),
        cmocka_unit_test(a_material_can_change_while_it_burns),
        cmocka_unit_test(every_built_in_fuel_carries_fire_at_its_speed),
        cmocka_unit_test(dirt_stone_and_water_do_not_burn),
        cmocka_unit_test(burning_cells_give_smoke_and_hazard),
        cmocka_unit_test(the_heat_that_a_fire_leaves_does_not_pass_to_the_next_fire),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
