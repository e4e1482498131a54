/* Shapes and painting against a test of every cell. */
#include "space/ground/paint.h"
#include "support/support.h"

enum { SIDE = 150, WALL = 8 };

static uint8_t cells[SIDE][SIDE];

static void read_all(const tw_world* world) {
    tw_cell_block block;
    assert_ok(tw_cell_block_init(world, &block, sizeof block));
    assert_ok(tw_ground_read_cells(world, &block, &cells[0][0], 0));
}

static tw_world* world_with_wall(const tw_shape* shape) {
    tw_world* world = make_world(SIDE * 0.5);
    assert_ok(tw_ground_paint(world, shape, tw_id_from_name("stone_wall")));
    read_all(world);
    return world;
}

static bool is_in_ellipse(double x, double z, double radius_x, double radius_z) {
    return radius_x > 0 && radius_z > 0 && hypot(x / radius_x, z / radius_z) <= 1;
}

static bool holds(const tw_shape* shape, double x, double z) {
    const bool has_end = shape->kind == TW_SHAPE_LINE || shape->kind == TW_SHAPE_RECT;
    const double half_x = has_end ? (shape->end[0] - shape->point[0]) / 2 : 0;
    const double half_z = has_end ? (shape->end[1] - shape->point[1]) / 2 : 0;
    x -= shape->point[0] + half_x;
    z -= shape->point[1] + half_z;
    /* A turn carries the shape's own z axis toward +x. */
    const double angle = shape->rotation;
    const double own_x = x * cos(angle) - z * sin(angle);
    const double own_z = x * sin(angle) + z * cos(angle);
    const double along = fmax(-1, fmin(1, (x * half_x + z * half_z) / (half_x * half_x + half_z * half_z)));
    const double edge = shape->width / 2;
    switch (shape->kind) {
    case TW_SHAPE_CIRCLE:
        return hypot(x, z) <= shape->radii[0];
    case TW_SHAPE_LINE:
        return hypot(x - along * half_x, z - along * half_z) <= edge;
    case TW_SHAPE_RECT:
        return fabs(own_x) <= fabs(half_x) && fabs(own_z) <= fabs(half_z);
    default:
        return is_in_ellipse(own_x, own_z, shape->radii[0] + edge, shape->radii[1] + edge) &&
               !is_in_ellipse(own_x, own_z, shape->radii[0] - edge, shape->radii[1] - edge);
    }
}

static tw_shape random_shape(uint64_t* seed, uint32_t kind) {
    tw_shape shape = {.struct_size = sizeof shape, .kind = kind};
    for (int axis = 0; axis < 2; axis++) {
        shape.point[axis] = random_between(seed, -20, 95);
        shape.end[axis] = random_between(seed, -20, 95);
        shape.radii[axis] = random_between(seed, 0, 50);
    }
    shape.width = random_between(seed, 0.8, 20);
    shape.rotation = (float)random_between(seed, -4, 4);
    return shape;
}

TEST(a_cell_is_painted_if_its_center_is_in_the_shape) {
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 120; i++) {
        const tw_shape shape = random_shape(&seed, TW_SHAPE_CIRCLE + i % 4);
        tw_world* world = world_with_wall(&shape);
        for (int z = 0; z < SIDE; z++) {
            for (int x = 0; x < SIDE; x++) {
                assert_int_equal(cells[z][x] == WALL, holds(&shape, x * 0.5 + 0.25, z * 0.5 + 0.25));
            }
        }
        tw_world_destroy(world);
    }
}

/* Floods through cells that touch even at a corner, and says whether it got to the last one. */
static bool leaks(int from_x, int from_z, int to_x, int to_z) {
    static int queue[SIDE * SIDE];
    int count = 0;
    queue[count++] = from_z * SIDE + from_x;
    cells[from_z][from_x] = WALL;
    for (int next = 0; next < count; next++) {
        for (int way = 0; way < 9; way++) {
            const int x = queue[next] % SIDE + way % 3 - 1;
            const int z = queue[next] / SIDE + way / 3 - 1;
            if (x == to_x && z == to_z) {
                return true;
            }
            if (x >= 0 && z >= 0 && x < SIDE && z < SIDE && cells[z][x] != WALL) {
                cells[z][x] = WALL;
                queue[count++] = z * SIDE + x;
            }
        }
    }
    return false;
}

TEST(lines_and_rings_of_no_width_do_not_leak) {
    uint64_t seed = 2;
    for (int i = 0; i < 60; i++) {
        tw_shape shape;
        const double first = random_between(&seed, 5, 30);
        const double second = random_between(&seed, 5, 30);
        if (i % 2) {
            tw_shape_ring(&shape, sizeof shape, 37, 37, first, second, 0);
            shape.rotation = (float)i;
        } else {
            tw_shape_line(&shape, sizeof shape, 0, first, 75, i == 0 ? first : second, 0);
        }
        tw_world* world = world_with_wall(&shape);
        tw_ray_hit hit;
        assert_ok(tw_ray_cast(world, (double[]){0.25, 1, 0.25}, (double[]){37.25, 1, 37.25}, 1, &hit, sizeof hit));
        assert_int_equal(hit.kind, TW_HIT_WALL);
        assert_false(leaks(0, 0, 74, 74));
        tw_world_destroy(world);
    }
}

/* A long ring is thinner near its ends than its width says. */
TEST(long_rings_of_some_width_do_not_leak) {
    uint64_t seed = 3;
    for (int i = 0; i < 200; i++) {
        tw_shape shape;
        const double across = random_between(&seed, 1.5, 4);
        tw_shape_ring(&shape, sizeof shape, 37, 37, 33, across, random_between(&seed, 0.75, 1.5));
        shape.rotation = (float)i;
        tw_world* world = world_with_wall(&shape);
        assert_false(leaks(0, 0, 74, 74));
        tw_world_destroy(world);
    }
}

TEST(bulk_painting_keeps_what_it_is_told_to_and_reads_back) {
    tw_shape point;
    tw_shape_point(&point, sizeof point, 15.2, 16.1);
    tw_world* world = world_with_wall(&point);
    const tw_id palette[] = {tw_id_from_name("hay"), tw_id_from_name("oil"), 0};
    const uint8_t indexes[2][8] = {{0, 1, 2, 1}, {TW_PAINT_KEEP, 1, 0, 0}};
    const tw_cell_block block = {sizeof block, 0, 30, 31, 4, 2};
    assert_ok(tw_ground_paint_cells(world, &block, &indexes[0][0], 8, palette, 3));
    read_all(world);
    assert_memory_equal(&cells[31][29], "\0\5\6\0\6\0", 6);
    assert_memory_equal(&cells[32][29], "\0\10\6\5\5\0", 6);
    assert_refused(world, tw_ground_paint_cells(world, &block, &indexes[0][0], 8, palette, 2), TW_ERROR_ARGUMENT,
                   "column 2, row 0");
    assert_saves_and_rolls_back(world, 2);
    tw_world_destroy(world);
}

TEST(memory_follows_what_is_painted) {
    tw_world* world = make_world(64000);
    const uint64_t empty = stats_of(world).bytes_in_use;
    const uint64_t hash = hash_of(world);
    tw_shape shape;
    tw_shape_circle(&shape, sizeof shape, 30000, 30000, 500);
    assert_ok(tw_ground_paint(world, &shape, tw_id_from_name("forest")));
    assert_true(empty < 200000);
    assert_true(stats_of(world).bytes_in_use - empty < 500000);
    tw_world* copy = copy_by_snapshot(world);
    assert_true(stats_of(copy).bytes_in_use < stats_of(world).bytes_in_use + 50000);
    assert_ok(tw_ground_paint(world, &shape, 0));
    assert_int_equal(hash_of(world), hash);
    tw_world_destroy(copy);
    tw_world_destroy(world);
}

TEST(a_shape_over_a_whole_map_takes_memory_for_its_edge_only) {
    tw_world* world = make_world(32000);
    const uint64_t hash = hash_of(world);
    tw_shape shape;
    tw_shape_rect(&shape, sizeof shape, 0, 0, 32000, 32000);
    assert_ok(tw_ground_paint(world, &shape, tw_id_from_name("forest")));
    assert_true(stats_of(world).bytes_in_use < 4000000);
    uint64_t size = 0;
    assert_ok(tw_snapshot_save(world, NULL, 0, &size));
    tw_world* copy = copy_by_snapshot(world);
    assert_true(size < 1000000 && stats_of(copy).bytes_in_use < 4000000);
    assert_int_equal(hash_of(copy), hash_of(world));
    tw_world_destroy(copy);
    assert_ok(tw_ground_paint(world, &shape, 0));
    assert_int_equal(hash_of(world), hash);
    tw_world_destroy(world);
}

TEST(large_shapes_paint_over_one_another_cell_by_cell) {
    enum { SIZE = 12000, SHAPES = 4 };
    static const char* const names[SHAPES] = {"forest", "hay", "wood", "stone_wall"};
    tw_world* world = make_world(SIZE);
    tw_shape shapes[SHAPES];
    tw_shape_rect(&shapes[0], sizeof *shapes, -9000, -9000, 11000, 20000);
    tw_shape_circle(&shapes[1], sizeof *shapes, 2000, 2500, 1500);
    tw_shape_line(&shapes[2], sizeof *shapes, 0, 5000, 7000, 0, 900);
    tw_shape_circle(&shapes[3], sizeof *shapes, 6000, 6000, 100);
    for (int i = 0; i < SHAPES; i++) {
        assert_ok(tw_ground_paint(world, &shapes[i], tw_id_from_name(names[i])));
    }
    uint64_t seed = 1;
    for (int point = 0; point < 100000; point++) {
        const double x = floor(random_between(&seed, 0, SIZE)) + 0.25;
        const double z = floor(random_between(&seed, 0, SIZE)) + 0.25;
        int top = SHAPES - 1;
        while (top >= 0 && !holds(&shapes[top], x, z)) {
            top--;
        }
        tw_id expected = 0;
        tw_id found = 0;
        assert_ok(top < 0 ? tw_ground_get_material(world, SIZE - 1, 1, 0, &expected)
                          : tw_object_find(world, "material", names[top], &expected));
        assert_ok(tw_ground_get_material(world, x, z, 0, &found));
        assert_int_equal(found, expected);
    }
    assert_saves_and_rolls_back(world, 1);
    tw_world_destroy(world);
}

TEST(a_paint_that_runs_out_of_memory_changes_nothing) {
    counting_allocator allocator = {.allowed = -1};
    const tw_world_hooks hooks = hooks_with_allocator(&allocator);
    tw_world* world = make_world_with(500, 1, 60, &hooks);
    tw_shape shape;
    tw_shape_circle(&shape, sizeof shape, 250, 250, 100);
    allocator.allowed = 20;
    assert_refused(world, tw_ground_paint(world, &shape, tw_id_from_name("hay")), TW_ERROR_MEMORY, "out of memory");
    tw_shape_circle(&shape, sizeof shape, 0, 0, 2000);
    tw_result result = TW_ERROR_MEMORY;
    for (int64_t allowed = 0; result == TW_ERROR_MEMORY; allowed++) {
        allocator.allowed = -1;
        const uint64_t hash = hash_of(world);
        allocator.allowed = allowed;
        result = tw_ground_paint(world, &shape, tw_id_from_name("hay"));
        assert_int_equal(hash_of(world) != hash, result == TW_OK);
    }
    tw_world_destroy(world);
    assert_int_equal(allocator.live_bytes, 0);
}

TEST(floors_are_air_until_painted_and_rise_in_order) {
    tw_world* world = make_world(20);
    tw_shape shape;
    tw_shape_rect(&shape, sizeof shape, 2, 2, 6, 6);
    shape.layer = 2;
    assert_refused(world, tw_ground_paint(world, &shape, 0), TW_ERROR_ARGUMENT, "layer 2 has no floor");
    tw_floor_def floor;
    tw_floor_def_init(&floor, sizeof floor);
    floor.layer = 2;
    tw_id upstairs = 0;
    assert_ok(tw_floor_create(world, &floor, &upstairs));
    floor.layer = 1;
    assert_refused(world, tw_floor_create(world, &floor, NULL), TW_ERROR_ARGUMENT, "below the 3 m of layer 2");
    tw_id wood = 0;
    tw_id found = 1;
    assert_ok(tw_object_find(world, "material", "wood", &wood));
    assert_ok(tw_ground_paint(world, &shape, wood));
    assert_ok(tw_ground_get_material(world, 3, 3, 2, &found));
    assert_int_equal(found, wood);
    assert_ok(tw_ground_get_material(world, 9, 3, 2, &found));
    assert_int_equal(found, 0);
    double center[3];
    assert_ok(tw_cell_to_position(world, 6, 7, 2, center));
    assert_true(center[0] == 3.25 && center[1] == 3 && center[2] == 3.75);
    assert_ok(tw_floor_get_def(world, upstairs, &floor, sizeof floor));
    floor.elevation = 5;
    assert_ok(tw_floor_set_def(world, upstairs, &floor));
    assert_ok(tw_cell_to_position(world, 6, 7, 2, center));
    assert_near(center[1], 5, 0);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cell_is_painted_if_its_center_is_in_the_shape),
        cmocka_unit_test(lines_and_rings_of_no_width_do_not_leak),
        cmocka_unit_test(long_rings_of_some_width_do_not_leak),
        cmocka_unit_test(bulk_painting_keeps_what_it_is_told_to_and_reads_back),
        cmocka_unit_test(memory_follows_what_is_painted),
        cmocka_unit_test(a_shape_over_a_whole_map_takes_memory_for_its_edge_only),
        cmocka_unit_test(large_shapes_paint_over_one_another_cell_by_cell),
        cmocka_unit_test(a_paint_that_runs_out_of_memory_changes_nothing),
        cmocka_unit_test(floors_are_air_until_painted_and_rise_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
