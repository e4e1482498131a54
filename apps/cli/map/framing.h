/* Chooses the part of the world that a map shows. `size` is the pixels along its longer side. A function that returns
 * false ran out of memory. */
#ifndef TW_CLI_MAP_FRAMING_H
#define TW_CLI_MAP_FRAMING_H

#include "map/canvas.h"

#include <tinderwild/tinderwild.h>

/* Least x and z, then greatest. A very thin region is widened. */
map_window map_frame_region(const double region[4], int size);

/* The same part of the world at another size. */
map_window map_resize(const map_window* window, int size);

/* Around the fire, the burnt ground, the flocks and the agents, or the whole ground if they take up much of it. */
bool map_frame_now(const tw_world* world, int size, map_window* out_window);

/* The same for all that the next steps will bring. The world is deterministic, so a copy of it can run ahead and see;
 * it stops once the answer is the whole ground. */
bool map_frame_run(tw_world* world, uint64_t step_count, int size, map_window* out_window);

#endif
