#include "image_file.h"

#include <tinderwild/loader.h>

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool png_file_save(const char* path, uint32_t width, uint32_t height, const uint8_t* pixels, tw_error* error) {
    png_image image = {.version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    const size_t count = (size_t)width * height;
    uint8_t* packed = malloc(count * 3);
    uint8_t* encoded = malloc(size);
    for (size_t index = 0; packed && index < count; index++) {
        memcpy(packed + 3 * index, pixels + 4 * index, 3);
    }
    bool is_saved = packed && encoded && png_image_write_to_memory(&image, encoded, &size, 0, packed, 0, NULL);
    if (is_saved) {
        is_saved = tw_file_save(path, encoded, size, error) == TW_OK;
    } else {
        snprintf(error->message, sizeof error->message, "%.300s: %s", path,
                 image.message[0] ? image.message : "out of memory");
    }
    free(packed);
    free(encoded);
    return is_saved;
}
