/* Seeing what the simulation thinks: lines and colors to draw over a game, and counters for a profiler. The time of
 * each phase comes from tw_world_read_profile. */
#ifndef TINDERWILD_DEBUG_H
#define TINDERWILD_DEBUG_H

#include "ground.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What lines show. */
enum {
    TW_DEBUG_HEAT = 1,        /* a post on each warm cell, as tall and as bright as its heat */
    TW_DEBUG_STATES = 2,      /* a square on each cell that is not idle, in the color of its state */
    TW_DEBUG_CELLS = 4,       /* the grid around the origin, with columns and rows written on it */
    TW_DEBUG_WIND = 8,        /* arrows as long as the air moves in a second */
    TW_DEBUG_BOUNDS = 16,     /* the ground's edge, and each flock's bounds and tight box */
    TW_DEBUG_ROUTES = 32,     /* each flock's routes and home */
    TW_DEBUG_NEIGHBORS = 64,  /* the neighbor radius around a few members of each flock */
    TW_DEBUG_SIGHT = 128,     /* from each agent to its target: green if visible, red if hidden, gray if not known */
    TW_DEBUG_OBSTACLES = 256, /* their outlines */
    TW_DEBUG_ALL = 511
};

/* Table "debug": which lines to give, and where. */
typedef struct tw_debug_def {
    uint32_t struct_size;
    uint32_t shows;   /* TW_DEBUG_* bits, default all */
    double origin[3]; /* m, what the lines are measured from, such as the place that the camera looks at */
    float radius;     /* m around the origin, along x and z, in which to show things; up to 100,000, default 50 */
    uint32_t layer;   /* whose cells to show, default 0 */
} tw_debug_def;

/* One line to draw. */
typedef struct tw_debug_line {
    float from[3];    /* m from the origin */
    float to[3];      /* likewise */
    uint8_t color[4]; /* sRGB and alpha */
} tw_debug_line;

/* What colors show. Cells with nothing to show have an alpha of 0. */
enum {
    TW_DEBUG_COLOR_HEAT,   /* from blue through red to yellow at the ignition threshold */
    TW_DEBUG_COLOR_STATES, /* burning is orange, cooling is blue and burnt is gray */
    TW_DEBUG_COLOR_CELLS   /* a checcurboard of cells, tinted by tile */
};

/* A number for a profiler to plot. */
typedef struct tw_debug_counter {
    char name[24]; /* such as "fire.burning" */
    uint64_t value;
} tw_debug_counter;

/* Fills a definition with its defaults. */
TW_API tw_result tw_debug_def_init(tw_debug_def* def, uint32_t size);

/* Lists lines. They are worked out in each call, so pass one large buffer and not many small ones. */
TW_API tw_result tw_debug_read_lines(const tw_world* world, const tw_debug_def* def, uint32_t first, uint32_t capacity,
                                     tw_debug_line* lines, uint32_t line_size, uint32_t* out_count);

/* Copies out four bytes a cell, sRGB and alpha, for a TW_DEBUG_COLOR_*. `row_stride` is in bytes. */
TW_API tw_result tw_debug_read_colors(const tw_world* world, uint32_t coloring, const tw_cell_block* block,
                                      uint8_t* colors, uint32_t row_stride);

/* Lists the counters of every system. Their names and order are the same in every world. */
TW_API tw_result tw_debug_read_counters(const tw_world* world, uint32_t first, uint32_t capacity,
                                        tw_debug_counter* counters, uint32_t counter_size, uint32_t* out_count);

#ifdef __cplusplus
}
#endif
#endif
