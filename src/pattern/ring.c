/* Places one ring of a pattern: asks its function for spots, walks each arm there, and lights what can stand. */
#include "burnable/burnable.h"
#include "pattern/state.h"
#include "space/ground/terrain.h"
#include "space/objects/solid.h"
#include "space/query/body.h"

#define STRIDE 0.5       /* m between two samples of the terrain along an arm */
#define STRIKE_GAP 0.05F /* m; an arm stops a little short of what it strikes */

uint32_t tw__ring_count(const tw_pattern_def* def) {
    return (uint32_t)((double)def->radius / (double)def->spacing * (1 + 1e-6));
}

static bool is_caster(void* user, const tw__solid* solid) {
    tw__splash* burst = user;
    const double x = burst->source[0] - solid->center[0];
    const double z = burst->source[2] - solid->center[2];
    const double core = (double)solid->radius / 2;
    const bool is_upright = solid->shape != TW__SOLID_BOX && solid->half.x == 0 && solid->half.z == 0;
    if (is_upright && x * x + z * z < core * core && solid->owner > burst->ignored) {
        burst->ignored = solid->owner;
    }
    return false;
}

/* Where its arms start: its center, or the nearer side of a wall or a solid that it has landed on. A round solid that
 * it is in the middle of, such as the body of its caster, has no side, and the arms pass out of it. */
static void find_start(const tw_world* world, const tw_pattern_def* def, double out_start[3]) {
    const double height = (double)(tw__surface_at(world, def->layer, def->point[0], def->point[1]) + TW__ARM_CLEARANCE);
    tw__splash burst = {.shape.layer = def->layer, .source = {def->point[0], height, def->point[1]}};
    tw__solids_search(world, def->point, def->point, def->mask, is_caster, &burst);
    burst = tw__splash_from(world, &burst.shape, burst.source, def->mask, burst.ignored);
    memcpy(out_start, burst.source, sizeof burst.source);
}

static void position_at(const tw_pattern_def* def, const float offset[2], double out_position[3]) {
    out_position[0] = tw__clamp(def->point[0] + (double)offset[0], -TW__REACH, TW__REACH);
    out_position[1] = 0;
    out_position[2] = tw__clamp(def->point[1] + (double)offset[1], -TW__REACH, TW__REACH);
}

/* Only the slope along the way counts, so an arm can follow a steep hillside. */
static bool crosses_cliff(const tw_world* world, float steepest, const double from[3], const double to[3]) {
    const double way[2] = {to[0] - from[0], to[2] - from[2]};
    const double length = sqrt(way[0] * way[0] + way[1] * way[1]);
    const uint32_t strides = tw__terrain_is_flat(world) ? 0 : (uint32_t)(length / STRIDE) + 1;
    float here = tw__height_at(world, from[0], from[2]);
    for (uint32_t stride = 1; stride <= strides; stride++) {
        const float next =
            tw__height_at(world, from[0] + way[0] * stride / strides, from[2] + way[1] * stride / strides);
        if ((double)fabsf(next - here) > (double)steepest * length / strides + 1e-4) {
            return true;
        }
        here = next;
    }
    return false;
}

typedef enum arm_end { ARRIVED, BLOCKED, STRUCK } arm_end;

/* `out_point` gets the x and z where it arrived, or where it struck a solid. */
static arm_end extend_arm(const tw_world* world, const tw_pattern_def* def, const double from[3], const double to[3],
                          double out_point[2]) {
    const tw__body tip = {
        .medium = TW_MEDIUM_LAND,
        .mask = def->mask,
        .layer = def->layer,
        .height = (float)TW__SPLASH_HEIGHT,
        .step_height = TW__ARM_CLEARANCE,
        .steepest = TW__NO_LIMIT,
        .wading_depth = TW__NO_LIMIT,
    };
    tw_ray_hit hit;
    const bool is_stopped = tw__sweep(world, &tip, from, to, TW__MEETS_ALL, &hit);
    out_point[0] = hit.position[0];
    out_point[1] = hit.position[2];
    if (crosses_cliff(world, def->cliff, from, hit.position)) {
        return BLOCKED;
    }
    return !is_stopped ? ARRIVED : hit.kind == TW_HIT_OBSTACLE || hit.kind == TW_HIT_BURNABLE ? STRUCK : BLOCKED;
}

static void light_spot(tw_world* world, uint32_t index, const double point[2]) {
    tw__pattern* pattern = tw__pool_at(&world->patterns->pool, index);
    const tw_pattern_def* def = &pattern->def;
    if (!tw__flame_can_stand(world, def->layer, point) || !tw__trail_claim(pattern->trail, point)) {
        return;
    }
    const tw_flame_def flame = {
        .layer = def->layer,
        .point = {point[0], point[1]},
        .fire = pattern->info.fire,
        .lifetime = def->flame_lifetime,
        .radius = def->flame_radius,
        .lights_fuel = def->lights_fuel,
    };
    tw__flame_add(world, &flame, tw__pool_id(&world->patterns->pool, index));
    pattern->info.placed++;
    pattern->info.burning++;
}

/* Whether a spot is on its way out of the barrier that holds the center, but is still behind its face. */
static bool is_emerging(const tw_pattern_def* def, const double start[3], const tw_pattern_spot* spot) {
    const double out[2] = {start[0] - def->point[0], start[2] - def->point[1]};
    const double along = out[0] * (double)spot->offset[0] + out[1] * (double)spot->offset[1];
    return along > 0 && along < out[0] * out[0] + out[1] * out[1];
}

/* An arm that strikes a solid leaves a flame there only if that touches a burnable. */
static void reach_for(tw_world* world, uint32_t index, const double start[3], const tw_pattern_spot* spot) {
    tw__pattern* pattern = tw__pool_at(&world->patterns->pool, index);
    const tw_pattern_def* def = &pattern->def;
    const bool has_arm = !(spot->flags & TW_SPOT_NO_ARM);
    float* tip = &pattern->arms->tips[2 * spot->arm];
    if (has_arm && pattern->arms->has_ended[spot->arm]) {
        return;
    }
    double from[3];
    double to[3];
    double point[2];
    position_at(def, tip, from);
    position_at(def, spot->offset, to);
    const bool has_left_center = has_arm && (tip[0] != 0 || tip[1] != 0);
    const arm_end end = extend_arm(world, def, has_left_center ? from : start, to, point);
    if (has_arm && (has_left_center || end == ARRIVED || !is_emerging(def, start, spot))) {
        pattern->arms->has_ended[spot->arm] = end != ARRIVED;
        memcpy(tip, spot->offset, sizeof spot->offset);
    }
    if (end == BLOCKED || (spot->flags & TW_SPOT_NO_FLAME)) {
        return;
    }
    const tw_id struck =
        end == STRUCK ? tw__burnable_under_flame(world, def->layer, point, tw__maxf(def->flame_radius, STRIKE_GAP)) : 0;
    if (struck != 0) {
        tw__burnable_ignite(world, struck, pattern->info.fire);
    }
    if (end == ARRIVED || struck != 0) {
        light_spot(world, index, point);
    }
}

static void warn_once(tw_world* world, tw__pattern* pattern, const char* trouble) {
    if (!pattern->has_warned) {
        tw__warn(world, "the custom pattern '%s' %s", pattern->def.custom, trouble);
    }
    pattern->has_warned = true;
}

static bool is_sound(const tw_pattern_spot* spot) {
    return fabsf(spot->offset[0]) <= TW__PATTERN_REACH && fabsf(spot->offset[1]) <= TW__PATTERN_REACH &&
           spot->arm < TW_MAX_PATTERN_ARMS;
}

static bool make_room(tw_world* world, tw__pattern* pattern, uint32_t spot_count) {
    tw__arms* arms = tw__shared_write(tw__memory_of(world), pattern->arms);
    pattern->arms = arms ? arms : pattern->arms;
    return arms && tw__trail_prepare(world, &pattern->trail, spot_count, pattern->def.spacing / 2) &&
           tw__flames_reserve(world, spot_count);
}

static void place_spots(tw_world* world, uint32_t index, tw__pattern_binding binding, tw_pattern_spot* spots) {
    tw__pattern* pattern = tw__pool_at(&world->patterns->pool, index);
    pattern->info.rings++;
    pattern->last_ring_at = world->step;
    const tw_pattern_ring ring = {
        .def = &pattern->def,
        .tips = pattern->arms->tips,
        .state = pattern->arms->state,
        .user = binding.user,
        .seed = pattern->seed,
        .index = pattern->info.rings,
        .distance = (float)pattern->info.rings * pattern->def.spacing,
    };
    const uint32_t count = tw__minu(binding.function(&ring, spots), TW_MAX_PATTERN_SPOTS);
    double start[3];
    find_start(world, &pattern->def, start);
    for (uint32_t i = 0; i < count; i++) {
        if (is_sound(&spots[i])) {
            reach_for(world, index, start, &spots[i]);
        } else if (pattern->def.kind == TW_PATTERN_CUSTOM) {
            warn_once(world, pattern, "gave a spot beyond 2000 m or an arm above 255, which is left out");
        }
    }
}

void tw__pattern_place_ring(tw_world* world, uint32_t index) {
    tw__pattern* pattern = tw__pool_at(&world->patterns->pool, index);
    const bool is_custom = pattern->def.kind == TW_PATTERN_CUSTOM;
    tw__pattern_binding binding = {is_custom ? NULL : tw__pattern_function(pattern->def.kind), NULL};
    const void* bound = is_custom ? tw__find_binding(world, tw__pattern_table.name, pattern->def.custom) : &binding;
    if (!bound) {
        warn_once(world, pattern, "is not bound, and waits for tw_pattern_bind");
        return;
    }
    memmove(&binding, bound, sizeof binding);
    const uint32_t spot_count = is_custom ? TW_MAX_PATTERN_SPOTS : pattern->def.directions;
    tw_pattern_spot* spots = tw__allocate_zeroed(tw__memory_of(world), spot_count * sizeof *spots);
    if (spots && make_room(world, pattern, spot_count)) {
        place_spots(world, index, binding, spots);
    } else {
        tw__defer_work(world);
    }
    tw__free(tw__memory_of(world), spots, spot_count * sizeof *spots);
}
