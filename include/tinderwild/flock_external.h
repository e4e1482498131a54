/* Stepping a cosmetic flock elsewhere, as on a GPU. Read its definition, rules, members, routes, influences and
 * solids, and mark it as external. The world then skips it, and refuses with TW_ERROR_STATE whatever needs its members.
 * None of these calls is journaled. A rollback brings the mark back as it was, and a snapshot does not keep it. */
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

/* A solid as a box that is grown by a radius, which may make it a sphere or a capsule, or as an upright cylinder. */
typedef struct tw_flock_solid {
    float center[3];      /* m from the origin of the call */
    uint32_t is_cylinder; /* if 1, `half_x` and `half_z` are its radius */
    float x_axis[3];      /* of length 1, like the other two */
    float half_x;         /* m */
    float y_axis[3];
    float half_y;
    float z_axis[3];
    float half_z;
    float velocity[3]; /* m/s */
    float rounding;    /* m that it is grown by */
} tw_flock_solid;

/* Lists the obstacles, buildings and trunks that stop a flock and lie within its bounds or close to them, in no set
 * order. `origin` is three doubles, or null. */
TW_API tw_result tw_flock_read_solids(const tw_world* world, tw_id flock, const double* origin, uint32_t first,
                                      uint32_t capacity, tw_flock_solid* solids, uint32_t solid_size,
                                      uint32_t* out_count);

/* What a step works out from a flock's definition and the world. A rise is the share of the way covered in one step. */
typedef struct tw_flock_rules {
    float bounds[6];      /* m from the origin of the call: its own, cut by flat ground, the water level and the edge */
    float water_level;    /* m above that origin, or -1e30 if there is none */
    float vortex_axis[3]; /* of length 1 */
    float vortex_side[3]; /* of length 1, across the axis */
    float turn_rate;      /* 1/s, at least what it takes to follow the vortex */
    float fear_rise;
    float speed_rise;
    float bank_rise;
    float fear_decay; /* the share of fear that is left after one step */
    float pitch_sine;
    float pitch_cosine;
    float view_cosine;    /* of half of the field of view */
    float steepest;       /* rise over run */
    float short_move;     /* m; a longer move may cross a ridge, so the terrain along it must be tested */
    uint32_t medium;      /* TW_MEDIUM_* */
    uint32_t minds_water; /* 0 if water makes no difference to it */
    uint32_t has_banks;   /* 1 if it swims, and `bounds` and the terrain do not hold it in its water */
} tw_flock_rules;

/* Copies out a flock's rules as they are now. `origin` is three doubles, or null. */
TW_API tw_result tw_flock_get_rules(const tw_world* world, tw_id flock, const double* origin, tw_flock_rules* rules,
                                    uint32_t size);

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
