/* The calls that start, limit, edit and end fires. */
#ifndef TW_FIRE_CONTROL_CONTROL_H
#define TW_FIRE_CONTROL_CONTROL_H

#include "fire/front/front.h"

extern const tw__call_type tw__fire_ignite_call, tw__fire_extend_call, tw__fire_douse_call, tw__fire_stop_call,
    tw__fire_put_out_call, tw__fire_drench_call, tw__fire_set_fuel_call, tw__fire_protect_call;
extern const tw__fuel_hooks tw__fire_fuel_hooks;

void tw__end_spent_fires(tw_world* world);

/* Takes away all that a fire has, or all fires for TW__NO_FIRE, short of ending it. */
tw_result tw__clear_fire(tw_world* world, uint32_t index);

/* ---- changes.c */

/* Looks again at every active tile, since other things may stop fire now. */
void tw__fire_mask_changed(tw_world* world);

void tw__fire_ground_changed(tw_world* world, const tw__ground_change* change);

#endif
