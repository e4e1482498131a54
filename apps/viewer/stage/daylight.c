#include "stage/daylight.h"

#include <stdlib.h>

static const float nearest = 0.1f; /* m */
static const float farthest = 200000;

static void set_camera(const land* ground, const camera* lens, float aspect, frame_constants* out) {
    const camera_axes axes = camera_get_axes(lens);
    out->eye = relative_to(ground->origin, lens->eye);
    out->right = axes.right;
    out->up = axes.up;
    out->forward = axes.forward;
    out->half_height = tanf(lens->field_of_view / 2);
    out->half_width = out->half_height * aspect;
    /* Swapping the planes makes depth greatest at the eye, and Vulkan's y points down. */
    mat4s projection = glms_perspective(lens->field_of_view, aspect, farthest, nearest);
    projection.m11 = -projection.m11;
    out->to_screen = glms_mat4_mul(projection, glms_look(out->eye, axes.forward, axes.up));
}

/* One shadow map covers the focus and what lies between it and the eye. It moves by whole texels, so as not to crawl.
 */
static void set_shadow(const camera* lens, frame_constants* out) {
    const float radius = exp2f(ceilf(log2f(fmaxf(lens->distance * 1.35f, 30)) * 4) / 4);
    const vec3s center = along(out->eye, out->forward, lens->distance * 1.15f);
    const mat4s view =
        glms_look(xyz(0, 0, 0), glms_vec3_negate(out->sun), fabsf(out->sun.y) > 0.99f ? xyz(0, 0, 1) : xyz(0, 1, 0));
    const vec3s seen = glms_mat4_mulv3(view, center, 1);
    out->shadow_texel = 2 * radius / SHADOW_SIDE;
    const float x = roundf(seen.x / out->shadow_texel) * out->shadow_texel;
    const float y = roundf(seen.y / out->shadow_texel) * out->shadow_texel;
    const mat4s box =
        glms_ortho(x - radius, x + radius, y - radius, y + radius, -seen.z + 3 * radius, -seen.z - 3 * radius);
    out->to_shadow = glms_mat4_mul(box, view);
}

/* A world with no ground is open sea if most of its flocks are not birds. */
static bool is_open_sea(const tw_world* world) {
    id_list flocks = {0};
    list_objects(world, "flock", &flocks);
    uint32_t birds = 0;
    for (uint32_t index = 0; index < flocks.count; index++) {
        tw_flock_def def;
        tw_flock_get_def(world, flocks.items[index], &def, sizeof def);
        birds += def.kind == TW_FLOCK_BIRD;
    }
    free(flocks.items);
    return 2 * birds < flocks.count;
}

static void set_water(const land* ground, frame_constants* out) {
    tw_ground_def def;
    tw_ground_get_def(ground->world, &def, sizeof def);
    out->water_level = def.has_water ? def.water_level : NO_WATER;
    const bool under =
        def.has_water ? out->eye.y < def.water_level : !land_exists(ground) && is_open_sea(ground->world);
    out->underwater = under ? 1.0f : 0.0f;
}

/* Light turns warm and dim as the sun gets low. */
static void set_air(const tw_scene_info* info, const camera* lens, frame_constants* out) {
    const float day = glm_smoothstep(0.02f, 0.7f, info->sun_elevation);
    const float dusk = glm_smoothstep(-0.2f, 0.15f, info->sun_elevation);
    out->sunlight =
        glms_vec3_scale(glms_vec3_lerp(xyz(1.9f, 0.95f, 0.42f), xyz(1.75f, 1.58f, 1.3f), day), 0.01f + dusk * dusk);
    out->zenith =
        glms_vec3_scale(glms_vec3_lerp(xyz(0.09f, 0.15f, 0.31f), xyz(0.14f, 0.3f, 0.68f), day), 0.15f + 0.85f * dusk);
    out->horizon =
        glms_vec3_scale(glms_vec3_lerp(xyz(0.5f, 0.34f, 0.27f), xyz(0.58f, 0.68f, 0.8f), day), 0.08f + 0.92f * dusk);
    out->haze = 3 / (info->haze > 0 ? info->haze : fmaxf(3000, lens->distance * 20));
}

static void set_sea(const tw_scene_info* info, frame_constants* out) {
    /* The surface bends the sun toward the zenith. */
    out->sun = glms_vec3_normalize(xyz(out->sun.x, fmaxf(out->sun.y, 0) + 0.7f, out->sun.z));
    out->sunlight = xyz(2.0f, 2.15f, 2.05f);
    out->zenith = xyz(0.1f, 0.32f, 0.46f);
    out->horizon = xyz(0.06f, 0.24f, 0.4f);
    out->haze = fmaxf(3 / (info->haze > 0 ? info->haze : 125) - 0.017f, 0);
}

void set_daylight(const land* ground, const session* run, const camera* lens, float aspect, frame_constants* out) {
    const tw_scene_info* info = &run->info;
    const float level = cosf(info->sun_elevation);
    out->sun = xyz(sinf(info->sun_azimuth) * level, sinf(info->sun_elevation), cosf(info->sun_azimuth) * level);
    set_camera(ground, lens, aspect, out);
    set_water(ground, out);
    if (out->underwater > 0) {
        set_sea(info, out);
    } else {
        set_air(info, lens, out);
    }
    set_shadow(lens, out);
    double focus[3];
    camera_focus(lens, focus);
    tw_wind_get_velocity(ground->world, focus[0], focus[2], out->wind.raw);
}
