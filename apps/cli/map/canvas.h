/* A picture of a part of the world from above, and smooth shapes to draw on it. x runs to the right and z down. */
#ifndef TW_CLI_MAP_CANVAS_H
#define TW_CLI_MAP_CANVAS_H

#include <stdbool.h>
#include <stdint.h>

/* sRGB from 0 to 1. Light may add up past 1. */
typedef struct map_color {
    float red, green, blue;
} map_color;

/* Pixels from the top left corner. */
typedef struct map_point {
    float x, y;
} map_point;

/* Pixels from (left, top) up to but not including (right, bottom). */
typedef struct map_box {
    int left, top, right, bottom;
} map_box;

/* The part of the world in the picture. */
typedef struct map_window {
    double corner[2]; /* m, x and z of the top left corner */
    double pixel;     /* m along a pixel's side */
    int width;
    int height;
} map_window;

typedef struct map_canvas {
    map_window window;
    map_color* pixels;
} map_canvas;

/* NaN gives `low`. */
static inline float map_clamp(float value, float low, float high) {
    const float raised = value > low ? value : low;
    return raised < high ? raised : high;
}

/* Rises smoothly from 0 at `low` to 1 at `high`. */
static inline float map_ease(float value, float low, float high) {
    const float share = map_clamp((value - low) / (high - low), 0, 1);
    return share * share * (3 - 2 * share);
}

static inline map_color map_mix(map_color from, map_color to, float share) {
    return (map_color){from.red + (to.red - from.red) * share, from.green + (to.green - from.green) * share,
                       from.blue + (to.blue - from.blue) * share};
}

static inline map_color map_shade(map_color color, float factor) {
    return (map_color){color.red * factor, color.green * factor, color.blue * factor};
}

static inline map_color map_color_of(const float rgb[3]) {
    return (map_color){rgb[0], rgb[1], rgb[2]};
}

static inline map_point map_place(const map_window* window, double x, double z) {
    return (map_point){(float)((x - window->corner[0]) / window->pixel),
                       (float)((z - window->corner[1]) / window->pixel)};
}

/* A length in pixels, but no less than `least`, so that small things still show. */
static inline float map_length(const map_window* window, float meters, float least) {
    return map_clamp(meters / (float)window->pixel, least, 1e7F);
}

static inline map_point map_step(map_point from, map_point direction, float length) {
    return (map_point){from.x + direction.x * length, from.y + direction.y * length};
}

/* The pixels of the picture within `reach` of a point, along each axis. */
map_box map_box_around(const map_window* window, map_point center, map_point reach);

/* Smooth noise from about -1 to 1, with features 1 apart. */
float map_noise(float x, float y, float time);

void map_draw_disc(map_canvas* canvas, map_point center, float radius, map_color color, float opacity);

/* A line with round ends, `radius` to either side. */
void map_draw_line(map_canvas* canvas, map_point from, map_point to, float radius, map_color color, float opacity);

/* A convex polygon of at most 8 corners, in either order. */
void map_draw_polygon(map_canvas* canvas, const map_point* corners, int count, map_color color, float opacity);

/* A disc shaded as a ball under the map's sun, with a ragged edge and mottled as leaves if `roughness` is above 0. */
void map_draw_ball(map_canvas* canvas, map_point center, float radius, map_color color, float roughness);

/* ASCII text from its top left corner, 7 times `scale` pixels tall. */
void map_draw_text(map_canvas* canvas, map_point corner, int scale, const char* text, map_color color);
float map_text_width(const char* text, int scale);

/* Four bytes a pixel, as the image files take them. */
void map_canvas_to_bytes(const map_canvas* canvas, uint8_t* bytes);

#endif
