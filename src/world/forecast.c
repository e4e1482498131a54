/* A forecast runs a copy of the world as far as its burnables. The copy shares every tile until it writes to one. */
#include "fire/cells/reading.h"

#include "base/params/output.h"
#include "burnable/system.h"
#include "fire/system.h"

enum { LONGEST_FORECAST = 86400, CHECKS_A_SECOND = 2 };

typedef struct target {
    int32_t x, z;
    tw__timestamp lit_before; /* when the forecast began */
    float seconds;
} target;

struct tw_forecast {
    tw_world copy;
    uint64_t last_step;
    double start;
    double seconds;
    uint32_t layer;
    uint32_t unreached; /* targets on the ground */
    uint32_t count;
    target targets[];
};

static uint64_t size_for(uint32_t count) {
    return sizeof(tw_forecast) + (uint64_t)count * sizeof(target);
}

static target target_at(const tw_world* world, uint32_t layer, const double point[2]) {
    const int32_t x = tw__cell_of(world, 0, point[0]);
    const int32_t z = tw__cell_of(world, 1, point[1]);
    const tw__fire_tile* tile = tw__fire_tile_find(world, layer, x >> TW__TILE_BITS, z >> TW__TILE_BITS);
    const bool is_burning = tile && tw__mask_has(tile->data->burning, tw__cell_in_tile(x, z));
    return (target){x, z, tw__bed_cell_at(world, layer, x, z).lit, is_burning ? 0.0F : -1.0F};
}

/* Packing a tile can round an old ignition down, but never up. */
static void check_targets(tw_forecast* forecast) {
    forecast->unreached = 0;
    for (target* point = forecast->targets; point < forecast->targets + forecast->count; point++) {
        if (point->seconds >= 0 || !tw__cell_exists(&forecast->copy, point->x, point->z)) {
            continue;
        }
        const tw__timestamp lit = tw__bed_cell_at(&forecast->copy, forecast->layer, point->x, point->z).lit;
        if (lit > point->lit_before) {
            point->seconds = (float)tw__clamp(tw__timestamp_seconds(lit) - forecast->start, 0, forecast->seconds);
        } else {
            forecast->unreached++;
        }
    }
}

static tw_result check_request(const tw_world* world, uint32_t count, uint32_t layer, double seconds) {
    TW__TRY(tw__require_layer(world, layer));
    if (count > TW_MAX_FORECAST_POINTS) {
        return tw__fail(world, TW_ERROR_LIMIT, "tw_forecast_create: count is %u; it must be at most %d", count,
                        TW_MAX_FORECAST_POINTS);
    }
    if (!(seconds >= 0 && seconds <= LONGEST_FORECAST)) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "tw_forecast_create: seconds is %g; it must be from 0 to %d", seconds,
                        LONGEST_FORECAST);
    }
    return TW_OK;
}

tw_result tw_forecast_create(tw_world* world, const double* origin, const float* points, uint32_t stride,
                             uint32_t count, uint32_t layer, double seconds, tw_forecast** out_forecast) {
    TW__TRY(tw__require_idle(world));
    TW__TRY(tw__require(world, out_forecast, "out_forecast"));
    TW__TRY(check_request(world, count, layer, seconds));
    TW__TRY(tw__check_points(world, origin, points, 2, &stride, count));
    tw_forecast* forecast = tw__allocate_zeroed(tw__memory_of(world), size_for(count));
    if (!forecast) {
        return tw__out_of_memory(world);
    }
    const tw_result result = tw__state_clone(world, &tw__burnables_system, &forecast->copy);
    if (result < 0) {
        tw__free(tw__memory_of(world), forecast, size_for(count));
        return result;
    }
    forecast->copy.fire->is_forecast = true;
    forecast->last_step = world->step + tw__steps_for(world, seconds);
    forecast->start = tw__time(world);
    forecast->seconds = seconds;
    forecast->layer = layer;
    forecast->count = count;
    for (uint32_t i = 0; i < count; i++) {
        double point[2];
        tw__point_at(origin, points, 2, stride, i, point);
        forecast->targets[i] = target_at(world, layer, point);
    }
    check_targets(forecast);
    *out_forecast = forecast;
    return TW_OK;
}

static bool is_complete(const tw_forecast* forecast) {
    const tw_world* copy = &forecast->copy;
    return forecast->unreached == 0 || copy->step >= forecast->last_step || copy->fire->records.live_count == 0;
}

static void run(tw_forecast* forecast, uint32_t max_steps) {
    tw_world* copy = &forecast->copy;
    const uint32_t period = tw__maxu(copy->def.step_rate / CHECKS_A_SECOND, 1);
    for (uint32_t i = 0; i < max_steps && !is_complete(forecast) && !copy->host->deferred_work; i++) {
        tw__space_step(copy);
        tw__fire_step(copy);
        tw__burnables_step(copy);
        if (++copy->step % period == 0) {
            check_targets(forecast);
        }
    }
    check_targets(forecast);
}

tw_result tw_forecast_advance(tw_forecast* forecast, uint32_t max_steps) {
    if (!forecast) {
        return TW_ERROR_ARGUMENT;
    }
    tw_world* copy = &forecast->copy;
    TW__TRY(tw__require_idle(copy));
    if (max_steps == 0) {
        return tw__fail(copy, TW_ERROR_ARGUMENT, "tw_forecast_advance: max_steps is 0; it must be 1 or more");
    }
    const uint64_t mode = tw__float_mode_enter();
    copy->host->is_busy = true;
    copy->host->deferred_work = false;
    run(forecast, max_steps);
    copy->host->is_busy = false;
    tw__float_mode_leave(mode);
    if (copy->host->deferred_work) {
        return tw__out_of_memory(copy);
    }
    return is_complete(forecast) ? TW_OK : TW_PARTIAL;
}

tw_result tw_forecast_read(const tw_forecast* forecast, uint32_t first, uint32_t capacity, float* seconds,
                           uint32_t* out_count) {
    if (!forecast) {
        return TW_ERROR_ARGUMENT;
    }
    tw__listing page;
    TW__TRY(tw__listing_begin(&forecast->copy, &page, first, capacity, seconds, sizeof *seconds, sizeof *seconds));
    page.offered = first;
    for (uint32_t i = first; i < forecast->count && i - first < page.capacity; i++) {
        tw__listing_offer(&page, &forecast->targets[i].seconds);
    }
    page.offered = forecast->count;
    return tw__listing_finish(&page, out_count);
}

void tw_forecast_destroy(tw_forecast* forecast) {
    if (forecast) {
        tw__state_destroy(&forecast->copy);
        tw__free(tw__memory_of(&forecast->copy), forecast, size_for(forecast->count));
    }
}
