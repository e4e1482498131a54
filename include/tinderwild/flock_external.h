/* Stepping a cosmetic flock elsewhere, as on a GPU. Read its definition, members, routes and influences, and mark it as
 * external. The world then skips it, and refuses with TW_ERROR_STATE whatever needs its members. None of these calls
 * is journaled. A rollback brings the mark back as it was, and a snapshot does not keep it. */
#ifndef TINDERWILD_FLOCK_EXTERNAL_H
#define TINDERWILD_FLOCK_EXTERNAL_H

#include "flock_members.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The kinds of influence. */
enum { TW_INFLUENCE_THREAT, TW_INFLUENCE_ATTRACTOR, TW_INFLUENCE_PREY };

/* A point that acts on a flock: a threat, an attractor, an agent, a member of a hunting flock, or one that it hunts. */
typedef struct tw_flock_influence {
    float position[3];  /* m from the origin of the call */
    float radius;       /* m, its reach; 0 for prey */
    float inner_radius; /* m, of an attractor */
    float strength;
    uint32_t kind; /* TW_INFLUENCE_* */
    uint32_t reserved;
} tw_flock_influence;

/* Lists what acts on a flock now, at any distance, with masks applied. `origin` is three doubles, or null. */
TW_API tw_result tw_flock_read_influences(const tw_world* world, tw_id flock, const double* origin, uint32_t first,
                                          uint32_t capacity, tw_flock_influence* influences, uint32_t influence_size,
                                          uint32_t* out_count);

/* Marks a cosmetic flock as external with 1, which makes its box that of its bounds, or takes it back with 0. */
TW_API tw_result tw_flock_set_external(tw_world* world, tw_id flock, uint32_t is_external);

/* Reports a tighter box for an external flock, as six doubles. It serves for culling, and hunters make for its center.
 */
TW_API tw_result tw_flock_set_external_box(tw_world* world, tw_id flock, const double* box);

/* Replaces the members of a cosmetic flock, external or not, with these, which lie `member_size` bytes apart. No two
 * may have the same id, which is not checked. */
TW_API tw_result tw_flock_write_members(tw_world* world, tw_id flock, const double* origin,
                                        const tw_flock_member* members, uint32_t member_size, uint32_t count);

#ifdef __cplusplus
}
#endif
#endif
