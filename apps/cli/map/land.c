/* The land under a sun in the top left. */
#include "map/cells.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* m that a shadow's edge falls for each meter along x and z. */
#define SHADOW_FALL 1.9F
/* The root mean square of slope that gentle hills are exaggerated toward, and the most that they are. */
#define TELLING_SLOPE 0.3
#define MOST_EXAGGERATION 5.0

static const map_color backdrop = {0.045F, 0.085F, 0.14F};
static const map_color backdrop_lines = {0.09F, 0.15F, 0.22F};
static const map_color shallows = {0.36F, 0.62F, 0.68F};
static const map_color depths = {0.07F, 0.24F, 0.42F};

struct map_land {
    map_window window;
    map_cells drawn;         /* what `pixels` shows */
    uint64_t ground_changes; /* the world's count at that time */
    map_color* pixels;
    float* light;
    float* heights; /* m, of the terrain */
    float* tops;    /* m from there up to a wall's or a floor's top, and then to a shadow's */
    int* columns;   /* the cell at two points across each pixel */
};

/* One point of a pixel, with every floor over it. */
typedef struct surface {
    map_color color;
    float top;
    float roughness;
} surface;

map_land* map_land_create(const map_window* window) {
    map_land* land = calloc(1, sizeof *land);
    if (!land) {
        return NULL;
    }
    const size_t count = (size_t)window->width * (size_t)window->height;
    land->window = *window;
    land->pixels = calloc(count, sizeof *land->pixels);
    land->light = calloc(count, sizeof(float));
    land->heights = calloc(count, sizeof(float));
    land->tops = calloc(count, sizeof(float));
    land->columns = calloc(2 * (size_t)window->width, sizeof(int));
    if (!land->pixels || !land->light || !land->heights || !land->tops || !land->columns) {
        map_land_destroy(land);
        return NULL;
    }
    return land;
}

void map_land_destroy(map_land* land) {
    if (land) {
        map_cells_free(&land->drawn);
        free(land->pixels);
        free(land->light);
        free(land->heights);
        free(land->tops);
        free(land->columns);
        free(land);
    }
}

const float* map_land_light(const map_land* land) {
    return land->light;
}

static double coordinate_of(const map_window* window, int axis, double pixels) {
    return window->corner[axis] + pixels * window->pixel;
}

static double on_ground(const tw_world_def* world, int axis, double coordinate) {
    return fmin(fmax(coordinate, world->origin[axis]), world->origin[axis] + world->size[axis]);
}

static void sample_heights(map_land* land, const tw_world* world) {
    const map_window* window = &land->window;
    for (int y = 0; y < window->height; y++) {
        const double z = on_ground(&land->drawn.world, 1, coordinate_of(window, 1, y + 0.5));
        for (int x = 0; x < window->width; x++) {
            tw_terrain_get_height(world, on_ground(&land->drawn.world, 0, coordinate_of(window, 0, x + 0.5)), z,
                                  &land->heights[y * window->width + x]);
        }
    }
}

/* Rise over run, across `reach` pixels each way. Across a whole sample of the terrain, it hides the facets. */
static map_point slope_at(const map_land* land, int x, int y, int reach) {
    const int width = land->window.width;
    const int left = x > reach ? x - reach : 0;
    const int right = x + reach < width ? x + reach : width - 1;
    const int top = y > reach ? y - reach : 0;
    const int bottom = y + reach < land->window.height ? y + reach : land->window.height - 1;
    const float pixel = (float)land->window.pixel;
    return (map_point){
        (land->heights[y * width + right] - land->heights[y * width + left]) / (float)(right - left) / pixel,
        (land->heights[bottom * width + x] - land->heights[top * width + x]) / (float)(bottom - top) / pixel};
}

static float find_exaggeration(const map_land* land, int reach) {
    double sum = 0;
    double count = 0;
    for (int y = 0; y < land->window.height; y += 4) {
        for (int x = 0; x < land->window.width; x += 4) {
            const map_point slope = slope_at(land, x, y, reach);
            sum += (double)(slope.x * slope.x + slope.y * slope.y);
            count++;
        }
    }
    return (float)fmin(fmax(TELLING_SLOPE / sqrt(sum / count + 1e-12), 1), MOST_EXAGGERATION);
}

/* m between contour lines: a round number that gives about a dozen. */
static float contour_interval(const tw_terrain_info* terrain) {
    const float wanted = fmaxf((terrain->highest - terrain->lowest) / 14, 0.1F);
    const float decade = powf(10, floorf(log10f(wanted)));
    return decade * (wanted > 5 * decade ? 10.0F : wanted > 2 * decade ? 5.0F : 2.0F);
}

static void shade_relief(map_land* land) {
    const map_window* window = &land->window;
    const tw_terrain_info* terrain = &land->drawn.terrain;
    const double sample_spacing = terrain->columns > 1 ? land->drawn.world.size[0] / (terrain->columns - 1) : 0;
    const int reach = (int)fmin(fmax(sample_spacing / window->pixel, 1), 64);
    const float exaggeration = find_exaggeration(land, reach);
    const float interval = contour_interval(terrain);
    for (int y = 0; y < window->height; y++) {
        for (int x = 0; x < window->width; x++) {
            const map_point slope = slope_at(land, x, y, reach);
            const float steepness = sqrtf(slope.x * slope.x + slope.y * slope.y);
            const float facing = (1 + 0.85F * exaggeration * (slope.x + slope.y)) /
                                 sqrtf(1 + exaggeration * exaggeration * steepness * steepness);
            const float level = land->heights[y * window->width + x] / interval;
            const float levels_per_pixel = steepness * (float)window->pixel / interval;
            const float to_contour = fabsf(level - floorf(level) - 0.5F) / (levels_per_pixel + 1e-6F);
            const float contour = levels_per_pixel > 1e-4F ? map_clamp(1 - to_contour, 0, 1) : 0;
            land->light[y * window->width + x] = (0.5F + 0.5F * map_clamp(facing, 0, 1.5F)) * (1 - 0.09F * contour);
        }
    }
}

static map_color water_over(map_color bed, float depth) {
    const map_color water = map_mix(shallows, depths, 1 - expf(-depth / 2.2F));
    return map_mix(bed, water, map_ease(depth, 0, 0.25F) * (0.92F - 0.3F * expf(-depth)));
}

static surface surface_at(const map_cells* cells, int column, int row, float height) {
    surface found = {.color = backdrop};
    for (uint32_t floor = 0; floor < cells->floors.count; floor++) {
        const tw_material_def* material = map_material_at(cells, floor, column, row);
        if (!material) {
            continue;
        }
        /* Floors are a little clear, so that walls under them show, and brighter the higher they are. */
        const map_color color = map_shade(map_color_of(material->color), 1 + 0.06F * (float)floor);
        found.color = floor == 0 ? color : map_mix(found.color, color, 0.8F);
        found.top = cells->floors.floors[floor].elevation + (material->blocks ? material->height : 0);
        const bool is_smooth = material->blocks || material->is_water || cells->floors.floors[floor].solid;
        found.roughness = is_smooth ? 0.015F : 0.03F + 0.015F * fminf(material->height, 5);
        if (floor == 0 && cells->ground.has_water && !material->blocks && height < cells->ground.water_level) {
            found.color = water_over(found.color, cells->ground.water_level - height);
            found.roughness = 0;
        }
    }
    return found;
}

static bool is_on_grid_line(const map_window* window, int axis, int pixel, double spacing) {
    return floor(coordinate_of(window, axis, pixel) / spacing) !=
           floor(coordinate_of(window, axis, pixel + 1) / spacing);
}

static void color_row(map_land* land, int y, double grid_spacing) {
    const map_window* window = &land->window;
    const map_cells* cells = &land->drawn;
    const int rows[2] = {map_cells_find(cells, 1, coordinate_of(window, 1, y + 0.25)),
                         map_cells_find(cells, 1, coordinate_of(window, 1, y + 0.75))};
    for (int x = 0; x < window->width; x++) {
        const int index = y * window->width + x;
        if (rows[0] < 0 || land->columns[2 * x] < 0) {
            const bool is_line =
                is_on_grid_line(window, 0, x, grid_spacing) || is_on_grid_line(window, 1, y, grid_spacing);
            land->pixels[index] = is_line ? backdrop_lines : backdrop;
            land->light[index] = 1;
            land->tops[index] = 0;
            continue;
        }
        surface mean = {0};
        for (int point = 0; point < 4; point++) {
            const surface one =
                surface_at(cells, land->columns[2 * x + point % 2], rows[point / 2], land->heights[index]);
            mean.color = map_mix(mean.color, one.color, 1 / (float)(point + 1));
            mean.top += one.top / 4;
            mean.roughness += one.roughness / 4;
        }
        const float grain =
            map_noise((float)x / 3.1F, (float)y / 3.1F, 0.5F) + map_noise((float)x / 23, (float)y / 23, 7.5F);
        land->pixels[index] = map_shade(mean.color, 1 + mean.roughness * grain);
        land->tops[index] = mean.top;
        /* Water mutes the relief under it, and roofs all but hide it. */
        const float depth = cells->ground.has_water ? cells->ground.water_level - land->heights[index] : 0;
        land->light[index] +=
            (1 - land->light[index]) * fmaxf(0.35F * map_ease(depth, 0, 0.3F), 0.75F * map_ease(mean.top, 0, 0.3F));
    }
}

/* Each pixel passes the height of the shadow on to the one below and right of it. */
static void cast_shadows(map_land* land) {
    const int width = land->window.width;
    const float fall = SHADOW_FALL * (float)land->window.pixel;
    for (int y = 1; y < land->window.height; y++) {
        for (int x = 1; x < width; x++) {
            const int index = y * width + x;
            const float shadow = land->tops[index - width - 1] - fall;
            land->light[index] *= 1 - 0.36F * map_clamp((shadow - land->tops[index]) / fall + 0.5F, 0, 1);
            land->tops[index] = fmaxf(land->tops[index], shadow);
        }
    }
}

static void redraw(map_land* land, const tw_world* world) {
    const map_window* window = &land->window;
    if (land->drawn.floors.count > 0) {
        sample_heights(land, world);
        shade_relief(land);
    }
    for (int point = 0; point < 2 * window->width; point++) {
        land->columns[point] = map_cells_find(&land->drawn, 0, coordinate_of(window, 0, 0.25 + 0.5 * point));
    }
    const double grid_spacing = map_round_length(window);
    for (int y = 0; y < window->height; y++) {
        color_row(land, y, grid_spacing);
    }
    cast_shadows(land);
    for (int index = 0; index < window->width * window->height; index++) {
        /* Sunlight is warm and shade is cool. */
        const float light = land->light[index];
        map_color* pixel = &land->pixels[index];
        *pixel = (map_color){pixel->red * light, pixel->green * (0.06F + 0.94F * light),
                             pixel->blue * (0.2F + 0.8F * light)};
    }
}

bool map_draw_land(map_canvas* canvas, const tw_world* world, map_land* land) {
    tw_world_stats stats;
    tw_world_get_stats(world, &stats, sizeof stats);
    if (!land->drawn.indexes || land->ground_changes != stats.ground_changes) {
        if (!map_cells_read(&land->drawn, world, &land->window)) {
            return false;
        }
        land->ground_changes = stats.ground_changes;
        redraw(land, world);
    }
    memcpy(canvas->pixels, land->pixels, (size_t)land->window.width * (size_t)land->window.height * sizeof(map_color));
    return true;
}
