/* Bodies: where one has room, and how far it can move, by the rules of tw_body_def. */
#ifndef TW_SPACE_QUERY_BODY_H
#define TW_SPACE_QUERY_BODY_H

#include "space/space.h"

/* Of a rise over run or a wading depth: nothing is too much. */
#define TW__NO_LIMIT 1e30F

/* The defaults of tw_body_def, in meters and degrees, for the tables that share them. */
#define TW__DEFAULT_STEP_HEIGHT 0.25
#define TW__DEFAULT_MAX_SLOPE 50

/* A tw_body_def, ready for use. */
typedef struct tw__body {
    uint32_t medium;
    uint32_t mask;
    float radius; /* under 1 cm counts as that */
    uint32_t layer;
    float height;
    float step_height;
    float steepest;     /* rise over run */
    float wading_depth; /* at TW__NO_LIMIT water stops nothing, not even a ball in the air */
    tw_id ignored;      /* the owner of a solid that does not count, or 0 */
} tw__body;

/* The `steepest` of a slope in radians. */
float tw__rise_over_run(float slope);

/* The same body on land, which no water or slope stops. */
static inline tw__body tw__body_on_any_ground(tw__body body) {
    body.steepest = TW__NO_LIMIT;
    body.wading_depth = TW__NO_LIMIT;
    return body;
}

/* What may stop a body, as bits. */
enum {
    TW__MEETS_CELLS = 1, /* walls and painted water; on land also edges, ceilings, slopes and the water level */
    TW__MEETS_SOLIDS = 2,
    TW__MEETS_SURFACES = 4, /* for a ball: the terrain, floors and the water level */
    TW__MEETS_ALL = 7,
    TW__BY_TILES = 8 /* for tw__body_may_meet: look at whole tiles, which is quicker and says yes more often */
};

/* Which of some TW__MEETS_* kinds may stop a body whose position stays in a box. At 0 it can move there at will, so ask
 * for a wider box than one step needs, and keep the answer until tw__has_changed says otherwise. */
uint32_t tw__body_may_meet(const tw_world* world, const tw__body* body, const double least[3], const double most[3],
                           uint32_t kinds);

/* Whether a body has room at a position. */
bool tw__can_stand(const tw_world* world, const tw__body* body, const double position[3]);

/* The swept move. Returns whether something of some TW__MEETS_* kinds stops it, and fills `out_hit` either way. A body
 * that starts too close to something may move along it or away. It passes out of the cell or the solid that its center
 * starts in, but into no other, so free one that is shut in with tw__find_room. */
bool tw__sweep(const tw_world* world, const tw__body* body, const double from[3], const double to[3], uint32_t kinds,
               tw_ray_hit* out_hit);

/* A place with room, about the nearest to a position. It tries a bounded number, and may look through walls. `accept`
 * may be null, or else can turn places down. */
typedef bool tw__room_fn(void* user, const double position[3]);
bool tw__find_room(const tw_world* world, const tw__body* body, const double position[3], float max_distance,
                   tw__room_fn* accept, void* user, double out_position[3]);

#endif
