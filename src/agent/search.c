/* The candidates of searches: enemies from the nearest on, and flames. */
#include "agent/body.h"
#include "agent/sight.h"
#include "base/sort.h"
#include "space/hazard.h"
#include "space/terrain.h"

#define SQUARE_SIZE 12.0 /* m, of the hashed grid that enemies are sorted into */
#define FLAME_HEIGHT 1.0 /* m above its floor at which a flame is looked at */
#define NOBODY UINT64_MAX

enum { FLAME_PROBES = 4 };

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
                (tw__enemy){{def->position[0], def->position[1], def->position[2]}, def->team, index};
        }
    }
    sight->enemies_stamp = world->step + 1;
    return true;
}

/* A rank orders enemies by their squared distance, and then by their index. */
typedef struct enemy_search {
    const tw__sight* sight;
    const tw__agent* agent;
    const tw__check* check;
    uint64_t after;
    uint64_t best;
    float reach_squared; /* nobody farther can be better */
} enemy_search;

static void consider(enemy_search* search, uint32_t first, uint32_t end) {
    const tw_agent_def* def = &search->agent->def;
    for (uint32_t i = first; i < end; i++) {
        const tw__enemy* enemy = &search->sight->enemies.items[i];

        const tw__vec3 way = tw__offset3(enemy->position, def->position);
        const float distance_squared = tw__dot3(way, way);
        if ((enemy->team == def->team ? INFINITY : distance_squared) > search->reach_squared) {
            continue;
        }
        const uint64_t rank = (uint64_t)tw__float_order(distance_squared) << 32 | enemy->index;
        if (rank > search->after && rank < search->best &&
            tw__facing(search->agent->forward, def->position, enemy->position) >= search->check->cone_limit) {
            search->best = rank;
            search->reach_squared = distance_squared;
        }
    }
}

/* Passes over a square that is wholly out of reach, or wholly outside a cone of less than half a turn. */
TW__INLINE void consider_square(enemy_search* search, int32_t x, int32_t z) {
    const tw__agent* agent = search->agent;
    const float half = (float)(SQUARE_SIZE / 2) + 0.01F;
    const tw__vec2 way = {(float)((x + 0.5) * SQUARE_SIZE - agent->def.position[0]),
                          (float)((z + 0.5) * SQUARE_SIZE - agent->def.position[2])};
    const tw__vec2 gap = {tw__maxf(fabsf(way.x) - half, 0), tw__maxf(fabsf(way.z) - half, 0)};
    const float gap_squared = gap.x * gap.x + gap.z * gap.z;
    const float most_ahead = way.x * agent->forward.x + way.z * agent->forward.z +
                             half * (fabsf(agent->forward.x) + fabsf(agent->forward.z));
    const float limit = search->check->cone_limit;
    if (gap_squared <= search->reach_squared && (limit < 0 || most_ahead * fabsf(most_ahead) >= limit * gap_squared)) {
        const uint32_t bucket = bucket_of(search->sight, x, z);
        consider(search, search->sight->buckets.items[bucket], search->sight->buckets.items[bucket + 1]);
    }
}

/* Goes outward ring by ring, until one lies out of reach or a look at everyone is cheaper. */
static void consider_rings(enemy_search* search) {
    const int32_t x = square_of(search->agent->def.position[0]);
    const int32_t z = square_of(search->agent->def.position[2]);
    consider_square(search, x, z);
    for (int32_t ring = 1; (ring - 1) * (ring - 1) * SQUARE_SIZE * SQUARE_SIZE <= (double)search->reach_squared;
         ring++) {
        if ((uint32_t)(4 * ring * ring) > search->sight->enemies.count) {
            consider(search, 0, search->sight->enemies.count);
            return;
        }
        for (int32_t i = -ring; i < ring; i++) {
            consider_square(search, x + i, z - ring);
            consider_square(search, x + ring, z + i);
            consider_square(search, x - i, z + ring);
            consider_square(search, x - ring, z - i);
        }
    }
}

bool tw__next_enemy(tw_world* world, tw__check* check) {
    if (world->agents->sight->enemies_stamp != world->step + 1 && !sort_enemies(world)) {
        return false;
    }
    enemy_search search = {
        .sight = world->agents->sight,
        .agent = tw__agent_at(world, check->agent),
        .check = check,
        .after = check->is_searching ? check->candidate : 0,
        .best = NOBODY,
        .reach_squared = check->look.range * check->look.range,
    };
    consider_rings(&search);
    if (search.best == NOBODY) {
        return false;
    }
    check->candidate = search.best;
    check->enemy = tw__pool_id(&world->agents->pool, (uint32_t)search.best);
    return true;
}

/* The flames nearest to a point some way ahead, if they are in view. */
static bool probe_flames(const tw_world* world, const tw__check* check, uint32_t layer, uint32_t probe,
                         double point[3]) {
    const tw__agent* agent = tw__agent_at(world, check->agent);
    const float ahead = check->look.range * (float)probe / FLAME_PROBES;
    const double x = tw__clamp(agent->def.position[0] + (double)(agent->forward.x * ahead), -TW__REACH, TW__REACH);
    const double z = tw__clamp(agent->def.position[2] + (double)(agent->forward.z * ahead), -TW__REACH, TW__REACH);
    tw_hazard_flames flames;
    if (!tw__hazard_find_flames(world, layer, x, z, check->look.range, &flames)) {
        return false;
    }
    point[0] = tw__clamp(flames.point[0], -TW__REACH, TW__REACH);
    point[2] = tw__clamp(flames.point[1], -TW__REACH, TW__REACH);
    point[1] = (double)(tw__height_at(world, point[0], point[2]) + world->space->elevations[layer]) + FLAME_HEIGHT;
    point[1] = tw__clamp(point[1], -TW__REACH, TW__REACH);
    const tw__vec3 way = tw__offset3(point, agent->def.position);
    return tw__dot3(way, way) <= check->look.range * check->look.range &&
           tw__facing(agent->forward, agent->def.position, point) >= check->cone_limit;
}

/* The nearest flames may be behind the agent or behind a wall, so it also tries those nearest to points ahead. From a
 * floor it then looks down at the ground. */
bool tw__next_flames(const tw_world* world, tw__check* check) {
    const tw_agent_def* def = &tw__agent_at(world, check->agent)->def;
    const uint64_t count = def->layer > 0 ? 2 * FLAME_PROBES : FLAME_PROBES;
    const double range = (double)check->look.range;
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
