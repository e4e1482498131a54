/* Samples are taken as stored: gamma and color profiles describe a look, and these files hold data. */
#include "files/image/png.h"

#include <png.h>
#include <string.h>

/* Deflate packs at most this many bytes into one, so a file that claims more pixels is cut short. */
enum { BEST_COMPRESSION = 1032 };

typedef struct decoder {
    tw_loader* loader;
    tw__location place;
    const tw__source_file* source;
    size_t offset;
    tw__pixel_format format;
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
    return (columns <= TW__MAX_IMAGE_SIDE && rows <= TW__MAX_IMAGE_SIDE) ||
           tw__error_of(decode->loader, TW_ERROR_LIMIT, decode->place,
                        "'%.300s' has %u x %u samples; each side may have at most %d", decode->source->path, columns,
                        rows, TW__MAX_IMAGE_SIDE);
}

static void choose_format(const decoder* decode, png_structp png) {
    png_set_expand(png);
    if (decode->format == TW__PIXELS_WIDE) {
        png_set_expand_16(png);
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
    image->channels = png_get_channels(png, info);
    const size_t stride = png_get_rowbytes(png, info);
    image->samples = tw__loader_take(decode->loader, stride * image->rows);
    for (size_t row = 0; image->samples && row < (size_t)passes * image->rows; row++) {
        png_read_row(png, image->samples + row % image->rows * stride, NULL);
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

bool tw__is_png(const tw__source_file* source) {
    return source->size >= 8 && png_sig_cmp((png_const_bytep)source->bytes, 0, 8) == 0;
}

bool tw__read_png(tw_loader* loader, tw__location place, const tw__source_file* source, tw__pixel_format format,
                  tw__raster* out) {
    decoder decode = {.loader = loader, .place = place, .source = source, .format = format};
    const bool is_read =
        tw__is_png(source) ? decode_png(&decode) : tw__error(loader, place, "'%.300s' is not a PNG", source->path);
    *out = decode.image;
    return is_read;
}
