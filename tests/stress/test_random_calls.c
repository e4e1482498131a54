/* Calls the whole API at random on a busy world. TW_SEEDS=FIRST,COUNT runs other seeds, and TW_TRACE=1 names each call.
 */
#include "stress/busy.h"
#include "stress/caller.h"

#include <stdio.h>

enum { CALLS = 1500, MOST_BYTES = 24 << 20 };

static uint64_t first_seed = 1;
static uint64_t seed_count = 4;

/* So that an extreme count is refused at once, and not simulated. */
static void* allocate_within_limit(uint64_t size, uint32_t alignment, void* user) {
    counting_allocator* allocator = user;
    if (allocator->live_bytes + (int64_t)size > MOST_BYTES) {
        allocator->refusals++;
        return NULL;
    }
    return hooks_with_allocator(allocator).allocate(size, alignment, user);
}

static caller begin(uint64_t seed, counting_allocator* allocator) {
    *allocator = (counting_allocator){.allowed = -1};
    tw_world_hooks hooks = hooks_with_allocator(allocator);
    hooks.allocate = allocate_within_limit;
    return (caller){.seed = seed, .world = make_busy_world(&hooks)};
}

static void end(caller* self, const counting_allocator* allocator) {
    drop_handles(self);
    tw_world_destroy(self->world);
    assert_int_equal(allocator->live_bytes, 0);
}

static const api_function* pick_function(caller* self) {
    const api_function* function = &api_functions[random_bits(&self->seed) % api_function_count];
    if (getenv("TW_TRACE")) {
        (void)fprintf(stderr, "%s\n", function->name);
    }
    return function;
}

static bool handles_history(const api_function* function) {
    const char* name = function->name;
    return strstr(name, "_journal_") || strstr(name, "_replay_") || strstr(name, "_checkpoint_");
}

static tw_result call_and_check(caller* self, const api_function* function, uint64_t seed) {
    const uint64_t before = hash_of(self->world);
    const tw_result result = call_at_random(self, function);
    if (result < 0 && result != TW_ERROR_DIVERGED && hash_of(self->world) != before) {
        fail_msg("seed %d: %s was refused with %d, but changed the world", (int)seed, function->name, result);
    }
    return result;
}

static void assert_snapshot_loads(const caller* self, const counting_allocator* allocator, const char* function) {
    if (allocator->live_bytes < MOST_BYTES / 8) {
        tw_world* copy = copy_by_snapshot(self->world);
        if (hash_of(copy) != hash_of(self->world)) {
            fail_msg("after %s, a snapshot has another hash", function);
        }
        tw_world_destroy(copy);
    }
}

TEST(a_refused_call_changes_nothing_and_nothing_leaks) {
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        counting_allocator allocator;
        caller self = begin(seed, &allocator);
        for (int turn = 0; turn < CALLS; turn++) {
            const api_function* function = pick_function(&self);
            call_and_check(&self, function, seed);
            if (turn % 8 == 0) {
                tw_world_step(self.world);
            }
            if (turn % 100 == 0) {
                tw_journal_stop(self.world);
                assert_snapshot_loads(&self, &allocator, function->name);
            }
        }
        end(&self, &allocator);
    }
}

static void assert_replay_agrees(tw_world* world, uint64_t seed) {
    uint64_t size = 0;
    assert_ok(tw_replay_save(world, NULL, 0, &size));
    void* replay = malloc(size);
    assert_ok(tw_replay_save(world, replay, size, NULL));
    tw_world* player = make_world(0);
    tw_result result = tw_replay_open(player, replay, size);
    tw_replay_info status = {0};
    while (result >= 0 && !status.is_finished) {
        result = tw_replay_step(player);
        tw_replay_get_info(player, &status, sizeof status);
    }
    if (result < 0) {
        tw_error error;
        tw_world_get_error(player, &error);
        fail_msg("seed %d: %s", (int)seed, error.message);
    }
    assert_int_equal(hash_of(player), hash_of(world));
    tw_world_destroy(player);
    free(replay);
}

TEST(random_calls_replay_and_roll_back_exactly) {
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        counting_allocator allocator;
        caller self = begin(seed + 1000000, &allocator);
        assert_ok(tw_replay_record(self.world, 1));
        /* Work that is put off for lack of memory is not repeated, so stop well short of the limit. */
        for (int turn = 0; turn < CALLS && allocator.live_bytes < MOST_BYTES / 6; turn++) {
            const api_function* function = pick_function(&self);
            if (turn % 8 == 0) {
                assert_ok(tw_world_step(self.world));
            }
            if (!handles_history(function)) {
                call_at_random(&self, function);
            }
            if (turn % 250 == 0 && allocator.live_bytes < MOST_BYTES / 6) {
                assert_saves_and_rolls_back(self.world, 3);
            }
        }
        assert_replay_agrees(self.world, seed);
        end(&self, &allocator);
    }
}

TEST(each_allocation_of_each_call_fails_in_turn) {
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        counting_allocator allocator;
        caller self = begin(seed + 2000000, &allocator);
        int refusals = 0;
        for (int turn = 0; turn < CALLS / 2; turn++) {
            const api_function* function = pick_function(&self);
            const uint64_t arguments_seed = self.seed;
            tw_result result = TW_ERROR_MEMORY;
            for (int64_t allowed = 0; result == TW_ERROR_MEMORY && allowed < 300; allowed++) {
                assert_ok(tw_world_trim(self.world));
                self.seed = arguments_seed;
                allocator.allowed = allowed;
                result = call_and_check(&self, function, seed);
                refusals += result == TW_ERROR_MEMORY;
            }
            allocator.allowed = turn % 5;
            tw_journal_stop(self.world);
            assert_true(turn % 4 != 0 || tw_world_step(self.world) >= 0);
            allocator.allowed = -1;
        }
        assert_true(refusals > 20);
        assert_snapshot_loads(&self, &allocator, "running out of memory");
        end(&self, &allocator);
    }
}

int main(void) {
    char* seeds = getenv("TW_SEEDS");
    if (seeds) {
        first_seed = strtoull(seeds, &seeds, 10);
        seed_count = *seeds ? strtoull(seeds + 1, NULL, 10) : 1;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_refused_call_changes_nothing_and_nothing_leaks),
        cmocka_unit_test(random_calls_replay_and_roll_back_exactly),
        cmocka_unit_test(each_allocation_of_each_call_fails_in_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
