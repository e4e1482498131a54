/* Decides when to draw a frame, stacks its layers, and hands it to the file. */
#include "map/map.h"

#include "common/words.h"
#include "image_file.h"
#include "map/framing.h"
#include "map/layers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PNG_SIZE = 1024, GIF_SIZE = 640, WIDE_GIF_SIZE = 720 };

/* A GIF plays in real time if that takes no more than MOST_FRAMES, and faster if not. Times are in 1/100 s. */
enum { MOST_FRAMES = 120, FRAME_TIME = 10, LAST_FRAME_TIME = 150 };

struct map_recorder {
    const tw_world* world;
    map_options options;
    char* path;
    uint64_t steps_per_frame;
    uint64_t steps_since_frame;
    uint32_t frame_time;
    uint32_t frame_count;
    gif_file* gif; /* null for a PNG */
    map_canvas canvas;
    uint8_t* bytes; /* the latest frame; a GIF gets it once it is known whether it is the last */
    map_land* land;
    map_fire* fire;
};

bool map_path_is_known(const char* path) {
    return path && (tw__has_suffix(path, ".png") || tw__has_suffix(path, ".gif"));
}

static bool fail(tw_error* error, const char* message) {
    snprintf(error->message, sizeof error->message, "map: %s", message);
    return false;
}

static bool out_of_memory(tw_error* error) {
    return fail(error, "out of memory");
}

static bool check_options(const map_options* options, tw_error* error) {
    if (!map_path_is_known(options->path)) {
        return fail(error, "the file's name must end in .png or .gif");
    }
    if (options->size != 0 && (options->size < MAP_LEAST_SIZE || options->size > MAP_MOST_SIZE)) {
        return fail(error, "the size must be from 160 to 4096 pixels");
    }
    for (int axis = 0; options->has_region && axis < 2; axis++) {
        const double least = options->region[axis];
        const double most = options->region[axis + 2];
        if (!(least >= -MAP_REACH && most <= MAP_REACH && most - least >= MAP_LEAST_REGION)) {
            return fail(error, "the region must run from its least x and z to its greatest, within 100,000 m");
        }
    }
    return true;
}

/* Frames the picture, from the steps still to come, and makes room for it. */
static bool prepare(map_recorder* map, tw_world* world_to_scout, uint32_t usual_size) {
    const int size = (int)(map->options.size ? map->options.size : usual_size);
    map_window* window = &map->canvas.window;
    if (map->options.has_region) {
        *window = map_frame_region(map->options.region, size);
    } else if (!(world_to_scout ? map_frame_run(world_to_scout, map->options.step_count, size, window)
                                : map_frame_now(map->world, size, window))) {
        return false;
    }
    if (!map->options.size && usual_size == GIF_SIZE && 2 * window->width >= 3 * window->height) {
        *window = map_resize(window, WIDE_GIF_SIZE);
    }
    const size_t count = (size_t)window->width * (size_t)window->height;
    map->canvas.pixels = calloc(count, sizeof(map_color));
    map->bytes = calloc(count, 4);
    map->land = map_land_create(window);
    map->fire = map_fire_create(map->world, window);
    return map->canvas.pixels && map->bytes && map->land && map->fire;
}

static bool draw_layers(map_recorder* map) {
    const tw_world* world = map->world;
    map_canvas* canvas = &map->canvas;
    /* Flames flicker and smoke billows by the frame, so that they look the same at any speed. */
    const float beat = (float)map->frame_count;
    if (!map_draw_land(canvas, world, map->land) || !map_fire_update(map->fire)) {
        return false;
    }
    map_draw_burnt_ground(canvas, map->fire, map_land_light(map->land));
    if (!map_draw_obstacles(canvas, world) || !map_draw_burnables(canvas, world) ||
        !map_draw_gases(canvas, world, 0.02F * beat + 0.5F)) {
        return false;
    }
    map_draw_flames(canvas, map->fire, 0.35F * beat + 0.5F);
    if (!map_draw_loose_flames(canvas, world, 0.35F * beat + 0.5F) || !map_draw_flocks(canvas, world) ||
        !map_draw_agents(canvas, world)) {
        return false;
    }
    tw_world_stats stats;
    tw_world_get_stats(world, &stats, sizeof stats);
    map_draw_legend(canvas, world, stats.time);
    return true;
}

static bool draw_frame(map_recorder* map) {
    if ((map->frame_count > 0 && !gif_file_add(map->gif, map->bytes, map->frame_time)) || !draw_layers(map)) {
        return false;
    }
    map_canvas_to_bytes(&map->canvas, map->bytes);
    map->frame_count++;
    map->steps_since_frame = 0;
    return true;
}

static bool begin_gif(map_recorder* map, tw_world* world) {
    tw_world_def def;
    tw_world_get_def(world, &def, sizeof def);
    const uint64_t in_real_time = (def.step_rate * FRAME_TIME + 99) / 100;
    const uint64_t to_fit = map->options.step_count / MOST_FRAMES + (map->options.step_count % MOST_FRAMES != 0);
    map->steps_per_frame = to_fit > in_real_time ? to_fit : in_real_time;
    map->frame_time =
        to_fit > in_real_time ? FRAME_TIME : (uint32_t)lround(100.0 * (double)in_real_time / def.step_rate);
    if (!prepare(map, world, GIF_SIZE)) {
        return false;
    }
    map->gif = gif_file_create((uint32_t)map->canvas.window.width, (uint32_t)map->canvas.window.height);
    return map->gif && draw_frame(map);
}

map_recorder* map_begin(tw_world* world, const map_options* options, tw_error* error) {
    if (!check_options(options, error)) {
        return NULL;
    }
    const size_t path_size = strlen(options->path) + 1;
    map_recorder* map = calloc(1, sizeof *map);
    if (map) {
        map->world = world;
        map->options = *options;
        map->path = malloc(path_size);
    }
    if (!map || !map->path || (tw__has_suffix(options->path, ".gif") && !begin_gif(map, world))) {
        map_destroy(map);
        out_of_memory(error);
        return NULL;
    }
    memcpy(map->path, options->path, path_size);
    return map;
}

bool map_after_step(map_recorder* map, tw_error* error) {
    map->steps_since_frame++;
    return !map->gif || map->steps_since_frame < map->steps_per_frame || draw_frame(map) || out_of_memory(error);
}

bool map_finish(map_recorder* map, tw__batch* batch, tw_error* error) {
    if (!map->gif) {
        if (!prepare(map, NULL, PNG_SIZE) || !draw_frame(map)) {
            return out_of_memory(error);
        }
        const map_window* window = &map->canvas.window;
        return png_file_save_small(batch, map->path, (uint32_t)window->width, (uint32_t)window->height, map->bytes,
                                   error);
    }
    if ((map->steps_since_frame > 0 && !draw_frame(map)) || !gif_file_add(map->gif, map->bytes, LAST_FRAME_TIME)) {
        return out_of_memory(error);
    }
    return gif_file_save(map->gif, batch, map->path, error);
}

void map_destroy(map_recorder* map) {
    if (!map) {
        return;
    }
    gif_file_destroy(map->gif);
    map_land_destroy(map->land);
    map_fire_destroy(map->fire);
    free(map->canvas.pixels);
    free(map->bytes);
    free(map->path);
    free(map);
}
