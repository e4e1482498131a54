/* The tracer, against closed forms and against marching along each ray in small steps. */
#include "space/objects/solid.h"
#include "support/agents.h"

#include <stdio.h>

static tw_ray_hit cast(const tw_world* world, const double from[3], const double to[3], uint32_t mask) {
    tw_ray_hit hit;
    assert_ok(tw_ray_cast(world, from, to, mask, &hit, sizeof hit));
    return hit;
}

#define CAST(world, x0, y0, z0, x1, y1, z1) cast(world, (double[]){x0, y0, z0}, (double[]){x1, y1, z1}, 1)

static tw_id add_wall_material(tw_world* world, const char* name, float height, uint32_t mask) {
    tw_material_def def;
    tw_id id = 0;
    assert_ok(tw_material_def_init(&def, sizeof def));
    snprintf(def.name, sizeof def.name, "%s", name);
    def.blocks = 1;
    def.height = height;
    def.mask = mask;
    assert_ok(tw_material_create(world, &def, &id));
    return id;
}

static void add_floor(tw_world* world, uint32_t layer, float elevation, uint32_t solid) {
    tw_floor_def def;
    tw_shape shape;
    assert_ok(tw_floor_def_init(&def, sizeof def));
    def.layer = layer;
    def.elevation = elevation;
    def.solid = solid;
    assert_ok(tw_floor_create(world, &def, NULL));
    assert_ok(tw_shape_rect(&shape, sizeof shape, 10, 10, 40, 40));
    shape.layer = layer;
    assert_ok(tw_ground_paint(world, &shape, tw_id_from_name("wood")));
    assert_ok(tw_shape_rect(&shape, sizeof shape, 20, 20, 24, 24));
    shape.layer = layer;
    assert_ok(tw_ground_paint(world, &shape, 0));
}

TEST(flat_ground_stops_only_rays_that_go_into_it) {
    tw_world* world = make_world(64);
    const tw_ray_hit hit = CAST(world, 10, 3, 10, 18, -3, 10);
    assert_int_equal(hit.kind, TW_HIT_TERRAIN);
    assert_near(hit.distance, 5, 0.01);
    assert_near(hit.normal[1], 1, 1e-6);
    assert_int_equal(CAST(world, 10, 0, 10, 50, 0, 50).kind, TW_HIT_NONE);
    assert_int_equal(CAST(world, 10, -2, 10, 50, 2, 50).kind, TW_HIT_NONE);
    assert_int_equal(CAST(world, -10, 3, 10, -10, -3, 10).kind, TW_HIT_NONE);
    assert_int_equal(CAST(world, 5, 5, 5, 5, -5, 5).kind, TW_HIT_TERRAIN);
    assert_int_equal(CAST(world, 5, 0, 5, 5, 0, 5).kind, TW_HIT_NONE);
    tw_world_destroy(world);
}

TEST(a_wall_has_a_height_and_a_mask) {
    tw_world* world = make_world(64);
    const tw_id fence = add_wall_material(world, "fence", 1, 2);
    paint_line_of(world, "fence", 0, 20.25, 64, 20.25);
    const tw_ray_hit hit = cast(world, (double[]){5, 0.5, 10}, (double[]){5, 0.5, 30}, 2);
    assert_int_equal(hit.kind, TW_HIT_WALL);
    assert_int_equal(hit.object, fence);
    assert_near(hit.position[2], 20, 1e-9);
    assert_near(hit.normal[2], -1, 0);
    assert_int_equal(cast(world, (double[]){5, 0.5, 10}, (double[]){5, 0.5, 30}, 1).kind, TW_HIT_NONE);
    assert_int_equal(cast(world, (double[]){5, 1.1, 10}, (double[]){5, 1.1, 30}, 2).kind, TW_HIT_NONE);
    assert_int_equal(cast(world, (double[]){5, 0.5, 20.2}, (double[]){5, 0.5, 30}, 2).kind, TW_HIT_NONE);
    const tw_ray_hit top = cast(world, (double[]){5, 9, 20.2}, (double[]){5, 0, 20.2}, 2);
    assert_near(top.position[1], 1, 1e-9);
    assert_near(top.normal[1], 1, 0);
    tw_world_destroy(world);
}

TEST(no_ray_slips_through_the_corners_of_a_diagonal_wall) {
    tw_world* world = make_world(64);
    add_wall_material(world, "wall", 3, 1);
    for (int i = 0; i < 128; i++) {
        tw_shape cell;
        assert_ok(tw_shape_point(&cell, sizeof cell, 0.5 * i + 0.25, 0.5 * i + 0.25));
        assert_ok(tw_ground_paint(world, &cell, tw_id_from_name("wall")));
    }
    for (int i = 1; i < 128; i++) {
        const double at = 0.5 * i;
        assert_int_equal(CAST(world, at - 20, 1, at + 20, at + 20, 1, at - 20).kind, TW_HIT_WALL);
        assert_int_equal(CAST(world, at + 3, 1, at - 3, at - 3, 1, at + 3).kind, TW_HIT_WALL);
    }
    tw_world_destroy(world);
}

TEST(a_solid_floor_stops_rays_but_for_its_openings) {
    tw_world* world = make_world(64);
    add_floor(world, 1, 3, 1);
    add_floor(world, 2, 8, 0);
    const tw_ray_hit up = CAST(world, 15, 1, 15, 15, 20, 15);
    assert_int_equal(up.kind, TW_HIT_FLOOR);
    assert_int_equal(up.layer, 1);
    assert_near(up.distance, 2, 1e-6);
    assert_near(up.normal[1], -1, 1e-6);
    assert_near(CAST(world, 15, 20, 15, 15, 1, 15).distance, 17, 1e-6);
    assert_int_equal(CAST(world, 22, 1, 22, 22, 20, 22).kind, TW_HIT_NONE);
    assert_int_equal(CAST(world, 5, 1, 5, 45, 2, 45).kind, TW_HIT_NONE);
    tw_world_destroy(world);
}

static void add_hills(tw_world* world, uint64_t* seed) {
    static float heights[50 * 70];
    for (int i = 0; i < 50 * 70; i++) {
        const int row = i / 50;
        heights[i] = (float)(3 * sin(i % 50 * 0.2) * cos(row * 0.13) + random_between(seed, 0, 1));
    }
    assert_ok(tw_terrain_set(world, 50, 70, heights, 0));
}

static void add_obstacles(tw_world* world, uint64_t* seed, tw_obstacle_def* defs, int count) {
    for (int i = 0; i < count; i++) {
        assert_ok(tw_obstacle_def_init(&defs[i], sizeof defs[i]));
        defs[i].kind = i % 3;
        defs[i].radius = (float)random_between(seed, 0.5, 3);
        for (int axis = 0; axis < 3; axis++) {
            defs[i].position[axis] = random_between(seed, 0, axis == 1 ? 10 : 64);
            defs[i].half_size[axis] = (float)random_between(seed, 0.5, 3);
            defs[i].rotation[axis] = (float)random_between(seed, -1, 1);
        }
        assert_ok(tw_obstacle_create(world, &defs[i], NULL));
    }
}

static double height_above_terrain(const tw_world* world, double x, double y, double z) {
    float height = 0;
    assert_ok(tw_terrain_get_height(world, x, z, &height));
    return y - height;
}

enum { OBSTACLES = 12 };

/* By the definitions alone. The floor is a thin slab. */
static bool is_solid(const tw_world* world, const tw_obstacle_def* obstacles, const double point[3], double slack) {
    tw_id material = 0;
    const double height = height_above_terrain(world, point[0], point[1], point[2]);
    const double in_cell =
        height_above_terrain(world, floor(point[0] * 2) / 2 + 0.25, point[1], floor(point[2] * 2) / 2 + 0.25);
    assert_ok(tw_ground_get_material(world, point[0], point[2], 0, &material));
    tw_id wall = 0;
    assert_ok(tw_object_find(world, "material", "wall", &wall));
    bool solid = height < slack - 0.002 || (material == wall && in_cell < 2.5 + slack);
    assert_ok(tw_ground_get_material(world, point[0], point[2], 1, &material));
    solid = solid || (material != 0 && fabs(height - 4) < slack);
    for (int i = 0; i < OBSTACLES; i++) {
        tw__vec3 normal;
        const tw__solid shape = tw__obstacle_solid(&obstacles[i], 0);
        solid = solid || tw__solid_distance(&shape, point, &normal) < slack - 1e-4;
    }
    return solid;
}

static void point_along(const double from[3], const double to[3], double fraction, double point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = from[axis] + (to[axis] - from[axis]) * fraction;
    }
}

static void assert_clear_until(const tw_world* world, const tw_obstacle_def* obstacles, const double from[3],
                               const tw_ray_hit* hit) {
    const int steps = (int)(hit->distance / 0.1) + 1;
    double last_height = height_above_terrain(world, from[0], from[1], from[2]);
    for (int i = 0; i < steps; i++) {
        double point[3];
        point_along(from, hit->position, (double)i / steps, point);
        assert_false(is_solid(world, obstacles, point, 0));
        const double height = height_above_terrain(world, point[0], point[1], point[2]);
        const bool is_over_floor = point[0] > 24.2 && point[0] < 39.8 && point[2] > 10.2 && point[2] < 39.8;
        assert_false(is_over_floor && (height - 4) * (last_height - 4) < 0);
        last_height = height;
    }
}

TEST(random_rays_stop_at_the_first_solid_point) {
    uint64_t seed = 5;
    uint32_t kinds[5] = {0};
    tw_obstacle_def obstacles[OBSTACLES];
    tw_world* world = make_world(64);
    add_hills(world, &seed);
    add_obstacles(world, &seed, obstacles, OBSTACLES);
    add_floor(world, 1, 4, 1);
    add_wall_material(world, "wall", 2.5F, 1);
    paint_line_of(world, "wall", 3, 50, 60, 35);
    paint_line_of(world, "wall", 48, 2, 45, 60);
    for (int i = 0; i < 1500; i++) {
        double from[3];
        double to[3];
        for (int axis = 0; axis < 3; axis++) {
            from[axis] = random_between(&seed, 0, axis == 1 ? 9 : 64);
            to[axis] = i % 7 == axis ? from[axis] : random_between(&seed, 0, axis == 1 ? 9 : 64);
        }
        if (is_solid(world, obstacles, from, 0.01)) {
            continue;
        }
        const tw_ray_hit hit = cast(world, from, to, 1);
        double inside[3];
        point_along(from, hit.position, 1 + 1e-7, inside);
        assert_true(hit.kind == TW_HIT_NONE || is_solid(world, obstacles, inside, 0.01));
        assert_clear_until(world, obstacles, from, &hit);
        kinds[hit.kind]++;
    }
    for (int kind = 0; kind < 5; kind++) {
        assert_true(kinds[kind] > 30);
    }
    tw_world_destroy(world);
}

TEST(a_batch_gives_what_single_casts_give) {
    tw_world* world = make_world(64);
    paint_line_of(world, "stone_wall", 0, 20.25, 64, 20.25);
    const double origin[3] = {10, 1, 10};
    const float rays[3][7] = {{0, 0, 0, 0, 0, 30}, {0, 0, 0, 30, 0, 0}, {0, 0, 0, 3, -4, 0}};
    tw_ray_hit hits[3];
    assert_ok(tw_ray_cast_many(world, origin, rays[0], sizeof rays[0], 3, 1, hits, sizeof hits[0]));
    for (int i = 0; i < 3; i++) {
        const tw_ray_hit one = CAST(world, 10, 1, 10, 10 + rays[i][3], 1 + rays[i][4], 10 + rays[i][5]);
        assert_memory_equal(&one, &hits[i], sizeof one);
    }
    const float bad[6] = {0, 0, 0, NAN, 0, 0};
    assert_int_equal(tw_ray_cast_many(world, origin, bad, 0, 1, 1, hits, sizeof hits[0]), TW_ERROR_ARGUMENT);
    assert_int_equal(tw_ray_cast_many(world, origin, rays[0], 12, 3, 1, hits, sizeof hits[0]), TW_ERROR_ARGUMENT);
    assert_int_equal(tw_ray_cast(world, origin, (double[]){0, INFINITY, 0}, 1, hits, sizeof hits[0]),
                     TW_ERROR_ARGUMENT);
    assert_int_equal(tw_ray_cast(NULL, origin, origin, 1, hits, sizeof hits[0]), TW_ERROR_ARGUMENT);
    assert_int_equal(CAST(world, -1e5, 1, -1e5, 1e5, 1, 1e5).kind, TW_HIT_WALL);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flat_ground_stops_only_rays_that_go_into_it),
        cmocka_unit_test(a_wall_has_a_height_and_a_mask),
        cmocka_unit_test(no_ray_slips_through_the_corners_of_a_diagonal_wall),
        cmocka_unit_test(a_solid_floor_stops_rays_but_for_its_openings),
        cmocka_unit_test(random_rays_stop_at_the_first_solid_point),
        cmocka_unit_test(a_batch_gives_what_single_casts_give),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
