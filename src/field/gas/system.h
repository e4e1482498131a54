/* What the world calls. */
#ifndef TW_FIELD_GAS_SYSTEM_H
#define TW_FIELD_GAS_SYSTEM_H

#include "base/state.h"

extern const tw__system tw__gases_system;

void tw__gases_step(tw_world* world);

#endif
