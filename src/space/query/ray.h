/* The tracer, by the rules of <tinderwild/ray.h>. Positions lie within TW__REACH. It only reads, so tasks may call it.
 */
#ifndef TW_SPACE_QUERY_RAY_H
#define TW_SPACE_QUERY_RAY_H

#include "space/objects/grid.h"

#include <tinderwild/ray.h>

/* Whether it hit anything. `out_hit` is filled either way. */
bool tw__ray_cast(const tw_world* world, const double from[3], const double to[3], uint32_t mask, tw_ray_hit* out_hit);

/* The same answer sooner, since it need not find the first hit. `grid` may be null. */
bool tw__ray_is_blocked(const tw_world* world, const tw__obstacle_grid* grid, const double from[3], const double to[3],
                        uint32_t mask);

#endif
