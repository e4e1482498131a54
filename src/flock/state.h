/* What flocks are made of. Members live in columns of 32-bit values, so a rollback is a copy of flat arrays. */
#ifndef TW_FLOCK_STATE_H
#define TW_FLOCK_STATE_H

#include "space/space.h"

#include <tinderwild/flock.h>

/* Columns can be read and written this far past their capacity, so that lanes need no tail. */
enum { TW__COLUMN_SLACK = 32 };

/* The order of the columns in their block. Of the last three, a step copies only up to the last that is in use. */
enum {
    TW__COLUMN_POSITION = 0,
    TW__COLUMN_HEADING = 3,
    TW__COLUMN_SPEED = 6,
    TW__COLUMN_ID,
    TW__COLUMN_MOTION,
    TW__COLUMN_FEAR,
    TW__COLUMN_DANGER,
    TW__COLUMN_ROUTE,
    TW__COLUMNS
};

/* A member's route word: the waypoint, 1 + the route's slot, and its TW_MEMBER_* flags. */
enum { TW__ROUTE_SHIFT = 16, TW__ROUTE_FLAGS_SHIFT = 20, TW__ROUTE_BITS = 23 };

#define TW__LAST_MEMBER_ID (UINT32_MAX - 1)
#define TW__TOP_SPEED 3e5F  /* m/s, above what any definition can give */
#define TW__FLOCK_SPAN 3e5F /* m, farther than any member can be from its origin */

/* Members in columns. In a whole block each column begins `stride` values after the one before. */
typedef struct tw__members {
    float* position[3]; /* m from the flock's origin */
    float* heading[3];
    float* speed;
    uint32_t* id;
    uint32_t* motion; /* as in tw_flock_instance */
    float* fear;
    uint32_t* route;
    uint32_t* danger; /* what it last saw of fire and smoke, in 127ths: a force along x, y and z, and its alarm */
    uint32_t stride;
} tw__members;

/* A member in whole numbers, for the neighbor sums. Positions wrap every 8 radii, and the rest are in TW__UNITs. */
typedef struct tw__packed_member {
    int16_t position[3];
    int16_t fear;
    int16_t heading[3];
    int16_t unused;
} tw__packed_member;

/* The words of a sorted copy's `index` for each member that it has room for. */
enum { TW__INDEX_WORDS = 3 };

/* The members as the last step found them, in the order of the grid. It is never saved. */
typedef struct tw__sorted {
    tw__members members;
    tw__packed_member* packed;
    int16_t* packed_position[3]; /* the same in columns */
    void* index;                 /* the table of cells, or else the list of rows and then each member's cell along x */
    uint32_t count;              /* members whose place here is still their place in the flock, for interpolation */
} tw__sorted;

/* Worked out from the definition whenever it changes. */
typedef struct tw__flock_rules {
    float fear_rise; /* the share of the way that is covered in one step */
    float speed_rise;
    float bank_rise;
    float fear_decay;
    float turn_rate; /* 1/s, at least what it takes to follow the vortex */
    float pitch_sine;
    float pitch_cosine;
    float view_cosine;
    float steepest; /* rise over run */
    tw__vec3 vortex_axis;
    tw__vec3 vortex_side; /* across the axis */
} tw__flock_rules;

typedef struct tw__flock_box {
    float least[3];
    float most[3];
} tw__flock_box;

typedef struct tw__flock {
    tw_flock_def def;
    uint64_t seed;
    double origin[3];
    uint32_t count;
    uint32_t next_id;
    tw__members members;
    tw_id routes[TW_MAX_FLOCK_ROUTES];
    uint32_t route_slots; /* up to the last that is in use */

    tw__flock_rules rules;
    tw__flock_box box; /* tight, about the origin */
    float highest_fear;
    tw__sorted sorted;

    bool is_hidden;
    bool is_external;
    double external_box[6];
} tw__flock;

typedef struct tw__flocks {
    tw__pool flocks;
    tw__pool routes;
    tw__pool threats;
    tw__pool attractors;
    uint64_t unnamed[2]; /* flocks without a name so far, which seeds them; cosmetic ones are counted apart */
    struct tw__flock_work* work;
} tw__flocks;

extern const tw__table tw__flock_table, tw__flock_camera_table;
extern const tw__call_type tw__flock_move_home_call;

static inline bool tw__flock_sleeps(const tw__flock* flock) {
    return flock->def.cosmetic && flock->is_hidden;
}

static inline tw__vec3 tw__vector_of(const float values[3]) {
    return (tw__vec3){values[0], values[1], values[2]};
}

static inline tw__vec3 tw__nearest_in_box(const tw__flock_box* box, tw__vec3 point) {
    return (tw__vec3){tw__clampf(point.x, box->least[0], box->most[0]),
                      tw__clampf(point.y, box->least[1], box->most[1]),
                      tw__clampf(point.z, box->least[2], box->most[2])};
}

/* The square of the distance from a point to a box, 0 inside it. */
static inline float tw__box_gap_squared(const tw__flock_box* box, tw__vec3 point) {
    const tw__vec3 gap = tw__subtract3(point, tw__nearest_in_box(box, point));
    return tw__dot3(gap, gap);
}

static inline tw__vec3 tw__column_vector(float* const columns[3], uint32_t index) {
    return (tw__vec3){columns[0][index], columns[1][index], columns[2][index]};
}

/* Adding 0 turns -0 into 0, which some paths give and others do not. */
static inline void tw__set_column_vector(float* const columns[3], uint32_t index, tw__vec3 value) {
    columns[0][index] = value.x + 0.0F;
    columns[1][index] = value.y + 0.0F;
    columns[2][index] = value.z + 0.0F;
}

static inline void tw__flock_to_world(const tw__flock* flock, tw__vec3 position, double out_point[3]) {
    out_point[0] = tw__clamp(flock->origin[0] + (double)position.x, -TW__REACH, TW__REACH);
    out_point[1] = tw__clamp(flock->origin[1] + (double)position.y, -TW__REACH, TW__REACH);
    out_point[2] = tw__clamp(flock->origin[2] + (double)position.z, -TW__REACH, TW__REACH);
}

/* What is fixed by a member's id. Each is a fraction of 2^32 made from the root of a prime, so that multiples of it
 * spread evenly and no trait says anything about another. */
#define TW__TRAIT_HEIGHT 0x9E3779B9U
#define TW__TRAIT_SPEED 0x6A09E667U
#define TW__TRAIT_RING 0xBB67AE85U
#define TW__TRAIT_SIZE 0xA54FF53BU
#define TW__TRAIT_VARIANT 0x510E527FU
#define TW__TRAIT_ROUTE 0x9B05688DU
#define TW__TRAIT_PHASE 0x5BE0CD19U
#define TW__TRAIT_ANGLE 0xCBBB9D5DU

/* From -1 to 1. */
static inline float tw__trait(uint32_t id, uint32_t trait) {
    return (float)(int32_t)(id * trait) * (1.0F / 2147483648.0F);
}

/* m/s, a member's own cruising speed. */
static inline float tw__own_speed(const tw_flock_def* def, uint32_t id) {
    return def->speed * (1 + def->speed_variation * tw__trait(id, TW__TRAIT_SPEED));
}

void tw__flock_derive_rules(const tw_world* world, tw__flock* flock);

/* The tight box in the world, or the one that was reported for an external flock. */
void tw__flock_world_box(const tw__flock* flock, double out_box[6]);

/* For public readers: the flock of an id, or a failure. The second also refuses an external flock. */
tw_result tw__require_flock(const tw_world* world, tw_id id, const tw__flock** out_flock);
tw_result tw__require_members(const tw_world* world, tw_id id, const tw__flock** out_flock);
tw_result tw__refuse_external(const tw_world* world, const tw__flock* flock);

/* Checks a caller's origin, which may be null, and gives what to add to a member's position to be relative to it. */
tw_result tw__origin_shift(const tw_world* world, const tw__flock* flock, const double* origin, tw__vec3* out_shift);

#endif
