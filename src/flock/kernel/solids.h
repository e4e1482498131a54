/* Swerving from solids, with the urgency of avoid.h. Lanes that are far from one are left out, which changes nothing:
 * their urgency would be exactly 0, and their gap more than their free distance. */
#ifndef TW_FLOCK_KERNEL_SOLIDS_H
#define TW_FLOCK_KERNEL_SOLIDS_H

#include "flock/kernel/lanes.h"
#include "space/objects/solid.h"

typedef enum core_shape { CORE_POINT, CORE_SEGMENT, CORE_BOX, CORE_TURNED_BOX, CORE_CYLINDER } core_shape;

/* A solid about the flock's origin, as a core that is grown by a radius. */
typedef struct rounded_solid {
    tw__vec3 center;
    core_shape core;
    tw__vec3 axes[3]; /* one for a segment, and three for a turned box */
    float half_size[3];
    float rounding;
    bool is_tilted;
} rounded_solid;

/* What a member would reach while it looks ahead lies in a ball that has its path as a diameter. */
typedef struct look_ahead_paths {
    _Alignas(TW__ALIGNMENT) float path[3][TW__CHUNK_CAPACITY]; /* m */
    float middle[3][TW__CHUNK_CAPACITY];
    float radius[TW__CHUNK_CAPACITY]; /* of the ball, grown by the member's free distance and for rounding */
    tw__flock_chunk* chunk;
    tw__flock_box box; /* that holds all that any member looks at */
    float body_radius;
} look_ahead_paths;

/* A set of lanes that is near a solid. */
typedef struct encounter {
    vectors toward; /* its core */
    tw__floats distance;
} encounter;

static rounded_solid round_solid(const tw__solid* solid, tw__vec3 center) {
    rounded_solid shape = {.center = center, .half_size = {solid->half.x, solid->half.y, solid->half.z}};
    const float length = tw__length3(solid->half);
    if (solid->shape == TW__SOLID_CYLINDER) {
        shape.core = CORE_CYLINDER;
        shape.half_size[0] = solid->radius;
    } else if (solid->shape == TW__SOLID_BOX) {
        memcpy(shape.axes, solid->axes, sizeof shape.axes);
        shape.core = solid->axes[0].x == 1 && solid->axes[1].y == 1 ? CORE_BOX : CORE_TURNED_BOX;
        shape.is_tilted = solid->axes[1].y != 1;
    } else {
        shape.core = length > 0 ? CORE_SEGMENT : CORE_POINT;
        shape.axes[0] = length > 0 ? tw__scale3(solid->half, 1 / length) : solid->half;
        shape.half_size[0] = length;
        shape.rounding = solid->radius;
        shape.is_tilted = solid->half.y != 0 && (solid->half.x != 0 || solid->half.z != 0);
    }
    return shape;
}

/* Also gives each member the free distance that it has if no solid is near. */
static void look_ahead(tw__flock_chunk* chunk, look_ahead_paths* ahead) {
    const tw__flock_plan* plan = chunk->plan;
    const tw__members from = chunk->from;
    const float seconds = plan->flock->def.avoid_look_ahead;
    const float two_steps = 2 * plan->world->step_seconds;
    const float least_free = plan->flock->def.avoid_clearance + BOIDS_FREE_MARGIN;
    const float most_free = chunk->look_ahead;
    const float body = ahead->body_radius + tw__maxf(chunk->habitat.body.height, chunk->habitat.body.step_height);
    const float rounding =
        1e-6F * (tw__length3(tw__vector_of(chunk->box.least)) + tw__length3(tw__vector_of(chunk->box.most)));
    for (uint32_t i = 0, count = chunk->count; i < count; i += TW__LANES) {
        const tw__floats speed = tw__load(from.speed + i);
        const tw__floats length = times(speed, seconds);
        const vectors path = scale3(load3(from.heading, i), length);
        const tw__floats free = tw__least(plus(times(speed, two_steps), least_free), tw__splat(most_free));
        store_force(ahead->path, i, path);
        store_force(ahead->middle, i, add3(load3(from.position, i), scale3(path, tw__splat(0.5F))));
        tw__store(ahead->radius + i, plus(tw__add(times(length, 0.52F), times(free, 1.001F)), body + rounding));
        tw__store(chunk->free + i, free);
    }
    clear_tally(chunk->tallies, chunk->count);
}

TW__INLINE tw__floats beyond(tw__floats offset, float half_size) {
    return tw__subtract(offset, clamped(offset, -half_size, half_size));
}

/* Lists the sets of lanes by their first members, without a branch that would often be mispredicted. */
TW__INLINE size_t list_lanes_near_axis(vectors center, float half_axis, float radius, look_ahead_paths* ahead,
                                       uint32_t* near_lanes) {
    size_t near_count = 0;
    for (size_t i = 0, count = ahead->chunk->count; i < count; i += TW__LANES) {
        vectors offset = subtract3(center, load_force(ahead->middle, i));
        offset.y = half_axis > 0 ? beyond(offset.y, half_axis) : offset.y;
        const tw__floats reach = plus(tw__load(ahead->radius + i), radius);
        near_lanes[near_count] = (uint32_t)i;
        near_count += tw__lane_bits(tw__less(dot3(offset, offset), tw__multiply(reach, reach))) != 0;
    }
    return near_count;
}

/* It measures from the axis of an upright round solid, since a sphere around a trunk would be many times too wide. */
TW__INLINE size_t list_near_lanes(const tw__solid* solid, tw__vec3 center, look_ahead_paths* ahead,
                                  uint32_t* near_lanes) {
    const float travel = tw__length3(solid->velocity) * ahead->chunk->plan->flock->def.avoid_look_ahead;
    const float radius = solid->radius + travel;
    const float length = tw__length3(solid->half);
    if (solid->shape != TW__SOLID_BOX && solid->half.x == 0 && solid->half.z == 0 && length > solid->radius) {
        return list_lanes_near_axis(splat3(center), 1.001F * length, 1.001F * radius, ahead, near_lanes);
    }
    return list_lanes_near_axis(splat3(center), 0, 1.001F * (length + radius), ahead, near_lanes);
}

/* The way to the nearest point of a solid's core, from the way to its center. */
TW__INLINE vectors way_to_core(const rounded_solid* solid, core_shape core, vectors offset) {
    const float* half = solid->half_size;
    if (core == CORE_BOX) {
        return (vectors){beyond(offset.x, half[0]), beyond(offset.y, half[1]), beyond(offset.z, half[2])};
    }
    if (core == CORE_CYLINDER) {
        const tw__floats apart =
            length_from(tw__add(tw__multiply(offset.x, offset.x), tw__multiply(offset.z, offset.z)));
        const tw__floats share = tw__divide(beyond(apart, half[0]), apart);
        return (vectors){tw__multiply(offset.x, share), beyond(offset.y, half[1]), tw__multiply(offset.z, share)};
    }
    vectors way = offset;
    for (int k = 0; k < (core == CORE_TURNED_BOX ? 3 : core == CORE_SEGMENT); k++) {
        const vectors axis = splat3(solid->axes[k]);
        way = subtract3(way, scale3(axis, clamped(dot3(offset, axis), -half[k], half[k])));
    }
    return way;
}

/* A walker meets a solid with the point between its knees and its head that is nearest to the solid's middle. */
TW__INLINE void meet(const tw__flock_chunk* chunk, rounded_solid solid, core_shape core, const uint32_t* near_lanes,
                     size_t near_count, encounter* met) {
    const tw__members from = chunk->from;
    const tw__body body = chunk->habitat.body;
    for (size_t k = 0; k < near_count; k++) {
        vectors offset = subtract3(splat3(solid.center), load3(from.position, near_lanes[k]));
        if (body.medium == TW_MEDIUM_LAND) {
            offset.y =
                tw__subtract(offset.y, clamped(offset.y, body.step_height, tw__maxf(body.height, body.step_height)));
        }
        met[k].toward = way_to_core(&solid, core, offset);
        met[k].distance = length_from(dot3(met[k].toward, met[k].toward));
    }
}

static void meet_any(const tw__flock_chunk* chunk, const rounded_solid* solid, const uint32_t* near_lanes,
                     size_t near_count, encounter* met) {
    if (solid->core == CORE_POINT) {
        meet(chunk, *solid, CORE_POINT, near_lanes, near_count, met);
    } else if (solid->core == CORE_SEGMENT) {
        meet(chunk, *solid, CORE_SEGMENT, near_lanes, near_count, met);
    } else if (solid->core == CORE_BOX) {
        meet(chunk, *solid, CORE_BOX, near_lanes, near_count, met);
    } else if (solid->core == CORE_CYLINDER) {
        meet(chunk, *solid, CORE_CYLINDER, near_lanes, near_count, met);
    } else {
        meet(chunk, *solid, CORE_TURNED_BOX, near_lanes, near_count, met);
    }
}

/* A walker pays no heed to what it steps over or passes under. */
TW__INLINE tw__floats unless_clear(const tw__flock_chunk* chunk, uint32_t index, float middle, float half_height,
                                   tw__floats urgency) {
    const tw__body* body = &chunk->habitat.body;
    const tw__floats feet = tw__load(chunk->from.position[1] + index);
    const tw__ints is_in_the_way = tw__and(tw__less(feet, tw__splat(middle + half_height - body->step_height - 1e-4F)),
                                           tw__less(tw__splat(middle - half_height - body->height), feet));
    return tw__select(is_in_the_way, urgency, tw__splat(0));
}

/* Three loops, since one long chain of roots and divisions would leave the CPU waiting. */
static void swerve_from(tw__flock_chunk* chunk, const tw__solid* solid, tw__vec3 center, look_ahead_paths* ahead) {
    const tw_flock_def* def = &chunk->plan->flock->def;
    uint32_t near_lanes[TW__CHUNK / TW__LANES];
    encounter met[TW__CHUNK / TW__LANES];
    const size_t near_count = list_near_lanes(solid, center, ahead, near_lanes);
    if (near_count == 0) {
        return;
    }
    const rounded_solid shape = round_solid(solid, center);
    meet_any(chunk, &shape, near_lanes, near_count, met);
    const vectors its_path = splat3(tw__scale3(solid->velocity, -def->avoid_look_ahead));
    const float clearance = def->avoid_clearance + 1e-6F;
    const float doubt = ahead->body_radius + (shape.is_tilted ? chunk->habitat.body.height : 0);
    const bool walks = def->kind == TW_FLOCK_HERD;
    for (size_t k = 0; k < near_count; k++) {
        const uint32_t i = near_lanes[k];
        const tw__floats distance = met[k].distance;
        const tw__floats gap = plus(distance, -shape.rounding);
        /* The gap and the reach are both multiplied by the distance, so that no division waits for another. */
        const tw__floats closing = at_least(dot3(met[k].toward, add3(its_path, load_force(ahead->path, i))), 0);
        const tw__floats share = tw__divide(tw__multiply(gap, distance), tw__add(closing, times(distance, clearance)));
        tw__floats urgency = clamped(one_minus(share), 0, 1);
        urgency = walks ? unless_clear(chunk, i, center.y, solid->extent[1], urgency) : urgency;
        add_to_tally(chunk->tallies, i, met[k].toward, tw__multiply(urgency, tw__divide(tw__splat(-1), distance)));
        raise_to(chunk->forces.speedup + i, urgency);
        tw__store(chunk->free + i, tw__least(at_least(plus(gap, -doubt), 0), tw__load(chunk->free + i)));
    }
}

static bool avoid_solid(void* user, const tw__solid* solid) {
    look_ahead_paths* ahead = user;
    tw__flock_chunk* chunk = ahead->chunk;
    const tw__vec3 center = tw__offset3(solid->center, chunk->plan->flock->origin);
    const tw__vec3 gap = tw__subtract3(center, tw__nearest_in_box(&ahead->box, center));
    const float rise = fabsf(solid->velocity.y) * chunk->plan->flock->def.avoid_look_ahead;
    if (fabsf(gap.y) > solid->extent[1] + rise || fabsf(gap.x) > solid->extent[0] + tw__solid_lead(solid, 0) ||
        fabsf(gap.z) > solid->extent[2] + tw__solid_lead(solid, 2)) {
        return false;
    }
    if (!chunk->is_near_solids) {
        look_ahead(chunk, ahead);
        chunk->is_near_solids = true;
    }
    swerve_from(chunk, solid, center, ahead);
    return false;
}

static void avoid_solids(tw__flock_chunk* chunk) {
    const tw__body* body = &chunk->habitat.body;
    look_ahead_paths ahead;
    ahead.chunk = chunk;
    ahead.body_radius = tw__maxf(body->radius, BOIDS_FREE_MARGIN) + BOIDS_FREE_MARGIN;
    ahead.box = tw__grown_box(chunk->box, chunk->look_ahead + ahead.body_radius);
    ahead.box.most[1] += tw__maxf(body->height, body->step_height);
    tw__search_solids_near(chunk->plan, &ahead.box, avoid_solid, &ahead);
    if (chunk->is_near_solids) {
        apply_tally(chunk->tallies, chunk->count, 1, chunk->forces.avoid);
    }
}

/* Whether any member has moved its free distance. That is so of one that the bounds have moved far, too. */
static bool may_meet_solids(const tw__flock_chunk* chunk) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < chunk->count; i += TW__LANES) {
        const vectors move = subtract3(load3(chunk->to.position, i), load3(chunk->from.position, i));
        const tw__floats free = chunk->is_near_solids ? tw__load(chunk->free + i) : tw__splat(chunk->look_ahead);
        const uint32_t members = (1U << tw__minu(chunk->count - i, TW__LANES)) - 1;
        found |= ~tw__lane_bits(tw__less(dot3(move, move), tw__multiply(free, free))) & members;
    }
    return found != 0;
}

#endif
