/* The ground under a cell, and the ellipse that it gives in the patch's weather. Tasks may call all of this. */
#ifndef TW_FIRE_CELLS_SITE_H
#define TW_FIRE_CELLS_SITE_H

#include "fire/state.h"

/* Whether a cell of a material (which may be null) could burn, if it had fuel and were dry and not protected. */
bool tw__can_burn(const tw_world* world, const tw_material_def* material, uint32_t layer, int32_t x, int32_t z);

/* Works out the site of a cell. The patch must own its data. */
void tw__survey(const tw_world* world, tw__place place);

static inline const tw__site* tw__site_at(const tw_world* world, tw__place place) {
    const tw__site* site = &place.patch->data->sites[place.cell];
    if (!(site->flags & TW__SITE_KNOWN)) {
        tw__survey(world, place);
    }
    return site;
}

/* For a cell that has been surveyed. */
static inline bool tw__is_wet(const tw_world* world, tw__place place) {
    const tw__patch_data* data = place.patch->data;
    return (data->sites[place.cell].flags & TW__SITE_WET) && data->sheet.dry[place.cell] > tw__this_moment(world);
}

static inline tw__vec2 tw__wind_in_patch(const tw__patch* patch, uint32_t cell) {
    const tw__vec2* winds = patch->weather.winds;
    if (patch->has_even_wind) {
        return winds[0];
    }
    const float x = ((float)(int32_t)(cell % TW__TILE) + 0.5F) / TW__TILE;
    const float z = ((float)(int32_t)(cell / TW__TILE) + 0.5F) / TW__TILE;
    return (tw__vec2){tw__lerpf(tw__lerpf(winds[0].x, winds[1].x, x), tw__lerpf(winds[2].x, winds[3].x, x), z),
                      tw__lerpf(tw__lerpf(winds[0].z, winds[1].z, x), tw__lerpf(winds[2].z, winds[3].z, x), z)};
}

/* For a cell that has been surveyed. */
TW__INLINE tw__ellipse tw__ellipse_at(tw__place place) {
    tw__patch* patch = place.patch;
    const tw__site* site = &patch->data->sites[place.cell];
    const tw__vec2 wind = tw__wind_in_patch(patch, place.cell);
    const float response = (float)site->response * (1.0F / TW__SHARE_SCALE);
    const tw__vec2 felt = {wind.x * response + (float)site->slope[0] * (1.0F / TW__SLOPE_SCALE),
                           wind.z * response + (float)site->slope[1] * (1.0F / TW__SLOPE_SCALE)};
    if (felt.x != patch->last_wind.x || felt.z != patch->last_wind.z) {
        patch->last_wind = felt;
        patch->last_shape = tw__ellipse_in(felt);
        patch->last_freedom = 1 / patch->last_shape.ratio;
    }
    tw__ellipse ellipse = patch->last_shape;
    /* A front finds the fast cells and outruns their mean, the more so the more freely it can swerve. */
    const float fairness = 1 + (float)site->shortcut * (1.0F / TW__SHARE_SCALE) * patch->last_freedom;
    ellipse.pace *= site->pace * fairness * patch->weather.slowness[(site->flags & TW__SITE_SHELTERED) != 0];
    return ellipse;
}

#endif
