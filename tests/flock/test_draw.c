/* Instances, matrices, culling, and flocks that are stepped elsewhere. */
#include "flocking.h"

enum { COUNT = 400 };

static void read_instances(const tw_world* world, tw_id flock, float fraction, tw_flock_instance* by_id) {
    static tw_flock_member members[2 * COUNT];
    static tw_flock_instance instances[2 * COUNT];
    uint32_t count = 0;
    assert_ok(tw_flock_read_members(world, flock, NULL, 0, 2 * COUNT, members, sizeof *members, NULL));
    assert_ok(tw_flock_read_instances(world, flock, NULL, fraction, 0, 2 * COUNT, instances, 0, &count));
    for (uint32_t i = 0; i < count; i++) {
        if (members[i].id <= COUNT) {
            by_id[members[i].id - 1] = instances[i];
        }
    }
}

TEST(instances_run_from_one_step_to_the_next_without_a_jump_even_as_members_come_and_go) {
    tw_world* world = make_world(0);
    tw_flock_def def = flock_of(TW_FLOCK_BIRD, COUNT);
    def.home[0] = 200;
    def.spawn_shape = TW_SPAWN_SPHERE;
    const tw_id flock = add_flock(world, &def);
    tw_flock_instance last[COUNT];
    tw_flock_instance start[COUNT];
    tw_flock_instance middle[COUNT];
    tw_flock_instance end[COUNT];
    read_instances(world, flock, 0.3F, last);
    for (uint32_t step = 0; step < 200; step++) {
        run_steps(world, 1);
        assert_ok(tw_flock_spawn_members(world, flock, step % 2, NULL));
        assert_ok(tw_flock_remove_members(world, flock, (tw_id[]){step + 1}, 1));
        read_instances(world, flock, 0, start);
        read_instances(world, flock, 0.5F, middle);
        read_instances(world, flock, 1, end);
        const school all = read_school(world, flock, 0);
        for (uint32_t i = step + 1; i < COUNT; i++) {
            const double travel = all.members[i - step - 1].speed / 60;
            assert_near(distance_between(start[i].position, last[i].position), 0, 1e-4);
            assert_near(distance_between(start[i].heading, last[i].heading), 0, 1e-5);
            assert_near(distance_between(middle[i].position, end[i].position), travel / 2, 1e-4);
            assert_near(length_of(middle[i].heading), 1, 1e-5);
            assert_true(start[i].motion == last[i].motion && end[i].look == last[i].look);
            assert_near((uint16_t)(middle[i].motion - start[i].motion), travel / 2 / def.beat_length * 65536, 2);
        }
        memcpy(last, end, sizeof last);
    }
    tw_world_destroy(world);
}

TEST(size_speed_and_variant_are_spread_evenly_and_are_unrelated) {
    tw_world* world = make_world(0);
    tw_flock_def def = flock_of(TW_FLOCK_FREE, COUNT);
    def.size = 2;
    def.variant_count = 5;
    const tw_id flock = add_flock(world, &def);
    tw_flock_instance instances[COUNT];
    read_instances(world, flock, 1, instances);
    const school all = read_school(world, flock, 0);
    uint32_t variants[5] = {0};
    double moments[3] = {0, 0, 0};
    for (uint32_t i = 0; i < COUNT; i++) {
        const double size =
            ((double)(instances[i].look >> 16) / TW_FLOCK_SCALE_ONE / def.size - 1) / def.size_variation;
        const double speed = (all.members[i].speed / def.speed - 1) / def.speed_variation;
        assert_true(fabs(size) < 1.01 && fabs(speed) < 1.01 && (instances[i].look & 0xFFFF) < 5);
        variants[instances[i].look & 0xFFFF]++;
        moments[0] += size * size / COUNT;
        moments[1] += speed * speed / COUNT;
        moments[2] += size * speed / COUNT;
    }
    assert_near(fabs(moments[0] - 1.0 / 3) + fabs(moments[1] - 1.0 / 3) + fabs(moments[2]), 0, 0.04);
    for (int i = 0; i < 5; i++) {
        assert_near(variants[i], COUNT / 5.0, 6);
    }
    tw_world_destroy(world);
}

TEST(a_bird_banks_into_its_turn_and_its_matrix_agrees) {
    tw_world* world = make_world(0);
    tw_flock_def def = flock_of(TW_FLOCK_BIRD, 1);
    def.home[1] = 35;
    def.vortex_radius = 30;
    def.vortex_height = def.vortex_thickness = def.wander_weight = 0;
    const tw_id flock = add_flock(world, &def);
    run_seconds(world, 40);
    const tw_flock_member bird = member_of(world, flock, 1);
    const double radius = hypotf(bird.position[0], bird.position[2]);
    assert_near(bird.bank, atan(bird.speed * bird.speed / radius / 9.81), 0.05);

    float padded[2][14] = {{0}};
    const float* m = padded[0];
    tw_flock_instance instance;
    assert_ok(tw_flock_read_instances(world, flock, def.home, 1, 0, 1, &instance, 0, NULL));
    assert_ok(tw_flock_read_matrices(world, flock, def.home, 1, 0, 2, padded[0], sizeof padded[0], NULL));
    const double scale = (double)(instance.look >> 16) / TW_FLOCK_SCALE_ONE;
    for (int row = 0; row < 3; row++) {
        const int a = (row + 1) % 3 * 4;
        const int b = (row + 2) % 3 * 4;
        assert_near(m[row * 4 + 3], bird.position[row] - def.home[row], 1e-5);
        assert_near(m[row * 4 + 2], scale * bird.heading[row], 1e-5);
        assert_near(m[a] * m[b + 1] - m[b] * m[a + 1], scale * m[row * 4 + 2], 1e-5);
    }
    assert_near(-(m[1] * m[3] + m[9] * m[11]) / radius / scale, sinf(bird.bank), 0.01); /* its back tips inward */
    assert_refused(world, tw_flock_read_matrices(world, flock, NULL, 1.5F, 0, 1, padded[0], 0, NULL), TW_ERROR_ARGUMENT,
                   "fraction");
    assert_refused(world, tw_flock_read_instances(world, flock, NULL, 1, 0, 1, &instance, 8, NULL), TW_ERROR_ARGUMENT,
                   "stride");
    tw_world_destroy(world);
}

static tw_flock_camera camera_along(float x, float z) {
    tw_flock_camera camera;
    assert_ok(tw_flock_camera_init(&camera, sizeof camera));
    memcpy(camera.forward, (float[]){x, 0, z}, sizeof camera.forward);
    camera.field_of_view = M_PI / 3;
    camera.aspect = 2;
    camera.distance = 200;
    return camera;
}

TEST(cameras_cull_flocks_by_their_boxes_and_a_distance) {
    tw_world* world = make_world(0);
    const double homes[][3] = {{0, 0, 100},  {110, 0, 100}, {0, 55, 100}, {130, 0, 100},
                               {0, 70, 100}, {0, 0, 210},   {0, 0, -100}};
    tw_id flocks[7];
    for (int i = 0; i < 7; i++) {
        tw_flock_def def = flock_of(TW_FLOCK_FREE, 50);
        memcpy(def.home, homes[i], sizeof def.home);
        flocks[i] = add_flock(world, &def);
    }
    tw_flock_camera cameras[2] = {camera_along(0, 1), camera_along(0, -1)};
    const uint64_t hash = hash_of(world);
    tw_id visible[7];
    uint32_t count = 0;
    for (uint32_t used = 1; used <= 2; used++) {
        assert_ok(tw_flock_cull(world, cameras, used));
        assert_ok(tw_flock_list_visible(world, 0, 7, visible, &count));
        assert_int_equal(count, 2 + used);
        assert_memory_equal(visible, flocks, 3 * sizeof *flocks);
    }
    assert_true(visible[3] == flocks[6] && hash_of(world) == hash);
    cameras[1].up[1] = 0;
    assert_refused(world, tw_flock_cull(world, cameras, 2), TW_ERROR_ARGUMENT, "forward and up");
    assert_true(info_of(world, flocks[6]).is_visible);
    tw_world_destroy(world);
}

TEST(only_a_cosmetic_flock_sleeps_unseen) {
    for (uint32_t cosmetic = 0; cosmetic < 2; cosmetic++) {
        tw_world* world = make_world(0);
        tw_flock_def def = flock_of(TW_FLOCK_FREE, 50);
        def.home[2] = 50;
        def.cosmetic = cosmetic;
        const tw_id flock = add_flock(world, &def);
        for (int sees = 0; sees < 2; sees++) {
            const tw_flock_camera camera = camera_along(0, sees ? 1 : -1);
            const tw_flock_member before = member_of(world, flock, 1);
            const bool sleeps = cosmetic && !sees;
            uint32_t drawn = 0;
            assert_ok(tw_flock_cull(world, &camera, 1));
            run_steps(world, 5);
            assert_ok(tw_flock_read_instances(world, flock, NULL, 1, 0, 0, NULL, 0, &drawn));
            assert_int_equal(drawn, sleeps ? 0 : 50);
            assert_int_equal(info_of(world, flock).is_asleep, sleeps);
            assert_int_equal(distance_between(before.position, member_of(world, flock, 1).position) == 0, sleeps);
        }
        tw_world_destroy(world);
    }
}

TEST(an_external_flock_is_skipped_refuses_queries_and_comes_back_as_written) {
    tw_world* world = make_world(0);
    tw_flock_def def = flock_of(TW_FLOCK_FISH, 100);
    const tw_id hashed = add_flock(world, &def);
    assert_refused(world, tw_flock_set_external(world, hashed, 1), TW_ERROR_STATE, "cosmetic");
    def.cosmetic = 1;
    const tw_id flock = add_flock(world, &def);
    add_threat(world, 1, 2, 3, 6);
    run_steps(world, 20);
    const school before = read_school(world, flock, 0);
    assert_ok(tw_flock_set_external(world, flock, 1));
    assert_ok(tw_flock_set_external_box(world, flock, (double[]){1, 2, 3, 4, 5, 6}));
    run_steps(world, 20);
    assert_near(info_of(world, flock).box[4], 5, 0);
    assert_refused(world, tw_flock_find_members(world, flock, def.home, 9, 0, 0, NULL, 0, NULL), TW_ERROR_STATE, "GPU");
    assert_refused(world, tw_flock_remove_members(world, flock, (tw_id[]){1}, 1), TW_ERROR_STATE, "GPU");
    assert_refused(world, tw_flock_spawn_members(world, flock, 1, NULL), TW_ERROR_STATE, "GPU");
    assert_refused(world, tw_flock_save_pose(world, flock, NULL, 0, NULL), TW_ERROR_STATE, "GPU");
    tw_flock_influence threat;
    assert_ok(tw_flock_read_influences(world, flock, (double[]){1, 1, 1}, 0, 1, &threat, sizeof threat, NULL));
    assert_true(threat.kind == TW_INFLUENCE_THREAT && threat.position[2] == 2 && threat.radius == 6);

    assert_ok(tw_flock_write_members(world, flock, (double[]){0, 7, 0}, before.members, sizeof *before.members, 60));
    assert_ok(tw_flock_set_external(world, flock, 0));
    const school after = read_school(world, flock, 1);
    assert_int_equal(after.count, 60);
    for (uint32_t i = 0; i < 60; i++) {
        assert_near(after.members[i].position[1], before.members[i].position[1] + 7, 1e-5);
        assert_memory_equal(&after.members[i].speed, &before.members[i].speed, 4 * sizeof(float));
    }
    before.members[3].fear = NAN;
    assert_refused(world, tw_flock_write_members(world, flock, NULL, before.members, sizeof *before.members, 60),
                   TW_ERROR_ARGUMENT, "member 3");
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instances_run_from_one_step_to_the_next_without_a_jump_even_as_members_come_and_go),
        cmocka_unit_test(size_speed_and_variant_are_spread_evenly_and_are_unrelated),
        cmocka_unit_test(a_bird_banks_into_its_turn_and_its_matrix_agrees),
        cmocka_unit_test(cameras_cull_flocks_by_their_boxes_and_a_distance),
        cmocka_unit_test(only_a_cosmetic_flock_sleeps_unseen),
        cmocka_unit_test(an_external_flock_is_skipped_refuses_queries_and_comes_back_as_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
