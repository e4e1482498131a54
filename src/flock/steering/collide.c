/* Steering makes members miss things most of the time. Collision makes sure: a move that would cross something slides
 * along it, a member that something has closed over is freed, and one out of its element makes its way back. */
#include "flock/steering/place.h"
#include "flock/steering/plan.h"
#include "space/ground/paint.h"

enum {
    SHORE_LOOKS = 15,   /* in a second */
    SHORE_SEARCHES = 8, /* by one chunk in a step */
    FAILURE_COST = 4    /* searches that a failed one counts as */
};

#define SLIDE_GAP 1e-3F /* m that a slide leads away from a surface */

/* The latest search for the shore, which members near its start share. */
typedef struct shore {
    tw__vec3 start;
    tw__vec3 target;
    float radius; /* m from the start within which it is shared */
    bool is_found;
    uint32_t searches;
} shore;

typedef struct collider {
    tw__flock_chunk* chunk;
    tw__habitat habitat; /* with the layer of the member in hand */
    uint32_t failures;
    shore shore;
} collider;

/* The whole move, or else its part along one axis, that does not end on forbidden terrain. */
static tw__member_place skirt_terrain(const tw__habitat* habitat, const tw__member_place* start, tw__vec3 to) {
    const tw__vec3 from = start->point;
    const tw__vec3 choices[] = {to, {to.x, to.y, from.z}, {from.x, to.y, to.z}, {from.x, to.y, from.z}};
    for (uint32_t i = 0; i < TW__COUNT(choices); i++) {
        const tw__member_place choice = tw__place_at(habitat, choices[i]);
        if (choice.is_off_limits <= start->is_off_limits) {
            return choice;
        }
    }
    return *start;
}

/* Each try ends at a point that a member can hold, and counts only if the straight way there is clear. So no rounding
 * can put a member beyond a surface. */
static tw__member_place slide(const tw__habitat* habitat, tw__body body, const tw__member_place* start, tw__vec3 to) {
    const bool walks = body.medium == TW_MEDIUM_LAND;
    if (walks && !start->is_off_limits && tw__length3(tw__subtract3(to, start->point)) > habitat->short_move) {
        body.steepest = habitat->flock->rules.steepest;
    }
    for (uint32_t round = 0; round <= BOIDS_MOST_SLIDES; round++) {
        const tw__member_place at = skirt_terrain(habitat, start, to);
        to = (tw__vec3){at.point.x, at.point.y - at.lift, at.point.z};
        tw__member_hit hit = tw__member_sweep(habitat, &body, start->point, to, TW__MEETS_ALL);
        if (hit.kind == TW_HIT_NONE && at.lift == 0) {
            return at;
        }
        hit.normal.y = walks ? 0 : hit.normal.y;
        const tw__vec3 normal = tw__normalize3(hit.normal, (tw__vec3){0, 0, 0});
        const float depth = tw__dot3(normal, tw__subtract3(start->point, to)) * (1 - hit.fraction);
        const float gap = SLIDE_GAP + 2e-7F * tw__length3(to);
        to = hit.kind == TW_HIT_NONE ? at.point : tw__add3(to, tw__scale3(normal, depth + gap));
    }
    return *start;
}

/* Once the searches are used up, the latest has to do. */
static void search_shore(collider* self, tw__vec3 point) {
    shore* latest = &self->shore;
    if (tw__length3(tw__subtract3(point, latest->start)) < latest->radius || latest->searches >= SHORE_SEARCHES) {
        return;
    }
    const tw__body amphibian = tw__amphibious(self->habitat.body);
    latest->start = point;
    latest->is_found = tw__find_member_room(&self->habitat, point, BOIDS_SHORE_SEARCH, &amphibian, &latest->target);
    latest->radius =
        latest->is_found ? tw__length3(tw__subtract3(latest->target, point)) / 2 + 1 : BOIDS_SHORE_SEARCH / 4;
    latest->searches += latest->is_found ? 1 : FAILURE_COST;
}

/* Replaces a stranded member's heading and speed. With no shore in reach a herd goes uphill and a fish downhill, and
 * on level ground either stays. */
static tw__vec3 head_for_shore(collider* self, uint32_t index, const tw__member_place* start) {
    const tw__flock_chunk* chunk = self->chunk;
    const tw__flock* flock = self->habitat.flock;
    const bool walks = tw__flock_walks(flock);
    tw__vec3 heading = tw__column_vector(chunk->from.heading, index);
    float speed = chunk->from.speed[index];
    if (tw__is_time_to_look(chunk, SHORE_LOOKS)) {
        search_shore(self, start->point);
        const tw__vec3 none = {0, 0, 0};
        tw__vec3 way = tw__scale3((tw__vec3){start->slope.x, 0, start->slope.z}, walks ? 1.0F : -1.0F);
        way = self->shore.is_found ? tw__subtract3(self->shore.target, start->point) : way;
        way = tw__normalize3((tw__vec3){way.x, 0, way.z}, none);
        heading = tw__add3(tw__scale3(heading, 1 - BOIDS_SHORE_TURN), tw__scale3(way, BOIDS_SHORE_TURN));
        speed =
            tw__own_speed(&flock->def, chunk->from.id[index]) * (walks ? 1 : BOIDS_STRANDED_SPEED) * tw__length3(way);
    }
    heading = tw__normalize3((tw__vec3){heading.x, 0, heading.z}, (tw__vec3){1, 0, 0});
    tw__set_column_vector(chunk->to.heading, index, heading);
    chunk->to.speed[index] = speed;
    return tw__add3(start->point, tw__scale3(heading, speed * self->habitat.world->step_seconds));
}

/* A bird rises out of water, and a herd wades ashore. A fish drops into the water under it, or flops over the land. */
static tw__vec3 leave_wrong_element(collider* self, uint32_t index, const tw__member_place* start, tw__vec3 to) {
    float bed = 0;
    float surface = 0;
    tw__water_under(&self->habitat, start->point, &bed, &surface);
    if (self->habitat.body.medium == TW_MEDIUM_AIR) {
        return (tw__vec3){to.x, tw__maxf(to.y, surface + BOIDS_WATER_MARGIN), to.z};
    }
    const float under = tw__minf(start->point.y, surface) - BOIDS_WATER_MARGIN;
    if (self->habitat.body.medium == TW_MEDIUM_WATER && under > bed + BOIDS_WATER_MARGIN) {
        return (tw__vec3){start->point.x, under, start->point.z};
    }
    to = head_for_shore(self, index, start);
    to.y = bed + BOIDS_WATER_MARGIN / 2;
    return to;
}

static tw__member_place move_with_care(collider* self, uint32_t index, tw__vec3 from, tw__vec3 to) {
    const tw__habitat* habitat = &self->habitat;
    tw__member_place start = tw__place_at(habitat, from);
    if (tw__member_fits(habitat, &habitat->body, start.point)) {
        return slide(habitat, habitat->body, &start, to);
    }
    from = start.point;
    if (!tw__free_member(habitat, &start, &self->failures)) {
        return start;
    }
    to = tw__add3(start.point, tw__subtract3(to, from));
    if (tw__member_fits(habitat, &habitat->body, start.point)) {
        return slide(habitat, habitat->body, &start, to);
    }
    return slide(habitat, tw__amphibious(habitat->body), &start, leave_wrong_element(self, index, &start, to));
}

static tw__member_place move(collider* self, uint32_t index) {
    const tw__flock_chunk* chunk = self->chunk;
    const tw__habitat* habitat = &self->habitat;
    const tw__vec3 from = tw__column_vector(chunk->from.position, index);
    const tw__vec3 to = tw__column_vector(chunk->to.position, index);
    const tw__member_place at = tw__place_at(habitat, to);
    const tw__vec3 way = tw__subtract3(at.point, from);
    const float squared = tw__dot3(way, way);
    if (at.is_off_limits || at.lift > 0 ||
        (habitat->has_hills && squared > habitat->short_move * habitat->short_move)) {
        return move_with_care(self, index, from, to);
    }
    const float free = tw__free_distance(chunk, index);
    const float clear = habitat->meets != 0 ? chunk->clear[index] : 0;
    const uint32_t kinds = (squared >= clear * clear ? habitat->meets : 0) |
                           (chunk->plan->has_solids && squared >= free * free ? TW__MEETS_SOLIDS : 0);
    const tw__flock_box box = tw__box_between(from, at.point);
    return kinds != 0 && tw__habitat_may_meet(habitat, &box, kinds) ? move_with_care(self, index, from, to) : at;
}

/* A member falls where its floor has gone. */
static uint32_t layer_now(const tw__flock_chunk* chunk, uint32_t index) {
    const tw_world* world = chunk->plan->world;
    double at[3];
    tw__flock_to_world(chunk->plan->flock, tw__column_vector(chunk->from.position, index), at);
    return tw__resting_layer(world, tw__walked_layer(chunk->plan->flock, chunk->from.danger[index]),
                             tw__cell_of(world, 0, at[0]), tw__cell_of(world, 1, at[2]));
}

void tw__collide_chunk(tw__flock_chunk* chunk) {
    collider self = {.chunk = chunk, .habitat = chunk->habitat};
    const bool has_only_solids = !chunk->habitat.has_hills && chunk->habitat.meets == 0;
    for (uint32_t i = 0; i < chunk->count; i++) {
        const tw__vec3 way =
            tw__subtract3(tw__column_vector(chunk->to.position, i), tw__column_vector(chunk->from.position, i));
        if (has_only_solids && tw__dot3(way, way) < tw__free_distance(chunk, i) * tw__free_distance(chunk, i)) {
            continue;
        }
        if (chunk->habitat.body.layer > 0) {
            self.habitat.body.layer = layer_now(chunk, i);
        }
        const tw__member_place at = move(&self, i);
        tw__put_member(&self.habitat, &chunk->to, i, &at);
    }
}
