/* What grows on the ground and the sea bed. It is only scenery: it follows the materials, and burns as they do. */
#ifndef VIEWER_DECOR_H
#define VIEWER_DECOR_H

#include "stage/land.h"

void draw_decor(const land* ground, frame* picture);

/* Adds a tree of a kind and a green that its seed picks. */
prop* add_tree(frame* picture, vec3s foot, float radius, float height, uint32_t seed);

#endif
