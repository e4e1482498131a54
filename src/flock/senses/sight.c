#include "flock/senses/sight.h"

#include "flock/senses/search.h"
#include "space/ground/paint.h"
#include "space/ground/terrain.h"
#include "space/objects/solid.h"
#include "space/query/ray.h"

#define RIDGE_SLOPE 1.0F /* rise over run; gentler terrain does not part neighbors */
#define SLAB_ASPECT 1.5F /* how many times as wide as thick a solid must be to part a flock that can pass over it */

tw__vec3 tw__threat_eye(const tw__habitat* habitat, tw__vec3 point) {
    const tw_world* world = habitat->world;
    const float height = BOIDS_EYE_SHARE * habitat->flock->def.height;
    if (!tw__has_ground(world)) {
        point.y +=
            tw__clampf(-(point.y + (float)habitat->flock->origin[1]) + height, 0, tw__eye_height(habitat->flock));
        return point;
    }
    double at[3];
    tw__flock_to_world(habitat->flock, point, at);
    const uint32_t layer = tw__layer_under(world, at);
    const double ground = (double)tw__surface_at(world, layer, at[0], at[2]);
    const double raised[3] = {at[0], ground + (double)height, at[2]};
    const double lowest = tw__layer_under(world, raised) == layer ? raised[1] : ground;
    point.y += (float)tw__max(lowest - at[1], 0);
    return point;
}

bool tw__ground_may_hide(const tw__habitat* habitat, const tw__flock_box* box, bool counts_terrain) {
    const tw_world* world = habitat->world;
    if (!tw__has_ground(world)) {
        return false;
    }
    double least[3];
    double most[3];
    tw__flock_to_world(habitat->flock, tw__vector_of(box->least), least);
    tw__flock_to_world(habitat->flock, tw__vector_of(box->most), most);
    const tw__height_range terrain =
        tw__terrain_range_in(world, (double[]){least[0], least[2]}, (double[]){most[0], most[2]});
    const uint32_t hills = counts_terrain && !tw__terrain_is_flat(world);
    const tw__body ray = {.medium = TW_MEDIUM_AIR, .mask = habitat->body.mask, .wading_depth = TW__NO_LIMIT};
    return (tw__surfaces_between(world, least[1], most[1], terrain) & (~1U | hills)) != 0 ||
           tw__body_may_meet(world, &ray, least, most, TW__MEETS_CELLS | TW__BY_TILES) != 0;
}

/* The ray begins at the point, so that a threat is seen out of a solid that is its own body. */
bool tw__member_sees(const tw__habitat* habitat, tw__vec3 position, const double point[3]) {
    double eye[3];
    tw__eye_in_world(habitat->flock, position, eye);
    return !tw__ray_is_blocked(habitat->world, point, eye, habitat->body.mask, 0);
}

/* No two neighbors lie across a solid that is thicker than their radius, and fear goes round a lump in the air. */
static bool may_part_neighbors(void* user, const tw__solid* solid) {
    const tw__flock* flock = *(const tw__flock**)user;
    const bool is_box = solid->shape == TW__SOLID_BOX;
    const tw__vec3 half = is_box ? solid->half : (tw__vec3){solid->radius, solid->half.y, solid->radius};
    const float least = solid->shape == TW__SOLID_CAPSULE ? solid->radius : tw__minf(half.x, tw__minf(half.y, half.z));
    const float middle = tw__maxf(tw__minf(half.x, half.y), tw__minf(tw__maxf(half.x, half.y), half.z));
    return 2 * least < flock->def.neighbor_radius && (tw__flock_walks(flock) || middle > SLAB_ASPECT * least);
}

bool tw__may_be_parted(const tw__flock_plan* plan, const tw__habitat* habitat, const tw__flock_box* members) {
    const tw__flock* flock = plan->flock;
    tw__flock_box box = tw__grown_box(*members, flock->def.neighbor_radius);
    double least[2];
    double most[2];
    box.most[1] += tw__eye_height(flock);
    tw__flock_rectangle(flock, &box, 0, least, most);
    const tw_world* world = plan->world;
    const bool has_ridges =
        habitat->has_hills && tw__may_be_steeper(world, tw__cells_over(world, least, most), RIDGE_SLOPE);
    return tw__ground_may_hide(habitat, &box, has_ridges) ||
           tw__search_solids_near(plan, &box, may_part_neighbors, (void*)&flock);
}

typedef struct contagion {
    const tw__flock_chunk* chunk;
    tw__vec3 position;
    float highest; /* of the neighbors that it sees */
    float enough;  /* that of all */
    uint32_t blocked;
} contagion;

static float catch_if_seen(void* user, uint32_t index, float squared) {
    (void)squared;
    contagion* job = user;
    const tw__flock_plan* plan = job->chunk->plan;
    const float fear = plan->sorted.members.fear[index];
    if (fear > job->highest) {
        double eye[3];
        tw__eye_in_world(plan->flock, tw__column_vector(plan->sorted.members.position, index), eye);
        const bool sees = tw__member_sees(&job->chunk->habitat, job->position, eye);
        job->highest = sees ? fear : job->highest;
        job->blocked += !sees;
    }
    return job->highest >= job->enough || job->blocked >= TW__MOST_BLOCKED_RAYS ? 0 : TW__NO_LIMIT;
}

/* The fear above which a neighbor's would add to a member's own. */
static float least_catching(const tw__flock_chunk* chunk, uint32_t index) {
    return tw__maxf(chunk->from.fear[index], chunk->forces.alarm[index]) / chunk->plan->flock->def.fear_contagion;
}

void tw__screen_contagion(tw__flock_chunk* chunk) {
    const tw__flock* flock = chunk->plan->flock;
    if (!chunk->plan->screens_fear) {
        return;
    }
    uint32_t first = 0;
    while (first < chunk->count && chunk->sums.fear[first] <= least_catching(chunk, first)) {
        first++;
    }
    if (first == chunk->count || !tw__may_be_parted(chunk->plan, &chunk->habitat, &chunk->box)) {
        return;
    }
    for (uint32_t i = first; i < chunk->count; i++) {
        const float least = least_catching(chunk, i);
        if (chunk->sums.fear[i] > least) {
            contagion job = {chunk, tw__column_vector(chunk->from.position, i), least, chunk->sums.fear[i], 0};
            tw__search_members(chunk->plan, job.position, flock->def.neighbor_radius, catch_if_seen, &job);
            chunk->sums.fear[i] = job.highest > least ? tw__minf(job.highest, job.enough) : 0;
        }
    }
}
