#include "space/ground/wind.h"

#include "base/math/random.h"
#include "base/params/output.h"
#include "space/state.h"

enum { MOST_SPEED = 100 };

#define ROW(key, text) TW__ROW(#key, FLOAT, tw_wind_def, key, text)

static const tw__row rows[] = {
    {ROW(velocity, "Where the air goes, along x and z."), .unit = "m/s", .minimum = -MOST_SPEED, .maximum = MOST_SPEED},
    {ROW(gust, "How far the wind strays, as a share of its speed."), .maximum = 1},
    {ROW(gust_size, "The width of one gust."), .unit = "m", .minimum = 1, .maximum = 10000, .initial = {40}},
    {ROW(gust_time, "How long one gust lasts."), .unit = "s", .minimum = 0.5, .maximum = 3600, .initial = {6}},
    {ROW(blend, "The time over which a change takes effect."), .unit = "s", .maximum = 86400},
};

static void* wind_of(const tw_world* world) {
    return &world->space->wind;
}

static float blended_share(const tw_world* world) {
    const tw__wind* wind = &world->space->wind;
    const double seconds = (double)(world->step - wind->set_at_step) / world->def.step_rate;
    return seconds >= (double)wind->def.blend ? 1 : (float)(seconds / (double)wind->def.blend);
}

void tw__wind_step(tw_world* world) {
    tw__wind* wind = &world->space->wind;
    const float wanted[3] = {wind->def.velocity[0], wind->def.velocity[1], wind->def.gust};
    const float share = blended_share(world);
    bool has_moved = false;
    for (int i = 0; i < 3; i++) {
        const float now = share == 1 ? wanted[i] : tw__lerpf(wind->blend_from[i], wanted[i], share);
        has_moved = has_moved || now != wind->now[i];
        wind->now[i] = now;
    }
    /* The end of a blend counts too, since samples are not refreshed once the wind is constant. */
    wind->changes += has_moved && share == 1;
}

static void changed(tw_world* world, void* item) {
    tw__wind* wind = item;
    memcpy(wind->blend_from, wind->now, sizeof wind->now);
    wind->set_at_step = world->step;
    tw__wind_step(world);
}

const tw__table tw__wind_table = {
    TW__TABLE("wind", tw_wind_def, rows, "The moving air."),
    .single = wind_of,
    .changed = changed,
};

uint32_t tw__wind_changes(const tw_world* world) {
    return world->space->wind.changes;
}

bool tw__wind_is_constant(const tw_world* world) {
    const tw__wind* wind = &world->space->wind;
    const bool is_settled = wind->now[0] == wind->def.velocity[0] && wind->now[1] == wind->def.velocity[1];
    const bool is_calm = wind->now[0] == 0 && wind->now[1] == 0;
    return is_settled && (is_calm || (wind->now[2] == 0 && wind->def.gust == 0));
}

tw__vec2 tw__wind_at(const tw_world* world, double x, double z) {
    const tw__wind* wind = &world->space->wind;
    const tw__vec2 steady = {wind->now[0], wind->now[1]};
    if (wind->now[2] == 0) {
        return steady;
    }
    const uint64_t seed = tw__random(world->def.seed, 0, 0, TW__PURPOSE('g', 'u', 's', 't'));
    const double across = tw__clamp(x / (double)wind->def.gust_size, -1e9, 1e9);
    const double along = tw__clamp(z / (double)wind->def.gust_size, -1e9, 1e9);
    const double age = tw__min(tw__time(world) / (double)wind->def.gust_time, 1e9);
    /* Gradient noise is 0 on its lattice, so the two fields are set apart to keep them from resting together. */
    const float surge =
        1 + wind->now[2] * tw__clampf(1.6F * tw__noise(seed, across + 0.3, age + 0.4, along + 0.7), -1, 1);
    const float veer = wind->now[2] * tw__noise(tw__mix(seed), across + 0.8, age + 0.9, along + 0.2);
    return (tw__vec2){steady.x * surge - steady.z * veer, steady.z * surge + steady.x * veer};
}

void tw__archive_wind(tw__archive* archive) {
    tw__wind* wind = &archive->world->space->wind;
    tw__archive_def(archive, &tw__wind_table, &wind->def);
    tw__archive_floats(archive, wind->blend_from, 2, 2 * MOST_SPEED);
    tw__archive_floats(archive, &wind->blend_from[2], 1, 2);
    tw__archive_floats(archive, wind->now, 2, 2 * MOST_SPEED);
    tw__archive_floats(archive, &wind->now[2], 1, 2);
    tw__archive_u64(archive, &wind->set_at_step);
    tw__archive_u32(archive, &wind->changes);
}

tw_result tw_wind_def_init(tw_wind_def* def, uint32_t size) {
    return tw__def_init(&tw__wind_table, def, size);
}

tw_result tw_wind_get_def(const tw_world* world, tw_wind_def* def, uint32_t size) {
    return tw__object_get_def(world, &tw__wind_table, 0, def, size);
}

tw_result tw_wind_set_def(tw_world* world, const tw_wind_def* def) {
    return tw__object_set_def(world, &tw__wind_table, 0, def, NULL);
}

tw_result tw_wind_get_velocity(const tw_world* world, double x, double z, float* out_velocity) {
    const double point[2] = {x, z};
    const float no_offset[2] = {0, 0};
    return tw_wind_sample(world, point, no_offset, 0, 1, out_velocity);
}

tw_result tw_wind_sample(const tw_world* world, const double* origin, const float* points, uint32_t stride,
                         uint32_t count, float* velocities) {
    TW__TRY(tw__check_points(world, origin, points, 2, &stride, count));
    TW__TRY(count > 0 ? tw__require(world, velocities, "velocities") : TW_OK);
    for (uint32_t i = 0; i < count; i++) {
        double point[2];
        tw__point_at(origin, points, 2, stride, i, point);
        const tw__vec2 velocity = tw__wind_at(world, point[0], point[1]);
        velocities[(size_t)i * 2] = velocity.x;
        velocities[(size_t)i * 2 + 1] = velocity.z;
    }
    return TW_OK;
}
