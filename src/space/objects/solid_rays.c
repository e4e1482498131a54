/* Lines against solids, each in the solid's own frame. */
#include "space/objects/solid.h"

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
    return ball_span(&ray, radius, span) ? span[0] : TW__MISS;
}

static double enter_tube(local_ray ray, const double end[3], double radius) {
    const double length_squared = dot(end, end);
    if (length_squared < 1e-24) {
        return TW__MISS;
    }
    const double along_from = dot(ray.from, end) / length_squared;
    const double along_way = dot(ray.way, end) / length_squared;
    for (int axis = 0; axis < 3; axis++) {
        ray.from[axis] -= along_from * end[axis];
        ray.way[axis] -= along_way * end[axis];
    }
    double span[2];
    return ball_span(&ray, radius, span) && fabs(along_from + along_way * span[0]) <= 1 ? span[0] : TW__MISS;
}

static double enter_capsule(const tw__solid* capsule, const local_ray* ray) {
    const double end[3] = {(double)capsule->half.x, (double)capsule->half.y, (double)capsule->half.z};
    const double radius = (double)capsule->radius;
    if (dot(end, end) == 0) {
        return enter_ball(*ray, end, 0, radius);
    }
    return tw__min(enter_tube(*ray, end, radius),
                   tw__min(enter_ball(*ray, end, 1, radius), enter_ball(*ray, end, -1, radius)));
}

static double enter_box(const tw__solid* box, const local_ray* ray) {
    const double half[3] = {(double)box->half.x, (double)box->half.y, (double)box->half.z};
    double span[2] = {-TW__MISS, TW__MISS};
    for (int i = 0; i < 3; i++) {
        const double axis[3] = {(double)box->axes[i].x, (double)box->axes[i].y, (double)box->axes[i].z};
        if (!tw__clip_span(dot(ray->from, axis), dot(ray->way, axis), -half[i], half[i], span)) {
            return TW__MISS;
        }
    }
    return span[0];
}

static double enter_cylinder(const tw__solid* cylinder, const local_ray* ray) {
    const local_ray level = {{ray->from[0], 0, ray->from[2]}, {ray->way[0], 0, ray->way[2]}};
    const double radius = (double)cylinder->radius;
    const double half = (double)cylinder->half.y;
    double span[2] = {-TW__MISS, TW__MISS};
    const bool meets_side = ball_span(&level, radius, span) || dot(level.from, level.from) < radius * radius;
    return meets_side && tw__clip_span(ray->from[1], ray->way[1], -half, half, span) ? span[0] : TW__MISS;
}

double tw__solid_entry(const tw__solid* solid, const double from[3], const double way[3]) {
    const local_ray ray = {{from[0] - solid->center[0], from[1] - solid->center[1], from[2] - solid->center[2]},
                           {way[0], way[1], way[2]}};
    switch (solid->shape) {
    case TW__SOLID_BOX:
        return enter_box(solid, &ray);
    case TW__SOLID_CYLINDER:
        return enter_cylinder(solid, &ray);
    default:
        return enter_capsule(solid, &ray);
    }
}

/* A box whose face lies on the edge between two squares takes only its own, unless it has no thickness. */
static float widened(float half, tw__vec3 axis, float half_side) {
    const float margin = half_side * tw__maxf(fabsf(axis.x), fabsf(axis.z));
    return tw__maxf(half + 0.999F * margin, 1.001F * margin);
}

/* Moves between squares follow the cross through a square's center. A round solid is tried at the nearest point of that
 * cross, and any other is widened by it. */
bool tw__solid_span(const tw__solid* solid, double x, double z, double half_side, double out_span[2]) {
    tw__solid wide = *solid;
    double from[3] = {x, solid->center[1], z};
    const double offset[2] = {solid->center[0] - x, solid->center[2] - z};
    if (solid->shape == TW__SOLID_BOX) {
        wide.half = (tw__vec3){widened(solid->half.x, solid->axes[0], (float)half_side),
                               widened(solid->half.y, solid->axes[1], (float)half_side),
                               widened(solid->half.z, solid->axes[2], (float)half_side)};
    } else if (solid->half.x != 0 || solid->half.z != 0) {
        wide.radius += (float)half_side;
    } else {
        const int axis = fabs(offset[1]) > fabs(offset[0]);
        from[2 * axis] += tw__clamp(offset[axis], -half_side, half_side);
    }
    const double rising = tw__solid_entry(&wide, from, (double[]){0, 1, 0});
    if (rising == TW__MISS || fabs(offset[0]) > (double)solid->extent[0] + half_side ||
        fabs(offset[1]) > (double)solid->extent[2] + half_side) {
        return false;
    }
    const double extent = (double)solid->extent[1];
    out_span[0] = from[1] + tw__clamp(rising, -extent, extent);
    out_span[1] = from[1] - tw__clamp(tw__solid_entry(&wide, from, (double[]){0, -1, 0}), -extent, extent);
    return true;
}
