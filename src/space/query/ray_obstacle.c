/* Rays against spheres, capsules and boxes, each in the obstacle's own frame. */
#include "space/objects/obstacle.h"
#include "space/query/ray_trace.h"

#define MISS 2.0

typedef struct local_ray {
    double from[3];
    double way[3];
} local_ray;

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* The span of the ray's whole line inside a ball at the origin. False if there is none. */
static bool ball_span(const local_ray* ray, double radius, double span[2]) {
    const double length_squared = dot(ray->way, ray->way);
    if (length_squared < 1e-24) {
        return false;
    }
    const double middle = -dot(ray->from, ray->way) / length_squared;
    double depth_squared = radius * radius;
    for (int axis = 0; axis < 3; axis++) {
        const double nearest = ray->from[axis] + ray->way[axis] * middle;
        depth_squared -= nearest * nearest;
    }
    if (depth_squared <= 0) {
        return false;
    }
    const double half = sqrt(depth_squared / length_squared);
    span[0] = middle - half;
    span[1] = middle + half;
    return true;
}

static double enter_ball(local_ray ray, const double end[3], double side, double radius) {
    for (int axis = 0; axis < 3; axis++) {
        ray.from[axis] -= side * end[axis];
    }
    double span[2];
    return ball_span(&ray, radius, span) ? span[0] : MISS;
}

static double enter_tube(local_ray ray, const double end[3], double radius) {
    const double length_squared = dot(end, end);
    if (length_squared < 1e-24) {
        return MISS;
    }
    const double along_from = dot(ray.from, end) / length_squared;
    const double along_way = dot(ray.way, end) / length_squared;
    for (int axis = 0; axis < 3; axis++) {
        ray.from[axis] -= along_from * end[axis];
        ray.way[axis] -= along_way * end[axis];
    }
    double span[2];
    return ball_span(&ray, radius, span) && fabs(along_from + along_way * span[0]) <= 1 ? span[0] : MISS;
}

static double enter_box(const local_ray* ray, const double half[3]) {
    double span[2] = {-MISS, MISS};
    for (int axis = 0; axis < 3; axis++) {
        if (!tw__clip_span(ray->from[axis], ray->way[axis], -fabs(half[axis]), fabs(half[axis]), span)) {
            return MISS;
        }
    }
    return span[0];
}

/* Where the ray's whole line enters it. Each shape is convex, so below 0 the ray starts in it or past it. */
static double enter_obstacle(const tw_obstacle_def* obstacle, const local_ray* centered) {
    const double half[3] = {(double)obstacle->half_size[0], (double)obstacle->half_size[1],
                            (double)obstacle->half_size[2]};
    const double radius = (double)obstacle->radius;
    if (obstacle->kind == TW_OBSTACLE_SPHERE) {
        return enter_ball(*centered, half, 0, radius);
    }
    tw__vec3 axes[3];
    tw__obstacle_axes(obstacle, axes);
    local_ray ray;
    for (int i = 0; i < 3; i++) {
        const double axis[3] = {(double)axes[i].x, (double)axes[i].y, (double)axes[i].z};
        ray.from[i] = dot(centered->from, axis);
        ray.way[i] = dot(centered->way, axis);
    }
    if (obstacle->kind == TW_OBSTACLE_BOX) {
        return enter_box(&ray, half);
    }
    return tw__min(enter_tube(ray, half, radius),
                   tw__min(enter_ball(ray, half, 1, radius), enter_ball(ray, half, -1, radius)));
}

/* A test with no root or division, which most obstacles fail. */
static bool may_touch(const tw_obstacle_def* obstacle, const local_ray* centered) {
    const double reach =
        (double)(fabsf(obstacle->half_size[0]) + fabsf(obstacle->half_size[1]) + fabsf(obstacle->half_size[2])) +
        (double)obstacle->radius;
    for (int axis = 0; axis < 3; axis += 2) {
        const double half_way = 0.5 * centered->way[axis];
        if (fabs(centered->from[axis] + half_way) > fabs(half_way) + reach) {
            return false;
        }
    }
    return true;
}

static void trace_obstacle(void* user, const tw_obstacle_def* obstacle, uint32_t index) {
    tw__trace* trace = user;
    local_ray centered;
    for (int axis = 0; axis < 3; axis++) {
        centered.from[axis] = trace->from[axis] - obstacle->position[axis];
        centered.way[axis] = trace->way[axis];
    }
    if (!(obstacle->mask & trace->mask) || !may_touch(obstacle, &centered)) {
        return;
    }
    const double fraction = enter_obstacle(obstacle, &centered);
    if (fraction > 0 && fraction < trace->reach) {
        const double point[3] = {tw__trace_at(trace, 0, fraction), tw__trace_at(trace, 1, fraction),
                                 tw__trace_at(trace, 2, fraction)};
        tw__vec3 normal;
        tw__obstacle_distance(obstacle, point, &normal);
        trace->reach = fraction;
        trace->hit = (tw_ray_hit){
            .kind = TW_HIT_OBSTACLE,
            .object = tw__pool_id(&trace->world->space->obstacles, index),
            .normal = {normal.x, normal.y, normal.z},
        };
    }
}

void tw__trace_obstacles(tw__trace* trace, const tw__obstacle_grid* grid) {
    const double end[2] = {tw__trace_at(trace, 0, trace->reach), tw__trace_at(trace, 2, trace->reach)};
    const double least[2] = {tw__min(trace->from[0], end[0]), tw__min(trace->from[2], end[1])};
    const double most[2] = {tw__max(trace->from[0], end[0]), tw__max(trace->from[2], end[1])};
    tw__obstacles_over(trace->world, grid, least, most, trace_obstacle, trace);
}
