/* Each mistake gets one message, with its place and its cause. */
#include "scenes.h"

typedef struct mistake {
    const char* text;
    const char* place;
    const char* words;
} mistake;

#define assert_mistakes(list)                                                 \
    for (size_t i = 0; i < sizeof(list) / sizeof *(list); i++) {              \
        assert_scene_error((list)[i].text, (list)[i].place, (list)[i].words); \
    }

TEST(malformed_files) {
    static const mistake mistakes[] = {
        {"wind:\n\tgust: 1", "2:1", "tab"},
        {"wind: {gust: 1", "2:1", "starts on line 1"},
        {"seed: 1\n# caf\xe9\n", "2:6", "save the file as UTF-8"},
        {"seed: 1\n---\nseed: 2", "3:1", "second document"},
        {"seed:\xc2\xa0x\nwind: {}", "1:6", "a no-break space"},
        {"seed: \xef\xbc\x91", "1:7", "(the text has a full-width character)"},
        {"```yaml\nseed: 1\n```", "1:1", "Markdown fence"},
        {"{\n  // fish\n  \"seed\": 1\n}", "2:3", "a comment starts with #"},
        {"seed: *one", "1:7", "no whole anchor"},
        {"wind: &self {gust: *self}", "1:20", "no whole anchor"},
        {"wind: {<<: 3}", "1:12", "merges maps"},
        {"seed: 1\nSeed: 2", "2:1", "repeated; it is first on line 1"},
        {"[1, 2]: 3", "1:1", "a key must be a word"},
        {"- seed", "1:1", "must be a map"},
        {"seed:3", "1:1", "must be a map"},
        {"terrain: {heightmap: \"maps\\hills.png\"}", "1:27", "use single quotes"},
        {"version: 2\nsomething: new", "1:10", "reads scenes of version 1"},
    };
    assert_mistakes(mistakes);
}

TEST(wrong_keys) {
    static const mistake mistakes[] = {
        {"flocks: {a: {sped: 1}}", "1:14", "unknown key 'sped' in flock; did you mean 'speed'?"},
        {"flocks: {a: {contagion: 1}}", "1:14", "did you mean 'fear.contagion'?"},
        {"flocks: {a: {fear: {fleee: 1}}}", "1:21", "in flock fear; did you mean 'flee'?"},
        {"flocks: {a: {fear: 1}}", "1:20", "fear is '1'; it must be a map"},
        {"flocks: {a: {fear: {flee: 1}, fear.flee: 2}}", "1:31", "repeated"},
        {"wind: {hurricane_force: 1}", "1:8", "the nearest known one is"},
        {"wind: {gust: 0,5}", "1:16", "a point and no commas"},
        {"wind: {gust:1}", "1:8", "a colon needs a space"},
        {"wind: {\"\\e[31m\": 1}", "1:8", "'?[31m'"},
        {"wind.gust: 1", "1:1", "write wind: {gust: ...}"},
        {"threats: {\"a\\nb\": }", "1:11", "a line break"},
        {"gases: {\xc3\xa9: }\ngas_emitters: [{gas: e\xcc\x81}]", "2:22", "stored apart from its letter"},
        {"flocks: {a: {pose_rotation: 3}}", "1:13", "needs the key 'pose'"},
        {"obstacles: {a: {rotation: [1, 2]}}", "1:27", "an angle, or the quaternion"},
        {"flocks: fish", "1:9", "a map by name, or a list"},
        {"flocks: {a: {name: b}}", "1:20", "already named 'a'"},
        {"gases: [{name: a}, {name: A}]", "1:27", "already a gas named 'a'"},
        {"materials: {a: {like: b}, b: {like: a}}", "1:37", "circle"},
        {"viewer: {camera: {position: [1, 2, 3]}}", "1:9", "camera.target"},
    };
    assert_mistakes(mistakes);
}

TEST(wrong_values) {
    static const mistake mistakes[] = {
        {"flocks: {a: {speed: -4}}", "1:21", "speed is '-4'; it must be a number from 0.01 to 500 m/s"},
        {"flocks: {a: {speed: .inf}}", "1:21", "speed"},
        {"flocks: {a: {speed: 1e999}}", "1:21", "speed"},
        {"flocks: {a: {speed: 4 m/s}}", "1:21", "speed"},
        {"flocks: {a: {speed: }}", "1:14", "speed is empty"},
        {"flocks: {a: {count: '1,000'}}", "1:21", "no commas"},
        {"flocks: {a: {count: 10.5}}", "1:21", "whole number"},
        {"flocks: {a: {max_pitch: 91}}", "1:25", "from 0 to 90 degrees"},
        {"flocks: {a: {kind: cow}}", "1:20", "one of: free, fish, bird, herd"},
        {"flocks: {a: {cosmetic: maybe}}", "1:24", "true or false"},
        {"flocks: {a: {home: [1]}}", "1:20", "[x, y, z]"},
        {"flocks: {a: {bounds: [[0, 0], [1, 1]]}}", "1:22", "[[x, y, z], [x, y, z]]"},
        {"flocks: {a: {spawn: {sphere: [0, 0, 0], box: [[0, 0, 0], [1, 1, 1]]}}}", "1:46", "it takes one"},
        {"materials:\n  a:\n    color: #ff0000", "3:5", "in quotes"},
        {"seed: -1", "1:7", "whole number"},
        {"seed: 18446744073709551616", "1:7", "whole number"},
        {"terrain: {size: [100000, 10]}\nfire: {cell_size: 0.1}", "1:17", "cells"},
        {"terrain: {size: [-5, 10]}\ntimeline: [{at: 0, ignite: {point: [900, 900]}}]", "1:18", "size"},
        {"terrain: {heightmap: , origin: [1, 1]}", "1:10", "needs the key 'size'"},
        {GROUND "fire: {ground: dry grass}", "2:16", "did you mean 'dry_grass'?"},
        {GROUND "floors: {a: {elevation: 5}, b: {elevation: 2, layer: 2}}", "2:29", "floor"},
    };
    assert_mistakes(mistakes);
}

TEST(wrong_shapes_and_groups) {
    static const mistake mistakes[] = {
        {GROUND "fire: {areas: [{material: oil}]}", "2:16", "needs a shape"},
        {GROUND "fire: {areas: [{point: [1, 1]}]}", "2:16", "needs the key 'material'"},
        {GROUND "fire: {areas: [{material: oil, circle: [1, 1]}]}", "2:16", "needs the key 'radius'"},
        {GROUND "fire: {areas: [{material: oil, point: [1, 1], radius: 2}]}", "2:55", "write 'circle'"},
        {GROUND "fire: {areas: [{material: oil, line: [[1, 1]]}]}", "2:38", "two points"},
        {GROUND "fire: {areas: [{material: oil, point: [1, 1], layer: roof}]}", "2:54", "unknown floor 'roof'"},
        {GROUND "fire: {areas: {material: oil}}", "2:15", "must be a list"},
        {"fire: {areas: [{material: oil, point: [1, 1]}]}", "1:39", "ground"},
        {GROUND "agents: {a: {count: 900, spawn: {spacing: 10}}}", "2:33", "of 900 fit"},
        {GROUND "agents: {a: {count: 2, position: [1, 1]}}", "2:34", "takes its places from"},
        {GROUND "agents: {a: {count: 2}, b: {target: a}}", "2:37", "such as 'a#1'"},
        {GROUND "agents: {a: {count: 2}, a#2: }", "2:25", "a member of the group 'a'"},
        {GROUND "obstacles: {a: {count: 100000}}", "2:16", "more than 65536 obstacles"},
        {"agents: {a: {count: 2}}", "1:13", "needs a shape"},
    };
    assert_mistakes(mistakes);
}

TEST(wrong_timelines) {
    static const mistake mistakes[] = {
        {GROUND "timeline: [{at: 0, ignite: {point: [25, 2500]}}]", "2:36", "off the terrain"},
        {GROUND "timeline: [{ignite: {point: [1, 1]}}]", "2:12", "needs the key 'at'"},
        {GROUND "timeline: [{at: 1, terrain: {height_range: [0, 9]}}]", "2:29", "needs the key 'heightmap'"},
        {"timeline: [{at: 1, tree: {name: t}}]", "1:26", "needs the key 'file'"},
        {"timeline: [{at: 1, remove: }]", "1:20", "needs a kind and a name"},
        {"timeline: [{at: 1}]", "1:12", "does nothing"},
        {"timeline: [{at: 1, ignit: {}}]", "1:20", "did you mean 'ignite'?"},
        {"timeline: [{at: 1, fire: {cell_size: 1}}]", "1:38", "cannot change fire cell_size"},
        {"flocks: {a: }\ntimeline: [{at: 1, flock: {name: a, cosmetic: true}}]", "2:47",
         "cannot change flock cosmetic"},
        {"timeline: [{at: 2, threat: {name: a}}, {at: 1, remove: {threat: a}}]", "1:65", "unknown threat 'a'"},
        {"gases: {a: }\ntimeline: [{at: 1, remove: {gas: a}}, {at: 2, clear: a}]", "2:54", "removed by now"},
        {"timeline: [{at: 0, every: 0.001, until: 1e6, wind: {gust: 1}}]", "1:12", "more than 1000000 entries"},
        {"timeline: [{at: 5, every: 1, until: 2, wind: {gust: 1}}]", "1:37", "before at"},
        {GROUND "timeline: [{at: 0, pattern: {kind: directional, weights: [1, 2]}}]", "2:29", "weights"},
    };
    assert_mistakes(mistakes);
}

TEST(all_errors_come_at_once_and_in_order) {
    stage* set = open_stage();
    assert_int_equal(try_load(set, "timeline: [{at: -1, wind: {gust: 2}}]\n"
                                   "flocks: {a: {sped: 1, count: x}}\n"
                                   "terrain: {size: [9, 9], heightmap: absent.png}\n"
                                   "fire: {ground: lava}\n"),
                     TW_ERROR_FILE);
    tw_loader_message messages[8];
    uint32_t count = 0;
    assert_ok(tw_loader_read_messages(set->loader, 0, 8, messages, sizeof *messages, &count));
    assert_int_equal(count, 6);
    static const uint32_t places[][2] = {{1, 17}, {1, 34}, {2, 14}, {2, 30}, {3, 36}, {4, 16}};
    for (uint32_t i = 0; i < count; i++) {
        assert_string_equal(messages[i].path, "maps/scene.yaml");
        assert_int_equal(messages[i].line, places[i][0]);
        assert_int_equal(messages[i].column, places[i][1]);
    }
    close_stage(set);
}

static char* repeated(const char* start, const char* format, int count) {
    const size_t capacity = strlen(start) + (strlen(format) + 64) * (size_t)count + 1;
    char* text = malloc(capacity);
    size_t length = (size_t)snprintf(text, capacity, "%s", start);
    for (int i = 0; i < count; i++) {
        length += (size_t)snprintf(text + length, capacity - length, format, i + 1, i + 1, i, i, i, i);
    }
    return text;
}

TEST(limits_refuse) {
    char* texts[] = {repeated("seed: ", "[", 100000),
                     repeated("seed: ", "1", 3000),
                     repeated("k0: &a0 x\n", "k%d: &a%d [*a%d, *a%d, *a%d, *a%d]\n", 30),
                     repeated("k0: &a0 x\n", "k%d: &a%d [*a%d]\n", 100),
                     repeated("", "key%d: 1\n", 5000),
                     repeated("", "%%TAG !t%d! x\n", 101)};
    assert_scene_error(texts[0], "1:38", "the limit is 32 levels");
    assert_scene_error(texts[1], "1:7", "the limit is 2048 bytes");
    assert_scene_error(texts[2], "12:18", "the limit is 4000000");
    assert_scene_error(texts[3], "33:12", "the limit is 32 levels");
    assert_scene_error(texts[5], "1:1", "the limit is 100");
    stage* set = open_stage();
    assert_int_equal(try_load(set, texts[4]), TW_ERROR_DATA);
    tw_loader_stats stats;
    uint32_t kept = 0;
    assert_ok(tw_loader_get_stats(set->loader, &stats, sizeof stats));
    assert_ok(tw_loader_read_messages(set->loader, 0, 0, NULL, 0, &kept));
    assert_int_equal(stats.error_count, 5000);
    assert_int_equal(kept, TW_MAX_LOADER_MESSAGES);
    close_stage(set);
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        free(texts[i]);
    }
}

TEST(running_out_of_memory_is_a_result) {
    stage* set = open_stage();
    add_text(set, "maps/scene.yaml",
             GROUND "flocks: {a: {routes: [{points: [[1, 1], [2, 2]]}]}}\nburnables: {b: {count: 3}}\n"
                    "fire: {protected: [{point: [1, 1]}]}\ntimeline: [{at: 0, ignite: {point: [5, 5]}}]");
    tw_result result = TW_ERROR_MEMORY;
    for (int64_t allowed = 0; result != TW_OK; allowed++) {
        counting_allocator allocator = {.allowed = allowed};
        const tw_world_hooks hooks = hooks_with_allocator(&allocator);
        tw_world* world = NULL;
        result = tw_scene_load(set->scene, set->loader, &hooks, &world);
        assert_true(result == TW_OK ? world != NULL : result < 0 && !world && allocator.refusals > 0);
        tw_world_destroy(world);
        assert_int_equal(allocator.live_bytes, 0);
    }
    close_stage(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(malformed_files), cmocka_unit_test(wrong_keys),
        cmocka_unit_test(wrong_values),    cmocka_unit_test(wrong_shapes_and_groups),
        cmocka_unit_test(wrong_timelines), cmocka_unit_test(all_errors_come_at_once_and_in_order),
        cmocka_unit_test(limits_refuse),   cmocka_unit_test(running_out_of_memory_is_a_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
