#include "flock/senses/hunting.h"

#include "flock/senses/search.h"
#include "flock/senses/sight.h"

/* In a large flock, a member counts as nearer only by this share of the squared distance, which ends a search from afar
 * early. */
#define NEARER_SHARE 0.9F

tw__vec3 tw__flock_center(const tw__flock* flock, const double origin[3]) {
    double box[6];
    tw__flock_world_box(flock, box);
    return tw__offset3((double[]){(box[0] + box[3]) / 2, (box[1] + box[4]) / 2, (box[2] + box[5]) / 2}, origin);
}

tw__flock_box tw__box_about(const tw__flock* flock, const double origin[3]) {
    double corners[6];
    tw__flock_world_box(flock, corners);
    return tw__box_between(tw__offset3(corners, origin), tw__offset3(corners + 3, origin));
}

float tw__flock_gap_squared(const tw__flock* flock, const tw__flock_box* box, const tw__flock* other) {
    const tw__flock_box theirs = tw__box_about(other, flock->origin);
    return tw__box_gap_squared(&theirs, tw__nearest_in_box(box, tw__vector_of(theirs.least)));
}

typedef struct hunter_search {
    const tw__pool* flocks;
    const tw__flock* prey;
    const tw__flock_box* box;
    tw__hunter_fn* visit;
    void* user;
} hunter_search;

static bool offer_hunter(void* user, uint32_t slot) {
    const hunter_search* job = user;
    const tw__flock* hunter = tw__pool_at(job->flocks, slot);
    const float reach = hunter->def.hunt_radius;
    if (tw__flock_notices(job->prey, hunter) &&
        (!job->box || tw__flock_gap_squared(job->prey, job->box, hunter) < reach * reach)) {
        job->visit(job->user, hunter);
    }
    return false;
}

void tw__visit_hunters(const tw_world* world, const tw__flock* flock, const tw__flock_box* box, tw__hunter_fn* visit,
                       void* user) {
    double least[2] = {-TW__REACH, -TW__REACH};
    double most[2] = {TW__REACH, TW__REACH};
    if (box) {
        tw__flock_rectangle(flock, box, BOIDS_FREE_MARGIN, least, most);
    }
    tw__index_search(&world->flocks->hunter_index, least, most, flock->def.mask, offer_hunter,
                     &(hunter_search){&world->flocks->flocks, flock, box, visit, user});
}

typedef struct member_search {
    const tw__habitat* habitat;
    const tw__flock_plan* other;
    tw__vec3 position;
    bool casts_rays;
    uint32_t blocked;
    uint32_t found; /* or UINT32_MAX */
} member_search;

static bool is_in_sight(const member_search* job, uint32_t index) {
    double eye[3];
    tw__eye_in_world(job->other->flock, tw__column_vector(job->other->sorted.members.position, index), eye);
    return tw__member_sees(job->habitat, job->position, eye);
}

static float keep_nearest(void* user, uint32_t index, float squared) {
    member_search* job = user;
    if (job->casts_rays && !is_in_sight(job, index)) {
        return ++job->blocked < TW__MOST_BLOCKED_RAYS ? TW__NO_LIMIT : 0;
    }
    job->found = index;
    return job->other->flock->count > TW__FEW_HUNTERS ? squared * NEARER_SHARE : squared;
}

/* The nearest is nearly always in sight, so a first search casts no rays. */
bool tw__find_member_in_sight(const tw__habitat* habitat, tw__vec3 position, const tw__flock* other, float radius,
                              tw__vec3* out_way) {
    const tw__sorted* sorted = tw__sorted_of(habitat->world, other);
    if (!sorted || !sorted->plan) {
        *out_way = tw__subtract3(tw__flock_center(other, habitat->flock->origin), position);
        return tw__dot3(*out_way, *out_way) < radius * radius;
    }
    const tw__vec3 point = tw__add3(position, tw__offset3(habitat->flock->origin, other->origin));
    member_search job = {habitat, sorted->plan, position, false, 0, UINT32_MAX};
    tw__search_members(job.other, point, radius, keep_nearest, &job);
    if (job.found != UINT32_MAX && !is_in_sight(&job, job.found)) {
        job.casts_rays = true;
        job.found = UINT32_MAX;
        tw__search_members(job.other, point, radius, keep_nearest, &job);
    }
    if (job.found != UINT32_MAX) {
        *out_way = tw__subtract3(tw__column_vector(sorted->members.position, job.found), point);
    }
    return job.found != UINT32_MAX;
}

/* The nearest prey of each member so far. Ties go to the least seed, since the order of flocks must not matter. */
typedef struct chase {
    const tw__flock_chunk* chunk;
    float radius; /* m from the chunk's center to its corners */
    float reach;  /* m, to the farthest of those prey */
    float distances[TW__CHUNK];
    tw__vec3 ways[TW__CHUNK];
    const tw__flock* prey[TW__CHUNK];
} chase;

static void consider_member(chase* job, uint32_t index, const tw__flock* other, const tw__flock_box* box) {
    const tw__vec3 position = tw__column_vector(job->chunk->from.position, index);
    const float range = job->chunk->plan->flock->def.hunt_range;
    const float nearest = job->distances[index];
    tw__vec3 way;
    if (sqrtf(tw__box_gap_squared(box, position)) > nearest + 0.1F ||
        !tw__find_member_in_sight(&job->chunk->habitat, position, other, range, &way)) {
        return;
    }
    const float distance = tw__length3(way);
    if (distance < nearest || (distance == nearest && job->prey[index] && other->seed < job->prey[index]->seed)) {
        job->distances[index] = distance;
        job->ways[index] = way;
        job->prey[index] = other;
    }
}

static double consider_flock(void* user, uint32_t slot) {
    chase* job = user;
    const tw__flock* flock = job->chunk->plan->flock;
    const tw__flock* other = tw__pool_at(&job->chunk->plan->world->flocks->flocks, slot);
    if (tw__flock_notices(flock, other) &&
        sqrtf(tw__flock_gap_squared(flock, &job->chunk->box, other)) <= job->reach + 0.1F) {
        const tw__flock_box box = tw__box_about(other, flock->origin);
        job->reach = 0;
        for (uint32_t i = 0; i < job->chunk->count; i++) {
            consider_member(job, i, other, &box);
            job->reach = tw__maxf(job->reach, job->distances[i]);
        }
    }
    return (double)(job->radius + job->reach) + 1;
}

void tw__chase_prey(tw__flock_chunk* chunk) {
    const tw__flock* flock = chunk->plan->flock;
    const tw__vec3 least = tw__vector_of(chunk->box.least);
    const tw__vec3 half = tw__scale3(tw__subtract3(tw__vector_of(chunk->box.most), least), 0.5F);
    chase job;
    job.chunk = chunk;
    job.radius = tw__length3(half);
    job.reach = flock->def.hunt_range;
    for (uint32_t i = 0; i < chunk->count; i++) {
        job.distances[i] = job.reach;
        job.prey[i] = NULL;
    }
    double center[3];
    tw__flock_to_world(flock, tw__add3(least, half), center);
    tw__index_search_nearest(&chunk->plan->world->flocks->index, center[0], center[2],
                             (double)(job.radius + job.reach) + 1, flock->def.hunt_mask, consider_flock, &job);
    for (uint32_t i = 0; i < chunk->count; i++) {
        if (job.prey[i]) {
            tw__add_force(chunk->forces.steer, i, job.ways[i], flock->def.hunt_weight / (job.distances[i] + 1e-10F));
            chunk->forces.drive[i] = 1;
        }
    }
}
