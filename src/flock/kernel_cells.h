/* A compact flock gets a table of where each cell of its grid begins in the sorted order. That sorts it in one pass,
 * and spares the search for a group's candidates. It changes neither the order nor the candidates. */
#ifndef TW_FLOCK_KERNEL_CELLS_H
#define TW_FLOCK_KERNEL_CELLS_H

#include "flock/plan.h"

TW__INLINE uint32_t grid_offset(const tw__grid* grid, int axis, float coordinate) {
    return tw__pack_coordinate(coordinate, grid->scale) - grid->corner[axis];
}

TW__INLINE uint32_t slab_of(const tw__grid* grid, float z) {
    return grid_offset(grid, 2, z) >> TW__ROW_BITS;
}

/* Counted from the start of a slab. */
TW__INLINE uint64_t row_of(const tw__grid* grid, uint32_t first_slab, float y, float z) {
    return (uint64_t)(slab_of(grid, z) - first_slab) * grid->rows_per_slab + (grid_offset(grid, 1, y) >> TW__ROW_BITS);
}

TW__INLINE uint32_t x_cell_of(const tw__grid* grid, float x) {
    return grid_offset(grid, 0, x) >> TW__X_CELL_BITS;
}

/* The table, with one more entry for the end, or null if it does not fit. It takes the place of both arrays of keys,
 * but for the first key, where the step ends the list of rows, which is then empty. */
static uint32_t* cell_table(const tw__flock_plan* plan) {
    const uint64_t cells = (uint64_t)plan->grid.slabs * plan->grid.rows_per_slab * plan->grid.x_cells;
    const uint64_t spare_keys = 2 * ((uint64_t)plan->flock->count + TW__COLUMN_SLACK) - 1;
    return cells < 2 * spare_keys ? (uint32_t*)(plan->flock->sorted.keys[0] + 1) : NULL;
}

#endif
