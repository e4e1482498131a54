/* What lets an editor change a running world: attachments, the tracks of the timeline, and renaming. */
#include "support/support.h"

#include <stdio.h>

static void assert_attached(const tw_world* world, const char* name, const char* expected) {
    char text[16] = {0};
    uint64_t size = 99;
    assert_ok(tw_world_get_attachment(world, name, text, sizeof text - 1, &size));
    assert_int_equal(size, strlen(expected));
    assert_string_equal(text, expected);
}

TEST(attachments_are_saved_and_rolled_back_but_not_hashed) {
    tw_world* world = make_world(0);
    const uint64_t hash = hash_of(world);
    assert_ok(tw_world_set_attachment(world, "quest", "begun", 5));
    assert_ok(tw_world_set_attachment(world, "bag", "rope", 4));
    assert_ok(tw_checkpoint_save(world, 0));
    assert_ok(tw_world_set_attachment(world, "quest", "done", 4));
    assert_ok(tw_world_set_attachment(world, "bag", NULL, 0));
    assert_int_equal(hash_of(world), hash);
    tw_world* copy = copy_by_snapshot(world);
    assert_attached(copy, "quest", "done");
    assert_attached(copy, "bag", "");
    assert_ok(tw_checkpoint_restore(world, 0));
    assert_attached(world, "quest", "begun");
    assert_attached(world, "bag", "rope");
    assert_refused(world, tw_world_set_attachment(world, "", "a", 1), TW_ERROR_ARGUMENT, "1 to 63");
    for (int i = 1; i < TW_MAX_ATTACHMENTS; i++) {
        assert_ok(tw_world_set_attachment(copy, (char[]){(char)(' ' + i), 0}, "a", 1));
    }
    assert_ok(tw_world_set_attachment(copy, "quest", "again", 5));
    assert_refused(copy, tw_world_set_attachment(copy, "bag", "a", 1), TW_ERROR_LIMIT, "at most 64");
    tw_world_destroy(copy);
    tw_world_destroy(world);
}

static void schedule_gust_size(tw_world* world, uint32_t track, uint32_t step, double gust_size) {
    char journal[256];
    uint64_t size = 0;
    const tw_param_value value = {.numbers = {gust_size}, .count = 1};
    assert_ok(tw_journal_start(world, TW_JOURNAL_DEFER));
    assert_ok(tw_object_set_param(world, "wind", 0, "gust_size", &value));
    assert_ok(tw_journal_take(world, journal, sizeof journal, &size));
    assert_ok(tw_journal_stop(world));
    assert_ok(tw_timeline_add_to_track(world, track, step / 60.0, journal, size));
}

TEST(tracks_apply_in_order_and_are_cleared_alone) {
    enum { STEPS = 40, CLEARED = 1 };
    tw_world* world = make_world(0);
    uint32_t last[STEPS][3] = {{0}};
    uint64_t seed = 3;
    for (uint32_t i = 1; i <= 150; i++) {
        const uint32_t step = (uint32_t)(random_bits(&seed) % STEPS);
        const uint32_t track = (uint32_t)(random_bits(&seed) % 3);
        schedule_gust_size(world, track, step, i);
        last[step][track] = i;
    }
    assert_ok(tw_checkpoint_save(world, 1));
    assert_ok(tw_timeline_clear_track(world, CLEARED));
    for (uint32_t step = 0; step < STEPS; step++) {
        tw_wind_def before;
        tw_wind_def after;
        assert_ok(tw_wind_get_def(world, &before, sizeof before));
        assert_saves_and_rolls_back(world, 1);
        assert_ok(tw_wind_get_def(world, &after, sizeof after));
        const uint32_t winner = last[step][2] ? last[step][2] : last[step][0];
        assert_near(after.gust_size, winner ? (float)winner : before.gust_size, 0);
    }
    tw_world_destroy(world);
}

TEST(a_renamed_object_keeps_its_id) {
    tw_world* world = make_world(0);
    tw_id ids[2];
    tw_id found = 0;
    for (int i = 0; i < 2; i++) {
        tw_obstacle_def def;
        assert_ok(tw_obstacle_def_init(&def, sizeof def));
        snprintf(def.name, sizeof def.name, "%s", i ? "" : "boulder");
        assert_ok(tw_obstacle_create(world, &def, &ids[i]));
    }
    assert_ok(tw_checkpoint_save(world, 1));
    assert_refused(world, tw_object_rename(world, "obstacle", ids[1], "boulder"), TW_ERROR_ARGUMENT, "already");
    assert_ok(tw_object_rename(world, "obstacle", ids[0], "rock"));
    assert_ok(tw_object_rename(world, "obstacle", ids[1], "boulder"));
    assert_ok(tw_object_find(world, "obstacle", "rock", &found));
    assert_int_equal(found, ids[0]);
    assert_ok(tw_object_rename(world, "obstacle", ids[0], ""));
    assert_int_equal(tw_object_find(world, "obstacle", "rock", &found), TW_ERROR_NO_MATCH);
    assert_saves_and_rolls_back(world, 1);
    assert_ok(tw_object_find(world, "obstacle", "boulder", &found));
    assert_int_equal(found, ids[1]);
    assert_ok(tw_checkpoint_restore(world, 1));
    assert_ok(tw_object_find(world, "obstacle", "boulder", &found));
    assert_int_equal(found, ids[0]);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(attachments_are_saved_and_rolled_back_but_not_hashed),
        cmocka_unit_test(tracks_apply_in_order_and_are_cleared_alone),
        cmocka_unit_test(a_renamed_object_keeps_its_id),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
