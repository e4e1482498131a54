/* The kernel's sums against all pairs. */
#include "flock/step.h"
#include "flocking.h"

typedef struct sums {
    double offsets[3];
    double crowding[3];
    double headings[3];
    double count;
    double fear;
    int borderline; /* others so near the edge of sight that rounding decides */
} sums;

/* In doubles, straight from the rules. */
static sums sum_all_pairs(const tw__flock_plan* plan, uint32_t self) {
    const tw__flock* flock = plan->flock;
    const tw__members* all = &plan->sorted.members;
    const double cone = cosf(flock->def.field_of_view / 2);
    sums found = {.count = 0};
    for (uint32_t other = 0; other < flock->count; other++) {
        double offset[3];
        double squared = 0;
        double ahead = 0;
        for (int axis = 0; axis < 3; axis++) {
            offset[axis] =
                ((double)all->position[axis][other] - all->position[axis][self]) / flock->def.neighbor_radius;
            squared += offset[axis] * offset[axis];
            ahead += offset[axis] * all->heading[axis][self];
        }
        const double inside_cone =
            cone > -0.9999 && other != self ? ahead * fabs(ahead) - cone * fabs(cone) * squared : 1;
        found.borderline += fabs(squared - 1) < 0.004 || (squared < 1 && fabs(inside_cone) < 0.006);
        if (squared < 1 && inside_cone > 0) {
            for (int axis = 0; axis < 3; axis++) {
                found.offsets[axis] += offset[axis];
                found.crowding[axis] += offset[axis] * (1 - squared) * (1 - squared);
                found.headings[axis] += all->heading[axis][other];
            }
            found.count++;
            found.fear = fmax(found.fear, flock->highest_fear > 0 ? all->fear[other] : 0);
        }
    }
    return found;
}

static void compare_member(const tw__flock_chunk* chunk, uint32_t i, const sums* expected) {
    assert_near(chunk->sums.count[i], expected->count, expected->borderline);
    for (int axis = 0; expected->borderline == 0 && axis < 3; axis++) {
        assert_near(chunk->sums.offsets[axis][i], expected->offsets[axis], 4e-4 * expected->count);
        assert_near(chunk->sums.crowding[axis][i], expected->crowding[axis], 2.5e-3 * expected->count);
        assert_near(chunk->sums.headings[axis][i], expected->headings[axis], 1e-4 * expected->count);
        assert_near(chunk->sums.fear[i], expected->fear, 1e-4);
    }
}

/* Returns the mean number of neighbors, and destroys the world. */
static double check_against_all_pairs(tw_world* world) {
    const tw__flock_work* work = tw__flocks_prepare(world);
    double neighbors = 0;
    uint32_t members = 0;
    uint32_t exact = 0;
    for (uint32_t k = 0; k < work->chunks.count; k++) {
        const tw__flock_chunk* chunk = tw__flocks_begin_chunk(work, k, 0);
        for (uint32_t i = 0; i < chunk->count; i++) {
            const sums expected = sum_all_pairs(chunk->plan, chunk->first + i);
            compare_member(chunk, i, &expected);
            neighbors += expected.count - 1;
            exact += expected.borderline == 0;
            members++;
        }
    }
    assert_true(members < 50 || exact > members / 4);
    tw_world_destroy(world);
    return neighbors / members;
}

static tw_world* world_at_width(uint32_t simd) {
    tw_world_hooks hooks;
    assert_ok(tw_world_hooks_init(&hooks, sizeof hooks));
    hooks.simd = simd;
    return make_world_with(0, 7, 60, &hooks);
}

static tw_world* world_with_box(uint32_t count, const double size[3], float radius, float field_of_view) {
    tw_world* world = world_at_width(count % 2 ? TW_SIMD_SCALAR : TW_SIMD_AUTO);
    tw_flock_def def = flock_of(TW_FLOCK_FREE, count);
    def.neighbor_radius = radius;
    def.field_of_view = field_of_view;
    def.max_candidates = 1024;
    spawn_in_box(&def, (double[]){0, 0, 0, size[0] * radius, size[1] * radius, size[2] * radius});
    add_flock(world, &def);
    return world;
}

TEST(an_even_flock) {
    assert_true(check_against_all_pairs(world_with_box(2000, (double[]){7, 7, 7}, 1, 2 * M_PI)) > 18);
}

TEST(tiny_flocks_count_no_one_twice) {
    for (uint32_t count = 1; count <= 40; count++) {
        check_against_all_pairs(world_with_box(count, (double[]){0.1 * count, 1.5, 0.05 * count}, 1, 2 * M_PI));
    }
    assert_near(check_against_all_pairs(world_with_box(30, (double[]){0, 0, 0}, 1, 2 * M_PI)), 29, 0);
}

TEST(any_shape_radius_and_field_of_view) {
    uint64_t seed = 5;
    for (int round = 0; round < 40; round++) {
        double size[3] = {random_between(&seed, 0, 3), random_between(&seed, 0, 3), random_between(&seed, 0, 3)};
        size[round % 3] = random_between(&seed, 20, 100);
        const float radius = (float)exp(random_between(&seed, -4, 4));
        const float field_of_view = round % 4 < 2 ? 2 * M_PI : random_between(&seed, 0.5, 6);
        check_against_all_pairs(world_with_box(200 + round * 7, size, radius, field_of_view));
    }
}

/* The farther a straggler is, the longer the cells, until the table no longer fits. */
TEST(cells_of_every_length_and_no_table) {
    uint32_t seen = 0;
    for (int distance = 2; distance < 300; distance += 1 + distance / 2) {
        tw_world* world = world_with_box(600 + distance, (double[]){6, 5, 5}, 1, 2 * M_PI);
        tw_id flock = 0;
        assert_ok(tw_object_list(world, "flock", 0, 1, &flock, NULL));
        add_member(world, flock, (float[]){(float)distance, 2, 2}, NULL);
        const tw__flock_grid grid = tw__flocks_prepare(world)->plans.items[0].grid;
        seen |= grid.table ? 2U << (BOIDS_ROW_BITS - grid.x_cell_bits) : 1;
        check_against_all_pairs(world);
    }
    assert_int_equal(seen, 31);
}

TEST(a_group_with_as_many_candidates_as_it_may_have) {
    for (uint32_t count = 1023; count <= 1024; count++) {
        const double neighbors = check_against_all_pairs(world_with_box(count, (double[]){0.5, 0.5, 0.5}, 1, 2 * M_PI));
        assert_near(neighbors, count - 1, 0);
    }
}

/* Packed positions repeat every 8 radii, so the clusters stand at just such distances. */
TEST(far_flung_clusters_do_not_see_each_other) {
    tw_world* world = world_at_width(TW_SIMD_AUTO);
    const tw_flock_def def = flock_of(TW_FLOCK_FREE, 0);
    const tw_id flock = add_flock(world, &def);
    uint64_t seed = 9;
    const double distances[] = {0, 8, -16, 64, 4096, -65536, 98304};
    for (int cluster = 0; cluster < 7 * 7 * 7; cluster += 2) {
        const double origin[3] = {distances[cluster % 7], distances[cluster / 7 % 7], distances[cluster / 49]};
        float positions[5 * 3];
        for (int i = 0; i < 5 * 3; i++) {
            positions[i] = (float)random_between(&seed, -0.6, 0.6);
        }
        assert_ok(tw_flock_add_members(world, flock, origin, positions, NULL, 0, 5, NULL));
    }
    const double neighbors = check_against_all_pairs(world);
    assert_true(neighbors > 2 && neighbors < 4);
}

TEST(fear_is_that_of_the_most_frightened_neighbor) {
    for (int round = 0; round < 2; round++) {
        tw_world* world = world_with_box(600, (double[]){6, 5, 5}, 1, round ? 4 : 2 * M_PI);
        add_threat(world, 1, 1, 1, 4);
        run_steps(world, 10);
        check_against_all_pairs(world);
    }
}

TEST(a_sample_of_a_clump_has_no_bias) {
    tw_world* world = world_at_width(TW_SIMD_AUTO);
    tw_flock_def def = flock_of(TW_FLOCK_FREE, 4000);
    def.max_candidates = 128;
    spawn_in_box(&def, (double[]){0, 0, 0, 2.5, 2.5, 2.5});
    add_flock(world, &def);
    double count_ratio = 0;
    double drift[3] = {0, 0, 0};
    double slope[2] = {0, 0};
    const tw__flock_work* work = tw__flocks_prepare(world);
    for (uint32_t k = 0; k < work->chunks.count; k++) {
        const tw__flock_chunk* chunk = tw__flocks_begin_chunk(work, k, 0);
        for (uint32_t i = 0; i < chunk->count; i += 2) {
            const sums expected = sum_all_pairs(chunk->plan, chunk->first + i);
            count_ratio += chunk->sums.count[i] / expected.count / 2000;
            for (int axis = 0; axis < 3; axis++) {
                drift[axis] += (chunk->sums.offsets[axis][i] - expected.offsets[axis]) / expected.count / 2000;
                slope[0] += chunk->sums.offsets[axis][i] * expected.offsets[axis];
                slope[1] += expected.offsets[axis] * expected.offsets[axis];
            }
        }
    }
    assert_near(count_ratio, 1, 0.04);
    assert_near(slope[0] / slope[1], 1, 0.06);
    assert_near(fabs(drift[0]) + fabs(drift[1]) + fabs(drift[2]), 0, 0.04);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_even_flock),
        cmocka_unit_test(tiny_flocks_count_no_one_twice),
        cmocka_unit_test(any_shape_radius_and_field_of_view),
        cmocka_unit_test(cells_of_every_length_and_no_table),
        cmocka_unit_test(a_group_with_as_many_candidates_as_it_may_have),
        cmocka_unit_test(far_flung_clusters_do_not_see_each_other),
        cmocka_unit_test(fear_is_that_of_the_most_frightened_neighbor),
        cmocka_unit_test(a_sample_of_a_clump_has_no_bias),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
