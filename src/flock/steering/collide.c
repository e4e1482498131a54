/* Steering makes members miss things most of the time. This makes sure: a move that would cross a wall or an obstacle
 * slides along it, and a member that something has closed over goes to the nearest free place. */
#include "flock/steering/plan.h"
#include "space/objects/obstacle.h"
#include "space/state.h"

enum { MOST_CROSSINGS = 256, MOST_PUSHES = 4, MOST_APPROACHES = 6, ESCAPE_SHELLS = 36, MOST_FAILURES = 2 };

typedef struct surroundings {
    const tw__habitat* habitat;
    const tw__flock_plan* plan; /* has the obstacles that are near; null for all of the world's */
} surroundings;

static uint32_t obstacle_count(const surroundings* around) {
    return around->plan ? around->plan->obstacle_count : around->habitat->world->space->obstacles.slots.count;
}

/* The obstacle, or null if it is of no concern within `distance` of a point. */
static const tw_obstacle_def* obstacle_near(const surroundings* around, uint32_t index, tw__vec3 point,
                                            float distance) {
    const tw__pool* pool = &around->habitat->world->space->obstacles;
    if (!around->plan && !tw__pool_is_live(pool, index)) {
        return NULL;
    }
    const tw__flock* flock = around->habitat->flock;
    const tw_obstacle_def* obstacle = around->plan ? around->plan->obstacles[index].def : tw__pool_at(pool, index);
    const tw__vec3 offset = tw__subtract3(point, tw__offset3(obstacle->position, flock->origin));
    const float reach = tw__obstacle_reach(obstacle) * 1.001F + distance;
    return (obstacle->mask & flock->def.mask) && tw__dot3(offset, offset) <= reach * reach ? obstacle : NULL;
}

static float gap_to(const surroundings* around, const tw_obstacle_def* obstacle, tw__vec3 point, tw__vec3* out_normal) {
    double at[3];
    tw__flock_to_world(around->habitat->flock, point, at);
    return tw__obstacle_distance(obstacle, at, out_normal);
}

/* m that a member is left off a surface, which is more than rounding can undo. */
static float skin_of(const tw_obstacle_def* obstacle, tw__vec3 point) {
    return 1e-3F + 1e-6F * (tw__length3(point) + tw__obstacle_reach(obstacle));
}

/* The way out of an obstacle that a point is in. False if it is in none. */
static bool find_way_out(const surroundings* around, tw__vec3 point, tw__vec3* out_way) {
    for (uint32_t i = 0; i < obstacle_count(around); i++) {
        const tw_obstacle_def* obstacle = obstacle_near(around, i, point, 0);
        tw__vec3 normal;
        const float gap = obstacle ? gap_to(around, obstacle, point, &normal) : 0;
        if (gap < 0) {
            *out_way = tw__scale3(normal, skin_of(obstacle, point) - gap);
            return true;
        }
    }
    return false;
}

bool tw__is_in_obstacle(const tw__habitat* habitat, tw__vec3 point) {
    tw__vec3 way;
    return find_way_out(&(surroundings){habitat, NULL}, point, &way);
}

static bool is_in_wall(const tw__habitat* habitat, tw__vec3 point) {
    return habitat->has_barriers && tw__is_barrier(habitat, point, false);
}

static bool is_free(const surroundings* around, tw__vec3 point) {
    tw__vec3 way;
    return !is_in_wall(around->habitat, point) && !find_way_out(around, point, &way);
}

/* A point, and what is known of the terrain under it. */
typedef struct place {
    tw__vec3 point;
    tw__vec2 slope;
    bool is_off_limits;
} place;

/* The nearest within the bounds and above the terrain, or for a herd on it. The terrain wins over the bounds. */
static place place_at(const tw__habitat* habitat, tw__vec3 point) {
    const bool walks = habitat->flock->def.kind == TW_FLOCK_HERD;
    place at = {.point = tw__nearest_in_box(&habitat->bounds, point)};
    if (habitat->has_hills) {
        const float ground = tw__ground_under(habitat, at.point, &at.slope);
        at.point.y = walks ? ground : tw__maxf(at.point.y, ground);
        at.is_off_limits = tw__is_off_limits(habitat, ground, at.slope);
    }
    return at;
}

/* Steps of half a cell, each taken along x and then along z, cannot slip between two walls that touch at a corner. */
static bool crosses_barrier(const tw__habitat* habitat, tw__vec3 from, tw__vec3 to) {
    const tw__vec3 move = tw__subtract3(to, from);
    const float cells = tw__maxf(fabsf(move.x), fabsf(move.z)) / (float)habitat->world->def.cell_size;
    const int32_t steps = (int32_t)tw__minf(2 * cells + 1, MOST_CROSSINGS);
    tw__vec3 last = from;
    for (int32_t step = 1; step <= steps; step++) {
        const tw__vec3 next = step == steps ? to : tw__add3(from, tw__scale3(move, (float)step / (float)steps));
        const tw__vec3 corner = {next.x, next.y, last.z};
        if (tw__is_barrier(habitat, next, true) || tw__is_barrier(habitat, corner, true)) {
            /* A member that is in the water already may wade. */
            if (!tw__is_barrier(habitat, from, true) || is_in_wall(habitat, next) || is_in_wall(habitat, corner)) {
                return true;
            }
        }
        last = next;
    }
    return false;
}

static bool may_go(const tw__habitat* habitat, tw__vec3 from, const place* to) {
    if (to->is_off_limits && !place_at(habitat, from).is_off_limits) {
        return false;
    }
    return !habitat->has_barriers || !crosses_barrier(habitat, from, to->point);
}

/* The whole move, or else the part of it that is left without one axis. */
static place slide_along_ground(const tw__habitat* habitat, tw__vec3 from, tw__vec3 to) {
    const tw__vec3 choices[] = {
        to, {to.x, from.y, to.z}, {to.x, to.y, from.z}, {from.x, to.y, to.z}, {from.x, to.y, from.z}};
    for (uint32_t i = 0; i < TW__COUNT(choices); i++) {
        const place choice = place_at(habitat, choices[i]);
        if (may_go(habitat, from, &choice)) {
            return choice;
        }
    }
    return place_at(habitat, from);
}

/* An obstacle is convex, so a move that stays outside one of its tangent planes misses it. Otherwise go on to that
 * plane and look again, which closes in on the surface as Newton's method does. */
static tw__vec3 slide_along_obstacle(const surroundings* around, const tw_obstacle_def* obstacle, tw__vec3 from,
                                     tw__vec3 to) {
    const float skin = skin_of(obstacle, from);
    for (uint32_t i = 1;; i++) {
        tw__vec3 normal;
        const float gap = gap_to(around, obstacle, from, &normal) - skin;
        const float closing = tw__dot3(normal, tw__subtract3(from, to));
        if (closing <= gap || gap < -2 * skin) {
            return to;
        }
        if (gap < skin || i == MOST_APPROACHES) {
            return tw__add3(to, tw__scale3(normal, closing - gap));
        }
        from = tw__add3(from, tw__scale3(tw__subtract3(to, from), gap / closing));
    }
}

/* Tries the 26 directions of a cube at growing distances. If all is solid, the point stays, and after a few such
 * failures the rest of a chunk gives up at once, so that a flock with no room at all stays cheap. */
static place escape(const tw__habitat* whole, tw__vec3 point, uint32_t* failures) {
    const surroundings everywhere = {whole, NULL};
    const float span =
        tw__length3(tw__subtract3(tw__vector_of(whole->bounds.most), tw__vector_of(whole->bounds.least)));
    float distance = 0.05F;
    for (uint32_t shell = 0; shell < ESCAPE_SHELLS && *failures < MOST_FAILURES && distance < 2 * span; shell++) {
        for (int32_t way = 0; way < 27; way++) {
            const int32_t steps[3] = {(way + 1) % 3 - 1, (way / 9 + 1) % 3 - 1, (way / 3 + 1) % 3 - 1};
            const tw__vec3 direction = {(float)steps[0], (float)steps[1], (float)steps[2]};
            const place choice = place_at(whole, tw__add3(point, tw__scale3(direction, distance)));
            if (is_free(&everywhere, choice.point)) {
                return choice;
            }
        }
        distance *= 1.5F;
    }
    ++*failures;
    return place_at(whole, point);
}

/* Pushes a point out of obstacles. False if that finds no free place. */
static bool push_out(const tw__habitat* whole, place* at) {
    const surroundings everywhere = {whole, NULL};
    tw__vec3 way;
    for (uint32_t push = 0; push < MOST_PUSHES; push++) {
        if (!find_way_out(&everywhere, at->point, &way)) {
            return !is_in_wall(whole, at->point);
        }
        *at = place_at(whole, tw__add3(at->point, way));
    }
    return false;
}

static place pass_obstacles(const tw__flock_plan* plan, tw__vec3 from, place to, uint32_t* failures) {
    const tw__habitat* whole = &plan->habitat;
    const float travel = tw__length3(tw__subtract3(to.point, from));
    const surroundings around = {whole, travel < plan->look_ahead ? plan : NULL};
    tw__vec3 point = to.point;
    for (uint32_t i = 0; i < obstacle_count(&around); i++) {
        const tw_obstacle_def* obstacle = obstacle_near(&around, i, from, travel + TW__FREE_MARGIN);
        point = obstacle ? slide_along_obstacle(&around, obstacle, from, point) : point;
    }
    to = place_at(whole, point);
    if ((is_free(&around, to.point) || push_out(whole, &to)) && may_go(whole, from, &to)) {
        return to;
    }
    return escape(whole, from, failures);
}

/* A herd's heading follows the slope. */
static void put(const tw__flock* flock, const tw__members* members, uint32_t index, const place* at) {
    tw__set_column_vector(members->position, index, at->point);
    if (flock->def.kind == TW_FLOCK_HERD) {
        tw__vec3 heading = tw__column_vector(members->heading, index);
        heading.y = heading.x * at->slope.x + heading.z * at->slope.z;
        tw__set_column_vector(members->heading, index, tw__normalize3(heading, (tw__vec3){1, 0, 0}));
    }
}

static bool has_left_its_room(const tw__flock_chunk* chunk, uint32_t index, tw__vec3 from, tw__vec3 to) {
    const tw__vec3 move = tw__subtract3(to, from);
    const float room = (chunk->is_near_obstacles ? chunk->room[index] : chunk->plan->look_ahead) - TW__FREE_MARGIN;
    return room <= 0 || tw__dot3(move, move) >= room * room;
}

static place pass_ground(const tw__flock_chunk* chunk, tw__vec3 from, tw__vec3 to, uint32_t* failures) {
    tw__habitat local = chunk->habitat;
    local.has_barriers =
        tw__may_meet_barriers(&local, from, fabsf(to.x - from.x) + fabsf(to.z - from.z) + TW__FREE_MARGIN);
    if (!local.has_barriers && local.flock->def.kind != TW_FLOCK_HERD && to.y > local.highest) {
        return (place){.point = to};
    }
    const place at = slide_along_ground(&local, from, to);
    return is_in_wall(&local, at.point) ? escape(&chunk->plan->habitat, at.point, failures) : at;
}

void tw__collide_chunk(tw__flock_chunk* chunk, bool may_meet_obstacles) {
    const tw__flock_plan* plan = chunk->plan;
    const bool heeds_ground = chunk->habitat.has_hills || chunk->habitat.has_barriers;
    uint32_t failures = 0;
    for (uint32_t i = 0; (heeds_ground || may_meet_obstacles) && i < chunk->count; i++) {
        const tw__vec3 from = tw__column_vector(chunk->from.position, i);
        const tw__vec3 moved = tw__column_vector(chunk->to.position, i);
        place to = heeds_ground ? pass_ground(chunk, from, moved, &failures) : (place){.point = moved};
        if (has_left_its_room(chunk, i, from, to.point)) {
            to = pass_obstacles(plan, from, to, &failures);
        }
        put(plan->flock, &chunk->to, i, &to);
    }
}

void tw__place_members(const tw_world* world, tw__flock* flock, uint32_t first) {
    const tw__habitat habitat = tw__habitat_of(world, flock);
    uint32_t failures = 0;
    for (uint32_t i = first; i < flock->count; i++) {
        failures = i % TW__CHUNK == 0 ? 0 : failures;
        const tw__vec3 point = tw__column_vector(flock->members.position, i);
        place at = place_at(&habitat, point);
        if (!push_out(&habitat, &at)) {
            at = escape(&habitat, point, &failures);
        }
        put(flock, &flock->members, i, &at);
    }
}
