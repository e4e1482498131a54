/* The kernel of a step. One file for each width of lanes includes it, having named it with TW__FLOCK_KERNEL. */
#ifndef TW_FLOCK_KERNEL_KERNEL_H
#define TW_FLOCK_KERNEL_KERNEL_H

#include "flock/kernel/avoid.h"
#include "flock/kernel/move.h"
#include "flock/kernel/neighbors.h"
#include "flock/kernel/obstacles.h"
#include "flock/kernel/rules.h"
#include "flock/kernel/sort.h"

/* Whether a rule is skipped may depend on the width only where the rule would add exactly 0. */
static void steer(tw__flock_chunk* chunk) {
    const tw__flock_plan* plan = chunk->plan;
    const tw_flock_def* def = &plan->flock->def;
    clear_urges(chunk);
    chunk->box = plan->is_alone ? plan->flock->box : measure_box(&chunk->from, chunk->count);
    chunk->habitat = tw__habitat_near(&plan->habitat, &chunk->box, plan->look_ahead);
    if (plan->flock->route_slots > 0) {
        tw__follow_routes(chunk);
    }
    apply_influences(chunk);
    if (plan->has_hazard || plan->has_smoke) {
        tw__look_for_danger(chunk);
        flee_danger(chunk);
    } else {
        memset(chunk->to.danger, 0, chunk->count * sizeof(uint32_t));
    }
    chunk->highest_fear = plan->has_fear ? update_fear(chunk) : 0;
    follow_neighbors(chunk);
    if (def->vortex_radius > 0) {
        circle_vortex(chunk);
    }
    if (def->wander_weight > 0) {
        wander(chunk);
    }
    avoid_bounds(chunk);
    avoid_obstacles(chunk);
    tw__avoid_ground(chunk);
    if (def->kind == TW_FLOCK_BIRD) {
        hold_altitude(chunk);
    }

    aim(chunk);
    turn(chunk);
    if (plan->flock->rules.pitch_sine < 1) {
        limit_pitch(chunk);
    }
    advance(chunk);
    tw__collide_chunk(chunk, plan->has_solids && may_meet_obstacles(chunk));
    chunk->box = measure_box(&chunk->to, chunk->count);
}

const tw__flock_kernel TW__FLOCK_KERNEL = {sort_part, sum_neighbors, steer};

#endif
