/* Marking the cells near a change, which front/repair.c then looks at again. */
#include "fire/cells/cells.h"

enum { MARGIN = 2, BAND = 8 };

typedef struct marking {
    tw_world* world;
    tw__cell_rect cells;
    uint32_t fire;
} marking;

void tw__mark_rows_dirty(tw_world* world, tw__fire_tile* tile, const uint32_t rows[TW__TILE]) {
    for (uint32_t z = 0; z < TW__TILE; z++) {
        tile->dirty[z] |= rows[z];
    }
    if (!tile->is_dirty && !tw__mask_is_empty(rows)) {
        tile->is_dirty = true;
        world->fire->dirty.items[world->fire->dirty.count++] = tile->key;
    }
}

static bool mark_rect(void* user, tw__fire_tile* tile) {
    const marking* job = user;
    uint32_t rows[TW__TILE];
    if (tw__rect_mask(job->cells, tile->x, tile->z, rows)) {
        tw__mark_rows_dirty(job->world, tile, rows);
    }
    return false;
}

void tw__mark_dirty(tw_world* world, tw__cell_rect cells) {
    marking job = {world, .cells = {cells.x0 - MARGIN, cells.z0 - MARGIN, cells.x1 + MARGIN, cells.z1 + MARGIN}};
    tw__fire_tiles_search(world, tw__layers(world), job.cells, mark_rect, &job);
}

void tw__mark_cell_dirty(tw_world* world, tw__cell_ref ref) {
    const int32_t x = tw__ref_x(ref);
    const int32_t z = tw__ref_z(ref);
    tw__mark_dirty(world, (tw__cell_rect){x, z, x + 1, z + 1});
}

/* Takes the rows in bands, to save searches. */
void tw__mark_mask_dirty(tw_world* world, const tw__fire_tile* tile, const uint32_t rows[TW__TILE]) {
    const tw__cell_rect cells = tw__cells_of_tile(tile->x, tile->z);
    for (int32_t first = 0; first < TW__TILE; first++) {
        uint32_t columns = 0;
        int32_t end = first;
        for (; end < tw__mini(first + BAND, TW__TILE) && rows[end] != 0; end++) {
            columns |= rows[end];
        }
        if (columns != 0) {
            tw__mark_dirty(world, (tw__cell_rect){cells.x0 + (int32_t)tw__lowest_bit(columns), cells.z0 + first,
                                                  cells.x0 + (int32_t)tw__highest_bit(columns) + 1, cells.z0 + end});
            first = end - 1;
        }
    }
}

void tw__mark_tile_dirty(tw_world* world, tw__fire_tile* tile) {
    mark_rect(&(marking){world, .cells = tw__all_cells(world)}, tile);
}

static bool mark_burning(void* user, tw__fire_tile* tile) {
    const marking* job = user;
    uint32_t rows[TW__TILE] = {0};
    TW__MASK_EACH (tile->data->burning, cell) {
        tw__mask_set(rows, cell, tile->data->cells[cell].fire == job->fire);
    }
    tw__mark_rows_dirty(job->world, tile, rows);
    return false;
}

void tw__mark_fire_dirty(tw_world* world, uint32_t fire) {
    marking job = {world, tw__fire_record_at(world, fire)->bounds, fire};
    tw__fire_tiles_search(world, tw__layers(world), job.cells, mark_burning, &job);
}
