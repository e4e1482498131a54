/* Handing a cosmetic flock to another stepper, and taking it back. */
#include "base/params/output.h"
#include "flock/members/members.h"
#include "flock/steering/place.h"
#include "flock/steering/route.h"

static tw_result require_cosmetic(tw_world* world, tw_id id, tw__flock** out_flock) {
    TW__TRY(tw__require_idle(world));
    *out_flock = tw__object_write(world, &tw__flock_table, &id);
    if (!*out_flock) {
        return TW_ERROR_NOT_FOUND;
    }
    if (!(*out_flock)->def.cosmetic) {
        return tw__fail(world, TW_ERROR_STATE,
                        "the flock '%s' is in the hash; only a cosmetic one can be stepped elsewhere",
                        (*out_flock)->def.name);
    }
    return TW_OK;
}

tw_result tw_flock_set_external(tw_world* world, tw_id flock, uint32_t is_external) {
    tw__flock* found = NULL;
    TW__TRY(require_cosmetic(world, flock, &found));
    found->is_external = is_external != 0;
    memcpy(found->external_box, found->def.bounds, sizeof found->external_box);
    tw__flock_reindex(world, found);
    return TW_OK;
}

tw_result tw_flock_set_external_box(tw_world* world, tw_id flock, const double* box) {
    tw__flock* found = NULL;
    TW__TRY(require_cosmetic(world, flock, &found));
    TW__TRY(tw__check_point(world, box, 6, "box"));
    if (box[0] > box[3] || box[1] > box[4] || box[2] > box[5]) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "the box is inside out; its least corner must come first");
    }
    if (!found->is_external) {
        return tw__fail(world, TW_ERROR_STATE, "the flock '%s' is not external, and measures its own box",
                        found->def.name);
    }
    memcpy(found->external_box, box, sizeof found->external_box);
    tw__flock_reindex(world, found);
    return TW_OK;
}

static tw_flock_member given_member(const tw_flock_member* members, uint32_t member_size, uint32_t index) {
    tw_flock_member member = {.id = 0};
    memcpy(&member, (const uint8_t*)members + (size_t)index * member_size, member_size);
    return member;
}

static tw_result check_member(const tw_world* world, const tw_flock_member* member, uint32_t index) {
    const bool is_placed = tw__length3(tw__vector_of(member->position)) <= 4 * (float)TW__REACH &&
                           tw__length3(tw__vector_of(member->heading)) <= 1e6F;
    const bool is_moving =
        member->speed >= 0 && member->speed <= TW__TOP_SPEED && member->fear >= 0 && member->fear <= 1;
    const bool is_posed = member->phase >= 0 && member->phase <= 1 && fabsf(member->bank) <= 2;
    if (member->id == 0 || member->id > TW__LAST_MEMBER_ID || !is_placed || !is_moving || !is_posed) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "member %u has a field outside the range that tw_flock_member gives",
                        index);
    }
    return TW_OK;
}

static void append_member(tw__flock* flock, const tw_flock_member* member, tw__vec3 shift) {
    const uint32_t index = flock->count;
    tw__vec3 position = tw__subtract3(tw__vector_of(member->position), shift);
    position.x = tw__clampf(position.x, -TW__FLOCK_SPAN, TW__FLOCK_SPAN);
    position.y = tw__clampf(position.y, -TW__FLOCK_SPAN, TW__FLOCK_SPAN);
    position.z = tw__clampf(position.z, -TW__FLOCK_SPAN, TW__FLOCK_SPAN);
    tw__member_append(flock, (uint32_t)member->id, position, tw__vector_of(member->heading));
    const tw__vec3 kept = tw__column_vector(flock->members.heading, index);
    tw__set_column_vector(flock->members.heading, index, tw__normalize3(tw__vector_of(member->heading), kept));
    const int32_t bank = tw__floorf(member->bank * BOIDS_BANK_PER_RADIAN + 0.5F);
    flock->members.speed[index] = member->speed;
    flock->members.fear[index] = member->fear + 0.0F;
    flock->members.motion[index] = ((uint32_t)(member->phase * 65536) & 0xFFFF) | (uint32_t)bank << 16;
    flock->members.route[index] = (member->waypoint & 0xFFFF) | (member->route & 15) << BOIDS_ROUTE_SHIFT |
                                  (member->route_flags & 7) << BOIDS_ROUTE_FLAGS_SHIFT;
}

tw_result tw_flock_write_members(tw_world* world, tw_id flock, const double* origin, const tw_flock_member* members,
                                 uint32_t member_size, uint32_t count) {
    tw__flock* found = NULL;
    tw__vec3 shift;
    TW__TRY(require_cosmetic(world, flock, &found));
    TW__TRY(tw__origin_shift(world, found, origin, &shift));
    TW__TRY(count > 0 ? tw__require(world, members, "members") : TW_OK);
    if (member_size == 0 || member_size > sizeof *members || count > TW_MAX_FLOCK_MEMBERS) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "there are %u members of %u bytes; there may be %d of 1 to %u bytes",
                        count, member_size, TW_MAX_FLOCK_MEMBERS, (uint32_t)sizeof *members);
    }
    for (uint32_t i = 0; i < count; i++) {
        const tw_flock_member member = given_member(members, member_size, i);
        TW__TRY(check_member(world, &member, i));
    }
    if (!tw__members_reserve(world, found, count)) {
        return tw__out_of_memory(world);
    }
    tw__members_reset(world, found, found->origin);
    for (uint32_t i = 0; i < count; i++) {
        const tw_flock_member member = given_member(members, member_size, i);
        append_member(found, &member, shift);
    }
    tw__distribute_routes(world, found, 0);
    tw__find_layers(world, found);
    tw__members_measure(world, found, 0);
    return TW_OK;
}
