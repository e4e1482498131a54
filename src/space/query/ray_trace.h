/* What the parts of the tracer share. A point of a ray is named by its fraction of the way, from 0 to 1. */
#ifndef TW_SPACE_QUERY_RAY_TRACE_H
#define TW_SPACE_QUERY_RAY_TRACE_H

#include "space/query/ray.h"

typedef struct tw__trace {
    const tw_world* world;
    double from[3];
    double way[3]; /* from its start to its end */
    uint32_t mask;
    double reach;   /* the fraction of the nearest hit so far, or 1 */
    tw_ray_hit hit; /* its kind, object, layer and normal */
} tw__trace;

static inline double tw__trace_at(const tw__trace* trace, int axis, double fraction) {
    return trace->from[axis] + trace->way[axis] * fraction;
}

/* Each looks for a hit that is nearer than `reach`, and keeps it. */
void tw__trace_walls(tw__trace* trace);
void tw__trace_surfaces(tw__trace* trace);
void tw__trace_obstacles(tw__trace* trace, const tw__obstacle_grid* grid);

/* Narrows a span to where `start + way * fraction` lies from `low` to `high`. False if nothing is left. */
static inline bool tw__clip_span(double start, double way, double low, double high, double span[2]) {
    if (fabs(way) < 1e-12) {
        return start >= low && start <= high && span[0] <= span[1];
    }
    const double at_low = (low - start) / way;
    const double at_high = (high - start) / way;
    span[0] = tw__max(span[0], tw__min(at_low, at_high));
    span[1] = tw__min(span[1], tw__max(at_low, at_high));
    return span[0] <= span[1];
}

#endif
