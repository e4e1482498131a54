/* The fixed step. */
#include "world/world.h"

#include "agent/system.h"
#include "base/params/output.h"
#include "burnable/system.h"
#include "field/gas/system.h"
#include "field/hazard/system.h"
#include "fire/system.h"
#include "flock/system.h"
#include "leaves/system.h"
#include "pattern/system.h"
#include "space/space.h"

static void publish_events(tw_world* world) {
    for (uint32_t i = 0; i < world->system_count; i++) {
        if (world->systems[i]->publish_events) {
            world->systems[i]->publish_events(world);
        }
    }
}

/* Data flows down this list once in each step. */
static const struct {
    const char* name;
    void (*run)(tw_world* world);
} phases[TW__PHASE_COUNT] = {
    {"timeline", tw__timeline_step}, {"space", tw__space_step},         {"leaves", tw__leaves_step},
    {"fire", tw__fire_step},         {"burnables", tw__burnables_step}, {"patterns", tw__patterns_step},
    {"gases", tw__gases_step},       {"hazard", tw__hazard_step},       {"flocks", tw__flocks_step},
    {"agents", tw__agents_step},     {"events", publish_events},
};

static tw_result run_step(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)arguments;
    (void)out_id;
    tw__world_owner* owner = tw__world_owner_of(world);
    owner->host.deferred_work = false;
    owner->host.limit_reached = NULL;
    double start = tw__clock();
    for (uint32_t i = 0; i < TW__PHASE_COUNT; i++) {
        phases[i].run(world);
        const double end = tw__clock();
        owner->phase_seconds[i] = end - start;
        start = end;
    }
    owner->host.keeps_events = true;
    owner->host.hides_events = false;
    owner->host.history.moment++;
    world->step++;
    tw__replay_note_step(world);
    return tw__result_of_step(world);
}

/* The argument is not read: how the steps of a journal are grouped is up to whoever applies it. */
const tw__call_type tw__step_call = {
    .name = "tw_world_step",
    .run = run_step,
    .parameters = {TW__INTEGER("keeps_events", 0, 1)},
};

static tw_result hide_events(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)arguments;
    (void)out_id;
    world->host->hides_events = !world->host->keeps_events;
    return TW_OK;
}

/* An advance that runs no step. It is journaled, so that a world that follows frame by frame repeats no event. */
const tw__call_type tw__empty_advance_call = {.name = "tw_world_advance", .run = hide_events};

static tw_result step(tw_world* world) {
    const tw__value arguments[] = {{.integer = 0}};
    const tw_result result = tw__call(world, &tw__step_call, arguments, NULL);
    if (result >= 0 && !world->host->deferred.is_open) {
        tw__agents_after_step(world);
    }
    return result;
}

tw_result tw_world_step(tw_world* world) {
    TW__TRY(tw__require_idle(world));
    world->host->keeps_events = false;
    return step(world);
}

static tw_result check_frame(const tw_world* world, double seconds, uint32_t max_steps) {
    TW__TRY(tw__require_direct(world, "tw_world_advance"));
    if (!(seconds >= 0 && seconds <= 1e9)) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "tw_world_advance: seconds is %g; it must be from 0 to 1e9", seconds);
    }
    if (max_steps == 0) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "tw_world_advance: max_steps is 0; it must be 1 or more");
    }
    return TW_OK;
}

tw_result tw_world_advance(tw_world* world, double seconds, uint32_t max_steps, uint32_t* out_steps,
                           float* out_fraction) {
    TW__TRY(check_frame(world, seconds, max_steps));
    tw__world_owner* owner = tw__world_owner_of(world);
    const double due = owner->spare_steps + seconds * world->def.step_rate;
    /* The margin lets a frame of exactly one step count as one, although a float may round it down. */
    const uint64_t whole = (uint64_t)(due + 1e-6);
    owner->host.keeps_events = false;
    tw_result result = whole == 0 ? tw__call(world, &tw__empty_advance_call, NULL, NULL) : TW_OK;
    uint32_t steps = 0;
    for (; steps < whole && steps < max_steps; steps++) {
        const tw_result stepped = step(world);
        if (stepped < 0 && steps == 0) {
            return stepped;
        }
        result = stepped == TW_OK ? result : TW_PARTIAL;
        if (stepped < 0) {
            break;
        }
    }
    owner->spare_steps = tw__clamp(due - (double)whole, 0, 1);
    if (out_steps) {
        *out_steps = steps;
    }
    if (out_fraction) {
        *out_fraction = (float)owner->spare_steps;
    }
    return result;
}

tw_result tw_world_read_profile(const tw_world* world, uint32_t first, uint32_t capacity, tw_phase_time* phase_times,
                                uint32_t phase_size, uint32_t* out_count) {
    if (!world) {
        return TW_ERROR_ARGUMENT;
    }
    tw_phase_time times[TW__PHASE_COUNT] = {0};
    for (uint32_t i = 0; i < TW__PHASE_COUNT; i++) {
        memcpy(times[i].name, phases[i].name, strlen(phases[i].name));
        times[i].seconds = tw__world_owner_of(world)->phase_seconds[i];
    }
    return tw__give_items(world, times, TW__PHASE_COUNT, sizeof *times, first, capacity, phase_times, phase_size,
                          out_count);
}
