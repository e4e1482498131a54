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

static double entry_of(const stage* set, const char* agent, const char* key) {
    tw_blackboard_entry entry;
    const tw_result result = tw_blackboard_get(set->world, id_of(set, "agent", agent), key, &entry, sizeof entry);
    return result == TW_OK ? entry.value.number : -1;
}

TEST(a_file_caught_half_written_changes_nothing) {
    static const char whole[] = "agents:\n  ann:\n    speed: 25\n  bob:\n    speed: 3\n"
                                "flocks:\n  fish:\n    count: 100\n";
    stage* set = stage_of(whole);
    const uint64_t hash = hash_of(set->world);
    const size_t last_section = (size_t)(strstr(whole, "flocks") - whole);
    for (size_t size = 0; size < sizeof whole - 2; size++) {
        /* A whole last section, or whole lines of it, may have been deleted on purpose. */
        if (size + 1 < last_section || (whole[size] != '\n' && whole[size - 1] != '\n' && whole[size - 1] != ' ')) {
            assert_ok(tw_loader_add_file(set->loader, "maps/scene.yaml", whole, size));
            assert_int_equal(try_reload(set, NULL), TW_ERROR_DATA);
            assert_int_equal(tw_scene_write_tuned(set->scene, set->loader, set->world, NULL, 0, NULL), TW_ERROR_DATA);
        }
    }
    assert_int_equal(try_reload(set, "# a comment\n"), TW_ERROR_DATA);
    assert_int_equal(try_reload(set, "agents:\n  ann:\n    speed: 9\n  bob:\n    spe"), TW_ERROR_DATA);
    assert_has(set->messages, "end it with a comment line");
    assert_int_equal(try_reload(set, "agents:\n  ann:\n    speed: 9\n  bob:\n"), TW_ERROR_DATA);
    reload(set, "flocks:\n  fish:\n    count: 100\nagents:\n  ann:\n    speed: 25\n  bob:\n    speed: 3\n");
    reload(set, whole);
    assert_int_equal(hash_of(set->world), hash);
    reload(set, "agents:\n  ann:\n    speed: 25\n# whole\n");
    assert_int_equal(count_of(set, "agent") + count_of(set, "flock"), 1);
    reload(set, "{}");
    assert_int_equal(count_of(set, "agent"), 0);
    close_stage(set);
}

TEST(an_edited_tree_and_blackboard_keep_their_state) {
#define TREE(wait)                                                                           \
    "<root BTCPP_format='4'><BehaviorTree ID='A'><Sequence><Script code='hp -= 2.5'/><Wait " \
    "seconds='" wait "'/></Sequence></BehaviorTree></root>"
    stage* set = open_stage();
    add_text(set, "maps/a.xml", TREE("50"));
    load(set, "agents: {bob: {tree: a.xml, blackboard: {hp: 100, mood: 1, ammo: 3}}}");
    run_steps(set->world, 30);
    add_text(set, "maps/a.xml", TREE("60"));
    reload(set, "agents: {bob: {tree: a.xml, blackboard: {hp: 100, mood: calm}}}");
    run_steps(set->world, 30);
    assert_near(entry_of(set, "bob", "hp"), 97.5, 0);
    assert_near(entry_of(set, "bob", "mood"), 0, 0);
    assert_near(entry_of(set, "bob", "ammo"), -1, 0);
    reload(set, "agents: {bob: {tree: a.xml, blackboard: {hp: 99.5}}}");
    assert_near(entry_of(set, "bob", "hp"), 99.5, 0);
    assert_int_equal(set->logged, 0);
    close_stage(set);
}

static bool has_burnable_like(const stage* set, const stage* other, const char* name) {
    for (char own[] = "huts#1"; own[5] <= '9'; own[5]++) {
        if (id_of(set, "burnable", own) &&
            number_of(set, "burnable", own, "point", 0) == number_of(other, "burnable", name, "point", 0) &&
            number_of(set, "burnable", own, "rotation", 0) == number_of(other, "burnable", name, "rotation", 0)) {
            return true;
        }
    }
    return false;
}

TEST(a_rock_displaces_only_the_member_under_it) {
    stage* set = stage_of(GROUND "burnables: {huts: {count: 8}}");
    stage* before = stage_of(GROUND "burnables: {huts: {count: 8}}");
    char text[256];
    snprintf(text, sizeof text, GROUND "burnables: {huts: {count: 9}}\nobstacles: [{sphere: [%f, %f], radius: 0.6}]",
             number_of(set, "burnable", "huts#2", "point", 0), number_of(set, "burnable", "huts#2", "point", 1));
    reload(set, text);
    stage* fresh = stage_of(text);
    for (char name[] = "huts#1"; name[5] <= '9'; name[5]++) {
        assert_true(has_burnable_like(set, fresh, name));
        if (name[5] < '9') {
            assert_int_equal(id_of(set, "burnable", name), id_of(before, "burnable", name));
            assert_int_equal(number_of(set, "burnable", name, "point", 0) ==
                                 number_of(before, "burnable", name, "point", 0),
                             name[5] != '2');
        }
    }
    close_stage(fresh);
    close_stage(before);
    close_stage(set);
}

TEST(items_of_lists_keep_their_ids_with_all_that_names_them) {
#define FLOCK "{count: 5, routes: [{points: [[1, 1], [9, 9]]}]}"
    stage* set = stage_of(GROUND "flocks: [" FLOCK "]\nburnables: [{count: 3}]\n"
                                 "agents: [{position: [1, 1]}, {position: [2, 2], target: agents.0}]");
    const tw_id ids[] = {id_of(set, "flock", "flocks.0"), id_of(set, "route", "flocks.0.routes.0"),
                         id_of(set, "burnable", "burnables.0#2"), id_of(set, "agent", "agents.1")};
    const double x = number_of(set, "burnable", "burnables.0#2", "point", 0);
    reload(set,
           GROUND "flocks: [{count: 2, routes: [{points: [[1, 1], [9, 9]]}]}, " FLOCK "]\n"
                  "burnables: [{point: [5, 5]}, {count: 3}]\n"
                  "agents: [{position: [3, 3]}, {position: [1, 1]}, {name: bob, position: [2, 2], target: agents.0}]");
    assert_int_equal(id_of(set, "flock", "flocks.1"), ids[0]);
    assert_int_equal(id_of(set, "route", "flocks.1.routes.0"), ids[1]);
    assert_int_equal(id_of(set, "burnable", "burnables.1#2"), ids[2]);
    assert_near(number_of(set, "burnable", "burnables.1#2", "point", 0), x, 0);
    tw_agent_def bob;
    assert_ok(tw_agent_get_def(set->world, ids[3], &bob, sizeof bob));
    assert_string_equal(bob.name, "bob");
    assert_int_equal(bob.target, id_of(set, "agent", "agents.0"));
    assert_int_equal(set->logged, 0);
    close_stage(set);
}

TEST(a_single_object_is_the_first_member_of_its_group) {
    stage* set = stage_of(GROUND "agents: {guard: {}, dead: {}}");
    const tw_id guard = id_of(set, "agent", "guard");
    set_number(set, "agent", "guard", "speed", 0, 3);
    assert_ok(tw_agent_destroy(set->world, id_of(set, "agent", "dead")));
    reload(set, GROUND "agents: {guard: {count: 2}, dead: {count: 2}}");
    assert_int_equal(id_of(set, "agent", "guard#1"), guard);
    assert_near(number_of(set, "agent", "guard#1", "speed", 0), 3, 0);
    assert_true(id_of(set, "agent", "dead#1") == 0 && count_of(set, "agent") == 3);
    reload(set, GROUND "agents: {guard: {position: [7, 8]}}");
    assert_true(id_of(set, "agent", "guard") == guard && count_of(set, "agent") == 1);
    assert_near(number_of(set, "agent", "guard", "position", 0), 7, 0);
    close_stage(set);
}

TEST(an_edit_elsewhere_undoes_nothing_that_happened) {
#define HILL(top) "terrain: {size: [50, 50], heightmap: a.raw, height_range: [0, " top "]}\n"
#define PAST "timeline: [{at: 0, remove: {obstacle: gate}, paint: {material: oil, point: [20, 20]}}]\n"
    stage* set = open_stage();
    add_text(set, "maps/a.raw", "@@@@@@@@");
    load(set, HILL("4") PAST "agents: {ann: {position: [1, 1], target: bob}, bob: , cy: }\n"
                             "obstacles: {gate: , rock: {sphere: [9, 9]}}\n"
                             "fire: {areas: [{material: hay, circle: [20, 20], radius: 5}]}");
    run_steps(set->world, 1);
    set_number(set, "agent", "ann", "position", 0, 30);
    assert_ok(tw_object_set_param(set->world, "agent", id_of(set, "agent", "ann"), "target", &(tw_param_value){0}));
    assert_ok(tw_agent_destroy(set->world, id_of(set, "agent", "cy")));
    reload(set, HILL("255") PAST "agents: {ann: {position: [1, 1], target: bob}, bob: , cy: {speed: 1}, di: }\n"
                                 "obstacles: {gate: {radius: 3}, rock: {sphere: [9, 9]}}\n"
                                 "fire: {areas: [{material: hay, circle: [20, 20], radius: 8}]}");
    tw_agent_def ann;
    assert_ok(tw_agent_get_def(set->world, id_of(set, "agent", "ann"), &ann, sizeof ann));
    assert_true(ann.position[0] == 30 && ann.target == 0);
    assert_near(number_of(set, "obstacle", "rock", "position", 1), '@', 1e-4);
    assert_true(!id_of(set, "agent", "cy") && !id_of(set, "obstacle", "gate"));
    assert_string_equal(material_at(set, 20, 20, 0), "oil");
    assert_string_equal(material_at(set, 27, 20, 0), "hay");
    close_stage(set);
}

TEST(floors_come_go_and_trade_places) {
    static const char* const names[] = {"cellar", "loft", "roof", "tower"};
    uint64_t seed = 4;
    stage* set = stage_of(GROUND);
    for (int round = 0; round < 60; round++) {
        char floors[256] = "";
        char areas[512] = "";
        char text[1024];
        for (int i = 0; i < 4; i++) {
            if (random_bits(&seed) % 3) {
                sprintf(floors + strlen(floors), "%s: {elevation: %d}, ", names[i],
                        (int)(random_bits(&seed) % 5) * 4 + i + 1);
                sprintf(areas + strlen(areas), "{material: hay, layer: %s, point: [%d, 5]}, ", names[i], i + 1);
            }
        }
        snprintf(text, sizeof text, GROUND "floors: {%s}\nfire: {areas: [%s]}", floors, areas);
        reload(set, text);
        stage* fresh = stage_of(text);
        for (int i = 0; i < 4; i++) {
            const bool exists = id_of(fresh, "floor", names[i]) != 0;
            const double layer = exists ? number_of(fresh, "floor", names[i], "layer", 0) : 0;
            assert_int_equal(id_of(set, "floor", names[i]) != 0, exists);
            for (uint32_t other = 1; other <= count_of(set, "floor"); other++) {
                assert_string_equal(material_at(set, i + 1, 5, other), other == layer ? "hay" : "");
            }
            if (exists) {
                assert_near(number_of(set, "floor", names[i], "layer", 0), layer, 0);
                assert_near(number_of(set, "floor", names[i], "elevation", 0),
                            number_of(fresh, "floor", names[i], "elevation", 0), 0);
            }
        }
        close_stage(fresh);
    }
    close_stage(set);
}

TEST(what_the_game_did_refuses_no_valid_file) {
    stage* set = stage_of("flocks: {fish: }\nagents: {bob: {hazard: {calm: 0.1, alarm: 0.9}}}");
    assert_ok(tw_object_destroy(set->world, "flock", id_of(set, "flock", "fish")));
    set_number(set, "agent", "bob", "hazard.calm", 0, 0.8);
    reload(set, "flocks: {fish: {routes: [{}]}}\nagents: {bob: {hazard: {calm: 0.1, alarm: 0.5}}}");
    assert_has(set->messages, "warning: the flock 'fish' is gone");
    assert_near(number_of(set, "agent", "bob", "hazard.alarm", 0), 0.5, 0);
    assert_near(number_of(set, "agent", "bob", "hazard.calm", 0), 0.1, 1e-6);
    close_stage(set);
}

TEST(the_file_wins_in_a_snapshot_of_format_1) {
    static char bytes[1 << 22];
    uint64_t size = 0;
    stage* set = calloc(1, sizeof *set);
    assert_ok(tw_loader_create(NULL, &set->loader));
    assert_ok(tw_scene_create(TW_SOURCE_DIR "/tests/formats/1/busy.yaml", &set->scene));
    assert_ok(tw_scene_override(set->scene, "wind.gust_size=77"));
    load(set, NULL);
    assert_ok(tw_file_load(TW_SOURCE_DIR "/tests/formats/1/running.snapshot", bytes, sizeof bytes, &size, NULL));
    assert_ok(tw_snapshot_load(set->world, bytes, size));
    const uint32_t objects = count_of(set, "agent") + count_of(set, "burnable") + count_of(set, "threat");
    reload(set, NULL);
    assert_has(set->messages, "the file wins");
    assert_near(number_of(set, "wind", NULL, "gust_size", 0), 77, 0);
    assert_int_equal(count_of(set, "agent") + count_of(set, "burnable") + count_of(set, "threat"), objects);
    reload(set, NULL);
    assert_string_equal(set->messages, "");
    close_stage(set);
}

TEST(a_damaged_edition_does_no_harm) {
#define RICH BUSY "blackboard: {a: 1}\nfire: {areas: [{material: oil, fuel: 0.5, point: [3, 3]}]}\nobstacles: [{}]"
    static uint8_t edition[16384];
    uint64_t seed = 9;
    stage* set = stage_of(RICH);
    assert_ok(tw_checkpoint_save(set->world, 0));
    for (int round = 0; round < 300; round++) {
        uint64_t size = 0;
        assert_ok(tw_checkpoint_restore(set->world, 0));
        assert_ok(tw_world_get_attachment(set->world, "tinderwild.scene", edition, sizeof edition, &size));
        edition[random_bits(&seed) % size] = (uint8_t)random_bits(&seed);
        size -= round % 10 ? 0 : random_bits(&seed) % size;
        assert_ok(tw_world_set_attachment(set->world, "tinderwild.scene", edition, size));
        const uint64_t hash = hash_of(set->world);
        tw_scene_write_tuned(set->scene, set->loader, set->world, NULL, 0, NULL);
        assert_true(try_reload(set, NULL) >= 0 || hash_of(set->world) == hash);
    }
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
        cmocka_unit_test(a_file_caught_half_written_changes_nothing),
        cmocka_unit_test(an_edited_tree_and_blackboard_keep_their_state),
        cmocka_unit_test(a_rock_displaces_only_the_member_under_it),
        cmocka_unit_test(items_of_lists_keep_their_ids_with_all_that_names_them),
        cmocka_unit_test(a_single_object_is_the_first_member_of_its_group),
        cmocka_unit_test(an_edit_elsewhere_undoes_nothing_that_happened),
        cmocka_unit_test(floors_come_go_and_trade_places),
        cmocka_unit_test(what_the_game_did_refuses_no_valid_file),
        cmocka_unit_test(the_file_wins_in_a_snapshot_of_format_1),
        cmocka_unit_test(a_damaged_edition_does_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
