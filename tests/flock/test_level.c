/* Flocks in a level: what parts it stops them and their fear, each beside a control. */
#include "flocking.h"

enum { SIZE = 60 };

typedef enum barrier { NONE, WALL, PLATE, RIDGE, KERB, LOW_PLATE, BARRIERS } barrier;

static float ridge(float x, float z) {
    (void)z;
    return x == 30 ? 12 : 0;
}

/* It runs from edge to edge at x = 30. */
static tw_world* parted_world(barrier kind, uint32_t step_rate) {
    tw_world* world = make_world_with(SIZE, 1, step_rate, NULL);
    if (kind == WALL || kind == KERB) {
        paint_rect(world, add_material(world, false, kind == WALL ? 12 : 0.2F), 30, -5, 30.5, SIZE + 5);
    } else if (kind == PLATE || kind == LOW_PLATE) {
        add_box(world, (double[]){30, 0, 30}, (float[]){0.01F, kind == PLATE ? 12 : 0.2F, 1000});
    } else if (kind == RIDGE) {
        shape_terrain(world, ridge);
    }
    return world;
}

static bool parts(barrier kind) {
    return kind == WALL || kind == PLATE || kind == RIDGE;
}

TEST(nothing_crosses_a_barrier_at_any_speed_or_round_its_end) {
    for (uint32_t round = 0; round < BARRIERS * 4 * 2; round++) {
        const barrier kind = round % BARRIERS;
        const bool is_fast = round / BARRIERS / 4;
        tw_world* world = parted_world(kind, is_fast ? 1 : 20);
        tw_flock_def def = flock_of(round / BARRIERS % 4, 30);
        if (def.kind == TW_FLOCK_FISH) {
            flood(world, 5);
        }
        def.speed = def.graze_speed = is_fast ? 25 : 8;
        def.home_radius = def.altitude[0] = 0;
        def.altitude[1] = 4;
        def.home_weight = 20;
        memcpy(def.home, (double[]){50, 2, SIZE}, sizeof def.home);
        memcpy(def.bounds, (double[]){0, -1, 0, SIZE, 5, kind == RIDGE ? SIZE : 2 * SIZE}, sizeof def.bounds);
        spawn_in_box(&def, (double[]){15, 1, 45, 25, 3, 58});
        const tw_id flock = add_flock(world, &def);
        bool has_crossed = false;
        for (int step = 0; step < 120; step++) {
            run_steps(world, 1);
            has_crossed |= info_of(world, flock).box[3] > 30;
        }
        if (has_crossed == parts(kind)) {
            fail_msg("barrier %d, kind %u, fast %d", kind, def.kind, is_fast);
        }
        tw_world_destroy(world);
    }
}

static tw_flock_def still_flock(uint32_t kind) {
    tw_flock_def def = flock_of(kind, 0);
    def.speed = 0.01F;
    def.graze_speed = 0;
    def.neighbor_radius = 6;
    def.fear_contagion = 0.9F;
    return def;
}

enum { BY_THREAT, BY_HUNTER, BY_MANY_HUNTERS, BY_NEIGHBOR, CAUSES };

static void frighten_from_beyond(tw_world* world, tw_id flock, uint32_t kind, int cause) {
    if (cause == BY_THREAT) {
        add_threat(world, 32, 0, 30, 10);
    } else if (cause == BY_NEIGHBOR) {
        add_member(world, flock, (float[]){32, 1, 30}, NULL);
        add_threat(world, 32.1, kind == TW_FLOCK_HERD ? 0 : 1, 30, 1);
    } else {
        tw_flock_def def = still_flock(kind);
        def.count = cause == BY_HUNTER ? 1 : 200;
        def.hunt_radius = 10;
        spawn_in_box(&def, (double[]){32, 1, 29, 33, 1, 31});
        add_flock(world, &def);
    }
}

TEST(a_herd_spawns_on_the_dry_part_of_its_shape) {
    tw_world* world = make_world(SIZE);
    tw_flock_def def = still_flock(TW_FLOCK_HERD);
    def.count = 200;
    spawn_in_box(&def, (double[]){10, 0, 10, 50, 0, 50});
    paint_rect(world, add_material(world, true, 1), 0, 0, 40, SIZE);
    assert_true(info_of(world, add_flock(world, &def)).box[0] >= 40);
    tw_world_destroy(world);
}

TEST(fear_passes_no_barrier) {
    for (uint32_t round = 0; round < BARRIERS * CAUSES * 2; round++) {
        const barrier kind = round % BARRIERS;
        const int cause = round / BARRIERS % CAUSES;
        tw_world* world = parted_world(kind, 30);
        const tw_flock_def def = still_flock(round / BARRIERS / CAUSES ? TW_FLOCK_HERD : TW_FLOCK_FREE);
        const tw_id flock = add_flock(world, &def);
        const tw_id member = add_member(world, flock, (float[]){28, 1, 30}, NULL);
        frighten_from_beyond(world, flock, def.kind, cause);
        run_seconds(world, 2);
        const float fear = member_of(world, flock, member).fear;
        if (parts(kind) ? fear != 0 : fear < 0.5F) {
            fail_msg("barrier %d, cause %d, kind %u: fear is %g", kind, cause, def.kind, fear);
        }
        tw_world_destroy(world);
    }
}

TEST(a_threat_is_seen_out_of_its_own_solid_and_from_under_the_terrain) {
    tw_world* world = make_world(SIZE);
    const tw_flock_def def = still_flock(TW_FLOCK_FREE);
    const tw_id flock = add_flock(world, &def);
    add_member(world, flock, (float[]){10, 5, 10}, NULL);
    add_member(world, flock, (float[]){40, 1, 40}, NULL);
    add_sphere(world, 13, 5, 10, 1);
    add_threat(world, 13, 5, 10, 10);
    add_threat(world, 43, -2, 40, 10);
    run_seconds(world, 1);
    assert_true(member_of(world, flock, 1).fear > 0.9F && member_of(world, flock, 2).fear > 0.9F);
    tw_world_destroy(world);
}

TEST(a_hunter_chases_the_prey_that_it_sees) {
    for (barrier kind = NONE; kind <= WALL; kind++) {
        tw_world* world = parted_world(kind, 30);
        tw_flock_def def = still_flock(TW_FLOCK_FREE);
        const tw_id prey = add_flock(world, &def);
        add_member(world, prey, (float[]){33, 2, 30}, NULL);
        add_member(world, prey, (float[]){5, 2, 30}, NULL);
        def = aimless(0);
        def.speed = 0.5F;
        def.hunt_radius = 0.1F;
        const tw_id hunter = add_flock(world, &def);
        add_member(world, hunter, (float[]){25, 2, 30}, (float[]){0, 0, 1});
        run_seconds(world, 3);
        assert_near(member_of(world, hunter, 1).heading[0], kind == WALL ? -1 : 1, 0.05);
        tw_world_destroy(world);
    }
}

static tw_id material_named(const tw_world* world, const char* name) {
    tw_id id = 0;
    assert_ok(tw_object_find(world, "material", name, &id));
    return id;
}

static void ignite_on(tw_world* world, uint32_t layer, const double rect[4]) {
    tw_shape shape;
    assert_ok(tw_shape_rect(&shape, sizeof shape, rect[0], rect[1], rect[2], rect[3]));
    shape.layer = layer;
    assert_ok(tw_fire_ignite(world, &shape, NULL, NULL));
}

static const double loft[4] = {20, 20, 40, 40};

static tw_world* world_with_loft(const char* material) {
    tw_world* world = make_world_with(SIZE, 1, 20, NULL);
    paint_rect(world, material_named(world, "dirt"), 0, 0, SIZE, SIZE);
    add_floor(world, 1, 4);
    paint_on(world, 1, material_named(world, material), loft);
    return world;
}

static tw_flock_def herd_on(uint32_t layer) {
    tw_flock_def def = flock_of(TW_FLOCK_HERD, 40);
    def.layer = layer;
    def.home[0] = def.home[2] = 30;
    return def;
}

TEST(a_floor_stops_fliers_from_above_and_from_below) {
    for (int is_above = 0; is_above < 2; is_above++) {
        tw_world* world = world_with_loft("dirt");
        tw_flock_def def = flock_of(TW_FLOCK_FREE, 100);
        def.speed = 30;
        def.home_weight = 50;
        memcpy(def.home, (double[]){30, is_above ? 1 : 8, 30}, sizeof def.home);
        memcpy(def.bounds, (double[]){21, 0, 21, 39, 9, 39}, sizeof def.bounds);
        spawn_in_box(&def, (double[]){25, is_above ? 5 : 1, 25, 35, is_above ? 8 : 3, 35});
        const tw_id flock = add_flock(world, &def);
        run_seconds(world, 5);
        assert_within(read_school(world, flock, 0), (double[]){21, is_above ? 4 : 0, 21, 39, is_above ? 9 : 4, 39});
        tw_world_destroy(world);
    }
}

TEST(a_herd_keeps_to_its_floor_and_falls_when_that_burns_away) {
    tw_world* world = world_with_loft("dry_grass");
    tw_flock_def def = herd_on(2);
    assert_true(tw_flock_create(world, &def, NULL) < 0);
    def = herd_on(1);
    const tw_id flock = add_flock(world, &def);
    add_threat(world, 30, 4, 30, 30);
    for (int step = 0; step < 100; step++) {
        assert_within(read_school(world, flock, 0), (double[]){20, 4, 20, 40, 4, 40});
        run_steps(world, 1);
    }
    ignite_on(world, 1, loft);
    run_seconds(world, 40);
    assert_within(read_school(world, flock, 0), (double[]){0, 0, 0, SIZE, 0, SIZE});
    paint_on(world, 1, material_named(world, "dirt"), (double[]){0, 0, SIZE, SIZE});
    run_steps(world, 2);
    assert_near(info_of(world, flock).box[4], 0, 1e-5);
    tw_world_destroy(world);
}

TEST(each_kind_fears_the_fire_of_its_own_story) {
    for (uint32_t round = 0; round < 8; round++) {
        const uint32_t own = round & 1;
        const uint32_t burning = round >> 1 & 1;
        tw_world* world = world_with_loft("dirt");
        tw_flock_def def = still_flock(round >> 2 ? TW_FLOCK_HERD : TW_FLOCK_BIRD);
        def.layer = own;
        const tw_id flock = add_flock(world, &def);
        add_member(world, flock, (float[]){30, own ? 5 : 1, 30}, NULL);
        paint_on(world, burning, material_named(world, "dry_grass"), (double[]){32, 28, 34, 32});
        ignite_on(world, burning, (double[]){32, 28, 34, 32});
        run_seconds(world, 1.5);
        assert_int_equal(info_of(world, flock).highest_fear > 0.3F, own == burning);
        tw_world_destroy(world);
    }
}

static tw_id add_fish(tw_world* world, double x, double y, double z) {
    tw_flock_def def = flock_of(TW_FLOCK_FISH, 60);
    memcpy(def.home, (double[]){x, y, z}, sizeof def.home);
    return add_flock(world, &def);
}

TEST(fish_are_spawned_in_a_pond_on_any_story_and_stay_in_it) {
    for (uint32_t round = 0; round < 4; round++) {
        const uint32_t layer = round & 1;
        tw_world* world = world_with_loft("dirt");
        paint_on(world, layer, material_named(world, "water"), (double[]){26, 26, 32, 31});
        const tw_id flock = round < 2 ? add_fish(world, 30, layer * 4, 30) : add_fish(world, 2, 0, 58);
        add_threat(world, 29, layer * 4, 29, 6);
        for (int step = 0; step < 200; step++) {
            assert_within(read_school(world, flock, 0), (double[]){26, layer * 4, 26, 32, layer * 4 + 1, 31});
            run_steps(world, 1);
        }
        assert_true(spread_of(read_school(world, flock, 0)) > 1);
        tw_world_destroy(world);
    }
}

TEST(fish_flop_back_to_a_pond_that_shrinks_lie_still_without_one_and_swim_when_it_returns) {
    tw_world* world = world_with_loft("dirt");
    paint_rect(world, material_named(world, "water"), 0, 0, 18, 18);
    const tw_id flock = add_fish(world, 12, 0.5, 9);
    paint_rect(world, material_named(world, "dirt"), 6, 0, 18, 18);
    run_seconds(world, 20);
    assert_within(read_school(world, flock, 0), (double[]){0, 0, 0, 6, 1, 18});
    paint_rect(world, material_named(world, "dirt"), 0, 0, 18, 18);
    run_seconds(world, 2);
    assert_within(read_school(world, flock, 0), (double[]){0, 0, 0, 7, 0.05, 19});
    assert_true(member_of(world, flock, 1).speed == 0);
    flood(world, 3);
    run_seconds(world, 4);
    assert_true(member_of(world, flock, 1).speed > 1 && info_of(world, flock).box[4] > 0.5);
    tw_world_destroy(world);
}

TEST(a_fast_fish_turns_round_at_the_end_of_a_ditch) {
    tw_world* world = make_world(SIZE);
    paint_rect(world, material_named(world, "water"), 5, 29, 55, 31);
    tw_flock_def def = aimless(0);
    def.kind = TW_FLOCK_FISH;
    def.speed = 8;
    const tw_id flock = add_flock(world, &def);
    add_member(world, flock, (float[]){54, 0.5F, 29.9F}, (float[]){1, 0, 0});
    run_seconds(world, 2);
    assert_true(member_of(world, flock, 1).position[0] < 50);
    tw_world_destroy(world);
}

static float beach(float x, float z) {
    (void)z;
    return (x - 30) * 0.2F;
}

TEST(fish_follow_the_tide_out) {
    tw_world* world = make_world_with(SIZE, 1, 20, NULL);
    shape_terrain(world, beach);
    flood(world, 3);
    const tw_id flock = add_fish(world, 35, 2, 30);
    flood(world, -2);
    run_seconds(world, 30);
    assert_within(read_school(world, flock, 0), (double[]){-100, -6, -100, 20, -2, 200});
    tw_world_destroy(world);
}

TEST(a_world_that_never_had_water_is_open_sea) {
    tw_world* world = make_world(SIZE);
    const tw_id flock = add_fish(world, 30, 20, 30);
    run_seconds(world, 2);
    assert_true(info_of(world, flock).box[1] > 5 && member_of(world, flock, 1).speed > 1);
    tw_world_destroy(world);
}

TEST(birds_keep_out_of_both_kinds_of_water_and_rise_when_it_comes) {
    for (int is_painted = 0; is_painted < 2; is_painted++) {
        tw_world* world = make_world_with(SIZE, 1, 20, NULL);
        tw_flock_def def = flock_of(TW_FLOCK_BIRD, 50);
        def.altitude[0] = def.altitude[1] = 0;
        def.home[0] = def.home[2] = 30;
        memcpy(def.bounds, (double[]){5, 0, 5, 55, 20, 55}, sizeof def.bounds);
        const tw_id flock = add_flock(world, &def);
        run_seconds(world, 2);
        assert_true(info_of(world, flock).box[1] < 1);
        if (is_painted) {
            paint_rect(world, material_named(world, "water"), 0, 0, SIZE, SIZE);
        } else {
            flood(world, 1);
        }
        for (int step = 0; step < 60; step++) {
            run_steps(world, 1);
            assert_true(info_of(world, flock).box[1] >= 1);
        }
        tw_world_destroy(world);
    }
}

TEST(a_moving_solid_shoves_no_member_through_a_wall) {
    tw_world* world = parted_world(WALL, 30);
    tw_flock_def def = herd_on(0);
    spawn_in_box(&def, (double[]){27, 0, 27, 29.5, 0, 33});
    const tw_id flock = add_flock(world, &def);
    const tw_id ram = add_box(world, (double[]){22, 1, 30}, (float[]){2, 2, 4});
    for (int step = 0; step < 60; step++) {
        assert_ok(tw_obstacle_move(world, ram, (double[]){22 + step * 0.11, 1, 30}, NULL));
        run_steps(world, 1);
        assert_true(info_of(world, flock).box[3] < 30);
    }
    tw_world_destroy(world);
}

static tw_world* busy_level(const tw_world_hooks* hooks) {
    tw_world* world = make_world_with(SIZE, 3, 20, hooks);
    shape_terrain(world, beach);
    flood(world, -3);
    add_floor(world, 1, 4);
    paint_on(world, 1, material_named(world, "dirt"), loft);
    paint_rect(world, material_named(world, "water"), 42, 10, 52, 20);
    paint_rect(world, material_named(world, "stone_wall"), 30, 0, 31, 40);
    for (uint32_t i = 0; i < 30; i++) {
        add_sphere(world, 2 * i, beach(2 * (float)i, 0) + 1, 5 + i * 17 % 50, 1);
    }
    for (uint32_t kind = 0; kind < 5; kind++) {
        tw_flock_def def = flock_of(kind < 4 ? kind : TW_FLOCK_HERD, kind == 4 ? 20 : 300);
        def.layer = kind == 4;
        def.hunt_radius = kind % 4 == 0 ? 4 : 0;
        memcpy(def.home, (double[]){kind == TW_FLOCK_FISH ? 45 : 30, 3, 22}, sizeof def.home);
        add_flock(world, &def);
    }
    run_steps(world, 10);
    paint_rect(world, material_named(world, "dirt"), 42, 10, 47, 20);
    run_steps(world, 10);
    return world;
}

TEST(a_busy_level_has_one_hash_and_goes_on_alike_from_a_save) {
    tw_world_hooks hooks;
    assert_ok(tw_world_hooks_init(&hooks, sizeof hooks));
    hooks.thread_count = 3;
    tw_world* wide = busy_level(&hooks);
    hooks.thread_count = 1;
    hooks.simd = TW_SIMD_SCALAR;
    tw_world* scalar = busy_level(&hooks);
    assert_true(hash_of(wide) == hash_of(scalar));
    assert_saves_and_rolls_back(wide, 10);
    tw_world_destroy(wide);
    tw_world_destroy(scalar);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_crosses_a_barrier_at_any_speed_or_round_its_end),
        cmocka_unit_test(a_herd_spawns_on_the_dry_part_of_its_shape),
        cmocka_unit_test(fear_passes_no_barrier),
        cmocka_unit_test(a_threat_is_seen_out_of_its_own_solid_and_from_under_the_terrain),
        cmocka_unit_test(a_hunter_chases_the_prey_that_it_sees),
        cmocka_unit_test(a_floor_stops_fliers_from_above_and_from_below),
        cmocka_unit_test(a_herd_keeps_to_its_floor_and_falls_when_that_burns_away),
        cmocka_unit_test(each_kind_fears_the_fire_of_its_own_story),
        cmocka_unit_test(fish_are_spawned_in_a_pond_on_any_story_and_stay_in_it),
        cmocka_unit_test(fish_flop_back_to_a_pond_that_shrinks_lie_still_without_one_and_swim_when_it_returns),
        cmocka_unit_test(a_fast_fish_turns_round_at_the_end_of_a_ditch),
        cmocka_unit_test(fish_follow_the_tide_out),
        cmocka_unit_test(a_world_that_never_had_water_is_open_sea),
        cmocka_unit_test(birds_keep_out_of_both_kinds_of_water_and_rise_when_it_comes),
        cmocka_unit_test(a_moving_solid_shoves_no_member_through_a_wall),
        cmocka_unit_test(a_busy_level_has_one_hash_and_goes_on_alike_from_a_save),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
