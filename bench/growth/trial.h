/* One run of a case at one size, timed phase by phase. */
#ifndef TW_BENCH_GROWTH_TRIAL_H
#define TW_BENCH_GROWTH_TRIAL_H

#include "kinds.h"

enum { MOST_PHASES = 32 };

typedef struct timings {
    uint32_t count;
    const char* names[MOST_PHASES];
    double seconds[MOST_PHASES];
} timings;

/* Creates, steps, edits and ends the objects of a kind, among those of `beside` if that is not null. The counts and the
 * area of the world are multiplied by `scale`. */
timings run_trial(const kind* timed, const kind* beside, uint32_t scale);

#endif
