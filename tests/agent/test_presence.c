/* Agents as threats and attractors to flocks. */
#include "support/agents.h"

enum { MEMBERS = 100 };

typedef struct reaction {
    double distance; /* m, the mean from the agent */
    double fear;
} reaction;

static reaction react(uint32_t presence, uint32_t mask, uint32_t is_coupled, double seconds) {
    tw_world* world = make_world(0);
    tw_flock_def flock;
    tw_id id = 0;
    assert_ok(tw_flock_def_init(&flock, sizeof flock));
    flock.count = MEMBERS;
    assert_ok(tw_flock_create(world, &flock, &id));
    tw_agent_def def = agent_at(presence == TW_PRESENCE_THREAT ? 2 : 15, 0);
    def.presence = presence;
    def.presence_radius = presence == TW_PRESENCE_THREAT ? 10 : 25;
    def.presence_mask = mask;
    add_agent(world, def);
    set_perception(world, "coupling.affects_flocks", is_coupled);
    run_seconds(world, seconds);
    tw_flock_member members[MEMBERS];
    reaction mean = {0};
    assert_ok(tw_flock_read_members(world, id, def.position, 0, MEMBERS, members, sizeof members[0], NULL));
    for (int i = 0; i < MEMBERS; i++) {
        mean.distance +=
            hypotf(hypotf(members[i].position[0], members[i].position[1]), members[i].position[2]) / MEMBERS;
        mean.fear += members[i].fear / MEMBERS;
    }
    tw_world_destroy(world);
    return mean;
}

TEST(a_threat_frightens_a_flock_away) {
    const reaction coupled = react(TW_PRESENCE_THREAT, 1, 1, 2);
    const reaction apart = react(TW_PRESENCE_THREAT, 1, 0, 2);
    assert_true(coupled.fear > 0.1 && coupled.distance > apart.distance + 1);
    assert_near(apart.fear, 0, 0);
    assert_near(react(TW_PRESENCE_THREAT, 2, 1, 2).fear, 0, 0);
}

TEST(an_attractor_draws_a_flock_near) {
    assert_true(react(TW_PRESENCE_ATTRACTOR, 1, 1, 15).distance <
                0.7 * react(TW_PRESENCE_ATTRACTOR, 1, 0, 15).distance);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_threat_frightens_a_flock_away),
        cmocka_unit_test(an_attractor_draws_a_flock_near),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
