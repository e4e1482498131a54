/* The flames of patterns, as the leaves see them. */
#ifndef TW_PATTERN_PATTERN_H
#define TW_PATTERN_PATTERN_H

#include "space/space.h"

#include <tinderwild/pattern.h>

extern const tw__table tw__pattern_table, tw__flame_table, tw__flame_settings_table;

bool tw__has_pattern_flames(const tw_world* world);

/* Visits the burning flames, oldest first, until `visit` returns true. Returns whether it did. */
typedef bool tw__flame_fn(void* user, const tw_flame* flame);
bool tw__flames_visit(const tw_world* world, tw__flame_fn* visit, void* user);

/* The newest flame that comes within `radius` meters of a point and is not walled off from it, or null. Such a flame
 * has a heat of 2, which the cells do not show. */
const tw_flame* tw__flame_near(const tw_world* world, uint32_t layer, const double point[2], double radius);

#endif
