/* Vectors in lanes, one member to a lane, and the small functions that the rules are written in. */
#ifndef TW_FLOCK_KERNEL_LANES_H
#define TW_FLOCK_KERNEL_LANES_H

#include "base/math/simd.h"
#include "flock/steering/plan.h"

typedef struct vectors {
    tw__floats x, y, z;
} vectors;

/* What the rules read of a chunk. Stores of lanes may alias anything but a local copy, so only with one can a compiler
 * take the work on parameters out of a loop. It copies no more than is used. */
typedef struct steering {
    tw_flock_def def;
    tw__flock_rules rules;
    tw__members from;
    tw__members to;
    tw__vec3 home;
    float step_seconds;
    size_t count;
} steering;

TW__INLINE steering steering_of(const tw__flock_chunk* chunk) {
    const tw__flock_plan* plan = chunk->plan;
    return (steering){plan->flock->def, plan->flock->rules,        chunk->from, chunk->to,
                      plan->home,       plan->world->step_seconds, chunk->count};
}

TW__INLINE tw__floats times(tw__floats a, float factor) {
    return tw__multiply(a, tw__splat(factor));
}

TW__INLINE tw__floats plus(tw__floats a, float amount) {
    return tw__add(a, tw__splat(amount));
}

TW__INLINE tw__floats one_minus(tw__floats a) {
    return tw__subtract(tw__splat(1), a);
}

TW__INLINE tw__floats at_least(tw__floats a, float low) {
    return tw__most(a, tw__splat(low));
}

TW__INLINE tw__floats clamped(tw__floats a, float low, float high) {
    return tw__least(at_least(a, low), tw__splat(high));
}

/* From 1 at an amount of 0 to `factor` at an amount of 1. */
TW__INLINE tw__floats boost(tw__floats amount, float factor) {
    return plus(times(amount, factor - 1), 1);
}

TW__INLINE tw__floats blend(tw__floats from, tw__floats to, tw__floats share) {
    return tw__add(from, tw__multiply(tw__subtract(to, from), share));
}

TW__INLINE bool any_below(tw__floats a, float limit) {
    return tw__lane_bits(tw__less(a, tw__splat(limit))) != 0;
}

TW__INLINE void add_to(float* values, tw__floats amount) {
    tw__store(values, tw__add(amount, tw__load(values)));
}

TW__INLINE void raise_to(float* values, tw__floats floor) {
    tw__store(values, tw__most(floor, tw__load(values)));
}

/* As tw__trait. */
TW__INLINE tw__floats traits_of(tw__ints ids, uint32_t trait) {
    return times(tw__to_floats(tw__multiply_ints(ids, tw__splat_int(trait))), 1.0F / 2147483648.0F);
}

/* Within 0.06 of the sine of a phase in 2^32ths of a turn, by two parabolas. */
TW__INLINE tw__floats wave(tw__ints phase) {
    const tw__floats half_turns = times(tw__to_floats(phase), 1.0F / 2147483648.0F);
    return times(tw__multiply(half_turns, one_minus(tw__absolute(half_turns))), 4);
}

/* Turns as such a phase. */
static inline uint32_t phase_of(double turns) {
    return (uint32_t)(uint64_t)((turns - floor(turns)) * 4294967296.0);
}

/* A wave that each member is at its own point of. */
TW__INLINE tw__floats own_wave(tw__ints ids, uint32_t trait, uint32_t phase) {
    return wave(tw__add_ints(tw__multiply_ints(ids, tw__splat_int(trait)), tw__splat_int(phase)));
}

TW__INLINE vectors splat3(tw__vec3 a) {
    return (vectors){tw__splat(a.x), tw__splat(a.y), tw__splat(a.z)};
}

TW__INLINE vectors load3(float* const columns[3], size_t index) {
    return (vectors){tw__load(columns[0] + index), tw__load(columns[1] + index), tw__load(columns[2] + index)};
}

/* As tw__set_column_vector. */
TW__INLINE void store3(float* const columns[3], size_t index, vectors a) {
    tw__store(columns[0] + index, plus(a.x, 0));
    tw__store(columns[1] + index, plus(a.y, 0));
    tw__store(columns[2] + index, plus(a.z, 0));
}

TW__INLINE vectors load_force(float force[3][TW__CHUNK_CAPACITY], size_t index) {
    return (vectors){tw__load(force[0] + index), tw__load(force[1] + index), tw__load(force[2] + index)};
}

TW__INLINE void store_force(float force[3][TW__CHUNK_CAPACITY], size_t index, vectors a) {
    tw__store(force[0] + index, a.x);
    tw__store(force[1] + index, a.y);
    tw__store(force[2] + index, a.z);
}

TW__INLINE void add_force(float force[3][TW__CHUNK_CAPACITY], size_t index, vectors a) {
    add_to(force[0] + index, a.x);
    add_to(force[1] + index, a.y);
    add_to(force[2] + index, a.z);
}

TW__INLINE vectors add3(vectors a, vectors b) {
    return (vectors){tw__add(a.x, b.x), tw__add(a.y, b.y), tw__add(a.z, b.z)};
}

TW__INLINE vectors subtract3(vectors a, vectors b) {
    return (vectors){tw__subtract(a.x, b.x), tw__subtract(a.y, b.y), tw__subtract(a.z, b.z)};
}

TW__INLINE vectors scale3(vectors a, tw__floats factor) {
    return (vectors){tw__multiply(a.x, factor), tw__multiply(a.y, factor), tw__multiply(a.z, factor)};
}

TW__INLINE vectors select3(tw__ints mask, vectors a, vectors b) {
    return (vectors){tw__select(mask, a.x, b.x), tw__select(mask, a.y, b.y), tw__select(mask, a.z, b.z)};
}

TW__INLINE tw__floats dot3(vectors a, vectors b) {
    return tw__add(tw__add(tw__multiply(a.x, b.x), tw__multiply(a.y, b.y)), tw__multiply(a.z, b.z));
}

TW__INLINE vectors cross3(vectors a, vectors b) {
    return (vectors){tw__subtract(tw__multiply(a.y, b.z), tw__multiply(a.z, b.y)),
                     tw__subtract(tw__multiply(a.z, b.x), tw__multiply(a.x, b.z)),
                     tw__subtract(tw__multiply(a.x, b.y), tw__multiply(a.y, b.x))};
}

/* Never quite 0, so that it can divide. */
TW__INLINE tw__floats length_from(tw__floats squared) {
    return tw__root(plus(squared, 1e-20F));
}

/* `a` with a given length, or 0 if it has no direction. */
TW__INLINE vectors resized(vectors a, tw__floats length) {
    return scale3(a, tw__divide(length, length_from(dot3(a, a))));
}

TW__INLINE vectors unit3(vectors a) {
    return resized(a, tw__splat(1));
}

/* Of values that are not below 0. Their bits order as they do, and compilers put this loop in lanes. */
static inline float highest_of(const float* values, size_t count) {
    int32_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t bits = 0;
        memcpy(&bits, &values[i], sizeof bits);
        highest = tw__maxi(highest, bits);
    }
    float value = 0;
    memcpy(&value, &highest, sizeof value);
    return value;
}

#define TALLY_UNITS 16384.0F /* in a force of 1 */

static inline void clear_tally(tw__tally* tally, size_t count) {
    for (size_t i = 0; i < count; i += TW__LANES) {
        for (int axis = 0; axis < 3; axis++) {
            tw__store_ints(tally->sums[axis] + i, tw__splat_int(0));
        }
    }
}

/* Adds a direction times a weight. */
TW__INLINE void add_to_tally(tw__tally* tally, size_t index, vectors direction, tw__floats weight) {
    const vectors force = scale3(direction, times(weight, TALLY_UNITS));
    const tw__floats parts[3] = {force.x, force.y, force.z};
    for (int axis = 0; axis < 3; axis++) {
        int32_t* sums = tally->sums[axis] + index;
        tw__store_ints(sums, tw__add_ints(tw__load_ints(sums), tw__to_ints(parts[axis])));
    }
}

static inline void apply_tally(const tw__tally* tally, size_t count, float weight, float force[3][TW__CHUNK_CAPACITY]) {
    for (size_t i = 0; i < count; i += TW__LANES) {
        for (int axis = 0; axis < 3; axis++) {
            add_to(force[axis] + i, times(tw__to_floats(tw__load_ints(tally->sums[axis] + i)), weight / TALLY_UNITS));
        }
    }
}

#endif
