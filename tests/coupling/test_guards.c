/* The scene of 600 guards: its rays are few and even, and its results are fresh. */
#include "scenes.h"

enum { GUARDS = 600 };

static tw_sight_line lines[GUARDS + 1];

/* Ages are counted here, from the steps in which each guard was seen to cast. Returns how many see the intruder. */
static uint32_t check_lines(const tw_world* world, uint32_t step, uint32_t last_casts[GUARDS]) {
    uint32_t count = 0;
    uint32_t casts = 0;
    uint32_t seeing = 0;
    assert_ok(tw_sight_read_lines(world, 0, GUARDS + 1, lines, sizeof lines[0], &count));
    assert_int_equal(count, GUARDS);
    for (uint32_t i = 0; i < GUARDS; i++) {
        last_casts[i] = lines[i].was_cast ? step : last_casts[i];
        casts += lines[i].was_cast;
        seeing += lines[i].sight == TW_SIGHT_VISIBLE;
        assert_true(step - last_casts[i] < 6);
        assert_true(lines[i].sight != TW_SIGHT_UNKNOWN || step < 5);
    }
    assert_int_equal(casts, agent_stats(world).rays_last_step);
    return seeing;
}

TEST(steps_cast_about_a_hundred_rays_and_no_result_outlives_its_interval) {
    const char* const seeds[] = {"seed=1", "seed=2", "seed=3"};
    for (int i = 0; i < 3; i++) {
        uint32_t steps = 0;
        uint32_t last_casts[GUARDS] = {0};
        double seeing = 0;
        tw_world* world = load_shipped_scene(TW_SOURCE_DIR "/scenes/guards.yaml", seeds[i], &steps);
        const tw_id intruder = tw_id_from_name("intruder");
        double walked = 0;
        for (uint32_t step = 0; step < steps; step++) {
            run_steps(world, 1);
            seeing += check_lines(world, step, last_casts);
            assert_true(agent_stats(world).oldest_result < 0.1);
            walked += hypotf(agent_state(world, intruder).velocity[0], agent_state(world, intruder).velocity[2]) / 60;
        }
        assert_true(agent_stats(world).rays >= 95ULL * steps);
        assert_true(agent_stats(world).most_rays_in_step <= 110);
        assert_near(seeing / steps / GUARDS, 0.5, 0.35);
        assert_true(walked > 40);
        assert_saves_and_rolls_back(world, 30);
        tw_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_cast_about_a_hundred_rays_and_no_result_outlives_its_interval),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
