#include "flock/steering/habitat.h"

#include "space/ground/paint.h"
#include "space/ground/terrain.h"
#include "space/state.h"

enum { MOST_TILES_SEARCHED = 256 };

/* An offset as a float that errs toward `side`, 1 or -1, so that rounding cannot put a member beyond a bound. */
static float rounded_toward(double offset, float side) {
    const float rounded = (float)offset;
    return ((double)rounded - offset) * (double)side < 0 ? rounded + side * fabsf(rounded) * 1.2e-7F : rounded;
}

static float height_about(const tw__flock* flock, float height) {
    return (float)((double)height - flock->origin[1]);
}

static tw__flock_box bounds_of(const tw_world* world, const tw__flock* flock) {
    const uint32_t kind = flock->def.kind;
    const tw_ground_def* ground = &world->space->ground;
    double bounds[6];
    memcpy(bounds, flock->def.bounds, sizeof bounds);
    if (ground->has_water && kind == TW_FLOCK_FISH) {
        bounds[4] = tw__clamp((double)ground->water_level, bounds[1], bounds[4]);
    } else if (ground->has_water && kind == TW_FLOCK_BIRD) {
        bounds[1] = tw__clamp((double)ground->water_level, bounds[1], bounds[4]);
    }
    if (kind == TW_FLOCK_HERD && tw__terrain_is_flat(world)) {
        bounds[1] = bounds[4] = (double)tw__terrain_range(world).lowest;
    } else if (tw__has_ground(world) && tw__terrain_is_flat(world)) {
        bounds[1] = tw__max(bounds[1], (double)tw__terrain_range(world).lowest);
    }
    for (int k = 0; tw__has_ground(world) && kind == TW_FLOCK_HERD && k < 2; k++) {
        const double least = tw__clamp(world->def.origin[k], bounds[2 * k], bounds[2 * k + 3]);
        bounds[2 * k + 3] = tw__clamp(world->def.origin[k] + world->def.size[k], least, bounds[2 * k + 3]);
        bounds[2 * k] = least;
    }
    tw__flock_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.least[axis] = rounded_toward(bounds[axis] - flock->origin[axis], 1);
        box.most[axis] = tw__maxf(rounded_toward(bounds[3 + axis] - flock->origin[axis], -1), box.least[axis]);
    }
    return box;
}

tw__habitat tw__habitat_of(const tw_world* world, const tw__flock* flock) {
    const tw__space* space = world->space;
    tw__habitat habitat = {
        .world = world,
        .flock = flock,
        .bounds = bounds_of(world, flock),
        .water = space->ground.has_water ? height_about(flock, space->ground.water_level) : -1e30F,
        .highest = height_about(flock, space->terrain.info.highest),
        .has_hills = tw__has_ground(world) && !tw__terrain_is_flat(world),
    };
    for (uint32_t code = 1; tw__has_ground(world) && code <= space->materials.live_count; code++) {
        const tw_material_def* material = tw__material_of(world, (uint8_t)code);
        if ((material->blocks && (material->mask & flock->def.mask)) ||
            (material->is_water && flock->def.kind == TW_FLOCK_HERD)) {
            habitat.barriers[code >> 6] |= 1ULL << (code & 63);
            habitat.has_barriers = true;
        }
    }
    return habitat;
}

void tw__flock_rectangle(const tw__flock* flock, const tw__flock_box* box, float margin, double least[2],
                         double most[2]) {
    for (int k = 0; k < 2; k++) {
        least[k] = tw__clamp(flock->origin[2 * k] + (double)(box->least[2 * k] - margin), -TW__REACH, TW__REACH);
        most[k] = tw__clamp(flock->origin[2 * k] + (double)(box->most[2 * k] + margin), -TW__REACH, TW__REACH);
    }
}

static bool is_barrier_code(const tw__habitat* habitat, uint8_t code) {
    return habitat->barriers[code >> 6] >> (code & 63) & 1;
}

static bool tile_has_barriers(const tw__habitat* habitat, int32_t x, int32_t z) {
    const tw__space* space = habitat->world->space;
    uint64_t found = 0;
    for (uint32_t layers = space->layers; layers != 0; layers &= layers - 1) {
        const tw__paint_tile* tile = tw__tiles_read(&space->paint[tw__lowest_bit(layers)], x, z);
        for (uint32_t word = 0; tile && word < TW__COUNT(tile->present.words); word++) {
            found |= tile->present.words[word] & habitat->barriers[word];
        }
    }
    return found != 0;
}

static bool may_have_barriers(const tw__habitat* habitat, const double least[2], const double most[2]) {
    const tw_world* world = habitat->world;
    const int32_t first_x = tw__maxi(tw__cell_of(world, 0, least[0]), 0) >> TW__TILE_BITS;
    const int32_t first_z = tw__maxi(tw__cell_of(world, 1, least[1]), 0) >> TW__TILE_BITS;
    const int32_t last_x = tw__clampi(tw__cell_of(world, 0, most[0]), 0, world->columns) >> TW__TILE_BITS;
    const int32_t last_z = tw__clampi(tw__cell_of(world, 1, most[1]), 0, world->rows) >> TW__TILE_BITS;
    bool found = is_barrier_code(habitat, world->space->ground_code) ||
                 (int64_t)(last_x - first_x + 1) * (last_z - first_z + 1) > MOST_TILES_SEARCHED;
    for (int32_t z = first_z; !found && z <= last_z; z++) {
        for (int32_t x = first_x; !found && x <= last_x; x++) {
            found = tile_has_barriers(habitat, x, z);
        }
    }
    return found;
}

bool tw__may_meet_barriers(const tw__habitat* habitat, tw__vec3 point, float distance) {
    if (!habitat->has_barriers) {
        return false;
    }
    const tw__flock_box box = {{point.x, point.y, point.z}, {point.x, point.y, point.z}};
    double least[2];
    double most[2];
    tw__flock_rectangle(habitat->flock, &box, distance, least, most);
    return may_have_barriers(habitat, least, most);
}

tw__habitat tw__habitat_near(const tw__habitat* habitat, const tw__flock_box* box, float margin) {
    tw__habitat local = *habitat;
    if (!local.has_hills && !local.has_barriers) {
        return local;
    }
    double least[2];
    double most[2];
    tw__flock_rectangle(local.flock, box, margin, least, most);
    if (local.flock->def.kind != TW_FLOCK_HERD) {
        const tw__space* space = local.world->space;
        local.highest = height_about(local.flock, tw__terrain_range_in(local.world, least, most).highest);
        const float above = box->least[1] - margin - local.highest;
        local.has_hills &= above <= 0;
        local.has_barriers &= above <= space->tallest_wall + space->elevations[tw__highest_bit(space->layers | 1)];
    }
    local.has_barriers = local.has_barriers && may_have_barriers(&local, least, most);
    return local;
}

float tw__ground_under(const tw__habitat* habitat, tw__vec3 point, tw__vec2* out_slope) {
    const double* origin = habitat->flock->origin;
    const float height =
        tw__height_and_slope_at(habitat->world, origin[0] + (double)point.x, origin[2] + (double)point.z, out_slope);
    return height_about(habitat->flock, height);
}

bool tw__is_barrier(const tw__habitat* habitat, tw__vec3 point, bool counts_water) {
    const tw_world* world = habitat->world;
    double at[3];
    tw__flock_to_world(habitat->flock, point, at);
    const int32_t x = tw__cell_of(world, 0, at[0]);
    const int32_t z = tw__cell_of(world, 1, at[2]);
    if (habitat->flock->def.kind == TW_FLOCK_HERD) {
        const uint8_t code = tw__material_code(world, 0, x, z);
        return is_barrier_code(habitat, code) && (counts_water || !tw__material_of(world, code)->is_water) &&
               !tw__has_burnt_away(world, 0, x, z, code);
    }
    for (uint32_t layers = tw__layers(world) | 1; layers != 0; layers &= layers - 1) {
        const uint32_t layer = tw__lowest_bit(layers);
        const uint8_t code = tw__material_code(world, layer, x, z);
        if (is_barrier_code(habitat, code) && !tw__has_burnt_away(world, layer, x, z, code)) {
            const float height = (float)at[1] - tw__height_at(world, at[0], at[2]) - tw__elevation(world, layer);
            if ((layer == 0 || height >= 0) && height < tw__material_of(world, code)->height) {
                return true;
            }
        }
    }
    return false;
}

bool tw__is_off_limits(const tw__habitat* habitat, float ground, tw__vec2 slope) {
    if (habitat->flock->def.kind != TW_FLOCK_HERD) {
        return ground > habitat->bounds.most[1];
    }
    const float steepest = habitat->flock->rules.steepest;
    return ground < habitat->water || slope.x * slope.x + slope.z * slope.z > steepest * steepest;
}

bool tw__is_good_place(const tw__habitat* habitat, tw__vec3 point) {
    const tw__flock_box* bounds = &habitat->bounds;
    const bool walks = habitat->flock->def.kind == TW_FLOCK_HERD;
    if (point.x < bounds->least[0] || point.x > bounds->most[0] || point.z < bounds->least[2] ||
        point.z > bounds->most[2] || (!walks && (point.y < bounds->least[1] || point.y > bounds->most[1]))) {
        return false;
    }
    if (habitat->has_hills) {
        tw__vec2 slope;
        const float ground = tw__ground_under(habitat, point, &slope);
        if (tw__is_off_limits(habitat, ground, slope) || (!walks && point.y < ground)) {
            return false;
        }
    }
    return !habitat->has_barriers || !tw__is_barrier(habitat, point, true);
}
