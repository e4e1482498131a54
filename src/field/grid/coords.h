/* The grid of gas and hazard, which is the same at any cell size: spots of 0.5 m, columns of 4 x 4 spots, and tiles of
 * 16 x 16 columns, all counted from the world's origin. */
#ifndef TW_FIELD_GRID_COORDS_H
#define TW_FIELD_GRID_COORDS_H

#include "space/space.h"

#define TW__SPOT_SIZE 0.5
#define TW__COLUMN_SIZE 2.0
#define TW__GRID_TILE_SIZE 32.0

enum { TW__GRID_SIDE = 16, TW__GRID_COLUMNS = TW__GRID_SIDE * TW__GRID_SIDE, TW__GRID_SPOTS = 4 * TW__GRID_SIDE };

/* A tile with its apron, which is one more column on every side. */
enum { TW__APRON = TW__GRID_SIDE + 2, TW__APRON_COLUMNS = TW__APRON * TW__APRON };

/* A spot, a column or a tile. */
typedef struct tw__coords {
    int32_t x, z;
} tw__coords;

/* The sides of a column or a tile. Half of a side's number is its axis, and opposite ones differ in the lowest bit. */
enum { TW__WEST, TW__EAST, TW__NORTH, TW__SOUTH, TW__SIDES };

static inline tw__coords tw__step_to(tw__coords from, uint32_t side) {
    const int32_t step = side & 1 ? 1 : -1;
    return (tw__coords){from.x + (side < TW__NORTH ? step : 0), from.z + (side < TW__NORTH ? 0 : step)};
}

static inline bool tw__same_coords(tw__coords a, tw__coords b) {
    return a.x == b.x && a.z == b.z;
}

static inline tw__coords tw__spot_at(const tw_world* world, double x, double z) {
    return (tw__coords){tw__floor((x - world->def.origin[0]) / TW__SPOT_SIZE),
                        tw__floor((z - world->def.origin[1]) / TW__SPOT_SIZE)};
}

static inline double tw__spot_center(const tw_world* world, int axis, int32_t spot) {
    return world->def.origin[axis] + (spot + 0.5) * TW__SPOT_SIZE;
}

static inline double tw__column_center(const tw_world* world, int axis, int32_t column) {
    return world->def.origin[axis] + (column + 0.5) * TW__COLUMN_SIZE;
}

static inline tw__coords tw__column_of_spot(tw__coords spot) {
    return (tw__coords){spot.x >> 2, spot.z >> 2};
}

static inline tw__coords tw__tile_of_column(tw__coords column) {
    return (tw__coords){column.x >> 4, column.z >> 4};
}

static inline tw__coords tw__tile_of_spot(tw__coords spot) {
    return (tw__coords){spot.x >> 6, spot.z >> 6};
}

/* A spot's bit in the mask of its column, and the spot of a bit's number. */
static inline uint32_t tw__spot_bit(tw__coords spot) {
    return 1U << ((spot.z & 3) * 4 + (spot.x & 3));
}

static inline tw__coords tw__spot_in_column(tw__coords column, uint32_t bit) {
    return (tw__coords){column.x * 4 + (int32_t)(bit % 4), column.z * 4 + (int32_t)(bit / 4)};
}

static inline uint32_t tw__column_in_tile(tw__coords column) {
    return (uint32_t)((column.z & (TW__GRID_SIDE - 1)) * TW__GRID_SIDE + (column.x & (TW__GRID_SIDE - 1)));
}

/* The index of a column in the apron of its own tile, or in that of a tile that it lies in or beside. */
static inline int32_t tw__column_in_apron(tw__coords column) {
    return ((column.z & (TW__GRID_SIDE - 1)) + 1) * TW__APRON + (column.x & (TW__GRID_SIDE - 1)) + 1;
}

static inline int32_t tw__column_in_apron_of(tw__coords tile, tw__coords column) {
    return (column.z - tile.z * TW__GRID_SIDE + 1) * TW__APRON + column.x - tile.x * TW__GRID_SIDE + 1;
}

#endif
