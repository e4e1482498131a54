#include "scenes.h"

#define TENTHS GROUND "step_rate: 10\n"

static void close_quiet_stage(stage* set) {
    assert_int_equal(set->logged, 0);
    close_stage(set);
}

TEST(entries_of_a_step_happen_in_file_order) {
    stage* set = stage_of(TENTHS "timeline:\n"
                                 "  - {at: 0.7, wind: {gust: 0.75}}\n"
                                 "  - {at: 0.3, wind: {gust: 0.25}}\n"
                                 "  - {at: 0.21, wind: {gust: 0.5}}\n");
    static const double gusts[] = {0, 0, 0, 0.5, 0.5, 0.5, 0.5, 0.75};
    for (size_t i = 0; i < sizeof gusts / sizeof *gusts; i++) {
        run_steps(set->world, 1);
        assert_near(number_of(set, "wind", NULL, "gust", 0), gusts[i], 0);
    }
    close_quiet_stage(set);
}

TEST(a_blend_is_for_its_own_entry) {
    stage* set = stage_of(TENTHS "timeline:\n"
                                 "  - {at: 0, wind: {velocity: [8, 0], blend: 100}}\n"
                                 "  - {at: 1, wind: {velocity: [0, 4]}}\n");
    float velocity[2];
    run_steps(set->world, 10);
    assert_ok(tw_wind_get_velocity(set->world, 5, 5, velocity));
    assert_true(velocity[0] < 1);
    run_steps(set->world, 1);
    assert_ok(tw_wind_get_velocity(set->world, 5, 5, velocity));
    assert_near(velocity[1], 4, 1e-6);
    close_quiet_stage(set);
}

TEST(objects_are_made_changed_and_removed) {
    stage* set = stage_of(TENTHS "obstacles: {rocks: {count: 3, radius: 2}}\n"
                                 "timeline:\n"
                                 "  - {at: 0.1, obstacle: {name: Rocks, radius: 3}}\n"
                                 "  - {at: 0.2, remove: {obstacle: rocks}, obstacle: {name: rocks, mask: 4}}\n"
                                 "  - {at: 0.3, obstacle: {name: rocks, velocity: [1, 0, 0]}}\n"
                                 "  - {at: 0.4, every: 0.1, until: 0.7, obstacle: {count: 2}}\n");
    const tw_id rock = id_of(set, "obstacle", "rocks#3");
    run_steps(set->world, 2);
    assert_int_equal(id_of(set, "obstacle", "rocks#3"), rock);
    assert_near(number_of(set, "obstacle", "rocks#3", "radius", 0), 3, 0);
    run_steps(set->world, 2);
    assert_int_equal(count_of(set, "obstacle"), 1);
    assert_near(number_of(set, "obstacle", "rocks", "radius", 0), 1, 0);
    assert_near(number_of(set, "obstacle", "rocks", "mask", 0), 4, 0);
    assert_saves_and_rolls_back(set->world, 10);
    assert_int_equal(count_of(set, "obstacle"), 1 + 4 * 2);
    close_quiet_stage(set);
}

TEST(an_object_that_has_ended_comes_back_as_it_was) {
    stage* set = stage_of(TENTHS "timeline:\n"
                                 "  - {at: 0, threat: {name: shark, radius: 7, duration: 0.5}}\n"
                                 "  - {at: 2, threat: {name: shark, position: [1, 2, 3]}}\n");
    run_steps(set->world, 20);
    assert_int_equal(count_of(set, "threat"), 0);
    run_steps(set->world, 1);
    assert_near(number_of(set, "threat", "shark", "radius", 0), 7, 0);
    assert_near(number_of(set, "threat", "shark", "position", 1), 2, 0);
    close_quiet_stage(set);
}

TEST(fires_are_lit_limited_and_put_out) {
    stage* set =
        stage_of(TENTHS "fire: {protected: [{point: [5, 20]}], areas: [{fuel: 0.5, point: [40, 2]}]}\n"
                        "timeline:\n"
                        "  - {at: 0, ignite: {name: torch, owner: 7, line: [[5, 5], [5, 30], [20, 30]]}}\n"
                        "  - {at: 0, extend: {fire: Torch, point: [40, 40]}, fuel: {point: [45, 2], amount: 0.25}}\n"
                        "  - {at: 0.1, limit: {fire: torch, max_area: 900}, douse: {point: [5, 10]}}\n"
                        "  - {at: 0.2, stop: {fire: torch}, fire: {rain: 0.5, ground: hay}}\n"
                        "  - {at: 0.3, put_out: all, protect: {point: [5, 20], lift: true}}\n");
    run_steps(set->world, 3);
    assert_int_equal(cell_at(set, 15, 30).owner, 7);
    assert_int_equal(cell_at(set, 40, 40).fire, id_of(set, "fire", "torch"));
    assert_int_equal(cell_at(set, 5, 10).state, TW_CELL_COOLING);
    assert_true(cell_at(set, 5, 20).is_protected && cell_at(set, 5, 20).state == TW_CELL_IDLE);
    assert_near(cell_at(set, 40, 2).fuel, 0.5, 0.02);
    assert_near(cell_at(set, 45, 2).fuel, 0.25, 0.02);
    assert_near(number_of(set, "fire", "torch", "max_area", 0), 900, 0);
    assert_near(number_of(set, "fire_settings", NULL, "rain", 0), 0.5, 0);
    assert_string_equal(material_at(set, 1, 1, 0), "hay");
    tw_fire_info info;
    assert_ok(tw_fire_get_info(set->world, id_of(set, "fire", "torch"), &info, sizeof info));
    assert_true(info.is_stopped);
    run_steps(set->world, 2);
    assert_int_equal(count_of(set, "fire"), 0);
    assert_false(cell_at(set, 5, 20).is_protected);
    close_quiet_stage(set);
}

TEST(a_line_of_several_legs_is_one_fire_with_one_limit) {
    stage* set = stage_of(
        TENTHS
        "timeline:\n"
        "  - {at: 0, every: 5, until: 5, ignite: {max_area: 60, line: [[5, 5], [15, 5], [15, 40], [45, 40]]}}\n");
    tw_fire_stats stats;
    run_steps(set->world, 50);
    assert_ok(tw_fire_get_stats(set->world, &stats, sizeof stats));
    assert_int_equal(stats.fires, 1);
    assert_in_range(stats.ignitions, 150, 60 * 4);
    assert_int_not_equal(cell_at(set, 15.1, 20).state, TW_CELL_IDLE);
    run_steps(set->world, 1);
    assert_int_not_equal(id_of(set, "fire", "timeline.0@5"), 0);
    close_quiet_stage(set);
}

static uint32_t state_of(const stage* set, const char* burnable) {
    tw_burnable_info info;
    assert_ok(tw_burnable_get_info(set->world, id_of(set, "burnable", burnable), &info, sizeof info));
    return info.state;
}

TEST(burnables_gases_and_patterns) {
    stage* set = stage_of(TENTHS "fire: {ground: dirt}\n"
                                 "gases: {poison: {}}\n"
                                 "burnables: {crates: {positions: [[5, 5], [5, 40]]}}\n"
                                 "timeline:\n"
                                 "  - {at: 0, ignite: {burnable: crates}, emit: {gas: poison, point: [30, 30]}}\n"
                                 "  - {at: 0, pattern: {name: spell, point: [30, 20]}, flame: {point: [45, 45]}}\n"
                                 "  - {at: 0.5, douse: {burnable: crates}, clear: poison, stop: {pattern: spell}}\n");
    tw_gas_stats gas;
    tw_pattern_info pattern;
    uint32_t flames = 0;
    run_steps(set->world, 5);
    assert_ok(tw_gas_get_stats(set->world, id_of(set, "gas", "poison"), &gas, sizeof gas));
    assert_ok(tw_flame_read(set->world, 0, 0, NULL, sizeof(tw_flame), &flames));
    assert_true(gas.amount > 0);
    assert_int_equal(flames, 8 + 1);
    assert_int_equal(state_of(set, "crates#2"), TW_BURNABLE_STATE_BURNING);
    run_steps(set->world, 1);
    assert_ok(tw_gas_get_stats(set->world, id_of(set, "gas", "poison"), &gas, sizeof gas));
    assert_ok(tw_pattern_get_info(set->world, id_of(set, "pattern", "spell"), &pattern, sizeof pattern));
    assert_true(gas.amount == 0 && pattern.is_finished);
    assert_int_equal(state_of(set, "crates#2"), TW_BURNABLE_STATE_COOLING);
    close_quiet_stage(set);
}

TEST(later_entries_use_what_earlier_ones_made) {
    stage* set = stage_of(TENTHS "timeline:\n"
                                 "  - {at: 0.1, paint: {material: tar, layer: roof, point: [3, 3]}}\n"
                                 "  - {at: 0, material: {name: tar, like: oil}, floor: {name: roof}}\n"
                                 "  - {at: 0, flock: {name: deer, kind: herd, count: 5}, terrain: {water_level: -2}}\n"
                                 "  - {at: 0.1, route: {name: trail, flock: deer, points: [[1, 1], [9, 9]]}}\n");
    run_steps(set->world, 2);
    assert_string_equal(material_at(set, 3, 3, 1), "tar");
    assert_int_equal(count_of(set, "route"), 1);
    assert_near(number_of(set, "flock", "deer", "fear.hazard", 0), 1, 0);
    assert_near(number_of(set, "ground", NULL, "has_water", 0), 1, 0);
    close_quiet_stage(set);
}

TEST(one_member_of_a_group_changes_alone) {
    stage* set = stage_of(GROUND "agents: {guards: {positions: [[1, 2], [3, 4], [5, 6]], team: 7}}\n"
                                 "timeline:\n"
                                 "  - {at: 0, agent: {name: 'Guards#2', speed: 9}, remove: {agent: 'guards#3'}}\n"
                                 "  - {at: 0, agent: {name: twin, like: guards}}\n");
    run_steps(set->world, 1);
    assert_near(number_of(set, "agent", "guards#2", "speed", 0), 9, 0);
    assert_near(number_of(set, "agent", "guards#2", "team", 0), 7, 0);
    assert_near(number_of(set, "agent", "guards#2", "position", 2), 4, 0);
    assert_near(number_of(set, "agent", "guards#1", "speed", 0), 1.5, 0);
    assert_near(number_of(set, "agent", "twin", "speed", 0), 1.5, 0);
    assert_int_equal(id_of(set, "agent", "guards#3"), 0);
    char text[1024] = {0};
    assert_ok(tw_scene_write_tuned(set->scene, set->loader, set->world, text, sizeof text - 1, NULL));
    assert_has(text, "team: 7}}");
    close_quiet_stage(set);
}

TEST(removals_happen_once_and_as_written) {
    stage* set = stage_of("flocks: {a: {routes: {r: }}}\nthreats: {t: }\n"
                          "timeline: [{at: 0, remove: {route: r, flock: a}, remove.threat: t}]\n");
    run_steps(set->world, 1);
    assert_int_equal(count_of(set, "flock") + count_of(set, "threat"), 0);
    close_quiet_stage(set);
}

TEST(a_later_group_is_placed_by_its_name_alone) {
    stage* early = stage_of(GROUND "burnables: {pines: {count: 3}}");
    stage* late = stage_of(GROUND "timeline: [{at: 0, wind: {gust: 1}}, {at: 0, burnable: {name: pines, count: 3}}]");
    run_steps(late->world, 1);
    assert_near(number_of(late, "burnable", "pines#3", "point", 0), number_of(early, "burnable", "pines#3", "point", 0),
                0);
    close_stage(early);
    close_quiet_stage(late);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(entries_of_a_step_happen_in_file_order),
        cmocka_unit_test(a_blend_is_for_its_own_entry),
        cmocka_unit_test(objects_are_made_changed_and_removed),
        cmocka_unit_test(an_object_that_has_ended_comes_back_as_it_was),
        cmocka_unit_test(fires_are_lit_limited_and_put_out),
        cmocka_unit_test(a_line_of_several_legs_is_one_fire_with_one_limit),
        cmocka_unit_test(burnables_gases_and_patterns),
        cmocka_unit_test(later_entries_use_what_earlier_ones_made),
        cmocka_unit_test(one_member_of_a_group_changes_alone),
        cmocka_unit_test(removals_happen_once_and_as_written),
        cmocka_unit_test(a_later_group_is_placed_by_its_name_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
