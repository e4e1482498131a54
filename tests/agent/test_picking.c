/* Agents that choose their own targets, and rays that the host casts. */
#include "support/agents.h"

enum { MOST = 512 };

static tw_id add_member(tw_world* world, double x, double z, uint32_t team, uint32_t picks) {
    tw_agent_def def = agent_at(x, z);
    def.team = team;
    def.picks_target = picks;
    return add_agent(world, def);
}

/* A host whose physics is the built-in tracer. */
static void cast_for_host(const tw_sight_request* requests, uint32_t request_size, uint32_t count,
                          tw_sight_answer* answers, void* user) {
    assert_int_equal(request_size, sizeof *requests);
    for (uint32_t i = 0; i < count; i++) {
        tw_ray_hit hit;
        assert_ok(tw_ray_cast(user, requests[i].from, requests[i].to, requests[i].mask, &hit, sizeof hit));
        answers[i].token = requests[i].token;
        answers[i].is_blocked = hit.kind != TW_HIT_NONE;
    }
}

static void answer_requests(tw_world* world) {
    static tw_sight_request requests[MOST];
    static tw_sight_answer answers[MOST];
    uint32_t count = 0;
    assert_ok(tw_sight_read_requests(world, 0, MOST, requests, sizeof requests[0], &count));
    cast_for_host(requests, sizeof requests[0], count, answers, world);
    assert_ok(tw_sight_answer_requests(world, answers, 0, count));
}

static tw_world* make_battle(uint64_t seed, uint32_t tracer, tw_id ids[300]) {
    tw_world* world = make_world(160);
    set_perception(world, "tracer", tracer);
    for (int i = 0; i < 40; i++) {
        const double x = random_between(&seed, 0, 160);
        const double z = random_between(&seed, 0, 160);
        paint_line_of(world, "stone_wall", x, z, x + 15, z + random_between(&seed, -15, 15));
    }
    for (int i = 0; i < 300; i++) {
        tw_agent_def def = agent_at(random_between(&seed, 0, 160), 0);
        def.position[2] = random_between(&seed, 0, 160);
        def.heading = (float)random_between(&seed, -3, 3);
        def.team = i % 4;
        def.picks_target = 1;
        ids[i] = add_agent(world, def);
    }
    return world;
}

static tw_id nearest_visible_enemy(const tw_world* world, const tw_agent_info* all, int count, int own) {
    const tw_agent_info* self = &all[own];
    const double eye[3] = {self->position[0], 1.6, self->position[2]};
    double nearest = 40;
    tw_id best = 0;
    for (int i = 0; i < count; i++) {
        const double aim[3] = {all[i].position[0], 1.4, all[i].position[2]};
        const double distance = hypot(aim[0] - eye[0], aim[2] - eye[2]);
        const double off = remainder(atan2(aim[0] - eye[0], aim[2] - eye[2]) - self->heading, 2 * M_PI);
        tw_ray_hit hit;
        if (self->team != 0 && all[i].team != 0 && all[i].team != self->team && distance < nearest &&
            fabs(off) < 60 * DEGREES && tw_ray_cast(world, eye, aim, 1, &hit, sizeof hit) == TW_OK &&
            hit.kind == TW_HIT_NONE) {
            nearest = distance;
            best = all[i].id;
        }
    }
    return best;
}

TEST(each_picks_the_nearest_visible_enemy_as_brute_force_does) {
    static tw_agent_info all[300];
    for (uint32_t tracer = 0; tracer < 2; tracer++) {
        tw_id ids[300];
        int found = 0;
        tw_world* world = make_battle(11 + tracer, tracer, ids);
        assert_ok(tw_sight_set_hook(world, cast_for_host, world));
        run_steps(world, 50);
        assert_ok(tw_agent_read(world, 0, 300, all, sizeof all[0], NULL));
        for (int i = 0; i < 300; i++) {
            assert_int_equal(all[i].target, nearest_visible_enemy(world, all, 300, i));
            assert_true(all[i].target == 0 || all[i].sight == TW_SIGHT_VISIBLE);
            found += all[i].target != 0;
        }
        assert_in_range(found, 120, 220);
        assert_ok(tw_sight_set_hook(world, NULL, NULL));
        assert_saves_and_rolls_back(world, 80);
        tw_world_destroy(world);
    }
}

TEST(a_picked_target_costs_one_ray_an_interval_and_is_dropped_after_the_memory) {
    tw_world* world = make_world(100);
    const tw_id agent = add_member(world, 50, 50, 1, 1);
    const tw_id enemy = add_member(world, 50, 60, 2, 0);
    tw_agent_event event;
    run_steps(world, 1);
    assert_int_equal(count_agent_events(world, TW_AGENT_EVENT_TARGET_PICKED, &event), 1);
    assert_int_equal(event.target, enemy);
    assert_int_equal(count_agent_events(world, TW_AGENT_EVENT_TARGET_SEEN, NULL), 1);
    run_seconds(world, 2);
    assert_in_range(agent_stats(world).rays, 20, 23);
    paint_line_of(world, "stone_wall", 40, 55, 60, 55);
    run_seconds(world, 4.8);
    assert_int_equal(agent_state(world, agent).target, enemy);
    run_seconds(world, 0.4);
    assert_int_equal(agent_state(world, agent).target, 0);
    tw_world_destroy(world);
}

static tw_sight_answer only_request(const tw_world* world, uint32_t is_blocked) {
    tw_sight_request request;
    uint32_t count = 0;
    assert_ok(tw_sight_read_requests(world, 0, 1, &request, sizeof request, &count));
    assert_int_equal(count, 1);
    return (tw_sight_answer){.token = request.token, .is_blocked = is_blocked};
}

static uint32_t sight_after_answer(tw_world* world, tw_id agent, tw_sight_answer answer) {
    const uint32_t before = agent_state(world, agent).sight;
    assert_ok(tw_sight_answer_requests(world, &answer, 0, 1));
    assert_int_equal(agent_state(world, agent).sight, before);
    run_steps(world, 1);
    return agent_state(world, agent).sight;
}

TEST(answers_apply_in_the_next_step_unless_they_are_overtaken) {
    tw_world* world = make_world(0);
    set_perception(world, "tracer", TW_TRACER_HOST);
    const tw_id agent = add_watcher(world, 0, 0, add_agent(world, agent_at(0, 10)));
    set_agent_number(world, agent, "sight.interval", 0);
    run_steps(world, 1);
    const tw_sight_answer first = only_request(world, 1);
    run_steps(world, 1);
    assert_int_equal(agent_state(world, agent).sight, TW_SIGHT_UNKNOWN);
    const tw_sight_answer second = only_request(world, 0);
    run_steps(world, 3);
    assert_int_equal(sight_after_answer(world, agent, second), TW_SIGHT_VISIBLE);
    assert_int_equal(sight_after_answer(world, agent, first), TW_SIGHT_VISIBLE);
    const tw_sight_answer of_old_target = only_request(world, 0);
    assert_ok(tw_agent_set_target(world, agent, add_agent(world, agent_at(0, 20))));
    assert_int_equal(sight_after_answer(world, agent, of_old_target), TW_SIGHT_UNKNOWN);
    assert_int_equal(sight_after_answer(world, agent, (tw_sight_answer){.token = UINT64_MAX}), TW_SIGHT_UNKNOWN);
    assert_int_equal(sight_after_answer(world, agent, only_request(world, 1)), TW_SIGHT_HIDDEN);
    tw_world_destroy(world);
}

TEST(the_hosts_rays_are_as_even_and_as_fresh) {
    tw_world* world = make_world(100);
    tw_agent_def def = agent_at(50, 40);
    def.target = add_agent(world, agent_at(50, 50));
    set_perception(world, "tracer", TW_TRACER_HOST);
    assert_ok(tw_agent_create_many(world, &def, NULL, NULL, 0, 600, NULL));
    for (int step = 0; step < 60; step++) {
        run_steps(world, 1);
        answer_requests(world);
        assert_in_range(agent_stats(world).rays_last_step, 100, 105);
        assert_true(agent_stats(world).oldest_result <= 0.1F);
    }
    assert_near(agent_stats(world).oldest_result, 0.1, 1e-6);
    tw_world_destroy(world);
}

TEST(a_request_outlasts_a_snapshot) {
    tw_world* world = make_world(0);
    set_perception(world, "tracer", TW_TRACER_HOST);
    const tw_id agent = add_watcher(world, 0, 0, add_agent(world, agent_at(0, 10)));
    run_steps(world, 1);
    tw_world* copy = copy_by_snapshot(world);
    assert_int_equal(sight_after_answer(copy, agent, only_request(copy, 0)), TW_SIGHT_VISIBLE);
    tw_world_destroy(copy);
    tw_world_destroy(world);
}

static void refuse_to_cast(const tw_sight_request* requests, uint32_t request_size, uint32_t count,
                           tw_sight_answer* answers, void* user) {
    (void)requests, (void)request_size, (void)count, (void)answers, (void)user;
    fail_msg("a replay holds the answers");
}

TEST(the_hook_and_requests_agree_and_a_replay_needs_neither) {
    tw_id ids[300];
    tw_world* hooked = make_battle(4, TW_TRACER_HOST, ids);
    tw_world* polled = make_battle(4, TW_TRACER_HOST, ids);
    assert_ok(tw_sight_set_hook(hooked, cast_for_host, hooked));
    assert_ok(tw_replay_record(hooked, 10));
    for (int step = 0; step < 30; step++) {
        run_steps(hooked, 1);
        run_steps(polled, 1);
        answer_requests(polled);
    }
    assert_int_equal(hash_of(hooked), hash_of(polled));
    uint64_t size = 0;
    assert_ok(tw_replay_save(hooked, NULL, 0, &size));
    void* bytes = malloc(size);
    assert_ok(tw_replay_save(hooked, bytes, size, &size));
    assert_ok(tw_sight_set_hook(polled, refuse_to_cast, NULL));
    assert_ok(tw_replay_open(polled, bytes, size));
    for (int step = 0; step < 30; step++) {
        assert_ok(tw_replay_step(polled));
    }
    assert_int_equal(hash_of(hooked), hash_of(polled));
    free(bytes);
    tw_world_destroy(hooked);
    tw_world_destroy(polled);
}

TEST(enemies_are_found_among_a_crowd_of_friends) {
    enum { COUNT = 400 };
    static tw_agent_info all[COUNT];
    tw_world* world = make_world(100);
    uint64_t seed = 5;
    for (int i = 0; i < COUNT; i++) {
        const double x = random_between(&seed, 40, 56);
        add_member(world, x, random_between(&seed, 40, 56), i % 50 == 7 ? 2 : 1, 1);
    }
    run_steps(world, 20);
    assert_ok(tw_agent_read(world, 0, COUNT, all, sizeof all[0], NULL));
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(all[i].target, nearest_visible_enemy(world, all, COUNT, i));
    }
    tw_world_destroy(world);
}

TEST(any_two_team_numbers_are_enemies) {
    const uint32_t teams[] = {1, 2, 3, 33, 65537, (1U << 27) - 1, 1U << 27, UINT32_MAX};
    for (int i = 0; i < 64; i++) {
        tw_world* world = make_world(0);
        const tw_id agent = add_member(world, 0, 0, teams[i / 8], 1);
        const tw_id other = add_member(world, 0, 5, teams[i % 8], 0);
        run_steps(world, 7);
        assert_int_equal(agent_state(world, agent).target, i / 8 == i % 8 ? 0 : other);
        tw_world_destroy(world);
    }
}

TEST(a_pile_of_hidden_enemies_costs_one_ray_and_a_visible_one_gives_its_first) {
    tw_world* world = make_world(100);
    const tw_id agent = add_member(world, 50, 50, 1, 1);
    const tw_id far = add_member(world, 60, 70, 2, 0);
    tw_id ids[200];
    for (uint32_t i = 0; i < 200; i++) {
        ids[i] = add_member(world, 50, 60, i % 3 + 1, 0);
    }
    paint_line_of(world, "stone_wall", 49, 55, 51, 55);
    run_steps(world, 8);
    assert_int_equal(agent_state(world, agent).target, far);
    paint_line_of(world, "dirt", 49, 55, 51, 55);
    assert_saves_and_rolls_back(world, 8);
    assert_int_equal(agent_state(world, agent).target, ids[1]);
    tw_world_destroy(world);
}

TEST(nearby_agents_are_those_that_brute_force_finds) {
    static tw_nearby found[300];
    tw_id ids[300];
    tw_world* made = make_battle(3, TW_TRACER_BUILT_IN, ids);
    tw_world* world = copy_by_snapshot(made);
    assert_ok(tw_agent_teleport(world, ids[0], (double[]){80.4, 0, 80}, 0));
    assert_ok(tw_agent_destroy(world, ids[299]));
    uint32_t count = 0;
    uint32_t expected = 0;
    assert_ok(tw_space_read_nearby(world, "agent", (double[]){80, 1, 80}, 50, 0, 300, found, sizeof *found, &count));
    for (int i = 0; i < 299; i++) {
        const tw_agent_info agent = agent_state(world, ids[i]);
        expected += hypot(agent.position[0] - 80, agent.position[2] - 80) <= 50.3;
    }
    assert_int_equal(count, expected);
    assert_int_equal(found[0].object, ids[0]);
    assert_near(found[0].distance, 0.1, 1e-6);
    tw_world_destroy(made);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_picks_the_nearest_visible_enemy_as_brute_force_does),
        cmocka_unit_test(a_picked_target_costs_one_ray_an_interval_and_is_dropped_after_the_memory),
        cmocka_unit_test(answers_apply_in_the_next_step_unless_they_are_overtaken),
        cmocka_unit_test(the_hosts_rays_are_as_even_and_as_fresh),
        cmocka_unit_test(a_request_outlasts_a_snapshot),
        cmocka_unit_test(the_hook_and_requests_agree_and_a_replay_needs_neither),
        cmocka_unit_test(enemies_are_found_among_a_crowd_of_friends),
        cmocka_unit_test(any_two_team_numbers_are_enemies),
        cmocka_unit_test(a_pile_of_hidden_enemies_costs_one_ray_and_a_visible_one_gives_its_first),
        cmocka_unit_test(nearby_agents_are_those_that_brute_force_finds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
