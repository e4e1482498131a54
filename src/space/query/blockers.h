/* The cells and the solids that are in a body's way, each as a convex shape. */
#ifndef TW_SPACE_QUERY_BLOCKERS_H
#define TW_SPACE_QUERY_BLOCKERS_H

#include "space/objects/solid.h"
#include "space/query/body.h"

/* m. A body keeps its radius to within this, so that one that slides along a wall does not catch on the next cell. */
#define TW__SKIN 2e-3

typedef struct tw__blocker {
    const tw__solid* solid; /* or else it is a cell, and fills the box */
    double least[3];
    double most[3];
    tw_id object;
    uint32_t kind; /* TW_HIT_* */
    uint32_t layer;
} tw__blocker;

static inline double tw__body_radius(const tw__body* body) {
    return tw__max((double)body->radius, 5 * TW__SKIN);
}

/* The height of a body at a position. One on land stands on its layer, unless the world has no ground. */
static inline double tw__body_height(const tw_world* world, const tw__body* body, const double position[3]) {
    const bool is_grounded = body->medium == TW_MEDIUM_LAND && tw__has_ground(world);
    return is_grounded ? (double)tw__surface_at(world, body->layer, position[0], position[2]) : position[1];
}

/* Visits the cells and the solids, as `kinds` says, that may stop a body whose position stays in a box, until `visit`
 * is true. Returns whether it was. A null one always is. On land the box's heights are those of the feet. */
typedef bool tw__blocker_fn(void* user, const tw__blocker* blocker);
bool tw__blockers_search(const tw_world* world, const tw__body* body, const double least[3], const double most[3],
                         uint32_t kinds, tw__blocker_fn* visit, void* user);

/* m from a body's center, or on land its upright axis, to a blocker: 0 or less inside. `out_normal` leads away. */
double tw__blocker_distance(const tw__blocker* blocker, const tw__body* body, const double position[3],
                            tw__vec3* out_normal);

/* Two rectangles that hold all the cells that may stop a body whose position stays in a box. There must be ground. */
void tw__bounds_of_blockers(const tw_world* world, const tw__body* body, const double least[3], const double most[3],
                            tw__cell_rect out_parts[2]);

#endif
