/* The materials that every world starts with. */
#ifndef TW_SPACE_GROUND_MATERIAL_H
#define TW_SPACE_GROUND_MATERIAL_H

#include "space/space.h"

/* The first that it adds is the default ground. */
tw_result tw__add_built_in_materials(tw_world* world);

#endif
