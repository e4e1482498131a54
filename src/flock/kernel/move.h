/* Turns each member toward its steering force, and moves it. */
#ifndef TW_FLOCK_KERNEL_MOVE_H
#define TW_FLOCK_KERNEL_MOVE_H

#include "flock/kernel/lanes.h"

/* The last lanes are read so that they end with the last member, and none past it can widen the box. */
static tw__flock_box measure_box(const tw__members* members, uint32_t count) {
    tw__flock_box box;
    for (int axis = 0; axis < 3; axis++) {
        const float* values = members->position[axis];
        float lanes[2][TW__LANES];
        if (count >= TW__LANES) {
            tw__floats least = tw__load(values + count - TW__LANES);
            tw__floats most = least;
            for (uint32_t i = 0; i + TW__LANES < count; i += TW__LANES) {
                least = tw__least(least, tw__load(values + i));
                most = tw__most(most, tw__load(values + i));
            }
            tw__store(lanes[0], least);
            tw__store(lanes[1], most);
        }
        box.least[axis] = box.most[axis] = values[0];
        for (uint32_t i = 0; i < tw__minu(count, TW__LANES); i++) {
            box.least[axis] = tw__minf(box.least[axis], count >= TW__LANES ? lanes[0][i] : values[i]);
            box.most[axis] = tw__maxf(box.most[axis], count >= TW__LANES ? lanes[1][i] : values[i]);
        }
    }
    return box;
}

/* 0 for a member of a herd that grazes, and 1 for one that has reason to move. */
TW__INLINE tw__floats arousal_of(const tw__flock_chunk* chunk, size_t index) {
    return tw__least(tw__most(times(tw__load(chunk->forces.fear + index), 4), tw__load(chunk->forces.drive + index)),
                     tw__splat(1));
}

/* 1 - exp(-x), to within 0.02 at any x. */
TW__INLINE tw__floats approach(tw__floats x) {
    const tw__floats grown = tw__multiply(x, plus(tw__multiply(x, plus(times(x, 1.0F / 6), 0.5F)), 1));
    return tw__divide(grown, plus(grown, 1));
}

/* A steering force that points straight back would never turn the heading, so it is replaced by one at a right angle,
 * which turns it fastest. A member that is swerving does that with any steering force that points behind it. */
TW__INLINE vectors bend_if_opposed(vectors desired, vectors heading, tw__floats urgency) {
    const tw__floats along = dot3(desired, heading);
    const tw__ints is_opposed =
        tw__less(along, tw__select(tw__less(tw__splat(0), urgency), tw__splat(0), tw__splat(-0.98F)));
    if (tw__lane_bits(is_opposed) == 0) {
        return desired;
    }
    const vectors side = {tw__add(heading.z, times(heading.y, 0.5F)), tw__splat(0), times(heading.x, -1)};
    const vectors across = add3(subtract3(desired, scale3(heading, along)), scale3(side, tw__splat(0.001F)));
    return select3(is_opposed, unit3(across), desired);
}

/* Leaves the direction that each member wants in place of its new heading. Aiming, turning and limiting the pitch are
 * three loops, since one long chain of roots and divisions would leave the CPU waiting. */
static void aim(tw__flock_chunk* chunk) {
    const steering self = steering_of(chunk);
    const tw__floats climbs = tw__splat(self.def.kind == TW_FLOCK_HERD ? 0.0F : 1.0F);
    for (size_t i = 0; i < self.count; i += TW__LANES) {
        vectors desired = load_force(chunk->forces.steer, i);
        vectors avoid = scale3(load_force(chunk->forces.avoid, i), tw__splat(BOIDS_AVOID_WEIGHT));
        desired.y = tw__multiply(desired.y, climbs);
        avoid.y = tw__multiply(avoid.y, climbs);
        /* Scaling the swerve by the steering force's length is the same as adding it to a steering force of length 1.
         */
        const tw__floats length = at_least(length_from(dot3(desired, desired)), 1e-6F);
        store3(self.to.heading, i, unit3(add3(desired, scale3(avoid, length))));
    }
}

static void turn(tw__flock_chunk* chunk) {
    const steering self = steering_of(chunk);
    const tw__forces* forces = &chunk->forces;
    const float turn_per_step = self.rules.turn_rate * self.step_seconds;
    for (size_t i = 0; i < self.count; i += TW__LANES) {
        const vectors heading = load3(self.from.heading, i);
        const tw__floats urgency = tw__most(tw__load(forces->urgency + i), tw__load(forces->speedup + i));
        const vectors desired = bend_if_opposed(load3(self.to.heading, i), heading, urgency);
        tw__floats rate = tw__multiply(boost(tw__load(forces->fear + i), self.def.fear_turn_rate),
                                       boost(urgency, self.def.avoid_turn_rate));
        if (self.def.kind == TW_FLOCK_HERD) {
            rate = tw__multiply(rate, at_least(tw__most(arousal_of(chunk, i), urgency), 0.2F));
        }
        const vectors turned = add3(heading, scale3(subtract3(desired, heading), approach(times(rate, turn_per_step))));
        store3(self.to.heading, i, select3(tw__less(dot3(turned, turned), tw__splat(1e-10F)), heading, unit3(turned)));
    }
}

static void limit_pitch(tw__flock_chunk* chunk) {
    const steering self = steering_of(chunk);
    const float sine = self.rules.pitch_sine;
    for (size_t i = 0; i < self.count; i += TW__LANES) {
        const vectors heading = load3(self.to.heading, i);
        vectors level =
            resized((vectors){plus(heading.x, 1e-7F), tw__splat(0), heading.z}, tw__splat(self.rules.pitch_cosine));
        level.y = clamped(heading.y, -sine, sine);
        store3(self.to.heading, i, select3(tw__less(tw__splat(sine), tw__absolute(heading.y)), level, heading));
    }
}

TW__INLINE tw__floats wanted_speed(const tw__flock_chunk* chunk, const steering* self, size_t index,
                                   uint32_t graze_phase) {
    const tw__ints ids = tw__load_ints(self->from.id + index);
    tw__floats speed =
        times(plus(times(traits_of(ids, BOIDS_TRAIT_SPEED), self->def.speed_variation), 1), self->def.speed);
    if (self->def.kind == TW_FLOCK_HERD) {
        const tw__floats walks = clamped(plus(times(own_wave(ids, BOIDS_TRAIT_PHASE, graze_phase), 2), 1), 0, 2);
        speed = blend(times(walks, self->def.graze_speed), speed, arousal_of(chunk, index));
    }
    return tw__multiply(speed, tw__multiply(boost(tw__load(chunk->forces.fear + index), self->def.fear_speed),
                                            boost(tw__load(chunk->forces.speedup + index), self->def.avoid_speed)));
}

/* The bank that balances a turn, eased into, in the units of the motion word. */
TW__INLINE tw__ints next_bank(const steering* self, size_t index, tw__ints motion, tw__floats speed) {
    const tw__floats yaw = cross3(load3(self->from.heading, index), load3(self->to.heading, index)).y;
    const tw__floats balance = times(tw__multiply(yaw, speed), 1 / (BOIDS_BANK_GRAVITY * self->step_seconds));
    const tw__floats wanted = times(clamped(balance, -self->def.max_bank, self->def.max_bank), BOIDS_BANK_PER_RADIAN);
    return tw__to_ints(blend(tw__to_floats(tw__shift_right(motion, 16)), wanted, tw__splat(self->rules.bank_rise)));
}

static void advance(tw__flock_chunk* chunk) {
    const steering self = steering_of(chunk);
    const tw__flock_plan* plan = chunk->plan;
    const tw__flock_box bounds = plan->habitat.bounds;
    const float seconds = self.step_seconds;
    const uint32_t graze_phase =
        self.def.kind == TW_FLOCK_HERD ? phase_of(tw__time(plan->world) / BOIDS_GRAZE_PERIOD) : 0;
    for (size_t i = 0; i < self.count; i += TW__LANES) {
        const tw__floats eased = blend(tw__load(self.from.speed + i), wanted_speed(chunk, &self, i, graze_phase),
                                       tw__splat(self.rules.speed_rise));
        const tw__floats speed = tw__select(tw__less(eased, tw__splat(1e-6F)), tw__splat(0), eased);
        const tw__floats travel = times(speed, seconds);
        const vectors moved = add3(load3(self.from.position, i), scale3(load3(self.to.heading, i), travel));
        store3(self.to.position, i,
               (vectors){clamped(moved.x, bounds.least[0], bounds.most[0]),
                         clamped(moved.y, bounds.least[1], bounds.most[1]),
                         clamped(moved.z, bounds.least[2], bounds.most[2])});
        tw__store(self.to.speed + i, speed);

        /* Less than a beat in each step, so that drawing can tell how far the phase has come. */
        const tw__ints motion = tw__load_ints(self.from.motion + i);
        const tw__ints beat = tw__to_ints(clamped(plus(times(travel, 65536 / self.def.beat_length), 0.5F), 0, 65535));
        tw__ints next = tw__and(tw__add_ints(motion, beat), tw__splat_int(0xFFFF));
        if (self.def.max_bank > 0) {
            next = tw__add_ints(next, tw__shift_left(next_bank(&self, i, motion, speed), 16));
        }
        tw__store_ints(self.to.motion + i, next);
    }
    memcpy(self.to.id, self.from.id, self.count * sizeof(uint32_t));
}

/* A float far from the origin is too coarse for a short move, and would round it the same way in every step. An offset
 * that runs evenly through the span of one rounding makes the moves right on average. */
static void dither_moves(tw__flock_chunk* chunk) {
    const tw__flock_plan* plan = chunk->plan;
    const float offset = tw__trait((uint32_t)plan->world->step, BOIDS_TRAIT_HEIGHT) * 0.499F / (1 << 23);
    for (int axis = 0; axis < 3; axis++) {
        for (uint32_t i = 0; i < chunk->count; i++) {
            const float from = chunk->from.position[axis][i];
            uint32_t bits = 0;
            float power = 0;
            memcpy(&bits, &from, sizeof bits);
            bits &= 0x7F800000U;
            memcpy(&power, &bits, sizeof power);
            const float move = chunk->to.heading[axis][i] * chunk->to.speed[i] * plan->world->step_seconds;
            chunk->to.position[axis][i] = tw__clampf(from + (move + power * offset), plan->habitat.bounds.least[axis],
                                                     plan->habitat.bounds.most[axis]) +
                                          0.0F;
        }
    }
}

/* Whether rounding could take more than a two-hundredth off the move of a calm member. */
static bool needs_dither(const tw__flock_plan* plan) {
    const tw_flock_def* def = &plan->flock->def;
    const float speed =
        def->kind == TW_FLOCK_HERD && def->graze_speed > 0 ? tw__minf(def->graze_speed, def->speed) : def->speed;
    float farthest = 0;
    for (int axis = 0; axis < 3; axis++) {
        farthest = tw__maxf(farthest, tw__maxf(-plan->flock->box.least[axis], plan->flock->box.most[axis]));
    }
    return farthest * (100.0F / (1 << 23)) > speed * plan->world->step_seconds;
}

#endif
