/* Swerving from the terrain and from walls. */
#include "flock/steering/plan.h"

enum { MOST_PROBES = 48, SHORE_RINGS = 16 };

typedef struct mover {
    tw__flock_chunk* chunk;
    uint32_t index;
    tw__vec3 position;
    tw__vec3 heading;
    float look; /* m */
} mover;

static tw__vec3 ahead_of(const mover* self, float distance) {
    return tw__add3(self->position, tw__scale3(self->heading, distance));
}

static void swerve(const mover* self, tw__vec3 away, float urgency) {
    tw__forces* forces = &self->chunk->forces;
    tw__add_force(forces->avoid, self->index, away, urgency);
    forces->urgency[self->index] = tw__maxf(forces->urgency[self->index], urgency);
}

/* As for an obstacle, from the gap to a surface now and after looking ahead. */
static float urgency_of(float gap, float gap_ahead, float clearance) {
    return tw__clampf(1 - gap / (tw__maxf(gap - gap_ahead, 0) + clearance + 1e-6F), 0, 1);
}

static void avoid_terrain(const mover* self) {
    const tw__habitat* habitat = &self->chunk->habitat;
    const tw_flock_def* def = &habitat->flock->def;
    const tw__vec3 ahead = ahead_of(self, self->look);
    if (tw__minf(self->position.y, ahead.y) - def->avoid_clearance > habitat->highest) {
        return;
    }
    tw__vec2 slope;
    const float ground = tw__ground_under(habitat, self->position, &slope);
    const float ground_ahead = tw__ground_under(habitat, ahead, &slope);
    const float urgency = urgency_of(self->position.y - ground, ahead.y - ground_ahead, def->avoid_clearance);
    if (urgency > 0) {
        swerve(self, tw__normalize3((tw__vec3){-slope.x, 1, -slope.z}, (tw__vec3){0, 1, 0}), urgency);
    }
    self->chunk->ground[0][self->index] = ground;
    self->chunk->ground[1][self->index] = ground_ahead;
}

static bool is_bad_footing(const tw__habitat* habitat, tw__vec3 point) {
    tw__vec2 slope;
    const float ground = tw__ground_under(habitat, point, &slope);
    return tw__is_off_limits(habitat, ground, slope);
}

/* The nearest look is at the next step, or a member would run on the spot before a strip that it looks over. */
static bool is_bad_way(const mover* self, tw__vec3 way, float look) {
    const tw__flock_chunk* chunk = self->chunk;
    const float distances[] = {look, look / 3,
                               1.5F * chunk->from.speed[self->index] * chunk->plan->world->step_seconds};
    for (uint32_t i = 0; i < TW__COUNT(distances); i++) {
        if (is_bad_footing(&chunk->habitat, tw__add3(self->position, tw__scale3(way, distances[i])))) {
            return true;
        }
    }
    return false;
}

/* A member of a herd takes the good way that is nearest to its heading, and so follows the edge of water or of a steep
 * slope until it can pass. One that is already in the water walks uphill, and one on such a slope downhill. */
static void avoid_bad_footing(const mover* self) {
    static const tw__vec2 turns[] = {{0.5F, 0.866F}, {0.866F, 0.5F}, {1, 0}, {0.707F, -0.707F}}; /* sine, cosine */
    const tw__habitat* habitat = &self->chunk->habitat;
    const float look = self->look + habitat->flock->def.avoid_clearance;
    if (!is_bad_way(self, self->heading, look)) {
        return;
    }
    tw__vec2 slope;
    const float ground = tw__ground_under(habitat, self->position, &slope);
    if (tw__is_off_limits(habitat, ground, slope)) {
        const float up = ground < habitat->water ? 1.0F : -1.0F;
        swerve(self, tw__normalize3((tw__vec3){up * slope.x, 0, up * slope.z}, self->heading), 0.8F);
        self->chunk->forces.drive[self->index] = 1;
        return;
    }
    const tw__vec3 ahead = self->heading;
    for (uint32_t i = 0; i < 2 * TW__COUNT(turns); i++) {
        const float sine = (i + self->chunk->from.id[self->index]) % 2 ? turns[i / 2].x : -turns[i / 2].x;
        const float cosine = turns[i / 2].z;
        const tw__vec3 way = {ahead.x * cosine + ahead.z * sine, 0, ahead.z * cosine - ahead.x * sine};
        if (!is_bad_way(self, way, look)) {
            swerve(self, way, 0.8F);
            return;
        }
    }
    swerve(self, tw__scale3(ahead, -1), 0.8F);
}

/* Away from the barriers in the eight cells around a free point, and along them on the side that the member is already
 * heading for. What can fly also rises to clear them. */
static tw__vec3 away_from_barriers(const mover* self, tw__vec3 point, float cell_size) {
    const tw__habitat* habitat = &self->chunk->habitat;
    tw__vec3 away = tw__scale3(self->heading, -0.5F * cell_size);
    for (int32_t z = -1; z <= 1; z++) {
        for (int32_t x = -1; x <= 1; x++) {
            const tw__vec3 offset = {(float)x * cell_size, 0, (float)z * cell_size};
            away = tw__is_barrier(habitat, tw__add3(point, offset), true) ? tw__subtract3(away, offset) : away;
        }
    }
    const float side = away.z * self->heading.x - away.x * self->heading.z < 0 ? -0.7F : 0.7F;
    const float rise = habitat->flock->def.kind == TW_FLOCK_HERD ? 0 : cell_size;
    return tw__normalize3((tw__vec3){away.x + side * away.z, rise, away.z - side * away.x},
                          tw__scale3(self->heading, -1));
}

/* A member that is in painted water makes for the nearest dry place in one of eight directions. */
static void wade_ashore(const mover* self, float cell_size) {
    static const tw__vec3 ways[] = {{1, 0, 0},       {-1, 0, 0},       {0, 0, 1},        {0, 0, -1},
                                    {0.7F, 0, 0.7F}, {-0.7F, 0, 0.7F}, {0.7F, 0, -0.7F}, {-0.7F, 0, -0.7F}};
    const tw__habitat* habitat = &self->chunk->habitat;
    self->chunk->forces.drive[self->index] = 1;
    for (uint32_t ring = 1; ring <= SHORE_RINGS; ring++) {
        for (uint32_t i = 0; i < TW__COUNT(ways); i++) {
            const tw__vec3 point = tw__add3(self->position, tw__scale3(ways[i], cell_size * (float)(ring * ring)));
            if (!tw__is_barrier(habitat, tw__nearest_in_box(&habitat->bounds, point), true)) {
                swerve(self, ways[i], 0.8F);
                return;
            }
        }
    }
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
            wade_ashore(self, cell_size);
            return;
        }
        const float urgency = 1 - (float)probe / (float)probes;
        float* speedup = &self->chunk->forces.speedup[self->index];
        swerve(self, away_from_barriers(self, ahead_of(self, spacing * (float)probe), cell_size), urgency);
        *speedup = tw__maxf(*speedup, urgency);
        return;
    }
}

static mover mover_at(tw__flock_chunk* chunk, uint32_t index) {
    return (mover){chunk, index, tw__column_vector(chunk->from.position, index),
                   tw__column_vector(chunk->from.heading, index),
                   chunk->from.speed[index] * chunk->plan->flock->def.avoid_look_ahead};
}

/* Birds need only the rough height of the terrain. Those that come close to it then look for themselves. */
static void survey_ground(tw__flock_chunk* chunk) {
    const bool is_flat = !chunk->plan->habitat.has_hills;
    for (uint32_t first = 0, end = 0; first < chunk->count; first = end) {
        end = is_flat ? chunk->count : tw__end_of_cluster(chunk, first);
        const mover middle = mover_at(chunk, (first + end) / 2);
        tw__vec2 slope;
        const float ground = tw__ground_under(&chunk->habitat, middle.position, &slope);
        const float ground_ahead = tw__ground_under(&chunk->habitat, ahead_of(&middle, middle.look), &slope);
        for (uint32_t i = first; i < end; i++) {
            chunk->ground[0][i] = ground;
            chunk->ground[1][i] = ground_ahead;
        }
    }
}

void tw__avoid_ground(tw__flock_chunk* chunk) {
    const tw__habitat* habitat = &chunk->habitat;
    const uint32_t kind = habitat->flock->def.kind;
    if (kind == TW_FLOCK_BIRD) {
        survey_ground(chunk);
    }
    for (uint32_t i = 0; (habitat->has_hills || habitat->has_barriers) && i < chunk->count; i++) {
        const mover self = mover_at(chunk, i);
        if (habitat->has_hills) {
            (kind == TW_FLOCK_HERD ? avoid_bad_footing : avoid_terrain)(&self);
        }
        if (tw__may_meet_barriers(habitat, self.position, self.look + habitat->flock->def.avoid_clearance)) {
            avoid_barriers(&self);
        }
    }
}
