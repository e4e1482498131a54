/* What fire and water leave in a tile: as a sheet that is easy to edit, and packed as a scar while nothing is hot. */
#ifndef TW_FIRE_CELLS_SCAR_H
#define TW_FIRE_CELLS_SCAR_H

#include "fire/cells/clock.h"
#include "space/ground/cell_mask.h"

enum { TW__FULL_FUEL = 255 };

typedef struct tw__sheet {
    tw__moment lit[TW__TILE_CELLS]; /* its last ignition */
    tw__moment dry[TW__TILE_CELLS]; /* it is wet until then */
    uint8_t fuel[TW__TILE_CELLS];   /* while it burns, what it had when it caught */
    uint32_t guarded[TW__TILE];     /* bit x of row z for each protected cell */
} tw__sheet;

/* One cell of either form. */
typedef struct tw__mark {
    tw__moment lit;
    tw__moment dry;
    uint8_t fuel;
    bool is_guarded;
} tw__mark;

/* Moments in 16 bits: 0 is never, and v is first + ((v - 1) << shift). */
typedef struct tw__moment_code {
    tw__moment first;
    uint32_t shift;
} tw__moment_code;

/* A plane in which all cells are alike is left out, so a tile that is burnt all over takes 2 bytes a cell. */
typedef struct tw__scar {
    uint64_t stamp;       /* 1 + the last step in which its looks changed, drying apart */
    uint32_t changed;     /* the low bits of 1 + the last step in which a cell's state changed */
    tw__moment wet_until; /* of its wettest cell */
    tw__moment review_at; /* when it is next looked at, to regrow or to drop the dry plane */
    tw__moment_code lit;
    tw__moment_code dry;
    uint8_t planes; /* TW__PLANE_* of those that follow, in this order */
    uint8_t fuel;   /* of every cell, without that plane */
    uint8_t is_guarded;
    uint8_t reserved;
    uint8_t bytes[];
} tw__scar;

enum { TW__PLANE_LIT = 1, TW__PLANE_DRY = 2, TW__PLANE_FUEL = 4, TW__PLANE_GUARDED = 8 };

static inline tw__mark tw__sheet_mark(const tw__sheet* sheet, uint32_t cell) {
    return (tw__mark){sheet->lit[cell], sheet->dry[cell], sheet->fuel[cell], tw__mask_has(sheet->guarded, cell)};
}

static inline bool tw__mark_is_burnt(tw__mark mark) {
    return mark.lit != 0 && mark.fuel == 0;
}

/* A plane's bytes, or null if it is left out. */
void* tw__scar_plane(const tw__scar* scar, uint32_t plane);

/* A null scar is untouched ground in both. */
tw__mark tw__scar_mark(const tw__scar* scar, uint32_t cell);
void tw__scar_unpack(const tw__scar* scar, tw__sheet* sheet);

/* A new shared block, or null if memory has run out. It forgets wetness that has passed. */
tw__scar* tw__scar_pack(tw__memory* memory, const tw__sheet* sheet, tw__moment now);

void tw__archive_scars(tw__archive* archive, tw__tiles* scars);

#endif
