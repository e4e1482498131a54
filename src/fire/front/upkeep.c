/* What each tile does a few times a second, in a step of its own so that none carries a spike. */
#include "fire/front/front.h"

#include "field/gas/gas.h"
#include "field/hazard/hazard.h"
#include "space/ground/paint.h"
#include "space/ground/wind.h"

enum {
    ROUNDS_A_SECOND = 4,
    ROUNDS_A_WIND_SAMPLE = 2,
    ROUNDS_A_REGROWTH = 4,
    QUIET_ROUNDS = 8,  /* before it is packed, so that it is not packed and activated over and over */
    RAIN_WET_TIME = 10 /* s that a cell is wet after rain has put it out */
};

void tw__mark_hazard(tw_world* world, const tw__fire_tile* tile) {
    if (!world->fire->is_forecast) {
        tw__hazard_mark_cells(world, tile->layer, tile->x, tile->z, tile->data->burning);
    }
}

static void give_smoke(tw_world* world, const tw__fire_tile* tile, float seconds) {
    tw__fire* fire = world->fire;
    fire->depths = fire->depths ? fire->depths : tw__allocate(tw__memory_of(world), TW__TILE_CELLS * sizeof(float));
    if (!fire->depths) {
        tw__defer_work(world);
        return;
    }
    const tw__fire_tile_data* data = tile->data;
    uint32_t smoking[TW__TILE] = {0};
    TW__MASK_EACH (data->burning, cell) {
        const tw_material_def* material = tw__material_of(world, data->properties[cell].code);
        if (material && material->smoke > 0) {
            fire->depths[cell] = material->smoke * seconds * tw__flame_of(tw__fuel_left(world, data, cell));
            tw__mask_set(smoking, cell, true);
        }
    }
    if (!tw__mask_is_empty(smoking)) {
        tw__smoke_add_cells(world, tile->layer, tile->x, tile->z, smoking, fire->depths);
    }
}

static void rain_on(tw_world* world, tw__fire_tile* tile) {
    TW__MASK_EACH (tile->data->burning, cell) {
        const tw__cell_ref ref = {tile, cell};
        if (tw__is_rained_out(world, ref)) {
            tile->data->bed.dry[cell] = tw__timestamp_now(world) + RAIN_WET_TIME * TW__TIMESTAMP_RATE;
            tw__extinguish(world, ref);
            tw__mark_cell_dirty(world, ref);
        }
    }
}

static bool weather_may_change(const tw_world* world, const tw__fire_tile* tile) {
    const float* slowness = tile->weather.slowness;
    return !tw__wind_is_constant(world) || world->fire->soak > 0 || slowness[0] != slowness[1];
}

static void keep_up(tw_world* world, tw__fire_tile* tile, uint64_t round, float seconds) {
    if (round % ROUNDS_A_WIND_SAMPLE == 0) {
        tile->wants_weather |= weather_may_change(world, tile);
    }
    if (round % ROUNDS_A_REGROWTH == 0 && tw__anything_regrows(world)) {
        tw__regrow_tile(world, tile);
    }
    if (tile->burning > 0 && world->fire->soak >= 0.5 && tw__fire_tile_own(world, tile)) {
        rain_on(world, tile);
    }
    if (tile->burning > 0) {
        tw__mark_hazard(world, tile);
    }
    if (tile->burning > 0 && tile->is_smoky && !world->fire->is_forecast) {
        give_smoke(world, tile, seconds);
    }
    if (tile->marker_count == 0) {
        tw__shared_release(tw__memory_of(world), tile->markers);
        tile->markers = NULL;
    }
    tile->quiet_rounds = tw__fire_tile_is_hot(tile) ? 0 : tile->quiet_rounds + 1;
}

/* Packing moves the last tile into the gap, where it has just missed its turn. */
static void pack(tw_world* world, uint32_t index) {
    tw__fire* fire = world->fire;
    if (tw__fire_tile_pack(world, index) && index < tw__fire_tile_count(fire) &&
        tw__fire_tile_at(fire, index)->burning > 0) {
        tw__mark_hazard(world, tw__fire_tile_at(fire, index));
    }
}

void tw__fire_upkeep(tw_world* world) {
    tw__fire* fire = world->fire;
    const uint32_t period = tw__maxu(world->def.step_rate / ROUNDS_A_SECOND, 1);
    for (uint32_t i = 0; i < tw__fire_tile_count(fire); i++) {
        tw__fire_tile* tile = tw__fire_tile_at(fire, i);
        if (tile->is_warm && tw__fire_tile_own(world, tile)) {
            tw__cool_tile(world, tile);
        }
    }
    for (uint32_t i = (uint32_t)(period - 1 - world->step % period); i < tw__fire_tile_count(fire); i += period) {
        tw__fire_tile* tile = tw__fire_tile_at(fire, i);
        keep_up(world, tile, (world->step + i) / period, (float)period * world->step_seconds);
        if (tile->quiet_rounds >= QUIET_ROUNDS) {
            pack(world, i);
        }
    }
}
