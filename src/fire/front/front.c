/* Moves the front through one step. A marker's candidate lies at least half a cell ahead of it, so a tile can leave its
 * markers alone for as long as the head takes to go that far, and then move them together while they are in the cache.
 */
#include "fire/front/front.h"

#include "space/ground/wind.h"

enum { LONGEST_PERIOD = 16, MOST_ROUNDS = 64, MARKERS_WORTH_THREADS = 2000 };

/* A fire that would cross more than half a cell in a step is moved in several rounds. */
static uint32_t count_rounds(const tw_world* world, uint32_t step_ticks) {
    float least_ticks = TW__LONGEST_WAIT;
    for (uint32_t i = 0; i < tw__fire_tile_count(world->fire); i++) {
        least_ticks = tw__minf(least_ticks, tw__fire_tile_at(world->fire, i)->head_ticks);
    }
    return 1 + (uint32_t)tw__clampf(2 * (float)step_ticks / tw__maxf(least_ticks, 1), 0, MOST_ROUNDS - 1);
}

/* Periods are powers of two, so that one can change without a gap. Tiles take turns by their place in the list. */
static bool has_turn(const tw__fire_tile* tile, uint64_t turn, uint32_t step_ticks) {
    const float steps = tw__clampf(0.5F * tile->head_ticks / (float)step_ticks, 1, LONGEST_PERIOD);
    const uint32_t period = 1U << tw__highest_bit((uint32_t)(int32_t)steps);
    return (turn & (period - 1)) == 0;
}

static void move_tile(void* job, uint32_t chunk, uint32_t worker) {
    const tw_world* world = job;
    tw__fire_tile* tile = world->fire->chosen.items[chunk];
    (void)worker;
    tw__move_markers(world, tile);
    if (tile->wants_weather) {
        tw__weather_refresh(world, tile);
    }
}

/* Returns how many markers they have. */
static uint64_t list_moving_tiles(tw_world* world, uint32_t step_ticks) {
    tw__fire* fire = world->fire;
    uint64_t marker_count = 0;
    fire->chosen.count = 0;
    if (!TW__RESERVE(tw__memory_of(world), &fire->chosen, tw__fire_tile_count(fire))) {
        tw__defer_work(world);
        return 0;
    }
    for (uint32_t i = 0; i < tw__fire_tile_count(fire); i++) {
        tw__fire_tile* tile = tw__fire_tile_at(fire, i);
        tile->wants_weather |= tile->wind_changes != tw__wind_changes(world);
        if (has_turn(tile, world->step + i, step_ticks) && (tile->marker_count > 0 || tile->wants_weather) &&
            tw__fire_tile_own(world, tile) &&
            (tile->marker_count == 0 || tw__own_markers(world, tile, tw__marker_room(tile)))) {
            fire->chosen.items[fire->chosen.count++] = tile;
            marker_count += tile->marker_count;
        }
    }
    return marker_count;
}

static void move_markers(tw_world* world, uint32_t step_ticks) {
    static const tw__tasks alone = {.thread_count = 1};
    tw__fire* fire = world->fire;
    const bool is_large = list_moving_tiles(world, step_ticks) >= MARKERS_WORTH_THREADS;
    tw__run_chunks(is_large ? &world->host->tasks : &alone, fire->chosen.count, move_tile, world);
    for (uint32_t i = 0; i < fire->chosen.count; i++) {
        tw__fire_tile* tile = fire->chosen.items[i];
        while (tile->leaving > 0) {
            tile->leaving--;
            tw__hand_over_marker(world, tile, tile->markers[tile->marker_count + tile->leaving]);
        }
    }
}

void tw__advance_front(tw_world* world) {
    tw__fire* fire = world->fire;
    const uint64_t start = fire->clock;
    const uint64_t end = tw__clock_at(world, world->step + 1);
    const uint32_t step_ticks = TW__TICK_RATE / world->def.step_rate;
    const uint32_t rounds = count_rounds(world, step_ticks);
    for (uint32_t round = 1; round <= rounds; round++) {
        fire->clock = round == rounds ? end : start + step_ticks * round / rounds;
        move_markers(world, step_ticks);
        tw__run_timers(world);
    }
}
