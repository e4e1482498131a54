/* Finding members a place where they have room. */
#ifndef TW_FLOCK_STEERING_PLACE_H
#define TW_FLOCK_STEERING_PLACE_H

#include "flock/steering/habitat.h"

/* About the nearest place within the bounds where a member has room, in its own element. With `reaching`, that body
 * should be able to move straight there. */
bool tw__find_member_room(const tw__habitat* habitat, tw__vec3 point, float max_distance, const tw__body* reaching,
                          tw__vec3* out_point);

/* Takes a member out of the walls and solids that have closed over it, but perhaps not back into its element. False if
 * it finds no room. After a few failures it gives up at once, so that a flock with no room at all stays cheap. */
bool tw__free_member(const tw__habitat* habitat, tw__member_place* at, uint32_t* failures);

/* Writes a member's position. A herd's heading follows the slope, and its layer is that of the habitat's body. */
void tw__put_member(const tw__habitat* habitat, const tw__members* members, uint32_t index, const tw__member_place* at);

/* Places members that have just appeared, from `first` on. */
void tw__place_members(const tw_world* world, tw__flock* flock, uint32_t first);

/* Tells from the heights of a herd's members which of them have fallen from its floor. */
void tw__find_layers(const tw_world* world, tw__flock* flock);

#endif
