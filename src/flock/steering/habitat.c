#include "flock/steering/habitat.h"

#include "space/ground/paint.h"
#include "space/ground/terrain.h"
#include "space/query/water.h"

void tw__flock_notice_water(tw_world* world, tw__flock* flock) {
    if (flock->def.kind != TW_FLOCK_FISH || flock->needs_water) {
        return;
    }
    tw__water_state* painted = &world->flocks->painted_water;
    const bool has_level = tw__water_level(world) > TW__NO_WATER;
    if (!has_level && *painted == TW__WATER_UNKNOWN) {
        double found[3];
        *painted = tw__find_painted_water(world, flock->origin, found) ? TW__WATER_SOME : TW__WATER_NONE;
    }
    if (has_level || *painted == TW__WATER_SOME) {
        flock->needs_water = true;
        tw__pool_touch(&world->flocks->flocks, tw__flock_slot(world, flock));
    }
}

static tw__body body_of(const tw_world* world, const tw__flock* flock) {
    const tw_flock_def* def = &flock->def;
    tw__body body = {.medium = TW_MEDIUM_AIR, .mask = def->mask, .steepest = TW__NO_LIMIT};
    if (def->kind == TW_FLOCK_HERD) {
        body.medium = TW_MEDIUM_LAND;
        body.radius = BOIDS_HERD_RADIUS;
        body.layer = def->layer;
        body.height = def->height;
        body.step_height = def->step_height;
    } else if (def->kind == TW_FLOCK_FISH && flock->needs_water &&
               (tw__has_ground(world) || tw__water_level(world) > TW__NO_WATER)) {
        body.medium = TW_MEDIUM_WATER;
    } else if (def->kind != TW_FLOCK_BIRD) {
        body = tw__amphibious(body);
    }
    return body;
}

/* Whether a swimmer's water is anything but all that lies between the terrain and the water level. */
static bool has_banks(const tw_world* world, const tw__flock* flock, const tw__flock_box* box) {
    const float level = tw__water_level(world);
    if (!box || level - BOIDS_WATER_MARGIN <= tw__terrain_range(world).lowest) {
        return true;
    }
    double least[2];
    double most[2];
    tw__flock_rectangle(flock, box, 0, least, most);
    const double top = flock->origin[1] + (double)box->most[1];
    bool found = top > (double)level && tw__surfaces_between(world, (double)level, top, tw__terrain_range(world)) > 1;
    for (uint32_t layers = tw__layers(world); layers != 0 && !found; layers &= layers - 1) {
        found = tw__may_have_painted_water(world, tw__lowest_bit(layers), tw__cells_over(world, least, most));
    }
    return found;
}

/* An offset as a float that errs toward `side`, 1 or -1, so that rounding cannot put a member beyond a bound. */
static float rounded_toward(double offset, float side) {
    const float rounded = (float)offset;
    return ((double)rounded - offset) * (double)side < 0 ? rounded + side * fabsf(rounded) * 1.2e-7F : rounded;
}

static float height_about(const tw__flock* flock, float height) {
    return (float)((double)height - flock->origin[1]);
}

static void cut_bounds(const tw__habitat* habitat, double bounds[6]) {
    const tw_world* world = habitat->world;
    const bool walks = tw__flock_walks(habitat->flock);
    if (habitat->body.medium == TW_MEDIUM_WATER && !habitat->has_banks) {
        bounds[4] = tw__clamp((double)(tw__water_level(world) - BOIDS_WATER_MARGIN), bounds[1], bounds[4]);
    } else if (habitat->flock->def.kind == TW_FLOCK_BIRD) {
        bounds[1] = tw__clamp((double)(tw__water_level(world) + BOIDS_WATER_MARGIN), bounds[1], bounds[4]);
    }
    if (walks && !habitat->has_hills) {
        bounds[1] = bounds[4] = (double)tw__terrain_range(world).lowest;
    } else if (tw__has_ground(world) && !habitat->has_hills) {
        bounds[1] = tw__max(bounds[1], (double)tw__terrain_range(world).lowest);
    }
    for (int k = 0; tw__has_ground(world) && walks && k < 2; k++) {
        const double inset = tw__min((double)(BOIDS_HERD_RADIUS + BOIDS_FREE_MARGIN), world->def.size[k] / 2);
        const double least = tw__clamp(world->def.origin[k] + inset, bounds[2 * k], bounds[2 * k + 3]);
        bounds[2 * k + 3] = tw__clamp(world->def.origin[k] + world->def.size[k] - inset, least, bounds[2 * k + 3]);
        bounds[2 * k] = least;
    }
}

tw__habitat tw__habitat_of(const tw_world* world, const tw__flock* flock, const tw__flock_box* box) {
    tw__habitat habitat = {
        .world = world,
        .flock = flock,
        .body = body_of(world, flock),
        .water = height_about(flock, tw__water_level(world)),
        .highest = height_about(flock, tw__terrain_range(world).highest),
        .short_move = TW__NO_LIMIT,
    };
    if (tw__has_ground(world)) {
        habitat.short_move = tw__terrain_is_flat(world) ? TW__NO_LIMIT : tw__terrain_spacing(world) / 2;
        habitat.has_hills = !tw__terrain_is_flat(world) || habitat.body.layer > 0;
        habitat.has_banks = habitat.body.medium == TW_MEDIUM_WATER && has_banks(world, flock, box);
        habitat.meets = TW__MEETS_CELLS | TW__MEETS_SURFACES;
    }
    double bounds[6];
    memcpy(bounds, flock->def.bounds, sizeof bounds);
    cut_bounds(&habitat, bounds);
    for (int axis = 0; axis < 3; axis++) {
        habitat.bounds.least[axis] = rounded_toward(bounds[axis] - flock->origin[axis], 1);
        habitat.bounds.most[axis] =
            tw__maxf(rounded_toward(bounds[3 + axis] - flock->origin[axis], -1), habitat.bounds.least[axis]);
    }
    return habitat;
}

/* Moves a position onto the ground's rectangle. Returns whether it was off it. */
static bool clamp_to_ground(const tw_world* world, double position[3]) {
    bool was_off = false;
    for (int k = 0; k < 2; k++) {
        const double start = world->def.origin[k];
        const double inside = tw__clamp(position[2 * k], start, start + world->def.size[k] - 1e-6);
        was_off |= inside != position[2 * k];
        position[2 * k] = inside;
    }
    return was_off;
}

static bool can_leave_ground(const tw__habitat* habitat, uint32_t kinds) {
    return (kinds & TW__MEETS_CELLS) && tw__has_ground(habitat->world) && !tw__flock_walks(habitat->flock);
}

uint32_t tw__habitat_may_meet(const tw__habitat* habitat, const tw__flock_box* box, uint32_t kinds) {
    const tw_world* world = habitat->world;
    const bool walks = tw__flock_walks(habitat->flock);
    double corners[2][3];
    for (int i = 0; i < 2; i++) {
        const tw__vec3 corner = tw__vector_of(i == 0 ? box->least : box->most);
        tw__flock_to_world(habitat->flock, walks ? tw__nearest_in_box(&habitat->bounds, corner) : corner, corners[i]);
    }
    const uint32_t met = tw__body_may_meet(world, &habitat->body, corners[0], corners[1], kinds);
    if (!can_leave_ground(habitat, kinds & ~met)) {
        return met;
    }
    const bool is_least_off = clamp_to_ground(world, corners[0]);
    const bool is_off = clamp_to_ground(world, corners[1]) || is_least_off;
    const uint32_t cells = kinds & (TW__MEETS_CELLS | TW__BY_TILES);
    return met | (is_off ? tw__body_may_meet(world, &habitat->body, corners[0], corners[1], cells) : 0);
}

tw__habitat tw__habitat_near(const tw__habitat* habitat, const tw__flock_box* box) {
    tw__habitat local = *habitat;
    if (local.meets == 0 || local.body.layer > 0) {
        return local;
    }
    local.meets =
        tw__habitat_may_meet(habitat, box, TW__MEETS_CELLS | (local.has_banks ? TW__MEETS_SURFACES : 0) | TW__BY_TILES);
    if (!tw__flock_walks(local.flock)) {
        double least[2];
        double most[2];
        tw__flock_rectangle(local.flock, box, 0, least, most);
        const tw__height_range terrain = tw__terrain_range_in(local.world, least, most);
        const double* origin = local.flock->origin;
        const uint32_t surfaces = tw__surfaces_between(local.world, origin[1] + (double)box->least[1],
                                                       origin[1] + (double)box->most[1], terrain);
        local.highest = height_about(local.flock, terrain.highest);
        local.has_hills &= surfaces & 1;
        local.meets |= surfaces > 1 ? TW__MEETS_SURFACES : 0;
    }
    return local;
}

float tw__ground_under(const tw__habitat* habitat, tw__vec3 point, tw__vec2* out_slope) {
    const double* origin = habitat->flock->origin;
    const float height =
        tw__height_and_slope_at(habitat->world, origin[0] + (double)point.x, origin[2] + (double)point.z, out_slope);
    return height_about(habitat->flock,
                        habitat->body.layer > 0 ? height + tw__elevation(habitat->world, habitat->body.layer) : height);
}

void tw__water_under(const tw__habitat* habitat, tw__vec3 point, float* out_bed, float* out_surface) {
    const tw_world* world = habitat->world;
    double at[3];
    tw__flock_to_world(habitat->flock, point, at);
    *out_bed = height_about(habitat->flock, tw__surface_at(world, tw__layer_under(world, at), at[0], at[2]));
    *out_surface = height_about(habitat->flock, tw__water_surface(world, at));
}

tw__member_place tw__place_at(const tw__habitat* habitat, tw__vec3 point) {
    tw__member_place at = {.point = tw__nearest_in_box(&habitat->bounds, point)};
    if (!habitat->has_hills) {
        return at;
    }
    if (tw__flock_walks(habitat->flock)) {
        const float steepest = habitat->flock->rules.steepest;
        at.point.y = tw__ground_under(habitat, at.point, &at.slope);
        at.is_off_limits = at.slope.x * at.slope.x + at.slope.z * at.slope.z > steepest * steepest;
    } else if (at.point.y <= habitat->highest) {
        const float ground = tw__ground_under(habitat, at.point, &at.slope);
        at.is_off_limits = ground > habitat->bounds.most[1];
        at.lift = at.is_off_limits ? 0 : tw__maxf(ground - at.point.y, 0);
        at.point.y = tw__maxf(at.point.y, ground);
    }
    return at;
}

/* A member that was put on the terrain may be a rounding below it. */
static void member_to_world(const tw__habitat* habitat, tw__vec3 point, double out_position[3]) {
    tw__flock_to_world(habitat->flock, point, out_position);
    if (tw__has_ground(habitat->world) && point.y < habitat->highest + BOIDS_FREE_MARGIN &&
        !tw__flock_walks(habitat->flock)) {
        out_position[1] =
            tw__max(out_position[1], (double)tw__height_at(habitat->world, out_position[0], out_position[2]));
    }
}

bool tw__member_fits(const tw__habitat* habitat, const tw__body* body, tw__vec3 point) {
    double at[3];
    member_to_world(habitat, point, at);
    return tw__can_stand(habitat->world, body, at);
}

static tw__member_hit sweep_in_world(const tw_world* world, const tw__body* body, const double from[3],
                                     const double to[3], uint32_t kinds) {
    tw_ray_hit hit;
    if (!tw__sweep(world, body, from, to, kinds, &hit)) {
        return (tw__member_hit){.fraction = 1};
    }
    tw__vec3 way = tw__offset3(to, from);
    way.y = body->medium == TW_MEDIUM_LAND ? 0 : way.y;
    const float fraction = tw__minf(hit.distance / (tw__length3(way) + 1e-20F), 1);
    return (tw__member_hit){hit.kind, hit.layer, fraction, tw__vector_of(hit.normal)};
}

tw__member_hit tw__member_sweep(const tw__habitat* habitat, const tw__body* body, tw__vec3 from, tw__vec3 to,
                                uint32_t kinds) {
    const tw_world* world = habitat->world;
    double ends[2][3];
    member_to_world(habitat, from, ends[0]);
    tw__flock_to_world(habitat->flock, to, ends[1]);
    const tw__member_hit hit = sweep_in_world(world, body, ends[0], ends[1], kinds);
    if (!can_leave_ground(habitat, kinds)) {
        return hit;
    }
    const bool starts_off = clamp_to_ground(world, ends[0]);
    const bool is_off = clamp_to_ground(world, ends[1]) || starts_off;
    const tw__body flier = tw__amphibious(*body);
    if (!is_off || (starts_off && !tw__can_stand(world, &flier, ends[0]))) {
        return hit;
    }
    const tw__member_hit beyond = sweep_in_world(world, &flier, ends[0], ends[1], TW__MEETS_CELLS);
    return beyond.fraction < hit.fraction ? beyond : hit;
}
