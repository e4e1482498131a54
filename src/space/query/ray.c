#include "base/params/output.h"
#include "space/query/ray_trace.h"

static tw__trace trace_ray(const tw_world* world, const tw__obstacle_grid* grid, const double from[3],
                           const double to[3], uint32_t mask, bool takes_any_hit) {
    tw__trace trace = {.world = world, .mask = mask, .reach = 1};
    for (int axis = 0; axis < 3; axis++) {
        trace.from[axis] = from[axis];
        trace.way[axis] = to[axis] - from[axis];
    }
    if (tw__has_ground(world)) {
        tw__trace_walls(&trace);
        if (!takes_any_hit || trace.hit.kind == TW_HIT_NONE) {
            tw__trace_surfaces(&trace);
        }
    }
    if (!takes_any_hit || trace.hit.kind == TW_HIT_NONE) {
        tw__trace_obstacles(&trace, grid);
    }
    return trace;
}

bool tw__ray_is_blocked(const tw_world* world, const tw__obstacle_grid* grid, const double from[3], const double to[3],
                        uint32_t mask) {
    return trace_ray(world, grid, from, to, mask, true).hit.kind != TW_HIT_NONE;
}

bool tw__ray_cast(const tw_world* world, const double from[3], const double to[3], uint32_t mask, tw_ray_hit* out_hit) {
    const tw__trace trace = trace_ray(world, NULL, from, to, mask, false);
    double length_squared = 0;
    *out_hit = trace.hit;
    for (int axis = 0; axis < 3; axis++) {
        out_hit->position[axis] = trace.hit.kind == TW_HIT_NONE ? to[axis] : tw__trace_at(&trace, axis, trace.reach);
        length_squared += trace.way[axis] * trace.way[axis];
    }
    out_hit->distance = (float)(sqrt(length_squared) * trace.reach);
    return trace.hit.kind != TW_HIT_NONE;
}

static tw_result give_hit(const tw_world* world, const double* from, const double* to, uint32_t mask, void* hit,
                          uint32_t size) {
    const uint64_t mode = tw__float_mode_enter();
    tw_ray_hit found;
    tw__ray_cast(world, from, to, mask, &found);
    tw__float_mode_leave(mode);
    return tw__give_struct(world, &found, sizeof found, hit, size);
}

tw_result tw_ray_cast(const tw_world* world, const double* from, const double* to, uint32_t mask, tw_ray_hit* hit,
                      uint32_t size) {
    TW__TRY(tw__require(world, hit, "hit"));
    TW__TRY(tw__check_point(world, from, 3, "from"));
    TW__TRY(tw__check_point(world, to, 3, "to"));
    return give_hit(world, from, to, mask, hit, size);
}

tw_result tw_ray_cast_many(const tw_world* world, const double* origin, const float* rays, uint32_t stride,
                           uint32_t count, uint32_t mask, tw_ray_hit* hits, uint32_t hit_size) {
    TW__TRY(world ? TW_OK : TW_ERROR_ARGUMENT);
    TW__TRY(tw__check_stride(world, &stride, 6 * sizeof *rays));
    if (count == 0) {
        return TW_OK;
    }
    TW__TRY(tw__require(world, hits, "hits"));
    TW__TRY(tw__require(world, rays, "rays"));
    TW__TRY(tw__check_points(world, origin, rays, 3, &stride, count));
    TW__TRY(tw__check_points(world, origin, rays + 3, 3, &stride, count));
    for (uint32_t i = 0; i < count; i++) {
        double from[3];
        double to[3];
        tw__point_at(origin, rays, 3, stride, i, from);
        tw__point_at(origin, rays + 3, 3, stride, i, to);
        TW__TRY(give_hit(world, from, to, mask, (uint8_t*)hits + (size_t)i * hit_size, hit_size));
    }
    return TW_OK;
}
