/* Wind and rain as a patch feels them. */
#include "fire/front/offer.h"

#include "space/ground/wind.h"

#define LEAST_DRYNESS 0.001F

void tw__soak_ground(tw_world* world) {
    tw__fire* fire = world->fire;
    const tw_fire_settings* settings = &fire->settings;
    const float rate = settings->rain > 0 ? settings->rain / settings->soak_time : -1 / settings->dry_time;
    fire->soak = tw__clamp(fire->soak + (double)(rate * world->step_seconds), 0, 1);
}

/* Each cell gives in at a soak of its own, from a half to the whole, so the fire goes out in patches. */
bool tw__is_rained_out(const tw_world* world, tw__place place) {
    if (world->fire->soak < 0.5 || (place.patch->data->sites[place.cell].flags & TW__SITE_SHELTERED)) {
        return false;
    }
    const float draw = tw__random_unit(tw__cell_luck(world, tw__place_key(place), TW__PURPOSE('r', 'a', 'i', 'n')));
    return world->fire->soak >= 0.5 + 0.5 * (double)draw;
}

static tw__weather sample(const tw_world* world, const tw__patch* patch) {
    const float dryness = 1 - world->fire->settings.moisture;
    const float in_the_open = dryness * (1 - (float)world->fire->soak);
    tw__weather weather = {
        .slowness = {1 / tw__maxf(in_the_open, LEAST_DRYNESS), 1 / tw__maxf(dryness, LEAST_DRYNESS)}};
    const double side = TW__TILE * world->def.cell_size;
    for (int32_t corner = 0; corner < 4; corner++) {
        const int32_t x = patch->x + corner % 2;
        const int32_t z = patch->z + corner / 2;
        weather.winds[corner] = tw__wind_at(world, world->def.origin[0] + x * side, world->def.origin[1] + z * side);
    }
    return weather;
}

void tw__weather_set(tw__patch* patch, const tw__weather* weather) {
    patch->weather = *weather;
    patch->has_even_wind = memcmp(weather->winds, weather->winds + 1, 3 * sizeof *weather->winds) == 0;
}

void tw__weather_init(const tw_world* world, tw__patch* patch) {
    const tw__weather weather = sample(world, patch);
    tw__weather_set(patch, &weather);
    patch->wind_changes = tw__wind_changes(world);
}

static float time_in(const tw__weather* weather, tw__place place, tw__vec2 move) {
    tw__weather_set(place.patch, weather);
    const tw__ellipse ellipse = tw__ellipse_at(place);
    return tw__travel_time(&ellipse, move);
}

/* The rest of its way takes as long as it would in the new weather. */
static void rescale_offer(const tw_world* world, tw__place place, const tw__weather* before, const tw__weather* after) {
    tw__cell* cell = tw__cell_at(place);
    const tw__tick start = tw__later(tw__now(world), cell->since);
    const int32_t left = tw__ticks_after(cell->due, start);
    if (left <= 0 || cell->heading >= TW__SIDES * TW__HEADINGS_A_SIDE || tw__site_at(world, place)->pace == 0) {
        return;
    }
    const tw__vec2 move = tw__heading_vector(cell->heading);
    const float time_before = time_in(before, place, move);
    cell->due = start + tw__whole_ticks((float)left * time_in(after, place, move) / time_before);
    tw__set_timer(place, tw__sooner(cell->due, cell->until));
    const tw__ellipse ellipse = tw__ellipse_at(place);
    place.patch->head_pace = tw__minf(place.patch->head_pace, tw__head_pace(&ellipse));
}

void tw__weather_refresh(const tw_world* world, tw__patch* patch) {
    const tw__weather before = patch->weather;
    const tw__weather after = sample(world, patch);
    patch->wants_weather = false;
    patch->wind_changes = tw__wind_changes(world);
    if (memcmp(&before, &after, sizeof after) == 0) {
        return;
    }
    uint32_t offered[TW__TILE];
    for (uint32_t row = 0; row < TW__TILE; row++) {
        offered[row] = patch->data->timed[row] & ~patch->data->burning[row];
    }
    patch->head_pace = TW__LONGEST_WAIT;
    TW__MASK_EACH (offered, cell) {
        rescale_offer(world, (tw__place){patch, cell}, &before, &after);
    }
    tw__weather_set(patch, &after);
    tw__aim_rays(world, patch);
}
