/* Threats, attractors and hunters, and what flocks take from fire, smoke and agents. */
#include "field/hazard/hazard.h"
#include "flocking.h"

/* A bar of members that hardly move, 24 m long. */
static tw_id add_still_bar(tw_world* world, float contagion) {
    tw_flock_def def = flock_of(TW_FLOCK_FREE, 1200);
    def.speed = 0.01F;
    def.fear_contagion = contagion;
    spawn_in_box(&def, (double[]){0, -1, -1, 24, 1, 1});
    return add_flock(world, &def);
}

/* When the mean fear of each 4 m of the bar passes a level; 0 if it never does. */
static void time_the_wave(uint32_t step_rate, float contagion, double arrivals[6]) {
    tw_world* world = make_world_with(0, 1, step_rate, NULL);
    const tw_id flock = add_still_bar(world, contagion);
    add_threat(world, 0, 0, 0, 3.9F);
    memset(arrivals, 0, 6 * sizeof *arrivals);
    for (int look = 1; look <= 120; look++) {
        run_steps(world, step_rate / 30);
        const school all = read_school(world, flock, 0);
        double fear[7] = {0};
        for (uint32_t i = 0; i < all.count; i++) {
            fear[(int)(all.members[i].position[0] / 4)] += all.members[i].fear / 200;
        }
        for (int part = 0; part < 6; part++) {
            arrivals[part] = arrivals[part] == 0 && fear[part] > 0.03 ? look / 30.0 : arrivals[part];
        }
    }
    tw_world_destroy(world);
}

TEST(fear_arrives_later_the_farther_a_member_is_at_any_step_rate) {
    double slow[6];
    double fast[6];
    time_the_wave(60, 0.95F, slow);
    time_the_wave(240, 0.95F, fast);
    for (int part = 1; part < 6; part++) {
        assert_true(slow[part] > slow[part - 1] + 0.15);
        assert_near(slow[part], fast[part], 0.1 * fast[part] + 0.04);
    }
    time_the_wave(60, 0, slow);
    assert_true(slow[0] > 0 && slow[1] == 0);
}

TEST(fear_follows_distance_and_fades_to_nothing_even_at_full_contagion) {
    for (int contagion = 0; contagion <= 1; contagion++) {
        tw_world* world = make_world(0);
        const tw_id flock = add_still_bar(world, contagion);
        const tw_id threat = add_threat(world, 0, 0, 0, 10);
        run_seconds(world, 2);
        const school all = read_school(world, flock, 0);
        for (uint32_t i = 0; contagion == 0 && i < all.count; i++) {
            assert_near(all.members[i].fear, fmin(fmax(2 - length_of(all.members[i].position) / 5, 0), 1), 0.005);
        }
        assert_ok(tw_threat_destroy(world, threat));
        run_seconds(world, 1.5);
        assert_near(info_of(world, flock).highest_fear, exp(-1), 0.002);
        run_seconds(world, 10);
        assert_near(info_of(world, flock).highest_fear, 0, 0);
        tw_world_destroy(world);
    }
}

/* A flock all of whose members are in full fear, after two seconds. */
static school frightened(tw_flock_def def) {
    tw_world* world = make_world(0);
    def.fear_reaction_time = 0;
    const tw_id flock = add_flock(world, &def);
    add_member(world, flock, (float[]){0, 0, 0}, (float[]){0, 0, 1});
    add_threat(world, -1000, 0, 0, 5000);
    run_seconds(world, 2);
    const school all = read_school(world, flock, 0);
    tw_world_destroy(world);
    return all;
}

TEST(fear_raises_speed_turn_rate_and_cohesion_and_pushes_away) {
    tw_flock_def def = aimless(0);
    def.turn_rate = 0.25F;
    const tw_flock_member one = frightened(def).members[0];
    assert_near(one.speed, def.speed * def.fear_speed, 0.01);
    assert_near(acosf(one.heading[0]), 2 * atanf(expf(-def.turn_rate * def.fear_turn_rate * 2)), 0.02);

    def = flock_of(TW_FLOCK_FREE, 400);
    def.speed = 0.5F;
    def.turn_rate = 5;
    def.spawn_radius = 2;
    def.fear_flee = 0;
    def.fear_cohesion = 1;
    const double loose = spread_of(frightened(def));
    def.fear_cohesion = 6;
    assert_true(spread_of(frightened(def)) < 0.85 * loose);
}

TEST(a_threat_moves_obeys_masks_and_ends_on_time) {
    tw_world* world = make_world(0);
    tw_flock_def def = flock_of(TW_FLOCK_FREE, 20);
    const tw_id heedless = add_flock(world, &def);
    def.mask = 6;
    const tw_id heedful = add_flock(world, &def);
    tw_threat_def threat;
    tw_id id = 0;
    assert_ok(tw_threat_def_init(&threat, sizeof threat));
    threat.mask = 2;
    threat.duration = 0.5F;
    threat.velocity[0] = 6;
    assert_ok(tw_threat_create(world, &threat, &id));
    assert_ok(tw_threat_move(world, id, (double[]){-1, 0, 0}));
    run_steps(world, 29);
    assert_ok(tw_threat_get_def(world, id, &threat, sizeof threat));
    assert_near(threat.position[0], 1.9, 1e-9);
    assert_true(info_of(world, heedless).highest_fear == 0 && info_of(world, heedful).highest_fear > 0.5);
    run_steps(world, 1);
    assert_refused(world, tw_threat_destroy(world, id), TW_ERROR_NOT_FOUND, "no threat");
    tw_world_destroy(world);
}

TEST(members_circle_an_attractor_and_do_not_stick_to_it) {
    tw_world* world = make_world(0);
    tw_flock_def def = flock_of(TW_FLOCK_FISH, 150);
    def.home_weight = 0;
    const tw_id flock = add_flock(world, &def);
    tw_attractor_def diver;
    assert_ok(tw_attractor_def_init(&diver, sizeof diver));
    tw_id attractor = 0;
    assert_ok(tw_attractor_create(world, &diver, &attractor));
    run_seconds(world, 1);
    assert_ok(tw_attractor_move(world, attractor, (double[]){8, 0, 0}));
    run_seconds(world, 20);
    for (int look = 0; look < 10; look++) {
        run_seconds(world, 1);
        const school all = read_school(world, flock, 0);
        double spin = 0;
        for (const tw_flock_member* one = all.members; one < all.members + all.count; one++) {
            const double distance = distance_between(one->position, (float[]){8, 0, 0});
            assert_near(distance, 3.75, 2.5);
            spin += (one->position[2] * one->heading[0] - (one->position[0] - 8) * one->heading[2]) / distance;
        }
        assert_true(spin / all.count > 0.75);
    }
    tw_world_destroy(world);
}

/* The highest fear of the prey over ten seconds, with a hunter that starts 60 m away. */
static float fear_of_hunter(uint32_t hunt_mask, uint32_t hunter_is_cosmetic, float range) {
    tw_world* world = make_world(0);
    tw_flock_def def = flock_of(TW_FLOCK_FREE, 200);
    const tw_id prey = add_flock(world, &def);
    def = flock_of(TW_FLOCK_FREE, 1);
    def.home[0] = 60;
    def.speed = 10;
    def.hunt_radius = 6;
    def.hunt_range = range;
    def.hunt_mask = hunt_mask;
    def.cosmetic = hunter_is_cosmetic;
    const tw_id hunter = add_flock(world, &def);
    float highest = 0;
    for (int step = 0; step < 600; step++) {
        run_steps(world, 1);
        highest = fmaxf(highest, info_of(world, prey).highest_fear);
    }
    assert_near(info_of(world, hunter).highest_fear, 0, 0);
    tw_world_destroy(world);
    return highest;
}

TEST(a_hunter_chases_and_frightens_the_flocks_of_its_mask_within_its_range) {
    assert_true(fear_of_hunter(1, 0, 100) > 0.7);
    assert_near(fear_of_hunter(2, 0, 100), 0, 0);
    assert_near(fear_of_hunter(1, 1, 100), 0, 0);
    assert_near(fear_of_hunter(1, 0, 10), 0, 0);
}

/* How many members are within 6 m of a lasting fire at the middle of their home, after a while. */
static uint32_t members_by_the_fire(uint32_t kind, float fear_hazard) {
    tw_world* world = make_world_with(200, 1, 20, NULL);
    tw_flock_def def = flock_of(kind, 200);
    def.home[0] = def.home[2] = 100;
    def.home_radius = 0;
    def.fear_hazard = fear_hazard;
    const tw_id flock = add_flock(world, &def);
    uint32_t near = 0;
    for (int step = 0; step < 300; step++) {
        tw__hazard_mark_disc(world, 0, 100, 100, 3);
        run_steps(world, 1);
        const school all = read_school(world, flock, 0);
        for (uint32_t i = 0; step >= 100 && i < all.count; i++) {
            near += hypotf(all.members[i].position[0] - 100, all.members[i].position[2] - 100) < 6;
        }
    }
    tw_world_destroy(world);
    return near;
}

TEST(herds_and_birds_flee_fire_unless_told_not_to) {
    for (uint32_t kind = TW_FLOCK_BIRD; kind <= TW_FLOCK_HERD; kind++) {
        assert_true(members_by_the_fire(kind, 1) * 10 < members_by_the_fire(kind, 0));
    }
}

static uint32_t birds_in_the_smoke(float avoid_smoke) {
    tw_world* world = make_world_with(200, 1, 20, NULL);
    tw_flock_def def = flock_of(TW_FLOCK_BIRD, 200);
    def.home[0] = def.home[2] = 100;
    def.home_radius = 0;
    def.avoid_smoke = avoid_smoke;
    const tw_id flock = add_flock(world, &def);
    tw_gas_puff puff;
    assert_ok(tw_gas_puff_init(&puff, sizeof puff));
    puff.point[0] = puff.point[1] = 100;
    puff.radius = 15;
    puff.height = 100;
    uint32_t inside = 0;
    for (int second = 0; second < 30; second++) {
        assert_ok(second % 5 == 0 ? tw_gas_emit(world, &puff) : TW_OK);
        run_seconds(world, 1);
        const school all = read_school(world, flock, 0);
        for (uint32_t i = 0; second >= 5 && i < all.count; i++) {
            inside += hypotf(all.members[i].position[0] - 100, all.members[i].position[2] - 100) < 13;
        }
    }
    tw_world_destroy(world);
    return inside;
}

TEST(birds_avoid_thick_smoke_unless_told_not_to) {
    assert_true(birds_in_the_smoke(4) * 10 < birds_in_the_smoke(0));
}

TEST(an_agent_is_a_threat_or_an_attractor) {
    double distances[3];
    for (uint32_t presence = 0; presence < 3; presence++) {
        tw_world* world = make_world_with(200, 1, 20, NULL);
        tw_flock_def def = flock_of(TW_FLOCK_HERD, 30);
        def.home[0] = def.home[2] = 100;
        def.spawn_radius = 5;
        const tw_id flock = add_flock(world, &def);
        tw_agent_def agent;
        assert_ok(tw_agent_def_init(&agent, sizeof agent));
        memcpy(agent.position, (double[]){120, 0, 100}, sizeof agent.position);
        agent.presence = presence;
        agent.presence_radius = 40;
        assert_ok(tw_agent_create(world, &agent, NULL));
        run_seconds(world, 8);
        float center[3];
        center_of(read_school(world, flock, 0), center);
        distances[presence] = distance_between(center, (float[]){120, 0, 100});
        assert_true((info_of(world, flock).highest_fear > 0) == (presence == TW_PRESENCE_THREAT));
        tw_world_destroy(world);
    }
    assert_true(distances[TW_PRESENCE_THREAT] > distances[TW_PRESENCE_NONE] + 15);
    assert_true(distances[TW_PRESENCE_ATTRACTOR] < distances[TW_PRESENCE_NONE] - 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fear_arrives_later_the_farther_a_member_is_at_any_step_rate),
        cmocka_unit_test(fear_follows_distance_and_fades_to_nothing_even_at_full_contagion),
        cmocka_unit_test(fear_raises_speed_turn_rate_and_cohesion_and_pushes_away),
        cmocka_unit_test(a_threat_moves_obeys_masks_and_ends_on_time),
        cmocka_unit_test(members_circle_an_attractor_and_do_not_stick_to_it),
        cmocka_unit_test(a_hunter_chases_and_frightens_the_flocks_of_its_mask_within_its_range),
        cmocka_unit_test(herds_and_birds_flee_fire_unless_told_not_to),
        cmocka_unit_test(birds_avoid_thick_smoke_unless_told_not_to),
        cmocka_unit_test(an_agent_is_a_threat_or_an_attractor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
