/* Obstacles as geometry. */
#ifndef TW_SPACE_OBJECTS_OBSTACLE_H
#define TW_SPACE_OBJECTS_OBSTACLE_H

#include "space/space.h"

extern const tw__call_type tw__obstacle_move_call;

/* The obstacle's own x, y and z axes in the world, each of length 1. */
void tw__obstacle_axes(const tw_obstacle_def* obstacle, tw__vec3 axes[3]);

/* m, the radius of a sphere about its position that holds it. */
float tw__obstacle_reach(const tw_obstacle_def* obstacle);

/* m from a point to the surface, below 0 inside. `out_normal` points out of the obstacle. */
float tw__obstacle_distance(const tw_obstacle_def* obstacle, const double point[3], tw__vec3* out_normal);

void tw__obstacles_step(tw_world* world);

#endif
