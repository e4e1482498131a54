/* Samples are taken as stored: gamma and color profiles describe a look, and these files hold data. */
#include "files/image/image.h"

#include <math.h>
#include <png.h>
#include <string.h>

/* Deflate packs at most this many bytes into one, so a file that claims more pixels is cut short. */
enum { BEST_COMPRESSION = 1032 };

typedef struct decoder {
    tw_loader* loader;
    tw__location place;
    const tw__source_file* source;
    size_t offset;
    bool wants_heights;
    uint32_t channels;
    tw__raster image;
} decoder;

static void read_bytes(png_structp png, png_bytep bytes, size_t size) {
    decoder* decode = png_get_io_ptr(png);
    if (size > decode->source->size - decode->offset) {
        png_error(png, "it is cut short");
    }
    memcpy(bytes, decode->source->bytes + decode->offset, size);
    decode->offset += size;
}

static void report_damage(png_structp png, png_const_charp message) {
    const decoder* decode = png_get_error_ptr(png);
    tw__error(decode->loader, decode->place, "'%.300s' is a damaged PNG: %s", decode->source->path, message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static bool check_sides(const decoder* decode, uint32_t columns, uint32_t rows) {
    const uint32_t least = decode->wants_heights ? 2 : 1;
    return (columns >= least && rows >= least && columns <= TW__MAX_IMAGE_SIDE && rows <= TW__MAX_IMAGE_SIDE) ||
           tw__error_of(decode->loader, TW_ERROR_LIMIT, decode->place,
                        "'%.300s' has %u x %u samples; each side must have from %u to %d", decode->source->path,
                        columns, rows, least, TW__MAX_IMAGE_SIDE);
}

static void choose_format(const decoder* decode, png_structp png) {
    png_set_expand(png);
    if (decode->wants_heights) {
        png_set_expand_16(png);
        png_set_strip_alpha(png);
    } else {
        png_set_scale_16(png);
        png_set_gray_to_rgb(png);
        png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    }
}

static bool read_pixels(decoder* decode, png_structp png, png_infop info) {
    png_set_read_fn(png, decode, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    tw__raster* image = &decode->image;
    image->columns = png_get_image_width(png, info);
    image->rows = png_get_image_height(png, info);
    if (!check_sides(decode, image->columns, image->rows)) {
        return false;
    }
    if ((uint64_t)png_get_rowbytes(png, info) * image->rows / BEST_COMPRESSION > decode->source->size) {
        png_error(png, "it is cut short");
    }
    choose_format(decode, png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    decode->channels = png_get_channels(png, info);
    const size_t stride = png_get_rowbytes(png, info);
    image->samples = tw__loader_take(decode->loader, stride * image->rows);
    for (size_t row = 0; image->samples && row < (size_t)passes * image->rows; row++) {
        png_read_row(png, (png_bytep)image->samples + row % image->rows * stride, NULL);
    }
    return image->samples != NULL;
}

static bool read_pixels_or_jump(decoder* decode, png_structp png, png_infop info) {
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    return read_pixels(decode, png, info);
}

static bool decode_png(decoder* decode) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, decode, report_damage, ignore_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    const bool is_read = info ? read_pixels_or_jump(decode, png, info)
                              : tw__error_of(decode->loader, TW_ERROR_MEMORY, decode->place, "out of memory");
    png_destroy_read_struct(&png, &info, NULL);
    return is_read;
}

static bool is_png(const tw__source_file* source) {
    return source->size >= 8 && png_sig_cmp((png_const_bytep)source->bytes, 0, 8) == 0;
}

static bool measure_raw(decoder* decode) {
    const tw__source_file* source = decode->source;
    if (!tw__has_suffix(source->path, ".raw") && !tw__has_suffix(source->path, ".r16")) {
        return tw__error(decode->loader, decode->place, "'%.300s' is neither a PNG nor a file named .raw or .r16",
                         source->path);
    }
    const uint32_t side = (uint32_t)sqrt((double)source->size / 2);
    if ((size_t)side * side * 2 != source->size) {
        return tw__error(decode->loader, decode->place,
                         "'%.300s' has %u bytes, which is not a square of 16-bit samples with no header", source->path,
                         (unsigned)source->size);
    }
    decode->image = (tw__raster){side, side, (void*)source->bytes};
    return check_sides(decode, side, side);
}

/* A color's height is its brightness, by weights that leave a gray exactly as it is. */
static uint32_t level_of(const uint8_t* sample, uint32_t channels, bool is_big_endian) {
    static const uint32_t weights[] = {54, 183, 19};
    uint32_t sum = 0;
    for (uint32_t i = 0; i < channels; i++) {
        const uint32_t level = (uint32_t)sample[2 * i + is_big_endian] | (uint32_t)sample[2 * i + !is_big_endian] << 8;
        sum += level * (channels == 1 ? 256 : weights[i]);
    }
    return (sum + 128) / 256;
}

bool tw__read_heightmap(tw_loader* loader, tw__location place, const tw__source_file* source, tw__raster* out) {
    decoder decode = {.loader = loader, .place = place, .source = source, .wants_heights = true, .channels = 1};
    const bool is_big_endian = is_png(source);
    if (!(is_big_endian ? decode_png(&decode) : measure_raw(&decode))) {
        return false;
    }
    const size_t count = (size_t)decode.image.columns * decode.image.rows;
    const uint8_t* stored = decode.image.samples;
    float* heights = tw__loader_take(loader, count * sizeof *heights);
    for (size_t i = 0; heights && i < count; i++) {
        heights[i] = (float)level_of(stored + i * 2 * decode.channels, decode.channels, is_big_endian) / 65535.0f;
    }
    *out = (tw__raster){decode.image.columns, decode.image.rows, heights};
    return heights != NULL;
}

bool tw__read_color_map(tw_loader* loader, tw__location place, const tw__source_file* source, tw__raster* out) {
    decoder decode = {.loader = loader, .place = place, .source = source};
    const bool is_read =
        is_png(source) ? decode_png(&decode) : tw__error(loader, place, "'%.300s' is not a PNG", source->path);
    *out = decode.image;
    return is_read;
}
