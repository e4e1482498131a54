/* Heat from outside the front, which adds up, lights a cell at its threshold, and otherwise leaks away. */
#include "fire/front/front.h"

#include "space/ground/paint.h"

void tw__set_heat(tw__cell_ref ref, float heat) {
    ref.tile->data->heat[ref.cell] = heat;
    tw__mask_set(ref.tile->data->warm, ref.cell, heat > 0);
    ref.tile->is_warm |= heat > 0;
}

void tw__heat_cell(tw_world* world, tw__cell_ref ref, uint32_t fire, float heat) {
    tw__burn_state* cell = tw__burn_state_at(ref);
    const tw_material_def* material = tw__material_of(world, tw__properties_at(world, ref)->code);
    if (tw__cell_phase(cell) >= TW__WAITING || tw__is_wet(world, ref)) {
        return;
    }
    const float held = tw__minf(ref.tile->data->heat[ref.cell] + heat, TW_MAX_HEAT);
    tw__set_heat(ref, held);
    if (tw__cell_phase(cell) == TW__IDLE) {
        cell->fire = (uint16_t)fire;
        cell->flags = TW__HEATED;
        tw__grow_fire_bounds(world, fire, ref.tile->x, ref.tile->z);
    }
    tw__fire_keep(world, tw__fire_id(world, fire), 0);
    const float from_front = tw__cell_phase(cell) == TW__PREHEATING ? tw__cell_progress(world, cell) : 0;
    if (tw__is_fresh(world, ref) && held >= material->ignition_heat * (1 - from_front) &&
        tw__would_catch(world, ref, fire, tw__fire_now(world), false)) {
        tw__enqueue_cell(world, ref, fire);
    }
}

void tw__fire_cool(tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    tw__fire_tile* tile = tw__fire_tile_find(world, layer, x >> TW__TILE_BITS, z >> TW__TILE_BITS);
    const uint32_t cell = tw__cell_in_tile(x, z);
    if (tile && tile->is_warm && tw__mask_has(tile->data->warm, cell) && tw__fire_tile_own(world, tile)) {
        tw__set_heat((tw__cell_ref){tile, cell}, 0);
    }
}

void tw__cool_surroundings(tw_world* world, tw__cell_ref ref) {
    const bool is_inside = ref.cell % TW__TILE - 1 < TW__TILE - 2 && ref.cell / TW__TILE - 1 < TW__TILE - 2;
    if (is_inside && !ref.tile->is_warm) {
        return;
    }
    for (int32_t i = 0; i < 9; i++) {
        tw__fire_cool(world, ref.tile->layer, tw__ref_x(ref) + i % 3 - 1, tw__ref_z(ref) + i / 3 - 1);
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

void tw__cool_tile(tw_world* world, tw__fire_tile* tile) {
    const float loss = world->fire->settings.cooling_rate * world->step_seconds;
    tw__fire_tile_data* data = tile->data;
    for (uint32_t row = 0; row < TW__TILE; row++) {
        if (data->warm[row] != 0 && cool_row(&data->heat[row * TW__TILE], loss)) {
            for (uint32_t left = data->warm[row]; left; left &= left - 1) {
                const uint32_t cell = row * TW__TILE + tw__lowest_bit(left);
                tw__mask_set(data->warm, cell, data->heat[cell] > 0);
            }
        }
    }
    tile->is_warm = !tw__mask_is_empty(data->warm);
}

static void keep_heaters_of(tw_world* world, const tw__fire_tile_data* data) {
    uint32_t kept = TW__NO_FIRE;
    TW__MASK_EACH (data->warm, cell) {
        if ((data->cells[cell].flags & TW__HEATED) && data->cells[cell].fire != kept) {
            kept = data->cells[cell].fire;
            tw__fire_keep(world, tw__fire_id(world, kept), 0);
        }
    }
}

void tw__keep_heating_fires(tw_world* world) {
    for (uint32_t i = 0; i < tw__fire_tile_count(world->fire); i++) {
        if (tw__fire_tile_at(world->fire, i)->is_warm) {
            keep_heaters_of(world, tw__fire_tile_at(world->fire, i)->data);
        }
    }
}

static tw__cell_ref reach(tw_world* world, tw_id fire, uint32_t layer, int32_t x, int32_t z) {
    const bool is_possible = tw__pool_has(&world->fire->records, fire) && (tw__layers(world) >> layer & 1);
    return is_possible ? tw__activate_cell(world, layer, x, z) : (tw__cell_ref){0};
}

void tw__fire_top_up(tw_world* world, tw_id fire, uint32_t layer, int32_t x, int32_t z, float level, float most) {
    const tw__cell_ref ref = level > 0 && most > 0 ? reach(world, fire, layer, x, z) : (tw__cell_ref){0};
    if (ref.tile && tw__cell_phase(tw__burn_state_at(ref)) < TW__WAITING && ref.tile->data->heat[ref.cell] < level) {
        tw__heat_cell(world, ref, tw__id_index(fire), tw__minf(level - ref.tile->data->heat[ref.cell], most));
        tw__drain_queue(world);
    }
}

void tw__light_cell(tw_world* world, tw__cell_ref ref, uint32_t fire) {
    if (tw__is_fresh(world, ref) && !tw__is_wet(world, ref) &&
        tw__would_catch(world, ref, fire, tw__fire_now(world), false)) {
        tw__enqueue_cell(world, ref, fire);
    }
}

void tw__call_lit_hooks(tw_world* world, const tw__splash* splash, tw_id fire, float heat) {
    for (uint32_t i = 0; i < world->system_count; i++) {
        if (world->systems[i]->splash_lit) {
            world->systems[i]->splash_lit(world, splash, fire, heat);
        }
    }
}

void tw__fire_light(tw_world* world, tw_id fire, uint32_t layer, int32_t x, int32_t z) {
    const tw__cell_ref ref = reach(world, fire, layer, x, z);
    if (ref.tile) {
        tw__light_cell(world, ref, tw__id_index(fire));
        tw__drain_queue(world);
    }
}
