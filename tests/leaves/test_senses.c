/* Conditions on the target, the facts behind them, and how often far agents are ticked. */
#include "trees.h"

static tw_id add_hunter(tw_world* world, tw_id target, const char* text) {
    const tw_id agent = add_actor(world, 50, 50, text);
    assert_ok(tw_agent_set_target(world, agent, target));
    return agent;
}

static bool holds(const tw_world* world, tw_id agent) {
    return status_of(world, agent) != TW_STATUS_FAILURE;
}

TEST(conditions_and_facts_follow_the_geometry) {
    tw_world* world = make_test_world(state, 0);
    uint64_t seed = 9;
    const tw_id target = add_agent(world, agent_at(0, 0));
    const char* const trees[3][2] = {
        {"ReactiveSequence(TargetInRange min=3 max=8, Wait)",
         "ReactiveSequence(ScriptCondition code=3<target.distance<8, Wait)"},
        {"ReactiveSequence(TargetInView cone=200, Wait)",
         "ReactiveSequence(ScriptCondition code=target.bearing<100, Wait)"},
        {"ReactiveSequence(TargetFacingAway cone=90, Wait)",
         "ReactiveSequence(ScriptCondition code=target.facing>135, Wait)"},
    };
    tw_id agents[6];
    for (int i = 0; i < 6; i++) {
        agents[i] = add_hunter(world, target, trees[i / 2][i % 2]);
    }
    for (int step = 0; step < 500; step++) {
        const double distance = random_between(&seed, 0.1, 12);
        const double bearing = random_between(&seed, -M_PI, M_PI);
        const double heading = random_between(&seed, -M_PI, M_PI);
        move_agent(world, target, 50 + distance * sin(bearing), 50 + distance * cos(bearing), heading);
        run_steps(world, 1 + step % 3);
        const bool expected[3] = {distance > 3 && distance < 8, fabs(bearing) < 100 * DEGREES,
                                  fabs(remainder(heading - bearing, 2 * M_PI)) < 45 * DEGREES};
        for (int i = 0; i < 6; i++) {
            assert_int_equal(holds(world, agents[i]), expected[i / 2]);
        }
    }
    assert_ok(tw_agent_destroy(world, target));
    run_steps(world, 1);
    for (int i = 0; i < 6; i++) {
        assert_false(holds(world, agents[i]));
    }
    tw_world_destroy(world);
}

TEST(facts_are_worked_out_once_a_step_and_only_on_demand) {
    tw_world* world = make_test_world(state, 0);
    const tw_id target = add_actor(world, 50, 55, "MoveTo goal=50;0;500");
    const tw_id idler = add_hunter(world, target, "ReactiveSequence(HasTarget, Wait)");
    set_agent_number(world, idler, "sight.range", 0);
    run_steps(world, 10);
    assert_int_equal(agent_stats(world).facts, 0);
    add_hunter(world, target,
               "ReactiveSequence(TargetInRange, TargetInView, TargetFacingAway, ForceSuccess(CanSeeTarget), Wait)");
    run_steps(world, 10);
    assert_int_equal(agent_stats(world).facts, 10);
    tw_world_destroy(world);
}

TEST(each_sight_node_has_its_own_interval_mask_and_heights) {
    tw_world* world = make_test_world(state, 100);
    paint_line_of(world, "stone_wall", 40, 55, 60, 55);
    const tw_id target = add_agent(world, agent_at(50, 60));
    const tw_id agent =
        add_hunter(world, target,
                   "ReactiveSequence(Inverter(CanSeeTarget), Inverter(CanSeeTarget interval=0.1),"
                   "CanSeeTarget mask=2 interval=0.5, CanSeeTarget eye_height=9 target_height=5 interval=1,"
                   "Inverter(CanSeeTarget mask=2 range=9), Wait)");
    run_seconds(world, 2);
    const uint64_t before = agent_stats(world).rays;
    run_seconds(world, 2);
    assert_int_equal(agent_stats(world).rays - before, 2 * (10 + 2 + 1));
    assert_int_equal(status_of(world, agent), TW_STATUS_RUNNING);
    assert_int_equal(ticks_in_step(world), *state ? 0 : 1);
    tw_world_destroy(world);
}

TEST(an_urgent_entry_forces_a_ray) {
    tw_world* world = make_test_world(state, 100);
    const tw_id target = add_agent(world, agent_at(50, 60));
    const tw_id agent = add_hunter(world, target, "ReactiveSequence(CanSeeTarget interval=60, Wait)");
    assert_ok(tw_blackboard_set_urgent(world, "hp", 1));
    run_steps(world, 3);
    paint_line_of(world, "stone_wall", 40, 55, 60, 55);
    assert_int_equal(status_after_step(world, agent), TW_STATUS_RUNNING);
    assert_ok(tw_blackboard_set_integer(world, agent, "hp", 1));
    assert_int_equal(status_after_step(world, agent), TW_STATUS_FAILURE);
    tw_world_destroy(world);
}

TEST(sight_that_is_not_yet_known_fails) {
    tw_world* world = make_test_world(state, 0);
    set_perception(world, "tracer", TW_TRACER_HOST);
    const tw_id agent = add_hunter(world, add_agent(world, agent_at(50, 60)), "CanSeeTarget");
    run_steps(world, 20);
    assert_int_equal(agent_state(world, agent).sight, TW_SIGHT_UNKNOWN);
    assert_false(holds(world, agent));
    tw_world_destroy(world);
}

TEST(a_guard_goes_to_where_it_last_saw_its_target_and_then_forgets) {
    tw_world* world = make_test_world(state, 100);
    const tw_id target = add_agent(world, agent_at(50, 54));
    const tw_id agent = add_hunter(world, target,
                                   "ReactiveFallback(ReactiveSequence(CanSeeTarget, Wait),"
                                   "ReactiveSequence(RemembersTarget, Sequence(MoveToLastSeen within=0, Wait)))");
    run_seconds(world, 1);
    assert_ok(tw_agent_teleport(world, target, (double[]){0, 0, 0}, 0));
    assert_near(seconds_until(world, agent, TW_STATUS_FAILURE), 5, 0.11);
    assert_near(distance_from(world, agent, 50, 54), 0, 0.01);
    tw_world_destroy(world);
}

TEST(a_hot_reload_brings_its_own_sight_nodes) {
    tw_world* world = make_test_world(state, 100);
    const tw_id agent = add_hunter(world, add_agent(world, agent_at(50, 60)), "CanSeeTarget range=5");
    assert_int_equal(status_after_step(world, agent), TW_STATUS_FAILURE);
    tw_agent_def def;
    assert_ok(tw_agent_get_def(world, agent, &def, sizeof def));
    tw_tree_builder* builder = build_tree(world, "CanSeeTarget range=15");
    assert_ok(tw_tree_replace(world, def.tree, builder, NULL));
    assert_int_equal(status_after_step(world, agent), TW_STATUS_SUCCESS);
    tw_tree_builder_destroy(builder);
    builder = build_tree(world, "CanSeeTarget range={reach}");
    assert_refused(world, tw_tree_replace(world, def.tree, builder, NULL), TW_ERROR_DATA, "range");
    tw_tree_builder_destroy(builder);
    tw_world_destroy(world);
}

TEST(far_agents_are_ticked_less_often_and_evenly) {
    const double distances[] = {40, 100, 200, 5000};
    const uint64_t periods[] = {1, 4, 16, 16};
    for (int i = 0; i < 4; i++) {
        tw_world* world = make_test_world(state, 0);
        tw_agent_def def = agent_at(distances[i], 0);
        tw_focus_def focus;
        tw_id ids[64];
        tw_id player = 0;
        def.tree = add_tree(world, "Script code=busy:=1");
        assert_ok(tw_agent_create_many(world, &def, NULL, NULL, 0, 64, ids));
        assert_ok(tw_focus_def_init(&focus, sizeof focus));
        assert_ok(tw_focus_create(world, &focus, &player));
        run_seconds(world, 0.5);
        for (int step = 0; step < 20; step++) {
            assert_int_equal(ticks_in_step(world), 64 / periods[i]);
        }
        assert_saves_and_rolls_back(world, 5);
        for (int k = 0; k < 64; k++) {
            assert_ok(tw_agent_invalidate(world, ids[k]));
        }
        assert_int_equal(ticks_in_step(world), 64);
        assert_ok(tw_focus_move(world, player, def.position));
        assert_ok(tw_focus_get_def(world, player, &focus, sizeof focus));
        assert_near(focus.position[0], distances[i], 0);
        focus.radius = 1;
        assert_ok(tw_focus_set_def(world, player, &focus));
        run_seconds(world, 0.5);
        assert_int_equal(ticks_in_step(world), 64);
        tw_world_destroy(world);
    }
}

TEST(a_forced_tick_casts_only_the_rays_that_it_reads) {
    tw_world* world = make_test_world(state, 100);
    const tw_id agent = add_hunter(world, add_agent(world, agent_at(50, 60)),
                                   "ReactiveFallback(ReactiveSequence(ScriptCondition code=down, Wait),"
                                   "ReactiveSequence(CanSeeTarget interval=60, Wait))");
    assert_ok(tw_blackboard_set_bool(world, agent, "down", 0));
    run_steps(world, 3);
    paint_line_of(world, "stone_wall", 40, 55, 60, 55);
    assert_ok(tw_blackboard_set_bool(world, agent, "down", 1));
    assert_ok(tw_agent_invalidate(world, agent));
    assert_saves_and_rolls_back(world, 3);
    assert_int_equal(agent_stats(world).rays, 1);
    assert_ok(tw_blackboard_set_bool(world, agent, "down", 0));
    assert_int_equal(status_after_step(world, agent), TW_STATUS_FAILURE);
    assert_int_equal(agent_stats(world).rays, 2);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(conditions_and_facts_follow_the_geometry),
        BOTH_WAYS(facts_are_worked_out_once_a_step_and_only_on_demand),
        BOTH_WAYS(each_sight_node_has_its_own_interval_mask_and_heights),
        BOTH_WAYS(an_urgent_entry_forces_a_ray),
        BOTH_WAYS(sight_that_is_not_yet_known_fails),
        BOTH_WAYS(a_guard_goes_to_where_it_last_saw_its_target_and_then_forgets),
        BOTH_WAYS(a_hot_reload_brings_its_own_sight_nodes),
        BOTH_WAYS(far_agents_are_ticked_less_often_and_evenly),
        BOTH_WAYS(a_forced_tick_casts_only_the_rays_that_it_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
