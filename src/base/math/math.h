/* Math that gives the same bits everywhere. It uses only add, multiply, divide and square root, because the C
 * library's sinf, atan2f, expf and powf differ between platforms. */
#ifndef TW_BASE_MATH_MATH_H
#define TW_BASE_MATH_MATH_H

#include "base/platform/platform.h"

#include <math.h>

#define TW__PI 3.14159265358979323846

/* m from the origin, each way: the range of every position that a caller gives. */
#define TW__REACH 1e5

/* Good to about 1e-12. Angles are radians, up to 1e9 either way; beyond that they count as 0. */
double tw__sin(double angle);
double tw__cos(double angle);
double tw__atan2(double y, double x);
double tw__exp(double x);                     /* 0 below -700, and held at exp(700) above 700 */
double tw__log(double x);                     /* x is a normal number above 0 */
double tw__pow(double base, double exponent); /* 0 for a base of 0 or less */

/* Rounds down. The value must fit an int32_t. */
static inline int32_t tw__floor(double value) {
    const int32_t whole = (int32_t)value;
    return whole - (value < whole);
}

static inline int32_t tw__floorf(float value) {
    const int32_t whole = (int32_t)value;
    return whole - (value < (float)whole);
}

static inline float tw__minf(float a, float b) {
    return a < b ? a : b;
}

static inline float tw__maxf(float a, float b) {
    return a > b ? a : b;
}

/* The clamps turn NaN into `low`. */
static inline float tw__clampf(float value, float low, float high) {
    return tw__minf(tw__maxf(value, low), high);
}

static inline double tw__min(double a, double b) {
    return a < b ? a : b;
}

static inline double tw__max(double a, double b) {
    return a > b ? a : b;
}

static inline double tw__clamp(double value, double low, double high) {
    return tw__min(tw__max(value, low), high);
}

static inline int32_t tw__mini(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static inline int32_t tw__maxi(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static inline int32_t tw__clampi(int32_t value, int32_t low, int32_t high) {
    return tw__mini(tw__maxi(value, low), high);
}

static inline uint32_t tw__minu(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline uint32_t tw__maxu(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static inline float tw__lerpf(float from, float to, float fraction) {
    return from + (to - from) * fraction;
}

/* Narrows a span of fractions to where `start + way * fraction` lies from `low` to `high`. False if nothing is left. */
static inline bool tw__clip_span(double start, double way, double low, double high, double span[2]) {
    if (fabs(way) < 1e-12) {
        return start >= low && start <= high && span[0] <= span[1];
    }
    const double at_low = (low - start) / way;
    const double at_high = (high - start) / way;
    span[0] = tw__max(span[0], tw__min(at_low, at_high));
    span[1] = tw__min(span[1], tw__max(at_low, at_high));
    return span[0] <= span[1];
}

typedef struct tw__vec2 {
    float x, z;
} tw__vec2;

typedef struct tw__vec3 {
    float x, y, z;
} tw__vec3;

static inline tw__vec3 tw__add3(tw__vec3 a, tw__vec3 b) {
    return (tw__vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline tw__vec3 tw__subtract3(tw__vec3 a, tw__vec3 b) {
    return (tw__vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline tw__vec3 tw__scale3(tw__vec3 a, float factor) {
    return (tw__vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline float tw__dot3(tw__vec3 a, tw__vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline tw__vec3 tw__cross3(tw__vec3 a, tw__vec3 b) {
    return (tw__vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float tw__length3(tw__vec3 a) {
    return sqrtf(tw__dot3(a, a));
}

/* The unit vector along `a`, or `fallback` if it is too short to have a direction. */
static inline tw__vec3 tw__normalize3(tw__vec3 a, tw__vec3 fallback) {
    const float length = tw__length3(a);
    return length > 1e-12F ? tw__scale3(a, 1 / length) : fallback;
}

/* The offset between two positions, which is small enough for floats when they are near each other. */
static inline tw__vec3 tw__offset3(const double to[3], const double from[3]) {
    return (tw__vec3){(float)(to[0] - from[0]), (float)(to[1] - from[1]), (float)(to[2] - from[2])};
}

#endif
