#include "fixture.h"

enum { MOST_LINES = 20000 };

static tw_debug_line lines[MOST_LINES];

/* Lines around (20, 0, 20). */
static uint32_t draw(const tw_world* world, uint32_t shows, float radius) {
    tw_debug_def def;
    assert_ok(tw_debug_def_init(&def, sizeof def));
    def.shows = shows;
    def.origin[0] = def.origin[2] = 20;
    def.radius = radius;
    uint32_t count = 0;
    uint32_t announced = 0;
    assert_ok(tw_debug_read_lines(world, &def, 0, 0, NULL, 0, &announced));
    assert_ok(tw_debug_read_lines(world, &def, 0, MOST_LINES, lines, sizeof lines[0], &count));
    assert_int_equal(count, announced);
    return count;
}

static double distance_to(const float* point, double x, double y, double z) {
    return hypot(hypot(point[0] + 20 - x, point[1] - y), point[2] + 20 - z);
}

static bool has_line(uint32_t count, const double from[3], const double to[3]) {
    for (uint32_t index = 0; index < count; index++) {
        if (distance_to(lines[index].from, from[0], from[1], from[2]) +
                distance_to(lines[index].to, to[0], to[1], to[2]) <
            0.01) {
            return true;
        }
    }
    return false;
}

TEST(heat_and_states_mark_the_cells_that_have_them) {
    tw_world* world = make_field(200, 1);
    ignite_circle(world, 20, 20, 3);
    run_seconds(world, 2);
    const tw_fire_stats stats = fire_stats_of(world);
    ignite_circle(world, 150, 150, 3);
    assert_int_equal(draw(world, TW_DEBUG_STATES, 15), 4 * (stats.burning + stats.burnt));
    const uint32_t count = draw(world, TW_DEBUG_HEAT, 15);
    assert_true(count >= stats.burning);
    for (uint32_t index = 0; index < count; index++) {
        const tw_fire_cell cell = cell_at(world, 20 + lines[index].from[0], 20 + lines[index].from[2]);
        assert_near(lines[index].to[1] - lines[index].from[1], fmin(cell.heat, 1), 0.02);
    }

    static uint8_t colors[30][40][4];
    const tw_cell_block block = {.struct_size = sizeof block, .column = 25, .row = 27, .columns = 35, .rows = 30};
    assert_ok(tw_debug_read_colors(world, TW_DEBUG_COLOR_STATES, &block, colors[0][0], sizeof colors[0]));
    for (uint32_t index = 0; index < 35 * 30; index++) {
        const uint32_t row = index / 35;
        const uint8_t* color = colors[row][index % 35];
        const uint32_t cell_state = cell_at(world, (25.5 + index % 35) / 2, (27.5 + row) / 2).state;
        assert_int_equal(color[3] > 0, cell_state != TW_CELL_IDLE);
        assert_int_equal(color[0] > color[2], cell_state == TW_CELL_BURNING);
    }
    assert_ok(tw_debug_read_colors(world, TW_DEBUG_COLOR_CELLS, &block, colors[0][0], sizeof colors[0]));
    assert_int_not_equal(colors[0][0][1], colors[0][1][1]);
    assert_refused(world, tw_debug_read_colors(world, 9, &block, colors[0][0], 0), TW_ERROR_ARGUMENT, "coloring");
    tw_world_destroy(world);
}

TEST(the_grid_writes_the_column_and_row_of_a_cell) {
    tw_world* world = make_world(40);
    /* Cell (40, 40) alone: two sides, and twice the four strokes of a 4 and the six of a 0. */
    tw_debug_def def;
    assert_ok(tw_debug_def_init(&def, sizeof def));
    def.shows = TW_DEBUG_CELLS;
    def.origin[0] = def.origin[2] = 20.25;
    def.radius = 0.1F;
    uint32_t count = 0;
    assert_ok(tw_debug_read_lines(world, &def, 0, MOST_LINES, lines, sizeof lines[0], &count));
    assert_int_equal(count, 2 + 2 * (4 + 6));
    for (uint32_t index = 0; index < count; index++) {
        assert_true(fabsf(lines[index].to[0]) <= 0.2501 && fabsf(lines[index].to[2]) <= 0.2501);
    }
    tw_world_destroy(world);
}

TEST(arrows_are_the_wind) {
    tw_world* world = make_world(0);
    assert_int_equal(draw(world, TW_DEBUG_ALL, 16), 0);
    tw_wind_def wind;
    assert_ok(tw_wind_def_init(&wind, sizeof wind));
    wind.velocity[0] = 3;
    wind.velocity[1] = -1;
    assert_ok(tw_wind_set_def(world, &wind));
    assert_true(has_line(draw(world, TW_DEBUG_WIND, 16), (double[]){20, 2.05, 20}, (double[]){23, 2.05, 19}));
    tw_world_destroy(world);
}

TEST(flocks_show_their_bounds_routes_and_neighbor_radii) {
    tw_world* world = make_world(0);
    tw_flock_def flock;
    assert_ok(tw_flock_def_init(&flock, sizeof flock));
    flock.count = 1;
    flock.neighbor_radius = 1.5F;
    memcpy(flock.bounds, (double[]){-5, -6, -7, 8, 9, 10}, sizeof flock.bounds);
    tw_route_def route;
    tw_id route_id = 0;
    assert_ok(tw_route_def_init(&route, sizeof route));
    assert_ok(tw_flock_create(world, &flock, &route.flock));
    assert_ok(tw_route_create(world, &route, &route_id));
    assert_ok(tw_route_set_points(world, route_id, (double[]){0, 0, 0, 4, 1, 0, 4, 2, 4}, 3));
    assert_int_equal(draw(world, TW_DEBUG_BOUNDS, 50), 24);
    assert_true(has_line(24, (double[]){-5, 9, 10}, (double[]){8, 9, 10}));
    assert_int_equal(draw(world, TW_DEBUG_BOUNDS, 1), 0);
    assert_true(has_line(draw(world, TW_DEBUG_ROUTES, 50), (double[]){4, 2, 4}, (double[]){0, 0, 0}));

    tw_flock_member member;
    assert_ok(tw_flock_read_members(world, route.flock, NULL, 0, 1, &member, sizeof member, NULL));
    const uint32_t count = draw(world, TW_DEBUG_NEIGHBORS, 50);
    assert_true(count > 0);
    for (uint32_t index = 0; index < count; index++) {
        assert_near(distance_to(lines[index].to, member.position[0], member.position[1], member.position[2]), 1.5,
                    1e-4);
    }
    tw_world_destroy(world);
}

TEST(sight_turns_red_behind_an_obstacle) {
    tw_world* world = make_world(40);
    tw_agent_def agent;
    assert_ok(tw_agent_def_init(&agent, sizeof agent));
    agent.position[0] = agent.position[2] = 20;
    assert_ok(tw_agent_create(world, &agent, &agent.target));
    agent.position[2] = 10;
    assert_ok(tw_agent_create(world, &agent, NULL));
    run_steps(world, 20);
    assert_int_equal(draw(world, TW_DEBUG_SIGHT, 50), 1);
    assert_true(has_line(1, (double[]){20, 1.6, 10}, (double[]){20, 1.4, 20}));
    assert_true(lines[0].color[1] > lines[0].color[0]);

    tw_obstacle_def rock;
    assert_ok(tw_obstacle_def_init(&rock, sizeof rock));
    memcpy(rock.position, (double[]){20, 1, 15}, sizeof rock.position);
    assert_ok(tw_obstacle_create(world, &rock, NULL));
    run_steps(world, 20);
    assert_int_equal(draw(world, TW_DEBUG_SIGHT, 50), 1);
    assert_true(lines[0].color[0] > lines[0].color[1]);
    assert_true(draw(world, TW_DEBUG_OBSTACLES, 50) > 0);
    assert_near(distance_to(lines[5].from, 20, 1, 15), 1, 1e-4);
    tw_world_destroy(world);
}

TEST(counters_agree_with_the_systems) {
    tw_world* world = make_field(40, 6);
    ignite_circle(world, 20, 20, 3);
    tw_flock_def flock;
    assert_ok(tw_flock_def_init(&flock, sizeof flock));
    assert_ok(tw_flock_create(world, &flock, NULL));
    tw_debug_counter counters[64];
    uint32_t count = 0;
    uint32_t matches = 0;
    assert_ok(tw_debug_read_counters(world, 0, 64, counters, sizeof counters[0], &count));
    for (uint32_t index = 0; index < count; index++) {
        matches +=
            strcmp(counters[index].name, "fire.burning") == 0 && counters[index].value == fire_stats_of(world).burning;
        matches += strcmp(counters[index].name, "flocks.members") == 0 && counters[index].value == flock.count;
    }
    assert_int_equal(matches, 2);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heat_and_states_mark_the_cells_that_have_them),
        cmocka_unit_test(the_grid_writes_the_column_and_row_of_a_cell),
        cmocka_unit_test(arrows_are_the_wind),
        cmocka_unit_test(flocks_show_their_bounds_routes_and_neighbor_radii),
        cmocka_unit_test(sight_turns_red_behind_an_obstacle),
        cmocka_unit_test(counters_agree_with_the_systems),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
