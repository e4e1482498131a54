#include "space/query/ray.h"

#include "space/objects/solid.h"
#include "space/query/trace.h"

typedef struct ray {
    tw__trace trace;
    tw_id ignored;
    bool takes_any_hit;
} ray;

static bool is_done(const ray* job) {
    return job->takes_any_hit && job->trace.hit.kind != TW_HIT_NONE;
}

static bool trace_solid(void* user, const tw__solid* solid) {
    ray* job = user;
    tw__trace* trace = &job->trace;
    const double fraction = tw__solid_entry(solid, trace->from, trace->way);
    if (fraction > 0 && solid->owner != job->ignored && tw__trace_improves(trace, fraction, solid->owner)) {
        double position[3];
        tw__vec3 normal;
        tw__trace_position(trace, fraction, position);
        tw__solid_distance(solid, position, &normal);
        tw__trace_keep(trace, fraction, solid->kind, 0, solid->owner, normal);
    }
    return is_done(job);
}

static void cast(ray* job) {
    tw__trace* trace = &job->trace;
    if (tw__has_ground(trace->world)) {
        tw__trace_walls(trace);
        if (!is_done(job)) {
            tw__trace_surfaces(trace);
        }
    }
    if (!is_done(job) && tw__has_solids(trace->world)) {
        double end[3];
        tw__trace_position(trace, trace->reach, end);
        tw__solids_search_along(trace->world, trace->from, end, 0, trace->mask, trace_solid, job);
    }
}

bool tw__ray_is_blocked(const tw_world* world, const double from[3], const double to[3], uint32_t mask, tw_id ignored) {
    ray job = {tw__trace_between(world, from, to, mask), ignored, true};
    cast(&job);
    return is_done(&job);
}

bool tw__ray_cast(const tw_world* world, const double from[3], const double to[3], uint32_t mask, tw_id ignored,
                  tw_ray_hit* out_hit) {
    ray job = {tw__trace_between(world, from, to, mask), ignored, false};
    cast(&job);
    return tw__trace_finish(&job.trace, to, out_hit);
}

bool tw__trace_finish(const tw__trace* trace, const double to[3], tw_ray_hit* out_hit) {
    double length_squared = 0;
    *out_hit = trace->hit;
    for (int axis = 0; axis < 3; axis++) {
        out_hit->position[axis] = trace->hit.kind == TW_HIT_NONE ? to[axis] : tw__trace_at(trace, axis, trace->reach);
        length_squared += trace->way[axis] * trace->way[axis];
    }
    out_hit->distance = (float)(sqrt(length_squared) * trace->reach);
    return trace->hit.kind != TW_HIT_NONE;
}
