/* The includes in shaders/, judged by what they compute on a device. */
#include "probe.h"
#include "support/support.h"

enum { PHASES = 64 };

static probe run_one(probe input) {
    run_probes(GLSL, &input, 1);
    return input;
}

/* How one point of a model moves through a beat. */
typedef struct swing {
    float reach;      /* the farthest that it strays */
    float peak_phase; /* at which it is farthest toward +x */
} swing;

static swing swing_of(uint32_t function, vec3s point, const float* weights) {
    probe probes[PHASES];
    for (uint32_t index = 0; index < PHASES; index++) {
        probes[index] =
            (probe){.function = function, .position = point, .normal = xyz(0, 1, 0), .phase = (float)index / PHASES};
        memcpy(probes[index].weights, weights, sizeof probes->weights);
    }
    run_probes(GLSL, probes, PHASES);
    swing result = {0};
    const probe* peak = probes;
    for (const probe* moved = probes; moved < probes + PHASES; moved++) {
        result.reach = fmaxf(result.reach, glms_vec3_distance(moved->position, point));
        peak = moved->position.x > peak->position.x ? moved : peak;
    }
    result.peak_phase = peak->phase;
    return result;
}

static float reach_at(uint32_t function, float z, const float* weights) {
    return swing_of(function, xyz(0, 0.1f, z), weights).reach;
}

TEST(the_tail_moves_more_than_the_head) {
    const float none[4] = {0};
    assert_true(reach_at(PROBE_FISH, -0.5f, none) > 3 * reach_at(PROBE_FISH, 0.5f, none));
    assert_true(reach_at(PROBE_FISH, -0.5f, none) > 0.1f);
}

TEST(each_weight_has_its_own_motion) {
    const float none[4] = {0};
    const float sway[4] = {0.1f, 0, 0, 0};
    const float yaw[4] = {0, 0.2f, 0, 0};
    const float wave[4] = {0, 0, 0.1f, 0};
    const float twist[4] = {0, 0, 0, 0.5f};
    float wave_before = -1;
    float twist_before = -1;
    for (int tenth = 5; tenth >= -5; tenth--) {
        const float z = (float)tenth / 10;
        assert_near(reach_at(PROBE_SWIM, z, none), 0, 1e-6);
        assert_near(reach_at(PROBE_SWIM, z, sway), 0.1, 1e-3);
        assert_near(reach_at(PROBE_SWIM, z, yaw), 0.2 * fabsf(z), 1e-3);
        assert_true(reach_at(PROBE_SWIM, z, wave) > wave_before);
        assert_true(reach_at(PROBE_SWIM, z, twist) > twist_before);
        wave_before = reach_at(PROBE_SWIM, z, wave);
        twist_before = reach_at(PROBE_SWIM, z, twist);
    }
    assert_near(wave_before, 0.1, 1e-3);
    assert_near(twist_before, 0.1 * 2 * sin(0.25), 1e-3);
    assert_near(swing_of(PROBE_SWIM, xyz(0, 0, -0.5f), twist).reach, 0, 1e-6);
}

TEST(the_wave_travels_toward_the_tail) {
    const float wave[4] = {0, 0, 0.1f, 0};
    const float ahead = swing_of(PROBE_SWIM, xyz(0, 0, 0.25f), wave).peak_phase;
    const float behind = swing_of(PROBE_SWIM, xyz(0, 0, 0), wave).peak_phase;
    assert_near(behind - ahead, 0.8 * 0.25, 1.5 / PHASES);
}

static tw_id add_lone_fish(tw_world* world, float speed) {
    tw_flock_def def;
    tw_id flock = 0;
    assert_ok(tw_flock_def_init(&def, sizeof def));
    def.count = 1;
    def.speed = speed;
    def.speed_variation = 0;
    def.size_variation = 0;
    def.beat_length = 1;
    assert_ok(tw_flock_create(world, &def, &flock));
    return flock;
}

/* The beats of a simulated fish's tail in ten seconds, from where the shader puts it. */
static uint32_t beats_at(float speed) {
    enum { STEPS = 600 };
    static probe tails[STEPS];
    tw_world* world = make_world(0);
    const tw_id flock = add_lone_fish(world, speed);
    for (uint32_t step = 0; step < STEPS; step++) {
        tw_flock_instance fish;
        uint32_t count = 0;
        run_steps(world, 1);
        assert_ok(tw_flock_read_instances(world, flock, NULL, 1, 0, 1, &fish, 0, &count));
        tails[step] = (probe){
            .function = PROBE_FISH, .position = xyz(0, 0, -0.5f), .normal = xyz(1, 0, 0), .motion = fish.motion};
    }
    tw_world_destroy(world);
    run_probes(GLSL, tails, STEPS);
    uint32_t beats = 0;
    for (uint32_t step = 1; step < STEPS; step++) {
        beats += tails[step - 1].position.x < 0 && tails[step].position.x >= 0;
    }
    return beats;
}

TEST(a_faster_fish_beats_faster) {
    assert_near(beats_at(1), 10, 1);
    assert_near(beats_at(3), 30, 1);
}

static vec3s random_vector(uint64_t* seed, float size) {
    vec3s vector;
    for (int axis = 0; axis < 3; axis++) {
        vector.raw[axis] = (float)random_between(seed, -size, size);
    }
    return vector;
}

/* A small patch of surface is bent, and its normal must still be that of the patch. */
static void check_normal_follows(probe center, uint64_t* seed) {
    const vec3s first = glms_vec3_normalize(glms_vec3_cross(center.normal, random_vector(seed, 1)));
    const vec3s sides[2] = {first, glms_vec3_cross(center.normal, first)};
    probe probes[5] = {center, center, center, center, center};
    for (int index = 0; index < 4; index++) {
        probes[index].position = along(center.position, sides[index / 2], index % 2 == 0 ? 0.004f : -0.004f);
    }
    run_probes(GLSL, probes, 5);
    const vec3s measured = glms_vec3_normalize(glms_vec3_cross(glms_vec3_sub(probes[0].position, probes[1].position),
                                                               glms_vec3_sub(probes[2].position, probes[3].position)));
    assert_near(glms_vec3_distance(measured, probes[4].normal), 0, 0.01);
}

TEST(normals_follow_the_bent_surface) {
    uint64_t seed = 7;
    for (int trial = 0; trial < 60; trial++) {
        probe fish = {.function = PROBE_SWIM, .weights = {0.05f, 0.3f, 0.2f, 0.8f}};
        fish.position = glms_vec3_mul(random_vector(&seed, 0.49f), xyz(0.2f, 0.4f, 1));
        fish.normal = glms_vec3_normalize(random_vector(&seed, 1));
        fish.phase = (float)random_between(&seed, 0, 1);
        check_normal_follows(fish, &seed);
        probe bird = {
            .function = PROBE_FLAP, .weights = {0.8f, 1.3f, 0.05f}, .normal = fish.normal, .phase = fish.phase};
        bird.position = xyz((float)random_between(&seed, 0.02, 1) * (trial % 2 == 0 ? 1 : -1), fish.position.x, 0);
        check_normal_follows(bird, &seed);
    }
}

TEST(wings_beat_together_and_the_body_stays) {
    const float weights[4] = {0.7f, 1, 0, 0};
    assert_near(swing_of(PROBE_FLAP, xyz(0, 0.1f, 0.3f), weights).reach, 0, 1e-6);
    assert_near(swing_of(PROBE_FLAP, xyz(1, 0, 0), weights).reach, 2 * sin(0.35), 0.01);
    probe tip = {
        .function = PROBE_FLAP, .position = xyz(1, 0, 0), .normal = xyz(0, 1, 0), .weights = {0.7f, 1}, .phase = 0.4f};
    const vec3s left = run_one(tip).position;
    tip.position.x = -1;
    const vec3s right = run_one(tip).position;
    assert_true(left.y > 0.5f);
    assert_near(glms_vec3_distance(left, xyz(-right.x, right.y, right.z)), 0, 1e-5);
}

TEST(instances_are_placed_as_the_library_s_matrices_place_them) {
    enum { BIRDS = 40 };
    tw_world* world = make_world(0);
    tw_flock_def def;
    tw_id flock = 0;
    assert_ok(tw_flock_def_preset(&def, sizeof def, TW_FLOCK_BIRD));
    def.count = BIRDS;
    assert_ok(tw_flock_create(world, &def, &flock));
    run_steps(world, 30);
    tw_flock_instance birds[BIRDS];
    float matrices[BIRDS][3][4];
    uint32_t count = 0;
    assert_ok(tw_flock_read_instances(world, flock, NULL, 1, 0, BIRDS, birds, 0, &count));
    assert_ok(tw_flock_read_matrices(world, flock, NULL, 1, 0, BIRDS, &matrices[0][0][0], 0, &count));
    tw_world_destroy(world);
    const vec3s point = xyz(0.7f, 0.2f, -0.4f);
    uint32_t banked = 0;
    for (uint32_t index = 0; index < BIRDS; index++) {
        const tw_flock_instance* bird = &birds[index];
        const probe placed = run_one((probe){.function = PROBE_PLACE,
                                             .position = point,
                                             .normal = vector_of(bird->heading),
                                             .look = bird->look,
                                             .motion = bird->motion});
        for (int row = 0; row < 3; row++) {
            assert_near(placed.position.raw[row], glms_vec3_dot(vector_of(matrices[index][row]), point), 0.005);
        }
        assert_true(placed.look < def.variant_count);
        banked += abs((int16_t)(bird->motion >> 16)) > 1000;
    }
    assert_true(banked > 0);
}

static probe surface_at(float charred, float flame, float order) {
    return run_one((probe){.function = PROBE_SURFACE,
                           .position = xyz(0.5f, 0.5f, 0.5f),
                           .weights = {0, charred, 0, flame},
                           .phase = order});
}

TEST(char_spreads_by_the_mask_behind_a_glowing_edge) {
    for (int tenth = 0; tenth <= 10; tenth++) {
        const float order = (float)tenth / 10;
        assert_near(surface_at(0, 0, order).position.x, 0.5, 1e-6);
        assert_true(surface_at(1, 0, order).position.x < 0.1f);
        assert_near(surface_at(0.25f, 0, order).normal.x, 0, 1e-6);
    }
    /* At a quarter burnt the edge lies where the mask is a half. */
    const probe behind = surface_at(0.25f, 1, 0.34f);
    const probe edge = surface_at(0.25f, 1, 0.5f);
    const probe ahead = surface_at(0.25f, 1, 0.8f);
    assert_true(behind.position.x < 0.05f && ahead.position.x > 0.49f);
    assert_true(edge.normal.x > 2 && edge.normal.x > 3 * behind.normal.x && edge.normal.x > 2 * edge.normal.y);
    assert_near(ahead.normal.x, 0, 1e-6);
}

static float shrunk_width(float charred, float fuel) {
    return run_one((probe){.function = PROBE_SHRINK,
                           .position = xyz(2, 1, 0),
                           .normal = xyz(0, 1, 0),
                           .weights = {0, charred},
                           .phase = fuel})
        .position.x;
}

TEST(only_fuel_shrinks) {
    assert_near(shrunk_width(0, 1), 2, 1e-6);
    assert_true(shrunk_width(0.5f, 1) < 1.8f && shrunk_width(0.5f, 1) > 0.2f);
    assert_near(shrunk_width(1, 1), 0, 1e-6);
    assert_near(shrunk_width(1, 0), 2, 1e-6);
}

static float distant_light(float flame, float distance, float seconds) {
    return run_one((probe){.function = PROBE_DISTANT,
                           .position = xyz(3, distance, 4),
                           .weights = {0, 0, 0, flame},
                           .phase = seconds})
        .position.x;
}

TEST(only_distant_flames_flicker) {
    float dimmest = 100;
    float brightest = 0;
    for (int tick = 0; tick < 40; tick++) {
        dimmest = fminf(dimmest, distant_light(1, 300, (float)tick / 20));
        brightest = fmaxf(brightest, distant_light(1, 300, (float)tick / 20));
    }
    assert_true(dimmest > 1 && brightest > 1.3f * dimmest);
    assert_near(distant_light(1, 50, 0), 0, 1e-6);
    assert_near(distant_light(0, 300, 0), 0, 1e-6);
}

TEST(hlsl_computes_what_glsl_does) {
    enum { COUNT = 100 * PROBE_FUNCTIONS };
    static probe glsl[COUNT];
    static probe hlsl[COUNT];
    uint64_t seed = 3;
    for (uint32_t index = 0; index < COUNT; index++) {
        probe* input = &glsl[index];
        input->function = index % PROBE_FUNCTIONS;
        input->position = random_vector(&seed, input->function == PROBE_DISTANT ? 300 : 1);
        input->normal = glms_vec3_normalize(random_vector(&seed, 1));
        input->look = (uint32_t)random_bits(&seed) >> 4;
        input->motion = (uint32_t)random_bits(&seed);
        for (int weight = 0; weight < 4; weight++) {
            input->weights[weight] = (float)random_between(&seed, 0, 1);
        }
    }
    memcpy(hlsl, glsl, sizeof hlsl);
    run_probes(GLSL, glsl, COUNT);
    run_probes(HLSL, hlsl, COUNT);
    for (uint32_t index = 0; index < COUNT; index++) {
        assert_near(glms_vec3_distance(glsl[index].position, hlsl[index].position), 0, 1e-3);
        assert_near(glms_vec3_distance(glsl[index].normal, hlsl[index].normal), 0, 1e-3);
        assert_int_equal(glsl[index].look, hlsl[index].look);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_tail_moves_more_than_the_head),
                                       cmocka_unit_test(each_weight_has_its_own_motion),
                                       cmocka_unit_test(the_wave_travels_toward_the_tail),
                                       cmocka_unit_test(a_faster_fish_beats_faster),
                                       cmocka_unit_test(normals_follow_the_bent_surface),
                                       cmocka_unit_test(wings_beat_together_and_the_body_stays),
                                       cmocka_unit_test(instances_are_placed_as_the_library_s_matrices_place_them),
                                       cmocka_unit_test(char_spreads_by_the_mask_behind_a_glowing_edge),
                                       cmocka_unit_test(only_fuel_shrinks),
                                       cmocka_unit_test(only_distant_flames_flicker),
                                       cmocka_unit_test(hlsl_computes_what_glsl_does)};
    return cmocka_run_group_tests(tests, open_probes, close_probes);
}
