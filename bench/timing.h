/* Clocks and summaries for the benchmarks. */
#ifndef TW_BENCH_TIMING_H
#define TW_BENCH_TIMING_H

#include <stdlib.h>
#include <time.h>

static inline double bench_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Seconds that this thread has run, which other programs on the machine barely disturb. */
static inline double bench_thread_seconds(void) {
    return bench_clock(CLOCK_THREAD_CPUTIME_ID);
}

/* Seconds on the wall, for runs on several threads. */
static inline double bench_wall_seconds(void) {
    return bench_clock(CLOCK_MONOTONIC);
}

static inline int bench_compare(const void* first, const void* second) {
    return (*(const double*)first > *(const double*)second) - (*(const double*)first < *(const double*)second);
}

/* Sorts the samples, and returns the one at a share from 0 to 1. */
static inline double bench_percentile(double* samples, size_t count, double share) {
    qsort(samples, count, sizeof *samples, bench_compare);
    return samples[(size_t)(share * (double)(count - 1))];
}

static inline double bench_mean(const double* samples, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += samples[i];
    }
    return sum / (double)count;
}

#endif
