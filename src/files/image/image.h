/* Heightmaps and material maps. Their samples last as long as the loader's sources. */
#ifndef TW_FILES_IMAGE_IMAGE_H
#define TW_FILES_IMAGE_IMAGE_H

#include "files/loader/loader.h"

enum { TW__MAX_IMAGE_SIDE = 16385, TW__MAX_IMAGE_SIZE = 600 << 20 };

typedef struct tw__raster {
    uint32_t columns;
    uint32_t rows;
    void* samples; /* row by row from the top */
} tw__raster;

/* A float from 0 to 1 for each sample of a PNG of any kind, or of a square of 16-bit little-endian numbers. `place` is
 * where the file was named, and where a failure is reported. */
bool tw__read_heightmap(tw_loader* loader, tw__location place, const tw__source_file* source, tw__raster* out);

/* Red, green, blue and alpha, a byte each, for each pixel of a PNG of any kind. */
bool tw__read_color_map(tw_loader* loader, tw__location place, const tw__source_file* source, tw__raster* out);

#endif
