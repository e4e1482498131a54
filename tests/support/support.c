#include "support/support.h"

#include "base/state.h"

void check_near(double value, double expected, double tolerance, const char* text, const char* file, int line) {
    if (!(fabs(value - expected) <= tolerance)) {
        print_error("%s is %.9g, not within %.3g of %.9g\n", text, value, tolerance, expected);
        _fail(file, line);
    }
}

void assert_message_has(const tw_world* world, const char* words) {
    tw_error error;
    assert_ok(tw_world_get_error(world, &error));
    if (!strstr(error.message, words)) {
        fail_msg("the message '%s' lacks '%s'", error.message, words);
    }
}

static void ignore_message(uint32_t level, const char* message, void* user) {
    (void)level;
    (void)message;
    (void)user;
}

tw_world_hooks with_a_log(const tw_world_hooks* hooks) {
    tw_world_hooks whole;
    tw_world_hooks_init(&whole, sizeof whole);
    whole = hooks ? *hooks : whole;
    whole.log = whole.log ? whole.log : ignore_message;
    return whole;
}

tw_world* make_world_with(double size, uint64_t seed, uint32_t step_rate, const tw_world_hooks* hooks) {
    tw_world_def def;
    assert_ok(tw_world_def_init(&def, sizeof def));
    def.size[0] = size;
    def.size[1] = size;
    def.seed = seed;
    def.step_rate = step_rate;
    tw_world* world = NULL;
    tw_error error = {{0}};
    const tw_world_hooks whole = with_a_log(hooks);
    if (tw_world_create(&def, &whole, &world, &error) != TW_OK) {
        fail_msg("%s", error.message);
    }
    return world;
}

tw_world* make_world(double size) {
    return make_world_with(size, 1, 60, NULL);
}

void run_steps(tw_world* world, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        assert_ok(tw_world_step(world));
    }
}

void run_seconds(tw_world* world, double seconds) {
    tw_world_def def;
    assert_ok(tw_world_get_def(world, &def, sizeof def));
    run_steps(world, (uint32_t)lround(seconds * def.step_rate));
}

void assert_no_missed_touch(tw_world* world) {
    if (tw__state_check_pages(world) != TW_OK) {
        tw_error error;
        tw_world_get_error(world, &error);
        fail_msg("%s", error.message);
    }
}

uint64_t hash_of(tw_world* world) {
    assert_no_missed_touch(world);
    uint64_t hash = 0;
    assert_ok(tw_world_hash(world, &hash));
    return hash;
}

tw_world_stats stats_of(const tw_world* world) {
    tw_world_stats stats;
    assert_ok(tw_world_get_stats(world, &stats, sizeof stats));
    return stats;
}

tw_world* copy_by_snapshot(tw_world* world) {
    uint64_t size = 0;
    assert_ok(tw_snapshot_save(world, NULL, 0, &size));
    void* bytes = malloc(size);
    assert_ok(tw_snapshot_save(world, bytes, size, &size));
    tw_world* copy = make_world(0);
    const tw_result result = tw_snapshot_load(copy, bytes, size);
    free(bytes);
    if (result != TW_OK) {
        tw_error error;
        tw_world_get_error(copy, &error);
        fail_msg("%s", error.message);
    }
    return copy;
}

static void assert_same_systems(tw_world* world, const tw_system_hash* expected, const char* how) {
    tw_system_hash hashes[32];
    uint32_t count = 0;
    assert_no_missed_touch(world);
    assert_ok(tw_world_read_hashes(world, 0, 32, hashes, sizeof hashes[0], &count));
    for (uint32_t i = 0; i < count; i++) {
        if (hashes[i].hash != expected[i].hash) {
            fail_msg("%s differs after %s", hashes[i].name, how);
        }
    }
}

void assert_saves_and_rolls_back(tw_world* world, uint32_t steps) {
    const uint32_t slot = TW_MAX_CHECKPOINTS - 1;
    tw_system_hash before[32];
    tw_system_hash after[32];
    assert_no_missed_touch(world);
    assert_ok(tw_world_read_hashes(world, 0, 32, before, sizeof before[0], NULL));
    tw_world* copy = copy_by_snapshot(world);
    assert_ok(tw_checkpoint_save(world, slot));
    run_steps(world, steps);
    assert_no_missed_touch(world);
    assert_ok(tw_world_read_hashes(world, 0, 32, after, sizeof after[0], NULL));

    assert_same_systems(copy, before, "loading a snapshot");
    run_steps(copy, steps);
    assert_same_systems(copy, after, "stepping on from a snapshot");
    tw_world_destroy(copy);

    assert_ok(tw_checkpoint_restore(world, slot));
    assert_same_systems(world, before, "a rollback");
    run_steps(world, steps);
    assert_same_systems(world, after, "stepping on from a rollback");
    assert_ok(tw_checkpoint_clear(world, slot));
}

uint64_t random_bits(uint64_t* seed) {
    *seed = *seed * 6364136223846793005ULL + 1442695040888963407ULL;
    const uint64_t bits = (*seed ^ *seed >> 32) * 0xD6E8FEB86659FD93ULL;
    return bits ^ bits >> 32;
}

double random_between(uint64_t* seed, double low, double high) {
    return low + (high - low) * (double)(random_bits(seed) >> 11) / 9007199254740992.0;
}

static void* allocate_counted(uint64_t size, uint32_t alignment, void* user) {
    counting_allocator* allocator = user;
    if (allocator->allowed == 0) {
        allocator->refusals++;
        return NULL;
    }
    void* block = aligned_alloc(alignment, size);
    allocator->allowed--;
    allocator->live_bytes += block ? (int64_t)size : 0;
    return block;
}

static void free_counted(void* memory, uint64_t size, void* user) {
    ((counting_allocator*)user)->live_bytes -= (int64_t)size;
    free(memory);
}

tw_world_hooks hooks_with_allocator(counting_allocator* allocator) {
    tw_world_hooks hooks;
    assert_ok(tw_world_hooks_init(&hooks, sizeof hooks));
    hooks.allocate = allocate_counted;
    hooks.free = free_counted;
    hooks.memory_user = allocator;
    return hooks;
}
