#include "flock/steering/influence.h"

#include "base/params/output.h"
#include "flock/steering/plan.h"
#include "flock/steering/threat.h"
#include "space/objects/presence.h"
#include "space/state.h"

enum { MOST_HUNTERS = 1024, MOST_PREY = 64 }; /* members of one flock; of more, an even sample stands for them */

#define PRESENCE_PULL 2.0F        /* the weight of an agent that attracts at full strength */
#define PRESENCE_INNER_SHARE 0.2F /* of its radius */

static void offer(const tw__influence_search* search, uint32_t kind, const double position[3], float radius,
                  float inner_radius, float strength) {
    const tw__vec3 at = tw__offset3(position, search->origin);
    const bool is_felt =
        radius > 1e-6F && strength > 0 && (!search->box || tw__box_gap_squared(search->box, at) < radius * radius);
    if (kind == TW_INFLUENCE_PREY || is_felt) {
        search->take(search->user, &(tw_flock_influence){{at.x, at.y, at.z}, radius, inner_radius, strength, kind, 0});
    }
}

static void offer_objects(const tw_world* world, const tw__influence_search* search) {
    const uint32_t mask = search->flock->def.mask;
    TW__POOL_EACH (&world->flocks->threats, index) {
        const tw_threat_def* def = tw__pool_at(&world->flocks->threats, index);
        if (def->mask & mask) {
            offer(search, TW_INFLUENCE_THREAT, def->position, def->radius, 0, def->strength);
        }
    }
    TW__POOL_EACH (&world->flocks->attractors, index) {
        const tw_attractor_def* def = tw__pool_at(&world->flocks->attractors, index);
        if (def->mask & mask) {
            offer(search, TW_INFLUENCE_ATTRACTOR, def->position, def->radius, def->inner_radius, def->strength);
        }
    }
    TW__POOL_EACH (&world->space->presences, i) {
        const tw__presence* one = tw__pool_at(&world->space->presences, i);
        if ((one->mask & mask) && one->attracts) {
            offer(search, TW_INFLUENCE_ATTRACTOR, one->position, one->radius, one->radius * PRESENCE_INNER_SHARE,
                  one->strength * PRESENCE_PULL);
        } else if (one->mask & mask) {
            offer(search, TW_INFLUENCE_THREAT, one->position, one->radius, 0, one->strength);
        }
    }
}

/* Of an external flock only the box is known. */
static void offer_members(const tw__influence_search* search, const tw__flock* other, uint32_t kind, uint32_t most) {
    const float radius = kind == TW_INFLUENCE_THREAT ? other->def.hunt_radius : 0;
    const uint32_t count = other->is_external ? 1 : tw__minu(other->count, most);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = (uint32_t)(((uint64_t)i * 2 + 1) * other->count / (count * 2));
        double point[3];
        tw__flock_to_world(other, tw__column_vector(other->members.position, index), point);
        for (int axis = 0; other->is_external && axis < 3; axis++) {
            point[axis] = (other->external_box[axis] + other->external_box[3 + axis]) / 2;
        }
        offer(search, kind, point, radius, 0, 1);
    }
}

/* m2, between two flocks' boxes. */
static double gap_squared(const tw__flock* one, const tw__flock* other) {
    double first[6];
    double second[6];
    tw__flock_world_box(one, first);
    tw__flock_world_box(other, second);
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double gap = tw__max(tw__max(first[axis] - second[3 + axis], second[axis] - first[3 + axis]), 0);
        sum += gap * gap;
    }
    return sum;
}

/* A flock in the hash takes no notice of a cosmetic one. */
static bool notices(const tw__flock* flock, const tw__flock* other) {
    return other != flock && other->count > 0 && !tw__flock_sleeps(other) && flock->def.cosmetic >= other->def.cosmetic;
}

static void offer_hunter(const tw__influence_search* search, const tw__flock* hunter) {
    const double reach = (double)hunter->def.hunt_radius;
    if (tw__flock_hunts(hunter) && notices(search->flock, hunter) &&
        (hunter->def.hunt_mask & search->flock->def.mask) &&
        (!search->box || gap_squared(search->flock, hunter) < reach * reach)) {
        offer_members(search, hunter, TW_INFLUENCE_THREAT, MOST_HUNTERS);
    }
}

static void offer_prey(const tw__pool* flocks, const tw__influence_search* search) {
    const tw__flock* hunter = search->flock;
    const tw__flock* nearest = NULL;
    double least = (double)hunter->def.hunt_range * (double)hunter->def.hunt_range;
    TW__POOL_EACH (flocks, index) {
        const tw__flock* other = tw__pool_at(flocks, index);
        if (notices(hunter, other) && (hunter->def.hunt_mask & other->def.mask)) {
            const double gap = gap_squared(hunter, other);
            const bool wins_tie = nearest && gap == least && other->seed < nearest->seed;
            nearest = gap < least || wins_tie ? other : nearest;
            least = tw__min(gap, least);
        }
    }
    if (nearest) {
        offer_members(search, nearest, TW_INFLUENCE_PREY, MOST_PREY);
    }
}

void tw__find_influences(const tw_world* world, const tw__influence_search* search) {
    const tw__pool* flocks = &world->flocks->flocks;
    offer_objects(world, search);
    for (uint32_t i = 0; i < search->hunter_count; i++) {
        const uint32_t index = search->hunters ? search->hunters[i] & TW__INDEX_MASK : i;
        if (tw__pool_is_live(flocks, index)) {
            offer_hunter(search, tw__pool_at(flocks, index));
        }
    }
    if (search->flock->def.hunt_radius > 0 && search->flock->def.hunt_weight > 0) {
        offer_prey(flocks, search);
    }
}

static void add_to_page(void* page, const tw_flock_influence* influence) {
    tw__listing_offer(page, influence);
}

tw_result tw_flock_read_influences(const tw_world* world, tw_id flock, const double* origin, uint32_t first,
                                   uint32_t capacity, tw_flock_influence* influences, uint32_t influence_size,
                                   uint32_t* out_count) {
    tw__listing page;
    tw__influence_search search = {.origin = tw__origin_or_zero(origin), .take = add_to_page, .user = &page};
    TW__TRY(tw__require_flock(world, flock, &search.flock));
    TW__TRY(tw__check_point(world, search.origin, 3, "origin"));
    TW__TRY(tw__listing_begin(world, &page, first, capacity, influences, influence_size, sizeof *influences));
    search.hunter_count = world->flocks->flocks.slots.count;
    tw__find_influences(world, &search);
    return tw__listing_finish(&page, out_count);
}
