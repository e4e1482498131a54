/* Time-sliced sight with the built-in tracer. */
#include "support/agents.h"

static uint32_t sight_after_step(tw_world* world, tw_id agent) {
    run_steps(world, 1);
    return agent_state(world, agent).sight;
}

static void add_crowd(tw_world* world, tw_id target, uint32_t count, float interval, tw_id* out_ids) {
    tw_agent_def def = agent_at(50, 40);
    def.target = target;
    def.sight_interval = interval;
    assert_ok(tw_agent_create_many(world, &def, NULL, NULL, 0, count, out_ids));
}

TEST(range_and_cone_act_at_once_and_cost_no_ray) {
    tw_world* world = make_world(200);
    set_perception(world, "teleport_distance", 1000);
    const tw_id target = add_agent(world, agent_at(50, 90.1));
    const tw_id agent = add_watcher(world, 50, 50, target);
    assert_int_equal(agent_state(world, agent).sight, TW_SIGHT_UNKNOWN);
    assert_int_equal(sight_after_step(world, agent), TW_SIGHT_HIDDEN);
    move_agent(world, target, 50 + 10 * sin(61 * DEGREES), 50 + 10 * cos(61 * DEGREES), 0);
    assert_int_equal(sight_after_step(world, agent), TW_SIGHT_HIDDEN);
    move_agent(world, target, 50, 50, 0);
    assert_int_equal(sight_after_step(world, agent), TW_SIGHT_VISIBLE);
    assert_int_equal(agent_stats(world).rays, 0);
    move_agent(world, target, 50 + 10 * sin(59 * DEGREES), 50 + 10 * cos(59 * DEGREES), 0);
    assert_int_equal(sight_after_step(world, agent), TW_SIGHT_VISIBLE);
    move_agent(world, agent, 50, 50, -0.1);
    assert_int_equal(sight_after_step(world, agent), TW_SIGHT_HIDDEN);
    assert_int_equal(agent_stats(world).rays, 1);
    tw_world_destroy(world);
}

TEST(the_interval_is_in_seconds_at_any_step_rate) {
    const uint32_t rates[] = {10, 30, 50, 60, 120, 1000};
    for (int i = 0; i < 6; i++) {
        tw_world* world = make_world_with(100, 1, rates[i], NULL);
        add_crowd(world, add_agent(world, agent_at(50, 50)), 60, 0.1F, NULL);
        run_seconds(world, 1);
        const uint64_t before = agent_stats(world).rays;
        run_seconds(world, 1);
        assert_int_equal(agent_stats(world).rays - before, 600);
        tw_world_destroy(world);
    }
}

/* Leaves a lone agent just after a ray that saw its target, and then hides that. */
static tw_world* world_with_stale_sight(tw_id* out_agent, tw_id* out_target) {
    tw_world* world = make_world(100);
    *out_target = add_agent(world, agent_at(50, 60));
    *out_agent = add_watcher(world, 50, 50, *out_target);
    run_steps(world, 10);
    while (agent_stats(world).rays_last_step == 0) {
        run_steps(world, 1);
    }
    paint_line_of(world, "stone_wall", 40, 55, 60, 55);
    return world;
}

TEST(a_result_is_held_for_its_interval_and_the_last_sighting_remembered) {
    tw_id agent = 0;
    tw_id target = 0;
    tw_world* world = world_with_stale_sight(&agent, &target);
    const double seen_at = stats_of(world).time - 1.0 / 60;
    for (int i = 0; i < 5; i++) {
        move_agent(world, target, 51 + i, 60, 0);
        assert_int_equal(sight_after_step(world, agent), TW_SIGHT_VISIBLE);
    }
    assert_int_equal(sight_after_step(world, agent), TW_SIGHT_HIDDEN);
    assert_int_equal(count_agent_events(world, TW_AGENT_EVENT_TARGET_LOST, NULL), 1);
    const tw_agent_info now = agent_state(world, agent);
    assert_true(now.flags & TW_AGENT_HAS_SEEN);
    assert_near(now.last_seen_position[0], 50, 0);
    assert_near(now.last_seen_time, seen_at, 1e-9);
    tw_world_destroy(world);
}

TEST(a_new_target_a_teleport_and_forcing_each_discard_the_held_result) {
    for (int cause = 0; cause < 5; cause++) {
        tw_id agent = 0;
        tw_id target = 0;
        tw_world* world = world_with_stale_sight(&agent, &target);
        if (cause == 0) {
            assert_ok(tw_agent_set_target(world, agent, add_agent(world, agent_at(51, 60))));
            assert_false(agent_state(world, agent).flags & TW_AGENT_HAS_SEEN);
        } else if (cause == 1) {
            assert_ok(tw_agent_teleport(world, agent, (double[]){50, 0, 51}, 0));
        } else if (cause == 2) {
            assert_ok(tw_agent_teleport(world, target, (double[]){50, 0, 61}, 0));
        } else if (cause == 3) {
            move_agent(world, target, 50, 70, 0);
        } else {
            assert_ok(tw_agent_invalidate(world, agent));
        }
        assert_int_equal(sight_after_step(world, agent), TW_SIGHT_HIDDEN);
        tw_world_destroy(world);
    }
}

static void assert_even_load(tw_world* world, uint32_t steps, double expected) {
    for (uint32_t i = 0; i < steps; i++) {
        run_steps(world, 1);
        assert_near(agent_stats(world).rays_last_step, expected, 0.05 * expected + 2);
    }
}

TEST(load_is_even_whatever_the_ids_are) {
    static tw_id ids[3600];
    tw_world* world = make_world(100);
    const tw_id target = add_agent(world, agent_at(50, 50));
    add_crowd(world, 0, 3600, 0.1F, ids);
    for (int i = 0; i < 3600; i += 6) {
        assert_ok(tw_agent_set_target(world, ids[i], target));
    }
    assert_even_load(world, 6, 100);
    for (int i = 0; i < 3600; i += 6) {
        assert_int_equal(agent_state(world, ids[i]).sight, TW_SIGHT_VISIBLE);
    }
    assert_even_load(world, 60, 100);
    assert_ok(tw_agent_teleport(world, target, (double[]){51, 0, 51}, 0));
    assert_even_load(world, 20, 100);
    tw_world_destroy(world);
}

TEST(load_evens_out_when_those_of_some_steps_all_leave) {
    static tw_sight_line lines[600];
    tw_world* world = make_world(100);
    add_crowd(world, add_agent(world, agent_at(50, 50)), 600, 0.1F, NULL);
    run_steps(world, 60);
    assert_ok(tw_sight_read_lines(world, 0, 600, lines, sizeof lines[0], NULL));
    for (int i = 0; i < 600; i++) {
        if (lines[i].age > 2.5 / 60) {
            assert_ok(tw_agent_destroy(world, lines[i].agent));
        }
    }
    assert_even_load(world, 30, 50);
    tw_world_destroy(world);
}

TEST(load_is_even_and_results_fresh_as_agents_come_and_go) {
    tw_id ids[600];
    uint64_t seed = 3;
    tw_world* world = make_world(100);
    const tw_id target = add_agent(world, agent_at(50, 50));
    add_crowd(world, target, 600, 0.1F, ids);
    for (int step = 0; step < 300; step++) {
        for (uint64_t left = random_bits(&seed) % 30; left > 0; left--) {
            tw_id* id = &ids[random_bits(&seed) % 600];
            assert_ok(tw_agent_destroy(world, *id));
            *id = add_watcher(world, 50, 40, target);
        }
        run_steps(world, 1);
        assert_in_range(agent_stats(world).rays_last_step, 100, 125);
        assert_true(agent_stats(world).oldest_result < 0.1);
    }
    assert_saves_and_rolls_back(world, 20);
    tw_world_destroy(world);
}

TEST(each_interval_spreads_its_own_rays) {
    tw_world* world = make_world(100);
    const tw_id target = add_agent(world, agent_at(50, 50));
    add_crowd(world, target, 600, 1, NULL);
    add_crowd(world, target, 120, 1.0F / 30, NULL);
    add_crowd(world, target, 300, 0.25F, NULL);
    add_crowd(world, target, 10, 0, NULL);
    assert_even_load(world, 130, 10 + 60 + 20 + 10);
    tw_world_destroy(world);
}

TEST(the_budget_serves_the_oldest_first_and_forced_rays_pass_it) {
    tw_id ids[200];
    tw_world* world = make_world(100);
    const tw_id target = add_agent(world, agent_at(50, 50));
    set_perception(world, "ray_budget", 10);
    add_crowd(world, target, 100, 0.1F, ids);
    add_crowd(world, target, 100, 0, ids + 100);
    run_steps(world, 20);
    for (int i = 0; i < 200; i++) {
        assert_int_equal(agent_state(world, ids[i]).sight, TW_SIGHT_VISIBLE);
    }
    for (int step = 0; step < 100; step++) {
        run_steps(world, 1);
        assert_int_equal(agent_stats(world).rays_last_step, 10);
        assert_true(agent_stats(world).rays_put_off > 0);
        assert_true(agent_stats(world).oldest_result < 20.5 / 60);
    }
    for (int i = 0; i < 25; i++) {
        assert_ok(tw_agent_invalidate(world, ids[i]));
    }
    run_steps(world, 1);
    assert_int_equal(agent_stats(world).rays_last_step, 25);
    tw_world_destroy(world);
}

TEST(sight_among_many_obstacles_agrees_with_single_casts) {
    static tw_sight_line lines[500];
    uint64_t seed = 8;
    tw_world* world = make_world(0);
    for (int i = 0; i < 500; i++) {
        tw_obstacle_def rock;
        assert_ok(tw_obstacle_def_init(&rock, sizeof rock));
        rock.kind = i % 3;
        rock.position[0] = random_between(&seed, 0, 300);
        rock.position[2] = random_between(&seed, 0, 300);
        rock.radius = rock.half_size[2] = rock.half_size[1] = (float)random_between(&seed, 1, 3);
        rock.half_size[0] = i % 50 ? 2 : 40;
        assert_ok(tw_obstacle_create(world, &rock, NULL));
        tw_agent_def def = agent_at(random_between(&seed, 0, 300), 0);
        def.position[2] = random_between(&seed, 0, 300);
        def.target = add_agent(world, agent_at(def.position[0] + i % 20 - 10, def.position[2] + 15));
        add_agent(world, def);
    }
    run_steps(world, 6);
    uint32_t hidden = 0;
    assert_ok(tw_sight_read_lines(world, 0, 500, lines, sizeof lines[0], NULL));
    for (int i = 0; i < 500; i++) {
        tw_ray_hit hit;
        assert_ok(tw_ray_cast(world, lines[i].from, lines[i].to, 1, &hit, sizeof hit));
        assert_int_equal(lines[i].sight, hit.kind == TW_HIT_NONE ? TW_SIGHT_VISIBLE : TW_SIGHT_HIDDEN);
        hidden += hit.kind != TW_HIT_NONE;
    }
    assert_in_range(hidden, 100, 400);
    tw_world_destroy(world);
}

TEST(gas_dims_sight_by_degrees) {
    double last_clarity = 2;
    uint32_t seen = 0;
    for (int thickness = 0; thickness < 8; thickness++) {
        tw_world* world = make_world(100);
        tw_gas_puff puff;
        assert_ok(tw_gas_puff_init(&puff, sizeof puff));
        puff.point[0] = 50;
        puff.point[1] = 60;
        puff.radius = 4;
        puff.height = 5;
        puff.density = 0.15F * (float)thickness;
        assert_ok(tw_gas_emit(world, &puff));
        const tw_id agent = add_watcher(world, 51, 50, add_agent(world, agent_at(51, 70)));
        seen += sight_after_step(world, agent) == TW_SIGHT_VISIBLE;
        const double clarity = agent_state(world, agent).clarity;
        assert_near(clarity, exp(-0.3 * puff.density * 8), 0.1);
        assert_true(clarity < last_clarity);
        assert_int_equal(agent_state(world, agent).sight, clarity >= 0.25 ? TW_SIGHT_VISIBLE : TW_SIGHT_HIDDEN);
        last_clarity = clarity;
        set_perception(world, "coupling.gas_dims_sight", 0);
        run_steps(world, 6);
        assert_int_equal(agent_state(world, agent).sight, TW_SIGHT_VISIBLE);
        tw_world_destroy(world);
    }
    assert_in_range(seen, 2, 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(range_and_cone_act_at_once_and_cost_no_ray),
        cmocka_unit_test(the_interval_is_in_seconds_at_any_step_rate),
        cmocka_unit_test(a_result_is_held_for_its_interval_and_the_last_sighting_remembered),
        cmocka_unit_test(a_new_target_a_teleport_and_forcing_each_discard_the_held_result),
        cmocka_unit_test(load_is_even_whatever_the_ids_are),
        cmocka_unit_test(load_evens_out_when_those_of_some_steps_all_leave),
        cmocka_unit_test(load_is_even_and_results_fresh_as_agents_come_and_go),
        cmocka_unit_test(each_interval_spreads_its_own_rays),
        cmocka_unit_test(the_budget_serves_the_oldest_first_and_forced_rays_pass_it),
        cmocka_unit_test(sight_among_many_obstacles_agrees_with_single_casts),
        cmocka_unit_test(gas_dims_sight_by_degrees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
