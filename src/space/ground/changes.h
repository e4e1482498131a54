/* What has changed in space. A system hears of each change at once, through its `ground_changed`, or compares revisions
 * when it next looks.
 *
 * Revisions belong to the host and differ between peers, so they may decide when a cache is rebuilt but never what
 * comes out. They do not move in a forecast's copy of the world. */
#ifndef TW_SPACE_GROUND_CHANGES_H
#define TW_SPACE_GROUND_CHANGES_H

#include "space/space.h"

typedef enum tw__ground_change_kind {
    TW__GROUND_PAINTED,   /* tw__change_mask gives the very cells */
    TW__GROUND_RAISED,    /* the terrain under `cells` changed, on every layer */
    TW__GROUND_BREACHED,  /* walls or floors in `cells` may have burnt away, or be back */
    TW__GROUND_REDEFINED, /* a floor, or the material of unpainted ground, is another; `cells` is everything */
    TW__GROUND_MATERIAL,  /* the definition of `code` was `before`; `cells` is everything */
    TW__GROUND_FLOODED,   /* the water level moved between `heights`, and the shore of some layer may be in `cells` */
    TW__GROUND_SOLID      /* a solid came, went or moved, within `least`, `most` and `heights`; `cells` may be empty */
} tw__ground_change_kind;

struct tw__ground_change {
    tw__ground_change_kind kind;
    uint32_t layer; /* of paint, of a breach, and of what was redefined */
    tw__cell_rect cells;
    uint32_t changes;         /* TW_REVISION_* bits: which questions may have another answer now */
    const tw_shape* shape;    /* what was painted, or null for bulk painting */
    const tw__value* indexes; /* the rows of bulk painting */
    uint8_t code;
    const tw_material_def* before;
    double least[2]; /* m, x and z */
    double most[2];
    double heights[2];                 /* m, the lower first */
    uint32_t mask;                     /* of the solid, before or after */
    const struct tw__solid* solids[2]; /* as it is and as it was; the same one if it came, went or jumped */
    tw_id owner;                       /* of the solid */
};

/* False only if a change leaves some cells of a layer as they were: they lie outside it, or have none of its material,
 * or are on the same side of the water level as before. What stands over the cells does not count. */
bool tw__change_touches(const tw_world* world, const tw__ground_change* change, uint32_t layer, tw__cell_rect cells);

/* Visits rectangles that hold all the cells that a change touched. A long shape gives the tiles
 * along it, where `cells` would hold all that lies between its ends. */
typedef void tw__cells_fn(void* user, tw__cell_rect cells);
void tw__change_visit(const tw_world* world, const tw__ground_change* change, tw__cells_fn* visit, void* user);

/* Which cells of a tile a TW__GROUND_PAINTED change touched: bit x of rows[z]. False if none. */
bool tw__change_mask(const tw_world* world, const tw__ground_change* change, int32_t tile_x, int32_t tile_z,
                     uint32_t rows[TW__TILE]);

/* For the fire: cells have become burnt or ceased to be. It is announced unless no wall or floor can be among them. */
void tw__space_breached(tw_world* world, uint32_t layer, tw__cell_rect cells);

/* The revision of the latest change of any kind. Keep it with a cache. */
static inline uint64_t tw__revision(const tw_world* world) {
    return world->host->revision;
}

/* False only if nothing of some TW_REVISION_* kinds has changed in the tiles under a rectangle since a revision. Cells
 * off the ground count in the nearest tile. */
bool tw__has_changed(const tw_world* world, uint32_t changes, tw__cell_rect cells, uint64_t since);

/* For the world. A load changes everything, and a rollback whatever had changed since its checkpoint's revision. */
void tw__revisions_reset(tw_world* world);
void tw__revisions_roll_back(tw_world* world, uint64_t revision);
void tw__revisions_free(tw__host* host);

#endif
