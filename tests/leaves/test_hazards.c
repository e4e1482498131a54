/* Agents among flames and gas. */
#include "trees.h"

#include "support/scenery.h"

#define FLEE_OR(rest) "ReactiveFallback(ReactiveSequence(FireIsNear, FleeHazard speed=4), " rest ")"

/* Bare ground, with a fuel that burns for ten minutes. */
static tw_world* make_yard(void** state) {
    tw_world* world = make_test_world(state, 100);
    tw_material_def coal;
    tw_ground_def ground;
    assert_ok(tw_material_def_init(&coal, sizeof coal));
    memcpy(coal.name, "coal", 5);
    coal.burn_time = 600;
    assert_ok(tw_material_create(world, &coal, NULL));
    assert_ok(tw_ground_def_init(&ground, sizeof ground));
    ground.material = tw_id_from_name("dirt");
    assert_ok(tw_ground_set_def(world, &ground));
    return world;
}

static tw_shape lay_coals(tw_world* world, double x, double z, double radius) {
    tw_shape shape;
    assert_ok(tw_shape_circle(&shape, sizeof shape, x, z, radius));
    assert_ok(tw_ground_paint(world, &shape, tw_id_from_name("coal")));
    return shape;
}

static tw_id light_coals(tw_world* world, double x, double z, double radius, uint64_t owner) {
    const tw_shape shape = lay_coals(world, x, z, radius);
    tw_fire_def def;
    tw_id fire = 0;
    assert_ok(tw_fire_def_init(&def, sizeof def));
    def.owner = owner;
    assert_ok(tw_fire_ignite(world, &shape, &def, &fire));
    return fire;
}

static uint64_t burning_cells(const tw_world* world) {
    tw_fire_stats stats;
    assert_ok(tw_fire_get_stats(world, &stats, sizeof stats));
    return stats.burning;
}

static float hazard_under(const tw_world* world, tw_id agent) {
    const tw_agent_info now = agent_state(world, agent);
    tw_hazard_info sample;
    assert_ok(tw_hazard_get_info(world, now.position[0], now.position[2], 0, &sample, sizeof sample));
    return sample.level;
}

TEST(one_who_flees_does_not_run_back_and_forth_at_the_edge) {
    tw_world* world = make_yard(state);
    const tw_id agent = add_actor(world, 54, 51, FLEE_OR("Sequence(MoveTo, Wait)"));
    light_coals(world, 50, 50, 2, 0);
    uint32_t alarms = 0;
    double walked_late = 0;
    for (int step = 0; step < 1800; step++) {
        const uint32_t before = agent_state(world, agent).flags;
        run_steps(world, 1);
        const tw_agent_info now = agent_state(world, agent);
        alarms += (now.flags & ~before & TW_AGENT_ALARMED) != 0;
        walked_late += step > 400 ? hypotf(now.velocity[0], now.velocity[2]) / 60 : 0;
    }
    assert_int_equal(alarms, 1);
    assert_near(walked_late, 0, 0.1);
    assert_near(hazard_under(world, agent), 0.18, 0.03);
    assert_ok(tw_fire_put_out(world, 0));
    run_seconds(world, 15);
    assert_near(distance_from(world, agent, 54, 51), 0, 0.3);
    tw_world_destroy(world);
}

TEST(people_leave_a_burning_room_by_its_door_and_stay_out) {
    tw_world* world = make_yard(state);
    paint_line_of(world, "stone_wall", 44, 44, 56, 44);
    paint_line_of(world, "stone_wall", 56, 44, 56, 56);
    paint_line_of(world, "stone_wall", 56, 56, 44, 56);
    paint_line_of(world, "stone_wall", 44, 56, 44, 48.7);
    paint_line_of(world, "stone_wall", 44, 46.7, 44, 44);
    tw_id ids[16];
    for (int i = 0; i < 16; i++) {
        const int row = i / 4;
        ids[i] = add_actor(world, 45.3 + 3.1 * (i % 4), 45.3 + 3.1 * row, FLEE_OR("Wander radius=2"));
        set_agent_number(world, ids[i], "hazard.alarm", 0.35);
    }
    light_coals(world, 51, 52, 0.8, 0);
    run_seconds(world, 12);
    for (int step = 0; step < 1200; step++) {
        run_steps(world, 1);
        for (int i = 0; i < 16; i++) {
            const tw_agent_info now = agent_state(world, ids[i]);
            assert_true(fabs(now.position[0] - 50) > 6 || fabs(now.position[2] - 50) > 6);
        }
    }
    tw_world_destroy(world);
}

TEST(a_walk_skirts_the_hazard_unless_that_coupling_is_off) {
    for (int coupled = 0; coupled < 2; coupled++) {
        tw_world* world = make_yard(state);
        set_perception(world, "coupling.feels_hazard", coupled);
        light_coals(world, 50, 50, 1, 0);
        const tw_id agent = add_actor(world, 51, 25, "MoveTo goal=51;0;75 speed=4");
        float worst = 0;
        while (status_after_step(world, agent) == TW_STATUS_RUNNING) {
            worst = fmaxf(worst, hazard_under(world, agent));
        }
        assert_int_equal(status_of(world, agent), TW_STATUS_SUCCESS);
        assert_true(coupled ? worst < 0.22 : worst > 0.9);
        tw_world_destroy(world);
    }
}

TEST(fire_is_near_within_a_distance) {
    tw_world* world = make_yard(state);
    const tw_id near = add_actor(world, 50, 55, "ReactiveSequence(Inverter(FireIsNear distance=6), Wait)");
    const tw_id far = add_actor(world, 50, 60, "ReactiveSequence(Inverter(FireIsNear distance=6), Wait)");
    run_steps(world, 5);
    light_coals(world, 50, 50, 1, 0);
    assert_true(seconds_until(world, near, TW_STATUS_FAILURE) < 1);
    run_seconds(world, 1);
    assert_int_equal(status_of(world, far), TW_STATUS_RUNNING);
    tw_world_destroy(world);
}

TEST(a_firefighter_walks_up_and_puts_the_flames_out) {
    for (int coupled = 0; coupled < 2; coupled++) {
        tw_world* world = make_yard(state);
        set_perception(world, "coupling.affects_fire", coupled);
        light_coals(world, 50, 50, 4, 0);
        const uint64_t lit = burning_cells(world);
        add_actor(world, 30, 40, "Sequence(GoToFlames speed=4, Douse wet_time=3600, Wait seconds=0.5)");
        run_seconds(world, 6);
        assert_saves_and_rolls_back(world, 60);
        run_seconds(world, 25);
        assert_int_equal(burning_cells(world), coupled ? 0 : lit);
        tw_world_destroy(world);
    }
}

TEST(igniting_takes_effect_in_the_next_step_and_heat_names_the_owner) {
    tw_world* world = make_yard(state);
    lay_coals(world, 50, 51.5, 1);
    const tw_id arsonist = add_actor(world, 50, 50, "Sequence(Ignite radius=1, Wait)");
    const tw_id victim = add_agent(world, agent_at(50, 51.5));
    add_agent(world, agent_at(50, 60));
    assert_ok(tw_object_set_param(world, "agent", arsonist, "user", &(tw_param_value){.integer = 77}));
    run_steps(world, 1);
    assert_int_equal(burning_cells(world), 0);
    assert_saves_and_rolls_back(world, 1);
    assert_true(burning_cells(world) > 0);
    assert_ok(tw_agent_destroy(world, arsonist));
    double seconds = 0;
    for (int step = 0; step < 120; step++) {
        tw_agent_event event;
        run_steps(world, 1);
        if (count_agent_events(world, TW_AGENT_EVENT_HEAT, &event) > 0) {
            assert_true(event.agent == victim && event.owner == 77 && event.fire != 0 && event.heat > 1);
            seconds += event.seconds;
        }
    }
    assert_near(seconds, 2, 1e-6);
    set_perception(world, "coupling.feels_heat", 0);
    for (int step = 0; step < 30; step++) {
        run_steps(world, 1);
        assert_int_equal(count_agent_events(world, TW_AGENT_EVENT_HEAT, NULL), 0);
    }
    tw_world_destroy(world);
}

TEST(a_placed_flame_gives_heat_in_its_owners_name) {
    tw_world* world = make_yard(state);
    const tw_id victim = add_agent(world, agent_at(50, 50));
    add_agent(world, agent_at(53, 50));
    tw_flame_def flame;
    assert_ok(tw_flame_def_init(&flame, sizeof flame));
    flame.point[0] = flame.point[1] = 50;
    flame.owner = 5;
    assert_ok(tw_flame_place(world, &flame, NULL));
    run_steps(world, 1);
    uint32_t count = 0;
    tw_agent_event event = {0};
    for (int step = 0; step < 60; step++) {
        run_steps(world, 1);
        count += count_agent_events(world, TW_AGENT_EVENT_HEAT, &event);
    }
    assert_true(count == 4 && event.agent == victim && event.owner == 5 && event.heat == 2);
    tw_world_destroy(world);
}

TEST(flames_are_seen_in_range_cone_and_line_of_sight) {
    tw_world* world = make_yard(state);
    paint_line_of(world, "stone_wall", 70, 40, 70, 60);
    light_coals(world, 50, 50, 1, 0);
    const double places[5][3] = {{50, 20, 0}, {50, 20, 180}, {50, 5, 0}, {80, 50, -90}, {20, 50, 90}};
    tw_id ids[5];
    for (int i = 0; i < 5; i++) {
        ids[i] = add_actor(world, 0, 0, "ReactiveSequence(CanSeeFlames, Wait)");
        move_agent(world, ids[i], places[i][0], places[i][1], places[i][2] * DEGREES);
    }
    light_coals(world, 15, 50, 1, 0); /* nearer to the last, but behind it */
    run_seconds(world, 1);
    for (int i = 0; i < 5; i++) {
        assert_int_equal(status_of(world, ids[i]), i == 0 || i == 4 ? TW_STATUS_RUNNING : TW_STATUS_FAILURE);
    }
    assert_true(agent_state(world, ids[0]).flags & TW_AGENT_SEES_FLAMES);
    set_perception(world, "coupling.sees_flames", 0);
    assert_int_equal(status_after_step(world, ids[0]), TW_STATUS_FAILURE);
    tw_world_destroy(world);
}

TEST(an_agent_notices_the_gas_that_it_stands_in) {
    tw_world* world = make_yard(state);
    tw_gas_def poison;
    tw_gas_puff puff;
    assert_ok(tw_gas_def_init(&poison, sizeof poison));
    memcpy(poison.name, "poison", 7);
    poison.half_life = 1;
    assert_ok(tw_gas_puff_init(&puff, sizeof puff));
    assert_ok(tw_gas_create(world, &poison, &puff.gas));
    const tw_id choker = add_actor(world, 51, 51, "ReactiveSequence(StandingInGas gas=poison density=0.25, Wait)");
    const tw_id other = add_actor(world, 51, 51, "StandingInGas");
    assert_int_equal(status_after_step(world, choker), TW_STATUS_FAILURE);
    puff.point[0] = puff.point[1] = 51;
    puff.radius = 15;
    puff.height = 1;
    assert_ok(tw_gas_emit(world, &puff));
    assert_int_equal(status_after_step(world, other), TW_STATUS_FAILURE);
    assert_near(seconds_until(world, choker, TW_STATUS_FAILURE), 2, 0.5);
    tw_world_destroy(world);
}

TEST(a_placed_flame_gives_heat_with_hazard_off) {
    tw_world* world = make_yard(state);
    add_agent(world, agent_at(50, 50));
    scenery_set(world, "hazard", 0, "enabled", 0);
    set_perception(world, "heat_interval", 0);
    tw_flame_def flame;
    assert_ok(tw_flame_def_init(&flame, sizeof flame));
    flame.point[0] = flame.point[1] = 50;
    assert_ok(tw_flame_place(world, &flame, NULL));
    run_steps(world, 2);
    assert_int_equal(count_agent_events(world, TW_AGENT_EVENT_HEAT, NULL), 1);
    tw_world_destroy(world);
}

/* A large crowd is searched by place, and a small one is tested one by one. */
TEST(a_crowd_far_away_changes_nothing_for_those_at_a_fire) {
    enum { NEAR = 12 };
    uint64_t sums[2] = {0, 0};
    for (uint32_t crowd = 0; crowd < 2; crowd++) {
        tw_world* world = make_test_world(state, 400);
        tw_shape shape;
        tw_id ids[NEAR];
        for (int i = 0; i < NEAR; i++) {
            ids[i] = add_actor(world, 15.9 + (i & ~1), 15.9 + 0.2 * (i % 2), "FireIsNear");
        }
        const tw_agent_def def = agent_at(0, 0);
        assert_ok(tw_shape_rect(&shape, sizeof shape, 50, 0, 400, 400));
        assert_ok(tw_agent_spawn(world, &def, &shape, 0, crowd * 5000, NULL));
        assert_ok(tw_shape_circle(&shape, sizeof shape, 16, 16, 3));
        assert_ok(tw_ground_paint(world, &shape, tw_id_from_name("hay")));
        assert_ok(tw_fire_ignite(world, &shape, NULL, NULL));
        for (uint64_t step = 1; step < 90; step++) {
            run_steps(world, 1);
            sums[crowd] += step * count_agent_events(world, TW_AGENT_EVENT_HEAT, NULL) << 32;
            for (int i = 0; i < NEAR; i++) {
                sums[crowd] += step * (agent_state(world, ids[i]).flags & TW_AGENT_ALARMED);
            }
        }
        tw_world_destroy(world);
    }
    assert_true(sums[0] >> 32 > 0 && (uint32_t)sums[0] > 0);
    assert_int_equal(sums[0], sums[1]);
}

TEST(a_flame_and_a_puff_find_one_agent_in_a_crowd) {
    tw_world* world = make_yard(state);
    const tw_agent_def def = agent_at(0, 0);
    tw_shape shape;
    assert_ok(tw_shape_rect(&shape, sizeof shape, 0, 0, 100, 30));
    assert_ok(tw_agent_spawn(world, &def, &shape, 0, 2000, NULL));
    const tw_id victim = add_actor(world, 81, 81, "ReactiveSequence(StandingInGas density=0.25, Wait)");
    assert_int_equal(status_after_step(world, victim), TW_STATUS_FAILURE);
    run_steps(world, 5);
    tw_gas_puff puff;
    assert_ok(tw_gas_puff_init(&puff, sizeof puff));
    puff.point[0] = puff.point[1] = 81;
    puff.radius = 6;
    assert_ok(tw_gas_emit(world, &puff));
    assert_int_equal(status_after_step(world, victim), TW_STATUS_RUNNING);

    tw_flame_def flame;
    assert_ok(tw_flame_def_init(&flame, sizeof flame));
    flame.point[0] = 81 + 0.9 * (double)(flame.radius + def.radius);
    flame.point[1] = 81;
    assert_ok(tw_flame_place(world, &flame, NULL));
    run_seconds(world, 1);
    uint32_t count = 0;
    tw_agent_event event = {0};
    for (int step = 0; step < 60; step++) {
        run_steps(world, 1);
        count += count_agent_events(world, TW_AGENT_EVENT_HEAT, &event);
    }
    assert_true(count == 4 && event.agent == victim);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(one_who_flees_does_not_run_back_and_forth_at_the_edge),
        BOTH_WAYS(people_leave_a_burning_room_by_its_door_and_stay_out),
        BOTH_WAYS(a_walk_skirts_the_hazard_unless_that_coupling_is_off),
        BOTH_WAYS(fire_is_near_within_a_distance),
        BOTH_WAYS(a_firefighter_walks_up_and_puts_the_flames_out),
        BOTH_WAYS(igniting_takes_effect_in_the_next_step_and_heat_names_the_owner),
        BOTH_WAYS(a_placed_flame_gives_heat_in_its_owners_name),
        BOTH_WAYS(flames_are_seen_in_range_cone_and_line_of_sight),
        BOTH_WAYS(an_agent_notices_the_gas_that_it_stands_in),
        BOTH_WAYS(a_placed_flame_gives_heat_with_hazard_off),
        BOTH_WAYS(a_crowd_far_away_changes_nothing_for_those_at_a_fire),
        BOTH_WAYS(a_flame_and_a_puff_find_one_agent_in_a_crowd),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
