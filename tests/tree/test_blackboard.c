#include "trees.h"

#include <stdio.h>

static tw_value text_value(const char* text) {
    tw_value value = {.type = TW_VALUE_TEXT};
    snprintf(value.text, sizeof value.text, "%s", text);
    return value;
}

TEST(every_type_comes_back_as_it_was_written) {
    tw_world* world = make_world(0);
    const tw_id agent = spawn(world, 0);
    const tw_value values[] = {
        {.type = TW_VALUE_BOOL, .number = 1},
        {.type = TW_VALUE_INTEGER, .number = -9007199254740992.0},
        {.type = TW_VALUE_REAL, .number = INFINITY},
        {.type = TW_VALUE_VECTOR, .vector = {1e5, -0.1, 3}},
        {.type = TW_VALUE_ID, .id = UINT64_MAX - 1},
        text_value("h\xc3\xa9llo"),
        {.type = TW_VALUE_QUEUE},
    };
    for (int shared = 0; shared < 2; shared++) {
        for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
            char key[32];
            snprintf(key, sizeof key, "%s%s", shared ? "world." : "", tw_value_type_name(values[i].type));
            assert_ok(tw_blackboard_set(world, shared ? 0 : agent, key, &values[i]));
            tw_world* copy = copy_by_snapshot(world);
            const tw_blackboard_entry entry = entry_of(copy, agent, key);
            assert_memory_equal(&entry.value, &values[i], sizeof entry.value);
            assert_string_equal(entry.key, key);
            assert_int_equal(hash_of(copy), hash_of(world));
            tw_world_destroy(copy);
        }
        uint32_t count = 0;
        assert_ok(tw_blackboard_list(world, shared ? 0 : agent, 0, 0, NULL, 0, &count));
        assert_int_equal(count, 7);
    }
    tw_world_destroy(world);
}

TEST(an_entry_keeps_its_type_and_the_step_of_its_last_change) {
    tw_world* world = make_world(0);
    const tw_id agent = spawn(world, 0);
    run_steps(world, 3);
    assert_ok(tw_blackboard_set_integer(world, agent, "hp", 5));
    run_steps(world, 4);
    assert_ok(tw_blackboard_set_real(world, agent, "hp", 5));
    assert_int_equal(entry_of(world, agent, "hp").changed_step, 3);
    assert_ok(tw_blackboard_set_text(world, agent, "hp", " 6 "));
    assert_int_equal(entry_of(world, agent, "hp").changed_step, 7);
    assert_int_equal(entry_of(world, agent, "hp").value.type, TW_VALUE_INTEGER);
    assert_ok(tw_blackboard_set_real(world, agent, "hp", 99.5));
    assert_int_equal(entry_of(world, agent, "hp").value.type, TW_VALUE_REAL);
    assert_true(number_of(world, agent, "hp") == 99.5);
    assert_refused(world, tw_blackboard_set_text(world, agent, "hp", "low"), TW_ERROR_ARGUMENT, "a number");
    assert_ok(tw_blackboard_set(world, agent, "hp", &(tw_value){0}));
    assert_false(has_entry(world, agent, "hp"));
    assert_ok(tw_blackboard_set_real(world, agent, "hp", 1.5));
    tw_world_destroy(world);
}

TEST(bad_writes_are_refused_with_the_cause) {
    tw_world* world = make_world(0);
    const tw_id agent = spawn(world, 0);
    char long_text[300];
    memset(long_text, 'a', sizeof long_text);
    long_text[299] = 0;
    assert_refused(world, tw_blackboard_set_real(world, agent, "a", NAN), TW_ERROR_ARGUMENT, "not a number");
    assert_refused(world, tw_blackboard_set_real(world, agent, "", 1), TW_ERROR_ARGUMENT, "1 to 63 bytes");
    assert_refused(world, tw_blackboard_set_real(world, agent, long_text + 200, 1), TW_ERROR_ARGUMENT, "1 to 63 bytes");
    assert_refused(world, tw_blackboard_set_real(world, agent, "target.hp", 1), TW_ERROR_ARGUMENT, "target.");
    assert_refused(world, tw_blackboard_set_real(world, 0, "hp", 1), TW_ERROR_NOT_FOUND, "no agent");
    assert_refused(world, tw_blackboard_set_text(world, agent, "a", long_text), TW_ERROR_LIMIT, "255 bytes");
    assert_refused(world, tw_blackboard_set(world, agent, "a", &(tw_value){.type = 99}), TW_ERROR_ARGUMENT,
                   "type is 99");
    assert_ok(tw_agent_destroy(world, agent));
    assert_refused(world, tw_blackboard_set_real(world, agent, "hp", 1), TW_ERROR_NOT_FOUND, "no agent");
    assert_false(has_entry(world, spawn(world, 0), "hp"));
    tw_world_destroy(world);
}

TEST(a_column_is_written_whole_or_not_at_all) {
    tw_world* world = make_world(0);
    tw_tree_builder* builder = make_builder(world);
    LEAF(builder, "ScriptCondition", "code", "hp > 1");
    const tw_id tree = finish_tree(world, builder);
    const tw_id agents[] = {spawn(world, tree), spawn(world, 0), spawn(world, tree)};
    const struct {
        char other[3];
        float hp;
    } rows[] = {{"", 1}, {"", 2.5F}, {"", 3}};
    assert_ok(tw_blackboard_write_column(world, "hp", TW_COLUMN_FLOAT, agents, 3, &rows[0].hp, sizeof *rows));
    double reals[3];
    int32_t integers[3];
    assert_ok(tw_blackboard_read_column(world, "hp", TW_COLUMN_DOUBLE, agents, 3, reals, 0));
    assert_memory_equal(reals, ((double[]){1, 2.5, 3}), sizeof reals);
    assert_int_equal(tw_blackboard_read_column(world, "hp", TW_COLUMN_INT32, agents, 3, integers, 0), TW_PARTIAL);
    assert_memory_equal(integers, ((int32_t[]){1, 0, 3}), sizeof integers);

    const float spoiled[] = {7, 8, NAN};
    const tw_id stale[] = {agents[0], agents[1] + (1ULL << 32)};
    const double vectors[3][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
    assert_refused(world, tw_blackboard_write_column(world, "hp", TW_COLUMN_FLOAT, agents, 3, spoiled, 0),
                   TW_ERROR_ARGUMENT, "element 2");
    assert_refused(world, tw_blackboard_write_column(world, "new", TW_COLUMN_FLOAT, stale, 2, spoiled, 0),
                   TW_ERROR_NOT_FOUND, "no agent");
    assert_refused(world, tw_blackboard_write_column(world, "hp", TW_COLUMN_VECTOR, agents, 3, vectors, 0),
                   TW_ERROR_ARGUMENT, "keeps the type");
    double read[3][3];
    assert_ok(tw_blackboard_write_column(world, "goal", TW_COLUMN_VECTOR, agents, 3, vectors, 0));
    assert_ok(tw_blackboard_read_column(world, "goal", TW_COLUMN_VECTOR, agents, 3, read, 0));
    assert_memory_equal(read, vectors, sizeof read);
    tw_world_destroy(world);
}

TEST(a_queue_keeps_its_order_and_its_limit) {
    tw_world* world = make_world(0);
    const tw_id agent = spawn(world, 0);
    const tw_value items[] = {
        text_value("a"), {.type = TW_VALUE_VECTOR, .vector = {1, 2, 3}}, {.type = TW_VALUE_ID, .id = 9}};
    for (int i = 0; i < 3; i++) {
        assert_ok(tw_blackboard_push(world, agent, "q", &items[i]));
        assert_ok(tw_blackboard_push(world, agent, "other", &items[i]));
    }
    tw_value read[3];
    assert_ok(tw_blackboard_read_queue(world, agent, "q", 0, 3, read, NULL));
    assert_memory_equal(read, items, sizeof items);
    assert_int_equal(entry_of(world, agent, "q").value.count, 3);
    for (int i = 0; i < TW_MAX_QUEUE_BYTES / 9; i++) {
        assert_ok(tw_blackboard_push(world, agent, "full", &items[2]));
    }
    assert_refused(world, tw_blackboard_push(world, agent, "full", &items[2]), TW_ERROR_LIMIT, "65535 bytes");
    assert_saves_and_rolls_back(world, 1);
    tw_world_destroy(world);
}

TEST(texts_survive_churn_in_level_memory) {
    enum { AGENTS = 20 };
    tw_world* world = make_world(0);
    tw_id agents[AGENTS];
    char expected[AGENTS][TW_TEXT_SIZE] = {{0}};
    for (int i = 0; i < AGENTS; i++) {
        agents[i] = spawn(world, 0);
        assert_ok(tw_blackboard_set_text(world, agents[i], "line", ""));
    }
    uint64_t seed = 5;
    uint64_t settled_bytes = 0;
    for (int round = 0; round < 20000; round++) {
        const size_t index = random_bits(&seed) % AGENTS;
        const size_t length = random_bits(&seed) % TW_TEXT_SIZE;
        assert_string_equal(entry_of(world, agents[index], "line").value.text, expected[index]);
        memset(expected[index], 'a' + round % 26, length);
        expected[index][length] = 0;
        assert_ok(tw_blackboard_set_text(world, agents[index], "line", expected[index]));
        settled_bytes = round == 10000 ? stats_of(world).bytes_in_use : settled_bytes;
    }
    assert_int_equal(stats_of(world).bytes_in_use, settled_bytes);
    tw_world_destroy(world);
}

TEST(numbers_parse_as_the_c_library_reads_them) {
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        char text[64];
        const int digits = 1 + (int)(random_bits(&seed) % 14);
        snprintf(text, sizeof text, i % 2 ? "%.*g" : "%.*e", digits,
                 random_between(&seed, -1, 1) * pow(10, i % 12 - 3));
        tw_value value;
        assert_ok(tw_value_parse(text, TW_VALUE_REAL, &value, NULL));
        assert_true(value.number == strtod(text, NULL));
    }
}

TEST(values_parse_and_print) {
    static const struct {
        const char* text;
        uint32_t asked;
        uint32_t type;
        const char* printed;
    } cases[] = {
        {"12", TW_VALUE_NONE, TW_VALUE_INTEGER, "12"},
        {"0x1F", TW_VALUE_NONE, TW_VALUE_INTEGER, "31"},
        {"-1.5", TW_VALUE_NONE, TW_VALUE_REAL, "-1.5"},
        {"true", TW_VALUE_NONE, TW_VALUE_TEXT, "true"},
        {"1e999", TW_VALUE_NONE, TW_VALUE_TEXT, "1e999"},
        {"FALSE", TW_VALUE_BOOL, TW_VALUE_BOOL, "false"},
        {"1e3", TW_VALUE_INTEGER, TW_VALUE_INTEGER, "1000"},
        {".5", TW_VALUE_REAL, TW_VALUE_REAL, "0.5"},
        {"1; 0; -2", TW_VALUE_VECTOR, TW_VALUE_VECTOR, "1;0;-2"},
        {"1, 0, -2", TW_VALUE_VECTOR, TW_VALUE_VECTOR, "1;0;-2"},
        {"18446744073709551615", TW_VALUE_ID, TW_VALUE_ID, "18446744073709551615"},
    };
    tw_value value;
    char printed[64];
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_ok(tw_value_parse(cases[i].text, cases[i].asked, &value, NULL));
        assert_int_equal(value.type, cases[i].type);
        assert_ok(tw_value_format(&value, printed, sizeof printed));
        assert_string_equal(printed, cases[i].printed);
    }
    assert_int_equal(tw_value_parse("2", TW_VALUE_BOOL, &value, NULL), TW_ERROR_DATA);
    assert_int_equal(tw_value_parse("1,5", TW_VALUE_REAL, &value, NULL), TW_ERROR_DATA);
    assert_int_equal(tw_value_parse("1;2", TW_VALUE_VECTOR, &value, NULL), TW_ERROR_DATA);
    assert_int_equal(tw_value_parse("18446744073709551616", TW_VALUE_ID, &value, NULL), TW_ERROR_DATA);
}

TEST(a_missing_entry_differs_from_a_stale_agent) {
    tw_world* world = make_world(0);
    const tw_id agent = spawn(world, 0);
    tw_blackboard_entry entry;
    assert_int_equal(tw_blackboard_get(world, agent, "hp", &entry, sizeof entry), TW_ERROR_NO_MATCH);
    assert_ok(tw_agent_destroy(world, agent));
    assert_refused(world, tw_blackboard_get(world, agent, "hp", &entry, sizeof entry), TW_ERROR_NOT_FOUND, "agent");
    tw_world_destroy(world);
}

TEST(a_column_over_mixed_trees_does_what_single_writes_do) {
    enum { COUNT = 300 };
    tw_world* worlds[] = {make_world(0), make_world(0)};
    tw_id agents[COUNT];
    int32_t numbers[COUNT];
    for (int form = 0; form < 2; form++) {
        tw_world* world = worlds[form];
        tw_id trees[3] = {0};
        for (int i = 1; i < 3; i++) {
            tw_tree_builder* builder = make_builder(world);
            LEAF(builder, "ScriptCondition", "code", i == 1 ? "hp > 1" : "mood > 0 || hp < 1");
            trees[i] = finish_tree(world, builder);
        }
        for (int i = 0; i < COUNT; i++) {
            agents[i] = spawn(world, trees[i < 200 ? i / 70 : i % 3]);
            assert_ok(tw_blackboard_set_integer(world, agents[i], "mood", 0));
            assert_ok(i % 17 == 5 ? tw_blackboard_set_real(world, agents[i], "hp", 0.5) : TW_OK);
        }
    }
    uint64_t seed = 1;
    for (int round = 0; round < 5; round++) {
        for (int i = 0; i < COUNT; i++) {
            numbers[i] = (int32_t)(random_bits(&seed) % 3);
            assert_ok(tw_blackboard_set_integer(worlds[0], agents[i], "hp", numbers[i]));
        }
        assert_ok(tw_blackboard_write_column(worlds[1], "hp", TW_COLUMN_INT32, agents, COUNT, numbers, 0));
        assert_int_equal(step_trees(worlds[0]).ticks, step_trees(worlds[1]).ticks);
        assert_int_equal(hash_of(worlds[0]), hash_of(worlds[1]));
    }
    assert_ok(tw_agent_destroy(worlds[1], agents[130]));
    spawn(worlds[1], tree_state_of(worlds[1], agents[129]).tree);
    assert_refused(worlds[1], tw_blackboard_write_column(worlds[1], "mood", TW_COLUMN_INT32, agents, COUNT, numbers, 0),
                   TW_ERROR_NOT_FOUND, "agent");
    tw_world_destroy(worlds[0]);
    tw_world_destroy(worlds[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_comes_back_as_it_was_written),
        cmocka_unit_test(an_entry_keeps_its_type_and_the_step_of_its_last_change),
        cmocka_unit_test(bad_writes_are_refused_with_the_cause),
        cmocka_unit_test(a_column_is_written_whole_or_not_at_all),
        cmocka_unit_test(a_queue_keeps_its_order_and_its_limit),
        cmocka_unit_test(texts_survive_churn_in_level_memory),
        cmocka_unit_test(numbers_parse_as_the_c_library_reads_them),
        cmocka_unit_test(values_parse_and_print),
        cmocka_unit_test(a_missing_entry_differs_from_a_stale_agent),
        cmocka_unit_test(a_column_over_mixed_trees_does_what_single_writes_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
