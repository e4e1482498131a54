/* Journals, timelines, snapshots, checkpoints and replays against making the same calls directly. */
#include "support/support.h"
#include "world/world.h"

static uint8_t bytes[1 << 18];
static uint64_t size;

static void paint_at(tw_world* world, double x, const char* material) {
    tw_shape shape;
    tw_shape_circle(&shape, sizeof shape, x, 10, 3);
    assert_ok(tw_ground_paint(world, &shape, tw_id_from_name(material)));
}

static void play(tw_world* world) {
    tw_obstacle_def def;
    tw_obstacle_def_init(&def, sizeof def);
    memcpy(def.name, "cart", 5);
    def.velocity[0] = 1;
    tw_id cart = 0;
    assert_ok(tw_obstacle_create(world, &def, &cart));
    run_steps(world, 5);
    paint_at(world, 10, "hay");
    assert_ok(tw_obstacle_move(world, cart, (double[]){1, 2, 3}, NULL));
    run_steps(world, 5);
    paint_at(world, 12, "oil");
}

static void take_and_stop(tw_world* world) {
    assert_ok(tw_journal_take(world, bytes, sizeof bytes, &size));
    assert_ok(tw_journal_stop(world));
}

TEST(a_journal_recorded_or_deferred_repeats_the_calls) {
    tw_world* direct = make_world(40);
    play(direct);
    for (uint32_t mode = TW_JOURNAL_RECORD; mode <= TW_JOURNAL_DEFER; mode++) {
        tw_world* writer = make_world(40);
        tw_world* reader = make_world(40);
        assert_ok(tw_journal_start(writer, mode));
        play(writer);
        take_and_stop(writer);
        assert_int_equal(hash_of(writer), hash_of(mode == TW_JOURNAL_DEFER ? reader : direct));
        assert_refused(reader, tw_journal_apply(reader, bytes, size - 1), TW_ERROR_DATA, "damaged at byte");
        assert_refused(reader, tw_timeline_add(reader, 1, bytes, size), TW_ERROR_ARGUMENT, "tw_world_step");
        assert_ok(tw_journal_apply(reader, bytes, size));
        assert_int_equal(hash_of(reader), hash_of(direct));
        tw_world_destroy(writer);
        tw_world_destroy(reader);
    }
    tw_world_destroy(direct);
}

TEST(a_timeline_applies_entries_by_time_and_then_in_order) {
    enum { ENTRIES = 200 };
    tw_world* world = make_world(0);
    float expected[60] = {0};
    uint64_t seed = 1;
    for (int i = 1; i <= ENTRIES; i++) {
        const uint32_t step = (uint32_t)(random_bits(&seed) % 60);
        const tw_param_value value = {.numbers = {i}, .count = 1};
        assert_ok(tw_journal_start(world, TW_JOURNAL_DEFER));
        assert_ok(tw_object_set_param(world, "wind", 0, "gust_size", &value));
        take_and_stop(world);
        assert_ok(tw_timeline_add(world, fmax(step - i % 2 * 0.9, 0) / 60, bytes, size));
        expected[step] = (float)i;
    }
    for (int step = 0; step < 60; step++) {
        tw_wind_def before;
        tw_wind_def after;
        assert_ok(tw_wind_get_def(world, &before, sizeof before));
        assert_saves_and_rolls_back(world, 1);
        assert_ok(tw_wind_get_def(world, &after, sizeof after));
        assert_near(after.gust_size, expected[step] > 0 ? expected[step] : before.gust_size, 0);
    }
    tw_world_destroy(world);
}

TEST(checkpoints_share_a_long_timeline_and_a_trim_frees_its_copy) {
    enum { ENTRIES = 20000, SLOTS = 8 };
    tw_world* world = make_world(0);
    assert_ok(tw_journal_start(world, TW_JOURNAL_DEFER));
    assert_ok(tw_object_set_param(world, "wind", 0, "gust", &(tw_param_value){.count = 1}));
    take_and_stop(world);
    for (uint32_t i = 0; i < ENTRIES; i++) {
        assert_ok(tw_timeline_add(world, i / 60.0, bytes, size));
    }
    run_steps(world, 1);
    const uint64_t bare = stats_of(world).bytes_in_use;
    uint64_t hashes[SLOTS];
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        assert_ok(tw_checkpoint_save(world, slot));
        hashes[slot] = hash_of(world);
        run_steps(world, 1);
    }
    /* One copy takes about 40 bytes an entry. */
    assert_in_range(stats_of(world).bytes_in_use - bare, 1, 80 * ENTRIES);
    for (uint32_t slot = SLOTS; slot-- > 0;) {
        assert_ok(tw_checkpoint_restore(world, slot));
        assert_int_equal(hash_of(world), hashes[slot]);
        assert_ok(tw_checkpoint_clear(world, slot));
    }
    assert_ok(tw_world_trim(world));
    assert_in_range(stats_of(world).bytes_in_use, 1, bare + 1000);
    assert_int_equal(hash_of(world), hashes[0]);
    tw_world_destroy(world);
}

TEST(a_snapshot_takes_no_memory_and_leaves_a_small_buffer_alone) {
    tw_world* world = make_world(100);
    play(world);
    const uint64_t allocations = stats_of(world).allocations;
    uint64_t needed = 0;
    assert_ok(tw_snapshot_save(world, NULL, 0, &needed));
    memset(bytes, 7, sizeof bytes);
    assert_int_equal(tw_snapshot_save(world, bytes, needed - 1, &size), TW_ERROR_LIMIT);
    assert_int_equal(size, needed);
    assert_memory_equal(bytes, bytes + needed, needed);
    assert_ok(tw_snapshot_save(world, bytes, sizeof bytes, &size));
    assert_int_equal(size, needed);
    assert_int_equal(bytes[needed], 7);
    assert_int_equal(stats_of(world).allocations, allocations);
    assert_ok(tw_snapshot_load(world, bytes, size));
    tw_world_destroy(world);
}

TEST(a_damaged_or_newer_snapshot_changes_nothing) {
    tw_world* world = make_world(40);
    play(world);
    assert_ok(tw_snapshot_save(world, bytes, sizeof bytes, &size));
    assert_int_equal(tw_snapshot_save(world, bytes, size - 1, NULL), TW_ERROR_LIMIT);
    run_steps(world, 1);
    for (uint64_t place = 12; place < size; place += 7) {
        bytes[place] ^= 4;
        assert_refused(world, tw_snapshot_load(world, bytes, size), TW_ERROR_DATA, "damaged");
        bytes[place] ^= 4;
    }
    assert_refused(world, tw_snapshot_load(world, bytes, size - 1), TW_ERROR_DATA, "cut short");
    assert_refused(world, tw_snapshot_load(world, "hello", 5), TW_ERROR_DATA, "not a snapshot");
    bytes[8]++;
    assert_refused(world, tw_snapshot_load(world, bytes, size), TW_ERROR_VERSION, "newer release");
    bytes[8]--;
    assert_ok(tw_snapshot_load(world, bytes, size));
    assert_int_equal(stats_of(world).step, 10);
    tw_world_destroy(world);
}

static tw_replay_info play_replay(tw_world* world, uint64_t meddle_at) {
    tw_replay_info status;
    assert_ok(tw_replay_open(world, bytes, size));
    do {
        if (stats_of(world).step == meddle_at) {
            paint_at(world, 30, "dirt");
        }
        const tw_result expected = stats_of(world).step == meddle_at ? TW_ERROR_DIVERGED : TW_OK;
        assert_int_equal(tw_replay_step(world), expected);
        assert_ok(tw_replay_get_info(world, &status, sizeof status));
    } while (!status.is_finished);
    return status;
}

TEST(a_replay_ends_as_the_recording_did_and_names_a_divergence) {
    tw_world* world = make_world(40);
    tw_world* player = make_world(0);
    run_steps(world, 3);
    assert_ok(tw_replay_record(world, 1));
    play(world);
    assert_ok(tw_replay_save(world, bytes, sizeof bytes, &size));
    tw_replay_info status = play_replay(player, 0);
    assert_int_equal(hash_of(player), hash_of(world));
    assert_true(status.first_step == 3 && status.last_step == 13 && status.hashes_checked == 10 && status.is_exact);
    status = play_replay(player, 6);
    assert_int_equal(status.diverged_step, 7);
    assert_string_equal(status.diverged_system, "space");
    tw_world_destroy(world);
    tw_world_destroy(player);
}

TEST(a_rollback_cuts_the_recording_back) {
    tw_world* world = make_world(40);
    tw_world* player = make_world(0);
    assert_ok(tw_replay_record(world, 2));
    run_steps(world, 2);
    assert_ok(tw_checkpoint_save(world, 0));
    paint_at(world, 30, "water");
    run_steps(world, 4);
    assert_ok(tw_checkpoint_save(world, 1));
    assert_ok(tw_checkpoint_restore(world, 0));
    play(world);
    assert_refused(world, tw_checkpoint_restore(world, 1), TW_ERROR_STATE, "not a moment of the replay");
    assert_refused(world, tw_checkpoint_restore(world, 2), TW_ERROR_NOT_FOUND, "slot 2 is empty");
    assert_ok(tw_replay_save(world, bytes, sizeof bytes, &size));
    assert_int_equal(play_replay(player, UINT64_MAX).last_step, 12);
    assert_int_equal(hash_of(player), hash_of(world));
    tw_world_destroy(world);
    tw_world_destroy(player);
}

static void assert_feels_one_at(const tw_world* world, tw_id flock, double x) {
    tw_flock_influence influence;
    uint32_t count = 0;
    assert_ok(tw_flock_read_influences(world, flock, NULL, 0, 1, &influence, sizeof influence, &count));
    assert_int_equal(count, 1);
    assert_near(influence.position[0], x, 0);
}

TEST(agents_act_on_a_flock_straight_after_a_load_or_a_rollback) {
    tw_world* world = make_world(0);
    tw_flock_def fish;
    tw_agent_def diver;
    tw_id flock = 0;
    tw_flock_def_init(&fish, sizeof fish);
    tw_agent_def_init(&diver, sizeof diver);
    diver.presence = TW_PRESENCE_THREAT;
    diver.position[0] = 4;
    assert_ok(tw_flock_create(world, &fish, &flock));
    assert_ok(tw_agent_create(world, &diver, NULL));
    run_steps(world, 1);
    assert_feels_one_at(world, flock, 4);
    assert_ok(tw_checkpoint_save(world, 0));
    assert_ok(tw_checkpoint_restore(world, 0));
    assert_feels_one_at(world, flock, 4);
    tw_world* copy = copy_by_snapshot(world);
    assert_feels_one_at(copy, flock, 4);
    tw_world_destroy(world);
    tw_world_destroy(copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_journal_recorded_or_deferred_repeats_the_calls),
        cmocka_unit_test(a_timeline_applies_entries_by_time_and_then_in_order),
        cmocka_unit_test(checkpoints_share_a_long_timeline_and_a_trim_frees_its_copy),
        cmocka_unit_test(a_snapshot_takes_no_memory_and_leaves_a_small_buffer_alone),
        cmocka_unit_test(a_damaged_or_newer_snapshot_changes_nothing),
        cmocka_unit_test(a_replay_ends_as_the_recording_did_and_names_a_divergence),
        cmocka_unit_test(a_rollback_cuts_the_recording_back),
        cmocka_unit_test(agents_act_on_a_flock_straight_after_a_load_or_a_rollback),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
