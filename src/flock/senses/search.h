/* Finding members near a point, a member at a time, in the sorted copy of a flock that is being stepped. */
#ifndef TW_FLOCK_SENSES_SEARCH_H
#define TW_FLOCK_SENSES_SEARCH_H

#include "flock/steering/plan.h"

/* Visits the members within a radius of a point about their origin, the nearer ones mostly first. `visit` gets and
 * returns squared distances: that of the member, and that to go on within. In a dense clump some are left out. */
typedef float tw__member_fn(void* user, uint32_t index, float squared);
void tw__search_members(const tw__flock_plan* plan, tw__vec3 point, float radius, tw__member_fn* visit, void* user);

/* Sums the neighbors again for those members that lie too far out for packed positions. */
void tw__sum_far_neighbors(tw__flock_chunk* chunk);

#endif
