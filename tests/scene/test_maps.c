/* Heightmaps and material maps, in every kind of PNG. */
#include "scenes.h"

#include <png.h>

enum { SIDE = 4 };

typedef struct picture {
    uint8_t bytes[2048];
    size_t size;
} picture;

static void append(png_structp png, png_bytep bytes, size_t size) {
    picture* file = png_get_io_ptr(png);
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

/* Pixel i is the gray i / 15, which every depth from 4 bits holds exactly. With alpha, the last is clear. */
static picture make_grays(int type, int depth, int interlace) {
    picture file = {.size = 0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, append, NULL);
    png_set_IHDR(png, info, SIDE, SIDE, depth, type, interlace, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_gAMA(png, info, 0.3);
    png_color palette[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        palette[15 - i] = (png_color){(png_byte)(17 * i), (png_byte)(17 * i), (png_byte)(17 * i)};
    }
    if (type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, palette, SIDE * SIDE);
    }
    png_write_info(png, info);
    png_set_packing(png);
    const int sample_size = depth == 16 ? 2 : 1;
    const int pixel_size = png_get_channels(png, info) * sample_size;
    uint8_t pixels[SIDE * SIDE * 8];
    png_bytep rows[SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int level = type == PNG_COLOR_TYPE_PALETTE ? 15 - i : (depth < 8 ? i : 17 * i);
        memset(pixels + i * pixel_size, level, (size_t)pixel_size);
        if (type & PNG_COLOR_MASK_ALPHA) {
            memset(pixels + (i + 1) * pixel_size - sample_size, i == 15 ? 0 : 200, (size_t)sample_size);
        }
        rows[i / SIDE] = pixels + i / SIDE * SIDE * pixel_size;
    }
    png_write_image(png, rows);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return file;
}

static const int kinds[][2] = {{PNG_COLOR_TYPE_GRAY, 4},    {PNG_COLOR_TYPE_GRAY, 8},       {PNG_COLOR_TYPE_GRAY, 16},
                               {PNG_COLOR_TYPE_PALETTE, 4}, {PNG_COLOR_TYPE_PALETTE, 8},    {PNG_COLOR_TYPE_RGB, 8},
                               {PNG_COLOR_TYPE_RGB, 16},    {PNG_COLOR_TYPE_GRAY_ALPHA, 8}, {PNG_COLOR_TYPE_RGBA, 8},
                               {PNG_COLOR_TYPE_RGBA, 16}};

enum { KIND_COUNT = sizeof kinds / sizeof *kinds };

static void add_picture(stage* set, const char* path, picture file) {
    assert_ok(tw_loader_add_file(set->loader, path, file.bytes, file.size));
}

TEST(every_heightmap_gives_the_same_terrain) {
    stage* set = open_stage();
    picture raw = {.size = 2 * SIDE * SIDE};
    for (size_t i = 0; i < raw.size; i++) {
        raw.bytes[i] = (uint8_t)(17 * (i / 2));
    }
    add_picture(set, "maps/\xe5\xb1\xb1.RAW", raw);
    load(set, "terrain: {size: [30, 60], heightmap: \xe5\xb1\xb1.RAW, height_range: [-5, 10]}\n"
              "threats: {a: {position: [10, 20]}}");
    float height = 0;
    assert_ok(tw_terrain_get_height(set->world, 30, 0, &height));
    assert_near(height, -5 + 3, 1e-5);
    assert_near(number_of(set, "threat", "a", "position", 1), -5 + 5, 1e-5);
    const uint64_t wanted = hash_of(set->world);
    for (int i = 0; i < 2 * KIND_COUNT; i++) {
        add_picture(set, "maps/hills.png", make_grays(kinds[i / 2][0], kinds[i / 2][1], i % 2));
        load(set, "terrain: {size: [30, 60], heightmap: hills.png, height_range: [-5, 10]}\n"
                  "threats: {a: {position: [10, 20]}}");
        assert_int_equal(hash_of(set->world), wanted);
    }
    close_stage(set);
}

TEST(raw_samples_are_little_endian) {
    stage* set = open_stage();
    add_picture(set, "maps/a.r16", (picture){{1, 0, 0, 1, 0, 0, 0, 0}, 8});
    load(set, "terrain: {size: [8, 8], heightmap: a.r16, height_range: [0, 655.35]}");
    float heights[4];
    assert_ok(tw_terrain_read(set->world, 0, 0, 2, 2, heights, 0));
    assert_near(heights[0], 0.01, 1e-6);
    assert_near(heights[1], 2.56, 1e-6);
    close_stage(set);
}

TEST(every_material_map_paints_the_same_cells) {
    stage* set = open_stage();
    for (int i = 0; i < KIND_COUNT; i++) {
        add_picture(set, "maps/land.png", make_grays(kinds[i][0], kinds[i][1], i % 2));
        load(set, GROUND "fire:\n"
                         "  areas:\n"
                         "    - {material: hay, rect: [[0, 0], [50, 50]]}\n"
                         "    - image: land.png\n"
                         "      rect: [[10, 10], [50, 30]]\n"
                         "      tolerance: 51\n"
                         "      key: {'#000': oil, '#444444': keep, '888888': none, '#EEEEEE': Water}\n");
        assert_string_equal(material_at(set, 9.9, 10.1, 0), "hay");
        assert_string_equal(material_at(set, 10.1, 10.1, 0), "oil");
        assert_string_equal(material_at(set, 10.1, 14.9, 0), "oil");
        assert_string_equal(material_at(set, 10.1, 15.1, 0), "hay");
        assert_string_equal(material_at(set, 10.1, 20.1, 0), "dry_grass");
        assert_string_equal(material_at(set, 39.9, 29.9, 0), "water");
        assert_string_equal(material_at(set, 40.1, 29.9, 0), kinds[i][0] & PNG_COLOR_MASK_ALPHA ? "hay" : "water");
    }
    close_stage(set);
}

static void assert_fails(stage* set, const char* text, const char* words) {
    assert_true(try_load(set, text) < 0);
    assert_has(set->messages, words);
}

TEST(bad_maps_say_why) {
    stage* set = open_stage();
    picture file = make_grays(PNG_COLOR_TYPE_GRAY, 8, 0);
    add_picture(set, "maps/a.png", file);
    assert_fails(set, GROUND "fire: {areas: [{image: a.png, key: {'#000000': oil}}]}",
                 "2:24: error: the image has the color #111111 at pixel 1, 0");
    assert_fails(set, GROUND "fire: {areas: [{image: a.png, key: {green: oil}}]}", "'green' is not a color");
    assert_fails(set, GROUND "fire: {areas: [{image: a.png}]}", "needs the key 'key'");
    assert_fails(set, "terrain: {size: [9, 9], heightmap: a.png}", "needs the key 'height_range'");
    const char* scene = "terrain: {size: [9, 9], heightmap: a.png, height_range: [0, 1]}";
    for (file.size -= 17; file.size >= 8; file.size--) {
        add_picture(set, "maps/a.png", file);
        assert_fails(set, scene, "1:36: error: 'maps/a.png' is a damaged PNG");
    }
    add_text(set, "maps/a.png", "JFIF and more");
    assert_fails(set, scene, "neither a PNG nor");
    add_text(set, "maps/a.raw", "ten bytes.");
    assert_fails(set, "terrain: {size: [9, 9], heightmap: a.raw, height_range: [0, 1]}",
                 "10 bytes, which is not a square");
    close_stage(set);
}

TEST(the_heaviest_channel_of_a_splat_map_wins) {
    static const uint8_t pixels[] = {200, 55, 0, 0, 100, 155, 0, 0, 10, 10, 11, 0, 60, 60, 60, 75, 0, 0, 0, 0};
    static const char* const wanted[] = {"hay", "oil", "wood", "forest", "wood"};
    stage* set = open_stage();
    add_png(set, "maps/a.png", 5, 1, pixels);
    load(set, GROUND "fire: {areas: [{material: wood, rect: [[0, 0], [50, 50]]},\n"
                     "               {image: a.png, channels: [hay, oil, keep, forest]}]}");
    for (int i = 0; i < 5; i++) {
        assert_string_equal(material_at(set, 10 * i + 5, 25, 0), wanted[i]);
    }
    assert_fails(set, GROUND "fire: {areas: [{image: a.png, channels: [hay, oil, hay, oil, hay]}]}", "1 to 4");
    assert_fails(set, GROUND "fire: {areas: [{image: a.png, channels: [hay], key: {'#000': oil}}]}", "or else a key");
    assert_ok(try_load(set, GROUND "fire: {areas: [{image: a.png, key: {'#f00': hay}}]}"));
    assert_has(set->messages, "its alpha makes every pixel clear");
    add_png(set, "maps/a.png", 1, 1, (uint8_t[]){0, 200, 55, 255});
    assert_fails(set, GROUND "fire: {areas: [{image: a.png, channels: [hay, oil, hay, wood]}]}", "name three channels");
    load(set, GROUND "fire: {areas: [{image: a.png, channels: [hay, oil, hay]}]}");
    assert_string_equal(material_at(set, 5, 5, 0), "oil");
    close_stage(set);
}

/* Ten pixels in a row, each five meters wide. */
static tw_result try_row_of_colors(stage* set, const uint32_t* colors) {
    uint8_t pixels[40];
    for (int i = 0; i < 40; i++) {
        pixels[i] = i % 4 == 3 ? 255 : (uint8_t)(colors[i / 4] >> (16 - 8 * (i % 4)));
    }
    add_png(set, "maps/a.png", 10, 1, pixels);
    return try_load(set, GROUND "fire: {areas: [{image: a.png, key: {'#f00': hay, '#0f0': oil, '#886': wood}}]}");
}

TEST(a_blended_pixel_takes_the_nearest_color_that_was_blended) {
    enum { RED = 0xff0000, GREEN = 0x00ff00 };
    stage* set = open_stage();
    /* The blends are nearer to the third color, and the second is one of linear light. */
    assert_ok(try_row_of_colors(set, (uint32_t[10]){RED, 0x906f00, GREEN, GREEN, 0xa0d000, RED, RED, RED, RED, RED}));
    assert_string_equal(material_at(set, 7, 5, 0), "hay");
    assert_string_equal(material_at(set, 22, 5, 0), "oil");
    uint32_t colors[10];
    for (uint32_t i = 0; i < 10; i++) {
        colors[i] = (255 - i * 255 / 9) << 16 | i * 255 / 9 << 8;
    }
    assert_ok(try_row_of_colors(set, colors));
    for (int i = 0; i < 10; i++) {
        assert_string_equal(material_at(set, 5 * i + 2, 5, 0), i < 5 ? "hay" : "oil");
    }
    colors[4] = 0x0000ff;
    assert_int_equal(try_row_of_colors(set, colors), TW_ERROR_DATA);
    assert_has(set->messages, "#0000ff at pixel 4, 0");
    for (int i = 1; i < 9; i++) {
        colors[i] = 0xc03f00;
    }
    assert_int_equal(try_row_of_colors(set, colors), TW_ERROR_DATA);
    close_stage(set);
}

TEST(a_color_is_in_a_key_only_once) {
    stage* set = open_stage();
    add_picture(set, "maps/a.png", make_grays(PNG_COLOR_TYPE_GRAY, 8, 0));
    assert_int_equal(try_load(set, GROUND "fire: {areas: [{image: a.png, key: {'#fff': hay, '#ffffff': oil}}]}"),
                     TW_ERROR_DATA);
    assert_has(set->messages, "the color '#ffffff' is already in the key");
    close_stage(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_heightmap_gives_the_same_terrain),
        cmocka_unit_test(raw_samples_are_little_endian),
        cmocka_unit_test(every_material_map_paints_the_same_cells),
        cmocka_unit_test(bad_maps_say_why),
        cmocka_unit_test(the_heaviest_channel_of_a_splat_map_wins),
        cmocka_unit_test(a_blended_pixel_takes_the_nearest_color_that_was_blended),
        cmocka_unit_test(a_color_is_in_a_key_only_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
