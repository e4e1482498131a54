/* The showcase, set beside itself with one coupling off at a time. */
#include "scenes.h"
#include "support/scenery.h"

enum { MOST = 512, STEPS_A_SAMPLE = 6 };

typedef struct outcome {
    double deer_in_flames; /* deer times seconds */
    double player_seen;    /* guards times seconds */
    double village_burned; /* m2 */

} outcome;

static uint32_t count_deer_in_flames(const tw_world* world) {
    static tw_flock_member deer[MOST];
    uint32_t count = 0;
    uint32_t burning = 0;
    assert_ok(tw_flock_read_members(world, tw_id_from_name("deer"), NULL, 0, MOST, deer, sizeof deer[0], &count));
    for (uint32_t i = 0; i < count; i++) {
        tw_fire_cell cell;
        assert_ok(tw_fire_get_cell(world, deer[i].position[0], deer[i].position[2], 0, &cell, sizeof cell));
        burning += cell.state == TW_CELL_BURNING;
    }
    return burning;
}

static uint32_t count_who_see(const tw_world* world) {
    static tw_agent_info agents[MOST];
    uint32_t count = 0;
    uint32_t seeing = 0;
    assert_ok(tw_agent_read(world, 0, MOST, agents, sizeof agents[0], &count));
    for (uint32_t i = 0; i < count; i++) {
        seeing += agents[i].sight == TW_SIGHT_VISIBLE;
    }
    return seeing;
}

static double burned_in_village(const tw_world* world) {
    double area = 0;
    for (int z = 50; z < 120; z++) {
        for (int x = 155; x < 230; x++) {
            tw_fire_cell cell;
            assert_ok(tw_fire_get_cell(world, x, z, 0, &cell, sizeof cell));
            area += cell.ignited_at >= 0;
        }
    }
    return area;
}

/* Switches a coupling off after the first steps, in which the player lights the fire. A null `table` leaves all on. */
static outcome play(const char* table, const char* coupling) {
    uint32_t steps = 0;
    outcome result = {0};
    tw_world* world = load_shipped_scene(TW_SOURCE_DIR "/scenes/wildfire.yaml", NULL, &steps);
    for (uint32_t step = 0; step < steps; step += STEPS_A_SAMPLE) {
        tw_tree_stats trees;
        run_steps(world, STEPS_A_SAMPLE);
        if (step == 0 && table) {
            scenery_set(world, table, 0, coupling, 0);
        }
        result.deer_in_flames += count_deer_in_flames(world) * (STEPS_A_SAMPLE / 60.0);
        result.player_seen += count_who_see(world) * (STEPS_A_SAMPLE / 60.0);
        assert_ok(tw_tree_get_stats(world, &trees, sizeof trees));
        assert_int_equal(trees.errors, 0);
    }
    result.village_burned = burned_in_village(world);
    tw_world_destroy(world);
    print_message("%s %s off: deer in flames %.1f s, player seen %.1f s, village burned %.0f m2\n",
                  table ? table : "no", table ? coupling : "coupling", result.deer_in_flames, result.player_seen,
                  result.village_burned);
    return result;
}

static int play_coupled(void** state) {
    static outcome coupled;
    coupled = play(NULL, NULL);
    *state = &coupled;
    return 0;
}

TEST(fewer_deer_are_in_the_flames) {
    const outcome* coupled = *state;
    assert_true(coupled->deer_in_flames < 0.5 * play("hazard", "enabled").deer_in_flames);
}

TEST(less_is_seen_through_smoke) {
    const outcome* coupled = *state;
    assert_true(coupled->player_seen > 0);
    assert_true(coupled->player_seen < 0.95 * play("perception", "coupling.gas_dims_sight").player_seen);
}

TEST(less_burns_where_villagers_douse) {
    const outcome* coupled = *state;
    assert_true(coupled->village_burned < 0.8 * play("perception", "coupling.affects_fire").village_burned);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fewer_deer_are_in_the_flames),
        cmocka_unit_test(less_is_seen_through_smoke),
        cmocka_unit_test(less_burns_where_villagers_douse),
    };
    return cmocka_run_group_tests(tests, play_coupled, NULL);
}
