/* Turns a running world into frames. */
#ifndef VIEWER_STAGE_H
#define VIEWER_STAGE_H

#include "stage/blaze.h"
#include "stage/creatures.h"
#include "stage/overlays.h"

typedef struct stage {
    land ground;
    blaze fire;
    creatures known;
    overlays extras;
    uint32_t top_layer; /* floors above it are hidden */
    uint32_t layer;     /* the one that tools and overlays work on */
    double time;        /* s, of the world at the last update */
    bool shows_decor;
    bool shows_particles;
} stage;

/* Close it before its world is destroyed. */
void stage_open(stage* scene, const session* run, uint32_t overlays_shown);
void stage_close(stage* scene);

/* Catches up with the world. Smoke and lights need it several times a simulated second. */
void stage_follow(stage* scene, const session* run, const camera* lens);

/* Fills the frame with all but the panels. */
void stage_draw(stage* scene, const session* run, const camera* lens, float aspect, frame* picture);

#endif
