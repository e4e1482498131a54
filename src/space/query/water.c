#include "space/query/water.h"

#include "space/ground/terrain.h"
#include "space/state.h"

float tw__water_level(const tw_world* world) {
    return world->space->ground.has_water ? world->space->ground.water_level : TW__NO_WATER;
}

static float painted_depth(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    const uint8_t code = tw__material_code(world, layer, x, z);
    return tw__code_is_in(&world->space->water_codes, code) ? tw__depth_of_paint(tw__material_of(world, code)) : 0;
}

static float flooded_depth(const tw_world* world, uint32_t layer, double x, double z) {
    const float level = tw__water_level(world) - world->space->elevations[layer];
    const bool may_flood = level > world->space->terrain.info.lowest && tw__has_ground(world);
    return may_flood ? level - tw__height_at(world, x, z) : 0;
}

float tw__water_depth(const tw_world* world, uint32_t layer, double x, double z) {
    return tw__maxf(flooded_depth(world, layer, x, z),
                    painted_depth(world, layer, tw__cell_of(world, 0, x), tw__cell_of(world, 1, z)));
}

float tw__cell_water_depth(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    return tw__maxf(flooded_depth(world, layer, tw__cell_center(world, 0, x), tw__cell_center(world, 1, z)),
                    painted_depth(world, layer, x, z));
}

float tw__water_surface(const tw_world* world, const double position[3]) {
    const uint32_t layer = tw__layer_under(world, position);
    const float depth =
        painted_depth(world, layer, tw__cell_of(world, 0, position[0]), tw__cell_of(world, 1, position[2]));
    const float painted = depth > 0 ? tw__surface_at(world, layer, position[0], position[2]) + depth : TW__NO_WATER;
    return tw__maxf(painted, tw__water_level(world));
}

bool tw__may_have_painted_water(const tw_world* world, uint32_t layer, tw__cell_rect cells) {
    return tw__tiles_may_have(world, layer, cells, &world->space->water_codes);
}

bool tw__may_have_water(const tw_world* world, uint32_t layer, tw__cell_rect cells) {
    const float level = tw__water_level(world) - world->space->elevations[layer];
    double least[2];
    double most[2];
    tw__bounds_of_cells(world, cells, least, most);
    return tw__may_have_painted_water(world, layer, cells) ||
           (level > world->space->terrain.info.lowest && level > tw__terrain_range_in(world, least, most).lowest);
}
