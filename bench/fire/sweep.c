#include "sweep.h"

#include "timing.h"

#include <math.h>

enum { IDLE, BURNING, BURNT, STEPS = 120 };

double sweep_step_seconds(int side, int radius) {
    const int cells = side * side;
    const float dt = 1 / 60.F;
    const float rate = 1; /* moves the front at about 1.1 m/s */
    float* heat = calloc(cells, sizeof *heat);
    float* timer = calloc(cells, sizeof *timer);
    unsigned char* state = calloc(cells, 1);
    unsigned char* obstacle = calloc(cells, 1);
    if (!heat || !timer || !state || !obstacle) {
        abort();
    }
    for (int i = 0; i < cells; i++) {
        const int x = i % side - side / 2;
        const int y = i / side - side / 2;
        const float age = (radius - hypotf(x, y)) / 2.2F;
        state[i] = age < 0 ? IDLE : age < 6 ? BURNING : BURNT;
        timer[i] = 6 - age;
    }
    const double start = bench_thread_seconds();
    for (int step = 0; step < STEPS; step++) {
        for (int y = 1; y < side - 1; y++) {
            for (int i = y * side + 1; i < (y + 1) * side - 1; i++) {
                if (state[i] == BURNING) {
                    for (int dy = -1; dy <= 1; dy++) {
                        for (int dx = -1; dx <= 1; dx++) {
                            if ((dx || dy) && !obstacle[i + dy * side + dx]) {
                                heat[i + dy * side + dx] += rate * (dx && dy ? 0.707F : 1) * dt;
                            }
                        }
                    }
                    timer[i] -= dt;
                    if (timer[i] <= 0) {
                        state[i] = BURNT;
                        heat[i] = 0;
                    }
                } else if (state[i] == IDLE && heat[i] >= 1) {
                    state[i] = BURNING;
                    timer[i] = 6;
                }
            }
        }
    }
    const double seconds = bench_thread_seconds() - start;
    int burning = 0;
    for (int i = 0; i < cells; i++) {
        burning += state[i] == BURNING;
    }
    free(heat);
    free(timer);
    free(state);
    free(obstacle);
    return burning > 0 ? seconds / STEPS : NAN;
}
