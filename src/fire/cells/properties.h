/* The ground under a cell, and the ellipse that it gives in the tile's weather. Tasks may call all of this. */
#ifndef TW_FIRE_CELLS_PROPERTIES_H
#define TW_FIRE_CELLS_PROPERTIES_H

#include "fire/state.h"

/* Whether a cell of a material (which may be null) could burn, if it had fuel and were dry and not protected. */
bool tw__can_burn(const tw_world* world, const tw_material_def* material, uint32_t layer, int32_t x, int32_t z);

/* Adds the cells that a solid stands on, among some of one tile, to a mask unless that is null. False if there are
 * none. Those that have a solid overhead go into `roofs` likewise. */
bool tw__find_cover(const tw_world* world, uint32_t layer, tw__cell_rect cells, uint32_t* rows, uint32_t* roofs);

/* Whether a solid stands on a cell, or a wall of another layer that cannot burn passes through it. */
bool tw__is_covered(const tw_world* world, uint32_t layer, int32_t x, int32_t z);

/* Whether a solid lies over a cell, within some meters. */
bool tw__is_under_solid(const tw_world* world, uint32_t layer, int32_t x, int32_t z, float height);

/* Works out the properties of a cell. The tile must own its data. */
void tw__compute_properties(const tw_world* world, tw__cell_ref ref);

static inline const tw__cell_properties* tw__properties_at(const tw_world* world, tw__cell_ref ref) {
    const tw__cell_properties* properties = &ref.tile->data->properties[ref.cell];
    if (!(properties->flags & TW__CELL_IS_KNOWN)) {
        tw__compute_properties(world, ref);
    }
    return properties;
}

/* For a cell whose properties are known. */
static inline bool tw__is_wet(const tw_world* world, tw__cell_ref ref) {
    const tw__fire_tile_data* data = ref.tile->data;
    return (data->properties[ref.cell].flags & TW__CELL_IS_WET) && data->bed.dry[ref.cell] > tw__timestamp_now(world);
}

/* For a cell whose properties are known: whether a solid floor or a solid keeps the rain off it. */
static inline bool tw__is_roofed(tw__cell_ref ref) {
    return (ref.tile->data->properties[ref.cell].flags & TW__CELL_IS_SHELTERED) ||
           tw__mask_has(ref.tile->roofed, ref.cell);
}

static inline tw__vec2 tw__wind_in_tile(const tw__fire_tile* tile, uint32_t cell) {
    const tw__vec2* winds = tile->weather.winds;
    if (tile->has_even_wind) {
        return winds[0];
    }
    const float x = ((float)(int32_t)(cell % TW__TILE) + 0.5F) / TW__TILE;
    const float z = ((float)(int32_t)(cell / TW__TILE) + 0.5F) / TW__TILE;
    return (tw__vec2){tw__lerpf(tw__lerpf(winds[0].x, winds[1].x, x), tw__lerpf(winds[2].x, winds[3].x, x), z),
                      tw__lerpf(tw__lerpf(winds[0].z, winds[1].z, x), tw__lerpf(winds[2].z, winds[3].z, x), z)};
}

/* For a cell whose properties are known. */
TW__INLINE tw__ellipse tw__ellipse_at(tw__cell_ref ref) {
    tw__fire_tile* tile = ref.tile;
    const tw__cell_properties* properties = &tile->data->properties[ref.cell];
    const tw__vec2 wind = tw__wind_in_tile(tile, ref.cell);
    const float response = (float)properties->response * (1.0F / TW__SHARE_SCALE);
    const tw__vec2 felt = {wind.x * response + (float)properties->slope[0] * (1.0F / TW__SLOPE_SCALE),
                           wind.z * response + (float)properties->slope[1] * (1.0F / TW__SLOPE_SCALE)};
    if (felt.x != tile->last_wind.x || felt.z != tile->last_wind.z) {
        tile->last_wind = felt;
        tile->last_shape = tw__ellipse_in(felt);
        tile->last_freedom = 1 / tile->last_shape.ratio;
    }
    tw__ellipse ellipse = tile->last_shape;
    /* With jitter a front seeks out the fast cells and beats their mean speed, a round front most of all. This slows it
     * to match. */
    const float fairness = 1 + (float)properties->shortcut * (1.0F / TW__SHARE_SCALE) * tile->last_freedom;
    const float* slowness = tile->weather.slowness;
    ellipse.ticks_per_cell *=
        properties->ticks_per_cell * fairness * slowness[slowness[0] != slowness[1] && tw__is_roofed(ref)];
    return ellipse;
}

#endif
