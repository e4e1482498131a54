/* Swerving from bounds and from the edges of a band of altitude. The urgency grows from 0, where a member starts
 * to, to 1 at the surface. */
#ifndef TW_FLOCK_KERNEL_AVOID_H
#define TW_FLOCK_KERNEL_AVOID_H

#include "flock/kernel/lanes.h"

/* It starts at the clearance plus the distance that would be closed while looking ahead. */
TW__INLINE tw__floats urgency_of(const tw_flock_def* def, tw__floats gap, tw__floats closing_speed) {
    const tw__floats reach =
        plus(times(at_least(closing_speed, 0), def->avoid_look_ahead), def->avoid_clearance + 1e-6F);
    return clamped(one_minus(tw__divide(gap, reach)), 0, 1);
}

/* `side` is 1 for a plane that members stay above, and -1 for one that they stay below. Any heading toward it counts
 * from the full distance: by the closing speed, the sides of a corner would each undo the swerve from the others. */
static void avoid_plane(tw__flock_chunk* chunk, int axis, float plane, float side) {
    const tw_flock_def* def = &chunk->plan->flock->def;
    for (uint32_t i = 0; i < chunk->count; i += TW__LANES) {
        const tw__floats gap = times(plus(tw__load(chunk->from.position[axis] + i), -plane), side);
        const tw__floats toward = clamped(times(tw__load(chunk->from.heading[axis] + i), -2 * side), 0, 1);
        const tw__floats approaching = tw__multiply(urgency_of(def, gap, tw__load(chunk->from.speed + i)), toward);
        const tw__floats urgency = tw__most(approaching, urgency_of(def, gap, tw__splat(0)));
        add_to(chunk->forces.avoid[axis] + i, times(urgency, side));
        raise_to(chunk->forces.urgency + i, urgency);
    }
}

static void avoid_bounds(tw__flock_chunk* chunk) {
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
static void hold_altitude(tw__flock_chunk* chunk) {
    const steering self = steering_of(chunk);
    const float water = chunk->habitat.water;
    const float margin = tw__maxf((self.def.altitude[1] - self.def.altitude[0]) / 8, 0.1F);
    const float pull = self.def.vortex_radius > 0 ? 0 : BOIDS_BAND_PULL;
    for (size_t i = 0; i < self.count; i += TW__LANES) {
        const tw__floats ground = at_least(tw__load(chunk->ground[0] + i), water);
        const tw__floats rise = tw__subtract(at_least(tw__load(chunk->ground[1] + i), water), ground);
        const tw__floats look = times(tw__load(self.from.speed + i), self.def.avoid_look_ahead);
        const tw__floats gain = tw__subtract(tw__multiply(tw__load(self.from.heading[1] + i), look), rise);
        const tw__floats altitude = tw__subtract(tw__load(self.from.position[1] + i), ground);
        const tw__floats climb = urgency_at_edge(plus(altitude, -self.def.altitude[0]), times(gain, -1), margin);
        const tw__floats sink = urgency_at_edge(plus(times(altitude, -1), self.def.altitude[1]), gain, margin);
        add_to(chunk->forces.avoid[1] + i, times(tw__subtract(climb, sink), 0.5F));

        const tw__floats off_middle =
            times(plus(altitude, -(self.def.altitude[0] + self.def.altitude[1]) / 2), 0.25F / margin);
        const tw__floats weight = times(one_minus(tw__load(chunk->forces.on_route + i)), -pull);
        add_to(chunk->forces.steer[1] + i, tw__multiply(clamped(off_middle, -1, 1), weight));
    }
}

#endif
