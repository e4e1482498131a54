/* Creating, placing and reading agents. */
#include "agent/body/body.h"
#include "support/agents.h"

static const double zero[3] = {0, 0, 0};

TEST(poses_go_in_and_out_in_bulk_and_interpolate) {
    tw_world* world = make_world(0);
    tw_agent_def def = agent_at(0, 0);
    def.movement = TW_MOVEMENT_HOST;
    const double far[3] = {30000, 0, -30000};
    struct {
        tw_agent_pose pose;
        int other;
    } rows[2] = {{{{1, 2, 3}, 3}, 0}, {{{4, 5, 6}, 0}, 0}};
    tw_id ids[2];
    assert_ok(tw_agent_create_many(world, &def, far, &rows[0].pose, sizeof rows[0], 2, ids));
    assert_near(agent_state(world, ids[1]).position[2], -29994, 0);
    rows[0].pose = (tw_agent_pose){{1.001F, 2, 4}, -3};
    assert_ok(tw_agent_write_poses(world, ids, 2, far, &rows[0].pose, sizeof rows[0]));
    run_steps(world, 1);
    tw_agent_pose halfway[2];
    assert_ok(tw_agent_read_poses(world, ids, 2, far, 0.5F, halfway, 0));
    assert_near(halfway[0].position[0], 1.0005, 1e-6);
    assert_near(halfway[0].position[2], 3.5, 1e-6);
    assert_near(fabsf(halfway[0].heading), M_PI, 1e-5);
    assert_memory_equal(&halfway[1], &rows[1].pose, sizeof halfway[1]);
    assert_near(agent_state(world, ids[0]).velocity[2], 60, 1e-3);
    run_steps(world, 1);
    assert_near(agent_state(world, ids[0]).velocity[2], 0, 0);
    tw_world_destroy(world);
}

TEST(feet_stay_on_the_terrain_unless_the_host_moves_them) {
    tw_world* world = make_world(100);
    tw_agent_def flier = agent_at(50, 50);
    flier.movement = TW_MOVEMENT_HOST;
    flier.position[1] = 30;
    const tw_id ids[2] = {add_agent(world, agent_at(50, 50)), add_agent(world, flier)};
    assert_ok(tw_terrain_set(world, 2, 2, (float[]){0, 10, 0, 10}, 0));
    assert_near(agent_state(world, ids[0]).position[1], 5, 1e-5);
    assert_near(agent_state(world, ids[1]).position[1], 30, 0);
    assert_ok(tw_agent_teleport(world, ids[0], (double[]){80, 0, 5}, 7));
    assert_near(agent_state(world, ids[0]).position[1], 8, 1e-5);
    assert_near(agent_state(world, ids[0]).heading, 7 - 2 * M_PI, 1e-6);
    tw_world_destroy(world);
}

TEST(a_group_fills_its_shape_evenly_and_keeps_out_of_walls) {
    enum { COUNT = 2000 };
    static tw_id ids[COUNT];
    tw_world* world = make_world(100);
    paint_line_of(world, "stone_wall", 50.25, 0, 50.25, 100);
    tw_agent_def def = agent_at(0, 0);
    def.heading = 1;
    tw_shape circle;
    assert_ok(tw_shape_circle(&circle, sizeof circle, 50, 50, 20));
    assert_ok(tw_agent_spawn(world, &def, &circle, 0.25F, COUNT, ids));
    int inner = 0;
    for (int i = 0; i < COUNT; i++) {
        const tw_agent_info agent = agent_state(world, ids[i]);
        const double distance = hypot(agent.position[0] - 50, agent.position[2] - 50);
        assert_true(distance <= 20 && fabs(agent.position[0] - 50.25) > 0.54);
        assert_near(agent.heading, 1, 0.25);
        inner += distance < 20 / sqrt(2);
    }
    assert_near(inner, COUNT / 2.0, 80);
    tw_world_destroy(world);
}

TEST(groups_follow_lines_rings_and_turned_rectangles) {
    tw_world* world = make_world(100);
    const tw_agent_def def = agent_at(0, 0);
    tw_shape shapes[3];
    assert_ok(tw_shape_line(&shapes[0], sizeof shapes[0], 10, 20, 80, 60, 4));
    assert_ok(tw_shape_ring(&shapes[1], sizeof shapes[1], 50, 50, 30, 20, 4));
    assert_ok(tw_shape_rect(&shapes[2], sizeof shapes[2], 20, 45, 80, 55));
    shapes[1].rotation = 0.5F;
    shapes[2].rotation = 0.5F;
    for (int i = 0; i < 3; i++) {
        tw_id ids[200];
        tw_id dirt = 0;
        int inside = 0;
        assert_ok(tw_object_find(world, "material", "dirt", &dirt));
        assert_ok(tw_ground_paint(world, &shapes[i], dirt));
        assert_ok(tw_agent_spawn(world, &def, &shapes[i], 0, 200, ids));
        for (int k = 0; k < 200; k++) {
            const tw_agent_info agent = agent_state(world, ids[k]);
            tw_id material = 0;
            assert_ok(tw_ground_get_material(world, agent.position[0], agent.position[2], 0, &material));
            inside += material == dirt;
        }
        assert_true(inside > 180);
        assert_ok(tw_ground_paint(world, &shapes[i], 0));
    }
    tw_world_destroy(world);
}

TEST(bad_calls_are_refused_whole) {
    tw_world* world = make_world(100);
    const tw_id ended = add_agent(world, agent_at(1, 1));
    const tw_id agent = add_agent(world, agent_at(1, 1));
    assert_ok(tw_agent_destroy(world, ended));
    const tw_id ids[2] = {agent, ended};
    const tw_agent_pose poses[2] = {{{2, 0, 2}, 0}, {{2e5F, 0, 0}, 0}};
    tw_agent_def def = agent_at(0, 0);
    assert_refused(world, tw_agent_destroy_many(world, ids, 2), TW_ERROR_NOT_FOUND, "agents[1]");
    assert_refused(world, tw_agent_write_poses(world, ids, 2, zero, poses, 0), TW_ERROR_ARGUMENT, "poses[1]");
    assert_refused(world, tw_agent_set_target(world, agent, agent), TW_ERROR_ARGUMENT, "its own target");
    assert_refused(world, tw_agent_set_target(world, agent, ended), TW_ERROR_NOT_FOUND, "no agent");
    assert_refused(world, tw_agent_teleport(world, agent, zero, NAN), TW_ERROR_ARGUMENT, "heading");
    assert_refused(world, tw_agent_create_many(world, &def, NULL, NULL, 0, TW_MAX_AGENTS, NULL), TW_ERROR_LIMIT,
                   "limit");
    def.layer = 2;
    assert_int_not_equal(tw_agent_create(world, &def, NULL), TW_OK);
    def = agent_at(0, 0);
    def.hazard_calm = 0.9F;
    assert_refused(world, tw_agent_create(world, &def, NULL), TW_ERROR_ARGUMENT, "hazard.calm");
    def = agent_at(0, 0);
    def.name[0] = 'a';
    assert_refused(world, tw_agent_create_many(world, &def, NULL, NULL, 0, 2, NULL), TW_ERROR_ARGUMENT, "name");
    assert_ok(tw_agent_destroy_many(world, (tw_id[]){agent, agent}, 2));
    assert_int_equal(agent_stats(world).agents, 0);
    tw_world_destroy(world);
}

TEST(a_crowd_is_created_whole_or_not_at_all_as_memory_runs_out) {
    tw_result result = TW_ERROR_MEMORY;
    for (int allowed = 0; result != TW_OK; allowed++) {
        counting_allocator allocator = {.allowed = -1};
        const tw_world_hooks hooks = hooks_with_allocator(&allocator);
        tw_world* world = make_world_with(100, 1, 60, &hooks);
        const tw_id spare = add_agent(world, agent_at(0, 0));
        tw_agent_def def = agent_at(50, 40);
        def.target = add_agent(world, agent_at(50, 50));
        def.team = 1;
        def.picks_target = 1;
        assert_ok(tw_agent_destroy(world, spare));
        const uint64_t hash = hash_of(world);
        allocator.allowed = allowed;
        result = tw_agent_create_many(world, &def, NULL, NULL, 0, 300, NULL);
        if (result != TW_OK) {
            assert_int_equal(result, TW_ERROR_MEMORY);
            assert_int_equal(hash_of(world), hash);
        }
        assert_true(tw_world_step(world) >= 0);
        allocator.allowed = -1;
        run_steps(world, 7);
        assert_true(result != TW_OK || agent_stats(world).rays >= 300);
        tw_world_destroy(world);
        assert_int_equal(allocator.live_bytes, 0);
    }
}

TEST(a_save_that_runs_out_of_memory_changes_nothing) {
    for (int count = 1; count < 40; count++) {
        counting_allocator allocator = {.allowed = -1};
        const tw_world_hooks hooks = hooks_with_allocator(&allocator);
        tw_world* world = make_world_with(100, 1, 60, &hooks);
        const tw_id target = add_agent(world, agent_at(50, 60));
        for (int i = 0; i < count; i++) {
            add_watcher(world, 50, 50, target);
        }
        run_steps(world, 6);
        uint64_t size = 0;
        for (int allowed = 0; size == 0; allowed++) {
            assert_ok(tw_world_trim(world));
            allocator.allowed = allowed;
            tw_snapshot_save(world, NULL, 0, &size);
        }
        allocator.allowed = -1;
        tw_world_destroy(copy_by_snapshot(world));
        tw_sight_line lines[40];
        assert_ok(tw_sight_read_lines(world, 0, 40, lines, sizeof lines[0], NULL));
        for (int i = 0; i < count; i++) {
            assert_int_equal(agent_state(world, lines[i].agent).sight, TW_SIGHT_VISIBLE);
        }
        tw_world_destroy(world);
    }
}

TEST(headings_agree_with_the_c_library) {
    for (int i = -3599; i <= 3600; i++) {
        const tw__vec2 way = {(float)(3 * sin(i * M_PI / 3600)), (float)(3 * cos(i * M_PI / 3600))};
        assert_near(tw__heading_of(way), atan2((double)way.x, (double)way.z), 6e-7);
        assert_true(fabsf(tw__heading_of(way)) <= (float)M_PI);
    }
}

TEST(a_target_that_ends_is_dropped) {
    tw_world* world = make_world(100);
    const tw_id target = add_agent(world, agent_at(50, 60));
    const tw_id agent = add_watcher(world, 50, 50, target);
    run_steps(world, 1);
    assert_ok(tw_agent_destroy(world, target));
    add_agent(world, agent_at(50, 55));
    assert_int_equal(agent_state(world, agent).target, 0);
    tw_agent_def def;
    assert_ok(tw_agent_get_def(world, agent, &def, sizeof def));
    assert_int_equal(def.target, 0);
    assert_saves_and_rolls_back(world, 10);
    assert_int_equal(agent_stats(world).rays, 1);
    tw_world_destroy(world);
}

TEST(a_target_that_ends_in_sight_is_lost) {
    tw_world* world = make_world(100);
    const tw_id target = add_agent(world, agent_at(50, 60));
    const tw_id watcher = add_watcher(world, 50, 50, target);
    add_watcher(world, 50, 70, target); /* with its back turned */
    run_seconds(world, 0.5);
    assert_ok(tw_agent_destroy(world, target));
    run_steps(world, 1);
    tw_agent_event event;
    assert_int_equal(count_agent_events(world, TW_AGENT_EVENT_TARGET_LOST, &event), 1);
    assert_true(event.agent == watcher && event.target == target);
    tw_world_destroy(world);
}

TEST(a_large_group_keeps_out_of_many_obstacles) {
    enum { SIDE = 100, COUNT = 20000 };
    static tw_id ids[COUNT];
    tw_world* world = make_world(4 * SIDE);
    tw_obstacle_def post;
    assert_ok(tw_obstacle_def_init(&post, sizeof post));
    post.position[1] = 0.7;
    for (int i = 0; i < SIDE * SIDE; i++) {
        post.position[0] = 4 * (i % SIDE) + 2;
        post.position[2] = 4 * (int)(i / SIDE) + 2;
        assert_ok(tw_obstacle_create(world, &post, NULL));
    }
    const tw_agent_def def = agent_at(0, 0);
    tw_shape everywhere;
    assert_ok(tw_shape_rect(&everywhere, sizeof everywhere, 0, 0, 4 * SIDE, 4 * SIDE));
    assert_ok(tw_agent_spawn(world, &def, &everywhere, 0, COUNT, ids));
    for (int i = 0; i < COUNT; i++) {
        const tw_agent_info agent = agent_state(world, ids[i]);
        assert_true(hypot(fmod(agent.position[0], 4) - 2, fmod(agent.position[2], 4) - 2) > 1.297);
    }
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(poses_go_in_and_out_in_bulk_and_interpolate),
        cmocka_unit_test(feet_stay_on_the_terrain_unless_the_host_moves_them),
        cmocka_unit_test(a_group_fills_its_shape_evenly_and_keeps_out_of_walls),
        cmocka_unit_test(groups_follow_lines_rings_and_turned_rectangles),
        cmocka_unit_test(bad_calls_are_refused_whole),
        cmocka_unit_test(a_crowd_is_created_whole_or_not_at_all_as_memory_runs_out),
        cmocka_unit_test(a_save_that_runs_out_of_memory_changes_nothing),
        cmocka_unit_test(headings_agree_with_the_c_library),
        cmocka_unit_test(a_target_that_ends_is_dropped),
        cmocka_unit_test(a_target_that_ends_in_sight_is_lost),
        cmocka_unit_test(a_large_group_keeps_out_of_many_obstacles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
