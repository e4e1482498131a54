/* Each member makes for its waypoint, and takes the next once it is near it or has passed abreast of it. The second
 * test keeps a wide flock, or one that cannot turn tightly, from circling a point that it never quite reaches. */
#include "flock/steering/plan.h"
#include "flock/steering/route.h"

static bool is_returning(const tw__route* route, uint32_t word) {
    return route->def.mode == TW_ROUTE_BACK_AND_FORTH && tw__route_flag(word, TW_MEMBER_RETURNING);
}

static const double* leg_start(const tw__flock* flock, const tw__route* route, uint32_t word) {
    const uint32_t count = route->points.count;
    if (!tw__route_flag(word, TW_MEMBER_UNDER_WAY)) {
        return flock->def.home;
    }
    return route->points.items[((word & 0xFFFF) + (is_returning(route, word) ? 1 : count - 1)) % count].at;
}

static uint32_t next_waypoint(const tw__route* route, uint32_t word) {
    const uint32_t waypoint = word & 0xFFFF;
    const uint32_t last = route->points.count - 1;
    const bool returns =
        route->def.mode == TW_ROUTE_BACK_AND_FORTH && (waypoint == last || (waypoint > 0 && is_returning(route, word)));
    const uint32_t next = returns ? waypoint - 1 : (waypoint + 1) % route->points.count;
    const uint32_t flags = (word >> BOIDS_ROUTE_FLAGS_SHIFT & TW_MEMBER_ASSIGNED) | TW_MEMBER_UNDER_WAY |
                           (returns ? TW_MEMBER_RETURNING : 0U);
    return next | tw__route_number(word) << BOIDS_ROUTE_SHIFT | flags << BOIDS_ROUTE_FLAGS_SHIFT;
}

/* Returns the member's new route word. */
static uint32_t follow(tw__flock_chunk* chunk, uint32_t index, const tw__route* route, uint32_t word) {
    const tw__flock* flock = chunk->plan->flock;
    const double* target = route->points.items[word & 0xFFFF].at;
    tw__vec3 way = tw__subtract3(tw__offset3(target, flock->origin), tw__column_vector(chunk->from.position, index));
    way.y = flock->def.kind == TW_FLOCK_HERD ? 0 : way.y;
    const float distance = tw__length3(way) + 1e-9F;
    const bool is_last = (word & 0xFFFF) == route->points.count - 1;
    const bool is_end = is_last && (route->def.mode == TW_ROUTE_ONCE || route->points.count == 1);
    const float pull = is_end ? tw__clampf(distance / (route->def.radius + 1e-3F) - 1, 0, 1) : 1;
    tw__add_force(chunk->forces.steer, index, way, flock->def.route_weight * pull / distance);
    chunk->forces.on_route[index] = 1;
    chunk->forces.drive[index] = pull;
    const bool is_past = tw__dot3(way, tw__offset3(target, leg_start(flock, route, word))) < 0;
    return !is_end && (distance <= route->def.radius || is_past) ? next_waypoint(route, word) : word;
}

void tw__follow_routes(tw__flock_chunk* chunk) {
    const tw__route_list list = tw__routes_of(chunk->plan->world, chunk->plan->flock);
    for (uint32_t i = 0; i < chunk->count; i++) {
        const uint32_t word = chunk->from.route[i];
        chunk->to.route[i] =
            tw__is_on_route(&list, word) ? follow(chunk, i, list.routes[tw__route_number(word)], word) : 0;
    }
}
