/* Fire between layers. It climbs to what is above it and to the rim of an opening, and comes down through an opening
 * or as debris once a floor has burned through. */
#include "fire/front/candidate.h"

#include "space/ground/paint.h"

#define CEILING_DELAY 0.5F /* the share of its burn time that a solid floor holds out against flames below */

static bool has_layer(uint32_t layers, uint32_t layer) {
    return layers >> layer & 1;
}

/* Open air, or a floor that has burned through. */
static bool is_open(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    return layer > 0 && !tw__has_floor(world, layer, x, z);
}

uint32_t tw__layer_below(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    do {
        layer--;
    } while (!has_layer(tw__layers(world), layer) || is_open(world, layer, x, z));
    return layer;
}

static const tw_material_def* material_at(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    return tw__material_of(world, tw__material_code(world, layer, x, z));
}

static void propose(tw_world* world, tw__cell_ref from, tw__fire_time time, uint32_t layer, int32_t x, int32_t z,
                    float seconds) {
    const tw_material_def* material = material_at(world, layer, x, z);
    if (!material || !material->flammable || tw__bed_cell_at(world, layer, x, z).fuel == 0) {
        return;
    }
    const tw__cell_ref to = tw__activate_cell(world, layer, x, z);
    if (!to.tile) {
        tw__mark_tile_dirty(world, from.tile);
    } else if (tw__is_fresh(world, to)) {
        tw__link_cells(world, tw__burn_state_at(from), to, time, seconds * TW__TICK_RATE, TW__HEADING_VERTICAL);
    }
}

/* Returns whether the flames go on past this layer. */
static bool climb_to(tw_world* world, tw__cell_ref from, tw__fire_time time, uint32_t layer, float seconds) {
    const int32_t x = tw__ref_x(from);
    const int32_t z = tw__ref_z(from);
    if (is_open(world, layer, x, z)) {
        propose(world, from, time, layer, x - 1, z, seconds);
        propose(world, from, time, layer, x + 1, z, seconds);
        propose(world, from, time, layer, x, z - 1, seconds);
        propose(world, from, time, layer, x, z + 1, seconds);
        return true;
    }
    const tw_material_def* material = material_at(world, layer, x, z);
    const bool is_solid = has_layer(tw__solid_layers(world), layer) && (material->mask & world->fire->settings.mask);
    const float delay = is_solid ? CEILING_DELAY * material->burn_time : 0;
    propose(world, from, time, layer, x, z, seconds + delay);
    return !is_solid;
}

static void climb(tw_world* world, tw__cell_ref from, tw__fire_time time) {
    const tw_fire_settings* settings = &world->fire->settings;
    for (uint32_t layer = from.tile->layer + 1; tw__layers(world) >> layer; layer++) {
        const float rise = tw__elevation(world, layer) - tw__elevation(world, from.tile->layer);
        if (has_layer(tw__layers(world), layer) &&
            (rise > settings->climb_reach ||
             tw__is_under_solid(world, from.tile->layer, tw__ref_x(from), tw__ref_z(from), rise) ||
             !climb_to(world, from, time, layer, rise / settings->climb_speed))) {
            return;
        }
    }
}

static void descend_at(tw_world* world, tw__cell_ref from, tw__fire_time time, int32_t x, int32_t z) {
    const uint32_t layer = tw__layer_below(world, from.tile->layer, x, z);
    const float drop = tw__elevation(world, from.tile->layer) - tw__elevation(world, layer);
    if (!tw__is_under_solid(world, layer, x, z, drop)) {
        propose(world, from, time, layer, x, z, drop / world->fire->settings.descent_speed);
    }
}

static void descend(tw_world* world, tw__cell_ref from, tw__fire_time time) {
    static const int32_t steps[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    const uint32_t layer = from.tile->layer;
    if (!has_layer(tw__solid_layers(world), layer)) {
        descend_at(world, from, time, tw__ref_x(from), tw__ref_z(from));
        return;
    }
    for (uint32_t i = 0; i < TW__COUNT(steps); i++) {
        const int32_t x = tw__ref_x(from) + steps[i][0];
        const int32_t z = tw__ref_z(from) + steps[i][1];
        if (is_open(world, layer, x, z)) {
            descend_at(world, from, time, x, z);
        }
    }
}

void tw__spread_to_floors(tw_world* world, tw__cell_ref from, tw__fire_time time) {
    climb(world, from, time);
    if (from.tile->layer > 0) {
        descend(world, from, time);
    }
}

void tw__burn_through(tw_world* world, tw__cell_ref ref, uint32_t fire, tw__fire_time time) {
    if (has_layer(tw__solid_layers(world), ref.tile->layer)) {
        tw__mark_cell_dirty(world, ref);
        tw__drop_debris(world, ref, fire, time);
    }
}
