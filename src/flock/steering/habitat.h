/* Where the members of one flock may be, as space tells it. Points are about the flock's origin. */
#ifndef TW_FLOCK_STEERING_HABITAT_H
#define TW_FLOCK_STEERING_HABITAT_H

#include "flock/state.h"
#include "space/query/body.h"

typedef struct tw__habitat {
    const tw_world* world;
    const tw__flock* flock;
    tw__body body;        /* of a member; it leaves slopes to tw__place_at */
    tw__flock_box bounds; /* its own, cut by the water level, by flat ground, and for a herd by the ground's edge */
    float water;          /* the height of the water level, or far below everything */
    float highest;        /* no terrain that it can meet is higher */
    float short_move;     /* m, too little to cross a ridge */
    bool has_hills;       /* or a herd's floors: a surface that the bounds do not stand for */
    bool has_banks;       /* it swims, in water that the bounds do not stand for */
    uint32_t meets;       /* TW__MEETS_* bits: cells, and surfaces that neither the bounds nor the hills stand for */
} tw__habitat;

/* Notes in a flock of fish whether the world has water. Call it before making the habitat. */
void tw__flock_notice_water(tw_world* world, tw__flock* flock);

/* For members that stay within a box. A null one means anywhere. */
tw__habitat tw__habitat_of(const tw_world* world, const tw__flock* flock, const tw__flock_box* box);

/* The same for a smaller box, which often leaves nothing to look at. */
tw__habitat tw__habitat_near(const tw__habitat* habitat, const tw__flock_box* box);

/* As tw__body_may_meet, for a member in a box. */
uint32_t tw__habitat_may_meet(const tw__habitat* habitat, const tw__flock_box* box, uint32_t kinds);

/* A member's body if water made no difference to it. */
static inline tw__body tw__amphibious(tw__body body) {
    body.medium = body.medium == TW_MEDIUM_WATER ? TW_MEDIUM_AIR : body.medium;
    body.wading_depth = TW__NO_LIMIT;
    return body;
}

/* The layer that a member walks on, from its danger word. */
static inline uint32_t tw__walked_layer(const tw__flock* flock, uint32_t danger) {
    return tw__flock_walks(flock) ? tw__minu(danger >> TW__LAYER_SHIFT & 255, flock->def.layer) : 0;
}

/* The height of the terrain or of the body's floor under a point, and its rise over run. Without ground it is 0. */
float tw__ground_under(const tw__habitat* habitat, tw__vec3 point, tw__vec2* out_slope);

/* The heights of the bed and of the surface of the water around or under a point. Where it is dry, the surface is the
 * lower. */
void tw__water_under(const tw__habitat* habitat, tw__vec3 point, float* out_bed, float* out_surface);

/* A point, and what is known of the terrain under it. */
typedef struct tw__member_place {
    tw__vec3 point;
    tw__vec2 slope;
    float lift;         /* m that it was raised out of the terrain */
    bool is_off_limits; /* the terrain is too high to pass over, or for a herd too steep */
} tw__member_place;

/* The nearest within the bounds and above the terrain, or for a herd on its layer. The terrain wins over the bounds. */
tw__member_place tw__place_at(const tw__habitat* habitat, tw__vec3 point);

/* As tw__can_stand. */
bool tw__member_fits(const tw__habitat* habitat, const tw__body* body, tw__vec3 point);

typedef struct tw__member_hit {
    uint32_t kind; /* TW_HIT_* */
    uint32_t layer;
    float fraction; /* of the way */
    tw__vec3 normal;
} tw__member_hit;

/* As tw__sweep, except that a wall at the ground's edge goes on beyond it, as the terrain does. */
tw__member_hit tw__member_sweep(const tw__habitat* habitat, const tw__body* body, tw__vec3 from, tw__vec3 to,
                                uint32_t kinds);

#endif
