/* What moves by itself: flocks, agents, and the sharks, falcons and divers that stand for threats and attractors. */
#ifndef VIEWER_CREATURES_H
#define VIEWER_CREATURES_H

#include "stage/land.h"

/* A threat or an attractor has no heading, so it faces the way that it last moved. */
typedef struct figure {
    tw_id id;
    bool is_threat;
    double position[3];
    vec3s heading;
} figure;

typedef struct creatures {
    ARRAY(figure) figures;
} creatures;

void draw_flocks(const land* ground, float fraction, bool shows_fear, frame* picture);
void draw_agents(const land* ground, float fraction, frame* picture);
void draw_figures(creatures* known, const land* ground, frame* picture);

#endif
