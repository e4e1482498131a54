/* How gases are kept, for the files of the gas system. */
#ifndef TW_FIELD_GAS_STATE_H
#define TW_FIELD_GAS_STATE_H

#include "field/gas/gas.h"
#include "field/gas/parcels.h"

typedef struct tw__gas_emitter {
    tw_gas_emitter_def def;
    uint64_t first_step;
} tw__gas_emitter;

typedef struct tw__gas_scratch tw__gas_scratch;

typedef struct tw__gases {
    tw__pool kinds;                                   /* of tw_gas_def */
    tw__pool emitters;                                /* of tw__gas_emitter */
    uint64_t busy_emitters[TW_MAX_GAS_EMITTERS / 64]; /* a bit for each that may have a rate or a duration */
    tw__grid grids[TW_MAX_GASES];
    tw__gas_scratch* scratch; /* null until a tile needs it */
    bool needs_migration;     /* set while a snapshot of format 1 loads */
} tw__gases;

extern const tw__call_type tw__gas_emit_call, tw__gas_emitter_move_call;
extern const tw__grid_type tw__gas_grid_type;

static inline const tw_gas_def* tw__gas_def_of(const tw_world* world, uint32_t gas) {
    return tw__pool_at(&world->gases->kinds, gas);
}

/* No higher index has a gas. */
static inline uint32_t tw__gas_count(const tw_world* world) {
    return world->gases->kinds.slots.count;
}

/* Steps from one move of a tile to its next. */
static inline uint32_t tw__gas_period(const tw_world* world) {
    return (uint32_t)tw__steps_for(world, TW__GAS_PERIOD);
}

/* m by which the bases of two parcels on the ground may differ and still merge. A second of lift counts too, so that
 * each portion from a source does not stay a parcel of its own. */
static inline float tw__gas_slack(const tw_gas_def* def) {
    return 0.1F + fabsf(def->lift);
}

/* The index of a caller's gas, where 0 means smoke. */
tw_result tw__gas_index(const tw_world* world, tw_id gas, uint32_t* out_index);

/* Moves a tile's gas on by one period. False if none is left there. */
bool tw__gas_take_turn(tw_world* world, uint32_t gas, tw__coords place);
void tw__gas_free_scratch(tw_world* world);

/* ---- Sources */

/* Pours one gas. It remembers the last tile, as a source mostly stays within one. */
typedef struct tw__gas_writer {
    tw_world* world;
    tw__grid* grid;
    float slack;
    tw__grid_tile* tile;
    bool is_news;    /* to clients, which make only the smoke of fires by themselves */
    bool has_failed; /* for want of memory or of room for a tile */
} tw__gas_writer;

tw__gas_writer tw__gas_writer_for(tw_world* world, uint32_t gas);

/* Makes `tile` the one at a place, ready to change. False if that fails. */
bool tw__gas_open_tile(tw__gas_writer* writer, tw__coords place);
void tw__gas_pour_at(tw__gas_writer* writer, tw__coords column, tw__gas_parcel parcel);

/* m above the terrain at which a source looks for its way out: low, but over a curb. */
static inline float tw__source_height(tw__gas_parcel parcel) {
    return parcel.base + tw__minf((parcel.top - parcel.base) / 2, 0.5F);
}

/* Lets out the gas of a cylinder: `parcel` in each column that it reaches, or else spread over them all. */
typedef struct tw__gas_cylinder {
    const double* point;
    float radius;
    tw__gas_parcel parcel;
    bool is_spread;
} tw__gas_cylinder;

void tw__gas_fill_cylinder(tw__gas_writer* writer, const tw__gas_cylinder* cylinder);

/* The tiles that it may change. */
tw__cell_rect tw__gas_cylinder_tiles(const tw_world* world, const tw__gas_cylinder* cylinder);

void tw__gas_emitters_step(tw_world* world);

/* ---- Saves */

void tw__gases_transfer_state(tw_world* world, tw__archive* archive);
void tw__gases_transfer_working(tw_world* world, tw__archive* archive);
tw_result tw__gases_finish_load(tw_world* world);

#endif
