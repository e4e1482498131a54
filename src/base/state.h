/* The world as its systems see it. Each system's state is opaque here, so a system reaches only those whose headers
 * it may include. A load builds a whole new set and swaps it in: keep no pointer to a tw_world or to another system. */
#ifndef TW_BASE_STATE_H
#define TW_BASE_STATE_H

#include "base/host.h"

/* Raise it whenever the same inputs would give another hash, or working state changes its layout. */
enum { TW__SIMULATION_VERSION = 2 };

typedef struct tw__archive tw__archive;
typedef struct tw__table tw__table;
typedef struct tw__call_type tw__call_type;
typedef struct tw__ground_change tw__ground_change;
typedef struct tw__splash tw__splash;

/* What a system gives the world. Every function is optional, and both lists end with a null. */
typedef struct tw__system {
    const char* name;
    const tw__table* const* tables;
    const tw__call_type* const* calls;

    /* Allocates an empty state. Every rollback calls it, so it must be cheap: allocate scratch on first use. */
    tw_result (*create)(tw_world* world);
    /* Adds what a new world has from the start, such as built-in materials. A load does not call it. */
    tw_result (*populate)(tw_world* world);
    /* Frees the state, which may be null or half loaded. */
    void (*destroy)(tw_world* world);

    /* Saves, loads or hashes the system's lasting state. A load fills a state fresh from `create`. */
    void (*transfer_state)(tw_world* world, tw__archive* archive);
    /* Saves or loads what is needed only to continue bit for bit, such as queues and caches. It is not hashed. */
    void (*transfer_working)(tw_world* world, tw__archive* archive);
    /* Runs in place of that load when another simulation version wrote the snapshot. */
    tw_result (*rebuild_working)(tw_world* world);

    /* Runs once every system has loaded a snapshot, to rebuild what depends on higher ones too. */
    tw_result (*finish_load)(tw_world* world);

    /* Called as soon as the ground changes. It cannot fail: if memory runs out, it catches up later or warns. */
    void (*ground_changed)(tw_world* world, const tw__ground_change* change);
    /* Called once a splash has lit the cells that it reaches, or has added `heat` to them if that is above 0. */
    void (*splash_lit)(tw_world* world, const tw__splash* splash, tw_id fire, float heat);
    /* Called once a splash has put them out, and has wet them for some seconds. */
    void (*splash_doused)(tw_world* world, const tw__splash* splash, float wet_time);
    /* Makes the events raised since the last time readable, at the end of a step. */
    void (*publish_events)(tw_world* world);
} tw__system;

typedef struct tw__attachment {
    void* bytes; /* a shared block */
    char name[TW_NAME_SIZE];
} tw__attachment;

struct tw_world {
    tw__host* host;
    const tw__system* const* systems; /* lowest first */
    uint32_t system_count;

    tw_world_def def;
    uint64_t step;      /* steps completed; during a step, the index of that step */
    float step_seconds; /* 1 / step_rate */
    int32_t columns;    /* cells along x and z, which follow from the definition; 0 if there is no ground */
    int32_t rows;
    double cells_per_meter;
    bool is_loading; /* from a snapshot, during which changes to space are not announced */
    bool is_copy;    /* made by tw__state_clone, so the host must notice nothing of it */

    struct tw__space* space;
    struct tw__gases* gases;
    struct tw__hazard* hazard;
    struct tw__fire* fire;
    struct tw__burnables* burnables;
    struct tw__patterns* patterns;
    struct tw__flocks* flocks;
    struct tw__trees* trees;
    struct tw__agents* agents;
    struct tw__leaves* leaves;
    struct tw__timeline* timeline;
    struct tw__replica* replica; /* null unless the world is a client, whose fires are a server's */
    TW__ARRAY(tw__attachment) attachments;
};

static inline tw__memory* tw__memory_of(const tw_world* world) {
    return &world->host->memory;
}

/* Seconds since the world began; during a step, the time of its start. */
static inline double tw__time(const tw_world* world) {
    return (double)world->step / world->def.step_rate;
}

/* The fewest steps that last at least this long. A float's rounding error does not add a step. */
uint64_t tw__steps_for(const tw_world* world, double seconds);

/* Sets `fresh` up as an empty world at step 0 with the host and systems of `model`, as far as `system_count`. */
tw_result tw__state_create(const tw_world* model, uint32_t system_count, const tw_world_def* def, tw_world* fresh);
void tw__state_destroy(tw_world* world);

/* Copies the systems from the lowest through `last`, sharing tiles, for a simulation that runs ahead on the side. */
tw_result tw__state_clone(tw_world* world, const tw__system* last, tw_world* copy);

/* Frees what paged arrays keep for the next checkpoint or hash, which then costs the whole of them. */
void tw__state_free_pages(tw_world* world);

/* For tests: fails, naming the array, if an item has changed without a touch since the last checkpoint or hash. */
tw_result tw__state_check_pages(tw_world* world);

/* A copy of the state in memory, as a checkpoint holds it: plain bytes, and the shared blocks that they refer to. */
typedef struct tw__image {
    tw_world_def def;
    uint64_t step;
    uint32_t system_count;
    tw__bytes bytes;
    TW__ARRAY(void*) shared;
} tw__image;

/* Replaces what the image held. If it fails, the image is left empty. */
tw_result tw__image_save(tw_world* world, uint32_t system_count, tw__image* image);
/* Loads an image into `fresh`, which takes over the paged arrays of `world` and must then replace it. If it fails, the
 * world is as it was. */
tw_result tw__image_restore(tw_world* world, const tw__image* image, tw_world* fresh);
void tw__image_empty(tw__memory* memory, tw__image* image); /* keeps its capacity */
void tw__image_free(tw__memory* memory, tw__image* image);

#endif
