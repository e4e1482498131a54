/* Walls, doors, roads and the embers that cross them, and floors. */
#include "fire/field.h"

static tw_world* make_yard(void) {
    return make_field(40, plain_fuel(2, 600));
}

TEST(no_wind_carries_fire_through_a_diagonal_wall) {
    uint64_t seed = 5;
    for (int round = 0; round < 8; round++) {
        tw_material_def fuel = plain_fuel((float)random_between(&seed, 1, 20), 600);
        fuel.jitter = (float)random_between(&seed, 0, 1);
        tw_world* world = make_field(40, fuel);
        for (int k = 0; k < 80; k++) {
            paint(world, point((k + 0.5) * CELL, (k + 0.5) * CELL), named(world, "stone_wall"));
        }
        const double wind = random_between(&seed, 0, 15);
        blow(world, wind, random_between(&seed, -15, 0), 0.5F);
        light(world, circle(18, 20, 6));
        run_seconds(world, 10);
        const scar burned = scar_of(world);
        assert_true(burned.count > 300);
        for (uint32_t i = 0; i < burned.count; i++) {
            assert_true(burned.cells[i].column < burned.cells[i].row);
        }
        free(burned.cells);
        tw_world_destroy(world);
    }
}

TEST(a_trail_of_cells_that_meet_at_corners_burns) {
    tw_world* world = make_yard();
    paint(world, rect(0, 0, 40, 40), named(world, "dirt"));
    for (int k = 0; k < 80; k++) {
        paint(world, point((k + 0.5) * CELL, (k + 0.5) * CELL), 0);
    }
    light(world, point(0.25, 0.25));
    run_seconds(world, 30);
    assert_near(cell_at(world, 39.75, 39.75).ignited_at, 39.5 * sqrt(2) / 2, 0.1);
    tw_world_destroy(world);
}

TEST(fire_comes_through_a_door_when_it_opens) {
    tw_world* world = make_yard();
    paint(world, rect(16, 0, 16.5, 40), named(world, "stone_wall"));
    light(world, point(10, 20));
    run_seconds(world, 20);
    assert_int_equal(burned_in(world, 0, 16, 0, 40, 40), 0);
    paint(world, point(16.25, 20.25), 0);
    run_seconds(world, 6);
    assert_near(cell_at(world, 26.25, 20.25).ignited_at, 25.25, 0.1);
    tw_world_destroy(world);
}

TEST(a_wooden_wall_delays_fire_and_burns) {
    tw_world* world = make_yard();
    tw_material_def planks = plain_fuel(0.05F, 60);
    planks.blocks = 1;
    paint(world, rect(16, 0, 16.5, 40), add_material(world, planks));
    light(world, point(10.25, 20.25));
    run_seconds(world, 16);
    assert_near(cell_at(world, 20.25, 20.25).ignited_at, 9.5 / 2 + 10, 0.1);
    tw_world_destroy(world);
}

TEST(a_splash_does_not_reach_behind_a_wall) {
    const tw_shape shapes[] = {circle(18, 20, 6), line(12, 20, 30, 22, 3), rect(10, 15, 26, 25)};
    for (int i = 0; i < 6; i++) {
        tw_world* world = make_yard();
        tw_fire_def def = default_fire();
        def.stops_at_walls = i < 3;
        def.heat = i % 2 ? 5 : 0;
        paint(world, rect(20, 0, 20.5, 40), named(world, "stone_wall"));
        light_as(world, shapes[i % 3], def);
        assert_true(burned_in(world, 0, 0, 0, 20, 40) > 50);
        assert_int_equal(burned_in(world, 0, 20, 0, 40, 40) == 0, def.stops_at_walls);
        tw_world_destroy(world);
    }
}

TEST(a_splash_that_hits_a_wall_stays_on_its_side) {
    for (int side = 0; side < 2; side++) {
        tw_world* world = make_yard();
        paint(world, rect(20, 0, 20.5, 40), named(world, "stone_wall"));
        light(world, circle(side ? 20.4 : 20.1, 20, 3));
        assert_int_equal(burned_in(world, 0, 0, 0, 20, 40) > 0, !side);
        assert_int_equal(burned_in(world, 0, 20, 0, 40, 40) > 0, side);
        tw_world_destroy(world);
    }
    tw_world* world = make_yard();
    paint(world, line(0, 0, 40, 40, 0.5), named(world, "stone_wall"));
    light(world, circle(20.4, 20.1, 3));
    const scar burned = scar_of(world);
    assert_true(burned.count > 15);
    for (uint32_t i = 0; i < burned.count; i++) {
        assert_true(burned.cells[i].column > burned.cells[i].row);
    }
    free(burned.cells);
    tw_world_destroy(world);
}

TEST(a_splash_smaller_than_a_cell_lights_that_cell) {
    tw_world* world = make_yard();
    light(world, circle(10.05, 10.05, 0.1));
    assert_true(fire_stats(world).burning == 1 && cell_at(world, 10.25, 10.25).state == TW_CELL_BURNING);
    tw_world_destroy(world);
}

TEST(a_ring_lights_its_rim_whatever_stands_inside) {
    tw_world* world = make_yard();
    tw_shape ring;
    assert_ok(tw_shape_ring(&ring, sizeof ring, 20, 20, 12, 5, 1));
    paint(world, circle(20, 20, 2), named(world, "stone_wall"));
    ring.rotation = (float)(PI / 2);
    light(world, ring);
    assert_int_equal(cell_at(world, 20, 32).state, TW_CELL_BURNING);
    assert_int_equal(cell_at(world, 25, 20).state, TW_CELL_BURNING);
    assert_int_equal(cell_at(world, 32, 20).state, TW_CELL_IDLE);
    assert_int_equal(cell_at(world, 20, 24).state, TW_CELL_IDLE);
    tw_world_destroy(world);
}

/* A fire runs up to a road at x = 50 to 58. */
static tw_world* make_road(float embers, double wind) {
    tw_material_def fuel = plain_fuel(1, 6);
    fuel.embers = embers;
    fuel.ember_range = 30;
    tw_world* world = make_field(100, fuel);
    paint(world, rect(50, 0, 58, 100), named(world, "dirt"));
    blow(world, wind, 0, 0);
    light(world, line(35, 30, 35, 70, 1));
    return world;
}

TEST(embers_start_spot_fires_beyond_a_road_downwind) {
    const float embers[] = {0.1F, 0, 0.1F, 0.1F};
    const double winds[] = {8, 8, 0, -8};
    for (int i = 0; i < 4; i++) {
        tw_world* world = make_road(embers[i], winds[i]);
        run_seconds(world, 20);
        assert_int_equal(burned_in(world, 0, 58, 0, 100, 100) > 0, i == 0);
        tw_world_destroy(world);
    }
}

TEST(embers_fly_within_their_range_and_their_cap) {
    tw_material_def fuel = plain_fuel(1, 6);
    fuel.embers = 10;
    tw_world* world = make_field(100, fuel);
    tw_ember embers[50];
    uint32_t count = 0;
    set_setting(world, "max_embers", 50);
    blow(world, 10, 0, 0);
    const tw_id fire = light(world, circle(20, 50, 2));
    assert_ok(tw_fire_stop(world, fire));
    assert_int_equal(fire_stats(world).embers, 50);
    run_steps(world, 1);
    double farthest = 0;
    do {
        assert_ok(tw_fire_read_embers(world, 0, 50, embers, sizeof *embers, &count));
        for (uint32_t i = 0; i < count; i++) {
            assert_true(embers[i].fire == fire && embers[i].velocity[0] > 3 && embers[i].position[1] > 0);
            farthest = fmax(farthest, embers[i].position[0] - 20);
        }
        run_steps(world, 1);
    } while (count > 0);
    assert_true(farthest > 12 && farthest < 22.5);
    tw_world_destroy(world);
}

/* A stone yard with a room of fuel at 10 to 20, and a floor over it at 3 m. */
static tw_world* make_house(tw_material_def floor, bool is_solid) {
    tw_world* world = make_field(30, plain_fuel(2, 40));
    paint(world, rect(0, 0, 30, 30), named(world, "dirt"));
    paint(world, rect(10, 10, 20, 20), 0);
    add_floor(world, 1, 3, is_solid);
    paint(world, on_layer(rect(5, 5, 25, 25), 1), add_material(world, floor));
    return world;
}

TEST(fire_climbs_into_crowns_readily_and_comes_down_slowly) {
    tw_world* world = make_house(plain_fuel(0.5F, 40), false);
    light(world, point(15.25, 15.25));
    run_seconds(world, 2);
    assert_near(cell_on(world, 15.25, 15.25, 1).ignited_at, 1.5, 0.05);
    assert_near(cell_on(world, 15.25, 15.25, 1).position[1], 3, 0);
    tw_world_destroy(world);

    world = make_house(plain_fuel(0.5F, 40), false);
    light(world, on_layer(point(15.25, 15.25), 1));
    run_seconds(world, 11);
    assert_near(cell_at(world, 15.25, 15.25).ignited_at, 10, 0.05);
    tw_world_destroy(world);
}

TEST(flames_climb_only_so_far) {
    tw_world* world = make_house(plain_fuel(0.5F, 40), false);
    set_setting(world, "climb_reach", 2.9);
    light(world, point(15, 15));
    burn_out(world, 60);
    assert_int_equal(burned_in(world, 1, 0, 0, 30, 30), 0);
    tw_world_destroy(world);
}

TEST(a_solid_floor_holds_out_for_half_its_burn_time) {
    tw_world* world = make_house(plain_fuel(0.5F, 30), true);
    light(world, point(15.25, 15.25));
    run_seconds(world, 17);
    assert_near(cell_on(world, 15.25, 15.25, 1).ignited_at, 16.5, 0.05);
    tw_world_destroy(world);
}

TEST(fire_passes_through_an_opening_both_ways) {
    for (uint32_t start = 0; start < 2; start++) {
        tw_world* world = make_house(plain_fuel(2, 600), true);
        paint(world, on_layer(rect(18, 15, 19, 16), 1), 0);
        light(world, on_layer(point(12.25, 15.25), start));
        run_seconds(world, 14);
        if (start == 0) {
            assert_near(cell_on(world, 17.75, 15.25, 1).ignited_at, 3 + 1.5, 0.1);
        } else {
            assert_near(cell_at(world, 18.25, 15.25).ignited_at, 2.75 + 10, 0.1);
        }
        tw_world_destroy(world);
    }
}

TEST(a_floor_that_burns_through_lights_the_room_below_and_shelters_no_more) {
    tw_world* world = make_house(plain_fuel(2, 5), true);
    light(world, on_layer(point(15.25, 15.25), 1));
    run_seconds(world, 14.9);
    assert_int_equal(burned_in(world, 0, 0, 0, 30, 30), 0);
    run_seconds(world, 0.2);
    assert_int_equal(cell_at(world, 15.25, 15.25).state, TW_CELL_BURNING);
    set_setting(world, "rain", 1);
    burn_out(world, 31);
    assert_int_equal(cell_at(world, 15.25, 15.25).state, TW_CELL_IDLE);
    tw_world_destroy(world);
}

TEST(a_stone_floor_keeps_fire_from_the_one_above) {
    tw_material_def stone = plain_fuel(1, 6);
    stone.flammable = 0;
    tw_world* world = make_house(stone, true);
    add_floor(world, 3, 6, false);
    paint(world, on_layer(rect(5, 5, 25, 25), 3), named(world, "hay"));
    light(world, point(15, 15));
    burn_out(world, 60);
    assert_int_equal(fire_stats(world).burnt, 400);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_wind_carries_fire_through_a_diagonal_wall),
        cmocka_unit_test(a_trail_of_cells_that_meet_at_corners_burns),
        cmocka_unit_test(fire_comes_through_a_door_when_it_opens),
        cmocka_unit_test(a_wooden_wall_delays_fire_and_burns),
        cmocka_unit_test(a_splash_does_not_reach_behind_a_wall),
        cmocka_unit_test(a_splash_that_hits_a_wall_stays_on_its_side),
        cmocka_unit_test(a_splash_smaller_than_a_cell_lights_that_cell),
        cmocka_unit_test(a_ring_lights_its_rim_whatever_stands_inside),
        cmocka_unit_test(embers_start_spot_fires_beyond_a_road_downwind),
        cmocka_unit_test(embers_fly_within_their_range_and_their_cap),
        cmocka_unit_test(fire_climbs_into_crowns_readily_and_comes_down_slowly),
        cmocka_unit_test(flames_climb_only_so_far),
        cmocka_unit_test(a_solid_floor_holds_out_for_half_its_burn_time),
        cmocka_unit_test(fire_passes_through_an_opening_both_ways),
        cmocka_unit_test(a_floor_that_burns_through_lights_the_room_below_and_shelters_no_more),
        cmocka_unit_test(a_stone_floor_keeps_fire_from_the_one_above),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
