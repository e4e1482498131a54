/* How burnables are kept, for the files of their system. A cold one sleeps until a hot tile near it wakes it. */
#ifndef TW_BURNABLE_STATE_H
#define TW_BURNABLE_STATE_H

#include "burnable/burnable.h"
#include "fire/fire.h"

/* s between two looks of a burnable at the cells. */
#define TW__BURNABLE_PERIOD 0.25

typedef struct tw__burnable {
    tw_burnable_def def;
    tw_id fire;
    uint64_t due; /* a step: while it burns, that of its catching; while it cools, that of its being dry */
    float warmth;
    float progress;
    uint32_t state;
    uint32_t reserved;
} tw__burnable;

typedef struct tw__burnables {
    tw__pool pool; /* of tw__burnable */

    /* These follow from the pool. */
    tw__tiles buckets;         /* the indexes of those whose centers lie in each square */
    float longest_reach;       /* m, no footprint reaches farther from its center */
    TW__ARRAY(uint64_t) awake; /* a bit for each index */
    uint32_t awake_count;
} tw__burnables;

/* A burnable's outline, ready to measure against. */
typedef struct tw__footprint {
    const tw_burnable_def* def;
    int32_t cell[2]; /* that holds its center, and always counts as under it */
    float reach;     /* m from its center to its farthest point */
    float cosine;
    float sine;
} tw__footprint;

static inline tw__burnable* tw__burnable_at(const tw_world* world, uint32_t index) {
    return tw__pool_at(&world->burnables->pool, index);
}

static inline bool tw__burnable_is_box(const tw_burnable_def* def) {
    return def->half_size[0] > 0 && def->half_size[1] > 0;
}

static inline bool tw__burnable_rolls(const tw__burnable* burnable) {
    return (burnable->def.velocity[0] != 0 || burnable->def.velocity[1] != 0) &&
           burnable->state < TW_BURNABLE_STATE_BURNT;
}

/* Cooling ends by the clock, so that a wet burnable can sleep. */
static inline uint32_t tw__burnable_state(const tw_world* world, const tw__burnable* burnable) {
    return burnable->state == TW_BURNABLE_STATE_COOLING && world->step >= burnable->due ? TW_BURNABLE_STATE_IDLE
                                                                                        : burnable->state;
}

/* ---- burnable_index.c */

void tw__buckets_init(tw_world* world);

/* Each changes nothing if it is false, for lack of memory. */
bool tw__burnable_enter(tw_world* world, uint32_t index);
bool tw__burnable_leave(tw_world* world, uint32_t index);

/* Call it before a burnable takes a new place or size. */
bool tw__burnable_refile(tw_world* world, uint32_t index, const tw_burnable_def* def);

/* Wakes it or puts it to sleep, as its state asks. */
void tw__burnable_settle(tw_world* world, uint32_t index);

/* The first awake index at or after `index`, or UINT32_MAX. */
uint32_t tw__next_awake(const tw_world* world, uint32_t index);

/* Visits those on a layer whose footprints may overlap a rectangle. None may be moved meanwhile. */
typedef void tw__burnable_fn(tw_world* world, uint32_t index, void* user);
void tw__burnables_visit(tw_world* world, uint32_t layer, const double least[2], const double most[2],
                         tw__burnable_fn* visit, void* user);

/* ---- burnable_cells.c */

float tw__burnable_reach(const tw_burnable_def* def);
tw__footprint tw__footprint_of(const tw_world* world, const tw_burnable_def* def);

/* m from the footprint to a point; 0 or less inside it. */
float tw__footprint_gap(const tw__footprint* footprint, double x, double z);

bool tw__footprint_touches(const tw_world* world, const tw_burnable_def* def, const tw_shape* shape,
                           const double* seen_from);

/* A hot cell under it or beside it that may light it; its heat is 0 if there is none. */
tw__hottest tw__burnable_sense(const tw_world* world, const tw_burnable_def* def);

/* Gives heat, hazard and smoke for some seconds of burning. */
void tw__burnable_radiate(tw_world* world, const tw__burnable* burnable, float seconds);

/* Takes its heat back out of the cells, so that nothing relights by itself. */
void tw__burnable_cool(tw_world* world, const tw_burnable_def* def);

/* ---- burnable_burn.c */

float tw__burnable_flame(const tw__burnable* burnable);

/* If it can catch, lights it at once for a heat of 0, or else warms it as a second of that heat would. */
void tw__burnable_light(tw_world* world, uint32_t index, tw_id fire, float heat);

/* Puts it out and keeps it wet. */
void tw__burnable_wet(tw_world* world, uint32_t index, double seconds);

#endif
