/* The picture that `run --map` draws from above: a PNG of the last step, or an animated GIF of the whole run. */
#ifndef TW_CLI_MAP_MAP_H
#define TW_CLI_MAP_MAP_H

#include "files/io/file.h"

#include <tinderwild/tinderwild.h>

#include <stdbool.h>

enum { MAP_LEAST_SIZE = 160, MAP_MOST_SIZE = 4096 };

/* m that a region may lie from the origin, and the least that it may span. */
#define MAP_REACH 1e5
#define MAP_LEAST_REGION 0.01

typedef struct map_options {
    const char* path;    /* ends in .png or .gif, in any letter case */
    uint64_t step_count; /* the steps that the run will take, which spaces a GIF's frames */
    uint32_t size;       /* pixels along the longer side, MAP_LEAST_SIZE to MAP_MOST_SIZE; 0 picks it */
    bool has_region;     /* or else the map frames whatever happens */
    double region[4];    /* m: least x, least z, greatest x, greatest z */
} map_options;

typedef struct map_recorder map_recorder;

/* Whether a path has an ending that we can write, so that bad usage is refused before the run. */
bool map_path_is_known(const char* path);

/* Starts a map before the first step, and changes nothing in the world, which must outlive it. To frame a GIF it may
 * run a copy of the world ahead. On failure it is null, with a message. */
map_recorder* map_begin(tw_world* world, const map_options* options, tw_error* error);

/* Call it after each step. It only reads the world, and does nothing between frames. */
bool map_after_step(map_recorder* map, tw_error* error);

/* Draws the last frame, and adds the file to a batch. With a null batch it puts the file in place at once. */
bool map_finish(map_recorder* map, tw__batch* batch, tw_error* error);

/* Null is ignored. */
void map_destroy(map_recorder* map);

#endif
