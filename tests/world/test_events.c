/* Every event and request is read once, and every failure is heard. */
#include "support/agents.h"
#include "support/support.h"

#include <stdio.h>
#include <unistd.h>

enum { STEPS = 240, LISTS = 4, PAGE = 64 };

/* How many items each list has given, and a digest of them in order. */
typedef struct tally {
    uint64_t counts[LISTS];
    uint64_t digests[LISTS];
} tally;

/* `field` tells an item from the others. */
#define READ_LIST(read, type, field, list)                                        \
    for (uint32_t first = 0, count = PAGE; count == PAGE; first += PAGE) {        \
        type items[PAGE];                                                         \
        assert_true(read(world, first, PAGE, items, sizeof *items, &count) >= 0); \
        for (uint32_t i = 0; i < count; i++) {                                    \
            heard->digests[list] = heard->digests[list] * 31 + items[i].field;    \
        }                                                                         \
        heard->counts[list] += count;                                             \
    }

static void listen_to(const tw_world* world, tally* heard) {
    READ_LIST(tw_fire_read_events, tw_fire_event, identity, 0)
    READ_LIST(tw_agent_read_events, tw_agent_event, identity, 1)
    READ_LIST(tw_action_read_events, tw_action_event, identity, 2)
    READ_LIST(tw_sight_read_requests, tw_sight_request, token, 3)
}

static void light_circle(tw_world* world, double center, double radius) {
    tw_shape spot;
    tw_shape_circle(&spot, sizeof spot, center, center, radius);
    assert_ok(tw_fire_ignite(world, &spot, NULL, NULL));
}

static tw_id make_tree(tw_world* world) {
    tw_tree_builder* builder = NULL;
    tw_id tree = 0;
    assert_ok(tw_tree_builder_create(world, &builder));
    tw_node_type_def action;
    tw_node_type_def_init(&action, sizeof action);
    action.name = "Whistle";
    assert_ok(tw_tree_builder_declare(builder, &action));
    assert_ok(tw_tree_builder_begin_tree(builder, "Guard"));
    assert_ok(tw_tree_builder_begin_node(builder, "ReactiveFallback"));
    for (int leaf = 0; leaf < 2; leaf++) {
        assert_ok(tw_tree_builder_begin_node(builder, leaf == 0 ? "CanSeeTarget" : "Whistle"));
        assert_ok(tw_tree_builder_end_node(builder));
    }
    assert_ok(tw_tree_builder_end_node(builder));
    assert_ok(tw_tree_create(world, "guard", builder, NULL, &tree));
    tw_tree_builder_destroy(builder);
    return tree;
}

/* A guard stands in a fire, starts a host action, and asks the host whether he sees a target. */
static tw_world* make_noisy_world(void) {
    tw_world* world = make_world(60);
    set_perception(world, "tracer", TW_TRACER_HOST);
    tw_agent_def guard = agent_at(30, 30);
    guard.target = add_agent(world, agent_at(30, 35));
    guard.tree = make_tree(world);
    add_agent(world, guard);
    light_circle(world, 30, 1);
    return world;
}

static tally tally_by_steps(void) {
    tw_world* world = make_noisy_world();
    tally heard = {0};
    for (int step = 0; step < STEPS; step++) {
        assert_ok(tw_world_step(world));
        listen_to(world, &heard);
    }
    for (int list = 0; list < LISTS; list++) {
        assert_true(heard.counts[list] > 0);
    }
    tw_world_destroy(world);
    return heard;
}

/* Two frames in three run no step, and some run several. */
static void run_frame(tw_world* world, uint64_t* seed) {
    const double steps = random_between(seed, 0, random_bits(seed) % 8 == 0 ? 5 : 0.5);
    assert_ok(tw_world_advance(world, steps / 60, STEPS - (uint32_t)stats_of(world).step, NULL, NULL));
}

static uint8_t bytes[1 << 20];

TEST(frames_of_any_length_give_what_single_steps_give) {
    const tally expected = tally_by_steps();
    for (uint64_t seed = 1; seed < 5; seed++) {
        tw_world* world = make_noisy_world();
        tally heard = {0};
        for (uint64_t bits = seed; stats_of(world).step < STEPS;) {
            run_frame(world, &bits);
            if (random_bits(&bits) % 10 == 0) {
                assert_ok(tw_checkpoint_save(world, 0));
                run_steps(world, 3);
                assert_ok(tw_checkpoint_restore(world, 0));
            }
            listen_to(world, &heard);
        }
        assert_memory_equal(&heard, &expected, sizeof heard);
        tw_world_destroy(world);
    }
}

TEST(a_follower_gets_each_once_however_frames_are_batched) {
    const tally expected = tally_by_steps();
    tw_world* leader = make_noisy_world();
    tw_world* follower = make_noisy_world();
    tally heard = {0};
    assert_ok(tw_journal_start(leader, TW_JOURNAL_RECORD));
    for (uint64_t seed = 7, size = 0; stats_of(leader).step < STEPS;) {
        run_frame(leader, &seed);
        if (random_bits(&seed) % 3 == 0 || stats_of(leader).step == STEPS) {
            assert_ok(tw_journal_take(leader, bytes, sizeof bytes, &size));
            assert_ok(tw_journal_apply(follower, bytes, size));
            listen_to(follower, &heard);
        }
    }
    assert_memory_equal(&heard, &expected, sizeof heard);
    tw_world_destroy(leader);
    tw_world_destroy(follower);
}

TEST(a_replay_of_uneven_frames_gives_each_once) {
    const tally expected = tally_by_steps();
    tw_world* world = make_noisy_world();
    tally heard = {0};
    uint64_t size = 0;
    assert_ok(tw_replay_record(world, 16));
    for (uint64_t seed = 9; stats_of(world).step < STEPS;) {
        run_frame(world, &seed);
    }
    assert_ok(tw_world_advance(world, 0, 1, NULL, NULL));
    assert_ok(tw_replay_save(world, bytes, sizeof bytes, &size));
    assert_ok(tw_replay_open(world, bytes, size));
    for (int step = 0; step < STEPS; step++) {
        assert_ok(tw_replay_step(world));
        listen_to(world, &heard);
    }
    assert_memory_equal(&heard, &expected, sizeof heard);
    tw_world_destroy(world);
}

TEST(a_flood_of_events_loses_none) {
    tw_world* world = make_world(200);
    tally heard = {0};
    tw_fire_stats stats;
    light_circle(world, 100, 80);
    run_steps(world, 1);
    listen_to(world, &heard);
    assert_ok(tw_fire_get_stats(world, &stats, sizeof stats));
    assert_true(stats.ignitions > 70000 && stats.dropped_events == 0);
    assert_int_equal(heard.counts[0], stats.ignitions);
    tw_world_destroy(world);
}

static void count_warning(uint32_t level, const char* message, void* user) {
    *(int*)user += level == TW_LOG_WARNING && strstr(message, "the recording ends") != NULL;
}

TEST(a_recording_gives_way_at_its_limit_and_still_plays) {
    int warnings = 0;
    tw_world_hooks hooks;
    tw_world_hooks_init(&hooks, sizeof hooks);
    hooks.log = count_warning;
    hooks.log_user = &warnings;
    tw_world* world = make_world_with(40, 1, 60, &hooks);
    assert_ok(tw_checkpoint_save(world, 0));
    assert_ok(tw_journal_set_limit(world, 100000));
    assert_ok(tw_replay_record(world, 1));
    for (int step = 0; step < 1000; step++) {
        light_circle(world, 20, 1);
        assert_ok(tw_world_step(world));
        assert_ok(step == 100 ? tw_checkpoint_save(world, 1) : TW_OK);
    }
    assert_int_equal(warnings, 1);
    assert_ok(tw_checkpoint_restore(world, 0));
    uint64_t size = 0;
    assert_int_equal(tw_replay_save(world, bytes, sizeof bytes, &size), TW_PARTIAL);
    assert_ok(tw_checkpoint_restore(world, 1));
    assert_ok(tw_replay_save(world, NULL, 0, &(uint64_t){0}));

    tw_replay_info info = {0};
    assert_ok(tw_replay_open(world, bytes, size));
    while (!info.is_finished) {
        assert_ok(tw_replay_step(world));
        assert_ok(tw_replay_get_info(world, &info, sizeof info));
    }
    assert_in_range(info.hashes_checked, 101, 999);
    tw_world_destroy(world);
}

TEST(a_recording_without_memory_fails_no_call) {
    counting_allocator allocator = {.allowed = -1};
    int warnings = 0;
    tw_world_hooks hooks = hooks_with_allocator(&allocator);
    hooks.log = count_warning;
    hooks.log_user = &warnings;
    tw_world* world = make_world_with(0, 1, 60, &hooks);
    assert_ok(tw_journal_start(world, TW_JOURNAL_RECORD));
    run_steps(world, 10);
    allocator.allowed = 0;
    run_steps(world, 5000);
    assert_int_equal(warnings, 1);
    assert_int_equal(tw_journal_take(world, bytes, sizeof bytes, NULL), TW_PARTIAL);
    tw_world_destroy(world);
}

TEST(without_a_log_hook_an_error_goes_to_standard_error_once) {
    FILE* capture = tmpfile();
    const int original = dup(STDERR_FILENO);
    assert_true(capture && dup2(fileno(capture), STDERR_FILENO) >= 0);
    tw_world* world = NULL;
    tw_world_def def;
    tw_world_def_init(&def, sizeof def);
    def.step_rate = 0;
    tw_world_create(&def, NULL, &world, &(tw_error){{0}});
    tw_world_create(&def, NULL, &world, NULL);
    tw_world_create(NULL, NULL, &world, NULL);
    tw_checkpoint_restore(world, 5);
    tw_world_set_quiet(world, 1, NULL);
    tw_checkpoint_restore(world, 6);
    tw_world_destroy(world);
    dup2(original, STDERR_FILENO);
    close(original);

    char lines[3][256];
    assert_int_equal(fseek(capture, 0, SEEK_SET), 0);
    assert_true(fgets(lines[0], sizeof *lines, capture) && strstr(lines[0], "step_rate"));
    assert_true(fgets(lines[1], sizeof *lines, capture) && strstr(lines[1], "error: checkpoint slot 5 is empty"));
    assert_null(fgets(lines[2], sizeof *lines, capture));
    assert_int_equal(fclose(capture), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_of_any_length_give_what_single_steps_give),
        cmocka_unit_test(a_follower_gets_each_once_however_frames_are_batched),
        cmocka_unit_test(a_replay_of_uneven_frames_gives_each_once),
        cmocka_unit_test(a_flood_of_events_loses_none),
        cmocka_unit_test(a_recording_gives_way_at_its_limit_and_still_plays),
        cmocka_unit_test(a_recording_without_memory_fails_no_call),
        cmocka_unit_test(without_a_log_hook_an_error_goes_to_standard_error_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
