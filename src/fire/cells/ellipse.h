/* How fast fire moves in each direction: an ellipse with the ignition at its rear focus. Lengths are in cells. */
#ifndef TW_FIRE_CELLS_ELLIPSE_H
#define TW_FIRE_CELLS_ELLIPSE_H

#include "base/math/math.h"

/* In the time that fire takes to spread 1 sideways, the center moves `lean` along `axis`, and the ends lie `ratio`
 * ahead of it and behind it. */
typedef struct tw__ellipse {
    tw__vec2 axis;
    float ratio;
    float lean;
    float ticks_per_cell; /* that time; for a shape alone, as a multiple of the time in calm air */
} tw__ellipse;

/* The shape in a felt wind, which includes the slope. The head runs at 1 + wind / 2 times the calm speed. */
static inline tw__ellipse tw__ellipse_in(tw__vec2 wind) {
    const float speed = sqrtf(wind.x * wind.x + wind.z * wind.z);
    if (speed < 1e-6F) {
        return (tw__ellipse){{1, 0}, 1, 0, 1};
    }
    /* Anderson's 0.936 exp(0.2566 u) + 0.461 exp(-0.1548 u) - 0.397, less 1, to 0.014%. The fit ends where it is 8. */
    const float u = tw__minf(speed, 8.4924F);
    const float high_terms = 0.002742953F + u * (5.901766e-05F + u * 2.236716e-05F);
    const float excess = u * (0.1688881F + u * 0.03590934F) + u * u * u * high_terms;
    const float lean = sqrtf(excess * (excess + 2));
    const float ratio = 1 + excess;
    return (tw__ellipse){{wind.x / speed, wind.z / speed}, ratio, lean, (ratio + lean) / (1 + 0.5F * speed)};
}

/* The time of a straight move. */
static inline float tw__travel_time(const tw__ellipse* ellipse, tw__vec2 move) {
    const float along = move.x * ellipse->axis.x + move.z * ellipse->axis.z;
    return ellipse->ticks_per_cell *
           (ellipse->ratio * sqrtf(move.x * move.x + move.z * move.z) - ellipse->lean * along);
}

/* The time that the head takes to cross a cell. */
static inline float tw__head_ticks(const tw__ellipse* ellipse) {
    return ellipse->ticks_per_cell / (ellipse->ratio + ellipse->lean);
}

/* A normal of the front, in the frame where the ellipse is a circle. */
static inline tw__vec2 tw__round_normal(const tw__ellipse* ellipse, tw__vec2 normal) {
    return (tw__vec2){ellipse->ratio * (normal.x * ellipse->axis.x + normal.z * ellipse->axis.z),
                      normal.z * ellipse->axis.x - normal.x * ellipse->axis.z};
}

/* Turns a vector from the ellipse's frame to the ground's. */
static inline tw__vec2 tw__from_axis(const tw__ellipse* ellipse, float along, float across) {
    return (tw__vec2){along * ellipse->axis.x - across * ellipse->axis.z,
                      along * ellipse->axis.z + across * ellipse->axis.x};
}

/* Of all the velocities that fire has here, the one that gains most along a normal, in cells per `ticks_per_cell`. */
static inline tw__vec2 tw__front_velocity(const tw__ellipse* ellipse, tw__vec2 normal) {
    const tw__vec2 round = tw__round_normal(ellipse, normal);
    const float scale = 1 / sqrtf(round.x * round.x + round.z * round.z);
    return tw__from_axis(ellipse, ellipse->lean + ellipse->ratio * round.x * scale, round.z * scale);
}

#endif
