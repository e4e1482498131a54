/* Looking at fire and smoke. Both fields are smooth and slow, so a cluster of members shares the look of its middle
 * one, and remembers it for a few steps. */
#include "field/gas/gas.h"
#include "field/hazard/hazard.h"
#include "flock/steering/plan.h"
#include "space/ground/paint.h"

enum { BATCH = 64 };

/* Looks in a second. A herd must find its way between flames and walls. Others go less than a cluster's size between
 * two looks at their usual speeds, and the fields themselves change less often still. */
enum { LOOKS_ON_FOOT = 12, LOOKS_ALOFT = 6 };

typedef struct flames {
    float level;
    float alarm; /* 0 to 1 */
    tw__vec2 escape;
} flames;

/* What a chunk has near it. */
typedef struct danger_query {
    const tw__flock_chunk* chunk;
    uint32_t fire_layers;
    bool sees_smoke;
    bool has_barriers; /* which may run through a cluster, so each member looks for itself */
    float close_level; /* of hazard, from which each member of a herd finds its own way out */
} danger_query;

uint32_t tw__hazard_layers(const tw_world* world, const double least[2], const double most[2]) {
    uint32_t found = 0;
    for (uint32_t layers = tw__has_hazard(world) ? tw__layers(world) : 0; layers != 0; layers &= layers - 1) {
        found |= (uint32_t)tw__hazard_may_be_in(world, tw__lowest_bit(layers), least, most) << tw__lowest_bit(layers);
    }
    return found;
}

/* The layers whose fire reaches a member: a walker's own, or for the others the one under them and any that is not
 * solid up to the next that is. */
static uint32_t layers_felt(const danger_query* self, uint32_t index, const double at[3]) {
    const tw_world* world = self->chunk->plan->world;
    const tw__flock* flock = self->chunk->plan->flock;
    if (tw__flock_walks(flock)) {
        return 1U << tw__walked_layer(flock, self->chunk->from.danger[index]);
    }
    const uint32_t under = tw__layer_under(world, at);
    uint32_t felt = 1U << under;
    for (uint32_t layer = under + 1; tw__layers(world) >> layer != 0; layer++) {
        const bool is_solid = tw__solid_layers(world) >> layer & 1;
        if (is_solid && tw__has_floor(world, layer, tw__cell_of(world, 0, at[0]), tw__cell_of(world, 1, at[2]))) {
            break;
        }
        /* A solid floor that ends nearby is still this member's story if it is level with it or below. */
        felt |= (uint32_t)(!is_solid || (double)tw__surface_at(world, layer, at[0], at[2]) <= at[1]) << layer;
    }
    return felt;
}

/* Fear is full halfway to the flames, and fades with height. */
TW__INLINE flames flames_at(const danger_query* self, uint32_t index) {
    const tw_world* world = self->chunk->plan->world;
    const tw__flock* flock = self->chunk->plan->flock;
    double at[3];
    tw__flock_to_world(flock, tw__column_vector(self->chunk->from.position, index), at);
    flames worst = {.level = 0};
    for (uint32_t left = self->fire_layers & layers_felt(self, index, at); left != 0; left &= left - 1) {
        flames found = {.level = 0};
        found.level = tw__hazard_at(world, tw__lowest_bit(left), at[0], at[2], &found.escape);
        found.alarm = flock->def.fear_hazard * tw__minf(2 * found.level, 1);
        if (found.level > 0 && !tw__flock_walks(flock)) {
            const float height = (float)at[1] - tw__surface_at(world, tw__lowest_bit(left), at[0], at[2]);
            found.alarm *= tw__clampf(1 - height / flock->def.fear_hazard_height, 0, 1);
        }
        worst = found.alarm > worst.alarm ? found : worst;
    }
    return worst;
}

/* Toward thinner air, and a little upward, which is the way out where the smoke is even. */
static tw__vec3 force_from_smoke(const tw__flock_chunk* chunk, uint32_t index) {
    const tw__flock* flock = chunk->plan->flock;
    const float look = chunk->from.speed[index] * flock->def.avoid_look_ahead;
    const tw__vec3 ahead = tw__scale3(tw__column_vector(chunk->from.heading, index), look);
    double at[3];
    tw__vec2 away = {0, 0};
    tw__flock_to_world(flock, tw__add3(tw__column_vector(chunk->from.position, index), ahead), at);
    const float share =
        (tw__haze_at(chunk->plan->world, at, &away) - BOIDS_THIN_HAZE) / (BOIDS_THICK_HAZE - BOIDS_THIN_HAZE);
    return tw__scale3((tw__vec3){away.x, BOIDS_SMOKE_RISE, away.z}, tw__clampf(share, 0, 1) * flock->def.avoid_smoke);
}

static uint32_t signed_byte(float value) {
    return (uint32_t)(int32_t)(tw__clampf(value, -1, 1) * 127) & 255;
}

static uint32_t danger_word(const tw__flock_chunk* chunk, flames found, tw__vec3 from_smoke) {
    const tw_flock_def* def = &chunk->plan->flock->def;
    const float alarm = found.alarm;
    const tw__vec3 from_fire = tw__scale3((tw__vec3){found.escape.x, 0, found.escape.z}, alarm * def->fear_flee);
    const tw__vec3 force = tw__scale3(tw__add3(from_fire, from_smoke), 1 / tw__danger_weight(def));
    return signed_byte(force.x) | (tw__flock_walks(chunk->plan->flock) ? 0 : signed_byte(force.y) << 8) |
           signed_byte(force.z) << 16 | signed_byte(alarm) << 24;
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
    const uint32_t shared = danger_word(chunk, group->found, group->from_smoke);
    for (uint32_t i = group->first; i < group->end; i++) {
        const bool looks_alone = group->found.level > self->close_level && i != group->middle;
        chunk->to.danger[i] = looks_alone ? danger_word(chunk, flames_at(self, i), group->from_smoke) : shared;
    }
}

/* Takes a batch of clusters through each stage in turn, so that their lookups overlap. Returns where it ended. */
static uint32_t look_from(const danger_query* self, uint32_t first) {
    cluster clusters[BATCH];
    uint32_t count = 0;
    for (; count < BATCH && first < self->chunk->count; first = clusters[count++].end) {
        const uint32_t end =
            self->has_barriers && self->fire_layers != 0 ? first + 1 : tw__end_of_cluster(self->chunk, first);
        clusters[count] = (cluster){.first = first, .middle = (first + end) / 2, .end = end};
    }
    for (uint32_t i = 0; self->sees_smoke && i < count; i++) {
        clusters[i].from_smoke = force_from_smoke(self->chunk, clusters[i].middle);
    }
    for (uint32_t i = 0; self->fire_layers != 0 && i < count; i++) {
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
    const bool walks = tw__flock_walks(plan->flock);
    const float top = chunk->habitat.highest + tw__elevation(plan->world, tw__highest_bit(tw__layers(plan->world)));
    const bool is_above_fire = !walks && chunk->box.least[1] - top >= plan->flock->def.fear_hazard_height;
    return (danger_query){
        .chunk = chunk,
        .fire_layers = plan->has_hazard && !is_above_fire ? tw__hazard_layers(plan->world, least, most) : 0,
        .sees_smoke = plan->has_smoke && tw__gas_may_be_in(plan->world, least, most),
        .has_barriers = chunk->habitat.meets != 0 || chunk->is_near_solids,
        .close_level = walks ? tw__maxf(1 - TW__CLUSTER_SIZE / tw__hazard_range(plan->world), 0) : 2,
    };
}

void tw__look_for_danger(tw__flock_chunk* chunk) {
    if (!tw__is_time_to_look(chunk, tw__flock_walks(chunk->plan->flock) ? LOOKS_ON_FOOT : LOOKS_ALOFT)) {
        memcpy(chunk->to.danger, chunk->from.danger, chunk->count * sizeof(uint32_t));
        return;
    }
    const danger_query self = danger_query_of(chunk);
    memset(chunk->to.danger, 0, chunk->count * sizeof(uint32_t));
    for (uint32_t first = 0; (self.fire_layers != 0 || self.sees_smoke) && first < chunk->count;) {
        first = look_from(&self, first);
    }
}
