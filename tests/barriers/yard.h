/* A yard of grass, 40 m by 12, in which something tries to get from one place to another. */
#ifndef TW_TESTS_BARRIERS_YARD_H
#define TW_TESTS_BARRIERS_YARD_H

#include "support/scenery.h"

typedef struct spot {
    double position[3]; /* on its layer */
    uint32_t layer;
} spot;

typedef struct yard {
    tw_world* world;
    spot from;
    spot to;
} yard;

/* How a traveler gets about, as bits. A barrier stops some of them. */
enum {
    BURNS = 1,  /* from fuel to fuel */
    WALKS = 2,  /* on dry land, over what is low */
    FLIES = 4,  /* straight through the air */
    FLOWS = 8,  /* along the ground, over water and what is low */
    DRIFTS = 16 /* in the air, and over any hill */
};

typedef struct traveler {
    const char* name;
    uint32_t way;
    bool changes_story; /* if nothing is between */
    bool (*arrives)(const yard* place);
} traveler;

extern const traveler travelers[];
extern const size_t traveler_count;

#endif
