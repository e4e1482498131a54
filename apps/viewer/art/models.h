/* Every model that the viewer draws. All face +z with y up. */
#ifndef VIEWER_MODELS_H
#define VIEWER_MODELS_H

#include "art/mesh.h"

typedef enum model {
    /* Props fill -1 to 1 along x and z, and stand on y = 0 with a height of 1. */
    MODEL_CONIFER,
    MODEL_BROADLEAF,
    MODEL_BUSH,
    MODEL_TUFT,
    MODEL_KELP,
    MODEL_CORAL,
    MODEL_HOUSE,
    MODEL_CRATE,
    MODEL_BARREL,
    MODEL_HAYSTACK,
    MODEL_CART,
    MODEL_PERSON,
    /* These fill -1 to 1 along all three axes. */
    MODEL_BOX,
    MODEL_BALL,
    MODEL_ROCK,
    MODEL_CYLINDER,
    /* Animals are 1 long, about their middle. A deer stands on y = 0. */
    MODEL_FISH,
    MODEL_SHARK,
    MODEL_DIVER,
    MODEL_BIRD,
    MODEL_DEER,
    MODEL_COUNT
} model;

/* Each adds one model of its group to a mesh, and nothing for a model of another group. */
void add_plant_model(mesh* shape, model kind);
void add_object_model(mesh* shape, model kind);
void add_animal_model(mesh* shape, model kind);

enum { NOISE_SIZE = 256 };

/* Fills NOISE_SIZE squared texels that tile. Red, green and blue are unrelated clouds, and alpha is cells. */
void make_noise(uint32_t* texels);

#endif
