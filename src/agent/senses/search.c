/* The candidates of searches: enemies from the nearest on, and flames. */
#include "agent/body/body.h"
#include "agent/senses/sight.h"
#include "field/hazard/hazard.h"
#include "space/ground/terrain.h"

#define SQUARE_SIZE 12.0  /* m, of the hashed grid that enemies are sorted into */
#define FLAME_HEIGHT 1.0  /* m above its floor at which a flame is looked at */
#define FIRST_RADIUS 30.0 /* m, of a search from an empty square */
#define NOBODY UINT32_MAX

enum { FLAME_PROBES = 4, CROWD = 32 };

static int32_t square_of(double coordinate) {
    return tw__floor(coordinate / SQUARE_SIZE);
}

static uint32_t bucket_of(const tw__sight* sight, int32_t x, int32_t z) {
    return ((uint32_t)x + (uint32_t)z * 0x9E3779B1U) & (sight->buckets.count - 2);
}

static uint32_t* bucket_end(const tw__sight* sight, const tw__agent* agent) {
    return &sight->buckets
                .items[bucket_of(sight, square_of(agent->def.position[0]), square_of(agent->def.position[2]))];
}

static void count_comrades(tw__enemy* enemies, uint32_t count) {
    uint32_t run = 0;
    for (uint32_t i = count; i-- > 1;) {
        run = (run + 1) * (enemies[i - 1].team == enemies[i].team);
        enemies[i - 1].comrades = run;
    }
}

/* A counting sort, once in any step that has a search. */
static bool sort_enemies(tw_world* world) {
    const tw__pool* pool = &world->agents->pool;
    tw__sight* sight = world->agents->sight;
    const uint32_t bucket_count = 2U << tw__highest_bit(pool->live_count | 16);
    if (!TW__RESERVE(tw__memory_of(world), &sight->enemies, pool->live_count) ||
        !TW__RESERVE(tw__memory_of(world), &sight->buckets, bucket_count + 1)) {
        tw__defer_work(world);
        return false;
    }
    sight->buckets.count = bucket_count + 1;
    memset(sight->buckets.items, 0, sight->buckets.count * sizeof *sight->buckets.items);
    TW__POOL_EACH (pool, index) {
        *bucket_end(sight, tw__agent_at(world, index)) += tw__agent_at(world, index)->def.team != 0;
    }
    for (uint32_t i = 1; i <= bucket_count; i++) {
        sight->buckets.items[i] += sight->buckets.items[i - 1];
    }
    sight->enemies.count = sight->buckets.items[bucket_count];
    TW__POOL_EACH (pool, index) {
        const tw_agent_def* def = &tw__agent_at(world, index)->def;
        if (def->team != 0) {
            sight->enemies.items[--*bucket_end(sight, tw__agent_at(world, index))] =
                (tw__enemy){{def->position[0], def->position[1], def->position[2]}, def->team, index, 0};
        }
    }
    count_comrades(sight->enemies.items, sight->enemies.count);
    sight->enemies_stamp = world->step + 1;
    return true;
}

/* A rank orders enemies by their squared distance, and then by their index. */
typedef struct enemy_search {
    const tw__sight* sight;
    const tw__agent* agent;
    const tw__sight_check* check;
    uint64_t after;
    uint64_t best;
} enemy_search;

/* The bits of a float that is not negative order as it does. */
static uint64_t rank_of(float distance_squared, uint32_t index) {
    uint32_t bits = 0;
    memcpy(&bits, &distance_squared, sizeof bits);
    return (uint64_t)(bits | 0x80000000U) << 32 | index;
}

static double distance_of(uint64_t rank) {
    const uint32_t bits = (uint32_t)(rank >> 32) & 0x7FFFFFFFU;
    float distance_squared = 0;
    memcpy(&distance_squared, &bits, sizeof bits);
    return (double)sqrtf(distance_squared);
}

/* Its rank, or more than any if it is no candidate. That is as good as random, so there is no branch. */
TW__INLINE uint64_t offer_of(const enemy_search* search, const tw__enemy* enemy) {
    const tw__agent* agent = search->agent;
    const tw__vec3 way = tw__offset3(enemy->position, agent->def.position);
    const uint64_t rank = rank_of(tw__dot3(way, way), enemy->index);
    const uint64_t passes = (uint64_t)(enemy->team != agent->def.team) & (rank > search->after) &
                            (tw__facing_along(agent->forward, way) >= search->check->cone_limit);
    return rank | (passes - 1);
}

TW__INLINE uint64_t better_of(const enemy_search* search, const tw__enemy* enemy, uint64_t best) {
    const uint64_t offer = offer_of(search, enemy);
    return offer < best ? offer : best;
}

/* In a crowd nearly everyone is a friend or too far, so first tests pay for their branches. Friends are passed by the
 * run, or an army would cost the square of its size. */
static uint64_t best_of_crowd(const enemy_search* search, uint32_t first, uint32_t end) {
    const tw_agent_def* def = &search->agent->def;
    uint64_t best = search->best;
    for (uint32_t i = first; i < end; i++) {
        const tw__enemy* enemy = &search->sight->enemies.items[i];
        const tw__vec3 way = tw__offset3(enemy->position, def->position);
        if (enemy->team == def->team) {
            i += enemy->comrades;
        } else if (rank_of(tw__dot3(way, way), 0) <= best) {
            best = better_of(search, enemy, best);
        }
    }
    return best;
}

static void consider(enemy_search* search, uint32_t first_bucket, uint32_t end_bucket) {
    const uint32_t first = search->sight->buckets.items[first_bucket];
    const uint32_t end = search->sight->buckets.items[end_bucket];
    if (end - first > CROWD) {
        search->best = best_of_crowd(search, first, end);
        return;
    }
    uint64_t best = search->best;
    for (uint32_t i = first; i < end; i++) {
        best = better_of(search, &search->sight->enemies.items[i], best);
    }
    search->best = best;
}

/* How far a cone of radius 1 reaches along an axis, given the parts of its heading along and across that. */
static double reach_of_cone(float along, float across, float cosine, float sine) {
    const float margin = 0.01F;
    return (double)((along >= cosine ? 1 : tw__clampf(along * cosine + fabsf(across) * sine, 0, 1)) + margin);
}

/* Considers at least everyone in the cone out to a radius. The squares of a row are consecutive buckets. */
static void consider_within(enemy_search* search, double radius) {
    const double* position = search->agent->def.position;
    const tw__vec2 forward = search->agent->forward;
    const float limit = search->check->cone_limit;
    const float cosine = copysignf(sqrtf(fabsf(limit)), limit);
    const float sine = sqrtf(tw__maxf(1 - fabsf(limit), 0));
    const int32_t west = square_of(position[0] - radius * reach_of_cone(-forward.x, forward.z, cosine, sine));
    const int32_t east = square_of(position[0] + radius * reach_of_cone(forward.x, forward.z, cosine, sine));
    const int32_t north = square_of(position[2] - radius * reach_of_cone(-forward.z, forward.x, cosine, sine));
    const int32_t south = square_of(position[2] + radius * reach_of_cone(forward.z, forward.x, cosine, sine));
    const uint32_t bucket_count = search->sight->buckets.count - 1;
    const uint32_t width = (uint32_t)(east - west + 1);
    if (width * (uint32_t)(south - north + 1) >= bucket_count) {
        consider(search, 0, bucket_count);
        return;
    }
    for (int32_t z = north; z <= south; z++) {
        const uint32_t first = bucket_of(search->sight, west, z);
        consider(search, first, tw__minu(first + width, bucket_count));
        if (first + width > bucket_count) {
            consider(search, 0, first + width - bucket_count);
        }
    }
}

/* Starts with a radius that should hold a few enemies, to judge by its own square, and widens that until it holds the
 * best. */
static void consider_outward(enemy_search* search) {
    const uint32_t* own_bucket = bucket_end(search->sight, search->agent);
    double radius = FIRST_RADIUS / sqrt(own_bucket[1] - own_bucket[0] + 1);
    for (bool is_done = false; !is_done; radius = tw__max(2 * radius, FIRST_RADIUS)) {
        /* A pass that stops just short of the farthest that can matter would mostly be done again. */
        const double farthest = distance_of(search->best);
        radius = radius > 0.7 * farthest ? farthest : radius;
        consider_within(search, radius + 0.01);
        is_done = distance_of(search->best) <= radius;
    }
}

bool tw__next_enemy(tw_world* world, tw__sight_check* check) {
    if (world->agents->sight->enemies_stamp != world->step + 1 && !sort_enemies(world)) {
        return false;
    }
    enemy_search search = {
        .sight = world->agents->sight,
        .agent = tw__agent_at(world, check->agent),
        .check = check,
        .after = check->is_searching ? check->candidate : 0,
        .best = rank_of(check->query.range * check->query.range, NOBODY),
    };
    consider_outward(&search);
    if ((uint32_t)search.best == NOBODY) {
        return false;
    }
    check->candidate = search.best;
    check->enemy = tw__pool_id(&world->agents->pool, (uint32_t)search.best);
    return true;
}

/* The flames nearest to a point some way ahead, if they are in view. */
static bool probe_flames(const tw_world* world, const tw__sight_check* check, uint32_t layer, uint32_t probe,
                         double point[3]) {
    const tw__agent* agent = tw__agent_at(world, check->agent);
    const float ahead = check->query.range * (float)probe / FLAME_PROBES;
    const double x = tw__clamp(agent->def.position[0] + (double)(agent->forward.x * ahead), -TW__REACH, TW__REACH);
    const double z = tw__clamp(agent->def.position[2] + (double)(agent->forward.z * ahead), -TW__REACH, TW__REACH);
    tw_hazard_flames flames;
    if (!tw__hazard_find_flames(world, layer, x, z, check->query.range, &flames)) {
        return false;
    }
    point[0] = tw__clamp(flames.point[0], -TW__REACH, TW__REACH);
    point[2] = tw__clamp(flames.point[1], -TW__REACH, TW__REACH);
    point[1] = (double)(tw__surface_at(world, layer, point[0], point[2])) + FLAME_HEIGHT;
    point[1] = tw__clamp(point[1], -TW__REACH, TW__REACH);
    const tw__vec3 way = tw__offset3(point, agent->def.position);
    return tw__dot3(way, way) <= check->query.range * check->query.range &&
           tw__facing(agent->forward, agent->def.position, point) >= check->cone_limit;
}

/* The nearest flames may be behind the agent or behind a wall, so it also tries those nearest to points ahead. From a
 * floor it then looks down at the ground. */
bool tw__next_flames(const tw_world* world, tw__sight_check* check) {
    const tw_agent_def* def = &tw__agent_at(world, check->agent)->def;
    const uint64_t count = def->layer > 0 ? 2 * FLAME_PROBES : FLAME_PROBES;
    const double range = (double)check->query.range;
    const double least[2] = {tw__max(def->position[0] - range, -TW__REACH),
                             tw__max(def->position[2] - range, -TW__REACH)};
    const double most[2] = {tw__min(def->position[0] + range, TW__REACH), tw__min(def->position[2] + range, TW__REACH)};
    if (def->layer == 0 && !tw__hazard_may_be_in(world, 0, least, most)) {
        return false;
    }
    for (uint64_t i = check->is_searching ? check->candidate + 1 : 0; i < count; i++) {
        double point[3];
        if (probe_flames(world, check, i < FLAME_PROBES ? def->layer : 0, (uint32_t)(i % FLAME_PROBES), point) &&
            !(check->is_searching && memcmp(point, check->flames, sizeof point) == 0)) {
            check->candidate = i;
            memcpy(check->flames, point, sizeof point);
            return true;
        }
    }
    return false;
}
