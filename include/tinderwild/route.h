/* Routes: waypoints that the members of a flock follow, each at its own pace. A flock with several routes shares its
 * members out among them by their ids. */
#ifndef TINDERWILD_ROUTE_H
#define TINDERWILD_ROUTE_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Routes of one flock, and points of one route. */
enum { TW_MAX_FLOCK_ROUTES = 15, TW_MAX_ROUTE_POINTS = 65536 };

/* What members do at the last point. */
enum {
    TW_ROUTE_LOOP,          /* from the last point to the first again */
    TW_ROUTE_ONCE,          /* members stay around the last point */
    TW_ROUTE_BACK_AND_FORTH /* they turn around at each end */
};

/* Table "route". */
typedef struct tw_route_def {
    uint32_t struct_size;
    uint32_t mode;           /* TW_ROUTE_*, default TW_ROUTE_LOOP */
    char name[TW_NAME_SIZE]; /* unique, or empty */
    tw_id flock;             /* required, and fixed */
    float radius; /* m, 0 to 10,000, default 2: a point is reached within this, or by passing abreast of it */
    float share;  /* 0 to 1,000, default 1: its part of the members, against the flock's other routes */
} tw_route_def;

/* Fills a definition with its defaults. */
TW_API tw_result tw_route_def_init(tw_route_def* def, uint32_t size);

/* Creates a route, which has no members until it has points. `out_id` may be null. */
TW_API tw_result tw_route_create(tw_world* world, const tw_route_def* def, tw_id* out_id);
TW_API tw_result tw_route_get_def(const tw_world* world, tw_id route, tw_route_def* def, uint32_t size);
TW_API tw_result tw_route_set_def(tw_world* world, tw_id route, const tw_route_def* def);
TW_API tw_result tw_route_destroy(tw_world* world, tw_id route);

/* Replaces its points, each three doubles in meters; herds ignore y. If their number is the same, members keep their
 * progress, so points can be dragged. Otherwise they start again from the first. */
TW_API tw_result tw_route_set_points(tw_world* world, tw_id route, const double* points, uint32_t count);

/* Lists its points, each three doubles. */
TW_API tw_result tw_route_read_points(const tw_world* world, tw_id route, uint32_t first, uint32_t capacity,
                                      double* points, uint32_t* out_count);

/* Sends some members of its flock along it from the first point, whatever the shares. Ids that are gone are treated as
 * in tw_flock_remove_members. */
TW_API tw_result tw_route_assign(tw_world* world, tw_id route, const tw_id* members, uint32_t count);

/* Lists the route in each slot of a flock, up to the last that is in use. An empty slot gives 0. */
TW_API tw_result tw_flock_list_routes(const tw_world* world, tw_id flock, uint32_t first, uint32_t capacity, tw_id* ids,
                                      uint32_t* out_count);

#ifdef __cplusplus
}
#endif
#endif
