/* What every test needs: cmocka, small worlds, and checks that hold for any system. */
#ifndef TW_TESTS_SUPPORT_H
#define TW_TESTS_SUPPORT_H

#include <tinderwild/tinderwild.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* Declares a test, for cmocka_unit_test. */
#define TEST(name) static void name(__attribute__((unused)) void** state)

#define assert_ok(call) assert_int_equal((call), TW_OK)
#define assert_near(value, expected, tolerance) check_near(value, expected, tolerance, #value, __FILE__, __LINE__)

/* The call must fail with this result, leave the hash alone, and have `words` in its message. */
#define assert_refused(world, call, result, words)     \
    do {                                               \
        const uint64_t hash_before = hash_of(world);   \
        assert_int_equal((call), (result));            \
        assert_message_has(world, words);              \
        assert_int_equal(hash_of(world), hash_before); \
    } while (0)

void check_near(double value, double expected, double tolerance, const char* text, const char* file, int line);
void assert_message_has(const tw_world* world, const char* words);

/* The hooks, which may be null, with a log that keeps expected errors off standard error unless they have one. */
tw_world_hooks with_a_log(const tw_world_hooks* hooks);

/* A world with a square of ground from the origin, or none for a size of 0. `hooks` may be null. */
tw_world* make_world(double size);
tw_world* make_world_with(double size, uint64_t seed, uint32_t step_rate, const tw_world_hooks* hooks);

void run_steps(tw_world* world, uint32_t count);
void run_seconds(tw_world* world, double seconds);
uint64_t hash_of(tw_world* world);

/* Fails if a paged array has changed without a touch. hash_of and assert_saves_and_rolls_back check this too. */
void assert_no_missed_touch(tw_world* world);

tw_world_stats stats_of(const tw_world* world);

/* A new world loaded from a snapshot of this one. */
tw_world* copy_by_snapshot(tw_world* world);

/* Steps the world on, and checks that a snapshot and a rollback from before both reach the same hash. */
void assert_saves_and_rolls_back(tw_world* world, uint32_t steps);

/* Seeded numbers for property tests. */
uint64_t random_bits(uint64_t* seed);
double random_between(uint64_t* seed, double low, double high);

/* An allocator that counts, and refuses once `allowed` has run down to 0. Below 0 it never refuses. */
typedef struct counting_allocator {
    int64_t allowed;
    int64_t live_bytes;
    int64_t refusals;
} counting_allocator;

tw_world_hooks hooks_with_allocator(counting_allocator* allocator);

#endif
