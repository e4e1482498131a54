/* The place that the systems share, as a service: they ask it questions, and never read its state. This header has the
 * grid and the layers. The other questions are in ground/, objects/ and query/.
 *
 * Whatever takes a `const tw_world*` only reads, so tasks may call it. Positions lie within TW__REACH. */
#ifndef TW_SPACE_SPACE_H
#define TW_SPACE_SPACE_H

#include "base/math/math.h"
#include "base/memory/tiles.h"
#include "base/params/object.h"

#include <tinderwild/material.h>
#include <tinderwild/obstacle.h>
#include <tinderwild/space.h>
#include <tinderwild/terrain.h>
#include <tinderwild/wind.h>

enum { TW__TILE_BITS = 5, TW__TILE = 1 << TW__TILE_BITS, TW__TILE_CELLS = TW__TILE * TW__TILE };
enum { TW__MAX_CELLS_A_SIDE = 1 << 18 };

/* Cells from (x0, z0) up to but not including (x1, z1). */
typedef struct tw__cell_rect {
    int32_t x0, z0, x1, z1;
} tw__cell_rect;

extern const tw__system tw__space_system;
extern const tw__table tw__ground_table, tw__floor_table, tw__cell_block_table, tw__material_table, tw__wind_table,
    tw__obstacle_table, tw__body_table;

/* Blends the wind and moves the obstacles. */
void tw__space_step(tw_world* world);

/* ---- Cells */

static inline bool tw__has_ground(const tw_world* world) {
    return world->columns > 0;
}

/* The cell along an axis (0 for x, 1 for z) that holds a coordinate. It may be off the ground. */
static inline int32_t tw__cell_of(const tw_world* world, int axis, double coordinate) {
    return tw__floor((coordinate - world->def.origin[axis]) / world->def.cell_size);
}

static inline double tw__cell_center(const tw_world* world, int axis, int32_t cell) {
    return world->def.origin[axis] + (cell + 0.5) * world->def.cell_size;
}

static inline bool tw__cell_exists(const tw_world* world, int32_t x, int32_t z) {
    return (uint32_t)x < (uint32_t)world->columns && (uint32_t)z < (uint32_t)world->rows;
}

/* A cell's place in its tile. */
static inline uint32_t tw__cell_in_tile(int32_t x, int32_t z) {
    return (uint32_t)((z & (TW__TILE - 1)) << TW__TILE_BITS | (x & (TW__TILE - 1)));
}

static inline tw__cell_rect tw__all_cells(const tw_world* world) {
    return (tw__cell_rect){0, 0, world->columns, world->rows};
}

static inline tw__cell_rect tw__cells_of_tile(int32_t tile_x, int32_t tile_z) {
    return (tw__cell_rect){tile_x * TW__TILE, tile_z * TW__TILE, (tile_x + 1) * TW__TILE, (tile_z + 1) * TW__TILE};
}

static inline tw__cell_rect tw__common_cells(tw__cell_rect a, tw__cell_rect b) {
    return (tw__cell_rect){tw__maxi(a.x0, b.x0), tw__maxi(a.z0, b.z0), tw__mini(a.x1, b.x1), tw__mini(a.z1, b.z1)};
}

/* The least rectangle around two. TW__NO_CELLS adds nothing to it. */
#define TW__NO_CELLS ((tw__cell_rect){INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN})
static inline tw__cell_rect tw__cells_around(tw__cell_rect a, tw__cell_rect b) {
    return (tw__cell_rect){tw__mini(a.x0, b.x0), tw__mini(a.z0, b.z0), tw__maxi(a.x1, b.x1), tw__maxi(a.z1, b.z1)};
}

static inline bool tw__has_cells(tw__cell_rect cells) {
    return cells.x0 < cells.x1 && cells.z0 < cells.z1;
}

/* The least rectangle that holds both. */
static inline tw__cell_rect tw__cells_holding(tw__cell_rect a, tw__cell_rect b) {
    if (!tw__has_cells(a) || !tw__has_cells(b)) {
        return tw__has_cells(a) ? a : b;
    }
    return (tw__cell_rect){tw__mini(a.x0, b.x0), tw__mini(a.z0, b.z0), tw__maxi(a.x1, b.x1), tw__maxi(a.z1, b.z1)};
}

/* The tiles that hold some cells. */
static inline tw__cell_rect tw__tiles_holding(tw__cell_rect cells) {
    return (tw__cell_rect){cells.x0 >> TW__TILE_BITS, cells.z0 >> TW__TILE_BITS,
                           (cells.x1 + TW__TILE - 1) >> TW__TILE_BITS, (cells.z1 + TW__TILE - 1) >> TW__TILE_BITS};
}

static inline int64_t tw__cell_count(tw__cell_rect cells) {
    return tw__has_cells(cells) ? (int64_t)(cells.x1 - cells.x0) * (cells.z1 - cells.z0) : 0;
}

/* The cells that a rectangle of x and z touches, on the ground or off it. */
static inline tw__cell_rect tw__cells_over(const tw_world* world, const double least[2], const double most[2]) {
    return (tw__cell_rect){tw__cell_of(world, 0, least[0]), tw__cell_of(world, 1, least[1]),
                           tw__cell_of(world, 0, most[0]) + 1, tw__cell_of(world, 1, most[1]) + 1};
}

/* The rectangle of x and z that some cells cover. */
static inline void tw__bounds_of_cells(const tw_world* world, tw__cell_rect cells, double least[2], double most[2]) {
    least[0] = world->def.origin[0] + cells.x0 * world->def.cell_size;
    least[1] = world->def.origin[1] + cells.z0 * world->def.cell_size;
    most[0] = world->def.origin[0] + cells.x1 * world->def.cell_size;
    most[1] = world->def.origin[1] + cells.z1 * world->def.cell_size;
}

/* Sets up an empty grid with one place for each tile of cells. */
void tw__cell_tiles_init(const tw_world* world, tw__tiles* tiles);

/* ---- Layers */

/* A bit for each layer that exists. The ground's is always set. */
uint32_t tw__layers(const tw_world* world);

/* A bit for each floor that is solid, and so stops what crosses it and shelters what is under it. */
uint32_t tw__solid_layers(const tw_world* world);

/* m above the terrain. */
float tw__elevation(const tw_world* world, uint32_t layer);

/* m, the height of a layer at a point, whether or not it has a floor there. */
float tw__surface_at(const tw_world* world, uint32_t layer, double x, double z);

/* ---- Checking what callers give */

/* Refuse a call in a world without ground, or on a layer without a floor. */
tw_result tw__require_ground(const tw_world* world);
tw_result tw__require_layer(const tw_world* world, uint32_t layer);

/* The block as a rectangle, or a message if it is not inside the ground or its layer has no floor. */
tw_result tw__block_cells(const tw_world* world, const tw_cell_block* block, tw__cell_rect* out_cells);

/* For the bulk queries: refuses null pointers, a short stride and points that are not within TW__REACH. */
tw_result tw__check_points(const tw_world* world, const double* origin, const float* points, uint32_t axes,
                           uint32_t* stride, uint32_t count);

/* One of the points that tw__check_points has passed. */
void tw__point_at(const double* origin, const float* points, uint32_t axes, uint32_t stride, uint32_t index,
                  double* out_point);

#endif
