/* Getting a body on land out of the walls, ceilings and solids that have closed over it. Water, slopes and edges do not
 * count as overlaps. */
#ifndef TW_SPACE_QUERY_OVERLAP_H
#define TW_SPACE_QUERY_OVERLAP_H

#include "space/query/body.h"

typedef enum tw__overlap {
    TW__OVERLAP_NONE,
    TW__OVERLAP_RESOLVED, /* a short push gives it room */
    TW__OVERLAP_WEDGED,   /* no push does, but its center is free */
    TW__OVERLAP_BURIED    /* its center is inside something */
} tw__overlap;

/* Tries to push a body clear, ahead of any solid that has moved into it in this step. It is cheap, and moves `position`
 * only for TW__OVERLAP_RESOLVED. */
tw__overlap tw__push_out(const tw_world* world, const tw__body* body, double position[3]);

/* Moves a buried body to about the nearest room that it can get to without entering another wall or solid. False if
 * there is none. It may try over a thousand places. */
bool tw__dig_out(const tw_world* world, const tw__body* body, double position[3]);

#endif
