/* Hazard: how near flames are, and which way leads out. Burning cells, burning objects and the flames of patterns all
 * write it, and flocks and agents read it by themselves. Distances are measured on foot: around walls,
 * solids, cliffs and the edges of floors. It has a grain of 2 m, and follows the flames within 1.5 s. Each solid floor
 * has its own; flames in tree crowns count for the layer under them. */
#ifndef TINDERWILD_HAZARD_H
#define TINDERWILD_HAZARD_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Table "hazard", of which a world has one. */
typedef struct tw_hazard_def {
    uint32_t struct_size;
    uint32_t enabled; /* default 1; at 0 nothing notices flames */
    float range;      /* m from the flames at which the level reaches 0; 2 to 24, default 16 */
    uint32_t reserved;
    uint32_t mask; /* it goes around the walls and solids that share a bit with this; default all bits */
} tw_hazard_def;

/* The hazard at one point. */
typedef struct tw_hazard_info {
    float level;     /* 1 at the flames, and falling evenly to 0 at the range */
    float escape[2]; /* x and z of a unit vector that leads around walls and flames to safety; 0 if none is better */
} tw_hazard_info;

/* The flames that are nearest to a point. */
typedef struct tw_hazard_flames {
    double point[2];    /* m, x and z of the flames */
    float distance;     /* m to them */
    float direction[2]; /* a unit vector, or 0 when there; within the hazard's range it leads around walls */
    uint32_t reserved;
} tw_hazard_flames;

/* Fill a definition with its defaults, copy out the world's, and replace it. */
TW_API tw_result tw_hazard_def_init(tw_hazard_def* def, uint32_t size);
TW_API tw_result tw_hazard_get_def(const tw_world* world, tw_hazard_def* def, uint32_t size);
TW_API tw_result tw_hazard_set_def(tw_world* world, const tw_hazard_def* def);

/* The hazard at a point. */
TW_API tw_result tw_hazard_get_info(const tw_world* world, double x, double z, uint32_t layer, tw_hazard_info* info,
                                    uint32_t size);

/* Gives the hazard at each of `count` points, each an x and a z from `origin` (two doubles). */
TW_API tw_result tw_hazard_sample(const tw_world* world, const double* origin, const float* points, uint32_t stride,
                                  uint32_t count, uint32_t layer, tw_hazard_info* infos, uint32_t info_size);

/* The nearest flames within `max_distance` meters. If there are none the result is TW_ERROR_NO_MATCH. */
TW_API tw_result tw_hazard_find_flames(const tw_world* world, double x, double z, uint32_t layer, float max_distance,
                                       tw_hazard_flames* flames, uint32_t size);

/* A cost grid for navigation: the level as one byte a sample, from 0 to 255 in the flames. Sample (0, 0) is at
 * `origin` (x and z), and the others lie `spacing` meters apart, at most 16,384 a side. `row_stride` is the bytes from
 * one row to the next. */
TW_API tw_result tw_hazard_read_costs(const tw_world* world, const double* origin, double spacing, uint32_t columns,
                                      uint32_t rows, uint32_t layer, uint8_t* costs, uint32_t row_stride);

#ifdef __cplusplus
}
#endif
#endif
