/* What each patch does a few times a second, in a step of its own so that none carries a spike. */
#include "fire/cells/site.h"
#include "fire/query/reading.h"

#include "field/gas/gas.h"
#include "field/hazard/hazard.h"
#include "space/ground/paint.h"
#include "space/ground/wind.h"

enum {
    ROUNDS_A_SECOND = 4,
    ROUNDS_A_WIND_SAMPLE = 2,
    ROUNDS_A_REGROWTH = 4,
    QUIET_ROUNDS = 8,  /* before it rests, so that it is not packed and woken over and over */
    RAIN_WET_TIME = 10 /* s that a cell is wet after rain has put it out */
};

void tw__mark_hazard(tw_world* world, const tw__patch* patch) {
    if (!world->fire->is_forecast) {
        tw__hazard_mark_cells(world, patch->layer, patch->x, patch->z, patch->data->burning);
    }
}

static void give_smoke(tw_world* world, const tw__patch* patch, float seconds) {
    tw__fire* fire = world->fire;
    fire->depths = fire->depths ? fire->depths : tw__allocate(tw__memory_of(world), TW__TILE_CELLS * sizeof(float));
    if (!fire->depths) {
        tw__defer_work(world);
        return;
    }
    const tw__patch_data* data = patch->data;
    uint32_t smoking[TW__TILE] = {0};
    TW__MASK_EACH (data->burning, cell) {
        const tw_material_def* material = tw__material_of(world, data->sites[cell].code);
        if (material && material->smoke > 0) {
            fire->depths[cell] = material->smoke * seconds * tw__flame_of(tw__fuel_left(world, data, cell));
            tw__mask_set(smoking, cell, true);
        }
    }
    if (!tw__mask_is_empty(smoking)) {
        tw__smoke_add_cells(world, patch->layer, patch->x, patch->z, smoking, fire->depths);
    }
}

static void rain_on(tw_world* world, tw__patch* patch) {
    TW__MASK_EACH (patch->data->burning, cell) {
        const tw__place place = {patch, cell};
        if (tw__is_rained_out(world, place)) {
            patch->data->sheet.dry[cell] = tw__this_moment(world) + RAIN_WET_TIME * TW__MOMENT_RATE;
            tw__extinguish(world, place);
            tw__mark_cell_stale(world, place);
        }
    }
}

static bool weather_may_change(const tw_world* world, const tw__patch* patch) {
    const float* slowness = patch->weather.slowness;
    return !tw__wind_is_constant(world) || world->fire->soak > 0 || slowness[0] != slowness[1];
}

static void tend(tw_world* world, tw__patch* patch, uint64_t round, float seconds) {
    if (round % ROUNDS_A_WIND_SAMPLE == 0) {
        patch->wants_weather |= weather_may_change(world, patch);
    }
    if (round % ROUNDS_A_REGROWTH == 0 && tw__anything_regrows(world)) {
        tw__regrow_patch(world, patch);
    }
    if (patch->burning > 0 && world->fire->soak >= 0.5 && tw__patch_own(world, patch)) {
        rain_on(world, patch);
    }
    if (patch->burning > 0) {
        tw__mark_hazard(world, patch);
    }
    if (patch->burning > 0 && patch->is_smoky && !world->fire->is_forecast) {
        give_smoke(world, patch, seconds);
    }
    if (patch->ray_count == 0) {
        tw__shared_release(tw__memory_of(world), patch->rays);
        patch->rays = NULL;
    }
    patch->quiet_rounds = tw__patch_is_hot(patch) ? 0 : patch->quiet_rounds + 1;
}

/* Resting moves the last patch into the gap, where it has just missed its turn. */
static void rest(tw_world* world, uint32_t index) {
    tw__fire* fire = world->fire;
    if (tw__patch_rest(world, index) && index < fire->patches.count && fire->patches.items[index]->burning > 0) {
        tw__mark_hazard(world, fire->patches.items[index]);
    }
}

void tw__tend_patches(tw_world* world) {
    tw__fire* fire = world->fire;
    const uint32_t period = tw__maxu(world->def.step_rate / ROUNDS_A_SECOND, 1);
    for (uint32_t i = 0; i < fire->patches.count; i++) {
        tw__patch* patch = fire->patches.items[i];
        if (patch->is_warm && tw__patch_own(world, patch)) {
            tw__cool_patch(world, patch);
        }
    }
    for (uint32_t i = (uint32_t)(period - 1 - world->step % period); i < fire->patches.count; i += period) {
        tw__patch* patch = fire->patches.items[i];
        tend(world, patch, (world->step + i) / period, (float)period * world->step_seconds);
        if (patch->quiet_rounds >= QUIET_ROUNDS) {
            rest(world, i);
        }
    }
}
