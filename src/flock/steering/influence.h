/* Everything that frightens or draws a flock, as points. */
#ifndef TW_FLOCK_STEERING_INFLUENCE_H
#define TW_FLOCK_STEERING_INFLUENCE_H

#include "flock/state.h"

typedef struct tw__influence_search {
    const tw__flock* flock;
    const double* origin;     /* of the positions */
    const tw__flock_box* box; /* about the origin: what cannot reach it is left out. Null leaves nothing out. */
    const uint64_t* hunters;  /* as in tw__flock_lists; null means all flocks below the count */
    uint32_t hunter_count;
    void (*take)(void* user, const tw_flock_influence* influence);
    void* user;
} tw__influence_search;

static inline bool tw__flock_hunts(const tw__flock* flock) {
    return flock->def.hunt_radius > 0 && flock->count > 0 && !tw__flock_sleeps(flock);
}

/* Offers each to `take`, with prey last. */
void tw__find_influences(const tw_world* world, const tw__influence_search* search);

#endif
