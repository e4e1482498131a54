/* What rays and sweeps share. A point of the way is named by its fraction, from 0 to 1. */
#ifndef TW_SPACE_QUERY_TRACE_H
#define TW_SPACE_QUERY_TRACE_H

#include "space/space.h"

typedef struct tw__trace {
    const tw_world* world;
    double from[3];
    double way[3]; /* from its start to its end */
    uint32_t mask;
    double reach;   /* the fraction of the nearest hit so far, or 1 */
    tw_ray_hit hit; /* its kind, object, layer and normal */
} tw__trace;

static inline tw__trace tw__trace_between(const tw_world* world, const double from[3], const double to[3],
                                          uint32_t mask) {
    return (tw__trace){.world = world,
                       .from = {from[0], from[1], from[2]},
                       .way = {to[0] - from[0], to[1] - from[1], to[2] - from[2]},
                       .mask = mask,
                       .reach = 1};
}

static inline double tw__trace_at(const tw__trace* trace, int axis, double fraction) {
    return trace->from[axis] + trace->way[axis] * fraction;
}

static inline void tw__trace_position(const tw__trace* trace, double fraction, double out_position[3]) {
    for (int axis = 0; axis < 3; axis++) {
        out_position[axis] = tw__trace_at(trace, axis, fraction);
    }
}

/* Ties go to the least object, since the order of solids must not matter. */
static inline bool tw__trace_improves(const tw__trace* trace, double fraction, tw_id object) {
    return fraction < trace->reach || (fraction == trace->reach && object < trace->hit.object);
}

static inline void tw__trace_keep(tw__trace* trace, double fraction, uint32_t kind, uint32_t layer, tw_id object,
                                  tw__vec3 normal) {
    trace->reach = fraction;
    trace->hit = (tw_ray_hit){.kind = kind, .layer = layer, .object = object, .normal = {normal.x, normal.y, normal.z}};
}

/* Each looks for a hit that is nearer than `reach`, and keeps it. The surfaces are the terrain and the solid floors. */
void tw__trace_walls(tw__trace* trace);
void tw__trace_surfaces(tw__trace* trace);

/* Fills the whole hit, and returns whether there is one. */
bool tw__trace_finish(const tw__trace* trace, const double to[3], tw_ray_hit* out_hit);

#endif
