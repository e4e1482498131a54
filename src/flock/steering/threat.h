/* Threats and attractors, which move by their velocity and may end by themselves. */
#ifndef TW_FLOCK_STEERING_THREAT_H
#define TW_FLOCK_STEERING_THREAT_H

#include "flock/state.h"

typedef struct tw__threat {
    tw_threat_def def;
    uint64_t last_step; /* in which it acts, or UINT64_MAX */
} tw__threat;

typedef struct tw__attractor {
    tw_attractor_def def;
    uint64_t last_step;
} tw__attractor;

extern const tw__table tw__threat_table, tw__attractor_table;
extern const tw__call_type tw__threat_move_call, tw__attractor_move_call;

/* Before the flocks move, and after. */
void tw__threats_move(tw_world* world);
void tw__threats_expire(tw_world* world);

void tw__archive_threats(tw__archive* archive);
void tw__threats_free(tw_world* world);

#endif
