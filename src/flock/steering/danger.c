/* Looking at fire and smoke. Both fields are smooth and slow, so a cluster of members shares the look of its middle
 * one, and remembers it for a few steps. */
#include "field/gas/gas.h"
#include "field/hazard/hazard.h"
#include "flock/steering/plan.h"

enum { BATCH = 64 };

/* Looks in a second. A herd must find its way between flames and walls. Others go less than a cluster's size between
 * two looks at their usual speeds, and the fields themselves change less often still. */
enum { LOOKS_ON_FOOT = 12, LOOKS_ALOFT = 6 };

#define THICK_HAZE 0.1F /* 1/m, which is avoided with the full weight */
#define THIN_HAZE 0.01F /* 1/m, which is ignored */

typedef struct flames {
    float level;
    tw__vec2 escape;
} flames;

/* What a chunk has near it. */
typedef struct danger_query {
    const tw__flock_chunk* chunk;
    bool sees_fire;
    bool sees_smoke;
    float close_level; /* of hazard, from which each member of a herd finds its own way out */
} danger_query;

TW__INLINE flames flames_at(const danger_query* self, uint32_t index) {
    const tw__flock_plan* plan = self->chunk->plan;
    double at[3];
    flames found = {0, {0, 0}};
    tw__flock_to_world(plan->flock, tw__column_vector(self->chunk->from.position, index), at);
    found.level = tw__hazard_at(plan->world, 0, at[0], at[2], &found.escape);
    return found;
}

/* Toward thinner air, and a little upward, which is the way out where the smoke is even. */
static tw__vec3 force_from_smoke(const tw__flock_chunk* chunk, uint32_t index) {
    const tw__flock* flock = chunk->plan->flock;
    const float look = chunk->from.speed[index] * flock->def.avoid_look_ahead;
    const tw__vec3 ahead = tw__scale3(tw__column_vector(chunk->from.heading, index), look);
    double at[3];
    tw__vec2 away = {0, 0};
    tw__flock_to_world(flock, tw__add3(tw__column_vector(chunk->from.position, index), ahead), at);
    const float share = (tw__haze_at(chunk->plan->world, at, &away) - THIN_HAZE) / (THICK_HAZE - THIN_HAZE);
    return tw__scale3((tw__vec3){away.x, 0.3F, away.z}, tw__clampf(share, 0, 1) * flock->def.avoid_smoke);
}

/* Fear is full halfway to the flames, and fades with height. */
static float alarm_from(const tw__flock_chunk* chunk, uint32_t index, float level) {
    const tw_flock_def* def = &chunk->plan->flock->def;
    const float alarm = def->fear_hazard * tw__minf(2 * level, 1);
    if (level <= 0 || def->kind == TW_FLOCK_HERD) {
        return alarm;
    }
    const tw__vec3 position = tw__column_vector(chunk->from.position, index);
    tw__vec2 slope;
    const float height = position.y - tw__ground_under(&chunk->habitat, position, &slope);
    return alarm * tw__clampf(1 - height / def->fear_hazard_height, 0, 1);
}

static uint32_t signed_byte(float value) {
    return (uint32_t)(int32_t)(tw__clampf(value, -1, 1) * 127) & 255;
}

static uint32_t danger_word(const tw__flock_chunk* chunk, uint32_t index, flames found, tw__vec3 from_smoke) {
    const tw_flock_def* def = &chunk->plan->flock->def;
    const float alarm = alarm_from(chunk, index, found.level);
    const tw__vec3 from_fire = tw__scale3((tw__vec3){found.escape.x, 0, found.escape.z}, alarm * def->fear_flee);
    const tw__vec3 force = tw__scale3(tw__add3(from_fire, from_smoke), 1 / tw__danger_weight(def));
    return signed_byte(force.x) | signed_byte(force.y) << 8 | signed_byte(force.z) << 16 | signed_byte(alarm) << 24;
}

/* The members from `first` up to `end`, and what their middle one finds. */
typedef struct cluster {
    uint32_t first, middle, end;
    flames found;
    tw__vec3 from_smoke;
} cluster;

static void share_look(const danger_query* self, const cluster* group) {
    const tw__flock_chunk* chunk = self->chunk;
    if (group->found.level == 0 && group->from_smoke.y == 0) {
        return;
    }
    const uint32_t shared = danger_word(chunk, group->middle, group->found, group->from_smoke);
    for (uint32_t i = group->first; i < group->end; i++) {
        const bool looks_alone = group->found.level > self->close_level && i != group->middle;
        chunk->to.danger[i] = looks_alone ? danger_word(chunk, i, flames_at(self, i), group->from_smoke) : shared;
    }
}

/* Takes a batch of clusters through each stage in turn, so that their lookups overlap. Returns where it ended. */
static uint32_t look_from(const danger_query* self, uint32_t first) {
    cluster clusters[BATCH];
    uint32_t count = 0;
    for (; count < BATCH && first < self->chunk->count; first = clusters[count++].end) {
        const uint32_t end = tw__end_of_cluster(self->chunk, first);
        clusters[count] = (cluster){.first = first, .middle = (first + end) / 2, .end = end};
    }
    for (uint32_t i = 0; self->sees_smoke && i < count; i++) {
        clusters[i].from_smoke = force_from_smoke(self->chunk, clusters[i].middle);
    }
    for (uint32_t i = 0; self->sees_fire && i < count; i++) {
        clusters[i].found = flames_at(self, clusters[i].middle);
    }
    for (uint32_t i = 0; i < count; i++) {
        share_look(self, &clusters[i]);
    }
    return first;
}

static danger_query danger_query_of(const tw__flock_chunk* chunk) {
    const tw__flock_plan* plan = chunk->plan;
    double least[2];
    double most[2];
    tw__flock_rectangle(plan->flock, &chunk->box, plan->look_ahead, least, most);
    /* On the ground, walls or close flames may run through a cluster. */
    const float close = chunk->habitat.has_barriers ? 0 : 1 - TW__CLUSTER_SIZE / tw__hazard_range(plan->world);
    const bool is_above_fire = plan->flock->def.kind != TW_FLOCK_HERD &&
                               chunk->box.least[1] - chunk->habitat.highest >= plan->flock->def.fear_hazard_height;
    return (danger_query){
        .chunk = chunk,
        .sees_fire = plan->has_hazard && !is_above_fire && tw__hazard_may_be_in(plan->world, 0, least, most),
        .sees_smoke = plan->has_smoke && tw__gas_may_be_in(plan->world, least, most),
        .close_level = plan->flock->def.kind == TW_FLOCK_HERD ? tw__maxf(close, 0) : 2,
    };
}

void tw__look_for_danger(tw__flock_chunk* chunk) {
    const tw__flock_plan* plan = chunk->plan;
    const uint32_t looks = plan->flock->def.kind == TW_FLOCK_HERD ? LOOKS_ON_FOOT : LOOKS_ALOFT;
    const uint32_t period = tw__maxu(plan->world->def.step_rate / looks, 1);
    if ((plan->world->step + plan->flock->seed % period + chunk->first / TW__CHUNK) % period != 0) {
        memcpy(chunk->to.danger, chunk->from.danger, chunk->count * sizeof(uint32_t));
        return;
    }
    const danger_query self = danger_query_of(chunk);
    memset(chunk->to.danger, 0, chunk->count * sizeof(uint32_t));
    for (uint32_t first = 0; (self.sees_fire || self.sees_smoke) && first < chunk->count;) {
        first = look_from(&self, first);
    }
}
