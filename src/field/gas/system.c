/* The kinds of gas, and the life and the step of the gas system. */
#include "field/gas/system.h"

#include "base/params/output.h"
#include "field/gas/state.h"

static const tw__row gas_rows[] = {
    {TW__NAME_ROW(tw_gas_def)},
    {TW__ROW("opacity", FLOAT, tw_gas_def, opacity, "How fast it dims sight at density 1; at 0.3, 10 m hide 95%."),
     .unit = "1/m", .maximum = 100, .initial = {0.3}},
    {TW__ROW("half_life", FLOAT, tw_gas_def, half_life, "The time in which half of it fades."), .unit = "s",
     .minimum = 0.1, .maximum = 1e5, .initial = {20}},
    {TW__ROW("diffusion", FLOAT, tw_gas_def, diffusion, "A puff's radius grows as sqrt(4 * this * time)."),
     .unit = "m2/s", .maximum = 50, .initial = {0.5}},
    {TW__ROW("wind_response", FLOAT, tw_gas_def, wind_response, "The share of the wind's velocity at which it drifts."),
     .maximum = 2, .initial = {1}},
    {TW__ROW("rise", FLOAT, tw_gas_def, rise, "How fast its top climbs, or sinks if negative."), .unit = "m/s",
     .minimum = -20, .maximum = 20},
    {TW__ROW("lift", FLOAT, tw_gas_def, lift, "How fast its base climbs, or sinks if negative."), .unit = "m/s",
     .minimum = -20, .maximum = 20},
    {TW__ROW("color", FLOAT, tw_gas_def, color, "Its sRGB color on maps and in viewers."), .maximum = 1,
     .initial = {0.8, 0.8, 0.8}},
    {TW__ROW("mask", UINT32, tw_gas_def, mask, "The walls, floors and solids that share a bit with this hold it back."),
     .initial = {UINT32_MAX}},
};

static tw__pool* gas_pool(const tw_world* world) {
    return &world->gases->kinds;
}

static void take_mask(tw_world* world, void* item) {
    const tw_gas_def* def = item;
    tw__grid_set_mask(&world->gases->grids[def - tw__gas_def_of(world, 0)], def->mask);
}

static tw_result create_gas(tw_world* world, tw_id id, void* item) {
    (void)id;
    take_mask(world, item);
    return TW_OK;
}

static tw_result remove_gas(tw_world* world, tw_id id, void* item) {
    (void)item;
    if (tw__id_index(id) == TW__SMOKE) {
        return tw__fail(world, TW_ERROR_STATE, "smoke is built in and cannot be destroyed; tw_gas_clear empties it");
    }
    tw__pool* emitters = &world->gases->emitters;
    TW__POOL_EACH (emitters, index) {
        if (((const tw_gas_emitter_def*)tw__pool_at(emitters, index))->gas == id) {
            tw__object_drop(world, &tw__gas_emitter_table, index);
        }
    }
    tw__grid_clear(world, &world->gases->grids[tw__id_index(id)]);
    return TW_OK;
}

const tw__table tw__gas_table = {
    TW__TABLE("gas", tw_gas_def, gas_rows, "A kind of gas, which spreads, drifts, fades and stops at walls."),
    .pool = gas_pool,
    .limit = TW_MAX_GASES,
    .create = create_gas,
    .changed = take_mask,
    .remove = remove_gas,
};

tw_result tw__gas_index(const tw_world* world, tw_id gas, uint32_t* out_index) {
    if (!world) {
        return TW_ERROR_ARGUMENT;
    }
    if (gas != 0 && !tw__object_require(world, &tw__gas_table, &gas)) {
        return TW_ERROR_NOT_FOUND;
    }
    *out_index = tw__id_index(gas);
    return TW_OK;
}

static tw_result clear(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    uint32_t gas = 0;
    TW__TRY(tw__gas_index(world, arguments[0].integer, &gas));
    world->host->history.gas_clear_since = world->host->history.moment + 1;
    tw__grid_clear(world, &world->gases->grids[gas]);
    return TW_OK;
}

static const tw__call_type clear_call = {
    .name = "tw_gas_clear",
    .run = clear,
    .parameters = {TW__OPTIONAL_ID("gas", &tw__gas_table)},
};

tw_result tw_gas_clear(tw_world* world, tw_id gas) {
    const tw__value arguments[] = {{.integer = gas}};
    return tw__call(world, &clear_call, arguments, NULL);
}

static tw_id or_smoke(tw_id gas) {
    return gas != 0 ? gas : tw_id_from_name("smoke");
}

tw_result tw_gas_def_init(tw_gas_def* def, uint32_t size) {
    return tw__def_init(&tw__gas_table, def, size);
}

tw_result tw_gas_create(tw_world* world, const tw_gas_def* def, tw_id* out_id) {
    return tw__object_create(world, &tw__gas_table, def, out_id);
}

tw_result tw_gas_get_def(const tw_world* world, tw_id gas, tw_gas_def* def, uint32_t size) {
    return tw__object_get_def(world, &tw__gas_table, or_smoke(gas), def, size);
}

tw_result tw_gas_set_def(tw_world* world, tw_id gas, const tw_gas_def* def) {
    return tw__object_set_def(world, &tw__gas_table, or_smoke(gas), def, NULL);
}

tw_result tw_gas_destroy(tw_world* world, tw_id gas) {
    return tw__object_destroy(world, &tw__gas_table, or_smoke(gas));
}

static void step_gas(tw_world* world, uint32_t gas) {
    tw__grid* grid = &world->gases->grids[gas];
    const uint32_t period = tw__gas_period(world);
    const uint32_t turn = (uint32_t)(world->step % period);
    for (uint32_t i = tw__grid_count(grid); i-- > 0;) {
        const tw__grid_tile* tile = tw__grid_at(grid, i);
        if (tw__scatter_tile(tile->address, period) == turn && !tw__gas_take_turn(world, gas, tw__grid_place(tile))) {
            tw__grid_remove(world, grid, i);
        }
    }
}

void tw__gases_step(tw_world* world) {
    tw__gas_emitters_step(world);
    for (uint32_t gas = 0; gas < tw__gas_count(world); gas++) {
        if (tw__grid_count(&world->gases->grids[gas]) > 0) {
            step_gas(world, gas);
        }
    }
}

static tw_result create(tw_world* world) {
    world->gases = tw__allocate_zeroed(tw__memory_of(world), sizeof *world->gases);
    if (!world->gases) {
        return tw__out_of_memory(world);
    }
    tw__pool_init(&world->gases->kinds, tw__gas_table.name, sizeof(tw_gas_def));
    tw__pool_init_paged(&world->gases->emitters, tw__gas_emitter_table.name, sizeof(tw__gas_emitter));
    for (uint32_t gas = 0; gas < TW_MAX_GASES; gas++) {
        tw__grid_init(&world->gases->grids[gas], &tw__gas_grid_type);
    }
    return TW_OK;
}

static tw_result populate(tw_world* world) {
    const tw_gas_def smoke = {
        .struct_size = sizeof smoke,
        .name = "smoke",
        .opacity = 0.3F,
        .half_life = 10,
        .diffusion = 1,
        .wind_response = 1,
        .rise = 1.2F,
        .color = {0.56F, 0.55F, 0.54F},
        .mask = UINT32_MAX,
    };
    tw_id id = 0;
    return tw__object_add(world, &tw__gas_table, &smoke, &id);
}

static void destroy(tw_world* world) {
    if (!world->gases) {
        return;
    }
    for (uint32_t gas = 0; gas < TW_MAX_GASES; gas++) {
        tw__grid_clear(world, &world->gases->grids[gas]);
    }
    tw__gas_free_scratch(world);
    tw__objects_free(world, &tw__gas_table);
    tw__objects_free(world, &tw__gas_emitter_table);
    tw__free(tw__memory_of(world), world->gases, sizeof *world->gases);
}

static void ground_changed(tw_world* world, const tw__ground_change* change) {
    for (uint32_t gas = 0; gas < tw__gas_count(world); gas++) {
        tw__grid_ground_changed(world, &world->gases->grids[gas], 1, change);
    }
}

static const tw__table* const tables[] = {&tw__gas_table, &tw__gas_puff_table, &tw__gas_emitter_table, NULL};
static const tw__call_type* const calls[] = {&tw__gas_emit_call, &tw__gas_emitter_move_call, &clear_call, NULL};

const tw__system tw__gases_system = {
    .name = "gases",
    .tables = tables,
    .calls = calls,
    .create = create,
    .populate = populate,
    .destroy = destroy,
    .transfer_state = tw__gases_transfer_state,
    .transfer_working = tw__gases_transfer_working,
    .finish_load = tw__gases_finish_load,
    .ground_changed = ground_changed,
};
