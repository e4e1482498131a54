/* Where a body has room. */
#include "space/ground/paint.h"
#include "space/ground/terrain.h"
#include "space/query/blockers.h"
#include "space/query/water.h"

/* The search for room tries rings that widen by this factor, so it reaches 1 km in about 50. */
#define RING_GROWTH 1.15
enum { MOST_DIRECTIONS = 32 };

float tw__rise_over_run(float slope) {
    return slope < 1.57F ? (float)(tw__sin((double)slope) / tw__cos((double)slope)) : TW__NO_LIMIT;
}

typedef struct stance {
    const tw__body* body;
    double position[3];
} stance;

static bool is_too_close(void* user, const tw__blocker* blocker) {
    const stance* job = user;
    tw__vec3 normal;
    return tw__blocker_distance(blocker, job->body, job->position, &normal) < tw__body_radius(job->body) - TW__SKIN;
}

static bool is_in_its_medium(const tw_world* world, const tw__body* body, const double position[3]) {
    const bool is_over_ground =
        tw__cell_exists(world, tw__cell_of(world, 0, position[0]), tw__cell_of(world, 1, position[2]));
    if (body->medium == TW_MEDIUM_LAND) {
        return is_over_ground || !tw__has_ground(world);
    }
    const double depth = (double)tw__water_surface(world, position) - position[1];
    return (body->wading_depth >= TW__NO_LIMIT || (body->medium == TW_MEDIUM_WATER ? depth >= 0 : depth <= 0)) &&
           (!is_over_ground || position[1] >= (double)tw__height_at(world, position[0], position[2]));
}

static stance stance_at(const tw_world* world, const tw__body* body, const double position[3]) {
    return (stance){body, {position[0], tw__body_height(world, body, position), position[2]}};
}

bool tw__can_stand(const tw_world* world, const tw__body* body, const double position[3]) {
    stance job = stance_at(world, body, position);
    return is_in_its_medium(world, body, position) &&
           !tw__blockers_search(world, body, job.position, job.position, TW__MEETS_ALL, is_too_close, &job);
}

typedef struct room_search {
    const tw_world* world;
    const tw__body* body;
    const double* center;
    tw__room_fn* accept;
    void* user;
    double* found;
} room_search;

static bool try_offset(const room_search* job, double x, double y, double z) {
    const double position[3] = {tw__clamp(job->center[0] + x, -TW__REACH, TW__REACH),
                                tw__clamp(job->center[1] + y, -TW__REACH, TW__REACH),
                                tw__clamp(job->center[2] + z, -TW__REACH, TW__REACH)};
    stance place = stance_at(job->world, job->body, position);
    if (!tw__can_stand(job->world, job->body, place.position) ||
        (job->accept && !job->accept(job->user, place.position))) {
        return false;
    }
    memcpy(job->found, place.position, sizeof place.position);
    return true;
}

/* A pond may be far thinner than the rings are apart, so a swimmer tries the middle of the water under each point. */
static bool try_water(const room_search* job, double x, double z, double max_distance) {
    const double position[3] = {job->center[0] + x, job->center[1], job->center[2] + z};
    const double bed =
        (double)tw__surface_at(job->world, tw__layer_under(job->world, position), position[0], position[2]);
    const double surface = (double)tw__water_surface(job->world, position);
    const double margin = tw__min((surface - bed) / 2, tw__body_radius(job->body) + 0.1);
    const double y = tw__clamp(position[1], bed + margin, surface - margin) - position[1];
    return margin > 0 && x * x + y * y + z * z <= max_distance * max_distance && try_offset(job, x, y, z);
}

static bool try_ring(const room_search* job, double radius, double spacing, double max_distance) {
    const bool walks = job->body->medium == TW_MEDIUM_LAND;
    const bool swims = job->body->medium == TW_MEDIUM_WATER && tw__has_ground(job->world);
    const int32_t count = 4 * (int32_t)tw__clamp(TW__PI / 2 * radius / spacing, 2, MOST_DIRECTIONS / 4.0);
    for (int32_t i = 0; i < count; i++) {
        const double x = radius * tw__sin(2 * TW__PI * i / count);
        const double z = radius * tw__cos(2 * TW__PI * i / count);
        if (try_offset(job, x, 0, z) || (swims && try_water(job, x, z, max_distance))) {
            return true;
        }
    }
    return !walks && (try_offset(job, 0, radius, 0) || try_offset(job, 0, -radius, 0));
}

bool tw__find_room(const tw_world* world, const tw__body* body, const double position[3], float max_distance,
                   tw__room_fn* accept, void* user, double out_position[3]) {
    const double center[3] = {position[0], position[1], position[2]};
    const room_search job = {world, body, center, accept, user, out_position};
    const double spacing = tw__min(world->def.cell_size / 2, 0.25);
    const double most = (double)max_distance;
    if (try_offset(&job, 0, 0, 0) ||
        (body->medium == TW_MEDIUM_WATER && tw__has_ground(world) && try_water(&job, 0, 0, most))) {
        return true;
    }
    for (double radius = 0; radius < most;) {
        radius = tw__min(tw__max(radius + spacing, radius * RING_GROWTH), most);
        if (try_ring(&job, radius, spacing, most)) {
            return true;
        }
    }
    return false;
}
