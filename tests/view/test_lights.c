#include "fixture.h"

enum { LIGHTS = 32 };

/* By slot, and all 0 where none shines. */
static uint32_t read_lights(const tw_view* view, tw_light slots[LIGHTS]) {
    tw_light lights[LIGHTS];
    uint32_t count = 0;
    assert_ok(tw_view_read_lights(view, 0, LIGHTS, lights, sizeof lights[0], &count));
    memset(slots, 0, LIGHTS * sizeof *slots);
    for (uint32_t index = 0; index < count; index++) {
        slots[lights[index].slot] = lights[index];
    }
    return count;
}

static double distance_between(const double* a, const double* b) {
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

TEST(lights_never_pop_though_the_camera_jumps_and_the_world_rolls_back) {
    tw_world* world = make_field(160, 3);
    assert_ok(tw_checkpoint_save(world, 0));
    ignite_circle(world, 80, 80, 40);
    tw_view_def def = default_view();
    def.flicker = 0;
    tw_view* view = make_view(world, &def);
    tw_light before[LIGHTS] = {0};
    uint32_t most = 0;
    uint32_t count = 0;
    const float seconds = 1.0F / 30;
    for (int frame = 0; frame < 240; frame++) {
        run_steps(world, 2);
        if (frame == 200) {
            assert_ok(tw_checkpoint_restore(world, 0));
        }
        look_from(view, frame < 100 ? 40 + 0.3 * frame : 120, 2, 80, seconds);
        tw_light now[LIGHTS];
        count = read_lights(view, now);
        most = count > most ? count : most;
        for (int slot = 0; slot < LIGHTS; slot++) {
            assert_near(now[slot].intensity, before[slot].intensity, seconds / def.light_fade + 1e-5);
            if (now[slot].intensity > 0 && before[slot].intensity > 0) {
                assert_true(distance_between(now[slot].position, before[slot].position) <=
                            def.light_speed * seconds + 1e-4);
            }
        }
        memcpy(before, now, sizeof now);
    }
    assert_int_equal(most, LIGHTS);
    assert_int_equal(count, 0);
    tw_view_destroy(view);
    tw_world_destroy(world);
}

static tw_light settled_light(tw_view* view, double camera_x) {
    for (int frame = 0; frame < 60; frame++) {
        look_from(view, camera_x, 2, 20, 0.05F);
    }
    tw_light lights[LIGHTS];
    assert_int_equal(read_lights(view, lights), 1);
    return lights[0];
}

TEST(a_single_light_goes_to_the_hottest_place_near_the_camera) {
    tw_world* world = make_field(160, 60);
    ignite_circle(world, 20, 20, 1);
    ignite_circle(world, 44, 20, 3);
    ignite_circle(world, 140, 20, 3.5);
    tw_view_def def = default_view();
    def.max_lights = 1;
    def.flicker = 0;
    tw_view* view = make_view(world, &def);
    const tw_light between = settled_light(view, 32);
    assert_near(between.position[0], 44, 0.5);
    assert_near(between.position[2], 20, 0.5);
    assert_true(between.position[1] > 0.5);
    assert_near(settled_light(view, 130).position[0], 140, 0.5);
    const tw_light small = settled_light(view, 19);
    assert_near(small.position[0], 20, 0.5);
    assert_true(small.intensity < between.intensity && small.range < between.range);
    tw_view_destroy(view);
    tw_world_destroy(world);
}

TEST(a_light_glides_along_with_a_front) {
    tw_world* world = make_field(60, 2);
    paint_rect(world, "dirt", 0, 0, 60, 60);
    paint_rect(world, "fuel", 2, 19, 58, 21);
    ignite_circle(world, 3, 20, 1);
    tw_view_def def = default_view();
    def.max_lights = 1;
    def.flicker = 0;
    tw_view* view = make_view(world, &def);
    tw_light lights[LIGHTS];
    for (int frame = 0; frame < 300; frame++) {
        run_steps(world, 6);
        look_from(view, 20, 2, 25, 0.1F);
        read_lights(view, lights);
        assert_true(frame < 10 || lights[0].intensity > 0.05);
    }
    assert_near(lights[0].position[0], 33, 4);
    tw_view_destroy(view);
    tw_world_destroy(world);
}

TEST(flicker_stays_within_its_share) {
    tw_world* world = make_field(40, 60);
    ignite_circle(world, 20, 20, 2);
    tw_view_def def = default_view();
    def.flicker = 0;
    tw_view* view = make_view(world, &def);
    const double steady = settled_light(view, 20).intensity;
    def.flicker = 0.3F;
    assert_ok(tw_view_set_def(view, &def));
    double least = 1;
    double most = 0;
    for (int frame = 0; frame < 300; frame++) {
        tw_light lights[LIGHTS];
        look_from(view, 20, 2, 20, 0.016F);
        read_lights(view, lights);
        least = fmin(least, lights[0].intensity);
        most = fmax(most, lights[0].intensity);
    }
    assert_near(least / steady, 0.8, 0.101);
    assert_near(most / steady, 1.2, 0.101);
    tw_view_destroy(view);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lights_never_pop_though_the_camera_jumps_and_the_world_rolls_back),
        cmocka_unit_test(a_single_light_goes_to_the_hottest_place_near_the_camera),
        cmocka_unit_test(a_light_glides_along_with_a_front),
        cmocka_unit_test(flicker_stays_within_its_share),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
