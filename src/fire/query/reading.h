/* Reading cells without changing anything, whether their tile is awake, at rest or untouched. */
#ifndef TW_FIRE_QUERY_READING_H
#define TW_FIRE_QUERY_READING_H

#include "fire/state.h"

#define TW__DRYING_TIME 10.0F /* s over which a doused cell's wetness fades */
#define TW__SMOLDER 0.5F      /* the smoke of a cell that is about to catch */

typedef struct tw__tile_view {
    uint32_t layer;
    int32_t x, z;
    const tw__patch* patch;
    const tw__scar* scar; /* null if there is a patch */
} tw__tile_view;

typedef struct tw__reading {
    tw__mark mark;
    uint32_t state; /* TW_CELL_* */
    uint32_t fire;  /* an index, or TW__NO_FIRE */
    float heat;
    float flame;
    float smoke;
    float fuel;    /* whatever the material */
    float wetness; /* from dousing */
} tw__reading;

/* From 0 to 1: how far the front has come to an offered cell, or how far a burning one has burned. */
static inline float tw__progress(const tw_world* world, const tw__cell* cell) {
    const int32_t whole = tw__maxi(tw__ticks_after(cell->due, cell->since), 1);
    return (float)tw__clampi(tw__ticks_after(tw__now(world), cell->since), 0, whole) / (float)whole;
}

/* The share of a full load in a burning cell. */
static inline float tw__fuel_left(const tw_world* world, const tw__patch_data* data, uint32_t cell) {
    return (float)data->sheet.fuel[cell] * (1.0F / TW__FULL_FUEL) * (1 - tw__progress(world, &data->cells[cell]));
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

static inline tw__mark tw__view_mark(const tw__tile_view* view, uint32_t cell) {
    return view->patch ? tw__sheet_mark(&view->patch->data->sheet, cell) : tw__scar_mark(view->scar, cell);
}

tw__mark tw__mark_at(const tw_world* world, uint32_t layer, int32_t x, int32_t z);

static inline float tw__wetness_of(const tw_world* world, tw__mark mark) {
    const tw__moment now = tw__this_moment(world);
    return mark.dry > now ? tw__minf((float)(mark.dry - now) / (TW__DRYING_TIME * TW__MOMENT_RATE), 1) : 0;
}

TW__INLINE void tw__read_heat(const tw_world* world, const tw__patch_data* data, uint32_t index,
                              const tw_material_def* material, tw__reading* reading) {
    const tw__cell* cell = &data->cells[index];
    const float threshold = material ? material->ignition_heat : 1;
    reading->heat = data->heat[index];
    if (tw__phase(cell) == TW__BURNING) {
        reading->state = TW_CELL_BURNING;
        reading->fuel = tw__fuel_left(world, data, index);
        reading->flame = tw__flame_of(reading->fuel);
        reading->smoke = reading->flame;
        reading->heat = reading->flame * (material ? material->flame_heat : 1);
    } else {
        if (tw__phase(cell) != TW__IDLE) {
            const float share = tw__phase(cell) == TW__WAITING ? 1 : tw__progress(world, cell);
            reading->heat = tw__minf(reading->heat + share * threshold, threshold);
        }
        const bool has_fuel = material && material->flammable && reading->mark.fuel > 0;
        reading->smoke = has_fuel ? TW__SMOLDER * tw__clampf(2 * reading->heat / threshold - 1, 0, 1) : 0;
    }
    /* Leftover heat does not keep its fire from ending, so that index may be another fire's by now. */
    const bool is_held = cell->flags & (TW__PHASE_BITS | TW__HEATED);
    reading->fire = reading->heat > 0 && is_held ? cell->fire : TW__NO_FIRE;
}

/* `material` is the cell's, or null. */
TW__INLINE tw__reading tw__read_cell(const tw_world* world, const tw__tile_view* view, uint32_t cell,
                                     const tw_material_def* material) {
    const tw__mark mark = tw__view_mark(view, cell);
    tw__reading reading = {
        .mark = mark,
        .state = tw__mark_is_burnt(mark) ? TW_CELL_BURNT : TW_CELL_IDLE,
        .fire = TW__NO_FIRE,
        .fuel = (float)mark.fuel / TW__FULL_FUEL,
        .wetness = tw__wetness_of(world, mark),
    };
    if (reading.wetness > 0 && mark.fuel > 0 && material && material->flammable) {
        reading.state = TW_CELL_COOLING;
    }
    if (view->patch) {
        tw__read_heat(world, view->patch->data, cell, material, &reading);
    }
    return reading;
}

/* The cells of a patch that warm, wait, burn or cool. */
void tw__hot_mask(const tw__patch* patch, uint32_t rows[TW__TILE]);

/* The center of a cell, on the terrain or on its floor. */
void tw__cell_position(const tw_world* world, uint32_t layer, int32_t x, int32_t z, double position[3]);

/* As tw__fire_hottest, with the most heat of any cell there, burning or not. */
tw__hottest tw__find_hottest(const tw_world* world, uint32_t layer, const double point[2], double radius,
                             float* out_peak);

/* Cells on some layers. */
typedef struct tw__region {
    tw__cell_rect cells;
    uint32_t layers; /* a bit for each */
} tw__region;

/* A caller's block, or everything for a null one. */
tw_result tw__region_of(const tw_world* world, const tw_cell_block* block, tw__region* out_region);

/* Visits the tiles of a region that are awake, and those at rest too if `includes_scars`, with their cells in it. */
typedef void tw__view_fn(void* user, const tw__tile_view* view, const uint32_t rows[TW__TILE]);
void tw__visit_region(const tw_world* world, tw__region region, bool includes_scars, tw__view_fn* visit, void* user);

#endif
