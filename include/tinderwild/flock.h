/* Flocks (boids): schools of fish, birds and herds, whose members steer by their neighbors and by what is around them.
 * This header has the definition. Those that it includes have members, routes, threats and attractors, and drawing. */
#ifndef TINDERWILD_FLOCK_H
#define TINDERWILD_FLOCK_H

#include "base.h"
#include "flock_draw.h"
#include "flock_external.h"
#include "flock_members.h"
#include "route.h"
#include "threat.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Limits of one world. */
enum { TW_MAX_FLOCKS = 65536, TW_MAX_FLOCK_MEMBERS = 16000000 /* in one flock */ };

/* Where the members live. Every kind stays out of the terrain, walls, floors and solids. */
enum {
    TW_FLOCK_FREE, /* anywhere */
    TW_FLOCK_FISH, /* in water, painted or below the water level; anywhere in a world that has none */
    TW_FLOCK_BIRD, /* in a band of altitude, and above the water */
    TW_FLOCK_HERD  /* on the terrain or a floor, away from water and steep ground */
};

/* Where new members appear: uniformly inside the shape, with random headings. */
enum {
    TW_SPAWN_HOME,   /* within `spawn_radius` of home */
    TW_SPAWN_SPHERE, /* within `spawn_radius` of `spawn_sphere` */
    TW_SPAWN_BOX     /* in `spawn_box` */
};

/* The way that a vortex turns, seen from the tip of its axis in a right-handed world. */
enum { TW_VORTEX_COUNTERCLOCKWISE, TW_VORTEX_CLOCKWISE };

/* Table "flock". All but the name and `cosmetic` can change while the world runs. A weight is from 0 to 100, and says
 * how much its rule counts against the others. The defaults given here are those of TW_FLOCK_FREE. */
typedef struct tw_flock_def {
    uint32_t struct_size;
    uint32_t kind;           /* TW_FLOCK_*; tw_flock_def_preset also sets the values that suit it */
    char name[TW_NAME_SIZE]; /* unique, or empty */
    uint32_t count;          /* members at the start, default 100; a change adds or removes members to reach it */
    uint32_t cosmetic;       /* default 0; 1 keeps it out of the hash, so that it may sleep or run on the GPU */
    uint32_t mask;        /* the walls, floors, solids, threats and attractors that share a bit affect it; default 1 */
    uint32_t spawn_shape; /* TW_SPAWN_*, default TW_SPAWN_HOME */
    double home[3];       /* m, the place that members stay near, and the center of the vortex */
    double spawn_sphere[3]; /* m, the center for TW_SPAWN_SPHERE */
    double spawn_box[6];    /* m, two opposite corners for TW_SPAWN_BOX */
    double bounds[6];       /* m, the least and the greatest corner of a box that no member leaves; default no limit */
    float spawn_radius;     /* m, 0 to 10,000, default 4 */
    float home_radius;      /* m, 0 to 100,000, default 0: home does not pull on a member within it */

    float speed;             /* m/s when cruising, 0.01 to 500, default 4 */
    float speed_variation;   /* 0 to 0.9, default 0.1: each member's own speed is within this share of it */
    float acceleration_time; /* s, 0 to 60, default 0.3: how long a change of speed takes */
    float turn_rate; /* 1/s, 0 to 1,000, default 2: how fast a heading follows the rules; a vortex raises it to what its
                        radius needs */
    float max_pitch; /* radians that a member may climb or dive, 0 to pi/2, default pi/2 */
    float neighbor_radius;   /* m, 0.01 to 1,000, default 1 */
    float field_of_view;     /* radians, 0 to 2 pi, default 2 pi: neighbors outside this cone are not seen */
    uint32_t max_candidates; /* 32 to 1,024, default 512: in a denser clump, members look at a sample of this many */

    float separation_weight; /* away from close neighbors, default 1 */
    float alignment_weight;  /* along the neighbors' mean heading, default 1 */
    float cohesion_weight;   /* toward the neighbors' center, default 1 */
    float home_weight;       /* toward home, which at the default of 1 counts as one more neighbor */
    float route_weight;      /* toward the next waypoint, default 2; a member on a route ignores home */
    float wander_weight;     /* slow eddies that bend and fold the flock, and each member's own jitter; default 0 */
    float wander_size;       /* m across one eddy, 0.1 to 100,000, default 30 */

    float vortex_radius;       /* m, 0 to 10,000; with the default of 0 there is no vortex */
    float vortex_height;       /* m, 0 to 10,000, default 10 */
    float vortex_thickness;    /* m across its wall, 0 to 10,000, default 1 */
    float vortex_flare;        /* -1 to 1, default 0: the top is wider and the foot narrower by this share */
    float vortex_axis[3];      /* any length but 0, default up */
    float vortex_weight;       /* default 1 */
    uint32_t vortex_direction; /* TW_VORTEX_*, default counterclockwise */

    float avoid_look_ahead; /* s, 0 to 60, default 0.7: how early members swerve from obstacles, ground and bounds */
    float avoid_clearance;  /* m, 0 to 1,000, default 0.5: the gap that they try to keep */
    float avoid_speed;      /* 1 to 10, default 1.5: speed is multiplied by this right beside an obstacle */
    float avoid_turn_rate;  /* 1 to 100, default 5: and the turn rate by this */
    float avoid_smoke;      /* weight away from thick smoke, default 0; birds have 4 */

    float fear_contagion;     /* 0 to 1, default 0.5: the share of its most frightened neighbor's fear that one takes */
    float fear_reaction_time; /* s for fear to rise, 0 to 60, default 0.15; it sets the speed of the wave */
    float fear_fade_time;     /* s for fear to fall to about a third, 0.01 to 3,600, default 1.5 */
    float fear_speed;         /* 0.1 to 20, default 2: at full fear, speed is multiplied by this */
    float fear_turn_rate;     /* 0.1 to 100, default 3: and the turn rate by this */
    float fear_cohesion;      /* 0 to 100, default 1.5: and the cohesion weight by this */
    float fear_flee;          /* weight away from a threat, default 8 */
    float fear_hazard;        /* 0 to 1, default 0: how much fire frightens it; birds and herds have 1 */
    float fear_hazard_height; /* m above its ground or floor where fire ceases to, 0.1 to 10,000, default 100 */

    float hunt_radius;  /* m, 0 to 10,000: each member is a threat of this radius to other flocks; default 0, none */
    float hunt_weight;  /* toward the nearest of those flocks' members, default 2 */
    float hunt_range;   /* m, 0 to 100,000, default 100: prey farther than this is left alone */
    uint32_t hunt_mask; /* it threatens and chases the flocks whose mask shares a bit with this; default 1 */

    float altitude[2]; /* m above the terrain or the water, the band that birds hold; default 10 to 60 */
    float max_slope;   /* radians, 0 to pi/2, default 0.6: herds avoid steeper ground */
    float graze_speed; /* m/s of a calm herd that has no route, 0 to 500, default 0.4 */

    float size;             /* the scale of a member's model, 0.01 to 32, default 1 */
    float size_variation;   /* 0 to 0.9, default 0.15: each member's own size is within this share of it */
    uint32_t variant_count; /* of textures, 1 to 65,536, default 4 */
    float beat_length;      /* m traveled in one beat of the tail, wings or legs, 0.001 to 10,000, default 1.5 */
    float max_bank;         /* radians that a member leans into a turn, 0 to pi/2, default 0 */

    uint32_t layer;    /* the floor that a herd walks on, default 0 for the ground; a change moves all members there */
    float height;      /* m, 0 to 100, default 1.4: a herd passes under what is higher, and has its eyes at 70% of it */
    float step_height; /* m, 0 to 100, default 0.25: a herd steps over what is no higher */
} tw_flock_def;

/* How a flock is doing. */
typedef struct tw_flock_info {
    double box[6];    /* m, the least and the greatest corner of the tight box around its members */
    double origin[3]; /* m, a point near the members that follows them: a good origin for bulk calls */
    uint32_t member_count;
    uint32_t is_visible;  /* 0 if the last tw_flock_cull did not see it */
    uint32_t is_asleep;   /* 1 if it is cosmetic and not visible, and so neither stepped nor drawn */
    uint32_t is_external; /* 1 while it is stepped elsewhere */
    float highest_fear;   /* 0 to 1, of any member */
    uint32_t reserved;
} tw_flock_info;

/* Fill a definition with the defaults, or with the preset of a TW_FLOCK_* kind. */
TW_API tw_result tw_flock_def_init(tw_flock_def* def, uint32_t size);
TW_API tw_result tw_flock_def_preset(tw_flock_def* def, uint32_t size, uint32_t kind);

/* Creates a flock and spawns its members. `out_id` may be null. */
TW_API tw_result tw_flock_create(tw_world* world, const tw_flock_def* def, tw_id* out_id);
TW_API tw_result tw_flock_get_def(const tw_world* world, tw_id flock, tw_flock_def* def, uint32_t size);
TW_API tw_result tw_flock_set_def(tw_world* world, tw_id flock, const tw_flock_def* def);

/* Destroys a flock and its routes. */
TW_API tw_result tw_flock_destroy(tw_world* world, tw_id flock);

/* Puts its home, and so its vortex, at three doubles. The members make their own way there. */
TW_API tw_result tw_flock_move_home(tw_world* world, tw_id flock, const double* position);

/* Copies out its box and its counts. */
TW_API tw_result tw_flock_get_info(const tw_world* world, tw_id flock, tw_flock_info* info, uint32_t size);

#ifdef __cplusplus
}
#endif
#endif
