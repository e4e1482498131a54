/* The leaves that walk, turn and wait. */
#include "trees.h"

#include "support/scenery.h"

TEST(a_walk_takes_its_distance_over_its_speed_and_the_tree_sleeps_meanwhile) {
    tw_world* world = make_test_world(state, 100);
    const tw_id agent = add_actor(world, 50, 10, "MoveTo goal=50;0;30 speed=4 within=0");
    run_steps(world, 2);
    assert_int_equal(ticks_in_step(world), *state ? 0 : 1);
    assert_near(agent_state(world, agent).velocity[2], 4, 1e-4);
    assert_near(seconds_until(world, agent, TW_STATUS_SUCCESS), 5, 0.06);
    assert_near(distance_from(world, agent, 50, 30), 0, 1e-3);
    tw_world_destroy(world);
}

TEST(a_walk_follows_its_goal_and_stops_when_it_is_halted) {
    tw_world* world = make_test_world(state, 0);
    const tw_id agent = add_actor(world, 0, 0, "ReactiveSequence(ScriptCondition code=go, MoveTo goal={goal})");
    assert_ok(tw_blackboard_set_bool(world, agent, "go", 1));
    assert_ok(tw_blackboard_set(world, agent, "goal", &(tw_value){.type = TW_VALUE_VECTOR, .vector = {0, 0, 50}}));
    run_seconds(world, 2);
    assert_ok(tw_blackboard_set(world, agent, "goal", &(tw_value){.type = TW_VALUE_VECTOR, .vector = {50, 0, 3}}));
    run_seconds(world, 2);
    assert_near(agent_state(world, agent).heading, 90 * DEGREES, 0.01);
    assert_near(distance_from(world, agent, 0, 3), 2.8, 0.2);
    assert_ok(tw_blackboard_set_bool(world, agent, "go", 0));
    run_steps(world, 1);
    assert_near(agent_state(world, agent).velocity[0], 0, 0);
    assert_int_equal(agent_state(world, agent).flags, 0);
    tw_world_destroy(world);
}

TEST(a_walk_that_pre_empts_another_is_not_stopped_by_its_halt) {
    tw_world* world = make_test_world(state, 0);
    const tw_id agent = add_actor(world, 0, 0,
                                  "ReactiveFallback(Sequence(ScriptCondition code=back, MoveTo goal=0;0;-2),"
                                  "MoveTo goal=0;0;50)");
    assert_ok(tw_blackboard_set_bool(world, agent, "back", 0));
    run_seconds(world, 1);
    assert_ok(tw_blackboard_set_bool(world, agent, "back", 1));
    seconds_until(world, agent, TW_STATUS_SUCCESS);
    assert_near(distance_from(world, agent, 0, -2), 0.25, 0.02);
    tw_world_destroy(world);
}

static void assert_walks_clear(tw_world* world, tw_id agent, uint32_t status) {
    double from[3] = {agent_state(world, agent).position[0], 0.7, agent_state(world, agent).position[2]};
    for (int step = 0; status_after_step(world, agent) == TW_STATUS_RUNNING; step++) {
        const double to[3] = {agent_state(world, agent).position[0], 0.7, agent_state(world, agent).position[2]};
        tw_ray_hit hit;
        assert_ok(tw_ray_cast(world, from, to, 1, &hit, sizeof hit));
        assert_int_equal(hit.kind, TW_HIT_NONE);
        assert_true(step < 3600);
        memcpy(from, to, sizeof to);
    }
    assert_int_equal(status_of(world, agent), status);
}

TEST(walkers_go_around_walls_and_obstacles_at_any_angle) {
    for (int degrees = 0; degrees < 180; degrees += 15) {
        tw_world* world = make_test_world(state, 100);
        const double x = 4 * cos(degrees * DEGREES);
        const double z = 4 * sin(degrees * DEGREES);
        paint_line_of(world, "stone_wall", 50 - x, 45 - z, 50 + x, 45 + z);
        tw_obstacle_def rock;
        assert_ok(tw_obstacle_def_init(&rock, sizeof rock));
        rock.kind = degrees % 3 ? TW_OBSTACLE_SPHERE : TW_OBSTACLE_BOX;
        rock.radius = rock.half_size[0] = rock.half_size[1] = rock.half_size[2] = 2;
        rock.rotation[1] = (float)degrees / 100;
        rock.position[0] = 50;
        rock.position[2] = 56;
        assert_ok(tw_obstacle_create(world, &rock, NULL));
        assert_walks_clear(world, add_actor(world, 50, 35, "MoveTo goal=50;0;62 speed=3"), TW_STATUS_SUCCESS);
        assert_true(stats_of(world).time < 15);
        tw_world_destroy(world);
    }
}

TEST(nobody_gets_out_of_a_closed_room_at_any_speed_or_size) {
    const double speeds[] = {1.5, 20, 100};
    for (int i = 0; i < 6; i++) {
        tw_world* world = make_test_world(state, 100);
        paint_line_of(world, "stone_wall", 45, 50, 50, 55);
        paint_line_of(world, "stone_wall", 50, 55, 55, 50);
        paint_line_of(world, "stone_wall", 55, 50, 50, 45);
        paint_line_of(world, "stone_wall", 50, 45, 45, 50);
        const tw_id agent = add_actor(world, 50, 50, "MoveTo goal=70;0;70");
        set_agent_number(world, agent, "speed", speeds[i % 3]);
        set_agent_number(world, agent, "radius", i < 3 ? 0 : 0.3);
        assert_walks_clear(world, agent, TW_STATUS_FAILURE);
        assert_true(distance_from(world, agent, 50, 50) < 5);
        tw_world_destroy(world);
    }
}

TEST(walkers_keep_out_of_water_and_on_the_ground) {
    tw_world* world = make_test_world(state, 20);
    paint_line_of(world, "water", 0, 10.25, 20, 10.25);
    const tw_id agent = add_actor(world, 10, 5, "MoveTo goal=10;0;15 speed=5");
    while (status_after_step(world, agent) == TW_STATUS_RUNNING) {
        const tw_agent_info now = agent_state(world, agent);
        assert_true(now.position[2] < 10 && now.position[2] > 0 && fabs(now.position[0] - 10) < 10);
    }
    assert_int_equal(status_of(world, agent), TW_STATUS_FAILURE);
    tw_world_destroy(world);
}

TEST(a_wanderer_roams_its_radius) {
    tw_world* world = make_test_world(state, 100);
    const tw_id agent = add_actor(world, 30, 70, "Wander radius=6 speed=5");
    uint32_t quarters = 0;
    for (int step = 0; step < 3000; step++) {
        run_steps(world, 1);
        assert_true(distance_from(world, agent, 30, 70) <= 6);
        const tw_agent_info now = agent_state(world, agent);
        quarters |= 1U << ((now.position[0] > 30) + 2 * (now.position[2] > 70));
    }
    assert_int_equal(quarters, 15);
    assert_saves_and_rolls_back(world, 200);
    tw_world_destroy(world);
}

TEST(facing_turns_the_short_way_at_the_turn_rate) {
    tw_world* world = make_test_world(state, 0);
    const tw_id agent =
        add_actor(world, 0, 0, "Sequence(Face heading=270 within=0, Face point=0;0;-5 by=-45 within=0)");
    set_agent_number(world, agent, "turn_rate", 90 * DEGREES);
    run_seconds(world, 0.5);
    assert_near(agent_state(world, agent).heading, -45 * DEGREES, 1e-4);
    assert_near(seconds_until(world, agent, TW_STATUS_SUCCESS), 2, 0.06);
    assert_near(agent_state(world, agent).heading, 135 * DEGREES, 1e-4);
    tw_world_destroy(world);
}

TEST(an_agent_can_walk_one_way_and_face_another) {
    tw_world* world = make_test_world(state, 0);
    const tw_id agent =
        add_actor(world, 0, 0, "Parallel(MoveTo goal=0;0;9, KeepRunningUntilFailure(FaceTarget within=0))");
    assert_ok(tw_agent_set_target(world, agent, add_agent(world, agent_at(-3, 0))));
    run_seconds(world, 2);
    assert_near(agent_state(world, agent).position[2], 3, 0.05);
    assert_near(agent_state(world, agent).heading, -135 * DEGREES, 0.02);
    tw_world_destroy(world);
}

TEST(a_chase_ends_near_the_target_or_with_it) {
    tw_world* world = make_test_world(state, 0);
    const tw_id prey = add_actor(world, 0, 5, "MoveTo goal=0;0;1000 speed=1");
    const tw_id agent = add_actor(world, 0, 0, "MoveToTarget speed=3");
    assert_int_equal(status_after_step(world, agent), TW_STATUS_FAILURE);
    assert_ok(tw_agent_set_target(world, agent, prey));
    assert_near(seconds_until(world, agent, TW_STATUS_SUCCESS), 2, 0.06);
    assert_ok(tw_agent_teleport(world, prey, (double[]){0, 0, 100}, 0));
    assert_int_equal(status_after_step(world, agent), TW_STATUS_RUNNING);
    assert_ok(tw_agent_destroy(world, prey));
    assert_int_equal(status_after_step(world, agent), TW_STATUS_FAILURE);
    tw_world_destroy(world);
}

TEST(under_the_host_leaves_only_say_where_to_go) {
    tw_world* world = make_test_world(state, 0);
    const tw_id agent = add_actor(world, 0, 0, "MoveTo goal=3;0;4 speed=2");
    set_agent_number(world, agent, "movement", TW_MOVEMENT_HOST);
    run_seconds(world, 1);
    const tw_agent_info now = agent_state(world, agent);
    assert_true(now.flags == TW_AGENT_WALKING && now.goal[0] == 3 && now.goal_speed == 2 && now.position[2] == 0);
    move_agent(world, agent, 3, 3.9, 0);
    assert_int_equal(status_after_step(world, agent), TW_STATUS_SUCCESS);
    tw_world_destroy(world);
}

TEST(a_wait_lasts_its_seconds) {
    tw_world* world = make_test_world(state, 0);
    assert_near(seconds_until(world, add_actor(world, 0, 0, "Wait seconds=1.5"), TW_STATUS_SUCCESS), 91.0 / 60, 1e-9);
    assert_near(seconds_until(world, add_actor(world, 0, 0, "Wait seconds=0"), TW_STATUS_SUCCESS), 1.0 / 60, 1e-9);
    assert_near(seconds_until(world, add_actor(world, 0, 0, "Wait seconds=1 spread=2"), TW_STATUS_SUCCESS), 2, 1.02);
    tw_world_destroy(world);
}

TEST(a_walker_never_steps_back_when_its_tolerance_grows) {
    tw_world* world = make_test_world(state, 100);
    const tw_id agent = add_actor(world, 50, 50, "MoveTo goal=50;0;60 within={near}");
    assert_ok(tw_blackboard_set_real(world, agent, "near", 1));
    run_seconds(world, 2);
    assert_ok(tw_blackboard_set_real(world, agent, "near", 60));
    seconds_until(world, agent, TW_STATUS_SUCCESS);
    assert_near(distance_from(world, agent, 50, 53), 0, 0.05);
    tw_world_destroy(world);
}

/* It is too slow to reach another cell before the change, so only the change can make it look again. */
TEST(a_walker_notices_at_once_that_the_cell_ahead_bars_it) {
    for (int change = 0; change < 3; change++) {
        tw_world* world = make_test_world(state, 100);
        const tw_id agent = add_actor(world, 50, 50, "MoveTo goal=50;0;60 speed=0.1");
        set_agent_number(world, agent, "mask", change == 1 ? 2 : 1);
        if (change > 0) {
            paint_line_of(world, change == 1 ? "stone_wall" : "hay", 40, 50.75, 60, 50.75);
        }
        run_steps(world, 3);
        assert_near(agent_state(world, agent).heading, 0, 0);
        assert_saves_and_rolls_back(world, 3);
        if (change == 0) {
            paint_line_of(world, "stone_wall", 40, 50.75, 60, 50.75);
        } else if (change == 1) {
            set_agent_number(world, agent, "mask", 1);
        } else {
            scenery_set(world, "material", scenery_material(world, "hay"), "blocks", 1);
        }
        assert_saves_and_rolls_back(world, 1);
        assert_true(agent_state(world, agent).heading != 0);
        tw_world_destroy(world);
    }
}

TEST(home_is_on_the_floor_that_an_agent_is_put_on) {
    tw_world* world = make_test_world(state, 100);
    scenery_floor(world, 1, 3, true);
    const tw_id agent = add_actor(world, 50, 50, "Script code=home:=self.home");
    set_agent_number(world, agent, "layer", 1);
    run_steps(world, 1);
    tw_blackboard_entry home;
    assert_ok(tw_blackboard_get(world, agent, "home", &home, sizeof home));
    assert_near(home.value.vector[1], 3, 0);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(a_walk_takes_its_distance_over_its_speed_and_the_tree_sleeps_meanwhile),
        BOTH_WAYS(a_walk_follows_its_goal_and_stops_when_it_is_halted),
        BOTH_WAYS(a_walk_that_pre_empts_another_is_not_stopped_by_its_halt),
        BOTH_WAYS(walkers_go_around_walls_and_obstacles_at_any_angle),
        BOTH_WAYS(nobody_gets_out_of_a_closed_room_at_any_speed_or_size),
        BOTH_WAYS(walkers_keep_out_of_water_and_on_the_ground),
        BOTH_WAYS(a_wanderer_roams_its_radius),
        BOTH_WAYS(facing_turns_the_short_way_at_the_turn_rate),
        BOTH_WAYS(an_agent_can_walk_one_way_and_face_another),
        BOTH_WAYS(a_chase_ends_near_the_target_or_with_it),
        BOTH_WAYS(under_the_host_leaves_only_say_where_to_go),
        BOTH_WAYS(a_wait_lasts_its_seconds),
        BOTH_WAYS(a_walker_never_steps_back_when_its_tolerance_grows),
        BOTH_WAYS(a_walker_notices_at_once_that_the_cell_ahead_bars_it),
        BOTH_WAYS(home_is_on_the_floor_that_an_agent_is_put_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
