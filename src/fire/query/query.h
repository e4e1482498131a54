/* Heat around a point, and the sensors that read it. */
#ifndef TW_FIRE_QUERY_QUERY_H
#define TW_FIRE_QUERY_QUERY_H

#include "fire/cells/reading.h"

/* As tw__fire_hottest, with the most heat of any cell there, burning or not. */
tw__hottest tw__find_hottest(const tw_world* world, uint32_t layer, const double point[2], double radius,
                             float* out_peak);

void tw__read_sensors(tw_world* world);

#endif
