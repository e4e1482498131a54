/* Flocks that hunt others. During a step each sees the others as the step found them. */
#ifndef TW_FLOCK_SENSES_HUNTING_H
#define TW_FLOCK_SENSES_HUNTING_H

#include "flock/steering/plan.h"

/* In a flock of up to this many hunters each is a threat. From a larger one, a member flees the nearest in sight. */
enum { TW__FEW_HUNTERS = 64 };

static inline bool tw__flock_chases(const tw__flock* flock) {
    return flock->def.hunt_radius > 0 && flock->def.hunt_weight > 0;
}

/* A flock in the hash takes no notice of a cosmetic one. */
static inline bool tw__flock_notices(const tw__flock* flock, const tw__flock* other) {
    return other != flock && other->count > 0 && !tw__flock_sleeps(other) && flock->def.cosmetic >= other->def.cosmetic;
}

/* All that is known of an external flock is the center of its box. This gives it about an origin. */
tw__vec3 tw__flock_center(const tw__flock* flock, const double origin[3]);

/* The box of a flock about an origin, and the squared distance from it to a box of another flock. */
tw__flock_box tw__box_about(const tw__flock* flock, const double origin[3]);
float tw__flock_gap_squared(const tw__flock* flock, const tw__flock_box* box, const tw__flock* other);

/* Visits the hunting flocks whose reach touches a box of a flock, or all if it is null, in no set order. */
typedef void tw__hunter_fn(void* user, const tw__flock* hunter);
void tw__visit_hunters(const tw_world* world, const tw__flock* flock, const tw__flock_box* box, tw__hunter_fn* visit,
                       void* user);

/* The way from a position to about the nearest member of another flock that is in sight and within a radius. */
bool tw__find_member_in_sight(const tw__habitat* habitat, tw__vec3 position, const tw__flock* other, float radius,
                              tw__vec3* out_way);

/* Steers each member toward the nearest prey that it sees. */
void tw__chase_prey(tw__flock_chunk* chunk);

#endif
