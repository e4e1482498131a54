/* Blocked cells leave no gap that a ray could not pass. */
#include "space/query/passage.h"
#include "support/scenery.h"

static bool is_clear(const tw_world* world, int32_t x, int32_t z, int32_t next_x, int32_t next_z) {
    const double from[3] = {tw__cell_center(world, 0, x), 0.2, tw__cell_center(world, 1, z)};
    const double to[3] = {tw__cell_center(world, 0, next_x), 0.2, tw__cell_center(world, 1, next_z)};
    tw_ray_hit hit;
    assert_ok(tw_ray_cast(world, from, to, 1, &hit, sizeof hit));
    return hit.kind == TW_HIT_NONE;
}

TEST(no_solid_lies_between_two_open_neighbors) {
    uint64_t seed = 4;
    const tw__slice slice = {0, 0.1F, 0.3F, 1, 0};
    for (int round = 0; round < 30; round++) {
        tw_world* world = make_world(16);
        for (int i = 0; i < 8; i++) {
            tw_obstacle_def def;
            tw_obstacle_def_init(&def, sizeof def);
            def.kind = i % 3;
            def.position[0] = i < 3 ? floor(random_between(&seed, 0, 16)) : random_between(&seed, 0, 16);
            def.position[1] = random_between(&seed, 0, 0.5);
            def.position[2] = random_between(&seed, 0, 16);
            memcpy(def.half_size, (float[]){0, 0.5F, random_between(&seed, 0, 6)}, sizeof def.half_size);
            def.radius = (float)random_between(&seed, 0.01, 0.6);
            def.rotation[1] = i < 3 ? 0 : (float)random_between(&seed, -1, 1);
            assert_ok(tw_obstacle_create(world, &def, NULL));
        }
        uint32_t rows[TW__TILE] = {0};
        uint32_t blocked = 0;
        assert_true(tw__mark_solids(world, &slice, 0, 0, rows));
        for (int32_t i = 0; i < 31 * 31; i++) {
            const int32_t x = i % 31;
            const int32_t z = i / 31;
            const bool is_blocked = rows[z] >> x & 1;
            blocked += is_blocked;
            assert_int_equal(tw__cell_is_blocked(world, &slice, x, z), is_blocked);
            assert_true(is_blocked || (rows[z] >> (x + 1) & 1) || is_clear(world, x, z, x + 1, z));
            assert_true(is_blocked || (rows[z + 1] >> x & 1) || is_clear(world, x, z, x, z + 1));
        }
        assert_true(blocked < 300);
        tw_world_destroy(world);
    }
}

TEST(a_wall_blocks_the_slices_that_it_reaches_on_any_layer) {
    tw_world* world = make_world(16);
    scenery_floor(world, 1, 2, true);
    scenery_paint(world, scenery_rect(0, 0, 1, 0.5), "stone_wall");
    const struct {
        tw__slice slice;
        uint32_t row;
    } cases[] = {{{0, 0, 1, 1, 0}, 3},
                 {{0, 0, 1, 2, 0}, 0},
                 {{0, 2.5F, 3, 1, 0}, 0},
                 {{1, 0, 1, 1, 0}, 3},
                 {{1, 0.5F, 1, 1, 0}, 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        uint32_t rows[TW__TILE] = {0};
        assert_int_equal(tw__mark_walls(world, &cases[i].slice, 0, 0, rows), cases[i].row != 0);
        assert_int_equal(rows[0], cases[i].row);
    }
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_solid_lies_between_two_open_neighbors),
        cmocka_unit_test(a_wall_blocks_the_slices_that_it_reaches_on_any_layer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
