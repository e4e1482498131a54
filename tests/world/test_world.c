/* Creating a world, stepping it, and its parameter tables. */
#include "base/params/object.h"
#include "support/support.h"
#include "world/world.h"

#include <stdio.h>

TEST(bad_definitions_and_hooks_are_refused_with_the_range) {
    tw_world* world = NULL;
    tw_error error;
    tw_world_def def;
    tw_world_def_init(&def, sizeof def);
    def.step_rate = 0;
    assert_int_equal(tw_world_create(&def, NULL, &world, &error), TW_ERROR_ARGUMENT);
    assert_string_equal(error.message, "world step_rate is 0; it must be a whole number from 1 to 1000 Hz");
    def.step_rate = 60;
    def.size[0] = 10;
    assert_int_equal(tw_world_create(&def, NULL, &world, &error), TW_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "along z"));
    tw_world_hooks hooks = {0};
    assert_int_equal(tw_world_create(NULL, &hooks, &world, &error), TW_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "tw_world_hooks_init"));
    assert_null(world);
}

TEST(an_older_and_shorter_struct_gets_the_newer_defaults) {
    tw_world_def def;
    memset(&def, 0xFF, sizeof def);
    assert_ok(tw_world_def_init(&def, offsetof(tw_world_def, cell_size)));
    tw_world* world = NULL;
    assert_ok(tw_world_create(&def, NULL, &world, NULL));
    assert_ok(tw_world_get_def(world, &def, sizeof def));
    assert_true(def.cell_size == 0.5);
    tw_world_destroy(world);
}

TEST(advance_runs_whole_steps_and_drops_a_backlog) {
    tw_world* world = make_world(0);
    uint32_t steps = 0;
    float fraction = 0;
    assert_ok(tw_world_advance(world, 2.5 / 60, 4, &steps, &fraction));
    assert_int_equal(steps, 2);
    assert_near(fraction, 0.5, 1e-6);
    assert_ok(tw_world_advance(world, 10, 4, &steps, &fraction));
    assert_int_equal(steps, 4);
    for (int frame = 0; frame < 100; frame++) {
        assert_ok(tw_world_advance(world, 1.0F / 60, 4, &steps, NULL));
        assert_int_equal(steps, 1);
    }
    assert_int_equal(stats_of(world).step, 106);
    assert_refused(world, tw_world_advance(world, NAN, 4, NULL, NULL), TW_ERROR_ARGUMENT, "seconds");
    tw_world_destroy(world);
}

static void assert_row_is_sound(const tw__table* table, const tw__row* row) {
    tw__any_def def;
    tw_param_value value;
    tw_error error = {{0}};
    assert_ok(tw_def_init(table->name, &def, table->def_size));
    if (tw_def_get_param(table->name, &def, row->name, &value, &error) != TW_OK ||
        tw_def_set_param(table->name, &def, row->name, &value, &error) != TW_OK) {
        fail_msg("%s", error.message);
    }
    assert_ptr_equal(tw__find_row(table, row->name, strlen(row->name)), row);
    assert_true(strlen(row->meaning) > 3 && tw__row_count(row) <= TW_MAX_PARAM_NUMBERS);
    assert_true(row->type != TW_PARAM_ID || tw__find_table(tw__systems, TW__SYSTEM_COUNT, row->refers));
    if (value.count > 0) {
        value.numbers[0] = NAN;
        assert_int_equal(tw_def_set_param(table->name, &def, row->name, &value, &error), TW_ERROR_ARGUMENT);
        assert_non_null(strstr(error.message, row->name));
    }
}

TEST(every_row_has_a_default_in_range_and_refuses_nan) {
    tw_table_info tables[128];
    uint32_t count = 0;
    assert_ok(tw_table_list(0, 128, tables, sizeof tables[0], &count));
    assert_true(count > 5);
    for (uint32_t i = 0; i < count; i++) {
        const tw__table* table = tw__find_table(tw__systems, TW__SYSTEM_COUNT, tables[i].name);
        assert_ptr_equal(table->meaning, tables[i].meaning);
        assert_true(table->def_size <= TW_MAX_DEF_SIZE);
        for (uint32_t row = 0; row < table->row_count; row++) {
            assert_row_is_sound(table, &table->rows[row]);
        }
    }
}

TEST(every_call_has_a_key_of_its_own) {
    tw_world* world = make_world(0);
    uint32_t listed = 0;
    uint32_t indexed = 0;
    for (uint32_t i = 0; i < TW__SYSTEM_COUNT; i++) {
        for (const tw__call_type* const* type = tw__systems[i]->calls; type && *type; type++) {
            listed++;
        }
    }
    for (uint32_t place = 0; place < TW__CALL_PLACES; place++) {
        indexed += tw__world_owner_of(world)->calls[place] != NULL;
    }
    assert_int_equal(indexed, listed);
    assert_true(listed < TW__CALL_PLACES / 2);
    tw_world_destroy(world);
}

TEST(parameters_are_reached_by_name) {
    tw_world* world = make_world(10);
    const tw_id hay = tw_id_from_name("hay");
    tw_param_value value = {.numbers = {2.5}, .count = 1};
    tw_material_def def;
    assert_ok(tw_object_set_param(world, "material", hay, "spread_speed", &value));
    assert_ok(tw_material_get_def(world, hay, &def, sizeof def));
    assert_true(def.spread_speed == 2.5F);
    assert_string_equal(def.name, "hay");
    value.numbers[0] = 21;
    assert_refused(world, tw_object_set_param(world, "material", hay, "spread_speed", &value), TW_ERROR_ARGUMENT,
                   "from 0.02 to 20 m/s");
    assert_refused(world, tw_material_create(world, &def, NULL), TW_ERROR_ARGUMENT, "already a material named 'hay'");
    assert_refused(world, tw_object_destroy(world, "obstacle", hay), TW_ERROR_NOT_FOUND, "no obstacle");
    tw_world_destroy(world);
}

TEST(names_are_found_as_objects_come_and_go) {
    tw_world* world = make_world(0);
    tw_id ids[300] = {0};
    uint64_t seed = 1;
    for (int turn = 1; turn <= 6000; turn++) {
        const uint32_t which = (uint32_t)(random_bits(&seed) % 300);
        tw_obstacle_def def;
        tw_obstacle_def_init(&def, sizeof def);
        (void)snprintf(def.name, sizeof def.name, "rock %u", which);
        tw_id found = 0;
        tw_object_find(world, "obstacle", def.name, &found);
        assert_int_equal(found, ids[which]);
        if (found && turn % 3) {
            assert_ok(tw_obstacle_destroy(world, found));
            ids[which] = 0;
        } else {
            assert_ok(tw_object_put(world, "obstacle", &def, "radius", &ids[which]));
            assert_true(found == 0 || found == ids[which]);
        }
        if (turn % 1000 == 0) {
            tw_world* copy = copy_by_snapshot(world);
            tw_world_destroy(world);
            world = copy;
            assert_saves_and_rolls_back(world, 1);
        }
    }
    tw_world_destroy(world);
}

TEST(creation_fails_cleanly_at_each_allocation) {
    tw_world* world = NULL;
    for (int64_t allowed = 0; !world; allowed++) {
        counting_allocator allocator = {.allowed = allowed};
        tw_world_hooks hooks = hooks_with_allocator(&allocator);
        hooks.thread_count = 2;
        const tw_result result = tw_world_create(NULL, &hooks, &world, NULL);
        assert_int_equal(result, allocator.refusals ? TW_ERROR_MEMORY : TW_OK);
        tw_world_destroy(world);
        assert_int_equal(allocator.live_bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_definitions_and_hooks_are_refused_with_the_range),
        cmocka_unit_test(an_older_and_shorter_struct_gets_the_newer_defaults),
        cmocka_unit_test(advance_runs_whole_steps_and_drops_a_backlog),
        cmocka_unit_test(every_row_has_a_default_in_range_and_refuses_nan),
        cmocka_unit_test(every_call_has_a_key_of_its_own),
        cmocka_unit_test(parameters_are_reached_by_name),
        cmocka_unit_test(names_are_found_as_objects_come_and_go),
        cmocka_unit_test(creation_fails_cleanly_at_each_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
