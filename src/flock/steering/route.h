/* Routes. Each has a slot in its flock, by which members name it. */
#ifndef TW_FLOCK_STEERING_ROUTE_H
#define TW_FLOCK_STEERING_ROUTE_H

#include "flock/state.h"

typedef struct tw__waypoint {
    double at[3];
} tw__waypoint;

typedef struct tw__route {
    tw_route_def def;
    TW__ARRAY(tw__waypoint) points;
    uint32_t slot;
} tw__route;

extern const tw__table tw__route_table;
extern const tw__call_type tw__route_set_points_call, tw__route_assign_call;

static inline uint32_t tw__route_number(uint32_t word) {
    return word >> BOIDS_ROUTE_SHIFT & 15;
}

static inline bool tw__route_flag(uint32_t word, uint32_t flag) {
    return (word >> BOIDS_ROUTE_FLAGS_SHIFT & flag) != 0;
}

/* A flock's routes that have points, by 1 + their slot. The others are null. */
typedef struct tw__route_list {
    const tw__route* routes[TW_MAX_FLOCK_ROUTES + 1];
} tw__route_list;

tw__route_list tw__routes_of(const tw_world* world, const tw__flock* flock);

/* Whether a member's route word names a point that exists. */
static inline bool tw__is_on_route(const tw__route_list* list, uint32_t word) {
    const tw__route* route = list->routes[tw__route_number(word)];
    return route && (word & 0xFFFF) < route->points.count;
}

/* Gives each member from `first` on the route that its id and the shares call for, unless it was assigned one. A member
 * that keeps its route keeps its progress. */
void tw__distribute_routes(const tw_world* world, tw__flock* flock, uint32_t first);

/* Puts a route in its flock's slot. */
void tw__route_attach(tw__flock* flock, uint32_t slot, tw_id route);

#endif
