/* Decides which material each pixel of an image stands for. */
#ifndef TW_FILES_IMAGE_COVER_H
#define TW_FILES_IMAGE_COVER_H

#include "files/image/png.h"

enum { TW__MAX_KEY_COLORS = 255, TW__UNPAINTED = 255 };

typedef struct tw__color_key {
    uint8_t colors[TW__MAX_KEY_COLORS][3];
    uint32_t count;
    uint32_t tolerance; /* of 255, in each channel */
} tw__color_key;

/* Each takes an image of TW__PIXELS_RGBA8, and gives a byte for each pixel: the place of its color in the key, or that
 * of its heaviest channel, or TW__UNPAINTED. Null, with the error reported at `place`, on failure. */
uint8_t* tw__match_colors(tw_loader* loader, tw__location place, const tw__raster* image, const tw__color_key* key);
uint8_t* tw__weigh_channels(tw_loader* loader, tw__location place, const tw__raster* image, uint32_t channel_count);

#endif
