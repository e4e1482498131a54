/* Adding members. */
#include "base/math/random.h"
#include "base/params/output.h"
#include "flock/members/members.h"
#include "flock/steering/place.h"
#include "flock/steering/route.h"
#include "space/objects/solid.h"
#include "space/query/water.h"

/* A walker tries longer, since it would have to wade out of water, or would fall beside its floor. */
enum { SPAWN_TRIES = 8, WALKER_TRIES = 128 };

tw_result tw__members_prepare(tw_world* world, tw__flock* flock, uint32_t count) {
    TW__TRY(tw__refuse_external(world, flock));
    if (count > TW_MAX_FLOCK_MEMBERS - flock->count) {
        return tw__fail(world, TW_ERROR_LIMIT, "the flock '%s' would have %llu members; it may have at most %d",
                        flock->def.name, (unsigned long long)flock->count + count, TW_MAX_FLOCK_MEMBERS);
    }
    if (count > UINT32_MAX - flock->next_id) {
        return tw__fail(world, TW_ERROR_LIMIT, "the flock '%s' has used up its member ids; create it anew",
                        flock->def.name);
    }
    return tw__members_reserve(world, flock, flock->count + count) ? TW_OK : tw__out_of_memory(world);
}

static tw__vec3 limit_pitch(const tw__flock_rules* rules, tw__vec3 heading) {
    if (fabsf(heading.y) <= rules->pitch_sine || rules->pitch_sine >= 1) {
        return heading;
    }
    const tw__vec3 level = tw__normalize3((tw__vec3){heading.x, 0, heading.z}, (tw__vec3){1, 0, 0});
    return (tw__vec3){level.x * rules->pitch_cosine, tw__clampf(heading.y, -rules->pitch_sine, rules->pitch_sine),
                      level.z * rules->pitch_cosine};
}

void tw__member_append(tw__flock* flock, uint32_t id, tw__vec3 position, tw__vec3 heading) {
    const tw__members* members = &flock->members;
    const uint32_t index = flock->count++;
    if (tw__length3(heading) < 1e-9F) {
        heading = tw__random_direction(tw__random(flock->seed, 0, id, TW__PURPOSE('h', 'e', 'a', 'd')));
    }
    tw__set_column_vector(members->position, index, position);
    tw__set_column_vector(members->heading, index, limit_pitch(&flock->rules, tw__normalize3(heading, heading)));
    members->speed[index] = flock->def.kind == TW_FLOCK_HERD ? flock->def.graze_speed : tw__own_speed(&flock->def, id);
    members->id[index] = id;
    members->motion[index] = id * BOIDS_TRAIT_PHASE >> 16;
    members->fear[index] = 0;
    members->route[index] = 0;
    members->danger[index] = 0;
    flock->next_id = tw__maxu(flock->next_id, id + 1);
}

void tw__members_admit(tw_world* world, tw__flock* flock, uint32_t first) {
    tw__distribute_routes(world, flock, first);
    tw__flock_notice_water(world, flock);
    tw__place_members(world, flock, first);
    tw__members_measure(world, flock, first);
}

static void spawn_center(const tw_flock_def* def, double center[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const double middle = (def->spawn_box[axis] + def->spawn_box[3 + axis]) / 2;
        const double point = def->spawn_shape == TW_SPAWN_SPHERE ? def->spawn_sphere[axis] : def->home[axis];
        center[axis] = def->spawn_shape == TW_SPAWN_BOX ? middle : point;
    }
}

/* A random offset from the center of the spawn shape. */
static tw__vec3 spawn_offset(const tw_flock_def* def, uint64_t bits) {
    tw__vec3 unit;
    do {
        bits = tw__combine(bits, 1);
        unit = (tw__vec3){tw__random_signed(bits), tw__random_signed(bits << 24), tw__random_signed(tw__mix(bits))};
    } while (def->spawn_shape != TW_SPAWN_BOX && tw__dot3(unit, unit) > 1);
    if (def->spawn_shape != TW_SPAWN_BOX) {
        return tw__scale3(unit, def->spawn_radius);
    }
    const tw__vec3 half = tw__scale3(tw__offset3(def->spawn_box + 3, def->spawn_box), 0.5F);
    return (tw__vec3){unit.x * half.x, unit.y * half.y, unit.z * half.z};
}

typedef struct spawner {
    tw__habitat habitat;
    tw__vec3 middle;  /* of the spawn shape */
    tw__vec3 water;   /* the nearest to that, for swimmers */
    bool is_hopeless; /* a member has found no place in the shape, so the rest give up sooner */
    bool has_looked_for_water;
    bool has_water;
} spawner;

static bool is_good_place(const tw__habitat* habitat, tw__vec3 point) {
    const tw__member_place at = tw__place_at(habitat, point);
    const bool is_open = !tw__has_ground(habitat->world) && !tw__has_solids(habitat->world);
    return at.point.x == point.x && at.point.z == point.z &&
           (at.point.y == point.y || tw__flock_walks(habitat->flock)) && !at.is_off_limits &&
           (is_open || tw__member_fits(habitat, &habitat->body, at.point));
}

/* A small pond far off would fall between the places that a search for room tries. */
static bool find_water(spawner* self) {
    const tw__flock* flock = self->habitat.flock;
    double position[3];
    tw__flock_to_world(flock, self->middle, position);
    const bool has_pond = tw__find_painted_water(self->habitat.world, position, position);
    const tw__vec3 pond = tw__offset3(position, flock->origin);
    const float farthest = has_pond ? tw__length3(tw__subtract3(pond, self->middle)) : (float)TW__REACH;
    return tw__find_member_room(&self->habitat, self->middle, farthest, NULL, &self->water) ||
           (has_pond && tw__find_member_room(&self->habitat, pond, BOIDS_SHORE_SEARCH, NULL, &self->water));
}

/* Where the shape holds little or no water, it moves to the nearest and shrinks, and each member takes a depth there.
 */
static tw__vec3 place_in_water(spawner* self, uint64_t bits, tw__vec3 fallback) {
    if (!self->has_looked_for_water) {
        self->has_looked_for_water = true;
        self->has_water = find_water(self);
    }
    float scale = 1;
    for (uint32_t tries = 0; self->has_water && tries < 2 * SPAWN_TRIES; tries++) {
        bits = tw__combine(bits, tries);
        scale *= tries < SPAWN_TRIES ? 1 : 0.5F;
        const tw__vec3 offset = tw__scale3(spawn_offset(&self->habitat.flock->def, bits), scale);
        tw__vec3 place = {self->water.x + offset.x, self->water.y, self->water.z + offset.z};
        float bed = 0;
        float surface = 0;
        tw__water_under(&self->habitat, place, &bed, &surface);
        const float margin = tw__minf((surface - bed) / 2, 1) * (0.55F + 0.45F * tw__random_signed(bits));
        place.y = tw__clampf(place.y + offset.y, bed + margin, surface - margin);
        if (margin > 0 && is_good_place(&self->habitat, place)) {
            return place;
        }
    }
    return self->has_water ? self->water : fallback;
}

static tw__vec3 spawn_place(spawner* self) {
    const tw__flock* flock = self->habitat.flock;
    tw__vec3 place = self->middle;
    uint64_t bits = 0;
    const uint32_t most_tries = tw__flock_walks(flock) && !self->is_hopeless ? WALKER_TRIES : SPAWN_TRIES;
    for (uint32_t tries = 0; tries < most_tries; tries++) {
        bits = tw__random(flock->seed, tries, flock->next_id, TW__PURPOSE('s', 'p', 'w', 'n'));
        place = tw__add3(self->middle, spawn_offset(&flock->def, bits));
        if (is_good_place(&self->habitat, place)) {
            return place;
        }
    }
    self->is_hopeless = true;
    return self->habitat.has_banks ? place_in_water(self, bits, place) : place;
}

void tw__members_spawn(tw_world* world, tw__flock* flock, uint32_t count) {
    const uint32_t first = flock->count;
    double center[3];
    spawn_center(&flock->def, center);
    if (first == 0) {
        tw__members_reset(world, flock, center);
    }
    tw__flock_notice_water(world, flock);
    spawner self = {.habitat = tw__habitat_of(world, flock, NULL), .middle = tw__offset3(center, flock->origin)};
    for (uint32_t i = 0; i < count; i++) {
        tw__member_append(flock, flock->next_id, spawn_place(&self), (tw__vec3){0, 0, 0});
    }
    tw__members_admit(world, flock, first);
}

static tw_result spawn_members(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    tw__flock* flock = arguments[0].item;
    TW__TRY(tw__members_prepare(world, flock, (uint32_t)arguments[1].integer));
    *out_id = flock->next_id;
    tw__members_spawn(world, flock, (uint32_t)arguments[1].integer);
    return TW_OK;
}

const tw__call_type tw__flock_spawn_call = {
    .name = "tw_flock_spawn_members",
    .run = spawn_members,
    .parameters = {TW__ID("flock", &tw__flock_table), TW__INTEGER("count", 0, TW_MAX_FLOCK_MEMBERS)},
};

tw_result tw_flock_spawn_members(tw_world* world, tw_id flock, uint32_t count, tw_id* out_first_id) {
    const tw__value arguments[] = {{.integer = flock}, {.integer = count}};
    return tw__call(world, &tw__flock_spawn_call, arguments, out_first_id);
}

static tw_result add_members(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    tw__flock* flock = arguments[0].item;
    const double* origin = arguments[1].data;
    const tw__value* positions = &arguments[2];
    const tw__value* headings = &arguments[3];
    TW__TRY(tw__members_prepare(world, flock, positions->count));
    *out_id = flock->next_id;
    const uint32_t first = flock->count;
    for (uint32_t i = 0; i < positions->count; i++) {
        tw__vec3 offset;
        tw__vec3 heading = {0, 0, 0};
        tw__element(positions, i, &offset, sizeof offset);
        if (i < headings->count) {
            tw__element(headings, i, &heading, sizeof heading);
        }
        const double point[3] = {tw__clamp(origin[0] + (double)offset.x, -TW__REACH, TW__REACH),
                                 tw__clamp(origin[1] + (double)offset.y, -TW__REACH, TW__REACH),
                                 tw__clamp(origin[2] + (double)offset.z, -TW__REACH, TW__REACH)};
        if (flock->count == 0) {
            const double whole_meters[3] = {(int32_t)point[0], (int32_t)point[1], (int32_t)point[2]};
            tw__members_reset(world, flock, whole_meters);
        }
        tw__member_append(flock, flock->next_id, tw__offset3(point, flock->origin), heading);
    }
    tw__members_admit(world, flock, first);
    return TW_OK;
}

const tw__call_type tw__flock_add_call = {
    .name = "tw_flock_add_members",
    .run = add_members,
    .parameters = {TW__ID("flock", &tw__flock_table), TW__POINT("origin", 3), TW__FLOATS("positions", 3, 2 * TW__REACH),
                   TW__OPTIONAL_FLOATS("headings", 3, 1e6)},
};

tw_result tw_flock_add_members(tw_world* world, tw_id flock, const double* origin, const float* positions,
                               const float* headings, uint32_t stride, uint32_t count, tw_id* out_first_id) {
    const tw__value arguments[] = {{.integer = flock},
                                   {.data = tw__origin_or_zero(origin)},
                                   {.data = positions, .count = count, .stride = stride},
                                   {.data = headings, .count = count, .stride = stride}};
    return tw__call(world, &tw__flock_add_call, arguments, out_first_id);
}
