/* The flames of patterns, for the rest of the fire and for the leaves. */
#ifndef TW_PATTERN_PATTERN_H
#define TW_PATTERN_PATTERN_H

#include "space/space.h"

#include <tinderwild/pattern.h>

extern const tw__table tw__pattern_table, tw__flame_table, tw__flame_settings_table;

/* Puts out the flames that stand in a shape. */
void tw__patterns_douse(tw_world* world, const tw__splash* splash, float wet_time);

bool tw__has_pattern_flames(const tw_world* world);

/* The newest flame that comes within `radius` meters of a point, or null. Such a flame has a heat of 2, which the cells
 * do not show. It looks at every flame, so ask only where the hazard is high. */
const tw_flame* tw__flame_near(const tw_world* world, uint32_t layer, const double point[2], double radius);

#endif
