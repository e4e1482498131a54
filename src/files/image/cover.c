#include "files/image/cover.h"

#include <math.h>

enum { LEAST_OPAQUE = 128, EDGE_REACH = 2 };

/* Trying every pair takes long, and with more colors than this nearly any color is a mix of some pair. */
enum { MOST_PAIRED_COLORS = 16 };

typedef struct matcher {
    const tw__raster* image;
    const tw__color_key* key;
    const uint8_t* exact; /* for each pixel, the color of the key that is within the tolerance, or TW__UNPAINTED */
} matcher;

static int distance_between(const uint8_t* one, const uint8_t* other) {
    int distance = 0;
    for (int channel = 0; channel < 3; channel++) {
        const int difference = abs(one[channel] - other[channel]);
        distance = difference > distance ? difference : distance;
    }
    return distance;
}

static uint8_t nearest_color(const tw__color_key* key, const uint8_t* pixel) {
    uint32_t nearest = 0;
    int least = 256;
    for (uint32_t i = 0; i < key->count && least > 0; i++) {
        const int distance = distance_between(pixel, key->colors[i]);
        nearest = distance < least ? i : nearest;
        least = distance < least ? distance : least;
    }
    return (uint8_t)nearest;
}

/* Gives whether every opaque pixel has a color of the key. */
static bool match_exactly(const tw__raster* image, const tw__color_key* key, uint8_t* matches) {
    bool is_complete = true;
    for (size_t i = 0; i < (size_t)image->columns * image->rows; i++) {
        const uint8_t* pixel = image->samples + 4 * i;
        if (i > 0 && memcmp(pixel, pixel - 4, 4) == 0) {
            matches[i] = matches[i - 1];
            continue;
        }
        const uint8_t nearest = nearest_color(key, pixel);
        const bool is_near = distance_between(pixel, key->colors[nearest]) <= (int)key->tolerance;
        matches[i] = is_near && pixel[3] >= LEAST_OPAQUE ? nearest : TW__UNPAINTED;
        is_complete &= is_near || pixel[3] < LEAST_OPAQUE;
    }
    return is_complete;
}

/* What lies within EDGE_REACH of a pixel. */
typedef struct surroundings {
    uint8_t least[3]; /* of the key's colors there */
    uint8_t most[3];
    uint8_t nearest; /* of those colors, or TW__UNPAINTED */
    bool is_uniform; /* all pixels there have the same color */
} surroundings;

static void include_color(surroundings* around, const tw__color_key* key, const uint8_t* pixel, uint8_t index) {
    const uint8_t* color = key->colors[index];
    for (int channel = 0; channel < 3; channel++) {
        around->least[channel] = color[channel] < around->least[channel] ? color[channel] : around->least[channel];
        around->most[channel] = color[channel] > around->most[channel] ? color[channel] : around->most[channel];
    }
    if (around->nearest == TW__UNPAINTED ||
        distance_between(pixel, color) < distance_between(pixel, key->colors[around->nearest])) {
        around->nearest = index;
    }
}

static surroundings look_around(const matcher* match, size_t index) {
    const tw__raster* image = match->image;
    const uint8_t* pixel = image->samples + 4 * index;
    const size_t column = index % image->columns;
    const size_t row = index / image->columns;
    surroundings around = {{255, 255, 255}, {0, 0, 0}, TW__UNPAINTED, true};
    for (size_t z = row > EDGE_REACH ? row - EDGE_REACH : 0; z <= row + EDGE_REACH && z < image->rows; z++) {
        for (size_t x = column > EDGE_REACH ? column - EDGE_REACH : 0; x <= column + EDGE_REACH && x < image->columns;
             x++) {
            const size_t other = z * image->columns + x;
            around.is_uniform &= memcmp(image->samples + 4 * other, pixel, 3) == 0;
            if (match->exact[other] != TW__UNPAINTED) {
                include_color(&around, match->key, pixel, match->exact[other]);
            }
        }
    }
    return around;
}

/* Whether a color is within the tolerance of some mix of two others. */
static bool is_mix_of(const uint8_t* pixel, const uint8_t* one, const uint8_t* other, uint32_t tolerance) {
    double along = 0;
    double length = 0;
    for (int channel = 0; channel < 3; channel++) {
        along += (pixel[channel] - one[channel]) * (other[channel] - one[channel]);
        length += (other[channel] - one[channel]) * (other[channel] - one[channel]);
    }
    const double share = length > 0 ? fmin(fmax(along / length, 0), 1) : 0;
    uint8_t mix[3];
    for (int channel = 0; channel < 3; channel++) {
        mix[channel] = (uint8_t)lround(one[channel] + share * (other[channel] - one[channel]));
    }
    return distance_between(pixel, mix) <= (int)tolerance;
}

/* A soft brush leaves wide edges, and a thin line may be blended all through, so neither is near its pure colors. */
static uint8_t match_any_pair(const tw__color_key* key, const uint8_t* pixel) {
    for (uint32_t one = 0; one < key->count && key->count <= MOST_PAIRED_COLORS; one++) {
        for (uint32_t other = 0; other < one; other++) {
            const uint8_t* colors[2] = {key->colors[one], key->colors[other]};
            if (is_mix_of(pixel, colors[0], colors[1], key->tolerance)) {
                return (uint8_t)(distance_between(pixel, colors[0]) < distance_between(pixel, colors[1]) ? one : other);
            }
        }
    }
    return TW__UNPAINTED;
}

/* The color that a pixel of a smoothed edge is nearest to, or TW__UNPAINTED if it is no blend of the key's colors. A
 * whole region of one color is no edge: the key lacks that color. */
static uint8_t match_blend(const matcher* match, size_t index) {
    const tw__color_key* key = match->key;
    const uint8_t* pixel = match->image->samples + 4 * index;
    const surroundings around = look_around(match, index);
    bool is_between = around.nearest != TW__UNPAINTED;
    for (int channel = 0; channel < 3; channel++) {
        is_between &= pixel[channel] + key->tolerance >= around.least[channel] &&
                      pixel[channel] <= around.most[channel] + key->tolerance;
    }
    if (is_between) {
        return around.nearest;
    }
    return around.is_uniform ? TW__UNPAINTED : match_any_pair(key, pixel);
}

static uint8_t* match_blends(tw_loader* loader, tw__location place, const matcher* match) {
    const tw__raster* image = match->image;
    const size_t count = (size_t)image->columns * image->rows;
    uint8_t* matches = tw__loader_take(loader, count);
    for (size_t i = 0; matches && i < count; i++) {
        const uint8_t* pixel = image->samples + 4 * i;
        const bool is_blend = match->exact[i] == TW__UNPAINTED && pixel[3] >= LEAST_OPAQUE;
        matches[i] = is_blend ? match_blend(match, i) : match->exact[i];
        if (is_blend && matches[i] == TW__UNPAINTED) {
            tw__error(
                loader, place,
                "the image has the color #%02x%02x%02x at pixel %u, %u, which is not in the key; add it, or raise "
                "the tolerance. If red, green, blue and alpha are weights, use 'channels' in place of 'key'",
                pixel[0], pixel[1], pixel[2], (unsigned)(i % image->columns), (unsigned)(i / image->columns));
            return NULL;
        }
    }
    return matches;
}

uint8_t* tw__match_colors(tw_loader* loader, tw__location place, const tw__raster* image, const tw__color_key* key) {
    const size_t count = (size_t)image->columns * image->rows;
    size_t first_opaque = 0;
    while (first_opaque < count && image->samples[4 * first_opaque + 3] < LEAST_OPAQUE) {
        first_opaque++;
    }
    if (first_opaque == count) {
        tw__warning(loader, place,
                    "the image paints nothing, since its alpha makes every pixel clear; if red, green, blue and alpha "
                    "are weights, use 'channels' in place of 'key'");
    }
    uint8_t* exact = tw__loader_take(loader, count);
    return !exact || match_exactly(image, key, exact) ? exact
                                                      : match_blends(loader, place, &(matcher){image, key, exact});
}

uint8_t* tw__weigh_channels(tw_loader* loader, tw__location place, const tw__raster* image, uint32_t channel_count) {
    const size_t count = (size_t)image->columns * image->rows;
    uint8_t* matches = tw__loader_take(loader, count);
    bool is_opaque = true;
    bool has_color = false;
    for (size_t i = 0; matches && i < count; i++) {
        const uint8_t* weights = image->samples + 4 * i;
        uint32_t heaviest = 0;
        for (uint32_t channel = 1; channel < channel_count; channel++) {
            heaviest = weights[channel] > weights[heaviest] ? channel : heaviest;
        }
        matches[i] = weights[heaviest] > 0 ? (uint8_t)heaviest : TW__UNPAINTED;
        is_opaque &= weights[3] == 255;
        has_color |= weights[0] + weights[1] + weights[2] > 0;
    }
    if (channel_count == 4 && is_opaque && has_color) {
        tw__error(loader, place,
                  "the image is opaque all over, so its alpha holds no weights; name three channels, or export it with "
                  "its fourth layer as alpha");
        return NULL;
    }
    return matches;
}
