/* Where the members of one flock may be. Points are about the flock's origin. */
#ifndef TW_FLOCK_STEERING_HABITAT_H
#define TW_FLOCK_STEERING_HABITAT_H

#include "flock/state.h"

typedef struct tw__habitat {
    const tw_world* world;
    const tw__flock* flock;
    tw__flock_box bounds; /* its own, cut by the water's surface, by flat ground, and for a herd by the ground's edge */
    float water;          /* the height of the surface, or far below everything */
    float highest;        /* no terrain that it can meet is higher */
    bool has_hills;       /* terrain that the bounds do not already stand for */
    bool has_barriers;    /* false if there is no cell to look at */
    uint64_t barriers[4]; /* a bit for each material code that stops it: walls, and for a herd water */
} tw__habitat;

tw__habitat tw__habitat_of(const tw_world* world, const tw__flock* flock);

/* The same for members that stay within `margin` of a box, which often leaves no hills or barriers to look at. */
tw__habitat tw__habitat_near(const tw__habitat* habitat, const tw__flock_box* box, float margin);

/* The rectangle of x and z in the world that holds a box and a margin around it. */
void tw__flock_rectangle(const tw__flock* flock, const tw__flock_box* box, float margin, double least[2],
                         double most[2]);

/* The height of the terrain under a point, and its rise over run. Without ground it is that of y = 0. */
float tw__ground_under(const tw__habitat* habitat, tw__vec3 point, tw__vec2* out_slope);

/* False only if no barrier is within a distance of a point, along x and z. It looks at whole tiles. */
bool tw__may_meet_barriers(const tw__habitat* habitat, tw__vec3 point, float distance);

/* Whether the cell under a point stops a member there. Water counts only if `counts_water`. */
bool tw__is_barrier(const tw__habitat* habitat, tw__vec3 point, bool counts_water);

/* Whether terrain of this height and slope is no place to go: too high to pass over, or for a herd wet or steep. */
bool tw__is_off_limits(const tw__habitat* habitat, float ground, tw__vec2 slope);

/* Whether a member could appear at a point, or for a herd under it. It does not look at obstacles. */
bool tw__is_good_place(const tw__habitat* habitat, tw__vec3 point);

#endif
