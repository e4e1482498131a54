/* The parameters of views, burn maps and debug lines. They are defined here, below src/view, so that tw_table_list
 * can list them. */
#ifndef TW_WORLD_VIEW_TABLES_H
#define TW_WORLD_VIEW_TABLES_H

#include "base/params/object.h"

enum { TW__MAX_CELLS_PER_TEXEL = 256 };

extern const tw__table tw__view_table, tw__burn_map_table, tw__debug_table;

#endif
