/* How hazard is kept, for the files of the hazard system.
 *
 * Flames leave marks. In its turn, a tile copies the marks and the barriers of the 3 x 3 tiles around it, its
 * neighborhood, which is cheap. Levels and directions are a pure function of that copy, and are worked out by whoever
 * first reads them, so no result depends on who has read what. */
#ifndef TW_FIELD_HAZARD_STATE_H
#define TW_FIELD_HAZARD_STATE_H

#include "field/grid/parts.h"
#include "field/grid/tiles.h"
#include "field/hazard/hazard.h"

/* m above a layer at which rays look for what stands between flames and a place. */
#define TW__HAZARD_RAY_HEIGHT 0.5F

enum { TW__NEIGHBORHOOD = 3 * TW__GRID_SIDE }; /* columns a side */

/* Distances count 5 along a side of a column and 7 across it. */
enum { TW__SIDE_STEP = 5, TW__CORNER_STEP = 7, TW__LONGEST_RANGE = 60 };

/* A column has this many as a checcurboard. */
enum { TW__MAX_PARTS = 8 };

/* The spots of a tile and its apron on which one can walk. */
typedef struct tw__hazard_barrier {
    uint16_t open[TW__APRON_COLUMNS];
} tw__hazard_barrier;

typedef struct tw__flame_marks {
    uint16_t spots[TW__GRID_COLUMNS];
    uint16_t columns[TW__GRID_SIDE]; /* bit x of row z: the column has such spots */
    uint32_t has_any;
} tw__flame_marks;

typedef struct tw__neighborhood {
    uint64_t flames[TW__NEIGHBORHOOD]; /* bit x of row z: the column has marks */
    uint64_t range;                    /* 0 if no flames are near enough to matter */
} tw__neighborhood;

/* What a neighborhood has besides if any of its tiles has a barrier. */
typedef struct tw__neighborhood_walls {
    uint64_t flames[TW__MAX_PARTS][TW__NEIGHBORHOOD]; /* likewise, for each part of a column */
    uint16_t open[TW__NEIGHBORHOOD * TW__NEIGHBORHOOD];
} tw__neighborhood_walls;

typedef struct tw__column_offset {
    int8_t x, z;
} tw__column_offset;

typedef struct tw__hazard_map {
    uint16_t beside_wall[TW__GRID_SIDE];         /* bit x of row z: the column or a neighbor has a blocked spot */
    uint8_t levels[TW__APRON_COLUMNS];           /* of each column's first part */
    tw__column_offset escapes[TW__GRID_COLUMNS]; /* for columns in the open, a finer direction than a neighbor */
} tw__hazard_map;

/* A move to a part of a neighboring column. The first four go to the sides, and the next four across the corners. */
enum { TW__NO_MOVE = 8, TW__MOVE_BITS = 15, TW__MOVE_PART_SHIFT = 4 };
extern const tw__column_offset tw__move_offsets[TW__NO_MOVE + 1];

/* What a map among walls has for each part. */
typedef struct tw__part_hazard {
    uint8_t level;
    uint8_t escape;           /* the move toward safety */
    uint8_t approach;         /* the move toward the nearest flames */
    tw__column_offset source; /* the columns from here to those flames */
} tw__part_hazard;

typedef struct tw__part_map {
    tw__part_hazard parts[TW__GRID_COLUMNS][TW__MAX_PARTS];
} tw__part_map;

enum { TW__UNSOLVED, TW__SOLVING, TW__SOLVED };

typedef struct tw__hazard_tile {
    tw__atomic progress; /* of the maps, which readers may fill although the tile is shared */
    uint32_t is_near;    /* flames are within range of it */
    tw__hazard_map map;
    tw__flame_marks marks[2]; /* those since its last turn, and those of the period before */
    tw__neighborhood around;
} tw__hazard_tile;

/* The data of a tile whose neighborhood has walls. Its size tells it from the other. */
typedef struct tw__walled_tile {
    tw__hazard_tile plain;
    tw__neighborhood_walls walls;
    tw__part_map map;
} tw__walled_tile;

static inline tw__walled_tile* tw__walled_data(void* data) {
    return tw__shared_size(data) == sizeof(tw__walled_tile) ? data : NULL;
}

typedef struct tw__hazard {
    tw_hazard_def def;
    tw__grid grid;
} tw__hazard;

/* The layer whose hazard serves a point of a layer: itself if it is solid, or else the floor or the ground under it. */
uint32_t tw__layer_under_crowns(const tw_world* world, uint32_t layer, double x, double z);

static inline uint32_t tw__hazard_layer(const tw_world* world, uint32_t layer, double x, double z) {
    return layer == 0 || (tw__solid_layers(world) >> layer & 1) ? layer : tw__layer_under_crowns(world, layer, x, z);
}

static inline bool tw__has_marks(const tw__hazard_tile* tile) {
    return tile->marks[0].has_any || tile->marks[1].has_any;
}

/* Lists the parts of a column's open spots, and returns their count. Those that it lacks are 0. */
uint32_t tw__list_parts(uint32_t open, uint16_t out_parts[TW__MAX_PARTS]);

bool tw__hazard_build_barrier(tw_world* world, tw__tile_address address, uint32_t mask, void** out_barrier);
bool tw__is_cliff(const tw_world* world, int32_t x, int32_t z);

/* Copies a tile's neighborhood anew, and ages its marks if it is due. False if the tile is no longer needed. */
bool tw__hazard_take_turn(tw_world* world, tw__grid_tile* tile, bool is_due);

/* `walls` may be null, and then `out_parts` is left alone. */
void tw__hazard_solve(const tw__neighborhood* around, const tw__neighborhood_walls* walls, tw__hazard_map* out_map,
                      tw__part_map* out_parts);

/* The center of the marked spot that is nearest to another, if one is within about `reach` meters. */
bool tw__nearest_mark(const tw_world* world, uint32_t layer, tw__coords from, float reach, double out_point[2]);

#endif
