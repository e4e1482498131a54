/* The height of the ground, in tiles of samples. */
#ifndef TW_SPACE_GROUND_TERRAIN_H
#define TW_SPACE_GROUND_TERRAIN_H

#include "space/space.h"

enum { TW__HEIGHT_SIDE = TW__TILE + 1 };

/* 32 x 32 squares between samples. Neighbors repeat their common edge, so a lookup needs one tile. */
typedef struct tw__height_tile {
    float lowest;
    float highest;
    float heights[TW__HEIGHT_SIDE * TW__HEIGHT_SIDE];
} tw__height_tile;

extern const tw__call_type tw__terrain_set_call, tw__terrain_update_call;

static inline bool tw__terrain_is_flat(const tw_world* world) {
    return world->space->terrain.info.lowest == world->space->terrain.info.highest;
}

/* m. Beyond the ground's edge it is that of the edge. */
float tw__height_at(const tw_world* world, double x, double z);

/* The same, with the rise over run along x and z. */
float tw__height_and_slope_at(const tw_world* world, double x, double z, tw__vec2* out_slope);

/* No point of the terrain inside the rectangle is lower, or higher. Each looks at whole tiles, or at none if there are
 * many. */
float tw__lowest_in(const tw_world* world, const double least[2], const double most[2]);
float tw__highest_in(const tw_world* world, const double least[2], const double most[2]);

/* Refuses a block of samples that is not inside the grid. */
tw_result tw__check_samples(const tw_world* world, uint32_t first_column, uint32_t first_row, uint32_t columns,
                            uint32_t rows);

void tw__archive_terrain(tw__archive* archive);

#endif
