/* Places one ring of a pattern: asks its function for spots, walks each arm there, and lights what can stand. */
#include "burnable/burnable.h"
#include "pattern/state.h"
#include "space/ground/paint.h"
#include "space/ground/terrain.h"
#include "space/query/ray.h"

#define STRIDE 0.5    /* m between two looks at the ground along an arm */
#define CLEARANCE 0.3 /* m above the ground at which an arm feels for obstacles */

uint32_t tw__ring_count(const tw_pattern_def* def) {
    return (uint32_t)((double)def->radius / (double)def->spacing * (1 + 1e-6));
}

static bool has_floor(const tw_world* world, uint32_t layer, const double position[3]) {
    return tw__has_floor(world, layer, tw__cell_of(world, 0, position[0]), tw__cell_of(world, 1, position[2]));
}

static void position_along(const tw_world* world, const tw_pattern_def* def, const float from[2], const float to[2],
                           double fraction, double out_position[3]) {
    for (int axis = 0; axis < 2; axis++) {
        const double offset = (double)from[axis] + (double)(to[axis] - from[axis]) * fraction;
        out_position[2 * axis] = tw__clamp(def->point[axis] + offset, -TW__REACH, TW__REACH);
    }
    const float height = tw__surface_at(world, def->layer, out_position[0], out_position[2]);
    out_position[1] = (double)height + CLEARANCE;
}

typedef enum walk_end { ARRIVED, BLOCKED, STRUCK } walk_end;

/* `out_point` gets the x and z where it arrived, or where it struck an obstacle. */
static walk_end walk(const tw_world* world, const tw_pattern_def* def, const float from[2], const float to[2],
                     double out_point[2]) {
    const double length = (double)tw__length3((tw__vec3){to[0] - from[0], 0, to[1] - from[1]});
    const uint32_t strides = (uint32_t)(length / STRIDE) + 1;
    double here[3];
    position_along(world, def, from, to, 0, here);
    for (uint32_t stride = 1; stride <= strides; stride++) {
        double next[3];
        position_along(world, def, from, to, (double)stride / strides, next);
        if (!has_floor(world, def->layer, next) ||
            fabs(next[1] - here[1]) > (double)def->cliff * length / strides + 1e-4) {
            return BLOCKED;
        }
        tw_ray_hit hit;
        if (tw__ray_cast(world, here, next, def->mask, 0, &hit) &&
            (hit.kind == TW_HIT_WALL || hit.kind == TW_HIT_OBSTACLE)) {
            out_point[0] = hit.position[0];
            out_point[1] = hit.position[2];
            return hit.kind == TW_HIT_OBSTACLE ? STRUCK : BLOCKED;
        }
        memcpy(here, next, sizeof here);
    }
    out_point[0] = here[0];
    out_point[1] = here[2];
    return ARRIVED;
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

/* A tree is often an obstacle too, and then the flame that it stops lands on it. */
static void reach_for(tw_world* world, uint32_t index, const tw_pattern_spot* spot) {
    static const float center[2] = {0, 0};
    tw__pattern* pattern = tw__pool_at(&world->patterns->pool, index);
    const tw_pattern_def* def = &pattern->def;
    const bool has_arm = !(spot->flags & TW_SPOT_NO_ARM);
    if (has_arm && pattern->arms->has_ended[spot->arm]) {
        return;
    }
    double point[2];
    const walk_end end = walk(world, def, has_arm ? &pattern->arms->tips[2 * spot->arm] : center, spot->offset, point);
    if (has_arm) {
        pattern->arms->has_ended[spot->arm] = end != ARRIVED;
        memcpy(&pattern->arms->tips[2 * spot->arm], spot->offset, sizeof spot->offset);
    }
    if (end != BLOCKED && !(spot->flags & TW_SPOT_NO_FLAME) &&
        (end == ARRIVED || tw__burnables_touch(world, pattern->info.fire, def->layer, point, def->flame_radius) != 0)) {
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
           TW__RESERVE(tw__memory_of(world), &world->patterns->flames, world->patterns->flames.count + spot_count);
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
    for (uint32_t i = 0; i < count; i++) {
        if (is_sound(&spots[i])) {
            reach_for(world, index, &spots[i]);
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
