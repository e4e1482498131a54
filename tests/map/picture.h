/* Pictures read back from files, by the decoders of libpng and giflib. */
#ifndef TW_TESTS_MAP_PICTURE_H
#define TW_TESTS_MAP_PICTURE_H

#include "support/support.h"

typedef struct pixel {
    uint8_t red, green, blue, alpha;
} pixel;

typedef struct picture {
    int width;
    int height;
    int frame_count;
    int hundredths; /* of all frames */
    long file_size;
    pixel* pixels; /* frame after frame, each whole */
} picture;

/* A file in the build folder. It is good until the next call. */
const char* scratch_path(const char* name);

/* Reads a PNG or a GIF, by its name, and removes the file. Free its pixels. */
picture take_picture(const char* path);

static inline pixel pixel_at(const picture* image, int frame, int x, int y) {
    return image->pixels[((size_t)frame * image->height + y) * image->width + x];
}

/* The greatest difference in any channel. */
int difference(pixel a, pixel b);

#endif
