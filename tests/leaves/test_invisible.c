/* Random trees of the built-in leaves, under random calls: caching, snapshots and rollbacks must not show, and a
 * damaged snapshot must do no harm. */
#include "base/serial/envelope.h"
#include "trees.h"

#include <stdio.h>

enum { SEEDS = 16, DAMAGES = 600, AGENTS = 24, TREES = 6, WORLDS = 3, TEXT_SIZE = 8192 };

static const char* const conditions[] = {
    "HasTarget",
    "RemembersTarget",
    "CanSeeTarget",
    "CanSeeTarget interval=0.3 cone=360 range=15",
    "CanSeeFlames",
    "TargetInRange min=2 max=12",
    "TargetInView",
    "TargetFacingAway",
    "FireIsNear",
    "FireIsNear distance=12",
    "StandingInGas density=0.2",
    "ScriptCondition code=target.distance<9",
    "ScriptCondition code=target.visible||self.hazard>0.3",
    "ScriptCondition code=self.heading>0",
};

static const char* const actions[] = {
    "MoveTo",
    "MoveTo goal=20;0;20 speed=6",
    "MoveToTarget within=3 speed=5",
    "MoveToLastSeen",
    "Wander radius=4 speed=7",
    "FleeHazard speed=8",
    "GoToFlames speed=6",
    "Face by=100",
    "FaceTarget",
    "Wait seconds=0.3 spread=1",
    "Wait seconds=2",
    "Wait",
    "Douse radius=1",
    "Sequence(Wait seconds=2, Ignite max_area=3)",
};

static const char* const controls[] = {"ReactiveSequence", "ReactiveFallback", "ReactiveSequence",
                                       "Sequence",         "Fallback",         "Parallel"};

#define PICK(seed, array) (array)[random_bits(seed) % (sizeof(array) / sizeof((array)[0]))]

static void append(char* text, const char* more) {
    snprintf(text + strlen(text), TEXT_SIZE - strlen(text), "%s", more);
}

static void append_random_node(char* text, uint64_t* seed, int depth, bool is_last) {
    if (depth == 0 || (depth < 3 && random_bits(seed) % 3 == 0)) {
        const bool acts = is_last || random_bits(seed) % 4 == 0;
        const bool inverts = !acts && random_bits(seed) % 2;
        append(text, inverts ? "Inverter(" : "");
        append(text, acts ? PICK(seed, actions) : PICK(seed, conditions));
        append(text, inverts ? ")" : "");
        return;
    }
    append(text, PICK(seed, controls));
    append(text, "(");
    for (uint64_t left = 2 + random_bits(seed) % 2; left > 0; left--) {
        append_random_node(text, seed, depth - 1, left == 1);
        append(text, left == 1 ? ")" : ",");
    }
}

typedef struct stage {
    tw_world* world;
    uint64_t seed;
    tw_id trees[TREES];
    tw_id agents[AGENTS];
} stage;

static tw_id add_random_agent(stage* play) {
    tw_agent_def def = agent_at(random_between(&play->seed, 5, 45), 0);
    def.position[2] = random_between(&play->seed, 5, 45);
    def.tree = PICK(&play->seed, play->trees);
    def.team = random_bits(&play->seed) % 3;
    def.picks_target = random_bits(&play->seed) % 2;
    def.movement = random_bits(&play->seed) % 5 == 0;
    def.memory = 1;
    return add_agent(play->world, def);
}

static void set_stage(stage* play, uint64_t seed, uint32_t caching) {
    *play = (stage){.world = make_world_with(50, seed, 30, NULL), .seed = seed};
    const tw_tree_settings settings = {.struct_size = sizeof settings, .caching = caching};
    assert_ok(tw_tree_set_settings(play->world, &settings));
    set_perception(play->world, "ray_budget", seed % 2 ? 5 : 1000);
    paint_line_of(play->world, "stone_wall", 10, 25, 30, 30);
    for (int i = 0; i < TREES; i++) {
        char text[TEXT_SIZE] = "";
        append_random_node(text, &play->seed, 3, true);
        play->trees[i] = add_tree(play->world, text);
    }
    for (int i = 0; i < AGENTS; i++) {
        play->agents[i] = add_random_agent(play);
    }
    tw_focus_def focus;
    assert_ok(tw_focus_def_init(&focus, sizeof focus));
    focus.radius = seed % 3 ? 100 : 20;
    assert_ok(tw_focus_create(play->world, &focus, NULL));
}

static void change_the_air(stage* play, double x, double z) {
    tw_gas_puff puff;
    tw_fire_def fire;
    tw_shape point;
    assert_ok(tw_gas_puff_init(&puff, sizeof puff));
    assert_ok(tw_fire_def_init(&fire, sizeof fire));
    assert_ok(tw_shape_point(&point, sizeof point, x, z));
    puff.point[0] = z;
    puff.point[1] = x;
    fire.max_area = 4;
    assert_ok(random_bits(&play->seed) % 3 ? tw_gas_emit(play->world, &puff)
                                           : tw_fire_ignite(play->world, &point, &fire, NULL));
}

static void make_random_call(stage* play) {
    static const char* const switches[] = {"coupling.gas_dims_sight", "coupling.sees_flames", "coupling.feels_hazard"};
    tw_world* world = play->world;
    tw_id* agent = &PICK(&play->seed, play->agents);
    const tw_id other = PICK(&play->seed, play->agents);
    const double x = random_between(&play->seed, 5, 45);
    const double z = random_between(&play->seed, 5, 45);
    const tw_agent_info now = agent_state(world, *agent);
    switch (random_bits(&play->seed) % 24) {
    case 0:
    case 1:
        assert_ok(tw_agent_set_target(world, *agent, other == *agent ? 0 : other));
        break;
    case 2:
        assert_ok(tw_agent_teleport(world, *agent, (double[]){x, 0, z}, (float)x));
        break;
    case 3:
        move_agent(world, *agent, now.position[0] + x / 20 - 1, now.position[2], z);
        break;
    case 4:
        assert_ok(tw_agent_destroy(world, *agent));
        *agent = add_random_agent(play);
        break;
    case 5:
        assert_ok(tw_agent_invalidate(world, *agent));
        break;
    case 6:
        set_agent_number(world, *agent, x < 20 ? "speed" : x < 35 ? "sight.cone" : "eye_height", z / 10);
        break;
    case 7:
        assert_ok(tw_object_set_param(world, "agent", *agent, "tree",
                                      &(tw_param_value){.integer = PICK(&play->seed, play->trees)}));
        break;
    case 8:
        change_the_air(play, x, z);
        break;
    case 9:
        set_perception(world, PICK(&play->seed, switches), x > 12);
        break;
    default:
        break;
    }
}

static void assert_same_statuses(const stage* a, const stage* b) {
    for (int i = 0; i < AGENTS; i++) {
        uint8_t statuses[2][128] = {{0}};
        assert_ok(tw_agent_read_statuses(a->world, a->agents[i], 0, 128, statuses[0], NULL));
        assert_ok(tw_agent_read_statuses(b->world, b->agents[i], 0, 128, statuses[1], NULL));
        for (int node = 0; node < 128; node++) {
            assert_int_equal(statuses[0][node] == TW_STATUS_RUNNING, statuses[1][node] == TW_STATUS_RUNNING);
        }
    }
}

static void reload(stage* play, int step) {
    if (step % 2) {
        assert_ok(tw_checkpoint_save(play->world, 0));
        run_steps(play->world, 1);
        assert_ok(tw_checkpoint_restore(play->world, 0));
    } else {
        tw_world* copy = copy_by_snapshot(play->world);
        tw_world_destroy(play->world);
        play->world = copy;
    }
}

TEST(caching_and_loading_change_nothing) {

    uint64_t ticks[WORLDS] = {0};
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        stage plays[WORLDS];
        for (int i = 0; i < WORLDS; i++) {
            set_stage(&plays[i], seed, i > 0);
        }
        for (int step = 0; step < 300; step++) {
            for (int i = 0; i < WORLDS; i++) {
                make_random_call(&plays[i]);
                if (i == 2 && step % 13 == 0) {
                    reload(&plays[i], step);
                }
                ticks[i] += ticks_in_step(plays[i].world);
                if (i > 0 && hash_of(plays[i].world) != hash_of(plays[0].world)) {
                    fail_msg("world %d differs at seed %d, step %d", i, (int)seed, step);
                }
                assert_int_equal(agent_stats(plays[i].world).rays, agent_stats(plays[0].world).rays);
            }
            assert_same_statuses(&plays[0], &plays[1]);
        }
        for (int i = 0; i < WORLDS; i++) {
            tw_world_destroy(plays[i].world);
        }
    }
    assert_true(ticks[1] < 0.85 * (double)ticks[0]);
}

TEST(a_damaged_snapshot_is_refused_or_runs) {
    stage play;
    set_stage(&play, 2, 1);
    for (int step = 0; step < 150; step++) {
        set_perception(play.world, "tracer", step > 145);
        make_random_call(&play);
        run_steps(play.world, 1);
    }
    uint64_t size = 0;
    assert_ok(tw_snapshot_save(play.world, NULL, 0, &size));
    uint8_t* bytes = malloc(size);
    assert_ok(tw_snapshot_save(play.world, bytes, size, &size));
    tw__blob_kind kind = {0};
    memcpy(kind.magic, bytes, 8);
    uint32_t loaded = 0;
    for (int i = 0; i < DAMAGES; i++) {
        /* Agents are near the end. */
        uint8_t* place = &bytes[size - 1 - random_bits(&play.seed) % 20000];
        const uint8_t before = *place;
        *place = i % 2 ? (uint8_t)random_bits(&play.seed) : before ^ 1 << i / 2 % 8;
        tw__envelope_seal(&kind, bytes, size);
        if (tw_snapshot_load(play.world, bytes, size) == TW_OK) {
            tw_agent_info states[AGENTS];
            tw_sight_line lines[AGENTS];
            assert_true(tw_agent_read(play.world, 0, AGENTS, states, sizeof states[0], NULL) >= 0);
            assert_true(tw_sight_read_lines(play.world, 0, AGENTS, lines, sizeof lines[0], NULL) >= 0);
            run_steps(play.world, 4);
            tw_world_destroy(copy_by_snapshot(play.world));
            loaded++;
        }
        *place = before;
    }
    assert_in_range(loaded, DAMAGES / 10, DAMAGES - DAMAGES / 10);
    free(bytes);
    tw_world_destroy(play.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(caching_and_loading_change_nothing),
        cmocka_unit_test(a_damaged_snapshot_is_refused_or_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
