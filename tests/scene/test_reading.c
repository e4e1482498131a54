/* A scene gives the world that the same calls in C give, however it is spelled. */
#include "scenes.h"

#include <fenv.h>
#include <locale.h>

#define DEGREE (3.141592653589793 / 180)

static const char plain[] = "seed: 9\n"
                            "step_rate: 30\n"
                            "terrain:\n"
                            "  origin: [-10, 0]\n"
                            "  size: [50, 40]\n"
                            "wind: {velocity: [1.5, -2], gust: 0.25}\n"
                            "materials:\n"
                            "  fuel: {like: brush, spread_speed: 1.5}\n"
                            "fire:\n"
                            "  ground: fuel\n"
                            "  areas:\n"
                            "    - {material: stone_wall, line: [[0, 0], [20, 30]], width: 1}\n"
                            "flocks:\n"
                            "  fish:\n"
                            "    kind: bird\n"
                            "    count: 100\n"
                            "    spawn: {sphere: [5, 20, 5], radius: 3}\n"
                            "    fear: {contagion: 0.75}\n"
                            "timeline:\n"
                            "  - {at: 0.5, ignite: {point: [25, 20]}}\n";

static void add_fire_by_hand(tw_world* world) {
    tw_id brush = 0;
    tw_id wall = 0;
    tw_material_def fuel;
    tw_ground_def ground;
    tw_shape shape;
    assert_ok(tw_object_find(world, "material", "brush", &brush));
    assert_ok(tw_object_find(world, "material", "stone_wall", &wall));
    assert_ok(tw_material_get_def(world, brush, &fuel, sizeof fuel));
    assert_ok(tw_ground_def_init(&ground, sizeof ground));
    strcpy(fuel.name, "fuel");
    fuel.spread_speed = 1.5F;
    assert_ok(tw_material_create(world, &fuel, &ground.material));
    assert_ok(tw_ground_set_def(world, &ground));
    assert_ok(tw_shape_line(&shape, sizeof shape, 0, 0, 20, 30, 1));
    assert_ok(tw_ground_paint(world, &shape, wall));
    char journal[1024];
    uint64_t size = 0;
    assert_ok(tw_journal_start(world, TW_JOURNAL_DEFER));
    assert_ok(tw_shape_point(&shape, sizeof shape, 25, 20));
    assert_ok(tw_fire_ignite(world, &shape, NULL, NULL));
    assert_ok(tw_journal_take(world, journal, sizeof journal, &size));
    assert_ok(tw_journal_stop(world));
    assert_ok(tw_timeline_add(world, 0.5, journal, size));
}

TEST(a_scene_equals_its_calls) {
    const tw_world_def def = {sizeof def, 30, 9, {-10, 0}, {50, 40}, 0.5};
    tw_world* world = NULL;
    assert_ok(tw_world_create(&def, NULL, &world, NULL));
    tw_wind_def wind;
    assert_ok(tw_wind_def_init(&wind, sizeof wind));
    wind.velocity[0] = 1.5F;
    wind.velocity[1] = -2;
    wind.gust = 0.25F;
    assert_ok(tw_wind_set_def(world, &wind));
    add_fire_by_hand(world);
    tw_flock_def flock;
    assert_ok(tw_flock_def_preset(&flock, sizeof flock, TW_FLOCK_BIRD));
    strcpy(flock.name, "fish");
    flock.count = 100;
    flock.spawn_shape = TW_SPAWN_SPHERE;
    flock.spawn_radius = 3;
    flock.fear_contagion = 0.75F;
    memcpy(flock.spawn_sphere, (double[]){5, 20, 5}, sizeof flock.spawn_sphere);
    memcpy(flock.home, flock.spawn_sphere, sizeof flock.home);
    assert_ok(tw_flock_create(world, &flock, NULL));
    run_steps(world, 60);
    assert_int_equal(hash_of(world), hash_of_scene(plain, 60));
    tw_world_destroy(world);
}

/* The plain scene with each `old` replaced. It lasts until the next call. */
static const char* edited(const char* old, const char* new) {
    static char text[4096];
    const char* rest = plain;
    size_t length = 0;
    assert_has(plain, old);
    for (const char* found = NULL; (found = strstr(rest, old)) != NULL; rest = found + strlen(old)) {
        length += (size_t)snprintf(text + length, sizeof text - length, "%.*s%s", (int)(found - rest), rest, new);
    }
    snprintf(text + length, sizeof text - length, "%s", rest);
    return text;
}

TEST(spellings_read_alike) {
    static const char* const edits[][2] = {
        {"\n", "\r\n"},
        {"\n", "\r"},
        {"\n", "   # \xe7\x81\xab \xc3\xa9\n\n"},
        {"seed", "\xef\xbb\xbf%YAML 1.1\n---\nSEED"},
        {"}}\n", "}}\n...\n---\n"},
        {"brush", "Brush"},
        {"ground: fuel", "Ground: FUEL"},
        {"kind: bird", "kind: Bird"},
        {"100", "1e2"},
        {"100", "' 100.0 '"},
        {"100", "0x64"},
        {"100", "1_00"},
        {"1.5", "\"+15E-1\""},
        {"0.25", ".25"},
        {"0.25", "!!float '0.2500000000000000000000000000000000000000000000000000000000000000001'"},
        {"seed: 9\n", "$schema: a.json\n!!str seed: !!int \"9\"\nagents: !!null \"null\"\n"},
        {"[-10, 0]", "[-10., -0.0]"},
        {"[5, 20, 5]", "[&five 5, 20, *five]"},
        {"[50, 40]", "\n  - 50\n  - !!float 40"},
        {"fear: {contagion: 0.75}", "fear.contagion: 0.75\n    vortex:\n    routes: []"},
        {"gust: 0.25}", "<<: [{gust: 0.25}, {gust: 1, velocity: [0, 0]}]}"},
        {"  fuel: {", "  - {name: fuel, "},
        {"seed: 9\n", "version: 1\nseed: 9\nagents:\nviewer: ~\nobstacles: {}\n"},
    };
    const uint64_t wanted = hash_of_scene(plain, 20);
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        if (hash_of_scene(edited(edits[i][0], edits[i][1]), 20) != wanted) {
            fail_msg("'%s' changes the world", edits[i][1]);
        }
    }
    assert_int_not_equal(hash_of_scene(edited("0.75", "0.76"), 20), wanted);
}

TEST(utf16_reads_alike) {
    static const uint16_t units[] = {0xfeff, 'g', 'a', 's', 'e', 's', ':', ' ', '{', 0x706b, 0xe9, 0xd83d, 0xdd25, '}'};
    for (int form = 0; form < 2; form++) {
        uint8_t bytes[sizeof units];
        for (size_t i = 0; i < sizeof bytes; i++) {
            bytes[i] = (uint8_t)(units[i / 2] >> (8 * ((i + form) % 2)));
        }
        stage* set = open_stage();
        assert_ok(tw_loader_add_file(set->loader, "maps/scene.yaml", bytes + 2, sizeof bytes - 2));
        assert_int_equal(try_load(set, NULL), TW_ERROR_DATA);
        assert_has(set->messages, "save it as UTF-8");
        assert_ok(tw_loader_add_file(set->loader, "maps/scene.yaml", bytes, sizeof bytes));
        load(set, NULL);
        assert_int_not_equal(id_of(set, "gas", "\xe7\x81\xab\xc3\xa9\xf0\x9f\x94\xa5"), 0);
        assert_ok(tw_loader_add_file(set->loader, "maps/scene.yaml", bytes, sizeof bytes - 4));
        assert_int_equal(try_load(set, NULL), TW_ERROR_DATA);
        assert_has(set->messages, "1:1: error: the file starts as UTF-16");
        close_stage(set);
    }
}

TEST(the_locale_changes_nothing) {
    const uint64_t wanted = hash_of_scene(plain, 20);
    if (!setlocale(LC_ALL, "de_DE.UTF-8")) {
        skip();
    }
    assert_int_equal(hash_of_scene(plain, 20), wanted);
    assert_scene_error("flocks: {a: {speed: 0}}", "1:21", "from 0.01 to");
    setlocale(LC_ALL, "C");
}

/* A key of a row, written at a value near its default. False for rows that need more than a number. */
static bool write_key(const tw_param_info* row, const tw_param_value* initial, char* text, double* out_wanted) {
    if (row->type > TW_PARAM_DOUBLE || (row->flags & (TW_PARAM_IS_LIST | TW_PARAM_IS_FIXED)) ||
        strstr(row->name, "layer")) {
        return false;
    }
    const double step = row->type >= TW_PARAM_FLOAT ? 0.0078125 : 1;
    *out_wanted = initial->numbers[0] + (initial->numbers[0] + step <= row->maximum ? step : -step);
    text += sprintf(text, "%s: %s", row->name, row->count > 1 ? "[" : "");
    for (uint32_t i = 0; i < row->count; i++) {
        const double number =
            i == 0 || row->count == 2 ? initial->numbers[i] + *out_wanted - initial->numbers[0] : initial->numbers[i];
        text += sprintf(text, "%s%.12g", i ? ", " : "", row->flags & TW_PARAM_IS_ANGLE ? number / DEGREE : number);
    }
    sprintf(text, "%s", row->count > 1 ? "]" : "");
    return true;
}

static void check_row(const tw_table_info* table, const tw_param_info* row, int* checked) {
    uint64_t def[TW_MAX_DEF_SIZE / 8];
    tw_param_value initial;
    char key[512];
    double wanted = 0;
    assert_ok(tw_def_init(table->name, def, table->def_size));
    assert_ok(tw_def_get_param(table->name, def, row->name, &initial, NULL));
    if (!write_key(row, &initial, key, &wanted)) {
        return;
    }
    const bool is_many = table->kind == TW_TABLE_MANY;
    const char* action = strcmp(table->name, "fire_settings") == 0 ? "fire" : table->name;
    action = strcmp(table->name, "ground") == 0 ? "terrain" : action;
    const char* ending = !is_many ? "" : action[strlen(action) - 1] == 's' ? "es" : "s";
    const char* start = strcmp(action, "route") == 0 ? "name: it, flock: herd, " : is_many ? "name: it, " : "";
    const char* herd = strcmp(action, "route") == 0 ? "flocks: {herd: {count: 1}}\n" : "";
    const char* ground = strcmp(action, "terrain") == 0 ? "" : GROUND;
    char scenes[2][1024];
    snprintf(scenes[0], sizeof scenes[0], "%s%s%s%s: %s{%s%s}%s", ground, herd, action, ending, is_many ? "[" : "",
             start, key, is_many ? "]" : "");
    snprintf(scenes[1], sizeof scenes[1], "%s%stimeline: [{at: 0, %s: {%s}}, {at: 0, %s: {%s%s}}]", ground, herd,
             action, start, action, is_many ? "name: it, " : "", key);
    for (uint32_t steps = 0; steps < 2; steps++) {
        stage* set = stage_of(scenes[steps]);
        run_steps(set->world, steps);
        if (strcmp(row->name, "duration") != 0 && !(steps && strstr("position point", row->name))) {
            assert_near(number_of(set, table->name, is_many ? "it" : NULL, row->name, 0), wanted,
                        1e-6 * (1 + fabs(wanted)));
        }
        assert_int_equal(set->logged, 0);
        close_stage(set);
    }
    ++*checked;
}

TEST(every_row_is_a_key_and_can_change_in_the_timeline) {
    tw_table_info tables[64];
    tw_param_info rows[160];
    uint32_t table_count = 0;
    int checked = 0;
    assert_ok(tw_table_list(0, 64, tables, sizeof *tables, &table_count));
    for (const tw_table_info* table = tables; table < tables + table_count; table++) {
        uint32_t count = 0;
        assert_ok(tw_param_list(table->name, 0, 160, rows, sizeof *rows, &count));
        for (uint32_t i = 0; table->kind != TW_TABLE_ARGUMENT && strcmp(table->name, "fire") != 0 && i < count; i++) {
            check_row(table, &rows[i], &checked);
        }
    }
    assert_true(checked > 150);
}

TEST(shorthands_set_rows) {
    stage* set = stage_of(GROUND "floors: {upstairs: , crowns: {elevation: 9}}\n"
                                 "materials: {pine: {like: oak, color: '#f80'}, oak: {like: forest, height: 17}}\n"
                                 "fire: {areas: [{material: pine, layer: Crowns, ring: [25, 25], radii: [20, 5], "
                                 "width: 2, rotation: 90}]}\n"
                                 "obstacles:\n"
                                 "  box: {box: [[4, 0, 6], [0, 2, 0]], rotation: 90}\n"
                                 "  log: {capsule: [[0, 1, 0], [-4, 1, 2]], radius: 0.5}\n"
                                 "flocks: {fish: {spawn: {box: [[0, 0, 0], [4, 6, 8]]}, max_pitch: 90}}\n");
    assert_near(number_of(set, "floor", "crowns", "layer", 0), 2, 0);
    assert_near(number_of(set, "material", "pine", "height", 0), 17, 0);
    assert_near(number_of(set, "material", "pine", "color", 1), 0x88 / 255.0, 1e-6);
    assert_string_equal(material_at(set, 25, 45, 2), "pine");
    assert_string_equal(material_at(set, 45, 25, 2), "");
    assert_near(number_of(set, "obstacle", "box", "position", 2), 3, 0);
    assert_near(number_of(set, "obstacle", "box", "half_size", 0), 2, 0);
    assert_near(number_of(set, "obstacle", "box", "rotation", 1), sqrt(0.5), 1e-6);
    assert_near(number_of(set, "obstacle", "log", "kind", 0), TW_OBSTACLE_CAPSULE, 0);
    assert_near(number_of(set, "obstacle", "log", "half_size", 0), -2, 0);
    assert_near(number_of(set, "flock", "fish", "home", 1), 3, 0);
    assert_near(number_of(set, "flock", "fish", "max_pitch", 0), 90 * DEGREE, 1e-6);
    close_stage(set);
}

TEST(routes_and_poses) {
    stage* set = stage_of("flocks: {fish: {count: 7, routes: [{mode: once, points: [[1, 2, 3], [4, 5]]}]}}");
    double points[6];
    uint32_t count = 0;
    assert_ok(tw_route_read_points(set->world, id_of(set, "route", "fish.routes.0"), 0, 2, points, &count));
    assert_memory_equal(points, ((double[]){1, 2, 3, 4, 0, 5}), sizeof points);
    char pose[1024];
    uint64_t size = 0;
    assert_ok(tw_flock_save_pose(set->world, id_of(set, "flock", "fish"), pose, sizeof pose, &size));
    assert_ok(tw_loader_add_file(set->loader, "poses/ring.pose", pose, size));
    assert_ok(tw_loader_set_root(set->loader, "."));
    load(set, "flocks: {fish: {home: [500, 0, 0], pose: ..\\poses\\ring.pose}}");
    tw_flock_info info;
    assert_ok(tw_flock_get_info(set->world, id_of(set, "flock", "fish"), &info, sizeof info));
    assert_int_equal(info.member_count, 7);
    assert_near(info.box[0], 500, 8);
    assert_ok(tw_loader_add_file(set->loader, "poses/ring.pose", pose, size - 1));
    assert_true(try_load(set, NULL) < 0);
    assert_has(set->messages, "scene.yaml:1:42: error: ");
    close_stage(set);
}

TEST(hints_and_duration) {
    stage* set = open_stage();
    tw_scene_info info;
    assert_int_equal(tw_scene_get_info(set->scene, &info, sizeof info), TW_ERROR_STATE);
    load(set, "");
    assert_ok(tw_scene_get_info(set->scene, &info, sizeof info));
    assert_true(info.duration == 10 && !info.has_camera);
    assert_near(info.sun_azimuth, 225 * DEGREE, 1e-6);
    load(set, "duration: 4\nviewer: {camera: {position: [1, 2, 3], target: [4, 5], field_of_view: 30}, haze: 80}");
    assert_ok(tw_scene_get_info(set->scene, &info, sizeof info));
    assert_true(info.duration == 4 && info.has_camera && info.camera_target[2] == 5 && info.haze == 80);
    assert_near(info.field_of_view, 30 * DEGREE, 1e-6);
    close_stage(set);
}

TEST(overrides_change_one_place) {
    stage* set = open_stage();
    assert_ok(tw_scene_override(set->scene, "Flocks.b.fear.speed=3"));
    assert_ok(tw_scene_override(set->scene, "wind.velocity=[1, 2]"));
    assert_ok(tw_scene_override(set->scene, "wind.velocity.1=5"));
    assert_ok(tw_scene_override(set->scene, "gases.v1.5.rise=2"));
    load(set, "flocks: {a: &both {fear: {speed: 4}}, b: *both}\ngases: {v1.5: {}}");
    assert_near(number_of(set, "flock", "a", "fear.speed", 0), 4, 0);
    assert_near(number_of(set, "flock", "b", "fear.speed", 0), 3, 0);
    assert_near(number_of(set, "wind", NULL, "velocity", 1), 5, 0);
    assert_near(number_of(set, "gas", "v1.5", "rise", 0), 2, 0);
    assert_ok(tw_scene_override(set->scene, "wind.gst=1"));
    assert_ok(tw_scene_override(set->scene, "wind.velocity.7=1"));
    assert_ok(tw_scene_override(set->scene, "wind"));
    assert_int_equal(try_load(set, NULL), TW_ERROR_DATA);
    assert_has(set->messages, "override 'wind.gst=1': error: unknown key 'gst' in wind; did you mean 'gust'?");
    assert_has(set->messages, "'7' must be a place in a list");
    assert_has(set->messages, "KEY.PATH=VALUE");
    close_stage(set);
}

TEST(json_escapes_give_any_character) {
    stage* set = stage_of("{\"threats\": {\"\\u9c7c\\ud842\\uDFB7\": {}, \"\\\\ud842\\\\udfb7\": {}}}");
    assert_int_not_equal(id_of(set, "threat", "\xe9\xb1\xbc\xf0\xa0\xae\xb7"), 0);
    assert_int_not_equal(id_of(set, "threat", "\\ud842\\udfb7"), 0);
    close_stage(set);
}

TEST(only_double_quotes_have_escapes) {
    stage* set = stage_of("threats:\n  'a\\uD83D\\uDE00': {}\n  b\\ud83d\\ude00: {}\n  \"c\\uD83D\\uDE00\": {}");
    assert_int_not_equal(id_of(set, "threat", "a\\uD83D\\uDE00"), 0);
    assert_int_not_equal(id_of(set, "threat", "b\\ud83d\\ude00"), 0);
    assert_int_not_equal(id_of(set, "threat", "c\xf0\x9f\x98\x80"), 0);
    close_stage(set);
}

static void assert_entry(const stage* set, const char* key, uint32_t type, double number) {
    tw_blackboard_entry entry;
    assert_ok(tw_blackboard_get(set->world, 0, key, &entry, sizeof entry));
    assert_int_equal(entry.value.type, type);
    assert_true(type == TW_VALUE_TEXT || entry.value.number == number);
}

TEST(a_blackboard_keeps_tags_and_letter_case) {
    stage* set = open_stage();
    assert_ok(tw_scene_override(set->scene, "blackboard.Hp=3"));
    load(set, "Blackboard: {hp: !!float 100, HP: !!int '7', code: !!str 12, up: !!bool 'yes', <<: {hP: 1, Code: 2}}");
    assert_entry(set, "world.hp", TW_VALUE_REAL, 100);
    assert_entry(set, "world.HP", TW_VALUE_INTEGER, 7);
    assert_entry(set, "world.Hp", TW_VALUE_INTEGER, 3);
    assert_entry(set, "world.hP", TW_VALUE_INTEGER, 1);
    assert_entry(set, "world.code", TW_VALUE_TEXT, 0);
    assert_entry(set, "world.up", TW_VALUE_BOOL, 1);
    close_stage(set);
    assert_scene_error("blackboard: {hp: 1, hp: 2}", "1:21", "is repeated");
    assert_scene_error("wind: {gust: 1, GUST: 0}", "1:17", "is repeated");
}

TEST(what_a_yaml_library_changes_reads_alike) {
    assert_int_equal(hash_of_scene(GROUND "floors: {attic: {elevation: 6}, loft: {elevation: 3}}", 1),
                     hash_of_scene(GROUND "floors: {loft: {elevation: 3}, attic: {elevation: 6}}", 1));
    assert_int_equal(hash_of_scene(GROUND "burnables: {a: {count: 3, spawn: {true: dry_grass}}}", 1),
                     hash_of_scene(GROUND "burnables: {a: {count: 3, spawn: {on: dry_grass}}}", 1));
}

TEST(the_hosts_rounding_mode_changes_nothing) {
    static const char text[] =
        GROUND "blackboard: {a: 0.1, b: 1.2345678901234567e-30}\n"
               "agents: {a: {count: 20, heading: 33.3, spawn: {circle: [20.1, 20.7], radius: 9}}}";
    static const int modes[] = {FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    const uint64_t wanted = hash_of_scene(text, 1);
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
        fesetround(modes[i]);
        const uint64_t hash = hash_of_scene(text, 1);
        const int left = fegetround();
        fesetround(FE_TONEAREST);
        assert_int_equal(hash, wanted);
        assert_int_equal(left, modes[i]);
    }
}

TEST(too_many_objects_are_refused_before_any_is_placed) {
    /* Placing the first group would fail for want of room, with an error of its own. */
    assert_scene_error(GROUND "agents: {a: {count: 1000000, spawn: {spacing: 9}}, b: {count: 1e6}}", "2:55",
                       "more than 1048576 agents");
}

TEST(an_override_that_misspells_a_name_is_warned_of) {
    stage* set = open_stage();
    assert_ok(tw_scene_override(set->scene, "flocks.fsh.count=5"));
    load(set, "flocks: {fish: {count: 3}}");
    assert_has(set->messages, "warning: this adds 'fsh', which the scene lacks; did you mean 'fish'?");
    close_stage(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_equals_its_calls),
        cmocka_unit_test(spellings_read_alike),
        cmocka_unit_test(utf16_reads_alike),
        cmocka_unit_test(the_locale_changes_nothing),
        cmocka_unit_test(every_row_is_a_key_and_can_change_in_the_timeline),
        cmocka_unit_test(shorthands_set_rows),
        cmocka_unit_test(routes_and_poses),
        cmocka_unit_test(hints_and_duration),
        cmocka_unit_test(overrides_change_one_place),
        cmocka_unit_test(json_escapes_give_any_character),
        cmocka_unit_test(only_double_quotes_have_escapes),
        cmocka_unit_test(a_blackboard_keeps_tags_and_letter_case),
        cmocka_unit_test(what_a_yaml_library_changes_reads_alike),
        cmocka_unit_test(the_hosts_rounding_mode_changes_nothing),
        cmocka_unit_test(too_many_objects_are_refused_before_any_is_placed),
        cmocka_unit_test(an_override_that_misspells_a_name_is_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
