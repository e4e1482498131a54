/* Reading what was painted. */
#include "base/params/output.h"
#include "space/ground/paint.h"

void tw__material_codes(const tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z,
                        uint8_t codes[TW__TILE_CELLS]) {
    const tw__space* space = world->space;
    if (!tw__tiles_contain(&space->paint[layer], tile_x, tile_z)) {
        memset(codes, 0, TW__TILE_CELLS);
        return;
    }
    const tw__paint_tile* tile = tw__tiles_read(&space->paint[layer], tile_x, tile_z);
    const uint8_t unpainted = layer == 0 ? space->ground_code : 0;
    if (tile && tile->index_mask) {
        for (uint32_t i = 0; i < TW__TILE_CELLS; i++) {
            codes[i] = tile->cells[i] ? tile->cells[i] : unpainted;
        }
    } else {
        memset(codes, tile && tile->cells[0] ? tile->cells[0] : unpainted, TW__TILE_CELLS);
    }
    const int32_t columns = tw__mini(space->columns - tile_x * TW__TILE, TW__TILE);
    const int32_t rows = tw__mini(space->rows - tile_z * TW__TILE, TW__TILE);
    for (int32_t z = 0; z < TW__TILE && (columns < TW__TILE || rows < TW__TILE); z++) {
        const int32_t kept = z < rows ? columns : 0;
        memset(codes + z * TW__TILE + kept, 0, (size_t)(TW__TILE - kept));
    }
}

bool tw__tile_may_have_walls(const tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z) {
    const tw__space* space = world->space;
    const tw__paint_tile* tile = tw__tiles_read(&space->paint[layer], tile_x, tile_z);
    uint64_t walls = layer == 0 && tw__code_blocks(world, space->ground_code);
    for (uint32_t word = 0; tile && word < TW__COUNT(tile->present); word++) {
        walls |= tile->present[word] & space->wall_codes[word];
    }
    return walls != 0;
}

bool tw__rect_may_have_walls(const tw_world* world, uint32_t layer, tw__cell_rect cells) {
    const int32_t end_x = tw__mini(cells.x1, world->space->columns);
    const int32_t end_z = tw__mini(cells.z1, world->space->rows);
    for (int32_t z = tw__maxi(cells.z0, 0) / TW__TILE; z * TW__TILE < end_z; z++) {
        for (int32_t x = tw__maxi(cells.x0, 0) / TW__TILE; x * TW__TILE < end_x; x++) {
            if (tw__tile_may_have_walls(world, layer, x, z)) {
                return true;
            }
        }
    }
    return false;
}

bool tw__wall_between(const tw_world* world, uint32_t layer, const int32_t from[2], const int32_t to[2],
                      bool counts_last) {
    const int32_t step_x = to[0] < from[0] ? -1 : 1;
    const int32_t step_z = to[1] < from[1] ? -1 : 1;
    const int64_t span_x = ((int64_t)to[0] - from[0]) * step_x;
    const int64_t span_z = ((int64_t)to[1] - from[1]) * step_z;
    int64_t lead = span_x - span_z; /* above 0 when the way next leaves the cell along x, and 0 at a corner */
    int32_t x = from[0];
    int32_t z = from[1];
    while (x != to[0] || z != to[1]) {
        if (lead == 0 && tw__is_wall(world, layer, x + step_x, z) && tw__is_wall(world, layer, x, z + step_z)) {
            return true;
        }
        const bool moves_x = lead >= 0;
        const bool moves_z = lead <= 0;
        x += moves_x ? step_x : 0;
        z += moves_z ? step_z : 0;
        lead += (moves_z ? 2 * span_x : 0) - (moves_x ? 2 * span_z : 0);
        if ((counts_last || x != to[0] || z != to[1]) && tw__is_wall(world, layer, x, z)) {
            return true;
        }
    }
    return false;
}

tw_result tw_ground_read_cells(const tw_world* world, const tw_cell_block* block, uint8_t* indexes,
                               uint32_t row_stride) {
    TW__TRY(tw__require(world, block, "block"));
    TW__TRY(tw__require(world, indexes, "indexes"));
    tw_cell_block whole;
    tw__cell_rect cells;
    TW__TRY(tw__def_accept(world, &tw__cell_block_table, block, &whole));
    TW__TRY(tw__block_cells(world, &whole, &cells));
    TW__TRY(tw__check_stride(world, &row_stride, whole.columns));
    for (int32_t z = cells.z0; z < cells.z1; z++) {
        uint8_t* row = indexes + (size_t)(z - cells.z0) * row_stride;
        for (int32_t x = cells.x0; x < cells.x1; x++) {
            row[x - cells.x0] = (uint8_t)(tw__material_code(world, whole.layer, x, z) - 1);
        }
    }
    return TW_OK;
}

tw_result tw_ground_get_material(const tw_world* world, double x, double z, uint32_t layer, tw_id* out_material) {
    const double point[2] = {x, z};
    TW__TRY(tw__require(world, out_material, "out_material"));
    TW__TRY(tw__check_point(world, point, 2, "the point"));
    TW__TRY(tw__require_layer(world, layer));
    const uint8_t code = tw__material_code(world, layer, tw__cell_of(world, 0, x), tw__cell_of(world, 1, z));
    *out_material = code ? tw__pool_id(&world->space->materials, code - 1U) : 0;
    return TW_OK;
}
