/* How patterns and their flames are kept, for the files of their system. */
#ifndef TW_PATTERN_STATE_H
#define TW_PATTERN_STATE_H

#include "fire/fire.h"
#include "pattern/pattern.h"

/* m from a pattern's center, along each axis, within which its spots must lie. */
#define TW__PATTERN_REACH 2000.0F

typedef struct tw__arms {
    float tips[2 * TW_MAX_PATTERN_ARMS];
    uint8_t has_ended[TW_MAX_PATTERN_ARMS];
    uint8_t state[TW_PATTERN_STATE_SIZE];
} tw__arms;

typedef struct tw__trail tw__trail;

typedef struct tw__pattern {
    tw_pattern_def def;
    tw_pattern_info info;
    uint64_t seed;
    uint64_t last_ring_at; /* a step */
    tw__arms* arms;        /* a shared block */
    tw__trail* trail;      /* likewise, or null: the spots that have had a flame */
    bool has_warned;
} tw__pattern;

typedef struct tw__flame {
    tw_flame shown;
    uint64_t ends_at; /* a step */
    uint32_t lights_fuel;
    uint32_t reserved;
} tw__flame;

typedef struct tw__patterns {
    tw_flame_settings settings;
    tw__pool pool;               /* of tw__pattern */
    TW__ARRAY(tw__flame) flames; /* oldest first */
    tw_id last_flame;
} tw__patterns;

typedef struct tw__pattern_binding {
    tw_pattern_fn* function;
    void* user;
} tw__pattern_binding;

/* ---- pattern_kinds.c */

/* The function of a built-in kind. */
tw_pattern_fn* tw__pattern_function(uint32_t kind);

/* ---- pattern_ring.c */

/* The number of rings that fit its radius. */
uint32_t tw__ring_count(const tw_pattern_def* def);

/* Places a pattern's next ring, unless its function is not bound or memory runs out. */
void tw__pattern_place_ring(tw_world* world, uint32_t index);

/* ---- pattern_trail.c */

/* Makes the trail safe to change, with room for more spots that keep `gap` meters apart. False means out of memory. */
bool tw__trail_prepare(tw_world* world, tw__trail** trail, uint32_t extra, float gap);

/* Adds a point, unless an earlier one is within the gap. */
bool tw__trail_claim(tw__trail* trail, const double point[2]);

void tw__archive_trail(tw__archive* archive, tw__trail** trail);

/* ---- pattern_flames.c */

extern const tw__call_type tw__flame_place_call, tw__flame_remove_call;

/* Whether a point has a floor, and neither a wall, water nor protection. */
bool tw__flame_can_stand(const tw_world* world, uint32_t layer, const double point[2]);

/* Starts a fire for an owner, unless `fire` names one already. */
tw_result tw__join_or_begin_fire(tw_world* world, uint64_t owner, const double point[2], tw_id* fire);

/* Adds a flame, for which there must be room, of a live fire. */
tw_id tw__flame_add(tw_world* world, const tw_flame_def* def, tw_id pattern);

/* Lets the flames act, and drops those that have ended or are too many. */
void tw__flames_step(tw_world* world);
void tw__flames_trim(tw_world* world);
void tw__flames_remove_pattern(tw_world* world, tw_id pattern);
void tw__archive_flames(tw__archive* archive);

#endif
