/* Retiming the front when the weather changes. */
#include "fire/front/candidate.h"

static float time_in(const tw__tile_weather* weather, tw__cell_ref ref, tw__vec2 move) {
    tw__weather_set(ref.tile, weather);
    const tw__ellipse ellipse = tw__ellipse_at(ref);
    return tw__travel_time(&ellipse, move);
}

/* The rest of its way takes as long as it would in the new weather. */
static void rescale_candidate(const tw_world* world, tw__cell_ref ref, const tw__tile_weather* before,
                              const tw__tile_weather* after) {
    tw__burn_state* cell = tw__burn_state_at(ref);
    const tw__fire_time start = tw__later(tw__fire_now(world), cell->since);
    const int32_t left = tw__ticks_after(cell->due, start);
    if (left <= 0 || cell->heading >= TW__SIDES * TW__HEADINGS_A_SIDE ||
        tw__properties_at(world, ref)->ticks_per_cell == 0) {
        return;
    }
    const tw__vec2 move = tw__vector_of_heading(cell->heading);
    const float time_before = time_in(before, ref, move);
    cell->due = start + tw__whole_ticks((float)left * time_in(after, ref, move) / time_before);
    tw__set_timer(ref, tw__sooner(cell->due, cell->until));
    const tw__ellipse ellipse = tw__ellipse_at(ref);
    ref.tile->head_ticks = tw__minf(ref.tile->head_ticks, tw__head_ticks(&ellipse));
}

void tw__weather_refresh(const tw_world* world, tw__fire_tile* tile) {
    const tw__tile_weather before = tile->weather;
    const tw__tile_weather after = tw__weather_sample(world, tile);
    tile->wants_weather = false;
    tile->wind_changes = tw__wind_changes(world);
    if (memcmp(&before, &after, sizeof after) == 0) {
        return;
    }
    uint32_t preheating[TW__TILE];
    for (uint32_t row = 0; row < TW__TILE; row++) {
        preheating[row] = tile->data->timed[row] & ~tile->data->burning[row];
    }
    tile->head_ticks = TW__LONGEST_WAIT;
    TW__MASK_EACH (preheating, cell) {
        rescale_candidate(world, (tw__cell_ref){tile, cell}, &before, &after);
    }
    tw__weather_set(tile, &after);
    tw__aim_markers(world, tile);
}
