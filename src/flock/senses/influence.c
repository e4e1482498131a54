#include "flock/senses/influence.h"

#include "space/objects/presence.h"

#define PRESENCE_PULL 2.0F        /* the weight of an agent that attracts at full strength */
#define PRESENCE_INNER_SHARE 0.2F /* of its radius */

typedef struct search {
    const tw__flocks* all;
    const double* origin;
    const tw__flock_box* box;
    tw__influence_fn* visit;
    void* user;
} search;

static void offer(const search* job, uint32_t kind, const double position[3], float radius, float inner_radius,
                  float strength) {
    const tw__vec3 at = tw__offset3(position, job->origin);
    if (radius > 1e-6F && strength > 0 && (!job->box || tw__box_gap_squared(job->box, at) < radius * radius)) {
        job->visit(job->user, &(tw_flock_influence){{at.x, at.y, at.z}, radius, inner_radius, strength, kind, 0});
    }
}

static bool offer_threat(void* user, uint32_t slot) {
    const search* job = user;
    const tw_threat_def* def = tw__pool_at(&job->all->threats.pool, slot);
    offer(job, TW_INFLUENCE_THREAT, def->position, def->radius, 0, def->strength);
    return false;
}

static bool offer_attractor(void* user, uint32_t slot) {
    const search* job = user;
    const tw_attractor_def* def = tw__pool_at(&job->all->attractors.pool, slot);
    offer(job, TW_INFLUENCE_ATTRACTOR, def->position, def->radius, def->inner_radius, def->strength);
    return false;
}

static void offer_presence(void* user, const tw__presence* one) {
    if (one->attracts) {
        offer(user, TW_INFLUENCE_ATTRACTOR, one->position, one->radius, one->radius * PRESENCE_INNER_SHARE,
              one->strength * PRESENCE_PULL);
    } else {
        offer(user, TW_INFLUENCE_THREAT, one->position, one->radius, 0, one->strength);
    }
}

void tw__visit_influences(const tw_world* world, const tw__flock* flock, const double origin[3],
                          const tw__flock_box* box, tw__influence_fn* visit, void* user) {
    search job = {world->flocks, origin, box, visit, user};
    double least[2] = {-TW__REACH, -TW__REACH};
    double most[2] = {TW__REACH, TW__REACH};
    if (box) {
        tw__flock_rectangle(flock, box, BOIDS_FREE_MARGIN, least, most);
    }
    tw__index_search(&job.all->threats.index, least, most, flock->def.mask, offer_threat, &job);
    tw__index_search(&job.all->attractors.index, least, most, flock->def.mask, offer_attractor, &job);
    tw__presences_visit(world, least, most, flock->def.mask, offer_presence, &job);
}
