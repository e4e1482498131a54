/* Keeping, adding and removing a flock's members. */
#ifndef TW_FLOCK_MEMBERS_MEMBERS_H
#define TW_FLOCK_MEMBERS_MEMBERS_H

#include "flock/state.h"

extern const tw__call_type tw__flock_spawn_call, tw__flock_add_call, tw__flock_remove_call, tw__flock_load_pose_call;

static inline void* tw__column(const tw__members* members, uint32_t column) {
    return members->position[0] + (size_t)column * members->stride;
}

/* The same members from `first` on. */
tw__members tw__members_from(const tw__members* members, uint32_t first);

/* Makes a flock and its members safe to change, with room for `count` of them. False means out of memory. */
bool tw__members_reserve(tw_world* world, tw__flock* flock, uint32_t count);

/* The same for the members that it has, as the result of a call. */
tw_result tw__members_own(tw_world* world, tw__flock* flock);
void tw__members_free(tw_world* world, const tw__flock* flock);

/* The flock's sorted copy, with room for all its members. Null means out of memory. */
tw__sorted* tw__sorted_reserve(tw_world* world, const tw__flock* flock);
void tw__sorted_free(tw__memory* memory, tw__sorted* sorted);

/* Makes drawing show the members as they are, with no earlier state to blend from. */
void tw__sorted_forget(const tw_world* world, const tw__flock* flock);

/* Grows the box and the highest fear over the members from `first` on. From 0, it starts afresh. */
void tw__members_measure(tw_world* world, tw__flock* flock, uint32_t first);

/* For readers: the flock itself, or if it is loose a copy whose box and highest fear are exact. */
const tw__flock* tw__flock_measured(const tw__flock* flock, tw__flock* copy);

/* Drops every member, and moves the origin. */
void tw__members_reset(const tw_world* world, tw__flock* flock, const double origin[3]);

/* Checks the limits for `count` more members, and makes room for them. */
tw_result tw__members_prepare(tw_world* world, tw__flock* flock, uint32_t count);

/* Appends a calm member, for which there must be room. Finish with tw__members_admit. */
void tw__member_append(tw__flock* flock, uint32_t id, tw__vec3 position, tw__vec3 heading);

/* Gives the members from `first` on their routes, and moves them out of places where they may not be. */
void tw__members_admit(tw_world* world, tw__flock* flock, uint32_t first);

/* Adds members in the spawn shape, after tw__members_prepare. */
void tw__members_spawn(tw_world* world, tw__flock* flock, uint32_t count);

/* Removes the newest members until `count` remain. The sorted copy must have room for them all. */
void tw__members_trim(tw_world* world, tw__flock* flock, uint32_t count);

/* Indexes of members, in order. */
typedef TW__ARRAY(uint64_t) tw__member_list;

/* Lists the members that a caller names, who are then safe to change. The caller frees the list if the result is not a
 * failure. TW_PARTIAL means that some are not members, and it fails if none is. */
tw_result tw__find_members(tw_world* world, tw__flock* flock, const tw__value* ids, tw__member_list* found);

#endif
