#include "fire/cells/properties.h"

#include "space/ground/paint.h"
#include "space/ground/terrain.h"
#include "space/objects/solid.h"
#include "space/query/passage.h"
#include "space/query/water.h"

#define STEEPEST_GRADE 0.7F /* where the slope's factor reaches 10 */
#define LOBE_SIZE 4.0       /* cells */

/* m above a layer. What lies between these heights covers its fuel, and flames pass under what is higher. */
#define COVER_LOW 0.02F
#define COVER_HIGH 0.5F

static tw__slice slice_of(const tw_world* world, uint32_t layer, float high) {
    return (tw__slice){.layer = layer, .low = COVER_LOW, .high = high, .mask = world->fire->settings.mask};
}

bool tw__find_cover(const tw_world* world, uint32_t layer, tw__cell_rect cells, uint32_t* rows, uint32_t* roofs) {
    const tw__slice slice = slice_of(world, layer, COVER_HIGH);
    return tw__has_solids(world) && tw__mark_solids_in(world, &slice, cells, rows, roofs);
}

bool tw__is_under_solid(const tw_world* world, uint32_t layer, int32_t x, int32_t z, float height) {
    const tw__slice slice = slice_of(world, layer, height);
    return tw__has_solids(world) && tw__mark_solids_in(world, &slice, (tw__cell_rect){x, z, x + 1, z + 1}, NULL, NULL);
}

/* The wall of another layer that passes through a cell, or null. */
static const tw_material_def* wall_through(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    if (tw__layers(world) == 1) {
        return NULL;
    }
    const tw__slice slice = slice_of(world, layer, COVER_HIGH);
    uint32_t wall_layer = layer;
    const uint8_t code = tw__wall_in_slice(world, &slice, x, z, &wall_layer);
    return wall_layer != layer ? tw__material_of(world, code) : NULL;
}

bool tw__is_covered(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    const tw_material_def* wall = wall_through(world, layer, x, z);
    return (wall && !wall->flammable) || tw__find_cover(world, layer, (tw__cell_rect){x, z, x + 1, z + 1}, NULL, NULL);
}

static bool is_gap(const tw_world* world, const tw_material_def* material, uint64_t key) {
    return material->gap_chance > 0 &&
           tw__random_unit(tw__cell_random(world, key, TW__PURPOSE('g', 'a', 'p', 's'))) < material->gap_chance;
}

bool tw__can_burn(const tw_world* world, const tw_material_def* material, uint32_t layer, int32_t x, int32_t z) {
    return material && material->flammable && !is_gap(world, material, tw__cell_key(layer, x, z)) &&
           tw__cell_water_depth(world, layer, x, z) == 0;
}

static bool is_under_floor(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    for (uint32_t above = layer + 1; tw__solid_layers(world) >> above; above++) {
        if ((tw__solid_layers(world) >> above & 1) && tw__has_floor(world, above, x, z)) {
            return true;
        }
    }
    return false;
}

bool tw__fire_is_sheltered(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    uint32_t roofs[TW__TILE] = {0};
    tw__find_cover(world, layer, (tw__cell_rect){x, z, x + 1, z + 1}, NULL, roofs);
    return tw__mask_has(roofs, tw__cell_in_tile(x, z)) || is_under_floor(world, layer, x, z);
}

/* Smooth noise gives the edge its lobes, and a draw for each cell frays them. The mean is 1. */
static float jitter_factor(const tw_world* world, float jitter, uint32_t layer, int32_t x, int32_t z) {
    const uint64_t seed = tw__cell_random(world, layer, TW__PURPOSE('j', 'i', 't', 't'));
    const float lobe = tw__noise(seed, (x + 0.5) / LOBE_SIZE, 0.5, (z + 0.5) / LOBE_SIZE);
    const float fray = tw__random_signed(tw__combine(seed, tw__cell_key(0, x, z)));
    return 1 + jitter / (1 + 0.4F * jitter) * tw__clampf(2.2F * lobe + 0.3F * fray, -1, 1);
}

static void compute_speed(const tw_world* world, const tw_material_def* material, tw__cell_ref ref,
                          tw__cell_properties* properties) {
    const float thickness = 0.4F + 0.6F * (float)ref.tile->data->bed.fuel[ref.cell] / TW__FULL_FUEL;
    const float dryness = tw__maxf(1 - material->moisture, 0.001F);
    const float jitter = material->jitter;
    properties->ticks_per_cell =
        (float)world->def.cell_size * TW__TICK_RATE / (material->spread_speed * thickness * dryness);
    if (jitter > 0) {
        properties->ticks_per_cell *= jitter_factor(world, jitter, ref.tile->layer, tw__ref_x(ref), tw__ref_z(ref));
        properties->shortcut =
            (uint16_t)(jitter * (0.12F + 0.5F * jitter) * TW__SHARE_SCALE); /* fitted to measured fronts */
    }
}

/* A slope speeds fire by exp(3.533 grade^1.2), the Canadian FBP factor, which acts as an uphill wind. */
static void compute_slope(const tw_world* world, int32_t x, int32_t z, tw__cell_properties* properties) {
    tw__vec2 rise;
    tw__height_and_slope_at(world, tw__cell_center(world, 0, x), tw__cell_center(world, 1, z), &rise);
    const float grade = sqrtf(rise.x * rise.x + rise.z * rise.z);
    if (grade > 1e-4F) {
        const float factor = grade < STEEPEST_GRADE ? (float)tw__exp(3.533 * tw__pow((double)grade, 1.2)) : 10;
        const float scale = (tw__minf(factor, 10) - 1) / 0.5F * TW__SLOPE_SCALE / grade;
        properties->slope[0] = (int16_t)tw__floorf(rise.x * scale + 0.5F);
        properties->slope[1] = (int16_t)tw__floorf(rise.z * scale + 0.5F);
    }
}

void tw__compute_properties(const tw_world* world, tw__cell_ref ref) {
    const uint32_t layer = ref.tile->layer;
    const int32_t x = tw__ref_x(ref);
    const int32_t z = tw__ref_z(ref);
    const tw__bed_cell stored = tw__read_bed(&ref.tile->data->bed, ref.cell);
    tw__cell_properties* properties = &ref.tile->data->properties[ref.cell];
    *properties = (tw__cell_properties){.code = tw__material_code(world, layer, x, z), .flags = TW__CELL_IS_KNOWN};
    const tw_material_def* material = tw__material_of(world, properties->code);
    const tw_material_def* wall = wall_through(world, layer, x, z);
    const bool is_covered = tw__mask_has(ref.tile->covered, ref.cell) || (wall && !wall->flammable);
    if (is_covered || wall ||
        (material && material->blocks && (material->mask & world->fire->settings.mask) &&
         !(material->flammable && tw__is_burnt(stored)))) {
        properties->flags |= TW__CELL_IS_BARRIER;
    }
    if (stored.dry > tw__timestamp_now(world)) {
        properties->flags |= TW__CELL_IS_WET;
    }
    if (is_covered || stored.fuel == 0 || stored.is_protected || !tw__can_burn(world, material, layer, x, z) ||
        material->moisture == 1) {
        return;
    }
    compute_speed(world, material, ref, properties);
    if (tw__solid_layers(world) && is_under_floor(world, layer, x, z)) {
        properties->flags |= TW__CELL_IS_SHELTERED;
    } else {
        properties->response = (uint16_t)(material->wind_response / 0.5F * TW__SHARE_SCALE + 0.5F);
    }
    if (!tw__terrain_is_flat(world)) {
        compute_slope(world, x, z, properties);
    }
}
