/* After the ground changes or cells are put out, the front nearby catches up: it drops the offers and rays that nothing
 * drives any more, and links again, so that it comes through a door that has just opened. */
#include "fire/front/offer.h"
#include "fire/query/reading.h"

enum { MARGIN = 2 };

static void mark_in_patch(tw_world* world, tw__patch* patch, tw__cell_rect cells) {
    uint32_t rows[TW__TILE];
    if (tw__rect_mask(cells, patch->x, patch->z, rows)) {
        for (uint32_t z = 0; z < TW__TILE; z++) {
            patch->stale[z] |= rows[z];
        }
        patch->is_stale = true;
        world->fire->is_stale = true;
    }
}

void tw__mark_cell_stale(tw_world* world, tw__place place) {
    const int32_t x = tw__place_x(place);
    const int32_t z = tw__place_z(place);
    tw__mark_stale(world, (tw__cell_rect){x, z, x + 1, z + 1});
}

void tw__mark_patch_stale(tw_world* world, tw__patch* patch) {
    mark_in_patch(world, patch, tw__all_cells(world));
}

void tw__mark_fire_stale(tw_world* world, uint32_t fire) {
    for (uint32_t i = 0; i < world->fire->patches.count; i++) {
        tw__patch* patch = world->fire->patches.items[i];
        TW__MASK_EACH (patch->data->burning, cell) {
            if (patch->data->cells[cell].fire == fire) {
                tw__mask_set(patch->stale, cell, true);
                patch->is_stale = true;
                world->fire->is_stale = true;
            }
        }
    }
}

void tw__mark_stale(tw_world* world, tw__cell_rect cells) {
    const tw__fire* fire = world->fire;
    cells = (tw__cell_rect){cells.x0 - MARGIN, cells.z0 - MARGIN, cells.x1 + MARGIN, cells.z1 + MARGIN};
    if (cells.x1 - cells.x0 > 2 * TW__TILE || cells.z1 - cells.z0 > 2 * TW__TILE) {
        for (uint32_t i = 0; i < fire->patches.count; i++) {
            mark_in_patch(world, fire->patches.items[i], cells);
        }
        return;
    }
    for (uint32_t layer = 0; tw__layers(world) >> layer; layer++) {
        for (int32_t z = cells.z0 >> TW__TILE_BITS; z * TW__TILE < cells.z1; z++) {
            for (int32_t x = cells.x0 >> TW__TILE_BITS; x * TW__TILE < cells.x1; x++) {
                tw__patch* patch = tw__patch_find(world, layer, x, z);
                if (patch) {
                    mark_in_patch(world, patch, cells);
                }
            }
        }
    }
}

/* Whether a fire burns in the 3 x 3 cells around a place, on some layer. */
static bool burns_around(const tw_world* world, tw__place place, uint32_t layer, uint32_t fire) {
    for (int32_t i = 0; i < 9; i++) {
        const int32_t x = tw__place_x(place) + i % 3 - 1;
        const int32_t z = tw__place_z(place) + i / 3 - 1;
        const tw__patch* patch = tw__patch_find(world, layer, x >> TW__TILE_BITS, z >> TW__TILE_BITS);
        const tw__cell* cell = patch ? &patch->data->cells[tw__cell_in_tile(x, z)] : NULL;
        if (cell && tw__phase(cell) == TW__BURNING && cell->fire == fire) {
            return true;
        }
    }
    return false;
}

static bool is_driven(const tw_world* world, tw__place place) {
    const tw__cell* cell = tw__cell_at(place);
    for (uint32_t layer = 0; tw__layers(world) >> layer; layer++) {
        const bool may_drive = (cell->heading == TW__HEADING_VERTICAL) != (layer == place.patch->layer);
        if (may_drive && burns_around(world, place, layer, cell->fire)) {
            return true;
        }
    }
    return false;
}

static void survey_again(tw_world* world, tw__patch* patch) {
    TW__MASK_EACH (patch->stale, cell) {
        const tw__place place = {patch, cell};
        patch->data->sites[cell].flags = 0;
        if (tw__phase(tw__cell_at(place)) != TW__IDLE && tw__site_at(world, place)->pace == 0) {
            tw__extinguish(world, place);
        }
    }
}

static void drop_undriven(tw_world* world, tw__patch* patch) {
    TW__MASK_EACH (patch->stale, cell) {
        const tw__place place = {patch, cell};
        if (tw__phase(tw__cell_at(place)) == TW__OFFERED && !is_driven(world, place)) {
            tw__extinguish(world, place);
        }
    }
    if (patch->ray_count == 0 || !tw__patch_own_rays(world, patch, patch->ray_count)) {
        return;
    }
    for (uint32_t i = patch->ray_count; i-- > 0;) {
        const tw__ray* ray = &patch->rays[i];
        const tw__place place = {patch, ray->cell};
        if (tw__mask_has(patch->stale, ray->cell) &&
            (tw__site_at(world, place)->pace == 0 || !burns_around(world, place, patch->layer, ray->fire))) {
            patch->rays[i] = patch->rays[--patch->ray_count];
        }
    }
}

static void link_again(tw_world* world, tw__patch* patch) {
    uint32_t sources[TW__TILE];
    for (uint32_t row = 0; row < TW__TILE; row++) {
        sources[row] = patch->stale[row] & patch->data->burning[row];
        patch->stale[row] = 0;
    }
    patch->is_stale = false;
    TW__MASK_EACH (sources, cell) {
        const tw__place place = {patch, cell};
        if (!tw__blaze_at(world, tw__cell_at(place)->fire)->is_stopped) {
            tw__spread(world, place, tw__now(world), false);
        }
    }
}

/* Each pass looks across the edges of patches at what the one before has left. */
void tw__settle(tw_world* world) {
    static void (*const passes[])(tw_world*, tw__patch*) = {survey_again, drop_undriven, link_again};
    tw__fire* fire = world->fire;
    if (!fire->is_stale) {
        return;
    }
    for (uint32_t i = 0; i < fire->patches.count; i++) {
        if (fire->patches.items[i]->is_stale && !tw__patch_own(world, fire->patches.items[i])) {
            return;
        }
    }
    fire->is_stale = false;
    for (uint32_t pass = 0; pass < TW__COUNT(passes); pass++) {
        for (uint32_t i = 0; i < fire->patches.count; i++) {
            if (fire->patches.items[i]->is_stale) {
                passes[pass](world, fire->patches.items[i]);
            }
        }
    }
}
