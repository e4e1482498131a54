/* Heightmaps with no header, ESRI grids and packed colors, against the heights that were written into them. */
#include "scenes.h"

enum { MOST_SAMPLES = 512 * 256 };

/* Heights from 0 to 1. */
typedef struct land {
    int columns;
    int rows;
    float heights[MOST_SAMPLES];
} land;

typedef enum land_kind {
    HILLS,
    MOUNTAINS,
    ISLAND,
    X_RAMP,
    Z_RAMP,
    CANAL,
    TOWN,
    TERRACES,
    STONY_SLOPE,
    NOISE,
    FLAT,
    KINDS
} land_kind;

static land ground;
static uint8_t bytes[4 * MOST_SAMPLES];

static double noise_at(int x, int z, int seed) {
    uint32_t bits = (uint32_t)x * 0x9e3779b1u + (uint32_t)z * 0x85ebca77u + (uint32_t)seed * 0xc2b2ae3du;
    bits = (bits ^ bits >> 16) * 0x7feb352du;
    bits = (bits ^ bits >> 15) * 0x846ca68bu;
    return (bits ^ bits >> 16) / 4294967296.0;
}

static double fractal_at(int x, int z, int seed) {
    double sum = 0;
    for (int size = 64; size >= 1; size /= 2) {
        const double u = (double)(x % size) / size;
        const double v = (double)(z % size) / size;
        for (int corner = 0; corner < 4; corner++) {
            sum += size / 127.0 * (corner % 2 ? u : 1 - u) * (corner / 2 ? v : 1 - v) *
                   noise_at(x / size + corner % 2, z / size + corner / 2, seed + size);
        }
    }
    return sum;
}

static double height_at(land_kind kind, int x, int z) {
    const double u = x / (ground.columns - 1.0);
    const double v = z / (ground.rows - 1.0);
    const double heights[KINDS] = {
        [HILLS] = 0.5 + 0.3 * sin(7 * u + 2) * cos(4 * v) + 0.1 * u * v,
        [MOUNTAINS] = kind == MOUNTAINS ? fractal_at(x, z, ground.rows) : 0,
        [ISLAND] = fmax(0, 0.9 - 3 * hypot(u - 0.4, v - 0.55)),
        [X_RAMP] = u,
        [Z_RAMP] = v * 0.01,
        [CANAL] = fabs(v - 0.5) < 0.1 ? 0.1 : 0.6,
        [TOWN] = noise_at(x / 9, z / 7, 1) < 0.2 ? 1 : 0,
        [TERRACES] = floor(8 * (0.7 * u + 0.3 * v)) / 9,
        [STONY_SLOPE] = 0.9 * v + 0.001 * noise_at(x, z, 3),
        [NOISE] = noise_at(x, z, 2),
        [FLAT] = 0.25,
    };
    return heights[kind];
}

static void make_land(land_kind kind, int columns, int rows) {
    ground.columns = columns;
    ground.rows = rows;
    for (int i = 0; i < columns * rows; i++) {
        ground.heights[i] = (float)height_at(kind, i % columns, i / columns);
    }
}

typedef struct format {
    const char* name;
    int size;
    bool is_big_endian;
} format;

static const format formats[] = {{"uint16_le", 2, false},
                                 {"uint16_be", 2, true},
                                 {"uint8", 1, false},
                                 {"float32_le", 4, false},
                                 {"float32_be", 4, true}};

static void add_raw(stage* set, const char* path, format form) {
    const int count = ground.columns * ground.rows;
    for (int i = 0; i < count; i++) {
        uint32_t bits = (uint32_t)lround(ground.heights[i] * (form.size == 1 ? 255.0 : 65535.0));
        if (form.size == 4) {
            memcpy(&bits, &ground.heights[i], 4);
        }
        for (int k = 0; k < form.size; k++) {
            bytes[i * form.size + (form.is_big_endian ? form.size - 1 - k : k)] = (uint8_t)(bits >> 8 * k);
        }
    }
    assert_ok(tw_loader_add_file(set->loader, path, bytes, (uint64_t)count * (uint64_t)form.size));
}

static tw_result try_terrain(stage* set, const char* keys) {
    char text[256];
    snprintf(text, sizeof text, "terrain: {size: [64, 64], %s}", keys);
    return try_load(set, text);
}

/* The most that the world's terrain differs from `base` plus `scale` times the land. */
static double worst_error(const stage* set, double base, double scale) {
    double worst = 0;
    for (int i = 0; i < ground.columns * ground.rows; i += 7) {
        const int row = i / ground.columns;
        float height = 0;
        assert_ok(tw_terrain_get_height(set->world, 64.0 * (i % ground.columns) / (ground.columns - 1),
                                        64.0 * row / (ground.rows - 1), &height));
        worst = fmax(worst, fabs(height - base - scale * ground.heights[i]));
    }
    return worst;
}

#define RAW "heightmap: a.raw, height_range: [0, 1]"

TEST(any_square_of_16_bit_little_endian_samples_needs_no_key) {
    static const int sides[] = {2, 5, 16, 33, 64, 96, 129, 256, 360};
    stage* set = open_stage();
    for (size_t i = 0; i < KINDS * sizeof sides / sizeof *sides; i++) {
        make_land(i % KINDS, sides[i / KINDS], sides[i / KINDS]);
        add_raw(set, "maps/a.raw", formats[0]);
        if (try_terrain(set, RAW) < 0 || worst_error(set, 0, 1) > 1e-4) {
            fail_msg("land %zu of side %d: %s", i % KINDS, ground.columns, set->messages);
        }
    }
    close_stage(set);
}

TEST(natural_land_shows_its_format) {
    static const int sides[] = {33, 129, 256};
    stage* set = open_stage();
    for (size_t i = 0; i < 45; i++) {
        make_land(i % 3, sides[i / 15], sides[i / 15]);
        add_raw(set, "maps/a.raw", formats[i / 3 % 5]);
        if (try_terrain(set, RAW) < 0 || set->messages[0] || worst_error(set, 0, 1) > 0.003) {
            fail_msg("land %zu of side %d in %s: %s", i % 3, ground.columns, formats[i / 3 % 5].name, set->messages);
        }
    }
    close_stage(set);
}

TEST(raw_is_never_misread_in_silence_and_its_keys_settle_it) {
    static const int sizes[][2] = {{65, 65},   {128, 128}, {256, 64}, {64, 256},
                                   {256, 128}, {128, 256}, {144, 64}, {50, 31}};
    stage* set = open_stage();
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes * KINDS; i++) {
        const land_kind kind = i % KINDS;
        make_land(kind, sizes[i / KINDS][0], sizes[i / KINDS][1]);
        for (const format* form = formats; form < formats + 5; form++) {
            add_raw(set, "maps/a.raw", *form);
            /* A canal is the same at any width but for half a row. */
            const bool is_wrong = try_terrain(set, RAW) >= 0 && worst_error(set, 0, 1) > 0.02 && kind != CANAL;
            if (is_wrong && !strstr(set->messages, "is read as a square of uint16_le")) {
                fail_msg("land %d of %d x %d in %s: %s", kind, ground.columns, ground.rows, form->name, set->messages);
            }
            char keys[128];
            snprintf(keys, sizeof keys, RAW ", heightmap_size: [%d, %d], heightmap_format: %s", ground.columns,
                     ground.rows, form->name);
            assert_ok(try_terrain(set, keys));
            assert_string_equal(set->messages, "");
            assert_true(worst_error(set, 0, 1) < 0.003);
        }
    }
    close_stage(set);
}

static void assert_terrain_fails(stage* set, const char* keys, const char* words) {
    assert_true(try_terrain(set, keys) < 0);
    assert_has(set->messages, words);
}

TEST(an_oblong_with_the_bytes_of_a_square_is_refused_with_its_size) {
    stage* set = open_stage();
    for (int i = 0; i < 12; i++) {
        make_land(i % 3, i / 3 % 2 ? 512 : 128, i / 3 % 2 ? 128 : 512);
        add_raw(set, "maps/a.raw", formats[i / 6]);
        assert_terrain_fails(set, RAW, i / 3 % 2 ? "seems to be [512, 128]" : "seems to be [128, 512]");
    }
    assert_ok(try_terrain(set, RAW ", heightmap_size: [512, 128]"));
    assert_true(worst_error(set, 0, 1) < 1e-4);
    assert_terrain_fails(set, RAW ", heightmap_size: [512, 129]", "1.984 for each of the 512 x 129 samples");
    assert_terrain_fails(set, RAW ", heightmap_format: terrarium", "is for a PNG");
    assert_terrain_fails(set, "heightmap_size: [4, 4]", "needs the key 'heightmap'");
    close_stage(set);
}

TEST(only_the_usual_format_gets_the_benefit_of_the_doubt) {
    stage* set = open_stage();
    make_land(NOISE, 256, 64);
    add_raw(set, "maps/a.raw", formats[2]);
    assert_terrain_fails(set, RAW, "heightmap_size");
    make_land(TERRACES, 50, 31);
    add_raw(set, "maps/a.raw", formats[1]);
    assert_terrain_fails(set, RAW ", heightmap_size: [50, 31]", "add heightmap_format");
    make_land(HILLS, 64, 64);
    for (int i = 0; i < 64 * 64; i++) {
        ground.heights[i] = 0.75f * ground.heights[i] + 0.25f * (float)noise_at(i, 0, 4);
    }
    add_raw(set, "maps/a.raw", formats[1]);
    assert_terrain_fails(set, RAW, "could also be uint16_be");
    close_stage(set);
}

TEST(floats_are_shares_or_else_heights) {
    stage* set = open_stage();
    make_land(HILLS, 33, 33);
    add_raw(set, "maps/a.r32", formats[3]);
    assert_ok(try_terrain(set, "heightmap: a.r32, height_range: [-5, 15]"));
    assert_true(worst_error(set, -5, 20) < 1e-4);
    assert_terrain_fails(set, "heightmap: a.r32", "needs the key 'height_range'");
    for (int i = 0; i < 33 * 33; i++) {
        ground.heights[i] = 300 * ground.heights[i] - 100;
    }
    add_raw(set, "maps/a.r32", formats[4]);
    assert_terrain_fails(set, "heightmap: a.r32, height_range: [-200, 400]", "remove height_range");
    assert_ok(try_terrain(set, "heightmap: a.r32"));
    assert_true(worst_error(set, 0, 1) < 1e-3);
    assert_ok(try_terrain(set, "heightmap: a.r32, height_scale: 0.3048"));
    assert_true(worst_error(set, 0, 0.3048) < 1e-3);
    ground.heights[35] = NAN;
    add_raw(set, "maps/a.r32", formats[3]);
    assert_terrain_fails(set, "heightmap: a.r32", "no data at sample 2, 1; add missing_height");
    close_stage(set);
}

static void assert_heights(const stage* set, uint32_t columns, const float* wanted) {
    float heights[6];
    assert_ok(tw_terrain_read(set->world, 0, 0, columns, 2, heights, 0));
    for (uint32_t i = 0; i < 2 * columns; i++) {
        assert_near(heights[i], wanted[i], 1e-3);
    }
}

TEST(signed_samples_are_meters) {
    stage* set = open_stage();
    assert_ok(tw_loader_add_file(set->loader, "maps/a.hgt", "\x01\x02\xff\xfe\x80\x00\x00\x07", 8));
    assert_ok(try_terrain(set, "heightmap: a.hgt, missing_height: -9"));
    assert_heights(set, 2, (float[]){258, -2, -9, 7});
    make_land(HILLS, 65, 65);
    for (int i = 0; i < 65 * 65; i++) {
        ground.heights[i] = (ground.heights[i] - 0.5f) / 10;
    }
    add_raw(set, "maps/a.raw", formats[0]);
    assert_terrain_fails(set, RAW, "could also be int16_le");
    close_stage(set);
}

#define HEADER "ncols 3\nnrows 2\nxllcorner 500000.0\nyllcorner -4e6\ncellsize 30\n"

TEST(ascii_grids_read_as_tools_write_them) {
    static const char* const forms[] = {
        HEADER "1.5 2 -3\n4 50 6\n",
        HEADER "NODATA_value  -1\n 1.5 -1 -3\n 4 50 6",
        HEADER "NODATA_value -99.9\nbyteorder LSBFIRST\n1.5 -99.90000153 -3 4 50 6",
        HEADER "NODATA_value -inf\n1.5 -inf -3 4 50 6",
        HEADER "1.5 -32768 -3 4 50 6",
        HEADER "1.5 -9999 -3 4\n5e1 +6.\n\n",
        "\xef\xbb\xbfNROWS\t2\r\nNCOLS\t3\r\nXLLCENTER 0\r\nYLLCENTER 0\r\nDX 1\r\nDY 2\r\nnodata_value "
        "nan\r\n1.5\tNaN\t-3\r\n4 50 6\r\n",
        HEADER "NODATA_value -3.4028234663852886e+38\n1.5 -3.402823e+38 -3\r4 50 6\r",
    };
    stage* set = open_stage();
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        add_text(set, "maps/a.ASC", forms[i]);
        assert_ok(try_terrain(set, "heightmap: a.ASC, missing_height: 2"));
        assert_heights(set, 3, (float[]){1.5f, 2, -3, 4, 50, 6});
    }
    assert_ok(try_terrain(set, "heightmap: a.ASC, missing_height: 2, height_range: [-10, 60]"));
    assert_has(set->messages, "from -3 to 50 m, which are used as they are");
    assert_heights(set, 3, (float[]){1.5f, 2, -3, 4, 50, 6});
    assert_terrain_fails(set, "heightmap: a.ASC, missing_height: 2, height_range: [0, 10]", "height_scale");
    static const char* const bad[][2] = {
        {HEADER "1 2 3\n4 5,5 6\n", "a.asc:7:3: error: '5,5' is not a number"},
        {HEADER "1 2 3\n4 5\n", "fewer heights"},
        {HEADER "1 2 3\n4 5 6 7\n", "a.asc:7:7: error: the grid has more heights"},
        {"ncols 2\n1 2 3 4", "needs nrows"},
        {"ncols 16000\nnrows 16000\n1", "fewer heights"},
        {"ncols 1\nnrows 2\n1 2", "each side must have from 2"},
    };
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        add_text(set, "maps/a.asc", bad[i][0]);
        assert_terrain_fails(set, "heightmap: a.asc", bad[i][1]);
    }
    close_stage(set);
}

TEST(packed_colors_need_their_format) {
    static const uint8_t pixels[] = {1, 134, 160, 255, 1, 138, 136, 255, 128, 0, 0, 255, 128, 100, 64, 51};
    static const struct {
        const char* keys;
        float heights[4];
    } cases[] = {
        {"terrain_rgb, height_scale: 0.001", {0, 0.1f, 828.8608f, 831.4272f}},
        {"terrarium, height_scale: 0.1", {-3237.7375f, -3237.3469f, 0, 10.025f}},
        {"rgb24, height_range: [0, 1677.7215]", {10, 10.1f, 838.8608f, 841.4272f}},
        {"rg16, height_range: [0, 655.35]", {3.9f, 3.94f, 327.68f, 328.68f}},
        {"red, height_range: [0, 255]", {1, 1, 128, 128}},
        {"alpha, height_range: [0, 10]", {10, 10, 10, 2}},
    };
    stage* set = open_stage();
    add_png(set, "maps/a.png", 2, 2, pixels);
    assert_terrain_fails(set, "heightmap: a.png, height_range: [0, 1]", "is in color at pixel 0, 0");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char keys[128];
        snprintf(keys, sizeof keys, "heightmap: a.png, heightmap_format: %s", cases[i].keys);
        assert_ok(try_terrain(set, keys));
        assert_heights(set, 2, cases[i].heights);
    }
    add_png(set, "maps/a.png", 2, 2, (uint8_t[16]){[3] = 9, [7] = 99});
    assert_terrain_fails(set, "heightmap: a.png, height_range: [0, 1]", "only its alpha varies");
    close_stage(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_square_of_16_bit_little_endian_samples_needs_no_key),
        cmocka_unit_test(natural_land_shows_its_format),
        cmocka_unit_test(raw_is_never_misread_in_silence_and_its_keys_settle_it),
        cmocka_unit_test(an_oblong_with_the_bytes_of_a_square_is_refused_with_its_size),
        cmocka_unit_test(only_the_usual_format_gets_the_benefit_of_the_doubt),
        cmocka_unit_test(floats_are_shares_or_else_heights),
        cmocka_unit_test(signed_samples_are_meters),
        cmocka_unit_test(ascii_grids_read_as_tools_write_them),
        cmocka_unit_test(packed_colors_need_their_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
