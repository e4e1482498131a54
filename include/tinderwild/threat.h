/* Points that flocks flee from or gather around. Neither is solid: add an obstacle for that. A threat frightens only
 * the members that can see it. */
#ifndef TINDERWILD_THREAT_H
#define TINDERWILD_THREAT_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Limits of one world. */
enum { TW_MAX_THREATS = 65536, TW_MAX_ATTRACTORS = 65536 };

/* Table "threat". */
typedef struct tw_threat_def {
    uint32_t struct_size;
    uint32_t mask;           /* it frightens the flocks whose mask shares a bit with this; default 1 */
    char name[TW_NAME_SIZE]; /* unique, or empty */
    double position[3];      /* m */
    float velocity[3];       /* m/s at which it moves by itself */
    float radius;            /* m, 0 to 100,000, default 5: fear is full within half of it, and none beyond it */
    float strength;          /* 0 to 1, default 1: the most fear that it causes */
    float duration;          /* s from when it is created or set until it ends; the default of 0 is forever */
} tw_threat_def;

/* Table "attractor". */
typedef struct tw_attractor_def {
    uint32_t struct_size;
    uint32_t mask;           /* it draws the flocks whose mask shares a bit with this; default 1 */
    char name[TW_NAME_SIZE]; /* unique, or empty */
    double position[3];      /* m */
    float velocity[3];       /* m/s at which it moves by itself */
    float radius;            /* m, 0 to 100,000, default 15: it has no pull beyond this */
    float inner_radius;      /* m, 0 to 100,000, default 3: the pull fades to none here, and members circle at it */
    float strength;          /* the weight of its pull, 0 to 100, default 2 */
    float duration;          /* s from when it is created or set until it ends; the default of 0 is forever */
    uint32_t reserved;
} tw_attractor_def;

/* Fills the definition of a threat with the defaults. */
TW_API tw_result tw_threat_def_init(tw_threat_def* def, uint32_t size);

/* Creates a threat. `out_id` may be null. */
TW_API tw_result tw_threat_create(tw_world* world, const tw_threat_def* def, tw_id* out_id);

/* Copies out the definition of a threat, with its position as it is now. */
TW_API tw_result tw_threat_get_def(const tw_world* world, tw_id threat, tw_threat_def* def, uint32_t size);

/* Replaces the definition of a threat, which starts its duration again. */
TW_API tw_result tw_threat_set_def(tw_world* world, tw_id threat, const tw_threat_def* def);

/* Puts a threat at a position of three doubles. */
TW_API tw_result tw_threat_move(tw_world* world, tw_id threat, const double* position);

/* Ends a threat at once. */
TW_API tw_result tw_threat_destroy(tw_world* world, tw_id threat);

/* Fills the definition of an attractor with the defaults. */
TW_API tw_result tw_attractor_def_init(tw_attractor_def* def, uint32_t size);

/* Creates an attractor. `out_id` may be null. */
TW_API tw_result tw_attractor_create(tw_world* world, const tw_attractor_def* def, tw_id* out_id);

/* Copies out the definition of an attractor, with its position as it is now. */
TW_API tw_result tw_attractor_get_def(const tw_world* world, tw_id attractor, tw_attractor_def* def, uint32_t size);

/* Replaces the definition of an attractor, which starts its duration again. */
TW_API tw_result tw_attractor_set_def(tw_world* world, tw_id attractor, const tw_attractor_def* def);

/* Puts an attractor at a position of three doubles. */
TW_API tw_result tw_attractor_move(tw_world* world, tw_id attractor, const double* position);

/* Ends an attractor at once. */
TW_API tw_result tw_attractor_destroy(tw_world* world, tw_id attractor);

#ifdef __cplusplus
}
#endif
#endif
