/* Heightmaps as terrain tools export them. */
#ifndef TW_FILES_IMAGE_HEIGHTMAP_H
#define TW_FILES_IMAGE_HEIGHTMAP_H

#include "files/image/png.h"

/* In the order of TW__HEIGHT_FORMAT_NAMES. */
typedef enum tw__height_format {
    TW__HEIGHTS_AUTO,
    TW__HEIGHTS_UINT8,
    TW__HEIGHTS_UINT16_LE,
    TW__HEIGHTS_UINT16_BE,
    TW__HEIGHTS_INT16_LE,
    TW__HEIGHTS_INT16_BE,
    TW__HEIGHTS_FLOAT32_LE,
    TW__HEIGHTS_FLOAT32_BE,
    TW__HEIGHTS_TERRAIN_RGB, /* this and the rest are for a PNG */
    TW__HEIGHTS_TERRARIUM,
    TW__HEIGHTS_RGB24,
    TW__HEIGHTS_RG16,
    TW__HEIGHTS_RED,
    TW__HEIGHTS_ALPHA,
    TW__HEIGHTS_BRIGHTNESS
} tw__height_format;

#define TW__HEIGHT_FORMAT_NAMES                                                                                      \
    "auto, uint8, uint16_le, uint16_be, int16_le, int16_be, float32_le, float32_be, terrain_rgb, terrarium, rgb24, " \
    "rg16, red, alpha, brightness"

/* A heightmap's file, and what the scene says about it. */
typedef struct tw__height_file {
    tw_loader* loader;
    tw__location place; /* where it was named, and where a failure is reported */
    tw__source_file source;
    tw__height_format format;
    uint32_t columns; /* 0 if the size is not stated */
    uint32_t rows;
} tw__height_file;

/* What the values of a heightmap stand for. */
typedef enum tw__height_unit {
    TW__HEIGHT_SHARES, /* of a range, from 0 to 1 */
    TW__HEIGHT_METERS,
    TW__HEIGHT_GRID_UNIT,   /* meters, unless they are from 0 to 1 and the scene gives a range */
    TW__HEIGHT_UNKNOWN_UNIT /* floats may be either */
} tw__height_unit;

typedef struct tw__heightmap {
    uint32_t columns;
    uint32_t rows;
    float* values; /* row by row from the top, and NaN where the file has no data; they last as long as the sources */
    tw__height_unit unit;
} tw__heightmap;

/* Reads a file of any kind. */
bool tw__read_heightmap(const tw__height_file* file, tw__heightmap* out);

/* Whether a file's name is that of samples with no header. */
bool tw__is_raw_path(const char* path);

/* Each reads one kind: samples with no header, and an ESRI ASCII grid. */
bool tw__read_raw_heights(const tw__height_file* file, tw__heightmap* out);
bool tw__read_ascii_grid(const tw__height_file* file, tw__heightmap* out);

/* Checks a size against the limits and against the stated one, and makes room for the values. */
bool tw__start_heightmap(const tw__height_file* file, uint32_t columns, uint32_t rows, tw__heightmap* out);

/* Whether a height is one that tools write for missing data. That is often the least float, to any number of digits. */
static inline bool tw__marks_no_data(double height) {
    return height == -9999 || height == -32767 || height == -32768 || !(height > -1e38 && height < 1e38);
}

#endif
