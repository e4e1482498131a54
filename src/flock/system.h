/* What the world calls. */
#ifndef TW_FLOCK_SYSTEM_H
#define TW_FLOCK_SYSTEM_H

#include "base/state.h"

extern const tw__system tw__flocks_system;

void tw__flocks_step(tw_world* world);

#endif
