/* The shape and speed of the front, against closed forms. */
#include "fire/field.h"

#define SIZE 160.0
#define START 80.25

enum { SIDE = 320 };

/* Seconds for a straight move in a felt wind. */
static double travel(double speed, double wind_x, double wind_z, double x, double z) {
    const double wind = hypot(wind_x, wind_z);
    const double ratio = fmax(1, fmin(8, 0.936 * exp(0.2566 * wind) + 0.461 * exp(-0.1548 * wind) - 0.397));
    const double eccentricity = sqrt(ratio * ratio - 1) / ratio;
    const double along = wind > 0 ? (x * wind_x + z * wind_z) / wind : 0;
    return (hypot(x, z) - eccentricity * along) / (speed * (1 + 0.5 * wind) * (1 - eccentricity));
}

static double center_of(int cell) {
    return (cell + 0.5) * CELL;
}

/* The exact time at which fire reaches each cell. */
static double arrivals[SIDE][SIDE];

static void expect_ellipse(double speed, double wind_x, double wind_z) {
    for (int z = 0; z < SIDE; z++) {
        for (int x = 0; x < SIDE; x++) {
            arrivals[z][x] = travel(speed, wind_x, wind_z, center_of(x) - START, center_of(z) - START);
        }
    }
}

/* 1 - intersection over union of the scar and the cells that should have been reached, in percent. */
static double mismatch(const tw_world* world) {
    const double now = stats_of(world).time;
    const scar burned = scar_of(world);
    uint32_t both = 0;
    uint32_t expected = 0;
    for (uint32_t i = 0; i < burned.count; i++) {
        both += arrivals[burned.cells[i].row][burned.cells[i].column] <= now;
    }
    for (int cell = 0; cell < SIDE * SIDE; cell++) {
        expected += arrivals[cell / SIDE][cell % SIDE] <= now;
    }
    free(burned.cells);
    assert_true(expected > 500);
    return 100 * (1 - (double)both / (burned.count + expected - both));
}

static double mismatch_after(tw_world* world, double seconds) {
    light(world, point(START, START));
    run_seconds(world, seconds);
    const double error = mismatch(world);
    tw_world_destroy(world);
    return error;
}

TEST(a_calm_fire_is_a_circle) {
    expect_ellipse(1.1, 0, 0);
    assert_near(mismatch_after(make_field(SIZE, plain_fuel(1.1F, 6)), 45), 0, 1.2);
}

TEST(wind_from_every_side_gives_the_same_ellipse) {
    for (int degrees = 0; degrees < 360; degrees += 15) {
        const double strength = 2 + 2 * (degrees / 15 % 3);
        const double x = strength * cos((degrees + degrees % 7) * PI / 180);
        const double z = strength * sin((degrees + degrees % 7) * PI / 180);
        tw_world* world = make_field(SIZE, plain_fuel(1, 600));
        blow(world, x, z, 0);
        expect_ellipse(1, x, z);
        assert_near(mismatch_after(world, 60 / (1 + strength / 2)), 0, 1.8);
    }
}

TEST(a_material_feels_the_wind_by_its_response) {
    tw_material_def fuel = plain_fuel(1, 600);
    fuel.wind_response = 0.25F;
    tw_world* world = make_field(SIZE, fuel);
    blow(world, 0, -6, 0);
    expect_ellipse(1, 0, -3);
    assert_near(mismatch_after(world, 20), 0, 2.5);
}

TEST(a_slope_acts_as_an_uphill_wind_added_to_the_real_one) {
    const float heights[4] = {0, 0.3F * SIZE, 0, 0.3F * SIZE};
    tw_world* world = make_field(SIZE, plain_fuel(1, 600));
    assert_ok(tw_terrain_set(world, 2, 2, heights, 0));
    blow(world, 0, 2, 0);
    expect_ellipse(1, (exp(3.533 * pow(0.3, 1.2)) - 1) / 0.5, 2);
    assert_near(mismatch_after(world, 22), 0, 2.5);
}

TEST(speed_does_not_depend_on_the_step_rate) {
    const uint32_t rates[] = {1, 7, 30, 144, 1000};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        tw_world* world = cover(make_world_with(SIZE, 1, rates[i], NULL), plain_fuel(1.5F, 600));
        blow(world, 1.7, 1, 0);
        expect_ellipse(1.5, 1.7, 1);
        assert_near(mismatch_after(world, 16), 0, 2.5);
    }
}

TEST(a_fire_that_crosses_many_cells_in_a_step_stays_round) {
    expect_ellipse(20, 0, 0);
    assert_near(mismatch_after(cover(make_world_with(SIZE, 1, 10, NULL), plain_fuel(20, 6)), 3), 0, 2);
}

TEST(a_slow_fire_does_not_stall_at_a_small_step) {
    tw_world* world = cover(make_world_with(20, 1, 1000, NULL), plain_fuel(0.02F, 6));
    light(world, point(10.25, 10.25));
    run_seconds(world, 101);
    assert_near(cell_at(world, 12.25, 10.25).ignited_at, 100, 0.1);
    assert_near(cell_at(world, 10.25, 8.25).ignited_at, 100, 0.1);
    tw_world_destroy(world);
}

TEST(a_brief_fuel_does_not_stall_on_coarse_cells) {
    tw_world_def def;
    tw_world* world = NULL;
    tw_material_def fuel = plain_fuel(1, 0.5F);
    assert_ok(tw_world_def_init(&def, sizeof def));
    def.size[0] = def.size[1] = 500;
    def.cell_size = 10;
    assert_ok(tw_world_create(&def, NULL, &world, NULL));
    fuel.jitter = 1;
    light(cover(world, fuel), point(250, 250));
    burn_out(world, 600);
    assert_in_range(fire_stats(world).burnt, 2490, 2500);
    tw_world_destroy(world);
}

TEST(a_fire_spreads_as_far_each_way) {
    tw_world* world = make_field(SIZE, plain_fuel(1.1F, 6));
    light(world, point(START, START));
    run_seconds(world, 40);
    for (int degrees = 0; degrees < 90; degrees += 5) {
        const double x = CELL * round(80 * cos(degrees * PI / 180));
        const double z = CELL * round(80 * sin(degrees * PI / 180));
        const double time = cell_at(world, START + x, START + z).ignited_at;
        assert_near(time, hypot(x, z) / 1.1, 0.3);
        assert_near(cell_at(world, START - x, START + z).ignited_at, time, 0.3);
        assert_near(cell_at(world, START + x, START - z).ignited_at, time, 0.3);
        assert_near(cell_at(world, START - z, START - x).ignited_at, time, 0.3);
    }
    tw_world_destroy(world);
}

enum { NORMALS = 180 };

/* In a wind that changes, the scar is the sum of each step's ellipse: its reach along each normal adds up. */
static void run_and_add_reach(tw_world* world, double seconds, double reach[NORMALS]) {
    for (long step = lround(seconds * 60); step > 0; step--) {
        float wind[2];
        assert_ok(tw_wind_get_velocity(world, START, START, wind));
        const double speed = hypotf(wind[0], wind[1]);
        const double head = 1 / travel(1, speed, 0, 1, 0);
        const double back = 1 / travel(1, speed, 0, -1, 0);
        for (int i = 0; i < NORMALS; i++) {
            const double turn = 2 * PI * i / NORMALS - atan2f(wind[1], wind[0]);
            const double from_center = hypot((head + back) / 2 * cos(turn), sqrt(head * back) * sin(turn));
            reach[i] += ((head - back) / 2 * cos(turn) + from_center) / 60;
        }
        run_steps(world, 1);
    }
}

static double mismatch_with_reach(tw_world* world, const double reach[NORMALS]) {
    memset(arrivals, 0, sizeof arrivals);
    for (int i = 0; i < NORMALS; i++) {
        const double normal[2] = {cos(2 * PI * i / NORMALS), sin(2 * PI * i / NORMALS)};
        for (int z = 0; z < SIDE; z++) {
            for (int x = 0; x < SIDE; x++) {
                const double out = (center_of(x) - START) * normal[0] + (center_of(z) - START) * normal[1];
                arrivals[z][x] = out > reach[i] ? INFINITY : arrivals[z][x];
            }
        }
    }
    const double error = mismatch(world);
    tw_world_destroy(world);
    return error;
}

TEST(a_wind_that_rises_and_turns_adds_its_ellipses) {
    double reach[NORMALS] = {0};
    tw_world* world = make_field(SIZE, plain_fuel(1, 600));
    light(world, point(START, START));
    run_and_add_reach(world, 8, reach);
    blow(world, 3, 3, 0);
    run_and_add_reach(world, 10, reach);
    blow(world, -4, 1, 0);
    run_and_add_reach(world, 10, reach);
    assert_near(mismatch_with_reach(world, reach), 0, 2.5);
}

TEST(gusts_add_up_as_the_host_samples_them) {
    double reach[NORMALS] = {0};
    tw_world* world = make_field(SIZE, plain_fuel(1, 600));
    tw_wind_def wind;
    assert_ok(tw_wind_def_init(&wind, sizeof wind));
    wind.velocity[1] = -2.5F;
    wind.gust = 1;
    wind.gust_size = 10000; /* so that it is the same all over the fire */
    wind.gust_time = 4;
    assert_ok(tw_wind_set_def(world, &wind));
    light(world, point(START, START));
    run_and_add_reach(world, 28, reach);
    assert_near(mismatch_with_reach(world, reach), 0, 3);
}

TEST(fire_takes_the_shortest_way_around_a_wall) {
    const double corner[2] = {90, 90};
    tw_world* world = make_field(SIZE, plain_fuel(1.5F, 6));
    paint(world, rect(90, 0, 90.5, 90), named(world, "stone_wall"));
    expect_ellipse(1.5, 0, 0);
    for (int z = 0; z < SIDE; z++) {
        for (int x = 180; x < SIDE; x++) {
            const double crossing = START + (center_of(z) - START) * (corner[0] - START) / (center_of(x) - START);
            const double far_corner = z < 180 ? CELL : 0;
            const double around = hypot(corner[0] - START, corner[1] - START) + far_corner +
                                  hypot(center_of(x) - corner[0] - far_corner, center_of(z) - corner[1]);
            arrivals[z][x] = x == 180 && z < 180 ? INFINITY : crossing < corner[1] ? around / 1.5 : arrivals[z][x];
        }
    }
    assert_near(mismatch_after(world, 32), 0, 1.5);
}

/* The quickest way into a faster material bends at the boundary. */
TEST(the_front_refracts_at_a_boundary) {
    tw_world* world = make_field(SIZE, plain_fuel(1, 600));
    paint(world, rect(90, 0, SIZE, SIZE), add_material(world, plain_fuel(2, 600)));
    expect_ellipse(1, 0, 0);
    for (int z = 0; z < SIDE; z++) {
        for (int x = 0; x < SIDE; x++) {
            const double depth = center_of(x) - 90;
            const double along = fabs(center_of(z) - START);
            if (depth < 0 && along > (9.75 - depth) / sqrt(3)) {
                arrivals[z][x] = fmin(arrivals[z][x], along / 2 + (9.75 - depth) * sqrt(3) / 2);
            }
            arrivals[z][x] = depth > 0 ? INFINITY : arrivals[z][x];
            for (int i = 0; depth > 0 && i <= 24; i++) {
                const double entry = i * 0.25;
                arrivals[z][x] = fmin(arrivals[z][x], hypot(9.75, entry) + hypot(depth, along - entry) / 2);
            }
        }
    }
    assert_near(mismatch_after(world, 35), 0, 2);
}

TEST(jitter_keeps_the_mean_speed) {
    const float jitters[] = {0.1F, 0.2F, 0.4F, 0.7F, 1};
    for (size_t i = 0; i < sizeof jitters / sizeof *jitters; i++) {
        for (int wind = 0; wind <= 4; wind += 2) {
            tw_material_def fuel = plain_fuel(1, 600);
            fuel.jitter = jitters[i];
            tw_world* world = make_field(SIZE, fuel);
            blow(world, wind * 0.6, wind * 0.8, 0);
            light(world, point(START, START));
            run_seconds(world, 24);
            const double head = 1 / travel(1, wind, 0, 1, 0);
            const double back = 1 / travel(1, wind, 0, -1, 0);
            const double area = PI * (head + back) / 2 * sqrt(head * back) * 24 * 24;
            const double speed = sqrt((double)fire_stats(world).ignitions * CELL * CELL / area);
            assert_near(speed, 1, 0.015 + 0.06 * jitters[i]);
            tw_world_destroy(world);
        }
    }
}

/* The spread of the times at which a circle of 30 m was reached. */
static double roughness_with(float jitter) {
    tw_material_def fuel = plain_fuel(1, 6);
    fuel.jitter = jitter;
    tw_world* world = make_field(SIZE, fuel);
    light(world, point(START, START));
    run_seconds(world, 40);
    double least = INFINITY;
    double most = -INFINITY;
    for (int degrees = 0; degrees < 360; degrees++) {
        const tw_fire_cell cell =
            cell_at(world, START + 30 * cos(degrees * PI / 180), START + 30 * sin(degrees * PI / 180));
        const double lateness = cell.ignited_at - hypot(cell.position[0] - START, cell.position[2] - START);
        least = fmin(least, lateness);
        most = fmax(most, lateness);
    }
    tw_world_destroy(world);
    return most - least;
}

TEST(jitter_roughens_the_edge) {
    assert_true(roughness_with(0) < 0.3);
    assert_true(roughness_with(0.2F) > 1);
    assert_true(roughness_with(0.6F) > 3);
}

TEST(gaps_are_the_share_of_cells_that_never_catch) {
    tw_material_def fuel = plain_fuel(4, 2);
    fuel.gap_chance = 0.15F;
    tw_world* world = make_field(50, fuel);
    light(world, circle(25, 25, 2));
    burn_out(world, 30);
    assert_near(fire_stats(world).burnt / 10000.0, 0.85, 0.015);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_calm_fire_is_a_circle),
        cmocka_unit_test(wind_from_every_side_gives_the_same_ellipse),
        cmocka_unit_test(a_material_feels_the_wind_by_its_response),
        cmocka_unit_test(a_slope_acts_as_an_uphill_wind_added_to_the_real_one),
        cmocka_unit_test(speed_does_not_depend_on_the_step_rate),
        cmocka_unit_test(a_fire_that_crosses_many_cells_in_a_step_stays_round),
        cmocka_unit_test(a_slow_fire_does_not_stall_at_a_small_step),
        cmocka_unit_test(a_brief_fuel_does_not_stall_on_coarse_cells),
        cmocka_unit_test(a_fire_spreads_as_far_each_way),
        cmocka_unit_test(a_wind_that_rises_and_turns_adds_its_ellipses),
        cmocka_unit_test(gusts_add_up_as_the_host_samples_them),
        cmocka_unit_test(fire_takes_the_shortest_way_around_a_wall),
        cmocka_unit_test(the_front_refracts_at_a_boundary),
        cmocka_unit_test(jitter_keeps_the_mean_speed),
        cmocka_unit_test(jitter_roughens_the_edge),
        cmocka_unit_test(gaps_are_the_share_of_cells_that_never_catch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
