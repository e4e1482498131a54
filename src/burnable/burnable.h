/* Burnables as the flames of patterns see them. These may be called inside a step or a call, but not from a task. */
#ifndef TW_BURNABLE_BURNABLE_H
#define TW_BURNABLE_BURNABLE_H

#include "space/space.h"

#include <tinderwild/burnable.h>

extern const tw__table tw__burnable_table;

/* The burnable that is nearest to a flame among those that it touches and is not walled off from, or 0. */
tw_id tw__burnable_under_flame(tw_world* world, uint32_t layer, const double point[2], float radius);

/* Lights one at once, if it can catch. */
void tw__burnable_ignite(tw_world* world, tw_id burnable, tw_id fire);

#endif
