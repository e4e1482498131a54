/* The height of the ground. Beyond its edge it is that of the edge. */
#ifndef TW_SPACE_GROUND_TERRAIN_H
#define TW_SPACE_GROUND_TERRAIN_H

#include "space/space.h"

typedef struct tw__height_range {
    float lowest;
    float highest;
} tw__height_range;

/* No point of the terrain is lower or higher: anywhere, or inside a rectangle. The second looks at whole tiles, or at
 * none if there are many. */
tw__height_range tw__terrain_range(const tw_world* world);
tw__height_range tw__terrain_range_in(const tw_world* world, const double least[2], const double most[2]);

bool tw__terrain_is_flat(const tw_world* world);

/* m between samples, along the axis where they are closest. There must be ground. */
float tw__terrain_spacing(const tw_world* world);

/* m. */
float tw__height_at(const tw_world* world, double x, double z);

/* The same, with the rise over run along x and z. */
float tw__height_and_slope_at(const tw_world* world, double x, double z, tw__vec2* out_slope);

tw__vec3 tw__terrain_normal(const tw_world* world, double x, double z);

/* Whether a cell is steeper than some rise over run. For a rectangle, false only if none of its cells is. */
bool tw__cell_is_steeper(const tw_world* world, int32_t x, int32_t z, float steepest);
bool tw__may_be_steeper(const tw_world* world, tw__cell_rect cells, float steepest);

/* A rectangle around those cells of a rectangle on the ground whose terrain may lie below a height. */
tw__cell_rect tw__bounds_below(const tw_world* world, tw__cell_rect cells, float height);

/* A bit for the terrain and for each solid floor that can lie between two heights, over terrain of some range. */
uint32_t tw__surfaces_between(const tw_world* world, double low, double high, tw__height_range terrain);

#endif
