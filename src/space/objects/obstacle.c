#include "space/objects/obstacle.h"

#define ROW(key, kind, text) TW__ROW(#key, kind, tw_obstacle_def, key, text)

static const tw__row rows[] = {
    {TW__NAME_ROW(tw_obstacle_def)},
    {ROW(kind, CHOICE, "Its shape."), .choices = "sphere, capsule, box"},
    {ROW(position, DOUBLE, "Its center."), .unit = "m", .minimum = -TW__REACH, .maximum = TW__REACH},
    {ROW(half_size, FLOAT, "A box's half extents, or from a capsule's center to the center of one end."), .unit = "m",
     .minimum = -10000, .maximum = 10000, .initial = {0, 0, 0}},
    {ROW(radius, FLOAT, "The radius of a sphere or a capsule."), .unit = "m", .maximum = 10000, .initial = {1}},
    {ROW(rotation, FLOAT, "A quaternion x, y, z, w that turns it."), .minimum = -1e6, .maximum = 1e6,
     .initial = {0, 0, 0, 1}},
    {ROW(velocity, FLOAT, "It moves at this by itself."), .unit = "m/s", .minimum = -1000, .maximum = 1000},
    {ROW(mask, UINT32, "It stops the rays and flocks whose mask shares a bit with this."), .initial = {1}},
};

static float squared_length(const float rotation[4]) {
    return rotation[0] * rotation[0] + rotation[1] * rotation[1] + rotation[2] * rotation[2] +
           rotation[3] * rotation[3];
}

static tw_result check(const tw_world* world, const void* def) {
    const tw_obstacle_def* obstacle = def;
    const float* half = obstacle->half_size;
    if (squared_length(obstacle->rotation) < 1e-12F) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "obstacle rotation is all zeros; no rotation is 0, 0, 0, 1");
    }
    if (obstacle->kind == TW_OBSTACLE_BOX && (half[0] < 0 || half[1] < 0 || half[2] < 0)) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "obstacle half_size is below 0; a box's must be from 0 to 10000 m");
    }
    return TW_OK;
}

static tw__pool* pool_of(const tw_world* world) {
    return &world->space->obstacles;
}

const tw__table tw__obstacle_table = {
    TW__TABLE("obstacle", tw_obstacle_def, rows, "A solid thing that flocks avoid and that stops sight."),
    .check = check,
    .pool = pool_of,
    .limit = TW_MAX_OBSTACLES,
};

void tw__obstacles_step(tw_world* world) {
    TW__POOL_EACH (&world->space->obstacles, index) {
        tw_obstacle_def* obstacle = tw__pool_at(&world->space->obstacles, index);
        for (int axis = 0; axis < 3; axis++) {
            const double moved = obstacle->position[axis] + (double)obstacle->velocity[axis] / world->def.step_rate;
            obstacle->position[axis] = tw__clamp(moved, -TW__REACH, TW__REACH);
        }
    }
}

void tw__obstacle_axes(const tw_obstacle_def* obstacle, tw__vec3 axes[3]) {
    const float scale = 2 / squared_length(obstacle->rotation);
    const float x = obstacle->rotation[0];
    const float y = obstacle->rotation[1];
    const float z = obstacle->rotation[2];
    const float w = obstacle->rotation[3];
    axes[0] = (tw__vec3){1 - scale * (y * y + z * z), scale * (x * y + z * w), scale * (x * z - y * w)};
    axes[1] = (tw__vec3){scale * (x * y - z * w), 1 - scale * (x * x + z * z), scale * (y * z + x * w)};
    axes[2] = (tw__vec3){scale * (x * z + y * w), scale * (y * z - x * w), 1 - scale * (x * x + y * y)};
}

static tw__vec3 half_size_of(const tw_obstacle_def* obstacle) {
    const float* half = obstacle->half_size;
    return obstacle->kind == TW_OBSTACLE_SPHERE ? (tw__vec3){0, 0, 0} : (tw__vec3){half[0], half[1], half[2]};
}

float tw__obstacle_reach(const tw_obstacle_def* obstacle) {
    return tw__length3(half_size_of(obstacle)) + (obstacle->kind == TW_OBSTACLE_BOX ? 0 : obstacle->radius);
}

static float box_distance(tw__vec3 half, tw__vec3 point, tw__vec3* out_normal) {
    const tw__vec3 side = {point.x < 0 ? -1.0F : 1, point.y < 0 ? -1.0F : 1, point.z < 0 ? -1.0F : 1};
    const tw__vec3 beyond = {fabsf(point.x) - half.x, fabsf(point.y) - half.y, fabsf(point.z) - half.z};
    const float most = tw__maxf(beyond.x, tw__maxf(beyond.y, beyond.z));
    const tw__vec3 face = most == beyond.x   ? (tw__vec3){side.x, 0, 0}
                          : most == beyond.y ? (tw__vec3){0, side.y, 0}
                                             : (tw__vec3){0, 0, side.z};
    const tw__vec3 outside = {side.x * tw__maxf(beyond.x, 0), side.y * tw__maxf(beyond.y, 0),
                              side.z * tw__maxf(beyond.z, 0)};
    *out_normal = tw__normalize3(outside, face);
    return most > 0 ? tw__length3(outside) : most;
}

static float capsule_distance(tw__vec3 half, float radius, tw__vec3 point, tw__vec3* out_normal) {
    const float squared = tw__dot3(half, half);
    const float along = squared > 0 ? tw__clampf(tw__dot3(point, half) / squared, -1, 1) : 0;
    const tw__vec3 away = tw__subtract3(point, tw__scale3(half, along));
    *out_normal = tw__normalize3(away, tw__normalize3((tw__vec3){half.y, -half.x, 0}, (tw__vec3){0, 1, 0}));
    return tw__length3(away) - radius;
}

float tw__obstacle_distance(const tw_obstacle_def* obstacle, const double point[3], tw__vec3* out_normal) {
    tw__vec3 axes[3];
    tw__obstacle_axes(obstacle, axes);
    const tw__vec3 offset = tw__offset3(point, obstacle->position);
    const tw__vec3 local = {tw__dot3(offset, axes[0]), tw__dot3(offset, axes[1]), tw__dot3(offset, axes[2])};
    tw__vec3 normal;
    const float distance = obstacle->kind == TW_OBSTACLE_BOX
                               ? box_distance(half_size_of(obstacle), local, &normal)
                               : capsule_distance(half_size_of(obstacle), obstacle->radius, local, &normal);
    *out_normal =
        tw__add3(tw__add3(tw__scale3(axes[0], normal.x), tw__scale3(axes[1], normal.y)), tw__scale3(axes[2], normal.z));
    return distance;
}

tw_result tw_obstacle_def_init(tw_obstacle_def* def, uint32_t size) {
    return tw__def_init(&tw__obstacle_table, def, size);
}

tw_result tw_obstacle_create(tw_world* world, const tw_obstacle_def* def, tw_id* out_id) {
    return tw__object_create(world, &tw__obstacle_table, def, out_id);
}

tw_result tw_obstacle_get_def(const tw_world* world, tw_id obstacle, tw_obstacle_def* def, uint32_t size) {
    return tw__object_get_def(world, &tw__obstacle_table, obstacle, def, size);
}

tw_result tw_obstacle_set_def(tw_world* world, tw_id obstacle, const tw_obstacle_def* def) {
    return tw__object_set_def(world, &tw__obstacle_table, obstacle, def, NULL);
}

tw_result tw_obstacle_destroy(tw_world* world, tw_id obstacle) {
    return tw__object_destroy(world, &tw__obstacle_table, obstacle);
}

static tw_result move(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    tw_obstacle_def* obstacle = arguments[0].item;
    tw_obstacle_def moved = *obstacle;
    memcpy(moved.position, arguments[1].data, sizeof moved.position);
    if (arguments[2].count > 0) {
        tw__element(&arguments[2], 0, moved.rotation, sizeof moved.rotation);
    }
    TW__TRY(check(world, &moved));
    *obstacle = moved;
    return TW_OK;
}

const tw__call_type tw__obstacle_move_call = {
    .name = "tw_obstacle_move",
    .run = move,
    .parameters = {TW__ID("obstacle", &tw__obstacle_table), TW__POINT("position", 3),
                   TW__OPTIONAL_FLOATS("rotation", 4, 1e6)},
};

tw_result tw_obstacle_move(tw_world* world, tw_id obstacle, const double* position, const float* rotation) {
    const tw__value arguments[] = {{.integer = obstacle}, {.data = position}, {.data = rotation, .count = 1}};
    return tw__call(world, &tw__obstacle_move_call, arguments, NULL);
}
