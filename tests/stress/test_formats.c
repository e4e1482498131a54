/* Opens one file of each stored format from every release, in tests/formats/VERSION.
 * Given a folder, it writes such a set there instead, with any overrides of the running scene that follow. */
#include "base/serial/envelope.h"
#include "stress/busy.h"

#include <tinderwild/files.h>

#include <stdio.h>

enum { LAST_RELEASED_FORMAT = 1 };

static uint8_t bytes[1 << 21];
static uint64_t size;
static char folder[TW_PATH_SIZE];

static const char* path_of(const char* name) {
    static char path[2 * TW_PATH_SIZE];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static void write_file(tw_result made, const char* name) {
    assert_ok(made);
    assert_ok(tw_file_save(path_of(name), bytes, size, NULL));
}

static void read_file(const char* name) {
    assert_ok(tw_file_load(path_of(name), bytes, sizeof bytes, &size, NULL));
}

static void make_calls(tw_world* world) {
    const double origin[3] = {0, 0, 0};
    const float heights[4] = {3, 4, 5, 6};
    const tw_id guard = tw_id_from_name("guard");
    const tw_agent_pose pose = {{20, 0, 20}, 1};
    tw_shape shape;
    tw_shape_line(&shape, sizeof shape, 40, 40, 45, 42, 1);
    assert_ok(tw_ground_paint(world, &shape, tw_id_from_name("oil")));
    assert_ok(tw_fire_ignite(world, &shape, NULL, NULL));
    assert_ok(tw_terrain_update(world, 1, 1, 2, 2, heights, 0));
    run_steps(world, 2);
    assert_ok(tw_object_set_param(world, "wind", 0, "gust", &(tw_param_value){.numbers = {0.25}, .count = 1}));
    assert_ok(tw_flock_spawn_members(world, tw_id_from_name("birds"), 5, NULL));
    assert_ok(tw_agent_write_poses(world, &guard, 1, origin, &pose, 0));
    assert_ok(tw_blackboard_write_column(world, "hp", TW_COLUMN_FLOAT, &guard, 1, heights, 0));
    assert_ok(tw_blackboard_set_text(world, 0, "world.news", "fire"));
    run_steps(world, 2);
}

static void write_tree(tw_world* world) {
    tw_loader* loader = NULL;
    tw_tree_builder* builder = NULL;
    assert_ok(tw_loader_create(NULL, &loader));
    assert_ok(tw_tree_builder_create(world, &builder));
    assert_ok(tw_tree_builder_add_file(builder, loader, TW_SOURCE_DIR "/tests/stress/busy.xml", 0));
    write_file(tw_tree_builder_bake(builder, NULL, bytes, sizeof bytes, &size), "busy.tree");
    tw_tree_builder_destroy(builder);
    tw_loader_destroy(loader);
}

static void write_set(const char* assignments) {
    tw_world* world = load_world(TW_SOURCE_DIR "/tests/stress/busy.yaml", "timeline=[]", NULL);
    write_file(tw_snapshot_save(world, bytes, sizeof bytes, &size), "baked.snapshot");
    assert_ok(tw_replay_record(world, 1));
    make_calls(world);
    write_file(tw_replay_save(world, bytes, sizeof bytes, &size), "calls.replay");
    assert_ok(tw_journal_stop(world));
    assert_ok(tw_journal_start(world, TW_JOURNAL_DEFER));
    make_calls(world);
    write_file(tw_journal_take(world, bytes, sizeof bytes, &size), "calls.journal");
    tw_world_destroy(world);

    world = load_world(TW_SOURCE_DIR "/tests/stress/busy.yaml", assignments, NULL);
    run_seconds(world, 2);
    write_file(tw_snapshot_save(world, bytes, sizeof bytes, &size), "running.snapshot");
    write_file(tw_flock_save_pose(world, tw_id_from_name("birds"), bytes, sizeof bytes, &size), "birds.pose");
    write_file(tw_fire_export_changes(world, 0, NULL, bytes, sizeof bytes, &size), "fire.cells");
    write_tree(world);
    tw_world_destroy(world);
}

static uint32_t count_of(const tw_world* world, const char* table) {
    uint32_t count = 0;
    assert_ok(tw_object_list(world, table, 0, 0, NULL, &count));
    return count;
}

static uint32_t birds_of(const tw_world* world) {
    tw_flock_info info;
    assert_ok(tw_flock_get_info(world, tw_id_from_name("birds"), &info, sizeof info));
    return info.member_count;
}

static tw_fire_stats fire_of(const tw_world* world) {
    tw_fire_stats stats;
    assert_ok(tw_fire_get_stats(world, &stats, sizeof stats));
    return stats;
}

/* With `is_foreign`, as if another simulation version had written it, so that its working state is rebuilt. */
static tw_world* open_snapshot(const char* name, bool is_foreign) {
    read_file(name);
    if (is_foreign) {
        bytes[offsetof(tw__envelope, simulation_version) + 3] = 1;
        tw__envelope_checksum(bytes, size);
    }
    tw_world* world = make_world(0);
    assert_ok(tw_snapshot_load(world, bytes, size));
    assert_int_equal(count_of(world, "agent"), 12);
    assert_int_equal(count_of(world, "burnable"), 6);
    assert_int_equal(birds_of(world), 40);
    return world;
}

static void check_running_snapshot(bool is_foreign) {
    tw_world* world = open_snapshot("running.snapshot", is_foreign);
    const tw_fire_stats before = fire_of(world);
    assert_true(stats_of(world).step == 120 && before.burning > 50);
    tw_fire_settings settings;
    tw_perception_def perception;
    assert_ok(tw_fire_get_settings(world, &settings, sizeof settings));
    assert_ok(tw_perception_get_def(world, &perception, sizeof perception));
    assert_true(settings.max_events == UINT32_MAX && perception.max_events == UINT32_MAX);
    tw_gas_stats fog;
    assert_ok(tw_gas_get_stats(world, tw_id_from_name("fog"), &fog, sizeof fog));
    assert_near(fog.amount, 34.33, 0.05); /* as 1.0.0 reads it */
    assert_saves_and_rolls_back(world, 90);
    assert_true(fire_of(world).ignitions > before.ignitions + 50);
    tw_wind_def wind;
    assert_ok(tw_wind_get_def(world, &wind, sizeof wind));
    assert_true(wind.velocity[1] == 3);
    tw_world_destroy(world);
}

static void assert_calls_were_made(const tw_world* world) {
    tw_blackboard_entry news;
    assert_ok(tw_blackboard_get(world, 0, "world.news", &news, sizeof news));
    assert_string_equal(news.value.text, "fire");
    assert_true(birds_of(world) == 45 && stats_of(world).step == 4 && fire_of(world).burning > 0);
}

static void check_calls(void) {
    tw_world* world = open_snapshot("baked.snapshot", false);
    read_file("calls.journal");
    assert_ok(tw_journal_apply(world, bytes, size));
    assert_calls_were_made(world);
    read_file("calls.replay");
    assert_ok(tw_replay_open(world, bytes, size));
    for (int step = 0; step < 4; step++) {
        assert_ok(tw_replay_step(world));
    }
    assert_calls_were_made(world);
    tw_world_destroy(world);
}

static void check_blobs(void) {
    tw_world* world = open_snapshot("baked.snapshot", false);
    read_file("busy.tree");
    assert_ok(tw_tree_create_baked(world, "second", bytes, size, NULL));
    read_file("birds.pose");
    assert_ok(tw_flock_spawn_members(world, tw_id_from_name("birds"), 5, NULL));
    assert_ok(tw_flock_load_pose(world, tw_id_from_name("birds"), bytes, size, NULL, 0));
    read_file("fire.cells");
    assert_ok(tw_fire_apply_changes(world, bytes, size));
    assert_true(count_of(world, "tree") == 2 && birds_of(world) == 40 && fire_of(world).burning > 50);
    tw_world_destroy(world);
}

static void check_set(void) {
    check_running_snapshot(false);
    check_running_snapshot(true);
    check_calls();
    check_blobs();
}

TEST(every_released_format_opens_whole_and_goes_on) {
    for (int version = 1; version <= LAST_RELEASED_FORMAT; version++) {
        (void)snprintf(folder, sizeof folder, "%s/tests/formats/%d", TW_SOURCE_DIR, version);
        check_set();
        tw_world* world = load_world(path_of("busy.yaml"), NULL, NULL);
        run_seconds(world, 2);
        assert_true(count_of(world, "agent") == 12 && fire_of(world).burning > 50);
        tw_world_destroy(world);
    }
}

TEST(the_present_format_does_too) {
    (void)snprintf(folder, sizeof folder, "%s/tests", TW_BINARY_DIR);
    write_set(NULL);
    check_set();
}

int main(int count, char** arguments) {
    if (count > 1) {
        (void)snprintf(folder, sizeof folder, "%s", arguments[1]);
        write_set(arguments[2]);
        return 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_released_format_opens_whole_and_goes_on),
        cmocka_unit_test(the_present_format_does_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
