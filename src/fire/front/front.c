/* Moves the front through one step. A ray's offer lies at least half a cell ahead of it, so a patch can leave its rays
 * alone for as long as the head takes to go that far, and then move them together while they are in the cache. */
#include "fire/state.h"

#include "space/ground/wind.h"

enum { LONGEST_PERIOD = 16, MOST_ROUNDS = 64, RAYS_WORTH_THREADS = 2000 };

/* A fire that would cross more than half a cell in a step is moved in several rounds. */
static uint32_t count_rounds(const tw_world* world, uint32_t step_ticks) {
    float least_pace = TW__LONGEST_WAIT;
    for (uint32_t i = 0; i < world->fire->patches.count; i++) {
        least_pace = tw__minf(least_pace, world->fire->patches.items[i]->head_pace);
    }
    return 1 + (uint32_t)tw__clampf(2 * (float)step_ticks / tw__maxf(least_pace, 1), 0, MOST_ROUNDS - 1);
}

/* Periods are powers of two, so that one can change without a gap. Patches take turns by their place in the list. */
static bool has_turn(const tw__patch* patch, uint64_t turn, uint32_t step_ticks) {
    const float steps = tw__clampf(0.5F * patch->head_pace / (float)step_ticks, 1, LONGEST_PERIOD);
    const uint32_t period = 1U << tw__highest_bit((uint32_t)(int32_t)steps);
    return (turn & (period - 1)) == 0;
}

static void move_patch(void* job, uint32_t chunk, uint32_t worker) {
    const tw_world* world = job;
    tw__patch* patch = world->fire->chosen.items[chunk];
    (void)worker;
    tw__move_rays(world, patch);
    if (patch->wants_weather) {
        tw__weather_refresh(world, patch);
    }
}

/* Returns how many rays they have. */
static uint64_t list_moving_patches(tw_world* world, uint32_t step_ticks) {
    tw__fire* fire = world->fire;
    uint64_t ray_count = 0;
    fire->chosen.count = 0;
    if (!TW__RESERVE(tw__memory_of(world), &fire->chosen, fire->patches.count)) {
        tw__defer_work(world);
        return 0;
    }
    for (uint32_t i = 0; i < fire->patches.count; i++) {
        tw__patch* patch = fire->patches.items[i];
        patch->wants_weather |= patch->wind_changes != tw__wind_changes(world);
        if (has_turn(patch, world->step + i, step_ticks) && (patch->ray_count > 0 || patch->wants_weather) &&
            tw__patch_own(world, patch) &&
            (patch->ray_count == 0 || tw__patch_own_rays(world, patch, tw__ray_room(patch)))) {
            fire->chosen.items[fire->chosen.count++] = patch;
            ray_count += patch->ray_count;
        }
    }
    return ray_count;
}

static void move_rays(tw_world* world, uint32_t step_ticks) {
    static const tw__tasks alone = {.thread_count = 1};
    tw__fire* fire = world->fire;
    const bool is_large = list_moving_patches(world, step_ticks) >= RAYS_WORTH_THREADS;
    tw__run_chunks(is_large ? &world->host->tasks : &alone, fire->chosen.count, move_patch, world);
    for (uint32_t i = 0; i < fire->chosen.count; i++) {
        tw__patch* patch = fire->chosen.items[i];
        while (patch->leaving > 0) {
            patch->leaving--;
            tw__hand_over_ray(world, patch, patch->rays[patch->ray_count + patch->leaving]);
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
        move_rays(world, step_ticks);
        tw__run_timers(world);
    }
}
