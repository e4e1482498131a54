/* The built-in patterns, which use the same interface as a host's. */
#include "base/math/random.h"
#include "pattern/state.h"

static double angle_of(const tw_pattern_def* def, uint32_t arm) {
    return 2 * TW__PI * arm / def->directions;
}

static tw_pattern_spot spot_at(uint32_t arm, double angle, float distance) {
    return (tw_pattern_spot){{(float)tw__sin(angle) * distance, (float)tw__cos(angle) * distance}, arm, 0};
}

static uint64_t draw(const tw_pattern_ring* ring, uint32_t arm) {
    return tw__random(ring->seed, ring->index, arm, TW__PURPOSE('r', 'i', 'n', 'g'));
}

static uint32_t turned_ring(const tw_pattern_ring* ring, double turn, tw_pattern_spot* spots) {
    const tw_pattern_def* def = ring->def;
    for (uint32_t arm = 0; arm < def->directions; arm++) {
        spots[arm] = spot_at(arm, (double)def->heading + turn + angle_of(def, arm), ring->distance);
    }
    return def->directions;
}

static uint32_t radial(const tw_pattern_ring* ring, tw_pattern_spot* spots) {
    return turned_ring(ring, 0, spots);
}

static uint32_t directional(const tw_pattern_ring* ring, tw_pattern_spot* spots) {
    const tw_pattern_def* def = ring->def;
    const uint32_t count = radial(ring, spots);
    float largest = 0;
    for (uint32_t arm = 0; arm < count; arm++) {
        largest = tw__maxf(largest, def->weights[arm]);
    }
    for (uint32_t arm = 0; arm < count; arm++) {
        spots[arm].flags = tw__random_unit(draw(ring, arm)) < def->weights[arm] / largest ? 0 : TW_SPOT_NO_FLAME;
    }
    return count;
}

static uint32_t ellipse(const tw_pattern_ring* ring, tw_pattern_spot* spots) {
    const tw_pattern_def* def = ring->def;
    const tw_pattern_spot ahead = spot_at(0, (double)def->heading, 1);
    for (uint32_t arm = 0; arm < def->directions; arm++) {
        spots[arm] = spot_at(arm, angle_of(def, arm), ring->distance);
        const float across = spots[arm].offset[0] * def->aspect;
        const float along = spots[arm].offset[1];
        spots[arm].offset[0] = along * ahead.offset[0] + across * ahead.offset[1];
        spots[arm].offset[1] = along * ahead.offset[1] - across * ahead.offset[0];
    }
    return def->directions;
}

static uint32_t spiral(const tw_pattern_ring* ring, tw_pattern_spot* spots) {
    return turned_ring(ring, (double)ring->def->twist * (ring->index - 1), spots);
}

static uint32_t random_walk(const tw_pattern_ring* ring, tw_pattern_spot* spots) {
    const tw_pattern_def* def = ring->def;
    for (uint32_t arm = 0; arm < def->directions; arm++) {
        const float stray = def->wander * tw__random_signed(draw(ring, arm));
        spots[arm] = spot_at(arm, (double)(def->heading + stray) + angle_of(def, arm), def->spacing);
        spots[arm].offset[0] += ring->tips[2 * arm];
        spots[arm].offset[1] += ring->tips[2 * arm + 1];
    }
    return def->directions;
}

/* Gradient noise is spread about as a logistic curve of this width, which turns it into an even share. */
#define NOISE_WIDTH 0.2

static uint32_t noise(const tw_pattern_ring* ring, tw_pattern_spot* spots) {
    const tw_pattern_def* def = ring->def;
    const uint32_t count = radial(ring, spots);
    for (uint32_t arm = 0; arm < count; arm++) {
        const float value = tw__noise(ring->seed, (double)(spots[arm].offset[0] / def->noise_size), 0.5,
                                      (double)(spots[arm].offset[1] / def->noise_size));
        const double share = 1 / (1 + tw__exp((double)value / NOISE_WIDTH));
        spots[arm].flags = share < (double)def->noise_cover ? 0 : TW_SPOT_NO_FLAME;
    }
    return count;
}

tw_pattern_fn* tw__pattern_function(uint32_t kind) {
    static tw_pattern_fn* const functions[] = {radial, directional, ellipse, spiral, random_walk, noise};
    return functions[kind];
}
