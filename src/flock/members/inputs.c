/* What acts on a flock, for whatever steps it elsewhere. */
#include "base/params/output.h"
#include "flock/senses/hunting.h"
#include "flock/senses/influence.h"
#include "space/objects/solid.h"

enum { MOST_HUNTERS = 1024, MOST_PREY = 64 }; /* members of one flock; of more, an even sample stands for them */

typedef struct listing {
    const tw_world* world;
    const tw__flock* flock;
    const double* origin;
    tw__listing page;
} listing;

static void list_influence(void* user, const tw_flock_influence* influence) {
    tw__listing_offer(&((listing*)user)->page, influence);
}

static void list_members(listing* job, const tw__flock* other, uint32_t kind, uint32_t most) {
    const float radius = kind == TW_INFLUENCE_THREAT ? other->def.hunt_radius : 0;
    const uint32_t count = other->is_external ? 1 : tw__minu(other->count, most);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = (uint32_t)(((uint64_t)i * 2 + 1) * other->count / (count * 2));
        double point[3];
        tw__flock_to_world(other, tw__column_vector(other->members.position, index), point);
        const tw__vec3 at = other->is_external ? tw__flock_center(other, job->origin) : tw__offset3(point, job->origin);
        list_influence(job, &(tw_flock_influence){{at.x, at.y, at.z}, radius, 0, 1, kind, 0});
    }
}

static void list_hunters(void* user, const tw__flock* hunter) {
    list_members(user, hunter, TW_INFLUENCE_THREAT, MOST_HUNTERS);
}

typedef struct prey_search {
    const listing* listing;
    const tw__flock* nearest;
    float least; /* m2 */
    tw__flock_box box;
} prey_search;

static bool keep_nearest_prey(void* user, uint32_t slot) {
    prey_search* job = user;
    const tw__flock* hunter = job->listing->flock;
    const tw__flock* other = tw__pool_at(&job->listing->world->flocks->flocks, slot);
    const float gap = tw__flock_gap_squared(hunter, &job->box, other);
    if (tw__flock_notices(hunter, other) &&
        (gap < job->least || (gap == job->least && job->nearest && other->seed < job->nearest->seed))) {
        job->nearest = other;
        job->least = gap;
    }
    return false;
}

static void list_prey(listing* job) {
    const tw__flock* hunter = job->flock;
    const float range = hunter->def.hunt_range;
    prey_search search = {job, NULL, range * range, tw__box_about(hunter, hunter->origin)};
    double least[2];
    double most[2];
    tw__flock_rectangle(hunter, &search.box, range, least, most);
    tw__index_search(&job->world->flocks->index, least, most, hunter->def.hunt_mask, keep_nearest_prey, &search);
    if (search.nearest) {
        list_members(job, search.nearest, TW_INFLUENCE_PREY, MOST_PREY);
    }
}

static tw_result begin_listing(const tw_world* world, tw_id flock, const double* origin, listing* job) {
    *job = (listing){.world = world, .origin = tw__origin_or_zero(origin)};
    TW__TRY(tw__require_flock(world, flock, &job->flock));
    return tw__check_point(world, job->origin, 3, "origin");
}

tw_result tw_flock_read_influences(const tw_world* world, tw_id flock, const double* origin, uint32_t first,
                                   uint32_t capacity, tw_flock_influence* influences, uint32_t influence_size,
                                   uint32_t* out_count) {
    listing job;
    TW__TRY(begin_listing(world, flock, origin, &job));
    TW__TRY(tw__listing_begin(world, &job.page, first, capacity, influences, influence_size, sizeof *influences));
    tw__visit_influences(world, job.flock, job.origin, NULL, list_influence, &job);
    tw__visit_hunters(world, job.flock, NULL, list_hunters, &job);
    if (tw__flock_chases(job.flock)) {
        list_prey(&job);
    }
    return tw__listing_finish(&job.page, out_count);
}

static bool list_solid(void* user, const tw__solid* solid) {
    listing* job = user;
    tw__vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    tw__vec3 half = {solid->radius, solid->half.y, solid->radius};
    if (solid->shape == TW__SOLID_BOX) {
        memcpy(axes, solid->axes, sizeof axes);
        half = solid->half;
    } else if (solid->shape == TW__SOLID_CAPSULE) {
        axes[0] = tw__normalize3(solid->half, axes[0]);
        axes[1] = tw__normalize3((tw__vec3){-axes[0].y, axes[0].x, 0}, axes[1]);
        axes[2] = tw__cross3(axes[0], axes[1]);
        half = (tw__vec3){tw__length3(solid->half), 0, 0};
    }
    const tw__vec3 at = tw__offset3(solid->center, job->origin);
    const tw_flock_solid whole = {
        {at.x, at.y, at.z},
        solid->shape == TW__SOLID_CYLINDER,
        {axes[0].x, axes[0].y, axes[0].z},
        half.x,
        {axes[1].x, axes[1].y, axes[1].z},
        half.y,
        {axes[2].x, axes[2].y, axes[2].z},
        half.z,
        {solid->velocity.x, solid->velocity.y, solid->velocity.z},
        solid->shape == TW__SOLID_CAPSULE ? solid->radius : 0,
    };
    tw__listing_offer(&job->page, &whole);
    return false;
}

static tw__flock_box bounds_about(const tw__flock* flock, const double origin[3]) {
    return tw__box_between(tw__offset3(flock->def.bounds, origin), tw__offset3(flock->def.bounds + 3, origin));
}

tw_result tw_flock_read_solids(const tw_world* world, tw_id flock, const double* origin, uint32_t first,
                               uint32_t capacity, tw_flock_solid* solids, uint32_t solid_size, uint32_t* out_count) {
    listing job;
    TW__TRY(begin_listing(world, flock, origin, &job));
    TW__TRY(tw__listing_begin(world, &job.page, first, capacity, solids, solid_size, sizeof *solids));
    const tw__flock_box bounds = bounds_about(job.flock, job.flock->origin);
    double least[2];
    double most[2];
    tw__flock_rectangle(job.flock, &bounds, tw__farthest_look(world, job.flock, 1), least, most);
    tw__solids_search(world, least, most, job.flock->def.mask, list_solid, &job);
    return tw__listing_finish(&job.page, out_count);
}

tw_result tw_flock_get_rules(const tw_world* world, tw_id flock, const double* origin, tw_flock_rules* rules,
                             uint32_t size) {
    listing job;
    TW__TRY(begin_listing(world, flock, origin, &job));
    tw__flock moved = *job.flock;
    memcpy(moved.origin, job.origin, sizeof moved.origin);
    const tw__flock_box bounds = bounds_about(&moved, moved.origin);
    const tw__habitat habitat = tw__habitat_of(world, &moved, &bounds);
    const tw__flock_rules* own = &moved.rules;
    tw_flock_rules whole = {
        .water_level = habitat.water,
        .vortex_axis = {own->vortex_axis.x, own->vortex_axis.y, own->vortex_axis.z},
        .vortex_side = {own->vortex_side.x, own->vortex_side.y, own->vortex_side.z},
        .turn_rate = own->turn_rate,
        .fear_rise = own->fear_rise,
        .speed_rise = own->speed_rise,
        .bank_rise = own->bank_rise,
        .fear_decay = own->fear_decay,
        .pitch_sine = own->pitch_sine,
        .pitch_cosine = own->pitch_cosine,
        .view_cosine = own->view_cosine,
        .steepest = own->steepest,
        .short_move = habitat.short_move,
        .medium = habitat.body.medium,
        .minds_water = habitat.body.wading_depth < TW__NO_LIMIT,
        .has_banks = habitat.has_banks,
    };
    memcpy(whole.bounds, &habitat.bounds, sizeof whole.bounds);
    return tw__give_struct(world, &whole, sizeof whole, rules, size);
}
