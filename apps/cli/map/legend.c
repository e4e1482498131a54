#include "map/layers.h"

#include <math.h>
#include <stdio.h>

static const map_color ink = {0.97F, 0.96F, 0.92F};
static const map_color plate = {0.06F, 0.07F, 0.09F};

enum { LETTER_HEIGHT = 7 };

/* The legend grows with the picture in whole steps, which keeps its letters sharp. */
static int scale_of(const map_window* window) {
    const int shorter = window->width < window->height ? window->width : window->height;
    const int longer = window->width + window->height - shorter;
    return shorter < 200 ? 1 : 1 + (longer + 100) / 700;
}

/* A dark strip with round ends, behind something `width` long that is centered on `start.y`. */
static void draw_plate(map_canvas* canvas, map_point start, float width, float unit) {
    map_draw_line(canvas, (map_point){start.x + 2 * unit, start.y}, (map_point){start.x + width - 2 * unit, start.y},
                  7 * unit, plate, 0.78F);
}

static void draw_label(map_canvas* canvas, map_point start, int scale, const char* text) {
    map_draw_text(canvas, (map_point){start.x, start.y - LETTER_HEIGHT * (float)scale / 2}, scale, text, ink);
}

static void draw_clock(map_canvas* canvas, double time, int scale) {
    const long long tenths = llround(time * 10);
    char text[40];
    if (tenths < 36000) {
        snprintf(text, sizeof text, "%lld:%02lld.%lld", tenths / 600, tenths / 10 % 60, tenths % 10);
    } else {
        snprintf(text, sizeof text, "%lld:%02lld:%02lld", tenths / 36000, tenths / 600 % 60, tenths / 10 % 60);
    }
    const float unit = (float)scale;
    const map_point start = {10 * unit, 12 * unit};
    /* The plate keeps its width while the digits change theirs. */
    const char* widest = tenths < 6000 ? "0:00.0" : tenths < 36000 ? "00:00.0" : "000:00:00";
    draw_plate(canvas, start, map_text_width(widest, scale), unit);
    draw_label(canvas, start, scale, text);
}

static void draw_arrow(map_canvas* canvas, map_point center, map_point direction, float unit) {
    const map_point side = {-direction.y, direction.x};
    const map_point neck = map_step(center, direction, 1.5F * unit);
    const map_point head[] = {map_step(center, direction, 8.5F * unit), map_step(neck, side, 4 * unit),
                              map_step(neck, side, -4 * unit)};
    map_draw_line(canvas, map_step(center, direction, -7 * unit), neck, unit, ink, 1);
    map_draw_polygon(canvas, head, 3, ink, 1);
}

/* The wind in the middle of the picture, gusts included. */
static void draw_wind(map_canvas* canvas, const tw_world* world, int scale) {
    const map_window* window = &canvas->window;
    float wind[2] = {0, 0};
    tw_wind_get_velocity(world, window->corner[0] + window->pixel * window->width / 2,
                         window->corner[1] + window->pixel * window->height / 2, wind);
    const float speed = hypotf(wind[0], wind[1]);
    const bool is_calm = speed < 0.05F;
    char text[24];
    snprintf(text, sizeof text, speed < 9.95F ? "%.1f m/s" : "%.0f m/s", (double)speed);
    const float unit = (float)scale;
    const float width = map_text_width(is_calm ? "no wind" : "0.0 m/s", scale);
    const map_point dial = {(float)window->width - 16 * unit, 16 * unit};
    const map_point start = {(float)window->width - (is_calm ? 10 : 35) * unit - width, (is_calm ? 12 : 16) * unit};
    draw_plate(canvas, start, width, unit);
    draw_label(canvas, start, scale, is_calm ? "no wind" : text);
    if (!is_calm) {
        map_draw_disc(canvas, dial, 11.5F * unit, plate, 0.78F);
        draw_arrow(canvas, dial, (map_point){wind[0] / speed, wind[1] / speed}, unit);
    }
}

double map_round_length(const map_window* window) {
    const double most = window->pixel * window->width / 4;
    const double decade = pow(10, floor(log10(most)));
    return decade * (most >= 5 * decade ? 5 : most >= 2 * decade ? 2 : 1);
}

static void draw_block(map_canvas* canvas, float left, float top, float right, float bottom) {
    map_draw_polygon(canvas, (map_point[]){{left, top}, {right, top}, {right, bottom}, {left, bottom}}, 4, ink, 1);
}

static void draw_scale_bar(map_canvas* canvas, int scale) {
    const double meters = map_round_length(&canvas->window);
    char text[24];
    snprintf(text, sizeof text, meters < 1000 ? "%g m" : "%g km", meters < 1000 ? meters : meters / 1000);
    const float unit = (float)scale;
    const float length = roundf((float)(meters / canvas->window.pixel));
    const map_point start = {10 * unit, (float)canvas->window.height - 12 * unit};
    const float end = start.x + length;
    draw_plate(canvas, start, length + 4 * unit + map_text_width(text, scale), unit);
    draw_block(canvas, start.x, start.y + 2 * unit, end, start.y + 3 * unit);
    draw_block(canvas, start.x, start.y - 2 * unit, start.x + unit, start.y + 2 * unit);
    draw_block(canvas, end - unit, start.y - 2 * unit, end, start.y + 2 * unit);
    draw_label(canvas, (map_point){end + 4 * unit, start.y}, scale, text);
}

void map_draw_legend(map_canvas* canvas, const tw_world* world, double time) {
    const int scale = scale_of(&canvas->window);
    draw_clock(canvas, time, scale);
    draw_wind(canvas, world, scale);
    draw_scale_bar(canvas, scale);
}
