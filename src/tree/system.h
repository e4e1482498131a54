/* What the world calls. */
#ifndef TW_TREE_SYSTEM_H
#define TW_TREE_SYSTEM_H

#include "base/state.h"

extern const tw__system tw__trees_system;

#endif
