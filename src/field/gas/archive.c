/* Saves, loads and hashes the gases. */
#include "field/gas/state.h"

/* A tile of format 1 has one parcel in each column, and keeps its arrivals as depths and their products with heights.
 */
typedef struct old_tile {
    float columns[3][TW__GRID_COLUMNS];
    float arrivals[TW__SIDES][3][TW__GRID_SIDE];
} old_tile;

static void transfer_amounts(tw__archive* archive, float* values, uint32_t count, float limit) {
    tw__archive_floats(archive, values, count, limit);
    for (uint32_t i = 0; tw__archive_checks(archive) && i < count; i++) {
        tw__archive_require(archive, values[i] >= 0, "a gas has an amount or a height below 0");
    }
}

static void transfer_sheet(tw__archive* archive, tw__gas_sheet* sheet, const tw__gas_sheet* before) {
    transfer_amounts(archive, sheet->depths, TW__GAS_SLOTS, TW__DEEPEST_GAS);
    transfer_amounts(archive, sheet->bases, TW__GAS_SLOTS, 2 * TW__SKY);
    transfer_amounts(archive, sheet->tops, TW__GAS_SLOTS, 2 * TW__SKY);
    tw__archive_bytes(archive, sheet->lacking, sizeof sheet->lacking);
    for (uint32_t i = 0; tw__archive_checks(archive) && i < TW__GAS_SLOTS; i++) {
        const bool is_placed = sheet->lacking[i] != TW__ALL_SPOTS && (!before || before->depths[i] > 0);
        tw__archive_require(archive, sheet->depths[i] == 0 || is_placed, "a parcel of gas is out of place");
    }
}

static void transfer_tile(tw__archive* archive, void* item) {
    const uint32_t size = tw__shared_size(item);
    const bool is_old = archive->version == 1;
    if (!tw__archive_require(archive, is_old ? size == sizeof(old_tile) : size % sizeof(tw__gas_sheet) == 0,
                             "a tile of gas has the wrong size")) {
        return;
    }
    if (is_old) {
        transfer_amounts(archive, item, size / sizeof(float), 1e24F);
        return;
    }
    tw__gas_sheet* sheets = item;
    for (uint32_t i = 0; i < size / sizeof *sheets; i++) {
        transfer_sheet(archive, &sheets[i], i > 0 ? &sheets[i - 1] : NULL);
    }
}

const tw__grid_type tw__gas_grid_type = {
    .data_size = sizeof(tw__gas_sheet),
    .most_data_size = TW__MAX_PARCELS * sizeof(tw__gas_sheet),
    .most_barrier_size = TW__MOST_BARRIER_SIZE,
    .transfer_data = transfer_tile,
    .transfer_barrier = tw__gas_transfer_barrier,
    .build_barrier = tw__gas_build_barrier,
    .defers_breaches = true,
};

/* Format 1 has the emitter's age. */
static void transfer_emitter(tw__archive* archive, void* item) {
    tw__gas_emitter* emitter = item;
    tw__archive_u64(archive, &emitter->first_step);
    if (archive->version == 1) {
        emitter->first_step = archive->world->step - emitter->first_step;
    }
    const tw_id gas = emitter->def.gas;
    tw__archive_require(archive, gas == 0 || tw__pool_has(&archive->world->gases->kinds, gas), "an emitter has no gas");
}

void tw__gases_transfer_state(tw_world* world, tw__archive* archive) {
    tw__gases* gases = world->gases;
    tw__archive_objects(archive, &tw__gas_table, NULL);
    tw__archive_require(archive, tw__pool_is_live(&gases->kinds, TW__SMOKE), "there is no smoke");
    tw__archive_fixed_size_objects(archive, &tw__gas_emitter_table, transfer_emitter);
    if (tw__archive_is_checkpoint(archive)) {
        tw__archive_bytes(archive, gases->busy_emitters, (gases->emitters.slots.count + 63) / 64 * sizeof(uint64_t));
    } else if (tw__archive_loads(archive)) {
        memset(gases->busy_emitters, 0xFF, sizeof gases->busy_emitters);
        gases->needs_migration = archive->version == 1;
    }
    TW__POOL_EACH (&gases->kinds, gas) {
        if (tw__archive_loads(archive)) {
            tw__grid_set_mask(&gases->grids[gas], tw__gas_def_of(world, gas)->mask);
        }
        tw__archive_grid(archive, &gases->grids[gas]);
    }
}

void tw__gases_transfer_working(tw_world* world, tw__archive* archive) {
    for (uint32_t gas = 0; gas < tw__gas_count(world); gas++) {
        tw__archive_barriers(archive, &world->gases->grids[gas]);
    }
}

/* In format 1, the gas of a column that a wall divides lies in its largest part, with the middle spots counted twice.
 */
static uint32_t old_spots(const tw__gas_barrier* barrier, uint32_t column, float base) {
    const uint32_t middle = 0x0660;
    const uint32_t open = tw__span_over(barrier, tw__slot_in_apron(column), base).span->open;
    uint32_t largest = TW__ALL_SPOTS;
    uint32_t most = 0;
    TW__EACH_PART (open, open, part) {
        const uint32_t weight = tw__spot_count(part) + tw__spot_count(part & middle);
        largest = weight > most ? part : largest;
        most = tw__maxu(most, weight);
    }
    return largest;
}

static void put_old_parcel(tw__grid_tile* tile, uint32_t slot, uint32_t column, float depth, float base, float top) {
    if (depth > 0) {
        base = tw__minf(base, TW__SKY - TW__THINNEST_GAS);
        tw__put_parcel(tile->data, slot,
                       (tw__gas_parcel){tw__minf(depth, TW__DEEPEST_GAS), base,
                                        tw__clampf(top, base + TW__THINNEST_GAS, TW__SKY),
                                        old_spots(tile->barrier, column, base)});
    }
}

static bool migrate_tile(tw_world* world, const tw__grid* grid, tw__grid_tile* tile) {
    const old_tile old = *(const old_tile*)tile->data;
    if (!tw__grid_begin_turn(world, grid, tile) || !tw__grid_resize(world, tile, sizeof(tw__gas_sheet))) {
        return false;
    }
    memset(tile->data, 0, sizeof(tw__gas_sheet));
    for (uint32_t i = 0; i < TW__GRID_COLUMNS; i++) {
        put_old_parcel(tile, i, i, old.columns[0][i], old.columns[1][i], old.columns[2][i]);
    }
    for (uint32_t i = 0; i < TW__EDGE_SLOTS; i++) {
        const uint32_t side = i / TW__GRID_SIDE;
        const uint32_t across = i % TW__GRID_SIDE;
        const float depth = old.arrivals[side][0][across];
        put_old_parcel(tile, tw__arrival_slot(side, across), tw__edge_column(side, across), depth,
                       old.arrivals[side][1][across] / (depth + 1e-12F),
                       old.arrivals[side][2][across] / (depth + 1e-12F));
    }
    return true;
}

/* Migration needs the barriers, and so waits until the fire has loaded and knows which walls have burnt away. */
tw_result tw__gases_finish_load(tw_world* world) {
    for (uint32_t gas = 0; world->gases->needs_migration && gas < tw__gas_count(world); gas++) {
        const tw__grid* grid = &world->gases->grids[gas];
        for (uint32_t i = 0; i < tw__grid_count(grid); i++) {
            if (!migrate_tile(world, grid, tw__grid_at(grid, i))) {
                return tw__out_of_memory(world);
            }
        }
    }
    world->gases->needs_migration = false;
    return TW_OK;
}
