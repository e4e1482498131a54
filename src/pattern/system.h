/* What the world calls. */
#ifndef TW_PATTERN_SYSTEM_H
#define TW_PATTERN_SYSTEM_H

#include "base/state.h"

extern const tw__system tw__patterns_system;

void tw__patterns_step(tw_world* world);

#endif
