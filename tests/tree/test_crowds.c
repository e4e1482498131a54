/* Many keys and many agents: the results against a plain model, and the work in counts and bytes. */
#include "random_trees.h"

#include "base/state.h"

#include <stdio.h>

enum { OWNERS = 3, KEYS = 40, MAX_ITEMS = 400 };

/* Keys take turns to be numbers, texts and queues. `size` is 0 for a missing entry. */
typedef struct model {
    uint32_t size[OWNERS][KEYS];
    uint32_t first[OWNERS][KEYS];
} model;

/* Owner 0 is the world. */
static const char* key_of(uint32_t owner, uint32_t key) {
    static char text[32];
    snprintf(text, sizeof text, "%sk%u", owner == 0 ? "world." : "", key);
    return text;
}

static tw_value value_of(uint32_t key, uint32_t first, uint32_t size) {
    tw_value value = {.type = key % 3 == 1 ? TW_VALUE_TEXT : TW_VALUE_INTEGER, .number = first};
    memset(value.text, 'a' + (int)(first % 26), key % 3 == 1 ? size : 0);
    return value;
}

static void assert_entry_matches(const tw_world* world, tw_id agent, const model* expected, uint32_t owner,
                                 uint32_t key) {
    static tw_value items[MAX_ITEMS];
    const uint32_t size = expected->size[owner][key];
    const tw_value value = value_of(key, expected->first[owner][key], key % 3 == 1 ? size : 0);
    uint32_t count = 0;
    assert_int_equal(has_entry(world, agent, key_of(owner, key)), size > 0);
    if (size > 0 && key % 3 == 2) {
        assert_ok(tw_blackboard_read_queue(world, agent, key_of(owner, key), 0, MAX_ITEMS, items, &count));
        assert_int_equal(count, size);
        for (uint32_t i = 0; i < count; i++) {
            assert_true(items[i].number == value.number + i);
        }
    } else if (size > 0) {
        const tw_value found = entry_of(world, agent, key_of(owner, key)).value;
        assert_string_equal(found.text, value.text);
        assert_true(key % 3 == 1 || found.number == value.number);
    }
}

static void change_entry(tw_world* world, tw_id agent, model* expected, uint32_t owner, uint64_t* seed) {
    const uint32_t key = random_below(seed, KEYS);
    uint32_t* size = &expected->size[owner][key];
    uint32_t* first = &expected->first[owner][key];
    if (random_below(seed, 5) == 0) {
        *size = 0;
        assert_ok(tw_blackboard_set(world, agent, key_of(owner, key), &(tw_value){0}));
    } else if (key % 3 == 2) {
        const tw_value item = value_of(key, *first + (*size)++, 0);
        assert_ok(tw_blackboard_push(world, agent, key_of(owner, key), &item));
    } else {
        *size = 1 + random_below(seed, 200);
        *first = random_below(seed, 1000);
        const tw_value value = value_of(key, *first, *size);
        assert_ok(owner == 0 || key % 3 == 0 ? tw_blackboard_set(world, agent, key_of(owner, key), &value)
                                             : tw_blackboard_write_column(world, key_of(owner, key), TW_COLUMN_TEXT,
                                                                          &agent, 1, value.text, 0));
    }
}

static tw_id tree_that_waits_on(tw_world* world, const char* condition) {
    tw_tree_builder* builder = make_builder(world);
    OPEN(builder, "ReactiveFallback");
    LEAF(builder, "ScriptCondition", "code", condition);
    LEAF(builder, "Sleep", "msec", "1e9");
    return finish_tree(world, builder);
}

TEST(blackboards_agree_with_a_model_through_rollbacks_loads_and_changes_of_tree) {
    tw_world* world = make_world(0);
    const tw_id trees[] = {0, tree_that_waits_on(world, "0 ? k0 + k1 + k2 + k4 : 0"),
                           tree_that_waits_on(world, "0 ? k1 + k5 + k6 + world.k1 : 0")};
    const tw_id agents[OWNERS] = {0, spawn(world, 0), spawn(world, trees[1])};
    model expected = {0};
    model saved = expected;
    uint64_t seed = 5;
    assert_ok(tw_checkpoint_save(world, 0));
    uint64_t saved_hash = hash_of(world);
    for (uint32_t round = 0; round < 6000; round++) {
        const uint32_t owner = random_below(&seed, OWNERS);
        const uint32_t choice = random_below(&seed, 200);
        if (choice < 4) {
            assert_ok(tw_checkpoint_save(world, 0));
            saved = expected;
            saved_hash = hash_of(world);
        } else if (choice < 6) {
            assert_ok(tw_checkpoint_restore(world, 0));
            assert_int_equal(hash_of(world), saved_hash);
            expected = saved;
        } else if (choice < 8) {
            assert_saves_and_rolls_back(world, 1);
        } else if (choice < 16 && owner != 0) {
            set_tree(world, agents[owner], trees[choice % 3]);
        } else {
            change_entry(world, agents[owner], &expected, owner, &seed);
        }
        for (uint32_t key = round % 4; key < KEYS; key += 4) {
            assert_entry_matches(world, agents[owner], &expected, owner, key);
        }
    }
    tw_world_destroy(world);
}

static tw_result make_a_change(tw_world* world, const tw_id agents[2], const tw_id trees[2], uint64_t seed) {
    const uint32_t key = random_below(&seed, 9);
    const tw_value value = value_of(key, 1, 1 + random_below(&seed, 250));
    const tw_value texts[2] = {value_of(1, 2, random_below(&seed, 250)), value_of(1, 3, random_below(&seed, 250))};
    const char* name = key_of(random_below(&seed, 3), key);
    tw_agent_def def;
    switch (random_below(&seed, 8)) {
    case 0:
        return tw_blackboard_set(world, agents[0], name, &(tw_value){0});
    case 1:
        return tw_blackboard_write_column(world, "k1", TW_COLUMN_TEXT, agents, 2, texts[0].text, sizeof *texts);
    case 2:
        assert_ok(tw_agent_get_def(world, agents[0], &def, sizeof def));
        def.tree = trees[key % 2];
        return tw_agent_set_def(world, agents[0], &def);
    default:
        return (key % 3 == 2 ? tw_blackboard_push : tw_blackboard_set)(world, agents[0], name, &value);
    }
}

/* The checkpoint shares every store, so that each change needs a copy. */
TEST(a_write_that_runs_out_of_memory_changes_nothing) {
    counting_allocator allocator = {.allowed = -1};
    const tw_world_hooks hooks = hooks_with_allocator(&allocator);
    tw_world* world = make_world_with(0, 1, 60, &hooks);
    const tw_id trees[] = {0, tree_that_waits_on(world, "0 ? k0 + k1 + k2 : 0")};
    const tw_id agents[] = {spawn(world, 0), spawn(world, trees[1])};
    uint32_t failures = 0;
    for (uint64_t seed = 1; seed <= 600; seed++) {
        assert_ok(tw_checkpoint_save(world, 0));
        const uint64_t before = hash_of(world);
        tw__memory_trim(tw__memory_of(world));
        allocator.allowed = (int64_t)(seed % 2);
        const tw_result result = make_a_change(world, agents, trees, seed);
        allocator.allowed = -1;
        assert_true(result == TW_OK || (result == TW_ERROR_MEMORY && hash_of(world) == before));
        failures += result != TW_OK;
    }
    assert_in_range(failures, 100, 500);
    tw_world_destroy(world);
    assert_int_equal(allocator.live_bytes, 0);
}

TEST(keys_that_are_gone_take_no_room) {
    tw_world* world = make_world(0);
    const tw_id agent = spawn(world, 0);
    const uint64_t before = stats_of(world).bytes_in_use;
    for (uint32_t i = 0; i < 3 * TW_MAX_BLACKBOARD_ENTRIES; i++) {
        assert_ok(tw_blackboard_set_integer(world, agent, key_of(i % 2, i), 1));
        assert_ok(tw_blackboard_set(world, agent, key_of(i % 2, i), &(tw_value){0}));
    }
    for (uint32_t i = 0; i < 2000; i++) {
        assert_ok(tw_tree_destroy(world, tree_that_waits_on(world, key_of(0, i))));
    }
    assert_true(stats_of(world).bytes_in_use < before + 40000);
    tw_world_destroy(world);
}

TEST(the_keys_of_one_agent_cost_the_others_nothing) {
    tw_world* world = make_world(0);
    const tw_id hero = spawn(world, 0);
    for (uint32_t i = 0; i < 2000; i++) {
        spawn(world, 0);
    }
    const uint64_t before = stats_of(world).bytes_in_use;
    for (uint32_t i = 0; i < TW_MAX_BLACKBOARD_ENTRIES; i++) {
        assert_ok(tw_blackboard_set_integer(world, hero, key_of(1, i), 1));
    }
    assert_true(stats_of(world).bytes_in_use < before + 100 * TW_MAX_BLACKBOARD_ENTRIES);
    assert_refused(world, tw_blackboard_set_integer(world, hero, "more", 1), TW_ERROR_LIMIT, "4096 keys");
    assert_ok(tw_blackboard_set_integer(world, spawn(world, 0), "more", 1));
    tw_world_destroy(world);
}

/* Every third agent of 300 reads each key, so the readers of one lie among the others in several groups. */
static void assert_only_readers_run(const char* prefix, bool is_urgent) {
    enum { AGENTS = 300 };
    tw_world* world = make_world(0);
    const tw_id boss = spawn(world, 0);
    const char* own_prefix = prefix[0] == 'w' ? prefix : "";
    char text[64];
    tw_id trees[3];
    for (uint32_t key = 0; key < 3; key++) {
        snprintf(text, sizeof text, "%sk%u < 0", prefix, key);
        trees[key] = tree_that_waits_on(world, text);
        assert_ok(tw_blackboard_set_integer(world, boss, key_of(!*own_prefix, key), 0));
        assert_ok(tw_blackboard_set_urgent(world, key_of(!*own_prefix, key), is_urgent));
    }
    for (uint32_t i = 0; i < AGENTS; i++) {
        assert_ok(tw_agent_set_target(world, spawn(world, trees[i % 3]), boss));
    }
    step_trees(world);
    uint64_t seed = 9;
    for (int32_t round = 1; round < 60; round++) {
        uint32_t written = 0;
        for (int32_t i = (int32_t)random_below(&seed, 4); i > 0; i--) {
            const uint32_t key = random_below(&seed, 4);
            written |= key < 3 ? 1U << key : 0;
            assert_ok(tw_blackboard_set_integer(world, boss, key_of(!*own_prefix, key), round * 10 + i));
        }
        const uint32_t readers = AGENTS / 3 * ((written & 1) + (written >> 1 & 1) + (written >> 2));
        const tw_tree_stats stats = step_trees(world);
        assert_int_equal(stats.ticks, readers);
        assert_int_equal(stats.evaluations, readers);
    }
    tw_world_destroy(world);
}

TEST(a_change_wakes_the_readers_of_that_key_and_no_others) {
    for (uint32_t i = 0; i < 4; i++) {
        assert_only_readers_run(i / 2 ? "world." : "target.", i % 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blackboards_agree_with_a_model_through_rollbacks_loads_and_changes_of_tree),
        cmocka_unit_test(a_write_that_runs_out_of_memory_changes_nothing),
        cmocka_unit_test(keys_that_are_gone_take_no_room),
        cmocka_unit_test(the_keys_of_one_agent_cost_the_others_nothing),
        cmocka_unit_test(a_change_wakes_the_readers_of_that_key_and_no_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
