/* Writes the sorted copy of a flock, once the order is known. No store may pass the end of a block, since another
 * thread may own what follows. */
#ifndef TW_FLOCK_KERNEL_GATHER_H
#define TW_FLOCK_KERNEL_GATHER_H

#include "flock/kernel/cells.h"
#include "flock/members/members.h"

enum {
    SORT_BLOCK = 256,
    GATHERED = 8, /* members that are copied together */
    AHEAD = 64    /* members by which the cache is filled ahead of the copy */
};

/* Takes a few members through all the columns, since their indexes fit in registers and the columns' addresses do not.
 */
TW__INLINE void gather_columns(const tw__flock_plan* plan, const uint32_t* order, uint32_t first, size_t count,
                               uint32_t columns) {
    const size_t from_stride = plan->flock->members.stride;
    const size_t to_stride = plan->sorted.members.stride;
    const uint32_t* from = tw__column(&plan->flock->members, 0);
    uint32_t* to = (uint32_t*)tw__column(&plan->sorted.members, 0) + first;
    size_t sources[GATHERED];
    for (size_t i = 0; i < count; i++) {
        sources[i] = order[i];
    }
    for (uint32_t column = 0; column < columns; column++, from += from_stride, to += to_stride) {
        TW__PREFETCH(from + first + AHEAD); /* there are too many columns for the CPU to see them coming */
        TW__PREFETCH(to + AHEAD);
        for (size_t i = 0; i < count; i++) {
            memcpy(to + i, from + sources[i], sizeof *to);
        }
    }
}

/* One past the last column that the step reads. */
static uint32_t columns_in_use(const tw__flock_plan* plan) {
    if (plan->flock->route_slots > 0) {
        return TW__COLUMN_ROUTE + 1;
    }
    const bool has_layers = plan->habitat.body.layer > 0;
    return plan->has_hazard || plan->has_smoke || has_layers ? TW__COLUMN_DANGER + 1 : TW__COLUMN_FEAR + plan->has_fear;
}

static void pack_member(const tw__flock_plan* plan, uint32_t index) {
    const tw__sorted* sorted = &plan->sorted;
    tw__packed_member packed = {.fear = (int16_t)(plan->has_fear ? sorted->members.fear[index] * BOIDS_UNIT : 0)};
    for (int axis = 0; axis < 3; axis++) {
        packed.position[axis] = (int16_t)tw__pack_coordinate(sorted->members.position[axis][index], plan->grid.scale);
        packed.heading[axis] = (int16_t)(sorted->members.heading[axis][index] * BOIDS_UNIT);
        sorted->packed_position[axis][index] = packed.position[axis];
    }
    sorted->packed[index] = packed;
    if (plan->grid.member_x_cells) {
        plan->grid.member_x_cells[index] =
            tw__grid_offset(&plan->grid, 0, sorted->members.position[0][index]) >> plan->grid.x_cell_bits;
    }
}

/* As pack_member, for the members from `first` up to `end` that fill whole lanes. Returns where it stopped. */
static uint32_t pack_lanes(const tw__flock_plan* plan, uint32_t first, uint32_t end) {
#if defined(TW__PARTS)
    const tw__flock_grid grid = plan->grid;
    const tw__sorted sorted = plan->sorted;
    const bool has_fear = plan->has_fear;
    for (; first + TW__LANES <= end; first += TW__LANES) {
        tw__ints words[4];
        for (int axis = 0; axis < 3; axis++) {
            const tw__ints position = pack_coordinates(&grid, sorted.members.position[axis] + first);
            tw__store_first_halves(sorted.packed_position[axis] + first, position);
            words[axis] = paired(position, pack_fractions(sorted.members.heading[axis] + first));
        }
        words[3] = has_fear ? pack_fractions(sorted.members.fear + first) : tw__splat_int(0);
        const tw__ints even[2] = {tw__interleave_first(words[0], words[2]), tw__interleave_last(words[0], words[2])};
        const tw__ints odd[2] = {tw__interleave_first(words[1], words[3]), tw__interleave_last(words[1], words[3])};
        for (size_t k = 0; k < 2; k++) {
            tw__packed_member* to = sorted.packed + first + 2 * k;
            tw__store_parts(to, to + 4, tw__interleave_first(even[k], odd[k]));
            tw__store_parts(to + 1, to + 5, tw__interleave_last(even[k], odd[k]));
        }
        if (grid.member_x_cells) {
            tw__store_ints(grid.member_x_cells + first, x_cells_of(&grid, sorted.members.position[0] + first));
        }
    }
#else
    (void)plan;
    (void)end;
#endif
    return first;
}

/* Copies a block of members to `first` in the sorted copy, where `order` may be too, and packs them while they are in
 * the cache. */
static void gather_block(const tw__flock_plan* plan, const uint32_t* order, uint32_t first, uint32_t count) {
    const uint32_t columns = columns_in_use(plan);
    uint32_t done = 0;
    for (; done + GATHERED <= count; done += GATHERED) {
        gather_columns(plan, order + done, first + done, GATHERED, columns);
    }
    for (; done < count; done++) {
        gather_columns(plan, order + done, first + done, 1, columns);
    }
    for (uint32_t i = pack_lanes(plan, first, first + count); i < first + count; i++) {
        pack_member(plan, i);
    }
}

#endif
