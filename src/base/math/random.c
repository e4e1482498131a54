#include "base/math/random.h"

#include <string.h>

tw__vec3 tw__random_direction(uint64_t bits) {
    const float y = tw__random_signed(bits);
    const float ring = sqrtf(1 - y * y);
    const double angle = 2 * TW__PI * (double)tw__random_unit(bits << 24);
    return (tw__vec3){ring * (float)tw__cos(angle), y, ring * (float)tw__sin(angle)};
}

static float ease(float t) {
    return t * t * t * (t * (t * 6 - 15) + 10);
}

static float corner_slope(uint64_t seed, int64_t x, int64_t y, int64_t z, tw__vec3 offset) {
    const uint64_t bits = tw__mix(seed + (uint64_t)x * 0x9E3779B97F4A7C15ULL + (uint64_t)y * 0xC2B2AE3D27D4EB4FULL +
                                  (uint64_t)z * 0x165667B19E3779F9ULL);
    const tw__vec3 gradient = {tw__random_signed(bits), tw__random_signed(bits << 20), tw__random_signed(bits << 40)};
    return tw__dot3(gradient, offset);
}

float tw__noise(uint64_t seed, double x, double y, double z) {
    const int32_t cell[3] = {tw__floor(x), tw__floor(y), tw__floor(z)};
    const tw__vec3 inside = {(float)(x - cell[0]), (float)(y - cell[1]), (float)(z - cell[2])};
    float edges[4];
    for (int32_t edge = 0; edge < 4; edge++) {
        const int64_t up = edge & 1;
        const int64_t back = edge >> 1;
        const tw__vec3 near_offset = {inside.x, inside.y - (float)up, inside.z - (float)back};
        const tw__vec3 far_offset = {inside.x - 1, near_offset.y, near_offset.z};
        const float near_value = corner_slope(seed, cell[0], cell[1] + up, cell[2] + back, near_offset);
        const float far_value = corner_slope(seed, cell[0] + 1LL, cell[1] + up, cell[2] + back, far_offset);
        edges[edge] = tw__lerpf(near_value, far_value, ease(inside.x));
    }
    const float front = tw__lerpf(edges[0], edges[1], ease(inside.y));
    const float rear = tw__lerpf(edges[2], edges[3], ease(inside.y));
    return 1.6F * tw__lerpf(front, rear, ease(inside.z));
}

static uint64_t absorb(uint64_t lane, const uint8_t* bytes) {
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    lane = (lane ^ word) * 0x9E3779B97F4A7C15ULL;
    return lane ^ lane >> 29;
}

uint64_t tw__hash_bytes(uint64_t hash, const void* bytes, size_t size) {
    const uint8_t* next = bytes;
    hash += size;
    if (size >= 32) {
        /* Four lanes hide the latency of the multiplications. */
        uint64_t lanes[4] = {1, 2, 3, 4};
        for (; size >= 32; size -= 32, next += 32) {
            for (size_t lane = 0; lane < 4; lane++) {
                lanes[lane] = absorb(lanes[lane], next + 8 * lane);
            }
        }
        for (size_t lane = 0; lane < 4; lane++) {
            hash = tw__combine(hash, lanes[lane]);
        }
    }
    while (size > 0) {
        const size_t taken = size < 8 ? size : 8;
        uint64_t word = 0;
        memcpy(&word, next, taken);
        hash = tw__combine(hash, word);
        next += taken;
        size -= taken;
    }
    return hash;
}

uint64_t tw__hash_text(const char* text) {
    return tw__hash_bytes(0, text, strlen(text));
}
