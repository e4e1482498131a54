/* Questions about the place, with the answers that fire, gas, flocks and agents get: what is underfoot, how deep the
 * water is, where a body can stand and move, what is near, and what has changed. Rays are in ray.h. */
#ifndef TINDERWILD_SPACE_H
#define TINDERWILD_SPACE_H

#include "ground.h"
#include "ray.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What lies under a position. */
typedef struct tw_surface {
    tw_id material;    /* 0 off the ground */
    float height;      /* m, of the terrain or the floor */
    float water_depth; /* m of water on it, painted or below the water level */
    float normal[3];   /* of length 1 */
    uint32_t layer;
} tw_surface;

/* How a body gets about. */
enum {
    TW_MEDIUM_LAND, /* an upright cylinder that keeps to its layer, or to its y in a world without ground */
    TW_MEDIUM_AIR,  /* a ball about its position, which keeps out of water */
    TW_MEDIUM_WATER /* a ball about its position, which keeps in water */
};

/* Table "body": what the queries below ask on behalf of. */
typedef struct tw_body_def {
    uint32_t struct_size;
    uint32_t medium;    /* TW_MEDIUM_*, default land */
    uint32_t mask;      /* the walls, floors and solids that share a bit with this stop it; default 1 */
    float radius;       /* m, 0 to 20, default 0.3; a ball keeps only its center out of the terrain and the floors */
    uint32_t layer;     /* on land: the ground or the floor that it walks on, default 0 */
    float height;       /* on land: m, 0 to 100, default 1.4; it passes under what is higher */
    float step_height;  /* on land: m, 0 to 100, default 0.25; it steps over what is no higher */
    float max_slope;    /* on land: radians, 0 to 90 degrees, default 50 degrees */
    float wading_depth; /* on land: m of water, 0 to 1000, default 0 */
    uint32_t reserved;
} tw_body_def;

/* A cell that a line crosses. */
typedef struct tw_cell_crossing {
    uint32_t column;
    uint32_t row;
    float enter; /* the share of the line, from 0 to 1, at which it enters the cell */
    float leave; /* and at which it leaves */
} tw_cell_crossing;

/* An object near a position. */
typedef struct tw_nearby {
    tw_id object;
    float distance; /* m to its shape, and 0 inside it */
    uint32_t reserved;
} tw_nearby;

/* The kinds of change, as bits. */
enum {
    TW_REVISION_MATERIALS = 1, /* which material a cell has, or that material's definition */
    TW_REVISION_WALLS = 2,     /* walls and floors: painted, redefined, burnt away or grown back */
    TW_REVISION_TERRAIN = 4,
    TW_REVISION_WATER = 8,
    TW_REVISION_SOLIDS = 16, /* obstacles and solid burnables; one off the ground counts in the nearest tile */
    TW_REVISION_ALL = 31
};

/* Changes are kept for square tiles of this many cells a side. One that spans over 32 tiles is kept more coarsely. */
enum { TW_TILE_CELLS = 32 };

/* A block of whole tiles, cut off at the ground's edge, in which something may have changed. */
typedef struct tw_changed_block {
    uint32_t column; /* of its cell of least x and z */
    uint32_t row;
    uint32_t columns;
    uint32_t rows;
    uint32_t changes; /* TW_REVISION_* bits */
    uint32_t reserved;
} tw_changed_block;

/* Gives the highest solid floor at or under a position of three doubles, or else the terrain. */
TW_API tw_result tw_space_get_surface(const tw_world* world, const double* position, tw_surface* surface,
                                      uint32_t size);

/* Fills a body's definition with the defaults, which are those of an agent. */
TW_API tw_result tw_body_def_init(tw_body_def* def, uint32_t size);

/* Gives 1 if a body has room at a position of three doubles, and 0 if not. */
TW_API tw_result tw_space_can_stand(const tw_world* world, const tw_body_def* body, const double* position,
                                    uint32_t* out_has_room);

/* Gives a place where a body has room, about the nearest to a position and within `max_distance` meters of it (at most
 * 1000). It may lie behind a wall. If it finds none, the result is TW_ERROR_NO_MATCH. */
TW_API tw_result tw_space_find_room(const tw_world* world, const tw_body_def* body, const double* position,
                                    float max_distance, double* out_position);

/* Moves a body straight between two positions of three doubles, and gives where it stops and what stops it. One that
 * starts too close to something may move along it or away from it. */
TW_API tw_result tw_space_sweep(const tw_world* world, const tw_body_def* body, const double* from, const double* to,
                                tw_ray_hit* hit, uint32_t size);

/* Lists the ground's cells under the line between two positions of three doubles, in order. Each shares a side with the
 * one before. */
TW_API tw_result tw_space_read_crossings(const tw_world* world, const double* from, const double* to, uint32_t first,
                                         uint32_t capacity, tw_cell_crossing* crossings, uint32_t crossing_size,
                                         uint32_t* out_count);

/* Lists the objects of a table that are within `radius` meters of a position of three doubles, the nearest first.
 * The table is "obstacle", "burnable", "agent", "flock", "threat" or "attractor". Walls hide nothing from it. */
TW_API tw_result tw_space_read_nearby(const tw_world* world, const char* table, const double* position, float radius,
                                      uint32_t first, uint32_t capacity, tw_nearby* objects, uint32_t object_size,
                                      uint32_t* out_count);

/* Gives the revision of the latest change, of some TW_REVISION_* kinds, to the tiles under a block; a null block means
 * everywhere. Revisions only rise: a load or a rollback counts as a change. They are no part of the simulation. */
TW_API tw_result tw_space_get_revision(const tw_world* world, const tw_cell_block* block, uint32_t changes,
                                       uint64_t* out_revision);

/* Lists the blocks in which something of some TW_REVISION_* kinds may have changed after a revision. None overlap. */
TW_API tw_result tw_space_read_changes(const tw_world* world, uint64_t revision, uint32_t changes, uint32_t first,
                                       uint32_t capacity, tw_changed_block* blocks, uint32_t block_size,
                                       uint32_t* out_count);

#ifdef __cplusplus
}
#endif

#endif
