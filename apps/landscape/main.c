/* Generates the showcase's land: hills in the west, woods, a river, and a terrace for the village on its east bank.
 * `cmake --build build --target landscape` writes both pictures into scenes/wildfire/. */
#include <math.h>
#include <png.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define STB_PERLIN_IMPLEMENTATION
#include <stb_perlin.h>

/* These agree with scenes/wildfire.yaml. */
enum { WIDTH = 256, DEPTH = 160, CELLS_PER_METER = 2 };
#define HIGHEST 40.0F
#define WATER_LEVEL 3.0F

enum { GRASS, MEADOW, BRUSH, WOODS, SAND, ROCK, PASTURE, COVER_COUNT };

static const uint8_t cover_colors[COVER_COUNT][3] = {
    [GRASS] = {0xC8, 0xB4, 0x64},   [MEADOW] = {0x78, 0xA0, 0x46}, [BRUSH] = {0x82, 0x82, 0x3C},
    [WOODS] = {0x28, 0x5A, 0x28},   [SAND] = {0xDC, 0xC8, 0xA0},   [ROCK] = {0x96, 0x96, 0x96},
    [PASTURE] = {0xA0, 0xB4, 0x50},
};

/* A rounded patch, in meters. */
typedef struct patch {
    float x, z, radius_x, radius_z, amount;
} patch;

static const patch hills[] = {
    {84, 30, 52, 36, 21}, {12, 22, 44, 40, 17}, {44, 158, 60, 30, 11}, {250, 6, 52, 40, 19}, {258, 156, 40, 36, 10},
};

static const patch woods[] = {
    {98, 52, 42, 27, 1}, {124, 24, 28, 30, 1}, {30, 146, 34, 17, 1}, {238, 18, 36, 24, 1}, {246, 146, 22, 18, 1},
};

static const patch village = {196, 86, 44, 40, 1};

static float ease(float value, float low, float high) {
    const float share = fminf(fmaxf((value - low) / (high - low), 0), 1);
    return share * share * (3 - 2 * share);
}

/* From about -1 to 1, with features `size` meters across and finer ones within them. */
static float noise(float x, float z, float size, float seed) {
    return stb_perlin_fbm_noise3(x / size, z / size, seed, 2.1F, 0.5F, 4);
}

/* 1 at the patch's center, and about a third at its radius. */
static float bell(const patch* one, float x, float z) {
    const float across = (x - one->x) / one->radius_x;
    const float down = (z - one->z) / one->radius_z;
    return one->amount * expf(-across * across - down * down);
}

static float river_center(float z) {
    return 164 - 0.17F * z + 9 * sinf(z / 19 + 0.4F) + 2.5F * sinf(z / 8.3F);
}

/* m from the water's edge, below 0 in the river. */
static float to_river(float x, float z) {
    const float lean = river_center(z + 0.5F) - river_center(z - 0.5F);
    return fabsf(x - river_center(z)) / sqrtf(1 + lean * lean) - 4.2F - 1.6F * noise(x, z, 22, 3.5F);
}

static float height_at(float x, float z) {
    const float warp_x = x + 11 * noise(x, z, 48, 11.5F);
    const float warp_z = z + 11 * noise(x, z, 48, 17.5F);
    float rise = 0;
    for (size_t index = 0; index < sizeof hills / sizeof hills[0]; index++) {
        rise += bell(&hills[index], warp_x, warp_z);
    }
    const float gullies = fabsf(noise(warp_x, warp_z, 44, 5.5F));
    float land = 2.4F + rise * (0.82F + 0.42F * gullies) + 1.7F * noise(x, z, 36, 1.5F);
    land += (1.8F - land) * ease(bell(&village, x, z), 0.2F, 0.55F);
    const float shore = to_river(x, z);
    const float valley = 0.5F * ease(shore, -1, 3) + fmaxf(land, 0) * ease(shore, 0, 38);
    return WATER_LEVEL + valley - 0.08F - 1.9F * (1 - ease(shore, -4.5F, 0.5F));
}

static uint8_t cover_at(float x, float z) {
    const float shore = to_river(x, z);
    const float slope =
        hypotf(height_at(x + 1, z) - height_at(x - 1, z), height_at(x, z + 1) - height_at(x, z - 1)) / 2;
    float trees = 0;
    for (size_t index = 0; index < sizeof woods / sizeof woods[0]; index++) {
        trees = fmaxf(trees, bell(&woods[index], x, z));
    }
    trees += 0.24F * noise(x, z, 19, 23.5F);
    if (shore < 1.2F + 1.5F * noise(x, z, 9, 29.5F)) {
        return SAND;
    }
    if (shore < 6 + 6 * noise(x, z, 15, 31.5F)) {
        return MEADOW;
    }
    if (trees > 0.42F) {
        return WOODS;
    }
    if (slope + 0.3F * noise(x, z, 7, 37.5F) + height_at(x, z) / 60 > 1.12F) {
        return ROCK;
    }
    if (trees > 0.31F || (bell(&village, x, z) < 0.25F && noise(x, z, 17, 41.5F) > 0.42F)) {
        return BRUSH;
    }
    return bell(&village, x, z) + 0.3F * noise(x, z, 21, 43.5F) > 0.45F ? PASTURE : GRASS;
}

static bool save(png_image* image, const char* folder, const char* name, const void* pixels, const void* colors) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    if (!png_image_write_to_file(image, path, 0, pixels, 0, colors)) {
        fprintf(stderr, "%s: %s\n", path, image->message);
        return false;
    }
    return true;
}

static bool save_heights(const char* folder) {
    static uint16_t heights[DEPTH + 1][WIDTH + 1];
    for (int z = 0; z <= DEPTH; z++) {
        for (int x = 0; x <= WIDTH; x++) {
            /* Steps of a centimeter make a much smaller file. */
            heights[z][x] = (uint16_t)(16 * lroundf(fminf(height_at((float)x, (float)z) / HIGHEST, 1) * 4095));
        }
    }
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = WIDTH + 1, .height = DEPTH + 1, .format = PNG_FORMAT_LINEAR_Y};
    return save(&image, folder, "heights.png", heights, NULL);
}

static bool save_cover(const char* folder) {
    static uint8_t cover[DEPTH * CELLS_PER_METER][WIDTH * CELLS_PER_METER];
    for (int row = 0; row < DEPTH * CELLS_PER_METER; row++) {
        for (int column = 0; column < WIDTH * CELLS_PER_METER; column++) {
            cover[row][column] =
                cover_at(((float)column + 0.5F) / CELLS_PER_METER, ((float)row + 0.5F) / CELLS_PER_METER);
        }
    }
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = WIDTH * CELLS_PER_METER,
                       .height = DEPTH * CELLS_PER_METER,
                       .format = PNG_FORMAT_RGB_COLORMAP,
                       .colormap_entries = COVER_COUNT};
    return save(&image, folder, "cover.png", cover, cover_colors);
}

int main(int argument_count, char** arguments) {
    if (argument_count != 2) {
        fprintf(stderr, "usage: %s FOLDER\n", arguments[0]);
        return 2;
    }
    return save_heights(arguments[1]) && save_cover(arguments[1]) ? 0 : 1;
}
