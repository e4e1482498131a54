/* Burnt ground, wet ground, heat and flames, from a burn map of each layer. */
#include "map/cells.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CELLS_PER_TEXEL = 256, DIRTY_PAGE = 256 };

/* Glow is worked out on a grid of so many pixels, and blurred this many times. */
enum { GLOW_PIXELS = 4, GLOW_BLURS = 2 };

static const map_color ash = {0.235F, 0.21F, 0.2F};
static const map_color wet = {0.2F, 0.42F, 0.66F};
static const map_color coals = {0.72F, 0.13F, 0.04F};

struct map_fire {
    const tw_world* world;
    map_window window;
    tw_burn_map_def def; /* its width is 0 if no ground is in the picture */
    tw_burn_map* maps[TW_MAX_LAYERS];
    tw_burn_texel* texels; /* the greatest of all layers, inside a border of zeros */
    tw_burn_texel* row;
    map_box touched;       /* the pixels near any texel that has been other than 0 */
    map_point first_pixel; /* the center of pixel (0, 0), counted in bordered texels from the first one's center */
    float texels_per_pixel;
    float* glow;
    int glow_width;
    int glow_height;
};

/* A texel's channels from 0 to 1, smoothed. */
typedef struct burn {
    float heat, charred, wetness, flame;
} burn;

static void fit_texels(map_fire* fire, const tw_world* world) {
    const map_window* window = &fire->window;
    const tw_cell_block block = map_visible_cells(world, window);
    tw_world_def ground;
    tw_world_get_def(world, &ground, sizeof ground);
    tw_burn_map_def* def = &fire->def;
    tw_burn_map_def_init(def, sizeof *def);
    while (def->cells_per_texel < MOST_CELLS_PER_TEXEL &&
           def->cells_per_texel * ground.cell_size < 0.9 * window->pixel) {
        def->cells_per_texel *= 2;
    }
    const uint32_t cells = def->cells_per_texel;
    const bool is_empty = block.columns == 0 || block.rows == 0;
    def->column = block.column / cells * cells;
    def->row = block.row / cells * cells;
    def->width = is_empty ? 0 : (block.column + block.columns - def->column + cells - 1) / cells;
    def->height = is_empty ? 0 : (block.row + block.rows - def->row + cells - 1) / cells;
    const double texel = cells * ground.cell_size;
    const double left = ground.origin[0] + def->column * ground.cell_size;
    const double top = ground.origin[1] + def->row * ground.cell_size;
    fire->texels_per_pixel = (float)(window->pixel / texel);
    fire->first_pixel = (map_point){(float)((window->corner[0] + window->pixel / 2 - left) / texel + 0.5),
                                    (float)((window->corner[1] + window->pixel / 2 - top) / texel + 0.5)};
}

map_fire* map_fire_create(const tw_world* world, const map_window* window) {
    map_fire* fire = calloc(1, sizeof *fire);
    if (!fire) {
        return NULL;
    }
    fire->world = world;
    fire->window = *window;
    fit_texels(fire, world);
    fire->touched = (map_box){window->width, window->height, 0, 0};
    fire->glow_width = window->width / GLOW_PIXELS + 3;
    fire->glow_height = window->height / GLOW_PIXELS + 3;
    fire->glow = calloc((size_t)fire->glow_width * (size_t)fire->glow_height, sizeof(float));
    fire->texels = calloc(((size_t)fire->def.width + 2) * (fire->def.height + 2), sizeof(tw_burn_texel));
    fire->row = calloc((size_t)fire->def.width + 1, sizeof(tw_burn_texel));
    if (!fire->glow || !fire->texels || !fire->row) {
        map_fire_destroy(fire);
        return NULL;
    }
    return fire;
}

void map_fire_destroy(map_fire* fire) {
    if (!fire) {
        return;
    }
    for (int layer = 0; layer < TW_MAX_LAYERS; layer++) {
        tw_burn_map_destroy(fire->maps[layer]);
    }
    free(fire->texels);
    free(fire->row);
    free(fire->glow);
    free(fire);
}

static void touch(map_fire* fire, uint32_t x, uint32_t y) {
    const float scale = 1 / fire->texels_per_pixel;
    const float reach = scale + GLOW_PIXELS * (GLOW_BLURS + 2);
    const map_point center = {((float)x + 1 - fire->first_pixel.x) * scale,
                              ((float)y + 1 - fire->first_pixel.y) * scale};
    const map_box box = map_box_around(&fire->window, center, (map_point){reach, reach});
    map_box* all = &fire->touched;
    all->left = box.left < all->left ? box.left : all->left;
    all->top = box.top < all->top ? box.top : all->top;
    all->right = box.right > all->right ? box.right : all->right;
    all->bottom = box.bottom > all->bottom ? box.bottom : all->bottom;
}

static uint8_t greater(uint8_t a, uint8_t b) {
    return a > b ? a : b;
}

static bool is_blank(tw_burn_texel texel) {
    return (texel.heat | texel.charred | texel.wetness | texel.flame) == 0;
}

static bool has_floor(const map_fire* fire, uint32_t layer, uint32_t x, uint32_t y) {
    const map_window* window = &fire->window;
    const double across = (double)(((float)x + 1 - fire->first_pixel.x) / fire->texels_per_pixel) + 0.5;
    const double down = (double)(((float)y + 1 - fire->first_pixel.y) / fire->texels_per_pixel) + 0.5;
    tw_id material = 0;
    tw_ground_get_material(fire->world, window->corner[0] + across * window->pixel,
                           window->corner[1] + down * window->pixel, layer, &material);
    return material != 0;
}

/* Flames show through a floor, but it hides most of the char and the water under it. */
static void merge_layers(map_fire* fire, const tw_texel_rect* line) {
    tw_burn_texel* merged = fire->texels + (size_t)(line->y + 1) * (fire->def.width + 2) + line->x + 1;
    memset(merged, 0, line->width * sizeof *merged);
    for (uint32_t layer = 0; layer < TW_MAX_LAYERS; layer++) {
        if (!fire->maps[layer] || tw_burn_map_read(fire->maps[layer], line, fire->row, 0) != TW_OK) {
            continue;
        }
        for (uint32_t x = 0; x < line->width; x++) {
            const tw_burn_texel one = fire->row[x];
            tw_burn_texel* all = &merged[x];
            if (!is_blank(*all) && has_floor(fire, layer, line->x + x, line->y)) {
                all->charred /= 4;
                all->wetness /= 4;
            }
            if (!is_blank(one)) {
                *all = (tw_burn_texel){greater(all->heat, one.heat), greater(all->charred, one.charred),
                                       greater(all->wetness, one.wetness), greater(all->flame, one.flame)};
                touch(fire, line->x + x, line->y);
            }
        }
    }
}

static void merge_changes(map_fire* fire, const tw_burn_map* map) {
    tw_texel_rect rects[DIRTY_PAGE];
    uint32_t count = DIRTY_PAGE;
    for (uint32_t first = 0; count == DIRTY_PAGE; first += DIRTY_PAGE) {
        tw_burn_map_read_dirty(map, first, DIRTY_PAGE, rects, sizeof rects[0], &count);
        for (uint32_t index = 0; index < count; index++) {
            for (uint32_t y = rects[index].y; y < rects[index].y + rects[index].height; y++) {
                merge_layers(fire, &(tw_texel_rect){rects[index].x, y, rects[index].width, 1});
            }
        }
    }
}

/* False where all four texels are 0, as most are. */
static bool sample(const map_fire* fire, int pixel_x, int pixel_y, burn* out) {
    const float x = fire->first_pixel.x + (float)pixel_x * fire->texels_per_pixel;
    const float y = fire->first_pixel.y + (float)pixel_y * fire->texels_per_pixel;
    if (!(x >= 0 && y >= 0 && x < (float)fire->def.width + 1 && y < (float)fire->def.height + 1)) {
        return false;
    }
    const size_t stride = fire->def.width + 2;
    const tw_burn_texel* corner = fire->texels + (size_t)(int)y * stride + (int)x;
    uint64_t pairs[2];
    memcpy(&pairs[0], corner, sizeof pairs[0]);
    memcpy(&pairs[1], corner + stride, sizeof pairs[1]);
    if ((pairs[0] | pairs[1]) == 0) {
        return false;
    }
    const float across = x - (float)(int)x;
    const float down = y - (float)(int)y;
    const float weights[4] = {(1 - across) * (1 - down), across * (1 - down), (1 - across) * down, across * down};
    const tw_burn_texel texels[4] = {corner[0], corner[1], corner[stride], corner[stride + 1]};
    *out = (burn){0};
    for (int index = 0; index < 4; index++) {
        const float weight = weights[index] * (1.0F / 255);
        out->heat += weight * texels[index].heat;
        out->charred += weight * texels[index].charred;
        out->wetness += weight * texels[index].wetness;
        out->flame += weight * texels[index].flame;
    }
    return true;
}

static void blur(float* values, int count, int step) {
    float before = 0;
    for (int index = 0; index + 1 < count; index++) {
        const float here = values[index * step];
        values[index * step] = (before + here + values[(index + 1) * step]) / 3;
        before = here;
    }
}

static void spread_glow(map_fire* fire) {
    const int width = fire->glow_width;
    memset(fire->glow, 0, (size_t)width * (size_t)fire->glow_height * sizeof(float));
    for (int y = fire->touched.top; y < fire->touched.bottom; y += 2) {
        for (int x = fire->touched.left; x < fire->touched.right; x += 2) {
            burn here;
            if (sample(fire, x, y, &here)) {
                fire->glow[(y / GLOW_PIXELS + 1) * width + x / GLOW_PIXELS + 1] += here.flame / 4;
            }
        }
    }
    for (int round = 0; round < GLOW_BLURS; round++) {
        for (int y = 0; y < fire->glow_height; y++) {
            blur(fire->glow + y * width, width, 1);
        }
        for (int x = 0; x < width; x++) {
            blur(fire->glow + x, fire->glow_height, width);
        }
    }
}

bool map_fire_update(map_fire* fire) {
    const tw_world* world = fire->world;
    const map_floors floors = map_list_floors(world);
    for (uint32_t floor = 0; floor < floors.count && fire->def.width > 0; floor++) {
        fire->def.layer = floors.floors[floor].layer;
        tw_burn_map** map = &fire->maps[fire->def.layer];
        if ((!*map && tw_burn_map_create(world, &fire->def, map) != TW_OK) || tw_burn_map_update(*map) != TW_OK) {
            return false;
        }
    }
    for (int layer = 0; layer < TW_MAX_LAYERS; layer++) {
        if (fire->maps[layer]) {
            merge_changes(fire, fire->maps[layer]);
        }
    }
    spread_glow(fire);
    return true;
}

void map_draw_burnt_ground(map_canvas* canvas, const map_fire* fire, const float* light) {
    for (int y = fire->touched.top; y < fire->touched.bottom; y++) {
        for (int x = fire->touched.left; x < fire->touched.right; x++) {
            burn here;
            if (!sample(fire, x, y, &here)) {
                continue;
            }
            const int index = y * canvas->window.width + x;
            map_color color = canvas->pixels[index];
            const uint32_t scatter = ((uint32_t)(x / 2) * 0x9E3779B1U ^ (uint32_t)(y / 2) * 0x85EBCA77U) * 0xC2B2AE3DU;
            const float grain = 0.96F + 0.08F * (float)(scatter >> 24) / 255;
            color = map_mix(color, map_shade(ash, grain * light[index] * (0.4F + 0.6F * light[index])),
                            0.9F * map_ease(here.charred, 0, 0.7F));
            color = map_mix(color, wet, 0.5F * here.wetness);
            canvas->pixels[index] = map_mix(color, coals, 0.42F * here.heat * here.heat);
        }
    }
}

map_color map_flame_color(float strength) {
    static const map_color ramp[] = {
        {0.5F, 0.06F, 0.02F}, {0.86F, 0.2F, 0.03F}, {1, 0.47F, 0.06F}, {1, 0.74F, 0.18F}, {1, 0.96F, 0.66F}};
    const float place = 3.999F * map_clamp(strength, 0, 1);
    const int step = (int)place;
    return map_mix(ramp[step], ramp[step + 1], place - (float)step);
}

static float glow_at(const map_fire* fire, int x, int y) {
    const float across = ((float)x + 0.5F) / GLOW_PIXELS + 0.5F;
    const float down = ((float)y + 0.5F) / GLOW_PIXELS + 0.5F;
    const float* corner = fire->glow + (int)down * fire->glow_width + (int)across;
    const float right = across - (float)(int)across;
    const float upper = corner[0] + (corner[1] - corner[0]) * right;
    const float lower = corner[fire->glow_width] + (corner[fire->glow_width + 1] - corner[fire->glow_width]) * right;
    return upper + (lower - upper) * (down - (float)(int)down);
}

void map_draw_flames(map_canvas* canvas, const map_fire* fire, float time) {
    /* Tongues of flame are a few cells wide, and never less than a few pixels. */
    const float tongue = fminf(fire->texels_per_pixel / 2.2F, 1 / 4.5F);
    for (int y = fire->touched.top; y < fire->touched.bottom; y++) {
        for (int x = fire->touched.left; x < fire->touched.right; x++) {
            const float glow = glow_at(fire, x, y);
            map_color* pixel = &canvas->pixels[y * canvas->window.width + x];
            if (glow <= 0) {
                continue;
            }
            *pixel = map_mix(*pixel, (map_color){1, 0.42F, 0.1F}, 0.55F * glow);
            burn here;
            if (sample(fire, x, y, &here) && here.flame > 0) {
                /* Brightest where fuel is fresh, which shows the way that the front moves. */
                const float flicker = 0.17F * map_noise((float)x * tongue, (float)y * tongue, time);
                const float strength = here.flame * (0.95F - 0.62F * here.charred + flicker);
                *pixel = map_mix(*pixel, map_flame_color(strength), map_ease(here.flame, 0, 0.45F));
            }
        }
    }
}
