/* What members can see. Fear passes only where a ray does. */
#ifndef TW_FLOCK_SENSES_SIGHT_H
#define TW_FLOCK_SENSES_SIGHT_H

#include "flock/steering/plan.h"

/* Rays that one member casts in vain in a search before it gives up. */
enum { TW__MOST_BLOCKED_RAYS = 16 };

/* m above a member's position at which it sees and is seen. */
static inline float tw__eye_height(const tw__flock* flock) {
    return tw__flock_walks(flock) ? BOIDS_EYE_SHARE * flock->def.height : 0;
}

static inline void tw__eye_in_world(const tw__flock* flock, tw__vec3 position, double out_eye[3]) {
    position.y += tw__eye_height(flock);
    tw__flock_to_world(flock, position, out_eye);
}

/* Where a flock sees a threat at a point: one on the ground or a floor, or under the terrain, stands as tall as a
 * walker's eyes. */
tw__vec3 tw__threat_eye(const tw__habitat* habitat, tw__vec3 point);

/* False only if no wall, floor or terrain can block a ray within a box. With `counts_terrain` false it does not count.
 */
bool tw__ground_may_hide(const tw__habitat* habitat, const tw__flock_box* box, bool counts_terrain);

/* Whether a member at a position sees a point in the world. */
bool tw__member_sees(const tw__habitat* habitat, tw__vec3 position, const double point[3]);

/* Lowers the fear that members would catch to that of the neighbors whom they can see. */
void tw__screen_contagion(tw__flock_chunk* chunk);

/* False if nothing can hide neighbors from each other among the members in a box. */
bool tw__may_be_parted(const tw__flock_plan* plan, const tw__habitat* habitat, const tw__flock_box* members);

#endif
