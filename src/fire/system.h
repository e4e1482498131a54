/* What the world calls. */
#ifndef TW_FIRE_SYSTEM_H
#define TW_FIRE_SYSTEM_H

#include "base/state.h"

extern const tw__system tw__fire_system;

void tw__fire_step(tw_world* world);

#endif
