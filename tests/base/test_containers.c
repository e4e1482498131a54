/* Pools, tiles and tasks against plain arrays. */
#include "base/memory/pool.h"
#include "base/memory/tiles.h"
#include "support/support.h"

TEST(a_removed_id_is_never_valid_again) {
    tw_world* world = make_world(0);
    tw__pool pool;
    tw__pool_init(&pool, "thing", sizeof(uint64_t));
    tw_id ids[2000];
    bool is_live[2000] = {false};
    uint64_t seed = 1;
    for (uint32_t count = 0; count < 2000; count++) {
        ids[count] = tw__pool_add(tw__memory_of(world), &pool);
        *(uint64_t*)tw__pool_get(&pool, ids[count]) = count;
        is_live[count] = true;
        const uint32_t victim = (uint32_t)(random_bits(&seed) % (count + 1));
        if (is_live[victim]) {
            tw__pool_remove(&pool, tw__id_index(ids[victim]));
            is_live[victim] = false;
        }
    }
    for (uint32_t i = 0; i < 2000; i++) {
        const uint64_t* item = tw__pool_get(&pool, ids[i]);
        assert_true(is_live[i] ? item && *item == i : !item);
    }
    assert_null(tw__pool_get(&pool, 0));
    tw__pool_free(tw__memory_of(world), &pool);
    tw_world_destroy(world);
}

TEST(a_shared_grid_keeps_its_tiles_while_the_other_is_written) {
    enum { SIDE = 300 };
    static uint32_t expected[2][SIDE][SIDE];
    tw_world* world = make_world(0);
    tw__memory* memory = tw__memory_of(world);
    const uint64_t bytes_before = memory->bytes_in_use;
    tw__tiles grids[2];
    tw__tiles_init(&grids[0], SIDE, SIDE);
    uint64_t seed = 2;
    for (uint32_t i = 1; i <= 6000; i++) {
        if (i == 3000) {
            grids[1] = tw__tiles_share(&grids[0]);
            memcpy(expected[1], expected[0], sizeof expected[0]);
        }
        const int32_t x = (int32_t)(random_bits(&seed) % 40 * 7);
        const int32_t z = (int32_t)(random_bits(&seed) % 40 * 7);
        expected[0][z][x] = i % 5 ? i : 0;
        if (i % 5) {
            *(uint32_t*)tw__tiles_write(memory, &grids[0], x, z, sizeof i) = i;
        } else {
            assert_true(tw__tiles_put(memory, &grids[0], x, z, NULL));
        }
    }
    for (int grid = 0; grid < 2; grid++) {
        for (int32_t i = 0; i < SIDE * SIDE; i++) {
            const uint32_t* tile = tw__tiles_read(&grids[grid], i % SIDE, i / SIDE);
            assert_int_equal(tile ? *tile : 0, expected[grid][i / SIDE][i % SIDE]);
        }
        assert_null(tw__tiles_read(&grids[grid], -1, SIDE));
        tw__tiles_free(memory, &grids[grid]);
    }
    assert_int_equal(memory->bytes_in_use, bytes_before);
    tw_world_destroy(world);
}

static void count_chunk(void* job, uint32_t chunk, uint32_t worker) {
    ((uint32_t*)job)[chunk] += worker < 5 ? 1 : 1000;
}

static void assert_runs_each_chunk_once(const tw_world_hooks* hooks) {
    tw_world* world = make_world_with(0, 1, 60, hooks);
    for (uint32_t count = 0; count < 200; count++) {
        uint32_t runs[200] = {0};
        tw__run_chunks(&world->host->tasks, count, count_chunk, runs);
        for (uint32_t chunk = 0; chunk < 200; chunk++) {
            assert_int_equal(runs[chunk], chunk < count);
        }
    }
    tw_world_destroy(world);
}

typedef struct late_tasks {
    tw_task_fn* run;
    uint32_t started;
} late_tasks;

static void* start_late(tw_task_fn* run, void* task, void* user) {
    late_tasks* tasks = user;
    tasks->run = run;
    tasks->started++;
    return task;
}

static void run_when_awaited(void* ticket, void* user) {
    ((late_tasks*)user)->run(ticket);
}

TEST(each_chunk_runs_once_on_our_pool_and_on_the_hosts) {
    tw_world_hooks hooks;
    tw_world_hooks_init(&hooks, sizeof hooks);
    hooks.thread_count = 5;
    assert_runs_each_chunk_once(&hooks);
    late_tasks tasks = {0};
    hooks.start_task = start_late;
    hooks.wait_task = run_when_awaited;
    hooks.task_user = &tasks;
    assert_runs_each_chunk_once(&hooks);
    assert_true(tasks.started > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_removed_id_is_never_valid_again),
        cmocka_unit_test(a_shared_grid_keeps_its_tiles_while_the_other_is_written),
        cmocka_unit_test(each_chunk_runs_once_on_our_pool_and_on_the_hosts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
