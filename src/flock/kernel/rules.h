/* The rules that say where each member would like to go. Each adds a weighted direction to its steering force. */
#ifndef TW_FLOCK_KERNEL_RULES_H
#define TW_FLOCK_KERNEL_RULES_H

#include "flock/kernel/lanes.h"

static void clear_forces(tw__flock_chunk* chunk) {
    tw__forces* forces = &chunk->forces;
    const tw__floats zero = tw__splat(0);
    for (size_t i = 0, count = chunk->count; i < count; i += TW__LANES) {
        store_force(forces->steer, i, (vectors){zero, zero, zero});
        store_force(forces->avoid, i, (vectors){zero, zero, zero});
        tw__store(forces->urgency + i, zero);
        tw__store(forces->speedup + i, zero);
        tw__store(forces->alarm + i, zero);
        tw__store(forces->fear + i, zero);
        tw__store(forces->on_route + i, zero);
        tw__store(forces->drive + i, zero);
    }
}

TW__INLINE tw__floats byte_of(tw__ints words, int32_t byte) {
    return times(tw__to_floats(tw__shift_right(tw__shift_left(words, 24 - 8 * byte), 24)), 1.0F / 127);
}

static void flee_danger(tw__flock_chunk* chunk) {
    const tw__floats weight = tw__splat(tw__danger_weight(&chunk->plan->flock->def));
    for (uint32_t i = 0; i < chunk->count; i += TW__LANES) {
        const tw__ints words = tw__load_ints(chunk->to.danger + i);
        add_force(chunk->forces.steer, i,
                  scale3((vectors){byte_of(words, 0), byte_of(words, 1), byte_of(words, 2)}, weight));
        raise_to(chunk->forces.alarm + i, tw__least(byte_of(words, 3), tw__splat(1)));
    }
}

/* Fear rises toward its cause, and otherwise fades. What is caught has faded too, so no flock can stay afraid of
 * nothing but itself. Returns the highest. */
static float update_fear(tw__flock_chunk* chunk) {
    const steering self = steering_of(chunk);
    const float contagion = self.def.fear_contagion * self.rules.fear_decay;
    for (size_t i = 0; i < self.count; i += TW__LANES) {
        const tw__floats before = tw__load(self.from.fear + i);
        const tw__floats cause =
            tw__most(tw__load(chunk->forces.alarm + i), times(tw__load(chunk->sums.fear + i), contagion));
        const tw__floats risen = tw__least(cause, blend(before, cause, tw__splat(self.rules.fear_rise)));
        const tw__floats fear = tw__most(risen, times(before, self.rules.fear_decay));
        const tw__ints is_calm = tw__less(tw__most(fear, cause), tw__splat(BOIDS_FAINTEST_FEAR));
        tw__store(chunk->forces.fear + i, plus(tw__select(is_calm, tw__splat(0), fear), 0));
    }
    memcpy(self.to.fear, chunk->forces.fear, self.count * sizeof(float));
    return highest_of(chunk->forces.fear, self.count);
}

/* The way home in radii, less the part inside the home radius. Birds and herds find their own height. */
TW__INLINE vectors way_home(const tw__flock_chunk* chunk, const steering* self, size_t index) {
    vectors way = subtract3(splat3(self->home), load3(self->from.position, index));
    if (self->def.kind == TW_FLOCK_BIRD || self->def.kind == TW_FLOCK_HERD) {
        way.y = tw__splat(0);
    }
    tw__floats share = one_minus(tw__load(chunk->forces.on_route + index));
    if (self->def.home_radius > 0) {
        const tw__floats inside = tw__divide(tw__splat(self->def.home_radius), length_from(dot3(way, way)));
        share = tw__multiply(share, at_least(one_minus(inside), 0));
    }
    return scale3(way, times(share, 1 / self->def.neighbor_radius));
}

/* Separation, alignment and cohesion. Home is one more neighbor in the last, whose length is that of the two weights,
 * mixed by how much each has to say. Among few neighbors it fades close in, or a pair would merge into one point. */
static void follow_neighbors(tw__flock_chunk* chunk) {
    const steering self = steering_of(chunk);
    const bool has_vortex = self.def.vortex_radius > 0;
    const tw__floats home_weight = tw__splat(has_vortex ? 0 : self.def.home_weight);
    for (size_t i = 0; i < self.count; i += TW__LANES) {
        const tw__floats fear = tw__load(chunk->forces.fear + i);
        tw__floats cohesion = times(boost(fear, self.def.fear_cohesion), self.def.cohesion_weight);
        if (has_vortex) {
            const tw__floats is_free = tw__most(fear, tw__load(chunk->forces.on_route + i));
            cohesion = tw__multiply(cohesion, blend(tw__splat(BOIDS_VORTEX_COHESION), tw__splat(1), is_free));
        }
        const vectors to_others = scale3(load_force(chunk->sums.offsets, i), cohesion);
        const vectors to_home = scale3(way_home(chunk, &self, i), home_weight);
        const tw__floats home_say = dot3(to_home, to_home);
        const tw__floats home_share = tw__divide(home_say, plus(tw__add(home_say, dot3(to_others, to_others)), 1e-20F));
        const tw__floats per_neighbor = tw__divide(tw__splat(1), at_least(tw__load(chunk->sums.count + i), 1));
        const tw__floats softness = times(tw__multiply(cohesion, per_neighbor), BOIDS_COHESION_SOFTNESS);
        const vectors sum = add3(to_others, to_home);
        const tw__floats length = length_from(tw__add(dot3(sum, sum), tw__multiply(softness, softness)));
        const vectors together = scale3(sum, tw__divide(blend(cohesion, home_weight, home_share), length));

        const vectors along =
            scale3(load_force(chunk->sums.headings, i), times(per_neighbor, self.def.alignment_weight));
        const vectors apart = scale3(load_force(chunk->sums.crowding, i), tw__splat(-self.def.separation_weight));
        add_force(chunk->forces.steer, i, add3(add3(together, along), apart));
    }
}

/* Each member holds a height and a ring of its own. Springs alone would settle too wide, since a heading lags behind
 * the steering force, so the steering force also leans inward by as much as that lag. */
static void circle_vortex(tw__flock_chunk* chunk) {
    const steering self = steering_of(chunk);
    const vectors axis = splat3(self.rules.vortex_axis);
    const vectors home = splat3(self.home);
    const vectors side = splat3(tw__scale3(self.rules.vortex_side, 1e-4F * self.def.vortex_radius));
    const float sense = self.def.vortex_direction == TW_VORTEX_CLOCKWISE ? -1.0F : 1.0F;
    const float turn_rate = tw__maxf(self.rules.turn_rate, 1e-3F);
    const float stiffness = tw__minf(turn_rate / self.def.speed, 2 / self.def.neighbor_radius);
    const float lean = (self.def.vortex_weight + self.def.alignment_weight) / turn_rate;
    for (size_t i = 0; i < self.count; i += TW__LANES) {
        const tw__ints ids = tw__load_ints(self.from.id + i);
        const vectors offset = subtract3(load3(self.from.position, i), home);
        const tw__floats height = dot3(offset, axis);
        const vectors radial = add3(subtract3(offset, scale3(axis, height)), side); /* off the axis, if it is on it */
        const tw__floats distance = length_from(dot3(radial, radial));
        const tw__floats inverse = tw__divide(tw__splat(1), distance);

        const tw__floats level = traits_of(ids, BOIDS_TRAIT_HEIGHT);
        const tw__floats ring = tw__add(times(plus(times(level, self.def.vortex_flare), 1), self.def.vortex_radius),
                                        times(traits_of(ids, BOIDS_TRAIT_RING), self.def.vortex_thickness / 2));
        const tw__floats outward = clamped(times(tw__subtract(ring, distance), stiffness), -3, 3);
        const tw__floats upward =
            clamped(times(tw__subtract(times(level, self.def.vortex_height / 2), height), stiffness), -2, 2);
        const tw__floats lag =
            tw__divide(times(tw__load(self.from.speed + i), lean), at_least(tw__most(ring, distance), 1e-3F));

        const tw__floats hold =
            boost(tw__least(times(tw__load(chunk->forces.fear + i), 2), tw__splat(1)), BOIDS_VORTEX_PANIC);
        const tw__floats share = tw__multiply(hold, one_minus(tw__load(chunk->forces.on_route + i)));
        const tw__floats weight = times(share, self.def.vortex_weight);
        const tw__floats inward =
            tw__multiply(tw__least(lag, tw__splat(4)), times(share, tw__minf(self.def.vortex_weight * 10, 1)));
        const vectors around = scale3(cross3(axis, radial), tw__multiply(times(weight, sense), inverse));
        const vectors across =
            scale3(radial, tw__multiply(tw__subtract(tw__multiply(outward, weight), inward), inverse));
        add_force(chunk->forces.steer, i, add3(add3(around, across), scale3(axis, tw__multiply(upward, weight))));
        raise_to(chunk->forces.drive + i, share);
    }
}

/* A wave across space, from a distance in meters. */
TW__INLINE tw__floats eddy(tw__floats distance, float size, uint32_t phase) {
    const tw__ints turns = tw__to_ints(clamped(times(distance, BOIDS_EDDY_STEPS / size), -2e9F, 2e9F));
    return wave(tw__add_ints(tw__shift_left(turns, 20), tw__splat_int(phase)));
}

/* Each axis is pushed by waves along the other two, which shear and fold a flock without squeezing it. */
static void wander(tw__flock_chunk* chunk) {
    const steering self = steering_of(chunk);
    static const double drifts[] = {BOIDS_WANDER_RATES};
    const float size = self.def.wander_size;
    uint32_t phases[TW__COUNT(drifts)];
    for (uint32_t k = 0; k < TW__COUNT(drifts); k++) {
        phases[k] = phase_of(tw__time(chunk->plan->world) * drifts[k]) + k * BOIDS_TRAIT_HEIGHT;
    }
    for (size_t i = 0; i < self.count; i += TW__LANES) {
        const tw__ints ids = tw__load_ints(self.from.id + i);
        const vectors at = subtract3(load3(self.from.position, i), splat3(self.home));
        const vectors eddies = {tw__add(eddy(at.y, size, phases[0]), eddy(at.z, size, phases[1])),
                                tw__add(eddy(at.z, size, phases[2]), eddy(at.x, size, phases[3])),
                                tw__add(eddy(at.x, size, phases[4]), eddy(at.y, size, phases[5]))};
        const vectors jitter = {own_wave(ids, BOIDS_TRAIT_PHASE, phases[6]),
                                own_wave(ids, BOIDS_TRAIT_ANGLE, phases[7]),
                                own_wave(ids, BOIDS_TRAIT_VARIANT, phases[8])};
        add_force(chunk->forces.steer, i, scale3(add3(eddies, jitter), tw__splat(self.def.wander_weight / 2)));
    }
}

#endif
