/* Burnable objects and obstacles. */
#ifndef VIEWER_THINGS_H
#define VIEWER_THINGS_H

#include "stage/land.h"

/* Draw the burnables first, since they hide some obstacles. */
void draw_burnables(const land* ground, uint32_t top_layer, frame* picture);
void draw_obstacles(const land* ground, frame* picture);

#endif
