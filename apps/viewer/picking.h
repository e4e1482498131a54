/* Finds what lies under the pointer, and moves it. */
#ifndef VIEWER_PICKING_H
#define VIEWER_PICKING_H

#include "camera.h"

/* Something that can be dragged. A lone hunter, such as a shark that is a flock of one, counts too. */
typedef struct handle {
    const char* table; /* null for nothing */
    tw_id id;
    double position[3];
} handle;

/* Where a ray from the eye meets the terrain, or the floor of a layer above 0, within the world's edges. */
bool pick_ground(const tw_world* world, const camera* lens, vec3s ray, uint32_t layer, double* out_point);

/* The agent nearest to a ray, or with `any_kind` also threats, attractors, obstacles and hunters. */
handle pick_handle(const tw_world* world, const camera* lens, vec3s ray, bool any_kind);

/* Puts it at a position, along with the obstacle, threat and attractor that share its name. */
tw_result move_handle(tw_world* world, handle* held, const double* position);

#endif
