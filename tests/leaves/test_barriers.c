/* Bodies, reach and senses among walls, floors, solids and water. */
#include "trees.h"

#include "support/scenery.h"

enum { OPEN, WALL, PLATE, HOUSE, BARRIER_KINDS };

static tw_id add_box(tw_world* world, double x, double z, float half_x, float height, float half_z, float speed_z) {
    tw_obstacle_def def;
    tw_id id = 0;
    assert_ok(tw_obstacle_def_init(&def, sizeof def));
    def.kind = TW_OBSTACLE_BOX;
    memcpy(def.position, (double[]){x, height / 2, z}, sizeof def.position);
    memcpy(def.half_size, (float[]){half_x, height / 2, half_z}, sizeof def.half_size);
    def.velocity[2] = speed_z;
    assert_ok(tw_obstacle_create(world, &def, &id));
    return id;
}

static tw_id add_house(tw_world* world, double x, double z, float half_x, float half_z) {
    tw_burnable_def def;
    tw_id id = 0;
    assert_ok(tw_burnable_def_init(&def, sizeof def));
    def.kind = TW_BURNABLE_BUILDING;
    memcpy(def.point, (double[]){x, z}, sizeof def.point);
    memcpy(def.half_size, (float[]){half_x, half_z}, sizeof def.half_size);
    def.height = 4;
    assert_ok(tw_burnable_create(world, &def, &id));
    return id;
}

/* Bare ground, with a barrier from edge to edge between z = 20 and 20.5. */
static tw_world* world_with_barrier(int kind) {
    tw_world* world = scenery_world(40, 0.5, "dirt");
    if (kind == WALL) {
        scenery_wall(world, 0, 20.25, 40, 20.25);
    } else if (kind == PLATE) {
        add_box(world, 20, 20.25, 21, 3, 0.01F, 0);
    } else if (kind == HOUSE) {
        add_house(world, 20, 20.25, 20, 0.25F);
    }
    return world;
}

static double z_of(const tw_world* world, tw_id agent) {
    return agent_state(world, agent).position[2];
}

static uint32_t outcome_of(tw_world* world, tw_id agent) {
    for (int step = 0; step < 3600 && status_after_step(world, agent) == TW_STATUS_RUNNING;) {
        step++;
    }
    return status_of(world, agent);
}

static void ignite(tw_world* world, tw_shape shape) {
    assert_ok(tw_fire_ignite(world, &shape, NULL, NULL));
}

static uint64_t burning_cells(const tw_world* world) {
    tw_fire_stats stats;
    assert_ok(tw_fire_get_stats(world, &stats, sizeof stats));
    return stats.burning;
}

TEST(no_walk_crosses_or_arrives_through_a_barrier) {
    const char* trees[] = {"MoveToTarget within=3", "MoveTo goal=20;0;21 within=3", "MoveTo goal=20;0;30 speed=100"};
    for (int i = 0; i < 3 * BARRIER_KINDS; i++) {
        tw_world* world = world_with_barrier(i / 3);
        const tw_id agent = add_actor(world, 20, 15, trees[i % 3]);
        assert_ok(tw_agent_set_target(world, agent, add_agent(world, agent_at(20, 21))));
        assert_int_equal(outcome_of(world, agent), i / 3 == OPEN ? TW_STATUS_SUCCESS : TW_STATUS_FAILURE);
        assert_true(i / 3 == OPEN || z_of(world, agent) < 20);
        tw_world_destroy(world);
    }
}

TEST(a_walker_goes_around_a_wall_to_a_target_that_is_near_behind_it) {
    tw_world* world = world_with_barrier(OPEN);
    scenery_wall(world, 17, 20.25, 23, 20.25);
    const tw_id agent = add_actor(world, 20, 19, "MoveToTarget within=3");
    assert_ok(tw_agent_set_target(world, agent, add_agent(world, agent_at(20, 21))));
    assert_int_equal(outcome_of(world, agent), TW_STATUS_SUCCESS);
    assert_true(z_of(world, agent) > 20.4);
    tw_world_destroy(world);
}

TEST(a_goal_inside_a_solid_is_reached_from_beside_it) {
    tw_world* world = world_with_barrier(OPEN);
    add_house(world, 20, 20, 2, 2);
    assert_int_equal(outcome_of(world, add_actor(world, 20, 10, "MoveTo goal=20;0;20 within=3")), TW_STATUS_SUCCESS);
    tw_world_destroy(world);
}

static tw_world* world_with_deck(bool is_solid) {
    tw_world* world = world_with_barrier(OPEN);
    tw_shape deck = scenery_rect(18, 18, 22, 22);
    deck.layer = 1;
    scenery_floor(world, 1, 4, is_solid);
    scenery_paint(world, deck, "hay");
    return world;
}

static tw_id add_on_deck(tw_world* world) {
    tw_agent_def def = agent_at(20.2, 20.7);
    def.layer = 1;
    return add_agent(world, def);
}

TEST(a_target_on_another_story_is_not_reached) {
    for (int is_solid = 0; is_solid < 2; is_solid++) {
        tw_world* world = world_with_deck(is_solid);
        const tw_id agent = add_actor(world, 20, 15, "MoveToTarget");
        assert_ok(tw_agent_set_target(world, agent, add_on_deck(world)));
        assert_int_equal(outcome_of(world, agent), TW_STATUS_FAILURE);
        tw_world_destroy(world);
    }
}

TEST(a_body_falls_once_when_its_floor_burns_away_or_is_erased) {
    for (int i = 0; i < 4; i++) {
        tw_world* world = world_with_deck(i % 2);
        const tw_id agent = add_on_deck(world);
        tw_shape deck = scenery_rect(18, 18, 22, 22);
        deck.layer = 1;
        run_steps(world, 5);
        assert_int_equal(agent_state(world, agent).layer, 1);
        assert_ok(i < 2 ? tw_fire_ignite(world, &deck, NULL, NULL) : tw_ground_paint(world, &deck, 0));
        tw_world* copy = copy_by_snapshot(world);
        tw_agent_event event = {0};
        uint32_t falls = 0;
        for (int step = 0; step < 3600; step++) {
            run_steps(world, 1);
            falls += count_agent_events(world, TW_AGENT_EVENT_FELL, &event);
        }
        assert_true(falls == 1 && event.agent == agent && event.fall_height == 4);
        assert_true(agent_state(world, agent).layer == 0 && agent_state(world, agent).position[1] == 0);
        run_steps(copy, 3600);
        assert_int_equal(hash_of(copy), hash_of(world));
        tw_world_destroy(copy);
        tw_world_destroy(world);
    }
}

TEST(steps_slopes_and_water_stop_a_walker_by_its_own_limits) {
    const struct {
        const char* name;
        double low, high;
    } limits[] = {{"step_height", 0.19, 0.21}, {"max_slope", 44 * DEGREES, 46 * DEGREES}, {"wading_depth", 0.9, 1.1}};
    for (int i = 0; i < 6; i++) {
        tw_world* world = world_with_barrier(OPEN);
        if (i / 2 == 0) {
            add_box(world, 20, 20, 21, 0.2F, 1, 0);
        } else if (i / 2 == 1) {
            assert_ok(tw_terrain_set(world, 2, 5, (float[]){0, 0, 0, 0, 10, 10, 10, 10, 10, 10}, 0));
        } else {
            scenery_set(world, "material", scenery_material(world, "water"), "height", 1);
            scenery_paint(world, scenery_rect(0, 19, 40, 21), "water");
        }
        const tw_id agent = add_actor(world, 20, 5, "MoveTo goal=20;0;30 speed=5");
        set_agent_number(world, agent, limits[i / 2].name, i % 2 ? limits[i / 2].high : limits[i / 2].low);
        assert_int_equal(outcome_of(world, agent), i % 2 ? TW_STATUS_SUCCESS : TW_STATUS_FAILURE);
        tw_world_destroy(world);
    }
}

static void assert_has_room(const tw_world* world, tw_id agent) {
    const tw_agent_info info = agent_state(world, agent);
    tw_body_def body;
    uint32_t has_room = 0;
    assert_ok(tw_body_def_init(&body, sizeof body));
    assert_ok(tw_space_can_stand(world, &body, info.position, &has_room));
    assert_true(has_room);
}

/* The nearest room is just behind the barrier. */
TEST(an_idle_body_gets_out_of_what_closes_over_it_on_its_own_side) {
    for (int i = 3; i < 3 * BARRIER_KINDS; i++) {
        tw_world* world = world_with_barrier(i / 3);
        const tw_id agent = add_agent(world, agent_at(20, 19.2));
        run_steps(world, 2);
        if (i % 3 == 0) {
            scenery_paint(world, scenery_rect(15, 15, 25, 20), "water");
        } else if (i % 3 == 1) {
            add_box(world, 20, 17.5, 5, 2, 2.5F, 0);
        } else {
            scenery_set(world, "material", scenery_material(world, "wood"), "blocks", 1);
            scenery_set(world, "material", scenery_material(world, "wood"), "height", 2);
            scenery_paint(world, scenery_rect(15, 15, 25, 20), "wood");
        }
        assert_saves_and_rolls_back(world, 30);
        assert_saves_and_rolls_back(world, 240);
        assert_has_room(world, agent);
        assert_true(z_of(world, agent) < 20);
        tw_world_destroy(world);
    }
}

TEST(bodies_all_along_a_slanted_wall_get_out_when_it_is_painted_or_redefined) {
    for (int is_redefined = 0; is_redefined < 2; is_redefined++) {
        tw_world* world = scenery_world(200, 0.5, "dirt");
        const tw_id wood = scenery_material(world, "wood");
        tw_id agents[24];
        for (int i = 0; i < 24; i++) {
            agents[i] = add_agent(world, agent_at(8 * (i + 1), 8 * (i + 1) + 0.1));
        }
        scenery_set(world, "material", wood, "height", 2);
        scenery_set(world, "material", wood, "blocks", !is_redefined);
        run_steps(world, 2);
        tw_shape wall;
        assert_ok(tw_shape_line(&wall, sizeof wall, 0, 0, 200, 200, 1));
        scenery_paint(world, wall, "wood");
        run_steps(world, 2);
        scenery_set(world, "material", wood, "blocks", 1);
        assert_saves_and_rolls_back(world, 10);
        for (int i = 0; i < 24; i++) {
            assert_has_room(world, agents[i]);
        }
        tw_world_destroy(world);
    }
}

TEST(a_moving_plate_pushes_a_body_ahead_but_not_through_a_wall) {
    const float speeds[] = {1, 10, 25};
    for (int i = 0; i < 3; i++) {
        tw_world* world = world_with_barrier(WALL);
        const tw_id agent = add_agent(world, agent_at(20, 10));
        add_box(world, 20, 5, 5, 3, 0.02F, speeds[i]);
        run_steps(world, (uint32_t)(10 * 60 / speeds[i]));
        assert_near(z_of(world, agent), 15.32, 0.01);
        run_seconds(world, 10 / speeds[i]);
        assert_true(z_of(world, agent) < 20);
        assert_has_room(world, agent);
        tw_world_destroy(world);
    }
}

TEST(a_wader_leaves_a_rising_tide_only_when_it_is_too_deep) {
    tw_world* world = world_with_barrier(OPEN);
    assert_ok(tw_terrain_set(world, 2, 2, (float[]){0, 0, 8, 8}, 0));
    const tw_id agent = add_agent(world, agent_at(20, 5.25));
    set_agent_number(world, agent, "wading_depth", 1);
    scenery_set(world, "ground", 0, "has_water", 1);
    for (int level = 0; level <= 4; level++) {
        scenery_set(world, "ground", 0, "water_level", level);
        assert_saves_and_rolls_back(world, 300);
        assert_near(z_of(world, agent), level < 3 ? 5.25 : 5 * (level - 1) + 0.6, level < 3 ? 0 : 0.7);
    }
    tw_world_destroy(world);
}

TEST(a_group_does_not_spawn_inside_a_solid_that_covers_its_shape) {
    tw_world* world = world_with_barrier(OPEN);
    const tw_agent_def def = agent_at(0, 0);
    const tw_shape shape = scenery_circle(20, 20, 2);
    tw_id ids[20];
    add_house(world, 20, 20, 5, 5);
    assert_ok(tw_agent_spawn(world, &def, &shape, 0, 20, ids));
    for (int i = 0; i < 20; i++) {
        assert_has_room(world, ids[i]);
    }
    tw_world_destroy(world);
}

TEST(obstacles_stop_a_walker_at_its_own_height_in_a_world_without_ground) {
    for (int height = 0; height <= 50; height += 50) {
        tw_world* world = make_world(0);
        const tw_id agent = add_actor(world, 0, 0, "MoveTo goal=0;0;10");
        assert_ok(tw_agent_teleport(world, agent, (double[]){0, height, 0}, 0));
        add_box(world, 0, 5, 100, 3, 1, 0);
        assert_int_equal(outcome_of(world, agent), height ? TW_STATUS_SUCCESS : TW_STATUS_FAILURE);
        tw_world_destroy(world);
    }
}

TEST(nobody_lights_a_fire_through_a_barrier) {
    const char* trees[] = {"Ignite", "Ignite radius=2", "Ignite point=20;0;22", "Ignite point=20;0;20.45 radius=2"};
    for (int i = 0; i < 4 * BARRIER_KINDS; i++) {
        tw_world* world = world_with_barrier(i / 4);
        scenery_paint(world, scenery_rect(15, 20.5, 25, 25), "hay");
        add_actor(world, 20, 19.6, trees[i % 4]);
        run_steps(world, 3);
        assert_int_equal(burning_cells(world) > 0, i / 4 == OPEN);
        tw_world_destroy(world);
    }
}

TEST(a_torch_lights_the_wooden_wall_that_it_is_held_to) {
    tw_world* world = world_with_barrier(OPEN);
    scenery_set(world, "material", scenery_material(world, "hay"), "blocks", 1);
    scenery_set(world, "material", scenery_material(world, "hay"), "height", 3);
    paint_line_of(world, "hay", 0, 20.25, 40, 20.25);
    add_actor(world, 20.2, 19.6, "Ignite");
    const tw_id watcher = add_actor(world, 20.2, 10, "CanSeeFlames");
    run_steps(world, 2);
    assert_int_equal(burning_cells(world), 1);
    run_seconds(world, 1);
    assert_int_equal(status_of(world, watcher), TW_STATUS_SUCCESS);
    tw_world_destroy(world);
}

TEST(flames_behind_a_barrier_are_not_seen_felt_reached_or_doused) {
    const char* trees[] = {"CanSeeFlames", "GoToFlames speed=0", "Douse radius=0 wet_time=0"};
    for (int kind = 0; kind < BARRIER_KINDS; kind++) {
        tw_world* world = world_with_barrier(kind);
        tw_agent_def giant = agent_at(20, 19.5);
        giant.radius = 2;
        giant.movement = TW_MOVEMENT_HOST;
        add_agent(world, giant);
        set_perception(world, "heat_interval", 0);
        scenery_paint(world, scenery_rect(18, 20.5, 22, 22), "hay");
        ignite(world, scenery_rect(18, 20.5, 22, 22));
        run_seconds(world, 0.6);
        assert_int_equal(count_agent_events(world, TW_AGENT_EVENT_HEAT, NULL), kind == OPEN);
        for (int i = 0; i < 3; i++) {
            const tw_id agent = add_actor(world, 20, 19, trees[i]);
            run_steps(world, 8);
            assert_int_equal(status_of(world, agent) == TW_STATUS_SUCCESS, kind == OPEN);
        }
        tw_world_destroy(world);
    }
}

TEST(a_burning_house_hides_what_is_behind_it_but_not_its_own_flames) {
    tw_world* world = world_with_barrier(OPEN);
    const tw_id house = add_house(world, 20, 20, 4, 4);
    const tw_id agent = add_actor(world, 20, 13, "CanSeeFlames");
    assert_ok(tw_agent_set_target(world, agent, add_agent(world, agent_at(20, 30))));
    set_perception(world, "coupling.gas_dims_sight", 0);
    assert_ok(tw_burnable_ignite(world, house, NULL, NULL));
    run_seconds(world, 2);
    assert_int_equal(status_of(world, agent), TW_STATUS_SUCCESS);
    assert_int_equal(agent_state(world, agent).sight, TW_SIGHT_HIDDEN);
    add_actor(world, 20, 14, "Douse");
    run_steps(world, 3);
    tw_burnable_info info;
    assert_ok(tw_burnable_get_info(world, house, &info, sizeof info));
    assert_int_not_equal(info.state, TW_BURNABLE_STATE_BURNING);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_walk_crosses_or_arrives_through_a_barrier),
        cmocka_unit_test(a_walker_goes_around_a_wall_to_a_target_that_is_near_behind_it),
        cmocka_unit_test(a_goal_inside_a_solid_is_reached_from_beside_it),
        cmocka_unit_test(a_target_on_another_story_is_not_reached),
        cmocka_unit_test(a_body_falls_once_when_its_floor_burns_away_or_is_erased),
        cmocka_unit_test(steps_slopes_and_water_stop_a_walker_by_its_own_limits),
        cmocka_unit_test(an_idle_body_gets_out_of_what_closes_over_it_on_its_own_side),
        cmocka_unit_test(bodies_all_along_a_slanted_wall_get_out_when_it_is_painted_or_redefined),
        cmocka_unit_test(a_moving_plate_pushes_a_body_ahead_but_not_through_a_wall),
        cmocka_unit_test(a_wader_leaves_a_rising_tide_only_when_it_is_too_deep),
        cmocka_unit_test(a_group_does_not_spawn_inside_a_solid_that_covers_its_shape),
        cmocka_unit_test(obstacles_stop_a_walker_at_its_own_height_in_a_world_without_ground),
        cmocka_unit_test(nobody_lights_a_fire_through_a_barrier),
        cmocka_unit_test(a_torch_lights_the_wooden_wall_that_it_is_held_to),
        cmocka_unit_test(flames_behind_a_barrier_are_not_seen_felt_reached_or_doused),
        cmocka_unit_test(a_burning_house_hides_what_is_behind_it_but_not_its_own_flames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
