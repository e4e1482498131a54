#include "picture.h"

#include <gif_lib.h>
#include <png.h>
#include <stdio.h>
#include <sys/stat.h>

const char* scratch_path(const char* name) {
    static char path[4096];
    snprintf(path, sizeof path, "%s/tests/%s", TW_BINARY_DIR, name);
    return path;
}

static picture read_png(const char* path) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, path));
    image.format = PNG_FORMAT_RGBA;
    const picture result = {(int)image.width, (int)image.height, 1, .pixels = malloc(PNG_IMAGE_SIZE(image))};
    assert_true(png_image_finish_read(&image, NULL, result.pixels, 0, NULL));
    return result;
}

static void apply_frame(GifFileType* gif, int frame, picture* result) {
    const size_t count = (size_t)result->width * result->height;
    pixel* pixels = result->pixels + frame * count;
    if (frame > 0) {
        memcpy(pixels, pixels - count, count * sizeof *pixels);
    }
    GraphicsControlBlock control;
    assert_int_equal(DGifSavedExtensionToGCB(gif, frame, &control), GIF_OK);
    assert_int_equal(control.DisposalMode, DISPOSE_DO_NOT);
    result->hundredths += control.DelayTime;
    const GifImageDesc* box = &gif->SavedImages[frame].ImageDesc;
    for (int index = 0; index < box->Width * box->Height; index++) {
        const int entry = gif->SavedImages[frame].RasterBits[index];
        if (entry != control.TransparentColor) {
            const GifColorType color = box->ColorMap->Colors[entry];
            pixels[(box->Top + index / box->Width) * result->width + box->Left + index % box->Width] =
                (pixel){color.Red, color.Green, color.Blue, 255};
        }
    }
}

static picture read_gif(const char* path) {
    GifFileType* gif = DGifOpenFileName(path, NULL);
    assert_non_null(gif);
    assert_int_equal(DGifSlurp(gif), GIF_OK);
    picture result = {.width = gif->SWidth, .height = gif->SHeight, .frame_count = gif->ImageCount};
    result.pixels = calloc((size_t)result.width * result.height * result.frame_count, sizeof(pixel));
    for (int frame = 0; frame < result.frame_count; frame++) {
        apply_frame(gif, frame, &result);
    }
    DGifCloseFile(gif, NULL);
    return result;
}

picture take_picture(const char* path) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    picture result = strcmp(path + strlen(path) - 4, ".gif") == 0 ? read_gif(path) : read_png(path);
    result.file_size = status.st_size;
    remove(path);
    return result;
}

int difference(pixel a, pixel b) {
    return (int)fmax(fmax(abs(a.red - b.red), abs(a.green - b.green)), abs(a.blue - b.blue));
}
