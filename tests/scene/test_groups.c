/* Groups of objects, and the trees and blackboards of agents. */
#include "scenes.h"

static double member_number(const stage* set, const char* table, uint32_t index, const char* row, uint32_t axis) {
    char name[32];
    snprintf(name, sizeof name, "it#%u", index + 1);
    return number_of(set, table, name, row, axis);
}

TEST(members_fill_their_shape_evenly) {
    static const struct {
        const char* shape;
        double mean[2];
        double variance[2];
    } cases[] = {
        {"circle: [20, 30], radius: 10", {20, 30}, {25, 25}},
        {"rect: [[19, 19], [31, 25]], rotation: 90", {25, 22}, {3, 12}},
        {"ring: [25, 25], radii: [10, 4]", {25, 25}, {50, 8}},
        {"line: [[10, 20], [12, 20], [40, 20]], width: 6", {25, 20}, {75, 3}},
        {"", {25, 25}, {2500.0 / 12, 2500.0 / 12}},
    };
    enum { COUNT = 3000 };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[256];
        snprintf(text, sizeof text, GROUND "heat_sensors: {it: {count: %d, spawn: {%s}}}", COUNT, cases[i].shape);
        stage* set = stage_of(text);
        for (uint32_t axis = 0; axis < 2; axis++) {
            double sum = 0;
            double squares = 0;
            for (uint32_t k = 0; k < COUNT; k++) {
                const double offset = member_number(set, "heat_sensor", k, "point", axis) - cases[i].mean[axis];
                sum += offset;
                squares += offset * offset;
            }
            assert_near(sum / COUNT, 0, 4 * sqrt(cases[i].variance[axis] / COUNT));
            assert_near(squares / COUNT, cases[i].variance[axis], 0.08 * cases[i].variance[axis]);
        }
        close_stage(set);
    }
}

TEST(members_keep_to_their_materials_and_apart) {
    stage* set = stage_of(GROUND "fire: {areas: [{material: forest, circle: [15, 15], radius: 12}, "
                                 "{material: stone_wall, rect: [[30, 0], [40, 50]]}, "
                                 "{material: water, rect: [[40, 0], [50, 50]]}]}\n"
                                 "burnables: {it: {kind: tree, count: 50, spawn: {on: forest, spacing: 2}}}\n"
                                 "agents: {it: {count: 300, radius: 0.5, heading: 90, spawn: {heading_spread: 10}}}");
    double points[50][2];
    for (uint32_t i = 0; i < 50; i++) {
        points[i][0] = member_number(set, "burnable", i, "point", 0);
        points[i][1] = member_number(set, "burnable", i, "point", 1);
        assert_string_equal(material_at(set, points[i][0], points[i][1], 0), "forest");
        for (uint32_t k = 0; k < i; k++) {
            assert_true(hypot(points[i][0] - points[k][0], points[i][1] - points[k][1]) >= 2);
        }
    }
    for (uint32_t i = 0; i < 300; i++) {
        assert_true(member_number(set, "agent", i, "position", 0) < 29.5);
        assert_near(member_number(set, "agent", i, "heading", 0), 1.5708, 0.1746);
    }
    close_stage(set);
}

static double member_distance(const stage* set, const char* table, uint32_t index, double x, double z) {
    const bool has_point = strcmp(table, "burnable") == 0;
    const char* row = has_point ? "point" : "position";
    return hypot(member_number(set, table, index, row, 0) - x,
                 member_number(set, table, index, row, 2 - has_point) - z);
}

TEST(members_keep_out_of_solids_in_any_order_of_sections_and_in_the_timeline) {
#define MEMBERS "{name: it, count: 200, spawn: {rect: [[10, 10], [40, 40]]}}"
#define ROCK "{sphere: [18, 25], radius: 6}"
#define TOWER "{kind: building, point: [33, 25], radius: 6, height: 5}"
    static const char* const texts[] = {
        GROUND "agents: [" MEMBERS "]\nburnables: [" MEMBERS ", " TOWER "]\nobstacles: [" MEMBERS ", " ROCK "]",
        GROUND "obstacles: [" ROCK ", " MEMBERS "]\nburnables: [" TOWER ", " MEMBERS "]\nagents: [" MEMBERS "]",
        GROUND "timeline: [{at: 0, obstacle: " ROCK "}, {at: 0, burnable: " TOWER "}, {at: 0, obstacle: " MEMBERS "},"
               " {at: 0, burnable: " MEMBERS "}, {at: 0, agent: " MEMBERS "}]",
    };
    static const char* const tables[] = {"obstacle", "burnable", "agent"};
    for (int text = 0; text < 3; text++) {
        stage* set = stage_of(texts[text]);
        run_steps(set->world, text == 2);
        for (uint32_t i = 0; i < 3 * 200; i++) {
            assert_true(member_distance(set, tables[i % 3], i / 3, 18, 25) > 5.99);
            assert_true(member_distance(set, tables[i % 3], i / 3, 33, 25) > 5.99);
        }
        for (uint32_t i = 0; i < 200 * 200; i++) {
            const double x = member_number(set, "obstacle", i / 200, "position", 0);
            const double z = member_number(set, "obstacle", i / 200, "position", 2);
            assert_true(member_distance(set, "agent", i % 200, x, z) > 1);
        }
        close_stage(set);
    }
}

TEST(scattered_buildings_do_not_overlap) {
    stage* set = stage_of(GROUND "burnables: {it: {kind: building, half_size: [3, 2], count: 15}}");
    for (uint32_t i = 0; i < 15; i++) {
        for (uint32_t k = 0; k < i; k++) {
            assert_true(member_distance(set, "burnable", k, member_number(set, "burnable", i, "point", 0),
                                        member_number(set, "burnable", i, "point", 1)) > 2 * hypot(3, 2) - 0.01);
        }
    }
    close_stage(set);
}

TEST(scattered_solids_keep_off_what_is_placed_by_hand_while_there_is_room) {
#define AROUND "count: 6, spawn: {circle: [25, 25], radius: 12}}"
    static const char* const texts[] = {
        GROUND "agents: [{position: [25, 25]}]\nburnables: {it: {kind: building, radius: 3, " AROUND "}",
        GROUND "burnables: [{positions: [[25, 25]]}]\nobstacles: {it: {kind: sphere, radius: 9, " AROUND "}",
    };
    for (int text = 0; text < 2; text++) {
        stage* set = stage_of(texts[text]);
        for (uint32_t i = 0; i < 6; i++) {
            assert_true(member_distance(set, text ? "obstacle" : "burnable", i, 25, 25) > (text ? 9.2 : 3.2));
        }
        close_stage(set);
    }
    close_stage(stage_of(GROUND "agents: [{position: [25, 25]}]\nobstacles: {it: {radius: 15, " AROUND "}"));
}

TEST(a_small_wood_on_a_large_map_is_found) {
    static const struct {
        const char* shape;
        double radii[2]; /* from the wood's center */
    } cases[] = {
        {"", {0, 30.4}},
        {"circle: [3050, 50], radius: 2990", {10, 30.4}},
        {"ring: [2050, 50], radius: 2000, width: 10", {0, 30.4}},
        {"rect: [[65, -4000], [4000, 4000]]", {15, 30.4}},
        {"line: [[65, 50], [4000, 50]], width: 3000", {15, 30.4}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[512];
        snprintf(text, sizeof text,
                 "terrain: {size: [8000, 8000]}\nfire: {areas: [{material: forest, circle: [50, 50], radius: 30}]}\n"
                 "burnables: {it: {kind: tree, count: 100, spawn: {on: forest, spacing: 1, %s}}}",
                 cases[i].shape);
        stage* set = stage_of(text);
        for (uint32_t k = 0; k < 100; k++) {
            const double distance = member_distance(set, "burnable", k, 50, 50);
            assert_true(distance >= cases[i].radii[0] && distance <= cases[i].radii[1]);
            assert_true(i != 2 || fabs(member_distance(set, "burnable", k, 2050, 50) - 2000) <= 5);
        }
        close_stage(set);
    }
}

TEST(members_keep_out_of_a_flood_but_not_off_a_deck_above_it) {
    stage* set = stage_of("terrain: {size: [2000, 2000], water_level: 1}\nfloors: {deck: {elevation: 2}}\n"
                          "fire: {areas: [{material: wood, layer: deck, rect: [[10, 10], [20, 20]]}]}\n"
                          "agents: {it: {count: 20, layer: deck}}");
    assert_true(member_distance(set, "agent", 19, 15, 15) < 7.1);
    close_stage(set);
}

TEST(places_follow_the_seed_and_the_name_alone) {
    static const char* const texts[] = {GROUND "burnables: {it: {count: 3}}",
                                        GROUND "burnables: {other: {count: 9}, it: {count: 5}}",
                                        GROUND "seed: 2\nburnables: {it: {count: 3}}"};
    double places[3];
    for (int i = 0; i < 3; i++) {
        stage* set = stage_of(texts[i]);
        places[i] = member_number(set, "burnable", 2, "point", 0);
        close_stage(set);
    }
    assert_true(places[0] == places[1] && places[0] != places[2]);
}

TEST(agents_name_each_other_in_any_order) {
    stage* set = stage_of(GROUND "agents:\n"
                                 "  it: {positions: [[1, 2], [3, 4]], target: Thief}\n"
                                 "  thief: {position: [9, 9], target: 'it#2'}\n");
    tw_agent_def guard;
    tw_agent_def thief;
    assert_ok(tw_agent_get_def(set->world, id_of(set, "agent", "it#2"), &guard, sizeof guard));
    assert_ok(tw_agent_get_def(set->world, guard.target, &thief, sizeof thief));
    assert_string_equal(guard.group, "it");
    assert_string_equal(thief.name, "thief");
    assert_int_equal(thief.target, id_of(set, "agent", "it#2"));
    assert_near(guard.position[2], 4, 0);
    close_stage(set);
}

static tw_blackboard_entry entry_of(const stage* set, const char* agent, const char* key) {
    tw_blackboard_entry entry;
    assert_ok(tw_blackboard_get(set->world, id_of(set, "agent", agent), key, &entry, sizeof entry));
    return entry;
}

#define TREE(code) "<root BTCPP_format='4'><BehaviorTree ID='Main'><Script code='" code "'/></BehaviorTree></root>"

TEST(trees_and_blackboards) {
    stage* set = open_stage();
    add_text(set, "maps/ai/count.xml", TREE("hp += 1"));
    add_text(set, "maps/double.xml", TREE("hp *= 2"));
    load(set, "urgent: hp\n"
              "blackboard: {alarm: TRUE}\n"
              "trees: {twice: {file: double.xml}}\n"
              "agents:\n"
              "  it: {positions: [[0, 0], [1, 1]], tree: ai\\count.xml, blackboard: {hp: 10}}\n"
              "  bob: {tree: twice, blackboard: {hp: 1.5, code: '12', post: [1, 2, 3], jobs: {queue: [a, 2]}}}\n"
              "timeline:\n"
              "  - {at: 0.02, agent: {name: it, tree: twice, blackboard: {hp: 3}}, blackboard: {alarm: false}}\n");
    assert_int_equal(entry_of(set, NULL, "world.alarm").value.type, TW_VALUE_BOOL);
    assert_int_equal(entry_of(set, "bob", "code").value.type, TW_VALUE_TEXT);
    assert_near(entry_of(set, "bob", "post").value.vector[2], 3, 0);
    assert_int_equal(entry_of(set, "bob", "jobs").value.count, 2);
    assert_true(entry_of(set, "bob", "hp").is_urgent);
    run_steps(set->world, 2);
    assert_near(entry_of(set, "it#2", "hp").value.number, 12, 0);
    run_steps(set->world, 1);
    assert_near(entry_of(set, "it#2", "hp").value.number, 6, 0);
    assert_near(entry_of(set, NULL, "world.alarm").value.number, 0, 0);

    add_text(set, "maps/double.xml", TREE("hp := (1"));
    const uint64_t hash = hash_of(set->world);
    assert_int_equal(try_reload(set, NULL), TW_ERROR_DATA);
    assert_has(set->messages, "maps/double.xml:1:");
    assert_int_equal(hash_of(set->world), hash);
    add_text(set, "maps/double.xml", TREE("hp *= 10"));
    reload(set, NULL);
    run_steps(set->world, 1);
    assert_near(entry_of(set, "bob", "hp").value.number, 120, 0);
    assert_int_equal(set->logged, 0);
    close_stage(set);
}

TEST(a_tree_file_is_one_tree_however_its_path_is_written) {
    stage* set = open_stage();
    add_text(set, "maps/ai/a.xml", TREE("hp := 1"));
    add_text(set, "maps/ai/A.xml", TREE("hp := 2"));
    load(set, "agents: {x: {tree: ai/a.xml}, y: {tree: ai/A.xml}, z: {tree: .\\ai\\a.xml}}");
    run_steps(set->world, 1);
    assert_int_equal(count_of(set, "tree"), 2);
    assert_near(entry_of(set, "y", "hp").value.number, 2, 0);
    assert_near(entry_of(set, "z", "hp").value.number, 1, 0);
    close_stage(set);
}

#define LONG_NAME "the_flock_that_has_a_very_long_name\xe9\xb1\xbc"

TEST(flocks_with_long_names_keep_their_routes_apart) {
    stage* set = stage_of("flocks: {" LONG_NAME "1: {routes: [{}]}, " LONG_NAME "2: {routes: [{}]}}");
    assert_int_equal(count_of(set, "route"), 2);
    close_stage(set);
}

TEST(a_group_with_a_blackboard_and_no_room_is_an_error) {
    stage* set = open_stage();
    assert_true(try_load(set, GROUND "agents: {a: {count: 5, spawn: {on: hay}, blackboard: {hp: 1}}}") < 0);
    assert_has(set->messages, "error");
    close_stage(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_group_with_a_blackboard_and_no_room_is_an_error),
        cmocka_unit_test(members_fill_their_shape_evenly),
        cmocka_unit_test(members_keep_to_their_materials_and_apart),
        cmocka_unit_test(members_keep_out_of_solids_in_any_order_of_sections_and_in_the_timeline),
        cmocka_unit_test(scattered_buildings_do_not_overlap),
        cmocka_unit_test(scattered_solids_keep_off_what_is_placed_by_hand_while_there_is_room),
        cmocka_unit_test(a_small_wood_on_a_large_map_is_found),
        cmocka_unit_test(members_keep_out_of_a_flood_but_not_off_a_deck_above_it),
        cmocka_unit_test(places_follow_the_seed_and_the_name_alone),
        cmocka_unit_test(agents_name_each_other_in_any_order),
        cmocka_unit_test(trees_and_blackboards),
        cmocka_unit_test(a_tree_file_is_one_tree_however_its_path_is_written),
        cmocka_unit_test(flocks_with_long_names_keep_their_routes_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
