/* The viewer with no display. */
#include "harness.h"

#include <gif_lib.h>
#include <stdio.h>
#include <unistd.h>

/* Runs the viewer, which must end with this status and, if it succeeds, print nothing. */
#define assert_viewer(status, ...) check_viewer(status, COMMAND(viewer_path, __VA_ARGS__))
#define SMALL "--size", "240x160", "--samples", "1", "--validate"

static void check_viewer(int expected, const char* const* command) {
    const int status = wait_for_program(start_program(command, "log"));
    char* log = read_file("log", NULL);
    if (status != expected || (expected == 0 && log[0] != '\0')) {
        fail_msg("status %d, not %d, after: %s", status, expected, log);
    }
    free(log);
}

static int write_scenes(void** state) {
    (void)state;
    enter_folder("viewer-pictures.files");
    write_text("field.yaml", "terrain: {size: [40, 40]}\n"
                             "materials: {turf: {color: '#70a050', burn_time: 2, spread_speed: 1}}\n"
                             "fire: {ground: turf}\n"
                             "timeline:\n"
                             "  - {at: 0.5, ignite: {point: [20, 20], max_distance: 5}}\n"
                             "viewer: {camera: {position: [20, 16, 32], target: [20, 0, 20]}, picture_time: 3}\n");
    write_text("sea.yaml", "flocks: {fish: {kind: fish, count: 150, look: {size: 1}, "
                           "spawn: {sphere: [0, 0, 0], radius: 2}}}\n"
                           "viewer: {camera: {position: [0, 0, 9], target: [0, 0, 0]}}\n");
    return 0;
}

static double share_in(const char* path, int reach, color_test* passes) {
    const image picture = read_png(path);
    assert_int_equal(picture.width, 240);
    assert_int_equal(picture.height, 160);
    const double share = share_near(picture, 120, 80, reach, passes);
    free(picture.pixels);
    return share;
}

TEST(numbered_frames_show_grass_then_flames_then_char) {
    assert_viewer(0, "field.yaml", SMALL, "--time", "0", "--speed", "3", "--fps", "1", "--seconds", "5", "--out",
                  "field-##.png");
    assert_near(share_in("field-00.png", 30, is_flame), 0, 0);
    assert_true(share_in("field-00.png", 20, is_char) < 0.2);
    assert_true(share_in("field-01.png", 30, is_flame) > 0.1);
    assert_near(share_in("field-04.png", 30, is_flame), 0, 0.002);
    assert_true(share_in("field-04.png", 20, is_char) > 0.7);
    assert_int_equal(access("field-05.png", F_OK), -1);
}

TEST(overlays_and_panels_draw_in_a_picture) {
    assert_viewer(0, "field.yaml", SMALL, "--set", "timeline.0.ignite.max_distance=0", "--set",
                  "materials.turf.spread_speed=0.1", "--panels", "--overlay", "forecast,wind,bounds,sight", "--out",
                  "forecast.png", "--save", "field.snapshot");
    /* At 0.1 m/s the band of 40 to 50 s, which is blue, lies between 4 and 5 m out. */
    assert_true(share_in("forecast.png", 60, is_blue) > 0.03);
    size_t size = 0;
    char* bytes = read_file("field.snapshot", &size);
    tw_world* world = make_world(0);
    assert_ok(tw_snapshot_load(world, bytes, size));
    assert_near(stats_of(world).time, 3, 1e-9);
    tw_world_destroy(world);
    free(bytes);
}

static bool is_silver(int red, int green, int blue) {
    return red > 110 && green > 130 && blue > 130;
}

TEST(a_gif_shows_fish_in_the_sea) {
    assert_viewer(0, "sea.yaml", SMALL, "--seconds", "0.2", "--fps", "15", "--orbit", "20", "--out", "sea.gif");
    int error = 0;
    GifFileType* gif = DGifOpenFileName("sea.gif", &error);
    assert_non_null(gif);
    assert_int_equal(DGifSlurp(gif), GIF_OK);
    assert_int_equal(gif->ImageCount, 3);
    const SavedImage* first = &gif->SavedImages[0];
    const ColorMapObject* palette = first->ImageDesc.ColorMap != NULL ? first->ImageDesc.ColorMap : gif->SColorMap;
    const image picture = {calloc(240 * 160, 4), 240, 160};
    for (int index = 0; index < 240 * 160; index++) {
        memcpy(picture.pixels + 4 * index, &palette->Colors[first->RasterBits[index]], 3);
    }
    assert_true(share_near(picture, 20, 80, 15, is_blue) > 0.95);
    assert_true(share_near(picture, 120, 80, 25, is_silver) > 0.1);
    free(picture.pixels);
    DGifCloseFile(gif, &error);
}

TEST(mistakes_are_named) {
    assert_viewer(2, "field.yaml", "--size", "10x");
    assert_true(file_has("log", "--size takes WIDTHxHEIGHT"));
    assert_viewer(2, "field.yaml", "--overlay", "heat,smell");
    assert_true(file_has("log", "no overlay 'smell'"));
    assert_viewer(2, "field.yaml", "--out", "a.jpg");
    assert_viewer(2, "field.yaml", "--time", "nan");
    assert_viewer(2, "field.yaml", "--seconds", "3", "--out", "a.png");
    assert_viewer(2, "--paused");
    write_text("bad.yaml", "seed: 1\nwnd: {}\n");
    assert_viewer(1, "bad.yaml", "--out", "bad.png");
    assert_true(file_has("log", "bad.yaml:2:1: "));
    assert_int_equal(access("bad.png", F_OK), -1);
    assert_viewer(1, "field.yaml", "--out", "nowhere/a.gif");
    assert_true(file_has("log", "cannot write nowhere/a.gif"));
    assert_viewer(1, "field.yaml");
    assert_true(file_has("log", "With no display, add --out"));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(numbered_frames_show_grass_then_flames_then_char),
                                       cmocka_unit_test(overlays_and_panels_draw_in_a_picture),
                                       cmocka_unit_test(a_gif_shows_fish_in_the_sea),
                                       cmocka_unit_test(mistakes_are_named)};
    return cmocka_run_group_tests(tests, write_scenes, NULL);
}
