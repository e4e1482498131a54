#include "image_file.h"
#include "palette.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Null rows mean that there was no memory for them. */
static bool encode_and_save(tw__batch* batch, const char* path, png_image* image, const uint8_t* rows,
                            const void* colors, tw_error* error) {
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(*image);
    uint8_t* encoded = rows ? malloc(size) : NULL;
    bool is_saved = encoded && png_image_write_to_memory(image, encoded, &size, 0, rows, 0, colors);
    if (is_saved) {
        is_saved = tw__batch_add(batch, path, encoded, size, error);
    } else {
        snprintf(error->message, sizeof error->message, "%.300s: %s", path,
                 image->message[0] ? image->message : "out of memory");
    }
    free(encoded);
    return is_saved;
}

bool png_file_save(const char* path, uint32_t width, uint32_t height, const uint8_t* pixels, tw_error* error) {
    png_image image = {.version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGB};
    const size_t count = (size_t)width * height;
    uint8_t* packed = malloc(count * 3);
    for (size_t index = 0; packed && index < count; index++) {
        memcpy(packed + 3 * index, pixels + 4 * index, 3);
    }
    const bool is_saved = encode_and_save(NULL, path, &image, packed, NULL, error);
    free(packed);
    return is_saved;
}

bool png_file_save_small(tw__batch* batch, const char* path, uint32_t width, uint32_t height, const uint8_t* pixels,
                         tw_error* error) {
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGB_COLORMAP};
    uint8_t chosen[PALETTE_MOST_COLORS][3];
    const size_t count = (size_t)width * height;
    palette* colors = palette_create();
    uint8_t* indexes = colors ? malloc(count) : NULL;
    if (indexes) {
        for (size_t index = 0; index < count; index++) {
            palette_count(colors, pixels + 4 * index);
        }
        image.colormap_entries = palette_choose(colors, 0, chosen);
        for (size_t index = 0; index < count; index++) {
            indexes[index] = palette_index(colors, pixels + 4 * index);
        }
    }
    const bool is_saved = encode_and_save(batch, path, &image, indexes, chosen, error);
    free(indexes);
    palette_destroy(colors);
    return is_saved;
}
