#include "flock/senses/hunting.h"

#include "flock/kernel/lanes.h"
#include "flock/senses/search.h"
#include "flock/senses/sight.h"

/* In a large flock, a member counts as nearer only by this share of the squared distance, which ends a search from afar
 * early. */
#define NEARER_SHARE 0.9F

#define SLACK 0.1F /* m, so that rounding rules out no flock that has the nearest prey */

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
    float squares[TW__CHUNK];
    tw__vec3 ways[TW__CHUNK];
    const tw__flock* prey[TW__CHUNK];
} chase;

static void keep_if_nearer(chase* job, uint32_t index, const tw__flock* other, tw__vec3 way) {
    const float squared = tw__dot3(way, way);
    const float least = job->squares[index];
    if (squared < least || (squared == least && job->prey[index] && other->seed < job->prey[index]->seed)) {
        job->squares[index] = squared;
        job->ways[index] = way;
        job->prey[index] = other;
    }
}

static void search_for_prey(chase* job, uint32_t index, const tw__flock* other) {
    const tw__vec3 position = tw__column_vector(job->chunk->from.position, index);
    tw__vec3 way;
    if (tw__find_member_in_sight(&job->chunk->habitat, position, other, job->chunk->plan->flock->def.hunt_range,
                                 &way)) {
        keep_if_nearer(job, index, other, way);
    }
}

static bool stop_at_first(void* user, const tw__solid* solid) {
    (void)user;
    (void)solid;
    return true;
}

static bool may_be_hidden(const tw__flock_chunk* chunk, const tw__flock* other, const tw__flock_box* theirs) {
    const float heights[2] = {tw__eye_height(chunk->plan->flock), tw__eye_height(other)};
    tw__flock_box lines = tw__joined_boxes(&chunk->box, theirs);
    lines.least[1] += tw__minf(heights[0], heights[1]);
    lines.most[1] += tw__maxf(heights[0], heights[1]);
    return tw__ground_may_hide(&chunk->habitat, &lines, true) ||
           (chunk->plan->has_solids && tw__search_solids_near(chunk->plan, &lines, stop_at_first, NULL));
}

/* The index of the nearest member of a small flock, for each of a chunk's. */
static void find_nearest(const tw__flock_chunk* chunk, const tw__flock_plan* other, tw__vec3 shift, float* nearest) {
    const tw__members prey = other->sorted.members;
    for (uint32_t i = 0; i < chunk->count; i += TW__LANES) {
        const vectors position = subtract3(load3(chunk->from.position, i), splat3(shift));
        tw__floats least = tw__splat(TW__NO_LIMIT);
        tw__floats index = tw__splat(0);
        tw__floats found = index;
        for (uint32_t k = 0, count = other->flock->count; k < count; k++, index = plus(index, 1)) {
            const vectors way = subtract3(splat3(tw__column_vector(prey.position, k)), position);
            const tw__floats squared = dot3(way, way);
            found = tw__select(tw__less(squared, least), index, found);
            least = tw__least(squared, least);
        }
        tw__store(nearest + i, found);
    }
}

static void compare_with_few(chase* job, const tw__flock_plan* other, bool needs_rays) {
    const tw__flock_chunk* chunk = job->chunk;
    const tw__vec3 shift = tw__offset3(other->flock->origin, chunk->plan->flock->origin);
    float nearest[TW__CHUNK];
    find_nearest(chunk, other, shift, nearest);
    for (uint32_t i = 0; i < chunk->count; i++) {
        const tw__vec3 point = tw__column_vector(other->sorted.members.position, (uint32_t)nearest[i]);
        const tw__vec3 way = tw__subtract3(tw__add3(point, shift), tw__column_vector(chunk->from.position, i));
        if (!needs_rays) {
            keep_if_nearer(job, i, other->flock, way);
        } else if (tw__dot3(way, way) <= 1.01F * job->squares[i]) {
            search_for_prey(job, i, other->flock);
        }
    }
}

static void compare_with_flock(chase* job, const tw__flock* other) {
    const tw__flock_chunk* chunk = job->chunk;
    const tw__sorted* sorted = tw__sorted_of(chunk->plan->world, other);
    const tw__flock_box box = tw__box_about(other, chunk->plan->flock->origin);
    if (sorted && sorted->plan && other->count <= TW__FEW_HUNTERS) {
        compare_with_few(job, sorted->plan, may_be_hidden(chunk, other, &box));
        return;
    }
    for (uint32_t i = 0; i < chunk->count; i++) {
        const float gap = sqrtf(tw__box_gap_squared(&box, tw__column_vector(chunk->from.position, i)));
        if (gap <= sqrtf(job->squares[i]) + SLACK) {
            search_for_prey(job, i, other);
        }
    }
}

static double consider_flock(void* user, uint32_t slot) {
    chase* job = user;
    const tw__flock* flock = job->chunk->plan->flock;
    const tw__flock* other = tw__pool_at(&job->chunk->plan->world->flocks->flocks, slot);
    if (tw__flock_notices(flock, other) &&
        tw__flock_gap_squared(flock, &job->chunk->box, other) <= job->reach * job->reach) {
        compare_with_flock(job, other);
        float farthest = 0;
        for (uint32_t i = 0; i < job->chunk->count; i++) {
            farthest = tw__maxf(farthest, job->squares[i]);
        }
        job->reach = sqrtf(farthest) + SLACK;
    }
    return (double)(job->radius + job->reach);
}

void tw__chase_prey(tw__flock_chunk* chunk) {
    const tw__flock* flock = chunk->plan->flock;
    const tw__vec3 least = tw__vector_of(chunk->box.least);
    const tw__vec3 half = tw__scale3(tw__subtract3(tw__vector_of(chunk->box.most), least), 0.5F);
    chase job;
    job.chunk = chunk;
    job.radius = tw__length3(half);
    job.reach = flock->def.hunt_range + SLACK;
    for (uint32_t i = 0; i < chunk->count; i++) {
        job.squares[i] = flock->def.hunt_range * flock->def.hunt_range;
        job.prey[i] = NULL;
    }
    double center[3];
    tw__flock_to_world(flock, tw__add3(least, half), center);
    tw__index_search_nearest(&chunk->plan->world->flocks->index, center[0], center[2], (double)(job.radius + job.reach),
                             flock->def.hunt_mask, consider_flock, &job);
    for (uint32_t i = 0; i < chunk->count; i++) {
        if (job.prey[i]) {
            tw__add_force(chunk->forces.steer, i, job.ways[i],
                          flock->def.hunt_weight / (sqrtf(job.squares[i]) + 1e-10F));
            chunk->forces.drive[i] = 1;
        }
    }
}
