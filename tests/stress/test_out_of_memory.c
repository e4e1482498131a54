/* Fails each allocation in turn, in steps and in every way of saving and loading. */
#include "stress/busy.h"

static counting_allocator allocator;
static uint8_t bytes[1 << 21];
static uint64_t size;

static tw_world* begin(void) {
    allocator = (counting_allocator){.allowed = -1};
    const tw_world_hooks hooks = hooks_with_allocator(&allocator);
    return load_busy_world(&hooks);
}

static void end(tw_world* world) {
    tw_world_destroy(world);
    assert_int_equal(allocator.live_bytes, 0);
}

TEST(a_step_puts_work_off_and_the_world_goes_on) {
    tw_world* world = begin();
    assert_ok(tw_snapshot_save(world, bytes, sizeof bytes, &size));
    for (int64_t allowed = 0; allowed == 0 || allocator.refusals > 0; allowed++) {
        assert_ok(tw_snapshot_load(world, bytes, size));
        assert_ok(tw_world_trim(world));
        allocator.allowed = allowed;
        allocator.refusals = 0;
        for (int step = 0; step < 120 && allocator.refusals == 0; step++) {
            assert_true(tw_world_step(world) >= 0);
        }
        assert_true(tw_world_step(world) >= 0);
        allocator.allowed = -1;
        run_steps(world, 2);
        assert_saves_and_rolls_back(world, 2);
    }
    end(world);
}

static tw_result save_or_load(tw_world* world, int which) {
    switch (which) {
    case 0:
        return tw_snapshot_save(world, bytes, sizeof bytes, &size);
    case 1:
        return tw_snapshot_load(world, bytes, size);
    case 2:
        return tw_checkpoint_save(world, 3);
    case 3:
        return tw_checkpoint_restore(world, 3);
    case 4:
        return tw_replay_record(world, 1);
    default:
        assert_ok(tw_replay_save(world, bytes, sizeof bytes, &size));
        return tw_replay_open(world, bytes, size);
    }
}

TEST(a_save_or_a_load_is_all_or_nothing) {
    tw_world* world = begin();
    run_seconds(world, 2);
    for (int which = 0; which < 6; which++) {
        run_steps(world, 1);
        const uint64_t before = hash_of(world);
        tw_result result = TW_ERROR_MEMORY;
        for (int64_t allowed = 0; result == TW_ERROR_MEMORY; allowed++) {
            assert_int_equal(hash_of(world), before);
            assert_ok(tw_world_trim(world));
            allocator.allowed = allowed;
            result = save_or_load(world, which);
            allocator.allowed = -1;
        }
        assert_ok(result);
    }
    assert_true(allocator.refusals > 100);
    end(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_puts_work_off_and_the_world_goes_on),
        cmocka_unit_test(a_save_or_a_load_is_all_or_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
