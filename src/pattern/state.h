/* How patterns and their flames are kept, for the files of their system. */
#ifndef TW_PATTERN_STATE_H
#define TW_PATTERN_STATE_H

#include "fire/fire.h"
#include "pattern/pattern.h"
#include "space/objects/index.h"

/* m from a pattern's center, along each axis, within which its spots must lie. */
#define TW__PATTERN_REACH 2000.0F

/* m above its layer. An arm passes over what is lower, and a flame can stand on it. */
#define TW__ARM_CLEARANCE 0.3F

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
    tw__trail* trail;      /* a shared block, or null: the spots that have had a flame */
    uint32_t newest_flame; /* 1 + its place in the list of flames, or 0; not saved */
    bool has_warned;
} tw__pattern;

typedef struct tw__flame {
    tw_flame shown;
    uint64_t ends_at; /* a step */
    uint32_t lights_fuel;
    uint32_t earlier; /* 1 + the place of its pattern's previous flame, or 0; not saved */
    uint32_t is_out;
    uint32_t padding;
} tw__flame;

typedef struct tw__patterns {
    tw_flame_settings settings;
    tw__pool pool; /* of tw__pattern */
    tw_id last_flame;

    /* Oldest first. A flame that has gone out stays until the list is next compacted, but is not saved or hashed. */
    TW__ARRAY(tw__flame) flames;
    tw__pages flame_pages;
    uint32_t burning;      /* flames that are not out */
    uint32_t oldest;       /* all before this place are out */
    tw__index flame_index; /* by place in the list */
} tw__patterns;

typedef struct tw__pattern_binding {
    tw_pattern_fn* function;
    void* user;
} tw__pattern_binding;

/* ---- kinds.c */

/* The function of a built-in kind. */
tw_pattern_fn* tw__pattern_function(uint32_t kind);

/* ---- ring.c */

/* The number of rings that fit its radius. */
uint32_t tw__ring_count(const tw_pattern_def* def);

/* Places a pattern's next ring, unless its function is not bound or memory runs out. */
void tw__pattern_place_ring(tw_world* world, uint32_t index);

/* ---- trail.c */

/* Makes the trail safe to change, with room for more spots that keep `gap` meters apart. False means out of memory. */
bool tw__trail_prepare(tw_world* world, tw__trail** trail, uint32_t extra, float gap);

/* Adds a point, unless an earlier one is within the gap. */
bool tw__trail_claim(tw__trail* trail, const double point[2]);

void tw__archive_trail(tw__archive* archive, tw__trail** trail);

/* ---- flame_list.c */

static inline void tw__flame_touch(const tw_world* world, const tw__flame* flame) {
    tw__pages_touch(&world->patterns->flame_pages, (uint32_t)(flame - world->patterns->flames.items));
}

/* Makes room for more flames. False means out of memory. */
bool tw__flames_reserve(tw_world* world, uint32_t extra);

/* Adds a flame that there is room for, with a greater id than all before it. */
tw__flame* tw__flames_append(tw_world* world, const tw__flame* flame);

/* Put out one flame, or those of a pattern. */
void tw__flame_put_out(tw_world* world, tw__flame* flame);
void tw__flames_remove_pattern(tw_world* world, const tw__pattern* pattern);

/* Puts out the oldest flames past the budget, and may compact the list. */
void tw__flames_trim(tw_world* world);

/* The system's hook: puts out the flames that a splash reaches. */
void tw__flames_douse(tw_world* world, const tw__splash* splash, float wet_time);

/* Null if it has gone out. */
tw__flame* tw__flame_find(const tw_world* world, tw_id id);

void tw__archive_flames(tw__archive* archive);

/* ---- flames.c */

extern const tw__call_type tw__flame_place_call, tw__flame_remove_call;

/* Whether a point has a floor, and no water, protection, wall or obstacle, except one around a burnable. */
bool tw__flame_can_stand(tw_world* world, uint32_t layer, const double point[2]);

/* Starts a fire for an owner, unless `fire` names one already. */
tw_result tw__join_or_begin_fire(tw_world* world, uint64_t owner, const double point[2], tw_id* fire);

/* Adds a flame of a live fire. There must be room for it. */
tw_id tw__flame_add(tw_world* world, const tw_flame_def* def, tw_id pattern);

/* Lets the flames act, and puts out those that have ended. */
void tw__flames_step(tw_world* world);

#endif
