/* Swerving from the terrain, walls, floors and water. */
#include "flock/steering/plan.h"
#include "space/ground/terrain.h"
#include "space/query/blockers.h"

#define CLEAR_MARGIN 0.02F /* m beyond two steps' travel that a look also clears for the coming move */

/* Members of a herd survey the ground in parties. That pays from some number on, and up to some cells or samples for
 * each. */
enum { PARTY = 32, LEAST_PARTY = 8, MOST_SURVEYED = 1024 };

/* What one look at all the ground that a party's members can see has ruled out for them. */
typedef struct survey {
    bool is_gentle;
    bool has_parts;
    tw__flock_box parts[2]; /* a member that keeps out of these meets no cell */
} survey;

typedef struct mover {
    tw__flock_chunk* chunk;
    const tw__habitat* habitat;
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
    const tw__habitat* habitat = self->habitat;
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

static bool is_too_steep(const tw__habitat* habitat, tw__vec3 point) {
    const float steepest = habitat->flock->rules.steepest;
    tw__vec2 slope;
    tw__ground_under(habitat, point, &slope);
    return slope.x * slope.x + slope.z * slope.z > steepest * steepest;
}

/* The nearest look is at the next step, or a member would run on the spot before a strip that it looks over. */
static bool is_bad_way(const mover* self, tw__vec3 way, float look) {
    const tw__flock_chunk* chunk = self->chunk;
    const float distances[] = {look, look / 3,
                               1.5F * chunk->from.speed[self->index] * chunk->plan->world->step_seconds};
    for (uint32_t i = 0; i < TW__COUNT(distances); i++) {
        if (is_too_steep(self->habitat, tw__add3(self->position, tw__scale3(way, distances[i])))) {
            return true;
        }
    }
    return false;
}

/* A member of a herd takes the good way that is nearest to its heading, and so follows the edge of a steep slope until
 * it can pass. One that is already on such a slope walks downhill. */
static void avoid_slopes(const mover* self) {
    static const float turns[] = {BOIDS_SLOPE_TURNS};
    const float look = self->look + self->habitat->flock->def.avoid_clearance;
    const tw__vec3 ahead = self->heading;
    if (!is_bad_way(self, ahead, look)) {
        return;
    }
    const tw__member_place at = tw__place_at(self->habitat, self->position);
    if (at.is_off_limits) {
        swerve(self, tw__normalize3((tw__vec3){-at.slope.x, 0, -at.slope.z}, ahead), BOIDS_SLOPE_URGENCY);
        self->chunk->forces.drive[self->index] = 1;
        return;
    }
    for (uint32_t i = 0; i < TW__COUNT(turns); i++) {
        const float sine = (i + self->chunk->from.id[self->index]) % 2 ? turns[i & ~1U] : -turns[i & ~1U];
        const float cosine = turns[i | 1];
        const tw__vec3 way = {ahead.x * cosine + ahead.z * sine, 0, ahead.z * cosine - ahead.x * sine};
        if (!is_bad_way(self, way, look)) {
            swerve(self, way, BOIDS_SLOPE_URGENCY);
            return;
        }
    }
    swerve(self, tw__scale3(ahead, -1), BOIDS_SLOPE_URGENCY);
}

/* Keeps a swimmer off the surface, and off a bed that is a floor. Returns whether it is in a pond. */
static bool keep_depth(const mover* self) {
    const float clearance = self->habitat->flock->def.avoid_clearance;
    const float rise = self->heading.y * self->look;
    float bed = 0;
    float surface = 0;
    tw__vec2 slope;
    tw__water_under(self->habitat, self->position, &bed, &surface);
    const float depth = tw__maxf(surface - self->position.y, 0);
    const float height = self->position.y - bed;
    swerve(self, (tw__vec3){0, -1, 0}, urgency_of(depth, depth - rise, clearance));
    if (bed > tw__ground_under(self->habitat, self->position, &slope) + BOIDS_FREE_MARGIN) {
        swerve(self, (tw__vec3){0, 1, 0}, urgency_of(height, height + rise, clearance));
    }
    return surface > self->habitat->water;
}

/* The share of a way from a member that no cell blocks. */
static float open_share(const mover* self, const tw__body* probe, tw__vec3 way) {
    return tw__member_sweep(self->habitat, probe, self->position, tw__add3(self->position, way), TW__MEETS_CELLS)
        .fraction;
}

/* Away from a wall or a bank, and along it on the side that the member is already heading for. In a corner the other
 * side is far more open, and it takes that. */
static tw__vec3 away_from_wall(const mover* self, const tw__body* probe, tw__vec3 normal, float look) {
    const float side = normal.z * self->heading.x - normal.x * self->heading.z < 0 ? -1.0F : 1.0F;
    const tw__vec3 along = {side * normal.z, 0, -side * normal.x};
    const float open = open_share(self, probe, tw__scale3(along, look / 2));
    const bool is_corner =
        open < 1 && open_share(self, probe, tw__scale3(along, -look / 2)) > BOIDS_CORNER_RATIO * open;
    tw__vec3 away = tw__add3(normal, tw__scale3(along, is_corner ? -1 : BOIDS_WALL_FOLLOWING));
    away.y = probe->medium == TW_MEDIUM_AIR ? BOIDS_WALL_RISE : 0;
    return tw__normalize3(away, normal);
}

static float margin_of(const mover* self) {
    return CLEAR_MARGIN + 2 * self->chunk->from.speed[self->index] * self->habitat->world->step_seconds;
}

static bool overlap_on_map(const tw__flock_box* a, const tw__flock_box* b) {
    return (a->least[0] <= b->most[0]) & (b->least[0] <= a->most[0]) & (a->least[2] <= b->most[2]) &
           (b->least[2] <= a->most[2]);
}

static bool is_known_open(const survey* known, const tw__flock_box* box) {
    return known->has_parts && !overlap_on_map(box, &known->parts[0]) && !overlap_on_map(box, &known->parts[1]);
}

/* The terrain, the ground's edge and the surface over a swimmer have rules of their own. */
static void avoid_barriers(const mover* self, const survey* known) {
    const tw__habitat* habitat = self->habitat;
    const float look = self->look + habitat->flock->def.avoid_clearance;
    tw__vec3 ahead = ahead_of(self, look);
    if (habitat->has_banks && keep_depth(self)) {
        ahead.y = self->position.y; /* or the surface of a shallow pond would hide its bank */
    }
    const float margin = margin_of(self);
    const tw__flock_box box = tw__grown_box(tw__box_between(self->position, ahead), margin);
    const uint32_t kinds = is_known_open(known, &box) ? 0 : tw__habitat_may_meet(habitat, &box, habitat->meets);
    self->chunk->clear[self->index] = kinds == 0 ? margin : 0;
    if (kinds == 0) {
        return;
    }
    tw__body probe = habitat->body;
    probe.radius = 0;
    const tw__member_hit hit = tw__member_sweep(habitat, &probe, self->position, ahead, kinds);
    const bool is_upright = fabsf(hit.normal.y) < 0.5F && hit.kind != TW_HIT_FLOOR;
    if (hit.kind == TW_HIT_NONE || hit.kind == TW_HIT_TERRAIN || (hit.kind == TW_HIT_EDGE && hit.layer == 0) ||
        (hit.kind == TW_HIT_WATER && !is_upright && probe.medium == TW_MEDIUM_WATER)) {
        return;
    }
    float* speedup = &self->chunk->forces.speedup[self->index];
    swerve(self, is_upright ? away_from_wall(self, &probe, hit.normal, look) : hit.normal, 1 - hit.fraction);
    *speedup = tw__maxf(*speedup, is_upright ? 1 - hit.fraction : 0);
}

static mover mover_at(tw__flock_chunk* chunk, uint32_t index) {
    return (mover){chunk,
                   &chunk->habitat,
                   index,
                   tw__column_vector(chunk->from.position, index),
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

/* Where a member's body may touch some cells. One whose look leaves the bounds is asked about their edge instead, so
 * the box goes on past any bound that it reaches. */
static tw__flock_box box_over_cells(const tw__habitat* habitat, tw__cell_rect cells) {
    tw__flock_box box = {{TW__NO_LIMIT, 0, TW__NO_LIMIT}, {-TW__NO_LIMIT, 0, -TW__NO_LIMIT}};
    double least[2];
    double most[2];
    tw__bounds_of_cells(habitat->world, cells, least, most);
    for (int k = 0, axis = 0; k < 2 && tw__has_cells(cells); k++, axis += 2) {
        const float low = (float)(least[k] - habitat->flock->origin[axis]);
        const float high = (float)(most[k] - habitat->flock->origin[axis]);
        const float margin = habitat->body.radius + BOIDS_FREE_MARGIN + 1e-6F * (fabsf(low) + fabsf(high));
        box.least[axis] = low - margin <= habitat->bounds.least[axis] ? -TW__NO_LIMIT : low - margin;
        box.most[axis] = high + margin >= habitat->bounds.most[axis] ? TW__NO_LIMIT : high + margin;
    }
    return box;
}

/* Holds all that some members look at. */
static tw__flock_box view_of(tw__flock_chunk* chunk, uint32_t first, uint32_t count) {
    const tw__vec3 start = tw__column_vector(chunk->from.position, first);
    tw__flock_box view = tw__box_between(start, start);
    for (uint32_t i = first; i < first + count; i++) {
        const mover self = mover_at(chunk, i);
        const tw__vec3 ahead = ahead_of(&self, self.look + chunk->plan->flock->def.avoid_clearance);
        const tw__flock_box own = tw__grown_box(tw__box_between(self.position, ahead), margin_of(&self));
        view = tw__joined_boxes(&view, &own);
    }
    return view;
}

static survey survey_for_party(tw__flock_chunk* chunk, uint32_t first) {
    const tw__habitat* habitat = &chunk->habitat;
    const tw_world* world = habitat->world;
    const uint32_t count = tw__minu(chunk->count - first, PARTY);
    if (!tw__flock_walks(habitat->flock) || habitat->body.layer > 0 || count < LEAST_PARTY) {
        return (survey){0};
    }
    const tw__flock_box view = view_of(chunk, first, count);
    survey known = {0};
    double least[3];
    double most[3];
    tw__flock_rectangle(habitat->flock, &view, 0, least, most);
    const double area = (most[0] - least[0]) * (most[1] - least[1]) / (count * MOST_SURVEYED);
    const double spacing = habitat->has_hills ? (double)tw__terrain_spacing(world) : 0;
    known.is_gentle = area < spacing * spacing &&
                      !tw__may_be_steeper(world, tw__cells_over(world, least, most), habitat->flock->rules.steepest);
    known.has_parts = habitat->meets != 0 && area < world->def.cell_size * world->def.cell_size;
    if (known.has_parts) {
        tw__cell_rect parts[2];
        tw__flock_to_world(habitat->flock, tw__nearest_in_box(&habitat->bounds, tw__vector_of(view.least)), least);
        tw__flock_to_world(habitat->flock, tw__nearest_in_box(&habitat->bounds, tw__vector_of(view.most)), most);
        tw__bounds_of_blockers(world, &habitat->body, least, most, parts);
        known.parts[0] = box_over_cells(habitat, parts[0]);
        known.parts[1] = box_over_cells(habitat, parts[1]);
    }
    return known;
}

void tw__avoid_ground(tw__flock_chunk* chunk) {
    const tw__flock* flock = chunk->plan->flock;
    if (flock->def.kind == TW_FLOCK_BIRD) {
        survey_ground(chunk);
    }
    if (!chunk->habitat.has_hills && chunk->habitat.meets == 0) {
        return;
    }
    survey known = {0};
    tw__habitat habitat = chunk->habitat;
    for (uint32_t i = 0; i < chunk->count; i++) {
        if (i % PARTY == 0) {
            known = survey_for_party(chunk, i);
        }
        mover self = mover_at(chunk, i);
        self.habitat = &habitat;
        habitat.body.layer = chunk->habitat.body.layer > 0 ? tw__walked_layer(flock, chunk->from.danger[i]) : 0;
        if (habitat.has_hills && !known.is_gentle) {
            (tw__flock_walks(flock) ? avoid_slopes : avoid_terrain)(&self);
        }
        if (habitat.meets != 0) {
            avoid_barriers(&self, &known);
        }
    }
}
