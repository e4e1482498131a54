/* Lights go to the clusters that matter most to the camera. A light never jumps: it glides to a cluster nearby, or
 * fades out and leaves its slot to one that fades in. */
#include "base/math/random.h"
#include "base/math/sort.h"
#include "space/ground/paint.h"
#include "view/emitters/view.h"

/* Clusters double in size at this many times their spacing. */
#define MERGE_SPACINGS 5
/* m2 of full flame that give half the full intensity. */
#define HALF_POWER 6.0F
/* A cluster that has a light counts this much more, so that two close rivals do not trade it back and forth. */
#define HOLDER_BONUS 1.6F
/* s, the time constant with which a light settles, and the longest that it will glide to another cluster. */
#define SETTLING_TIME 0.25F
#define LONGEST_GLIDE 1.5

static tw__light_cluster* cluster_for(tw_view* view, tw__square square) {
    uint32_t index = tw__map_get(&view->light_cluster_map, square.key);
    if (index == TW__ABSENT) {
        index = view->light_clusters.count;
        if (!TW__PUSH(&view->memory, &view->light_clusters, (tw__light_cluster){.square = square}) ||
            !tw__map_put(&view->memory, &view->light_cluster_map, square.key, index)) {
            view->lacks_memory = true;
            return NULL;
        }
    }
    return &view->light_clusters.items[index];
}

static void add_flames(tw__light_cluster* cluster, const tw_world* world, const tw__source_sum* flames) {
    double position[3];
    tw__anchor_position(world, &flames->anchor, position);
    position[1] += 1 + (double)tw__minf(flames->anchor.height / 2, 4);
    const bool is_strongest = flames->power > cluster->strongest_power;
    for (int axis = 0; axis < 3; axis++) {
        cluster->position[axis] += position[axis] * (double)flames->power;
        cluster->strongest[axis] = is_strongest ? position[axis] : cluster->strongest[axis];
    }
    cluster->strongest_power = tw__maxf(cluster->strongest_power, flames->power);
    cluster->area += flames->area;
    cluster->power += flames->power;
}

/* In the middle of its flames, unless a wall stands there. */
static void settle_position(const tw_world* world, tw__light_cluster* cluster) {
    for (int axis = 0; axis < 3; axis++) {
        cluster->position[axis] /= (double)cluster->power;
    }
    const int32_t x = tw__cell_of(world, 0, tw__clamp(cluster->position[0], -TW__REACH, TW__REACH));
    const int32_t z = tw__cell_of(world, 1, tw__clamp(cluster->position[2], -TW__REACH, TW__REACH));
    if (tw__wall_at(world, cluster->square.layer, x, z, UINT32_MAX)) {
        for (int axis = 0; axis < 3; axis++) {
            cluster->position[axis] = cluster->strongest[axis];
        }
    }
}

void tw__view_find_light_clusters(tw_view* view) {
    const double spacing = (double)view->def.light_spacing;
    const tw__graded_grid grid = tw__graded_grid_for(view, spacing, MERGE_SPACINGS * spacing);
    const float farthest = tw__minf(view->def.light_distance, view->def.max_distance);
    view->light_clusters.count = 0;
    tw__map_clear(&view->light_cluster_map);
    for (uint32_t index = 0; index < view->clusters.count && view->lights.count > 0 && !view->lacks_memory; index++) {
        const tw__cluster* cluster = &view->clusters.items[index];
        const tw__source_sum* flames = &cluster->sums[TW_EMITTER_FLAME];
        if (flames->power > 0 && cluster->square.distance <= farthest) {
            const tw__anchor* anchor = &flames->anchor;
            tw__light_cluster* shared = cluster_for(view, tw__square_at(&grid, anchor->layer, anchor->x, anchor->z));
            if (shared) {
                add_flames(shared, view->world, flames);
            }
        }
    }
    for (uint32_t index = 0; index < view->light_clusters.count && !view->lacks_memory; index++) {
        settle_position(view->world, &view->light_clusters.items[index]);
    }
}

static float distance_between(const double a[3], const double b[3]) {
    return tw__length3(tw__offset3(a, b));
}

/* Points each light at the cluster that it had, if that is still there. */
static void find_own_clusters(tw_view* view) {
    for (uint32_t slot = 0; slot < view->lights.count; slot++) {
        tw__light_slot* light = &view->lights.items[slot];
        light->cluster = light->key != 0 ? tw__map_get(&view->light_cluster_map, light->key) : TW__ABSENT;
        if (light->cluster != TW__ABSENT) {
            view->light_clusters.items[light->cluster].is_taken = true;
        }
    }
}

/* Sorts the clusters by the light that reaches the camera, and takes the lights from all but the first. Returns how
 * many deserve one. */
static uint32_t rank_clusters(tw_view* view) {
    const float spacing = view->def.light_spacing;
    for (uint32_t index = 0; index < view->light_clusters.count; index++) {
        const tw__light_cluster* cluster = &view->light_clusters.items[index];
        const float distance = distance_between(cluster->position, view->camera);
        const float worth =
            cluster->power * (cluster->is_taken ? HOLDER_BONUS : 1) / (spacing * spacing + distance * distance);
        view->order.items[index] = (uint64_t)tw__float_order(-worth) << 32 | index;
    }
    tw__sort_keys(view->order.items, view->light_clusters.count);
    const uint32_t chosen = tw__minu(view->light_clusters.count, view->lights.count);
    for (uint32_t rank = chosen; rank < view->light_clusters.count; rank++) {
        view->light_clusters.items[(uint32_t)view->order.items[rank]].is_taken = false;
    }
    for (uint32_t slot = 0; slot < view->lights.count; slot++) {
        tw__light_slot* light = &view->lights.items[slot];
        if (light->cluster == TW__ABSENT || !view->light_clusters.items[light->cluster].is_taken) {
            light->cluster = TW__ABSENT;
            light->key = 0;
        }
    }
    return chosen;
}

/* The nearest light without a cluster that can glide there, or else a dark one, or null. */
static tw__light_slot* spare_light_for(tw_view* view, const tw__light_cluster* cluster) {
    tw__light_slot* best = NULL;
    tw__light_slot* dark = NULL;
    double nearest = (double)view->def.light_speed * LONGEST_GLIDE;
    for (uint32_t slot = 0; slot < view->lights.count; slot++) {
        tw__light_slot* light = &view->lights.items[slot];
        if (light->key != 0) {
            continue;
        }
        const double distance = (double)distance_between(light->position, cluster->position);
        if (light->level <= 0) {
            dark = dark ? dark : light;
        } else if (distance < nearest) {
            nearest = distance;
            best = light;
        }
    }
    return best ? best : dark;
}

static float range_of(const tw__light_cluster* cluster) {
    return 6 + 3 * sqrtf(cluster->power);
}

static void assign(tw_view* view, uint32_t index) {
    const tw__light_cluster* cluster = &view->light_clusters.items[index];
    tw__light_slot* light = cluster->is_taken ? NULL : spare_light_for(view, cluster);
    if (!light) {
        return;
    }
    if (light->level <= 0) {
        *light = (tw__light_slot){.position = {cluster->position[0], cluster->position[1], cluster->position[2]},
                                  .range = range_of(cluster),
                                  .fierceness = cluster->power / cluster->area};
    }
    light->key = cluster->square.key;
    light->cluster = index;
}

static void glide(const tw_view* view, tw__light_slot* light, float seconds) {
    const float fading = seconds / view->def.light_fade;
    if (light->cluster == TW__ABSENT) {
        light->level = tw__maxf(light->level - fading, 0);
        return;
    }
    const tw__light_cluster* cluster = &view->light_clusters.items[light->cluster];
    const float settled = 1 - (float)tw__exp((double)(-seconds / SETTLING_TIME));
    const float distance = distance_between(cluster->position, light->position);
    const float farthest = view->def.light_speed * seconds;
    const float share = settled * distance > farthest ? farthest / distance : settled;
    for (int axis = 0; axis < 3; axis++) {
        light->position[axis] += (cluster->position[axis] - light->position[axis]) * (double)share;
    }
    light->level += tw__clampf(cluster->power / (cluster->power + HALF_POWER) - light->level, -fading, fading);
    light->range = tw__lerpf(light->range, range_of(cluster), settled);
    light->fierceness = tw__lerpf(light->fierceness, cluster->power / cluster->area, settled);
}

void tw__view_move_lights(tw_view* view, float seconds) {
    find_own_clusters(view);
    const uint32_t chosen = rank_clusters(view);
    for (uint32_t rank = 0; rank < chosen; rank++) {
        assign(view, (uint32_t)view->order.items[rank]);
    }
    view->stats.lights = 0;
    for (uint32_t slot = 0; slot < view->lights.count; slot++) {
        glide(view, &view->lights.items[slot], seconds);
        view->stats.lights += view->lights.items[slot].level > 0;
    }
}

tw_light tw__view_show_light(const tw_view* view, uint32_t slot) {
    const tw__light_slot* light = &view->lights.items[slot];
    /* A slow swell and a quick flutter. */
    const float wobble =
        tw__noise(slot, 3.1 * view->clock, 0.37, 0.71) + tw__noise(slot, 0.53, 9.7 * view->clock, 0.29);
    const float flicker = 1 + view->def.flicker * tw__clampf(wobble, -1, 1);
    const float fierceness = tw__clampf(light->fierceness, 0, 1);
    return (tw_light){
        .position = {light->position[0], light->position[1], light->position[2]},
        .slot = slot,
        .intensity = light->level * flicker,
        .range = light->range,
        .color = {1, tw__lerpf(0.3F, 0.62F, fierceness), tw__lerpf(0.06F, 0.24F, fierceness)},
    };
}
