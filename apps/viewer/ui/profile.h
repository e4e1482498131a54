/* A graph of the time that each phase of the step takes. */
#ifndef VIEWER_PROFILE_H
#define VIEWER_PROFILE_H

#include "lists.h"

enum { MAX_PHASES = 16, PROFILE_BARS = 120 };

typedef struct profile {
    tw_phase_time phases[MAX_PHASES];
    uint32_t phase_count;
    float milliseconds[PROFILE_BARS][MAX_PHASES];
    uint32_t bars; /* recorded so far */
    uint64_t step;
} profile;

/* Adds a bar for the last step, if it is a new one. */
void profile_record(profile* times, const tw_world* world);
void profile_show(const profile* times, const tw_world* world);

#endif
