/* Fleeing fire and avoiding smoke. Members side by side in the sorted order share one look at the field. */
#include "flock/plan.h"
#include "space/gas.h"
#include "space/hazard.h"

#define THICK_HAZE 0.1F   /* 1/m, which is avoided with the full weight */
#define THIN_HAZE 0.01F   /* 1/m, which is ignored */
#define FIRE_SPACING 1.0F /* m between two looks */
#define SMOKE_SPACING 3.0F

static bool is_near(tw__vec3 point, tw__vec3 other, float distance) {
    const tw__vec3 offset = tw__subtract3(point, other);
    return tw__dot3(offset, offset) < distance * distance;
}

/* Fear is full halfway to the flames. */
static float alarm_at(const tw__flock_plan* plan, tw__vec3 point, tw__vec3* out_escape) {
    const tw_flock_def* def = &plan->flock->def;
    double at[3];
    tw__vec2 escape = {0, 0};
    tw__flock_to_world(plan->flock, point, at);
    const float level = tw__hazard_at(plan->world, 0, at[0], at[2], &escape);
    *out_escape = (tw__vec3){escape.x, 0, escape.z};
    if (level <= 0) {
        return 0;
    }
    const float height = point.y - tw__ground_under(&plan->habitat, point, &escape);
    return def->fear_hazard * tw__minf(2 * level, 1) * tw__clampf(1 - height / def->fear_hazard_height, 0, 1);
}

void tw__flee_fire(tw__chunk* chunk) {
    const tw__flock_plan* plan = chunk->plan;
    double least[2];
    double most[2];
    tw__flock_rectangle(plan->flock, &chunk->box, 0, least, most);
    if (!tw__hazard_may_be_in(plan->world, 0, least, most)) {
        return;
    }
    const float spacing = plan->flock->def.kind == TW_FLOCK_HERD ? FIRE_SPACING : SMOKE_SPACING;
    tw__vec3 looked_at = {1e9F, 0, 0};
    tw__vec3 escape = {0, 0, 0};
    float alarm = 0;
    for (uint32_t i = 0; i < chunk->count; i++) {
        const tw__vec3 position = tw__column_vector(chunk->from.position, i);
        if (!is_near(position, looked_at, spacing)) {
            looked_at = position;
            alarm = alarm_at(plan, position, &escape);
        }
        chunk->urges.alarm[i] = tw__maxf(chunk->urges.alarm[i], alarm);
        tw__urge(chunk->urges.wish, i, escape, alarm * plan->flock->def.fear_flee);
    }
}

/* Toward thinner air, and a little upward, which is the way out where the smoke is even. */
static tw__vec3 urge_from_smoke(const tw__flock_plan* plan, tw__vec3 point) {
    double at[3];
    tw__vec2 away = {0, 0};
    tw__flock_to_world(plan->flock, point, at);
    const float haze = tw__haze_at(plan->world, at, &away);
    const float share = tw__clampf((haze - THIN_HAZE) / (THICK_HAZE - THIN_HAZE), 0, 1);
    return tw__scale3((tw__vec3){away.x, 0.3F, away.z}, share);
}

void tw__avoid_smoke(tw__chunk* chunk) {
    const tw__flock_plan* plan = chunk->plan;
    const tw_flock_def* def = &plan->flock->def;
    double least[2];
    double most[2];
    tw__flock_rectangle(plan->flock, &chunk->box, plan->look_ahead, least, most);
    if (!tw__gas_may_be_in(plan->world, least, most)) {
        return;
    }
    tw__vec3 looked_at = {1e9F, 0, 0};
    tw__vec3 urge = {0, 0, 0};
    for (uint32_t i = 0; i < chunk->count; i++) {
        const tw__vec3 look =
            tw__scale3(tw__column_vector(chunk->from.heading, i), chunk->from.speed[i] * def->avoid_look_ahead);
        const tw__vec3 ahead = tw__add3(tw__column_vector(chunk->from.position, i), look);
        if (!is_near(ahead, looked_at, SMOKE_SPACING)) {
            looked_at = ahead;
            urge = urge_from_smoke(plan, ahead);
        }
        tw__urge(chunk->urges.wish, i, urge, def->avoid_smoke);
    }
}
