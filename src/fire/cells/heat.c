/* Heat from outside the front, which adds up, lights a cell at its threshold, and otherwise leaks away. */
#include "fire/cells/site.h"
#include "fire/query/reading.h"

#include "space/ground/paint.h"

void tw__set_heat(tw__place place, float heat) {
    place.patch->data->heat[place.cell] = heat;
    tw__mask_set(place.patch->data->warm, place.cell, heat > 0);
    place.patch->is_warm |= heat > 0;
}

void tw__heat_cell(tw_world* world, tw__place place, uint32_t fire, float heat) {
    tw__cell* cell = tw__cell_at(place);
    const tw_material_def* material = tw__material_of(world, tw__site_at(world, place)->code);
    if (tw__phase(cell) >= TW__WAITING || tw__is_wet(world, place)) {
        return;
    }
    const float held = tw__minf(place.patch->data->heat[place.cell] + heat, TW_MAX_HEAT);
    tw__set_heat(place, held);
    if (tw__phase(cell) == TW__IDLE) {
        cell->fire = (uint16_t)fire;
        cell->flags = TW__HEATED;
    }
    tw__fire_keep(world, tw__blaze_id(world, fire), 0);
    const float from_front = tw__phase(cell) == TW__OFFERED ? tw__progress(world, cell) : 0;
    if (tw__is_fresh(world, place) && held >= material->ignition_heat * (1 - from_front) &&
        tw__would_catch(world, place, fire, tw__now(world), false)) {
        tw__enqueue(world, place, fire);
    }
}

void tw__fire_cool(tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    tw__patch* patch = tw__patch_find(world, layer, x >> TW__TILE_BITS, z >> TW__TILE_BITS);
    const uint32_t cell = tw__cell_in_tile(x, z);
    if (patch && patch->is_warm && tw__mask_has(patch->data->warm, cell) && tw__patch_own(world, patch)) {
        tw__set_heat((tw__place){patch, cell}, 0);
    }
}

void tw__cool_surroundings(tw_world* world, tw__place place) {
    const bool is_inside = place.cell % TW__TILE - 1 < TW__TILE - 2 && place.cell / TW__TILE - 1 < TW__TILE - 2;
    if (is_inside && !place.patch->is_warm) {
        return;
    }
    for (int32_t i = 0; i < 9; i++) {
        tw__fire_cool(world, place.patch->layer, tw__place_x(place) + i % 3 - 1, tw__place_z(place) + i / 3 - 1);
    }
}

/* Returns whether a cell has lost the last of its heat. Without a branch, the whole row cools at once. */
static bool cool_row(float heat[TW__TILE], float loss) {
    uint32_t has_cooled = 0;
    for (uint32_t x = 0; x < TW__TILE; x++) {
        const float left = heat[x] - loss;
        has_cooled |= (uint32_t)(heat[x] > 0) & (uint32_t)(left <= 0);
        heat[x] = left > 0 ? left : 0;
    }
    return has_cooled != 0;
}

void tw__cool_patch(tw_world* world, tw__patch* patch) {
    const float loss = world->fire->settings.cooling_rate * world->step_seconds;
    tw__patch_data* data = patch->data;
    for (uint32_t row = 0; row < TW__TILE; row++) {
        if (data->warm[row] != 0 && cool_row(&data->heat[row * TW__TILE], loss)) {
            for (uint32_t left = data->warm[row]; left; left &= left - 1) {
                const uint32_t cell = row * TW__TILE + tw__lowest_bit(left);
                tw__mask_set(data->warm, cell, data->heat[cell] > 0);
            }
        }
    }
    patch->is_warm = !tw__mask_is_empty(data->warm);
}

static void keep_heaters_of(tw_world* world, const tw__patch_data* data) {
    uint32_t kept = TW__NO_FIRE;
    TW__MASK_EACH (data->warm, cell) {
        if ((data->cells[cell].flags & TW__HEATED) && data->cells[cell].fire != kept) {
            kept = data->cells[cell].fire;
            tw__fire_keep(world, tw__blaze_id(world, kept), 0);
        }
    }
}

void tw__keep_heating_fires(tw_world* world) {
    for (uint32_t i = 0; i < world->fire->patches.count; i++) {
        if (world->fire->patches.items[i]->is_warm) {
            keep_heaters_of(world, world->fire->patches.items[i]->data);
        }
    }
}

static tw__place reach(tw_world* world, tw_id fire, uint32_t layer, int32_t x, int32_t z) {
    const bool is_possible = tw__pool_has(&world->fire->blazes, fire) && (tw__layers(world) >> layer & 1);
    return is_possible ? tw__place_wake(world, layer, x, z) : (tw__place){0};
}

void tw__fire_top_up(tw_world* world, tw_id fire, uint32_t layer, int32_t x, int32_t z, float level, float most) {
    const tw__place place = level > 0 && most > 0 ? reach(world, fire, layer, x, z) : (tw__place){0};
    if (place.patch && place.patch->data->heat[place.cell] < level) {
        tw__heat_cell(world, place, tw__id_index(fire), tw__minf(level - place.patch->data->heat[place.cell], most));
        tw__drain_queue(world);
    }
}

void tw__light_cell(tw_world* world, tw__place place, uint32_t fire) {
    if (tw__is_fresh(world, place) && !tw__is_wet(world, place) &&
        tw__would_catch(world, place, fire, tw__now(world), false)) {
        tw__enqueue(world, place, fire);
    }
}

void tw__fire_light(tw_world* world, tw_id fire, uint32_t layer, int32_t x, int32_t z) {
    const tw__place place = reach(world, fire, layer, x, z);
    if (place.patch) {
        tw__light_cell(world, place, tw__id_index(fire));
        tw__drain_queue(world);
    }
}
