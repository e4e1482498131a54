/* Swerving from obstacles, with the urgency of avoid.h. Lanes that are far from one are left out, which changes
 * nothing: their urgency would be exactly 0, and their gap more than their room. */
#ifndef TW_FLOCK_KERNEL_OBSTACLES_H
#define TW_FLOCK_KERNEL_OBSTACLES_H

#include "flock/kernel/lanes.h"

/* What a member would reach while it looks ahead lies in a ball that has its path as a diameter. */
typedef struct look_ahead_paths {
    _Alignas(TW__ALIGNMENT) float path[3][TW__CHUNK_CAPACITY]; /* m */
    float middle[3][TW__CHUNK_CAPACITY];
    float radius[TW__CHUNK_CAPACITY]; /* of the ball, grown by the member's room and for rounding */
} look_ahead_paths;

/* A set of lanes that is near an obstacle. */
typedef struct encounter {
    vectors toward; /* its core */
    tw__floats distance;
} encounter;

/* Also gives each member the room that it has if no obstacle is near. */
static void look_ahead(tw__flock_chunk* chunk, look_ahead_paths* ahead) {
    const tw__flock_plan* plan = chunk->plan;
    const tw__members from = chunk->from;
    const float seconds = plan->flock->def.avoid_look_ahead;
    const float two_steps = 2 * plan->world->step_seconds;
    const float least_room = plan->flock->def.avoid_clearance + 2 * TW__FREE_MARGIN;
    const float most_room = plan->look_ahead;
    const float rounding =
        1e-6F * (tw__length3(tw__vector_of(chunk->box.least)) + tw__length3(tw__vector_of(chunk->box.most)));
    for (uint32_t i = 0, count = chunk->count; i < count; i += TW__LANES) {
        const tw__floats speed = tw__load(from.speed + i);
        const tw__floats length = times(speed, seconds);
        const vectors path = scale3(load3(from.heading, i), length);
        const tw__floats room = tw__least(plus(times(speed, two_steps), least_room), tw__splat(most_room));
        store_force(ahead->path, i, path);
        store_force(ahead->middle, i, add3(load3(from.position, i), scale3(path, tw__splat(0.5F))));
        tw__store(ahead->radius + i, plus(tw__add(times(length, 0.52F), times(room, 1.001F)), rounding));
        tw__store(chunk->room + i, room);
    }
}

/* Lists the sets of lanes by their first members, without a branch that would often be mispredicted. */
TW__INLINE size_t list_near_lanes(const tw__nearby_obstacle* obstacle, look_ahead_paths* ahead, uint32_t count,
                                  uint32_t* near_lanes) {
    const vectors center = splat3(obstacle->center);
    const float obstacle_reach = 1.001F * obstacle->reach;
    size_t near_count = 0;
    for (uint32_t i = 0; i < count; i += TW__LANES) {
        const vectors offset = subtract3(center, load_force(ahead->middle, i));
        const tw__floats reach = plus(tw__load(ahead->radius + i), obstacle_reach);
        near_lanes[near_count] = i;
        near_count += tw__lane_bits(tw__less(dot3(offset, offset), tw__multiply(reach, reach))) != 0;
    }
    return near_count;
}

TW__INLINE tw__floats beyond(tw__floats offset, float half_size) {
    return tw__subtract(offset, clamped(offset, -half_size, half_size));
}

/* The way to the nearest point of an obstacle's core, from the way to its center. */
TW__INLINE vectors way_to_core(const tw__nearby_obstacle* obstacle, tw__core core, vectors offset) {
    const float* half = obstacle->half_size;
    if (core == TW__CORE_BOX) {
        return (vectors){beyond(offset.x, half[0]), beyond(offset.y, half[1]), beyond(offset.z, half[2])};
    }
    vectors way = offset;
    for (int k = 0; k < (core == TW__CORE_TURNED_BOX ? 3 : core == TW__CORE_SEGMENT); k++) {
        const vectors axis = splat3(obstacle->axes[k]);
        way = subtract3(way, scale3(axis, clamped(dot3(offset, axis), -half[k], half[k])));
    }
    return way;
}

TW__INLINE void meet(const tw__flock_chunk* chunk, tw__nearby_obstacle obstacle, tw__core core,
                     const uint32_t* near_lanes, size_t near_count, encounter* met) {
    const tw__members from = chunk->from;
    for (size_t k = 0; k < near_count; k++) {
        const vectors offset = subtract3(splat3(obstacle.center), load3(from.position, near_lanes[k]));
        met[k].toward = way_to_core(&obstacle, core, offset);
        met[k].distance = length_from(dot3(met[k].toward, met[k].toward));
    }
}

/* Three loops, since one long chain of roots and divisions would leave the CPU waiting. */
static void swerve_from(tw__flock_chunk* chunk, const tw__nearby_obstacle* obstacle, look_ahead_paths* ahead) {
    uint32_t near_lanes[TW__CHUNK / TW__LANES];
    encounter met[TW__CHUNK / TW__LANES];
    const size_t near_count = list_near_lanes(obstacle, ahead, chunk->count, near_lanes);
    if (obstacle->core == TW__CORE_POINT) {
        meet(chunk, *obstacle, TW__CORE_POINT, near_lanes, near_count, met);
    } else if (obstacle->core == TW__CORE_SEGMENT) {
        meet(chunk, *obstacle, TW__CORE_SEGMENT, near_lanes, near_count, met);
    } else if (obstacle->core == TW__CORE_BOX) {
        meet(chunk, *obstacle, TW__CORE_BOX, near_lanes, near_count, met);
    } else {
        meet(chunk, *obstacle, TW__CORE_TURNED_BOX, near_lanes, near_count, met);
    }
    const tw_flock_def* def = &chunk->plan->flock->def;
    const vectors its_path = splat3(tw__scale3(tw__vector_of(obstacle->def->velocity), -def->avoid_look_ahead));
    const float clearance = def->avoid_clearance + 1e-6F;
    const float rounding = obstacle->rounding;
    for (size_t k = 0; k < near_count; k++) {
        const uint32_t i = near_lanes[k];
        const tw__floats distance = met[k].distance;
        const tw__floats gap = plus(distance, -rounding);
        /* The gap and the reach are both multiplied by the distance, so that no division waits for another. */
        const tw__floats closing = at_least(dot3(met[k].toward, add3(its_path, load_force(ahead->path, i))), 0);
        const tw__floats share = tw__divide(tw__multiply(gap, distance), tw__add(closing, times(distance, clearance)));
        const tw__floats urgency = clamped(one_minus(share), 0, 1);
        add_force(chunk->forces.avoid, i,
                  scale3(met[k].toward, tw__multiply(urgency, tw__divide(tw__splat(-1), distance))));
        raise_to(chunk->forces.speedup + i, urgency);
        tw__store(chunk->room + i, tw__least(gap, tw__load(chunk->room + i)));
    }
}

static void avoid_obstacles(tw__flock_chunk* chunk) {
    const tw__flock_plan* plan = chunk->plan;
    look_ahead_paths ahead;
    chunk->is_near_obstacles = false;
    for (uint32_t i = 0; i < plan->obstacle_count; i++) {
        const float reach = plan->obstacles[i].reach + plan->look_ahead;
        if (tw__box_gap_squared(&chunk->box, plan->obstacles[i].center) >= reach * reach) {
            continue;
        }
        if (!chunk->is_near_obstacles) {
            look_ahead(chunk, &ahead);
            chunk->is_near_obstacles = true;
        }
        swerve_from(chunk, &plan->obstacles[i], &ahead);
    }
}

/* Whether any member has moved as far as its room. That is so of one that the bounds have moved far, too. */
static bool may_meet_obstacles(const tw__flock_chunk* chunk) {
    const tw__flock_plan* plan = chunk->plan;
    uint32_t found = 0;
    for (uint32_t i = 0; i < chunk->count; i += TW__LANES) {
        const vectors move = subtract3(load3(chunk->to.position, i), load3(chunk->from.position, i));
        const tw__floats room = chunk->is_near_obstacles ? tw__load(chunk->room + i) : tw__splat(plan->look_ahead);
        const tw__floats safe = at_least(plus(room, -TW__FREE_MARGIN), 0);
        const uint32_t members = (1U << tw__minu(chunk->count - i, TW__LANES)) - 1;
        found |= ~tw__lane_bits(tw__less(dot3(move, move), tw__multiply(safe, safe))) & members;
    }
    return found != 0;
}

#endif
