/* Two hours of a world that burns and regrows. */
#include "stress/busy.h"

enum { MINUTES = 120 };

static uint64_t ignitions_of(const tw_world* world) {
    tw_fire_stats stats;
    assert_ok(tw_fire_get_stats(world, &stats, sizeof stats));
    return stats.ignitions;
}

TEST(memory_stays_level_and_allocation_stops) {
    tw_world* world = load_world(TW_SOURCE_DIR "/tests/stress/busy.yaml", "step_rate=10", NULL);
    tw_world_stats stats[MINUTES];
    for (int minute = 0; minute < MINUTES; minute++) {
        const uint64_t ignitions = ignitions_of(world);
        run_seconds(world, 60);
        stats[minute] = stats_of(world);
        assert_true(minute % 2 == 1 || ignitions_of(world) > ignitions);
    }
    /* A load refuses any number that is not finite. */
    assert_saves_and_rolls_back(world, 10);
    const tw_world_stats* middle = &stats[MINUTES / 2];
    const tw_world_stats* last = &stats[MINUTES - 1];
    print_message("%d allocations and %d KB after an hour, and %d and %d KB after two\n", (int)middle->allocations,
                  (int)((middle->bytes_in_use + middle->bytes_cached) >> 10), (int)last->allocations,
                  (int)((last->bytes_in_use + last->bytes_cached) >> 10));
    assert_true(last->bytes_in_use + last->bytes_cached < 1.1 * (double)(middle->bytes_in_use + middle->bytes_cached));
    /* A pool still grows when activity sets a new record. */
    assert_true(last->allocations - middle->allocations < 50);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(memory_stays_level_and_allocation_stops)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
