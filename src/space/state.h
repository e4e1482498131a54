/* The state of space. Only files under src/space may include this. */
#ifndef TW_SPACE_STATE_H
#define TW_SPACE_STATE_H

#include "space/ground/changes.h"
#include "space/ground/paint.h"
#include "space/objects/index.h"

enum { TW__HEIGHT_SIDE = TW__TILE + 1 };

/* 32 x 32 squares between samples. Neighbors repeat their common edge, so a lookup needs one tile. */
typedef struct tw__height_tile {
    float lowest;
    float highest;
    float heights[TW__HEIGHT_SIDE * TW__HEIGHT_SIDE];
} tw__height_tile;

typedef struct tw__terrain {
    tw__tiles tiles; /* of tw__height_tile */
    tw_terrain_info info;
    float most_rise; /* m; no two neighboring samples differ by more */
    double samples_per_meter[2];
} tw__terrain;

/* A bit for each material code. */
typedef struct tw__code_set {
    uint64_t words[4];
} tw__code_set;

/* As stored, 0 means unpainted. A tile of one material has a single cell. */
typedef struct tw__paint_tile {
    tw__code_set present; /* the stored codes in it */
    uint64_t mixed;       /* a bit for each square of 4 x 4 cells that holds more than one */
    uint32_t index_mask;  /* TW__TILE_CELLS - 1, or 0 for a single cell */
    uint8_t cells[];
} tw__paint_tile;

typedef struct tw__wind {
    tw_wind_def def;
    float blend_from[3]; /* the velocity and the gust when the definition was last set */
    float now[3];        /* the same for this step */
    uint64_t set_at_step;
    uint32_t changes;
} tw__wind;

typedef struct tw__space {
    tw_ground_def ground;
    tw__pool materials;             /* of tw_material_def; none is ever removed, so indexes run from 0 without a gap */
    tw__pool floors;                /* of tw_floor_def */
    tw__pool obstacles;             /* of tw__obstacle */
    tw__tiles paint[TW_MAX_LAYERS]; /* of tw__paint_tile */
    tw__terrain terrain;
    tw__wind wind;
    const tw__fuel_hooks* fuel;

    /* Derived from the definitions by tw__space_refresh. */
    uint8_t ground_code; /* the code that an unpainted ground cell stands for */
    tw__code_set wall_codes;
    tw__code_set water_codes;
    bool has_flammable_walls; /* among the materials */
    float tallest_wall;       /* m */
    float deepest_paint;      /* m, of the materials that are water */
    uint32_t layers;
    uint32_t solid_layers;
    float elevations[TW_MAX_LAYERS];

    /* Derived from obstacles and from higher systems, so a checkpoint keeps these and a snapshot does not. */
    tw__pool solids; /* of tw__solid */
    tw__index solid_index;
    TW__ARRAY(uint64_t) moving_obstacles; /* a bit for each that has a velocity */
    tw__pool presences;                   /* of tw__presence */
    tw__index presence_index;

    /* The definition that is being replaced, from a table's `change` until its `changed`. */
    union {
        tw_ground_def ground;
        tw_floor_def floor;
        tw_material_def material;
    } replaced;
} tw__space;

extern const tw__call_type tw__paint_call, tw__paint_cells_call, tw__terrain_set_call, tw__terrain_update_call,
    tw__obstacle_move_call;

void tw__space_refresh(tw_world* world);

/* Raises the revisions of a change's tiles, and tells every system of it. */
void tw__space_announce(tw_world* world, const tw__ground_change* change);

/* Raises the revision of some TW_REVISION_* kinds in the tiles under a rectangle, or in the nearest ones. */
void tw__revise(tw_world* world, uint32_t changes, tw__cell_rect cells);

/* Makes the host's record of revisions, unless it has one. */
tw_result tw__revisions_create(tw_world* world);

/* Announces a move of the water level, from the definition that it had before. */
void tw__announce_water_level(tw_world* world, const tw_ground_def* before);

/* The cells whose height depends on the squares from one sample up to another, with a margin. */
tw__cell_rect tw__cells_of_samples(const tw_world* world, tw__cell_rect squares);

/* Refuses a block of samples that is not inside the grid. */
tw_result tw__check_samples(const tw_world* world, uint32_t first_column, uint32_t first_row, uint32_t columns,
                            uint32_t rows);

void tw__wind_step(tw_world* world);
void tw__obstacles_init(tw_world* world);
void tw__obstacles_step(tw_world* world);

/* The first that it adds is the default ground. */
tw_result tw__add_built_in_materials(tw_world* world);

void tw__archive_materials(tw__archive* archive);
void tw__archive_paint(tw__archive* archive);
void tw__archive_terrain(tw__archive* archive);
void tw__archive_wind(tw__archive* archive);
void tw__archive_obstacles(tw__archive* archive);

static inline bool tw__code_is_in(const tw__code_set* set, uint32_t code) {
    return set->words[code >> 6] >> (code & 63) & 1;
}

static inline void tw__code_add(tw__code_set* set, uint32_t code) {
    set->words[code >> 6] |= 1ULL << (code & 63);
}

static inline bool tw__codes_meet(const tw__code_set* a, const tw__code_set* b) {
    return ((a->words[0] & b->words[0]) | (a->words[1] & b->words[1]) | (a->words[2] & b->words[2]) |
            (a->words[3] & b->words[3])) != 0;
}

/* m of water on a cell whose material is water. */
static inline float tw__depth_of_paint(const tw_material_def* water) {
    return tw__maxf(water->height, 0.1F);
}

/* The code that a stored 0 stands for. */
static inline uint8_t tw__unpainted_code(const tw__space* space, uint32_t layer) {
    return layer == 0 ? space->ground_code : 0;
}

/* The code of a cell in a tile, which may be null. */
static inline uint8_t tw__code_in_tile(const tw__paint_tile* tile, uint8_t unpainted, int32_t x, int32_t z) {
    const uint8_t stored = tile ? tile->cells[tw__cell_in_tile(x, z) & tile->index_mask] : 0;
    return stored ? stored : unpainted;
}

/* False only if no cell of a rectangle has one of the codes. It looks at whole tiles. */
bool tw__tiles_may_have(const tw_world* world, uint32_t layer, tw__cell_rect cells, const tw__code_set* codes);

/* A rectangle around those cells of a rectangle that may have one of the codes. It looks at each cell of the tiles that
 * have one. */
tw__cell_rect tw__bounds_of_codes(const tw_world* world, uint32_t layer, tw__cell_rect cells,
                                  const tw__code_set* codes);

/* The place in `mixed` of the square that holds a cell. */
enum { TW__MIXED_BITS = 2 };
static inline uint32_t tw__mixed_square(int32_t x, int32_t z) {
    return (uint32_t)((z >> TW__MIXED_BITS & 7) << 3 | (x >> TW__MIXED_BITS & 7));
}

#endif
