/* The store of cells: all that the front needs of this folder. */
#ifndef TW_FIRE_CELLS_CELLS_H
#define TW_FIRE_CELLS_CELLS_H

#include "fire/cells/properties.h"
#include "fire/cells/reading.h"

/* ---- dirty.c: cells near a change, which the front looks at again */

/* Marks cells, and those within 2 of them, on every layer. */
void tw__mark_dirty(tw_world* world, tw__cell_rect cells);
void tw__mark_cell_dirty(tw_world* world, tw__cell_ref ref);
void tw__mark_mask_dirty(tw_world* world, const tw__fire_tile* tile, const uint32_t rows[TW__TILE]);

/* Mark all or some cells of one tile, without a margin. */
void tw__mark_rows_dirty(tw_world* world, tw__fire_tile* tile, const uint32_t rows[TW__TILE]);
void tw__mark_tile_dirty(tw_world* world, tw__fire_tile* tile);

/* Marks the cells that burn in a fire. */
void tw__mark_fire_dirty(tw_world* world, uint32_t fire);

/* ---- weather.c */

void tw__soak_ground(tw_world* world);
tw__tile_weather tw__weather_sample(const tw_world* world, const tw__fire_tile* tile);
void tw__weather_init(const tw_world* world, tw__fire_tile* tile);
void tw__weather_set(tw__fire_tile* tile, const tw__tile_weather* weather);

/* Whether rain keeps a cell from burning. Its properties must be known. */
bool tw__is_rained_out(const tw_world* world, tw__cell_ref ref);

/* ---- breach.c: walls and floors that burn away, which space must hear of before a step or a call ends */

/* Notes a cell that has become burnt or ceased to be, and announces all that a tile has noted. */
void tw__note_breach(const tw_world* world, tw__cell_ref ref);
void tw__announce_breaches(tw_world* world, tw__fire_tile* tile);

/* Announces the cells of a packed tile that have grown back, if a wall or a floor is among them. */
void tw__announce_regrowth(tw_world* world, tw__tile_address address, const uint32_t rows[TW__TILE]);

/* ---- regrow.c: burnt ground over time */

/* The scratch fuel bed, or null if memory has run out. */
tw__fuel_bed* tw__scratch_bed(tw_world* world);

/* Packs a fuel bed into a grid of packed tiles, and schedules its next review. `changed` is as in tw__packed_tile. */
bool tw__store_bed(tw_world* world, tw__tiles* packed_tiles, uint32_t key, const tw__fuel_bed* bed, uint32_t changed);
void tw__regrow_tile(tw_world* world, tw__fire_tile* tile);
void tw__review_packed_tiles(tw_world* world);
bool tw__review_all_soon(tw_world* world);
bool tw__anything_regrows(const tw_world* world);

#endif
