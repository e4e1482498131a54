/* Fleeing from threats and hunters, and circling attractors. */
#ifndef TW_FLOCK_KERNEL_INFLUENCES_H
#define TW_FLOCK_KERNEL_INFLUENCES_H

#include "flock/kernel/lanes.h"
#include "flock/senses/hunting.h"
#include "flock/senses/influence.h"
#include "flock/senses/sight.h"
#include "space/objects/solid.h"

enum { FLIGHT, PULL }; /* a chunk's tallies */

/* The sets of lanes that a threat reaches. */
typedef struct exposure {
    const tw__flock_chunk* chunk;
    tw__vec3 eye;
    float radius;
    tw__flock_box lines; /* holds those from the eye to the members */
    uint32_t count;
    uint32_t firsts[TW__CHUNK / TW__LANES];
    uint8_t reached[TW__CHUNK / TW__LANES];  /* a bit for each lane */
    uint8_t shadowed[TW__CHUNK / TW__LANES]; /* those that something may hide it from */
} exposure;

/* Marks the members whose line to the threat passes through the sphere around a solid. */
static bool cast_shadow(void* user, const tw__solid* solid) {
    exposure* job = user;
    const tw__flock* flock = job->chunk->plan->flock;
    const tw__vec3 offset = tw__subtract3(tw__offset3(solid->center, flock->origin), job->eye);
    const float reach = 1.01F * tw__solid_reach(solid) + BOIDS_FREE_MARGIN;
    if (tw__length3(offset) > job->radius + reach ||
        tw__box_gap_squared(&job->lines, tw__add3(offset, job->eye)) > reach * reach) {
        return false;
    }
    const vectors center = splat3(offset);
    const vectors start = splat3((tw__vec3){job->eye.x, job->eye.y - tw__eye_height(flock), job->eye.z});
    for (uint32_t k = 0; k < job->count; k++) {
        const vectors line = subtract3(load3(job->chunk->from.position, job->firsts[k]), start);
        const tw__floats share = clamped(tw__divide(dot3(line, center), plus(dot3(line, line), 1e-20F)), 0, 1);
        const vectors miss = subtract3(scale3(line, share), center);
        job->shadowed[k] |= (uint8_t)tw__lane_bits(tw__less(dot3(miss, miss), tw__splat(reach * reach)));
    }
    return false;
}

static void find_shadows(exposure* job) {
    const tw__flock_chunk* chunk = job->chunk;
    const tw__flock* flock = chunk->plan->flock;
    const tw__vec3 reach = {job->radius, job->radius, job->radius};
    tw__flock_box eyes = chunk->box;
    eyes.least[1] += tw__eye_height(flock);
    eyes.most[1] += tw__eye_height(flock);
    const tw__flock_box low = tw__box_between(job->eye, tw__nearest_in_box(&eyes, tw__subtract3(job->eye, reach)));
    const tw__flock_box high = tw__box_between(job->eye, tw__nearest_in_box(&eyes, tw__add3(job->eye, reach)));
    job->lines = tw__joined_boxes(&low, &high);
    const bool is_all = tw__ground_may_hide(&chunk->habitat, &job->lines, true);
    memset(job->shadowed, is_all ? 255 : 0, job->count);
    if (!is_all && chunk->plan->has_solids) {
        tw__search_solids_near(chunk->plan, &job->lines, cast_shadow, job);
    }
}

/* `strength` is 0 in the lanes that do not see it. */
TW__INLINE void flee(tw__flock_chunk* chunk, uint32_t index, vectors away, float radius, tw__floats strength) {
    const tw__floats distance = length_from(dot3(away, away));
    const tw__floats alarm = tw__multiply(clamped(plus(times(distance, -2 / radius), 2), 0, 1), strength);
    raise_to(chunk->forces.alarm + index, alarm);
    add_to_tally(&chunk->tallies[FLIGHT], index, away, tw__divide(alarm, distance));
}

/* A threat at a point, which is seen or not at `eye`. */
static void flee_threat(tw__flock_chunk* chunk, tw__vec3 point, tw__vec3 eye, float radius, float strength) {
    const vectors center = splat3(point);
    exposure job;
    job.chunk = chunk;
    job.eye = eye;
    job.radius = radius + fabsf(eye.y - point.y) + tw__eye_height(chunk->plan->flock);
    job.count = 0;
    for (uint32_t i = 0; i < chunk->count; i += TW__LANES) {
        const vectors away = subtract3(load3(chunk->from.position, i), center);
        const uint32_t reached = tw__lane_bits(tw__less(dot3(away, away), tw__splat(1.01F * radius * radius)));
        job.firsts[job.count] = i;
        job.reached[job.count] = (uint8_t)(reached & ((1U << tw__minu(chunk->count - i, TW__LANES)) - 1));
        job.count += job.reached[job.count] != 0;
    }
    if (job.count == 0) {
        return;
    }
    find_shadows(&job);
    double source[3];
    tw__flock_to_world(chunk->plan->flock, eye, source);
    for (uint32_t k = 0; k < job.count; k++) {
        float strengths[TW__LANES];
        tw__store(strengths, tw__splat(strength));
        for (uint32_t bits = job.reached[k] & job.shadowed[k]; bits != 0; bits &= bits - 1) {
            const tw__vec3 position = tw__column_vector(chunk->from.position, job.firsts[k] + tw__lowest_bit(bits));
            strengths[tw__lowest_bit(bits)] = tw__member_sees(&chunk->habitat, position, source) ? strength : 0;
        }
        flee(chunk, job.firsts[k], subtract3(load3(chunk->from.position, job.firsts[k]), center), radius,
             tw__load(strengths));
    }
}

/* The pull turns into a push inside the inner radius, and gives way there to a level circle. */
static void circle_attractor(tw__flock_chunk* chunk, const tw_flock_influence* attractor) {
    const vectors center = splat3(tw__vector_of(attractor->position));
    const float inner = tw__maxf(attractor->inner_radius, 1e-3F);
    for (uint32_t i = 0; i < chunk->count; i += TW__LANES) {
        const vectors toward = subtract3(center, load3(chunk->from.position, i));
        const tw__floats squared = dot3(toward, toward);
        if (!any_below(squared, 1.01F * attractor->radius * attractor->radius)) {
            continue;
        }
        const tw__floats distance = length_from(squared);
        const tw__floats reach = clamped(plus(times(distance, -4 / attractor->radius), 4), 0, 1);
        const tw__floats pull = clamped(plus(times(distance, 1 / inner), -1), -1, 1);
        const vectors around = {times(toward.z, -1), tw__splat(0), toward.x};
        const vectors force = add3(scale3(toward, pull), scale3(around, times(one_minus(at_least(pull, 0)), 0.5F)));
        add_to_tally(&chunk->tallies[PULL], i, force, tw__divide(times(reach, attractor->strength), distance));
        raise_to(chunk->forces.drive + i, tw__multiply(reach, pull));
    }
}

static void heed_point(void* user, const tw_flock_influence* one) {
    tw__flock_chunk* chunk = user;
    const tw__vec3 point = tw__vector_of(one->position);
    if (one->kind == TW_INFLUENCE_THREAT) {
        flee_threat(chunk, point, tw__threat_eye(&chunk->habitat, point), one->radius, one->strength);
    } else {
        circle_attractor(chunk, one);
    }
}

static void flee_nearest_hunters(tw__flock_chunk* chunk, const tw__flock* hunters) {
    for (uint32_t first = 0; first < chunk->count; first += TW__LANES) {
        float away[3][TW__LANES] = {{0}};
        float seen[TW__LANES] = {0};
        float* const columns[3] = {away[0], away[1], away[2]};
        for (uint32_t lane = 0; lane < TW__LANES && first + lane < chunk->count; lane++) {
            const tw__vec3 position = tw__column_vector(chunk->from.position, first + lane);
            tw__vec3 way;
            if (tw__find_member_in_sight(&chunk->habitat, position, hunters, hunters->def.hunt_radius, &way)) {
                tw__set_column_vector(columns, lane, tw__scale3(way, -1));
                seen[lane] = 1;
            }
        }
        flee(chunk, first, load3(columns, 0), hunters->def.hunt_radius, tw__load(seen));
    }
}

static void flee_hunters(void* user, const tw__flock* hunters) {
    tw__flock_chunk* chunk = user;
    const tw__sorted* sorted = tw__sorted_of(chunk->plan->world, hunters);
    const float radius = hunters->def.hunt_radius;
    if (radius <= 1e-6F) {
        return;
    }
    if (hunters->count > TW__FEW_HUNTERS || !sorted || !sorted->plan) {
        flee_nearest_hunters(chunk, hunters);
        return;
    }
    const tw__vec3 shift = tw__offset3(hunters->origin, chunk->plan->flock->origin);
    for (uint32_t i = 0; i < hunters->count; i++) {
        const tw__vec3 point = tw__add3(tw__column_vector(sorted->members.position, i), shift);
        if (tw__box_gap_squared(&chunk->box, point) < radius * radius) {
            flee_threat(chunk, point, (tw__vec3){point.x, point.y + tw__eye_height(hunters), point.z}, radius, 1);
        }
    }
}

static void apply_influences(tw__flock_chunk* chunk) {
    const tw__flock_plan* plan = chunk->plan;
    clear_tally(&chunk->tallies[FLIGHT], chunk->count);
    clear_tally(&chunk->tallies[PULL], chunk->count);
    tw__visit_influences(plan->world, plan->flock, plan->flock->origin, &chunk->box, heed_point, chunk);
    tw__visit_hunters(plan->world, plan->flock, &chunk->box, flee_hunters, chunk);
    apply_tally(&chunk->tallies[FLIGHT], chunk->count, plan->flock->def.fear_flee, chunk->forces.steer);
    apply_tally(&chunk->tallies[PULL], chunk->count, 1, chunk->forces.steer);
}

#endif
