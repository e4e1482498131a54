/* Finds where the candidates of a group are. A group is up to eight members of one row, and its candidates are a run of
 * each of the nine rows around it. */
#ifndef TW_FLOCK_KERNEL_RUNS_H
#define TW_FLOCK_KERNEL_RUNS_H

#include "flock/kernel/cells.h"

enum {
    GROUP_SPAN = 4, /* radii, which keeps every offset well short of where packed positions wrap */
    FEW = 16        /* members that are compared at once with an end of a run */
};

/* The candidates in one row are from `begin` up to `end`. Both only move forward, toward the row's end. */
typedef struct row_run {
    uint32_t begin;
    uint32_t end;
    uint32_t row_end;
} row_run;

/* A group's members, and the cells along x from `low` up to `high` that are within a radius of them. */
typedef struct group_span {
    uint32_t first;
    uint32_t count;
    int32_t low;
    int32_t high;
} group_span;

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
static uint64_t first_near_row(const tw__flock_grid* grid, uint64_t row, uint32_t slab) {
    const int64_t near_row = (int64_t)row + ((int64_t)slab - 1) * grid->rows_per_slab - 1;
    return near_row < 0 ? 0 : (uint64_t)near_row << TW__INDEX_BITS;
}

/* Finds the rows around one, moving a cursor through the list for each slab. The list ends with a row past all. */
static uint32_t find_near_rows(const tw__flock_grid* grid, const uint64_t* rows, uint64_t row, uint32_t cursors[3],
                               row_run runs[TW__NEAR_ROWS]) {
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

/* The group that begins with a member, of those up to `end`. `x_cells` begins with that member's. */
TW__INLINE group_span group_at(const uint32_t* x_cells, int32_t cells_per_radius, uint32_t first, uint32_t end) {
    const int32_t start = (int32_t)x_cells[0];
    const uint32_t close = count_leading(x_cells, TW__GROUP, start + GROUP_SPAN * cells_per_radius);
    const uint32_t count = tw__minu(close, end - first);
    return (group_span){first, count, start - cells_per_radius, (int32_t)x_cells[count - 1] + cells_per_radius + 1};
}

TW__INLINE void advance_run(const uint32_t* x_cells, group_span span, row_run* run) {
    run->begin = skip_cells(x_cells, run->begin, run->row_end, span.low);
    run->end = skip_cells(x_cells, run->end, run->row_end, span.high);
}

/* The cells of a chunk's members in the table, and of the beginnings and ends of their rows. */
typedef struct chunk_cells {
    uint32_t cells[TW__CHUNK + TW__GROUP];
    uint32_t row_starts[TW__CHUNK];
} chunk_cells;

static void find_chunk_cells(const tw__flock_chunk* chunk, chunk_cells* out) {
    const tw__flock_grid grid = chunk->plan->grid;
    const tw__members from = chunk->from;
    for (uint32_t i = 0, count = chunk->count; i < count; i += TW__LANES) {
        const tw__ints starts = row_starts(&grid, &from, i);
        tw__store_ints(out->row_starts + i, starts);
        tw__store_ints(out->cells + i, tw__add_ints(starts, x_cells_of(&grid, from.position[0] + i)));
    }
    for (size_t i = 0; i < TW__GROUP; i += TW__LANES) {
        tw__store_ints(out->cells + chunk->count + i, tw__splat_int(INT32_MAX)); /* which ends the last group */
    }
}

/* As group_at, with cells of the table. `index` counts from the chunk's first member. */
TW__INLINE group_span group_in_table(const chunk_cells* found, const tw__flock_grid* grid, uint32_t index) {
    const int32_t cells_per_radius = 1 << (BOIDS_ROW_BITS - grid->x_cell_bits);
    const int32_t start = (int32_t)found->cells[index];
    const int32_t row_start = (int32_t)found->row_starts[index];
    const int32_t row_end = row_start + (int32_t)grid->x_cells;
    const uint32_t count =
        count_leading(found->cells + index, TW__GROUP, tw__mini(start + GROUP_SPAN * cells_per_radius, row_end));
    return (group_span){index, count, tw__maxi(start - cells_per_radius, row_start),
                        tw__mini((int32_t)found->cells[index + count - 1] + cells_per_radius + 1, row_end)};
}

/* Fills the runs of a group from the table, and returns how many there are. */
TW__NOINLINE static uint32_t look_up_runs(const tw__flock_grid* grid, int32_t low, int32_t high,
                                          row_run runs[TW__NEAR_ROWS]) {
    const int32_t per_slab = (int32_t)(grid->rows_per_slab * grid->x_cells);
    uint32_t count = 0;
    for (int32_t slab = -per_slab; slab <= per_slab; slab += per_slab) {
        for (int32_t row = -1; row <= 1 && (uint32_t)(low + slab) < grid->slabs * (uint32_t)per_slab; row++) {
            const uint32_t* cells = grid->table + slab + row * (int32_t)grid->x_cells;
            runs[count++] = (row_run){.begin = cells[low], .end = cells[high]};
        }
    }
    return count;
}

#endif
