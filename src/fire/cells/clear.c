/* Taking away a fire's cells, rays and embers when it is put out. */
#include "fire/query/reading.h"

#include "base/params/output.h"

/* `fire` is an index, or TW__NO_FIRE for all. */
static bool belongs(uint32_t index, uint32_t fire) {
    return fire == TW__NO_FIRE || index == fire;
}

/* Marks the cells of a patch that a fire burns or heats. False if it has neither cells nor rays there. */
static bool find_share(const tw__patch* patch, uint32_t fire, uint32_t rows[TW__TILE]) {
    tw__hot_mask(patch, rows);
    TW__MASK_EACH (rows, cell) {
        tw__mask_set(rows, cell, belongs(patch->data->cells[cell].fire, fire));
    }
    bool has_rays = false;
    for (uint32_t i = 0; i < patch->ray_count; i++) {
        has_rays |= belongs(patch->rays[i].fire, fire);
    }
    return has_rays || !tw__mask_is_empty(rows);
}

static void clear_patch(tw_world* world, tw__patch* patch, uint32_t fire) {
    uint32_t rows[TW__TILE];
    find_share(patch, fire, rows);
    TW__MASK_EACH (rows, cell) {
        const tw__place place = {patch, cell};
        if (tw__phase(tw__cell_at(place)) != TW__IDLE) {
            tw__mark_cell_stale(world, place);
        }
        tw__extinguish(world, place);
    }
    for (uint32_t i = patch->ray_count; i-- > 0;) {
        if (belongs(patch->rays[i].fire, fire)) {
            patch->rays[i] = patch->rays[--patch->ray_count];
        }
    }
}

/* Lists the patches in which a fire has a share, safe to change. False means out of memory. */
static bool choose_patches(tw_world* world, uint32_t index) {
    tw__fire* fire = world->fire;
    uint32_t rows[TW__TILE];
    fire->chosen.count = 0;
    for (uint32_t i = 0; i < fire->patches.count; i++) {
        tw__patch* patch = fire->patches.items[i];
        if (find_share(patch, index, rows) &&
            !(tw__patch_own(world, patch) && (patch->ray_count == 0 || tw__patch_own_rays(world, patch, 0)) &&
              TW__PUSH(tw__memory_of(world), &fire->chosen, patch))) {
            return false;
        }
    }
    return true;
}

tw_result tw__clear_fire(tw_world* world, uint32_t index) {
    tw__fire* fire = world->fire;
    if (!choose_patches(world, index)) {
        return tw__out_of_memory(world);
    }
    for (uint32_t i = 0; i < fire->chosen.count; i++) {
        clear_patch(world, fire->chosen.items[i], index);
    }
    for (uint32_t i = fire->embers.count; i-- > 0;) {
        if (belongs(fire->embers.items[i].fire, index)) {
            fire->embers.items[i] = fire->embers.items[--fire->embers.count];
        }
    }
    tw__settle(world);
    return TW_OK;
}
