/* Writes pictures as PNG and GIF, to a stream that the caller opens and closes. Pixels are rows of red, green, blue and
 * one ignored byte, from the top down. A function that returns false or null ran out of memory or could not write. */
#ifndef TW_COMMON_IMAGE_FILE_H
#define TW_COMMON_IMAGE_FILE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

bool png_file_write(FILE* stream, uint32_t width, uint32_t height, const uint8_t* pixels);

/* An animation that loops. Each frame has a palette of its own, and stores only the pixels that visibly changed. */
typedef struct gif_file gif_file;

gif_file* gif_file_begin(FILE* stream, uint32_t width, uint32_t height);

/* Adds a frame that shows for so many hundredths of a second. Browsers slow anything below 2. */
bool gif_file_add(gif_file* gif, const uint8_t* pixels, uint32_t hundredths);

/* Ends the animation and frees it, whatever the result. Null is ignored, and false. */
bool gif_file_end(gif_file* gif);

#endif
