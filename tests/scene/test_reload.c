#include "scenes.h"

#define BUSY                                                                                              \
    GROUND "wind: {velocity: [2, 0], gust: 0.3}\n"                                                        \
           "flocks: {fish: {count: 40, home: [9, 9, 9], routes: [{points: [[1, 9, 1], [30, 9, 30]]}]}}\n" \
           "agents: {guards: {count: 5, target: thief}, thief: {position: [5, 5]}}\n"                     \
           "burnables: {crates: {count: 4}}\n"                                                            \
           "threats: {shark: {duration: 0.1}}\n"                                                          \
           "timeline: [{at: 0, ignite: {point: [25, 25]}}, {at: 1, wind: {gust: 0.6}}]\n"

TEST(an_unchanged_scene_changes_nothing) {
    stage* set = stage_of(BUSY);
    for (int i = 0; i < 4; i++) {
        reload(set, i % 2 ? BUSY "# a comment" : BUSY);
        run_steps(set->world, 30);
    }
    assert_int_equal(hash_of(set->world), hash_of_scene(BUSY, 120));
    assert_int_equal(set->logged, 0);
    close_stage(set);
}

TEST(a_bad_file_changes_nothing_and_gives_every_error) {
    stage* set = stage_of(BUSY);
    run_steps(set->world, 30);
    assert_int_equal(try_reload(set, BUSY "materials: {oil: {burn_time: 1}, tar: {jiter: 1}}\nhazard: {range: 0}"),
                     TW_ERROR_DATA);
    assert_has(set->messages, "jiter");
    assert_has(set->messages, "range is '0'");
    run_steps(set->world, 30);
    assert_int_equal(hash_of(set->world), hash_of_scene(BUSY, 60));
    close_stage(set);
}

TEST(a_world_that_refuses_is_put_back) {
    stage* set = stage_of(GROUND);
    tw_floor_def floor;
    assert_ok(tw_floor_def_init(&floor, sizeof floor));
    assert_ok(tw_floor_create(set->world, &floor, NULL));
    const uint64_t hash = hash_of(set->world);
    assert_int_equal(try_reload(set, GROUND "materials: {tar: }\nfloors: {roof: }\nwind: {gust: 1}"), TW_ERROR_DATA);
    assert_has(set->messages, "scene.yaml:3:10: error");
    assert_int_equal(hash_of(set->world), hash);
    close_stage(set);
}

TEST(only_what_changed_is_applied) {
    stage* set = stage_of(GROUND "flocks: {fish: {speed: 2, turn_rate: 3}}\nmaterials: {oil: {jitter: 0.9}}\n"
                                 "agents: {bob: {position: [1, 1]}, guards: {count: 3}}");
    const tw_id fish = id_of(set, "flock", "fish");
    set_number(set, "flock", "fish", "turn_rate", 0, 7);
    set_number(set, "agent", "bob", "position", 0, 20);
    set_number(set, "agent", "guards#1", "position", 0, 30);
    assert_ok(tw_agent_destroy(set->world, id_of(set, "agent", "guards#2")));
    reload(set, GROUND "flocks: {fish: {speed: 5, turn_rate: 3}}\n"
                       "agents: {bob: {position: [1, 1], speed: 3}, guards: {count: 3, team: 2, target: bob}}");
    assert_int_equal(id_of(set, "flock", "fish"), fish);
    assert_near(number_of(set, "flock", "fish", "speed", 0), 5, 0);
    assert_near(number_of(set, "flock", "fish", "turn_rate", 0), 7, 0);
    assert_near(number_of(set, "agent", "bob", "position", 0), 20, 0);
    assert_near(number_of(set, "agent", "guards#1", "position", 0), 30, 0);
    assert_near(number_of(set, "agent", "guards#3", "team", 0), 2, 0);
    assert_int_equal(count_of(set, "agent"), 3);
    tw_agent_def guard;
    assert_ok(tw_agent_get_def(set->world, id_of(set, "agent", "guards#3"), &guard, sizeof guard));
    assert_int_equal(guard.target, id_of(set, "agent", "bob"));
    stage* fresh = stage_of("");
    assert_near(number_of(set, "material", "oil", "jitter", 0), number_of(fresh, "material", "oil", "jitter", 0), 0);
    close_stage(fresh);
    close_stage(set);
}

TEST(objects_come_and_go) {
    stage* set = stage_of(GROUND "burnables: {crates: {count: 3}, cart: }\nmaterials: {tar: }\n"
                                 "flocks: {a: {routes: {way: {points: [[1, 1]]}}}, b: {routes: [{}]}}");
    reload(set, GROUND "burnables: {crates: {count: 5}, Cart: {height: 4}}\n"
                       "flocks: {a: {routes: {way: {points: [[1, 1], [2, 2]]}}}}");
    assert_int_equal(count_of(set, "burnable"), 6);
    assert_near(number_of(set, "burnable", "Cart", "height", 0), 4, 0);
    assert_int_equal(count_of(set, "flock"), 1);
    assert_int_equal(count_of(set, "route"), 1);
    uint32_t points = 0;
    assert_ok(tw_route_read_points(set->world, id_of(set, "route", "way"), 0, 0, NULL, &points));
    assert_int_equal(points, 2);
    reload(set, GROUND "materials: {tar: {height: 9}}");
    assert_near(number_of(set, "material", "tar", "height", 0), 9, 0);
    assert_int_equal(count_of(set, "burnable") + count_of(set, "flock"), 0);
    assert_int_equal(set->logged, 0);
    close_stage(set);
}

static void write_random_areas(char* text, size_t size, const uint64_t seeds[6]) {
    static const char* const materials[] = {"oil", "stone_wall", "none", "tar", "dry_grass"};
    size_t length = (size_t)snprintf(text, size, GROUND "floors: {roof: }\nmaterials: {tar: }\nfire:\n  areas:\n");
    for (int i = 0; i < 6; i++) {
        uint64_t seed = seeds[i];
        int numbers[6];
        for (int k = 0; k < 6; k++) {
            numbers[k] = (int)(random_bits(&seed) % 50);
        }
        static const char* const shapes[] = {"rect: [[%d, %d], [%d, %d]], rotation: 30}\n",
                                             "line: [[%d, %d], [%d, %d]], width: 3}\n",
                                             "ring: [%d, %d], radii: [%d, %d]}\n"};
        if (seeds[i] % 5 != 0) {
            length += (size_t)snprintf(text + length, size - length, "    - {material: %s, layer: %d, ",
                                       materials[numbers[4] % 5], numbers[5] % 2);
            length += (size_t)snprintf(text + length, size - length, shapes[numbers[5] % 3], numbers[0], numbers[1],
                                       numbers[2], numbers[3]);
        }
    }
}

TEST(edited_areas_give_the_ground_of_a_fresh_load) {
    uint64_t seed = 5;
    uint64_t seeds[6] = {1, 2, 3, 4, 6, 7};
    char text[2048];
    write_random_areas(text, sizeof text, seeds);
    stage* set = stage_of(text);
    for (int round = 0; round < 40; round++) {
        const uint64_t index = random_bits(&seed) % 6;
        seeds[index] = round % 4 ? random_bits(&seed) : seeds[5 - index];
        write_random_areas(text, sizeof text, seeds);
        reload(set, text);
        stage* fresh = stage_of(text);
        for (uint32_t layer = 0; layer < 2; layer++) {
            static uint8_t cells[2][100 * 100];
            const tw_cell_block block = {sizeof block, layer, 0, 0, 100, 100};
            assert_ok(tw_ground_read_cells(set->world, &block, cells[0], 0));
            assert_ok(tw_ground_read_cells(fresh->world, &block, cells[1], 0));
            assert_memory_equal(cells[0], cells[1], sizeof cells[0]);
        }
        close_stage(fresh);
    }
    close_stage(set);
}

TEST(repainting_spares_the_fire_around_it) {
#define LIT "timeline: [{at: 0, ignite: {circle: [25, 25], radius: 5}}]\n"
    stage* set = stage_of(GROUND LIT "fire: {protected: [{rect: [[0, 0], [4, 4]]}, {point: [2, 2]}]}");
    run_steps(set->world, 10);
    reload(set,
           GROUND LIT "fire: {protected: [{point: [2, 2]}], areas: [{material: dirt, ring: [25, 25], radius: 9}]}");
    run_steps(set->world, 1);
    assert_int_equal(cell_at(set, 25, 25).state, TW_CELL_BURNING);
    assert_string_equal(material_at(set, 34, 25.1, 0), "dirt");
    assert_true(cell_at(set, 2, 2).is_protected && !cell_at(set, 1, 1).is_protected);
    close_stage(set);
}

TEST(the_terrain_follows_its_file) {
    stage* set = open_stage();
    float height = 0;
    add_text(set, "maps/a.raw", "@@@@@@@@");
    load(set, "terrain: {size: [9, 9], heightmap: a.raw, height_range: [0, 255]}");
    add_text(set, "maps/a.raw", "AAAAAAAA");
    reload(set, NULL);
    assert_ok(tw_terrain_get_height(set->world, 1, 1, &height));
    assert_near(height, 'A', 1e-4);
    reload(set, "terrain: {size: [9, 9]}");
    assert_ok(tw_terrain_get_height(set->world, 1, 1, &height));
    assert_near(height, 0, 0);
    close_stage(set);
}

TEST(the_timeline_goes_on_from_now) {
    stage* set = stage_of("step_rate: 10\ntimeline: [{at: 0.4, threat: {}}, {at: 0.7, attractor: {}}]");
    run_steps(set->world, 5);
    reload(set, "step_rate: 10\ntimeline: [{at: 0, every: 0.1, until: 0.6, threat: {}}]");
    run_steps(set->world, 10);
    assert_int_equal(count_of(set, "threat"), 1 + 2);
    assert_int_equal(count_of(set, "attractor"), 0);
    close_stage(set);
}

TEST(what_needs_a_new_world_is_named) {
    stage* set = stage_of(GROUND "flocks: {fish: }");
    for (int i = 0; i < 2; i++) {
        assert_int_equal(try_reload(set, GROUND "seed: 2\nflocks: {fish: {cosmetic: true, speed: 9}}"), TW_PARTIAL);
        assert_has(set->messages, "warning: seed cannot change");
        assert_has(set->messages, "warning: flock cosmetic cannot change");
        assert_near(number_of(set, "flock", "fish", "speed", 0), 9, 0);
    }
    const uint64_t hash = hash_of(set->world);
    assert_int_equal(try_reload(set, GROUND "fire: {cell_size: 1}"), TW_PARTIAL);
    assert_has(set->messages, "cell_size cannot change while the world runs, so nothing was applied");
    assert_int_equal(hash_of(set->world), hash);
    close_stage(set);
}

TEST(a_reload_is_part_of_a_replay) {
    stage* set = stage_of(BUSY);
    assert_ok(tw_replay_record(set->world, 1));
    run_steps(set->world, 10);
    reload(set, BUSY "fire: {areas: [{material: oil, circle: [24, 24], radius: 3}]}\nobstacles: {rocks: {count: 3}}");
    run_steps(set->world, 10);
    uint64_t size = 0;
    assert_ok(tw_replay_save(set->world, NULL, 0, &size));
    void* replay = malloc(size);
    assert_ok(tw_replay_save(set->world, replay, size, &size));
    tw_world* world = make_world(0);
    assert_ok(tw_replay_open(world, replay, size));
    for (int i = 0; i < 20; i++) {
        assert_true(tw_replay_step(world) >= 0);
    }
    assert_int_equal(hash_of(world), hash_of(set->world));
    tw_world_destroy(world);
    free(replay);
    close_stage(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unchanged_scene_changes_nothing),
        cmocka_unit_test(a_bad_file_changes_nothing_and_gives_every_error),
        cmocka_unit_test(a_world_that_refuses_is_put_back),
        cmocka_unit_test(only_what_changed_is_applied),
        cmocka_unit_test(objects_come_and_go),
        cmocka_unit_test(edited_areas_give_the_ground_of_a_fresh_load),
        cmocka_unit_test(repainting_spares_the_fire_around_it),
        cmocka_unit_test(the_terrain_follows_its_file),
        cmocka_unit_test(the_timeline_goes_on_from_now),
        cmocka_unit_test(what_needs_a_new_world_is_named),
        cmocka_unit_test(a_reload_is_part_of_a_replay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
