/* Saving the fire. */
#ifndef TW_FIRE_SYNC_SYNC_H
#define TW_FIRE_SYNC_SYNC_H

#include "fire/state.h"

void tw__fire_transfer_state(tw_world* world, tw__archive* archive);
void tw__fire_transfer_working(tw_world* world, tw__archive* archive);
tw_result tw__fire_rebuild_working(tw_world* world);

#endif
