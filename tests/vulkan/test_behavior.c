/* Flocks that run on the GPU for many steps, held to the measures of those on the CPU. */
#include "rig.h"

enum { MIDDLE = GROUND_SIZE / 2 };

static uint32_t count_near(school all, const double point[3], double radius) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        count += distance_between(all.members[i].position, (float[]){point[0], point[1], point[2]}) < radius;
    }
    return count;
}

/* Reads the members, and leaves the flock on the GPU. */
static school look_at(tw_id flock) {
    const school all = take_from_gpu(flock, 0);
    add_to_gpu(flock);
    return all;
}

TEST(a_vortex_forms_parts_for_a_shark_and_forms_again) {
    static const double shark[3] = {MIDDLE + 7, ALOFT, MIDDLE};
    tw_flock_def def = cosmetic_flock(TW_FLOCK_FREE, 1000, ALOFT);
    def.vortex_radius = 7;
    def.vortex_height = 10;
    def.vortex_thickness = 2;
    const tw_id flock = add_flock(rig.world, &def);
    add_to_gpu(flock);
    assert_ok(tw_gpu_run_steps(rig.gpu, 1000, NULL));
    const school calm = look_at(flock);
    assert_is_vortex(calm, &def);
    const uint32_t near = count_near(calm, shark, 2.5);
    assert_true(near >= 10);

    const tw_id threat = add_threat(rig.world, shark[0], shark[1], shark[2], 5);
    assert_ok(tw_gpu_run_steps(rig.gpu, 180, NULL));
    assert_true(count_near(look_at(flock), shark, 2.5) <= near / 3);
    assert_ok(tw_threat_destroy(rig.world, threat));
    assert_ok(tw_gpu_run_steps(rig.gpu, 1000, NULL));
    assert_is_vortex(look_at(flock), &def);
}

TEST(fast_members_never_leave_the_bounds_or_enter_a_rock) {
    tw_flock_def def = cosmetic_flock(TW_FLOCK_FREE, 500, ALOFT);
    const double bounds[6] = {MIDDLE - 8, ALOFT - 5, MIDDLE - 8, MIDDLE + 8, ALOFT + 5, MIDDLE + 8};
    memcpy(def.bounds, bounds, sizeof bounds);
    def.speed = 90;
    const tw_id flock = add_flock(rig.world, &def);
    add_to_gpu(flock);
    add_sphere(rig.world, MIDDLE, ALOFT, MIDDLE, 3);
    for (uint32_t round = 0; round < 10; round++) {
        run_on_gpu(1 + round);
        const school all = look_at(flock);
        assert_int_equal(count_near(all, def.home, 3), 0);
        for (uint32_t i = 0; i < 3 * all.count; i++) {
            const float coordinate = all.members[i / 3].position[i % 3];
            assert_true(coordinate >= bounds[i % 3] && coordinate <= bounds[3 + i % 3]);
        }
    }
}

/* Past max_candidates the two take different samples, so only the outcome can agree. */
TEST(a_clump_on_one_point_spreads_as_on_the_cpu) {
    tw_flock_def def = cosmetic_flock(TW_FLOCK_FREE, 2000, ALOFT);
    def.spawn_radius = 0;
    def.max_candidates = 128;
    const tw_id on_gpu = add_flock(rig.world, &def);
    const tw_id on_cpu = add_flock(rig.world, &def);
    add_to_gpu(on_gpu);
    run_on_gpu(90);
    const school gpu = take_from_gpu(on_gpu, 0);
    float center[3];
    center_of(gpu, center);
    assert_near(spread_of(gpu) / spread_of(read_school(rig.world, on_cpu, 1)), 1, 0.1);
    assert_near(distance_between(center, (float[]){MIDDLE, ALOFT, MIDDLE}), 0, 0.5);
    for (uint32_t i = 0; i < gpu.count; i++) {
        assert_int_equal(gpu.members[i].id, i + 1);
    }
}

static double mean_fear(school all) {
    double sum = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        sum += all.members[i].fear;
    }
    return sum / all.count;
}

TEST(a_herd_flees_fire_as_on_the_cpu) {
    const tw_flock_def def = cosmetic_flock(TW_FLOCK_HERD, 200, 0);
    const tw_id on_gpu = add_flock(rig.world, &def);
    const tw_id on_cpu = add_flock(rig.world, &def);
    const school twins = read_school(rig.world, on_gpu, 0);
    assert_ok(tw_flock_write_members(rig.world, on_cpu, NULL, twins.members, sizeof *twins.members, twins.count));
    add_to_gpu(on_gpu);
    run_on_gpu(5);
    tw_shape line;
    assert_ok(tw_shape_rect(&line, sizeof line, MIDDLE - 10, MIDDLE - 20, MIDDLE - 8, MIDDLE + 20));
    assert_ok(tw_fire_ignite(rig.world, &line, NULL, NULL));
    run_on_gpu(150);
    const school gpu = take_from_gpu(on_gpu, 0);
    const school cpu = read_school(rig.world, on_cpu, 1);
    float centers[2][3];
    center_of(gpu, centers[0]);
    center_of(cpu, centers[1]);
    assert_true(centers[0][0] > MIDDLE + 4 && mean_fear(gpu) > 0.1);
    assert_near(distance_between(centers[0], centers[1]), 0, 1.5);
    assert_near(mean_fear(gpu), mean_fear(cpu), 0.1);
}

TEST(a_wall_that_is_painted_later_holds_once_the_ground_is_refreshed) {
    const tw_flock_def def = cosmetic_flock(TW_FLOCK_HERD, 100, 0);
    const tw_id flock = add_flock(rig.world, &def);
    add_route(flock, TW_ROUTE_ONCE, 1, (double[]){GROUND_SIZE - 5, 0, MIDDLE}, 1);
    add_to_gpu(flock);
    paint_rect(rig.world, add_material(rig.world, false, 3), MIDDLE + 6, 0, MIDDLE + 6.5, GROUND_SIZE);
    assert_ok(tw_gpu_refresh_ground(rig.gpu, NULL));
    assert_ok(tw_gpu_run_steps(rig.gpu, 300, NULL));
    const school all = take_from_gpu(flock, 0);
    for (uint32_t i = 0; i < all.count; i++) {
        assert_true(all.members[i].position[0] < MIDDLE + 6);
    }
}

TEST(members_stay_in_place_when_the_origin_follows_a_far_home) {
    const tw_flock_def def = cosmetic_flock(TW_FLOCK_FREE, 300, ALOFT);
    const tw_id flock = add_flock(rig.world, &def);
    add_to_gpu(flock);
    assert_ok(tw_flock_move_home(rig.world, flock, (double[]){5000, ALOFT, MIDDLE}));
    assert_ok(tw_gpu_run_steps(rig.gpu, 120, NULL));
    float center[3];
    center_of(take_from_gpu(flock, 0), center);
    assert_near(center[0], MIDDLE + 5, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_vortex_forms_parts_for_a_shark_and_forms_again),
        RIG_TEST(fast_members_never_leave_the_bounds_or_enter_a_rock),
        RIG_TEST(a_clump_on_one_point_spreads_as_on_the_cpu),
        RIG_TEST(a_herd_flees_fire_as_on_the_cpu),
        RIG_TEST(a_wall_that_is_painted_later_holds_once_the_ground_is_refreshed),
        RIG_TEST(members_stay_in_place_when_the_origin_follows_a_far_home),
    };
    return cmocka_run_group_tests(tests, open_rig, close_rig);
}
