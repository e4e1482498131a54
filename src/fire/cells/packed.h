/* What fire and water leave in a tile: as a fuel bed that is easy to edit, and packed while nothing is hot. */
#ifndef TW_FIRE_CELLS_PACKED_H
#define TW_FIRE_CELLS_PACKED_H

#include "fire/cells/clock.h"
#include "space/ground/cell_mask.h"

enum { TW__FULL_FUEL = 255 };

typedef struct tw__fuel_bed {
    tw__timestamp lit[TW__TILE_CELLS]; /* its last ignition */
    tw__timestamp dry[TW__TILE_CELLS]; /* it is wet until then */
    uint8_t fuel[TW__TILE_CELLS];      /* while it burns, what it had when it caught */
    uint32_t protection[TW__TILE];     /* bit x of row z for each protected cell */
} tw__fuel_bed;

/* One cell of either form. */
typedef struct tw__bed_cell {
    tw__timestamp lit;
    tw__timestamp dry;
    uint8_t fuel;
    bool is_protected;
} tw__bed_cell;

/* Timestamps in 16 bits: 0 is never, and v is first + ((v - 1) << shift). */
typedef struct tw__timestamp_code {
    tw__timestamp first;
    uint32_t shift;
} tw__timestamp_code;

/* A plane in which all cells are alike is left out, so a tile that is burnt all over takes 2 bytes a cell. */
typedef struct tw__packed_tile {
    uint64_t stamp;          /* 1 + the last step in which its looks changed, drying apart */
    uint32_t changed;        /* the low bits of 1 + the last step in which a cell's state changed */
    tw__timestamp wet_until; /* of its wettest cell */
    tw__timestamp review_at; /* when it is next looked at, to regrow or to drop the dry plane */
    tw__timestamp_code lit;
    tw__timestamp_code dry;
    uint8_t planes; /* TW__PLANE_* of those that follow, in this order */
    uint8_t fuel;   /* of every cell, without that plane */
    uint8_t is_protected;
    uint8_t reserved;
    uint8_t bytes[];
} tw__packed_tile;

enum { TW__PLANE_LIT = 1, TW__PLANE_DRY = 2, TW__PLANE_FUEL = 4, TW__PLANE_PROTECTED = 8 };

static inline tw__bed_cell tw__read_bed(const tw__fuel_bed* bed, uint32_t cell) {
    return (tw__bed_cell){bed->lit[cell], bed->dry[cell], bed->fuel[cell], tw__mask_has(bed->protection, cell)};
}

static inline bool tw__is_burnt(tw__bed_cell stored) {
    return stored.lit != 0 && stored.fuel == 0;
}

/* A plane's bytes, or null if it is left out. */
void* tw__packed_plane(const tw__packed_tile* packed, uint32_t plane);

/* A null packed tile is untouched ground in both. */
tw__bed_cell tw__packed_cell(const tw__packed_tile* packed, uint32_t cell);
void tw__unpack_bed(const tw__packed_tile* packed, tw__fuel_bed* bed);

/* A new shared block, or null if memory has run out. It forgets wetness that has passed. */
tw__packed_tile* tw__pack_bed(tw__memory* memory, const tw__fuel_bed* bed, tw__timestamp now);

void tw__archive_packed_tiles(tw__archive* archive, tw__tiles* packed_tiles);

#endif
