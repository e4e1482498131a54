/* How hazard is kept, for the files of the hazard system.
 *
 * Flames leave marks. In its turn, a tile copies the marks and the walls of the 3 x 3 plots around it into its
 * outlook, which is cheap. Levels and directions are a pure function of the outlook, and are worked out by whoever
 * first reads them, so no result depends on who has read what. */
#ifndef TW_FIELD_HAZARD_STATE_H
#define TW_FIELD_HAZARD_STATE_H

#include "field/grid/barrier.h"
#include "field/hazard/hazard.h"

enum { TW__OUTLOOK = 3 * TW__PLOT };

/* Distances count 5 along a side of a column and 7 across it. */
enum { TW__SIDE_STEP = 5, TW__CORNER_STEP = 7, TW__LONGEST_RANGE = 60 };

typedef struct tw__flame_marks {
    uint16_t spots[TW__PLOT_COLUMNS];
    uint16_t columns[TW__PLOT]; /* bit x of row z: the column has such spots */
    uint32_t owners[TW__APRON]; /* the same, over the apron too, for the columns that those spots belong to */
    uint32_t has_any;
} tw__flame_marks;

/* Bit x of row z, for a column of the 3 x 3 plots. */
typedef struct tw__outlook {
    uint64_t flames[TW__OUTLOOK];
    uint64_t walled[TW__OUTLOOK];
    uint64_t cut[2][TW__OUTLOOK];
    uint64_t range; /* 0 if no flames are near enough to matter */
} tw__outlook;

typedef struct tw__offset {
    int8_t x, z;
} tw__offset;

typedef struct tw__hazard_column {
    tw__offset escape;   /* the neighbor that leads to safety */
    tw__offset approach; /* the neighbor that leads to the nearest flames */
    tw__offset source;   /* the columns from here to those flames; both are 0 if the outlook has no walls */
} tw__hazard_column;

typedef struct tw__hazard_map {
    uint16_t beside_wall[TW__PLOT]; /* bit x of row z: the column or one of its neighbors has a wall */
    uint8_t levels[TW__APRON_COLUMNS];
    tw__offset escapes[TW__PLOT_COLUMNS]; /* for columns in the open, a finer direction than a neighbor; else 0 */
    tw__hazard_column columns[TW__PLOT_COLUMNS];
} tw__hazard_map;

enum { TW__UNSOLVED, TW__SOLVING, TW__SOLVED };

typedef struct tw__hazard_tile {
    tw__atomic progress; /* of the map, which readers may fill although the tile is shared */
    uint32_t is_near;    /* flames are within range of it */
    tw__hazard_map map;
    tw__flame_marks marks[2]; /* those since its last turn, and those of the period before */
    tw__outlook outlook;
} tw__hazard_tile;

typedef struct tw__hazard {
    tw_hazard_def def;
    tw__plots layers[TW_MAX_LAYERS];
} tw__hazard;

/* The layer whose hazard serves a layer: itself if it is solid, or else the nearest solid one under it. */
static inline uint32_t tw__hazard_layer(const tw_world* world, uint32_t layer) {
    return tw__highest_bit((tw__solid_layers(world) | 1) & ((2U << layer) - 1));
}

static inline bool tw__has_marks(const tw__hazard_tile* tile) {
    return tile->marks[0].has_any || tile->marks[1].has_any;
}

void tw__hazard_solve(const tw__outlook* outlook, tw__hazard_map* map);

/* The center of the marked spot that is nearest to another, if one is within about `reach` meters. */
bool tw__nearest_mark(const tw_world* world, const tw__plots* field, tw__coords from, float reach, double out_point[2]);

#endif
