/* Terrain, wind and obstacles against closed forms. */
#include "space/ground/terrain.h"
#include "space/objects/solid.h"
#include "support/support.h"

enum { COLUMNS = 65, ROWS = 40 };

static float heights[ROWS][COLUMNS];

/* Bilinear sampling gives this surface back exactly. */
static double saddle(double x, double z) {
    return 5 + 0.2 * x - 0.1 * z + 0.003 * x * z;
}

static tw_world* world_with_saddle(void) {
    for (int z = 0; z < ROWS; z++) {
        for (int x = 0; x < COLUMNS; x++) {
            heights[z][x] = (float)saddle(x * 100.0 / (COLUMNS - 1), z * 100.0 / (ROWS - 1));
        }
    }
    tw_world* world = make_world(100);
    assert_ok(tw_terrain_set(world, COLUMNS, ROWS, &heights[0][0], 0));
    return world;
}

TEST(heights_and_slopes_are_bilinear_and_hold_past_the_edge) {
    tw_world* world = world_with_saddle();
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        const double point[2] = {random_between(&seed, 0, 100), random_between(&seed, 0, 100)};
        tw__vec2 slope;
        const float height = tw__height_and_slope_at(world, point[0], point[1], &slope);
        assert_near(height, saddle(point[0], point[1]), 1e-4);
        assert_near(slope.x, 0.2 + 0.003 * point[1], 1e-4);
        assert_near(slope.z, -0.1 + 0.003 * point[0], 1e-4);
        assert_true(tw__terrain_range_in(world, point, point).highest >= height);
        assert_true(tw__terrain_range_in(world, point, point).lowest <= height);
    }
    float height = 0;
    assert_ok(tw_terrain_get_height(world, 500, -500, &height));
    assert_near(height, saddle(100, 0), 1e-4);
    assert_saves_and_rolls_back(world, 1);
    tw_world_destroy(world);
}

TEST(bounds_hold_every_low_cell_and_steep_ones_are_found) {
    uint64_t seed = 2;
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        heights[i / COLUMNS][i % COLUMNS] = random_between(&seed, 0, 1) < 0.01 ? 0 : 4;
    }
    tw_world* world = make_world(100);
    assert_ok(tw_terrain_set(world, COLUMNS, ROWS, &heights[0][0], 0));
    int dry = 0;
    int gentle = 0;
    for (int i = 0; i < 1000; i++) {
        tw__cell_rect cells = {.x0 = (int32_t)random_between(&seed, 0, world->columns - 20),
                               .z0 = (int32_t)(i % (world->rows - 20))};
        cells.x1 = cells.x0 + 1 + i % 20;
        cells.z1 = cells.z0 + 1 + i / 50;
        const tw__cell_rect low = tw__bounds_below(world, cells, 3.9F);
        const bool may_be_steep = tw__may_be_steeper(world, cells, 0.5F);
        dry += !tw__has_cells(low);
        gentle += !may_be_steep;
        for (int32_t z = cells.z0; z < cells.z1; z++) {
            for (int32_t x = cells.x0; x < cells.x1; x++) {
                const float height = tw__height_at(world, tw__cell_center(world, 0, x), tw__cell_center(world, 1, z));
                assert_true(height >= 3.9F || (x >= low.x0 && x < low.x1 && z >= low.z0 && z < low.z1));
                assert_true(may_be_steep || !tw__cell_is_steeper(world, x, z, 0.5F));
            }
        }
    }
    assert_in_range(dry, 100, 950);
    assert_in_range(gentle, 100, 950);
    tw_world_destroy(world);
}

TEST(an_update_across_tiles_equals_setting_the_whole) {
    tw_world* world = world_with_saddle();
    tw_world* whole = world_with_saddle();
    for (int z = 32; z < ROWS; z++) {
        for (int x = 20; x < 33; x++) {
            heights[z][x] = (float)(x - z);
        }
    }
    assert_ok(tw_terrain_update(world, 20, 32, 13, 8, &heights[32][20], sizeof heights[0]));
    assert_ok(tw_terrain_set(whole, COLUMNS, ROWS, &heights[0][0], 0));
    assert_int_equal(hash_of(world), hash_of(whole));
    static float copy[ROWS][COLUMNS];
    assert_ok(tw_terrain_read(world, 0, 0, COLUMNS, ROWS, &copy[0][0], 0));
    assert_memory_equal(copy, heights, sizeof copy);
    assert_refused(world, tw_terrain_update(world, 60, 0, 6, 1, copy[0], 0), TW_ERROR_ARGUMENT, "65 x 40");
    copy[3][3] = NAN;
    assert_refused(world, tw_terrain_set(world, COLUMNS, ROWS, copy[0], 0), TW_ERROR_ARGUMENT, "heights");
    tw_world_destroy(world);
    tw_world_destroy(whole);
}

static void set_wind(tw_world* world, float x, float z, float gust, float blend) {
    tw_wind_def wind;
    tw_wind_def_init(&wind, sizeof wind);
    wind.velocity[0] = x;
    wind.velocity[1] = z;
    wind.gust = gust;
    wind.blend = blend;
    assert_ok(tw_wind_set_def(world, &wind));
}

TEST(wind_changes_at_once_or_blends) {
    tw_world* world = make_world(0);
    float velocity[2];
    set_wind(world, 4, 0, 0, 0);
    assert_ok(tw_wind_get_velocity(world, 7, 9, velocity));
    assert_true(velocity[0] == 4 && velocity[1] == 0);
    set_wind(world, 0, 8, 0, 2);
    assert_saves_and_rolls_back(world, 31);
    assert_ok(tw_wind_get_velocity(world, 7, 9, velocity));
    assert_near(velocity[0], 3, 1e-5);
    assert_near(velocity[1], 2, 1e-5);
    run_seconds(world, 2);
    assert_ok(tw_wind_get_velocity(world, 7, 9, velocity));
    assert_true(velocity[0] == 0 && velocity[1] == 8);
    tw_world_destroy(world);
}

TEST(gusts_vary_in_space_and_time_and_keep_the_mean) {
    tw_world* world = make_world(0);
    set_wind(world, 10, 0, 0.5F, 0);
    double sums[3] = {0};
    float velocity[2];
    for (int i = 0; i < 10000; i++) {
        const int row = i / 100;
        assert_ok(tw_wind_get_velocity(world, i % 100 * 53.0, row * 53.0, velocity));
        sums[0] += velocity[0] / 1e4;
        sums[1] += velocity[1] / 1e4;
        sums[2] += pow(velocity[0] - 10, 2) / 1e4;
        assert_near(velocity[0], 10, 5.001);
    }
    assert_near(sums[0], 10, 0.15);
    assert_near(sums[1], 0, 0.15);
    assert_near(sqrt(sums[2]), 2.3, 0.8);
    const float before = velocity[0];
    run_seconds(world, 3);
    assert_ok(tw_wind_get_velocity(world, 99 * 53.0, 99 * 53.0, velocity));
    assert_true(velocity[0] != before);
    tw_world_destroy(world);
}

TEST(bulk_samples_equal_single_ones) {
    tw_world* world = world_with_saddle();
    set_wind(world, 5, 2, 0.7F, 0);
    const double origin[2] = {40, 60};
    const float points[3][3] = {{1, 2, NAN}, {-30, 7.5F, NAN}, {200, -9, NAN}};
    float sampled[3];
    float winds[3][2];
    assert_ok(tw_terrain_sample(world, origin, points[0], sizeof points[0], 3, sampled));
    assert_ok(tw_wind_sample(world, origin, points[0], sizeof points[0], 3, winds[0]));
    for (int i = 0; i < 3; i++) {
        const double x = origin[0] + points[i][0];
        const double z = origin[1] + points[i][1];
        float wind[2];
        uint32_t cell[2] = {0, 0};
        assert_near(sampled[i], saddle(fmin(x, 100), z), 1e-4);
        assert_ok(tw_wind_get_velocity(world, x, z, wind));
        assert_memory_equal(wind, winds[i], sizeof wind);
        assert_int_equal(tw_cell_from_point(world, x, z, &cell[0], &cell[1]), x < 100 ? TW_OK : TW_ERROR_NO_MATCH);
        assert_true(x >= 100 || (cell[0] == 2 * x && cell[1] == 2 * z));
    }
    assert_refused(world, tw_terrain_sample(world, origin, points[0], 0, 3, sampled), TW_ERROR_ARGUMENT, "a point");
    tw_world_destroy(world);
}

TEST(obstacles_move_and_give_distances) {
    tw_world* world = make_world(0);
    tw_obstacle_def def;
    tw_obstacle_def_init(&def, sizeof def);
    def.kind = TW_OBSTACLE_BOX;
    memcpy(def.half_size, (float[]){3, 1, 1}, sizeof def.half_size);
    def.velocity[1] = 2;
    tw_id box = 0;
    assert_ok(tw_obstacle_create(world, &def, &box));
    assert_ok(tw_obstacle_move(world, box, (double[]){10, 0, 0}, (float[]){0, 5, 0, 5}));
    run_seconds(world, 1);
    assert_ok(tw_obstacle_get_def(world, box, &def, sizeof def));
    tw__vec3 normal;
    tw__solid solid = tw__obstacle_solid(&def, box);
    assert_near(tw__solid_distance(&solid, (double[]){10, 2, 5}, &normal), 2, 1e-5);
    assert_near(normal.z, 1, 1e-5);
    assert_near(tw__solid_distance(&solid, (double[]){9.25, 2, 0}, &normal), -0.25, 1e-5);
    assert_near(normal.x, -1, 1e-5);
    def.kind = TW_OBSTACLE_CAPSULE;
    solid = tw__obstacle_solid(&def, box);
    assert_near(tw__solid_distance(&solid, def.position, &normal), -1, 1e-5);
    assert_refused(world, tw_obstacle_move(world, box, def.position, (float[]){0, 0, 0, 0}), TW_ERROR_ARGUMENT,
                   "rotation");
    assert_ok(tw_obstacle_destroy(world, box));
    assert_refused(world, tw_obstacle_destroy(world, box), TW_ERROR_NOT_FOUND, "no obstacle");
    tw_world_destroy(world);
}

TEST(a_loaded_world_guesses_slopes_as_its_original_does) {
    static float heights[101 * 101] = {0.1F};
    tw_world* world = make_world(100);
    assert_ok(tw_terrain_set(world, 101, 101, heights, 0));
    assert_false(tw__may_be_steeper(world, tw__all_cells(world), 1));
    assert_ok(tw_terrain_update(world, 50, 50, 1, 1, (float[]){9}, 0));
    assert_ok(tw_terrain_update(world, 50, 50, 1, 1, (float[]){0}, 0));
    tw_world* copy = copy_by_snapshot(world);
    assert_int_equal(tw__may_be_steeper(copy, tw__all_cells(copy), 1),
                     tw__may_be_steeper(world, tw__all_cells(world), 1));
    tw_world_destroy(world);
    tw_world_destroy(copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loaded_world_guesses_slopes_as_its_original_does),
        cmocka_unit_test(heights_and_slopes_are_bilinear_and_hold_past_the_edge),
        cmocka_unit_test(bounds_hold_every_low_cell_and_steep_ones_are_found),
        cmocka_unit_test(an_update_across_tiles_equals_setting_the_whole),
        cmocka_unit_test(wind_changes_at_once_or_blends),
        cmocka_unit_test(gusts_vary_in_space_and_time_and_keep_the_mean),
        cmocka_unit_test(bulk_samples_equal_single_ones),
        cmocka_unit_test(obstacles_move_and_give_distances),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
