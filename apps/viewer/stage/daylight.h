/* The frame's camera, sun, sky and water. */
#ifndef VIEWER_DAYLIGHT_H
#define VIEWER_DAYLIGHT_H

#include "stage/land.h"

void set_daylight(const land* ground, const session* run, const camera* lens, float aspect, frame_constants* out);

#endif
