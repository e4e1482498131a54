/* A set of the cells of one tile, as bit x of rows[z]. Cells are numbered as by tw__cell_in_tile. */
#ifndef TW_SPACE_GROUND_CELL_MASK_H
#define TW_SPACE_GROUND_CELL_MASK_H

#include "space/space.h"

static inline bool tw__mask_has(const uint32_t rows[TW__TILE], uint32_t cell) {
    return rows[cell >> TW__TILE_BITS] >> (cell & (TW__TILE - 1)) & 1;
}

static inline void tw__mask_set(uint32_t rows[TW__TILE], uint32_t cell, bool value) {
    const uint32_t bit = 1U << (cell & (TW__TILE - 1));
    rows[cell >> TW__TILE_BITS] = (rows[cell >> TW__TILE_BITS] & ~bit) | (value ? bit : 0);
}

/* The first cell of a mask at or after `cell`, or TW__TILE_CELLS. */
static inline uint32_t tw__mask_next(const uint32_t rows[TW__TILE], uint32_t cell) {
    for (; cell < TW__TILE_CELLS; cell = (cell | (TW__TILE - 1)) + 1) {
        const uint32_t rest = rows[cell >> TW__TILE_BITS] >> (cell & (TW__TILE - 1));
        if (rest) {
            return cell + tw__lowest_bit(rest);
        }
    }
    return TW__TILE_CELLS;
}

/* Loops over the cells of a mask, which may change meanwhile. */
#define TW__MASK_EACH(rows, cell) \
    for (uint32_t cell = tw__mask_next(rows, 0); (cell) < TW__TILE_CELLS; (cell) = tw__mask_next(rows, (cell) + 1))

static inline bool tw__mask_is_empty(const uint32_t rows[TW__TILE]) {
    uint32_t any = 0;
    for (uint32_t z = 0; z < TW__TILE; z++) {
        any |= rows[z];
    }
    return any == 0;
}

static inline uint32_t tw__mask_count(const uint32_t rows[TW__TILE]) {
    uint32_t count = 0;
    for (uint32_t z = 0; z < TW__TILE; z++) {
        const uint32_t pairs = rows[z] - (rows[z] >> 1 & 0x55555555U);
        const uint32_t fours = (pairs & 0x33333333U) + (pairs >> 2 & 0x33333333U);
        count += ((fours + (fours >> 4)) & 0x0F0F0F0FU) * 0x01010101U >> 24;
    }
    return count;
}

/* The cells of a tile that lie in a rectangle. False if there are none. */
static inline bool tw__rect_mask(tw__cell_rect cells, int32_t tile_x, int32_t tile_z, uint32_t rows[TW__TILE]) {
    const int32_t x0 = tw__maxi(cells.x0 - tile_x * TW__TILE, 0);
    const int32_t x1 = tw__mini(cells.x1 - tile_x * TW__TILE, TW__TILE);
    const int32_t z0 = tw__maxi(cells.z0 - tile_z * TW__TILE, 0);
    const int32_t z1 = tw__mini(cells.z1 - tile_z * TW__TILE, TW__TILE);
    if (x0 >= x1 || z0 >= z1) {
        return false;
    }
    const uint32_t bits = UINT32_MAX >> (TW__TILE - (x1 - x0)) << x0;
    for (int32_t z = 0; z < TW__TILE; z++) {
        rows[z] = z >= z0 && z < z1 ? bits : 0;
    }
    return true;
}

#endif
