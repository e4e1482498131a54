/* Owners, limits, the cap, protected cells, events and sensors. */
#include "fire/field.h"

static tw_fire_info info_of(const tw_world* world, tw_id fire) {
    tw_fire_info info;
    assert_ok(tw_fire_get_info(world, fire, &info, sizeof info));
    return info;
}

static tw_id light_for(tw_world* world, tw_shape shape, uint64_t owner) {
    tw_fire_def def = default_fire();
    def.owner = owner;
    return light_as(world, shape, def);
}

TEST(each_cell_belongs_to_the_fire_that_reached_it_first) {
    tw_world* world = make_field(40, plain_fuel(2, 600));
    const tw_id fires[2] = {light_for(world, point(10.25, 20), 7), light_for(world, point(29.75, 20), 9)};
    run_seconds(world, 12);
    const scar burned = scar_of(world);
    for (const tw_fire_cell* cell = burned.cells; cell < burned.cells + burned.count; cell++) {
        if (fabs(cell->position[0] - 20) > 0.5) {
            assert_int_equal(cell->fire, fires[cell->position[0] > 20]);
            assert_int_equal(cell->owner, cell->position[0] > 20 ? 9 : 7);
        }
    }
    assert_int_equal(info_of(world, fires[0]).burning + info_of(world, fires[1]).burning, 6400);
    free(burned.cells);
    tw_world_destroy(world);
}

/* Wind, embers and quick regrowth, which would keep a fire going for good. */
static tw_world* make_tinderbox(uint64_t seed) {
    tw_material_def fuel = plain_fuel(1.5F, 2);
    fuel.embers = 0.05F;
    fuel.regrow_time = 1;
    tw_world* world = cover(make_world_with(120, seed, 60, NULL), fuel);
    blow(world, 1.5, 1, 1);
    return world;
}

TEST(a_fire_ends_within_its_area) {
    for (uint64_t seed = 1; seed <= 4; seed++) {
        tw_world* world = make_tinderbox(seed);
        tw_fire_def def = default_fire();
        tw_fire_event ended;
        def.max_area = 400;
        light_as(world, point(50, 50), def);
        burn_out(world, 60);
        assert_int_equal(count_events(world, TW_FIRE_EVENT_ENDED, &ended), 1);
        assert_near(ended.value, fire_stats(world).ignitions * CELL * CELL, 0);
        assert_in_range(ended.value, 320, 400);
        tw_world_destroy(world);
    }
}

TEST(a_splash_larger_than_its_area_lights_a_disk_around_its_center) {
    for (int heat = 0; heat <= 5; heat += 5) {
        tw_world* world = make_field(100, plain_fuel(1, 5));
        tw_fire_def def = default_fire();
        def.max_area = 100;
        def.heat = (float)heat;
        light_as(world, circle(50.25, 50.25, 20), def);
        run_steps(world, 2);
        const scar burned = scar_of(world);
        assert_int_equal(burned.count, 400);
        for (uint32_t i = 0; i < burned.count; i++) {
            const double* position = burned.cells[i].position;
            assert_true(hypot(position[0] - 50.25, position[2] - 50.25) < sqrt(100 / PI) + CELL);
        }
        free(burned.cells);
        tw_world_destroy(world);
    }
}

TEST(a_fire_ends_within_its_time) {
    tw_world* world = make_tinderbox(1);
    tw_fire_def def = default_fire();
    def.max_time = 10;
    run_seconds(world, 5);
    light_as(world, point(50, 50), def);
    burn_out(world, 13);
    const scar burned = scar_of(world);
    double last = 0;
    for (uint32_t i = 0; i < burned.count; i++) {
        last = fmax(last, burned.cells[i].ignited_at);
    }
    assert_true(last > 14 && last <= 15.02);
    free(burned.cells);
    tw_world_destroy(world);
}

TEST(a_fire_dies_down_raggedly_before_its_distance) {
    const float fades[] = {0, 0.3F};
    for (int i = 0; i < 2; i++) {
        tw_world* world = make_field(60, plain_fuel(3, 2));
        tw_fire_def def = default_fire();
        def.max_distance = 20;
        def.fade = fades[i];
        light_as(world, point(30, 30), def);
        burn_out(world, 30);
        uint32_t rings[3][2] = {{0}}; /* unburnt and burnt cells: within 14 m, within 20 m, and beyond */
        for (int cell = 0; cell < 120 * 120; cell++) {
            const int row = cell / 120;
            const double x = (cell % 120 + 0.5) * CELL;
            const double z = (row + 0.5) * CELL;
            const double distance = hypot(x - 30, z - 30);
            rings[(distance > 14) + (distance > 20)][cell_at(world, x, z).state == TW_CELL_BURNT]++;
        }
        assert_true(rings[0][0] == 0 && rings[2][1] == 0);
        assert_near((double)rings[1][1] / (rings[1][0] + rings[1][1]), i == 0 ? 1 : 0.5, i == 0 ? 0 : 0.15);
        tw_world_destroy(world);
    }
}

TEST(a_limit_can_be_set_while_it_burns) {
    tw_world* world = make_field(60, plain_fuel(1, 3));
    const tw_id fire = light(world, point(30, 30));
    tw_fire_def def;
    run_seconds(world, 5);
    assert_ok(tw_fire_get_def(world, fire, &def, sizeof def));
    def.max_area = 200;
    assert_ok(tw_fire_set_def(world, fire, &def));
    burn_out(world, 30);
    assert_in_range(fire_stats(world).burnt, 640, 800);
    tw_world_destroy(world);
}

TEST(a_stopped_fire_burns_out_and_another_takes_the_ground) {
    tw_world* world = make_field(30, plain_fuel(2, 4));
    const tw_id stopped = light(world, point(10, 15));
    light(world, point(20, 15));
    run_seconds(world, 2);
    assert_ok(tw_fire_stop(world, stopped));
    const double area = info_of(world, stopped).area;
    run_seconds(world, 3);
    assert_true(info_of(world, stopped).is_stopped && info_of(world, stopped).area == area);
    burn_out(world, 30);
    assert_int_equal(fire_stats(world).burnt, 3600);
    assert_refused(world, tw_fire_stop(world, stopped), TW_ERROR_NOT_FOUND, "no fire has the id");
    tw_world_destroy(world);
}

TEST(putting_a_fire_out_ends_it_at_once_and_spares_the_others) {
    tw_world* world = make_tinderbox(2);
    const tw_id first = light_for(world, circle(20, 20, 3), 4);
    const tw_id second = light(world, circle(90, 90, 3));
    tw_fire_event event;
    run_seconds(world, 1.5);
    const uint32_t burning = info_of(world, first).burning;
    assert_ok(tw_fire_put_out(world, first));
    assert_int_equal(fire_stats(world).burning, info_of(world, second).burning);
    assert_true(cell_at(world, 20, 20).state == TW_CELL_IDLE && cell_at(world, 20, 20).fuel > 0.2F);
    const uint32_t burned = burned_in(world, 0, 0, 0, 60, 60);
    light(world, point(100, 10)); /* takes the first fire's place in the list */
    run_steps(world, 1);
    assert_int_equal(count_events(world, TW_FIRE_EVENT_EXTINGUISHED, NULL), burning);
    assert_int_equal(count_events(world, TW_FIRE_EVENT_ENDED, &event), 1);
    assert_true(event.fire == first && event.owner == 4);
    run_seconds(world, 3);
    assert_int_equal(burned_in(world, 0, 0, 0, 60, 60), burned);
    assert_ok(tw_fire_put_out(world, 0));
    const tw_fire_stats stats = fire_stats(world);
    assert_true(stats.fires == 0 && stats.burning == 0 && stats.embers == 0 && stats.rays == 0);
    tw_world_destroy(world);
}

TEST(protected_cells_never_burn) {
    tw_material_def fuel = plain_fuel(3, 3);
    fuel.embers = 1;
    tw_world* world = make_field(40, fuel);
    const tw_shape zone = rect(20, 10, 30, 20);
    light(world, point(25, 15));
    assert_ok(tw_fire_protect(world, &zone, 1));
    assert_true(fire_stats(world).burning == 0 && cell_at(world, 25, 15).is_protected);
    run_seconds(world, 10);
    paint(world, zone, named(world, "oil"));
    blow(world, 6, 0, 0.5F);
    light(world, rect(0, 0, 25, 40));
    burn_out(world, 60);
    assert_int_equal(burned_in(world, 0, 20, 10, 30, 20), 1);
    assert_ok(tw_fire_protect(world, &zone, 0));
    light(world, zone);
    assert_int_equal(fire_stats(world).burning, 400);
    tw_world_destroy(world);
}

TEST(the_cap_defers_ignitions_and_loses_none) {
    tw_world* world = make_field(30, plain_fuel(3, 1));
    set_setting(world, "max_burning", 100);
    light(world, circle(10, 10, 5));
    light(world, point(25, 25));
    assert_true(fire_stats(world).burning == 100 && fire_stats(world).waiting > 200);
    assert_true(cell_at(world, 25, 25).state == TW_CELL_IDLE && cell_at(world, 25, 25).heat == 1);
    for (int step = 0; fire_stats(world).fires > 0; step++) {
        assert_true(step < 60 * 45 && fire_stats(world).burning <= 100);
        run_steps(world, 1);
    }
    assert_true(fire_stats(world).burnt == 3600 && fire_stats(world).ignitions == 3600);
    tw_world_destroy(world);
}

TEST(cells_that_wait_can_be_doused) {
    tw_world* world = make_field(30, plain_fuel(3, 1));
    set_setting(world, "max_burning", 1);
    light(world, rect(10, 10, 12, 12));
    douse(world, rect(0, 0, 30, 30), 0);
    burn_out(world, 0.1);
    assert_true(fire_stats(world).waiting == 0 && fire_stats(world).ignitions == 1);
    tw_world_destroy(world);
}

TEST(every_cell_ignites_and_burns_out_once_in_the_events) {
    tw_world* world = make_field(10, plain_fuel(2, 1));
    const tw_id fire = light_for(world, point(5.1, 5.1), 42);
    tw_fire_event event;
    run_steps(world, 1);
    assert_int_equal(count_events(world, TW_FIRE_EVENT_IGNITED, &event), 1);
    assert_true(event.fire == fire && event.owner == 42 && event.position[0] == 5.25 && event.position[2] == 5.25);
    uint32_t counts[3] = {1, 0, 0};
    for (int step = 0; step < 600; step++) {
        run_steps(world, 1);
        counts[0] += count_events(world, TW_FIRE_EVENT_IGNITED, NULL);
        counts[1] += count_events(world, TW_FIRE_EVENT_BURNT_OUT, NULL);
        counts[2] += count_events(world, TW_FIRE_EVENT_ENDED, NULL);
    }
    assert_true(counts[0] == 400 && counts[1] == 400 && counts[2] == 1);
    tw_world_destroy(world);
}

TEST(events_of_a_long_frame_name_their_steps) {
    tw_world* world = make_field(0.5, plain_fuel(20, 0.11F));
    tw_fire_event event;
    run_steps(world, 3);
    light(world, point(0.25, 0.25));
    assert_ok(tw_world_advance(world, 0.2, 100, NULL, NULL));
    assert_int_equal(count_events(world, TW_FIRE_EVENT_IGNITED, &event), 1);
    assert_int_equal(event.step, 3);
    assert_int_equal(count_events(world, TW_FIRE_EVENT_BURNT_OUT, &event), 1);
    assert_int_equal(event.step, 9);
    tw_world_destroy(world);
}

TEST(a_flood_of_cell_events_is_counted_and_crowds_out_no_others) {
    tw_world* world = make_field(10, plain_fuel(2, 1));
    set_setting(world, "max_events", 30);
    assert_ok(tw_fire_put_out(world, light(world, rect(0, 0, 10, 10))));
    run_steps(world, 1);
    assert_int_equal(count_events(world, TW_FIRE_EVENT_IGNITED, NULL), 30);
    assert_int_equal(count_events(world, TW_FIRE_EVENT_ENDED, NULL), 1);
    assert_int_equal(fire_stats(world).dropped_events, 770);
    set_setting(world, "cell_events", 0);
    light(world, point(5, 5));
    run_steps(world, 1);
    assert_true(count_events(world, TW_FIRE_EVENT_IGNITED, NULL) == 0 && fire_stats(world).dropped_events == 0);
    tw_world_destroy(world);
}

TEST(a_sensor_on_a_stone_door_reports_each_crossing_once) {
    tw_world* world = make_field(30, plain_fuel(1, 3));
    tw_heat_sensor_def def;
    tw_id sensor = 0;
    assert_ok(tw_heat_sensor_def_init(&def, sizeof def));
    def.point[0] = 20.25;
    def.point[1] = 15.25;
    def.threshold = 1.5F;
    def.user = 77;
    assert_ok(tw_heat_sensor_create(world, &def, &sensor));
    paint(world, rect(20, 0, 20.5, 30), named(world, "stone_wall"));
    light_for(world, point(10.25, 15.25), 5);
    uint32_t counts[2] = {0, 0};
    for (int step = 0; step < 20 * 60; step++) {
        tw_fire_event event;
        float heat = 0;
        run_steps(world, 1);
        if (count_events(world, TW_FIRE_EVENT_SENSOR_HOT, &event) > 0) {
            assert_true(event.object == sensor && event.user == 77 && event.owner == 5 && event.value == 2);
            assert_near(stats_of(world).time, 9, 0.05);
            assert_ok(tw_heat_sensor_get_heat(world, sensor, &heat));
            assert_near(heat, 2, 0);
            counts[0]++;
        }
        counts[1] += count_events(world, TW_FIRE_EVENT_SENSOR_COOL, NULL);
    }
    assert_true(counts[0] == 1 && counts[1] == 1);
    assert_ok(tw_heat_sensor_destroy(world, sensor));
    tw_world_destroy(world);
}

TEST(bad_calls_are_refused_with_their_cause) {
    tw_world* world = make_world(8000);
    const tw_shape spot = point(5, 5);
    const tw_shape outside = point(5, 8001);
    const tw_shape upstairs = on_layer(spot, 2);
    const tw_shape everything = rect(0, 0, 8000, 8000);
    const tw_shape elsewhere = point(3000, 3000);
    tw_fire_def def = default_fire();
    strcpy(def.name, "camp");
    const tw_id fire = light_as(world, spot, def);
    assert_refused(world, tw_fire_ignite(world, &elsewhere, &def, NULL), TW_ERROR_ARGUMENT, "already a fire named");
    assert_refused(world, tw_fire_ignite(world, NULL, NULL, NULL), TW_ERROR_ARGUMENT, "shape is null");
    assert_refused(world, tw_fire_ignite(world, &outside, NULL, NULL), TW_ERROR_ARGUMENT, "off the terrain");
    assert_refused(world, tw_fire_ignite(world, &upstairs, NULL, NULL), TW_ERROR_ARGUMENT, "layer 2 has no floor");
    assert_refused(world, tw_fire_ignite(world, &everything, NULL, NULL), TW_ERROR_LIMIT, "at most 4096 tiles");
    assert_refused(world, tw_fire_extend(world, fire, &spot, NAN), TW_ERROR_ARGUMENT, "heat");
    assert_refused(world, tw_fire_douse(world, &spot, -1), TW_ERROR_ARGUMENT, "wet_time");
    assert_refused(world, tw_fire_douse(world, &upstairs, 1), TW_ERROR_ARGUMENT, "layer 2");
    assert_refused(world, tw_fire_set_fuel(world, &spot, 1.5F), TW_ERROR_ARGUMENT, "from 0 to 1");
    assert_refused(world, tw_fire_protect(world, &spot, 2), TW_ERROR_ARGUMENT, "is_protected");
    tw_world_destroy(world);

    world = make_world(0);
    assert_refused(world, tw_fire_ignite(world, &spot, NULL, NULL), TW_ERROR_STATE, "no ground");
    tw_world_destroy(world);
}

TEST(a_fire_goes_on_when_its_limit_is_raised) {
    for (int i = 0; i < 3; i++) {
        tw_world* world = make_field(40, plain_fuel(2, 60));
        tw_fire_def def = default_fire();
        def.max_distance = i == 0 ? 4 : 0;
        def.max_area = i == 1 ? 50 : 0;
        def.max_time = i == 2 ? 2 : 0;
        const tw_id fire = light_as(world, point(20, 20), def);
        run_seconds(world, 6);
        assert_in_range(fire_stats(world).ignitions, 50, 220);
        def = default_fire();
        assert_ok(tw_fire_set_def(world, fire, &def));
        assert_saves_and_rolls_back(world, 15 * 60);
        assert_int_equal(fire_stats(world).ignitions, 80 * 80);
        tw_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_cell_belongs_to_the_fire_that_reached_it_first),
        cmocka_unit_test(a_fire_ends_within_its_area),
        cmocka_unit_test(a_splash_larger_than_its_area_lights_a_disk_around_its_center),
        cmocka_unit_test(a_fire_ends_within_its_time),
        cmocka_unit_test(a_fire_dies_down_raggedly_before_its_distance),
        cmocka_unit_test(a_limit_can_be_set_while_it_burns),
        cmocka_unit_test(a_stopped_fire_burns_out_and_another_takes_the_ground),
        cmocka_unit_test(putting_a_fire_out_ends_it_at_once_and_spares_the_others),
        cmocka_unit_test(protected_cells_never_burn),
        cmocka_unit_test(the_cap_defers_ignitions_and_loses_none),
        cmocka_unit_test(cells_that_wait_can_be_doused),
        cmocka_unit_test(every_cell_ignites_and_burns_out_once_in_the_events),
        cmocka_unit_test(events_of_a_long_frame_name_their_steps),
        cmocka_unit_test(a_flood_of_cell_events_is_counted_and_crowds_out_no_others),
        cmocka_unit_test(a_sensor_on_a_stone_door_reports_each_crossing_once),
        cmocka_unit_test(bad_calls_are_refused_with_their_cause),
        cmocka_unit_test(a_fire_goes_on_when_its_limit_is_raised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
