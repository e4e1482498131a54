/* Obstacles sorted by place, for whoever makes many queries while none of them moves. */
#ifndef TW_SPACE_OBJECTS_GRID_H
#define TW_SPACE_OBJECTS_GRID_H

#include "space/space.h"

/* All zeros is an empty one. Each obstacle lies in the square of its center, or after the last if it is too large. */
typedef struct tw__obstacle_grid {
    TW__ARRAY(uint32_t) indexes; /* into the pool, square by square */
    TW__ARRAY(uint32_t) starts;  /* of each square, of the large ones, and their end */
    double origin[2];
    double square_size; /* m */
    int32_t side;       /* squares; 0 while it is not in use */
} tw__obstacle_grid;

/* Leaves it out of use if the obstacles are few, or if memory runs out. Set `side` to 0 before any of them changes. */
void tw__obstacle_grid_fill(tw_world* world, tw__obstacle_grid* grid);
void tw__obstacle_grid_free(tw__memory* memory, tw__obstacle_grid* grid);

/* Visits every obstacle that reaches over a rectangle of x and z, and perhaps others. `grid` may be null. */
typedef void tw__obstacle_fn(void* user, const tw_obstacle_def* obstacle, uint32_t index);
void tw__obstacles_over(const tw_world* world, const tw__obstacle_grid* grid, const double least[2],
                        const double most[2], tw__obstacle_fn* visit, void* user);

#endif
