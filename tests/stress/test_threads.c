/* Several worlds at once, each with threads of its own, and many readers of one. CI runs it under ThreadSanitizer. */
#include "stress/busy.h"

#include <pthread.h>

enum { WORLDS = 3, STEPS = 90 };

static tw_world* make_large_world(uint32_t thread_count) {
    tw_world_hooks hooks;
    tw_world_hooks_init(&hooks, sizeof hooks);
    hooks.thread_count = thread_count;
    tw_world* world = load_world(TW_SOURCE_DIR "/tests/stress/busy.yaml", "terrain.size=[400, 400]", &hooks);
    tw_flock_def flock;
    tw_flock_def_init(&flock, sizeof flock);
    flock.count = 6000;
    flock.spawn_radius = 12;
    flock.home[1] = 50;
    assert_ok(tw_flock_create(world, &flock, NULL));
    for (int ring = 1; ring <= 8; ring++) {
        tw_shape shape;
        tw_shape_ring(&shape, sizeof shape, 200, 200, 22 * ring, 22 * ring, 1);
        assert_ok(tw_fire_ignite(world, &shape, NULL, NULL));
    }
    return world;
}

static void* step_on(void* world) {
    for (int step = 0; step < STEPS; step++) {
        tw_world_step(world);
    }
    return NULL;
}

static void* read_much(void* world) {
    static const double above[3] = {10, 30, 10};
    static const double below[3] = {50, 0, 50};
    uint64_t seen = 0;
    for (int turn = 0; turn < 20; turn++) {
        tw_fire_cell cells[64];
        tw_flock_instance instances[64];
        tw_agent_info agents[16];
        tw_hazard_info hazard;
        tw_ray_hit hit;
        float light = 0;
        uint32_t counts[3] = {0};
        tw_fire_read_burning(world, NULL, 0, 64, cells, sizeof *cells, &counts[0]);
        tw_flock_read_instances(world, tw_id_from_name("birds"), NULL, 1, 0, 64, instances, 0, &counts[1]);
        tw_agent_read(world, 0, 16, agents, sizeof *agents, &counts[2]);
        tw_hazard_get_info(world, 14, 18, 0, &hazard, sizeof hazard);
        tw_ray_cast(world, above, below, 1, &hit, sizeof hit);
        tw_gas_get_transmittance(world, above, below, &light);
        const bool is_refused = tw_terrain_get_height(world, NAN, 0, &light) == TW_ERROR_ARGUMENT;
        seen += is_refused && counts[0] == 64 && counts[1] == 40 && counts[2] == 12;
    }
    return seen == 20 ? world : NULL;
}

TEST(worlds_on_their_own_threads_agree_with_one_alone) {
    tw_world* alone = make_large_world(1);
    step_on(alone);
    tw_world* worlds[WORLDS];
    pthread_t steppers[WORLDS];
    pthread_t readers[WORLDS];
    for (uint32_t i = 0; i < WORLDS; i++) {
        worlds[i] = make_large_world(2 + i);
        assert_int_equal(pthread_create(&steppers[i], NULL, step_on, worlds[i]), 0);
    }
    for (uint32_t i = 0; i < WORLDS; i++) {
        assert_int_equal(pthread_create(&readers[i], NULL, read_much, alone), 0);
    }
    for (uint32_t i = 0; i < WORLDS; i++) {
        void* read = NULL;
        assert_int_equal(pthread_join(readers[i], &read), 0);
        assert_ptr_equal(read, alone);
    }
    for (uint32_t i = 0; i < WORLDS; i++) {
        assert_int_equal(pthread_join(steppers[i], NULL), 0);
        assert_int_equal(hash_of(worlds[i]), hash_of(alone));
        tw_world_destroy(worlds[i]);
    }
    tw_world_destroy(alone);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(worlds_on_their_own_threads_agree_with_one_alone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
