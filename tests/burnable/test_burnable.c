#include "burnables.h"

static tw_fire_def owned_by(uint64_t owner) {
    tw_fire_def def;
    tw_fire_def_init(&def, sizeof def);
    def.owner = owner;
    return def;
}

/* Counts the last step's events of a kind, leaving out those of single cells, and gives the last of them. */
static uint32_t find_events(const tw_world* world, uint32_t kind, tw_fire_event* out_event) {
    static tw_fire_event events[8192];
    uint32_t count = 0;
    uint32_t found = 0;
    assert_ok(tw_fire_read_events(world, 0, 8192, events, sizeof *events, &count));
    for (uint32_t i = 0; i < count; i++) {
        if (events[i].kind == kind && (events[i].object != 0 || kind == TW_FIRE_EVENT_ENDED)) {
            *out_event = events[i];
            found++;
        }
    }
    return found;
}

/* The seconds until such an event, or -1. */
static double wait_for(tw_world* world, uint32_t kind, double seconds, tw_fire_event* out_event) {
    for (int step = 1; step <= seconds * 60; step++) {
        run_steps(world, 1);
        if (find_events(world, kind, out_event) > 0) {
            return step / 60.0;
        }
    }
    return -1;
}

TEST(it_warms_catches_and_burns_out_in_the_name_of_the_fire) {
    tw_world* world = scenery_world(64, 0.5, "dirt");
    scenery_paint(world, scenery_rect(20, 28, 32, 32), "dry_grass");
    tw_burnable_def def = crate_at(31, 30);
    def.user = 77;
    const tw_id crate = add(world, def);
    tw_fire_def fire = owned_by(5);
    const tw_shape far = scenery_circle(26, 30, 0.5);
    assert_ok(tw_fire_ignite(world, &far, &fire, NULL));
    for (int step = 0; step < 600 && info_of(world, crate).warmth == 0; step++) {
        run_steps(world, 1);
    }
    tw_fire_event event;
    assert_near(wait_for(world, TW_FIRE_EVENT_OBJECT_IGNITED, 5, &event), 1.6, 0.6);
    assert_true(event.object == crate && event.user == 77 && event.owner == 5 && event.position[0] == 31);
    run_seconds(world, 10);
    assert_near(info_of(world, crate).progress, 0.5, 0.02);
    assert_near(info_of(world, crate).flame, 1, 0.04);
    run_seconds(world, 5);
    assert_near(info_of(world, crate).flame, 0.5, 0.04);
    assert_near(wait_for(world, TW_FIRE_EVENT_BURNT_OUT, 10, &event), 5, 0.3);
    assert_true(event.owner == 5 && info_of(world, crate).state == TW_BURNABLE_STATE_BURNT);
    assert_true(wait_for(world, TW_FIRE_EVENT_ENDED, 20, &event) > 0);
    assert_int_equal(active_count(world), 0);
    tw_world_destroy(world);
}

TEST(it_lights_the_grass_and_gives_smoke_and_hazard) {
    tw_world* world = scenery_world(64, 0.5, "dirt");
    scenery_paint(world, scenery_rect(30.5, 20, 31, 40), "dry_grass");
    scenery_paint(world, scenery_rect(27, 20, 27.5, 40), "dry_grass");
    const tw_fire_def fire = owned_by(9);
    assert_ok(tw_burnable_ignite(world, add(world, crate_at(30, 30)), &fire, NULL));
    run_steps(world, 16);
    tw_hazard_info hazard;
    assert_ok(tw_hazard_get_info(world, 30, 30, 0, &hazard, sizeof hazard));
    assert_true(hazard.level == 1);
    float smoke = 0;
    assert_ok(tw_gas_get_density(world, 0, (double[]){30, 1, 30}, &smoke));
    assert_true(smoke > 0);
    run_seconds(world, 3);
    assert_true(cell_at(world, 30.7, 30).state == TW_CELL_BURNING && cell_at(world, 30.7, 30).owner == 9);
    run_seconds(world, 10);
    assert_near(cell_at(world, 30.1, 30.1).heat + cell_at(world, 29.9, 30.1).heat, 6, 3);
    assert_true(cell_at(world, 27.2, 30).ignited_at < 0);
    tw_world_destroy(world);
}

TEST(fire_passes_along_a_row_on_bare_ground_but_not_a_gap_or_a_wall) {
    const double cell_sizes[] = {0.5, 0.1, 1};
    for (int i = 0; i < 3; i++) {
        tw_world* world = scenery_world(64, cell_sizes[i], "dirt");
        tw_id row[5];
        for (int j = 0; j < 5; j++) {
            row[j] = add(world, crate_at(13.5 + 1.5 * j, 30.5));
        }
        scenery_wall(world, 10, 31.25, 30, 31.25);
        const tw_id spared[] = {add(world, crate_at(23.5, 30.5)), add(world, crate_at(15, 32.2))};
        assert_ok(tw_burnable_ignite(world, row[0], NULL, NULL));
        run_seconds(world, 22);
        assert_int_equal(info_of(world, row[4]).state, TW_BURNABLE_STATE_BURNING);
        run_seconds(world, 10);
        assert_true(info_of(world, spared[0]).progress == 0 && info_of(world, spared[1]).progress == 0);
        tw_world_destroy(world);
    }
}

TEST(a_splash_lights_exactly_those_that_it_touches) {
    tw_world* world = scenery_world(200, 0.25, "dirt");
    uint64_t seed = 2;
    static tw_burnable_def defs[3000];
    static tw_id ids[3000];
    for (int i = 0; i < 3000; i++) {
        defs[i] = crate_at(random_between(&seed, 0, 200), random_between(&seed, 0, 200));
        defs[i].half_size[0] = random_between(&seed, 0.5, 1);
        defs[i].half_size[1] = random_between(&seed, 1, 9);
        defs[i].rotation = random_between(&seed, -4, 4);
        ids[i] = add(world, defs[i]);
    }
    for (int i = 0; i < 3000; i += 2) {
        defs[i].point[i / 2 % 2] = random_between(&seed, 0, 200);
        assert_ok(tw_burnable_move(world, ids[i], defs[i].point[0], defs[i].point[1], defs[i].rotation));
    }
    const tw_shape splash = scenery_circle(90, 110, 20);
    assert_ok(tw_fire_ignite(world, &splash, NULL, NULL));
    for (int i = 0; i < 3000; i++) {
        const double x = 90 - defs[i].point[0];
        const double z = 110 - defs[i].point[1];
        const double along = fabs(x * sinf(defs[i].rotation) + z * cosf(defs[i].rotation)) - defs[i].half_size[1];
        const double across = fabs(x * cosf(defs[i].rotation) - z * sinf(defs[i].rotation)) - defs[i].half_size[0];
        const double gap = hypot(fmax(along, 0), fmax(across, 0)) - 20;
        assert_true(fabs(gap) < 0.5 || (info_of(world, ids[i]).state == TW_BURNABLE_STATE_BURNING) == (gap < 0));
    }
    assert_true(active_count(world) > 100);
    tw_world_destroy(world);
}

TEST(a_rolling_cart_carries_fire_across_a_road) {
    tw_world* world = scenery_world(100, 0.5, "dirt");
    scenery_paint(world, scenery_rect(10, 40, 20, 60), "dry_grass");
    scenery_paint(world, scenery_rect(45, 40, 55, 60), "dry_grass");
    tw_burnable_def def = crate_at(5, 50);
    def.half_size[0] = 1.2F;
    def.half_size[1] = 0.8F;
    def.velocity[0] = 2.5F;
    def.burn_time = 25;
    const tw_id cart = add(world, def);
    const tw_shape field = scenery_rect(12, 40, 20, 60);
    assert_ok(tw_fire_ignite(world, &field, NULL, NULL));
    run_seconds(world, 12);
    assert_near(info_of(world, cart).position[0], 35, 1e-6);
    assert_true(info_of(world, cart).flame > 0 && cell_at(world, 50, 50).ignited_at < 0);
    assert_saves_and_rolls_back(world, 100);
    run_seconds(world, 20);
    assert_true(cell_at(world, 50, 50).ignited_at > 0);
    assert_int_equal(active_count(world), 0);
    tw_world_destroy(world);
}

TEST(a_cart_stops_at_a_wall_and_at_the_edge_and_goes_out_in_a_pond) {
    tw_world* world = scenery_world(40, 0.5, "dirt");
    scenery_wall(world, 20.2, 0, 20.2, 15);
    scenery_paint(world, scenery_rect(15, 25, 25, 35), "water");
    tw_id carts[2];
    for (int i = 0; i < 2; i++) {
        tw_burnable_def def = crate_at(5, 10 + 20 * i);
        def.velocity[0] = 10;
        carts[i] = add(world, def);
        assert_ok(tw_burnable_ignite(world, carts[i], NULL, NULL));
    }
    run_seconds(world, 6);
    for (int i = 0; i < 2; i++) {
        assert_near(info_of(world, carts[i]).position[0], 19.5 + 20 * i, 0.01);
        assert_int_equal(info_of(world, carts[i]).state, i == 0 ? TW_BURNABLE_STATE_BURNING : TW_BURNABLE_STATE_IDLE);
    }
    assert_int_equal(active_count(world), 1);
    tw_world_destroy(world);
}

TEST(only_what_stands_out_of_a_flood_catches) {
    tw_world* world = scenery_world(40, 0.5, "dirt");
    scenery_set(world, "ground", 0, "has_water", 1);
    scenery_set(world, "ground", 0, "water_level", 4);
    tw_burnable_def def = crate_at(5, 5);
    const tw_id crate = add(world, def);
    def.height = 9;
    const tw_id tree = add(world, def);
    const tw_shape splash = scenery_circle(5, 5, 2);
    assert_ok(tw_fire_ignite(world, &splash, NULL, NULL));
    run_seconds(world, 5);
    assert_true(info_of(world, crate).progress == 0 && info_of(world, tree).flame > 0);
    tw_world_destroy(world);
}

TEST(a_barrel_blows_after_its_fuse_and_lights_what_it_sees) {
    tw_world* world = scenery_world(64, 0.5, "green_grass");
    scenery_wall(world, 33, 20, 33, 40);
    const tw_id seen = add(world, crate_at(25, 30));
    const tw_id hidden = add(world, crate_at(35, 30));
    assert_ok(tw_burnable_ignite(world, add(world, barrel_at(30, 30, 6, 1)), NULL, NULL));
    tw_fire_event event;
    assert_near(wait_for(world, TW_FIRE_EVENT_EXPLODED, 5, &event), 1, 0.02);
    assert_true(event.value == 6 && info_of(world, event.object).state == TW_BURNABLE_STATE_EXPLODED);
    assert_true(info_of(world, seen).flame > 0 && info_of(world, hidden).flame == 0);
    assert_int_equal(cell_at(world, 30, 35).state, TW_CELL_BURNING);
    assert_int_equal(cell_at(world, 34, 30).state, TW_CELL_IDLE);
    assert_int_equal(cell_at(world, 30, 37).state, TW_CELL_IDLE);
    tw_world_destroy(world);
}

TEST(a_chain_of_500_barrels_is_spread_over_steps) {
    const float radii[] = {1.5F, 40};
    for (int i = 0; i < 2; i++) {
        tw_world* world = scenery_world(64, 0.5, "dirt");
        tw_id last = 0;
        for (int j = 0; j < 500; j++) {
            last = add(world, barrel_at(20 + j % 25, 20 + (int)(j / 25), radii[i], 0));
        }
        const tw_fire_def fire = owned_by(3);
        assert_ok(tw_burnable_ignite(world, last, &fire, NULL));
        uint32_t total = 0;
        for (int step = 0; step < 180; step++) {
            run_steps(world, 1);
            tw_fire_event event = {.owner = 3};
            const uint32_t blasts = find_events(world, TW_FIRE_EVENT_EXPLODED, &event);
            assert_true(blasts <= TW_MAX_BLASTS_PER_STEP && event.owner == 3);
            total += blasts;
        }
        assert_int_equal(total, 500);
        tw_world_destroy(world);
    }
}

TEST(water_stops_a_fuse_and_it_can_burn_again_once_dry) {
    tw_world* world = scenery_world(64, 0.5, "dirt");
    const tw_id barrel = add(world, barrel_at(30, 30, 4, 2));
    assert_ok(tw_burnable_ignite(world, barrel, NULL, NULL));
    run_seconds(world, 1.5);
    const tw_shape bucket = scenery_circle(30.5, 30, 1);
    assert_ok(tw_fire_douse(world, &bucket, 5));
    tw_fire_event event;
    assert_near(wait_for(world, TW_FIRE_EVENT_EXTINGUISHED, 1, &event), 1.0 / 60, 1e-9);
    const float progress = info_of(world, barrel).progress;
    assert_ok(tw_burnable_ignite(world, barrel, NULL, NULL));
    assert_int_equal(info_of(world, barrel).state, TW_BURNABLE_STATE_COOLING);
    assert_true(wait_for(world, TW_FIRE_EVENT_EXPLODED, 6, &event) < 0);
    assert_true(info_of(world, barrel).state == TW_BURNABLE_STATE_IDLE && info_of(world, barrel).progress == progress);
    assert_ok(tw_burnable_ignite(world, barrel, NULL, NULL));
    assert_near(wait_for(world, TW_FIRE_EVENT_EXPLODED, 5, &event), 2, 0.02);
    tw_world_destroy(world);
}

TEST(putting_out_protecting_dousing_and_rain_each_end_it_for_good) {
    for (int way = 0; way < 4; way++) {
        tw_world* world = scenery_world(64, 0.5, "dirt");
        tw_burnable_def def = crate_at(30, 30);
        def.burn_time = 500;
        const tw_id crate = add(world, def);
        tw_id fire = 0;
        assert_ok(tw_burnable_ignite(world, crate, NULL, &fire));
        run_seconds(world, 5);
        const tw_shape zone = scenery_circle(30, 30, 3);
        assert_ok(way == 0 ? tw_fire_put_out(world, fire) : TW_OK);
        assert_ok(way == 1 ? tw_fire_protect(world, &zone, 1) : TW_OK);
        assert_ok(way == 2 ? tw_burnable_douse(world, crate, 0) : TW_OK);
        scenery_set(world, "fire_settings", 0, "rain", way == 3);
        tw_fire_event event;
        assert_true(wait_for(world, TW_FIRE_EVENT_EXTINGUISHED, way == 3 ? 31 : 0.3, &event) > 0);
        assert_true(wait_for(world, TW_FIRE_EVENT_OBJECT_IGNITED, 20, &event) < 0);
        assert_int_equal(active_count(world), 0);
        tw_world_destroy(world);
    }
}

TEST(a_fire_s_limit_holds_for_a_chain) {
    tw_world* world = scenery_world(100, 0.5, "dirt");
    tw_id barrels[30];
    for (int i = 0; i < 30; i++) {
        barrels[i] = add(world, barrel_at(10 + 2 * i, 50, 2.5F, 0.1F));
    }
    tw_fire_def fire = owned_by(1);
    fire.max_distance = 20;
    assert_ok(tw_burnable_ignite(world, barrels[0], &fire, NULL));
    run_seconds(world, 10);
    float progress[30][2];
    assert_ok(tw_burnable_read_progress(world, barrels, 30, progress[0], sizeof progress[0]));
    assert_true(progress[6][0] == 1 && progress[11][0] == 0);
    tw_world_destroy(world);
}

TEST(it_belongs_to_its_floor) {
    tw_world* world = scenery_world(64, 0.5, "dry_grass");
    scenery_floor(world, 1, 12, true);
    tw_shape loft = scenery_rect(20, 20, 40, 40);
    loft.layer = 1;
    scenery_paint(world, loft, "dirt");
    tw_burnable_def def = crate_at(30, 30);
    const tw_id below = add(world, def);
    def.layer = 1;
    const tw_id above = add(world, def);
    assert_ok(tw_fire_ignite(world, &loft, NULL, NULL));
    run_seconds(world, 5);
    assert_true(info_of(world, above).flame == 1 && info_of(world, above).position[1] == 12);
    assert_true(info_of(world, below).warmth == 0 && cell_at(world, 30, 30).heat == 0);
    tw_world_destroy(world);
}

TEST(a_forecast_knows_of_fuses) {
    tw_world* world = scenery_world(64, 0.5, "dirt");
    scenery_paint(world, scenery_circle(38, 30, 2), "dry_grass");
    add(world, barrel_at(34, 30, 5, 2));
    assert_ok(tw_burnable_ignite(world, add(world, barrel_at(30, 30, 5, 3)), NULL, NULL));
    const uint64_t before = hash_of(world);
    tw_forecast* forecast = NULL;
    assert_ok(tw_forecast_create(world, (double[]){38, 30}, (float[]){0, 0}, 0, 1, 0, 10, &forecast));
    assert_ok(tw_forecast_advance(forecast, 1000));
    float seconds = 0;
    uint32_t count = 0;
    assert_ok(tw_forecast_read(forecast, 0, 1, &seconds, &count));
    assert_near(seconds, 5, 0.1);
    assert_int_equal(hash_of(world), before);
    tw_forecast_destroy(forecast);
    tw_world_destroy(world);
}

TEST(only_trees_near_the_fire_are_awake_and_all_of_it_saves) {
    tw_world* world = scenery_world(256, 0.5, "dry_grass");
    uint64_t seed = 8;
    for (int i = 0; i < 4000; i++) {
        const double x = random_between(&seed, 0, 256);
        const tw_id tree = add(world, barrel_at(x, random_between(&seed, 0, 256), i % 9 == 0 ? 3 : 0, 1));
        assert_ok(i % 7 == 0 ? tw_burnable_destroy(world, tree) : TW_OK);
    }
    const tw_shape spark = scenery_circle(128, 128, 4);
    assert_ok(tw_fire_ignite(world, &spark, NULL, NULL));
    run_seconds(world, 8);
    assert_in_range(active_count(world), 10, 100);
    assert_saves_and_rolls_back(world, 120);
    tw_world_destroy(world);
}

TEST(bad_calls_are_refused) {
    tw_world* world = make_world(64);
    tw_burnable_def def = crate_at(30, 30);
    const tw_id crate = add(world, def);
    def.half_size[0] = 1;
    assert_refused(world, tw_burnable_set_def(world, crate, &def), TW_ERROR_ARGUMENT, "half_size");
    def = crate_at(30, 30);
    def.layer = 2;
    assert_refused(world, tw_burnable_create(world, &def, NULL), TW_ERROR_ARGUMENT, "layer");
    assert_refused(world, tw_burnable_move(world, crate, NAN, 0, 0), TW_ERROR_ARGUMENT, "x");
    assert_ok(tw_burnable_destroy(world, crate));
    float progress = 0;
    assert_refused(world, tw_burnable_read_progress(world, &crate, 1, &progress, 0), TW_ERROR_NOT_FOUND, "burnable");
    tw_world_destroy(world);
}

static void blow_things_up(tw_world* world) {
    tw_id id = 0;
    for (int i = 0; i < 12; i++) {
        tw_burnable_def def = barrel_at(14 + 0.3 * i, 20, 2, 0.2F);
        def.velocity[0] = i % 3 * 4.0F;
        def.kind = i % 2 ? TW_BURNABLE_TREE : def.kind;
        tw_burnable_create(world, &def, &id);
    }
    tw_burnable_ignite(world, id, NULL, NULL);
    for (int step = 0; step < 14; step++) {
        tw_checkpoint_save(world, 1);
        assert_true(tw_world_step(world) >= 0);
    }
    tw_burnable_destroy(world, id);
}

TEST(it_survives_running_out_of_memory) {
    assert_survives_any_refusal(48, blow_things_up);
}

TEST(a_splash_smaller_than_a_cell_lights_and_douses_it) {
    tw_world* world = scenery_world(40, 2, "dirt");
    const tw_id crate = add(world, crate_at(10.2, 10.2));
    tw_shape splash;
    assert_ok(tw_shape_circle(&splash, sizeof splash, 10.2, 10.2, 0.5));
    assert_ok(tw_fire_ignite(world, &splash, NULL, NULL));
    assert_int_equal(info_of(world, crate).state, TW_BURNABLE_STATE_BURNING);
    assert_ok(tw_fire_douse(world, &splash, 5));
    assert_int_equal(info_of(world, crate).state, TW_BURNABLE_STATE_COOLING);
    tw_world_destroy(world);
}

TEST(lighting_one_with_a_little_heat_only_warms_it) {
    tw_world* world = scenery_world(40, 0.5, "dirt");
    const tw_id crate = add(world, crate_at(10, 10));
    tw_fire_def def = owned_by(1);
    def.heat = 2;
    assert_ok(tw_burnable_ignite(world, crate, &def, NULL));
    assert_near(info_of(world, crate).warmth, 1 / 1.5, 1e-6);
    assert_ok(tw_burnable_ignite(world, crate, &def, NULL));
    assert_int_equal(info_of(world, crate).state, TW_BURNABLE_STATE_BURNING);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_warms_catches_and_burns_out_in_the_name_of_the_fire),
        cmocka_unit_test(it_lights_the_grass_and_gives_smoke_and_hazard),
        cmocka_unit_test(fire_passes_along_a_row_on_bare_ground_but_not_a_gap_or_a_wall),
        cmocka_unit_test(a_splash_lights_exactly_those_that_it_touches),
        cmocka_unit_test(a_rolling_cart_carries_fire_across_a_road),
        cmocka_unit_test(a_cart_stops_at_a_wall_and_at_the_edge_and_goes_out_in_a_pond),
        cmocka_unit_test(only_what_stands_out_of_a_flood_catches),
        cmocka_unit_test(a_barrel_blows_after_its_fuse_and_lights_what_it_sees),
        cmocka_unit_test(a_chain_of_500_barrels_is_spread_over_steps),
        cmocka_unit_test(water_stops_a_fuse_and_it_can_burn_again_once_dry),
        cmocka_unit_test(putting_out_protecting_dousing_and_rain_each_end_it_for_good),
        cmocka_unit_test(a_fire_s_limit_holds_for_a_chain),
        cmocka_unit_test(it_belongs_to_its_floor),
        cmocka_unit_test(a_forecast_knows_of_fuses),
        cmocka_unit_test(only_trees_near_the_fire_are_awake_and_all_of_it_saves),
        cmocka_unit_test(bad_calls_are_refused),
        cmocka_unit_test(it_survives_running_out_of_memory),
        cmocka_unit_test(a_splash_smaller_than_a_cell_lights_and_douses_it),
        cmocka_unit_test(lighting_one_with_a_little_heat_only_warms_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
