/* Sorts members into rows along x, and copies them in that order. Only rows that have members exist, so a flock may be
 * as hollow or as scattered as it likes. The sort is stable, so it gives the same order in any number of parts. */
#ifndef TW_FLOCK_KERNEL_SORT_H
#define TW_FLOCK_KERNEL_SORT_H

#include "flock/members.h"
#include "flock/plan.h"

enum { SORT_BLOCK = 256 };

TW__INLINE uint32_t grid_offset(const tw__grid* grid, int axis, float coordinate) {
    return tw__pack_coordinate(coordinate, grid->scale) - grid->corner[axis];
}

TW__INLINE uint32_t slab_of(const tw__grid* grid, float z) {
    return grid_offset(grid, 2, z) >> TW__ROW_BITS;
}

static uint32_t count_below_slab(tw__grid grid, const float* z, uint32_t count, uint32_t slab) {
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        below += slab_of(&grid, z[i]) < slab;
    }
    return below;
}

/* Keys for a block of members, with rows counted from the part's first, and their cells along x. */
static void make_keys(tw__grid grid, const tw__members* members, uint32_t first, uint32_t count, uint32_t first_slab,
                      uint64_t* TW__RESTRICT keys, uint32_t* TW__RESTRICT x_cells) {
    const float* x = members->position[0] + first;
    const float* y = members->position[1] + first;
    const float* z = members->position[2] + first;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t row = (uint64_t)(slab_of(&grid, z[i]) - first_slab) * grid.rows_per_slab +
                             (grid_offset(&grid, 1, y[i]) >> TW__ROW_BITS);
        keys[i] = row << TW__INDEX_BITS | (first + i);
        x_cells[i] = grid_offset(&grid, 0, x[i]) >> TW__X_CELL_BITS;
    }
}

/* The members were in order a step ago, so most blocks lie wholly inside the part or wholly outside. */
static uint32_t list_part(const tw__flock_plan* plan, const tw__sort_part* part, uint64_t* keys, uint32_t* x_cells) {
    const tw__flock* flock = plan->flock;
    const tw__grid* grid = &plan->grid;
    const float* z = flock->members.position[2];
    if (part->end_slab - part->first_slab == grid->slabs) {
        make_keys(*grid, &flock->members, 0, flock->count, 0, keys, x_cells);
        return flock->count;
    }
    uint32_t listed = 0;
    for (uint32_t first = 0; first < flock->count; first += SORT_BLOCK) {
        const uint32_t count = tw__minu(SORT_BLOCK, flock->count - first);
        const uint32_t before_end = count_below_slab(*grid, z + first, count, part->end_slab);
        const uint32_t inside =
            before_end ? before_end - count_below_slab(*grid, z + first, count, part->first_slab) : 0;
        if (inside == count) {
            make_keys(*grid, &flock->members, first, count, part->first_slab, keys + listed, x_cells + listed);
            listed += count;
            continue;
        }
        for (uint32_t i = first, end = listed + inside; listed < end; i++) {
            if (slab_of(grid, z[i]) - part->first_slab < part->end_slab - part->first_slab) {
                make_keys(*grid, &flock->members, i, 1, part->first_slab, keys + listed, x_cells + listed);
                listed++;
            }
        }
    }
    return listed;
}

typedef struct sorter {
    uint64_t* keys;
    uint64_t* spare;
    uint32_t* x_cells; /* in the order of `keys` */
    uint32_t* counts;
    uint32_t count;
} sorter;

/* One stable counting pass, by a digit of the cells along x or of the keys. */
TW__INLINE void sort_by_digit(sorter* self, bool is_by_x, uint32_t shift, uint32_t bits) {
    const uint64_t* TW__RESTRICT keys = self->keys;
    const uint32_t* TW__RESTRICT x_cells = self->x_cells;
    uint64_t* TW__RESTRICT sorted = self->spare;
    uint32_t* TW__RESTRICT counts = self->counts;
    const uint32_t count = self->count;
    const uint32_t mask = (1U << bits) - 1;
    memset(counts, 0, sizeof *counts << bits);
    for (uint32_t i = 0; i < count; i++) {
        counts[(is_by_x ? x_cells[i] >> shift : (uint32_t)(keys[i] >> shift)) & mask]++;
    }
    for (uint32_t digit = 0, sum = 0; digit <= mask; digit++) {
        const uint32_t here = counts[digit];
        counts[digit] = sum;
        sum += here;
    }
    for (uint32_t i = 0; i < count; i++) {
        sorted[counts[(is_by_x ? x_cells[i] >> shift : (uint32_t)(keys[i] >> shift)) & mask]++] = keys[i];
    }
    self->spare = self->keys;
    self->keys = sorted;
}

static uint32_t bits_for(uint64_t values) {
    return values > 1 ? tw__highest_bit(values - 1) + 1 : 0;
}

/* Digits of even size, with not many more values than there are members to count. */
static uint32_t digit_bits(uint32_t bits, uint32_t count) {
    const uint32_t most = tw__minu(bits_for(count) + 2, TW__DIGIT_BITS);
    const uint32_t passes = tw__maxu((bits + most - 1) / most, 1);
    return (bits + passes - 1) / passes;
}

static void sort_keys(const tw__flock_plan* plan, const tw__sort_part* part, sorter* self) {
    const tw__grid* grid = &plan->grid;
    const uint32_t x_bits = bits_for(grid->x_cells);
    const uint32_t x_digit = digit_bits(x_bits, self->count);
    for (uint32_t shift = 0; shift < x_bits; shift += x_digit) {
        for (uint32_t i = 0; shift > 0 && i < self->count; i++) {
            const float x = plan->flock->members.position[0][self->keys[i] & TW__INDEX_MASK];
            self->x_cells[i] = grid_offset(grid, 0, x) >> TW__X_CELL_BITS;
        }
        sort_by_digit(self, true, shift, x_digit);
    }
    const uint32_t row_bits = bits_for((uint64_t)(part->end_slab - part->first_slab) * grid->rows_per_slab);
    const uint32_t row_digit = digit_bits(row_bits, self->count);
    for (uint32_t shift = 0; shift < row_bits; shift += row_digit) {
        sort_by_digit(self, false, TW__INDEX_BITS + shift, row_digit);
    }
}

TW__INLINE void gather_columns(const tw__flock* flock, const uint64_t* keys, uint32_t first, uint32_t count,
                               uint32_t column, uint32_t column_count) {
    const uint32_t* TW__RESTRICT from = tw__column(&flock->members, column);
    uint32_t* TW__RESTRICT to = (uint32_t*)tw__column(&flock->sorted.members, column) + first;
    const size_t from_stride = flock->members.stride;
    const size_t to_stride = flock->sorted.members.stride;
    for (size_t i = 0; i < count; i++) {
        const size_t source = keys[i] & TW__INDEX_MASK;
        for (size_t k = 0; k < column_count; k++) {
            memcpy(to + k * to_stride + i, from + k * from_stride + source, sizeof *to);
        }
    }
}

static void pack_positions(int16_t* TW__RESTRICT to, const float* from, uint32_t count, float scale) {
    for (uint32_t i = 0; i < count; i++) {
        to[i] = (int16_t)tw__pack_coordinate(from[i], scale);
    }
}

static void pack_fractions(int16_t* TW__RESTRICT to, const float* from, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        to[i] = (int16_t)(int32_t)(from[i] * TW__UNIT);
    }
}

static void pack_x_cells(uint32_t* TW__RESTRICT to, const float* from, uint32_t count, tw__grid grid) {
    for (uint32_t i = 0; i < count; i++) {
        to[i] = grid_offset(&grid, 0, from[i]) >> TW__X_CELL_BITS;
    }
}

/* Copies a block of members to `first` in the sorted copy, and packs them while they are in the cache. */
static void gather_block(const tw__flock_plan* plan, const uint64_t* keys, uint32_t first, uint32_t count) {
    const tw__flock* flock = plan->flock;
    const tw__sorted* sorted = &flock->sorted;
    gather_columns(flock, keys, first, count, TW__COLUMN_POSITION, 3);
    gather_columns(flock, keys, first, count, TW__COLUMN_HEADING, 3);
    gather_columns(flock, keys, first, count, TW__COLUMN_SPEED, 3);
    if (plan->has_fear) {
        gather_columns(flock, keys, first, count, TW__COLUMN_FEAR, 1);
        pack_fractions(sorted->packed[TW__PACKED_FEAR] + first, sorted->members.fear + first, count);
    }
    if (plan->has_hazard || plan->has_smoke) {
        gather_columns(flock, keys, first, count, TW__COLUMN_DANGER, 1);
    }
    if (flock->route_slots > 0) {
        gather_columns(flock, keys, first, count, TW__COLUMN_ROUTE, 1);
    }
    for (int axis = 0; axis < 3; axis++) {
        pack_positions(sorted->packed[TW__PACKED_POSITION + axis] + first, sorted->members.position[axis] + first,
                       count, plan->grid.scale);
        pack_fractions(sorted->packed[TW__PACKED_HEADING + axis] + first, sorted->members.heading[axis] + first, count);
    }
    pack_x_cells(sorted->x_cells + first, sorted->members.position[0] + first, count, plan->grid);
}

/* Writes each row that has members above the index of its first. `rows` may be the same array as `keys`. */
static uint32_t list_rows(const uint64_t* keys, uint32_t count, uint64_t first_row, uint32_t first, uint64_t* rows) {
    uint32_t row_count = 0;
    uint64_t last = UINT64_MAX;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t row = keys[i] >> TW__INDEX_BITS;
        if (row != last) {
            rows[row_count++] = (first_row + row) << TW__INDEX_BITS | (first + i);
            last = row;
        }
    }
    return row_count;
}

static void sort_part(const tw__flock_plan* plan, tw__sort_part* part, tw__flock_scratch* scratch) {
    const tw__flock* flock = plan->flock;
    const tw__sorted* sorted = &flock->sorted;
    const uint32_t first =
        part->first_slab ? count_below_slab(plan->grid, flock->members.position[2], flock->count, part->first_slab) : 0;
    sorter self = {sorted->keys[0] + first, sorted->keys[1] + first, sorted->x_cells + first, scratch->digit_counts, 0};
    self.count = list_part(plan, part, self.keys, self.x_cells);
    sort_keys(plan, part, &self);
    for (uint32_t done = 0; done < self.count; done += SORT_BLOCK) {
        gather_block(plan, self.keys + done, first + done, tw__minu(SORT_BLOCK, self.count - done));
    }
    const uint64_t first_row = (uint64_t)part->first_slab * plan->grid.rows_per_slab;
    part->first_member = first;
    part->row_count = list_rows(self.keys, self.count, first_row, first, sorted->keys[0] + first);
}

#endif
