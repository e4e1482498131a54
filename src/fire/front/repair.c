/* After the ground changes or cells are put out, the front nearby catches up: it drops the candidates and markers that
 * nothing drives any more, and links again, so that it comes through a door that has just opened. */
#include "fire/front/candidate.h"

#include "base/math/sort.h"
#include "space/query/water.h"

/* Whether a fire burns in the 3 x 3 cells around a place, on some layer. */
static bool burns_around(const tw_world* world, tw__cell_ref ref, uint32_t layer, uint32_t fire) {
    for (int32_t i = 0; i < 9; i++) {
        const int32_t x = tw__ref_x(ref) + i % 3 - 1;
        const int32_t z = tw__ref_z(ref) + i / 3 - 1;
        const tw__fire_tile* tile = tw__fire_tile_find(world, layer, x >> TW__TILE_BITS, z >> TW__TILE_BITS);
        const tw__burn_state* cell = tile ? &tile->data->cells[tw__cell_in_tile(x, z)] : NULL;
        if (cell && tw__cell_phase(cell) == TW__BURNING && cell->fire == fire) {
            return true;
        }
    }
    return false;
}

static bool is_driven(const tw_world* world, tw__cell_ref ref) {
    const tw__burn_state* cell = tw__burn_state_at(ref);
    for (uint32_t layer = 0; tw__layers(world) >> layer; layer++) {
        const bool may_drive = (cell->heading == TW__HEADING_VERTICAL) != (layer == ref.tile->layer);
        if (may_drive && burns_around(world, ref, layer, cell->fire)) {
            return true;
        }
    }
    return false;
}

static void recompute_properties(tw_world* world, tw__fire_tile* tile) {
    TW__MASK_EACH (tile->dirty, cell) {
        const tw__cell_ref ref = {tile, cell};
        tile->data->properties[cell].flags = 0;
        if (tw__cell_phase(tw__burn_state_at(ref)) != TW__IDLE && tw__properties_at(world, ref)->ticks_per_cell == 0) {
            tw__extinguish(world, ref);
        }
        if (tw__mask_has(tile->data->warm, cell) &&
            tw__cell_water_depth(world, tile->layer, tw__ref_x(ref), tw__ref_z(ref)) > 0) {
            tw__set_heat(ref, 0);
        }
    }
}

static void drop_undriven(tw_world* world, tw__fire_tile* tile) {
    TW__MASK_EACH (tile->dirty, cell) {
        const tw__cell_ref ref = {tile, cell};
        if (tw__cell_phase(tw__burn_state_at(ref)) == TW__PREHEATING && !is_driven(world, ref)) {
            tw__extinguish(world, ref);
        }
    }
    if (tile->marker_count == 0 || !tw__own_markers(world, tile, tile->marker_count)) {
        return;
    }
    for (uint32_t i = tile->marker_count; i-- > 0;) {
        const tw__front_marker* marker = &tile->markers[i];
        const tw__cell_ref ref = {tile, marker->cell};
        if (tw__mask_has(tile->dirty, marker->cell) && (tw__properties_at(world, ref)->ticks_per_cell == 0 ||
                                                        !burns_around(world, ref, tile->layer, marker->fire))) {
            tile->markers[i] = tile->markers[--tile->marker_count];
        }
    }
}

static void link_again(tw_world* world, tw__fire_tile* tile) {
    uint32_t sources[TW__TILE];
    for (uint32_t row = 0; row < TW__TILE; row++) {
        sources[row] = tile->dirty[row] & tile->data->burning[row];
        tile->dirty[row] = 0;
    }
    tile->is_dirty = false;
    TW__MASK_EACH (sources, cell) {
        const tw__cell_ref ref = {tile, cell};
        if (!tw__fire_record_at(world, tw__burn_state_at(ref)->fire)->is_stopped) {
            tw__spread(world, ref, tw__fire_now(world), false);
        }
    }
}

static tw__fire_tile* dirty_tile(const tw_world* world, uint32_t index) {
    const tw__tile_address address = tw__tile_of_key((uint32_t)world->fire->dirty.items[index]);
    return tw__fire_tile_find(world, address.layer, address.x, address.z);
}

/* Each pass looks across the edges of tiles at what the one before has left. The list is sorted, since a load does not
 * keep its order. */
void tw__repair_front(tw_world* world) {
    static void (*const passes[])(tw_world*, tw__fire_tile*) = {recompute_properties, drop_undriven, link_again};
    tw__fire* fire = world->fire;
    const uint32_t count = fire->dirty.count;
    if (count == 0) {
        return;
    }
    tw__sort_keys(fire->dirty.items, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!tw__fire_tile_own(world, dirty_tile(world, i))) {
            return;
        }
    }
    for (uint32_t pass = 0; pass < TW__COUNT(passes); pass++) {
        for (uint32_t i = 0; i < count; i++) {
            passes[pass](world, dirty_tile(world, i));
        }
    }
    fire->dirty.count -= count;
    memmove(fire->dirty.items, fire->dirty.items + count, fire->dirty.count * sizeof *fire->dirty.items);
}
