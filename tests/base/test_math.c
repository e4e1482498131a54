/* Our math against the C library's, and the statistics of our random numbers. */
#include "base/math/random.h"
#include "base/math/sort.h"
#include "support/support.h"

TEST(functions_match_the_c_library) {
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        const double angle = random_between(&seed, -1000, 1000);
        const double power = random_between(&seed, -30, 30);
        const double base = random_between(&seed, 1e-3, 100);
        assert_near(tw__sin(angle), sin(angle), 1e-11);
        assert_near(tw__cos(angle), cos(angle), 1e-11);
        assert_near(tw__atan2(power, angle), atan2(power, angle), 1e-11);
        assert_near(tw__exp(power) / exp(power), 1, 1e-11);
        assert_near(tw__log(base), log(base), 1e-11);
        assert_near(tw__pow(base, power / 10) / pow(base, power / 10), 1, 1e-10);
        assert_int_equal(tw__floor(angle), (int32_t)floor(angle));
    }
}

TEST(functions_stay_finite_at_the_edges) {
    assert_true(tw__atan2(0, 0) == 0);
    assert_true(tw__exp(-1e300) == 0);
    assert_true(isfinite(tw__exp(1e300)));
    assert_true(tw__pow(0, 1.2) == 0);
    assert_true(isfinite(tw__sin(1e300)));
    assert_true(tw__clampf(NAN, 1, 2) == 1);
}

TEST(draws_are_uniform_and_independent_of_their_neighbors) {
    enum { BINS = 64, DRAWS = 64000 };
    double counts[BINS] = {0};
    double product = 0;
    for (uint64_t id = 0; id < DRAWS; id++) {
        counts[tw__random_below(tw__random(7, 3, id, 1), BINS)]++;
        product += tw__random_signed(tw__random(7, 3, id, 1)) * tw__random_signed(tw__random(7, 4, id, 1));
    }
    double chi_squared = 0;
    for (int bin = 0; bin < BINS; bin++) {
        chi_squared += pow(counts[bin] - 1000, 2) / 1000;
    }
    assert_true(chi_squared > 30 && chi_squared < 110);
    assert_near(product / DRAWS, 0, 0.006);
}

TEST(noise_is_smooth_and_centered) {
    uint64_t seed = 2;
    double sum = 0;
    for (int i = 0; i < 20000; i++) {
        const double x = random_between(&seed, -500, 500);
        const double z = random_between(&seed, -500, 500);
        const float value = tw__noise(5, x, 0.3, z);
        assert_near(tw__noise(5, x + 0.001, 0.3, z), value, 0.006);
        assert_near(value, 0, 1.5);
        sum += value;
    }
    assert_near(sum / 20000, 0, 0.01);
}

static int compare_keys(const void* first, const void* second) {
    return (*(const uint64_t*)first > *(const uint64_t*)second) - (*(const uint64_t*)first < *(const uint64_t*)second);
}

TEST(sort_matches_qsort) {
    uint64_t seed = 3;
    uint64_t keys[700];
    uint64_t expected[700];
    for (uint32_t count = 0; count < 700; count += 7) {
        for (uint32_t i = 0; i < count; i++) {
            keys[i] = expected[i] = random_bits(&seed) >> count % 64;
        }
        tw__sort_keys(keys, count);
        qsort(expected, count, sizeof *expected, compare_keys);
        assert_memory_equal(keys, expected, count * sizeof *keys);
    }
    assert_true(tw__float_order(-2) < tw__float_order(-1) && tw__float_order(-1) < tw__float_order(0.5F));
}

TEST(any_flipped_bit_changes_a_hash) {
    uint8_t bytes[100] = {0};
    const uint64_t plain = tw__hash_bytes(0, bytes, sizeof bytes);
    for (size_t bit = 0; bit < 8 * sizeof bytes; bit++) {
        bytes[bit / 8] = (uint8_t)(1 << bit % 8);
        assert_int_not_equal(tw__hash_bytes(0, bytes, sizeof bytes), plain);
        bytes[bit / 8] = 0;
    }
    assert_int_not_equal(tw__hash_bytes(0, bytes, 99), plain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_match_the_c_library),
        cmocka_unit_test(functions_stay_finite_at_the_edges),
        cmocka_unit_test(draws_are_uniform_and_independent_of_their_neighbors),
        cmocka_unit_test(noise_is_smooth_and_centered),
        cmocka_unit_test(sort_matches_qsort),
        cmocka_unit_test(any_flipped_bit_changes_a_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
