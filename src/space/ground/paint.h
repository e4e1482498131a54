/* The material of each cell. A material's code is 1 + its index, and code 0 is open air or off the ground. */
#ifndef TW_SPACE_GROUND_PAINT_H
#define TW_SPACE_GROUND_PAINT_H

#include "space/space.h"

/* As stored, 0 means unpainted. A tile of one material has a single cell. */
typedef struct tw__paint_tile {
    uint64_t present[4]; /* a bit for each stored code in it */
    uint64_t mixed;      /* a bit for each square of 4 x 4 cells that holds more than one */
    uint32_t index_mask; /* TW__TILE_CELLS - 1, or 0 for a single cell */
    uint8_t cells[];
} tw__paint_tile;

extern const tw__call_type tw__paint_call, tw__paint_cells_call;

/* The place in `mixed` of the square that holds a cell. */
enum { TW__MIXED_BITS = 2 };

static inline uint32_t tw__mixed_square(int32_t x, int32_t z) {
    return (uint32_t)((z >> TW__MIXED_BITS & 7) << 3 | (x >> TW__MIXED_BITS & 7));
}

static inline uint8_t tw__material_code(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    if (!tw__cell_exists(world, x, z)) {
        return 0;
    }
    const tw__paint_tile* tile = tw__tiles_read(&world->space->paint[layer], x >> TW__TILE_BITS, z >> TW__TILE_BITS);
    const uint8_t code = tile ? tile->cells[tw__cell_in_tile(x, z) & tile->index_mask] : 0;
    return code == 0 && layer == 0 ? world->space->ground_code : code;
}

/* Null for code 0. */
static inline const tw_material_def* tw__material_of(const tw_world* world, uint8_t code) {
    return code ? tw__pool_at(&world->space->materials, code - 1U) : NULL;
}

static inline bool tw__code_blocks(const tw_world* world, uint8_t code) {
    return world->space->wall_codes[code >> 6] >> (code & 63) & 1;
}

/* A wall or a floor that has burnt out keeps its material, but stops and carries nothing. `code` is the cell's, not 0.
 */
static inline bool tw__has_burnt_away(const tw_world* world, uint32_t layer, int32_t x, int32_t z, uint8_t code) {
    return tw__material_of(world, code)->flammable && world->space->fuel->is_burnt(world, layer, x, z);
}

static inline bool tw__is_wall(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    const uint8_t code = tw__material_code(world, layer, x, z);
    return tw__code_blocks(world, code) && !tw__has_burnt_away(world, layer, x, z, code);
}

/* False off the ground, in open air, and where a floor has burned through. */
static inline bool tw__has_floor(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    const uint8_t code = tw__material_code(world, layer, x, z);
    return code != 0 && (layer == 0 || !tw__has_burnt_away(world, layer, x, z, code));
}

/* The codes of a whole tile, row by row. The tile may lie partly or wholly off the ground. */
void tw__material_codes(const tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z,
                        uint8_t codes[TW__TILE_CELLS]);

/* False only if the tile has no wall. It does not look at the cells. */
bool tw__tile_may_have_walls(const tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z);

/* The same for the tiles under a rectangle, which may lie partly off the ground. */
bool tw__rect_may_have_walls(const tw_world* world, uint32_t layer, tw__cell_rect cells);

/* Whether a wall lies on the straight way between two cells, the first not counted and the last counted only if
 * `counts_last`. The way cannot slip between two walls that touch at a corner. */
bool tw__wall_between(const tw_world* world, uint32_t layer, const int32_t from[2], const int32_t to[2],
                      bool counts_last);

/* Which cells of a tile a TW__GROUND_PAINTED change touched: bit x of rows[z]. False if none. */
bool tw__change_mask(const tw_world* world, const tw__ground_change* change, int32_t tile_x, int32_t tile_z,
                     uint32_t rows[TW__TILE]);

void tw__archive_paint(tw__archive* archive);

#endif
