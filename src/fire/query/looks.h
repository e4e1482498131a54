/* Cells as they look, a tile at a time, for maps and views. */
#ifndef TW_FIRE_QUERY_LOOKS_H
#define TW_FIRE_QUERY_LOOKS_H

#include "space/space.h"

#include <tinderwild/fire.h>

/* The fields of tw_fire_look for a whole tile, each row by row. */
typedef struct tw__tile_looks {
    uint8_t state[TW__TILE_CELLS];
    uint8_t heat[TW__TILE_CELLS];
    uint8_t flame[TW__TILE_CELLS];
    uint8_t smoke[TW__TILE_CELLS];
    uint8_t charred[TW__TILE_CELLS];
    uint8_t wetness[TW__TILE_CELLS];
} tw__tile_looks;

static inline tw_fire_look tw__look_at(const tw__tile_looks* looks, uint32_t cell) {
    return (tw_fire_look){looks->state[cell], looks->heat[cell],    looks->flame[cell],
                          looks->smoke[cell], looks->charred[cell], looks->wetness[cell]};
}

void tw__fire_read_tile(const tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z, tw__tile_looks* looks);

/* Visits every tile of a layer that fire or water has touched. Its looks may differ from those read at a step count of
 * `step` only if `stamp` is above `step`. */
typedef void tw__tile_stamp_fn(void* user, int32_t tile_x, int32_t tile_z, uint64_t stamp);
void tw__fire_visit_tiles(const tw_world* world, uint32_t layer, tw__tile_stamp_fn* visit, void* user);

/* The cells of a tile that burn or smoke. A mask has bit x of row z for each, and the arrays hold only theirs. */
typedef struct tw__tile_flames {
    uint32_t layer;
    int32_t x, z; /* of its first cell */
    uint32_t burning[TW__TILE];
    uint32_t smoldering[TW__TILE];
    float strengths[TW__TILE_CELLS]; /* 0 to 1, of the flame or else of the smoke, which no material has scaled yet */
    uint8_t codes[TW__TILE_CELLS];   /* of materials */
} tw__tile_flames;

/* Visits the tiles that are active, at a cost that follows their hot cells. */
typedef void tw__tile_flames_fn(void* user, const tw__tile_flames* tile);
void tw__fire_visit_flames(const tw_world* world, tw__tile_flames_fn* visit, void* user);

#endif
