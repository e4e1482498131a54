#include "space/query/blockers.h"

#include "space/ground/terrain.h"
#include "space/query/passage.h"
#include "space/query/water.h"
#include "space/state.h"

#define FAR 1e9

/* Of more cells than this, only the tiles are looked at to tell whether any may be in the way. */
enum { MOST_CELLS_CHECKED = 4096 };

/* The rules that can bar a cell. Finding them for a whole rectangle first leaves most of them out. */
enum { WALLS = 1, WATER = 2, EDGES = 4, CEILINGS = 8, SLOPES = 16 };

typedef struct search {
    const tw_world* world;
    const tw__body* body;
    double least[3]; /* of the box that the body's own shape stays in */
    double most[3];
    tw__cell_rect cells;
    uint32_t rules;
    tw__blocker_fn* visit;
    void* user;
} search;

static search begin_search(const tw_world* world, const tw__body* body, const double least[3], const double most[3]) {
    const double radius = tw__body_radius(body);
    const bool walks = body->medium == TW_MEDIUM_LAND;
    const double top = (double)tw__maxf(body->height, body->step_height);
    search job = {
        .world = world,
        .body = body,
        .least = {least[0] - radius, least[1] + (walks ? (double)body->step_height : -radius), least[2] - radius},
        .most = {most[0] + radius, most[1] + (walks ? top : radius), most[2] + radius},
    };
    job.cells = tw__cells_over(world, (double[]){job.least[0], job.least[2]}, (double[]){job.most[0], job.most[2]});
    /* One ring of cells off the ground is enough to keep a body on it. */
    job.cells = tw__common_cells(job.cells, (tw__cell_rect){-1, -1, world->columns + 1, world->rows + 1});
    return job;
}

static bool is_over_edge(const search* job) {
    return !tw__cell_exists(job->world, job->cells.x0, job->cells.z0) ||
           !tw__cell_exists(job->world, job->cells.x1 - 1, job->cells.z1 - 1);
}

static bool is_ceiling(const tw__space* space, const tw__body* body, uint32_t layer) {
    const float rise = space->elevations[layer] - space->elevations[body->layer];
    return (space->solid_layers >> layer & 1) && rise > body->step_height && rise < body->height;
}

static uint32_t rules_on_land(const search* job) {
    const tw_world* world = job->world;
    const tw__body* body = job->body;
    uint32_t rules = body->layer > 0 || is_over_edge(job) ? EDGES : 0;
    for (uint32_t layers = world->space->layers; layers != 0; layers &= layers - 1) {
        const uint32_t layer = tw__lowest_bit(layers);
        rules |= tw__rect_may_have_walls(world, layer, job->cells) ? WALLS : 0;
        rules |= is_ceiling(world->space, body, layer) && world->space->paint[layer].root ? CEILINGS : 0;
    }
    rules |= body->wading_depth < TW__NO_LIMIT && tw__may_have_water(world, body->layer, job->cells) ? WATER : 0;
    return rules |
           (body->steepest < TW__NO_LIMIT && tw__may_be_steeper(world, job->cells, body->steepest) ? SLOPES : 0);
}

/* Whether the box lies under the surface of a pond that covers all its cells, with no floor in between. */
static bool is_inside_pond(const search* job, uint32_t layer, tw__height_range terrain) {
    const tw__space* space = job->world->space;
    const double bed = (double)(terrain.lowest + space->elevations[layer]);
    const double highest_bed = (double)(terrain.highest + space->elevations[layer]);
    if (tw__cell_count(job->cells) > MOST_CELLS_CHECKED ||
        (layer > 0 && (!(space->solid_layers >> layer & 1) || job->least[1] < highest_bed)) ||
        tw__surfaces_between(job->world, bed, job->most[1], terrain) >> layer > 1) {
        return false;
    }
    const uint8_t code = tw__common_code(job->world, layer, job->cells);
    const tw_material_def* water = tw__material_of(job->world, code);
    return tw__code_is_in(&space->water_codes, code) && !water->flammable &&
           job->most[1] < bed + (double)tw__depth_of_paint(water);
}

static uint32_t rules_for_ball(const search* job) {
    const tw_world* world = job->world;
    const tw__space* space = world->space;
    const tw__height_range terrain =
        tw__terrain_range_in(world, (double[]){job->least[0], job->least[2]}, (double[]){job->most[0], job->most[2]});
    const bool swims = job->body->medium == TW_MEDIUM_WATER;
    const bool is_below_level = job->most[1] < (double)tw__water_level(world);
    uint32_t rules = 0;
    for (uint32_t layers = space->layers; layers != 0; layers &= layers - 1) {
        const uint32_t layer = tw__lowest_bit(layers);
        const double above = job->least[1] - (double)(terrain.highest + space->elevations[layer]);
        rules |= above < (double)space->tallest_wall && tw__rect_may_have_walls(world, layer, job->cells) ? WALLS : 0;
        if (swims ? !is_below_level : above < (double)space->deepest_paint) {
            rules |=
                tw__may_have_painted_water(world, layer, job->cells) && !(swims && is_inside_pond(job, layer, terrain))
                    ? WATER
                    : 0;
        }
    }
    return job->body->wading_depth < TW__NO_LIMIT ? rules : rules & WALLS;
}

/* Offers the part of a cell's column between two heights. */
static bool offer_cell(const search* job, int32_t x, int32_t z, double bottom, double top, tw__blocker cell) {
    double least[2];
    double most[2];
    tw__bounds_of_cells(job->world, (tw__cell_rect){x, z, x + 1, z + 1}, least, most);
    memcpy(cell.least, (double[]){least[0], bottom, least[1]}, sizeof cell.least);
    memcpy(cell.most, (double[]){most[0], top, most[1]}, sizeof cell.most);
    return bottom <= job->most[1] && top >= job->least[1] && (!job->visit || job->visit(job->user, &cell));
}

static tw__blocker made_of(const tw_world* world, uint32_t kind, uint32_t layer, uint8_t code) {
    return (tw__blocker){.kind = kind, .layer = layer, .object = tw__material_id(world, code)};
}

static uint32_t ceiling_over(const search* job, int32_t x, int32_t z) {
    for (uint32_t layer = job->body->layer + 1; job->world->space->solid_layers >> layer != 0; layer++) {
        if (is_ceiling(job->world->space, job->body, layer) && tw__has_floor(job->world, layer, x, z) &&
            (tw__material_of(job->world, tw__material_code(job->world, layer, x, z))->mask & job->body->mask)) {
            return layer;
        }
    }
    return 0;
}

/* On land a cell is barred from bottom to top, or not at all. */
static bool search_cell_on_land(const search* job, int32_t x, int32_t z) {
    const tw_world* world = job->world;
    const tw__body* body = job->body;
    const tw__slice slice = {body->layer, body->step_height, body->height, body->mask, 0};
    uint32_t layer = body->layer;
    const uint8_t wall = job->rules & WALLS ? tw__wall_in_slice(world, &slice, x, z, &layer) : 0;
    const uint32_t ceiling = job->rules & CEILINGS ? ceiling_over(job, x, z) : 0;
    if (wall != 0) {
        return offer_cell(job, x, z, -FAR, FAR, made_of(world, TW_HIT_WALL, layer, wall));
    }
    if (ceiling != 0) {
        const uint8_t code = tw__material_code(world, ceiling, x, z);
        return offer_cell(job, x, z, -FAR, FAR, made_of(world, TW_HIT_FLOOR, ceiling, code));
    }
    uint32_t kind = TW_HIT_NONE;
    if ((job->rules & EDGES) && !tw__has_floor(world, layer, x, z)) {
        kind = TW_HIT_EDGE;
    } else if ((job->rules & WATER) && tw__cell_water_depth(world, layer, x, z) > body->wading_depth) {
        kind = TW_HIT_WATER;
    } else if ((job->rules & SLOPES) && tw__cell_is_steeper(world, x, z, body->steepest)) {
        kind = TW_HIT_TERRAIN;
    }
    return kind != TW_HIT_NONE && offer_cell(job, x, z, -FAR, FAR, made_of(world, kind, layer, 0));
}

static bool search_cell_for_ball(const search* job, int32_t x, int32_t z) {
    const tw_world* world = job->world;
    const double middle[3] = {tw__cell_center(world, 0, x), (job->least[1] + job->most[1]) / 2,
                              tw__cell_center(world, 1, z)};
    const bool swims = job->body->medium == TW_MEDIUM_WATER;
    for (uint32_t layers = world->space->layers; layers != 0; layers &= layers - 1) {
        const uint32_t layer = tw__lowest_bit(layers);
        const uint8_t code = tw__material_code(world, layer, x, z);
        const bool is_wall = (job->rules & WALLS) && tw__wall_at(world, layer, x, z, job->body->mask);
        if (is_wall || (!swims && (job->rules & WATER) && tw__code_is_in(&world->space->water_codes, code))) {
            const tw_material_def* material = tw__material_of(world, code);
            const double base = (double)tw__surface_at(world, layer, middle[0], middle[2]);
            const double top = base + (double)(is_wall ? material->height : tw__depth_of_paint(material));
            const tw__blocker cell = made_of(world, is_wall ? TW_HIT_WALL : TW_HIT_WATER, layer, is_wall ? code : 0);
            if (offer_cell(job, x, z, layer == 0 ? -FAR : base, top, cell)) {
                return true;
            }
        }
    }
    return swims && (job->rules & WATER) &&
           offer_cell(job, x, z, tw__max((double)tw__water_surface(world, middle), -FAR), FAR,
                      made_of(world, TW_HIT_WATER, 0, 0));
}

static tw__cell_rect bounds_of_walls(const search* job) {
    const tw__space* space = job->world->space;
    tw__cell_rect bounds = TW__NO_CELLS;
    for (uint32_t layers = space->layers; layers != 0; layers &= layers - 1) {
        bounds = tw__cells_around(
            bounds, tw__bounds_of_codes(job->world, tw__lowest_bit(layers), job->cells, &space->wall_codes));
    }
    return bounds;
}

static tw__cell_rect bounds_of_water(const search* job) {
    const tw__space* space = job->world->space;
    const uint32_t layer = job->body->layer;
    const float level = tw__water_level(job->world) - space->elevations[layer];
    return tw__cells_holding(tw__bounds_of_codes(job->world, layer, job->cells, &space->water_codes),
                             tw__bounds_below(job->world, job->cells, level - job->body->wading_depth));
}

/* The parts of the search's cells that walls may bar, and that its other rules may. */
static void bound_rules(const search* job, tw__cell_rect parts[2]) {
    const uint32_t others = job->rules & ~(uint32_t)WALLS;
    const bool is_shore = others == WATER && job->body->medium == TW_MEDIUM_LAND;
    const bool is_all = others != 0 && !is_shore;
    parts[0] = (job->rules & WALLS) && !is_all ? bounds_of_walls(job) : TW__NO_CELLS;
    parts[1] = is_shore ? bounds_of_water(job) : is_all ? job->cells : TW__NO_CELLS;
}

static uint32_t rules_of(const search* job) {
    const bool walks = job->body->medium == TW_MEDIUM_LAND;
    return !tw__has_cells(job->cells) ? 0 : walks ? rules_on_land(job) : rules_for_ball(job);
}

void tw__bounds_of_blockers(const tw_world* world, const tw__body* body, const double least[3], const double most[3],
                            tw__cell_rect out_parts[2]) {
    search job = begin_search(world, body, least, most);
    job.rules = rules_of(&job);
    bound_rules(&job, out_parts);
}

static bool search_cells(search job, bool is_by_tiles) {
    const bool walks = job.body->medium == TW_MEDIUM_LAND;
    job.rules = rules_of(&job);
    if (job.rules == 0 || (!job.visit && (is_by_tiles || tw__cell_count(job.cells) > MOST_CELLS_CHECKED))) {
        return job.rules != 0;
    }
    tw__cell_rect parts[2];
    bound_rules(&job, parts);
    job.cells = tw__cells_holding(parts[0], parts[1]);
    for (int32_t z = job.cells.z0; z < job.cells.z1; z++) {
        for (int32_t x = job.cells.x0; x < job.cells.x1; x++) {
            if (walks ? search_cell_on_land(&job, x, z) : search_cell_for_ball(&job, x, z)) {
                return true;
            }
        }
    }
    return false;
}

static bool offer_solid(void* user, const tw__solid* solid) {
    const search* job = user;
    const double extent = (double)solid->extent[1];
    const tw__blocker blocker = {.solid = solid, .object = solid->owner, .kind = solid->kind};
    /* The margin lets a body step onto what is exactly as high as its step, whatever the rounding. */
    return solid->owner != job->body->ignored && solid->center[1] + extent > job->least[1] + 1e-4 &&
           solid->center[1] - extent < job->most[1] - 1e-4 && (!job->visit || job->visit(job->user, &blocker));
}

bool tw__blockers_search(const tw_world* world, const tw__body* body, const double least[3], const double most[3],
                         uint32_t kinds, tw__blocker_fn* visit, void* user) {
    search job = begin_search(world, body, least, most);
    job.visit = visit;
    job.user = user;
    return ((kinds & TW__MEETS_CELLS) && tw__has_ground(world) && search_cells(job, kinds & TW__BY_TILES)) ||
           ((kinds & TW__MEETS_SOLIDS) &&
            tw__solids_search(world, (double[]){job.least[0], job.least[2]}, (double[]){job.most[0], job.most[2]},
                              body->mask, offer_solid, &job));
}

/* The distance is convex along the axis, so its least is where the normal turns level. Halving finds that, though for
 * most solids the first guess is right. */
static double axis_distance(const tw__solid* solid, const tw__body* body, const double feet[3], tw__vec3* out_normal) {
    double low = feet[1] + (double)body->step_height;
    double high = tw__max(feet[1] + (double)body->height, low);
    double point[3] = {feet[0], tw__clamp(solid->center[1], low, high), feet[2]};
    for (int round = 0;; round++) {
        const double distance = tw__solid_distance(solid, point, out_normal);
        *(out_normal->y > 0 ? &high : &low) = point[1];
        if (distance <= 0 || (double)fabsf(out_normal->y) * (high - low) < 1e-7) {
            return distance;
        }
        point[1] = round > 0 ? (low + high) / 2 : out_normal->y > 0 ? low : high;
    }
}

/* A walker is flat at both ends. So a solid that lies wholly over or under it counts as its radius away, and more. */
static double walker_distance(const tw__solid* solid, const tw__body* body, const double feet[3],
                              tw__vec3* out_normal) {
    const double offset = solid->center[1] - feet[1];
    const double under = (double)body->step_height - (offset + (double)solid->extent[1]);
    const double over = offset - (double)solid->extent[1] - (double)tw__maxf(body->height, body->step_height);
    const double past_end = tw__body_radius(body) + tw__max(under, over);
    const double distance = axis_distance(solid, body, feet, out_normal);
    if (past_end > distance) {
        *out_normal = (tw__vec3){0, under > over ? 1.0F : -1, 0};
    }
    return tw__max(past_end, distance);
}

double tw__blocker_distance(const tw__blocker* blocker, const tw__body* body, const double position[3],
                            tw__vec3* out_normal) {
    if (blocker->solid) {
        return body->medium == TW_MEDIUM_LAND ? walker_distance(blocker->solid, body, position, out_normal)
                                              : tw__solid_distance(blocker->solid, position, out_normal);
    }
    double away[3];
    for (int axis = 0; axis < 3; axis++) {
        away[axis] = position[axis] - tw__clamp(position[axis], blocker->least[axis], blocker->most[axis]);
    }
    const double distance = sqrt(away[0] * away[0] + away[1] * away[1] + away[2] * away[2]);
    const double scale = distance > 0 ? 1 / distance : 0;
    *out_normal = (tw__vec3){(float)(away[0] * scale), (float)(away[1] * scale), (float)(away[2] * scale)};
    return distance;
}
