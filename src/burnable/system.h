/* What the world calls. */
#ifndef TW_BURNABLE_SYSTEM_H
#define TW_BURNABLE_SYSTEM_H

#include "base/state.h"

extern const tw__system tw__burnables_system;

void tw__burnables_step(tw_world* world);

#endif
