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

/* A second flock with the same members. */
static tw_id add_twin(tw_id flock, const tw_flock_def* def) {
    const tw_id twin = add_flock(rig.world, def);
    const school original = read_school(rig.world, flock, 0);
    assert_ok(
        tw_flock_write_members(rig.world, twin, NULL, original.members, sizeof *original.members, original.count));
    return twin;
}

TEST(a_herd_flees_fire_as_on_the_cpu) {
    const tw_flock_def def = cosmetic_flock(TW_FLOCK_HERD, 200, 0);
    const tw_id on_gpu = add_flock(rig.world, &def);
    const tw_id on_cpu = add_twin(on_gpu, &def);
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

static uint32_t count_past(tw_id flock, double x) {
    static tw_flock_instance instances[200];
    uint32_t count = 0;
    uint32_t past = 0;
    assert_ok(tw_gpu_read_instances(rig.gpu, flock, NULL, 1, 0, 200, instances, 0, &count, NULL));
    for (uint32_t i = 0; i < count; i++) {
        past += instances[i].position[0] > x;
    }
    return past;
}

/* The herd is in the last rows of a ground that takes several steps to copy, and whose rows need padding. */
TEST(a_wall_that_is_painted_later_holds_until_it_burns_away) {
    enum { SIZE = 301, ROW = 280 };
    load_into_rig(make_world(SIZE));
    tw_flock_def def = cosmetic_flock(TW_FLOCK_HERD, 100, 0);
    def.home[2] = ROW;
    const tw_id flock = add_flock(rig.world, &def);
    add_route(flock, TW_ROUTE_ONCE, 1, (double[]){GROUND_SIZE, 0, ROW}, 1);
    add_to_gpu(flock);
    tw_material_def fence;
    tw_id material = 0;
    assert_ok(tw_material_def_init(&fence, sizeof fence));
    fence.blocks = 1;
    fence.burn_time = 1;
    fence.spread_speed = 20;
    assert_ok(tw_material_create(rig.world, &fence, &material));
    paint_rect(rig.world, add_material(rig.world, false, 0), 0, 0, SIZE, SIZE);
    paint_rect(rig.world, material, MIDDLE + 6, ROW - 40, MIDDLE + 6.5, SIZE);
    assert_ok(tw_gpu_run_steps(rig.gpu, 200, NULL));
    assert_int_equal(count_past(flock, MIDDLE + 6), 0);

    tw_shape all;
    assert_ok(tw_shape_rect(&all, sizeof all, MIDDLE + 6, ROW - 40, MIDDLE + 6.5, SIZE));
    assert_ok(tw_fire_ignite(rig.world, &all, NULL, NULL));
    run_seconds(rig.world, 6);
    assert_ok(tw_gpu_run_steps(rig.gpu, 200, NULL));
    assert_true(count_past(flock, MIDDLE + 6.5) > 30);
}

/* The way from home to the center of a flock, on the GPU and on the CPU, after 3 s beside the middle of a puff. */
static void fly_by_smoke(float smoke_height, float drifts[2][3]) {
    tw_gas_puff puff;
    assert_ok(tw_gas_puff_init(&puff, sizeof puff));
    puff.point[0] = MIDDLE - 14;
    puff.point[1] = MIDDLE;
    puff.radius = 22;
    puff.height = smoke_height;
    assert_ok(tw_gas_emit(rig.world, &puff));
    tw_flock_def def = cosmetic_flock(TW_FLOCK_FREE, 100, ALOFT);
    def.avoid_smoke = 8;
    const tw_id on_gpu = add_flock(rig.world, &def);
    const tw_id on_cpu = add_twin(on_gpu, &def);
    add_to_gpu(on_gpu);
    run_on_gpu(180);
    center_of(take_from_gpu(on_gpu, 0), drifts[0]);
    center_of(read_school(rig.world, on_cpu, 1), drifts[1]);
    for (int i = 0; i < 6; i++) {
        drifts[i / 3][i % 3] -= (float)def.home[i % 3];
    }
}

TEST(a_flock_leaves_smoke_as_on_the_cpu_but_not_smoke_below_it) {
    float clear[2][3];
    float smoky[2][3];
    fly_by_smoke(3, clear);
    fly_by_smoke(200, smoky);
    assert_near(distance_between(clear[0], clear[1]), 0, 1);
    assert_near(distance_between(smoky[0], smoky[1]), 0, 3);
    assert_true(smoky[0][0] > clear[0][0] + 4);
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

static tw_id add_crowd(uint32_t kind, double height, float speed) {
    tw_flock_def def = cosmetic_flock(kind, 60, height);
    def.speed = speed;
    def.spawn_radius = 2;
    const tw_id flock = add_flock(rig.world, &def);
    add_to_gpu(flock);
    return flock;
}

TEST(fish_keep_to_a_pond_that_shrinks_and_a_herd_wades_out_of_it) {
    const tw_id dirt = add_material(rig.world, false, 0);
    const tw_id water = add_material(rig.world, true, 0);
    tw_material_def def;
    assert_ok(tw_material_get_def(rig.world, water, &def, sizeof def));
    def.height = 1;
    assert_ok(tw_material_set_def(rig.world, water, &def));
    paint_rect(rig.world, water, 60, 60, 67, 67);
    const tw_id fish = add_crowd(TW_FLOCK_FISH, 0.5, 6);
    const tw_id deer = add_crowd(TW_FLOCK_HERD, 0, 6);
    paint_rect(rig.world, dirt, 65, 60, 67, 67);
    run_on_gpu(120);
    assert_within(take_from_gpu(fish, 0), (double[]){60, 0, 60, 65, 1, 67});
    const school herd = take_from_gpu(deer, 0);
    for (const tw_flock_member* one = herd.members; one < herd.members + herd.count; one++) {
        assert_true(fabsf(one->position[0] - 62.5F) >= 2.5F || fabsf(one->position[2] - 63.5F) >= 3.5F);
    }
}

TEST(a_barn_holds_fast_members_under_its_roof_and_keeps_fear_out) {
    paint_rect(rig.world, add_material(rig.world, false, 4.5F), 58, 58, 70, 70);
    const tw_id planks = add_material(rig.world, false, 0);
    paint_rect(rig.world, planks, 58.5, 58.5, 69.5, 69.5);
    add_floor(rig.world, 1, 4);
    paint_on(rig.world, 1, planks, (double[]){58, 58, 70, 70});
    add_threat(rig.world, 72, 0, 64, 20);
    add_threat(rig.world, 64, 6, 64, 20);
    const tw_id flock = add_crowd(TW_FLOCK_FREE, 2, 200);
    run_on_gpu(40);
    assert_within(take_from_gpu(flock, 0), (double[]){58.5, 0, 58.5, 69.5, 4, 69.5});
    assert_true(info_of(rig.world, flock).highest_fear == 0);
}

TEST(members_keep_out_of_a_trunk) {
    tw_burnable_def tree;
    assert_ok(tw_burnable_def_init(&tree, sizeof tree));
    tree.kind = TW_BURNABLE_TREE;
    tree.point[0] = tree.point[1] = GROUND_SIZE / 2.0;
    tree.radius = 4;
    tree.height = 30;
    assert_ok(tw_burnable_create(rig.world, &tree, NULL));
    const tw_id flock = add_crowd(TW_FLOCK_FREE, 1, 10);
    tw_flock_solid trunk;
    assert_int_equal(tw_flock_read_solids(rig.world, flock, NULL, 0, 1, &trunk, sizeof trunk, NULL), TW_OK);
    assert_true(trunk.is_cylinder && trunk.half_x > 0);
    for (int look = 0; look < 10; look++) {
        run_on_gpu(5);
        const school all = take_from_gpu(flock, 0);
        for (const tw_flock_member* one = all.members; one < all.members + all.count; one++) {
            assert_true(hypotf(one->position[0] - trunk.center[0], one->position[2] - trunk.center[2]) >=
                            trunk.half_x ||
                        one->position[1] >= trunk.center[1] + trunk.half_y);
        }
        add_to_gpu(flock);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_vortex_forms_parts_for_a_shark_and_forms_again),
        RIG_TEST(fast_members_never_leave_the_bounds_or_enter_a_rock),
        RIG_TEST(a_clump_on_one_point_spreads_as_on_the_cpu),
        RIG_TEST(a_herd_flees_fire_as_on_the_cpu),
        RIG_TEST(a_wall_that_is_painted_later_holds_until_it_burns_away),
        RIG_TEST(a_flock_leaves_smoke_as_on_the_cpu_but_not_smoke_below_it),
        RIG_TEST(members_stay_in_place_when_the_origin_follows_a_far_home),
        RIG_TEST(fish_keep_to_a_pond_that_shrinks_and_a_herd_wades_out_of_it),
        RIG_TEST(a_barn_holds_fast_members_under_its_roof_and_keeps_fear_out),
        RIG_TEST(members_keep_out_of_a_trunk),
    };
    return cmocka_run_group_tests(tests, open_rig, close_rig);
}
