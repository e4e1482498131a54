#include "fire/cells/site.h"

#include "space/ground/paint.h"
#include "space/ground/terrain.h"
#include "space/query/water.h"

#define STEEPEST_GRADE 0.7F /* where the slope's factor reaches 10 */
#define LOBE_SIZE 4.0       /* cells */

static bool is_gap(const tw_world* world, const tw_material_def* material, uint64_t key) {
    return material->gap_chance > 0 &&
           tw__random_unit(tw__cell_luck(world, key, TW__PURPOSE('g', 'a', 'p', 's'))) < material->gap_chance;
}

bool tw__can_burn(const tw_world* world, const tw_material_def* material, uint32_t layer, int32_t x, int32_t z) {
    return material && material->flammable && !is_gap(world, material, tw__cell_key(layer, x, z)) &&
           tw__cell_water_depth(world, layer, x, z) == 0;
}

/* Smooth noise gives the edge its lobes, and a draw for each cell frays them. The mean is 1. */
static float jitter_factor(const tw_world* world, float jitter, uint32_t layer, int32_t x, int32_t z) {
    const uint64_t seed = tw__cell_luck(world, layer, TW__PURPOSE('j', 'i', 't', 't'));
    const float lobe = tw__noise(seed, (x + 0.5) / LOBE_SIZE, 0.5, (z + 0.5) / LOBE_SIZE);
    const float fray = tw__random_signed(tw__combine(seed, tw__cell_key(0, x, z)));
    return 1 + jitter / (1 + 0.4F * jitter) * tw__clampf(2.2F * lobe + 0.3F * fray, -1, 1);
}

static void survey_pace(const tw_world* world, const tw_material_def* material, tw__place place, tw__site* site) {
    const float thickness = 0.4F + 0.6F * (float)place.patch->data->sheet.fuel[place.cell] / TW__FULL_FUEL;
    const float dryness = tw__maxf(1 - material->moisture, 0.001F);
    const float jitter = material->jitter;
    site->pace = (float)world->def.cell_size * TW__TICK_RATE / (material->spread_speed * thickness * dryness);
    if (jitter > 0) {
        site->pace *= jitter_factor(world, jitter, place.patch->layer, tw__place_x(place), tw__place_z(place));
        site->shortcut = (uint16_t)(jitter * (0.12F + 0.5F * jitter) * TW__SHARE_SCALE); /* fitted to measured fronts */
    }
}

/* A slope speeds fire by exp(3.533 grade^1.2), the Canadian FBP factor, which acts as an uphill wind. */
static void survey_slope(const tw_world* world, int32_t x, int32_t z, tw__site* site) {
    tw__vec2 rise;
    tw__height_and_slope_at(world, tw__cell_center(world, 0, x), tw__cell_center(world, 1, z), &rise);
    const float grade = sqrtf(rise.x * rise.x + rise.z * rise.z);
    if (grade > 1e-4F) {
        const float factor = grade < STEEPEST_GRADE ? (float)tw__exp(3.533 * tw__pow((double)grade, 1.2)) : 10;
        const float scale = (tw__minf(factor, 10) - 1) / 0.5F * TW__SLOPE_SCALE / grade;
        site->slope[0] = (int16_t)tw__floorf(rise.x * scale + 0.5F);
        site->slope[1] = (int16_t)tw__floorf(rise.z * scale + 0.5F);
    }
}

void tw__survey(const tw_world* world, tw__place place) {
    const uint32_t layer = place.patch->layer;
    const int32_t x = tw__place_x(place);
    const int32_t z = tw__place_z(place);
    const tw__mark mark = tw__sheet_mark(&place.patch->data->sheet, place.cell);
    tw__site* site = &place.patch->data->sites[place.cell];
    *site = (tw__site){.code = tw__material_code(world, layer, x, z), .flags = TW__SITE_KNOWN};
    const tw_material_def* material = tw__material_of(world, site->code);
    if (material && material->blocks && !(material->flammable && tw__mark_is_burnt(mark))) {
        site->flags |= TW__SITE_WALL;
    }
    if (mark.dry > tw__this_moment(world)) {
        site->flags |= TW__SITE_WET;
    }
    if (mark.fuel == 0 || mark.is_guarded || !tw__can_burn(world, material, layer, x, z) || material->moisture == 1) {
        return;
    }
    survey_pace(world, material, place, site);
    if (tw__solid_layers(world) && tw__fire_is_sheltered(world, layer, x, z)) {
        site->flags |= TW__SITE_SHELTERED;
    } else {
        site->response = (uint16_t)(material->wind_response / 0.5F * TW__SHARE_SCALE + 0.5F);
    }
    if (!tw__terrain_is_flat(world)) {
        survey_slope(world, x, z, site);
    }
}
