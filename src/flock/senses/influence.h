/* Threats, attractors and presences, as the points that frighten or draw a flock. */
#ifndef TW_FLOCK_SENSES_INFLUENCE_H
#define TW_FLOCK_SENSES_INFLUENCE_H

#include "flock/state.h"

/* Visits those that reach a box, or all if it is null. The box and the positions are about `origin`. No result may
 * depend on the order. */
typedef void tw__influence_fn(void* user, const tw_flock_influence* influence);
void tw__visit_influences(const tw_world* world, const tw__flock* flock, const double origin[3],
                          const tw__flock_box* box, tw__influence_fn* visit, void* user);

#endif
