/* Sums each member's neighbors. A lane holds a member, and meets two of its group's candidates at a time in 16-bit
 * numbers. The sums are whole, so the order of the candidates cannot change them. */
#ifndef TW_FLOCK_KERNEL_SUMS_H
#define TW_FLOCK_KERNEL_SUMS_H

#include "flock/kernel/candidates.h"

/* Whether offsets lie in the cone about a heading. Both sides are signed squares, which saves the root. */
TW__INLINE tw__ints is_in_view(const tw__ints offset[3], const tw__ints heading[3], tw__ints closeness, tw__ints cone) {
    tw__ints ahead = tw__multiply_halves(offset[0], heading[0]);
    ahead = tw__add_halves(ahead, tw__multiply_halves(offset[1], heading[1]));
    ahead = tw__shift_halves_left(tw__add_halves(ahead, tw__multiply_halves(offset[2], heading[2])), 3);
    const tw__ints distance_squared = tw__subtract_halves(tw__splat_halves(BOIDS_RADIUS_SQUARED), closeness);
    const tw__ints edge = tw__multiply_halves(tw__shift_halves_left(distance_squared, 4), cone);
    const tw__ints ahead_squared = tw__multiply_halves(ahead, tw__absolute_halves(ahead));
    return tw__less_halves(tw__subtract_halves(edge, tw__splat_halves(1)), ahead_squared);
}

/* As tw__neighbor_sums, in packed units. A mask is -1 for a neighbor, so sums weighted by it come out negated. */
typedef struct whole_sums {
    tw__ints offsets[3];
    tw__ints crowding[3];
    tw__ints headings[3];
    tw__ints count;
    tw__ints fear;
} whole_sums;

/* Inlined, this makes gcc hold each sum twice during the loop over the candidates, and run out of registers. */
TW__NOINLINE static void store_sums(tw__neighbor_sums* sums, uint32_t at, const whole_sums* whole, float weight) {
    const float per_offset = weight / (1 << BOIDS_ROW_BITS);
    for (int axis = 0; axis < 3; axis++) {
        tw__store(sums->offsets[axis] + at, times(tw__to_floats(whole->offsets[axis]), -per_offset));
        tw__store(sums->crowding[axis] + at, times(tw__to_floats(whole->crowding[axis]), per_offset / 512));
        tw__store(sums->headings[axis] + at, times(tw__to_floats(whole->headings[axis]), -weight / BOIDS_UNIT));
    }
    tw__store(sums->count + at, times(tw__to_floats(tw__dot_halves(whole->count, tw__splat_halves(1))), weight));
    const tw__ints highest = tw__shift_right(tw__most_halves(whole->fear, tw__shift_left(whole->fear, 16)), 16);
    tw__store(sums->fear + at, times(tw__to_floats(highest), 1.0F / BOIDS_UNIT));
}

/* Sums for the members in one set of lanes. */
TW__INLINE void sum_lanes(tw__flock_chunk* chunk, const group* members, uint32_t first, size_t pair_count,
                          bool has_fear, bool has_view) {
    const tw__flock* flock = chunk->plan->flock;
    const tw__ints zero = tw__splat_int(0);
    const float cosine = flock->rules.view_cosine;
    const tw__ints cone = tw__splat_halves(has_view ? (int32_t)(cosine * fabsf(cosine) * BOIDS_UNIT) : 0);
    tw__ints position[3];
    tw__ints heading[3];
    for (int axis = 0; axis < 3; axis++) {
        const tw__ints own_heading =
            has_view ? pack_fractions(chunk->plan->sorted.members.heading[axis] + first) : zero;
        position[axis] = tw__load_doubled(chunk->plan->sorted.packed_position[axis] + first);
        heading[axis] = paired(own_heading, own_heading);
    }
    tw__ints offsets[3] = {zero, zero, zero};
    tw__ints crowding[3] = {zero, zero, zero};
    tw__ints headings[3] = {zero, zero, zero};
    tw__ints count = zero;
    tw__ints fear = zero;
    for (size_t pair = 0; pair < pair_count; pair++) {
        tw__ints offset[3];
        tw__ints squares[3];
        for (int axis = 0; axis < 3; axis++) {
            offset[axis] = tw__subtract_halves(tw__splat_pair(chunk->search.pair_places[pair][axis]), position[axis]);
            squares[axis] = tw__multiply_halves(offset[axis], offset[axis]);
        }
        tw__ints closeness = tw__deduct_halves(tw__splat_halves(BOIDS_RADIUS_SQUARED),
                                               tw__add_halves(tw__add_halves(squares[0], squares[1]), squares[2]));
        if (has_view) {
            closeness = tw__and(closeness, is_in_view(offset, heading, closeness, cone));
        }
        const tw__ints mask = tw__less_halves(zero, closeness);
        if (TW__LANES == 1 && tw__half_bits(mask) == 0) {
            continue;
        }
        const tw__ints weight = tw__multiply_halves(tw__shift_halves_left(closeness, 5), closeness);
        for (int axis = 0; axis < 3; axis++) {
            offsets[axis] = tw__add_ints(offsets[axis], tw__dot_halves(offset[axis], mask));
            crowding[axis] = tw__add_ints(crowding[axis], tw__dot_halves(offset[axis], weight));
        }
        for (int axis = 0; axis < 3; axis++) {
            const tw__ints other_heading = tw__splat_pair(chunk->search.pair_headings[pair][axis]);
            headings[axis] = tw__add_ints(headings[axis], tw__dot_halves(other_heading, mask));
        }
        count = tw__subtract_halves(count, mask);
        if (has_fear) {
            fear = tw__most_halves(fear, tw__and(tw__splat_pair(chunk->search.pair_places[pair][3]), mask));
        }
    }
    const whole_sums whole = {{offsets[0], offsets[1], offsets[2]},
                              {crowding[0], crowding[1], crowding[2]},
                              {headings[0], headings[1], headings[2]},
                              count,
                              fear};
    store_sums(&chunk->sums, first - chunk->first, &whole, members->weight);
}

TW__INLINE void sum_group(tw__flock_chunk* chunk, const group* members, size_t pair_count, bool has_fear,
                          bool has_view) {
    uint32_t done = 0;
    do {
        sum_lanes(chunk, members, members->first + done, pair_count, has_fear, has_view);
        done += TW__LANES;
    } while (TW__LANES < TW__GROUP && done < members->count);
}

/* Each kind of sum is a function of its own, which leaves its loop all the registers. */
#define DEFINE_GROUP_SUM(name, has_fear, has_view)                                                   \
    TW__NOINLINE static void name(tw__flock_chunk* chunk, const group* members, size_t pair_count) { \
        sum_group(chunk, members, pair_count, has_fear, has_view);                                   \
    }

DEFINE_GROUP_SUM(sum_calm_group, false, false)
DEFINE_GROUP_SUM(sum_frightened_group, true, false)
DEFINE_GROUP_SUM(sum_calm_group_in_view, false, true)
DEFINE_GROUP_SUM(sum_frightened_group_in_view, true, true)

#endif
