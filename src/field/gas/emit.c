/* Puffs and emitters. */
#include "field/gas/state.h"

#define COLUMN_AREA ((float)(TW__COLUMN_SIZE * TW__COLUMN_SIZE))

/* A puff of the greatest radius lies over no more tiles than this. */
enum { MOST_PUFF_TILES = 15 * 15 };

/* The rows of the cylinder that a puff and an emitter share. */
/* clang-format off */
#define CYLINDER_ROWS(def, default_radius)                                                                            \
    {TW__ROW("gas", ID, def, gas, "The gas; smoke if there is none."), .refers = "gas"},                              \
    {TW__ROW("point", DOUBLE, def, point, "The x and z of its center."), .unit = "m", .minimum = -TW__REACH,          \
     .maximum = TW__REACH},                                                                                           \
    {TW__ROW("radius", FLOAT, def, radius, "Its radius; it fills at least one column."), .unit = "m", .maximum = 200, \
     .initial = {default_radius}},                                                                                    \
    {TW__ROW("base", FLOAT, def, base, "The height of its base above the terrain."), .unit = "m", .maximum = 1000},   \
    {TW__ROW("height", FLOAT, def, height, "From its base to its top."), .unit = "m", .minimum = 0.5,                 \
     .maximum = 1000, .initial = {2}}
/* clang-format on */

static const tw__row puff_rows[] = {
    CYLINDER_ROWS(tw_gas_puff, 2),
    {TW__ROW("density", FLOAT, tw_gas_puff, density, "The density that it adds; 1 is thick."), .maximum = 1000,
     .initial = {1}},
};

static const tw__row emitter_rows[] = {
    {TW__NAME_ROW(tw_gas_emitter_def)},
    CYLINDER_ROWS(tw_gas_emitter_def, 1),
    {TW__ROW("rate", FLOAT, tw_gas_emitter_def, rate, "How much it lets out, at density 1."), .unit = "m3/s",
     .maximum = 1e6, .initial = {20}},
    {TW__ROW("duration", FLOAT, tw_gas_emitter_def, duration, "The time after which it ends; 0 means never."),
     .unit = "s", .maximum = 1e6},
};

static tw__pool* emitter_pool(const tw_world* world) {
    return &world->gases->emitters;
}

static void wake_emitter(tw_world* world, void* item) {
    const size_t index = (size_t)((tw__gas_emitter*)item - (tw__gas_emitter*)tw__pool_at(emitter_pool(world), 0));
    world->gases->busy_emitters[index / 64] |= 1ULL << index % 64;
}

static tw_result create_emitter(tw_world* world, tw_id id, void* item) {
    (void)id;
    ((tw__gas_emitter*)item)->first_step = world->step;
    wake_emitter(world, item);
    return TW_OK;
}

const tw__table tw__gas_puff_table = {
    TW__TABLE("gas_puff", tw_gas_puff, puff_rows, "An upright cylinder of gas, let out at once."),
};

const tw__table tw__gas_emitter_table = {
    TW__TABLE("gas_emitter", tw_gas_emitter_def, emitter_rows, "A lasting source of gas."),
    .pool = emitter_pool,
    .limit = TW_MAX_GAS_EMITTERS,
    .create = create_emitter,
    .changed = wake_emitter,
};

/* The data that some tiles had before a puff, so that one that fails changes nothing. */
typedef struct backup {
    uint32_t tile_count; /* of the whole grid */
    uint32_t count;
    tw__coords places[MOST_PUFF_TILES];
    void* data[MOST_PUFF_TILES];
} backup;

static bool keep_data(void* user, void* item) {
    backup* kept = user;
    kept->places[kept->count] = tw__grid_place(item);
    kept->data[kept->count++] = tw__shared_retain(((tw__grid_tile*)item)->data);
    return false;
}

static void restore(tw_world* world, tw__grid* grid, backup* kept) {
    while (tw__grid_count(grid) > kept->tile_count) {
        tw__grid_remove(world, grid, tw__grid_count(grid) - 1);
    }
    for (uint32_t i = 0; i < kept->count; i++) {
        tw__grid_tile* tile = tw__grid_find(grid, 0, kept->places[i]);
        void* changed = tile->data;
        tile->data = kept->data[i];
        kept->data[i] = changed;
    }
}

static tw_result emit(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    const tw_gas_puff* puff = arguments[0].data;
    const tw__gas_parcel parcel = {puff->density * puff->height, puff->base, puff->base + puff->height, 0};
    const tw__gas_cylinder cylinder = {puff->point, puff->radius, parcel, false};
    tw__gas_writer writer = tw__gas_writer_for(world, tw__id_index(puff->gas));
    backup kept;
    kept.tile_count = tw__grid_count(writer.grid);
    kept.count = 0;
    tw__active_search(&writer.grid->tiles, 1, tw__gas_cylinder_tiles(world, &cylinder), keep_data, &kept);
    tw__gas_fill_cylinder(&writer, &cylinder);
    if (writer.has_failed) {
        restore(world, writer.grid, &kept);
    }
    for (uint32_t i = 0; i < kept.count; i++) {
        tw__shared_release(tw__memory_of(world), kept.data[i]);
    }
    return writer.has_failed ? tw__fail(world, TW_ERROR_MEMORY,
                                        "out of memory, or a gas would cover more than %d tiles", TW__MAX_GRID_TILES)
                             : TW_OK;
}

const tw__call_type tw__gas_emit_call = {
    .name = "tw_gas_emit",
    .run = emit,
    .parameters = {TW__DEF("puff", &tw__gas_puff_table)},
};

static void let_out(tw_world* world, const tw_gas_emitter_def* def, uint64_t steps) {
    const float depth = def->rate * (float)steps * world->step_seconds / COLUMN_AREA;
    const tw__gas_cylinder cylinder = {def->point, def->radius, {depth, def->base, def->base + def->height, 0}, true};
    tw__gas_writer writer = tw__gas_writer_for(world, tw__id_index(def->gas));
    tw__gas_fill_cylinder(&writer, &cylinder);
    if (writer.has_failed) {
        tw__defer_work(world);
    }
}

/* Each lets out a period's gas at a time. Its first portion is cut short, so that emitters take turns. Returns whether
 * it has anything more to do. */
static bool step_emitter(tw_world* world, uint32_t index, uint32_t period) {
    const tw__gas_emitter* emitter = tw__pool_at(emitter_pool(world), index);
    const uint64_t age = world->step - emitter->first_step;
    const uint64_t life = emitter->def.duration > 0 ? tw__steps_for(world, (double)emitter->def.duration) : UINT64_MAX;
    const uint64_t left = life > age ? life - age : 0;
    const uint64_t phase = (age + index) % period;
    if ((phase == 0 || age == 0) && emitter->def.rate > 0) {
        let_out(world, &emitter->def, left < period - phase ? left : period - phase);
    }
    if (left <= 1) {
        tw__object_drop(world, &tw__gas_emitter_table, index);
        return false;
    }
    return emitter->def.rate > 0 || emitter->def.duration > 0;
}

void tw__gas_emitters_step(tw_world* world) {
    const tw__pool* emitters = emitter_pool(world);
    const uint32_t period = emitters->live_count > 0 ? tw__gas_period(world) : 1;
    for (uint32_t word = 0; word * 64 < emitters->slots.count; word++) {
        uint64_t* busy = &world->gases->busy_emitters[word];
        for (uint64_t bits = *busy; bits != 0; bits &= bits - 1) {
            const uint32_t index = word * 64 + tw__lowest_bit(bits);
            if (!tw__pool_is_live(emitters, index) || !step_emitter(world, index, period)) {
                *busy &= ~(1ULL << index % 64);
            }
        }
    }
}

tw_result tw_gas_puff_init(tw_gas_puff* puff, uint32_t size) {
    return tw__def_init(&tw__gas_puff_table, puff, size);
}

tw_result tw_gas_emit(tw_world* world, const tw_gas_puff* puff) {
    const tw__value arguments[] = {{.data = puff}};
    return tw__call(world, &tw__gas_emit_call, arguments, NULL);
}

tw_result tw_gas_emitter_def_init(tw_gas_emitter_def* def, uint32_t size) {
    return tw__def_init(&tw__gas_emitter_table, def, size);
}

tw_result tw_gas_emitter_create(tw_world* world, const tw_gas_emitter_def* def, tw_id* out_id) {
    return tw__object_create(world, &tw__gas_emitter_table, def, out_id);
}

tw_result tw_gas_emitter_get_def(const tw_world* world, tw_id emitter, tw_gas_emitter_def* def, uint32_t size) {
    return tw__object_get_def(world, &tw__gas_emitter_table, emitter, def, size);
}

tw_result tw_gas_emitter_set_def(tw_world* world, tw_id emitter, const tw_gas_emitter_def* def) {
    return tw__object_set_def(world, &tw__gas_emitter_table, emitter, def, NULL);
}

tw_result tw_gas_emitter_destroy(tw_world* world, tw_id emitter) {
    return tw__object_destroy(world, &tw__gas_emitter_table, emitter);
}

static tw_result move_emitter(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)world;
    (void)out_id;
    tw_gas_emitter_def* emitter = arguments[0].item;
    emitter->point[0] = arguments[1].real;
    emitter->point[1] = arguments[2].real;
    return TW_OK;
}

const tw__call_type tw__gas_emitter_move_call = {
    .name = "tw_gas_emitter_move",
    .run = move_emitter,
    .parameters = {TW__ID("emitter", &tw__gas_emitter_table), TW__REAL("x", -TW__REACH, TW__REACH),
                   TW__REAL("z", -TW__REACH, TW__REACH)},
};

tw_result tw_gas_emitter_move(tw_world* world, tw_id emitter, double x, double z) {
    const tw__value arguments[] = {{.integer = emitter}, {.real = x}, {.real = z}};
    return tw__call(world, &tw__gas_emitter_move_call, arguments, NULL);
}
