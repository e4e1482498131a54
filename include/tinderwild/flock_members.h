/* The members of a flock: reading, adding, removing, and poses. Their order changes with every step, and their ids
 * never do. An `origin` is three doubles, or null for the origin of the world. */
#ifndef TINDERWILD_FLOCK_MEMBERS_H
#define TINDERWILD_FLOCK_MEMBERS_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In `route_flags`. */
enum {
    TW_MEMBER_UNDER_WAY = 1, /* it has passed a waypoint; until then its leg starts at home */
    TW_MEMBER_RETURNING = 2, /* it is on the way back */
    TW_MEMBER_ASSIGNED = 4   /* tw_route_assign chose its route */
};

/* One member as it is now. */
typedef struct tw_flock_member {
    tw_id id;             /* from 1 to 2^32 - 2, counted within its flock */
    float position[3];    /* m from the origin of the call */
    float heading[3];     /* of length 1 */
    float speed;          /* m/s along the heading */
    float fear;           /* 0 to 1 */
    float phase;          /* 0 to 1, through the beat of its animation */
    float bank;           /* radians, as in tw_flock_instance */
    uint32_t route;       /* 1 + the slot of its route, or 0 if it has none */
    uint32_t waypoint;    /* the index of the point that it is making for */
    uint32_t route_flags; /* TW_MEMBER_* bits */
    uint32_t reserved;
} tw_flock_member;

/* Lists the members as they are after the last step. */
TW_API tw_result tw_flock_read_members(const tw_world* world, tw_id flock, const double* origin, uint32_t first,
                                       uint32_t capacity, tw_flock_member* members, uint32_t member_size,
                                       uint32_t* out_count);

/* Lists the members within `radius` meters of `center`, which is also the origin of their positions. */
TW_API tw_result tw_flock_find_members(const tw_world* world, tw_id flock, const double* center, float radius,
                                       uint32_t first, uint32_t capacity, tw_flock_member* members,
                                       uint32_t member_size, uint32_t* out_count);

/* Copies out one member. One that was removed gives TW_ERROR_NOT_FOUND. */
TW_API tw_result tw_flock_get_member(const tw_world* world, tw_id flock, tw_id id, const double* origin,
                                     tw_flock_member* member, uint32_t size);

/* Adds members in the flock's spawn shape. Their ids run upward from `out_first_id`, which may be null. */
TW_API tw_result tw_flock_spawn_members(tw_world* world, tw_id flock, uint32_t count, tw_id* out_first_id);

/* Adds members at given places. Each position and heading is three floats, `stride` bytes from the next. Null
 * `headings`, or a heading of length 0, means a random one. A member is moved out of any place where it may not be. */
TW_API tw_result tw_flock_add_members(tw_world* world, tw_id flock, const double* origin, const float* positions,
                                      const float* headings, uint32_t stride, uint32_t count, tw_id* out_first_id);

/* Removes members. TW_PARTIAL means that some were already gone; if all were, the result is TW_ERROR_NOT_FOUND. */
TW_API tw_result tw_flock_remove_members(tw_world* world, tw_id flock, const tw_id* ids, uint32_t count);

/* Writes the members' ids, headings and positions about their center as portable, checksummed bytes. `out_size` gets
 * their size; with a null buffer that is all it does, and with too small a one the result is TW_ERROR_LIMIT. */
TW_API tw_result tw_flock_save_pose(tw_world* world, tw_id flock, void* bytes, uint64_t capacity, uint64_t* out_size);

/* Replaces all members with those of a pose, ids included. Its center goes to `position` (three doubles, or null for
 * home), and it is turned by `rotation` radians from +z toward +x. */
TW_API tw_result tw_flock_load_pose(tw_world* world, tw_id flock, const void* bytes, uint64_t size,
                                    const double* position, float rotation);

#ifdef __cplusplus
}
#endif
#endif
