/* Water: what is painted and what lies below the water level are the same to all who ask. Painted water lies on its own
 * layer, as deep as its material is high. */
#ifndef TW_SPACE_QUERY_WATER_H
#define TW_SPACE_QUERY_WATER_H

#include "space/space.h"

/* The height of a surface where there is none, which is below everything. */
#define TW__NO_WATER (-1e30F)

/* m of water on a layer at a point, or 0. A cell's is that at its center. */
float tw__water_depth(const tw_world* world, uint32_t layer, double x, double z);
float tw__cell_water_depth(const tw_world* world, uint32_t layer, int32_t x, int32_t z);

/* The height of the surface of the water that is around a position or next below it, or TW__NO_WATER. The position is
 * in water if it is no higher than that. */
float tw__water_surface(const tw_world* world, const double position[3]);

/* The height of the water level alone, or TW__NO_WATER, for what can skip the cells where nothing is painted. */
float tw__water_level(const tw_world* world);

/* False only if no cell of a rectangle has water: painted, or of either kind. They look at whole tiles. */
bool tw__may_have_painted_water(const tw_world* world, uint32_t layer, tw__cell_rect cells);
bool tw__may_have_water(const tw_world* world, uint32_t layer, tw__cell_rect cells);

/* A position halfway down the painted water that is nearest along x and z. False if there is none. It may look at every
 * painted tile, so keep the answer. */
bool tw__find_painted_water(const tw_world* world, const double position[3], double out_position[3]);

#endif
