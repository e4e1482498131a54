#include "art/models.h"

static float slope_toward(uint32_t seed, uint32_t period, float corner_x, float corner_y, float x, float y) {
    seed = mix_seed(seed, (uint32_t)corner_x % period + period * ((uint32_t)corner_y % period));
    const float slope_x = random_range(&seed, -1, 1);
    return slope_x * (x - corner_x) + random_range(&seed, -1, 1) * (y - corner_y);
}

static float gradient_noise(uint32_t seed, uint32_t period, float x, float y) {
    const float left = floorf(x);
    const float top = floorf(y);
    const float across = glm_smooth(x - left);
    const float upper =
        glm_lerp(slope_toward(seed, period, left, top, x, y), slope_toward(seed, period, left + 1, top, x, y), across);
    const float lower = glm_lerp(slope_toward(seed, period, left, top + 1, x, y),
                                 slope_toward(seed, period, left + 1, top + 1, x, y), across);
    return glm_lerp(upper, lower, glm_smooth(y - top));
}

static float clouds(uint32_t seed, float x, float y) {
    float sum = 0.5f;
    float weight = 0.72f;
    for (uint32_t period = 4; period <= 64; period *= 2) {
        sum += weight * gradient_noise(seed + period, period, x * (float)period, y * (float)period);
        weight *= 0.58f;
    }
    return sum;
}

/* 0 on the borders between scattered points, and rising toward each point. */
static float cells(float x, float y) {
    const uint32_t period = 8;
    x = (x + 1) * (float)period;
    y = (y + 1) * (float)period;
    float nearest = 9;
    float second = 9;
    for (uint32_t row = (uint32_t)y - 1; row <= (uint32_t)y + 1; row++) {
        for (uint32_t column = (uint32_t)x - 1; column <= (uint32_t)x + 1; column++) {
            uint32_t seed = mix_seed(column % period, row % period);
            const float point_x = (float)column + random_unit(&seed);
            const float distance = hypotf(point_x - x, (float)row + random_unit(&seed) - y);
            second = fminf(second, fmaxf(distance, nearest));
            nearest = fminf(nearest, distance);
        }
    }
    return second - nearest;
}

void make_noise(uint32_t* texels) {
    for (uint32_t row = 0; row < NOISE_SIZE; row++) {
        for (uint32_t column = 0; column < NOISE_SIZE; column++) {
            const float x = (float)column / NOISE_SIZE;
            const float y = (float)row / NOISE_SIZE;
            const float color[3] = {clouds(1000, x, y), clouds(2000, x, y), clouds(3000, x, y)};
            *texels++ = rgba(hex_of(color), cells(x, y));
        }
    }
}
