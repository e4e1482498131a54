/* Saves pictures as PNG and GIF, atomically. Pixels are rows of red, green, blue and one ignored byte, from the top
 * down. A save that fails leaves a message in `error`. With a null `batch` the file is put in place at once. */
#ifndef TW_COMMON_IMAGE_FILE_H
#define TW_COMMON_IMAGE_FILE_H

#include "files/io/file.h"

bool png_file_save(const char* path, uint32_t width, uint32_t height, const uint8_t* pixels, tw_error* error);

/* The same with a palette, in about a third of the bytes. */
bool png_file_save_small(tw__batch* batch, const char* path, uint32_t width, uint32_t height, const uint8_t* pixels,
                         tw_error* error);

/* An animation that loops. Each frame has a palette of its own, and stores only the pixels that visibly changed. */
typedef struct gif_file gif_file;

/* Null if memory runs out, or a side is not from 1 to 65,535. */
gif_file* gif_file_create(uint32_t width, uint32_t height);

/* Adds a frame that shows for so many hundredths of a second; browsers slow anything below 2. False means that memory
 * ran out. */
bool gif_file_add(gif_file* gif, const uint8_t* pixels, uint32_t hundredths);

/* Ends the animation and saves it. No frame can be added afterward. */
bool gif_file_save(gif_file* gif, tw__batch* batch, const char* path, tw_error* error);

/* Null is ignored. */
void gif_file_destroy(gif_file* gif);

#endif
