/* Sorts members into rows along x. Without a table of cells only rows that have members exist, so a flock may be as
 * hollow or as scattered as it likes. The sort is stable, so it gives the same order in any number of parts. */
#ifndef TW_FLOCK_KERNEL_SORT_H
#define TW_FLOCK_KERNEL_SORT_H

#include "flock/kernel/gather.h"

/* The members of a part. Until the sorted copy is written, the part's share of it serves as working memory. */
typedef struct sorter {
    uint32_t count;
    uint32_t* order;   /* the result: the members' indexes, sorted */
    uint32_t* cells;   /* in the table, or else along x and in the order of `keys` */
    uint32_t* ranks;   /* within the cell; this and the next are for a sort by the table */
    uint32_t* indexes; /* in the flock */
    uint64_t* keys;    /* this and the rest are for a sort without it */
    uint64_t* spare;
    uint32_t* counts;
} sorter;

static uint32_t count_below_slab(const tw__flock_grid* grid, const float* z, uint32_t count, uint32_t slab) {
    if (slab == 0 || slab == grid->slabs) {
        return slab == 0 ? 0 : count;
    }
    const tw__flock_grid local = *grid;
    tw__ints sums = tw__splat_int(0);
    uint32_t i = 0;
    for (; i + TW__LANES <= count; i += TW__LANES) {
        sums = tw__subtract_ints(sums, tw__less_ints(rows_along(&local, 2, z + i), tw__splat_int(slab)));
    }
    uint32_t lanes[TW__LANES];
    tw__store_ints(lanes, tw__running_sums(sums));
    uint32_t below = lanes[TW__LANES - 1];
    for (; i < count; i++) {
        below += tw__grid_offset(grid, 2, z[i]) >> BOIDS_ROW_BITS < slab;
    }
    return below;
}

/* Keeps the cells of a block that are in the part, lists their members from `first` on, and returns how many. */
static size_t keep_cells_of_part(const tw__flock_grid* grid, const tw__sort_part* part, uint32_t first, uint32_t count,
                                 uint32_t* cells, uint32_t* indexes) {
    const uint32_t per_slab = grid->rows_per_slab * grid->x_cells;
    const uint32_t first_cell = part->first_slab * per_slab;
    const uint32_t cell_count = (part->end_slab - part->first_slab) * per_slab;
    size_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (cells[i] - first_cell < cell_count) {
            cells[kept] = cells[i];
            indexes[kept++] = first + i;
        }
    }
    return kept;
}

/* Counts those of a block that are in the part into their cells. */
static void list_cells(const tw__flock_plan* plan, const tw__sort_part* part, uint32_t first, uint32_t count,
                       bool is_whole, sorter* self) {
    const tw__flock_grid grid = plan->grid;
    const tw__members members = plan->flock->members;
    uint32_t cells[SORT_BLOCK];
    uint32_t* indexes = self->indexes + self->count;
    for (uint32_t i = 0; i < count; i += TW__LANES) {
        const tw__ints x_cells = x_cells_of(&grid, members.position[0] + first + i);
        tw__store_ints(cells + i, tw__add_ints(row_starts(&grid, &members, first + i), x_cells));
    }
    for (uint32_t i = 0; is_whole && i < count; i++) {
        indexes[i] = first + i;
    }
    const size_t kept = is_whole ? count : keep_cells_of_part(&plan->grid, part, first, count, cells, indexes);
    memcpy(self->cells + self->count, cells, kept * sizeof *cells);
    uint32_t* ranks = self->ranks + self->count;
    TW__UNROLL
    for (size_t i = 0; i < kept; i++) {
        ranks[i] = grid.table[cells[i]]++;
    }
    self->count += (uint32_t)kept;
}

/* Makes keys for those of a block that are in the part, with rows counted from the part's first. */
static void list_keys(const tw__flock_plan* plan, const tw__sort_part* part, uint32_t first, uint32_t count,
                      sorter* self) {
    const tw__flock_grid grid = plan->grid;
    const tw__members members = tw__members_from(&plan->flock->members, first);
    uint32_t places[3][SORT_BLOCK];
    for (uint32_t i = 0; i < count; i += TW__LANES) {
        tw__store_ints(places[0] + i, x_cells_of(&grid, members.position[0] + i));
        tw__store_ints(places[1] + i, rows_along(&grid, 1, members.position[1] + i));
        tw__store_ints(places[2] + i, rows_along(&grid, 2, members.position[2] + i));
    }
    const tw__sort_part slabs = *part;
    size_t listed = self->count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slab = places[2][i] - slabs.first_slab;
        if (slab < slabs.end_slab - slabs.first_slab) {
            self->cells[listed] = places[0][i];
            self->keys[listed++] =
                ((uint64_t)slab * grid.rows_per_slab + places[1][i] + 1) << TW__INDEX_BITS | (first + i);
        }
    }
    self->count = (uint32_t)listed;
}

/* The members were in order a step ago, so most blocks lie wholly inside the part or wholly outside. */
static void list_part(const tw__flock_plan* plan, const tw__sort_part* part, sorter* self) {
    const tw__flock* flock = plan->flock;
    for (uint32_t first = 0; first < flock->count; first += SORT_BLOCK) {
        const uint32_t count = tw__minu(SORT_BLOCK, flock->count - first);
        const float* z = flock->members.position[2] + first;
        const uint32_t before_end = count_below_slab(&plan->grid, z, count, part->end_slab);
        const uint32_t inside = before_end ? before_end - count_below_slab(&plan->grid, z, count, part->first_slab) : 0;
        if (inside > 0 && plan->grid.table) {
            list_cells(plan, part, first, count, inside == count, self);
        } else if (inside > 0) {
            list_keys(plan, part, first, count, self);
        }
    }
}

/* Turns counts into where each begins. */
static void counts_to_starts(uint32_t* counts, uint32_t length, uint32_t start) {
    tw__ints starts = tw__splat_int(start);
    uint32_t i = 0;
    for (; i + TW__LANES <= length; i += TW__LANES) {
        const tw__ints here = tw__load_ints(counts + i);
        const tw__ints sums = tw__running_sums(here);
        tw__store_ints(counts + i, tw__add_ints(starts, tw__subtract_ints(sums, here)));
        starts = tw__add_ints(starts, tw__splat_last(sums));
    }
    uint32_t lanes[TW__LANES];
    tw__store_ints(lanes, starts);
    for (uint32_t next = lanes[0]; i < length; i++) {
        const uint32_t here = counts[i];
        counts[i] = next;
        next += here;
    }
}

/* One counting pass, which leaves the part's share of the table filled. */
static void sort_by_table(const tw__flock_plan* plan, const tw__sort_part* part, sorter* self) {
    const tw__flock_grid* grid = &plan->grid;
    const uint32_t per_slab = grid->rows_per_slab * grid->x_cells;
    const uint32_t ending = part->end_slab == grid->slabs ? grid->x_cells + 1 : 0;
    const uint32_t cell_count = (part->end_slab - part->first_slab) * per_slab + ending;
    const uint32_t first = part->first_member;
    uint32_t* share = grid->table + (size_t)part->first_slab * per_slab;
    memset(share, 0, cell_count * sizeof *share);
    list_part(plan, part, self);
    counts_to_starts(share, cell_count, first);
    uint32_t* order = self->order - first;
    TW__UNROLL
    for (size_t i = 0, count = self->count; i < count; i++) {
        order[grid->table[self->cells[i]] + self->ranks[i]] = self->indexes[i];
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
    const tw__flock_grid* grid = &plan->grid;
    const uint32_t x_bits = bits_for(grid->x_cells);
    const uint32_t x_digit = digit_bits(x_bits, self->count);
    for (uint32_t shift = 0; shift < x_bits; shift += x_digit) {
        for (uint32_t i = 0; shift > 0 && i < self->count; i++) {
            const float x = plan->flock->members.position[0][self->keys[i] & TW__INDEX_MASK];
            self->cells[i] = tw__grid_offset(grid, 0, x) >> grid->x_cell_bits;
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

/* Writes each row that has members above the index of its first. */
static uint32_t list_rows(const uint64_t* keys, uint32_t count, uint64_t first_row, uint32_t first, uint64_t* rows) {
    uint32_t row_count = 0;
    uint64_t last = UINT64_MAX;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t row = keys[i] >> TW__INDEX_BITS;
        rows[row_count] = (first_row + row) << TW__INDEX_BITS | (first + i);
        row_count += row != last;
        last = row;
    }
    return row_count;
}

static void sort_by_keys(const tw__flock_plan* plan, tw__sort_part* part, sorter* self) {
    const uint32_t first = part->first_member;
    list_part(plan, part, self);
    self->spare = self->keys + self->count;
    sort_keys(plan, part, self);
    const uint64_t first_row = (uint64_t)part->first_slab * plan->grid.rows_per_slab;
    part->row_count = list_rows(self->keys, self->count, first_row, first, plan->grid.rows + first);
}

static void sort_part(const tw__flock_plan* plan, tw__sort_part* part, tw__flock_scratch* scratch) {
    const tw__flock* flock = plan->flock;
    const tw__sorted* sorted = &plan->sorted;
    const uint32_t first = count_below_slab(&plan->grid, flock->members.position[2], flock->count, part->first_slab);
    sorter self = {
        .order = sorted->members.id + first,
        .cells = sorted->members.motion + first,
        .ranks = (uint32_t*)tw__column(&sorted->members, TW__COLUMN_SPEED) + first,
        .indexes = (uint32_t*)tw__column(&sorted->members, TW__COLUMN_POSITION) + first,
        .keys = (void*)(sorted->packed + first),
        .counts = scratch->chunk.digit_counts,
    };
    part->first_member = first;
    if (plan->grid.table) {
        sort_by_table(plan, part, &self);
    } else {
        sort_by_keys(plan, part, &self);
    }
    for (uint32_t done = 0; done < self.count; done += SORT_BLOCK) {
        gather_block(plan, self.order + done, first + done, tw__minu(SORT_BLOCK, self.count - done));
    }
}

#endif
