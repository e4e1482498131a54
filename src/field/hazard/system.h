/* What the world calls. */
#ifndef TW_FIELD_HAZARD_SYSTEM_H
#define TW_FIELD_HAZARD_SYSTEM_H

#include "base/state.h"

extern const tw__system tw__hazard_system;

void tw__hazard_step(tw_world* world);

#endif
