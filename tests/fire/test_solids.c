/* Obstacles, tall walls and water against the front, its embers and the sensors. */
#include "fire/field.h"

static tw_world* make_yard(void) {
    return make_field(40, plain_fuel(2, 600));
}

static tw_id ground_material(const tw_world* world) {
    tw_ground_def ground;
    assert_ok(tw_ground_get_def(world, &ground, sizeof ground));
    return ground.material;
}

static tw_id add_wall_material(tw_world* world, float height) {
    tw_material_def wall = plain_fuel(1, 1);
    strcpy(wall.name, "masonry");
    wall.flammable = 0;
    wall.blocks = 1;
    wall.height = height;
    return add_material(world, wall);
}

TEST(no_wind_carries_fire_through_a_thin_plate_at_any_angle) {
    uint64_t seed = 3;
    for (int round = 0; round < 12; round++) {
        tw_world* world = make_field(24, plain_fuel(8, 600));
        const double turn = round < 4 ? round * PI / 4 : random_between(&seed, 0, PI);
        const double x = 12 + round % 2 * random_between(&seed, 0, 1);
        const double normal[2] = {cos(turn), -sin(turn)};
        add_obstacle(world, box(x, 1, 12, 0.01, 1, 40, turn));
        blow(world, 6 * normal[0], 6 * normal[1], 0.5F);
        light(world, point(x - 4 * normal[0], 12 - 4 * normal[1]));
        run_seconds(world, 4);
        const scar burned = scar_of(world);
        assert_true(burned.count > 30);
        for (uint32_t i = 0; i < burned.count; i++) {
            const double* at = burned.cells[i].position;
            assert_true((at[0] - x) * normal[0] + (at[2] - 12) * normal[1] < 0);
        }
        free(burned.cells);
        tw_world_destroy(world);
    }
}

static bool passes(tw_obstacle_def dike, double mask) {
    tw_world* world = make_yard();
    set_setting(world, "mask", mask);
    add_obstacle(world, dike);
    light(world, point(15, 20));
    run_seconds(world, 6);
    const bool has_passed = burned_in(world, 0, 22, 0, 40, 40) > 0;
    tw_world_destroy(world);
    return has_passed;
}

TEST(fire_passes_what_is_overhead_or_buried_or_masked_out) {
    assert_false(passes(box(20, 0, 20, 1, 0.1, 30, 0), UINT32_MAX));
    assert_true(passes(box(20, 2, 20, 1, 1, 30, 0), UINT32_MAX));
    assert_true(passes(box(20, -1, 20, 1, 1, 30, 0), UINT32_MAX));
    assert_false(passes(box(20, 0, 20, 1, 1, 30, 0), 1));
    assert_true(passes(box(20, 0, 20, 1, 1, 30, 0), 2));
}

TEST(a_solid_smothers_flames_and_frees_the_fuel_when_it_goes) {
    for (int way = 0; way < 3; way++) {
        tw_world* world = make_yard();
        light(world, circle(20, 20, 5));
        run_seconds(world, 1);
        const tw_id slab = add_obstacle(world, box(20, 1, 20, 2, 1, 2, 0));
        run_seconds(world, 2);
        assert_int_equal(cell_at(world, 20, 20).state, TW_CELL_IDLE);
        assert_true(cell_at(world, 20, 20).fuel == 0);
        assert_saves_and_rolls_back(world, 10);
        if (way == 0) {
            assert_ok(tw_obstacle_destroy(world, slab));
        } else if (way == 1) {
            assert_ok(tw_obstacle_move(world, slab, (double[]){20, 9, 20}, NULL));
        } else {
            set_setting(world, "mask", 2);
        }
        assert_true(cell_at(world, 20, 20).fuel > 0.9F);
        run_seconds(world, 2);
        assert_int_equal(cell_at(world, 20, 20).state, TW_CELL_BURNING);
        tw_world_destroy(world);
    }
}

TEST(nothing_burns_under_a_moving_solid_and_a_forecast_knows_of_it) {
    tw_world* world = make_yard();
    tw_obstacle_def gate = box(20, 1, 20, 0.5, 1, 22, 0);
    gate.velocity[2] = 1;
    add_obstacle(world, gate);
    light(world, point(18, 2));
    tw_forecast* forecast = NULL;
    float seconds = -1;
    assert_ok(tw_forecast_create(world, (double[]){24, 2}, (float[]){0, 0}, 0, 1, 0, 20, &forecast));
    assert_ok(tw_forecast_advance(forecast, 5000));
    assert_ok(tw_forecast_read(forecast, 0, 1, &seconds, NULL));
    tw_forecast_destroy(forecast);
    run_seconds(world, 2);
    assert_int_equal(burned_in(world, 0, 19.5, 0, 40, 40), 0);
    assert_saves_and_rolls_back(world, 6 * 60);
    assert_int_equal(burned_in(world, 0, 19.5, 6.5, 20.5, 40), 0);
    assert_true(seconds > 4);
    assert_near(cell_at(world, 24, 2).ignited_at, seconds, 0.04);
    tw_world_destroy(world);
}

TEST(a_wall_stops_fire_on_a_floor_that_it_passes_through) {
    for (int is_tall = 0; is_tall < 2; is_tall++) {
        tw_world* world = make_yard();
        const tw_id fuel = ground_material(world);
        add_floor(world, 1, 3, true);
        paint(world, rect(0, 0, 40, 40), named(world, "dirt"));
        paint(world, on_layer(rect(0, 0, 40, 40), 1), fuel);
        paint(world, line(20.25, 0, 20.25, 40, 0), add_wall_material(world, is_tall ? 5 : 3));
        light(world, on_layer(point(16, 20), 1));
        run_seconds(world, 5);
        assert_int_equal(burned_in(world, 1, 20, 0, 40, 40) == 0, is_tall);
        tw_world_destroy(world);
    }
}

TEST(a_slab_keeps_flames_from_the_crowns_until_it_is_gone) {
    tw_world* world = make_yard();
    add_floor(world, 1, 4, false);
    paint(world, on_layer(rect(18, 18, 22, 22), 1), ground_material(world));
    const tw_id slab = add_obstacle(world, box(20, 2, 20, 5, 0.1, 5, 0));
    light(world, point(20, 20));
    run_seconds(world, 7);
    assert_int_equal(burned_in(world, 1, 0, 0, 40, 40), 0);
    assert_ok(tw_obstacle_destroy(world, slab));
    run_seconds(world, 3);
    assert_true(burned_in(world, 1, 0, 0, 40, 40) > 0);
    tw_world_destroy(world);
}

TEST(a_slab_keeps_the_rain_off_until_it_is_gone) {
    tw_world* world = make_yard();
    light(world, rect(0, 0, 40, 40));
    const tw_id slab = add_obstacle(world, box(20, 3, 20, 4.9, 0.1, 4.9, 0));
    set_setting(world, "soak_time", 1);
    set_setting(world, "rain", 1);
    run_seconds(world, 0.7);
    assert_saves_and_rolls_back(world, 120);
    assert_int_equal(fire_stats(world).burning, 20 * 20);
    assert_true(cell_at(world, 20, 20).wetness == 0 && cell_at(world, 10, 20).wetness == 1);
    assert_ok(tw_obstacle_destroy(world, slab));
    run_seconds(world, 1);
    assert_int_equal(fire_stats(world).burning, 0);
    tw_world_destroy(world);
}

static tw_id add_building(tw_world* world, double x, double z, float half_z) {
    tw_burnable_def def;
    tw_id id = 0;
    assert_ok(tw_burnable_def_init(&def, sizeof def));
    def.kind = TW_BURNABLE_BUILDING;
    def.layer = 1;
    def.point[0] = x;
    def.point[1] = z;
    def.half_size[0] = 1;
    def.half_size[1] = half_z;
    def.ignition_time = 600;
    assert_ok(tw_burnable_create(world, &def, &id));
    return id;
}

static uint32_t layer_of(const tw_world* world, tw_id burnable) {
    tw_burnable_def def;
    assert_ok(tw_burnable_get_def(world, burnable, &def, sizeof def));
    return def.layer;
}

TEST(buildings_stop_fire_on_a_floor_and_fall_once_it_has_burnt_all_around) {
    tw_world* world = make_field(40, plain_fuel(8, 1));
    add_floor(world, 1, 3, true);
    paint(world, on_layer(rect(5, 10, 35, 30), 1), ground_material(world));
    paint(world, rect(0, 0, 40, 40), named(world, "dirt"));
    const tw_id row[] = {add_building(world, 20, 15, 5), add_building(world, 20, 25, 5)};
    light(world, on_layer(point(10, 20), 1));
    run_seconds(world, 5);
    assert_int_equal(burned_in(world, 1, 19, 0, 40, 40), 0);
    assert_true(layer_of(world, row[0]) == 1 && layer_of(world, row[1]) == 1);
    light(world, on_layer(point(30, 20), 1));
    assert_saves_and_rolls_back(world, 5 * 60);
    assert_true(layer_of(world, row[0]) == 0 && layer_of(world, row[1]) == 0);
    tw_world_destroy(world);
}

/* How many cells burn beyond a road. */
static uint32_t spot_fires(tw_obstacle_def obstacle) {
    tw_material_def fuel = plain_fuel(2, 600);
    fuel.embers = 2;
    fuel.ember_range = 20;
    tw_world* world = make_field(40, fuel);
    paint(world, rect(14, 0, 18, 40), named(world, "dirt"));
    add_obstacle(world, obstacle);
    blow(world, 10, 0, 0);
    light(world, circle(10, 20, 3));
    run_seconds(world, 4);
    const uint32_t count = burned_in(world, 0, 18, 0, 40, 40);
    tw_world_destroy(world);
    return count;
}

TEST(embers_clear_a_low_wall_but_no_roof_and_no_high_wall) {
    assert_true(spot_fires(box(16, 0, 20, 0.5, 2.5, 30, 0)) > 0);
    assert_int_equal(spot_fires(box(16, 0, 20, 0.5, 30, 30, 0)), 0);
    assert_int_equal(spot_fires(box(30, 2, 20, 13, 0.1, 30, 0)), 0);
    assert_int_equal(spot_fires(box(7, 2, 20, 8, 0.1, 30, 0)), 0);
}

TEST(embers_light_the_building_that_they_land_on_unless_it_is_under_a_roof) {
    for (int has_roof = 0; has_roof < 2; has_roof++) {
        tw_material_def fuel = plain_fuel(2, 600);
        fuel.embers = 4;
        fuel.ember_range = 20;
        tw_world* world = make_field(40, fuel);
        paint(world, rect(14, 0, 40, 40), named(world, "dirt"));
        paint(world, rect(19, 18, 23, 22), 0);
        tw_burnable_def def;
        tw_burnable_info info;
        tw_id shed = 0;
        assert_ok(tw_burnable_def_init(&def, sizeof def));
        def.kind = TW_BURNABLE_BUILDING;
        def.point[0] = 21;
        def.point[1] = 20;
        def.half_size[0] = def.half_size[1] = 3;
        def.height = 2;
        assert_ok(tw_burnable_create(world, &def, &shed));
        add_obstacle(world, box(21, has_roof ? 2.5 : -2, 20, 4, 0.1, 4, 0));
        blow(world, 10, 0, 0);
        light(world, circle(10, 20, 3));
        run_seconds(world, 4);
        assert_ok(tw_burnable_get_info(world, shed, &info, sizeof info));
        assert_int_equal(info.state == TW_BURNABLE_STATE_BURNING, !has_roof);
        tw_world_destroy(world);
    }
}

static double ramp(double x) {
    return x / 20;
}

static void set_water_level(tw_world* world, float level) {
    tw_ground_def ground;
    assert_ok(tw_ground_get_def(world, &ground, sizeof ground));
    ground.has_water = 1;
    ground.water_level = level;
    assert_ok(tw_ground_set_def(world, &ground));
}

TEST(a_tide_puts_out_exactly_what_it_covers_and_the_ebb_frees_it) {
    tw_world* world = make_yard();
    shape_terrain(world, 40, ramp);
    light(world, rect(0, 0, 40, 40));
    for (int column = 1; column <= 40; column++) {
        set_water_level(world, (float)ramp(column * CELL));
        assert_int_equal(fire_stats(world).burning, 80 * (80 - column));
        assert_true(cell_at(world, (column - 0.5) * CELL, 20).heat == 0);
        run_steps(world, 1);
    }
    set_water_level(world, -1);
    run_seconds(world, 20);
    assert_int_equal(fire_stats(world).burning, 80 * 80);
    tw_world_destroy(world);
}

TEST(edits_that_cannot_matter_leave_the_fire_as_it_is) {
    scar scars[2];
    for (int edits = 0; edits < 2; edits++) {
        tw_world* world = make_yard();
        tw_obstacle_def cloud = box(10, 5, 20, 8, 1, 8, 0);
        cloud.velocity[0] = 2;
        if (edits) {
            add_obstacle(world, cloud);
        }
        blow(world, 3, 1, 0.4F);
        light(world, point(10, 20));
        for (int step = 0; step < 240; step++) {
            if (edits) {
                set_water_level(world, -5 + (float)step / 100);
                set_material(world, named(world, "oil"), "spread_speed", 1 + step % 2);
            }
            run_steps(world, 1);
        }
        scars[edits] = scar_of(world);
        tw_world_destroy(world);
    }
    assert_int_equal(scars[0].count, scars[1].count);
    assert_memory_equal(scars[0].cells, scars[1].cells, scars[0].count * sizeof(tw_fire_cell));
    free(scars[0].cells);
    free(scars[1].cells);
}

static tw_id add_sensor(tw_world* world, double x, double z, double radius, double threshold) {
    tw_heat_sensor_def def;
    tw_id id = 0;
    assert_ok(tw_heat_sensor_def_init(&def, sizeof def));
    def.point[0] = x;
    def.point[1] = z;
    def.radius = (float)radius;
    def.threshold = (float)threshold;
    assert_ok(tw_heat_sensor_create(world, &def, &id));
    return id;
}

static float heat_of(const tw_world* world, tw_id sensor) {
    float heat = -1;
    assert_ok(tw_heat_sensor_get_heat(world, sensor, &heat));
    return heat;
}

TEST(a_sensor_feels_nothing_through_a_door_until_it_opens) {
    tw_world* world = make_yard();
    paint(world, rect(19, 0, 40, 40), named(world, "dirt"));
    const tw_id door = add_obstacle(world, box(20, 1, 20, 0.1, 1, 30, 0));
    const tw_id behind = add_sensor(world, 22, 20, 10, 1);
    const tw_id on_door = add_sensor(world, 20, 20, 10, 1);
    light(world, circle(16, 20, 2));
    run_steps(world, 1);
    assert_int_equal(count_events(world, TW_FIRE_EVENT_SENSOR_HOT, NULL), 1);
    assert_true(heat_of(world, behind) == 0 && heat_of(world, on_door) > 1);
    assert_ok(tw_obstacle_destroy(world, door));
    run_steps(world, 1);
    assert_int_equal(count_events(world, TW_FIRE_EVENT_SENSOR_HOT, NULL), 1);
    paint(world, line(21.25, 0, 21.25, 40, 0), named(world, "stone_wall"));
    run_steps(world, 1);
    assert_int_equal(count_events(world, TW_FIRE_EVENT_SENSOR_COOL, NULL), 1);
    tw_world_destroy(world);
}

/* The events come from cached masks, and tw_heat_sensor_get_heat from a ray to each cell. */
TEST(sensor_events_agree_with_the_heat_that_sensors_read) {
    enum { SENSORS = 40 };
    uint64_t seed = 9;
    tw_world* world = make_field(60, plain_fuel(5, 2));
    tw_id sensors[SENSORS];
    bool is_hot[SENSORS] = {false};
    uint32_t crossings = 0;
    for (int i = 0; i < SENSORS; i++) {
        tw_obstacle_def cart = box(random_between(&seed, 0, 60), 1, random_between(&seed, 0, 60), 0.3, 1, 2, i);
        cart.velocity[0] = (float)(i % 4 == 0);
        add_obstacle(world, cart);
        const double x = random_between(&seed, 0, 60);
        sensors[i] = add_sensor(world, x, random_between(&seed, 0, 60), i % 10, i % 3 ? 1 : 0.5);
    }
    light(world, circle(30, 30, 2));
    for (int step = 0; step < 600; step++) {
        run_steps(world, 1);
        uint32_t expected = 0;
        for (int i = 0; i < SENSORS; i++) {
            const bool was_hot = is_hot[i];
            is_hot[i] = heat_of(world, sensors[i]) >= (i % 3 ? 1 : 0.5F) * (was_hot ? 0.9F : 1);
            expected += is_hot[i] != was_hot;
        }
        assert_int_equal(count_events(world, TW_FIRE_EVENT_SENSOR_HOT, NULL) +
                             count_events(world, TW_FIRE_EVENT_SENSOR_COOL, NULL),
                         expected);
        crossings += expected;
        if (step == 200) {
            tw_world* copy = copy_by_snapshot(world);
            assert_saves_and_rolls_back(copy, 60);
            tw_world_destroy(copy);
        }
    }
    assert_true(crossings > SENSORS);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_wind_carries_fire_through_a_thin_plate_at_any_angle),
        cmocka_unit_test(fire_passes_what_is_overhead_or_buried_or_masked_out),
        cmocka_unit_test(a_solid_smothers_flames_and_frees_the_fuel_when_it_goes),
        cmocka_unit_test(nothing_burns_under_a_moving_solid_and_a_forecast_knows_of_it),
        cmocka_unit_test(a_wall_stops_fire_on_a_floor_that_it_passes_through),
        cmocka_unit_test(a_slab_keeps_flames_from_the_crowns_until_it_is_gone),
        cmocka_unit_test(a_slab_keeps_the_rain_off_until_it_is_gone),
        cmocka_unit_test(buildings_stop_fire_on_a_floor_and_fall_once_it_has_burnt_all_around),
        cmocka_unit_test(embers_clear_a_low_wall_but_no_roof_and_no_high_wall),
        cmocka_unit_test(embers_light_the_building_that_they_land_on_unless_it_is_under_a_roof),
        cmocka_unit_test(a_tide_puts_out_exactly_what_it_covers_and_the_ebb_frees_it),
        cmocka_unit_test(edits_that_cannot_matter_leave_the_fire_as_it_is),
        cmocka_unit_test(a_sensor_feels_nothing_through_a_door_until_it_opens),
        cmocka_unit_test(sensor_events_agree_with_the_heat_that_sensors_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
