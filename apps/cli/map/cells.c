#include "map/cells.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint32_t cell_within(double cell, uint32_t count) {
    return (uint32_t)fmin(fmax(cell, 0), count);
}

tw_cell_block map_visible_cells(const tw_world* world, const map_window* window) {
    tw_cell_block block = {.struct_size = sizeof block};
    tw_world_def def;
    tw_world_get_def(world, &def, sizeof def);
    if (map_list_floors(world).count == 0 || tw_cell_block_init(world, &block, sizeof block) != TW_OK) {
        return block;
    }
    const double left = (window->corner[0] - def.origin[0]) / def.cell_size;
    const double top = (window->corner[1] - def.origin[1]) / def.cell_size;
    const double scale = window->pixel / def.cell_size;
    block.column = cell_within(floor(left), block.columns);
    block.row = cell_within(floor(top), block.rows);
    block.columns = cell_within(ceil(left + window->width * scale), block.columns) - block.column;
    block.rows = cell_within(ceil(top + window->height * scale), block.rows) - block.row;
    return block;
}

static void read_definitions(map_cells* cells, const tw_world* world) {
    tw_world_get_def(world, &cells->world, sizeof cells->world);
    tw_ground_get_def(world, &cells->ground, sizeof cells->ground);
    tw_terrain_get_info(world, &cells->terrain, sizeof cells->terrain);
    cells->floors = map_list_floors(world);
    tw_id ids[TW_MAX_MATERIALS];
    uint32_t count = 0;
    tw_object_list(world, "material", 0, TW_MAX_MATERIALS, ids, &count);
    for (uint32_t index = 0; index < count; index++) {
        tw_material_get_def(world, ids[index], &cells->materials[index], sizeof(tw_material_def));
    }
}

static void read_floor(map_cells* cells, const tw_world* world, uint32_t floor, uint8_t* whole_row) {
    uint8_t* kept = cells->indexes + (size_t)floor * cells->rows * cells->columns;
    tw_cell_block block = cells->block;
    block.layer = cells->floors.floors[floor].layer;
    if (cells->stride == 1) {
        tw_ground_read_cells(world, &block, kept, 0);
        return;
    }
    block.rows = 1;
    for (uint32_t row = 0; row < cells->rows; row++) {
        block.row = cells->block.row + row * cells->stride;
        tw_ground_read_cells(world, &block, whole_row, 0);
        for (uint32_t column = 0; column < cells->columns; column++) {
            *kept++ = whole_row[(size_t)column * cells->stride];
        }
    }
}

static size_t index_count(const map_cells* cells) {
    return (size_t)cells->floors.count * cells->rows * cells->columns;
}

bool map_cells_read(map_cells* cells, const tw_world* world, const map_window* window) {
    map_cells_free(cells);
    read_definitions(cells, world);
    cells->block = map_visible_cells(world, window);
    cells->stride = (uint32_t)fmin(fmax(window->pixel / cells->world.cell_size, 1), 1e6);
    cells->columns = (cells->block.columns + cells->stride - 1) / cells->stride;
    cells->rows = (cells->block.rows + cells->stride - 1) / cells->stride;
    cells->indexes = calloc(index_count(cells) + 1, 1);
    uint8_t* whole_row = calloc((size_t)cells->block.columns + 1, 1);
    const bool has_memory = cells->indexes && whole_row;
    for (uint32_t floor = 0; has_memory && index_count(cells) > 0 && floor < cells->floors.count; floor++) {
        read_floor(cells, world, floor, whole_row);
    }
    free(whole_row);
    return has_memory;
}

void map_cells_free(map_cells* cells) {
    free(cells->indexes);
    memset(cells, 0, sizeof *cells);
}

int map_cells_find(const map_cells* cells, int axis, double coordinate) {
    const double first = axis == 0 ? cells->block.column : cells->block.row;
    const double count = axis == 0 ? cells->block.columns : cells->block.rows;
    const double cell = (coordinate - cells->world.origin[axis]) / cells->world.cell_size - first;
    return cell >= 0 && cell < count ? (int)(cell / cells->stride) : -1;
}
