/* Gases as the systems see them. Positions must lie within TW__REACH. What takes a `const tw_world*` only reads, so
 * tasks may call it, and costs next to nothing while there is no gas. */
#ifndef TW_FIELD_GAS_GAS_H
#define TW_FIELD_GAS_GAS_H

#include "space/space.h"

#include <tinderwild/gas.h>

/* A gas is named here by its index in the pool of tw__gas_table, which is tw__id_index of its id. */
enum { TW__SMOKE = 0 };

/* s between two moves of a tile of gas. Sources that add about this often give an even plume. */
#define TW__GAS_PERIOD 0.25

extern const tw__table tw__gas_table, tw__gas_puff_table, tw__gas_emitter_table;

/* Adds `amount` m3 at density 1 to the column at a point, between two heights above the terrain, but under any roof.
 * From inside a wall or a solid, it comes out at the near sides and on top. */
void tw__gas_add(tw_world* world, uint32_t gas, double x, double z, float base, float top, float amount);

/* Adds the smoke of a tile of cells: for each bit x of rows[z], doses[z * TW__TILE + x] is the material's smoke times
 * the seconds of full flame. Other doses are not read. */
void tw__smoke_add_cells(tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z, const uint32_t rows[TW__TILE],
                         const float doses[TW__TILE_CELLS]);

/* False only if no gas lies over a rectangle of x and z. */
bool tw__gas_may_be_in(const tw_world* world, const double least[2], const double most[2]);

/* The density of one gas; 0 for an index that has none. */
float tw__gas_density_at(const tw_world* world, uint32_t gas, const double position[3]);

/* 1/m, density times opacity over all gases: 0.3 is thick, and 0.03 a haze. `out_away` may be null, and gets a unit
 * vector toward thinner air along the ground, or 0. */
float tw__haze_at(const tw_world* world, const double position[3], tw__vec2* out_away);

/* The share of light, from 0 to 1, that gets through all gases between two positions. */
float tw__gas_transmittance(const tw_world* world, const double from[3], const double to[3]);

#endif
