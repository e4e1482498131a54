/* Reading cells without changing anything, whether their tile is active, packed or untouched. */
#ifndef TW_FIRE_CELLS_READING_H
#define TW_FIRE_CELLS_READING_H

#include "fire/state.h"

#define TW__DRYING_TIME 10.0F /* s over which a doused cell's wetness fades */
#define TW__SMOLDER 0.5F      /* the smoke of a cell that is about to catch */

typedef struct tw__tile_view {
    uint32_t layer;
    int32_t x, z;
    const tw__fire_tile* tile;
    const tw__packed_tile* packed; /* null if the tile is active */
} tw__tile_view;

typedef struct tw__cell_reading {
    tw__bed_cell stored;
    uint32_t state; /* TW_CELL_* */
    uint32_t fire;  /* an index, or TW__NO_FIRE */
    float heat;
    float flame;
    float smoke;
    float fuel;    /* whatever the material */
    float wetness; /* from dousing */
} tw__cell_reading;

/* From 0 to 1: how far the front has come to a preheating cell, or how far a burning one has burned. */
static inline float tw__cell_progress(const tw_world* world, const tw__burn_state* cell) {
    const int32_t whole = tw__maxi(tw__ticks_after(cell->due, cell->since), 1);
    return (float)tw__clampi(tw__ticks_after(tw__fire_now(world), cell->since), 0, whole) / (float)whole;
}

/* The share of a full load in a burning cell. */
static inline float tw__fuel_left(const tw_world* world, const tw__fire_tile_data* data, uint32_t cell) {
    return (float)data->bed.fuel[cell] * (1.0F / TW__FULL_FUEL) * (1 - tw__cell_progress(world, &data->cells[cell]));
}

static inline float tw__flame_of(float fuel_left) {
    return 0.1F + 0.9F * tw__minf(2 * fuel_left, 1);
}

tw__tile_view tw__view_tile(const tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z);

static inline int32_t tw__view_x(const tw__tile_view* view, uint32_t cell) {
    return view->x * TW__TILE + (int32_t)(cell % TW__TILE);
}

static inline int32_t tw__view_z(const tw__tile_view* view, uint32_t cell) {
    return view->z * TW__TILE + (int32_t)(cell / TW__TILE);
}

static inline tw__bed_cell tw__view_bed_cell(const tw__tile_view* view, uint32_t cell) {
    return view->tile ? tw__read_bed(&view->tile->data->bed, cell) : tw__packed_cell(view->packed, cell);
}

tw__bed_cell tw__bed_cell_at(const tw_world* world, uint32_t layer, int32_t x, int32_t z);

static inline float tw__wetness_of(const tw_world* world, tw__bed_cell stored) {
    const tw__timestamp now = tw__timestamp_now(world);
    return stored.dry > now ? tw__minf((float)(stored.dry - now) / (TW__DRYING_TIME * TW__TIMESTAMP_RATE), 1) : 0;
}

TW__INLINE void tw__read_heat(const tw_world* world, const tw__fire_tile_data* data, uint32_t index,
                              const tw_material_def* material, tw__cell_reading* reading) {
    const tw__burn_state* cell = &data->cells[index];
    const float threshold = material ? material->ignition_heat : 1;
    reading->heat = data->heat[index];
    if (tw__cell_phase(cell) == TW__BURNING) {
        reading->state = TW_CELL_BURNING;
        reading->fuel = tw__fuel_left(world, data, index);
        reading->flame = tw__flame_of(reading->fuel);
        reading->smoke = reading->flame;
        reading->heat = reading->flame * (material ? material->flame_heat : 1);
    } else {
        if (tw__cell_phase(cell) != TW__IDLE) {
            const float share = tw__cell_phase(cell) == TW__WAITING ? 1 : tw__cell_progress(world, cell);
            reading->heat = tw__minf(reading->heat + share * threshold, threshold);
        }
        const bool has_fuel = material && material->flammable && reading->stored.fuel > 0;
        reading->smoke = has_fuel ? TW__SMOLDER * tw__clampf(2 * reading->heat / threshold - 1, 0, 1) : 0;
    }
    /* Leftover heat does not keep its fire from ending, so that index may be another fire's by now. */
    const bool is_held = cell->flags & (TW__PHASE_BITS | TW__HEATED);
    reading->fire = reading->heat > 0 && is_held ? cell->fire : TW__NO_FIRE;
}

/* `material` is the cell's, or null. */
TW__INLINE tw__cell_reading tw__read_cell(const tw_world* world, const tw__tile_view* view, uint32_t cell,
                                          const tw_material_def* material) {
    const tw__bed_cell stored = tw__view_bed_cell(view, cell);
    tw__cell_reading reading = {
        .stored = stored,
        .state = tw__is_burnt(stored) ? TW_CELL_BURNT : TW_CELL_IDLE,
        .fire = TW__NO_FIRE,
        .fuel = (float)stored.fuel / TW__FULL_FUEL,
        .wetness = tw__wetness_of(world, stored),
    };
    if (reading.wetness > 0 && stored.fuel > 0 && material && material->flammable) {
        reading.state = TW_CELL_COOLING;
    }
    if (view->tile) {
        tw__read_heat(world, view->tile->data, cell, material, &reading);
    }
    return reading;
}

/* The cells of a tile that warm, wait, burn or cool. */
void tw__hot_mask(const tw__fire_tile* tile, uint32_t rows[TW__TILE]);

/* The center of a cell, on the terrain or on its floor. */
void tw__cell_position(const tw_world* world, uint32_t layer, int32_t x, int32_t z, double position[3]);

/* Cells on some layers. */
typedef struct tw__cell_region {
    tw__cell_rect cells;
    uint32_t layers; /* a bit for each */
} tw__cell_region;

/* A caller's block, or everything for a null one. */
tw_result tw__region_of(const tw_world* world, const tw_cell_block* block, tw__cell_region* out_region);

/* Visits a region's active tiles, and its packed ones too if `includes_packed`, with their cells in the region. */
typedef void tw__view_fn(void* user, const tw__tile_view* view, const uint32_t rows[TW__TILE]);
void tw__visit_region(const tw_world* world, tw__cell_region region, bool includes_packed, tw__view_fn* visit,
                      void* user);

#endif
