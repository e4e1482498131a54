/* Smoke and other gases, as veils that never quite hide what is under them. */
#include "map/layers.h"

#include <math.h>
#include <stdlib.h>

enum { SAMPLE_PIXELS = 4 };

#define MOST_OPACITY 0.74F
/* Of a gas's true opacity: seen from above, a tall plume would hide everything. */
#define THINNING 0.6F

/* A gas at the corners of squares of SAMPLE_PIXELS, over a part of the picture. */
typedef struct veil {
    map_box box;
    int columns;
    int rows;
    float* opacities;
    float* lights;
} veil;

static map_box box_of(const map_window* window, const tw_gas_stats* stats) {
    const map_point least = map_place(window, stats->least[0], stats->least[1]);
    const map_point most = map_place(window, stats->most[0], stats->most[1]);
    const map_point reach = {(most.x - least.x) / 2 + SAMPLE_PIXELS, (most.y - least.y) / 2 + SAMPLE_PIXELS};
    map_box box = map_box_around(window, (map_point){(least.x + most.x) / 2, (least.y + most.y) / 2}, reach);
    box.left -= box.left % SAMPLE_PIXELS;
    box.top -= box.top % SAMPLE_PIXELS;
    return box;
}

/* Turns depths into opacities, in billows that are lit from the top left. */
static void billow(veil* gas, const tw_gas_def* def, float time) {
    for (int row = 0; row < gas->rows; row++) {
        for (int column = 0; column < gas->columns; column++) {
            const int index = row * gas->columns + column;
            const float thickness = THINNING * def->opacity * gas->opacities[index];
            gas->opacities[index] = 0;
            gas->lights[index] = 1;
            if (thickness < 0.01F) {
                continue;
            }
            const float x = (float)(gas->box.left + column * SAMPLE_PIXELS) / 34;
            const float y = (float)(gas->box.top + row * SAMPLE_PIXELS) / 34;
            const float swell = map_noise(x, y, time) + 0.5F * map_noise(2.3F * x, 2.3F * y, time + 40);
            const float sunward = map_noise(x - 0.2F, y - 0.2F, time) - map_noise(x, y, time);
            gas->opacities[index] = MOST_OPACITY * (1 - expf(-thickness * expf(0.8F * swell)));
            gas->lights[index] = 1.08F - 0.3F * sunward - 0.2F * map_ease(thickness, 0.5F, 4);
        }
    }
}

static float smooth(const float* corner, int columns, float across, float down) {
    const float upper = corner[0] + (corner[1] - corner[0]) * across;
    return upper + (corner[columns] + (corner[columns + 1] - corner[columns]) * across - upper) * down;
}

static void draw_veil(map_canvas* canvas, const veil* gas, map_color color) {
    for (int y = gas->box.top; y < gas->box.bottom; y++) {
        const float down = (float)(y % SAMPLE_PIXELS) / SAMPLE_PIXELS;
        for (int x = gas->box.left; x < gas->box.right; x++) {
            const int corner = (y - gas->box.top) / SAMPLE_PIXELS * gas->columns + (x - gas->box.left) / SAMPLE_PIXELS;
            const float across = (float)(x % SAMPLE_PIXELS) / SAMPLE_PIXELS;
            const float opacity = smooth(gas->opacities + corner, gas->columns, across, down);
            if (opacity > 0) {
                map_color* pixel = &canvas->pixels[y * canvas->window.width + x];
                *pixel = map_mix(*pixel, map_shade(color, smooth(gas->lights + corner, gas->columns, across, down)),
                                 opacity);
            }
        }
    }
}

static bool draw_gas(map_canvas* canvas, const tw_world* world, tw_id id, float time) {
    const map_window* window = &canvas->window;
    tw_gas_def def;
    tw_gas_stats stats;
    if (tw_gas_get_def(world, id, &def, sizeof def) != TW_OK ||
        tw_gas_get_stats(world, id, &stats, sizeof stats) != TW_OK || stats.amount <= 0) {
        return true;
    }
    veil gas = {.box = box_of(window, &stats)};
    gas.columns = (gas.box.right - gas.box.left) / SAMPLE_PIXELS + 2;
    gas.rows = (gas.box.bottom - gas.box.top) / SAMPLE_PIXELS + 2;
    const size_t count = (size_t)gas.columns * (size_t)gas.rows;
    gas.opacities = calloc(2 * count, sizeof(float));
    if (!gas.opacities) {
        return false;
    }
    gas.lights = gas.opacities + count;
    const double origin[2] = {window->corner[0] + (gas.box.left + 0.5) * window->pixel,
                              window->corner[1] + (gas.box.top + 0.5) * window->pixel};
    tw_gas_read_depths(world, id, origin, SAMPLE_PIXELS * window->pixel, (uint32_t)gas.columns, (uint32_t)gas.rows,
                       gas.opacities, 0);
    billow(&gas, &def, time);
    /* Lightened, so that dark smoke shows over burnt ground. */
    draw_veil(canvas, &gas, map_mix(map_color_of(def.color), (map_color){0.92F, 0.92F, 0.94F}, 0.5F));
    free(gas.opacities);
    return true;
}

bool map_draw_gases(map_canvas* canvas, const tw_world* world, float time) {
    map_ids gases;
    bool has_memory = map_list(world, "gas", &gases);
    for (uint32_t index = 0; index < gases.count && has_memory; index++) {
        has_memory = draw_gas(canvas, world, gases.ids[index], time);
    }
    free(gases.ids);
    return has_memory;
}
