/* Obstacles, burnable objects, their flames, those of patterns, and embers. */
#include "map/layers.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_EMBERS = 1024 };

static const map_color shadow = {0.02F, 0.03F, 0.08F};
static const map_color stone = {0.66F, 0.65F, 0.63F};
static const map_color charcoal = {0.1F, 0.09F, 0.09F};
static const map_point away_from_sun = {0.7F, 0.7F};

/* A rectangle, as its center and the vectors from there to the middles of two sides. */
typedef struct slab {
    map_point center, along, across;
} slab;

static void draw_slab(map_canvas* canvas, slab shape, map_color color, float opacity) {
    const map_point front = map_step(shape.center, shape.along, 1);
    const map_point back = map_step(shape.center, shape.along, -1);
    const map_point corners[] = {map_step(front, shape.across, 1), map_step(front, shape.across, -1),
                                 map_step(back, shape.across, -1), map_step(back, shape.across, 1)};
    map_draw_polygon(canvas, corners, 4, color, opacity);
}

static map_point scaled(map_point vector, float factor) {
    return map_step((map_point){0, 0}, vector, factor);
}

/* An obstacle's own axes, each times its half size, as seen from above. */
static void project_axes(const map_window* window, const tw_obstacle_def* def, map_point axes[3]) {
    const float x = def->rotation[0];
    const float y = def->rotation[1];
    const float z = def->rotation[2];
    const float w = def->rotation[3];
    const float twice = 2 / (x * x + y * y + z * z + w * w);
    axes[0] = (map_point){1 - twice * (y * y + z * z), twice * (x * z - w * y)};
    axes[1] = (map_point){twice * (x * y - w * z), twice * (y * z + w * x)};
    axes[2] = (map_point){twice * (x * z + w * y), 1 - twice * (x * x + y * y)};
    for (int axis = 0; axis < 3; axis++) {
        axes[axis] = scaled(axes[axis], def->half_size[axis] / (float)window->pixel);
    }
}

/* All six faces, of which those that are edge-on are left out. */
static void draw_box(map_canvas* canvas, map_point center, const map_point axes[3], map_color color, float opacity) {
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2;
        const slab side = {map_step(center, axes[axis], face % 2 ? 1.0F : -1.0F), axes[(axis + 1) % 3],
                           axes[(axis + 2) % 3]};
        if (fabsf(side.along.x * side.across.y - side.along.y * side.across.x) > 0.01F) {
            draw_slab(canvas, side, map_shade(color, axis == 1 ? 1 : 0.82F), opacity);
        }
    }
}

static void draw_obstacle(map_canvas* canvas, const tw_obstacle_def* def) {
    const map_point center = map_place(&canvas->window, def->position[0], def->position[2]);
    const map_point shaded = map_step(center, away_from_sun, 2);
    const float radius = map_length(&canvas->window, def->radius, 1);
    map_point axes[3];
    project_axes(&canvas->window, def, axes);
    const map_point half = map_step(map_step(axes[0], axes[1], 1), axes[2], 1);
    if (def->kind == TW_OBSTACLE_BOX) {
        draw_box(canvas, shaded, axes, shadow, 0.2F);
        draw_box(canvas, center, axes, stone, 1);
    } else if (def->kind == TW_OBSTACLE_CAPSULE && hypotf(half.x, half.y) > 0.5F) {
        map_draw_line(canvas, map_step(shaded, half, 1), map_step(shaded, half, -1), radius, shadow, 0.35F);
        map_draw_line(canvas, map_step(center, half, 1), map_step(center, half, -1), radius, map_shade(stone, 0.8F), 1);
        map_draw_line(canvas, map_step(center, half, 1), map_step(center, half, -1), 0.6F * radius, stone, 1);
    } else {
        map_draw_disc(canvas, shaded, radius, shadow, 0.35F);
        map_draw_ball(canvas, center, radius, stone, 0);
    }
}

bool map_draw_obstacles(map_canvas* canvas, const tw_world* world) {
    map_ids obstacles;
    const bool has_memory = map_list(world, "obstacle", &obstacles);
    for (uint32_t index = 0; index < obstacles.count; index++) {
        tw_obstacle_def def;
        if (tw_obstacle_get_def(world, obstacles.ids[index], &def, sizeof def) == TW_OK) {
            draw_obstacle(canvas, &def);
        }
    }
    free(obstacles.ids);
    return has_memory;
}

/* From 0 to 1, fixed by an id. */
static float whim_of(tw_id id) {
    return (float)((uint32_t)id * 2654435761U >> 24) / 255;
}

/* With the longer side as `along`. A round footprint gives the square around it. */
static slab footprint_of(const map_window* window, const tw_burnable_info* info) {
    const float half_x = map_length(window, info->radius + info->half_size[0], 1);
    const float half_z = map_length(window, info->radius + info->half_size[1], 1);
    const map_point x_side = scaled((map_point){cosf(info->rotation), -sinf(info->rotation)}, half_x);
    const map_point z_side = scaled((map_point){sinf(info->rotation), cosf(info->rotation)}, half_z);
    const map_point center = map_place(window, info->position[0], info->position[2]);
    return half_x >= half_z ? (slab){center, x_side, z_side} : (slab){center, z_side, x_side};
}

static bool is_round(const tw_burnable_info* info) {
    return info->half_size[0] <= 0;
}

/* Pixels, of what is round. A tree's crown is wider than its trunk, and burns away. */
static float radius_of(const map_window* window, const tw_burnable_info* info) {
    if (info->kind != TW_BURNABLE_TREE) {
        return map_length(window, info->radius, 1.5F);
    }
    const float crown = fmaxf(info->radius, info->height / 4) * (0.85F + 0.4F * whim_of(info->id));
    return map_length(window, crown * (1 - 0.65F * map_ease(info->progress, 0.3F, 1)), 0.7F);
}

static void draw_shadow(map_canvas* canvas, const tw_burnable_info* info) {
    const float length = map_length(&canvas->window, info->height * (1 - 0.8F * info->progress) / 4, 0);
    slab shape = footprint_of(&canvas->window, info);
    shape.center = map_step(shape.center, away_from_sun, length);
    if (is_round(info)) {
        map_draw_disc(canvas, shape.center, radius_of(&canvas->window, info), shadow, 0.3F);
    } else {
        draw_slab(canvas, shape, shadow, 0.38F);
    }
}

static map_color color_of(const tw_burnable_info* info) {
    static const map_color pairs[][2] = {
        [TW_BURNABLE_CRATE] = {{0.72F, 0.52F, 0.28F}, {0.62F, 0.44F, 0.24F}},
        [TW_BURNABLE_TREE] = {{0.17F, 0.38F, 0.2F}, {0.36F, 0.52F, 0.2F}},
        [TW_BURNABLE_BARREL] = {{0.85F, 0.2F, 0.16F}, {0.78F, 0.17F, 0.15F}},
        [TW_BURNABLE_CART] = {{0.56F, 0.38F, 0.22F}, {0.5F, 0.33F, 0.2F}},
        [TW_BURNABLE_BUILDING] = {{0.76F, 0.36F, 0.25F}, {0.66F, 0.44F, 0.33F}},
        [TW_BURNABLE_OTHER] = {{0.98F, 0.82F, 0.38F}, {0.92F, 0.74F, 0.32F}},
    };
    const map_color* pair = pairs[info->kind < TW_BURNABLE_OTHER ? info->kind : TW_BURNABLE_OTHER];
    map_color color = map_mix(pair[0], pair[1], whim_of(info->id * 7 + 3));
    color = map_mix(color, (map_color){0.55F, 0.25F, 0.1F}, 0.6F * info->warmth);
    color = map_mix(color, charcoal, map_ease(info->progress, 0, 0.55F));
    return info->state == TW_BURNABLE_STATE_COOLING ? map_mix(color, (map_color){0.2F, 0.42F, 0.66F}, 0.3F) : color;
}

/* A building has a ridge along it, with one slope toward the sun. */
static void draw_burnable(map_canvas* canvas, const tw_burnable_info* info) {
    const map_color color = color_of(info);
    const slab shape = footprint_of(&canvas->window, info);
    if (is_round(info)) {
        map_draw_ball(canvas, shape.center, radius_of(&canvas->window, info), color, info->kind == TW_BURNABLE_TREE);
    } else if (info->kind == TW_BURNABLE_BUILDING && info->progress < 0.7F) {
        const map_point half = scaled(shape.across, shape.across.x + shape.across.y > 0 ? -0.5F : 0.5F);
        draw_slab(canvas, shape, map_shade(color, 0.72F), 1);
        draw_slab(canvas, (slab){map_step(shape.center, half, 1), shape.along, half}, map_shade(color, 1.12F), 1);
    } else {
        draw_slab(canvas, shape, map_shade(color, 0.65F), 1);
        draw_slab(canvas, (slab){shape.center, scaled(shape.along, 0.82F), scaled(shape.across, 0.76F)},
                  map_mix(color, (map_color){0.3F, 0.28F, 0.27F}, info->progress), 1);
    }
}

static tw_burnable_info* read_burnables(const tw_world* world, uint32_t which, uint32_t* out_count) {
    tw_burnable_read(world, which, 0, 0, NULL, 0, out_count);
    tw_burnable_info* infos = calloc((size_t)*out_count + 1, sizeof *infos);
    if (infos) {
        tw_burnable_read(world, which, 0, *out_count, infos, sizeof *infos, out_count);
    }
    return infos;
}

bool map_draw_burnables(map_canvas* canvas, const tw_world* world) {
    uint32_t count = 0;
    tw_burnable_info* infos = read_burnables(world, TW_BURNABLES_ALL, &count);
    for (uint32_t index = 0; infos && index < count; index++) {
        if (infos[index].state != TW_BURNABLE_STATE_EXPLODED) {
            draw_shadow(canvas, &infos[index]);
        }
    }
    for (uint32_t index = 0; infos && index < count; index++) {
        draw_burnable(canvas, &infos[index]);
    }
    free(infos);
    return infos != NULL;
}

/* A ragged ball of flame in its own glow. Neighbors share their noise, and so run together into one sheet. */
static void draw_flame_ball(map_canvas* canvas, map_point center, float radius, float strength, float time) {
    const float reach = 1.6F * radius + 1;
    const float tongue = 1 / map_length(&canvas->window, 1.4F, 4.5F);
    const float raggedness = map_clamp(1 / (tongue * radius), 0.2F, 0.5F) * map_ease(radius, 1, 6);
    const map_box box = map_box_around(&canvas->window, center, (map_point){reach, reach});
    for (int y = box.top; y < box.bottom; y++) {
        for (int x = box.left; x < box.right; x++) {
            const map_point offset = {(float)x + 0.5F - center.x, (float)y + 0.5F - center.y};
            const float distance = sqrtf(offset.x * offset.x + offset.y * offset.y);
            if (distance >= reach) {
                continue;
            }
            const float flicker = map_noise((float)x * tongue, (float)y * tongue, time);
            const float depth = 1 - distance / radius + raggedness * flicker;
            const map_color flame = map_flame_color(strength * (0.55F + 0.4F * depth + 0.22F * flicker));
            map_color* pixel = &canvas->pixels[y * canvas->window.width + x];
            const float glow = 0.5F * strength * map_ease(distance, reach, 0.5F * radius);
            pixel->red += (1 - pixel->red) * glow;
            pixel->blue *= 1 - glow;
            *pixel = map_mix(*pixel, flame, map_ease(depth, -0.1F, 0.45F) * map_ease(strength, 0, 0.5F));
        }
    }
}

static void draw_flames_on(map_canvas* canvas, const tw_burnable_info* info, float time) {
    const slab shape = footprint_of(&canvas->window, info);
    const float growth = (0.6F + 0.55F * map_ease(info->progress, 0, 0.08F)) * (0.5F + 0.5F * info->flame);
    const float width = is_round(info) ? radius_of(&canvas->window, info) : hypotf(shape.across.x, shape.across.y);
    const float length = is_round(info) ? width : hypotf(shape.along.x, shape.along.y);
    const float strength = (0.3F + 0.7F * info->flame) * (1 - 0.55F * info->progress);
    const int count = (int)map_clamp(ceilf(length / width - 0.1F), 1, 12);
    for (int index = 0; index < count; index++) {
        const map_point center = map_step(shape.center, shape.along, (float)(2 * index + 1) / (float)count - 1);
        draw_flame_ball(canvas, center, fmaxf(1.05F * width * growth, 1.5F), strength, time);
    }
}

static bool draw_pattern_flames(map_canvas* canvas, const tw_world* world, float time) {
    tw_world_stats stats;
    tw_world_get_stats(world, &stats, sizeof stats);
    uint32_t count = 0;
    tw_flame* flames = map_read_flames(world, &count);
    for (uint32_t index = 0; flames && index < count; index++) {
        const tw_flame* flame = &flames[index];
        const float strength = 1 - 0.6F * map_ease((float)(stats.time - flame->born_at) / flame->lifetime, 0.4F, 1);
        draw_flame_ball(canvas, map_place(&canvas->window, flame->position[0], flame->position[2]),
                        map_length(&canvas->window, flame->radius, 2), strength, time);
    }
    free(flames);
    return flames != NULL;
}

static void draw_embers(map_canvas* canvas, const tw_world* world) {
    tw_ember embers[MOST_EMBERS];
    uint32_t count = 0;
    tw_fire_read_embers(world, 0, MOST_EMBERS, embers, sizeof embers[0], &count);
    for (uint32_t index = 0; index < count; index++) {
        const tw_ember* ember = &embers[index];
        const map_point at = map_place(&canvas->window, ember->position[0], ember->position[2]);
        const map_point velocity = {ember->velocity[0], ember->velocity[2]};
        const float speed = hypotf(velocity.x, velocity.y) + 1e-3F;
        map_draw_line(canvas, map_step(at, velocity, -3 / speed), at, 0.55F,
                      map_flame_color(0.75F - 0.4F * ember->progress), 1);
    }
}

bool map_draw_loose_flames(map_canvas* canvas, const tw_world* world, float time) {
    uint32_t count = 0;
    tw_burnable_info* infos = read_burnables(world, TW_BURNABLES_ACTIVE, &count);
    for (uint32_t index = 0; infos && index < count; index++) {
        if (infos[index].flame > 0) {
            draw_flames_on(canvas, &infos[index], time);
        }
    }
    free(infos);
    draw_embers(canvas, world);
    return infos != NULL && draw_pattern_flames(canvas, world, time);
}
