#include "image_file.h"
#include "picture.h"

enum { WIDTH = 200, HEIGHT = 120, COUNT = WIDTH * HEIGHT };

static pixel pixels[COUNT];

/* Smooth shading, and a small bright spot. */
static void paint(int spot_x) {
    for (int index = 0; index < COUNT; index++) {
        const int x = index % WIDTH;
        const int y = index / WIDTH;
        const bool is_spot = abs(x - spot_x) < 2 && abs(y - 60) < 2;
        pixels[index] = is_spot ? (pixel){255, 0, 255, 0} : (pixel){40 + x / 2, 60 + y, 50 + (x + y) / 8, 0};
    }
}

static int worst_difference(const picture* image, int frame) {
    int worst = 0;
    for (int index = 0; index < COUNT; index++) {
        worst = (int)fmax(worst, difference(pixels[index], image->pixels[frame * COUNT + index]));
    }
    return worst;
}

TEST(a_png_is_exact) {
    tw_error error;
    paint(20);
    assert_true(png_file_save(scratch_path("exact.png"), WIDTH, HEIGHT, &pixels[0].red, &error));
    const picture image = take_picture(scratch_path("exact.png"));
    assert_int_equal(image.width, WIDTH);
    assert_int_equal(worst_difference(&image, 0), 0);
    free(image.pixels);
}

/* The spot rests in every other frame. */
static picture animate(int frame_count) {
    tw_error error;
    gif_file* gif = gif_file_create(WIDTH, HEIGHT);
    for (int frame = 0; frame < frame_count; frame++) {
        paint(20 + frame / 2 * 5);
        assert_true(gif_file_add(gif, &pixels[0].red, 7));
    }
    assert_true(gif_file_save(gif, NULL, scratch_path("spot.gif"), &error));
    gif_file_destroy(gif);
    return take_picture(scratch_path("spot.gif"));
}

TEST(a_gif_keeps_shading_and_rare_colors_and_stores_only_changes) {
    const picture still = animate(1);
    const picture moving = animate(40);
    assert_int_equal(moving.frame_count, 40);
    assert_int_equal(moving.hundredths, 280);
    for (int frame = 0; frame < 40; frame++) {
        paint(20 + frame / 2 * 5);
        assert_in_range(worst_difference(&moving, frame), 0, 10);
    }
    assert_in_range(moving.file_size - still.file_size, 1, 40 * 80);
    free(still.pixels);
    free(moving.pixels);
}

TEST(slow_changes_add_up_in_a_gif) {
    tw_error error;
    gif_file* gif = gif_file_create(WIDTH, HEIGHT);
    for (int frame = 0; frame < 60; frame++) {
        memset(pixels, frame, sizeof pixels);
        assert_true(gif_file_add(gif, &pixels[0].red, 2));
    }
    assert_true(gif_file_save(gif, NULL, scratch_path("fade.gif"), &error));
    gif_file_destroy(gif);
    const picture image = take_picture(scratch_path("fade.gif"));
    assert_in_range(worst_difference(&image, 59), 0, 7);
    free(image.pixels);
}

TEST(a_failed_save_names_the_file) {
    tw_error error;
    assert_false(png_file_save(scratch_path("absent/map.png"), WIDTH, HEIGHT, &pixels[0].red, &error));
    assert_non_null(strstr(error.message, "absent/map.png"));
    assert_null(gif_file_create(0, 10));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_png_is_exact),
        cmocka_unit_test(a_gif_keeps_shading_and_rare_colors_and_stores_only_changes),
        cmocka_unit_test(slow_changes_add_up_in_a_gif),
        cmocka_unit_test(a_failed_save_names_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
