/* The place that the systems share: cells, materials, terrain, wind and obstacles. Everything here that takes a
 * `const tw_world*` only reads, so tasks may call it. */
#ifndef TW_SPACE_SPACE_H
#define TW_SPACE_SPACE_H

#include "base/math/math.h"
#include "base/memory/tiles.h"
#include "base/params/object.h"

#include <tinderwild/ground.h>
#include <tinderwild/material.h>
#include <tinderwild/obstacle.h>
#include <tinderwild/terrain.h>
#include <tinderwild/wind.h>

enum { TW__TILE_BITS = 5, TW__TILE = 1 << TW__TILE_BITS, TW__TILE_CELLS = TW__TILE * TW__TILE };
enum { TW__MAX_CELLS_A_SIDE = 1 << 18 };

/* Cells from (x0, z0) up to but not including (x1, z1). */
typedef struct tw__cell_rect {
    int32_t x0, z0, x1, z1;
} tw__cell_rect;

typedef struct tw__terrain {
    tw__tiles tiles; /* of tw__height_tile */
    tw_terrain_info info;
    double samples_per_meter[2];
} tw__terrain;

typedef struct tw__wind {
    tw_wind_def def;
    float blend_from[3]; /* the velocity and the gust when the definition was last set */
    float now[3];        /* the same for this step */
    uint64_t set_at_step;
    uint32_t changes; /* counts each jump and each end of a blend, after which all samples are out of date */
} tw__wind;

/* Something that flocks fear or seek and that another system moves, such as an agent. */
typedef struct tw__presence {
    double position[3];
    float radius;
    float strength; /* 0 to 1 */
    uint32_t mask;
    bool attracts; /* or else threatens */
} tw__presence;

/* What space asks of the fire, which lies above it and keeps the fuel of the cells. */
typedef struct tw__fuel_hooks {
    bool (*is_burnt)(const tw_world* world, uint32_t layer, int32_t x, int32_t z);
    /* Gives painted cells fresh fuel. False means that memory ran out, and nothing has changed. */
    bool (*refuel)(tw_world* world, const tw__ground_change* change);
} tw__fuel_hooks;

typedef struct tw__space {
    int32_t columns; /* cells along x and z; 0 if there is no ground */
    int32_t rows;
    double cells_per_meter;

    tw_ground_def ground;
    tw__pool materials;             /* of tw_material_def; none is ever removed, so indexes run from 0 without a gap */
    tw__pool floors;                /* of tw_floor_def */
    tw__pool obstacles;             /* of tw_obstacle_def */
    tw__tiles paint[TW_MAX_LAYERS]; /* of tw__paint_tile */
    tw__terrain terrain;
    tw__wind wind;
    const tw__fuel_hooks* fuel;

    /* Worked out from the definitions by tw__space_refresh. */
    uint8_t ground_code;             /* the code that an unpainted ground cell stands for */
    uint64_t wall_codes[4];          /* a bit for each code that blocks */
    bool has_flammable_walls;        /* among the materials */
    float tallest_wall;              /* m */
    uint32_t layers;                 /* a bit for each layer that exists */
    uint32_t solid_layers;           /* the same for the floors that stop sight and shelter */
    float elevations[TW_MAX_LAYERS]; /* m above the terrain */

    TW__ARRAY(tw__presence) presences; /* emptied at the start of each step and filled before flocks move */
} tw__space;

typedef enum tw__ground_change_kind {
    TW__GROUND_PAINTED,  /* tw__change_mask gives the very cells */
    TW__GROUND_RAISED,   /* the terrain under `cells` changed, on every layer */
    TW__GROUND_BREACHED, /* walls or floors in `cells` may have burnt away, or be back */
    TW__GROUND_REDEFINED /* a material, a floor or the ground's own definition changed; `cells` is everything */
} tw__ground_change_kind;

struct tw__ground_change {
    tw__ground_change_kind kind;
    uint32_t layer;
    tw__cell_rect cells;
    const tw_shape* shape;    /* what was painted, or null for bulk painting */
    const tw__value* indexes; /* the rows of bulk painting */
};

extern const tw__system tw__space_system;
extern const tw__table tw__ground_table, tw__floor_table, tw__cell_block_table, tw__material_table, tw__wind_table,
    tw__obstacle_table;

/* Blends the wind, moves the obstacles and empties the presences. */
void tw__space_step(tw_world* world);

/* Works the derived fields out again, and tells every system that a definition changed. */
void tw__space_refresh(tw_world* world);
void tw__space_redefined(tw_world* world);
void tw__space_announce(tw_world* world, const tw__ground_change* change);

/* Tells every system that cells have become burnt or ceased to be, unless no wall or floor can be among them. */
void tw__space_breached(tw_world* world, uint32_t layer, tw__cell_rect cells);

static inline bool tw__has_ground(const tw_world* world) {
    return world->space->columns > 0;
}

/* Refuse a call in a world without ground, or on a layer without a floor. */
tw_result tw__require_ground(const tw_world* world);
tw_result tw__require_layer(const tw_world* world, uint32_t layer);

/* The cell along an axis (0 for x, 1 for z) that holds a coordinate within TW__REACH. It may be off the ground. */
static inline int32_t tw__cell_of(const tw_world* world, int axis, double coordinate) {
    return tw__floor((coordinate - world->def.origin[axis]) / world->def.cell_size);
}

static inline double tw__cell_center(const tw_world* world, int axis, int32_t cell) {
    return world->def.origin[axis] + (cell + 0.5) * world->def.cell_size;
}

static inline bool tw__cell_exists(const tw_world* world, int32_t x, int32_t z) {
    return (uint32_t)x < (uint32_t)world->space->columns && (uint32_t)z < (uint32_t)world->space->rows;
}

/* A cell's place in its tile. */
static inline uint32_t tw__cell_in_tile(int32_t x, int32_t z) {
    return (uint32_t)((z & (TW__TILE - 1)) << TW__TILE_BITS | (x & (TW__TILE - 1)));
}

/* Sets up an empty grid with one place for each tile of cells. */
void tw__cell_tiles_init(const tw_world* world, tw__tiles* tiles);

/* The block as a rectangle, or a message if it is not inside the ground or its layer has no floor. */
tw_result tw__block_cells(const tw_world* world, const tw_cell_block* block, tw__cell_rect* out_cells);

/* For the bulk queries: refuses null pointers, a short stride and points that are not within TW__REACH. */
tw_result tw__check_points(const tw_world* world, const double* origin, const float* points, uint32_t axes,
                           uint32_t* stride, uint32_t count);

/* One of the points that tw__check_points has passed. */
void tw__point_at(const double* origin, const float* points, uint32_t axes, uint32_t stride, uint32_t index,
                  double* out_point);

#endif
