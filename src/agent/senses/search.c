/* The candidates of searches: enemies from the nearest on, and flames. */
#include "agent/body/body.h"
#include "agent/senses/sight.h"
#include "field/hazard/hazard.h"
#include "space/query/passage.h"
#include "space/query/ray.h"

#define FLAME_HEIGHT 1.0 /* m above its floor at which a flame is looked at */
#define FLAME_GAP 0.05   /* m from a burning wall or solid to the point of its flames that is looked at */
#define PILE_SIZE 0.1F   /* m within which the agents of a pile stand */
#define NOBODY UINT32_MAX

enum { FLAME_PROBES = 4, CACHED_PILES = 1024 };

/* A rank orders enemies by their squared distance, and then by their index. */
typedef struct enemy_search {
    tw__sector_search sector; /* first, so that its functions find the rest */
    tw_world* world;
    const tw__agent* agent;
    float cone_limit;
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

/* A little more, to allow for the rounding of a rank. */
static double radius_for(uint64_t rank) {
    return distance_of(rank) * 1.00001;
}

static void consider_enemy(tw__sector_search* sector, uint32_t index) {
    enemy_search* search = (enemy_search*)sector;
    const tw__agent* agent = search->agent;
    const tw_agent_def* enemy = &tw__agent_at(search->world, index)->def;
    const tw__vec3 way = tw__offset3(enemy->position, agent->def.position);
    const uint64_t rank = rank_of(tw__dot3(way, way), index);
    if (rank < search->best && rank > search->after && enemy->team != agent->def.team && enemy->team != 0 &&
        tw__facing_along(agent->forward, way) >= search->cone_limit) {
        search->best = rank;
        search->sector.radii[1] = radius_for(rank);
    }
}

static bool consider_member(void* user, uint32_t index) {
    consider_enemy(user, index);
    return false;
}

typedef struct pile_survey {
    const tw_world* world;
    uint32_t leaders[2];
    double heights[2];
} pile_survey;

static bool note_member(void* user, uint32_t index) {
    pile_survey* job = user;
    const tw_agent_def* def = &tw__agent_at(job->world, index)->def;
    if (def->team == 0) {
        return false;
    }
    job->heights[0] = tw__min(job->heights[0], def->position[1]);
    job->heights[1] = tw__max(job->heights[1], def->position[1]);
    if (job->leaders[0] != NOBODY && tw__agent_at(job->world, job->leaders[0])->def.team != def->team) {
        job->leaders[1] = tw__minu(job->leaders[1], tw__maxu(job->leaders[0], index));
    }
    job->leaders[0] = tw__minu(job->leaders[0], index);
    return false;
}

static tw__pile survey_pile(const tw_world* world, uint32_t number) {
    pile_survey job = {world, {NOBODY, NOBODY}, {TW__REACH, -TW__REACH}};
    tw__index_search_pile(&world->agents->bodies, number, note_member, &job);
    return (tw__pile){world->step + 1,
                      number,
                      {job.leaders[0], job.leaders[1]},
                      job.heights[1] - job.heights[0] <= (double)PILE_SIZE};
}

static tw__pile pile_of(tw_world* world, uint32_t number) {
    tw__sight* sight = world->agents->sight;
    if (!TW__RESERVE(tw__memory_of(world), &sight->piles, CACHED_PILES)) {
        return survey_pile(world, number);
    }
    while (sight->piles.count < CACHED_PILES) {
        sight->piles.items[sight->piles.count++] = (tw__pile){0};
    }
    tw__pile* pile = &sight->piles.items[tw__mix(number) % CACHED_PILES];
    if (pile->stamp != world->step + 1 || pile->number != number) {
        *pile = survey_pile(world, number);
    }
    return *pile;
}

/* The first enemy in a pile stands for all of them, or a crowd in one spot would cost the square of its size. */
static void consider_pile(tw__sector_search* sector, uint32_t number) {
    enemy_search* search = (enemy_search*)sector;
    const tw__pile pile = pile_of(search->world, number);
    if (!pile.is_level) {
        tw__index_search_pile(&search->world->agents->bodies, number, consider_member, search);
    } else if (pile.leaders[0] != NOBODY) {
        const uint32_t leader =
            pile.leaders[tw__agent_at(search->world, pile.leaders[0])->def.team == search->agent->def.team];
        if (leader != NOBODY) {
            consider_enemy(sector, leader);
        }
    }
}

/* m on the map within which every agent ranks before a rank. */
static double radius_inside(const tw_world* world, const tw__agent* agent, uint64_t rank) {
    const double* heights = world->agents->heights;
    const double rise = tw__max(agent->def.position[1] - heights[0], heights[1] - agent->def.position[1]);
    const double distance = distance_of(rank) * 0.99999;
    return sqrt(tw__max(distance * distance - rise * rise, 0));
}

bool tw__next_enemy(tw_world* world, tw__sight_check* check) {
    const tw__agent* agent = tw__agent_at(world, check->agent);
    const uint32_t own_tags = tw__team_tags(agent->def.team);
    const double limit = tw__max((double)check->cone_limit - 1e-5, -1);
    enemy_search search = {
        .world = world,
        .agent = agent,
        .cone_limit = check->cone_limit,
        .after = check->is_searching ? check->candidate : 0,
        .best = rank_of(check->query.range * check->query.range, NOBODY),
    };
    search.sector = (tw__sector_search){
        .center = {agent->def.position[0], agent->def.position[2]},
        .radii = {radius_inside(world, agent, search.after), radius_for(search.best)},
        .forward = {(double)agent->forward.x, (double)agent->forward.z},
        .cosine = copysign(sqrt(fabs(limit)), limit),
        .tags = own_tags == UINT32_MAX ? own_tags : ~own_tags,
        .visit = consider_enemy,
        .visit_pile = consider_pile,
    };
    /* Its target is mostly still the nearest, and trying that first narrows the search. */
    if (agent->def.target != 0) {
        consider_enemy(&search.sector, tw__id_index(agent->def.target));
    }
    tw__index_search_sector(&world->agents->bodies, &search.sector);
    if ((uint32_t)search.best == NOBODY) {
        return false;
    }
    check->candidate = search.best;
    check->enemy = tw__pool_id(&world->agents->pool, (uint32_t)search.best);
    return true;
}

/* Flames inside a burning wall or building are seen on its face. A ray passes out of what it starts in, so the ray back
 * from the flames is clear only if that face is their own. */
static void move_to_face(const tw_world* world, const tw__sight_check* check, uint32_t layer, double point[3]) {
    const tw__slice slice = {layer, (float)FLAME_HEIGHT, (float)FLAME_HEIGHT, check->query.mask, 0};
    const double* feet = tw__agent_at(world, check->agent)->def.position;
    const double eye[3] = {feet[0], tw__min(feet[1] + (double)check->query.eye_height, TW__REACH), feet[2]};
    tw_ray_hit hit;
    if (!tw__cell_is_blocked(world, &slice, tw__cell_of(world, 0, point[0]), tw__cell_of(world, 1, point[2])) ||
        !tw__ray_cast(world, eye, point, slice.mask, 0, &hit)) {
        return;
    }
    const tw_material_def* wall =
        hit.kind == TW_HIT_WALL ? tw__pool_get(tw__material_table.pool(world), hit.object) : NULL;
    if ((hit.kind == TW_HIT_BURNABLE || (wall && wall->flammable)) &&
        !tw__ray_is_blocked(world, point, eye, slice.mask, 0)) {
        const double share = 1 - FLAME_GAP / tw__max((double)hit.distance, FLAME_GAP);
        for (int axis = 0; axis < 3; axis++) {
            point[axis] = eye[axis] + (hit.position[axis] - eye[axis]) * share;
        }
    }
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
    move_to_face(world, check, layer, point);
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
