/* Finds the candidates of a group, which is up to eight members of one row: a run of each of the nine rows around it,
 * less those too far from the group's box. That filter only saves work, and never drops a neighbor. */
#ifndef TW_FLOCK_KERNEL_CANDIDATES_H
#define TW_FLOCK_KERNEL_CANDIDATES_H

#include "base/random.h"
#include "flock/kernel_cells.h"
#include "flock/lanes.h"

enum {
    X_CELLS_PER_RADIUS = 1 << (TW__ROW_BITS - TW__X_CELL_BITS),
    GROUP_SPAN = 4 * X_CELLS_PER_RADIUS, /* keeps every offset well short of where packed positions wrap */
    RADIUS_SQUARED = 1023,               /* 1,024, less what rounding three squares down takes off on average */
    NEAR_ROWS = 9,
    FEW = 16,       /* members that are compared at once with an end of a run */
    BLOCK = 16,     /* candidates that are filtered together */
    SAMPLE_RUN = 8, /* candidates side by side in a sample of a clump */
    MAX_BLOCKS = TW__MAX_CANDIDATES / SAMPLE_RUN + NEAR_ROWS
};

/* The candidates in one row are from `begin` up to `end`. Both only move forward, toward the row's end. */
typedef struct row_run {
    uint32_t begin;
    uint32_t end;
    uint32_t row_end;
} row_run;

typedef struct candidate_block {
    uint32_t first;
    uint32_t bits; /* one for each of the BLOCK members from there that belongs to it */
} candidate_block;

typedef struct group {
    uint32_t first;
    uint32_t count;
    uint32_t candidate_count;
    float weight; /* of each candidate: above 1 in a sample */
} group;

/* The first of the rows from `low` up to `high` whose key is not below `key`. */
static uint32_t search_rows(const uint64_t* rows, uint32_t low, uint32_t high, uint64_t key) {
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        low = rows[middle] < key ? middle + 1 : low;
        high = rows[middle] < key ? high : middle;
    }
    return low;
}

/* The row that holds a member. */
static uint32_t row_of_member(const uint64_t* rows, uint32_t row_count, uint32_t member) {
    uint32_t low = 0;
    for (uint32_t high = row_count; high - low > 1;) {
        const uint32_t middle = (low + high) / 2;
        low = (rows[middle] & TW__INDEX_MASK) <= member ? middle : low;
        high = (rows[middle] & TW__INDEX_MASK) <= member ? high : middle;
    }
    return low;
}

/* The key of the first of the three near rows in a slab: 0 before this row's, 1 the same and 2 after. */
static uint64_t first_near_row(const tw__grid* grid, uint64_t row, uint32_t slab) {
    const int64_t near_row = (int64_t)row + ((int64_t)slab - 1) * grid->rows_per_slab - 1;
    return near_row < 0 ? 0 : (uint64_t)near_row << TW__INDEX_BITS;
}

/* Finds the rows around one, moving a cursor through the list for each slab. The list ends with a row past all. */
static uint32_t find_near_rows(const tw__grid* grid, const uint64_t* rows, uint64_t row, uint32_t cursors[3],
                               row_run runs[NEAR_ROWS]) {
    uint32_t run_count = 0;
    for (uint32_t slab = 0; slab < 3; slab++) {
        const uint64_t first = first_near_row(grid, row, slab);
        const int64_t last = (int64_t)row + ((int64_t)slab - 1) * grid->rows_per_slab + 1;
        while (rows[cursors[slab]] < first) {
            cursors[slab]++;
        }
        for (uint32_t i = cursors[slab]; (int64_t)(rows[i] >> TW__INDEX_BITS) <= last; i++) {
            const uint32_t begin = rows[i] & TW__INDEX_MASK;
            runs[run_count++] = (row_run){begin, begin, rows[i + 1] & TW__INDEX_MASK};
        }
    }
    return run_count;
}

/* How many of `count` members in a row come before the first whose cell is not below `cell`. */
TW__INLINE uint32_t count_leading(const uint32_t* x_cells, uint32_t count, int32_t cell) {
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i += TW__LANES) {
        below |= tw__lane_bits(tw__less_ints(tw__load_ints(x_cells + i), tw__splat_int((uint32_t)cell))) << i;
    }
    return tw__lowest_bit(~(uint64_t)below);
}

TW__NOINLINE static uint32_t search_cells(const uint32_t* x_cells, uint32_t low, uint32_t high, int32_t cell) {
    while (high - low > 2 * FEW) {
        const uint32_t middle = (int32_t)x_cells[low + FEW] < cell ? (low + high) / 2 : low + FEW;
        low = (int32_t)x_cells[middle] < cell ? middle + 1 : low;
        high = (int32_t)x_cells[middle] < cell ? high : middle;
    }
    return tw__minu(low + count_leading(x_cells + low, 2 * FEW, cell), high);
}

/* The first member from `from` on whose cell is not below `cell`. It is nearly always one of the next few. */
TW__INLINE uint32_t skip_cells(const uint32_t* x_cells, uint32_t from, uint32_t row_end, int32_t cell) {
    const uint32_t skipped = tw__minu(count_leading(x_cells + from, FEW, cell), row_end - from);
    return skipped < FEW ? from + skipped : search_cells(x_cells, from + FEW, row_end, cell);
}

/* Moves the runs along to a group, and returns how many candidates they hold. */
TW__INLINE uint32_t advance_runs(const uint32_t* x_cells, const group* members, row_run* runs, uint32_t run_count) {
    const int32_t low = (int32_t)x_cells[members->first] - X_CELLS_PER_RADIUS;
    const int32_t high = (int32_t)x_cells[members->first + members->count - 1] + X_CELLS_PER_RADIUS + 1;
    uint32_t total = 0;
    for (row_run* run = runs; run < runs + run_count; run++) {
        run->begin = skip_cells(x_cells, run->begin, run->row_end, low);
        run->end = skip_cells(x_cells, run->end, run->row_end, high);
        total += run->end - run->begin;
    }
    return total;
}

/* Where the rows around one are in the table of cells. An empty row stands in for those outside the grid. */
static void find_near_cells(const tw__grid* grid, const uint32_t* table, uint32_t row,
                            const uint32_t* near_cells[NEAR_ROWS]) {
    for (uint32_t i = 0; i < NEAR_ROWS; i++) {
        const uint32_t near_row = row + (i / 3 - 1) * grid->rows_per_slab + i % 3 - 1;
        const bool is_inside = near_row < grid->slabs * grid->rows_per_slab;
        near_cells[i] = table + (size_t)(is_inside ? near_row : grid->rows_per_slab - 1) * grid->x_cells;
    }
}

/* As advance_runs, from the table. */
TW__INLINE uint32_t look_up_runs(const tw__flock_plan* plan, const uint32_t* const near_cells[NEAR_ROWS],
                                 const group* members, row_run runs[NEAR_ROWS]) {
    const uint32_t* x_cells = plan->flock->sorted.x_cells + members->first;
    const uint32_t low = tw__maxu(x_cells[0], X_CELLS_PER_RADIUS) - X_CELLS_PER_RADIUS;
    const uint32_t high = tw__minu(x_cells[members->count - 1] + X_CELLS_PER_RADIUS + 1, plan->grid.x_cells);
    uint32_t total = 0;
    for (uint32_t i = 0; i < NEAR_ROWS; i++) {
        runs[i].begin = near_cells[i][low];
        runs[i].end = near_cells[i][high];
        total += runs[i].end - runs[i].begin;
    }
    return total;
}

/* Most runs fit two blocks, which are written without a branch to mispredict. */
TW__INLINE uint32_t list_all_blocks(const row_run* runs, uint32_t run_count, candidate_block* blocks) {
    candidate_block* next = blocks;
    for (const row_run* run = runs; run < runs + run_count; run++) {
        uint32_t first = run->begin;
        for (; run->end - first > 2 * BLOCK; first += BLOCK) {
            *next++ = (candidate_block){first, UINT32_MAX};
        }
        const uint32_t count = run->end - first;
        const uint32_t bits = (uint32_t)((1ULL << count) - 1);
        next[0] = (candidate_block){first, bits};
        next[1] = (candidate_block){first + BLOCK, bits >> BLOCK};
        next += (count + BLOCK - 1) / BLOCK;
    }
    return (uint32_t)(next - blocks);
}

/* Takes short runs at even strides from a random start. The first ones alone would pull the flock toward a corner. */
static uint32_t sample_blocks(const tw__flock_plan* plan, const row_run* runs, uint32_t run_count, uint32_t total,
                              group* members, candidate_block* blocks) {
    const uint32_t samples = plan->flock->def.max_candidates / SAMPLE_RUN - 1;
    const uint32_t stride = (total + samples - 1) / samples;
    const uint64_t bits =
        tw__random(plan->flock->seed, plan->world->step, members->first, TW__PURPOSE('c', 'l', 'm', 'p'));
    int32_t start = (int32_t)tw__random_below(bits, stride) - (int32_t)stride;
    uint32_t block_count = 0;
    for (const row_run* run = runs; run < runs + run_count; run++) {
        const int32_t length = (int32_t)(run->end - run->begin);
        for (; start < length; start += (int32_t)stride) {
            const int32_t first = tw__maxi(start, 0);
            const int32_t end = tw__mini(start + SAMPLE_RUN, length);
            if (first < end) {
                blocks[block_count++] = (candidate_block){run->begin + (uint32_t)first, (1U << (end - first)) - 1};
            }
            if (start + SAMPLE_RUN > length) {
                break; /* the rest of this sample is in the next run */
            }
        }
        start -= length;
    }
    members->weight = (float)stride / SAMPLE_RUN;
    return block_count;
}

/* A group's box along one axis, in packed positions. */
typedef struct packed_extent {
    tw__ints center;
    tw__ints half;
} packed_extent;

/* The low half of each lane in both of its halves. */
TW__INLINE tw__ints doubled(tw__ints a) {
    return tw__xor(tw__and(a, tw__splat_int(0xFFFF)), tw__shift_left(a, 16));
}

/* With the offsets from the first member in one half and their complements in the other, one maximum finds both ends.
 */
TW__INLINE packed_extent measure_group(const int16_t* values, uint32_t count) {
    static const int32_t masks[2 * TW__GROUP] = {-1, -1, -1, -1, -1, -1, -1, -1};
    const tw__ints first = tw__splat_halves(values[0]);
    tw__ints ends = tw__splat_int(0xFFFF0000);
    for (uint32_t i = 0; i < TW__GROUP; i += TW__LANES) {
        const tw__ints offsets = tw__subtract_halves(tw__load_doubled(values + i), first);
        const tw__ints kept = tw__and(offsets, tw__load_ints(masks + TW__GROUP - count + i));
        ends = tw__most_halves(ends, tw__xor(kept, tw__splat_int(0xFFFF0000)));
    }
    ends = tw__most_halves_across(ends);
    const tw__ints half =
        doubled(tw__shift_right(tw__add_ints(tw__dot_halves(ends, tw__splat_halves(1)), tw__splat_int(2)), 1));
    return (packed_extent){tw__subtract_halves(tw__add_halves(first, doubled(ends)), half), half};
}

/* A bit for each of 2 * TW__LANES candidates that is within a radius of the box. */
TW__INLINE uint32_t filter_candidates(const int16_t* packed, size_t stride, const packed_extent box[3]) {
    tw__ints spare = tw__splat_halves(RADIUS_SQUARED);
    for (size_t axis = 0; axis < 3; axis++) {
        const tw__ints offset = tw__subtract_halves(tw__load_ints(packed + axis * stride), box[axis].center);
        const tw__ints gap = tw__deduct_halves(tw__absolute_halves(offset), box[axis].half);
        spare = tw__deduct_halves(spare, tw__multiply_halves(gap, gap));
    }
    return tw__half_bits(tw__less_halves(tw__splat_int(0), spare));
}

/* Appends the chosen ones, and returns the new end of the first column. */
TW__INLINE int16_t* keep_candidates(int16_t* end, const tw__packing* packing, const int16_t* packed, size_t stride,
                                    uint32_t bits, size_t columns) {
#if defined(TW__SHUFFLES_BYTES)
    const tw__ints order = tw__load_parts(packing->orders[bits & 255], packing->orders[bits >> 8]);
    int16_t* second = end + packing->counts[bits & 255];
    const size_t second_count = packing->counts[bits >> 8];
    for (size_t k = 0; k < columns; k++) {
        tw__store_parts(end + k * TW__CANDIDATE_ROOM, second + k * TW__CANDIDATE_ROOM,
                        tw__shuffle_bytes(tw__load_ints(packed + k * stride), order));
    }
    return second + second_count;
#else
    (void)packing;
    for (; bits != 0; bits &= bits - 1) {
        for (size_t k = 0; k < columns; k++) {
            end[k * TW__CANDIDATE_ROOM] = packed[k * stride + tw__lowest_bit(bits)];
        }
        end++;
    }
    return end;
#endif
}

TW__INLINE void collect_candidates(tw__flock_scratch* scratch, candidate_block* blocks, uint32_t block_count,
                                   group* members, size_t columns) {
    const tw__sorted* sorted = &scratch->chunk.plan->flock->sorted;
    const int16_t* packed = sorted->packed[0];
    const size_t stride = sorted->members.stride;
    packed_extent box[3];
    for (size_t axis = 0; axis < 3; axis++) {
        box[axis] = measure_group(packed + axis * stride + members->first, members->count);
    }
    for (candidate_block* block = blocks; block < blocks + block_count; block++) {
        uint32_t bits = 0;
        for (uint32_t i = 0; i < BLOCK; i += 2 * TW__LANES) {
            bits |= filter_candidates(packed + block->first + i, stride, box) << i;
        }
        block->bits &= bits;
    }
    int16_t* end = scratch->candidates;
    for (const candidate_block* block = blocks; block < blocks + block_count; block++) {
        for (uint32_t i = 0; i < BLOCK; i += 2 * TW__LANES) {
            const uint32_t bits = block->bits >> i & ((1U << 2 * TW__LANES) - 1);
            end = keep_candidates(end, &scratch->packing, packed + block->first + i, stride, bits, columns);
        }
    }
    /* An odd count is evened out by a candidate four radii above the group. */
    end[TW__CANDIDATE_ROOM] = (int16_t)(packed[stride + members->first] ^ INT16_MIN);
    members->candidate_count = (uint32_t)(end - scratch->candidates);
}

TW__NOINLINE static void collect_calm(tw__flock_scratch* scratch, candidate_block* blocks, uint32_t block_count,
                                      group* members) {
    collect_candidates(scratch, blocks, block_count, members, TW__PACKED_FEAR);
}

TW__NOINLINE static void collect_frightened(tw__flock_scratch* scratch, candidate_block* blocks, uint32_t block_count,
                                            group* members) {
    collect_candidates(scratch, blocks, block_count, members, TW__PACKED_COLUMNS);
}

#endif
