/* Swerving from bounds, obstacles and the edges of a band of altitude. The urgency grows from 0, where a member starts
 * to, to 1 at the surface. */
#ifndef TW_FLOCK_KERNEL_AVOID_H
#define TW_FLOCK_KERNEL_AVOID_H

#include "flock/lanes.h"

#define BAND_PULL                                                                                       \
    0.5F /* the weight toward the middle of the band, without which a flock lies flat against its edges \
          */

/* It starts at the clearance plus the distance that would be closed while looking ahead. */
TW__INLINE tw__floats urgency_of(const tw_flock_def* def, tw__floats gap, tw__floats closing_speed) {
    const tw__floats reach =
        plus(times(at_least(closing_speed, 0), def->avoid_look_ahead), def->avoid_clearance + 1e-6F);
    return clamped(one_minus(tw__divide(gap, reach)), 0, 1);
}

/* `side` is 1 for a plane that members stay above, and -1 for one that they stay below. Any heading toward it counts
 * from the full distance: by the closing speed, the sides of a corner would each undo the swerve from the others. */
static void avoid_plane(tw__chunk* chunk, int axis, float plane, float side) {
    const tw_flock_def* def = &chunk->plan->flock->def;
    for (uint32_t i = 0; i < chunk->count; i += TW__LANES) {
        const tw__floats gap = times(plus(tw__load(chunk->from.position[axis] + i), -plane), side);
        const tw__floats toward = clamped(times(tw__load(chunk->from.heading[axis] + i), -2 * side), 0, 1);
        const tw__floats approaching = tw__multiply(urgency_of(def, gap, tw__load(chunk->from.speed + i)), toward);
        const tw__floats urgency = tw__most(approaching, urgency_of(def, gap, tw__splat(0)));
        add_to(chunk->urges.avoid[axis] + i, times(urgency, side));
        raise_to(chunk->urges.urgency + i, urgency);
    }
}

static void avoid_bounds(tw__chunk* chunk) {
    const tw__flock_plan* plan = chunk->plan;
    for (int axis = 0; axis < 3; axis += plan->flock->def.kind == TW_FLOCK_HERD ? 2 : 1) {
        if (chunk->box.least[axis] - plan->look_ahead < plan->habitat.bounds.least[axis]) {
            avoid_plane(chunk, axis, plan->habitat.bounds.least[axis], 1);
        }
        if (chunk->box.most[axis] + plan->look_ahead > plan->habitat.bounds.most[axis]) {
            avoid_plane(chunk, axis, plan->habitat.bounds.most[axis], -1);
        }
    }
}

TW__INLINE tw__floats urgency_at_edge(tw__floats gap, tw__floats closing, float margin) {
    return clamped(one_minus(tw__divide(gap, plus(at_least(closing, 0), margin))), 0, 1);
}

/* The band follows the terrain, or the water where that is higher. */
static void hold_altitude(tw__chunk* chunk) {
    const tw_flock_def* def = &chunk->plan->flock->def;
    const float water = chunk->habitat.water;
    const float margin = tw__maxf((def->altitude[1] - def->altitude[0]) / 8, 0.1F);
    const float pull = def->vortex_radius > 0 ? 0 : BAND_PULL;
    for (uint32_t i = 0; i < chunk->count; i += TW__LANES) {
        const tw__floats ground = at_least(tw__load(chunk->ground[0] + i), water);
        const tw__floats rise = tw__subtract(at_least(tw__load(chunk->ground[1] + i), water), ground);
        const tw__floats look = times(tw__load(chunk->from.speed + i), def->avoid_look_ahead);
        const tw__floats gain = tw__subtract(tw__multiply(tw__load(chunk->from.heading[1] + i), look), rise);
        const tw__floats altitude = tw__subtract(tw__load(chunk->from.position[1] + i), ground);
        const tw__floats climb = urgency_at_edge(plus(altitude, -def->altitude[0]), times(gain, -1), margin);
        const tw__floats sink = urgency_at_edge(plus(times(altitude, -1), def->altitude[1]), gain, margin);
        add_to(chunk->urges.avoid[1] + i, times(tw__subtract(climb, sink), 0.5F));

        const tw__floats off_middle = times(plus(altitude, -(def->altitude[0] + def->altitude[1]) / 2), 0.25F / margin);
        const tw__floats weight = times(one_minus(tw__load(chunk->urges.on_route + i)), -pull);
        add_to(chunk->urges.wish[1] + i, tw__multiply(clamped(off_middle, -1, 1), weight));
    }
}

/* From the nearest point of an obstacle's core, which is a point, a segment or the whole box. */
TW__INLINE vectors offset_from_core(const tw__nearby_obstacle* obstacle, vectors offset) {
    vectors outside = offset;
    for (uint32_t k = 0; k < obstacle->axis_count; k++) {
        const vectors axis = splat3(obstacle->axes[k]);
        const tw__floats along = clamped(dot3(offset, axis), -obstacle->half_size[k], obstacle->half_size[k]);
        outside = subtract3(outside, scale3(axis, along));
    }
    return outside;
}

/* What a batch of obstacles asks of each member. */
typedef struct swerves {
    float look[TW__CHUNK]; /* m */
    float avoid[3][TW__CHUNK_ROOM];
} swerves;

/* A set of lanes that is near an obstacle. */
typedef struct encounter {
    vectors away; /* from its core */
    tw__floats inverse_distance;
    tw__floats gap;
} encounter;

TW__INLINE tw__ints is_within_reach(vectors offset, tw__floats look, float obstacle_reach) {
    const tw__floats reach = plus(look, obstacle_reach);
    return tw__less(dot3(offset, offset), tw__multiply(reach, reach));
}

/* Three loops, since a branch on what is near would often be mispredicted, and one long chain of roots and divisions
 * would leave the CPU waiting. */
static void swerve_from(tw__chunk* chunk, tw__nearby_obstacle obstacle, swerves* sums) {
    const tw_flock_def* def = &chunk->plan->flock->def;
    const tw__members from = chunk->from;
    const vectors center = splat3(obstacle.center);
    uint16_t near_lanes[TW__CHUNK / TW__LANES];
    uint32_t near_count = 0;
    for (uint32_t i = 0; i < chunk->count; i += TW__LANES) {
        const vectors offset = subtract3(load3(from.position, i), center);
        near_lanes[near_count] = (uint16_t)i;
        near_count += tw__lane_bits(is_within_reach(offset, tw__load(sums->look + i), obstacle.reach)) != 0;
    }
    encounter met[TW__CHUNK / TW__LANES];
    for (uint32_t k = 0; k < near_count; k++) {
        const uint32_t i = near_lanes[k];
        const vectors offset = subtract3(load3(from.position, i), center);
        const tw__ints is_near = is_within_reach(offset, tw__load(sums->look + i), obstacle.reach);
        met[k].away = offset_from_core(&obstacle, offset);
        const tw__floats distance = length_from(dot3(met[k].away, met[k].away));
        met[k].inverse_distance = tw__divide(tw__splat(1), distance);
        met[k].gap = tw__select(is_near, plus(distance, -obstacle.rounding), tw__splat(1e30F));
    }
    const vectors obstacle_velocity = splat3(tw__vector_of(obstacle.def->velocity));
    for (uint32_t k = 0; k < near_count; k++) {
        const uint32_t i = near_lanes[k];
        const vectors velocity = scale3(load3(from.heading, i), tw__load(from.speed + i));
        const vectors approach = subtract3(obstacle_velocity, velocity);
        const tw__floats closing_speed = tw__multiply(dot3(met[k].away, approach), met[k].inverse_distance);
        const tw__floats urgency = urgency_of(def, met[k].gap, closing_speed);
        add_urge(sums->avoid, i, scale3(met[k].away, tw__multiply(urgency, met[k].inverse_distance)));
        raise_to(chunk->urges.haste + i, urgency);
        tw__store(chunk->room + i, tw__least(tw__load(chunk->room + i), met[k].gap));
    }
}

static void swerve_from_batch(tw__chunk* chunk, const tw__nearby_obstacle* const* obstacles, uint32_t count) {
    const tw_flock_def* def = &chunk->plan->flock->def;
    const float seconds = tw__maxf(def->avoid_look_ahead, 2 * chunk->plan->world->step_seconds);
    swerves sums;
    memset(sums.avoid, 0, sizeof sums.avoid);
    for (uint32_t i = 0; i < chunk->count; i += TW__LANES) {
        const tw__floats travel = times(tw__load(chunk->from.speed + i), seconds);
        const tw__floats look =
            tw__least(plus(travel, def->avoid_clearance + 2 * TW__ROOM_MARGIN), tw__splat(chunk->plan->look_ahead));
        tw__store(sums.look + i, look);
        if (!chunk->is_near_obstacles) {
            tw__store(chunk->room + i, look);
        }
    }
    for (uint32_t k = 0; k < count; k++) {
        swerve_from(chunk, *obstacles[k], &sums);
    }
    for (uint32_t i = 0; i < chunk->count; i += TW__LANES) {
        add_urge(chunk->urges.avoid, i, load_urge(sums.avoid, i));
    }
    chunk->is_near_obstacles = true;
}

static void avoid_obstacles(tw__chunk* chunk) {
    enum { BATCH = 32 };
    const tw__flock_plan* plan = chunk->plan;
    chunk->is_near_obstacles = false;
    for (uint32_t next = 0; next < plan->obstacle_count;) {
        const tw__nearby_obstacle* batch[BATCH];
        uint32_t count = 0;
        for (; next < plan->obstacle_count && count < BATCH; next++) {
            const float reach = plan->obstacles[next].reach + plan->look_ahead;
            batch[count] = &plan->obstacles[next];
            count += tw__box_gap_squared(&chunk->box, plan->obstacles[next].center) < reach * reach;
        }
        if (count > 0) {
            swerve_from_batch(chunk, batch, count);
        }
    }
}

/* Whether any member has moved as far as its room. That is so of one that the bounds have moved far, too. */
static bool may_meet_obstacles(const tw__chunk* chunk) {
    const tw__flock_plan* plan = chunk->plan;
    uint32_t found = 0;
    for (uint32_t i = 0; i < chunk->count; i += TW__LANES) {
        const vectors move = subtract3(load3(chunk->to.position, i), load3(chunk->from.position, i));
        const tw__floats room = chunk->is_near_obstacles ? tw__load(chunk->room + i) : tw__splat(plan->look_ahead);
        const tw__floats safe = at_least(plus(room, -TW__ROOM_MARGIN), 0);
        const uint32_t members = (1U << tw__minu(chunk->count - i, TW__LANES)) - 1;
        found |= ~tw__lane_bits(tw__less(dot3(move, move), tw__multiply(safe, safe))) & members;
    }
    return found != 0;
}

#endif
