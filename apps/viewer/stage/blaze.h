/* Fire in the air: flames, smoke and embers from a tw_view's emitters, its pooled lights, and the gases. */
#ifndef VIEWER_BLAZE_H
#define VIEWER_BLAZE_H

#include "stage/land.h"

/* A puff of smoke or an ember, which outlives its emitter. */
typedef struct mote {
    double position[3];
    vec3s velocity;
    float radius;
    float strength;
    float age;
    float lifetime;
    float seed;
    particle_kind kind;
} mote;

typedef struct blaze {
    tw_view* view;
    ARRAY(tw_emitter) emitters;
    ARRAY(mote) motes;
    uint32_t seed;
} blaze;

void blaze_open(blaze* fire, const tw_world* world);
void blaze_close(blaze* fire);

/* Updates the view, and starts and moves motes, over so many simulated seconds. */
void blaze_advance(blaze* fire, const tw_world* world, const camera* lens, float seconds);

/* Adds the lights, and all particles in the order in which to blend them. */
void blaze_draw(const blaze* fire, const land* ground, frame* picture);

/* In gases.c: the gases, with only a share of the smoke, and the specks that drift in the sea. */
void draw_gases(const land* ground, float smoke_share, frame* picture);
void draw_plankton(frame* picture);

#endif
