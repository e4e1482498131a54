/* Taking away a fire's cells, markers and embers when it is put out. */
#include "fire/control/control.h"

#include "base/params/output.h"

/* `fire` is an index, or TW__NO_FIRE for all. */
static bool belongs(uint32_t index, uint32_t fire) {
    return fire == TW__NO_FIRE || index == fire;
}

typedef struct clearing {
    tw_world* world;
    uint32_t fire;
    tw__cell_rect cells; /* hold all that it has */
} clearing;

/* Marks the cells of a tile that a fire burns or heats. False if it has neither cells nor markers there. */
static bool find_share(const clearing* job, const tw__fire_tile* tile, uint32_t rows[TW__TILE]) {
    const uint32_t fire = job->fire;
    uint32_t inside[TW__TILE] = {0};
    tw__rect_mask(job->cells, tile->x, tile->z, inside);
    tw__hot_mask(tile, rows);
    for (uint32_t row = 0; row < TW__TILE; row++) {
        rows[row] &= inside[row];
    }
    TW__MASK_EACH (rows, cell) {
        tw__mask_set(rows, cell, belongs(tile->data->cells[cell].fire, fire));
    }
    bool has_share = !tw__mask_is_empty(rows);
    for (uint32_t i = 0; !has_share && i < tile->marker_count; i++) {
        has_share = belongs(tile->markers[i].fire, fire);
    }
    return has_share;
}

static void clear_tile(const clearing* job, tw__fire_tile* tile) {
    tw_world* world = job->world;
    const uint32_t fire = job->fire;
    uint32_t rows[TW__TILE];
    find_share(job, tile, rows);
    TW__MASK_EACH (rows, cell) {
        const tw__cell_ref ref = {tile, cell};
        tw__mask_set(rows, cell, tw__cell_phase(tw__burn_state_at(ref)) != TW__IDLE);
        tw__extinguish(world, ref);
    }
    tw__mark_mask_dirty(world, tile, rows);
    for (uint32_t i = tile->marker_count; i-- > 0;) {
        if (belongs(tile->markers[i].fire, fire)) {
            tile->markers[i] = tile->markers[--tile->marker_count];
        }
    }
}

/* Lists a tile in which the fire has a share, safe to change. True means out of memory. */
static bool choose_tile(void* user, tw__fire_tile* tile) {
    const clearing* job = user;
    tw_world* world = job->world;
    uint32_t rows[TW__TILE];
    return find_share(job, tile, rows) &&
           !(tw__fire_tile_own(world, tile) && (tile->marker_count == 0 || tw__own_markers(world, tile, 0)) &&
             TW__PUSH(tw__memory_of(world), &world->fire->chosen, tile));
}

static bool clear_backlog(void* user, void* item) {
    const clearing* job = user;
    tw__backlog_tile* held = item;
    if (belongs(held->fire, job->fire)) {
        tw__backlog_release(job->world, held, held->rows);
    }
    return false;
}

/* Its links reach one cell beyond its bounds. */
static tw__cell_rect cells_of_fire(const tw_world* world, const tw__fire_record* record) {
    return record ? (tw__cell_rect){record->bounds.x0 - 1, record->bounds.z0 - 1, record->bounds.x1 + 1,
                                    record->bounds.z1 + 1}
                  : tw__all_cells(world);
}

tw_result tw__clear_fire(tw_world* world, uint32_t index) {
    tw__fire* fire = world->fire;
    const tw__fire_record* record = tw__fire_record_at(world, index);
    const tw__cell_rect cells = cells_of_fire(world, record);
    clearing job = {world, index, cells};
    fire->chosen.count = 0;
    if (tw__fire_tiles_search(world, tw__layers(world), cells, choose_tile, &job)) {
        return tw__out_of_memory(world);
    }
    tw__active_search(&fire->backlog, tw__layers(world), tw__tiles_holding(cells), clear_backlog, &job);
    for (uint32_t i = 0; i < fire->chosen.count; i++) {
        clear_tile(&job, fire->chosen.items[i]);
    }
    for (uint32_t i = !record || record->pending > 0 ? fire->embers.count : 0; i-- > 0;) {
        if (belongs(fire->embers.items[i].fire, index)) {
            fire->embers.items[i] = fire->embers.items[--fire->embers.count];
        }
    }
    tw__repair_front(world);
    return TW_OK;
}
