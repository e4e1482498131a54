/* Burnables among walls, solids, floors and water. */
#include "burnables.h"

static tw_burnable_def tall_at(uint32_t kind, double x, double z) {
    tw_burnable_def def = crate_at(x, z);
    def.kind = kind;
    def.radius = 1.5F;
    def.height = kind == TW_BURNABLE_TREE ? 9 : 5;
    def.half_size[0] = kind == TW_BURNABLE_TREE ? 0 : 4;
    def.half_size[1] = kind == TW_BURNABLE_TREE ? 0 : 3;
    return def;
}

static bool has_caught(const tw_world* world, tw_id burnable) {
    const tw_burnable_info info = info_of(world, burnable);
    return info.flame > 0 || info.progress > 0;
}

static void light(tw_world* world, tw_burnable_def def) {
    assert_ok(tw_burnable_ignite(world, add(world, def), NULL, NULL));
}

/* The x at which a ray along x is stopped. */
static double ray_end(const tw_world* world, double y, double z, uint32_t mask) {
    tw_ray_hit hit;
    assert_ok(tw_ray_cast(world, (double[]){10, y, z}, (double[]){50, y, z}, mask, &hit, sizeof hit));
    assert_true(hit.kind == TW_HIT_NONE || hit.kind == TW_HIT_BURNABLE);
    return hit.position[0];
}

TEST(a_building_is_solid_as_it_moves_and_until_it_has_burnt) {
    tw_world* world = scenery_world(64, 0.5, "dirt");
    const tw_id house = add(world, tall_at(TW_BURNABLE_BUILDING, 30, 30));
    assert_near(ray_end(world, 4.9, 32.9, 1), 26, 1e-4);
    assert_true(ray_end(world, 5.1, 30, 1) == 50 && ray_end(world, 1, 33.1, 1) == 50 && ray_end(world, 1, 30, 2) == 50);
    assert_ok(tw_burnable_move(world, house, 20, 30, (float)M_PI / 6));
    assert_near(ray_end(world, 1, 32, 1), 20 - (4 - 2 * sin(M_PI / 6)) / cos(M_PI / 6), 1e-4);
    assert_ok(tw_terrain_set(world, 2, 2, (float[]){7, 7, 7, 7}, 0));
    assert_true(ray_end(world, 11.9, 30, 1) < 20 && ray_end(world, 12.1, 30, 1) == 50);
    scenery_set(world, "burnable", house, "mask", 2);
    assert_true(ray_end(world, 8, 30, 1) == 50 && ray_end(world, 8, 30, 2) < 20);
    assert_ok(tw_burnable_ignite(world, house, NULL, NULL));
    run_seconds(world, 19);
    tw_world* copy = copy_by_snapshot(world);
    assert_true(ray_end(copy, 8, 30, 2) < 20);
    tw_world_destroy(copy);
    assert_saves_and_rolls_back(world, 90);
    run_seconds(world, 2);
    assert_true(ray_end(world, 8, 30, 2) == 50);
    tw_world_destroy(world);
}

TEST(a_trunk_is_thin_and_outlasts_the_fire_and_a_crate_is_not_solid) {
    tw_world* world = scenery_world(64, 0.5, "dirt");
    const tw_id tree = add(world, tall_at(TW_BURNABLE_TREE, 30, 30));
    add(world, crate_at(20, 30));
    assert_near(ray_end(world, 0.5, 30, 1), 29.7, 1e-4);
    assert_true(ray_end(world, 0.5, 30.31, 1) == 50);
    scenery_set(world, "burnable", tree, "trunk_radius", 1);
    assert_ok(tw_burnable_ignite(world, tree, NULL, NULL));
    run_seconds(world, 21);
    assert_near(ray_end(world, 8, 30, 1), 29, 1e-4);
    assert_ok(tw_burnable_destroy(world, tree));
    assert_true(ray_end(world, 8, 30, 1) == 50);
    tw_world_destroy(world);
}

enum { NOTHING, CURB, WALL, PLATE, SHED, RIDGE, MASKED_WALL, BARRIERS };

/* Across the whole world, from x = 31 to 31.5. */
static tw_world* world_with(int barrier) {
    tw_world* world = scenery_world(64, 0.5, "dirt");
    if (barrier == CURB || barrier == WALL || barrier == MASKED_WALL) {
        scenery_wall_of_height(world, scenery_rect(31, 0, 31.5, 64), barrier == CURB ? 0.2F : 4);
        scenery_set(world, "fire_settings", 0, "mask", barrier == MASKED_WALL ? 2 : 1);
    } else if (barrier == PLATE) {
        scenery_box(world, (double[]){31.1, 2, 32}, 0.01F, 2, 32);
    } else if (barrier == SHED) {
        tw_burnable_def shed = tall_at(TW_BURNABLE_BUILDING, 31.25, 30);
        memcpy(shed.half_size, (float[]){0.3F, 20}, sizeof shed.half_size);
        const tw_id id = add(world, shed);
        assert_ok(tw_burnable_douse(world, id, 100));
    } else if (barrier == RIDGE) {
        static float heights[2][257];
        heights[0][125] = heights[1][125] = 8;
        assert_ok(tw_terrain_set(world, 257, 2, heights[0], 0));
    }
    return world;
}

TEST(blasts_heat_and_rolling_stop_at_each_kind_of_barrier_by_its_height) {
    for (int barrier = 0; barrier < BARRIERS; barrier++) {
        tw_world* world = world_with(barrier);
        const bool passes = barrier == NOTHING || barrier == CURB || barrier == MASKED_WALL;
        light(world, barrel_at(28, 15, 7, 0.1F));
        tw_burnable_def def = crate_at(30.2, 30);
        def.heat = 10;
        def.reach = 3;
        light(world, def);
        const tw_id victims[] = {add(world, crate_at(34, 15)), add(world, crate_at(32.2, 30))};
        def = crate_at(25, 45);
        def.velocity[0] = 50;
        def.roll_mask = barrier == MASKED_WALL ? 2 : def.roll_mask;
        const tw_id cart = add(world, def);
        run_seconds(world, 6);
        assert_int_equal(has_caught(world, victims[0]), passes);
        assert_int_equal(has_caught(world, victims[1]), passes);
        assert_int_equal(info_of(world, cart).position[0] > 30.6, passes);
        tw_world_destroy(world);
    }
}

TEST(a_blast_lights_a_tree_over_a_wall_but_not_a_crate_behind_it) {
    tw_world* world = world_with(WALL);
    const tw_id tree = add(world, tall_at(TW_BURNABLE_TREE, 34, 30));
    const tw_id crate = add(world, crate_at(33, 28));
    light(world, barrel_at(25, 30, 14, 0));
    run_steps(world, 3);
    assert_true(has_caught(world, tree) && !has_caught(world, crate));
    tw_world_destroy(world);
}

TEST(a_blast_crosses_stories_except_through_a_solid_floor) {
    for (int is_solid = 0; is_solid < 2; is_solid++) {
        for (uint32_t layer = 0; layer < 2; layer++) {
            tw_world* world = scenery_world(64, 0.5, "hay");
            scenery_floor(world, 1, 3, is_solid);
            scenery_paint_layer(world, scenery_rect(20, 20, 40, 40), 1, "dirt");
            tw_burnable_def def = crate_at(32, 30);
            def.layer = 1 - layer;
            const tw_id crate = add(world, def);
            def = barrel_at(30, 30, 5, 0);
            def.layer = layer;
            light(world, def);
            run_steps(world, 3);
            assert_int_equal(has_caught(world, crate), !is_solid);
            assert_int_equal(cell_at(world, 30, 33).state == TW_CELL_BURNING, !is_solid || layer == 0);
            assert_int_equal(cell_at(world, 30, 34.6).state == TW_CELL_BURNING, layer == 0);
            tw_world_destroy(world);
        }
    }
}

static bool floor_has_caught(const tw_world* world, double x, double z) {
    tw_fire_cell cell;
    assert_ok(tw_fire_get_cell(world, x, z, 1, &cell, sizeof cell));
    return cell.ignited_at >= 0;
}

TEST(heat_passes_both_ways_between_a_tree_and_a_deck_beside_it) {
    for (int way = 0; way < 3; way++) {
        tw_world* world = scenery_world(64, 0.5, "dirt");
        scenery_floor(world, 1, 3, true);
        scenery_paint_layer(world, scenery_rect(32, 25, 40, 35), 1, "hay");
        tw_burnable_def def = tall_at(TW_BURNABLE_TREE, 30.5, 30);
        def.height = way == 2 ? 1 : 9;
        const tw_id tree = add(world, def);
        tw_shape spark = scenery_circle(35, 30, 1);
        spark.layer = 1;
        assert_ok(way == 0 ? tw_fire_ignite(world, &spark, NULL, NULL) : tw_burnable_ignite(world, tree, NULL, NULL));
        run_seconds(world, 15);
        assert_true(has_caught(world, tree));
        assert_int_equal(floor_has_caught(world, 32.2, 30), way < 2);
        tw_world_destroy(world);
    }
}

TEST(it_lights_a_ceiling_of_fuel_but_heats_nothing_through_one_of_stone) {
    for (int is_fuel = 0; is_fuel < 2; is_fuel++) {
        tw_world* world = scenery_world(64, 0.5, "dirt");
        scenery_floor(world, 1, 2, true);
        scenery_paint_layer(world, scenery_rect(20, 20, 40, 40), 1, is_fuel ? "hay" : "dirt");
        tw_burnable_def def = crate_at(30, 30);
        def.height = 3;
        light(world, def);
        def.layer = 1;
        const tw_id above = add(world, def);
        run_seconds(world, 8);
        assert_true(floor_has_caught(world, 30, 30) == is_fuel && has_caught(world, above) == is_fuel);
        tw_world_destroy(world);
    }
}

TEST(a_solid_one_catches_lights_smokes_and_is_doused_like_any_other) {
    for (int i = 0; i < 12; i++) {
        tw_world* world = scenery_world(64, i % 2 ? 1 : 0.5, "dirt");
        scenery_paint(world, scenery_rect(20, 20, 27, 40), "dry_grass");
        scenery_paint(world, scenery_rect(34, 20, 40, 40), "dry_grass");
        scenery_paint(world, scenery_rect(26, 29, 30, 31), "dry_grass");
        tw_burnable_def def = tall_at(i < 6 ? TW_BURNABLE_BUILDING : TW_BURNABLE_CART, 30 + i % 6 / 12.0, 30);
        def.reach = 3;
        def.heat = 5;
        const tw_id house = add(world, def);
        if (i >= 6) {
            scenery_box(world, (double[]){def.point[0], 2.5, 30}, 4, 2.5F, 3);
        }
        const tw_shape spark = scenery_circle(23, 30, 1);
        assert_ok(tw_fire_ignite(world, &spark, NULL, NULL));
        run_seconds(world, 14);
        assert_true(has_caught(world, house) && cell_at(world, 36, 30).ignited_at > 0);
        float clear = 1;
        assert_ok(tw_gas_get_transmittance(world, (double[]){30, 5.5, 20}, (double[]){30, 5.5, 40}, &clear));
        assert_true(clear < 0.9F);
        const tw_shape bucket = scenery_circle(30, 35, 2.6);
        assert_ok(tw_fire_douse(world, &bucket, 0));
        run_steps(world, 1);
        assert_true(info_of(world, house).flame == 0);
        tw_world_destroy(world);
    }
}

TEST(a_house_lights_the_one_that_it_touches_and_a_collider_shields_nothing) {
    tw_world* world = scenery_world(64, 0.5, "dirt");
    light(world, tall_at(TW_BURNABLE_BUILDING, 20, 10));
    const tw_id neighbor = add(world, tall_at(TW_BURNABLE_BUILDING, 28, 10));
    light(world, barrel_at(30, 40, 6, 0));
    scenery_box(world, (double[]){30, 0.5, 40}, 0.5F, 0.5F, 0.5F);
    tw_id crates[2];
    for (int i = 0; i < 2; i++) {
        crates[i] = add(world, crate_at(26 + 8 * i, 40));
        scenery_box(world, (double[]){26 + 8 * i, 0.5, 40}, 0.6F, 0.6F, 0.6F);
    }
    run_seconds(world, 5);
    assert_true(has_caught(world, neighbor) && has_caught(world, crates[0]) && has_caught(world, crates[1]));
    tw_world_destroy(world);
}

TEST(it_falls_when_its_floor_burns_away_is_erased_or_is_left_behind) {
    for (int way = 0; way < 3; way++) {
        tw_world* world = scenery_world(64, 0.5, "dirt");
        scenery_floor(world, 1, 3, true);
        scenery_floor(world, 2, 12, true);
        scenery_paint_layer(world, scenery_rect(10, 20, 64, 40), 1, "dirt");
        tw_shape loft = scenery_rect(25, 25, 35, 35);
        scenery_paint_layer(world, loft, 2, "dry_grass");
        tw_burnable_def def = tall_at(TW_BURNABLE_TREE, 30, 30);
        def.height = 2;
        def.layer = 2;
        def.ignition_time = 3600;
        def.velocity[0] = way == 2;
        const tw_id tree = add(world, def);
        run_steps(world, 2);
        assert_true(info_of(world, tree).layer == 2 && ray_end(world, 13, 30, 1) < 31);
        loft.layer = 2;
        assert_ok(way == 0   ? tw_fire_ignite(world, &loft, NULL, NULL)
                  : way == 1 ? tw_ground_paint(world, &loft, 0)
                             : TW_OK);
        assert_saves_and_rolls_back(world, 10);
        run_seconds(world, 15);
        assert_true(info_of(world, tree).layer == 1 && info_of(world, tree).position[1] == 3);
        assert_true(ray_end(world, 13, 30, 1) == 50 && ray_end(world, 4, 30, 1) < 50);
        tw_world_destroy(world);
    }
}

TEST(either_kind_of_water_puts_it_out_when_it_comes_up_to_half_its_height) {
    for (int is_painted = 0; is_painted < 2; is_painted++) {
        tw_world* world = scenery_world(40, 0.5, "dirt");
        tw_burnable_def def = barrel_at(10, 10, 3, 2.05F);
        def.height = 1.9F;
        const tw_id barrel = add(world, def);
        def = crate_at(30, 30);
        def.height = 2.1F;
        const tw_id mast = add(world, def);
        const tw_shape all = scenery_rect(0, 0, 40, 40);
        assert_ok(tw_fire_ignite(world, &all, NULL, NULL));
        run_seconds(world, 2);
        if (is_painted) {
            scenery_paint(world, all, "water");
        } else {
            scenery_set(world, "ground", 0, "has_water", 1);
            scenery_set(world, "ground", 0, "water_level", 1);
        }
        run_seconds(world, 1);
        assert_true(info_of(world, barrel).state == TW_BURNABLE_STATE_IDLE && info_of(world, mast).flame > 0);
        tw_world_destroy(world);
    }
}

TEST(the_nearby_ones_are_those_that_a_scan_finds) {
    tw_world* world = scenery_world(100, 0.5, "dirt");
    uint64_t seed = 5;
    uint32_t expected = 0;
    for (int i = 0; i < 2000; i++) {
        tw_burnable_def def = crate_at(random_between(&seed, 0, 100), 0);
        def.point[1] = random_between(&seed, 0, 100);
        def.radius = random_between(&seed, 0, 4);
        def.height = random_between(&seed, 0, 9);
        add(world, def);
        const double across = fmax(hypot(def.point[0] - 40, def.point[1] - 60) - def.radius, 0);
        expected += hypot(across, fmax(6 - def.height, 0)) <= 12;
    }
    uint32_t count = 0;
    assert_ok(
        tw_space_read_nearby(world, "burnable", (double[]){40, 6, 60}, 12, 0, 0, NULL, sizeof(tw_nearby), &count));
    assert_true(count == expected && count > 50);
    tw_world_destroy(world);
}

TEST(a_checkpoint_copies_only_those_that_changed) {
    tw_world* world = scenery_world(1000, 0.5, "dirt");
    tw_id last = 0;
    for (int i = 0; i < 20000; i++) {
        last = add(world, tall_at(TW_BURNABLE_TREE, i % 200 * 5, (int)(i / 200) * 5));
    }
    assert_ok(tw_checkpoint_save(world, 0));
    const uint64_t before = stats_of(world).bytes_in_use;
    const uint64_t hash = hash_of(world);
    assert_ok(tw_burnable_move(world, last, 3, 3, 0));
    run_steps(world, 20);
    assert_ok(tw_checkpoint_save(world, 1));
    assert_true(stats_of(world).bytes_in_use - before < before / 50 && hash_of(world) != hash);
    assert_ok(tw_checkpoint_restore(world, 0));
    assert_int_equal(hash_of(world), hash);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_building_is_solid_as_it_moves_and_until_it_has_burnt),
        cmocka_unit_test(a_trunk_is_thin_and_outlasts_the_fire_and_a_crate_is_not_solid),
        cmocka_unit_test(blasts_heat_and_rolling_stop_at_each_kind_of_barrier_by_its_height),
        cmocka_unit_test(a_blast_lights_a_tree_over_a_wall_but_not_a_crate_behind_it),
        cmocka_unit_test(a_blast_crosses_stories_except_through_a_solid_floor),
        cmocka_unit_test(heat_passes_both_ways_between_a_tree_and_a_deck_beside_it),
        cmocka_unit_test(it_lights_a_ceiling_of_fuel_but_heats_nothing_through_one_of_stone),
        cmocka_unit_test(a_solid_one_catches_lights_smokes_and_is_doused_like_any_other),
        cmocka_unit_test(a_house_lights_the_one_that_it_touches_and_a_collider_shields_nothing),
        cmocka_unit_test(it_falls_when_its_floor_burns_away_is_erased_or_is_left_behind),
        cmocka_unit_test(either_kind_of_water_puts_it_out_when_it_comes_up_to_half_its_height),
        cmocka_unit_test(the_nearby_ones_are_those_that_a_scan_finds),
        cmocka_unit_test(a_checkpoint_copies_only_those_that_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
