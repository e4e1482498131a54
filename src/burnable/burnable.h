/* Burnable objects, for the rest of the fire. What changes them may be called inside a step or a call. */
#ifndef TW_BURNABLE_BURNABLE_H
#define TW_BURNABLE_BURNABLE_H

#include "space/space.h"

#include <tinderwild/burnable.h>

extern const tw__table tw__burnable_table;

/* Lights those that a shape touches, at once for a heat of 0, or else adds that heat to them. */
void tw__burnables_light(tw_world* world, const tw__splash* reach, tw_id fire, float heat);

/* Puts out those that a shape touches, and keeps them wet for some seconds. */
void tw__burnables_douse(tw_world* world, const tw__splash* reach, float wet_time);

/* Lights the one that is nearest to a disc among those that touch it, if it can catch, and returns it, or else 0. */
tw_id tw__burnables_touch(tw_world* world, tw_id fire, uint32_t layer, const double point[2], float radius);

#endif
