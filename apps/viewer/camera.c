#include "camera.h"

#include <stdlib.h>
#include <string.h>

static const float steepest = 1.55f;
static const float clearance = 1.2f; /* m */

static void look_at(camera* lens, const double* eye, const double* target) {
    const vec3s offset = relative_to(eye, target);
    memcpy(lens->eye, eye, sizeof lens->eye);
    lens->distance = fmaxf(glms_vec3_norm(offset), 0.1f);
    lens->yaw = atan2f(offset.x, offset.z);
    lens->pitch = glm_clamp(asinf(glm_clamp(offset.y / lens->distance, -1, 1)), -steepest, steepest);
}

/* Frames the largest flock, unless the ground has the better claim. */
static bool frame_flock(camera* lens, const tw_world* world, bool has_ground) {
    id_list flocks = {0};
    list_objects(world, "flock", &flocks);
    tw_flock_def largest = {0};
    for (uint32_t index = 0; index < flocks.count; index++) {
        tw_flock_def def;
        tw_flock_get_def(world, flocks.items[index], &def, sizeof def);
        if (def.count > largest.count && (!has_ground || def.kind == TW_FLOCK_FISH)) {
            largest = def;
        }
    }
    free(flocks.items);
    const float vortex = largest.vortex_radius > 0 ? largest.vortex_radius + largest.vortex_height : 0;
    const double reach = (double)fmaxf(fmaxf(vortex * 1.3f, largest.spawn_radius * 3), 20);
    const double eye[3] = {largest.home[0], largest.home[1], largest.home[2] + reach};
    look_at(lens, eye, largest.home);
    return largest.count > 0;
}

void camera_reset(camera* lens, const session* run) {
    lens->field_of_view = run->info.field_of_view;
    if (run->info.has_camera) {
        look_at(lens, run->info.camera_position, run->info.camera_target);
        return;
    }
    tw_world_def def;
    tw_world_get_def(run->world, &def, sizeof def);
    const double side = fmax(def.size[0], def.size[1]);
    if (frame_flock(lens, run->world, side > 0) || side == 0) {
        return;
    }
    double target[3] = {def.origin[0] + def.size[0] / 2, 0, def.origin[1] + def.size[1] / 2};
    float height = 0;
    tw_terrain_get_height(run->world, target[0], target[2], &height);
    target[1] = (double)height;
    const double eye[3] = {target[0], target[1] + side * 0.5, target[2] + side * 0.75};
    look_at(lens, eye, target);
}

camera_axes camera_get_axes(const camera* lens) {
    const float level = cosf(lens->pitch);
    camera_axes axes = {.forward = xyz(sinf(lens->yaw) * level, sinf(lens->pitch), cosf(lens->yaw) * level),
                        .right = xyz(-cosf(lens->yaw), 0, sinf(lens->yaw))};
    axes.up = glms_vec3_cross(axes.right, axes.forward);
    return axes;
}

void camera_point(const camera* lens, vec3s direction, float distance, double* out_point) {
    for (int axis = 0; axis < 3; axis++) {
        out_point[axis] = lens->eye[axis] + (double)(direction.raw[axis] * distance);
    }
}

void camera_focus(const camera* lens, double* out_point) {
    camera_point(lens, camera_get_axes(lens).forward, lens->distance, out_point);
}

vec3s camera_ray(const camera* lens, vec2s pixel, vec2s size) {
    const camera_axes axes = camera_get_axes(lens);
    const float scale = 2 * tanf(lens->field_of_view / 2) / size.y;
    const vec3s across = along(axes.forward, axes.right, (pixel.x - size.x / 2) * scale);
    return glms_vec3_normalize(along(across, axes.up, (size.y / 2 - pixel.y) * scale));
}

void camera_turn(camera* lens, float yaw, float pitch) {
    const vec3s before = camera_get_axes(lens).forward;
    lens->yaw += yaw;
    lens->pitch = glm_clamp(lens->pitch + pitch, -steepest, steepest);
    if (!lens->flies) {
        camera_point(lens, glms_vec3_sub(before, camera_get_axes(lens).forward), lens->distance, lens->eye);
    }
}

void camera_move(camera* lens, vec3s shares) {
    const camera_axes axes = camera_get_axes(lens);
    const vec3s ahead = lens->flies ? axes.forward : xyz(sinf(lens->yaw), 0, cosf(lens->yaw));
    camera_point(lens, along(along(xyz(0, shares.y, 0), axes.right, shares.x), ahead, shares.z), lens->distance,
                 lens->eye);
}

void camera_zoom(camera* lens, float factor) {
    const float distance = glm_clamp(lens->distance * factor, 0.5f, 50000);
    camera_point(lens, camera_get_axes(lens).forward, lens->distance - distance, lens->eye);
    lens->distance = distance;
}

void camera_keep_above_ground(camera* lens, const tw_world* world) {
    tw_world_def def;
    tw_world_get_def(world, &def, sizeof def);
    float height = 0;
    if (def.size[0] > 0 && tw_terrain_get_height(world, lens->eye[0], lens->eye[2], &height) == TW_OK) {
        lens->eye[1] = fmax(lens->eye[1], (double)(height + clearance));
    }
}
