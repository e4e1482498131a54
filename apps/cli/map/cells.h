/* The materials under a map, thinned out where a pixel covers many cells. */
#ifndef TW_CLI_MAP_CELLS_H
#define TW_CLI_MAP_CELLS_H

#include "map/layers.h"

#include <stddef.h>

/* All zeros is an empty one. */
typedef struct map_cells {
    tw_world_def world;
    tw_ground_def ground;
    tw_terrain_info terrain;
    map_floors floors;
    tw_material_def materials[TW_PAINT_KEEP + 1];
    tw_cell_block block; /* the cells in the picture */
    uint32_t stride;     /* one of so many is kept, along each side */
    uint32_t columns;    /* of those that are kept */
    uint32_t rows;
    uint8_t* indexes; /* floor by floor; TW_PAINT_KEEP in open air */
} map_cells;

/* The cells of the ground that a window shows. It may have none. */
tw_cell_block map_visible_cells(const tw_world* world, const map_window* window);

/* Replaces what `cells` held. */
bool map_cells_read(map_cells* cells, const tw_world* world, const map_window* window);
void map_cells_free(map_cells* cells);

/* The kept column (axis 0) or row (axis 1) at a coordinate, or -1 off the ground. */
int map_cells_find(const map_cells* cells, int axis, double coordinate);

/* Null in open air or off the ground. */
static inline const tw_material_def* map_material_at(const map_cells* cells, uint32_t floor, int column, int row) {
    if (column < 0 || row < 0) {
        return NULL;
    }
    const uint8_t index = cells->indexes[((size_t)floor * cells->rows + (size_t)row) * cells->columns + (size_t)column];
    return index == TW_PAINT_KEEP ? NULL : &cells->materials[index];
}

#endif
