/* OBSOLETE: for the flocks, until they ask solid.h. */
#ifndef TW_SPACE_OBJECTS_OBSTACLE_H
#define TW_SPACE_OBJECTS_OBSTACLE_H

#include "space/objects/solid.h"

static inline void tw__obstacle_axes(const tw_obstacle_def* obstacle, tw__vec3 axes[3]) {
    const tw__solid box = tw__box_solid(obstacle->position, (tw__vec3){0, 0, 0}, obstacle->rotation);
    memcpy(axes, box.axes, sizeof box.axes);
}

static inline float tw__obstacle_reach(const tw_obstacle_def* obstacle) {
    const tw__solid solid = tw__obstacle_solid(obstacle, 0);
    return tw__solid_reach(&solid);
}

static inline float tw__obstacle_distance(const tw_obstacle_def* obstacle, const double point[3], tw__vec3* normal) {
    const tw__solid solid = tw__obstacle_solid(obstacle, 0);
    return (float)tw__solid_distance(&solid, point, normal);
}

#endif
