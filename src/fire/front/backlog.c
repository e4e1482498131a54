/* An ignition far beyond `max_burning` would activate tiles only for their cells to wait. Those cells are kept as
 * masks instead, each with one entry in the queue. */
#include "fire/front/front.h"

#include "space/query/water.h"

bool tw__backlog_has_room(const tw_world* world, tw__tile_address address) {
    const tw__backlog_tile* held = tw__active_find(&world->fire->backlog, address);
    return (!held || tw__mask_is_empty(held->rows)) && !tw__fire_tile_find(world, address.layer, address.x, address.z);
}

static void keep_flammable(const tw_world* world, tw__tile_address address, uint32_t rows[TW__TILE]) {
    bool is_flammable[UINT8_MAX + 1] = {false};
    for (uint32_t code = 1; code <= tw__material_count(world); code++) {
        is_flammable[code] = tw__material_of(world, (uint8_t)code)->flammable;
    }
    uint8_t codes[TW__TILE_CELLS];
    uint32_t covered[TW__TILE] = {0};
    tw__material_codes(world, address.layer, address.x, address.z, codes);
    tw__find_cover(world, address.layer, tw__cells_of_tile(address.x, address.z), covered, NULL);
    for (uint32_t z = 0; z < TW__TILE; z++) {
        uint32_t flammable = 0;
        for (uint32_t x = 0; x < TW__TILE; x++) {
            flammable |= (uint32_t)is_flammable[codes[z * TW__TILE + x]] << x;
        }
        rows[z] &= flammable & ~covered[z];
    }
}

static void keep_fresh(const tw_world* world, tw__tile_address address, uint32_t rows[TW__TILE]) {
    const tw__tile_view view = tw__view_tile(world, address.layer, address.x, address.z);
    if (!view.packed && !tw__may_have_water(world, address.layer, tw__cells_of_tile(address.x, address.z))) {
        return;
    }
    TW__MASK_EACH (rows, cell) {
        const tw__bed_cell stored = tw__view_bed_cell(&view, cell);
        tw__mask_set(rows, cell,
                     stored.fuel > 0 && !stored.is_protected && stored.dry <= tw__timestamp_now(world) &&
                         tw__cell_water_depth(world, address.layer, tw__view_x(&view, cell), tw__view_z(&view, cell)) ==
                             0);
    }
}

void tw__backlog_hold(tw_world* world, tw__tile_address address, uint32_t fire, const uint32_t rows[TW__TILE]) {
    tw__backlog_tile* held = tw__active_find(&world->fire->backlog, address);
    held = held ? held : tw__active_add(tw__memory_of(world), &world->fire->backlog, address);
    held->fire = fire;
    memcpy(held->rows, rows, sizeof held->rows);
    keep_flammable(world, address, held->rows);
    keep_fresh(world, address, held->rows);
    const uint32_t count = tw__mask_count(held->rows);
    tw__fire_record_at(world, fire)->pending += count;
    tw__grow_fire_bounds(world, fire, address.x, address.z);
    world->fire->waiting += count;
    world->fire->queue.items[world->fire->queue.count++] =
        (tw__queued_cell){tw__tile_key(address.layer, address.x, address.z), TW__TILE_CELLS};
}

void tw__backlog_release(tw_world* world, tw__backlog_tile* held, const uint32_t rows[TW__TILE]) {
    const uint32_t before = tw__mask_count(held->rows);
    for (uint32_t z = 0; z < TW__TILE; z++) {
        held->rows[z] &= ~rows[z];
    }
    const uint32_t count = before - tw__mask_count(held->rows);
    if (count > 0) {
        tw__fire_record_at(world, held->fire)->pending -= count;
        world->fire->waiting -= count;
    }
}
