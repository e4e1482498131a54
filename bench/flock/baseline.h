/* Separation, alignment and cohesion over nanoflann's k-d tree, with a neighbor radius of 1. */
#ifndef TW_BENCH_FLOCK_BASELINE_H
#define TW_BENCH_FLOCK_BASELINE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct baseline_flock baseline_flock;

/* Members spread evenly through a cube, with random headings. They move at 0.2 m/s in steps of 1/60 s. */
baseline_flock* baseline_create(uint32_t count, float side);
void baseline_step(baseline_flock* flock);
void baseline_destroy(baseline_flock* flock);

#ifdef __cplusplus
}
#endif
#endif
