/* The ray: what stops a straight line, by the rules of <tinderwild/ray.h>. `ignored` is the owner of a solid that does
 * not count, such as the building that is looked at, or 0. */
#ifndef TW_SPACE_QUERY_RAY_H
#define TW_SPACE_QUERY_RAY_H

#include "space/space.h"

/* Whether it hit anything. `out_hit` is filled either way. */
bool tw__ray_cast(const tw_world* world, const double from[3], const double to[3], uint32_t mask, tw_id ignored,
                  tw_ray_hit* out_hit);

/* The same answer sooner, since it need not find the first hit. */
bool tw__ray_is_blocked(const tw_world* world, const double from[3], const double to[3], uint32_t mask, tw_id ignored);

#endif
