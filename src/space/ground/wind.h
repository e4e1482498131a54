/* The wind field. It is a pure function of place and time, so whatever holds samples of it (a tile of fire or gas)
 * takes new ones now and then, and at once when tw__wind_changes rises. */
#ifndef TW_SPACE_GROUND_WIND_H
#define TW_SPACE_GROUND_WIND_H

#include "space/space.h"

/* m/s, gusts included. */
tw__vec2 tw__wind_at(const tw_world* world, double x, double z);

/* True while it is the same everywhere and is not blending, so that samples need no refresh. */
bool tw__wind_is_constant(const tw_world* world);

/* Counts each jump and each end of a blend, after which all samples are out of date. */
uint32_t tw__wind_changes(const tw_world* world);

#endif
