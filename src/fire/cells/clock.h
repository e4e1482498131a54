/* The two clocks of fire. Ticks are fine enough to carry a front's speed through any step rate; they wrap every 18
 * hours, so only their differences mean anything. Timestamps are coarse, last for four years, and date what is kept. */
#ifndef TW_FIRE_CELLS_CLOCK_H
#define TW_FIRE_CELLS_CLOCK_H

#include "base/math/math.h"
#include "base/state.h"

typedef uint32_t tw__fire_time;
typedef uint32_t tw__timestamp; /* 0 is never */

enum {
    TW__TICK_RATE = 1 << 16,
    TW__TIMESTAMP_RATE = 1 << 5,
    TW__TICKS_PER_TIMESTAMP = TW__TICK_RATE / TW__TIMESTAMP_RATE,
    TW__LONGEST_WAIT = 1 << 28, /* ticks, 68 minutes: nothing lasts longer */
    TW__FAR_AHEAD = 1 << 30     /* ticks, later than every timer */
};

/* Ticks since the world began, without wrapping, at the start of a step. */
static inline uint64_t tw__clock_at(const tw_world* world, uint64_t step) {
    return step * TW__TICK_RATE / world->def.step_rate;
}

/* Below 0 if `tick` comes before `other`. */
static inline int32_t tw__ticks_after(tw__fire_time tick, tw__fire_time other) {
    return (int32_t)(tick - other);
}

static inline tw__fire_time tw__sooner(tw__fire_time tick, tw__fire_time other) {
    return tw__ticks_after(tick, other) < 0 ? tick : other;
}

static inline tw__fire_time tw__later(tw__fire_time tick, tw__fire_time other) {
    return tw__ticks_after(tick, other) > 0 ? tick : other;
}

/* Rounds a span of ticks, and holds it to what a timer can take. */
static inline uint32_t tw__whole_ticks(float ticks) {
    return (uint32_t)(int32_t)(tw__clampf(ticks, 0, TW__LONGEST_WAIT) + 0.5F);
}

static inline tw__timestamp tw__timestamp_of(uint64_t clock) {
    return (tw__timestamp)((clock + TW__TICKS_PER_TIMESTAMP / 2) / TW__TICKS_PER_TIMESTAMP + 1);
}

static inline double tw__timestamp_seconds(tw__timestamp timestamp) {
    return ((double)timestamp - 1) / TW__TIMESTAMP_RATE;
}

#endif
