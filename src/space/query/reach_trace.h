/* What the two ways of tracing a splash share. */
#ifndef TW_SPACE_QUERY_REACH_TRACE_H
#define TW_SPACE_QUERY_REACH_TRACE_H

#include "space/ground/cell_mask.h"
#include "space/query/reach.h"

/* An item of tw__splash.reached. */
typedef struct tw__reached_tile {
    tw__tile_address address;
    uint32_t rows[TW__TILE];
} tw__reached_tile;

/* False only if no wall of any layer and no solid that counts for a splash stands over some cells. */
bool tw__splash_may_meet(const tw_world* world, const tw__splash* splash, tw__cell_rect cells);

/* Adds a tile for each that a shape touches, with the shape's cells. False means out of memory. */
bool tw__splash_add_tiles(const tw_world* world, tw__splash* splash, const tw_shape* shape);

/* Each fills `reached`, unless nothing is in the way. False means out of memory. */
bool tw__trace_shadows(const tw_world* world, tw__splash* splash);
bool tw__trace_flow(const tw_world* world, tw__splash* splash);

#endif
