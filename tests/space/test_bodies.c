/* Room and the swept move, against closed forms and against many small steps. */
#include "support/scenery.h"

static tw_body_def body_of(uint32_t medium, float radius) {
    tw_body_def body;
    assert_ok(tw_body_def_init(&body, sizeof body));
    body.medium = medium;
    body.radius = radius;
    return body;
}

static tw_ray_hit sweep(const tw_world* world, const tw_body_def* body, const double from[3], const double to[3]) {
    tw_ray_hit hit;
    assert_ok(tw_space_sweep(world, body, from, to, &hit, sizeof hit));
    return hit;
}

static bool has_room(const tw_world* world, const tw_body_def* body, const double position[3]) {
    uint32_t answer = 2;
    assert_ok(tw_space_can_stand(world, body, position, &answer));
    return answer;
}

static void assert_stops(const tw_world* world, const tw_body_def* body, double y, double z, uint32_t kind, double x) {
    const tw_ray_hit hit = sweep(world, body, (double[]){5, y, z}, (double[]){35, y, z});
    assert_int_equal(hit.kind, kind);
    assert_near(hit.position[0], x, 0.005);
    assert_true(has_room(world, body, hit.position));
}

static tw_id add_obstacle(tw_world* world, uint32_t kind, const double at[3], const float half[3], float radius) {
    tw_obstacle_def def;
    tw_id id = 0;
    tw_obstacle_def_init(&def, sizeof def);
    def.kind = kind;
    def.radius = radius;
    memcpy(def.position, at, sizeof def.position);
    memcpy(def.half_size, half, sizeof def.half_size);
    assert_ok(tw_obstacle_create(world, &def, &id));
    return id;
}

static void paint_on(tw_world* world, uint32_t layer, tw_shape shape, const char* material) {
    shape.layer = layer;
    scenery_paint(world, shape, material);
}

TEST(a_walker_stops_its_radius_short_of_what_is_too_high_or_too_deep) {
    tw_world* world = make_world(40);
    tw_body_def body = body_of(TW_MEDIUM_LAND, 0.4F);
    scenery_paint(world, scenery_rect(20, 0, 20.5, 4), "stone_wall");
    scenery_paint(world, scenery_rect(20, 4, 24, 8), "water");
    add_obstacle(world, TW_OBSTACLE_BOX, (double[]){21, 1, 10}, (float[]){1, 1, 2}, 0);
    add_obstacle(world, TW_OBSTACLE_SPHERE, (double[]){22, 1, 15}, (float[]){0, 0, 0}, 2);
    add_obstacle(world, TW_OBSTACLE_BOX, (double[]){21, 0, 20}, (float[]){1, 0.25F, 2}, 0);
    add_obstacle(world, TW_OBSTACLE_BOX, (double[]){21, 2.5, 25}, (float[]){1, 1, 2}, 0);
    assert_stops(world, &body, 0, 2, TW_HIT_WALL, 19.6);
    assert_stops(world, &body, 0, 6, TW_HIT_WATER, 19.6);
    assert_stops(world, &body, 0, 10, TW_HIT_OBSTACLE, 19.6);
    assert_stops(world, &body, 0, 15, TW_HIT_OBSTACLE, 19.6);
    assert_stops(world, &body, 0, 16.2, TW_HIT_OBSTACLE, 22 - sqrt(2.4 * 2.4 - 1.2 * 1.2));
    assert_stops(world, &body, 0, 20, TW_HIT_NONE, 35);
    assert_stops(world, &body, 0, 25, TW_HIT_NONE, 35);
    assert_int_equal(sweep(world, &body, (double[]){5, 0, 35}, (double[]){900, 0, 35}).kind, TW_HIT_EDGE);

    body.step_height = 0.2F;
    body.height = 1.8F;
    body.wading_depth = 1;
    assert_stops(world, &body, 0, 6, TW_HIT_NONE, 35);
    assert_stops(world, &body, 0, 20, TW_HIT_OBSTACLE, 19.6);
    assert_stops(world, &body, 0, 25, TW_HIT_OBSTACLE, 19.6);
    body.mask = 2;
    assert_stops(world, &body, 0, 2, TW_HIT_NONE, 35);
    assert_stops(world, &body, 0, 10, TW_HIT_NONE, 35);
    tw_world_destroy(world);
}

TEST(a_walker_minds_the_stories_above_and_below) {
    tw_world* world = make_world(40);
    tw_body_def body = body_of(TW_MEDIUM_LAND, 0.5F);
    scenery_floor(world, 1, 1, true);
    paint_on(world, 1, scenery_rect(0, 0, 30, 10), "wood");
    paint_on(world, 1, scenery_rect(20, 20, 30, 30), "wood");
    scenery_paint(world, scenery_rect(20, 0, 20.5, 5), "stone_wall");
    assert_stops(world, &body, 0, 25, TW_HIT_FLOOR, 19.5);
    body.height = 0.9F;
    assert_stops(world, &body, 0, 25, TW_HIT_NONE, 35);
    body.layer = 1;
    assert_stops(world, &body, 0, 2, TW_HIT_WALL, 19.5);
    assert_stops(world, &body, 0, 8, TW_HIT_EDGE, 29.5);

    tw_surface surface;
    assert_ok(tw_space_get_surface(world, (double[]){25, 1, 25}, &surface, sizeof surface));
    assert_true(surface.layer == 1 && surface.height == 1 && surface.material == scenery_material(world, "wood"));
    assert_ok(tw_space_get_surface(world, (double[]){25, 0.9, 25}, &surface, sizeof surface));
    assert_true(surface.layer == 0 && surface.height == 0 && surface.normal[1] == 1);
    tw_world_destroy(world);
}

/* Flat to x = 20, and then rising by 1 in 1. */
static tw_world* make_bank(void) {
    tw_world* world = make_world(40);
    assert_ok(tw_terrain_set(world, 3, 2, (float[]){0, 0, 20, 0, 0, 20}, 0));
    return world;
}

static void flood_to(tw_world* world, double level) {
    scenery_set(world, "ground", 0, "has_water", 1);
    scenery_set(world, "ground", 0, "water_level", level);
}

TEST(a_walker_climbs_no_more_than_its_slope) {
    tw_world* world = make_bank();
    tw_body_def body = body_of(TW_MEDIUM_LAND, 0.5F);
    assert_stops(world, &body, 0, 20, TW_HIT_NONE, 35);
    body.max_slope = 0.75F;
    assert_stops(world, &body, 0, 20, TW_HIT_TERRAIN, 19.5);
    tw_world_destroy(world);
}

TEST(both_kinds_of_water_hold_swimmers_in_and_keep_fliers_out) {
    tw_world* worlds[2] = {make_bank(), make_world(40)};
    flood_to(worlds[0], 1);
    scenery_paint(worlds[1], scenery_rect(0, 0, 20.5, 40), "water");
    const tw_body_def fish = body_of(TW_MEDIUM_WATER, 0.1F);
    const tw_body_def bird = body_of(TW_MEDIUM_AIR, 0.1F);
    const double under[3] = {10, 0.5, 10};
    const double over[3] = {10, 5, 10};
    for (int i = 0; i < 2; i++) {
        tw_surface surface;
        double found[3];
        assert_ok(tw_space_get_surface(worlds[i], over, &surface, sizeof surface));
        assert_near(surface.water_depth, 1, 1e-6);
        assert_true(has_room(worlds[i], &fish, under) && !has_room(worlds[i], &fish, over));
        assert_true(has_room(worlds[i], &bird, over) && !has_room(worlds[i], &bird, under));
        assert_near(sweep(worlds[i], &fish, under, over).position[1], 0.9, 0.005);
        assert_near(sweep(worlds[i], &bird, over, under).position[1], 1.1, 0.005);
        assert_stops(worlds[i], &fish, 0.5, 10, i == 0 ? TW_HIT_TERRAIN : TW_HIT_WATER, i == 0 ? 20.495 : 20.4);
        assert_ok(tw_space_find_room(worlds[i], &fish, (double[]){24, 6, 10}, 20, found));
        assert_true(has_room(worlds[i], &fish, found) && found[0] > 18);
        assert_int_equal(tw_space_find_room(worlds[i], &fish, (double[]){24, 6, 10}, 2, found), TW_ERROR_NO_MATCH);
        tw_world_destroy(worlds[i]);
    }
}

TEST(a_body_slides_along_a_wall_that_it_overlaps_and_gets_no_deeper) {
    tw_world* world = make_world(40);
    const tw_body_def body = body_of(TW_MEDIUM_LAND, 0.4F);
    scenery_paint(world, scenery_rect(0, 20, 40, 20.5), "stone_wall");
    for (double z = 19.6; z < 19.99; z += 0.13) {
        assert_int_equal(sweep(world, &body, (double[]){5, 0, z}, (double[]){35, 0, z}).kind, TW_HIT_NONE);
        assert_int_equal(sweep(world, &body, (double[]){5, 0, z}, (double[]){5, 0, 10}).kind, TW_HIT_NONE);
        double at[3] = {5, 0, z};
        for (int step = 0; step < 2000; step++) {
            memcpy(at, sweep(world, &body, at, (double[]){at[0] + 0.01, 0, at[2] + 0.001}).position, sizeof at);
        }
        assert_true(at[2] < z + 0.003);
    }
    tw_world_destroy(world);
}

static tw_world* make_clutter(uint64_t* seed, double cell_size) {
    tw_world* world = scenery_world(40, cell_size, "dirt");
    float heights[25];
    for (int i = 0; i < 25; i++) {
        heights[i] = (float)random_between(seed, 0, 1.5);
    }
    assert_ok(tw_terrain_set(world, 5, 5, heights, 0));
    scenery_floor(world, 1, 3, true);
    for (int i = 0; i < 30; i++) {
        const double at[3] = {random_between(seed, 0, 40), random_between(seed, 0, 3), random_between(seed, 0, 40)};
        const float half[3] = {random_between(seed, 0, 3), random_between(seed, 0, 1), i % 2 ? 0 : 0.5F};
        const float turn[4] = {i % 4 ? 0 : 0.3F, random_between(seed, -1, 1), 0, 1};
        assert_ok(tw_obstacle_move(world, add_obstacle(world, i % 3, at, half, 0.4F), at, turn));
        if (i % 5 == 0) {
            scenery_wall(world, at[2], at[0], at[2] + 6, at[0] + random_between(seed, -6, 6));
            scenery_paint(world, scenery_circle(40 - at[0], at[2], 2), "water");
            paint_on(world, 1, scenery_circle(at[0], 40 - at[2], 2), "stone_wall");
        }
    }
    return world;
}

static tw_body_def grown(uint32_t medium, float radius, float growth) {
    tw_body_def body = body_of(medium, radius + growth);
    body.height += growth;
    body.step_height -= growth;
    return body;
}

/* A slightly smaller body has room all along the way, and a slightly larger one has none where it was stopped. */
TEST(a_sweep_agrees_with_room_at_every_point) {
    uint64_t seed = 5;
    uint32_t stops = 0;
    for (int round = 0; round < 6; round++) {
        tw_world* world = make_clutter(&seed, round % 2 ? 0.5 : 1.3);
        for (int i = 0; i < 150; i++) {
            const float radius = (float)random_between(&seed, 0.05, 0.8);
            const tw_body_def bodies[3] = {grown(i % 2, radius, 0), grown(i % 2, radius, -0.03F),
                                           grown(i % 2, radius, 0.03F)};
            const double from[3] = {random_between(&seed, 0, 40), random_between(&seed, 2, 5),
                                    random_between(&seed, 0, 40)};
            const double to[3] = {random_between(&seed, 0, 40), random_between(&seed, 2, 5),
                                  random_between(&seed, 0, 40)};
            const tw_ray_hit hit = sweep(world, &bodies[0], from, to);
            if (!has_room(world, &bodies[0], from)) {
                continue;
            }
            for (double share = 0; share < 1; share += 0.005) {
                double at[3];
                for (int axis = 0; axis < 3; axis++) {
                    at[axis] = from[axis] + (hit.position[axis] - from[axis]) * share;
                }
                assert_true(has_room(world, &bodies[1], at));
            }
            const bool is_stopped = hit.kind != TW_HIT_NONE && hit.kind != TW_HIT_FLOOR && hit.kind != TW_HIT_TERRAIN;
            stops += is_stopped;
            assert_false(is_stopped && has_room(world, &bodies[2], hit.position));
        }
        tw_world_destroy(world);
    }
    assert_true(stops > 200);
}

TEST(crossings_join_up_and_cover_the_line) {
    tw_world* world = make_world(40);
    uint64_t seed = 3;
    for (int round = 0; round < 200; round++) {
        const double from[3] = {random_between(&seed, 0, 40), 0, random_between(&seed, 0, 40)};
        const double to[3] = {random_between(&seed, 0, 40), 0, round % 5 ? random_between(&seed, 0, 40) : from[2]};
        tw_cell_crossing cells[200];
        uint32_t count = 0;
        assert_ok(tw_space_read_crossings(world, from, to, 0, 200, cells, sizeof *cells, &count));
        assert_int_equal(count,
                         1 + abs((int)(2 * from[0]) - (int)(2 * to[0])) + abs((int)(2 * from[2]) - (int)(2 * to[2])));
        assert_true(cells[0].enter == 0 && cells[count - 1].leave == 1);
        for (uint32_t i = 0; i < count; i++) {
            const double middle = (cells[i].enter + cells[i].leave) / 2;
            assert_near(2 * (from[0] + (to[0] - from[0]) * middle), cells[i].column + 0.5, 0.5001);
            assert_near(2 * (from[2] + (to[2] - from[2]) * middle), cells[i].row + 0.5, 0.5001);
        }
    }
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walker_stops_its_radius_short_of_what_is_too_high_or_too_deep),
        cmocka_unit_test(a_walker_minds_the_stories_above_and_below),
        cmocka_unit_test(a_walker_climbs_no_more_than_its_slope),
        cmocka_unit_test(both_kinds_of_water_hold_swimmers_in_and_keep_fliers_out),
        cmocka_unit_test(a_body_slides_along_a_wall_that_it_overlaps_and_gets_no_deeper),
        cmocka_unit_test(a_sweep_agrees_with_room_at_every_point),
        cmocka_unit_test(crossings_join_up_and_cover_the_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
