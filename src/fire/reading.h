/* Reading cells without changing anything, whether their tile is awake, at rest or untouched. */
#ifndef TW_FIRE_READING_H
#define TW_FIRE_READING_H

#include "fire/state.h"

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
    const float whole = (float)tw__maxi(tw__ticks_after(cell->due, cell->since), 1);
    return tw__clampf((float)tw__ticks_after(tw__now(world), cell->since) / whole, 0, 1);
}

/* The share of a full load in a burning cell. */
static inline float tw__fuel_left(const tw_world* world, const tw__patch_data* data, uint32_t cell) {
    return (float)data->sheet.fuel[cell] * (1.0F / TW__FULL_FUEL) * (1 - tw__progress(world, &data->cells[cell]));
}

static inline float tw__flame_of(float fuel_left) {
    return 0.1F + 0.9F * tw__minf(2 * fuel_left, 1);
}

tw__tile_view tw__view_tile(const tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z);

static inline tw__mark tw__view_mark(const tw__tile_view* view, uint32_t cell) {
    return view->patch ? tw__sheet_mark(&view->patch->data->sheet, cell) : tw__scar_mark(view->scar, cell);
}

tw__mark tw__mark_at(const tw_world* world, uint32_t layer, int32_t x, int32_t z);

/* `material` is the cell's, or null. */
tw__reading tw__read_cell(const tw_world* world, const tw__tile_view* view, uint32_t cell,
                          const tw_material_def* material);

/* The center of a cell, on the terrain or on its floor. */
void tw__cell_position(const tw_world* world, uint32_t layer, int32_t x, int32_t z, double position[3]);

/* Cells on some layers. */
typedef struct tw__region {
    tw__cell_rect cells;
    uint32_t layers; /* a bit for each */
} tw__region;

/* A caller's block, or everything for a null one. */
tw_result tw__region_of(const tw_world* world, const tw_cell_block* block, tw__region* out_region);

/* The cells of a tile that lie in a rectangle. False if there are none. */
bool tw__rect_mask(tw__cell_rect cells, int32_t tile_x, int32_t tile_z, uint32_t rows[TW__TILE]);

/* Visits the tiles of a region that are awake, and those at rest too if `includes_scars`, with their cells in it. */
typedef void tw__view_fn(void* user, const tw__tile_view* view, const uint32_t rows[TW__TILE]);
void tw__visit_region(const tw_world* world, tw__region region, bool includes_scars, tw__view_fn* visit, void* user);

#endif
