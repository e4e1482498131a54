/* Cells, blocks of cells and points, as callers give them. */
#include "base/params/output.h"
#include "space/ground/terrain.h"
#include "space/state.h"

#define SIDE .maximum = TW__MAX_CELLS_A_SIDE

static const tw__row rows[] = {
    {TW__ROW("layer", UINT32, tw_cell_block, layer, "0 for the ground, or a floor's layer."),
     .maximum = TW_MAX_LAYERS - 1},
    {TW__ROW("column", UINT32, tw_cell_block, column, "Its first cell along x."), SIDE},
    {TW__ROW("row", UINT32, tw_cell_block, row, "Its first cell along z."), SIDE},
    {TW__ROW("columns", UINT32, tw_cell_block, columns, "Its cells along x."), .minimum = 1, SIDE, .initial = {1}},
    {TW__ROW("rows", UINT32, tw_cell_block, rows, "Its cells along z."), .minimum = 1, SIDE, .initial = {1}},
};

static tw_result check(const tw_world* world, const void* def) {
    const tw_cell_block* block = def;
    TW__TRY(tw__require_ground(world));
    if (block->column + (uint64_t)block->columns > (uint64_t)world->columns ||
        block->row + (uint64_t)block->rows > (uint64_t)world->rows) {
        return tw__fail(world, TW_ERROR_ARGUMENT,
                        "the block of %u x %u cells at column %u, row %u must lie inside the ground's %d x %d",
                        block->columns, block->rows, block->column, block->row, world->columns, world->rows);
    }
    return TW_OK;
}

const tw__table tw__cell_block_table = {TW__TABLE("cell_block", tw_cell_block, rows, "A block of cells."),
                                        .check = check};

tw_result tw__block_cells(const tw_world* world, const tw_cell_block* block, tw__cell_rect* out_cells) {
    TW__TRY(check(world, block));
    TW__TRY(tw__require_layer(world, block->layer));
    *out_cells = (tw__cell_rect){(int32_t)block->column, (int32_t)block->row, (int32_t)(block->column + block->columns),
                                 (int32_t)(block->row + block->rows)};
    return TW_OK;
}

tw_result tw_cell_block_init(const tw_world* world, tw_cell_block* block, uint32_t size) {
    TW__TRY(tw__require(world, block, "block"));
    TW__TRY(tw__require_ground(world));
    const tw_cell_block whole = {.columns = (uint32_t)world->columns, .rows = (uint32_t)world->rows};
    return tw__def_give(world, &tw__cell_block_table, &whole, block, size);
}

tw_result tw__require_ground(const tw_world* world) {
    if (!tw__has_ground(world)) {
        return tw__fail(world, TW_ERROR_STATE, "the world has no ground: give its terrain a size");
    }
    return TW_OK;
}

tw_result tw__require_layer(const tw_world* world, uint32_t layer) {
    if (layer >= TW_MAX_LAYERS || !(world->space->layers >> layer & 1)) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "layer %u has no floor; it must be 0 or the layer of a floor", layer);
    }
    return TW_OK;
}

void tw__cell_tiles_init(const tw_world* world, tw__tiles* tiles) {
    tw__tiles_init(tiles, (world->columns + TW__TILE - 1) / TW__TILE, (world->rows + TW__TILE - 1) / TW__TILE);
}

void tw__point_at(const double* origin, const float* points, uint32_t axes, uint32_t stride, uint32_t index,
                  double* out_point) {
    for (uint32_t axis = 0; axis < axes; axis++) {
        float offset = 0;
        memcpy(&offset, (const uint8_t*)points + (size_t)index * stride + axis * sizeof offset, sizeof offset);
        out_point[axis] = (origin ? origin[axis] : 0) + (double)offset;
    }
}

tw_result tw__check_points(const tw_world* world, const double* origin, const float* points, uint32_t axes,
                           uint32_t* stride, uint32_t count) {
    TW__TRY(tw__check_point(world, tw__origin_or_zero(origin), axes, "origin"));
    TW__TRY(count > 0 ? tw__require(world, points, "points") : TW_OK);
    TW__TRY(tw__check_stride(world, stride, axes * (uint32_t)sizeof(float)));
    for (uint32_t i = 0; i < count; i++) {
        double point[3];
        tw__point_at(origin, points, axes, *stride, i, point);
        TW__TRY(tw__check_point(world, point, axes, "a point"));
    }
    return TW_OK;
}

tw_result tw_cell_from_point(const tw_world* world, double x, double z, uint32_t* out_column, uint32_t* out_row) {
    const double point[2] = {x, z};
    TW__TRY(tw__require(world, out_column, "out_column"));
    TW__TRY(tw__require(world, out_row, "out_row"));
    TW__TRY(tw__check_point(world, point, 2, "the point"));
    const int32_t column = tw__cell_of(world, 0, x);
    const int32_t row = tw__cell_of(world, 1, z);
    if (!tw__cell_exists(world, column, row)) {
        return TW_ERROR_NO_MATCH;
    }
    *out_column = (uint32_t)column;
    *out_row = (uint32_t)row;
    return TW_OK;
}

tw_result tw_cell_to_position(const tw_world* world, uint32_t column, uint32_t row, uint32_t layer,
                              double* out_position) {
    TW__TRY(tw__require(world, out_position, "out_position"));
    const tw_cell_block block = {.layer = layer, .column = column, .row = row, .columns = 1, .rows = 1};
    tw__cell_rect cells;
    TW__TRY(tw__block_cells(world, &block, &cells));
    out_position[0] = tw__cell_center(world, 0, cells.x0);
    out_position[2] = tw__cell_center(world, 1, cells.z0);
    out_position[1] = (double)tw__surface_at(world, layer, out_position[0], out_position[2]);
    return TW_OK;
}
