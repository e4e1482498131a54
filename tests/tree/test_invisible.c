/* Caching, sleep, snapshots and rollbacks change nothing: random trees under random writes do the same either way. */
#include "random_trees.h"

enum { AGENTS = 4, STEPS = 150, MAX_EVENTS = 512 };

typedef struct trial {
    tw_world* world;
    tw_id trees[2];
    tw_id agents[AGENTS];
    uint64_t history;
    uint64_t ticks;
} trial;

static void give_entries(const trial* run, tw_id agent) {
    assert_ok(tw_blackboard_set_integer(run->world, agent, "x", 0));
    assert_ok(tw_blackboard_set_integer(run->world, agent, "y", 1));
}

static void begin(trial* run, uint64_t seed, bool caches) {
    *run = (trial){.world = make_world_with(0, seed, 60, NULL)};
    set_caching(run->world, caches);
    bind_random_leaves(run->world, &run->history);
    run->trees[0] = finish_tree(run->world, make_random_tree(run->world, seed));
    run->trees[1] = finish_tree(run->world, make_random_tree(run->world, ~seed));
    for (uint32_t i = 0; i < AGENTS; i++) {
        run->agents[i] = spawn(run->world, run->trees[i == 0]);
        give_entries(run, run->agents[i]);
    }
    assert_ok(tw_agent_set_target(run->world, run->agents[1], run->agents[2]));
    assert_ok(tw_agent_set_target(run->world, run->agents[3], run->agents[2]));
    assert_ok(tw_blackboard_set_urgent(run->world, seed % 2 ? "x" : "world.w", seed % 4 < 2));
}

static void answer_a_run(const trial* run, uint64_t* seed) {
    tw_action_event running[MAX_EVENTS];
    uint32_t count = 0;
    assert_ok(tw_action_list_running(run->world, 0, MAX_EVENTS, running, sizeof *running, &count));
    if (count > 0) {
        const uint32_t status = TW_STATUS_SUCCESS + random_below(seed, 2);
        assert_ok(report(run->world, running[random_below(seed, count)], status));
    }
}

static void change_the_cast(trial* run, uint64_t* seed, uint32_t index) {
    const uint32_t choice = random_below(seed, 3);
    if (choice == 0) {
        tw_tree_builder* builder = make_random_tree(run->world, random_bits(seed));
        assert_ok(tw_tree_replace(run->world, run->trees[0], builder, NULL));
        tw_tree_builder_destroy(builder);
    } else if (choice == 1) {
        set_tree(run->world, run->agents[index], run->trees[random_below(seed, 2)]);
    } else {
        assert_ok(tw_agent_destroy(run->world, run->agents[index]));
        run->agents[index] = spawn(run->world, run->trees[0]);
        give_entries(run, run->agents[index]);
    }
}

/* A tree may have made an entry anew as text, which then refuses numbers. */
static void note_result(trial* run, tw_result result) {
    assert_true(result == TW_OK || result == TW_ERROR_ARGUMENT);
    run->history += result != TW_OK;
}

/* The same seed makes the same call on either world. */
static void disturb(trial* run, uint64_t seed) {
    tw_world* world = run->world;
    const uint32_t index = random_below(&seed, AGENTS);
    const tw_id agent = run->agents[index];
    const int32_t number = (int32_t)random_below(&seed, 3);
    const int32_t column[AGENTS] = {number, 1, 2 - number, 0};
    const uint32_t choice = random_below(&seed, 60);
    if (choice < 12) {
        note_result(run, tw_blackboard_set_integer(world, agent, choice < 7 ? "x" : "y", number));
    } else if (choice < 14) {
        note_result(run, tw_blackboard_set_integer(world, 0, "world.w", number));
    } else if (choice < 16) {
        note_result(run, tw_blackboard_write_column(world, choice == 14 ? "x" : "y", TW_COLUMN_INT32, run->agents,
                                                    AGENTS, column, 0));
    } else if (choice < 21) {
        answer_a_run(run, &seed);
    } else if (choice == 21) {
        assert_ok(tw_agent_invalidate(world, agent));
    } else if (choice == 22) {
        assert_ok(tw_agent_set_target(world, agent, number ? run->agents[(index + (uint32_t)number) % AGENTS] : 0));
    } else if (choice == 23) {
        assert_ok(tw_blackboard_push(world, agent, "list", &(tw_value){.type = TW_VALUE_INTEGER, .number = number}));
    } else if (choice == 24) {
        assert_ok(tw_agent_teleport(world, agent, (double[3]){2.0 * number, 0, 0}, 0));
    } else if (choice == 25 && number == 0) {
        assert_ok(tw_blackboard_set(world, agent, index % 2 ? "y" : "world.w", &(tw_value){0}));
    } else if (choice == 25) {
        change_the_cast(run, &seed, index);
    }
}

static void step(trial* run, uint64_t seed) {
    disturb(run, seed);
    run->ticks += step_trees(run->world).ticks;
    tw_action_event events[MAX_EVENTS];
    uint32_t count = 0;
    assert_ok(tw_action_read_events(run->world, 0, MAX_EVENTS, events, sizeof *events, &count));
    for (uint32_t i = 0; i < count; i++) {
        run->history = (run->history ^ events[i].identity) * 0x100000001B3ULL;
    }
}

static void assert_same(trial* one, trial* other, uint64_t seed, uint32_t step_index) {
    if (one->history != other->history || hash_of(one->world) != hash_of(other->world)) {
        fail_msg("seed %llu differs after step %u", (unsigned long long)seed, step_index);
    }
}

static void assert_same_reasons(const trial* one, const trial* other) {
    for (uint32_t i = 0; i < AGENTS; i++) {
        const tw_agent_tree_info first = tree_state_of(one->world, one->agents[i]);
        const tw_agent_tree_info second = tree_state_of(other->world, other->agents[i]);
        assert_int_equal(first.reason, second.reason);
        assert_int_equal(first.reason_node, second.reason_node);
        assert_int_equal(first.reason_step, second.reason_step);
        assert_string_equal(first.reason_input, second.reason_input);
    }
}

static uint64_t trial_count(uint64_t usual) {
    const char* wanted = getenv("TW_TREE_TRIALS");
    return wanted ? strtoull(wanted, NULL, 10) : usual;
}

TEST(caching_changes_no_trace_and_no_hash) {
    uint64_t ticks[2] = {0};
    for (uint64_t seed = 1; seed <= trial_count(600); seed++) {
        trial cached;
        trial plain;
        begin(&cached, seed, true);
        begin(&plain, seed, false);
        for (uint32_t i = 0; i < STEPS; i++) {
            step(&cached, seed << 16 | i);
            step(&plain, seed << 16 | i);
            assert_same(&cached, &plain, seed, i);
        }
        ticks[0] += cached.ticks;
        ticks[1] += plain.ticks;
        tw_world_destroy(cached.world);
        tw_world_destroy(plain.world);
    }
    /* Or else the trees would be too busy to show anything. */
    assert_true(ticks[0] < ticks[1] * 6 / 10);
}

TEST(snapshots_rollbacks_and_switching_change_nothing) {
    for (uint64_t seed = 1; seed <= trial_count(600) / 6; seed++) {
        trial steady;
        trial shaken;
        begin(&steady, seed, true);
        begin(&shaken, seed, true);
        for (uint32_t i = 0; i < STEPS; i++) {
            if (i % 37 == 11) {
                const trial saved = shaken;
                shaken.world = copy_by_snapshot(saved.world);
                assert_same_reasons(&saved, &shaken);
                tw_world_destroy(saved.world);
                bind_random_leaves(shaken.world, &shaken.history);
            } else if (i % 13 == 5) {
                const trial before = shaken;
                assert_ok(tw_checkpoint_save(shaken.world, 0));
                for (uint32_t ahead = 0; ahead < 6; ahead++) {
                    step(&shaken, ~(seed << 16 | (i + ahead)));
                }
                assert_ok(tw_checkpoint_restore(shaken.world, 0));
                shaken = before;
            } else if (i % 29 == 3) {
                set_caching(shaken.world, i % 2);
            }
            step(&steady, seed << 16 | i);
            step(&shaken, seed << 16 | i);
            assert_same(&steady, &shaken, seed, i);
        }
        tw_world_destroy(steady.world);
        tw_world_destroy(shaken.world);
    }
}

TEST(a_replay_repeats_every_call) {
    static uint8_t bytes[1 << 20];
    for (uint64_t seed = 1; seed <= 20; seed++) {
        trial run;
        uint64_t size = 0;
        begin(&run, seed, true);
        assert_ok(tw_replay_record(run.world, 1));
        for (uint32_t i = 0; i < STEPS; i++) {
            step(&run, seed << 16 | i);
        }
        assert_ok(tw_replay_save(run.world, bytes, sizeof bytes, &size));
        tw_world* player = make_world(0);
        bind_random_leaves(player, &run.history);
        assert_ok(tw_replay_open(player, bytes, size));
        for (uint32_t i = 0; i < STEPS; i++) {
            assert_ok(tw_replay_step(player));
        }
        assert_int_equal(hash_of(player), hash_of(run.world));
        tw_world_destroy(player);
        tw_world_destroy(run.world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(caching_changes_no_trace_and_no_hash),
        cmocka_unit_test(snapshots_rollbacks_and_switching_change_nothing),
        cmocka_unit_test(a_replay_repeats_every_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
