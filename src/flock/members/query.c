/* Reading members. */
#include "base/params/output.h"
#include "flock/steering/plan.h"

static tw_flock_member member_at(const tw__flock* flock, uint32_t index, tw__vec3 shift) {
    const tw__members* members = &flock->members;
    const tw__vec3 position = tw__add3(tw__column_vector(members->position, index), shift);
    const uint32_t route = members->route[index];
    return (tw_flock_member){
        .id = members->id[index],
        .position = {position.x, position.y, position.z},
        .heading = {members->heading[0][index], members->heading[1][index], members->heading[2][index]},
        .speed = members->speed[index],
        .fear = members->fear[index],
        .phase = (float)(members->motion[index] & 0xFFFF) / 65536,
        .bank = (float)(int16_t)(members->motion[index] >> 16) / BOIDS_BANK_PER_RADIAN,
        .route = route >> BOIDS_ROUTE_SHIFT & 15,
        .waypoint = route & 0xFFFF,
        .route_flags = route >> BOIDS_ROUTE_FLAGS_SHIFT,
    };
}

tw_result tw_flock_read_members(const tw_world* world, tw_id flock, const double* origin, uint32_t first,
                                uint32_t capacity, tw_flock_member* members, uint32_t member_size,
                                uint32_t* out_count) {
    const tw__flock* found = NULL;
    tw__vec3 shift;
    tw__listing page;
    TW__TRY(tw__require_members(world, flock, &found));
    TW__TRY(tw__origin_shift(world, found, origin, &shift));
    TW__TRY(tw__listing_begin(world, &page, first, capacity, members, member_size, sizeof *members));
    page.offered = first;
    for (uint32_t i = first; i < found->count && i - first < page.capacity; i++) {
        const tw_flock_member member = member_at(found, i, shift);
        tw__listing_offer(&page, &member);
    }
    page.offered = found->count;
    return tw__listing_finish(&page, out_count);
}

tw_result tw_flock_find_members(const tw_world* world, tw_id flock, const double* center, float radius, uint32_t first,
                                uint32_t capacity, tw_flock_member* members, uint32_t member_size,
                                uint32_t* out_count) {
    const tw__flock* found = NULL;
    tw__listing page;
    TW__TRY(tw__require_members(world, flock, &found));
    TW__TRY(tw__check_point(world, center, 3, "center"));
    TW__TRY(tw__listing_begin(world, &page, first, capacity, members, member_size, sizeof *members));
    if (!(radius >= 0 && radius <= 1e6F)) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "radius is %g; it must be from 0 to 1000000 m", (double)radius);
    }
    const tw__vec3 middle = tw__offset3(center, found->origin);
    const uint32_t count = tw__box_gap_squared(&found->box, middle) <= radius * radius ? found->count : 0;
    for (uint32_t i = 0; i < count; i++) {
        const tw__vec3 offset = tw__subtract3(tw__column_vector(found->members.position, i), middle);
        if (tw__dot3(offset, offset) <= radius * radius) {
            const tw_flock_member member = member_at(found, i, tw__scale3(middle, -1));
            tw__listing_offer(&page, &member);
        }
    }
    return tw__listing_finish(&page, out_count);
}

tw_result tw_flock_get_member(const tw_world* world, tw_id flock, tw_id id, const double* origin,
                              tw_flock_member* member, uint32_t size) {
    const tw__flock* found = NULL;
    tw__vec3 shift;
    TW__TRY(tw__require_members(world, flock, &found));
    TW__TRY(tw__origin_shift(world, found, origin, &shift));
    for (uint32_t i = 0; i < found->count; i++) {
        if (found->members.id[i] == id) {
            const tw_flock_member whole = member_at(found, i, shift);
            return tw__give_struct(world, &whole, sizeof whole, member, size);
        }
    }
    return tw__fail(world, TW_ERROR_NOT_FOUND, "the flock '%s' has no member %llu; it may have been removed",
                    found->def.name, (unsigned long long)id);
}
