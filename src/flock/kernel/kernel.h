/* The kernel of a step. One file for each width of lanes includes it, having named it with TW__FLOCK_KERNEL. */
#ifndef TW_FLOCK_KERNEL_KERNEL_H
#define TW_FLOCK_KERNEL_KERNEL_H

#include "flock/kernel/avoid.h"
#include "flock/kernel/influences.h"
#include "flock/kernel/move.h"
#include "flock/kernel/neighbors.h"
#include "flock/kernel/rules.h"
#include "flock/kernel/solids.h"
#include "flock/kernel/sort.h"

/* Finds what is near the chunk, and swerves from the solids among it. */
static void look_around(tw__flock_chunk* chunk) {
    const tw__flock_plan* plan = chunk->plan;
    const tw_flock_def* def = &plan->flock->def;
    chunk->is_near_solids = false;
    if (plan->is_alone) {
        chunk->box = plan->flock->box;
        chunk->habitat = plan->habitat;
        return;
    }
    const float seconds = tw__maxf(def->avoid_look_ahead, 2 * plan->world->step_seconds);
    chunk->box = chunk->count == plan->flock->count ? plan->flock->box : measure_box(&chunk->from, chunk->count);
    chunk->look_ahead =
        def->avoid_clearance + BOIDS_FREE_MARGIN + highest_of(chunk->from.speed, chunk->count) * seconds;
    const tw__flock_box reach = tw__grown_box(chunk->box, chunk->look_ahead);
    chunk->habitat = tw__habitat_near(&plan->habitat, &reach);
    if (plan->has_solids) {
        avoid_solids(chunk);
    }
}

static void collide(tw__flock_chunk* chunk) {
    const tw__flock_plan* plan = chunk->plan;
    tw__flock_box reach = chunk->box;
    chunk->box = measure_box(&chunk->to, chunk->count);
    if (plan->is_alone) {
        return;
    }
    reach = tw__grown_box(reach, chunk->look_ahead);
    if (!tw__box_holds(&reach, &chunk->box)) {
        reach = tw__joined_boxes(&reach, &chunk->box);
        chunk->habitat = tw__habitat_near(&plan->habitat, &reach);
        memset(chunk->clear, 0, sizeof chunk->clear);
    }
    if (chunk->habitat.has_hills || chunk->habitat.meets != 0 || (plan->has_solids && may_meet_solids(chunk))) {
        tw__collide_chunk(chunk);
        chunk->box = measure_box(&chunk->to, chunk->count);
    }
}

/* Whether a rule is skipped may depend on the width only where the rule would add exactly 0. */
static void steer(tw__flock_chunk* chunk) {
    const tw__flock_plan* plan = chunk->plan;
    const tw_flock_def* def = &plan->flock->def;
    clear_forces(chunk);
    look_around(chunk);
    if (plan->flock->route_slots > 0) {
        tw__follow_routes(chunk);
    }
    if (plan->has_influences) {
        apply_influences(chunk);
    }
    if (tw__flock_chases(plan->flock)) {
        tw__chase_prey(chunk);
    }
    if (plan->has_hazard || plan->has_smoke) {
        tw__look_for_danger(chunk);
        flee_danger(chunk);
    } else {
        memset(chunk->to.danger, 0, chunk->count * sizeof(uint32_t));
    }
    if (!plan->is_alone) {
        tw__screen_contagion(chunk);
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
    if (needs_dither(plan)) {
        dither_moves(chunk);
    }
    collide(chunk);
}

const tw__flock_kernel TW__FLOCK_KERNEL = {sort_part, sum_neighbors, steer};

#endif
