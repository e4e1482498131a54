#include "image_file.h"
#include "palette.h"

#include <gif_lib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A pixel is stored again once it is this far, in squared steps of 8 bits, from what it was when last stored. One that
 * has come to rest needs less, or what moves would leave faint trails. */
enum { VISIBLE_CHANGE = 130, VISIBLE_AT_REST = 12 };
/* The error that a palette may have. What moves is seen only briefly, and fewer colors compress far better. */
enum { FIRST_TOLERANCE = 10, LATER_TOLERANCE = 70 };
enum { MOST_SIDE = 65535, MOST_HUNDREDTHS = 65535 };

typedef struct frame_box {
    uint32_t left, top, right, bottom; /* the last two are just outside it */
} frame_box;

struct gif_file {
    GifFileType* encoder;
    palette* colors;
    uint32_t width;
    uint32_t height;
    uint8_t* stored;  /* each pixel as it was given when last stored */
    uint8_t* latest;  /* and as it was given in the last frame */
    uint8_t* changed; /* a flag for each pixel of this frame */
    uint8_t* row;
    bool has_frame;
    tw__buffer file; /* so far */
};

static int write_bytes(GifFileType* encoder, const GifByteType* bytes, int size) {
    gif_file* gif = encoder->UserData;
    return tw__buffer_add(&gif->file, bytes, (size_t)size) ? size : 0;
}

static bool put_header(gif_file* gif) {
    static const char application[] = "NETSCAPE2.0";
    static const uint8_t loop_forever[] = {1, 0, 0};
    EGifSetGifVersion(gif->encoder, true);
    return EGifPutScreenDesc(gif->encoder, (int)gif->width, (int)gif->height, 8, 0, NULL) &&
           EGifPutExtensionLeader(gif->encoder, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(gif->encoder, sizeof application - 1, application) &&
           EGifPutExtensionBlock(gif->encoder, sizeof loop_forever, loop_forever) &&
           EGifPutExtensionTrailer(gif->encoder);
}

gif_file* gif_file_create(uint32_t width, uint32_t height) {
    if (width == 0 || height == 0 || width > MOST_SIDE || height > MOST_SIDE) {
        return NULL;
    }
    gif_file* gif = calloc(1, sizeof *gif);
    if (!gif) {
        return NULL;
    }
    gif->width = width;
    gif->height = height;
    gif->colors = palette_create();
    gif->stored = calloc((size_t)width * height, 4);
    gif->latest = calloc((size_t)width * height, 4);
    gif->changed = calloc(width, height);
    gif->row = malloc(width);
    gif->encoder = EGifOpen(gif, write_bytes, NULL);
    if (!gif->colors || !gif->stored || !gif->latest || !gif->changed || !gif->row || !gif->encoder ||
        !put_header(gif)) {
        gif_file_destroy(gif);
        return NULL;
    }
    return gif;
}

static int distance(const uint8_t* a, const uint8_t* b) {
    const int red = a[0] - b[0];
    const int green = a[1] - b[1];
    const int blue = a[2] - b[2];
    return red * red + green * green + blue * blue;
}

/* Flags and counts the pixels to store, and returns a box around them that is never empty. */
static frame_box find_changes(gif_file* gif, const uint8_t* pixels) {
    frame_box box = {gif->width, gif->height, 0, 0};
    palette_clear(gif->colors);
    for (uint32_t y = 0; y < gif->height; y++) {
        for (uint32_t x = 0; x < gif->width; x++) {
            const size_t index = (size_t)y * gif->width + x;
            const int visible =
                memcmp(pixels + 4 * index, gif->latest + 4 * index, 3) == 0 ? VISIBLE_AT_REST : VISIBLE_CHANGE;
            gif->changed[index] = !gif->has_frame || distance(pixels + 4 * index, gif->stored + 4 * index) > visible;
            if (gif->changed[index]) {
                memcpy(gif->stored + 4 * index, pixels + 4 * index, 4);
                palette_count(gif->colors, pixels + 4 * index);
                box.left = x < box.left ? x : box.left;
                box.right = x >= box.right ? x + 1 : box.right;
                box.top = y < box.top ? y : box.top;
                box.bottom = y + 1;
            }
        }
    }
    memcpy(gif->latest, pixels, (size_t)gif->width * gif->height * 4);
    return box.right ? box : (frame_box){0, 0, 1, 1};
}

static bool put_frame_header(gif_file* gif, frame_box box, uint32_t hundredths, uint8_t* out_clear_index) {
    uint8_t chosen[PALETTE_MOST_COLORS][3];
    const uint32_t count = palette_choose(gif->colors, gif->has_frame ? LATER_TOLERANCE : FIRST_TOLERANCE, chosen);
    GifColorType table[PALETTE_MOST_COLORS + 1] = {{0}};
    for (uint32_t index = 0; index < count; index++) {
        table[index] = (GifColorType){chosen[index][0], chosen[index][1], chosen[index][2]};
    }
    const int bits = GifBitSize((int)count + 1);
    const ColorMapObject map = {.ColorCount = 1 << bits, .BitsPerPixel = bits, .Colors = table};
    const GraphicsControlBlock control = {
        .DisposalMode = DISPOSE_DO_NOT,
        .DelayTime = (int)(hundredths < MOST_HUNDREDTHS ? hundredths : MOST_HUNDREDTHS),
        .TransparentColor = gif->has_frame ? (int)count : NO_TRANSPARENT_COLOR,
    };
    GifByteType extension[4];
    const size_t size = EGifGCBToExtension(&control, extension);
    *out_clear_index = (uint8_t)count;
    return EGifPutExtension(gif->encoder, GRAPHICS_EXT_FUNC_CODE, (int)size, extension) &&
           EGifPutImageDesc(gif->encoder, (int)box.left, (int)box.top, (int)(box.right - box.left),
                            (int)(box.bottom - box.top), false, &map);
}

bool gif_file_add(gif_file* gif, const uint8_t* pixels, uint32_t hundredths) {
    const frame_box box = find_changes(gif, pixels);
    uint8_t clear_index = 0;
    if (!put_frame_header(gif, box, hundredths, &clear_index)) {
        return false;
    }
    gif->has_frame = true;
    for (uint32_t y = box.top; y < box.bottom; y++) {
        for (uint32_t x = box.left; x < box.right; x++) {
            const size_t index = (size_t)y * gif->width + x;
            gif->row[x] = gif->changed[index] ? palette_index(gif->colors, pixels + 4 * index) : clear_index;
        }
        if (!EGifPutLine(gif->encoder, gif->row + box.left, (int)(box.right - box.left))) {
            return false;
        }
    }
    return true;
}

static void close_encoder(gif_file* gif) {
    if (gif->encoder) {
        EGifCloseFile(gif->encoder, NULL);
        gif->encoder = NULL;
    }
}

bool gif_file_save(gif_file* gif, tw__batch* batch, const char* path, tw_error* error) {
    close_encoder(gif);
    if (gif->file.has_failed) {
        snprintf(error->message, sizeof error->message, "%.300s: out of memory", path);
        return false;
    }
    return tw__batch_add(batch, path, gif->file.bytes, gif->file.size, error);
}

void gif_file_destroy(gif_file* gif) {
    if (!gif) {
        return;
    }
    close_encoder(gif);
    palette_destroy(gif->colors);
    tw__buffer_free(&gif->file);
    free(gif->stored);
    free(gif->latest);
    free(gif->changed);
    free(gif->row);
    free(gif);
}
