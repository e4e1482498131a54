#include "map/map.h"
#include "picture.h"

/* With a region, a map shows 100 m at this many pixels a meter. */
enum { SCALE = 3, SIZE = 100 * SCALE };

typedef bool pixel_test(pixel color);

/* The pixels that pass a test, outside the legend's strips. */
typedef struct blot {
    int count;
    int left, top, right, bottom;
} blot;

static picture draw_with(tw_world* world, const char* name, map_options options) {
    tw_error error;
    options.path = scratch_path(name);
    options.size = SIZE;
    map_recorder* map = map_begin(world, &options, &error);
    assert_non_null(map);
    for (uint64_t step = 0; step < options.step_count; step++) {
        run_steps(world, 1);
        assert_true(map_after_step(map, &error));
    }
    assert_true(map_finish(map, NULL, &error));
    map_destroy(map);
    return take_picture(options.path);
}

static picture draw_region(tw_world* world) {
    return draw_with(world, "region.png", (map_options){.has_region = true, .region = {0, 0, 100, 100}});
}

static pixel color_at(const picture* image, double x, double z) {
    return pixel_at(image, 0, (int)(x * SCALE), (int)(z * SCALE));
}

static int brightness(pixel color) {
    return (color.red + color.green + color.blue) / 3;
}

static bool is_flame(pixel color) {
    return color.red > 225 && color.red > color.blue + 110;
}

static bool is_bright(pixel color) {
    return brightness(color) > 90;
}

static blot find(const picture* image, int frame, pixel_test* test) {
    blot found = {0, image->width, image->height, 0, 0};
    for (int y = 30; y < image->height - 22; y++) {
        for (int x = 0; x < image->width; x++) {
            if (test(pixel_at(image, frame, x, y))) {
                found = (blot){found.count + 1, (int)fmin(found.left, x), (int)fmin(found.top, y),
                               (int)fmax(found.right, x), y};
            }
        }
    }
    return found;
}

static tw_shape circle(double x, double z, double radius) {
    tw_shape shape;
    assert_ok(tw_shape_circle(&shape, sizeof shape, x, z, radius));
    return shape;
}

static void ignite(tw_world* world, tw_shape shape) {
    assert_ok(tw_fire_ignite(world, &shape, NULL, NULL));
}

static void paint(tw_world* world, const char* material, tw_shape shape) {
    assert_ok(tw_ground_paint(world, &shape, tw_id_from_name(material)));
}

TEST(the_land_has_relief_materials_water_and_floors) {
    tw_world* world = make_world(100);
    assert_ok(tw_terrain_set(world, 3, 2, (float[]){0, 20, 0, 0, 20, 0}, 0));
    tw_ground_def ground;
    assert_ok(tw_ground_def_init(&ground, sizeof ground));
    ground.has_water = 1;
    ground.water_level = 4;
    assert_ok(tw_ground_set_def(world, &ground));
    paint(world, "forest", circle(30, 70, 6));
    tw_floor_def floor;
    assert_ok(tw_floor_def_init(&floor, sizeof floor));
    assert_ok(tw_floor_create(world, &floor, NULL));
    tw_shape roof = circle(30, 30, 6);
    roof.layer = 1;
    paint(world, "wood", roof);

    const picture image = draw_region(world);
    assert_int_equal(image.width, SIZE);
    assert_int_equal(image.height, SIZE);
    assert_true(brightness(color_at(&image, 31, 50)) > brightness(color_at(&image, 69, 50)) + 20);
    assert_true(color_at(&image, 30, 70).green > color_at(&image, 30, 70).red);
    assert_true(color_at(&image, 2, 50).blue > color_at(&image, 2, 50).red + 30);
    assert_true(difference(color_at(&image, 30, 30), color_at(&image, 30, 50)) > 30);
    free(image.pixels);
    tw_world_destroy(world);
}

TEST(fire_shows_as_a_scar_inside_flames_with_smoke_and_wet_ground) {
    tw_world* world = make_world(100);
    const picture before = draw_region(world);
    ignite(world, circle(40, 50, 1));
    run_seconds(world, 20);
    const tw_shape wet = circle(85, 80, 5);
    assert_ok(tw_fire_douse(world, &wet, 60));
    assert_ok(tw_gas_clear(world, 0));
    tw_gas_puff puff;
    assert_ok(tw_gas_puff_init(&puff, sizeof puff));
    puff.point[0] = 85;
    puff.point[1] = 25;
    puff.radius = puff.height = 6;
    puff.density = 4;
    assert_ok(tw_gas_emit(world, &puff));

    const picture image = draw_region(world);
    const blot flames = find(&image, 0, is_flame);
    assert_near(flames.left, (40 - 23) * SCALE, 3 * SCALE);
    assert_near(flames.bottom, (50 + 23) * SCALE, 3 * SCALE);
    assert_true(brightness(color_at(&image, 40, 50)) < 70);
    assert_true(color_at(&image, 85, 80).blue > color_at(&before, 85, 80).blue + 15);
    assert_true(color_at(&image, 85, 25).blue > color_at(&before, 85, 25).blue + 20);
    assert_in_range(difference(color_at(&image, 95, 50), color_at(&before, 95, 50)), 0, 6);
    free(before.pixels);
    free(image.pixels);
    tw_world_destroy(world);
}

TEST(every_kind_of_thing_is_drawn_where_it_is) {
    tw_world* world = make_world(100);
    paint(world, "dirt", circle(50, 50, 80));
    const picture before = draw_region(world);
    tw_burnable_def tree;
    assert_ok(tw_burnable_def_init(&tree, sizeof tree));
    tree.kind = TW_BURNABLE_TREE;
    tree.radius = 3;
    tree.point[0] = tree.point[1] = 20;
    assert_ok(tw_burnable_create(world, &tree, NULL));
    tw_id burning = 0;
    tree.point[0] = 50;
    assert_ok(tw_burnable_create(world, &tree, &burning));
    assert_ok(tw_burnable_ignite(world, burning, NULL, NULL));
    tw_flame_def flame;
    assert_ok(tw_flame_def_init(&flame, sizeof flame));
    flame.point[0] = 80;
    flame.point[1] = 20;
    assert_ok(tw_flame_place(world, &flame, NULL));
    tw_obstacle_def plank;
    assert_ok(tw_obstacle_def_init(&plank, sizeof plank));
    plank.kind = TW_OBSTACLE_BOX;
    memcpy(plank.position, (double[]){20, 0, 70}, sizeof plank.position);
    memcpy(plank.half_size, (float[]){1, 1, 10}, sizeof plank.half_size);
    memcpy(plank.rotation, (float[]){0, 0.3827F, 0, 0.9239F}, sizeof plank.rotation);
    assert_ok(tw_obstacle_create(world, &plank, NULL));
    tw_agent_def agent;
    assert_ok(tw_agent_def_init(&agent, sizeof agent));
    agent.team = 1;
    agent.position[0] = agent.position[2] = 70;
    assert_ok(tw_agent_create(world, &agent, NULL));
    run_seconds(world, 1);

    const picture image = draw_region(world);
    assert_true(color_at(&image, 20, 20).green > color_at(&image, 20, 20).red + 15);
    assert_true(color_at(&image, 50, 20).red > 240 && color_at(&image, 80, 20).red > 240);
    assert_true(difference(color_at(&image, 26, 76), color_at(&before, 26, 76)) > 25);
    assert_in_range(difference(color_at(&image, 14, 76), color_at(&before, 14, 76)), 0, 6);
    assert_true(color_at(&image, 70, 70).blue > color_at(&image, 70, 70).red + 60);
    free(before.pixels);
    free(image.pixels);
    tw_world_destroy(world);
}

TEST(a_flock_without_ground_fills_the_frame) {
    tw_world* world = make_world(0);
    tw_flock_def flock;
    assert_ok(tw_flock_def_init(&flock, sizeof flock));
    flock.count = 800;
    flock.home[0] = 30000;
    flock.spawn_radius = 15;
    assert_ok(tw_flock_create(world, &flock, NULL));
    const picture image = draw_with(world, "flock.png", (map_options){0});
    const blot fish = find(&image, 0, is_bright);
    assert_true(fish.count > 800);
    assert_in_range(fish.left, 10, SIZE / 5);
    assert_in_range(image.width - fish.right, 10, SIZE / 5);
    free(image.pixels);
    tw_world_destroy(world);
}

TEST(a_gif_of_a_small_fire_on_8_km_is_framed_for_its_end_and_changes_nothing) {
    tw_world* world = make_world(8000);
    ignite(world, circle(6000, 7000, 1));
    tw_world* twin = copy_by_snapshot(world);
    const picture image = draw_with(world, "far.gif", (map_options){.step_count = 1800});
    run_steps(twin, 1800);
    assert_int_equal(hash_of(world), hash_of(twin));
    assert_int_equal(image.frame_count, 121);
    const blot early = find(&image, 20, is_flame);
    const blot last = find(&image, 120, is_flame);
    assert_in_range(early.count, 1, last.count / 4);
    assert_in_range(last.left, 10, SIZE / 4);
    assert_in_range(image.width - last.right, 10, SIZE / 4);
    assert_in_range(image.file_size, 1, 1500000);
    free(image.pixels);
    tw_world_destroy(world);
    tw_world_destroy(twin);
}

TEST(a_short_gif_plays_in_real_time_and_follows_painting) {
    tw_world* world = make_world(100);
    tw_error error;
    const map_options options = {.path = scratch_path("paint.gif"), .step_count = 62, .size = SIZE};
    map_recorder* map = map_begin(world, &options, &error);
    for (int step = 0; step < 62; step++) {
        if (step == 30) {
            paint(world, "water", circle(50, 50, 10));
        }
        run_steps(world, 1);
        assert_true(map_after_step(map, &error));
    }
    assert_true(map_finish(map, NULL, &error));
    map_destroy(map);
    const picture image = take_picture(options.path);
    assert_int_equal(image.frame_count, 12);
    assert_int_equal(image.hundredths, 110 + 150);
    assert_true(pixel_at(&image, 5, 150, 150).blue < pixel_at(&image, 5, 150, 150).red);
    assert_true(pixel_at(&image, 6, 150, 150).blue > pixel_at(&image, 6, 150, 150).red);
    free(image.pixels);
    tw_world_destroy(world);
}

static int ink_in(const picture* image, int left, int top, int width, int height) {
    int count = 0;
    for (int index = 0; index < width * height; index++) {
        count += brightness(pixel_at(image, 0, left + index % width, top + index / width)) > 220;
    }
    return count;
}

TEST(the_legend_has_a_clock_a_true_scale_bar_and_an_arrow_downwind) {
    tw_world* world = make_world(0);
    tw_wind_def wind;
    assert_ok(tw_wind_def_init(&wind, sizeof wind));
    wind.velocity[1] = 4;
    assert_ok(tw_wind_set_def(world, &wind));
    const picture image = draw_region(world);
    run_seconds(world, 11.1);
    const picture later = draw_region(world);
    assert_true(ink_in(&image, 0, 0, 60, 20) > ink_in(&later, 0, 0, 60, 20));
    assert_int_equal(ink_in(&image, 0, SIZE - 10, 10 + 20 * SCALE + 3, 1), 20 * SCALE);
    assert_true(ink_in(&image, SIZE - 26, 18, 20, 2) > 2 * ink_in(&image, SIZE - 26, 12, 20, 2));
    free(image.pixels);
    free(later.pixels);
    tw_world_destroy(world);
}

TEST(odd_worlds_and_regions_still_give_a_picture) {
    static const double regions[][4] = {
        {-1e5, -1e5, 1e5, 1e5}, {5, 5, 5.02, 5.02}, {0, 0, 1e4, 0.5}, {900, 900, 950, 999}};
    for (int round = 0; round < 10; round++) {
        tw_world* world = make_world(round % 2 ? 10 : 0);
        if (round % 2) {
            ignite(world, circle(5, 5, 9));
        }
        map_options options = {.step_count = 2, .has_region = round < 8};
        memcpy(options.region, regions[round / 2 % 4], sizeof options.region);
        const picture image = draw_with(world, "odd.gif", options);
        assert_int_equal((int)fmax(image.width, image.height), SIZE);
        free(image.pixels);
        tw_world_destroy(world);
    }
}

TEST(bad_options_are_refused_before_the_run) {
    tw_world* world = make_world(0);
    tw_error error;
    assert_true(map_path_is_known("A.GIF") && map_path_is_known("a.png") && !map_path_is_known("gif"));
    assert_null(map_begin(world, &(map_options){.path = "a.jpg"}, &error));
    assert_null(map_begin(world, &(map_options){.path = "a.png", .size = 5}, &error));
    assert_non_null(strstr(error.message, "160 to 4096"));
    assert_null(
        map_begin(world, &(map_options){.path = "a.png", .has_region = true, .region = {0, 0, NAN, 1}}, &error));
    tw_world_destroy(world);
}

TEST(a_gif_follows_the_terrain_and_the_water) {
    static const float east_up[] = {0, 40, 0, 40};
    static const float west_up[] = {40, 0, 40, 0};
    tw_world* world = make_world(100);
    assert_ok(tw_terrain_set(world, 2, 2, east_up, 0));
    tw_error error;
    const map_options options = {.path = scratch_path("tilt.gif"), .step_count = 12, .size = SIZE};
    map_recorder* map = map_begin(world, &options, &error);
    assert_ok(tw_terrain_set(world, 2, 2, west_up, 0));
    for (int step = 0; step < 12; step++) {
        if (step == 6) {
            tw_ground_def ground;
            assert_ok(tw_ground_get_def(world, &ground, sizeof ground));
            ground.has_water = 1;
            ground.water_level = 50;
            assert_ok(tw_ground_set_def(world, &ground));
        }
        run_steps(world, 1);
        assert_true(map_after_step(map, &error));
    }
    assert_true(map_finish(map, NULL, &error));
    map_destroy(map);
    const picture image = take_picture(options.path);
    assert_true(brightness(pixel_at(&image, 0, 150, 150)) > brightness(pixel_at(&image, 1, 150, 150)) + 20);
    assert_true(pixel_at(&image, 2, 150, 150).blue > pixel_at(&image, 2, 150, 150).red);
    free(image.pixels);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_land_has_relief_materials_water_and_floors),
        cmocka_unit_test(fire_shows_as_a_scar_inside_flames_with_smoke_and_wet_ground),
        cmocka_unit_test(every_kind_of_thing_is_drawn_where_it_is),
        cmocka_unit_test(a_flock_without_ground_fills_the_frame),
        cmocka_unit_test(a_gif_of_a_small_fire_on_8_km_is_framed_for_its_end_and_changes_nothing),
        cmocka_unit_test(a_short_gif_plays_in_real_time_and_follows_painting),
        cmocka_unit_test(the_legend_has_a_clock_a_true_scale_bar_and_an_arrow_downwind),
        cmocka_unit_test(odd_worlds_and_regions_still_give_a_picture),
        cmocka_unit_test(bad_options_are_refused_before_the_run),
        cmocka_unit_test(a_gif_follows_the_terrain_and_the_water),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
