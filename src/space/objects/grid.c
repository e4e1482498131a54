#include "space/objects/grid.h"

#include "space/objects/obstacle.h"

enum { FEW_OBSTACLES = 16 };

#define LEAST_SQUARE 4.0 /* m */

static int32_t square_along(const tw__obstacle_grid* grid, int axis, double coordinate) {
    return (int32_t)tw__clamp((coordinate - grid->origin[axis]) / grid->square_size, 0, grid->side - 1);
}

static uint32_t* end_of_square(const tw__obstacle_grid* grid, const tw_obstacle_def* obstacle) {
    if ((double)tw__obstacle_reach(obstacle) > grid->square_size) {
        return &grid->starts.items[grid->side * grid->side];
    }
    const int32_t row = square_along(grid, 1, obstacle->position[2]);
    return &grid->starts.items[row * grid->side + square_along(grid, 0, obstacle->position[0])];
}

/* Makes a square hold about one obstacle, and be larger than most. */
static void choose_squares(const tw__pool* pool, tw__obstacle_grid* grid) {
    double most[2] = {-TW__REACH, -TW__REACH};
    double reaches = 0;
    grid->origin[0] = TW__REACH;
    grid->origin[1] = TW__REACH;
    TW__POOL_EACH (pool, index) {
        const tw_obstacle_def* obstacle = tw__pool_at(pool, index);
        reaches += (double)tw__obstacle_reach(obstacle);
        for (int axis = 0; axis < 2; axis++) {
            grid->origin[axis] = tw__min(grid->origin[axis], obstacle->position[2 * axis]);
            most[axis] = tw__max(most[axis], obstacle->position[2 * axis]);
        }
    }
    const double extent = tw__max(most[0] - grid->origin[0], most[1] - grid->origin[1]);
    grid->square_size = tw__max(tw__max(LEAST_SQUARE, 3 * reaches / pool->live_count), extent / sqrt(pool->live_count));
    grid->side = (int32_t)(extent / grid->square_size) + 1;
}

void tw__obstacle_grid_fill(tw_world* world, tw__obstacle_grid* grid) {
    const tw__pool* pool = &world->space->obstacles;
    grid->side = 0;
    if (pool->live_count <= FEW_OBSTACLES) {
        return;
    }
    choose_squares(pool, grid);
    const uint32_t count = (uint32_t)(grid->side * grid->side) + 2;
    if (!TW__RESERVE(tw__memory_of(world), &grid->indexes, pool->live_count) ||
        !TW__RESERVE(tw__memory_of(world), &grid->starts, count)) {
        grid->side = 0;
        return;
    }
    memset(grid->starts.items, 0, count * sizeof *grid->starts.items);
    TW__POOL_EACH (pool, index) {
        ++*end_of_square(grid, tw__pool_at(pool, index));
    }
    for (uint32_t i = 1; i < count; i++) {
        grid->starts.items[i] += grid->starts.items[i - 1];
    }
    TW__POOL_EACH (pool, index) {
        grid->indexes.items[--*end_of_square(grid, tw__pool_at(pool, index))] = index;
    }
}

void tw__obstacle_grid_free(tw__memory* memory, tw__obstacle_grid* grid) {
    TW__ARRAY_FREE(memory, &grid->indexes);
    TW__ARRAY_FREE(memory, &grid->starts);
}

static void visit_squares(const tw_world* world, const tw__obstacle_grid* grid, int32_t first, int32_t last,
                          tw__obstacle_fn* visit, void* user) {
    for (uint32_t i = grid->starts.items[first]; i < grid->starts.items[last + 1]; i++) {
        visit(user, tw__pool_at(&world->space->obstacles, grid->indexes.items[i]), grid->indexes.items[i]);
    }
}

void tw__obstacles_over(const tw_world* world, const tw__obstacle_grid* grid, const double least[2],
                        const double most[2], tw__obstacle_fn* visit, void* user) {
    if (!grid || grid->side == 0) {
        TW__POOL_EACH (&world->space->obstacles, index) {
            visit(user, tw__pool_at(&world->space->obstacles, index), index);
        }
        return;
    }
    const int32_t first_column = square_along(grid, 0, least[0] - grid->square_size);
    const int32_t last_column = square_along(grid, 0, most[0] + grid->square_size);
    const int32_t last_row = square_along(grid, 1, most[1] + grid->square_size);
    for (int32_t row = square_along(grid, 1, least[1] - grid->square_size); row <= last_row; row++) {
        visit_squares(world, grid, row * grid->side + first_column, row * grid->side + last_column, visit, user);
    }
    visit_squares(world, grid, grid->side * grid->side, grid->side * grid->side, visit, user);
}
