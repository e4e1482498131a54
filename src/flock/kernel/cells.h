/* Where members are in their flock's grid, from TW__LANES coordinates at a time. */
#ifndef TW_FLOCK_KERNEL_CELLS_H
#define TW_FLOCK_KERNEL_CELLS_H

#include "flock/kernel/lanes.h"

/* As tw__pack_coordinate. */
TW__INLINE tw__ints pack_coordinates(const tw__flock_grid* grid, const float* coordinates) {
    return tw__to_ints(clamped(times(tw__load(coordinates), grid->scale), -TW__PACKED_REACH, TW__PACKED_REACH));
}

TW__INLINE tw__ints pack_fractions(const float* fractions) {
    return tw__to_ints(times(tw__load(fractions), BOIDS_UNIT));
}

/* As tw__grid_offset. */
TW__INLINE tw__ints grid_offsets(const tw__flock_grid* grid, int axis, const float* coordinates) {
    return tw__subtract_ints(pack_coordinates(grid, coordinates), tw__splat_int(grid->corner[axis]));
}

/* The row within a slab along y, and the slab along z. */
TW__INLINE tw__ints rows_along(const tw__flock_grid* grid, int axis, const float* coordinates) {
    return tw__shift_right_unsigned(grid_offsets(grid, axis, coordinates), BOIDS_ROW_BITS);
}

TW__INLINE tw__ints x_cells_of(const tw__flock_grid* grid, const float* x) {
    return tw__shift_right_unsigned(grid_offsets(grid, 0, x), grid->x_cell_bits);
}

/* Where the members' rows begin in the table of cells. */
TW__INLINE tw__ints row_starts(const tw__flock_grid* grid, const tw__members* members, uint32_t index) {
    const tw__ints slab = rows_along(grid, 2, members->position[2] + index);
    const tw__ints row = tw__add_ints(rows_along(grid, 1, members->position[1] + index), tw__splat_int(1));
    return tw__add_ints(tw__multiply_ints(slab, tw__splat_int(grid->rows_per_slab * grid->x_cells)),
                        tw__multiply_ints(row, tw__splat_int(grid->x_cells)));
}

/* The first half of each lane of `first`, and then that of `second`. */
TW__INLINE tw__ints paired(tw__ints first, tw__ints second) {
    return tw__or(tw__and(first, tw__splat_int(0xFFFF)), tw__shift_left(second, 16));
}

#endif
