/* What every part of the viewer shares: failing, growing arrays, vectors and repeatable random numbers. */
#ifndef VIEWER_UTIL_H
#define VIEWER_UTIL_H

#define CGLM_FORCE_DEPTH_ZERO_TO_ONE
#include <cglm/struct.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(items) (sizeof(items) / sizeof((items)[0]))
#define TURN 6.2831853f

/* Prints the message and exits with status 1. For what the viewer cannot run without: memory and its device. */
_Noreturn void fail(const char* format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed memory, never null. */
void* allocate(size_t count, size_t size);

/* Makes room for `needed` items, and returns where they now are. */
void* reserve_items(void* items, uint32_t* capacity, uint32_t needed, size_t size);

/* A growing array, empty when zeroed. ARRAY_ADD gives the address of `added` new items, which are not initialized. */
#define ARRAY(type)        \
    struct {               \
        type* items;       \
        uint32_t count;    \
        uint32_t capacity; \
    }
#define ARRAY_RESIZE(array, size) \
    ((array).count = (size),      \
     (array).items = reserve_items((array).items, &(array).capacity, (array).count, sizeof(*(array).items)))
#define ARRAY_ADD(array, added) (ARRAY_RESIZE(array, (array).count + (added)), (array).items + (array).count - (added))

static inline vec3s xyz(float x, float y, float z) {
    return (vec3s){{x, y, z}};
}

static inline vec3s vector_of(const float* three) {
    return xyz(three[0], three[1], three[2]);
}

/* The point that lies `distance` times `direction` from `start`. */
static inline vec3s along(vec3s start, vec3s direction, float distance) {
    return glms_vec3_add(start, glms_vec3_scale(direction, distance));
}

/* A position of the world as floats from an origin. */
static inline vec3s relative_to(const double* origin, const double* position) {
    return xyz((float)(position[0] - origin[0]), (float)(position[1] - origin[1]), (float)(position[2] - origin[2]));
}

/* A share from 0 to 1 as a byte. */
static inline uint8_t to_byte(float share) {
    return (uint8_t)lroundf(glm_clamp_zo(share) * 255.0f);
}

/* Three shares of red, green and blue as 0xRRGGBB. */
static inline uint32_t hex_of(const float* color) {
    return (uint32_t)(to_byte(color[0]) << 16 | to_byte(color[1]) << 8 | to_byte(color[2]));
}

/* Turns 0xRRGGBB and an alpha from 0 to 1 into the bytes red, green, blue and alpha. */
uint32_t rgba(uint32_t hex, float alpha);

/* A seed for random_unit that depends on both numbers. */
uint32_t mix_seed(uint32_t first, uint32_t second);

/* The next number from 0 to 1, or between two bounds. */
float random_unit(uint32_t* seed);
float random_range(uint32_t* seed, float low, float high);

#endif
