/* Sorts members into rows along x, and copies them in that order. Without a table of cells only rows that have members
 * exist, so a flock may be as hollow or as scattered as it likes. The sort is stable, so it gives the same order in any
 * number of parts. */
#ifndef TW_FLOCK_KERNEL_SORT_H
#define TW_FLOCK_KERNEL_SORT_H

#include "flock/kernel_cells.h"
#include "flock/members.h"

enum { SORT_BLOCK = 256 };

static uint32_t count_below_slab(tw__grid grid, const float* z, uint32_t count, uint32_t slab) {
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        below += slab_of(&grid, z[i]) < slab;
    }
    return below;
}

/* The members of a part. Until the sorted copy is written, its columns serve as working memory. */
typedef struct sorter {
    uint32_t count;
    uint32_t* cells;   /* in the table, or else along x and in the order of `keys` */
    uint32_t* indexes; /* in the flock */
    uint32_t* order;   /* the result: the indexes, sorted */
    uint32_t* table;   /* of cells; the rest is for a sort without it */
    uint64_t* keys;
    uint64_t* spare;
    uint32_t* counts;
} sorter;

/* Keys for a block of members, with rows counted from the part's first, and their cells along x. */
static void make_keys(tw__grid grid, const tw__members* members, uint32_t first, uint32_t count, uint32_t first_slab,
                      uint64_t* TW__RESTRICT keys, uint32_t* TW__RESTRICT x_cells) {
    const float* x = members->position[0] + first;
    const float* y = members->position[1] + first;
    const float* z = members->position[2] + first;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = row_of(&grid, first_slab, y[i], z[i]) << TW__INDEX_BITS | (first + i);
        x_cells[i] = x_cell_of(&grid, x[i]);
    }
}

static void find_cells(tw__grid grid, const tw__members* members, uint32_t first, uint32_t count,
                       uint32_t* TW__RESTRICT cells, uint32_t* TW__RESTRICT indexes) {
    const float* x = members->position[0] + first;
    const float* y = members->position[1] + first;
    const float* z = members->position[2] + first;
    for (uint32_t i = 0; i < count; i++) {
        cells[i] = (uint32_t)row_of(&grid, 0, y[i], z[i]) * grid.x_cells + x_cell_of(&grid, x[i]);
        indexes[i] = first + i;
    }
}

static void list_members(const tw__flock_plan* plan, const tw__sort_part* part, uint32_t first, uint32_t count,
                         sorter* self) {
    const tw__members* members = &plan->flock->members;
    uint32_t* cells = self->cells + self->count;
    if (self->table) {
        find_cells(plan->grid, members, first, count, cells, self->indexes + self->count);
    } else {
        make_keys(plan->grid, members, first, count, part->first_slab, self->keys + self->count, cells);
    }
    self->count += count;
}

/* The members were in order a step ago, so most blocks lie wholly inside the part or wholly outside. */
static void list_part(const tw__flock_plan* plan, const tw__sort_part* part, sorter* self) {
    const tw__flock* flock = plan->flock;
    const tw__grid* grid = &plan->grid;
    const float* z = flock->members.position[2];
    if (part->end_slab - part->first_slab == grid->slabs) {
        list_members(plan, part, 0, flock->count, self);
        return;
    }
    for (uint32_t first = 0; first < flock->count; first += SORT_BLOCK) {
        const uint32_t count = tw__minu(SORT_BLOCK, flock->count - first);
        const uint32_t before_end = count_below_slab(*grid, z + first, count, part->end_slab);
        const uint32_t inside =
            before_end ? before_end - count_below_slab(*grid, z + first, count, part->first_slab) : 0;
        if (inside == count) {
            list_members(plan, part, first, count, self);
            continue;
        }
        for (uint32_t i = first, end = self->count + inside; self->count < end; i++) {
            if (slab_of(grid, z[i]) - part->first_slab < part->end_slab - part->first_slab) {
                list_members(plan, part, i, 1, self);
            }
        }
    }
}

/* Turns counts into where each begins, and returns the end. */
static uint32_t counts_to_starts(uint32_t* counts, uint32_t length, uint32_t start) {
    for (uint32_t i = 0; i < length; i++) {
        const uint32_t here = counts[i];
        counts[i] = start;
        start += here;
    }
    return start;
}

/* One counting pass, which leaves the part's share of the table filled. */
static void sort_by_table(const tw__flock_plan* plan, const tw__sort_part* part, const sorter* self) {
    const uint32_t per_slab = plan->grid.rows_per_slab * plan->grid.x_cells;
    const uint32_t cell_count = (part->end_slab - part->first_slab) * per_slab;
    const uint32_t count = self->count;
    const uint32_t first = part->first_member;
    uint32_t* table = self->table;
    uint32_t* share = table + (size_t)part->first_slab * per_slab;
    uint32_t* ranks = self->order;
    uint32_t* places = self->cells;
    memset(share, 0, cell_count * sizeof *share);
    for (uint32_t i = 0; i < count; i++) {
        ranks[i] = table[self->cells[i]]++;
    }
    const uint32_t end = counts_to_starts(share, cell_count, first);
    if (part->end_slab == plan->grid.slabs) {
        share[cell_count] = end;
    }
    for (uint32_t i = 0; i < count; i++) {
        places[i] = table[self->cells[i]] + ranks[i] - first;
    }
    for (uint32_t i = 0; i < count; i++) {
        self->order[places[i]] = self->indexes[i];
    }
}

/* One stable counting pass, by a digit of the cells along x or of the keys. */
TW__INLINE void sort_by_digit(sorter* self, bool is_by_x, uint32_t shift, uint32_t bits) {
    const uint64_t* TW__RESTRICT keys = self->keys;
    const uint32_t* TW__RESTRICT x_cells = self->cells;
    uint64_t* TW__RESTRICT sorted = self->spare;
    uint32_t* TW__RESTRICT counts = self->counts;
    const uint32_t count = self->count;
    const uint32_t mask = (1U << bits) - 1;
    memset(counts, 0, sizeof *counts << bits);
    for (uint32_t i = 0; i < count; i++) {
        counts[(is_by_x ? x_cells[i] >> shift : (uint32_t)(keys[i] >> shift)) & mask]++;
    }
    counts_to_starts(counts, mask + 1, 0);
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
            self->cells[i] = x_cell_of(grid, x);
        }
        sort_by_digit(self, true, shift, x_digit);
    }
    const uint32_t row_bits = bits_for((uint64_t)(part->end_slab - part->first_slab) * grid->rows_per_slab);
    const uint32_t row_digit = digit_bits(row_bits, self->count);
    for (uint32_t shift = 0; shift < row_bits; shift += row_digit) {
        sort_by_digit(self, false, TW__INDEX_BITS + shift, row_digit);
    }
    for (uint32_t i = 0, count = self->count; i < count; i++) {
        self->order[i] = self->keys[i] & TW__INDEX_MASK;
    }
}

TW__INLINE void gather_columns(const tw__flock* flock, const uint32_t* order, uint32_t first, uint32_t count,
                               uint32_t column, uint32_t column_count) {
    const uint32_t* TW__RESTRICT from = tw__column(&flock->members, column);
    uint32_t* TW__RESTRICT to = (uint32_t*)tw__column(&flock->sorted.members, column) + first;
    const size_t from_stride = flock->members.stride;
    const size_t to_stride = flock->sorted.members.stride;
    for (size_t i = 0; i < count; i++) {
        const size_t source = order[i];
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
        to[i] = x_cell_of(&grid, from[i]);
    }
}

/* Copies a block of members to `first` in the sorted copy, and packs them while they are in the cache. Their cells
 * along x come last, since they overwrite `order`. */
static void gather_block(const tw__flock_plan* plan, const uint32_t* order, uint32_t first, uint32_t count) {
    const tw__flock* flock = plan->flock;
    const tw__sorted* sorted = &flock->sorted;
    gather_columns(flock, order, first, count, TW__COLUMN_POSITION, TW__COLUMN_FEAR); /* all before it */
    if (plan->has_fear) {
        gather_columns(flock, order, first, count, TW__COLUMN_FEAR, 1);
        pack_fractions(sorted->packed[TW__PACKED_FEAR] + first, sorted->members.fear + first, count);
    }
    if (plan->has_hazard || plan->has_smoke) {
        gather_columns(flock, order, first, count, TW__COLUMN_DANGER, 1);
    }
    if (flock->route_slots > 0) {
        gather_columns(flock, order, first, count, TW__COLUMN_ROUTE, 1);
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
    sorter self = {
        .cells = sorted->members.id + first,
        .indexes = sorted->members.motion + first,
        .order = sorted->x_cells + first,
        .table = cell_table(plan),
        .keys = sorted->keys[0] + first,
        .spare = sorted->keys[1] + first,
        .counts = scratch->digit_counts,
    };
    part->first_member = first;
    part->row_count = 0;
    list_part(plan, part, &self);
    if (self.table) {
        sort_by_table(plan, part, &self);
    } else {
        sort_keys(plan, part, &self);
        const uint64_t first_row = (uint64_t)part->first_slab * plan->grid.rows_per_slab;
        part->row_count = list_rows(self.keys, self.count, first_row, first, sorted->keys[0] + first);
    }
    for (uint32_t done = 0; done < self.count; done += SORT_BLOCK) {
        gather_block(plan, self.order + done, first + done, tw__minu(SORT_BLOCK, self.count - done));
    }
}

#endif
