/* The baseline: the plain way to spread fire, which visits every cell in every step. */
#ifndef TW_BENCH_FIRE_SWEEP_H
#define TW_BENCH_FIRE_SWEEP_H

/* Thread seconds for a step of a square grid, starting from a ring of fire 6 s deep. Both sizes are in cells. */
double sweep_step_seconds(int side, int radius);

#endif
