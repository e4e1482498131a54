/* The cells of the ground and of the floors above it, and the material of each. Cell (0, 0) is at the world's origin.
 * Only what is painted takes memory. */
#ifndef TINDERWILD_GROUND_H
#define TINDERWILD_GROUND_H

#include "shape.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Table "ground", of which a world has one. */
typedef struct tw_ground_def {
    uint32_t struct_size;
    uint32_t has_water; /* default 0 */
    tw_id material;     /* of every ground cell that is not painted; the default of 0 means dry_grass */
    float water_level;  /* m, the height of the water's surface if there is water; ground below it does not burn */
    uint32_t reserved;
} tw_ground_def;

/* Table "floor": a layer above the ground, for a story or for tree crowns. It is open air until it is painted. */
typedef struct tw_floor_def {
    uint32_t struct_size;
    uint32_t layer;          /* 1 to TW_MAX_LAYERS - 1, default 1; fixed, and one floor has each */
    char name[TW_NAME_SIZE]; /* unique, or empty */
    float elevation;         /* m above the terrain, default 3; a higher layer must be higher */
    uint32_t solid;          /* default 1: it stops sight and shelters what is under it, as tree crowns do not */
} tw_floor_def;

/* A block of cells. */
typedef struct tw_cell_block {
    uint32_t struct_size;
    uint32_t layer;
    uint32_t column; /* of its cell of least x and z */
    uint32_t row;
    uint32_t columns;
    uint32_t rows;
} tw_cell_block;

/* In bulk painting, the index that leaves a cell as it is. */
enum { TW_PAINT_KEEP = 255 };

/* Fill a definition with its defaults, copy out the world's, and replace it. */
TW_API tw_result tw_ground_def_init(tw_ground_def* def, uint32_t size);
TW_API tw_result tw_ground_get_def(const tw_world* world, tw_ground_def* def, uint32_t size);
TW_API tw_result tw_ground_set_def(tw_world* world, const tw_ground_def* def);

/* A floor lasts as long as its world. */
TW_API tw_result tw_floor_def_init(tw_floor_def* def, uint32_t size);
TW_API tw_result tw_floor_create(tw_world* world, const tw_floor_def* def, tw_id* out_id);
TW_API tw_result tw_floor_get_def(const tw_world* world, tw_id floor, tw_floor_def* def, uint32_t size);
TW_API tw_result tw_floor_set_def(tw_world* world, tw_id floor, const tw_floor_def* def);

/* Paints a shape, which gives its cells fresh fuel. Material 0 erases: to the ground's material, or to an opening in
 * a floor. What lies outside the ground is ignored. */
TW_API tw_result tw_ground_paint(tw_world* world, const tw_shape* shape, tw_id material);

/* Fills a block with the whole ground of a world. */
TW_API tw_result tw_cell_block_init(const tw_world* world, tw_cell_block* block, uint32_t size);

/* Paints a block inside the ground from one byte a cell: an index into `palette` (at most 255 materials, where 0
 * erases), or TW_PAINT_KEEP. */
TW_API tw_result tw_ground_paint_cells(tw_world* world, const tw_cell_block* block, const uint8_t* indexes,
                                       uint32_t row_stride, const tw_id* palette, uint32_t palette_count);

/* Copies out one byte a cell: the material's place in tw_object_list of "material", or TW_PAINT_KEEP for open air. */
TW_API tw_result tw_ground_read_cells(const tw_world* world, const tw_cell_block* block, uint8_t* indexes,
                                      uint32_t row_stride);

/* The material at a point: 0 in open air or off the ground. */
TW_API tw_result tw_ground_get_material(const tw_world* world, double x, double z, uint32_t layer, tw_id* out_material);

/* The cell that holds a point. Off the ground the result is TW_ERROR_NO_MATCH. */
TW_API tw_result tw_cell_from_point(const tw_world* world, double x, double z, uint32_t* out_column, uint32_t* out_row);

/* The center of a cell as three doubles, on the terrain or on its floor. */
TW_API tw_result tw_cell_to_position(const tw_world* world, uint32_t column, uint32_t row, uint32_t layer,
                                     double* out_position);

#ifdef __cplusplus
}
#endif
#endif
