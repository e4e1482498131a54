/* Sums each member's neighbors. A lane holds a member, and meets two of its group's candidates at a time in 16-bit
 * numbers. The sums are whole, so the order of the candidates cannot change them. */
#ifndef TW_FLOCK_KERNEL_NEIGHBORS_H
#define TW_FLOCK_KERNEL_NEIGHBORS_H

#include "flock/kernel_candidates.h"

/* Whether offsets lie in the cone about a heading. Both sides are signed squares, which saves the root. */
TW__INLINE tw__ints is_in_view(const tw__ints offset[3], const tw__ints heading[3], tw__ints closeness, tw__ints cone) {
    tw__ints ahead = tw__multiply_halves(offset[0], heading[0]);
    ahead = tw__add_halves(ahead, tw__multiply_halves(offset[1], heading[1]));
    ahead = tw__shift_halves_left(tw__add_halves(ahead, tw__multiply_halves(offset[2], heading[2])), 3);
    const tw__ints distance_squared = tw__subtract_halves(tw__splat_halves(RADIUS_SQUARED), closeness);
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
    const float per_offset = weight / (1 << TW__ROW_BITS);
    for (int axis = 0; axis < 3; axis++) {
        tw__store(sums->offsets[axis] + at, times(tw__to_floats(whole->offsets[axis]), -per_offset));
        tw__store(sums->crowding[axis] + at, times(tw__to_floats(whole->crowding[axis]), per_offset / 512));
        tw__store(sums->headings[axis] + at, times(tw__to_floats(whole->headings[axis]), -weight / TW__UNIT));
    }
    tw__store(sums->count + at, times(tw__to_floats(tw__dot_halves(whole->count, tw__splat_halves(1))), weight));
    const tw__ints highest = tw__shift_right(tw__most_halves(whole->fear, tw__shift_left(whole->fear, 16)), 16);
    tw__store(sums->fear + at, times(tw__to_floats(highest), 1.0F / TW__UNIT));
}

/* Sums for the members in one set of lanes. */
TW__INLINE void sum_lanes(tw__flock_scratch* scratch, const group* members, uint32_t first, bool has_fear,
                          bool has_view) {
    const tw__flock* flock = scratch->chunk.plan->flock;
    const tw__ints zero = tw__splat_int(0);
    const float cosine = flock->rules.view_cosine;
    const tw__ints cone = tw__splat_halves(has_view ? (int32_t)(cosine * fabsf(cosine) * TW__UNIT) : 0);
    tw__ints position[3];
    tw__ints heading[3];
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = tw__load_doubled(flock->sorted.packed[TW__PACKED_POSITION + axis] + first);
        heading[axis] = has_view ? tw__load_doubled(flock->sorted.packed[TW__PACKED_HEADING + axis] + first) : zero;
    }
    tw__ints offsets[3] = {zero, zero, zero};
    tw__ints crowding[3] = {zero, zero, zero};
    tw__ints headings[3] = {zero, zero, zero};
    tw__ints count = zero;
    tw__ints fear = zero;
    for (const int16_t* pair = scratch->candidates; pair < scratch->candidates + members->candidate_count; pair += 2) {
        tw__ints offset[3];
        tw__ints closeness = tw__splat_halves(RADIUS_SQUARED);
        for (int axis = 0; axis < 3; axis++) {
            offset[axis] = tw__subtract_halves(tw__splat_pair(pair + axis * TW__CANDIDATE_ROOM), position[axis]);
            closeness = tw__deduct_halves(closeness, tw__multiply_halves(offset[axis], offset[axis]));
        }
        if (has_view) {
            closeness = tw__and(closeness, is_in_view(offset, heading, closeness, cone));
        }
        const tw__ints mask = tw__less_halves(zero, closeness);
        if (TW__LANES == 1 && tw__half_bits(mask) == 0) {
            continue;
        }
        const tw__ints weight = tw__multiply_halves(tw__shift_halves_left(closeness, 5), closeness);
        for (int axis = 0; axis < 3; axis++) {
            const tw__ints other_heading = tw__splat_pair(pair + (TW__PACKED_HEADING + axis) * TW__CANDIDATE_ROOM);
            offsets[axis] = tw__add_ints(offsets[axis], tw__dot_halves(offset[axis], mask));
            crowding[axis] = tw__add_ints(crowding[axis], tw__dot_halves(offset[axis], weight));
            headings[axis] = tw__add_ints(headings[axis], tw__dot_halves(other_heading, mask));
        }
        count = tw__subtract_halves(count, mask);
        if (has_fear) {
            fear = tw__most_halves(fear, tw__and(tw__splat_pair(pair + TW__PACKED_FEAR * TW__CANDIDATE_ROOM), mask));
        }
    }
    const whole_sums whole = {{offsets[0], offsets[1], offsets[2]},
                              {crowding[0], crowding[1], crowding[2]},
                              {headings[0], headings[1], headings[2]},
                              count,
                              fear};
    store_sums(&scratch->chunk.sums, first - scratch->chunk.first, &whole, members->weight);
}

/* Each kind of sum is a function of its own, which leaves its loop all the registers. */
#define DEFINE_GROUP_SUM(name, has_fear, has_view)                                    \
    TW__NOINLINE static void name(tw__flock_scratch* scratch, const group* members) { \
        for (uint32_t done = 0; done < members->count; done += TW__LANES) {           \
            sum_lanes(scratch, members, members->first + done, has_fear, has_view);   \
        }                                                                             \
    }

DEFINE_GROUP_SUM(sum_calm_group, false, false)
DEFINE_GROUP_SUM(sum_frightened_group, true, false)
DEFINE_GROUP_SUM(sum_calm_group_in_view, false, true)
DEFINE_GROUP_SUM(sum_frightened_group_in_view, true, true)

TW__INLINE void sum_group(tw__flock_scratch* scratch, group* members, const row_run* runs, uint32_t run_count,
                          uint32_t total) {
    const tw__flock_plan* plan = scratch->chunk.plan;
    const tw__flock* flock = plan->flock;
    const bool has_view = flock->rules.view_cosine > -1;
    candidate_block blocks[MAX_BLOCKS];
    const uint32_t block_count = total <= flock->def.max_candidates
                                     ? list_all_blocks(runs, run_count, blocks)
                                     : sample_blocks(plan, runs, run_count, total, members, blocks);
    if (flock->highest_fear > 0) {
        collect_frightened(scratch, blocks, block_count, members);
        (has_view ? sum_frightened_group_in_view : sum_frightened_group)(scratch, members);
    } else {
        collect_calm(scratch, blocks, block_count, members);
        (has_view ? sum_calm_group_in_view : sum_calm_group)(scratch, members);
    }
}

/* The group that begins with a member, of those up to `end`. */
TW__INLINE group group_at(const uint32_t* x_cells, uint32_t first, uint32_t end) {
    const uint32_t close = count_leading(x_cells + first, TW__GROUP, (int32_t)x_cells[first] + GROUP_SPAN);
    return (group){.first = first, .count = tw__minu(close, end - first), .weight = 1};
}

static void sum_by_table(tw__flock_scratch* scratch, const uint32_t* table) {
    const tw__chunk* chunk = &scratch->chunk;
    const tw__grid* grid = &chunk->plan->grid;
    const tw__sorted* sorted = &chunk->plan->flock->sorted;
    for (uint32_t next = chunk->first; next < chunk->first + chunk->count;) {
        const tw__vec3 position = tw__column_vector(sorted->members.position, next);
        const uint32_t row = (uint32_t)row_of(grid, 0, position.y, position.z);
        const uint32_t end = tw__minu(table[(size_t)(row + 1) * grid->x_cells], chunk->first + chunk->count);
        const uint32_t* near_cells[NEAR_ROWS];
        find_near_cells(grid, table, row, near_cells);
        while (next < end) {
            group members = group_at(sorted->x_cells, next, end);
            row_run runs[NEAR_ROWS];
            const uint32_t total = look_up_runs(chunk->plan, near_cells, &members, runs);
            sum_group(scratch, &members, runs, NEAR_ROWS, total);
            next += members.count;
        }
    }
}

static void sum_by_rows(tw__flock_scratch* scratch) {
    const tw__chunk* chunk = &scratch->chunk;
    const tw__grid* grid = &chunk->plan->grid;
    const uint64_t* rows = chunk->plan->flock->sorted.keys[0];
    const uint32_t* x_cells = chunk->plan->flock->sorted.x_cells;
    uint32_t row = row_of_member(rows, grid->row_count, chunk->first);
    uint32_t cursors[3];
    for (uint32_t slab = 0; slab < 3; slab++) {
        cursors[slab] = search_rows(rows, 0, grid->row_count, first_near_row(grid, rows[row] >> TW__INDEX_BITS, slab));
    }
    for (uint32_t next = chunk->first; next < chunk->first + chunk->count; row++) {
        row_run runs[NEAR_ROWS];
        const uint32_t run_count = find_near_rows(grid, rows, rows[row] >> TW__INDEX_BITS, cursors, runs);
        const uint32_t end = tw__minu(rows[row + 1] & TW__INDEX_MASK, chunk->first + chunk->count);
        while (next < end) {
            group members = group_at(x_cells, next, end);
            const uint32_t total = advance_runs(x_cells, &members, runs, run_count);
            sum_group(scratch, &members, runs, run_count, total);
            next += members.count;
        }
    }
}

static void sum_neighbors(tw__flock_scratch* scratch) {
    const uint32_t* table = cell_table(scratch->chunk.plan);
    if (table) {
        sum_by_table(scratch, table);
    } else {
        sum_by_rows(scratch);
    }
}

#endif
