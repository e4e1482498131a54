/* Where a splash comes from, what it sees, and reading what it has reached. */
#include "space/query/reach_trace.h"

#include "space/ground/paint.h"
#include "space/ground/terrain.h"
#include "space/objects/solid.h"
#include "space/query/passage.h"
#include "space/query/ray.h"

#define CLEARANCE 0.01 /* m that a source keeps from a barrier, since a ray passes out of what it starts on */

enum {
    WALL_REBOUND = 5,  /* cells that a source may come back out of a wall */
    SOLID_REBOUND = 3, /* and out of a solid */
    MOST_HOPS = 256    /* of a ray over gentle ground, or of a source on its way out */
};

/* ---- The source */

typedef struct struck_solid {
    const tw__splash* splash;
    const double* position;
    const tw__solid* solid;
    double distance;
    tw__vec3 normal;
} struck_solid;

static bool keep_deepest(void* user, const tw__solid* solid) {
    struck_solid* best = user;
    struck_solid found = {.splash = best->splash, .position = best->position, .solid = solid};
    found.distance = tw__solid_distance(solid, best->position, &found.normal);
    const bool wins_tie = best->solid && found.distance == best->distance && solid->owner < best->solid->owner;
    if (solid->owner != best->splash->ignored && (found.distance < best->distance || wins_tie)) {
        *best = found;
    }
    return false;
}

/* The solid that a position is deepest in, or touches. */
static struck_solid solid_at(const tw_world* world, const tw__splash* splash, const double position[3]) {
    struck_solid struck = {.splash = splash, .position = position, .distance = CLEARANCE};
    tw__solids_search(world, (double[]){position[0] - CLEARANCE, position[2] - CLEARANCE},
                      (double[]){position[0] + CLEARANCE, position[2] + CLEARANCE}, splash->mask, keep_deepest,
                      &struck);
    return struck;
}

static bool is_in_wall(const tw_world* world, const tw__splash* splash, const double position[3]) {
    const float height = (float)position[1] - tw__surface_at(world, splash->shape.layer, position[0], position[2]);
    const tw__slice slice = {splash->shape.layer, height, height, splash->mask, 0};
    return tw__wall_in_slice(world, &slice, tw__cell_of(world, 0, position[0]), tw__cell_of(world, 1, position[2]),
                             NULL) != 0;
}

/* m along a level direction until a position is out of the wall's cell or the solid that holds it, or 0 if none does.
 */
static double way_through(const tw_world* world, const tw__splash* splash, const double position[3],
                          const double direction[3]) {
    if (is_in_wall(world, splash, position)) {
        double length = TW__MISS;
        for (int axis = 0; axis < 2; axis++) {
            const double center = tw__cell_center(world, axis, tw__cell_of(world, axis, position[2 * axis]));
            if (direction[2 * axis] != 0) {
                const double edge = center + copysign(world->def.cell_size / 2, direction[2 * axis]);
                length = tw__min(length, (edge - position[2 * axis]) / direction[2 * axis]);
            }
        }
        return length + 2 * CLEARANCE;
    }
    const struck_solid struck = solid_at(world, splash, position);
    if (!struck.solid) {
        return 0;
    }
    const double entry = tw__solid_entry(struck.solid, position, (double[]){-direction[0], 0, -direction[2]});
    return tw__max(-entry, 0) + 2 * CLEARANCE;
}

static bool is_on_ground(const tw_world* world, const double position[3]) {
    return tw__cell_exists(world, tw__cell_of(world, 0, position[0]), tw__cell_of(world, 1, position[2]));
}

/* Takes the shortest level way into the open, among eight directions. Walls and solids that touch count as one, so a
 * burst in a door's frame does not end up in the door. False if every way is too long. */
static bool rebound(const tw_world* world, tw__splash* splash, double limit) {
    static const double cosines[8] = {1, 0.70710678, 0, -0.70710678, -1, -0.70710678, 0, 0.70710678};
    const double start[3] = {splash->source[0], splash->source[1], splash->source[2]};
    double least = limit + 2 * CLEARANCE;
    bool has_left = false;
    for (int i = 0; i < 8; i++) {
        const double direction[3] = {cosines[i], 0, cosines[(i + 6) % 8]};
        double length = 0;
        for (int hop = 0; hop < MOST_HOPS && length < least; hop++) {
            const double position[3] = {start[0] + direction[0] * length, start[1], start[2] + direction[2] * length};
            const double further = way_through(world, splash, position, direction);
            if (further == 0 && (is_on_ground(world, position) || !is_on_ground(world, start))) {
                memcpy(splash->source, position, sizeof position);
                least = length;
                has_left = true;
            }
            length += further == 0 ? least : further;
        }
    }
    return has_left;
}

/* Moves a source that lies on a solid straight off it, which may be upward, unless something else is there. */
static bool leave_face(const tw_world* world, tw__splash* splash, const struck_solid* struck) {
    const double length = 2 * CLEARANCE - struck->distance;
    const double position[3] = {splash->source[0] + (double)struck->normal.x * length,
                                splash->source[1] + (double)struck->normal.y * length,
                                splash->source[2] + (double)struck->normal.z * length};
    if (struck->distance <= -CLEARANCE || solid_at(world, splash, position).solid ||
        is_in_wall(world, splash, position)) {
        return false;
    }
    memcpy(splash->source, position, sizeof position);
    return true;
}

/* m. In a thick obstacle it is all but the middle third. A building may hold things that a burst inside must reach. */
static double longest_rebound(const tw_world* world, const tw__solid* solid) {
    const double usual = tw__max((solid ? SOLID_REBOUND : WALL_REBOUND) * world->def.cell_size, 1);
    if (!solid || solid->kind != TW_HIT_OBSTACLE) {
        return usual;
    }
    const float half = solid->shape == TW__SOLID_BOX ? tw__minf(solid->half.x, solid->half.z) : solid->radius;
    return tw__max(usual, (double)half * 2 / 3);
}

/* A source deep in a solid has no side, so that solid does not count. */
static void leave_barriers(const tw_world* world, tw__splash* splash) {
    const struck_solid struck = solid_at(world, splash, splash->source);
    const bool is_stuck =
        struck.solid ? !leave_face(world, splash, &struck) : is_in_wall(world, splash, splash->source);
    if (is_stuck && !rebound(world, splash, longest_rebound(world, struck.solid)) && struck.solid && !splash->ignored) {
        splash->ignored = struck.solid->owner;
    }
    /* Off the edges of its cell, where a wall may begin. */
    const double room = world->def.cell_size * (0.5 - CLEARANCE / 10);
    for (int axis = 0; axis < 2; axis++) {
        const double center = tw__cell_center(world, axis, tw__cell_of(world, axis, splash->source[2 * axis]));
        splash->source[2 * axis] = tw__clamp(splash->source[2 * axis], center - room, center + room);
    }
}

static bool stop_at_once(void* user, int32_t tile_x, int32_t tile_z, const uint32_t rows[TW__TILE]) {
    (void)user;
    (void)tile_x;
    (void)tile_z;
    (void)rows;
    return false;
}

tw__splash tw__splash_from(const tw_world* world, const tw_shape* shape, const double source[3], uint32_t mask,
                           tw_id ignored) {
    tw__splash splash = {*shape, {source[0], source[1], source[2]}, ignored, mask, .kind = TW__SPLASH_FLIES};
    if ((shape->kind == TW_SHAPE_CIRCLE || shape->kind == TW_SHAPE_RECT) &&
        tw__shape_visit(world, shape, stop_at_once, NULL)) {
        splash.shape.kind = TW_SHAPE_POINT;
        tw__shape_center(shape, splash.shape.point);
    }
    leave_barriers(world, &splash);
    return splash;
}

tw__splash tw__splash_on(const tw_world* world, const tw_shape* shape, tw__splash_kind kind, uint32_t mask) {
    double point[2] = {shape->point[0], shape->point[1]};
    if (shape->kind != TW_SHAPE_LINE) {
        tw__shape_center(shape, point);
    }
    const double height = (double)tw__surface_at(world, shape->layer, point[0], point[1]) + TW__SPLASH_HEIGHT;
    tw__splash splash = tw__splash_from(world, shape, (double[]){point[0], height, point[1]}, mask, 0);
    splash.kind = splash.shape.kind == TW_SHAPE_POINT ? TW__SPLASH_COVERS : kind;
    return splash;
}

/* ---- What it sees */

/* Whether a ray has only met a gentle swell of the ground, or of a floor that its end is above. */
static bool is_swell(const tw_world* world, const tw_ray_hit* hit, const double to[3]) {
    if ((hit->kind != TW_HIT_TERRAIN && hit->kind != TW_HIT_FLOOR) || hit->normal[1] <= 0) {
        return false;
    }
    const double surface = (double)tw__surface_at(world, hit->layer, to[0], to[2]);
    const tw__vec3 way = tw__offset3((double[]){to[0], surface, to[2]}, hit->position);
    const float limit = TW__SHADOWING_SLOPE * TW__SHADOWING_SLOPE;
    return to[1] > surface - CLEARANCE && hit->normal[1] * hit->normal[1] * (1 + limit) >= 1 &&
           way.y * way.y <= limit * (way.x * way.x + way.z * way.z) + (float)CLEARANCE;
}

/* Casts a ray that hops over each swell. Returns whether something else stops it. */
static bool cast(const tw_world* world, const double from[3], const double to[3], uint32_t mask, tw_id ignored,
                 tw_ray_hit* out_hit) {
    double start[3] = {from[0], from[1], from[2]};
    for (int hop = 0; hop < MOST_HOPS && tw__ray_cast(world, start, to, mask, ignored, out_hit); hop++) {
        if (!is_swell(world, out_hit, to)) {
            return true;
        }
        memcpy(start, out_hit->position, sizeof start);
        start[1] += TW__SPLASH_HEIGHT;
    }
    return false;
}

static bool has_hit_owner(const tw_ray_hit* hit, tw_id owner) {
    return (hit->kind == TW_HIT_OBSTACLE || hit->kind == TW_HIT_BURNABLE) && hit->object == owner;
}

bool tw__splash_sees(const tw_world* world, const double from[3], const double to[3], uint32_t mask, tw_id ignored,
                     tw_id target) {
    tw_ray_hit hit;
    return !cast(world, from, to, mask, ignored, &hit) || has_hit_owner(&hit, target);
}

bool tw__splash_sees_cell(const tw_world* world, const tw__splash* splash, int32_t x, int32_t z, tw_id target) {
    double to[3] = {tw__cell_center(world, 0, x), 0, tw__cell_center(world, 1, z)};
    to[1] = (double)tw__surface_at(world, splash->shape.layer, to[0], to[2]) + TW__SPLASH_HEIGHT;
    tw_ray_hit hit;
    if (!cast(world, splash->source, to, splash->mask, splash->ignored, &hit)) {
        return true;
    }
    const double half_cell = world->def.cell_size * 0.500001;
    const bool is_at_cell = fabs(hit.position[0] - to[0]) < half_cell && fabs(hit.position[2] - to[2]) < half_cell;
    return has_hit_owner(&hit, target) ||
           (is_at_cell && hit.kind == TW_HIT_WALL && tw__wall_at(world, splash->shape.layer, x, z, splash->mask));
}

/* ---- What it has reached */

static bool is_not_ignored(void* user, const tw__solid* solid) {
    return solid->owner != *(const tw_id*)user;
}

static bool may_have_walls(const tw_world* world, tw__cell_rect cells) {
    for (uint32_t layers = tw__layers(world); layers != 0; layers &= layers - 1) {
        if (tw__rect_may_have_walls(world, tw__lowest_bit(layers), cells)) {
            return true;
        }
    }
    return false;
}

bool tw__splash_may_meet(const tw_world* world, const tw__splash* splash, tw__cell_rect cells) {
    double least[2];
    double most[2];
    tw__bounds_of_cells(world, cells, least, most);
    return may_have_walls(world, cells) ||
           tw__solids_search(world, least, most, splash->mask, is_not_ignored, &(tw_id){splash->ignored});
}

typedef struct surroundings {
    const tw__splash* splash;
    double radius;
} surroundings;

static bool is_within_radius(void* user, const tw__solid* solid) {
    const surroundings* job = user;
    const double x = tw__max(fabs(solid->center[0] - job->splash->source[0]) - (double)solid->extent[0], 0);
    const double z = tw__max(fabs(solid->center[2] - job->splash->source[2]) - (double)solid->extent[2], 0);
    return solid->owner != job->splash->ignored && x * x + z * z <= job->radius * job->radius;
}

bool tw__splash_is_in_the_open(const tw_world* world, const tw__splash* splash, double radius) {
    const double least[2] = {splash->source[0] - radius, splash->source[2] - radius};
    const double most[2] = {splash->source[0] + radius, splash->source[2] + radius};
    const tw__cell_rect cells = tw__common_cells(tw__cells_over(world, least, most), tw__all_cells(world));
    return !may_have_walls(world, cells) &&
           !tw__solids_search(world, least, most, splash->mask, is_within_radius, &(surroundings){splash, radius}) &&
           !tw__may_be_steeper(world, cells, TW__SHADOWING_SLOPE);
}

typedef struct tile_adder {
    tw__memory* memory;
    tw__splash* splash;
} tile_adder;

static bool add_tile(void* user, int32_t tile_x, int32_t tile_z, const uint32_t rows[TW__TILE]) {
    const tile_adder* job = user;
    tw__reached_tile* tile = tw__active_add(job->memory, &job->splash->reached, (tw__tile_address){tile_x, tile_z, 0});
    if (tile) {
        memcpy(tile->rows, rows, sizeof tile->rows);
    }
    return tile != NULL;
}

bool tw__splash_add_tiles(const tw_world* world, tw__splash* splash, const tw_shape* shape) {
    return tw__shape_visit(world, shape, add_tile, &(tile_adder){tw__memory_of(world), splash});
}

bool tw__splash_trace(const tw_world* world, tw__splash* splash) {
    if (splash->kind == TW__SPLASH_COVERS) {
        return true;
    }
    return splash->kind == TW__SPLASH_FLIES ? tw__trace_shadows(world, splash) : tw__trace_flow(world, splash);
}

void tw__splash_free(const tw_world* world, tw__splash* splash) {
    tw__active_tiles_free(tw__memory_of(world), &splash->reached);
}

static bool is_unstopped(const tw__splash* splash) {
    return tw__active_count(&splash->reached) == 0;
}

bool tw__splash_reaches_cell(const tw_world* world, const tw__splash* splash, int32_t x, int32_t z, tw_id target) {
    const tw__tile_address address = {x >> TW__TILE_BITS, z >> TW__TILE_BITS, 0};
    const tw__reached_tile* tile = tw__active_find(&splash->reached, address);
    if (tile && tw__mask_has(tile->rows, tw__cell_in_tile(x, z))) {
        return true;
    }
    const bool may_hit_target = target != 0 && splash->kind == TW__SPLASH_FLIES;
    return (is_unstopped(splash) || may_hit_target) && tw__shape_has_cell(world, &splash->shape, x, z) &&
           (is_unstopped(splash) || tw__splash_sees_cell(world, splash, x, z, target));
}

bool tw__splash_mask(const tw_world* world, const tw__splash* splash, int32_t tile_x, int32_t tile_z,
                     uint32_t rows[TW__TILE]) {
    if (is_unstopped(splash)) {
        return tw__shape_mask(world, &splash->shape, tile_x, tile_z, rows);
    }
    const tw__reached_tile* tile = tw__active_find(&splash->reached, (tw__tile_address){tile_x, tile_z, 0});
    if (tile) {
        memcpy(rows, tile->rows, sizeof tile->rows);
    }
    return tile && !tw__mask_is_empty(rows);
}

bool tw__splash_visit(const tw_world* world, const tw__splash* splash, tw__mask_fn* visit, void* user) {
    if (is_unstopped(splash)) {
        return tw__shape_visit(world, &splash->shape, visit, user);
    }
    for (uint32_t i = 0; i < tw__active_count(&splash->reached); i++) {
        const tw__reached_tile* tile = tw__active_at(&splash->reached, i);
        if (!tw__mask_is_empty(tile->rows) && !visit(user, tile->address.x, tile->address.z, tile->rows)) {
            return false;
        }
    }
    return true;
}

bool tw__splash_fill(const tw_world* world, const tw__splash* splash, tw__square_fn* fill, tw__mask_fn* visit,
                     void* user) {
    return is_unstopped(splash) ? tw__shape_fill(world, &splash->shape, fill, visit, user)
                                : tw__splash_visit(world, splash, visit, user);
}
