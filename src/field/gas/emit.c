/* The sources of gas: burning cells, puffs and emitters. */
#include "field/gas/state.h"
#include "space/ground/paint.h"

#define COLUMN_AREA ((float)(TW__COLUMN_SIZE * TW__COLUMN_SIZE))
#define SMOKE_HEIGHT 2.0F
#define SMOKE_YIELD 3.0F /* m3 from a square meter in a second, for a material whose smoke is 1 */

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

const tw__table tw__gas_puff_table = {
    TW__TABLE("gas_puff", tw_gas_puff, puff_rows, "An upright cylinder of gas, let out at once."),
};

const tw__table tw__gas_emitter_table = {
    TW__TABLE("gas_emitter", tw_gas_emitter_def, emitter_rows, "A lasting source of gas."),
    .pool = emitter_pool,
    .limit = TW_MAX_GAS_EMITTERS,
};

typedef struct parcel {
    float depth;
    float base;
    float top;
} parcel;

static void pour(tw__gas_tile* tile, tw__coords column, parcel added) {
    const uint32_t i = tw__column_in_plot(column);
    const float depth = tile->depths[i] + added.depth;
    const float share = added.depth / depth;
    tile->depths[i] = tw__minf(depth, TW__DEEPEST_GAS);
    tile->bases[i] = tw__clampf(tw__lerpf(tile->bases[i], added.base, share), 0, TW__HIGHEST_GAS);
    tile->tops[i] = tw__clampf(tw__lerpf(tile->tops[i], added.top, share), 0, TW__HIGHEST_GAS);
}

/* Remembers the last plot that was written, as a source mostly stays within one. */
typedef struct pen {
    tw_world* world;
    tw__plots* field;
    tw__plot* plot;
} pen;

static bool move_pen(pen* writer, tw__coords place) {
    if (!writer->plot || !tw__same_coords(writer->plot->place, place)) {
        writer->plot = tw__plot_write(writer->world, writer->field, place, sizeof(tw__gas_tile));
    }
    if (!writer->plot) {
        tw__defer_work(writer->world);
    }
    return writer->plot != NULL;
}

static void pour_at_spot(pen* writer, tw__coords spot, parcel added) {
    if (added.depth > 0 && move_pen(writer, tw__plot_of_spot(spot))) {
        const tw__coords column = tw__owner_of(writer->plot->barrier, spot);
        if (move_pen(writer, tw__plot_of_column(column))) {
            pour(writer->plot->tile, column, added);
        }
    }
}

void tw__gas_add(tw_world* world, uint32_t gas, double x, double z, float base, float top, float amount) {
    pen writer = {world, &world->gases->fields[gas], NULL};
    pour_at_spot(&writer, tw__spot_at(world, x, z), (parcel){amount / COLUMN_AREA, base, top});
}

void tw__smoke_add_cells(tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z, const uint32_t rows[TW__TILE],
                         const float doses[TW__TILE_CELLS]) {
    pen writer = {world, &world->gases->fields[TW__SMOKE], NULL};
    const double spots_per_cell = world->def.cell_size / TW__SPOT_SIZE;
    const float cell_share = SMOKE_YIELD * (float)(world->def.cell_size * world->def.cell_size) / COLUMN_AREA;
    const float base = tw__elevation(world, layer);
    for (int32_t z = 0; z < TW__TILE; z++) {
        const int32_t spot_z = (int32_t)((tile_z * TW__TILE + z + 0.5) * spots_per_cell);
        for (uint32_t bits = rows[z]; bits != 0; bits &= bits - 1) {
            const int32_t x = (int32_t)tw__lowest_bit(bits);
            const tw__coords spot = {(int32_t)((tile_x * TW__TILE + x + 0.5) * spots_per_cell), spot_z};
            pour_at_spot(&writer, spot, (parcel){doses[z * TW__TILE + x] * cell_share, base, base + SMOKE_HEIGHT});
        }
    }
}

typedef struct cylinder {
    const double* point;
    float radius;
    parcel gas;
} cylinder;

/* The columns that it may fill, with one more on each side for a center that belongs to a neighbor. */
static tw__cell_rect columns_of(const tw_world* world, const cylinder* shape) {
    const double reach = (double)shape->radius + TW__COLUMN_SIZE;
    const tw__coords first = tw__column_of_spot(tw__spot_at(world, shape->point[0] - reach, shape->point[1] - reach));
    const tw__coords last = tw__column_of_spot(tw__spot_at(world, shape->point[0] + reach, shape->point[1] + reach));
    return (tw__cell_rect){first.x, first.z, last.x + 1, last.z + 1};
}

/* Makes all of its plots ready to write, or leaves the field as it was. */
static bool claim(tw_world* world, tw__plots* field, const cylinder* shape) {
    const tw__cell_rect columns = columns_of(world, shape);
    const uint32_t count_before = field->list.count;
    for (int32_t z = columns.z0 >> 4; z * TW__PLOT < columns.z1; z++) {
        for (int32_t x = columns.x0 >> 4; x * TW__PLOT < columns.x1; x++) {
            if (tw__plot_write(world, field, (tw__coords){x, z}, sizeof(tw__gas_tile))) {
                continue;
            }
            while (field->list.count > count_before) {
                tw__plot_remove(world, field, field->list.count - 1);
            }
            return false;
        }
    }
    return true;
}

static bool is_in_cylinder(const tw_world* world, const cylinder* shape, tw__coords column) {
    const double x = tw__column_center(world, 0, column.x) - shape->point[0];
    const double z = tw__column_center(world, 1, column.z) - shape->point[1];
    return x * x + z * z <= (double)(shape->radius * shape->radius);
}

static bool is_behind_wall(const tw_world* world, const cylinder* shape, const tw__plot* plot, tw__coords column) {
    const tw__coords spot = tw__main_spot(plot->barrier, column);
    const double target[2] = {tw__spot_center(world, 0, spot.x), tw__spot_center(world, 1, spot.z)};
    return (plot->barrier && plot->barrier->main[tw__column_in_apron(column)] == 0) ||
           tw__wall_between_points(world, 0, shape->point, target);
}

static bool has_barrier(void* user, tw__plot* plot) {
    (void)user;
    return plot->barrier != NULL;
}

/* Pours into each column that it reaches, unless its depth is 0, and counts them. Its plots have been claimed. */
static uint32_t fill(const tw_world* world, const tw__plots* field, const cylinder* shape) {
    const tw__coords spot = tw__spot_at(world, shape->point[0], shape->point[1]);
    const tw__coords center = tw__owner_of(tw__plot_find(field, tw__plot_of_spot(spot))->barrier, spot);
    const double least[2] = {shape->point[0] - (double)shape->radius, shape->point[1] - (double)shape->radius};
    const double most[2] = {shape->point[0] + (double)shape->radius, shape->point[1] + (double)shape->radius};
    const bool minds_walls =
        shape->gas.base < tw__tallest_wall(world) && tw__plots_search(world, field, least, most, has_barrier, NULL);
    const tw__cell_rect columns = columns_of(world, shape);
    uint32_t count = 0;
    for (tw__coords column = {0, columns.z0}; column.z < columns.z1; column.z++) {
        for (column.x = columns.x0; column.x < columns.x1; column.x++) {
            const tw__plot* plot = tw__plot_find(field, tw__plot_of_column(column));
            const bool is_reached =
                tw__same_coords(column, center) ||
                (is_in_cylinder(world, shape, column) && !(minds_walls && is_behind_wall(world, shape, plot, column)));
            count += is_reached;
            if (is_reached && shape->gas.depth > 0) {
                pour(plot->tile, column, shape->gas);
            }
        }
    }
    return count;
}

static tw_result emit(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    const tw_gas_puff* puff = arguments[0].data;
    tw__plots* field = &world->gases->fields[tw__id_index(puff->gas)];
    const cylinder shape = {
        puff->point, puff->radius, {puff->density * puff->height, puff->base, puff->base + puff->height}};
    if (!claim(world, field, &shape)) {
        return tw__fail(world, TW_ERROR_MEMORY, "out of memory, or a gas would cover more than %d tiles",
                        TW__MAX_PLOTS);
    }
    fill(world, field, &shape);
    return TW_OK;
}

const tw__call_type tw__gas_emit_call = {
    .name = "tw_gas_emit",
    .run = emit,
    .parameters = {TW__DEF("puff", &tw__gas_puff_table)},
};

static void run_emitter(tw_world* world, const tw_gas_emitter_def* def, uint64_t steps) {
    tw__plots* field = &world->gases->fields[tw__id_index(def->gas)];
    cylinder shape = {def->point, def->radius, {0, def->base, def->base + def->height}};
    if (!claim(world, field, &shape)) {
        tw__defer_work(world);
        return;
    }
    const float area = COLUMN_AREA * (float)fill(world, field, &shape);
    shape.gas.depth = def->rate * (float)steps * world->step_seconds / area;
    fill(world, field, &shape);
}

/* Each lets out a period's gas at a time. Its first portion is cut short, so that emitters take turns. */
void tw__gas_emitters_step(tw_world* world) {
    tw__pool* emitters = &world->gases->emitters;
    const uint32_t period = emitters->live_count > 0 ? tw__gas_period(world) : 1;
    TW__POOL_EACH (emitters, index) {
        tw__gas_emitter* emitter = tw__pool_at(emitters, index);
        const uint64_t life =
            emitter->def.duration > 0 ? tw__steps_for(world, (double)emitter->def.duration) : UINT64_MAX;
        const uint64_t left = life > emitter->age ? life - emitter->age : 0;
        const uint64_t phase = (emitter->age + index) % period;
        if ((phase == 0 || emitter->age == 0) && emitter->def.rate > 0) {
            run_emitter(world, &emitter->def, left < period - phase ? left : period - phase);
        }
        emitter->age++;
        if (left <= 1) {
            tw__object_drop(world, &tw__gas_emitter_table, index);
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
