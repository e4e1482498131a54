/* Writing tuned parameters back into a scene's text. */
#include "scenes.h"

#include <glob.h>

/* It lasts until the next call. */
static const char* tuned_text(stage* set) {
    static char text[65536];
    uint64_t size = 0;
    if (tw_scene_write_tuned(set->scene, set->loader, set->world, text, sizeof text - 1, &size) != TW_OK) {
        tw_loader_format_messages(set->loader, text, sizeof text, &size);
        fail_msg("%s", text);
    }
    text[size] = 0;
    return text;
}

TEST(an_edit_fits_its_surroundings) {
    static const char* const cases[][2] = {
        {"# \xe7\x81\xab\nflocks:\n  fish:\n    fear: {flee: 2}   # \xc3\xa9\n",
         "# \xe7\x81\xab\nflocks:\n  fish:\n    fear: {flee: 0.1}   # \xc3\xa9\n"},
        {"flocks:\r\n  fish:\r\n    home:\r\n    - 1\r\n    - 2  # z\r\n\r\n# end\r\nseed: 2",
         "flocks:\r\n  fish:\r\n    home:\r\n    - 1\r\n    - 2  # z\r\n    fear: {flee: 0.1}\r\n\r\n# end\r\nseed: 2"},
        {"flocks:\n  fish:   # empty\n", "flocks:\n  fish: {fear: {flee: 0.1}}   # empty\n"},
        {"flocks:\n- name: fish\n  Fear.Flee: '3'", "flocks:\n- name: fish\n  Fear.Flee: 0.1"},
        {"flocks: {fish: {fear: {}}}", "flocks: {fish: {fear: {flee: 0.1}}}"},
        {"{\"flocks\": {\"fish\": {\"count\": 5}}}",
         "{\"flocks\": {\"fish\": {\"count\": 5, \"fear\": {\"flee\": 0.1}}}}"},
        {"flocks: {cod: &a {count: 5}, fish: *a}", "flocks: {cod: &a {count: 5}, fish: {<<: *a, fear: {flee: 0.1}}}"},
        {"flocks: {fish: {fear: {flee: &n 2}}, cod: {speed: *n}}",
         "flocks: {fish: {fear: {flee: &n 0.1}}, cod: {speed: 2}}"},
        {"flocks: {fish: {fear: {flee: 2}}, cod: {like: fish}}",
         "flocks: {fish: {fear: {flee: 0.1}}, cod: {like: fish, fear: {flee: 2}}}"},
        {"flocks:\n  cod: &a {fear: {speed: 3}}\n  fish:\n    <<: *a\n",
         "flocks:\n  cod: &a {fear: {speed: 3}}\n  fish:\n    <<: *a\n    fear: {flee: 0.1, speed: 3}\n"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        stage* set = stage_of(cases[i][0]);
        assert_string_equal(tuned_text(set), cases[i][0]);
        set_number(set, "flock", "fish", "fear.flee", 0, 0.1);
        assert_string_equal(tuned_text(set), cases[i][1]);
        close_stage(set);
    }
}

TEST(missing_sections_are_added) {
    stage* set = stage_of("");
    set_number(set, "wind", NULL, "velocity", 1, -2.5);
    set_number(set, "material", "oil", "flammable", 0, 0);
    set_number(set, "fire_settings", NULL, "rain", 0, 0.3);
    const tw_param_value hay = {.integer = id_of(set, "material", "hay")};
    assert_ok(tw_object_set_param(set->world, "ground", 0, "material", &hay));
    assert_string_equal(tuned_text(set), "materials: {oil: {flammable: false}}\n"
                                         "fire: {ground: hay, rain: 0.3}\n"
                                         "wind: {velocity: [0, -2.5]}\n");
    close_stage(set);
}

TEST(what_the_world_moves_is_left_alone) {
    const char* text =
        GROUND "obstacles: {boat: {velocity: [1, 0, 0]}}\n"
               "agents: {bob: , guards: {count: 3}}\n"
               "timeline: [{at: 0, wind: {gust: 0.5}, agent: {name: bob, position: [9, 9], speed: 4}}]\n";
    stage* set = open_stage();
    assert_ok(tw_scene_override(set->scene, "hazard.range=5"));
    load(set, text);
    run_steps(set->world, 10);
    assert_string_equal(tuned_text(set), text);
    set_number(set, "wind", NULL, "gust", 0, 0.25);
    for (char name[] = "guards#1"; name[7] <= '3'; name[7]++) {
        set_number(set, "agent", name, "sight.cone", 0, 3.141592653589793 / 4);
    }
    assert_has(tuned_text(set), "guards: {count: 3, sight: {cone: 45}}");
    assert_has(tuned_text(set), "\nwind: {gust: 0.25}\n");
    close_stage(set);
}

TEST(edits_on_the_disk_are_kept) {
    stage* set = stage_of("wind: {gust: 0.1, gust_size: 10}");
    set_number(set, "wind", NULL, "gust", 0, 0.2);
    add_text(set, "maps/scene.yaml", "wind: {gust: 0.1, gust_size: 20}");
    assert_string_equal(tuned_text(set), "wind: {gust: 0.2, gust_size: 20}");
    close_stage(set);
}

TEST(an_edit_wins_over_a_tuned_value_but_an_earlier_save_does_not) {
    stage* set = open_stage();
    assert_ok(tw_scene_override(set->scene, "wind.gust=0.9"));
    load(set, "wind: {gust: 0.1, gust_size: 10}");
    set_number(set, "wind", NULL, "gust", 0, 0.2);
    set_number(set, "wind", NULL, "gust_size", 0, 11);
    add_text(set, "maps/scene.yaml", tuned_text(set));
    set_number(set, "wind", NULL, "gust_size", 0, 12);
    assert_string_equal(tuned_text(set), "wind: {gust: 0.2, gust_size: 12}");
    add_text(set, "maps/scene.yaml", "wind: {gust: 0.2, gust_size: 20}");
    assert_string_equal(tuned_text(set), "wind: {gust: 0.2, gust_size: 20}");
    close_stage(set);
}

static void save_gust(stage* set, double gust, const char* expected) {
    set_number(set, "wind", NULL, "gust", 0, gust);
    const char* text = tuned_text(set);
    assert_string_equal(text, expected);
    add_text(set, "maps/scene.yaml", text);
}

TEST(a_value_that_is_tuned_back_is_saved_and_an_edit_still_wins) {
    stage* set = stage_of("wind: {gust: 0.1}");
    save_gust(set, 0.2, "wind: {gust: 0.2}");
    set_number(set, "wind", NULL, "gust", 0, 0.5);
    tuned_text(set); /* and it is never saved */
    save_gust(set, 0.3, "wind: {gust: 0.3}");
    set_number(set, "wind", NULL, "gust", 0, 0.1);
    assert_int_not_equal(tw_scene_write_tuned(set->scene, set->loader, set->world, (char[4]){0}, 4, NULL), TW_OK);
    save_gust(set, 0.1, "wind: {gust: 0.1}");
    add_text(set, "maps/scene.yaml", "wind: {gust: 0.3}");
    save_gust(set, 0.1, "wind: {gust: 0.3}");
    add_text(set, "maps/scene.yaml", "wind: {gust: 0.1}");
    save_gust(set, 0.2, "wind: {gust: 0.2}");
    add_text(set, "maps/scene.yaml", "wind: {gust: 0.7}");
    save_gust(set, 0.1, "wind: {gust: 0.7}");
    close_stage(set);
}

TEST(neither_an_override_nor_the_timeline_replaces_a_saved_value) {
    stage* set = open_stage();
    assert_ok(tw_scene_override(set->scene, "wind.gust=0.9"));
    load(set, "{wind: {gust: 0.1}, timeline: [{at: 0, wind: {gust: 0.5}}]}");
    save_gust(set, 0.2, "{wind: {gust: 0.2}, timeline: [{at: 0, wind: {gust: 0.5}}]}");
    save_gust(set, 0.5, "{wind: {gust: 0.2}, timeline: [{at: 0, wind: {gust: 0.5}}]}");
    save_gust(set, 0.9, "{wind: {gust: 0.1}, timeline: [{at: 0, wind: {gust: 0.5}}]}");
    close_stage(set);
}

TEST(one_member_does_not_speak_for_its_group) {
    const char* text = GROUND "agents: {guards: {count: 2, speed: 2}}";
    stage* set = stage_of(text);
    set_number(set, "agent", "guards#1", "speed", 0, 0);
    assert_string_equal(tuned_text(set), text);
    assert_ok(tw_loader_format_messages(set->loader, set->messages, sizeof set->messages, NULL));
    assert_has(set->messages, "speed of agent guards is not saved");
    assert_ok(tw_agent_destroy(set->world, id_of(set, "agent", "guards#2")));
    assert_string_equal(tuned_text(set), text);
    close_stage(set);
}

TEST(a_value_goes_to_its_own_item_of_an_edited_list) {
    stage* set = stage_of(GROUND "burnables: [{point: [1, 1]}]");
    set_number(set, "burnable", "burnables.0", "height", 0, 7);
    add_text(set, "maps/scene.yaml", GROUND "burnables: [{point: [2, 2]}, {point: [1, 1]}]");
    assert_string_equal(tuned_text(set), GROUND "burnables: [{point: [2, 2]}, {point: [1, 1], height: 7}]");
    close_stage(set);
}

static void tune_at_random(stage* set, const char* table, const char* name, uint64_t* seed) {
    tw_param_info rows[160];
    uint32_t count = 0;
    assert_ok(tw_param_list(table, 0, 160, rows, sizeof *rows, &count));
    for (const tw_param_info* row = rows; row < rows + count; row++) {
        tw_param_value value;
        assert_ok(tw_object_get_param(set->world, table, id_of(set, table, name), row->name, &value));
        if (value.count > 0 && random_bits(seed) % 3 == 0 && !strstr(row->name, "count") &&
            !strstr(row->name, "velocity")) {
            const double number = random_between(seed, fmax(row->minimum, -50), fmin(row->maximum, row->minimum + 1e5));
            value.numbers[0] =
                row->type == TW_PARAM_FLOAT || row->type == TW_PARAM_DOUBLE ? number : floor(number + 0.5);
            tw_object_set_param(set->world, table, id_of(set, table, name), row->name, &value);
        }
    }
}

TEST(a_tuned_scene_loads_with_the_tuned_values) {
    static const char* const objects[][2] = {{"flock", "fish"},   {"flock", "cod"}, {"material", "tar"},
                                             {"material", "oil"}, {"route", "way"}, {"obstacle", "obstacles.0"},
                                             {"wind", NULL},      {"gas", "smoke"}, {"fire_settings", NULL}};
    for (uint64_t seed = 1; seed <= 12; seed++) {
        stage* set = stage_of(GROUND "materials:\n  tar: {like: oil}\n"
                                     "flocks:\n  fish: &fish\n    kind: fish\n    spawn: {sphere: [9, 9, 9]}\n"
                                     "  cod:\n    <<: *fish\n    routes:\n      way:\n"
                                     "obstacles:\n  - box: [[0, 0, 0], [1, 1, 1]]\n");
        uint64_t random = seed;
        for (size_t i = 0; i < sizeof objects / sizeof *objects; i++) {
            tune_at_random(set, objects[i][0], objects[i][1], &random);
        }
        stage* loaded = stage_of(tuned_text(set));
        for (size_t i = 0; i < sizeof objects / sizeof *objects; i++) {
            tw_param_info row;
            uint32_t count = 0;
            for (uint32_t k = 0; tw_param_list(objects[i][0], k, 1, &row, sizeof row, &count) >= 0 && count > 0; k++) {
                assert_near(number_of(loaded, objects[i][0], objects[i][1], row.name, 0),
                            number_of(set, objects[i][0], objects[i][1], row.name, 0), 0);
            }
        }
        close_stage(loaded);
        close_stage(set);
    }
}

TEST(shipped_scenes_write_and_reload_unchanged) {
    static char original[65536];
    glob_t found;
    assert_int_equal(glob(TW_SOURCE_DIR "/scenes/*.yaml", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        stage* set = calloc(1, sizeof *set);
        assert_ok(tw_loader_create(NULL, &set->loader));
        assert_ok(tw_scene_create(found.gl_pathv[i], &set->scene));
        load(set, NULL);
        run_steps(set->world, 90);
        memset(original, 0, sizeof original);
        assert_ok(tw_file_load(found.gl_pathv[i], original, sizeof original - 1, NULL, NULL));
        assert_string_equal(tuned_text(set), original);
        const uint64_t hash = hash_of(set->world);
        reload(set, NULL);
        assert_int_equal(hash_of(set->world), hash);
        assert_int_equal(set->logged, 0);
        close_stage(set);
    }
    globfree(&found);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_fits_its_surroundings),
        cmocka_unit_test(missing_sections_are_added),
        cmocka_unit_test(what_the_world_moves_is_left_alone),
        cmocka_unit_test(shipped_scenes_write_and_reload_unchanged),
        cmocka_unit_test(edits_on_the_disk_are_kept),
        cmocka_unit_test(a_tuned_scene_loads_with_the_tuned_values),
        cmocka_unit_test(an_edit_wins_over_a_tuned_value_but_an_earlier_save_does_not),
        cmocka_unit_test(a_value_that_is_tuned_back_is_saved_and_an_edit_still_wins),
        cmocka_unit_test(neither_an_override_nor_the_timeline_replaces_a_saved_value),
        cmocka_unit_test(one_member_does_not_speak_for_its_group),
        cmocka_unit_test(a_value_goes_to_its_own_item_of_an_edited_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
