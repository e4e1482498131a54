/* Spawning, adding, removing and finding members, and poses. */
#include "base/serial/envelope.h"
#include "flocking.h"

TEST(members_spawn_evenly_in_a_sphere_or_a_box) {
    tw_world* world = make_world(0);
    tw_flock_def def = flock_of(TW_FLOCK_FREE, 8000);
    def.home[1] = 50;
    school all = read_school(world, add_flock(world, &def), 0);
    float center[3];
    center_of(all, center);
    assert_near(distance_between(center, (float[]){0, 50, 0}), 0, 0.1);
    assert_near(spread_of(all), 0.75 * def.spawn_radius, 0.03);
    assert_near(polarization_of(all), 0, 0.03);

    const double box[6] = {1, -2, 10, 3, 8, 10.5};
    spawn_in_box(&def, (double[]){3, -2, 10.5, 1, 8, 10});
    const tw_flock_info info = info_of(world, add_flock(world, &def));
    for (int k = 0; k < 6; k++) {
        assert_near(info.box[k], box[k], 0.02);
    }
    tw_world_destroy(world);
}

TEST(members_on_one_point_with_one_heading_spread_out) {
    tw_world* world = make_world(0);
    const tw_flock_def def = flock_of(TW_FLOCK_FREE, 0);
    const tw_id flock = add_flock(world, &def);
    for (int i = 0; i < 300; i++) {
        add_member(world, flock, (float[]){0, 0, 0}, (float[]){0.6F, 0, 0.8F});
    }
    run_seconds(world, 10);
    assert_true(spread_of(read_school(world, flock, 0)) > 0.8);
    tw_world_destroy(world);
}

TEST(ids_stay_with_their_members_through_steps_additions_and_removals) {
    tw_world* world = make_world(0);
    const tw_flock_def def = flock_of(TW_FLOCK_FISH, 300);
    const tw_id flock = add_flock(world, &def);
    uint64_t seed = 3;
    tw_id next = 301;
    for (int round = 0; round < 60; round++) {
        const school before = read_school(world, flock, 0);
        const uint32_t victim = random_bits(&seed) % before.count;
        const uint32_t added = random_bits(&seed) % 20;
        tw_id first = 0;
        assert_ok(tw_flock_remove_members(world, flock, &before.members[victim].id, 1));
        assert_ok(tw_flock_spawn_members(world, flock, added, &first));
        assert_int_equal(first, next);
        next += added;
        run_steps(world, 1);
        const school after = read_school(world, flock, 1);
        assert_int_equal(after.count, before.count - 1 + added);
        for (uint32_t i = 0; i + 1 < before.count; i++) {
            const tw_flock_member* earlier = &before.members[i + (i >= victim)];
            assert_int_equal(after.members[i].id, earlier->id);
            assert_near(distance_between(after.members[i].position, earlier->position), earlier->speed / 60, 1e-4);
        }
    }
    tw_world_destroy(world);
}

TEST(catching_finds_just_those_in_the_sphere_and_removes_them) {
    tw_world* world = make_world(0);
    const tw_flock_def def = flock_of(TW_FLOCK_FREE, 2000);
    const tw_id flock = add_flock(world, &def);
    run_steps(world, 5);
    const school all = read_school(world, flock, 0);
    uint32_t expected = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        expected += distance_between(all.members[i].position, (float[]){1, 0, 2}) <= 1.5;
    }
    const double net[3] = {1, 0, 2};
    tw_flock_member caught[500];
    tw_id ids[500];
    uint32_t count = 0;
    assert_int_equal(tw_flock_find_members(world, flock, net, 1.5F, 0, 3, caught, sizeof *caught, &count), TW_PARTIAL);
    assert_ok(tw_flock_find_members(world, flock, net, 1.5F, 0, 500, caught, sizeof *caught, &count));
    assert_true(count == expected && count > 50);
    for (uint32_t i = 0; i < count; i++) {
        assert_true(length_of(caught[i].position) <= 1.5);
        ids[i] = caught[i].id;
    }
    assert_ok(tw_flock_remove_members(world, flock, ids, 1));
    assert_int_equal(tw_flock_remove_members(world, flock, ids, count), TW_PARTIAL);
    assert_refused(world, tw_flock_remove_members(world, flock, ids, count), TW_ERROR_NOT_FOUND, "has no member");
    assert_refused(world, tw_flock_get_member(world, flock, ids[0], NULL, caught, sizeof *caught), TW_ERROR_NOT_FOUND,
                   "has no member");
    assert_ok(tw_flock_find_members(world, flock, net, 1.5F, 0, 0, NULL, 0, &count));
    assert_true(count == 0 && info_of(world, flock).member_count == 2000 - expected);
    tw_world_destroy(world);
}

TEST(only_a_change_of_count_adds_members_or_removes_the_newest) {
    tw_world* world = make_world(0);
    tw_flock_def def = flock_of(TW_FLOCK_FREE, 100);
    const tw_id flock = add_flock(world, &def);
    run_steps(world, 3);
    assert_ok(tw_flock_remove_members(world, flock, (tw_id[]){5}, 1));
    def.speed = 2;
    assert_ok(tw_flock_set_def(world, flock, &def));
    assert_int_equal(info_of(world, flock).member_count, 99);
    const uint32_t counts[] = {40, 700, 0, 3};
    const tw_id last_ids[] = {41, 760, 0, 763};
    for (int i = 0; i < 4; i++) {
        def.count = counts[i];
        assert_ok(tw_flock_set_def(world, flock, &def));
        run_steps(world, 2);
        const school all = read_school(world, flock, 0);
        assert_int_equal(all.count, counts[i]);
        assert_int_equal(all.count ? all.members[all.count - 1].id : 0, last_ids[i]);
    }
    tw_world_destroy(world);
}

TEST(bad_input_is_refused_by_name) {
    tw_world* world = make_world(0);
    tw_flock_def def = flock_of(TW_FLOCK_FREE, 10);
    const tw_id flock = add_flock(world, &def);
    def.bounds[4] = -2e5;
    assert_refused(world, tw_flock_create(world, &def, NULL), TW_ERROR_ARGUMENT, "bounds");
    memcpy(def.bounds, (double[]){0, 5, 0, 1, 4, 1}, sizeof def.bounds);
    assert_refused(world, tw_flock_set_def(world, flock, &def), TW_ERROR_ARGUMENT, "along y");
    def = flock_of(TW_FLOCK_FREE, 10);
    def.vortex_axis[1] = 0;
    assert_refused(world, tw_flock_set_def(world, flock, &def), TW_ERROR_ARGUMENT, "vortex.axis");
    def = flock_of(TW_FLOCK_FREE, 10);
    def.cosmetic = 1;
    assert_refused(world, tw_flock_set_def(world, flock, &def), TW_ERROR_ARGUMENT, "cosmetic");
    assert_refused(world, tw_flock_spawn_members(world, flock, TW_MAX_FLOCK_MEMBERS, NULL), TW_ERROR_LIMIT, "at most");
    assert_refused(world, tw_flock_add_members(world, flock, NULL, (float[]){0, NAN, 0}, NULL, 0, 1, NULL),
                   TW_ERROR_ARGUMENT, "positions");
    assert_refused(world, tw_flock_find_members(world, flock, def.home, NAN, 0, 0, NULL, 0, NULL), TW_ERROR_ARGUMENT,
                   "radius");
    assert_refused(world, tw_flock_move_home(world, flock + 1, def.home), TW_ERROR_NOT_FOUND, "no flock");
    assert_int_equal(tw_flock_def_preset(&def, sizeof def, 4), TW_ERROR_ARGUMENT);
    assert_int_equal(tw_flock_get_info(NULL, flock, NULL, 0), TW_ERROR_ARGUMENT);
    tw_world_destroy(world);
}

TEST(a_pose_starts_a_formation_anywhere_on_the_first_frame) {
    tw_world* world = make_world(0);
    tw_flock_def def = flock_of(TW_FLOCK_FISH, 500);
    def.vortex_radius = 4;
    const tw_id source = add_flock(world, &def);
    run_seconds(world, 15);
    static uint8_t pose[20000];
    uint64_t size = 0;
    assert_refused(world, tw_flock_save_pose(world, source, pose, 100, &size), TW_ERROR_LIMIT, "needs");
    assert_ok(tw_flock_save_pose(world, source, pose, sizeof pose, &size));
    const school saved = read_school(world, source, 0);
    float center[3];
    center_of(saved, center);

    tw_world* other = make_world_with(0, 99, 30, NULL);
    def.count = 7;
    def.home[0] = 500;
    const tw_id flock = add_flock(other, &def);
    assert_ok(tw_flock_load_pose(other, flock, pose, size, NULL, M_PI / 2));
    const school loaded = read_school(other, flock, 1);
    assert_int_equal(loaded.count, 500);
    for (uint32_t i = 0; i < 500; i++) {
        const float* at = saved.members[i].position;
        const float* way = saved.members[i].heading;
        const float turned[3] = {500 + at[2] - center[2], at[1] - center[1], center[0] - at[0]};
        assert_near(distance_between(loaded.members[i].position, turned), 0, 1e-4);
        assert_near(distance_between(loaded.members[i].heading, (float[]){way[2], way[1], -way[0]}), 0, 1e-5);
    }
    run_seconds(other, 1);
    assert_near(milling_of(read_school(other, flock, 1)), milling_of(saved), 0.03);
    assert_ok(tw_flock_load_pose(other, flock, pose, size, (double[]){0, -900, 0}, 0));
    assert_near(info_of(other, flock).box[1], -905, 1);
    tw_world_destroy(other);
    tw_world_destroy(world);
}

TEST(a_damaged_pose_is_refused_or_harmless_even_past_its_checksum) {
    tw_world* world = make_world(0);
    const tw_flock_def def = flock_of(TW_FLOCK_FREE, 12);
    const tw_id flock = add_flock(world, &def);
    uint8_t whole[512];
    uint64_t size = 0;
    assert_ok(tw_flock_save_pose(world, flock, whole, sizeof whole, &size));
    assert_refused(world, tw_flock_load_pose(world, flock, whole, size - 1, NULL, 0), TW_ERROR_DATA, "cut short");
    assert_refused(world, tw_flock_load_pose(world, flock, NULL, 0, NULL, 0), TW_ERROR_DATA, "not a pose");
    uint32_t refused = 0;
    for (uint32_t bit = sizeof(tw__envelope) * 8; bit < size * 8; bit++) {
        uint8_t pose[512];
        memcpy(pose, whole, size);
        pose[bit / 8] ^= 1 << bit % 8;
        assert_int_equal(tw_flock_load_pose(world, flock, pose, size, NULL, 0), TW_ERROR_DATA);
        tw__envelope_seal(&(tw__blob_kind){"TW-POSE\n", "pose"}, pose, size);
        refused += tw_flock_load_pose(world, flock, pose, size, NULL, 0) == TW_ERROR_DATA;
        run_steps(world, 1);
        assert_true(isfinite(spread_of(read_school(world, flock, 0))));
    }
    assert_true(refused > 300 && refused < 1000);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_spawn_evenly_in_a_sphere_or_a_box),
        cmocka_unit_test(members_on_one_point_with_one_heading_spread_out),
        cmocka_unit_test(ids_stay_with_their_members_through_steps_additions_and_removals),
        cmocka_unit_test(catching_finds_just_those_in_the_sphere_and_removes_them),
        cmocka_unit_test(only_a_change_of_count_adds_members_or_removes_the_newest),
        cmocka_unit_test(bad_input_is_refused_by_name),
        cmocka_unit_test(a_pose_starts_a_formation_anywhere_on_the_first_frame),
        cmocka_unit_test(a_damaged_pose_is_refused_or_harmless_even_past_its_checksum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
