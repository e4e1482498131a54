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
};

static tw__pool* gas_pool(const tw_world* world) {
    return &world->gases->kinds;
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
    tw__plots_free(world, &world->gases->fields[tw__id_index(id)]);
    return TW_OK;
}

const tw__table tw__gas_table = {
    TW__TABLE("gas", tw_gas_def, gas_rows, "A kind of gas, which spreads, drifts, fades and stops at walls."),
    .pool = gas_pool,
    .limit = TW_MAX_GASES,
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
    tw__plots_free(world, &world->gases->fields[gas]);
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

static void step_field(tw_world* world, uint32_t gas) {
    tw__plots* field = &world->gases->fields[gas];
    const uint32_t period = tw__gas_period(world);
    const uint32_t turn = (uint32_t)(world->step % period);
    for (uint32_t i = field->list.count; i-- > 0;) {
        const tw__coords place = field->list.items[i].place;
        if (tw__scatter(place, period) == turn && !tw__gas_flow(world, gas, place)) {
            tw__plot_remove(world, field, i);
        }
    }
}

void tw__gases_step(tw_world* world) {
    tw__gas_emitters_step(world);
    for (uint32_t gas = 0; gas < tw__gas_count(world); gas++) {
        if (world->gases->fields[gas].list.count > 0) {
            step_field(world, gas);
        }
    }
}

static tw_result create(tw_world* world) {
    world->gases = tw__allocate_zeroed(tw__memory_of(world), sizeof *world->gases);
    if (!world->gases) {
        return tw__out_of_memory(world);
    }
    tw__pool_init(&world->gases->kinds, tw__gas_table.name, sizeof(tw_gas_def));
    tw__pool_init(&world->gases->emitters, tw__gas_emitter_table.name, sizeof(tw__gas_emitter));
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
    };
    tw_id id = 0;
    return tw__object_add(world, &tw__gas_table, &smoke, &id);
}

static void destroy(tw_world* world) {
    if (!world->gases) {
        return;
    }
    for (uint32_t gas = 0; gas < TW_MAX_GASES; gas++) {
        tw__plots_free(world, &world->gases->fields[gas]);
    }
    tw__objects_free(world, &tw__gas_table);
    tw__objects_free(world, &tw__gas_emitter_table);
    tw__free(tw__memory_of(world), world->gases, sizeof *world->gases);
}

static void transfer_amounts(tw__archive* archive, float* values, uint32_t count, float limit) {
    tw__archive_floats(archive, values, count, limit);
    for (uint32_t i = 0; tw__archive_checks(archive) && i < count; i++) {
        tw__archive_require(archive, values[i] >= 0, "a gas has an amount or a height below 0");
    }
}

static void transfer_tile(tw__archive* archive, void* item) {
    tw__gas_tile* tile = item;
    if (!tw__archive_require(archive, tw__shared_size(tile) == sizeof *tile, "a tile of gas has the wrong size")) {
        return;
    }
    transfer_amounts(archive, tile->depths, TW__PLOT_COLUMNS, TW__DEEPEST_GAS);
    transfer_amounts(archive, tile->bases, TW__PLOT_COLUMNS, 2 * TW__HIGHEST_GAS);
    transfer_amounts(archive, tile->tops, TW__PLOT_COLUMNS, 2 * TW__HIGHEST_GAS);
    for (uint32_t side = 0; side < 4; side++) {
        for (uint32_t moment = 0; moment < TW__MOMENTS; moment++) {
            transfer_amounts(archive, tile->arrivals[side / 2][side % 2].moments[moment], TW__PLOT, 1e24F);
        }
    }
}

static void transfer_emitter(tw__archive* archive, void* item) {
    tw__gas_emitter* emitter = item;
    tw__archive_u64(archive, &emitter->age);
    const tw_id gas = emitter->def.gas;
    tw__archive_require(archive, gas == 0 || tw__pool_has(&archive->world->gases->kinds, gas), "an emitter has no gas");
}

static void transfer_state(tw_world* world, tw__archive* archive) {
    tw__gases* gases = world->gases;
    tw__archive_objects(archive, &tw__gas_table, NULL);
    tw__archive_require(archive, tw__pool_is_live(&gases->kinds, TW__SMOKE), "there is no smoke");
    tw__archive_objects(archive, &tw__gas_emitter_table, transfer_emitter);
    TW__POOL_EACH (&gases->kinds, gas) {
        tw__archive_plots(archive, &gases->fields[gas], sizeof(tw__gas_tile), transfer_tile);
    }
}

static void ground_changed(tw_world* world, const tw__ground_change* change) {
    for (uint32_t gas = 0; gas < tw__gas_count(world); gas++) {
        tw__plots_ground_changed(world, &world->gases->fields[gas], change);
    }
}

/* Fire loads later, and knows which walls have burnt away. */
static tw_result finish_load(tw_world* world) {
    ground_changed(world, &(tw__ground_change){.cells = tw__all_cells(world), .changes = TW_CHANGE_WALLS});
    return TW_OK;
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
    .transfer_state = transfer_state,
    .finish_load = finish_load,
    .ground_changed = ground_changed,
};
