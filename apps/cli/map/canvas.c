#include "map/canvas.h"

#include <math.h>
#include <stdio.h>

#define STB_PERLIN_IMPLEMENTATION
#include <stb_easy_font.h>
#include <stb_perlin.h>

enum { MOST_CORNERS = 8, LONGEST_TEXT = 48, QUADS_PER_LETTER = 12 };

/* As stb_easy_font writes them. */
typedef struct text_vertex {
    float x, y, z;
    uint8_t color[4];
} text_vertex;

map_box map_box_around(const map_window* window, map_point center, map_point reach) {
    const float width = (float)window->width;
    const float height = (float)window->height;
    return (map_box){(int)map_clamp(center.x - reach.x, 0, width), (int)map_clamp(center.y - reach.y, 0, height),
                     (int)map_clamp(center.x + reach.x + 1, 0, width),
                     (int)map_clamp(center.y + reach.y + 1, 0, height)};
}

float map_noise(float x, float y, float time) {
    return 1.5F * stb_perlin_noise3(x, y, time, 0, 0, 0);
}

static void blend(map_canvas* canvas, int x, int y, map_color color, float opacity) {
    map_color* pixel = &canvas->pixels[y * canvas->window.width + x];
    *pixel = map_mix(*pixel, color, opacity);
}

/* How much of a pixel a shape covers, from how far inside it the pixel's center is. */
static float coverage(float depth) {
    return map_clamp(depth + 0.5F, 0, 1);
}

void map_draw_disc(map_canvas* canvas, map_point center, float radius, map_color color, float opacity) {
    map_draw_line(canvas, center, center, radius, color, opacity);
}

void map_draw_line(map_canvas* canvas, map_point from, map_point to, float radius, map_color color, float opacity) {
    const map_point along = {to.x - from.x, to.y - from.y};
    const float per_square = 1 / (along.x * along.x + along.y * along.y + 1e-6F);
    const map_point reach = {fabsf(along.x) / 2 + radius + 0.5F, fabsf(along.y) / 2 + radius + 0.5F};
    const map_box box = map_box_around(&canvas->window, map_step(from, along, 0.5F), reach);
    for (int y = box.top; y < box.bottom; y++) {
        for (int x = box.left; x < box.right; x++) {
            const map_point offset = {(float)x + 0.5F - from.x, (float)y + 0.5F - from.y};
            const float share = map_clamp((offset.x * along.x + offset.y * along.y) * per_square, 0, 1);
            const map_point across = map_step(offset, along, -share);
            blend(canvas, x, y, color, opacity * coverage(radius - sqrtf(across.x * across.x + across.y * across.y)));
        }
    }
}

/* The unit normal of each edge, pointing in. An edge of no length gets none. */
static void find_inward_normals(const map_point* corners, int count, map_point center, map_point* normals) {
    for (int index = 0; index < count; index++) {
        const map_point from = corners[index];
        const map_point to = corners[(index + 1) % count];
        const map_point normal = {from.y - to.y, to.x - from.x};
        const float side = normal.x * (center.x - from.x) + normal.y * (center.y - from.y);
        const float length = hypotf(normal.x, normal.y);
        normals[index] = map_step((map_point){0, 0}, normal, length > 1e-4F ? copysignf(1 / length, side) : 0);
    }
}

void map_draw_polygon(map_canvas* canvas, const map_point* corners, int count, map_color color, float opacity) {
    map_point center = {0, 0};
    map_point reach = {0, 0};
    for (int index = 0; index < count; index++) {
        center = map_step(center, corners[index], 1 / (float)count);
    }
    for (int index = 0; index < count; index++) {
        reach.x = fmaxf(reach.x, fabsf(corners[index].x - center.x) + 0.5F);
        reach.y = fmaxf(reach.y, fabsf(corners[index].y - center.y) + 0.5F);
    }
    map_point normals[MOST_CORNERS];
    find_inward_normals(corners, count, center, normals);
    const map_box box = map_box_around(&canvas->window, center, reach);
    for (int y = box.top; y < box.bottom; y++) {
        for (int x = box.left; x < box.right; x++) {
            float covered = 1;
            for (int index = 0; index < count; index++) {
                const map_point normal = normals[index];
                if (normal.x != 0 || normal.y != 0) {
                    const map_point offset = {(float)x + 0.5F - corners[index].x, (float)y + 0.5F - corners[index].y};
                    covered *= coverage(normal.x * offset.x + normal.y * offset.y);
                }
            }
            blend(canvas, x, y, color, opacity * covered);
        }
    }
}

void map_draw_ball(map_canvas* canvas, map_point center, float radius, map_color color, float roughness) {
    const float reach = radius * (1 + roughness / 4) + 0.5F;
    const map_box box = map_box_around(&canvas->window, center, (map_point){reach, reach});
    for (int y = box.top; y < box.bottom; y++) {
        for (int x = box.left; x < box.right; x++) {
            const float across = ((float)x + 0.5F - center.x) / radius;
            const float down = ((float)y + 0.5F - center.y) / radius;
            const float bump = roughness > 0 ? roughness * map_noise(2.3F * across, 2.3F * down, center.x) : 0;
            const float distance = sqrtf(across * across + down * down) - bump / 5;
            const float up = sqrtf(map_clamp(1 - distance * distance, 0, 1));
            const float light = 0.62F + 0.42F * up - 0.3F * (across + down) + bump / 5;
            blend(canvas, x, y, map_shade(color, light), coverage((1 - distance) * radius));
        }
    }
}

void map_draw_text(map_canvas* canvas, map_point corner, int scale, const char* text, map_color color) {
    char copy[LONGEST_TEXT];
    snprintf(copy, sizeof copy, "%s", text);
    text_vertex quads[LONGEST_TEXT * QUADS_PER_LETTER][4];
    const int count = stb_easy_font_print(0, 0, copy, NULL, quads, sizeof quads);
    const float size = (float)scale;
    for (int index = 0; index < count; index++) {
        const float left = roundf(corner.x) + quads[index][0].x * size;
        const float top = roundf(corner.y) + quads[index][0].y * size;
        const float right = roundf(corner.x) + quads[index][2].x * size;
        const float bottom = roundf(corner.y) + quads[index][2].y * size;
        map_draw_polygon(canvas, (map_point[]){{left, top}, {right, top}, {right, bottom}, {left, bottom}}, 4, color,
                         1);
    }
}

float map_text_width(const char* text, int scale) {
    char copy[LONGEST_TEXT];
    snprintf(copy, sizeof copy, "%s", text);
    return (float)(stb_easy_font_width(copy) * scale);
}

static uint8_t to_byte(float value) {
    return (uint8_t)(map_clamp(value, 0, 1) * 255 + 0.5F);
}

void map_canvas_to_bytes(const map_canvas* canvas, uint8_t* bytes) {
    const int count = canvas->window.width * canvas->window.height;
    for (int index = 0; index < count; index++) {
        bytes[4 * index] = to_byte(canvas->pixels[index].red);
        bytes[4 * index + 1] = to_byte(canvas->pixels[index].green);
        bytes[4 * index + 2] = to_byte(canvas->pixels[index].blue);
        bytes[4 * index + 3] = 255;
    }
}
