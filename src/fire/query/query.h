/* Heat around a point, and the sensors that read it. */
#ifndef TW_FIRE_QUERY_QUERY_H
#define TW_FIRE_QUERY_QUERY_H

#include "fire/cells/reading.h"

/* As tw__fire_hottest, with the most heat of any cell there, burning or not. */
tw__hottest tw__find_hottest(const tw_world* world, uint32_t layer, const double point[2], double radius,
                             float* out_peak);

/* The circle in which heat is felt from a point. */
tw__splash tw__heat_sight(const tw_world* world, uint32_t layer, const double point[2], double radius);

tw__hottest tw__heat_of_cell(const tw_world* world, const tw__fire_tile* tile, uint32_t cell);

/* ---- sensors.c */

/* Indexes every sensor after a load. False means out of memory. */
bool tw__index_sensors(tw_world* world);

/* Raises the events of those that have crossed their thresholds. */
void tw__read_sensors(tw_world* world);

/* ---- sensor_views.c */

/* Whether a sensor sees a cell with at least some heat. If memory runs out it gives what the sensor was. */
bool tw__sensor_feels(tw_world* world, uint32_t index, float heat);

/* Forget what one sensor sees, or what all do. */
void tw__forget_sensor_view(tw_world* world, uint32_t index);
void tw__free_sensor_views(tw_world* world);

#endif
