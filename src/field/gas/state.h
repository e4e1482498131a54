/* How gases are kept, for the files of the gas system. */
#ifndef TW_FIELD_GAS_STATE_H
#define TW_FIELD_GAS_STATE_H

#include "field/gas/gas.h"
#include "field/grid/barrier.h"

#define TW__THINNEST_GAS 0.5F /* m from base to top */
#define TW__HIGHEST_GAS 4000.0F
#define TW__DEEPEST_GAS 1e9F

/* What moves with a gas and adds up when two parcels meet: its depth, and that times its base and its top. */
enum { TW__DEPTH, TW__BASE_MOMENT, TW__TOP_MOMENT, TW__MOMENTS };

/* The gas that crosses one side of a plot. */
typedef struct tw__gas_edge {
    float moments[TW__MOMENTS][TW__PLOT];
} tw__gas_edge;

/* Tiles move in different steps. What crosses into one waits at its edge until its own turn, or seams would show. */
typedef struct tw__gas_tile {
    float depths[TW__PLOT_COLUMNS]; /* m, density times height; an empty column is 0 in all three */
    float bases[TW__PLOT_COLUMNS];  /* m above the terrain */
    float tops[TW__PLOT_COLUMNS];
    tw__gas_edge arrivals[2][2]; /* by axis, then at the side of least and of greatest x or z */
} tw__gas_tile;

typedef struct tw__gas_emitter {
    tw_gas_emitter_def def;
    uint64_t age; /* steps */
} tw__gas_emitter;

typedef struct tw__gases {
    tw__pool kinds;    /* of tw_gas_def */
    tw__pool emitters; /* of tw__gas_emitter */
    tw__plots fields[TW_MAX_GASES];
} tw__gases;

extern const tw__call_type tw__gas_emit_call, tw__gas_emitter_move_call;

static inline const tw_gas_def* tw__gas_def_of(const tw_world* world, uint32_t gas) {
    return tw__pool_at(&world->gases->kinds, gas);
}

/* No higher index has a gas. */
static inline uint32_t tw__gas_count(const tw_world* world) {
    return world->gases->kinds.slots.count;
}

static inline float tw__column_density(const tw__gas_tile* tile, uint32_t column) {
    return tile->depths[column] / tw__maxf(tile->tops[column] - tile->bases[column], TW__THINNEST_GAS);
}

/* Steps from one move of a tile to its next. */
static inline uint32_t tw__gas_period(const tw_world* world) {
    return (uint32_t)tw__steps_for(world, TW__GAS_PERIOD);
}

/* The index of a caller's gas, where 0 means smoke. */
tw_result tw__gas_index(const tw_world* world, tw_id gas, uint32_t* out_index);

/* Moves a plot's gas on by one period. False if none is left there. */
bool tw__gas_flow(tw_world* world, uint32_t gas, tw__coords place);

void tw__gas_emitters_step(tw_world* world);

#endif
