/* The command line. */
#ifndef VIEWER_OPTIONS_H
#define VIEWER_OPTIONS_H

#include "util.h"

typedef enum output_kind { OUTPUT_WINDOW, OUTPUT_PNG, OUTPUT_FRAMES, OUTPUT_GIF } output_kind;

typedef struct options {
    const char* scene;
    const char* root;
    ARRAY(const char*) overrides;
    const char* out;
    const char* save;
    output_kind output;
    uint32_t width;
    uint32_t height;
    uint32_t samples; /* 0 leaves it to the device */
    uint32_t threads;
    uint32_t overlays; /* a bit for each overlay */
    double time;       /* s to run first; below 0 if not given */
    double seconds;    /* s of animation; below 0 if not given */
    double fps;
    double speed;
    double orbit; /* degrees a second */
    bool paused;
    bool panels;
    bool validate;
} options;

/* False for bad usage, which is reported. Either way, `overrides` is yours to free. */
struct arguments;
bool options_read(options* chosen, const struct arguments* given);

#endif
