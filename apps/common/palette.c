/* Pixels are counted in bins of 6 bits a channel. The group of bins with the greatest error is then cut in two across
 * its longest direction, again and again. giflib's quantizer has four times the error on our maps, and turns red roofs
 * orange; libimagequant is under the GPL. */
#include "palette.h"

#include <math.h>
#include <stdlib.h>

enum { BIN_COUNT = 1 << 18 };

typedef struct bin {
    uint64_t sums[3];
    uint32_t count;
    uint32_t key;
    float color[3];
    float weight;
} bin;

typedef struct group {
    uint32_t first;
    uint32_t end;
    double mean[3];
    double spread[3][3]; /* the weighted covariance */
    double error;        /* 0 if it is not to be cut */
} group;

struct palette {
    uint32_t places[BIN_COUNT]; /* 1 + a key's place in `bins`, or 0 */
    uint8_t indexes[BIN_COUNT];
    bin bins[BIN_COUNT];
    uint32_t bin_count;
    double tolerance;
    group groups[PALETTE_MOST_COLORS];
};

static uint32_t key_of(const uint8_t* pixel) {
    return (uint32_t)(pixel[0] >> 2) << 12 | (uint32_t)(pixel[1] >> 2) << 6 | (uint32_t)(pixel[2] >> 2);
}

palette* palette_create(void) {
    return calloc(1, sizeof(palette));
}

void palette_destroy(palette* colors) {
    free(colors);
}

void palette_clear(palette* colors) {
    for (uint32_t index = 0; index < colors->bin_count; index++) {
        colors->places[colors->bins[index].key] = 0;
    }
    colors->bin_count = 0;
}

void palette_count(palette* colors, const uint8_t* pixel) {
    const uint32_t key = key_of(pixel);
    if (!colors->places[key]) {
        colors->bins[colors->bin_count] = (bin){.key = key};
        colors->places[key] = ++colors->bin_count;
    }
    bin* counted = &colors->bins[colors->places[key] - 1];
    counted->count++;
    for (int channel = 0; channel < 3; channel++) {
        counted->sums[channel] += pixel[channel];
    }
}

static group measure(const palette* colors, uint32_t first, uint32_t end) {
    const bin* bins = colors->bins;
    group result = {.first = first, .end = end};
    double weight = 0;
    for (uint32_t index = first; index < end; index++) {
        weight += (double)bins[index].weight;
        for (int row = 0; row < 3; row++) {
            const double weighted = (double)bins[index].weight * (double)bins[index].color[row];
            result.mean[row] += weighted;
            for (int column = 0; column < 3; column++) {
                result.spread[row][column] += weighted * (double)bins[index].color[column];
            }
        }
    }
    for (int row = 0; row < 3; row++) {
        result.mean[row] /= weight;
    }
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            result.spread[row][column] -= weight * result.mean[row] * result.mean[column];
        }
    }
    const double error = result.spread[0][0] + result.spread[1][1] + result.spread[2][2];
    result.error = error > colors->tolerance * weight ? error : 0;
    return result;
}

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* A few rounds of power iteration, from the channel that varies most. */
static void find_longest_direction(const group* whole, double direction[3]) {
    int widest = 0;
    for (int channel = 1; channel < 3; channel++) {
        widest = whole->spread[channel][channel] > whole->spread[widest][widest] ? channel : widest;
    }
    for (int channel = 0; channel < 3; channel++) {
        direction[channel] = channel == widest;
    }
    for (int round = 0; round < 4; round++) {
        const double last[3] = {direction[0], direction[1], direction[2]};
        for (int channel = 0; channel < 3; channel++) {
            direction[channel] = dot(whole->spread[channel], last) / whole->error;
        }
    }
}

/* Moves the bins on one side of the mean to the front, and returns where the others begin. */
static uint32_t cut(bin* bins, const group* whole) {
    double direction[3];
    find_longest_direction(whole, direction);
    const double middle = dot(direction, whole->mean);
    uint32_t boundary = whole->first;
    for (uint32_t index = whole->first; index < whole->end; index++) {
        const bin moved = bins[index];
        const double color[3] = {(double)moved.color[0], (double)moved.color[1], (double)moved.color[2]};
        if (dot(direction, color) < middle) {
            bins[index] = bins[boundary];
            bins[boundary++] = moved;
        }
    }
    return boundary;
}

static uint32_t split_into_groups(palette* colors) {
    group* groups = colors->groups;
    groups[0] = measure(colors, 0, colors->bin_count);
    uint32_t count = 1;
    while (count < PALETTE_MOST_COLORS) {
        group* worst = groups;
        for (uint32_t index = 1; index < count; index++) {
            worst = groups[index].error > worst->error ? &groups[index] : worst;
        }
        if (worst->error <= 0) {
            break;
        }
        const uint32_t boundary = cut(colors->bins, worst);
        if (boundary == worst->first || boundary == worst->end) {
            worst->error = 0;
            continue;
        }
        groups[count++] = measure(colors, boundary, worst->end);
        *worst = measure(colors, worst->first, boundary);
    }
    return count;
}

uint32_t palette_choose(palette* colors, double tolerance, uint8_t chosen[PALETTE_MOST_COLORS][3]) {
    if (colors->bin_count == 0) {
        return 0;
    }
    for (uint32_t index = 0; index < colors->bin_count; index++) {
        bin* counted = &colors->bins[index];
        /* Less than in proportion, so that a few bright pixels keep their color beside a wide field. */
        counted->weight = powf((float)counted->count, 0.7F);
        for (int channel = 0; channel < 3; channel++) {
            counted->color[channel] = (float)counted->sums[channel] / (float)counted->count;
        }
    }
    colors->tolerance = tolerance;
    const uint32_t count = split_into_groups(colors);
    for (uint32_t index = 0; index < count; index++) {
        const group* one = &colors->groups[index];
        for (int channel = 0; channel < 3; channel++) {
            chosen[index][channel] = (uint8_t)lround(one->mean[channel]);
        }
        for (uint32_t member = one->first; member < one->end; member++) {
            colors->indexes[colors->bins[member].key] = (uint8_t)index;
        }
    }
    return count;
}

uint8_t palette_index(const palette* colors, const uint8_t* pixel) {
    return colors->indexes[key_of(pixel)];
}
