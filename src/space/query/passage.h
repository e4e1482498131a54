/* Which cells are blocked, for what spreads from cell to cell. Masks have bit x of rows[z] for each blocked cell. */
#ifndef TW_SPACE_QUERY_PASSAGE_H
#define TW_SPACE_QUERY_PASSAGE_H

#include "space/space.h"

/* The slice of air that something moves in, which follows a layer over the terrain. */
typedef struct tw__slice {
    uint32_t layer;
    float low; /* m above the layer; what ends there, or begins at `high`, blocks nothing */
    float high;
    uint32_t mask;
    tw_id ignored; /* the owner of a solid that does not count, or 0 */
} tw__slice;

/* The wall of any layer that reaches into a slice over a cell: its code, or 0. `out_layer` may be null. */
uint8_t tw__wall_in_slice(const tw_world* world, const tw__slice* slice, int32_t x, int32_t z, uint32_t* out_layer);

/* Add the cells of a tile that walls, or solids, block to a mask. They return whether they found any. */
bool tw__mark_walls(const tw_world* world, const tw__slice* slice, int32_t tile_x, int32_t tile_z,
                    uint32_t rows[TW__TILE]);
bool tw__mark_solids(const tw_world* world, const tw__slice* slice, int32_t tile_x, int32_t tile_z,
                     uint32_t rows[TW__TILE]);

/* As tw__mark_solids, for some cells of one tile. With null `rows` it only tells whether any is blocked. The cells
 * that have a solid over the slice are added to `roofs`, unless that is null. */
bool tw__mark_solids_in(const tw_world* world, const tw__slice* slice, tw__cell_rect cells, uint32_t* rows,
                        uint32_t* roofs);

/* Whether a wall or a solid blocks one cell. */
bool tw__cell_is_blocked(const tw_world* world, const tw__slice* slice, int32_t x, int32_t z);

#endif
