#include "base/math/math.h"

#include <string.h>

#define LN2 0.69314718055994530942

static double nearest_whole(double value) {
    return tw__floor(value + 0.5);
}

/* The Taylor series, nested, after folding the angle into a quarter turn either way. */
static double sine_of_half_turns(double half_turns) {
    const double whole = nearest_whole(half_turns);
    const double x = (half_turns - whole) * TW__PI;
    double sum = 1;
    for (int n = 18; n >= 2; n -= 2) {
        sum = 1 - sum * (x * x) * (1.0 / (n * (n + 1)));
    }
    return ((int32_t)whole & 1) ? -(x * sum) : x * sum;
}

double tw__sin(double angle) {
    return sine_of_half_turns(fabs(angle) <= 1e9 ? angle / TW__PI : 0);
}

double tw__cos(double angle) {
    return sine_of_half_turns((fabs(angle) <= 1e9 ? angle / TW__PI : 0) + 0.5);
}

/* For x from 0 to 1. Halving the angle twice makes the series converge in a few terms. */
static double arctangent(double x) {
    x /= 1 + sqrt(1 + x * x);
    x /= 1 + sqrt(1 + x * x);
    double sum = 0;
    for (int n = 17; n >= 1; n -= 2) {
        sum = 1.0 / n - sum * (x * x);
    }
    return 4 * x * sum;
}

double tw__atan2(double y, double x) {
    const double across = fabs(x);
    const double up = fabs(y);
    if (across == 0 && up == 0) {
        return 0;
    }
    const double acute = up <= across ? arctangent(up / across) : TW__PI / 2 - arctangent(across / up);
    const double angle = x < 0 ? TW__PI - acute : acute;
    return y < 0 ? -angle : angle;
}

double tw__exp(double x) {
    if (!(x > -700)) {
        return 0;
    }
    x = tw__min(x, 700);
    const double doublings = nearest_whole(x / LN2);
    const double rest = x - doublings * LN2;
    double sum = 1;
    for (int n = 12; n >= 1; n--) {
        sum = 1 + sum * rest * (1.0 / n);
    }
    const uint64_t bits = (uint64_t)(1023 + (int32_t)doublings) << 52;
    double power = 0;
    memcpy(&power, &bits, sizeof power);
    return sum * power;
}

double tw__log(double x) {
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    int32_t exponent = (int32_t)(bits >> 52 & 0x7FF) - 1023;
    bits = (bits & ((1ULL << 52) - 1)) | 1023ULL << 52;
    double mantissa = 0;
    memcpy(&mantissa, &bits, sizeof mantissa);
    if (mantissa > 1.4142135623730951) {
        mantissa /= 2;
        exponent++;
    }
    const double ratio = (mantissa - 1) / (mantissa + 1);
    double sum = 0;
    for (int n = 17; n >= 1; n -= 2) {
        sum = 1.0 / n + sum * (ratio * ratio);
    }
    return exponent * LN2 + 2 * ratio * sum;
}

double tw__pow(double base, double exponent) {
    return base > 1e-300 ? tw__exp(exponent * tw__log(base)) : 0;
}
