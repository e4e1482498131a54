#include "image_file.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

bool png_file_write(FILE* stream, uint32_t width, uint32_t height, const uint8_t* pixels) {
    const size_t count = (size_t)width * height;
    uint8_t* packed = malloc(count * 3);
    if (!packed) {
        return false;
    }
    for (size_t index = 0; index < count; index++) {
        memcpy(packed + 3 * index, pixels + 4 * index, 3);
    }
    png_image image = {.version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGB};
    const bool is_written = png_image_write_to_stdio(&image, stream, 0, packed, 0, NULL) != 0;
    free(packed);
    return is_written;
}
