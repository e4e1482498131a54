/* What the world calls. */
#ifndef TW_AGENT_SYSTEM_H
#define TW_AGENT_SYSTEM_H

#include "base/state.h"

extern const tw__system tw__agents_system;

void tw__agents_step(tw_world* world);
void tw__agents_after_step(tw_world* world);

#endif
