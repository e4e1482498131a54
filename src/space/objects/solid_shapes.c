/* The shapes of solids, and distances to them. */
#include "space/objects/solid.h"

static void axes_of(const float rotation[4], tw__vec3 axes[3]) {
    const float x = rotation[0];
    const float y = rotation[1];
    const float z = rotation[2];
    const float w = rotation[3];
    const float scale = 2 / (x * x + y * y + z * z + w * w);
    axes[0] = (tw__vec3){1 - scale * (y * y + z * z), scale * (x * y + z * w), scale * (x * z - y * w)};
    axes[1] = (tw__vec3){scale * (x * y - z * w), 1 - scale * (x * x + z * z), scale * (y * z + x * w)};
    axes[2] = (tw__vec3){scale * (x * z + y * w), scale * (y * z - x * w), 1 - scale * (x * x + y * y)};
}

static tw__vec3 along_axes(const tw__vec3 axes[3], tw__vec3 lengths) {
    return tw__add3(tw__add3(tw__scale3(axes[0], lengths.x), tw__scale3(axes[1], lengths.y)),
                    tw__scale3(axes[2], lengths.z));
}

static tw__vec3 magnitudes(tw__vec3 vector) {
    return (tw__vec3){fabsf(vector.x), fabsf(vector.y), fabsf(vector.z)};
}

tw__solid tw__box_solid(const double center[3], tw__vec3 half, const float rotation[4]) {
    tw__solid box = {.center = {center[0], center[1], center[2]}, .half = half, .shape = TW__SOLID_BOX};
    axes_of(rotation, box.axes);
    const tw__vec3 spans[3] = {magnitudes(box.axes[0]), magnitudes(box.axes[1]), magnitudes(box.axes[2])};
    const tw__vec3 extent = along_axes(spans, half);
    memcpy(box.extent, &extent, sizeof extent);
    return box;
}

tw__solid tw__capsule_solid(const double center[3], tw__vec3 half, float radius) {
    return (tw__solid){
        .center = {center[0], center[1], center[2]},
        .half = half,
        .radius = radius,
        .extent = {fabsf(half.x) + radius, fabsf(half.y) + radius, fabsf(half.z) + radius},
        .shape = TW__SOLID_CAPSULE,
    };
}

tw__solid tw__cylinder_solid(const double center[3], float half_height, float radius) {
    return (tw__solid){
        .center = {center[0], center[1], center[2]},
        .half = {0, half_height, 0},
        .radius = radius,
        .extent = {radius, half_height, radius},
        .shape = TW__SOLID_CYLINDER,
    };
}

tw__solid tw__obstacle_solid(const tw_obstacle_def* obstacle, tw_id id) {
    const tw__vec3 half = {obstacle->half_size[0], obstacle->half_size[1], obstacle->half_size[2]};
    tw__solid solid = tw__box_solid(obstacle->position, half, obstacle->rotation);
    if (obstacle->kind != TW_OBSTACLE_BOX) {
        const tw__vec3 end = obstacle->kind == TW_OBSTACLE_CAPSULE ? along_axes(solid.axes, half) : (tw__vec3){0, 0, 0};
        solid = tw__capsule_solid(obstacle->position, end, obstacle->radius);
    }
    solid.owner = id;
    solid.velocity = (tw__vec3){obstacle->velocity[0], obstacle->velocity[1], obstacle->velocity[2]};
    solid.kind = TW_HIT_OBSTACLE;
    solid.mask = obstacle->mask;
    return solid;
}

float tw__solid_reach(const tw__solid* solid) {
    return tw__length3(solid->half) + solid->radius;
}

static double dot(const double offset[3], tw__vec3 axis) {
    return offset[0] * (double)axis.x + offset[1] * (double)axis.y + offset[2] * (double)axis.z;
}

/* The distance to a shape that is the common part of three slabs at right angles. `beyond` is how far outside each the
 * position lies, and `outward` leads out of each. */
static double slabs_distance(const double beyond[3], const tw__vec3 outward[3], tw__vec3* out_normal) {
    const int nearest = beyond[0] >= tw__max(beyond[1], beyond[2]) ? 0 : beyond[1] >= beyond[2] ? 1 : 2;
    if (beyond[nearest] <= 1e-12) {
        *out_normal = outward[nearest];
        return beyond[nearest];
    }
    const double gaps[3] = {tw__max(beyond[0], 0), tw__max(beyond[1], 0), tw__max(beyond[2], 0)};
    const double distance = sqrt(gaps[0] * gaps[0] + gaps[1] * gaps[1] + gaps[2] * gaps[2]);
    *out_normal = along_axes(
        outward, (tw__vec3){(float)(gaps[0] / distance), (float)(gaps[1] / distance), (float)(gaps[2] / distance)});
    return distance;
}

static double box_distance(const tw__solid* box, const double offset[3], tw__vec3* out_normal) {
    const float half[3] = {box->half.x, box->half.y, box->half.z};
    double beyond[3];
    tw__vec3 outward[3];
    for (int i = 0; i < 3; i++) {
        const double along = dot(offset, box->axes[i]);
        beyond[i] = fabs(along) - (double)half[i];
        outward[i] = tw__scale3(box->axes[i], along < 0 ? -1.0F : 1);
    }
    return slabs_distance(beyond, outward, out_normal);
}

static double cylinder_distance(const tw__solid* cylinder, const double offset[3], tw__vec3* out_normal) {
    const double beyond[3] = {sqrt(offset[0] * offset[0] + offset[2] * offset[2]) - (double)cylinder->radius,
                              fabs(offset[1]) - (double)cylinder->half.y, -TW__MISS};
    const tw__vec3 outward[3] = {
        tw__normalize3((tw__vec3){(float)offset[0], 0, (float)offset[2]}, (tw__vec3){1, 0, 0}),
        {0, offset[1] < 0 ? -1.0F : 1, 0},
    };
    return slabs_distance(beyond, outward, out_normal);
}

static double capsule_distance(const tw__solid* capsule, const double offset[3], tw__vec3* out_normal) {
    const tw__vec3 half = capsule->half;
    const double end[3] = {(double)half.x, (double)half.y, (double)half.z};
    const double squared = dot(end, half);
    const double along = squared > 0 ? tw__clamp(dot(offset, half) / squared, -1, 1) : 0;
    const double away[3] = {offset[0] - along * end[0], offset[1] - along * end[1], offset[2] - along * end[2]};
    const double length = sqrt(away[0] * away[0] + away[1] * away[1] + away[2] * away[2]);
    *out_normal = length > 1e-12
                      ? (tw__vec3){(float)(away[0] / length), (float)(away[1] / length), (float)(away[2] / length)}
                      : tw__normalize3((tw__vec3){half.y, -half.x, 0}, (tw__vec3){0, 1, 0});
    return length - (double)capsule->radius;
}

double tw__solid_distance(const tw__solid* solid, const double position[3], tw__vec3* out_normal) {
    const double offset[3] = {position[0] - solid->center[0], position[1] - solid->center[1],
                              position[2] - solid->center[2]};
    switch (solid->shape) {
    case TW__SOLID_BOX:
        return box_distance(solid, offset, out_normal);
    case TW__SOLID_CYLINDER:
        return cylinder_distance(solid, offset, out_normal);
    default:
        return capsule_distance(solid, offset, out_normal);
    }
}
