/* Shapes as cells, a tile at a time. A mask has bit x of rows[z] for each cell of the shape that is on the ground. */
#ifndef TW_SPACE_GROUND_SHAPE_H
#define TW_SPACE_GROUND_SHAPE_H

#include "space/space.h"

extern const tw__table tw__shape_table;

/* Ground cells that hold all of the shape. Empty if it lies off the ground. */
tw__cell_rect tw__shape_cells(const tw_world* world, const tw_shape* shape);

/* False if the mask is empty. */
bool tw__shape_mask(const tw_world* world, const tw_shape* shape, int32_t tile_x, int32_t tile_z,
                    uint32_t rows[TW__TILE]);

bool tw__shape_has_cell(const tw_world* world, const tw_shape* shape, int32_t x, int32_t z);

/* Visits each tile with a mask that is not empty, in a fixed order, until `visit` is false. Returns whether it got
 * to the end. */
typedef bool tw__mask_fn(void* user, int32_t tile_x, int32_t tile_z, const uint32_t rows[TW__TILE]);
bool tw__shape_visit(const tw_world* world, const tw_shape* shape, tw__mask_fn* visit, void* user);

/* The same in another order, except that `fill` gets the squares of tiles (base/memory/tiles.h) that the shape covers
 * whole, from level 1 up. */
typedef bool tw__square_fn(void* user, int32_t tile_x, int32_t tile_z, int32_t level);
bool tw__shape_fill(const tw_world* world, const tw_shape* shape, tw__square_fn* fill, tw__mask_fn* visit, void* user);

/* The point, or the middle of any other shape. */
void tw__shape_center(const tw_shape* shape, double center[2]);

#endif
