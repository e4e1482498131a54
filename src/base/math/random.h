/* Hashes, and random numbers made from them. A draw is a pure function of (seed, step, id, purpose), so there is no
 * generator to save and the order of draws cannot matter. */
#ifndef TW_BASE_MATH_RANDOM_H
#define TW_BASE_MATH_RANDOM_H

#include "base/math/math.h"

/* A bijection in which every input bit reaches every output bit. The constants are those of SplitMix64. */
static inline uint64_t tw__mix(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL;
    return bits ^ bits >> 31;
}

/* Folds a value into a hash. Order matters. */
static inline uint64_t tw__combine(uint64_t hash, uint64_t value) {
    return tw__mix(hash * 0x9E3779B97F4A7C15ULL + value + 0x632BE59BD9B4E019ULL);
}

/* Keeps the draws of different features apart: four letters of the feature's name. */
#define TW__PURPOSE(a, b, c, d) ((uint32_t)(a) << 24 | (uint32_t)(b) << 16 | (uint32_t)(c) << 8 | (uint32_t)(d))

/* 64 random bits. Pass a step of 0 for a draw that is fixed for life, and tw__mix the result for further bits. */
static inline uint64_t tw__random(uint64_t seed, uint64_t step, uint64_t id, uint32_t purpose) {
    return tw__combine(tw__combine(tw__combine(seed, purpose), step), id);
}

/* From 0 up to but not including 1, from the top 24 bits. */
static inline float tw__random_unit(uint64_t bits) {
    return (float)(int32_t)(bits >> 40) * (1.0F / 16777216);
}

/* From -1 up to but not including 1. */
static inline float tw__random_signed(uint64_t bits) {
    return 2 * tw__random_unit(bits) - 1;
}

/* From 0 to count - 1. */
static inline uint32_t tw__random_below(uint64_t bits, uint32_t count) {
    return (uint32_t)((bits >> 32) * count >> 32);
}

/* Uniform over the unit sphere. */
tw__vec3 tw__random_direction(uint64_t bits);

/* Smooth gradient noise, within about -1 to 1, with features about 1 apart. Coordinates must fit an int32_t. */
float tw__noise(uint64_t seed, double x, double y, double z);

/* Any change within one 8-byte word changes the result, so this also serves as a checksum. */
uint64_t tw__hash_bytes(uint64_t hash, const void* bytes, size_t size);
uint64_t tw__hash_text(const char* text);

#endif
