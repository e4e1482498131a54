/* Narrows a group's runs down to the candidates that are near its box, and lays those out in pairs. That filter only
 * saves work, and never drops a neighbor. */
#ifndef TW_FLOCK_KERNEL_CANDIDATES_H
#define TW_FLOCK_KERNEL_CANDIDATES_H

#include "base/math/random.h"
#include "flock/kernel/runs.h"

typedef struct group {
    tw__packed_member center[2]; /* of its box; lanes store two, and only the position counts */
    tw__packed_member half[2];
    uint32_t first;
    uint32_t count;
    float weight;        /* of each candidate: above 1 in a sample */
    uint32_t blocks_end; /* its blocks begin where those of the group before end */
} group;

/* As one store, which compilers would otherwise put together in lanes, slowly. */
TW__INLINE void set_block(tw__candidate_block* block, uint64_t first_and_count) {
    memcpy(block, &first_and_count, sizeof *block);
}

/* Two blocks, of which the second may be empty, without a branch to mispredict. Returns the new end of the list. */
TW__INLINE tw__candidate_block* list_short_run(tw__candidate_block* next, uint32_t first, uint64_t count) {
    set_block(next, first | count << 32);
    set_block(next + 1, (first | count << 32) + (TW__BLOCK - ((uint64_t)TW__BLOCK << 32)));
    return next + (count + TW__BLOCK - 1) / TW__BLOCK;
}

/* From `full` on the group is sure to be sampled, so that the list need not be whole. */
TW__INLINE tw__candidate_block* list_run(tw__candidate_block* next, uint32_t first, uint32_t end,
                                         const tw__candidate_block* full) {
    while (TW__IS_RARE(end - first > 2 * TW__BLOCK)) {
        if (next >= full) {
            return next;
        }
        next = list_short_run(next, first, 2 * TW__BLOCK);
        first += 2 * TW__BLOCK;
    }
    return list_short_run(next, first, end - first);
}

/* Takes short runs at even strides from a random start. The first ones alone would pull the flock toward a corner. */
TW__NOINLINE static tw__candidate_block* sample_blocks(const tw__flock_plan* plan, const row_run* runs,
                                                       uint32_t run_count, uint32_t total, group* members,
                                                       tw__candidate_block* next) {
    const uint32_t samples = plan->flock->def.max_candidates / TW__SAMPLE_RUN - 1;
    const uint32_t stride = (total + samples - 1) / samples;
    const uint64_t bits =
        tw__random(plan->flock->seed, plan->world->step, members->first, TW__PURPOSE('c', 'l', 'm', 'p'));
    int32_t start = (int32_t)tw__random_below(bits, stride) - (int32_t)stride;
    for (const row_run* run = runs; run < runs + run_count; run++) {
        const int32_t length = (int32_t)(run->end - run->begin);
        for (; start < length; start += (int32_t)stride) {
            const int32_t first = tw__maxi(start, 0);
            const int32_t end = tw__mini(start + TW__SAMPLE_RUN, length);
            if (first < end) {
                *next++ = (tw__candidate_block){run->begin + (uint32_t)first, (uint32_t)(end - first)};
            }
            if (start + TW__SAMPLE_RUN > length) {
                break; /* the rest of this sample is in the next run */
            }
        }
        start -= length;
    }
    members->weight = (float)stride / TW__SAMPLE_RUN;
    return next;
}

/* Puts a sample in place of a group's blocks, from `begin` up to `end`, if it has too many candidates. */
TW__INLINE tw__candidate_block* limit_candidates(const tw__flock_plan* plan, const row_run* runs, uint32_t run_count,
                                                 group* members, tw__candidate_block* begin, tw__candidate_block* end) {
    uint32_t total = 0;
    for (const row_run* run = runs; run < runs + run_count; run++) {
        total += run->end - run->begin;
    }
    return total > plan->flock->def.max_candidates ? sample_blocks(plan, runs, run_count, total, members, begin) : end;
}

/* Positions wrap, so the box is measured in offsets from the first member. */
TW__INLINE void measure_group(const tw__packed_member* packed, group* members) {
#if defined(TW__PARTS)
    static const int32_t masks[2 * TW__GROUP][4] = {{-1, -1}, {-1, -1}, {-1, -1}, {-1, -1},
                                                    {-1, -1}, {-1, -1}, {-1, -1}, {-1, -1}};
    const int32_t(*kept)[4] = masks + TW__GROUP - members->count;
    const tw__ints first = tw__load_parts(packed, packed);
    tw__ints least = tw__splat_int(0);
    tw__ints most = least;
    for (size_t i = 0; i < TW__GROUP; i += TW__PARTS) {
        const tw__ints offsets =
            tw__and(tw__subtract_halves(tw__load_ints(packed + i), first), tw__load_ints(kept + i));
        least = tw__least_halves(least, offsets);
        most = tw__most_halves(most, offsets);
    }
    least = tw__least_halves(least, tw__swap_parts(least));
    most = tw__most_halves(most, tw__swap_parts(most));
    const tw__ints size = tw__subtract_halves(most, least);
    const tw__ints middle = tw__shift_halves_right(size, 1);
    tw__store_ints(members->center, tw__add_halves(tw__add_halves(first, least), middle));
    tw__store_ints(members->half, tw__subtract_halves(size, middle));
#else
    for (int axis = 0; axis < 3; axis++) {
        int32_t least = 0;
        int32_t most = 0;
        for (uint32_t i = 1; i < members->count; i++) {
            const int16_t offset = (int16_t)(packed[i].position[axis] - packed->position[axis]);
            least = tw__mini(least, offset);
            most = tw__maxi(most, offset);
        }
        members->center->position[axis] = (int16_t)(packed->position[axis] + least + (most - least) / 2);
        members->half->position[axis] = (int16_t)((most - least + 1) / 2);
    }
#endif
}

typedef struct candidate_filter {
    const int16_t* positions[3];
    tw__ints center[3];
    tw__ints half[3];
} candidate_filter;

#define FOUR_TIMES(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__

/* A bit for each candidate of a block that is within a radius of the box. */
TW__INLINE uint32_t filter_block(const candidate_filter* filter, const tw__candidate_block* block) {
    static const int16_t limits[3 * TW__BLOCK] = {FOUR_TIMES(FOUR_TIMES(BOIDS_RADIUS_SQUARED, BOIDS_RADIUS_SQUARED))};
    uint32_t bits = 0;
    for (size_t i = 0; i < TW__BLOCK; i += 2 * TW__LANES) {
        tw__ints squares[3];
        for (int axis = 0; axis < 3; axis++) {
            const tw__ints positions = tw__load_ints(filter->positions[axis] + block->first + i);
            const tw__ints offset = tw__subtract_halves(filter->center[axis], positions);
            const tw__ints gap = tw__deduct_halves(tw__absolute_halves(offset), filter->half[axis]);
            squares[axis] = tw__multiply_halves(gap, gap);
        }
        const tw__ints limit = tw__load_ints(limits + 2 * TW__BLOCK - block->count + i); /* 0 past the run's end */
        const tw__ints spare = tw__deduct_halves(tw__deduct_halves(limit, squares[0]), squares[1]);
        bits |= tw__half_bits(tw__less_halves(squares[2], spare)) << i;
    }
    return bits;
}

/* Appends `start` plus the list of a byte's bits, and returns how many they are. */
TW__INLINE size_t choose(uint32_t* end, const tw__bit_lists* lists, tw__ints start, size_t byte) {
    for (size_t i = 0; i < 8; i += TW__LANES) {
        tw__store_ints(end + i, tw__add_ints(start, tw__load_bytes(lists->places[byte] + i)));
    }
    return lists->counts[byte];
}

TW__NOINLINE static void filter_groups(tw__flock_chunk* chunk, const group* groups, uint32_t group_count) {
    tw__search_memory* search = &chunk->search;
    candidate_filter filter;
    memcpy(filter.positions, chunk->plan->sorted.packed_position, sizeof filter.positions);
    size_t block = 0;
    for (const group* members = groups; members < groups + group_count; members++) {
        for (int axis = 0; axis < 3; axis++) {
            filter.center[axis] = tw__splat_halves(members->center->position[axis]);
            filter.half[axis] = tw__splat_halves(members->half->position[axis]);
        }
        for (const size_t end = members->blocks_end; block < end; block++) {
            search->passed[block] = filter_block(&filter, &search->blocks[block]);
        }
    }
}

/* Turns the bits of the candidates that passed into one list. */
TW__NOINLINE static void choose_candidates(tw__flock_scratch* scratch, size_t block_count) {
    tw__search_memory* search = &scratch->chunk.search;
    size_t count = 0;
    for (size_t block = 0; block < block_count; block++) {
        const uint8_t* bytes = (const uint8_t*)&search->passed[block];
        const tw__ints first = tw__splat_int(search->blocks[block].first);
        const tw__ints start = tw__add_ints(first, first);
        count += choose(search->chosen + count, &scratch->bit_lists, start, bytes[0]);
        count += choose(search->chosen + count, &scratch->bit_lists, tw__add_ints(start, tw__splat_int(16)), bytes[1]);
        search->passed[block] = (uint32_t)count;
    }
    tw__store_ints(search->chosen + count, tw__splat_int(0)); /* pairing reads on a little */
}

/* The member of twice an index, which a CPU can address with no more arithmetic. */
TW__INLINE const tw__packed_member* chosen_member(const tw__packed_member* packed, size_t twice_index) {
    return (const void*)((const uint8_t*)packed + twice_index * (sizeof *packed / 2));
}

/* Lays out a group's candidates in pairs. Returns false only if none of them is afraid. */
TW__INLINE bool pair_candidates(tw__search_memory* search, const tw__packed_member* packed, const uint32_t* chosen,
                                size_t count) {
#if defined(TW__PARTS)
    tw__ints seen = tw__splat_int(0);
    for (size_t pair = 0; 2 * pair < count; pair += TW__PARTS) {
        const uint32_t* first = chosen + 2 * pair;
        const uint32_t* last = first + 2 * (TW__PARTS - 1);
        const tw__ints one = tw__load_parts(chosen_member(packed, first[0]), chosen_member(packed, last[0]));
        const tw__ints other = tw__load_parts(chosen_member(packed, first[1]), chosen_member(packed, last[1]));
        const tw__ints places = tw__interleave_first(one, other);
        tw__store_ints(search->pair_places[pair], places);
        tw__store_ints(search->pair_headings[pair], tw__interleave_last(one, other));
        seen = tw__or(seen, places);
    }
    return (tw__lane_bits(tw__less_ints(tw__splat_int(0), seen)) & 0x88) != 0; /* each part's fourth lane is fear */
#else
    bool has_fear = false;
    for (size_t i = 0; i < count; i++) {
        const tw__packed_member* member = chosen_member(packed, chosen[i]);
        for (int axis = 0; axis < 3; axis++) {
            search->pair_places[i / 2][axis][i % 2] = member->position[axis];
            search->pair_headings[i / 2][axis][i % 2] = member->heading[axis];
        }
        search->pair_places[i / 2][3][i % 2] = member->fear;
        has_fear |= member->fear > 0;
    }
    return has_fear;
#endif
}

#endif
