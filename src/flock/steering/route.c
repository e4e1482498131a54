#include "flock/steering/route.h"

#include "base/params/output.h"
#include "flock/members/members.h"

#define ROW(key, kind, text) TW__ROW(#key, kind, tw_route_def, key, text)

static const tw__row rows[] = {
    {TW__NAME_ROW(tw_route_def)},
    {ROW(flock, ID, "The flock that follows it."), .refers = "flock", .flags = TW_PARAM_IS_FIXED},
    {ROW(mode, CHOICE, "What members do at its last point."), .choices = "loop, once, back_and_forth"},
    {ROW(radius, FLOAT, "A point is reached within this, or by passing abreast of it."), .unit = "m", .maximum = 1e4,
     .initial = {2}},
    {ROW(share, FLOAT, "Its part of the members, against the flock's other routes."), .maximum = 1000, .initial = {1}},
};

tw__route_list tw__routes_of(const tw_world* world, const tw__flock* flock) {
    tw__route_list list = {{NULL}};
    for (uint32_t slot = 0; slot < flock->route_slots; slot++) {
        const tw__route* route = tw__pool_get(&world->flocks->routes, flock->routes[slot]);
        list.routes[1 + slot] = route && route->points.count > 0 ? route : NULL;
    }
    return list;
}

void tw__distribute_routes(const tw_world* world, tw__flock* flock, uint32_t first) {
    const tw__route_list list = tw__routes_of(world, flock);
    double ends[TW_MAX_FLOCK_ROUTES + 1] = {0};
    for (uint32_t number = 1; number <= flock->route_slots; number++) {
        ends[number] = ends[number - 1] + (list.routes[number] ? (double)list.routes[number]->def.share : 0);
    }
    const double total = ends[flock->route_slots];
    for (uint32_t i = first; i < flock->count; i++) {
        const uint32_t word = flock->members.route[i];
        const double draw = (flock->members.id[i] * BOIDS_TRAIT_ROUTE) / 4294967296.0 * total;
        uint32_t number = 0;
        while (total > 0 && ends[number] <= draw) {
            number++;
        }
        const bool stays = tw__route_flag(word, TW_MEMBER_ASSIGNED) || tw__route_number(word) == number;
        flock->members.route[i] = stays && tw__is_on_route(&list, word) ? word : number << BOIDS_ROUTE_SHIFT;
    }
}

void tw__route_attach(tw__flock* flock, uint32_t slot, tw_id route) {
    flock->routes[slot] = route;
    flock->route_slots = TW_MAX_FLOCK_ROUTES;
    while (flock->route_slots > 0 && flock->routes[flock->route_slots - 1] == 0) {
        flock->route_slots--;
    }
}

static tw__flock* flock_of(const tw_world* world, const tw__route* route) {
    return tw__pool_get(&world->flocks->flocks, route->def.flock);
}

static tw_result check(const tw_world* world, const void* def) {
    if (((const tw_route_def*)def)->flock == 0) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "route flock is none; a route must name the flock that follows it");
    }
    return TW_OK;
}

static tw_result create(tw_world* world, tw_id id, void* item) {
    tw__route* route = item;
    tw__flock* flock = flock_of(world, route);
    while (route->slot < TW_MAX_FLOCK_ROUTES && flock->routes[route->slot] != 0) {
        route->slot++;
    }
    if (route->slot == TW_MAX_FLOCK_ROUTES) {
        return tw__fail(world, TW_ERROR_LIMIT, "the flock '%s' may have at most %d routes", flock->def.name,
                        TW_MAX_FLOCK_ROUTES);
    }
    tw__pool_touch(&world->flocks->flocks, tw__id_index(route->def.flock));
    tw__route_attach(flock, route->slot, id);
    return TW_OK;
}

static tw_result change(tw_world* world, void* item, const void* def) {
    (void)def;
    return tw__members_own(world, flock_of(world, item));
}

static void changed(tw_world* world, void* item) {
    tw__distribute_routes(world, flock_of(world, item), 0);
}

static tw_result detach(tw_world* world, tw_id id, void* item) {
    (void)id;
    const tw__route* route = item;
    TW__TRY(tw__members_own(world, flock_of(world, route)));
    tw__route_attach(flock_of(world, route), route->slot, 0);
    changed(world, item);
    return TW_OK;
}

static void release(tw_world* world, void* item) {
    TW__ARRAY_FREE(tw__memory_of(world), &((tw__route*)item)->points);
}

static tw__pool* pool_of(const tw_world* world) {
    return &world->flocks->routes;
}

const tw__table tw__route_table = {
    TW__TABLE("route", tw_route_def, rows, "Waypoints that members of a flock follow."),
    .check = check,
    .pool = pool_of,
    .limit = TW_MAX_FLOCKS * TW_MAX_FLOCK_ROUTES,
    .create = create,
    .change = change,
    .changed = changed,
    .remove = detach,
    .release = release,
};

tw_result tw_route_def_init(tw_route_def* def, uint32_t size) {
    return tw__def_init(&tw__route_table, def, size);
}

tw_result tw_route_create(tw_world* world, const tw_route_def* def, tw_id* out_id) {
    return tw__object_create(world, &tw__route_table, def, out_id);
}

tw_result tw_route_get_def(const tw_world* world, tw_id route, tw_route_def* def, uint32_t size) {
    return tw__object_get_def(world, &tw__route_table, route, def, size);
}

tw_result tw_route_set_def(tw_world* world, tw_id route, const tw_route_def* def) {
    return tw__object_set_def(world, &tw__route_table, route, def, NULL);
}

tw_result tw_route_destroy(tw_world* world, tw_id route) {
    return tw__object_destroy(world, &tw__route_table, route);
}

static void restart_members(tw__flock* flock, uint32_t number) {
    const uint32_t kept = 15U << BOIDS_ROUTE_SHIFT | (uint32_t)TW_MEMBER_ASSIGNED << BOIDS_ROUTE_FLAGS_SHIFT;
    for (uint32_t i = 0; i < flock->count; i++) {
        flock->members.route[i] &= tw__route_number(flock->members.route[i]) == number ? kept : UINT32_MAX;
    }
}

static tw_result check_points(const tw_world* world, const tw__value* arguments) {
    if (arguments[1].count > TW_MAX_ROUTE_POINTS) {
        return tw__fail(world, TW_ERROR_LIMIT, "the route would have %u points; it may have at most %d",
                        arguments[1].count, TW_MAX_ROUTE_POINTS);
    }
    return TW_OK;
}

static tw_result set_points(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    tw__route* route = arguments[0].item;
    const tw__value* points = &arguments[1];
    TW__TRY(points->count != route->points.count ? tw__members_own(world, flock_of(world, route)) : TW_OK);
    if (!TW__RESERVE(tw__memory_of(world), &route->points, points->count)) {
        return tw__out_of_memory(world);
    }
    for (uint32_t i = 0; i < points->count; i++) {
        tw__element(points, i, &route->points.items[i], sizeof(tw__waypoint));
    }
    if (points->count != route->points.count) {
        route->points.count = points->count;
        restart_members(flock_of(world, route), 1 + route->slot);
        changed(world, route);
    }
    return TW_OK;
}

const tw__call_type tw__route_set_points_call = {
    .name = "tw_route_set_points",
    .run = set_points,
    .check = check_points,
    .parameters = {TW__ID("route", &tw__route_table), TW__DOUBLES("points", 3, TW__REACH)},
};

tw_result tw_route_set_points(tw_world* world, tw_id route, const double* points, uint32_t count) {
    const tw__value arguments[] = {{.integer = route}, {.data = points, .count = count}};
    return tw__call(world, &tw__route_set_points_call, arguments, NULL);
}

static tw_result assign(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    const tw__route* route = arguments[0].item;
    tw__flock* flock = flock_of(world, route);
    if (route->points.count == 0) {
        return tw__fail(world, TW_ERROR_STATE, "the route '%s' has no points; set them before assigning members",
                        route->def.name);
    }
    tw__member_list found = {0};
    const tw_result result = tw__find_members(world, flock, &arguments[1], &found);
    TW__TRY(result);
    const uint32_t word = (1 + route->slot) << BOIDS_ROUTE_SHIFT | TW_MEMBER_ASSIGNED << BOIDS_ROUTE_FLAGS_SHIFT;
    for (uint32_t i = 0; i < found.count; i++) {
        flock->members.route[found.items[i]] = word;
    }
    TW__ARRAY_FREE(tw__memory_of(world), &found);
    return result;
}

const tw__call_type tw__route_assign_call = {
    .name = "tw_route_assign",
    .run = assign,
    .parameters = {TW__ID("route", &tw__route_table), TW__BYTES("members", sizeof(tw_id))},
};

tw_result tw_route_assign(tw_world* world, tw_id route, const tw_id* members, uint32_t count) {
    const tw__value arguments[] = {{.integer = route}, {.data = members, .count = count}};
    return tw__call(world, &tw__route_assign_call, arguments, NULL);
}

tw_result tw_route_read_points(const tw_world* world, tw_id route, uint32_t first, uint32_t capacity, double* points,
                               uint32_t* out_count) {
    const tw__route* found = tw__object_require(world, &tw__route_table, &route);
    if (!found) {
        return world ? TW_ERROR_NOT_FOUND : TW_ERROR_ARGUMENT;
    }
    return tw__give_items(world, found->points.items, found->points.count, sizeof(tw__waypoint), first, capacity,
                          points, sizeof(tw__waypoint), out_count);
}

tw_result tw_flock_list_routes(const tw_world* world, tw_id flock, uint32_t first, uint32_t capacity, tw_id* ids,
                               uint32_t* out_count) {
    const tw__flock* found = NULL;
    TW__TRY(tw__require_flock(world, flock, &found));
    return tw__give_items(world, found->routes, found->route_slots, sizeof *ids, first, capacity, ids, sizeof *ids,
                          out_count);
}
