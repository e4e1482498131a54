/* Wind and rain as a tile feels them. */
#include "fire/cells/cells.h"

#include "fire/cells/properties.h"
#include "space/ground/wind.h"

#define LEAST_DRYNESS 0.001F

void tw__soak_ground(tw_world* world) {
    tw__fire* fire = world->fire;
    const tw_fire_settings* settings = &fire->settings;
    const float rate = settings->rain > 0 ? settings->rain / settings->soak_time : -1 / settings->dry_time;
    fire->soak = tw__clamp(fire->soak + (double)(rate * world->step_seconds), 0, 1);
}

/* Each cell gives in at a soak of its own, from a half to the whole, so the fire goes out in tiles. */
bool tw__is_rained_out(const tw_world* world, tw__cell_ref ref) {
    if (world->fire->soak < 0.5 || tw__is_roofed(ref)) {
        return false;
    }
    const float draw = tw__random_unit(tw__cell_random(world, tw__ref_key(ref), TW__PURPOSE('r', 'a', 'i', 'n')));
    return world->fire->soak >= 0.5 + 0.5 * (double)draw;
}

tw__tile_weather tw__weather_sample(const tw_world* world, const tw__fire_tile* tile) {
    const float dryness = 1 - world->fire->settings.moisture;
    const float in_the_open = dryness * (1 - (float)world->fire->soak);
    tw__tile_weather weather = {
        .slowness = {1 / tw__maxf(in_the_open, LEAST_DRYNESS), 1 / tw__maxf(dryness, LEAST_DRYNESS)}};
    const double side = TW__TILE * world->def.cell_size;
    for (int32_t corner = 0; corner < 4; corner++) {
        const int32_t x = tile->x + corner % 2;
        const int32_t z = tile->z + corner / 2;
        weather.winds[corner] = tw__wind_at(world, world->def.origin[0] + x * side, world->def.origin[1] + z * side);
    }
    return weather;
}

void tw__weather_set(tw__fire_tile* tile, const tw__tile_weather* weather) {
    tile->weather = *weather;
    tile->has_even_wind = memcmp(weather->winds, weather->winds + 1, 3 * sizeof *weather->winds) == 0;
}

void tw__weather_init(const tw_world* world, tw__fire_tile* tile) {
    const tw__tile_weather weather = tw__weather_sample(world, tile);
    tw__weather_set(tile, &weather);
    tile->wind_changes = tw__wind_changes(world);
}
