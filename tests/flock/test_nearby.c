/* Finding what is near, against a look at everything, and flocks that are spread very wide. */
#include "flocking.h"

static tw_flock_def calm_flock(uint32_t count, double half_side) {
    tw_flock_def def = aimless(count);
    def.speed = 0.01F;
    def.fear_contagion = def.fear_reaction_time = 0;
    spawn_in_box(&def, (double[]){-half_side, -3, -half_side, half_side, 3, half_side});
    return def;
}

static double alarm_at(double distance, double radius) {
    return fmin(fmax(2 - 2 * distance / radius, 0), 1);
}

/* Compact and scattered flocks have different grids. */
TEST(every_hunter_of_a_large_flock_frightens) {
    for (uint32_t round = 0; round < 3; round++) {
        tw_world* world = make_world_with(0, round, 60, NULL);
        const double half_side = 12 * pow(5, round);
        tw_flock_def def = calm_flock(700, half_side);
        const tw_id prey = add_flock(world, &def);
        def.count = 3000;
        def.hunt_radius = (float)half_side / 15;
        def.hunt_weight = 0;
        const tw_id hunters = add_flock(world, &def);
        const school before = read_school(world, prey, 0);
        const school wolves = read_school(world, hunters, 1);
        run_steps(world, 1);
        const school after = read_school(world, prey, 2);
        for (uint32_t i = 0; i < before.count; i++) {
            double nearest = 1e9;
            for (uint32_t k = 0; k < wolves.count; k++) {
                nearest = fmin(nearest, distance_between(before.members[i].position, wolves.members[k].position));
            }
            assert_true(after.members[i].fear <= alarm_at(nearest, def.hunt_radius) + 2e-3);
            assert_true(after.members[i].fear >= alarm_at(nearest * 1.06, def.hunt_radius) - 2e-3);
        }
        tw_world_destroy(world);
    }
}

/* A load builds the indexes anew, so they give what they find in another order. */
TEST(many_threats_and_solids_act_alike_in_any_order) {
    enum { THINGS = 400 };
    static float places[THINGS][3];
    tw_world* world = make_world(0);
    uint64_t seed = 5;
    for (uint32_t i = 0; i < THINGS; i++) {
        memcpy(places[i], (float[]){random_between(&seed, -60, 60), 0, random_between(&seed, -60, 60)}, sizeof *places);
        const tw_id threat = add_threat(world, 0, 0, i, 6);
        assert_ok(tw_threat_move(world, threat, (double[]){places[i][0], 0, places[i][2]}));
    }
    tw_flock_def def = calm_flock(2000, 60);
    const tw_id flock = add_flock(world, &def);
    const school before = read_school(world, flock, 0);
    run_steps(world, 1);
    const school after = read_school(world, flock, 1);
    for (uint32_t i = 0; i < before.count; i++) {
        double highest = 0;
        for (uint32_t k = 0; k < THINGS; k++) {
            highest = fmax(highest, alarm_at(distance_between(before.members[i].position, places[k]), 6));
        }
        assert_near(after.members[i].fear, highest, 2e-3);
    }
    for (uint32_t i = 0; i < THINGS; i++) {
        const tw_id rock = add_sphere(world, i, 0, 0, 1);
        assert_ok(tw_obstacle_move(world, rock, (double[]){places[i][2], 0, places[i][0]}, NULL));
    }
    def.speed = 4;
    assert_ok(tw_flock_set_def(world, flock, &def));
    tw_world* loaded = copy_by_snapshot(world);
    run_steps(world, 20);
    run_steps(loaded, 20);
    assert_true(hash_of(world) == hash_of(loaded));
    tw_world_destroy(loaded);
    tw_world_destroy(world);
}

static uint32_t count_near(const tw_world* world, const char* table, double x, float radius, tw_nearby* out_first) {
    tw_nearby found[4];
    uint32_t count = 0;
    assert_ok(tw_space_read_nearby(world, table, (double[]){x, 0, 0}, radius, 0, 4, found, sizeof *found, &count));
    *out_first = found[0];
    return count;
}

TEST(flocks_threats_and_attractors_are_found_where_they_are_now) {
    tw_world* world = make_world(0);
    tw_nearby first;
    tw_attractor_def lure;
    assert_ok(tw_attractor_def_init(&lure, sizeof lure));
    lure.velocity[0] = 100;
    lure.duration = 1.5F;
    assert_ok(tw_attractor_create(world, &lure, NULL));
    add_threat(world, 100, 4, 0, 50);
    const tw_flock_def def = aimless(0);
    const tw_id flock = add_flock(world, &def);
    assert_int_equal(count_near(world, "flock", 0, 10, &first), 0);
    add_member(world, flock, (float[]){0, 0, 0}, (float[]){-1, 0, 0});
    assert_ok(tw_checkpoint_save(world, 0));
    run_seconds(world, 1);
    assert_int_equal(count_near(world, "attractor", 100, 1, &first), 1);
    assert_int_equal(count_near(world, "threat", 97, 4.9F, &first), 0);
    assert_int_equal(count_near(world, "threat", 97, 5.1F, &first), 1);
    assert_int_equal(count_near(world, "flock", -50, 50, &first), 1);
    assert_near(first.distance, distance_between(member_of(world, flock, 1).position, (float[]){-50, 0, 0}), 1e-3);
    run_seconds(world, 1);
    assert_int_equal(count_near(world, "attractor", 100, 1000, &first), 0);
    assert_ok(tw_checkpoint_restore(world, 0));
    assert_int_equal(count_near(world, "attractor", 0, 1, &first), 1);
    assert_ok(tw_flock_destroy(world, flock));
    assert_int_equal(count_near(world, "flock", 0, 10, &first), 0);
    tw_world_destroy(world);
}

TEST(members_far_from_the_middle_keep_their_speed_and_their_own_neighbors) {
    tw_world* world = make_world(0);
    tw_flock_def def = aimless(0);
    def.speed = 0.1F;
    def.neighbor_radius = 0.1F;
    def.alignment_weight = 1;
    const tw_id flock = add_flock(world, &def);
    add_member(world, flock, (float[]){-97000, 0, 0}, (float[]){1, 0, 0});
    add_member(world, flock, (float[]){97000, 0, 0}, (float[]){1, 0, 0});
    add_member(world, flock, (float[]){60000, 0, 0}, (float[]){0, 0, 1});
    add_member(world, flock, (float[]){80000, 0, 0}, (float[]){0, 0, 1});
    add_member(world, flock, (float[]){80000, 0.02F, 0}, (float[]){0, 1, 0});
    run_seconds(world, 10);
    assert_near(member_of(world, flock, 2).position[0], 97001, 0.04);
    assert_near(member_of(world, flock, 3).heading[2], 1, 1e-4);
    assert_near(member_of(world, flock, 4).heading[1], sqrt(0.5), 0.05);
    tw_world_destroy(world);
}

TEST(members_come_and_go_by_id_as_in_a_plain_list) {
    enum { CALLS = 3000 };
    static bool is_member[CALLS + 2];
    tw_world* world = make_world(0);
    const tw_flock_def def = aimless(0);
    const tw_id flock = add_flock(world, &def);
    uint64_t seed = 8;
    tw_id newest = 0;
    for (uint32_t call = 0; call < CALLS; call++) {
        if (random_between(&seed, 0, 1) < 0.3) {
            assert_ok(tw_flock_spawn_members(world, flock, 1, &newest));
            is_member[newest] = true;
        } else {
            const tw_id id = newest - random_bits(&seed) % (newest < 40 ? newest + 1 : 40);
            assert_int_equal(tw_flock_remove_members(world, flock, &id, 1) == TW_OK, is_member[id]);
            is_member[id] = false;
        }
        run_steps(world, call % 500 == 0);
    }
    const school all = read_school(world, flock, 0);
    uint32_t count = 0;
    float highest = -1e9F;
    for (tw_id id = 1; id <= newest; id++) {
        assert_true(!is_member[id] || (count < all.count && all.members[count].id == id));
        highest = is_member[id] ? fmaxf(highest, all.members[count++].position[1]) : highest;
    }
    assert_int_equal(count, all.count);
    assert_near(info_of(world, flock).box[4], highest, 1e-5);
    tw_world_destroy(world);
}

/* A checkpoint shares a sleeping flock's members, so later changes must not reach it. */
TEST(checkpoints_share_sleeping_flocks_and_keep_them_as_they_were) {
    tw_world* world = make_world(0);
    tw_flock_def def = calm_flock(5000, 20);
    def.cosmetic = 1;
    const tw_id flock = add_flock(world, &def);
    assert_ok(tw_flock_cull(world, NULL, 0));
    const tw_flock_member before = member_of(world, flock, 7);
    const uint64_t bytes = stats_of(world).bytes_in_use;
    for (uint32_t slot = 0; slot < 4; slot++) {
        assert_ok(tw_checkpoint_save(world, slot));
        run_steps(world, 1);
    }
    assert_true(stats_of(world).bytes_in_use - bytes < 5000 * 48);
    assert_ok(tw_flock_remove_members(world, flock, &before.id, 1));
    assert_ok(tw_flock_spawn_members(world, flock, 1, NULL));
    assert_ok(tw_checkpoint_restore(world, 2));
    const tw_flock_member after = member_of(world, flock, 7);
    assert_memory_equal(&before, &after, sizeof before);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_hunter_of_a_large_flock_frightens),
        cmocka_unit_test(many_threats_and_solids_act_alike_in_any_order),
        cmocka_unit_test(flocks_threats_and_attractors_are_found_where_they_are_now),
        cmocka_unit_test(members_far_from_the_middle_keep_their_speed_and_their_own_neighbors),
        cmocka_unit_test(members_come_and_go_by_id_as_in_a_plain_list),
        cmocka_unit_test(checkpoints_share_sleeping_flocks_and_keep_them_as_they_were),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
