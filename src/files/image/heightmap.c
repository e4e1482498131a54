/* Chooses a heightmap's reader, and takes heights from the pixels of a PNG. */
#include "files/image/heightmap.h"

/* How far apart, of 65,535, the channels of a pixel may be for it to count as gray. */
enum { GRAY_TOLERANCE = 2 * 257 };

typedef struct pixel {
    uint32_t red, green, blue, alpha; /* from 0 to 65,535 */
} pixel;

bool tw__start_heightmap(const tw__height_file* file, uint32_t columns, uint32_t rows, tw__heightmap* out) {
    if (columns < 2 || rows < 2 || columns > TW__MAX_IMAGE_SIDE || rows > TW__MAX_IMAGE_SIDE) {
        return tw__error_of(file->loader, TW_ERROR_LIMIT, file->place,
                            "'%.300s' has %u x %u samples; each side must have from 2 to %d", file->source.path,
                            columns, rows, TW__MAX_IMAGE_SIDE);
    }
    if (file->columns > 0 && (file->columns != columns || file->rows != rows)) {
        return tw__error(file->loader, file->place, "'%.300s' has %u x %u samples, but heightmap_size is [%u, %u]",
                         file->source.path, columns, rows, file->columns, file->rows);
    }
    float* values = tw__loader_take(file->loader, (size_t)columns * rows * sizeof *values);
    *out = (tw__heightmap){columns, rows, values, TW__HEIGHT_SHARES};
    return values != NULL;
}

static pixel pixel_at(const tw__raster* image, size_t index) {
    const uint8_t* bytes = image->samples + 2 * index * image->channels;
    uint32_t levels[4] = {0};
    for (size_t i = 0; i < image->channels; i++) {
        levels[i] = (uint32_t)bytes[2 * i] << 8 | bytes[2 * i + 1];
    }
    const bool is_color = image->channels >= 3;
    const uint32_t alpha = image->channels % 2 == 0 ? levels[image->channels - 1] : 65535;
    return (pixel){levels[0], levels[is_color ? 1 : 0], levels[is_color ? 2 : 0], alpha};
}

static float height_of(pixel color, tw__height_format format) {
    const uint32_t packed = (color.red >> 8) << 16 | (color.green >> 8) << 8 | color.blue >> 8;
    switch (format) {
    case TW__HEIGHTS_TERRAIN_RGB:
        return (float)(packed / 10.0 - 10000);
    case TW__HEIGHTS_TERRARIUM:
        return (float)(packed / 256.0 - 32768);
    case TW__HEIGHTS_RGB24:
        return (float)packed / 16777215.0f;
    case TW__HEIGHTS_RG16:
        return (float)(packed >> 8) / 65535.0f;
    case TW__HEIGHTS_RED:
        return (float)color.red / 65535.0f;
    case TW__HEIGHTS_ALPHA:
        return (float)color.alpha / 65535.0f;
    default:
        /* These weights leave a gray exactly as it is. */
        return (float)((54 * color.red + 183 * color.green + 19 * color.blue + 128) >> 8) / 65535.0f;
    }
}

/* Only a gray image says for certain what its heights are. */
static bool check_is_gray(const tw__height_file* file, const tw__raster* image) {
    const pixel first = pixel_at(image, 0);
    bool gray_varies = false;
    bool alpha_varies = false;
    for (size_t i = 0; image->channels > 1 && i < (size_t)image->columns * image->rows; i++) {
        const pixel color = pixel_at(image, i);
        if (color.alpha > 0 && (abs((int)color.red - (int)color.green) > GRAY_TOLERANCE ||
                                abs((int)color.blue - (int)color.green) > GRAY_TOLERANCE)) {
            return tw__error(file->loader, file->place,
                             "'%.200s' is in color at pixel %u, %u, and not gray; say how its channels hold heights, "
                             "with heightmap_format: terrain_rgb, terrarium, rgb24, rg16, red or brightness",
                             file->source.path, (unsigned)(i % image->columns), (unsigned)(i / image->columns));
        }
        gray_varies |= color.green != first.green;
        alpha_varies |= color.alpha != first.alpha;
    }
    return gray_varies || !alpha_varies ||
           tw__error(file->loader, file->place,
                     "'%.300s' is one gray, and only its alpha varies; add heightmap_format: alpha or brightness",
                     file->source.path);
}

static bool read_png_heights(const tw__height_file* file, tw__heightmap* out) {
    tw__raster image;
    if (!tw__read_png(file->loader, file->place, &file->source, TW__PIXELS_WIDE, &image) ||
        (file->format == TW__HEIGHTS_AUTO && !check_is_gray(file, &image)) ||
        !tw__start_heightmap(file, image.columns, image.rows, out)) {
        return false;
    }
    for (size_t i = 0; i < (size_t)image.columns * image.rows; i++) {
        out->values[i] = height_of(pixel_at(&image, i), file->format);
    }
    if (file->format == TW__HEIGHTS_TERRAIN_RGB || file->format == TW__HEIGHTS_TERRARIUM) {
        out->unit = TW__HEIGHT_METERS;
    }
    return true;
}

bool tw__read_heightmap(const tw__height_file* file, tw__heightmap* out) {
    const char* path = file->source.path;
    const bool is_png = tw__is_png(&file->source);
    const bool is_grid = !is_png && (tw__has_suffix(path, ".asc") || tw__has_suffix(path, ".txt"));
    if (file->format != TW__HEIGHTS_AUTO && (is_grid || is_png != (file->format >= TW__HEIGHTS_TERRAIN_RGB))) {
        return tw__error(file->loader, file->place, "this heightmap_format is for %s, which '%.300s' is not",
                         file->format >= TW__HEIGHTS_TERRAIN_RGB ? "a PNG" : "raw samples", path);
    }
    if (is_png || is_grid) {
        return is_png ? read_png_heights(file, out) : tw__read_ascii_grid(file, out);
    }
    if (file->format != TW__HEIGHTS_AUTO || tw__is_raw_path(path)) {
        return tw__read_raw_heights(file, out);
    }
    return tw__error(file->loader, file->place,
                     "'%.300s' is neither a PNG nor a file named .raw, .r8, .r16, .r32, .hgt or .asc; export one of "
                     "those, or add heightmap_format if it holds samples with no header",
                     path);
}
