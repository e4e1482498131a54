/* Debug lines of flocks, routes, sight and obstacles. */
#include "space/ground/terrain.h"
#include "space/objects/solid.h"
#include "view/debug/debug.h"

#include <tinderwild/flock.h>
#include <tinderwild/params.h>
#include <tinderwild/perception.h>

enum { PAGE = 64, SHOWN_NEIGHBORS = 8, SIGHT_PAGE = 128, MOST_SIGHT_LINES = 16384 };

typedef void flock_fn(tw__pen* pen, tw_id flock, const tw_flock_def* def, const tw_flock_info* info);

static void draw_cross(tw__pen* pen, tw__vec3 center, float size) {
    tw__draw_line(pen, (tw__vec3){center.x - size, center.y, center.z},
                  (tw__vec3){center.x + size, center.y, center.z});
    tw__draw_line(pen, (tw__vec3){center.x, center.y - size, center.z},
                  (tw__vec3){center.x, center.y + size, center.z});
    tw__draw_line(pen, (tw__vec3){center.x, center.y, center.z - size},
                  (tw__vec3){center.x, center.y, center.z + size});
}

static void draw_sphere(tw__pen* pen, tw__vec3 center, float radius) {
    const tw__vec3 axes[3] = {{radius, 0, 0}, {0, radius, 0}, {0, 0, radius}};
    for (int axis = 0; axis < 3; axis++) {
        tw__draw_ring(pen, center, axes[axis], axes[(axis + 1) % 3]);
    }
}

static void draw_upright_box(tw__pen* pen, const double corners[6]) {
    const tw__vec3 least = tw__pen_point(pen, corners);
    const tw__vec3 half = tw__scale3(tw__offset3(corners + 3, corners), 0.5F);
    tw__draw_box(pen, tw__add3(least, half), (tw__vec3[]){{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}});
}

/* Goes through the flocks that have any member within the radius. */
static void draw_each_flock(tw__pen* pen, flock_fn* draw) {
    tw_id ids[PAGE];
    uint32_t count = PAGE;
    for (uint32_t first = 0; count == PAGE; first += PAGE) {
        tw_object_list(pen->world, "flock", first, PAGE, ids, &count);
        for (uint32_t index = 0; index < count; index++) {
            tw_flock_def def;
            tw_flock_info info;
            tw_flock_get_def(pen->world, ids[index], &def, sizeof def);
            tw_flock_get_info(pen->world, ids[index], &info, sizeof info);
            const double* origin = pen->def.origin;
            const double nearest[3] = {tw__clamp(origin[0], info.box[0], info.box[3]), 0,
                                       tw__clamp(origin[2], info.box[2], info.box[5])};
            if (tw__pen_reaches(pen, tw__pen_point(pen, nearest), 0)) {
                draw(pen, ids[index], &def, &info);
            }
        }
    }
}

static void draw_bounds_of(tw__pen* pen, tw_id flock, const tw_flock_def* def, const tw_flock_info* info) {
    (void)flock;
    pen->color = (tw__rgba){90, 255, 140, 255};
    draw_upright_box(pen, info->box);
    if (def->bounds[3] - def->bounds[0] < TW__REACH || def->bounds[5] - def->bounds[2] < TW__REACH) {
        pen->color = (tw__rgba){255, 220, 70, 255};
        draw_upright_box(pen, def->bounds);
    }
}

void tw__draw_flock_bounds(tw__pen* pen) {
    draw_each_flock(pen, draw_bounds_of);
}

/* A herd's points have no height of their own. */
static tw__vec3 place_for(const tw__pen* pen, const tw_flock_def* flock, const double point[3]) {
    const double y =
        flock->kind == TW_FLOCK_HERD ? (double)tw__height_at(pen->world, point[0], point[2]) + 1 : point[1];
    return tw__pen_point(pen, (double[]){point[0], y, point[2]});
}

static void draw_route(tw__pen* pen, const tw_flock_def* flock, tw_id route) {
    tw_route_def def;
    tw_route_get_def(pen->world, route, &def, sizeof def);
    double points[PAGE][3];
    tw__vec3 start = {0, 0, 0};
    tw__vec3 last = start;
    uint32_t total = 0;
    for (uint32_t count = PAGE; count == PAGE;) {
        tw_route_read_points(pen->world, route, total, PAGE, points[0], &count);
        for (uint32_t index = 0; index < count; index++, total++) {
            const tw__vec3 point = place_for(pen, flock, points[index]);
            if (total == 0) {
                start = point;
            } else {
                tw__draw_line(pen, last, point);
            }
            draw_cross(pen, point, def.radius / 2);
            last = point;
        }
    }
    if (def.mode == TW_ROUTE_LOOP && total > 2) {
        tw__draw_line(pen, last, start);
    }
}

static void draw_routes_of(tw__pen* pen, tw_id flock, const tw_flock_def* def, const tw_flock_info* info) {
    (void)info;
    pen->color = (tw__rgba){255, 255, 255, 255};
    draw_cross(pen, place_for(pen, def, def->home), 1);
    tw_id routes[TW_MAX_FLOCK_ROUTES];
    uint32_t count = 0;
    tw_flock_list_routes(pen->world, flock, 0, TW_MAX_FLOCK_ROUTES, routes, &count);
    pen->color = (tw__rgba){230, 120, 255, 255};
    for (uint32_t index = 0; index < count; index++) {
        if (routes[index] != 0) {
            draw_route(pen, def, routes[index]);
        }
    }
}

void tw__draw_routes(tw__pen* pen) {
    draw_each_flock(pen, draw_routes_of);
}

/* Members change their order in every step, so those with the lowest ids are shown. */
static void draw_neighbors_of(tw__pen* pen, tw_id flock, const tw_flock_def* def, const tw_flock_info* info) {
    tw_flock_member shown[SHOWN_NEIGHBORS] = {{0}};
    tw_flock_member members[PAGE];
    uint32_t count = PAGE;
    for (uint32_t first = 0; count == PAGE && !info->is_external; first += PAGE) {
        count = 0;
        tw_flock_read_members(pen->world, flock, pen->def.origin, first, PAGE, members, sizeof members[0], &count);
        for (uint32_t index = 0; index < count; index++) {
            tw_flock_member* rival = &shown[members[index].id % SHOWN_NEIGHBORS];
            *rival = rival->id == 0 || members[index].id < rival->id ? members[index] : *rival;
        }
    }
    pen->color = (tw__rgba){90, 220, 255, 255};
    for (uint32_t index = 0; index < SHOWN_NEIGHBORS; index++) {
        const float* position = shown[index].position;
        if (shown[index].id != 0) {
            draw_sphere(pen, (tw__vec3){position[0], position[1], position[2]}, def->neighbor_radius);
        }
    }
}

void tw__draw_neighbors(tw__pen* pen) {
    draw_each_flock(pen, draw_neighbors_of);
}

void tw__draw_sight(tw__pen* pen) {
    static const tw__rgba colors[] = {[TW_SIGHT_UNKNOWN] = {160, 160, 160, 255},
                                      [TW_SIGHT_HIDDEN] = {255, 70, 60, 255},
                                      [TW_SIGHT_VISIBLE] = {70, 255, 90, 255}};
    tw_sight_line lines[SIGHT_PAGE];
    uint32_t count = SIGHT_PAGE;
    for (uint32_t first = 0; count == SIGHT_PAGE && first < MOST_SIGHT_LINES; first += SIGHT_PAGE) {
        tw_sight_read_lines(pen->world, first, SIGHT_PAGE, lines, sizeof lines[0], &count);
        for (uint32_t index = 0; index < count; index++) {
            const tw__vec3 from = tw__pen_point(pen, lines[index].from);
            if (tw__pen_reaches(pen, from, 0)) {
                pen->color = colors[lines[index].sight % TW__COUNT(colors)];
                tw__draw_line(pen, from, tw__pen_point(pen, lines[index].to));
            }
        }
    }
}

static void draw_capsule(tw__pen* pen, tw__vec3 center, tw__vec3 half, float radius) {
    const tw__vec3 along = tw__normalize3(half, (tw__vec3){0, 1, 0});
    tw__vec3 side = tw__scale3(tw__normalize3(tw__cross3(along, (tw__vec3){0, 1, 0}), (tw__vec3){1, 0, 0}), radius);
    draw_sphere(pen, tw__add3(center, half), radius);
    draw_sphere(pen, tw__subtract3(center, half), radius);
    for (int quarter = 0; quarter < 4; quarter++) {
        tw__draw_line(pen, tw__add3(tw__add3(center, half), side), tw__add3(tw__subtract3(center, half), side));
        side = tw__cross3(along, side);
    }
}

static void draw_cylinder(tw__pen* pen, tw__vec3 center, tw__vec3 half, float radius) {
    const tw__vec3 across[2] = {{radius, 0, 0}, {0, 0, radius}};
    tw__draw_ring(pen, tw__add3(center, half), across[0], across[1]);
    tw__draw_ring(pen, tw__subtract3(center, half), across[0], across[1]);
    for (int i = 0; i < 4; i++) {
        const tw__vec3 side = tw__add3(center, tw__scale3(across[i % 2], i < 2 ? 1.0F : -1));
        tw__draw_line(pen, tw__add3(side, half), tw__subtract3(side, half));
    }
}

static bool draw_solid(void* user, const tw__solid* solid) {
    tw__pen* pen = user;
    const tw__vec3 center = tw__pen_point(pen, solid->center);
    const tw__vec3 half = solid->half;
    if (!tw__pen_reaches(pen, center, tw__solid_reach(solid))) {
        return false;
    }
    if (solid->shape == TW__SOLID_BOX) {
        const tw__vec3 axes[3] = {tw__scale3(solid->axes[0], half.x), tw__scale3(solid->axes[1], half.y),
                                  tw__scale3(solid->axes[2], half.z)};
        tw__draw_box(pen, center, axes);
    } else if (solid->shape == TW__SOLID_CYLINDER) {
        draw_cylinder(pen, center, half, solid->radius);
    } else if (tw__dot3(half, half) > 0) {
        draw_capsule(pen, center, half, solid->radius);
    } else {
        draw_sphere(pen, center, solid->radius);
    }
    return false;
}

void tw__draw_obstacles(tw__pen* pen) {
    const double* origin = pen->def.origin;
    const double radius = (double)pen->def.radius;
    pen->color = (tw__rgba){255, 170, 60, 255};
    tw__solids_search(pen->world, (double[]){origin[0] - radius, origin[2] - radius},
                      (double[]){origin[0] + radius, origin[2] + radius}, TW__ANY_TAGS, draw_solid, pen);
}
