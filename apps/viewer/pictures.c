/* Pictures and animations, with no display. */
#include "app.h"
#include "image_file.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAX_DIGITS = 7, MAX_FRAMES = 1000000 };

static const uint8_t* render(app* viewer) {
    app_compose(viewer, 0);
    renderer_draw(&viewer->painter, &viewer->picture, viewer->size);
    return renderer_read_pixels(&viewer->painter);
}

/* Puts the number in place of the last run of # in the pattern. */
static void name_frame(const char* pattern, uint32_t number, char path[TW_PATH_SIZE]) {
    const char* end = strrchr(pattern, '#') + 1;
    const char* start = end;
    while (start > pattern && start[-1] == '#') {
        start--;
    }
    snprintf(path, TW_PATH_SIZE, "%.*s%0*u%s", (int)(start - pattern), pattern, (int)(end - start), number, end);
}

static bool add_frame(app* viewer, gif_file* gif, uint32_t number, tw_error* error) {
    const options* chosen = viewer->run.chosen;
    if (gif == NULL) {
        char path[TW_PATH_SIZE];
        name_frame(chosen->out, number, path);
        return png_file_save(path, chosen->width, chosen->height, render(viewer), error);
    }
    /* A GIF counts in hundredths, so the rounding is spread over the frames. */
    const long hundredths = lround(100 * (number + 1) / chosen->fps) - lround(100 * number / chosen->fps);
    return gif_file_add(gif, render(viewer), (uint32_t)hundredths);
}

static bool write_animation(app* viewer, tw_error* error) {
    const options* chosen = viewer->run.chosen;
    const double rest = (viewer->run.info.duration - session_time(&viewer->run)) / chosen->speed;
    const uint32_t frames =
        (uint32_t)fmin(fmax(round((chosen->seconds >= 0 ? chosen->seconds : rest) * chosen->fps), 1), MAX_FRAMES);
    gif_file* gif = chosen->output == OUTPUT_GIF ? gif_file_create(chosen->width, chosen->height) : NULL;
    bool is_fine = gif != NULL || chosen->output != OUTPUT_GIF;
    for (uint32_t number = 0; is_fine && number < frames; number++) {
        if (number > 0) {
            app_run_for(viewer, chosen->speed / chosen->fps);
            camera_turn(&viewer->lens, glm_rad((float)(chosen->orbit / chosen->fps)), 0);
        }
        is_fine = add_frame(viewer, gif, number, error);
        if (isatty(STDERR_FILENO)) {
            fprintf(stderr, "\rframe %u of %u%s", number + 1, frames, number + 1 == frames || !is_fine ? "\n" : "");
        }
    }
    is_fine = is_fine && (gif == NULL || gif_file_save(gif, NULL, chosen->out, error));
    gif_file_destroy(gif);
    return is_fine;
}

/* Saves finding out after minutes of rendering. */
static bool check_destination(const char* path) {
    char folder[TW_PATH_SIZE];
    errno = ENAMETOOLONG;
    if (snprintf(folder, sizeof folder, "%s", path) >= TW_PATH_SIZE - MAX_DIGITS ||
        access(dirname(folder), W_OK) != 0) {
        fprintf(stderr, "tinderwild-view: cannot write %s: %s\n", path, strerror(errno));
        return false;
    }
    return true;
}

bool write_pictures(app* viewer) {
    const options* chosen = viewer->run.chosen;
    if (!check_destination(chosen->out)) {
        return false;
    }
    app_open(viewer, NULL);
    app_run_for(viewer, chosen->time >= 0 ? chosen->time : viewer->run.info.picture_time);
    /* A panel takes one frame to measure itself before it shows. */
    app_compose(viewer, 0);
    tw_error error = {"out of memory"};
    const bool is_fine = chosen->output == OUTPUT_PNG
                             ? png_file_save(chosen->out, chosen->width, chosen->height, render(viewer), &error)
                             : write_animation(viewer, &error);
    if (!is_fine) {
        fprintf(stderr, "tinderwild-view: %s\n", error.message);
    }
    app_close(viewer);
    return is_fine;
}
