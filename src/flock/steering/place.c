#include "flock/steering/place.h"

#include "space/ground/paint.h"
#include "space/query/blockers.h"

enum {
    MOST_FAILURES = 2,
    FEW_REFUSALS = 64,    /* of places out of reach, after which any will do */
    MANY_REFUSALS = 1024, /* the same for a member that is crushed against a wall */
    RETRY_MEMBERS = 256   /* new ones, after which the failures are forgotten */
};

#define NEAR_ROOM 8.0F /* m */
#define FAR_ROOM 2e4F  /* m, which is past the surface of the largest obstacle */

typedef struct room_search {
    const tw__habitat* habitat;
    const tw__body* body;
    const tw__body* reaching;
    uint32_t refusals_left;
    tw__vec3 from;
    tw__vec3 found;
} room_search;

static bool is_within_reach(const tw__habitat* habitat, const tw__body* body, tw__vec3 from, tw__vec3 to) {
    const tw__member_hit hit = tw__member_sweep(habitat, body, from, to, TW__MEETS_CELLS | TW__MEETS_SURFACES);
    return hit.kind == TW_HIT_NONE || hit.kind == TW_HIT_TERRAIN;
}

static bool accept_room(void* user, const double position[3]) {
    room_search* job = user;
    const tw__member_place at = tw__place_at(job->habitat, tw__offset3(position, job->habitat->flock->origin));
    job->found = at.point;
    return !at.is_off_limits && tw__member_fits(job->habitat, job->body, at.point) &&
           (!job->reaching || is_within_reach(job->habitat, job->reaching, job->from, at.point) ||
            job->refusals_left-- == 0);
}

static bool find_room(room_search job, float max_distance, tw__vec3* out_point) {
    const tw__flock_box* bounds = &job.habitat->bounds;
    const float span = tw__length3(tw__subtract3(tw__vector_of(bounds->most), tw__vector_of(bounds->least)));
    double position[3];
    tw__flock_to_world(job.habitat->flock, job.from, position);
    const bool is_found = tw__find_room(job.habitat->world, job.body, position, tw__minf(max_distance, span),
                                        accept_room, &job, position);
    *out_point = is_found ? job.found : job.from;
    return is_found;
}

bool tw__find_member_room(const tw__habitat* habitat, tw__vec3 point, float max_distance, const tw__body* reaching,
                          tw__vec3* out_point) {
    return find_room((room_search){habitat, &habitat->body, reaching, FEW_REFUSALS, .from = point}, max_distance,
                     out_point);
}

/* The blocker that a body is deepest in. Ties go to the least object, since the order of solids must not matter. */
typedef struct overlap {
    const tw__body* body;
    double position[3];
    double depth;
    tw_id object;
    tw__vec3 normal;
    bool is_in_wall;
} overlap;

static bool measure_overlap(void* user, const tw__blocker* blocker) {
    overlap* job = user;
    tw__vec3 normal;
    const double distance = tw__blocker_distance(blocker, job->body, job->position, &normal);
    const double depth = tw__body_radius(job->body) - distance;
    job->is_in_wall |= !blocker->solid && distance <= 0;
    if (depth > job->depth || (depth == job->depth && blocker->object < job->object)) {
        job->depth = depth;
        job->object = blocker->object;
        job->normal = normal;
    }
    return false;
}

static overlap overlap_at(const tw__habitat* habitat, const tw__body* body, tw__vec3 point) {
    overlap job = {.body = body, .depth = TW__SKIN};
    tw__flock_to_world(habitat->flock, point, job.position);
    tw__blockers_search(habitat->world, body, job.position, job.position, TW__MEETS_ALL, measure_overlap, &job);
    return job;
}

/* The shortest way out, so that a moving solid shoves members smoothly. It pushes none through a wall. */
static tw__member_place push_out(const tw__habitat* habitat, const tw__body* body, tw__member_place at) {
    const tw__vec3 start = at.point;
    for (uint32_t push = 0; push < BOIDS_MOST_PUSHES; push++) {
        overlap deepest = overlap_at(habitat, body, at.point);
        deepest.normal.y = body->medium == TW_MEDIUM_LAND ? 0 : deepest.normal.y;
        const float share = tw__dot3(deepest.normal, deepest.normal);
        if (deepest.is_in_wall || share < 0.1F) {
            break;
        }
        const float depth = (float)deepest.depth + 1e-6F * tw__length3(at.point);
        const tw__member_place next =
            tw__place_at(habitat, tw__add3(at.point, tw__scale3(deepest.normal, depth / share)));
        if (next.is_off_limits > at.is_off_limits || !is_within_reach(habitat, body, start, next.point)) {
            break;
        }
        at = next;
    }
    return at;
}

bool tw__free_member(const tw__habitat* habitat, tw__member_place* at, uint32_t* failures) {
    const tw__body amphibian = tw__amphibious(habitat->body);
    if (tw__member_fits(habitat, &amphibian, at->point)) {
        return true;
    }
    const tw__member_place pushed = push_out(habitat, &amphibian, *at);
    tw__vec3 point = pushed.point;
    bool has_room = tw__member_fits(habitat, &habitat->body, point);
    if (!has_room && *failures < MOST_FAILURES) {
        const tw__body* reaching = overlap_at(habitat, &amphibian, at->point).is_in_wall ? NULL : &amphibian;
        has_room =
            find_room((room_search){habitat, &habitat->body, reaching, MANY_REFUSALS, .from = at->point}, NEAR_ROOM,
                      &point) ||
            find_room((room_search){habitat, &amphibian, reaching, MANY_REFUSALS, .from = at->point}, FAR_ROOM, &point);
        *failures += !has_room;
    }
    *at = has_room ? tw__place_at(habitat, point) : *at;
    return has_room;
}

static void put_layer(const tw__members* members, uint32_t index, uint32_t layer) {
    members->danger[index] = (members->danger[index] & ~(255U << TW__LAYER_SHIFT)) | layer << TW__LAYER_SHIFT;
}

void tw__put_member(const tw__habitat* habitat, const tw__members* members, uint32_t index,
                    const tw__member_place* at) {
    tw__set_column_vector(members->position, index, at->point);
    if (tw__flock_walks(habitat->flock)) {
        tw__vec3 heading = tw__column_vector(members->heading, index);
        heading.y = heading.x * at->slope.x + heading.z * at->slope.z;
        tw__set_column_vector(members->heading, index, tw__normalize3(heading, (tw__vec3){1, 0, 0}));
        put_layer(members, index, habitat->body.layer);
    }
}

/* A herd is left to wade ashore. */
static tw__member_place enter_element(const tw__habitat* habitat, tw__member_place at, uint32_t* failures) {
    if (tw__flock_walks(habitat->flock) || tw__member_fits(habitat, &habitat->body, at.point)) {
        return at;
    }
    float bed = 0;
    float surface = 0;
    tw__water_under(habitat, at.point, &bed, &surface);
    const bool swims = habitat->body.medium == TW_MEDIUM_WATER;
    tw__vec3 point = {at.point.x, surface + (swims ? -BOIDS_WATER_MARGIN : BOIDS_WATER_MARGIN), at.point.z};
    const tw__member_place level = tw__place_at(habitat, point);
    if (tw__member_fits(habitat, &habitat->body, level.point)) {
        return level;
    }
    if (*failures < MOST_FAILURES && tw__find_member_room(habitat, at.point, BOIDS_SHORE_SEARCH, NULL, &point)) {
        return tw__place_at(habitat, point);
    }
    ++*failures;
    return at;
}

void tw__place_members(const tw_world* world, tw__flock* flock, uint32_t first) {
    const tw__habitat habitat = tw__habitat_of(world, flock, NULL);
    const bool is_open = !tw__has_ground(world) && !tw__has_solids(world);
    uint32_t failures[2] = {0, 0};
    for (uint32_t i = first; i < flock->count; i++) {
        if (i % RETRY_MEMBERS == 0) {
            failures[0] = failures[1] = 0;
        }
        tw__member_place at = tw__place_at(&habitat, tw__column_vector(flock->members.position, i));
        if (!is_open && !tw__member_fits(&habitat, &habitat.body, at.point)) {
            tw__free_member(&habitat, &at, &failures[0]);
            at = enter_element(&habitat, at, &failures[1]);
        }
        tw__put_member(&habitat, &flock->members, i, &at);
    }
}

void tw__find_layers(const tw_world* world, tw__flock* flock) {
    const uint32_t own = tw__flock_walks(flock) ? flock->def.layer : 0;
    for (uint32_t i = 0; own > 0 && i < flock->count; i++) {
        double at[3];
        tw__flock_to_world(flock, tw__column_vector(flock->members.position, i), at);
        at[1] += (double)BOIDS_FREE_MARGIN;
        const bool has_fallen = at[1] < (double)tw__surface_at(world, own, at[0], at[2]);
        put_layer(&flock->members, i, has_fallen ? tw__layer_under(world, at) : own);
    }
}
