/* What the world calls. */
#ifndef TW_LEAVES_SYSTEM_H
#define TW_LEAVES_SYSTEM_H

#include "base/state.h"

extern const tw__system tw__leaves_system;

void tw__leaves_step(tw_world* world);

#endif
