/* The material of each cell. A material's code is 1 + its index, and code 0 is open air or off the ground. */
#ifndef TW_SPACE_GROUND_PAINT_H
#define TW_SPACE_GROUND_PAINT_H

#include "space/space.h"

/* What space asks of the fire, which lies above it and keeps the fuel of the cells. */
typedef struct tw__fuel_hooks {
    bool (*is_burnt)(const tw_world* world, uint32_t layer, int32_t x, int32_t z);

    /* Gives painted cells fresh fuel. False means that memory ran out, and nothing has changed. */
    bool (*refuel)(tw_world* world, const tw__ground_change* change);
} tw__fuel_hooks;

void tw__set_fuel_hooks(tw_world* world, const tw__fuel_hooks* hooks);

/* The codes run from 1 to this. */
uint32_t tw__material_count(const tw_world* world);

uint8_t tw__material_code(const tw_world* world, uint32_t layer, int32_t x, int32_t z);

/* The codes of the 4 x 4 cells at some rising x and z, row by row. */
void tw__sample_codes(const tw_world* world, uint32_t layer, const int32_t xs[4], const int32_t zs[4],
                      uint8_t codes[16]);

/* The codes of a whole tile, row by row. The tile may lie partly or wholly off the ground. */
void tw__material_codes(const tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z,
                        uint8_t codes[TW__TILE_CELLS]);

/* The code that all cells of a rectangle have, or 0 if they differ or it would take long to tell. */
uint8_t tw__common_code(const tw_world* world, uint32_t layer, tw__cell_rect cells);

/* Null, and 0, for code 0. */
const tw_material_def* tw__material_of(const tw_world* world, uint8_t code);
tw_id tw__material_id(const tw_world* world, uint8_t code);

/* Whether a code's material is that of a wall. */
bool tw__code_blocks(const tw_world* world, uint8_t code);

/* Of all materials: whether a wall can burn, and the meters of the tallest wall. */
bool tw__has_flammable_walls(const tw_world* world);
float tw__tallest_wall(const tw_world* world);

/* A wall or a floor that has burnt out keeps its material, but stops and carries nothing. `code` is not 0. */
bool tw__has_burnt_away(const tw_world* world, uint32_t layer, int32_t x, int32_t z, uint8_t code);

/* The material of the wall that stands on a cell and shares a bit with `mask`, or null. */
const tw_material_def* tw__wall_at(const tw_world* world, uint32_t layer, int32_t x, int32_t z, uint32_t mask);

/* False off the ground, in open air, and where a floor has burned through. */
bool tw__has_floor(const tw_world* world, uint32_t layer, int32_t x, int32_t z);

/* Where something on a cell comes to rest: on its own layer if that has a floor there, or else on the highest solid
 * floor below, or on the ground. */
uint32_t tw__resting_layer(const tw_world* world, uint32_t layer, int32_t x, int32_t z);

/* The highest solid floor at or under a position, or else the ground. */
uint32_t tw__layer_under(const tw_world* world, const double position[3]);

/* False only if nothing is painted in a tile. */
bool tw__tile_is_painted(const tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z);

/* False only if no cell of a rectangle has a material. */
bool tw__rect_may_have_floor(const tw_world* world, uint32_t layer, tw__cell_rect cells);

/* False only if a tile has no wall, or the tiles under a rectangle have none. They do not look at the cells. */
bool tw__tile_may_have_walls(const tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z);
bool tw__rect_may_have_walls(const tw_world* world, uint32_t layer, tw__cell_rect cells);

/* A rectangle around the cells of another that may have a wall, and one around those that may have a material. */
tw__cell_rect tw__bounds_of_walls(const tw_world* world, uint32_t layer, tw__cell_rect cells);
tw__cell_rect tw__bounds_of_floor(const tw_world* world, uint32_t layer, tw__cell_rect cells);

#endif
