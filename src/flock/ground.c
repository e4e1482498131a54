/* Swerving from the terrain and from walls, and holding a bird's altitude. */
#include "flock/plan.h"

enum { MOST_PROBES = 48 };

typedef struct mover {
    tw__chunk* chunk;
    uint32_t index;
    tw__vec3 position;
    tw__vec3 heading;
    float look; /* m */
} mover;

static tw__vec3 ahead_of(const mover* self, float distance) {
    return tw__add3(self->position, tw__scale3(self->heading, distance));
}

static void swerve(const mover* self, tw__vec3 away, float urgency) {
    tw__urges* urges = &self->chunk->urges;
    tw__urge(urges->avoid, self->index, away, urgency);
    urges->urgency[self->index] = tw__maxf(urges->urgency[self->index], urgency);
}

/* As for an obstacle, from the gap to a surface now and after looking ahead. */
static float urgency_of(float gap, float gap_ahead, float clearance) {
    return tw__clampf(1 - gap / (tw__maxf(gap - gap_ahead, 0) + clearance + 1e-6F), 0, 1);
}

/* The band follows the terrain, but its floor wins where the ground ahead rises. */
static void hold_altitude(const mover* self, float ground, float ground_ahead, float y_ahead) {
    const tw_flock_def* def = &self->chunk->plan->flock->def;
    const float water = self->chunk->habitat.water;
    const float altitude = self->position.y - tw__maxf(ground, water);
    const float altitude_ahead = y_ahead - tw__maxf(ground_ahead, water);
    const float margin = tw__maxf((def->altitude[1] - def->altitude[0]) / 8, 0.1F);
    const float climb = urgency_of(altitude - def->altitude[0], altitude_ahead - def->altitude[0], margin);
    const float sink = urgency_of(def->altitude[1] - altitude, def->altitude[1] - altitude_ahead, margin);
    self->chunk->urges.avoid[1][self->index] += (climb - sink) / 2;
}

static void avoid_terrain(const mover* self) {
    const tw__habitat* habitat = &self->chunk->habitat;
    const tw_flock_def* def = &habitat->flock->def;
    const tw__vec3 ahead = ahead_of(self, self->look);
    tw__vec2 slope;
    const float ground = tw__ground_under(habitat, self->position, &slope);
    const float ground_ahead = tw__ground_under(habitat, ahead, &slope);
    const float urgency = urgency_of(self->position.y - ground, ahead.y - ground_ahead, def->avoid_clearance);
    if (habitat->has_hills && urgency > 0) {
        swerve(self, tw__normalize3((tw__vec3){-slope.x, 1, -slope.z}, (tw__vec3){0, 1, 0}), urgency);
    }
    if (def->kind == TW_FLOCK_BIRD) {
        hold_altitude(self, ground, ground_ahead, ahead.y);
    }
}

/* A herd turns uphill from water, and back from a steep slope. One that is already on such a slope walks down it. */
static void avoid_bad_footing(const mover* self) {
    const tw__habitat* habitat = &self->chunk->habitat;
    const float look = self->look + habitat->flock->def.avoid_clearance;
    for (int32_t probe = 0; probe < 3; probe++) {
        tw__vec2 slope;
        const float ground = tw__ground_under(habitat, ahead_of(self, look * (float)probe / 2), &slope);
        if (tw__is_off_limits(habitat, ground, slope)) {
            const tw__vec3 uphill = tw__normalize3((tw__vec3){slope.x, 0, slope.z}, (tw__vec3){0, 0, 0});
            const bool goes_up = ground < habitat->water || (probe > 0 && tw__dot3(uphill, self->heading) < 0);
            swerve(self, tw__scale3(uphill, goes_up ? 1.0F : -1.0F), probe < 2 ? 0.8F : 0.4F);
            self->chunk->urges.drive[self->index] += probe == 0 ? 1.0F : 0.0F;
            return;
        }
    }
}

/* Away from the barriers in the eight cells around a free point. What can fly also rises to clear them. */
static tw__vec3 away_from_barriers(const mover* self, tw__vec3 point, float cell_size) {
    const tw__habitat* habitat = &self->chunk->habitat;
    tw__vec3 away = tw__scale3(self->heading, -0.5F * cell_size);
    for (int32_t z = -1; z <= 1; z++) {
        for (int32_t x = -1; x <= 1; x++) {
            const tw__vec3 offset = {(float)x * cell_size, 0, (float)z * cell_size};
            away = tw__is_barrier(habitat, tw__add3(point, offset), true) ? tw__subtract3(away, offset) : away;
        }
    }
    away.y = habitat->flock->def.kind == TW_FLOCK_HERD ? 0 : cell_size;
    return tw__normalize3(away, tw__scale3(self->heading, -1));
}

static void avoid_barriers(const mover* self) {
    const tw__habitat* habitat = &self->chunk->habitat;
    const float cell_size = (float)habitat->world->def.cell_size;
    const float look = self->look + habitat->flock->def.avoid_clearance;
    const int32_t probes = (int32_t)tw__minf(look / cell_size * 1.5F + 1, MOST_PROBES);
    const float spacing = look / (float)probes;
    for (int32_t probe = 0; probe < probes; probe++) {
        if (!tw__is_barrier(habitat, ahead_of(self, spacing * (float)(probe + 1)), true)) {
            continue;
        }
        if (probe == 0 && tw__is_barrier(habitat, self->position, true)) {
            self->chunk->urges.drive[self->index] = 1; /* it is in the water already, and wades on */
            return;
        }
        const float urgency = 1 - (float)probe / (float)probes;
        float* haste = &self->chunk->urges.haste[self->index];
        swerve(self, away_from_barriers(self, ahead_of(self, spacing * (float)probe), cell_size), urgency);
        *haste = tw__maxf(*haste, urgency);
        return;
    }
}

void tw__avoid_ground(tw__chunk* chunk) {
    chunk->habitat = tw__habitat_near(&chunk->plan->habitat, &chunk->box, chunk->plan->look_ahead);
    const tw__habitat* habitat = &chunk->habitat;
    const tw_flock_def* def = &habitat->flock->def;
    const bool heeds_terrain = habitat->has_hills || def->kind == TW_FLOCK_BIRD;
    for (uint32_t i = 0; (heeds_terrain || habitat->has_barriers) && i < chunk->count; i++) {
        const mover self = {chunk, i, tw__column_vector(chunk->from.position, i),
                            tw__column_vector(chunk->from.heading, i), chunk->from.speed[i] * def->avoid_look_ahead};
        if (heeds_terrain) {
            (def->kind == TW_FLOCK_HERD ? avoid_bad_footing : avoid_terrain)(&self);
        }
        if (habitat->has_barriers) {
            avoid_barriers(&self);
        }
    }
}
