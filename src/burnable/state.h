/* How burnables are kept, for the files of their system. A cold one sleeps until a hot tile near it wakes it. */
#ifndef TW_BURNABLE_STATE_H
#define TW_BURNABLE_STATE_H

#include "burnable/burnable.h"
#include "fire/fire.h"
#include "space/objects/solid.h"

/* Cells beyond its footprint within which a solid burnable feels heat, since it blocks the nearest. Others feel 1. */
#define TW__SOLID_MARGIN 1.5F

#define TW__MOST_TURN 1e6    /* radians */
#define TW__FASTEST_ROLL 100 /* m/s along each axis */

/* Seconds between two updates of an awake burnable. */
#define TW__BURNABLE_PERIOD 0.25

typedef struct tw__burnable {
    tw_burnable_def def;
    tw_id fire;
    uint64_t due; /* while it burns, the step in which it caught; while it cools, the step in which it is dry */
    float warmth;
    float progress;
    uint32_t state;
    uint32_t solid; /* its handle in space, or 0; not saved */
} tw__burnable;

typedef struct tw__burnables {
    tw__pool pool; /* of tw__burnable */

    /* These are rebuilt from the pool after a load. */
    tw__index index;           /* tagged with the bit of each one's layer */
    TW__ARRAY(uint64_t) awake; /* a bit for each slot of the pool */
    tw__pages awake_pages;
    TW__ARRAY(uint64_t) awake_words; /* a bit for each word of `awake` that is not 0 */

    TW__ARRAY(uint64_t) found; /* scratch for sorting what a search finds */
} tw__burnables;

/* A burnable's footprint, ready for measuring distances. */
typedef struct tw__footprint {
    const tw_burnable_def* def;
    int32_t cell[2]; /* the one that holds its center, which always counts as under it */
    float reach;     /* m from its center to its farthest point */
    float cosine;
    float sine;
} tw__footprint;

/* The heights between which a burnable takes and gives heat, in meters above the terrain. */
typedef struct tw__burnable_span {
    float base;
    float top; /* just under the ceiling, if that is lower than the burnable */
} tw__burnable_span;

static inline const tw__burnable* tw__burnable_at(const tw_world* world, uint32_t index) {
    return tw__pool_at(&world->burnables->pool, index);
}

static inline tw__burnable* tw__burnable_write(tw_world* world, uint32_t index) {
    return tw__pool_write(&world->burnables->pool, index);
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

/* m from the footprint to a point; 0 or less inside it. */
static inline float tw__footprint_gap(const tw__footprint* footprint, double x, double z) {
    const tw_burnable_def* def = footprint->def;
    const tw__vec3 offset = {(float)(x - def->point[0]), 0, (float)(z - def->point[1])};
    if (!tw__burnable_is_box(def)) {
        return tw__length3(offset) - def->radius;
    }
    const float across = fabsf(offset.x * footprint->cosine - offset.z * footprint->sine) - def->half_size[0];
    const float along = fabsf(offset.x * footprint->sine + offset.z * footprint->cosine) - def->half_size[1];
    return tw__length3((tw__vec3){tw__maxf(across, 0), 0, tw__maxf(along, 0)});
}

static inline float tw__footprint_gap_to_cell(const tw_world* world, const tw__footprint* footprint, int32_t x,
                                              int32_t z) {
    if (x == footprint->cell[0] && z == footprint->cell[1]) {
        return 0;
    }
    return tw__footprint_gap(footprint, tw__cell_center(world, 0, x), tw__cell_center(world, 1, z));
}

/* Notes that clients must hear of its state or its place. */
static inline void tw__burnable_note_change(tw_world* world, uint32_t index) {
    tw__note_key(world, &world->host->history.burnables, index);
}

/* ---- index.c */

/* Makes room for a new burnable in the index and the awake set. False means out of memory. */
bool tw__burnable_reserve(tw_world* world, uint32_t index);
void tw__burnable_unlist(tw_world* world, uint32_t index);

/* Wakes it or puts it to sleep. That depends only on the saved state, so a load finds the same ones awake. */
void tw__burnable_update_sleep(tw_world* world, uint32_t index);

/* The first awake index at or after `index`, or UINT32_MAX. */
uint32_t tw__next_awake_burnable(const tw_world* world, uint32_t index);

/* Where to look for burnables. */
typedef struct tw__burnable_area {
    double least[2]; /* m, x and z */
    double most[2];
    uint32_t layers; /* a bit for each */
} tw__burnable_area;

/* Visit those whose footprints may overlap an area. The first goes in no fixed order, so `visit` must neither move a
 * burnable nor do anything whose order matters. The second goes by index, and allows both. */
typedef void tw__burnable_fn(tw_world* world, uint32_t index, void* user);
void tw__burnables_search(tw_world* world, const tw__burnable_area* area, tw__burnable_fn* visit, void* user);
void tw__burnables_visit(tw_world* world, const tw__burnable_area* area, tw__burnable_fn* visit, void* user);

void tw__burnables_search_nearby(const tw_world* world, tw__nearby_search* search);

/* ---- body.c */

/* Makes sure that tw__burnable_place cannot fail for a definition. False means out of memory. */
bool tw__burnable_reserve_solid(tw_world* world, const tw_burnable_def* def);

/* Brings the index, its solid and its sleep up to date with its definition, its state and the ground. */
void tw__burnable_place(tw_world* world, uint32_t index);

/* The layer that it would fall to, or its own. */
uint32_t tw__burnable_resting_layer(const tw_world* world, const tw_burnable_def* def);

/* Rolls it for one step, and drops it if it has no floor. */
void tw__burnable_move(tw_world* world, uint32_t index);

void tw__burnables_ground_changed(tw_world* world, const tw__ground_change* change);

/* ---- footprint.c */

/* m from its center to the farthest point of its footprint. */
float tw__burnable_reach(const tw_burnable_def* def);
tw__footprint tw__footprint_of(const tw_world* world, const tw_burnable_def* def);

/* A rectangle of ground cells that holds all within a margin of the footprint. */
tw__cell_rect tw__footprint_cells(const tw_world* world, const tw__footprint* footprint, float margin);

tw__burnable_span tw__burnable_span_of(const tw_world* world, const tw_burnable_def* def);

/* The position over its center that is nearest to some height above the terrain, within its span. */
void tw__burnable_axis(const tw_world* world, const tw_burnable_def* def, tw__burnable_span span, float height,
                       double out_position[3]);

/* The obstacle of about its size that a game has put around it to make it solid, or 0. It shields it from nothing. */
tw_id tw__burnable_collider(const tw_world* world, const tw_burnable_def* def);

/* ---- heat.c */

/* A hot cell under it or beside it that may light it; its heat is 0 if there is none. */
tw__hottest tw__burnable_sense(const tw_world* world, uint32_t index);

/* Gives heat, hazard and smoke for some seconds of burning. */
void tw__burnable_radiate(tw_world* world, uint32_t index, float seconds);

/* Takes its heat back out of the cells, so that nothing relights by itself. */
void tw__burnable_cool(tw_world* world, const tw_burnable_def* def);

/* ---- splash.c */

/* The system's hooks: light or warm, and put out, those that a splash reaches. */
void tw__burnables_light(tw_world* world, const tw__splash* splash, tw_id fire, float heat);
void tw__burnables_douse(tw_world* world, const tw__splash* splash, float wet_time);

/* Lights the cells and the burnables that a burnable's blast reaches, on every layer. */
void tw__burnable_blast(tw_world* world, uint32_t index, tw_id fire);

/* ---- burn.c */

/* `burn` tells apart the burns that a client hears of in one step. */
void tw__burnable_raise(tw_world* world, uint32_t index, uint32_t kind, tw_id fire, uint32_t burn);
void tw__burnable_add_blast_smoke(tw_world* world, const tw_burnable_def* def);

float tw__burnable_flame(const tw__burnable* burnable);

/* If it can catch, lights it at once for a heat of 0, or else warms it as a second of that heat would. */
void tw__burnable_light(tw_world* world, uint32_t index, tw_id fire, float heat);

/* Puts it out and keeps it wet. */
void tw__burnable_wet(tw_world* world, uint32_t index, double seconds);

/* ---- sync.c */

/* Notes for clients the event with which a burn is about to end. */
void tw__burnable_note_ending(tw_world* world, uint32_t index, uint32_t event);

/* Whether a server has spoken of it, so that its fate and its events come from that alone. */
bool tw__burnable_is_told(const tw_world* world, uint32_t index);

#endif
