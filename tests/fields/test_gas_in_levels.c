/* Gas in layers, and among walls, floors, solids and cliffs. */
#include "fields.h"

static tw_world* make_level(double cell_size, tw_id* out_fog) {
    tw_world* world = scenery_world(160, cell_size, "dirt");
    *out_fog = make_fog(world, 2, 1e5F);
    return world;
}

static void emit_between(tw_world* world, tw_id gas, double x, double z, float radius, float base, float top) {
    tw_gas_puff puff = puff_at(gas, x, z, radius, 5);
    puff.base = base;
    puff.height = top - base;
    assert_ok(tw_gas_emit(world, &puff));
}

/* Runs on, and checks that nothing is lost. */
static void spread_for(tw_world* world, tw_id gas, double seconds) {
    const double amount = totals_of(world, gas).amount;
    run_seconds(world, seconds);
    assert_near(totals_of(world, gas).amount / amount, 1, 0.01);
}

/* Stories of 3 m from (60, 60) to (70, 70), with a roof. */
static void build_house(tw_world* world, uint32_t stories) {
    set_wall_height(world, 3);
    for (uint32_t layer = 0; layer <= stories; layer++) {
        if (layer > 0) {
            scenery_floor(world, layer, 3.0F * (float)layer, true);
        }
        paint_on(world, layer, scenery_rect(60.5, 60.5, 70.5, 70.5), layer < stories ? "stone_wall" : "dirt");
        paint_on(world, layer, scenery_rect(61, 61, 70, 70), "dirt");
    }
}

TEST(layers_at_different_heights_each_move_as_they_would_alone) {
    const float bases[] = {0, 3, 10, 40, 46, 300, 6, 20, 80, 150, 500}; /* more than can move as bands */
    const int count = sizeof bases / sizeof *bases;
    tw_id fog = 0;
    tw_world* all = make_level(0.5, &fog);
    tw_world* one = make_level(0.5, &fog);
    scenery_wind(all, 3, 1, 0);
    scenery_wind(one, 3, 1, 0);
    for (int i = 0; i < count; i++) {
        emit_between(all, fog, 55, 61, 5, bases[i], bases[i] + 2);
    }
    emit_between(one, fog, 55, 61, 5, 0, 2);
    spread_for(all, fog, 4);
    spread_for(one, fog, 4);
    for (int x = 55; x < 80; x += 2) {
        for (int i = 0; i < count; i++) {
            assert_near(density_at(all, fog, x, bases[i] + 1, 65), density_at(one, fog, x, 1, 65), 2e-3);
            assert_true(density_at(all, fog, x, bases[i] + 2.5, 65) == 0);
        }
    }
    assert_true(density_at(all, fog, 67, 41, 65) > 1);
    assert_saves_and_rolls_back(all, 30);
    tw_world_destroy(all);
    tw_world_destroy(one);
}

TEST(it_gets_out_of_a_pen_that_burns_down) {
    tw_id fog = 0;
    tw_world* world = make_level(0.5, &fog);
    tw_material_def def;
    tw_material_def_init(&def, sizeof def);
    strcpy(def.name, "wicker");
    def.blocks = 1;
    def.height = 3;
    def.burn_time = 4;
    assert_ok(tw_material_create(world, &def, NULL));
    const tw_shape pen = scenery_rect(42, 42, 52, 52);
    scenery_paint(world, pen, "wicker");
    scenery_paint(world, scenery_rect(43, 43, 51, 51), "dirt");
    emit_between(world, fog, 47, 47, 3, 0, 2);
    tw_fire_def fire;
    tw_fire_def_init(&fire, sizeof fire);
    fire.stops_at_walls = 0;
    assert_ok(tw_fire_ignite(world, &pen, &fire, NULL));
    spread_for(world, fog, 1);
    assert_true(density_at(world, fog, 55, 1, 47) == 0);
    for (int i = 0; i < 30; i++) {
        assert_saves_and_rolls_back(world, 7);
        run_seconds(world, 0.2);
    }
    spread_for(world, fog, 3);
    assert_true(density_at(world, fog, 55, 1, 47) > 0.05);
    tw_world_destroy(world);
}

TEST(clouds_that_meet_at_different_heights_pass_each_other) {
    tw_id fog = 0;
    tw_world* world = make_level(0.5, &fog);
    emit_between(world, fog, 41, 49, 3, 0, 2);
    emit_between(world, fog, 53, 49, 3, 20, 22);
    spread_for(world, fog, 8);
    assert_true(density_at(world, fog, 47, 1, 49) > 0.1 && density_at(world, fog, 47, 21, 49) > 0.1);
    for (int y = 3; y < 20; y++) {
        assert_true(density_at(world, fog, 47, y, 49) == 0);
    }
    tw_world_destroy(world);
}

TEST(each_story_keeps_its_own_gas) {
    for (uint32_t story = 0; story < 3; story++) {
        tw_id fog = 0;
        tw_world* world = make_level(story == 1 ? 0.25 : 0.5, &fog);
        build_house(world, 3);
        scenery_set(world, "gas", fog, "rise", 1);
        scenery_set(world, "gas", fog, "lift", (double)story - 1);
        scenery_wind(world, 4, 2, 0);
        emit_between(world, fog, 65, 65, 12, 3.0F * (float)story, 30);
        spread_for(world, fog, 6);
        for (int y = 0; y < 12; y++) {
            const float inside = density_at(world, fog, 61.1, y + 0.9, 69.9);
            const bool is_filled = y / 3 == (int)story && (story < 2 || y % 3 == 2);
            assert_true(is_filled ? inside > 1 : inside == 0);
            assert_true(density_at(world, fog, 70.6, y + 0.5, 65) == 0 &&
                        density_at(world, fog, 60.4, y + 0.5, 65) == 0);
        }
        tw_world_destroy(world);
    }
}

TEST(it_rises_and_sinks_through_an_opening_in_a_floor) {
    for (int sinks = 0; sinks < 2; sinks++) {
        tw_id fog = 0;
        tw_world* world = make_level(0.5, &fog);
        build_house(world, 2);
        paint_on(world, 1, scenery_rect(67, 67, 68, 68), NULL);
        scenery_set(world, "gas", fog, sinks ? "lift" : "rise", sinks ? -1 : 1);
        emit_between(world, fog, 63, 63, 2, 3.0F * (float)sinks, 3.0F * (float)sinks + 2);
        assert_true(density_at(world, fog, 63, sinks ? 1 : 4, 63) == 0);
        spread_for(world, fog, 30);
        assert_true(density_at(world, fog, 63, sinks ? 1 : 4, 63) > 0.005);
        assert_true(density_at(world, fog, 67.5, 6.5, 67.5) == 0);
        tw_world_destroy(world);
    }
}

TEST(a_wall_of_an_upper_story_holds_gas_with_none_under_it) {
    tw_id fog = 0;
    tw_world* world = make_level(0.5, &fog);
    scenery_floor(world, 1, 4, true);
    paint_on(world, 1, scenery_rect(60, 60, 70, 70), "stone_wall");
    paint_on(world, 1, scenery_rect(60.5, 60.5, 69.5, 69.5), "dirt");
    emit_between(world, fog, 65, 65, 9, 4, 6);
    emit_between(world, fog, 57, 65, 3, 0, 2);
    spread_for(world, fog, 10);
    assert_true(density_at(world, fog, 69, 5, 65) > 4);
    assert_true(density_at(world, fog, 70.2, 5, 65) == 0);
    assert_true(density_at(world, fog, 71, 1, 65) > 0.02);
    tw_world_destroy(world);
}

TEST(thin_turned_plates_hold_it_in_and_out_unless_its_mask_ignores_them) {
    uint64_t seed = 2;
    for (int i = 0; i < 24; i++) {
        tw_id fog = 0;
        tw_world* world = make_level(i % 2 ? 0.5 : 2, &fog);
        const double center[2] = {random_between(&seed, 50, 80), random_between(&seed, 50, 80)};
        const double turn = i < 4 ? i * M_PI / 4 : random_between(&seed, 0, 7);
        const double out[2] = {sin(turn), cos(turn)};
        add_pen(world, center[0], center[1], 5, turn);
        const bool is_held = i % 6 != 5;
        scenery_set(world, "gas", fog, "mask", is_held ? 1 : 2);
        /* It lands on one face of a plate. */
        const double side = i / 2 % 2 ? 1 : -1;
        emit(world, fog, center[0] + out[0] * (5 + 0.01 * side), center[1] + out[1] * (5 + 0.01 * side), 6, 10);
        spread_for(world, fog, 4);
        for (int probe = 0; probe < 50; probe++) {
            const double along = random_between(&seed, -3, 3);
            const double off = side * random_between(&seed, 0.02, 1.5);
            const double x = center[0] + 5 * out[0] + along * out[1];
            const double z = center[1] + 5 * out[1] - along * out[0];
            assert_true(density_at(world, fog, x + off * out[0], 1, z + off * out[1]) > 0.5);
            assert_int_equal(density_at(world, fog, x - off * out[0], 1, z - off * out[1]) == 0, is_held);
        }
        tw_world_destroy(world);
    }
}

TEST(a_puff_heeds_what_was_built_just_before_it) {
    tw_id fog = 0;
    tw_world* world = make_level(0.5, &fog);
    emit(world, fog, 35, 35, 1, 1);
    build_house(world, 2);
    emit_between(world, fog, 62, 62, 8, 2.6F, 5);
    assert_true(density_at(world, fog, 62, 2.8, 62) > 4);
    assert_true(density_at(world, fog, 62, 3.1, 62) == 0 && density_at(world, fog, 60.2, 2.8, 62) == 0);
    tw_world_destroy(world);
}

TEST(a_source_in_a_wall_comes_out_at_the_nearer_side) {
    for (int i = 0; i < 16; i++) {
        tw_id fog = 0;
        tw_world* world = make_level(0.5, &fog);
        const double wall = 62 + 0.5 * (i >> 2);
        const double side = i % 2 ? 1 : -1;
        scenery_paint(world, scenery_rect(wall, 0, wall + 0.5, 160), "stone_wall");
        const tw_gas_emitter_def vent = emitter_at(fog, wall + 0.25 + side * (i % 4 < 2 ? 0.1 : 0.249), 80);
        assert_ok(tw_gas_emitter_create(world, &vent, NULL));
        run_seconds(world, 3);
        assert_near(totals_of(world, fog).amount, 3 * vent.rate, 0.1);
        assert_true(density_at(world, fog, wall + 0.25 + side, 1, 80) > 0.1);
        assert_true(density_at(world, fog, wall + 0.25 - 0.3 * side, 1, 80) == 0);
        tw_world_destroy(world);
    }
}

TEST(it_passes_over_a_curb_and_under_a_bridge) {
    /* The base and the top of what lies across its way. */
    const float heights[][2] = {{0, 0.2F}, {3, 4}, {0.5F, 1.5F}, {0, 2}};
    for (int i = 0; i < 4; i++) {
        tw_id fog = 0;
        tw_world* world = make_level(0.5, &fog);
        add_box(world, 64.3, (heights[i][0] + heights[i][1]) / 2, 80,
                (float[]){1.5F, (heights[i][1] - heights[i][0]) / 2, 80}, 0);
        scenery_wind(world, 2, 0, 0);
        emit(world, fog, 58, 80, 4, 5);
        spread_for(world, fog, 6);
        for (double y = 0.3; y < 2; y += 0.7) {
            assert_int_equal(density_at(world, fog, 70, y, 80) > 0.2, y < heights[i][0] || y > heights[i][1]);
        }
        tw_world_destroy(world);
    }
}

TEST(wind_carries_it_under_a_floor_that_is_a_bridge) {
    float densities[3];
    for (int i = 0; i < 3; i++) {
        tw_id fog = 0;
        tw_world* world = make_level(0.5, &fog);
        scenery_floor(world, 1, 4, true);
        paint_on(world, 1, scenery_rect(53 + 4 * i, 0, 59 + 5 * i, 160), i > 0 ? "dirt" : NULL);
        scenery_wind(world, 3, 0, 0);
        emit(world, fog, 50, 80, 4, 5);
        spread_for(world, fog, 8);
        densities[i] = density_at(world, fog, 73, 1, 80);
        assert_near(densities[i] / densities[0], 1, 0.01);
        tw_world_destroy(world);
    }
}

TEST(it_runs_down_a_narrow_corridor_and_into_neither_room_beside_it) {
    for (int i = 0; i < 8; i++) {
        tw_id fog = 0;
        tw_world* world = make_level(0.5, &fog);
        const double z = 62 + 0.5 * (i % 4);
        const double width = i < 4 ? 0.5 : 1;
        scenery_paint(world, scenery_rect(55, z - 0.5, 75, z + width + 0.5), "stone_wall");
        scenery_paint(world, scenery_rect(55.5, z, 74.5, z + width), "dirt");
        emit(world, fog, 56, z + 0.25, 3, 5);
        spread_for(world, fog, 30);
        assert_true(density_at(world, fog, 74, 1, z + 0.25) > 0.1);
        assert_true(density_at(world, fog, 65, 1, z - 0.6) == 0 && density_at(world, fog, 65, 1, z + width + 0.6) == 0);
        tw_world_destroy(world);
    }
}

TEST(in_a_random_maze_it_gets_where_a_flood_fill_does) {
    for (uint64_t seed = 1; seed <= 30; seed++) {
        tw_id fog = 0;
        tw_world* world = make_level(0.5, &fog);
        scenery_set(world, "gas", fog, "diffusion", 20);
        int steps[MAZE][MAZE];
        build_maze(world, seed, steps);
        emit(world, fog, maze_center(MAZE / 2), maze_center(MAZE / 2), 5, 100);
        spread_for(world, fog, 4);
        for (int i = 0; i < MAZE * MAZE; i++) {
            const int distance = steps[i / MAZE][i % MAZE];
            const float density = density_at(world, fog, maze_center(i % MAZE), 1, maze_center(i / MAZE));
            assert_true(distance == MAZE_UNREACHED ? density == 0
                                                   : distance == MAZE_WALL || distance > 20 || density > 0);
        }
        tw_world_destroy(world);
    }
}

TEST(a_closed_room_fills_evenly_at_the_density_of_its_volume) {
    tw_id fog = 0;
    tw_world* world = make_level(0.5, &fog);
    build_house(world, 1);
    emit(world, fog, 63, 63, 0, 10);
    spread_for(world, fog, 60);
    for (double x = 61.2; x < 70; x += 0.7) {
        assert_near(density_at(world, fog, x, 1, x), 10 * 4 / (9.0 * 9), 0.03); /* some waits between tiles */
    }
    tw_world_destroy(world);
}

TEST(a_cliff_holds_back_what_is_lower_and_lets_it_down) {
    for (int i = 0; i < 3; i++) {
        tw_id fog = 0;
        tw_world* world = make_level(0.5, &fog);
        raise_cliff(world, 6);
        const double side = i == 2 ? 1 : -1;
        scenery_wind(world, (float)(-3 * side), 0, 0);
        emit_between(world, fog, 80 + 8 * side, 80, 4, 0, i == 1 ? 20 : 2);
        spread_for(world, fog, 6);
        assert_int_equal(density_at(world, fog, 80 - 7 * side, side < 0 ? 7 : 1, 80) > 0.1, i > 0);
        tw_world_destroy(world);
    }
}

TEST(a_building_keeps_gas_out_and_its_own_smoke_gets_out) {
    tw_id fog = 0;
    tw_world* world = make_level(0.5, &fog);
    const tw_id house = add_building(world, 64, 64, 6);
    emit(world, fog, 56, 64, 20, 5);
    assert_true(density_at(world, fog, 57, 1, 64) > 4);
    assert_true(density_at(world, fog, 58.1, 1, 64) == 0 && density_at(world, fog, 72, 1, 64) == 0);
    assert_ok(tw_burnable_ignite(world, house, NULL, NULL));
    run_seconds(world, 3);
    assert_true(density_at(world, 0, 64, 5, 64) > 0.5 && density_at(world, 0, 71, 2, 64) > 0.2);
    assert_true(density_at(world, 0, 64, 1, 64) == 0);
    tw_world_destroy(world);
}

TEST(transmittance_among_layers_and_walls_agrees_with_marching) {
    tw_id fog = 0;
    tw_world* world = make_level(0.5, &fog);
    scenery_set(world, "gas", fog, "opacity", 0.02);
    build_house(world, 2);
    emit_between(world, fog, 65, 65, 9, 3, 5);
    emit_between(world, fog, 55, 65, 9, 0, 2);
    emit_between(world, fog, 60, 60, 12, 8, 10);
    run_seconds(world, 2);
    uint64_t seed = 7;
    for (int i = 0; i < 100; i++) {
        double ends[2][3];
        for (int j = 0; j < 6; j++) {
            ends[j / 3][j % 3] = j % 3 == 1 ? random_between(&seed, 0, 11) : random_between(&seed, 45, 80);
        }
        tw_ray_hit hit;
        assert_ok(tw_ray_cast(world, ends[0], ends[1], 1, &hit, sizeof hit));
        double depth = 0;
        for (double t = 0.5 / 1000; t < 1; t += 1.0 / 1000) {
            double at[3];
            for (int axis = 0; axis < 3; axis++) {
                at[axis] = ends[0][axis] + t * (hit.position[axis] - ends[0][axis]);
            }
            depth += density_at(world, fog, at[0], at[1], at[2]) * hit.distance / 1000;
        }
        float light = 0;
        assert_ok(tw_gas_get_transmittance(world, ends[0], hit.position, &light));
        assert_near(light, exp(-0.02 * depth), 0.02);
    }
    tw_world_destroy(world);
}

TEST(a_copy_goes_on_alike_from_any_step_while_a_gate_slides_open) {
    tw_id fog = 0;
    tw_world* world = make_level(0.5, &fog);
    build_house(world, 1);
    scenery_paint(world, scenery_rect(60.5, 64, 61, 66), "dirt");
    const tw_id gate = add_box(world, 60.7, 1.5, 65, (float[]){0.1F, 1.5F, 1.2F}, 0);
    const tw_gas_emitter_def vent = emitter_at(fog, 62, 65);
    for (int i = 0; i < 5; i++) {
        assert_ok(tw_gas_emitter_create(world, &vent, NULL));
    }
    run_seconds(world, 3);
    assert_true(density_at(world, fog, 59.5, 1, 65) == 0);
    tw_obstacle_def def;
    assert_ok(tw_obstacle_get_def(world, gate, &def, sizeof def));
    def.velocity[2] = 2;
    assert_ok(tw_obstacle_set_def(world, gate, &def));
    for (int i = 0; i < 15; i++) {
        assert_saves_and_rolls_back(world, 16);
    }
    assert_true(density_at(world, fog, 59.5, 1, 65) > 0.1);
    tw_world_destroy(world);
}

TEST(an_idle_emitter_wakes_when_it_is_given_a_rate) {
    tw_id fog = 0;
    tw_world* world = make_level(0.5, &fog);
    tw_gas_emitter_def def = emitter_at(fog, 40, 40);
    def.rate = 0;
    tw_id emitter = 0;
    for (int i = 0; i < 100; i++) {
        assert_ok(tw_gas_emitter_create(world, &def, &emitter));
    }
    assert_saves_and_rolls_back(world, 30);
    scenery_set(world, "gas_emitter", emitter, "rate", 8);
    assert_saves_and_rolls_back(world, 60);
    assert_near(totals_of(world, fog).amount, 8, 0.01);
    tw_world_destroy(world);
}

/* A puff that fails must leave nothing behind. */
static void stack_layers_by_a_wall(tw_world* world) {
    const tw_shape wall = scenery_rect(30, 20, 31, 40);
    tw_ground_paint(world, &wall, tw_id_from_name("stone_wall"));
    for (int i = 0; i < 3; i++) {
        tw_gas_puff puff = puff_at(0, 29, 30, 6, 5);
        puff.base = 6.0F * (float)i;
        const double before = totals_of(world, 0).amount;
        const tw_result result = tw_gas_emit(world, &puff);
        assert_int_equal(totals_of(world, 0).amount > before, result == TW_OK);
    }
    for (int step = 0; step < 16; step++) {
        assert_true(tw_world_step(world) >= 0);
    }
}

TEST(layers_survive_running_out_of_memory) {
    assert_survives_any_refusal(100, stack_layers_by_a_wall);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layers_at_different_heights_each_move_as_they_would_alone),
        cmocka_unit_test(it_gets_out_of_a_pen_that_burns_down),
        cmocka_unit_test(clouds_that_meet_at_different_heights_pass_each_other),
        cmocka_unit_test(each_story_keeps_its_own_gas),
        cmocka_unit_test(it_rises_and_sinks_through_an_opening_in_a_floor),
        cmocka_unit_test(a_wall_of_an_upper_story_holds_gas_with_none_under_it),
        cmocka_unit_test(thin_turned_plates_hold_it_in_and_out_unless_its_mask_ignores_them),
        cmocka_unit_test(a_puff_heeds_what_was_built_just_before_it),
        cmocka_unit_test(a_source_in_a_wall_comes_out_at_the_nearer_side),
        cmocka_unit_test(it_passes_over_a_curb_and_under_a_bridge),
        cmocka_unit_test(wind_carries_it_under_a_floor_that_is_a_bridge),
        cmocka_unit_test(it_runs_down_a_narrow_corridor_and_into_neither_room_beside_it),
        cmocka_unit_test(in_a_random_maze_it_gets_where_a_flood_fill_does),
        cmocka_unit_test(a_closed_room_fills_evenly_at_the_density_of_its_volume),
        cmocka_unit_test(a_cliff_holds_back_what_is_lower_and_lets_it_down),
        cmocka_unit_test(a_building_keeps_gas_out_and_its_own_smoke_gets_out),
        cmocka_unit_test(transmittance_among_layers_and_walls_agrees_with_marching),
        cmocka_unit_test(a_copy_goes_on_alike_from_any_step_while_a_gate_slides_open),
        cmocka_unit_test(an_idle_emitter_wakes_when_it_is_given_a_rate),
        cmocka_unit_test(layers_survive_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
