/* A burnable in space: its solid, and how it rolls, falls and follows the ground. */
#include "space/query/body.h"
#include "burnable/state.h"
#include "space/ground/changes.h"
#include "space/ground/paint.h"
#include "space/ground/terrain.h"
#include "space/query/passage.h"

#define TRUNK_SHARE 0.2F   /* of the footprint's radius, by default */
#define STEEPEST_ROLL 1.2F /* rise over run, which is 50 degrees */

enum { RIM = 2 }; /* cells beyond its footprint that may be all that holds a solid burnable up */

/* The radius of the largest circle in its footprint, or that of a tree's trunk. */
static float inner_radius(const tw_burnable_def* def) {
    const float radius = tw__burnable_is_box(def) ? tw__minf(def->half_size[0], def->half_size[1]) : def->radius;
    if (def->kind != TW_BURNABLE_TREE) {
        return radius;
    }
    return def->trunk_radius > 0 ? tw__minf(def->trunk_radius, radius) : TRUNK_SHARE * radius;
}

/* A burnt tree's trunk still stands. */
static bool is_solid(const tw_burnable_def* def, uint32_t state) {
    const bool stands = def->kind == TW_BURNABLE_TREE
                            ? state != TW_BURNABLE_STATE_EXPLODED
                            : def->kind == TW_BURNABLE_BUILDING && state < TW_BURNABLE_STATE_BURNT;
    return stands && def->mask != 0 && def->height > 0 && inner_radius(def) > 0;
}

/* How far the ground falls away around its center. The solid reaches that far down, so nothing passes under it. */
static float foundation_depth(const tw_world* world, const tw_burnable_def* def, float radius) {
    const float center = tw__height_at(world, def->point[0], def->point[1]);
    float lowest = center;
    for (int corner = 0; corner < 4 && !tw__terrain_is_flat(world); corner++) {
        lowest = tw__minf(lowest, tw__height_at(world, def->point[0] + (double)(corner & 1 ? radius : -radius),
                                                def->point[1] + (double)(corner & 2 ? radius : -radius)));
    }
    return center - lowest;
}

static tw__solid solid_of(const tw_world* world, uint32_t index) {
    const tw__burnable* burnable = tw__burnable_at(world, index);
    const tw_burnable_def* def = &burnable->def;
    const bool is_box = def->kind == TW_BURNABLE_BUILDING && tw__burnable_is_box(def);
    const float radius = is_box ? tw__burnable_reach(def) : inner_radius(def);
    const float half_height = (def->height + foundation_depth(world, def, radius)) / 2;
    const double top = (double)tw__surface_at(world, def->layer, def->point[0], def->point[1]) + (double)def->height;
    const double center[3] = {def->point[0], top - (double)half_height, def->point[1]};
    tw__solid solid = tw__cylinder_solid(center, half_height, radius);
    if (is_box) {
        const double half_angle = (double)def->rotation / 2;
        solid = tw__box_solid(center, (tw__vec3){def->half_size[0], half_height, def->half_size[1]},
                              (float[]){0, (float)tw__sin(half_angle), 0, (float)tw__cos(half_angle)});
    }
    if (tw__burnable_rolls(burnable)) {
        solid.velocity = (tw__vec3){def->velocity[0], 0, def->velocity[1]};
    }
    solid.owner = tw__pool_id(&world->burnables->pool, index);
    solid.kind = TW_HIT_BURNABLE;
    solid.mask = def->mask;
    return solid;
}

bool tw__burnable_reserve_solid(tw_world* world, const tw_burnable_def* def) {
    return !is_solid(def, TW_BURNABLE_STATE_IDLE) || tw__solids_reserve(world, 1);
}

static void update_solid(tw_world* world, uint32_t index) {
    const tw__burnable* burnable = tw__burnable_at(world, index);
    const uint32_t handle = burnable->solid;
    if (is_solid(&burnable->def, burnable->state)) {
        const tw__solid solid = solid_of(world, index);
        if (handle != 0) {
            tw__solid_set(world, handle, &solid);
        } else {
            tw__burnable_write(world, index)->solid = tw__solid_add(world, &solid);
        }
    } else if (handle != 0) {
        tw__burnable_write(world, index)->solid = 0;
        tw__solid_remove(world, handle);
    }
}

void tw__burnable_place(tw_world* world, uint32_t index) {
    const tw_burnable_def* def = &tw__burnable_at(world, index)->def;
    const float radius = tw__burnable_reach(def);
    tw__index_put(tw__memory_of(world), &world->burnables->index, index, def->point[0], def->point[1], radius, radius,
                  1U << def->layer);
    update_solid(world, index);
    if (!world->is_loading) {
        tw__burnable_update_sleep(world, index);
    }
}

/* Solids keep the cells under them from burning, but those hold nothing up once the floor has burnt all around. */
static bool is_cut_off(const tw_world* world, const tw_burnable_def* def) {
    const float radius = def->kind == TW_BURNABLE_TREE ? inner_radius(def) : tw__burnable_reach(def);
    const double reach = (double)radius + world->def.cell_size;
    const tw__cell_rect rim = tw__cells_over(world, (double[]){def->point[0] - reach, def->point[1] - reach},
                                             (double[]){def->point[0] + reach, def->point[1] + reach});
    const tw__slice slice = {def->layer, 0.02F, (float)TW__SPLASH_HEIGHT, UINT32_MAX, 0};
    bool has_burnt = false;
    for (int32_t z = rim.z0; z < rim.z1; z++) {
        const int32_t stride = z == rim.z0 || z == rim.z1 - 1 ? 1 : rim.x1 - 1 - rim.x0;
        for (int32_t x = rim.x0; x < rim.x1; x += stride) {
            if (!tw__cell_exists(world, x, z)) {
                continue;
            }
            if (!tw__has_floor(world, def->layer, x, z)) {
                has_burnt |= tw__material_code(world, def->layer, x, z) != 0;
            } else if (!tw__mark_solids_in(world, &slice, (tw__cell_rect){x, z, x + 1, z + 1}, NULL, NULL)) {
                return false;
            }
        }
    }
    return has_burnt;
}

uint32_t tw__burnable_resting_layer(const tw_world* world, const tw_burnable_def* def) {
    if (def->layer == 0) {
        return 0;
    }
    const bool falls = is_solid(def, TW_BURNABLE_STATE_IDLE) && is_cut_off(world, def);
    const uint32_t below = tw__highest_bit((tw__solid_layers(world) | 1) & ((1U << def->layer) - 1));
    return tw__resting_layer(world, falls ? below : def->layer, tw__cell_of(world, 0, def->point[0]),
                             tw__cell_of(world, 1, def->point[1]));
}

/* It is swept as a raised body on the ground, so that it rolls off the edge of a floor rather than stopping there. */
static void roll(tw_world* world, uint32_t index) {
    tw_burnable_def* def = &tw__burnable_write(world, index)->def;
    const float elevation = tw__elevation(world, def->layer);
    const tw__body body = {
        .medium = TW_MEDIUM_LAND,
        .mask = def->roll_mask,
        .radius = inner_radius(def),
        .height = elevation + def->height,
        .step_height = elevation + tw__minf((float)TW__DEFAULT_STEP_HEIGHT, def->height / 2),
        .steepest = def->roll_mask ? STEEPEST_ROLL : TW__NO_LIMIT,
        .wading_depth = TW__NO_LIMIT,
        .ignored = tw__pool_id(&world->burnables->pool, index),
    };
    const double from[3] = {def->point[0], 0, def->point[1]};
    double to[3] = {0};
    for (int axis = 0; axis < 2; axis++) {
        to[2 * axis] =
            tw__clamp(def->point[axis] + (double)def->velocity[axis] / world->def.step_rate, -TW__REACH, TW__REACH);
    }
    const bool is_on_ground = tw__cell_exists(world, tw__cell_of(world, 0, from[0]), tw__cell_of(world, 1, from[2]));
    tw_ray_hit hit;
    if (tw__sweep(world, &body, from, to, is_on_ground ? TW__MEETS_ALL : TW__MEETS_SOLIDS, &hit)) {
        memset(def->velocity, 0, sizeof def->velocity);
    }
    def->point[0] = hit.position[0];
    def->point[1] = hit.position[2];
}

void tw__burnable_move(tw_world* world, uint32_t index) {
    const tw__burnable* burnable = tw__burnable_at(world, index);
    const bool rolls = tw__burnable_rolls(burnable);
    if (rolls) {
        roll(world, index);
    }
    /* A client's floor may have burnt away only by its own reckoning. */
    const uint32_t layer = world->replica ? burnable->def.layer : tw__burnable_resting_layer(world, &burnable->def);
    if (rolls || layer != burnable->def.layer) {
        tw__burnable_write(world, index)->def.layer = layer;
        tw__burnable_place(world, index);
        tw__burnable_note_change(world, index);
    }
}

static void follow_ground(tw_world* world, uint32_t index, void* user) {
    (void)user;
    tw__burnable_place(world, index);
}

static void check_support(tw_world* world, uint32_t index, void* user) {
    (void)user;
    tw__burnable_update_sleep(world, index);
}

/* The terrain beyond the edge is as high as the edge, so an area that reaches the edge goes on without end. */
static tw__burnable_area area_of(const tw_world* world, tw__cell_rect cells, uint32_t layers) {
    tw__burnable_area area = {.layers = layers};
    tw__bounds_of_cells(world, cells, area.least, area.most);
    area.least[0] = cells.x0 > 0 ? area.least[0] : -TW__REACH;
    area.least[1] = cells.z0 > 0 ? area.least[1] : -TW__REACH;
    area.most[0] = cells.x1 < world->columns ? area.most[0] : TW__REACH;
    area.most[1] = cells.z1 < world->rows ? area.most[1] : TW__REACH;
    return area;
}

/* One that loses its floor only wakes here, and falls in its own phase: the fire may be in the middle of its step. */
void tw__burnables_ground_changed(tw_world* world, const tw__ground_change* change) {
    const tw__cell_rect cells = change->cells;
    const tw__cell_rect around = {cells.x0 - RIM, cells.z0 - RIM, cells.x1 + RIM, cells.z1 + RIM};
    const bool may_cover = change->kind == TW__GROUND_SOLID && tw__layers(world) > 1 && !world->is_loading;
    if (change->kind == TW__GROUND_RAISED || change->kind == TW__GROUND_REDEFINED) {
        const tw__burnable_area area = area_of(world, around, change->kind == TW__GROUND_RAISED ? ~0U : ~1U);
        tw__burnables_visit(world, &area, follow_ground, NULL);
    } else if ((change->kind == TW__GROUND_PAINTED || change->kind == TW__GROUND_BREACHED) && change->layer > 0) {
        const tw__burnable_area area = area_of(world, around, 1U << change->layer);
        tw__burnables_search(world, &area, check_support, NULL);
    } else if (may_cover || (change->kind == TW__GROUND_MATERIAL && (change->changes & TW_REVISION_WALLS))) {
        const tw__burnable_area area = area_of(world, around, ~1U);
        tw__burnables_search(world, &area, check_support, NULL);
    }
}
