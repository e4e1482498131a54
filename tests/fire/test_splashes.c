/* What splashes, rings and douses reach, and ignitions and edits that are very large. */
#include "fire/field.h"

#include "space/query/passage.h"
#include "space/query/reach.h"

enum { SIDE = 120 }; /* cells */

static tw_world* make_yard(void) {
    return make_field(SIDE * CELL, plain_fuel(2, 600));
}

static void clutter(tw_world* world, uint64_t* seed, int count) {
    for (int i = 0; i < count; i++) {
        const double x = random_between(seed, 0, 60);
        const double z = random_between(seed, 0, 60);
        const double length = random_between(seed, 0, 8);
        if (i % 2) {
            add_obstacle(world, box(x, 0, z, 0.2, random_between(seed, 0.1, 3), length, i));
        } else {
            paint(world, line(x, z, x + length * cos(i), z + length * sin(i), 0), named(world, "stone_wall"));
        }
    }
}

static tw__splash traced(const tw_world* world, tw_shape shape, tw__splash_kind kind) {
    tw__splash splash = tw__splash_on(world, &shape, kind, UINT32_MAX);
    assert_true(tw__splash_trace(world, &splash));
    return splash;
}

TEST(shadows_are_those_of_a_ray_to_every_cell) {
    uint64_t seed = 1;
    for (int round = 0; round < 12; round++) {
        tw_world* world = make_yard();
        clutter(world, &seed, 1 + 3 * round);
        const tw_shape shape = circle(round % 3 ? random_between(&seed, -5, 65) : 30, round % 2 ? 30 : 22.3, 35);
        tw__splash splash = traced(world, shape, TW__SPLASH_FLIES);
        for (int32_t i = 0; i < SIDE * SIDE; i++) {
            const int32_t x = i % SIDE;
            const int32_t z = i / SIDE;
            assert_int_equal(tw__splash_reaches_cell(world, &splash, x, z, 0),
                             tw__shape_has_cell(world, &shape, x, z) && tw__splash_sees_cell(world, &splash, x, z, 0));
        }
        tw__splash_free(world, &splash);
        tw_world_destroy(world);
    }
}

enum { DRY, BLOCKED, FLOODED };

static void flood_from(uint8_t cells[SIDE * SIDE], int32_t first) {
    static int32_t stack[SIDE * SIDE];
    uint32_t count = 0;
    cells[stack[count++] = first] = FLOODED;
    while (count > 0) {
        const int32_t cell = stack[--count];
        const int32_t beside[4] = {cell % SIDE ? cell - 1 : -1, (cell + 1) % SIDE ? cell + 1 : -1, cell - SIDE,
                                   cell + SIDE};
        for (int i = 0; i < 4; i++) {
            if (beside[i] >= 0 && beside[i] < SIDE * SIDE && cells[beside[i]] == DRY) {
                cells[stack[count++] = beside[i]] = FLOODED;
            }
        }
    }
}

TEST(a_flow_is_a_plain_flood_fill) {
    const tw__slice slice = {.low = TW__SPLASH_HEIGHT, .high = TW__SPLASH_HEIGHT, .mask = UINT32_MAX};
    uint64_t seed = 2;
    uint32_t dry = 0;
    for (int round = 0; round < 6; round++) {
        tw_world* world = make_yard();
        clutter(world, &seed, 60 + 30 * round);
        tw__splash splash = traced(world, rect(0, 0, 60.5, 60.5), TW__SPLASH_FLOWS);
        static uint8_t cells[SIDE * SIDE];
        for (int32_t i = 0; i < SIDE * SIDE; i++) {
            cells[i] = tw__cell_is_blocked(world, &slice, i % SIDE, i / SIDE) ? BLOCKED : DRY;
        }
        for (int32_t i = 0; i < SIDE * SIDE; i++) {
            const bool is_near = abs(i % SIDE - tw__cell_of(world, 0, splash.source[0])) <= 2 &&
                                 abs(i / SIDE - tw__cell_of(world, 1, splash.source[2])) <= 2;
            if (is_near && cells[i] == DRY && tw__splash_sees_cell(world, &splash, i % SIDE, i / SIDE, 0)) {
                flood_from(cells, i);
            }
        }
        for (int32_t i = 0; i < SIDE * SIDE; i++) {
            dry += cells[i] == DRY;
            assert_true(cells[i] == BLOCKED ||
                        tw__splash_reaches_cell(world, &splash, i % SIDE, i / SIDE, 0) == (cells[i] == FLOODED));
        }
        tw__splash_free(world, &splash);
        tw_world_destroy(world);
    }
    assert_true(dry > 100);
}

/* A rock, and a room from 34 to 42 along x whose west side is a door. */
static tw_id build_room(tw_world* world) {
    paint(world, rect(33.5, 25.5, 42.5, 34.5), named(world, "stone_wall"));
    paint(world, rect(33.5, 26, 42, 34), 0);
    add_obstacle(world, box(26, 1, 30, 1, 1, 1, 0));
    return add_obstacle(world, box(33.75, 1, 30, 0.05, 1, 4.2, 0));
}

TEST(a_ring_goes_around_a_rock_and_into_a_room_only_by_its_door) {
    for (int is_open = 0; is_open < 2; is_open++) {
        tw_world* world = make_yard();
        const tw_id door = build_room(world);
        assert_ok(is_open ? tw_obstacle_destroy(world, door) : TW_OK);
        tw_shape ring;
        assert_ok(tw_shape_ring(&ring, sizeof ring, 30, 30, 8, 8, 1));
        light(world, ring);
        assert_int_equal(cell_at(world, 22, 30).state, TW_CELL_BURNING);
        assert_int_equal(burned_in(world, 0, 34, 26, 42, 34) > 0, is_open);
        tw_world_destroy(world);
    }
}

TEST(a_douse_spares_only_a_closed_room_and_a_drench_nothing) {
    const tw_shape shapes[] = {rect(0, 0, 60, 60), circle(30, 30, 50), circle(-10, 30, 100)};
    for (int i = 0; i < 3; i++) {
        tw_world* world = make_yard();
        tw_fire_def everywhere = default_fire();
        everywhere.stops_at_walls = 0;
        build_room(world);
        light_as(world, shapes[0], everywhere);
        douse(world, shapes[i], 10);
        assert_int_equal(fire_stats(world).burning, 16 * 16);
        assert_ok(tw_fire_drench(world, &shapes[i], 10));
        assert_int_equal(fire_stats(world).burning, 0);
        tw_world_destroy(world);
    }
}

TEST(a_burst_on_or_in_a_barrier_stays_on_the_side_that_it_hit) {
    const double depths[] = {-0.005, 0, 0.005, 0.1};
    for (int i = 0; i < 16; i++) {
        tw_world* world = make_yard();
        const double side = i & 1 ? 1 : -1;
        if (i & 2) {
            add_obstacle(world, box(30.25, 1, 30, 0.25, 1, 40, 0));
        } else {
            paint(world, line(30.25, 0, 30.25, 60, 0), named(world, "stone_wall"));
        }
        const tw_shape burst = circle(30.25 + side * (0.25 - depths[i / 4]), 30, 4);
        light(world, burst);
        assert_int_equal(burned_in(world, 0, 0, 0, 30, 60) > 50, side < 0);
        assert_int_equal(burned_in(world, 0, 0, 0, 30, 60) == 0, side > 0);
        assert_int_equal(burned_in(world, 0, 30.5, 0, 60, 60) == 0, side < 0);
        light(world, point(30.25 - side, 30));
        douse(world, burst, 10);
        assert_int_equal(fire_stats(world).burning, 1);
        tw_world_destroy(world);
    }
}

/* The barrier is a wall with a door in it, or a row of posts that overlap. */
TEST(a_burst_where_two_barriers_meet_stays_on_its_side) {
    uint64_t seed = 5;
    for (int i = 0; i < 40; i++) {
        tw_world* world = make_yard();
        const double side = i & 1 ? 1 : -1;
        if (i & 2) {
            paint(world, rect(30, 0, 30.5, 30), named(world, "stone_wall"));
            add_obstacle(world, box(30.25, 1, 45, 0.25, 1, 15, 0));
        }
        for (int post = -20; post <= 20 && !(i & 2); post++) {
            add_obstacle(world, box(30.25, 1, 30 + 0.25 * post, 0.25, 1, 0.15, 0));
        }
        light(world, circle(30.25 + side * random_between(&seed, 0.05, 0.25), random_between(&seed, 29.8, 30.2), 4));
        assert_int_equal(burned_in(world, 0, 0, 0, 30, 60) > 0, side < 0);
        assert_int_equal(burned_in(world, 0, 30.5, 0, 60, 60) > 0, side > 0);
        tw_world_destroy(world);
    }
}

TEST(a_burst_in_a_thick_obstacle_takes_the_nearer_side_unless_it_is_in_the_middle) {
    for (int x = 27; x <= 33; x += 3) {
        tw_world* world = make_yard();
        add_obstacle(world, box(30, 2, 30, 5, 2, 40, 0));
        light(world, circle(x, 30, 12));
        assert_int_equal(burned_in(world, 0, 0, 0, 25, 60) > 0, x <= 30);
        assert_int_equal(burned_in(world, 0, 35, 0, 60, 60) > 0, x >= 30);
        tw_world_destroy(world);
    }
}

TEST(a_splash_clears_a_curb) {
    tw_world* world = make_yard();
    set_material(world, named(world, "stone_wall"), "height", 0.2);
    paint(world, line(32, 0, 32, 60, 0), named(world, "stone_wall"));
    add_obstacle(world, box(28, 0, 30, 0.2, 0.2, 40, 0));
    light(world, circle(30, 30, 6));
    assert_int_equal(cell_at(world, 35, 30).state, TW_CELL_BURNING);
    assert_int_equal(cell_at(world, 25, 30).state, TW_CELL_BURNING);
    douse(world, circle(30, 30, 6), 10);
    assert_int_equal(fire_stats(world).burning, 0);
    tw_world_destroy(world);
}

static double swells(double x) {
    return 1.5 * sin(x / 5);
}

static double ridge(double x) {
    return fmax(5 - fabs(x - 38), 0);
}

TEST(a_ridge_casts_a_shadow_and_rolling_ground_none) {
    tw_world* world = make_yard();
    shape_terrain(world, 60, swells);
    paint(world, line(0, 50.25, 60, 50.25, 0), named(world, "stone_wall"));
    add_obstacle(world, box(30, 20, 30, 40, 1, 40, 0)); /* overhead, but it puts every cell in doubt */
    light(world, rect(0, 10, 60, 49.9));
    assert_int_equal(fire_stats(world).burning, 120 * 80);
    tw_world_destroy(world);

    world = make_yard();
    shape_terrain(world, 60, ridge);
    light(world, circle(30, 30, 25));
    assert_int_equal(cell_at(world, 37, 30).state, TW_CELL_BURNING);
    assert_int_equal(cell_at(world, 7, 30).state, TW_CELL_BURNING);
    assert_int_equal(burned_in(world, 0, 39, 0, 60, 60), 0);
    tw_world_destroy(world);
}

TEST(a_huge_splash_beside_a_wall_cell_loses_only_its_shadow) {
    tw_world* world = make_field(300, plain_fuel(2, 600));
    paint(world, point(250, 150.25), named(world, "stone_wall"));
    light(world, rect(0, 0.5, 300, 300));
    const uint64_t dark = 600 * 599 - fire_stats(world).burning;
    assert_in_range(dark, 100, 200);
    tw_world_destroy(world);
}

TEST(cells_beyond_the_cap_wait_in_little_memory_and_none_is_lost) {
    tw_world* world = make_field(200, plain_fuel(20, 0.05F));
    set_setting(world, "max_burning", 3000);
    set_setting(world, "cell_events", 0);
    paint(world, rect(0, 190, 200, 200), named(world, "dirt"));
    douse(world, rect(0, 180, 200, 190), 3600);
    const tw_id fire = light(world, rect(0, 0, 200, 200));
    assert_int_equal(fire_stats(world).burning + fire_stats(world).waiting, 400 * 360);
    assert_true(fire_stats(world).active_tiles < 20);
    douse(world, rect(0, 170, 200, 180), 3600);
    assert_int_equal(fire_stats(world).burning + fire_stats(world).waiting, 400 * 340);
    assert_saves_and_rolls_back(world, 20);
    tw_world* copy = copy_by_snapshot(world);
    assert_ok(tw_fire_put_out(copy, fire));
    assert_int_equal(fire_stats(copy).burning + fire_stats(copy).waiting, 0);
    run_steps(copy, 2);
    assert_int_equal(fire_stats(copy).burning, 0);
    tw_world_destroy(copy);
    burn_out(world, 30);
    assert_int_equal(fire_stats(world).burnt, 400 * 340);
    tw_world_destroy(world);
}

/* Each cell must have what the last shape that holds it gave, although whole squares of tiles are edited as one. */
TEST(edits_of_a_huge_map_are_exact_and_take_little_memory) {
    tw_world* world = make_field(6000, plain_fuel(2, 0.5F));
    const tw_shape all = rect(0, 0, 6000, 6000);
    const tw_shape thin = circle(3000, 3000, 2000);
    const tw_shape safe = rect(1000, 2000, 3500, 5000);
    tw_fire_def small = default_fire();
    small.max_distance = 3;
    light_as(world, point(2000, 2500), small);
    burn_out(world, 10);
    run_seconds(world, 3);
    light(world, point(4000, 3000));
    assert_ok(tw_fire_set_fuel(world, &all, 0.6F));
    assert_ok(tw_fire_set_fuel(world, &thin, 0.2F));
    assert_ok(tw_fire_protect(world, &safe, 1));
    assert_int_equal(fire_stats(world).burnt + fire_stats(world).burning, 0);
    assert_true(stats_of(world).bytes_in_use < 10e6);
    uint64_t seed = 4;
    for (int i = 0; i < 20000; i++) {
        const double x = i == 0 ? 4000 : random_between(&seed, 0, 6000);
        const tw_fire_cell cell = cell_at(world, x, i == 0 ? 3000 : random_between(&seed, 0, 6000));
        const double* at = cell.position;
        assert_near(cell.fuel, hypot(at[0] - 3000, at[2] - 3000) <= 2000 ? 0.2 : 0.6, 0.01);
        assert_int_equal(cell.is_protected, at[0] > 1000 && at[0] < 3500 && at[2] > 2000 && at[2] < 5000);
    }
    assert_true(cell_at(world, 2000, 2500).ignited_at >= 0);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shadows_are_those_of_a_ray_to_every_cell),
        cmocka_unit_test(a_flow_is_a_plain_flood_fill),
        cmocka_unit_test(a_ring_goes_around_a_rock_and_into_a_room_only_by_its_door),
        cmocka_unit_test(a_douse_spares_only_a_closed_room_and_a_drench_nothing),
        cmocka_unit_test(a_burst_on_or_in_a_barrier_stays_on_the_side_that_it_hit),
        cmocka_unit_test(a_burst_where_two_barriers_meet_stays_on_its_side),
        cmocka_unit_test(a_burst_in_a_thick_obstacle_takes_the_nearer_side_unless_it_is_in_the_middle),
        cmocka_unit_test(a_splash_clears_a_curb),
        cmocka_unit_test(a_ridge_casts_a_shadow_and_rolling_ground_none),
        cmocka_unit_test(a_huge_splash_beside_a_wall_cell_loses_only_its_shadow),
        cmocka_unit_test(cells_beyond_the_cap_wait_in_little_memory_and_none_is_lost),
        cmocka_unit_test(edits_of_a_huge_map_are_exact_and_take_little_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
