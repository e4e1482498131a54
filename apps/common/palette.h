/* Chooses a few colors for many pixels. giflib's own quantizer keeps 5 bits a channel, which bands gentle shading. */
#ifndef TW_COMMON_PALETTE_H
#define TW_COMMON_PALETTE_H

#include <stdint.h>

enum { PALETTE_MOST_COLORS = 255 };

typedef struct palette palette;

/* Null if memory runs out. */
palette* palette_create(void);
void palette_destroy(palette* colors);

/* Forgets the pixels so far, and counts one more. A pixel is red, green and blue. */
void palette_clear(palette* colors);
void palette_count(palette* colors, const uint8_t* pixel);

/* Picks the colors and returns their number. It stops early once each is within `tolerance` of its pixels, as a mean
 * square in steps of 8 bits. */
uint32_t palette_choose(palette* colors, double tolerance, uint8_t chosen[PALETTE_MOST_COLORS][3]);

/* The chosen color that stands for a pixel that was counted. */
uint8_t palette_index(const palette* colors, const uint8_t* pixel);

#endif
