/* The pixels of a PNG of any kind. They last as long as the loader's sources. */
#ifndef TW_FILES_IMAGE_PNG_H
#define TW_FILES_IMAGE_PNG_H

#include "files/loader/loader.h"

enum { TW__MAX_IMAGE_SIDE = 16385, TW__MAX_IMAGE_SIZE = 600 << 20 };

typedef struct tw__raster {
    uint32_t columns;
    uint32_t rows;
    uint32_t channels;
    uint8_t* samples; /* row by row from the top */
} tw__raster;

typedef enum tw__pixel_format {
    TW__PIXELS_RGBA8, /* four channels of a byte each */
    TW__PIXELS_WIDE   /* gray or RGB, and alpha if the file has it, each in two bytes with the high one first */
} tw__pixel_format;

bool tw__is_png(const tw__source_file* source);

/* `place` is where the file was named, and where a failure is reported. */
bool tw__read_png(tw_loader* loader, tw__location place, const tw__source_file* source, tw__pixel_format format,
                  tw__raster* out);

#endif
