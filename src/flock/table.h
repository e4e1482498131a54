/* The hooks of the flock table. */
#ifndef TW_FLOCK_TABLE_H
#define TW_FLOCK_TABLE_H

#include "flock/steering/plan.h"

tw_result tw__flock_create(tw_world* world, tw_id id, void* item);
tw_result tw__flock_change(tw_world* world, void* item, const void* given);
tw_result tw__flock_remove(tw_world* world, tw_id id, void* item);
void tw__flock_search_nearby(const tw_world* world, tw__nearby_search* search);

#endif
