/* The height of the ground: a grid of samples stretched over its whole extent, both edges included, with the first row
 * at the least z. Between samples it is bilinear. Until it is set, the ground is flat at 0. */
#ifndef TINDERWILD_TERRAIN_H
#define TINDERWILD_TERRAIN_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The size of the largest grid. */
enum { TW_MAX_TERRAIN_SAMPLES = 16385 }; /* along each side */

/* The grid of samples as a whole. */
typedef struct tw_terrain_info {
    uint32_t columns; /* samples along x and z; 0 while the ground is flat */
    uint32_t rows;
    float lowest; /* m, no sample is lower or higher */
    float highest;
} tw_terrain_info;

/* Replaces the terrain with at least 2 x 2 heights in meters. `row_stride` is the bytes from one row to the next. */
TW_API tw_result tw_terrain_set(tw_world* world, uint32_t columns, uint32_t rows, const float* heights,
                                uint32_t row_stride);

/* Replaces a block of samples, such as a crater, which must lie inside the grid. */
TW_API tw_result tw_terrain_update(tw_world* world, uint32_t first_column, uint32_t first_row, uint32_t columns,
                                   uint32_t rows, const float* heights, uint32_t row_stride);

/* Copies out the grid's size, and a block of its samples. */
TW_API tw_result tw_terrain_get_info(const tw_world* world, tw_terrain_info* info, uint32_t size);
TW_API tw_result tw_terrain_read(const tw_world* world, uint32_t first_column, uint32_t first_row, uint32_t columns,
                                 uint32_t rows, float* heights, uint32_t row_stride);

/* The height at a point. Beyond the ground's edge it is that of the edge. */
TW_API tw_result tw_terrain_get_height(const tw_world* world, double x, double z, float* out_height);

/* The same for `count` points, each an x and a z from `origin` (two doubles). `heights` is tightly packed. */
TW_API tw_result tw_terrain_sample(const tw_world* world, const double* origin, const float* points, uint32_t stride,
                                   uint32_t count, float* heights);

#ifdef __cplusplus
}
#endif
#endif
