/* Fleeing fire and avoiding smoke. Both fields are smooth, so a huddle of members shares the look of its middle one. */
#include "flock/plan.h"
#include "space/gas.h"
#include "space/hazard.h"

#define THICK_HAZE 0.1F /* 1/m, which is avoided with the full weight */
#define THIN_HAZE 0.01F /* 1/m, which is ignored */

typedef struct danger {
    float level;
    tw__vec2 escape;
} danger;

static danger danger_at(const tw__chunk* chunk, uint32_t index) {
    double at[3];
    danger found = {0, {0, 0}};
    tw__flock_to_world(chunk->plan->flock, tw__column_vector(chunk->from.position, index), at);
    found.level = tw__hazard_at(chunk->plan->world, 0, at[0], at[2], &found.escape);
    return found;
}

/* Fear is full halfway to the flames. */
static void take_fright(tw__chunk* chunk, uint32_t first, uint32_t end, danger found, float share) {
    const tw_flock_def* def = &chunk->plan->flock->def;
    const float alarm = def->fear_hazard * tw__minf(2 * found.level, 1) * share;
    const float weight = alarm * def->fear_flee;
    for (uint32_t i = first; i < end; i++) {
        chunk->urges.alarm[i] = tw__maxf(chunk->urges.alarm[i], alarm);
        chunk->urges.wish[0][i] += found.escape.x * weight;
        chunk->urges.wish[2][i] += found.escape.z * weight;
    }
}

static void flee_together(tw__chunk* chunk, uint32_t first, uint32_t end, float close_level) {
    const tw_flock_def* def = &chunk->plan->flock->def;
    const uint32_t middle = (first + end) / 2;
    const danger found = danger_at(chunk, middle);
    if (found.level <= 0) {
        return;
    }
    if (def->kind != TW_FLOCK_HERD) {
        const tw__vec3 position = tw__column_vector(chunk->from.position, middle);
        tw__vec2 slope;
        const float height = position.y - tw__ground_under(&chunk->habitat, position, &slope);
        take_fright(chunk, first, end, found, tw__clampf(1 - height / def->fear_hazard_height, 0, 1));
    } else if (found.level < close_level) {
        take_fright(chunk, first, end, found, 1);
    } else {
        for (uint32_t i = first; i < end; i++) {
            take_fright(chunk, i, i + 1, i == middle ? found : danger_at(chunk, i), 1);
        }
    }
}

void tw__flee_fire(tw__chunk* chunk) {
    const tw__flock_plan* plan = chunk->plan;
    double least[2];
    double most[2];
    tw__flock_rectangle(plan->flock, &chunk->box, 0, least, most);
    if (!tw__hazard_may_be_in(plan->world, 0, least, most)) {
        return;
    }
    /* Walls or close flames may run through a huddle on the ground, and then each member finds its own way out. */
    const float close_level = chunk->habitat.has_barriers ? 0 : 1 - TW__HUDDLE_SIZE / tw__hazard_range(plan->world);
    for (uint32_t first = 0, end = 0; first < chunk->count; first = end) {
        end = tw__end_of_huddle(chunk, first);
        flee_together(chunk, first, end, close_level);
    }
}

/* Toward thinner air, and a little upward, which is the way out where the smoke is even. */
static void avoid_smoke_together(tw__chunk* chunk, uint32_t first, uint32_t end) {
    const tw__flock* flock = chunk->plan->flock;
    const uint32_t middle = (first + end) / 2;
    const float look = chunk->from.speed[middle] * flock->def.avoid_look_ahead;
    const tw__vec3 ahead = tw__scale3(tw__column_vector(chunk->from.heading, middle), look);
    double at[3];
    tw__vec2 away = {0, 0};
    tw__flock_to_world(flock, tw__add3(tw__column_vector(chunk->from.position, middle), ahead), at);
    const float share =
        tw__minf((tw__haze_at(chunk->plan->world, at, &away) - THIN_HAZE) / (THICK_HAZE - THIN_HAZE), 1);
    for (uint32_t i = first; share > 0 && i < end; i++) {
        tw__urge(chunk->urges.wish, i, (tw__vec3){away.x, 0.3F, away.z}, share * flock->def.avoid_smoke);
    }
}

void tw__avoid_smoke(tw__chunk* chunk) {
    const tw__flock_plan* plan = chunk->plan;
    double least[2];
    double most[2];
    tw__flock_rectangle(plan->flock, &chunk->box, plan->look_ahead, least, most);
    if (!tw__gas_may_be_in(plan->world, least, most)) {
        return;
    }
    for (uint32_t first = 0, end = 0; first < chunk->count; first = end) {
        end = tw__end_of_huddle(chunk, first);
        avoid_smoke_together(chunk, first, end);
    }
}
