/* One hash at every width and thread count, snapshots, journals, extreme values, and running out of memory. */
#include "base/serial/envelope.h"
#include "flocking.h"

static float dunes(float x, float z) {
    return (float)((int)x % 16 + (int)z % 24) / 4 - 5;
}

static void add_loop(tw_world* world, tw_id flock) {
    tw_route_def def;
    tw_id route = 0;
    assert_ok(tw_route_def_init(&def, sizeof def));
    def.flock = flock;
    assert_ok(tw_route_create(world, &def, &route));
    assert_ok(tw_route_set_points(world, route, (double[]){31, 4, 30, 20, 4, 35, 40, 8, 45}, 3));
}

/* Every feature at once, with about `size` members in each of five flocks. */
static void fill_world(tw_world* world, uint32_t size) {
    shape_terrain(world, dunes);
    flood(world, 3);
    paint_rect(world, add_material(world, false, 6), 24, 20, 25, 40);
    for (uint32_t kind = 0; kind < 3; kind++) {
        tw_obstacle_def def;
        assert_ok(tw_obstacle_def_init(&def, sizeof def));
        def.kind = kind;
        memcpy(def.position, (double[]){28 + 3.0 * kind, 2, 30}, sizeof def.position);
        def.half_size[0] = def.half_size[1] = def.half_size[2] = def.rotation[1] = def.velocity[2] = 1;
        assert_ok(tw_obstacle_create(world, &def, NULL));
    }
    add_threat(world, 30, 2, 27, 4);
    tw_attractor_def attractor;
    assert_ok(tw_attractor_def_init(&attractor, sizeof attractor));
    memcpy(attractor.position, (double[]){35, 2, 35}, sizeof attractor.position);
    assert_ok(tw_attractor_create(world, &attractor, NULL));
    for (uint32_t i = 0; i < 5; i++) {
        tw_flock_def def = flock_of(i % 4, i == 4 ? 3 : size + i);
        memcpy(def.home, (double[]){30, 2, 30}, sizeof def.home);
        memcpy(def.bounds, (double[]){15, -10, 15, 50, 20, 50}, sizeof def.bounds);
        def.vortex_radius = i == 1 ? 5 : 0;
        def.field_of_view = i == 2 ? 4 : def.field_of_view;
        def.max_candidates = i == 0 ? 40 : def.max_candidates;
        def.hunt_radius = i == 4 ? 3 : 0;
        const tw_id flock = add_flock(world, &def);
        if (i >= 3) {
            add_loop(world, flock);
        }
    }
}

/* 0 if this CPU lacks the width. */
static uint64_t hash_with(uint32_t simd, uint32_t threads, uint32_t large_count, uint32_t steps) {
    tw_world_hooks hooks;
    tw_world* world = NULL;
    assert_ok(tw_world_hooks_init(&hooks, sizeof hooks));
    hooks.simd = simd;
    hooks.thread_count = threads;
    if (tw_world_create(NULL, &hooks, &world, NULL) == TW_ERROR_UNSUPPORTED) {
        return 0;
    }
    tw_world_destroy(world);
    world = make_world_with(64, 5, 30, &hooks);
    fill_world(world, 300);
    tw_flock_def def = flock_of(TW_FLOCK_FREE, large_count);
    def.home[1] = 100;
    def.spawn_radius = 12;
    add_flock(world, &def);
    def.count = large_count / 2; /* and one so scattered that its sort takes several passes */
    def.spawn_radius = 9000;
    add_flock(world, &def);
    run_steps(world, steps);
    const uint64_t hash = hash_of(world);
    tw_world_destroy(world);
    return hash;
}

TEST(every_width_gives_one_hash) {
    const uint64_t scalar = hash_with(TW_SIMD_SCALAR, 1, 501, 90);
    for (uint32_t simd = TW_SIMD_SSE2; tw_simd_name(simd); simd++) {
        const uint64_t hash = hash_with(simd, 1, 501, 90);
        assert_true(hash == 0 || hash == scalar);
    }
}

TEST(every_thread_count_gives_one_hash) {
    const uint64_t serial = hash_with(TW_SIMD_AUTO, 1, 20001, 12);
    assert_int_equal(hash_with(TW_SIMD_AUTO, 2, 20001, 12), serial);
    assert_int_equal(hash_with(TW_SIMD_AUTO, 5, 20001, 12), serial);
}

TEST(snapshots_and_rollbacks_go_on_exactly) {
    tw_world* world = make_world_with(64, 5, 30, NULL);
    fill_world(world, 200);
    for (int round = 0; round < 4; round++) {
        assert_saves_and_rolls_back(world, 25);
    }
    tw_world_destroy(world);
}

TEST(a_journal_repeats_every_call) {
    tw_world* world = make_world(64);
    assert_ok(tw_journal_start(world, TW_JOURNAL_RECORD));
    fill_world(world, 20);
    tw_id flock = 0;
    uint8_t pose[1024];
    uint64_t size = 0;
    assert_int_equal(tw_object_list(world, "flock", 3, 1, &flock, NULL), TW_PARTIAL);
    assert_ok(tw_flock_save_pose(world, flock, pose, sizeof pose, &size));
    run_steps(world, 5);
    assert_ok(tw_flock_load_pose(world, flock, pose, size, (double[]){35, 0, 35}, 1));
    assert_ok(tw_flock_spawn_members(world, flock, 9, NULL));
    add_member(world, flock, (float[]){33, 0, 33}, NULL);
    assert_ok(tw_flock_remove_members(world, flock, (tw_id[]){2, 4}, 2));
    assert_ok(tw_flock_move_home(world, flock, (double[]){20, 0, 20}));
    tw_id route = 0;
    assert_ok(tw_flock_list_routes(world, flock, 0, 1, &route, NULL));
    assert_ok(tw_route_assign(world, route, (tw_id[]){1}, 1));
    run_steps(world, 5);
    static uint8_t journal[1 << 16];
    assert_ok(tw_journal_take(world, journal, sizeof journal, &size));
    tw_world* peer = make_world(64);
    assert_ok(tw_journal_apply(peer, journal, size));
    assert_int_equal(hash_of(peer), hash_of(world));
    tw_world_destroy(peer);
    tw_world_destroy(world);
}

TEST(nothing_in_the_hash_depends_on_a_cosmetic_flock) {
    uint64_t hashes[2];
    for (int has_cosmetic = 0; has_cosmetic < 2; has_cosmetic++) {
        tw_world* world = make_world(64);
        if (has_cosmetic) {
            tw_flock_def def = flock_of(TW_FLOCK_BIRD, 30);
            memcpy(def.home, (double[]){30, 2, 30}, sizeof def.home);
            def.cosmetic = 1;
            def.hunt_radius = 20;
            add_loop(world, add_flock(world, &def));
        }
        fill_world(world, 50);
        run_steps(world, 30);
        hashes[has_cosmetic] = hash_of(world);
        tw_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

/* The flocks that come after one that has gone take other places in the pool. */
TEST(nor_on_the_places_that_cosmetic_flocks_leave_free) {
    uint64_t hashes[2];
    for (int has_cosmetic = 0; has_cosmetic < 2; has_cosmetic++) {
        tw_world* world = make_world(0);
        tw_flock_def def = flock_of(TW_FLOCK_FREE, 40);
        def.cosmetic = 1;
        const tw_id cosmetic = has_cosmetic ? add_flock(world, &def) : 0;
        def.cosmetic = 0;
        def.hunt_radius = 6;
        for (int i = 0; i < 4; i++) {
            if (i == 3 && has_cosmetic) {
                assert_ok(tw_flock_destroy(world, cosmetic));
            }
            add_flock(world, &def);
        }
        run_steps(world, 10);
        hashes[has_cosmetic] = hash_of(world);
        tw_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void assert_members_are_sound(const tw_world* world) {
    tw_id flocks[8];
    uint32_t count = 0;
    assert_ok(tw_object_list(world, "flock", 0, 8, flocks, &count));
    for (uint32_t k = 0; k < count; k++) {
        const school all = read_school(world, flocks[k], 0);
        for (const tw_flock_member* one = all.members; one < all.members + all.count; one++) {
            assert_true(length_of(one->position) < 1e6 && one->speed >= 0 && one->fear >= 0 && one->fear <= 1);
            assert_near(length_of(one->heading), 1, 0.011);
            assert_true(one->route_flags <= (TW_MEMBER_UNDER_WAY | TW_MEMBER_RETURNING | TW_MEMBER_ASSIGNED));
        }
    }
}

static void set_an_extreme(tw_world* world, const char* table, uint64_t* seed) {
    tw_param_info params[64];
    tw_id objects[8];
    uint32_t param_count = 0;
    uint32_t object_count = 0;
    assert_ok(tw_param_list(table, 0, 64, params, sizeof *params, &param_count));
    assert_ok(tw_object_list(world, table, 0, 8, objects, &object_count));
    const tw_param_info* param = &params[random_bits(seed) % param_count];
    tw_param_value value = {.count = param->count};
    for (uint32_t i = 0; i < value.count; i++) {
        value.numbers[i] = random_bits(seed) % 2 ? param->minimum : param->maximum;
    }
    if (object_count > 0 && strcmp(param->name, "count") != 0) {
        tw_object_set_param(world, table, objects[random_bits(seed) % object_count], param->name, &value);
    }
}

TEST(members_stay_sound_with_parameters_at_their_limits) {
    static const char* const tables[] = {"flock", "flock",  "flock",     "flock",
                                         "flock", "threat", "attractor", "obstacle"};
    const uint32_t step_rates[] = {1, 60, 1000};
    uint64_t seed = 8;
    for (int round = 0; round < 12; round++) {
        tw_world* world = make_world_with(64, round, step_rates[round % 3], NULL);
        fill_world(world, 10);
        for (int change = 0; change < 600; change++) {
            set_an_extreme(world, tables[change % 8], &seed);
            if (change % 6 == 0) {
                run_steps(world, 1);
                assert_members_are_sound(world);
            }
        }
        assert_saves_and_rolls_back(world, 2);
        tw_world_destroy(world);
    }
}

TEST(a_snapshot_damaged_past_its_checksum_is_refused_or_steps_soundly) {
    tw_world* world = make_world(0);
    const tw_flock_def def = flock_of(TW_FLOCK_BIRD, 9);
    add_loop(world, add_flock(world, &def));
    add_threat(world, 0, 0, 0, 9);
    run_steps(world, 3);
    static uint8_t whole[1 << 15];
    static uint8_t damaged[1 << 15];
    uint64_t size = 0;
    assert_ok(tw_snapshot_save(world, whole, sizeof whole, &size));
    tw__blob_kind kind = {"", "snapshot"};
    memcpy(kind.magic, whole, 8);
    uint32_t refused = 0;
    for (uint32_t at = sizeof(tw__envelope) + 3; at < size; at += 2) {
        memcpy(damaged, whole, size);
        damaged[at] ^= at % 3 ? 0x7F : 0x80;
        tw__envelope_seal(&kind, damaged, size);
        if (tw_snapshot_load(world, damaged, size) < 0) {
            refused++;
            continue;
        }
        run_steps(world, 2);
        assert_members_are_sound(world);
    }
    assert_true(refused > 100);
    tw_world_destroy(world);
}

/* Makes each call until one fails, which must then have changed nothing. */
static void use_flocks_until_refused(tw_world* world) {
    tw_flock_def def = flock_of(TW_FLOCK_FISH, 40);
    tw_route_def route;
    assert_ok(tw_route_def_init(&route, sizeof route));
    tw_id route_id = 0;
    for (int call = 0; call < 9; call++) {
        const uint64_t hash = hash_of(world);
        def.count = call == 6 ? 5 : def.count;
        const tw_result result = call == 0   ? tw_flock_create(world, &def, &route.flock)
                                 : call == 1 ? tw_route_create(world, &route, &route_id)
                                 : call == 2 ? tw_route_set_points(world, route_id, (double[]){9, 0, 0}, 1)
                                 : call == 4 ? tw_flock_spawn_members(world, route.flock, 300, NULL)
                                 : call == 5 ? tw_flock_remove_members(world, route.flock, (tw_id[]){3}, 1)
                                 : call == 6 ? tw_flock_set_def(world, route.flock, &def)
                                 : call == 7 ? tw_checkpoint_save(world, 0)
                                 : call == 8 ? tw_checkpoint_restore(world, 0)
                                             : tw_world_step(world);
        if (result < 0) {
            assert_true(result == TW_ERROR_MEMORY && hash_of(world) == hash);
            return;
        }
    }
}

TEST(running_out_of_memory_anywhere_changes_nothing_and_leaks_nothing) {
    bool was_refused = true;
    for (int64_t allowed = 0; was_refused; allowed++) {
        counting_allocator allocator = {.allowed = -1};
        const tw_world_hooks hooks = hooks_with_allocator(&allocator);
        tw_world* world = make_world_with(0, 1, 60, &hooks);
        add_threat(world, 0, 0, 0, 5);
        add_sphere(world, 1, 0, 0, 1);
        allocator.allowed = allowed;
        use_flocks_until_refused(world);
        was_refused = allocator.refusals > 0;
        allocator.allowed = -1;
        run_steps(world, 2);
        assert_members_are_sound(world);
        tw_world_destroy(world);
        assert_int_equal(allocator.live_bytes, 0);
    }
}

TEST(a_steady_world_stops_allocating) {
    tw_world* world = make_world(64);
    fill_world(world, 100);
    run_steps(world, 10);
    const uint64_t allocations = stats_of(world).allocations;
    run_steps(world, 200);
    assert_int_equal(stats_of(world).allocations, allocations);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_width_gives_one_hash),
        cmocka_unit_test(every_thread_count_gives_one_hash),
        cmocka_unit_test(snapshots_and_rollbacks_go_on_exactly),
        cmocka_unit_test(a_journal_repeats_every_call),
        cmocka_unit_test(nothing_in_the_hash_depends_on_a_cosmetic_flock),
        cmocka_unit_test(nor_on_the_places_that_cosmetic_flocks_leave_free),
        cmocka_unit_test(members_stay_sound_with_parameters_at_their_limits),
        cmocka_unit_test(a_snapshot_damaged_past_its_checksum_is_refused_or_steps_soundly),
        cmocka_unit_test(running_out_of_memory_anywhere_changes_nothing_and_leaks_nothing),
        cmocka_unit_test(a_steady_world_stops_allocating),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
