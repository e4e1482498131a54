/* Queries, the forecast, and the changes that a server sends. */
#include "fire/field.h"

#include "fire/fire.h"
#include "fire/query/looks.h"

enum { SIDE = 140 };

/* Cells in every state, in tiles that are awake, at rest and untouched. */
static tw_world* make_busy_field(void) {
    tw_world* world = make_world(SIDE * CELL);
    tw_fire_def def = default_fire();
    const tw_shape zone = circle(30, 12, 3);
    def.max_distance = 12;
    light_as(world, point(10, 10), def);
    run_seconds(world, 22);
    def.max_distance = 0;
    def.owner = 8;
    light_as(world, point(36, 30), def);
    assert_ok(tw_fire_protect(world, &zone, 1));
    run_seconds(world, 9);
    douse(world, rect(38, 20, 60, 32), 30);
    run_seconds(world, 1);
    return world;
}

static tw_fire_cell cell_number(const tw_world* world, uint32_t number) {
    const uint32_t row = number / SIDE;
    return cell_at(world, (number % SIDE + 0.5) * CELL, (row + 0.5) * CELL);
}

TEST(counts_lists_and_looks_agree_with_single_cells) {
    static tw_fire_look looks[SIDE * SIDE];
    tw_world* world = make_busy_field();
    tw_cell_block block;
    assert_ok(tw_cell_block_init(world, &block, sizeof block));
    assert_ok(tw_fire_read_looks(world, &block, looks, sizeof *looks, 0));
    uint32_t states[4] = {0};
    uint32_t ever = 0;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        const tw_fire_cell cell = cell_number(world, i);
        states[cell.state]++;
        ever += cell.ignited_at >= 0;
        assert_int_equal(looks[i].state, cell.state);
        assert_int_equal(cell.flame > 0, cell.state == TW_CELL_BURNING);
        assert_near(looks[i].flame, cell.flame * 255, 1);
        assert_near(looks[i].wetness, cell.wetness * 255, 1);
        assert_near(looks[i].heat, fmin(cell.heat, 1) * 255, 1);
        assert_near(looks[i].charred, cell.ignited_at >= 0 ? (1 - cell.fuel) * 255 : 0, 1);
    }
    uint32_t count = 0;
    assert_true(states[TW_CELL_BURNING] > 500 && states[TW_CELL_COOLING] > 500 && states[TW_CELL_BURNT] > 500);
    assert_int_equal(fire_stats(world).burning, states[TW_CELL_BURNING]);
    assert_int_equal(fire_stats(world).burnt, states[TW_CELL_BURNT]);
    assert_ok(tw_fire_read_burning(world, NULL, 0, 0, NULL, 0, &count));
    assert_int_equal(count, states[TW_CELL_BURNING]);
    assert_int_equal(burned_in(world, 0, 0, 0, SIDE * CELL, SIDE * CELL), ever);
    tw_world_destroy(world);
}

TEST(burning_cells_of_a_block_are_read_page_by_page) {
    static bool seen[SIDE * SIDE];
    tw_world* world = make_busy_field();
    const tw_cell_block block = {sizeof block, 0, 50, 45, 25, 30};
    tw_result result = TW_PARTIAL;
    for (uint32_t first = 0, count = 0; result == TW_PARTIAL; first += count) {
        tw_fire_cell cells[37];
        result = tw_fire_read_burning(world, &block, first, 37, cells, sizeof *cells, &count);
        for (uint32_t i = 0; i < count; i++) {
            assert_false(seen[cells[i].row * SIDE + cells[i].column]);
            seen[cells[i].row * SIDE + cells[i].column] = true;
        }
    }
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        const bool is_inside = i % SIDE - 50 < 25 && i / SIDE - 45 < 30;
        assert_int_equal(seen[i], is_inside && cell_number(world, i).state == TW_CELL_BURNING);
    }
    tw_world_destroy(world);
}

TEST(a_bulk_sample_takes_strided_points_on_and_off_the_ground) {
    tw_world* world = make_busy_field();
    const double origin[2] = {30, 30};
    const float points[3][3] = {{0, 0, NAN}, {-20, -20, NAN}, {-31, 0, NAN}};
    tw_fire_cell cells[3];
    assert_ok(tw_fire_sample(world, origin, points[0], sizeof points[0], 3, 0, cells, sizeof *cells));
    assert_true(cells[0].state == TW_CELL_BURNING && cells[0].owner == 8 && cells[0].column == 60);
    assert_true(cells[1].state == TW_CELL_BURNT && cells[1].ignited_at == 0);
    assert_true(cells[2].state == TW_CELL_IDLE && cells[2].fuel == 0 && cells[2].ignited_at == -1);
    assert_refused(world, tw_fire_sample(world, origin, points[0], 0, 3, 0, cells, sizeof *cells), TW_ERROR_ARGUMENT,
                   "a point");
    assert_refused(world, tw_fire_get_cell(world, 1, 1, 9, cells, sizeof *cells), TW_ERROR_ARGUMENT, "layer 9");
    tw_world_destroy(world);
}

TEST(cells_points_heights_and_wind_agree_away_from_the_origin) {
    const float heights[4] = {0, 8, 0, 8};
    const double origin[2] = {-30000, 1200};
    tw_world_def def;
    tw_world* world = NULL;
    assert_ok(tw_world_def_init(&def, sizeof def));
    memcpy(def.origin, origin, sizeof origin);
    def.size[0] = def.size[1] = 80;
    def.cell_size = 2;
    assert_ok(tw_world_create(&def, NULL, &world, NULL));
    assert_ok(tw_terrain_set(world, 2, 2, heights, 0));
    blow(world, 4, 0, 0.5F);

    const float points[2][2] = {{10.5F, 70.1F}, {79.9F, 0}};
    float sampled_heights[2];
    float sampled_winds[2][2];
    assert_ok(tw_terrain_sample(world, origin, points[0], 0, 2, sampled_heights));
    assert_ok(tw_wind_sample(world, origin, points[0], 0, 2, sampled_winds[0]));
    assert_true(sampled_winds[0][0] != sampled_winds[1][0]);
    for (int i = 0; i < 2; i++) {
        const double x = origin[0] + points[i][0];
        const double z = origin[1] + points[i][1];
        uint32_t column = 0;
        uint32_t row = 0;
        double center[3];
        float wind[2];
        assert_ok(tw_cell_from_point(world, x, z, &column, &row));
        assert_true(column == (uint32_t)(points[i][0] / 2) && row == (uint32_t)(points[i][1] / 2));
        assert_ok(tw_cell_to_position(world, column, row, 0, center));
        assert_true(center[0] == origin[0] + 2 * column + 1 && center[2] == origin[1] + 2 * row + 1);
        assert_near(center[1], (2 * column + 1) / 10.0, 1e-4);
        const tw_fire_cell cell = cell_at(world, x, z);
        assert_memory_equal(cell.position, center, sizeof center);
        assert_near(sampled_heights[i], points[i][0] / 10, 1e-4);
        assert_ok(tw_wind_get_velocity(world, x, z, wind));
        assert_memory_equal(wind, sampled_winds[i], sizeof wind);
    }
    tw_world_destroy(world);
}

TEST(the_nearest_and_the_hottest_cell_match_brute_force) {
    static tw_fire_cell burning[SIDE * SIDE];
    tw_world* world = make_busy_field();
    uint32_t count = 0;
    uint64_t seed = 3;
    assert_ok(tw_fire_read_burning(world, NULL, 0, SIDE * SIDE, burning, sizeof *burning, &count));
    for (int round = 0; round < 300; round++) {
        const double x = random_between(&seed, -10, 80);
        const double where[2] = {x, random_between(&seed, -10, 80)};
        const double radius = random_between(&seed, 0.5, 30);
        double least = INFINITY;
        float most = 0;
        for (uint32_t i = 0; i < count; i++) {
            const double distance = hypot(burning[i].position[0] - where[0], burning[i].position[2] - where[1]);
            least = fmin(least, distance);
            most = distance <= radius ? fmaxf(most, burning[i].heat) : most;
        }
        int32_t cell[2];
        assert_int_equal(tw__fire_nearest(world, 0, where, radius, cell), least <= radius);
        if (least <= radius) {
            assert_near(hypot((cell[0] + 0.5) * CELL - where[0], (cell[1] + 0.5) * CELL - where[1]), least, 1e-9);
            assert_near(tw__fire_hottest(world, 0, where, radius).heat, most, 0);
        }
    }
    tw_world_destroy(world);
}

static void note_stamp(void* stamps, int32_t tile_x, int32_t tile_z, uint64_t stamp) {
    ((uint64_t*)stamps)[tile_z * 5 + tile_x] = stamp;
}

TEST(a_tile_whose_looks_change_has_a_new_stamp) {
    static tw__tile_looks before[25];
    tw__tile_looks now;
    tw_world* world = make_busy_field();
    assert_ok(tw_fire_put_out(world, 0));
    set_material(world, named(world, "dry_grass"), "regrow_time", 30);
    uint32_t quiet = 0;
    for (int round = 0; round < 400; round++) {
        const uint64_t step = stats_of(world).step;
        for (int32_t tile = 0; tile < 25; tile++) {
            tw__fire_read_tile(world, 0, tile % 5, tile / 5, &before[tile]);
        }
        run_steps(world, 1 + round % 13);
        uint64_t stamps[25] = {0};
        tw__fire_visit_tiles(world, 0, note_stamp, stamps);
        for (int32_t tile = 0; tile < 25; tile++) {
            tw__fire_read_tile(world, 0, tile % 5, tile / 5, &now);
            if (stamps[tile] <= step) {
                assert_memory_equal(&now, &before[tile], sizeof now);
                quiet++;
            }
        }
    }
    assert_true(quiet > 5000);
    tw_world_destroy(world);
}

TEST(the_forecast_comes_true_and_leaves_the_world_alone) {
    enum { POINTS = 60 };
    const float heights[9] = {0, 6, 2, 3, 12, 0, 9, 1, 4};
    const double origin[2] = {0, 0};
    float points[POINTS][2] = {{30, 30}, {-5, 3}};
    float seconds[POINTS];
    uint64_t seed = 9;
    for (int i = 2; i < POINTS; i++) {
        points[i][0] = (float)random_between(&seed, 0, 100);
        points[i][1] = (float)random_between(&seed, 0, 100);
    }
    tw_world* world = make_world(100);
    assert_ok(tw_terrain_set(world, 3, 3, heights, 0));
    paint(world, rect(45, 10, 46, 50), named(world, "stone_wall"));
    paint(world, circle(60, 70, 12), named(world, "brush"));
    blow(world, 2, 1, 0.4F);
    light(world, point(30, 30));
    run_seconds(world, 3);

    tw_forecast* forecast = NULL;
    const uint64_t hash = hash_of(world);
    assert_ok(tw_forecast_create(world, origin, points[0], 0, POINTS, 0, 30, &forecast));
    assert_int_equal(tw_forecast_advance(forecast, 100), TW_PARTIAL);
    assert_int_equal(hash_of(world), hash);
    int frames = 0;
    for (; tw_forecast_advance(forecast, 100) == TW_PARTIAL; frames++) {
        run_steps(world, 1);
    }
    assert_ok(tw_forecast_read(forecast, 0, POINTS, seconds, NULL));
    tw_forecast_destroy(forecast);

    run_steps(world, 30 * 60 - frames);
    uint32_t reached = 0;
    for (int i = 1; i < POINTS; i++) {
        const double lit = cell_at(world, points[i][0], points[i][1]).ignited_at;
        assert_near(seconds[i], lit < 0 ? -1 : fmax(lit - 3, 0), 0.001);
        reached += lit >= 0;
    }
    assert_near(seconds[0], 0, 0);
    assert_int_equal(frames, 16);
    assert_in_range(reached, 5, POINTS - 5);
    tw_world_destroy(world);
}

TEST(a_forecast_without_fire_is_complete_at_once) {
    const double origin[2] = {5, 5};
    const float here[2] = {0, 0};
    tw_world* world = make_world(20);
    tw_forecast* forecast = NULL;
    float seconds = 0;
    assert_refused(world, tw_forecast_create(world, origin, here, 0, 1, 0, NAN, &forecast), TW_ERROR_ARGUMENT,
                   "seconds");
    assert_ok(tw_forecast_create(world, origin, here, 0, 1, 0, 86400, &forecast));
    assert_ok(tw_forecast_advance(forecast, 1));
    assert_ok(tw_forecast_read(forecast, 0, 1, &seconds, NULL));
    assert_near(seconds, -1, 0);
    tw_forecast_destroy(forecast);
    tw_world_destroy(world);
}

static uint8_t message[1 << 17];

static uint64_t send(const tw_world* server, uint64_t since, const tw_cell_block* block, tw_world* client) {
    uint64_t size = 0;
    assert_ok(tw_fire_export_changes(server, since, block, message, sizeof message, &size));
    assert_ok(tw_fire_apply_changes(client, message, size));
    return size;
}

/* A client runs its own timers, which may end a cell a moment from the server's. */
static void assert_shows_the_same(const tw_world* server, const tw_world* client) {
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        const tw_fire_cell real = cell_number(server, i);
        const tw_fire_cell shown = cell_number(client, i);
        assert_near(shown.fuel, real.fuel, 0.02);
        assert_near(shown.wetness, real.wetness, 0.02);
        assert_near(shown.ignited_at, real.ignited_at, 0.07);
        assert_int_equal(shown.is_protected, real.is_protected);
        assert_true(shown.state == real.state || real.fuel < 0.02F || shown.wetness + real.wetness < 0.02F);
        assert_true(shown.state != TW_CELL_BURNING || shown.owner == 8);
    }
}

TEST(a_client_follows_a_server_by_its_changes) {
    tw_world* server = make_busy_field();
    tw_world* client = make_world(SIDE * CELL);
    run_steps(client, (uint32_t)stats_of(server).step);
    send(server, 0, NULL, client);
    assert_shows_the_same(server, client);
    const uint64_t ignitions = fire_stats(server).ignitions;
    uint64_t bytes = 0;
    for (int round = 1; round <= 200; round++) {
        const uint64_t since = stats_of(server).step;
        if (round == 50) {
            douse(server, circle(30, 45, 6), 5);
            paint(server, circle(10, 10, 4), 0);
        }
        run_steps(server, 6);
        run_steps(client, 6);
        bytes += send(server, since, NULL, client);
        if (round % 20 == 0) {
            assert_shows_the_same(server, client);
        }
    }
    assert_true(bytes < 14 * (fire_stats(server).ignitions - ignitions));
    assert_int_equal(fire_stats(client).fires, 1);
    const uint64_t shown = fire_stats(client).ignitions;
    assert_saves_and_rolls_back(client, 30);
    run_seconds(client, 8);
    assert_int_equal(fire_stats(client).burning, 0);
    burn_out(client, 61);
    assert_int_equal(fire_stats(client).ignitions, shown);
    tw_world_destroy(server);
    tw_world_destroy(client);
}

TEST(changes_can_be_limited_to_a_block) {
    tw_world* server = make_busy_field();
    tw_world* client = make_world(SIDE * CELL);
    const tw_cell_block block = {sizeof block, 0, 20, 10, 50, 50};
    send(server, 0, &block, client);
    assert_int_equal(burned_in(client, 0, 0, 0, 70, 70), burned_in(server, 0, 10, 5, 35, 30));
    assert_true(send(server, stats_of(server).step, NULL, client) < 40);
    tw_world_destroy(server);
    tw_world_destroy(client);
}

TEST(a_client_shows_no_flames_where_it_has_no_fuel) {
    tw_world* server = make_world(30);
    tw_world* client = make_world(30);
    add_floor(server, 1, 3, true);
    paint(server, on_layer(rect(5, 5, 10, 10), 1), named(server, "wood"));
    light(server, on_layer(circle(7, 7, 2), 1));
    uint64_t size = 0;
    assert_ok(tw_fire_export_changes(server, 0, NULL, message, sizeof message, &size));
    assert_refused(client, tw_fire_apply_changes(client, message, size), TW_ERROR_DATA, "floor");
    add_floor(client, 1, 3, true);
    assert_ok(tw_fire_apply_changes(client, message, size));
    assert_int_equal(fire_stats(client).burning, 0);
    tw_world_destroy(server);
    tw_world_destroy(client);
}

TEST(wrong_or_damaged_changes_are_refused) {
    tw_world* server = make_busy_field();
    tw_world* other = make_world(30);
    uint64_t size = 0;
    assert_refused(server, tw_fire_export_changes(server, 0, NULL, message, 50, &size), TW_ERROR_LIMIT, "it needs");
    assert_refused(server, tw_fire_export_changes(server, 9999, NULL, NULL, 0, &size), TW_ERROR_ARGUMENT, "since_step");
    assert_ok(tw_fire_export_changes(server, 0, NULL, message, size, &size));
    assert_refused(other, tw_fire_apply_changes(other, message, size), TW_ERROR_DATA, "140 x 140");
    assert_refused(server, tw_fire_apply_changes(server, message, size - 1), TW_ERROR_DATA, "cut short");
    message[size / 2] ^= 4;
    assert_refused(server, tw_fire_apply_changes(server, message, size), TW_ERROR_DATA, "checksum");
    tw_world_destroy(server);
    tw_world_destroy(other);
}

TEST(a_client_keeps_one_fire_for_each_of_the_servers) {
    enum { SIDE = 50 };
    static uint8_t bytes[1 << 17];
    tw_world* server = make_field(100, plain_fuel(1, 60));
    tw_world* client = make_field(100, plain_fuel(1, 60));
    tw_fire_def def = default_fire();
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            def.owner++;
            light_as(server, point(2 * column, 2 * row), def);
        }
    }
    for (int round = 0; round < 2; round++) {
        uint64_t size = 0;
        assert_ok(tw_fire_export_changes(server, 0, NULL, bytes, sizeof bytes, &size));
        assert_ok(tw_fire_apply_changes(client, bytes, size));
        assert_int_equal(fire_stats(client).fires, SIDE * SIDE);
        assert_int_equal(cell_at(client, 14, 6).owner, 1 + 3 * SIDE + 7);
    }
    tw_world_destroy(server);
    tw_world_destroy(client);
}

TEST(the_pages_of_a_scar_hold_each_cell_that_has_burned_once) {
    enum { SIDE = 120, PAGE = 333 };
    static tw_fire_cell cells[PAGE];
    static uint8_t listed[SIDE][SIDE];
    tw_world* world = make_field(SIDE * CELL, plain_fuel(1, 1));
    assert_ok(tw_fire_stop(world, light(world, circle(20, 20, 19))));
    run_seconds(world, 10);
    light(world, circle(45, 45, 6)); /* so that some tiles are awake and some at rest */
    tw_result result = TW_PARTIAL;
    for (uint32_t first = 0, count = 0; result == TW_PARTIAL; first += count) {
        result = tw_fire_read_scar(world, NULL, first, PAGE, cells, sizeof *cells, &count);
        for (uint32_t i = 0; i < count; i++) {
            listed[cells[i].row][cells[i].column]++;
        }
    }
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            assert_int_equal(listed[row][column], cell_at(world, column * CELL, row * CELL).ignited_at >= 0);
        }
    }
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_lists_and_looks_agree_with_single_cells),
        cmocka_unit_test(burning_cells_of_a_block_are_read_page_by_page),
        cmocka_unit_test(a_bulk_sample_takes_strided_points_on_and_off_the_ground),
        cmocka_unit_test(cells_points_heights_and_wind_agree_away_from_the_origin),
        cmocka_unit_test(the_nearest_and_the_hottest_cell_match_brute_force),
        cmocka_unit_test(a_tile_whose_looks_change_has_a_new_stamp),
        cmocka_unit_test(the_forecast_comes_true_and_leaves_the_world_alone),
        cmocka_unit_test(a_forecast_without_fire_is_complete_at_once),
        cmocka_unit_test(a_client_follows_a_server_by_its_changes),
        cmocka_unit_test(changes_can_be_limited_to_a_block),
        cmocka_unit_test(a_client_shows_no_flames_where_it_has_no_fuel),
        cmocka_unit_test(wrong_or_damaged_changes_are_refused),
        cmocka_unit_test(a_client_keeps_one_fire_for_each_of_the_servers),
        cmocka_unit_test(the_pages_of_a_scar_hold_each_cell_that_has_burned_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
