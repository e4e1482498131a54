/* Splits a chunk into groups, and takes each from its runs through its candidates to its sums. */
#ifndef TW_FLOCK_KERNEL_NEIGHBORS_H
#define TW_FLOCK_KERNEL_NEIGHBORS_H

#include "flock/kernel/sums.h"

enum {
    BATCH_GROUPS = 16,
    FULL_BLOCKS = TW__MAX_CANDIDATES / TW__BLOCK + TW__NEAR_ROWS /* hold more candidates than any group may have */
};

/* Groups go through each stage together, so that the CPU has other work while one waits for memory or a branch. */
typedef struct group_batch {
    tw__flock_scratch* scratch;
    uint32_t block_count;
    uint32_t count;
    group groups[BATCH_GROUPS];
} group_batch;

TW__NOINLINE static void sum_batch(group_batch* batch) {
    tw__flock_chunk* chunk = &batch->scratch->chunk;
    const tw__packed_member* packed = chunk->plan->sorted.packed;
    const bool has_view = chunk->plan->flock->rules.view_cosine > -1;
    filter_groups(chunk, batch->groups, batch->count);
    choose_candidates(batch->scratch, batch->block_count);
    size_t chosen = 0;
    for (const group* members = batch->groups; members < batch->groups + batch->count; members++) {
        const size_t count = chunk->search.passed[members->blocks_end - 1] - chosen;
        const bool has_fear = pair_candidates(&chunk->search, packed, chunk->search.chosen + chosen, count);
        /* An odd count is evened out by a candidate four radii above the group. */
        chunk->search.pair_places[count / 2][1][1] = (int16_t)(packed[members->first].position[1] ^ INT16_MIN);
        if (has_fear) {
            (has_view ? sum_frightened_group_in_view : sum_frightened_group)(chunk, members, (count + 1) / 2);
        } else {
            (has_view ? sum_calm_group_in_view : sum_calm_group)(chunk, members, (count + 1) / 2);
        }
        chosen += count;
    }
    batch->block_count = 0;
    batch->count = 0;
}

TW__INLINE group* open_group(group_batch* batch, const tw__packed_member* packed, uint32_t first, uint32_t count) {
    group* members = &batch->groups[batch->count++];
    members->first = first;
    members->count = count;
    members->weight = 1;
    measure_group(packed + first, members);
    return members;
}

TW__INLINE tw__candidate_block* next_block(const group_batch* batch) {
    return batch->scratch->chunk.search.blocks + batch->block_count;
}

TW__INLINE void close_group(group_batch* batch, group* members, const tw__candidate_block* end) {
    members->blocks_end = batch->block_count = (uint32_t)(end - batch->scratch->chunk.search.blocks);
    if (batch->count == BATCH_GROUPS || batch->block_count >= TW__BATCH_BLOCKS) {
        sum_batch(batch);
    }
}

TW__INLINE tw__candidate_block* list_slab(tw__candidate_block* next, const uint32_t* low, const uint32_t* high,
                                          size_t row, const tw__candidate_block* full) {
    next = list_run(next, *(low - row), *(high - row), full);
    next = list_run(next, low[0], high[0], full);
    return list_run(next, low[row], high[row], full);
}

/* Most groups have too few blocks to need a sample, and for those the runs go straight from the table into the list. */
static void sum_by_table(group_batch* batch) {
    const tw__flock_chunk* chunk = &batch->scratch->chunk;
    const tw__flock_plan* plan = chunk->plan;
    const tw__flock_grid grid = plan->grid;
    const tw__packed_member* packed = plan->sorted.packed;
    const uint32_t most = plan->flock->def.max_candidates;
    const int32_t per_slab = (int32_t)(grid.rows_per_slab * grid.x_cells);
    const int32_t last_slab = (int32_t)(grid.slabs - 1) * per_slab;
    chunk_cells found;
    find_chunk_cells(chunk, &found);
    for (uint32_t index = 0; index < chunk->count;) {
        const group_span span = group_in_table(&found, &grid, index);
        group* members = open_group(batch, packed, chunk->first + index, span.count);
        const uint32_t* low = grid.table + span.low;
        const uint32_t* high = grid.table + span.high;
        tw__candidate_block* begin = next_block(batch);
        tw__candidate_block* end = begin;
        if (span.low >= per_slab) {
            end = list_slab(end, low - per_slab, high - per_slab, grid.x_cells, begin + FULL_BLOCKS);
        }
        end = list_slab(end, low, high, grid.x_cells, begin + FULL_BLOCKS);
        if (span.low < last_slab) {
            end = list_slab(end, low + per_slab, high + per_slab, grid.x_cells, begin + FULL_BLOCKS);
        }
        if ((size_t)(end - begin) * TW__BLOCK > most) {
            row_run runs[TW__NEAR_ROWS];
            const uint32_t run_count = look_up_runs(&plan->grid, span.low, span.high, runs);
            end = limit_candidates(plan, runs, run_count, members, begin, end);
        }
        close_group(batch, members, end);
        index += span.count;
    }
}

TW__INLINE void add_group_by_rows(group_batch* batch, group_span span, row_run* runs, uint32_t run_count) {
    const tw__flock_plan* plan = batch->scratch->chunk.plan;
    const uint32_t most = plan->flock->def.max_candidates;
    const uint32_t* x_cells = plan->grid.member_x_cells;
    group* members = open_group(batch, plan->sorted.packed, span.first, span.count);
    tw__candidate_block* begin = next_block(batch);
    tw__candidate_block* end = begin;
    for (row_run* run = runs; run < runs + run_count; run++) {
        advance_run(x_cells, span, run);
        end = list_run(end, run->begin, run->end, begin + FULL_BLOCKS);
    }
    if ((size_t)(end - begin) * TW__BLOCK > most) {
        end = limit_candidates(plan, runs, run_count, members, begin, end);
    }
    close_group(batch, members, end);
}

static void sum_by_rows(group_batch* batch) {
    const tw__flock_chunk* chunk = &batch->scratch->chunk;
    const tw__flock_grid* grid = &chunk->plan->grid;
    const int32_t cells_per_radius = 1 << (BOIDS_ROW_BITS - grid->x_cell_bits);
    const uint64_t* rows = grid->rows;
    uint32_t row = row_of_member(rows, grid->row_count, chunk->first);
    uint32_t cursors[3];
    for (uint32_t slab = 0; slab < 3; slab++) {
        cursors[slab] = search_rows(rows, 0, grid->row_count, first_near_row(grid, rows[row] >> TW__INDEX_BITS, slab));
    }
    for (uint32_t next = chunk->first; next < chunk->first + chunk->count; row++) {
        row_run runs[TW__NEAR_ROWS];
        const uint32_t run_count = find_near_rows(grid, rows, rows[row] >> TW__INDEX_BITS, cursors, runs);
        const uint32_t end = tw__minu(rows[row + 1] & TW__INDEX_MASK, chunk->first + chunk->count);
        while (next < end) {
            const group_span span = group_at(grid->member_x_cells + next, cells_per_radius, next, end);
            add_group_by_rows(batch, span, runs, run_count);
            next += span.count;
        }
    }
}

static void sum_neighbors(tw__flock_scratch* scratch) {
    group_batch batch;
    batch.scratch = scratch;
    batch.block_count = 0;
    batch.count = 0;
    (scratch->chunk.plan->grid.table ? sum_by_table : sum_by_rows)(&batch);
    sum_batch(&batch);
}

#endif
