/* Hazard as the systems see it. Points must lie within TW__REACH, and layers below TW_MAX_LAYERS. What takes a
 * `const tw_world*` may be called from tasks, and costs next to nothing while nothing burns. A tile is worked out
 * when it is first read, so hazard that nobody reads is nearly free. */
#ifndef TW_FIELD_HAZARD_HAZARD_H
#define TW_FIELD_HAZARD_HAZARD_H

#include "space/space.h"

#include <tinderwild/hazard.h>

/* Whatever burns marks itself when it starts, and again at least this often, in seconds. A mark fades by itself. */
#define TW__HAZARD_PERIOD 0.25

extern const tw__table tw__hazard_table;

/* Marks the burning cells of a tile: bit x of rows[z]. */
void tw__hazard_mark_cells(tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z,
                           const uint32_t rows[TW__TILE]);

/* Marks a disc of flames, which stays on its own side of walls and solids. With a radius of 0 it marks a point of
 * something that burns: if that lies in a solid, the sides within 2 m of it are all marked. */
void tw__hazard_mark_disc(tw_world* world, uint32_t layer, double x, double z, float radius);

bool tw__hazard_is_enabled(const tw_world* world);

/* False only if the level is 0 everywhere. */
bool tw__has_hazard(const tw_world* world);

/* m from the flames at which the level reaches 0. They are (1 - level) * range away. */
float tw__hazard_range(const tw_world* world);

/* False only if the level is 0 all over a rectangle of x and z. */
bool tw__hazard_may_be_in(const tw_world* world, uint32_t layer, const double least[2], const double most[2]);

/* The level, from 0 to 1 at the flames. `out_escape` may be null, which is cheaper. It gets a unit vector that leads
 * around walls and flames to safety, or 0 where the level is 0 or no place within reach is better. */
float tw__hazard_at(const tw_world* world, uint32_t layer, double x, double z, tw__vec2* out_escape);

/* The nearest flames within a distance, which may be far beyond the range. False if there are none. It looks at every
 * tile with flames that near, so ask a few times a second and not in each step. */
bool tw__hazard_find_flames(const tw_world* world, uint32_t layer, double x, double z, float max_distance,
                            tw_hazard_flames* out_flames);

#endif
