/* The whole viewer, and what both the window and the pictures do with it. */
#ifndef VIEWER_APP_H
#define VIEWER_APP_H

#include "render/renderer.h"
#include "tools.h"
#include "ui/profile.h"
#include "ui/sliders.h"

typedef struct app {
    frame picture;
    session run;
    camera lens;
    stage scene;
    tools kit;
    gpu_device gpu;
    renderer painter;
    render_size size;
    profile times;
    slider_choices choices;
    vec2s layout; /* of the panels on the right, which are placed again when it changes */
    bool shows_panels;
    uint32_t notices_seen;
    float notice_age; /* s */
} app;

/* Opens all but the session, which must be open already. The window may be null. */
void app_open(app* viewer, SDL_Window* window);
void app_close(app* viewer);

/* Runs the world for so long, however many steps it takes, with the smoke keeping up. */
void app_run_for(app* viewer, double seconds);

/* These are what the keys and the buttons share. */
void app_step(app* viewer);
void app_restart(app* viewer);

/* Lays out the frame, so many real seconds after the last. Draw it with renderer_draw. */
void app_compose(app* viewer, float seconds);

/* In window.c, pictures.c and ui/panels.c. The first two return false after printing why. */
bool run_window(app* viewer);
bool write_pictures(app* viewer);
void show_panels(app* viewer, float seconds);

#endif
