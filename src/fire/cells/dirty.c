/* Marking the cells near a change, which front/repair.c then looks at again. */
#include "fire/cells/cells.h"

enum { MARGIN = 2 };

static void mark_in_tile(tw_world* world, tw__fire_tile* tile, tw__cell_rect cells) {
    uint32_t rows[TW__TILE];
    if (tw__rect_mask(cells, tile->x, tile->z, rows)) {
        for (uint32_t z = 0; z < TW__TILE; z++) {
            tile->dirty[z] |= rows[z];
        }
        tile->is_dirty = true;
        world->fire->is_dirty = true;
    }
}

void tw__mark_cell_dirty(tw_world* world, tw__cell_ref ref) {
    const int32_t x = tw__ref_x(ref);
    const int32_t z = tw__ref_z(ref);
    tw__mark_dirty(world, (tw__cell_rect){x, z, x + 1, z + 1});
}

void tw__mark_tile_dirty(tw_world* world, tw__fire_tile* tile) {
    mark_in_tile(world, tile, tw__all_cells(world));
}

void tw__mark_fire_dirty(tw_world* world, uint32_t fire) {
    for (uint32_t i = 0; i < world->fire->tiles.count; i++) {
        tw__fire_tile* tile = world->fire->tiles.items[i];
        TW__MASK_EACH (tile->data->burning, cell) {
            if (tile->data->cells[cell].fire == fire) {
                tw__mask_set(tile->dirty, cell, true);
                tile->is_dirty = true;
                world->fire->is_dirty = true;
            }
        }
    }
}

void tw__mark_dirty(tw_world* world, tw__cell_rect cells) {
    const tw__fire* fire = world->fire;
    cells = (tw__cell_rect){cells.x0 - MARGIN, cells.z0 - MARGIN, cells.x1 + MARGIN, cells.z1 + MARGIN};
    if (cells.x1 - cells.x0 > 2 * TW__TILE || cells.z1 - cells.z0 > 2 * TW__TILE) {
        for (uint32_t i = 0; i < fire->tiles.count; i++) {
            mark_in_tile(world, fire->tiles.items[i], cells);
        }
        return;
    }
    for (uint32_t layer = 0; tw__layers(world) >> layer; layer++) {
        for (int32_t z = cells.z0 >> TW__TILE_BITS; z * TW__TILE < cells.z1; z++) {
            for (int32_t x = cells.x0 >> TW__TILE_BITS; x * TW__TILE < cells.x1; x++) {
                tw__fire_tile* tile = tw__fire_tile_find(world, layer, x, z);
                if (tile) {
                    mark_in_tile(world, tile, cells);
                }
            }
        }
    }
}
