/* What flocks are made of. Members live in columns of 32-bit values, in one block that a checkpoint shares until the
 * flock next changes. */
#ifndef TW_FLOCK_STATE_H
#define TW_FLOCK_STATE_H

#include "base/memory/bit_set.h"
#include "flock/constants.h"
#include "space/objects/index.h"
#include "space/space.h"

#include <tinderwild/flock.h>

/* Columns can be read and written this far past their capacity, so that lanes need no tail. A sorted copy needs more.
 */
enum { TW__MEMBER_SLACK = 8, TW__COLUMN_SLACK = 32 };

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

#define TW__LAST_MEMBER_ID (UINT32_MAX - 1)
#define TW__TOP_SPEED 3e5F  /* m/s, above what any definition can give */
#define TW__FLOCK_SPAN 3e5F /* m, farther than any member can be from its origin */

/* A herd never climbs, so the byte for y of its danger words holds the layer that each member walks on. */
enum { TW__LAYER_SHIFT = 8 };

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
    uint32_t mapped;  /* between steps `index` may be a hash table of the members by id, which holds this many */
    uint32_t entries; /* of that table that are in use, stale ones included; 0 if there is none */
    const struct tw__flock_plan* plan; /* while the flock is being stepped, or else null */
    uint32_t count; /* members whose place here is still their place in the flock, for interpolation */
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
    bool needs_water;    /* it is of fish and its world has had water, so the air is no open sea to it */
    tw__members members; /* call tw__members_own before changing any */
    tw_id routes[TW_MAX_FLOCK_ROUTES];
    uint32_t route_slots; /* up to the last that is in use */

    tw__flock_rules rules;
    tw__flock_box box; /* tight, about the origin */
    float highest_fear;
    bool is_loose; /* members were removed, so those two may be too large until the next step */

    bool is_hidden;
    bool is_external;
    double external_box[6];
} tw__flock;

/* The threats, or the attractors. */
typedef struct tw__flock_points {
    tw__pool pool;
    tw__index index; /* by their reach and their mask */
    tw__bit_set moving;
    tw__bit_set timed;
    uint64_t next_end; /* none has its last step before this one */
} tw__flock_points;

typedef enum tw__water_state { TW__WATER_UNKNOWN, TW__WATER_NONE, TW__WATER_SOME } tw__water_state;

typedef struct tw__flocks {
    tw__pool flocks;
    TW__ARRAY(void*) blocks; /* by slot: the shared block that holds a flock's members, or null */
    tw__pages block_pages;
    tw__pool routes;
    tw__flock_points threats;
    tw__flock_points attractors;
    uint64_t unnamed[2]; /* flocks without a name so far, which seeds them; cosmetic ones are counted apart */

    /* Derived from the flocks, so a checkpoint keeps these and a snapshot does not. */
    tw__bit_set awake;      /* those that do not sleep */
    tw__index index;        /* their boxes, by mask */
    tw__index hunter_index; /* the same grown by the hunting radius, by hunting mask */

    /* Never saved. */
    TW__ARRAY(tw__sorted) sorted; /* by slot; it may be shorter than the pool */
    tw__water_state painted_water;
    struct tw__flock_work* work;
} tw__flocks;

extern const tw__table tw__flock_table, tw__flock_camera_table;
extern const tw__call_type tw__flock_move_home_call;

static inline bool tw__flock_sleeps(const tw__flock* flock) {
    return flock->def.cosmetic && flock->is_hidden;
}

static inline uint32_t tw__flock_slot(const tw_world* world, const tw__flock* flock) {
    return (uint32_t)(flock - (const tw__flock*)tw__pool_at(&world->flocks->flocks, 0));
}

/* Null if it has not been stepped since the world was loaded. */
static inline tw__sorted* tw__sorted_of(const tw_world* world, const tw__flock* flock) {
    const uint32_t slot = tw__flock_slot(world, flock);
    return slot < world->flocks->sorted.count ? &world->flocks->sorted.items[slot] : NULL;
}

static inline bool tw__flock_walks(const tw__flock* flock) {
    return flock->def.kind == TW_FLOCK_HERD;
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

static inline tw__flock_box tw__grown_box(tw__flock_box box, float margin) {
    for (int axis = 0; axis < 3; axis++) {
        box.least[axis] -= margin;
        box.most[axis] += margin;
    }
    return box;
}

static inline tw__flock_box tw__box_between(tw__vec3 one, tw__vec3 other) {
    return (tw__flock_box){{tw__minf(one.x, other.x), tw__minf(one.y, other.y), tw__minf(one.z, other.z)},
                           {tw__maxf(one.x, other.x), tw__maxf(one.y, other.y), tw__maxf(one.z, other.z)}};
}

static inline tw__flock_box tw__joined_boxes(const tw__flock_box* one, const tw__flock_box* other) {
    tw__flock_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.least[axis] = tw__minf(one->least[axis], other->least[axis]);
        box.most[axis] = tw__maxf(one->most[axis], other->most[axis]);
    }
    return box;
}

static inline bool tw__box_holds(const tw__flock_box* box, const tw__flock_box* inner) {
    return tw__box_gap_squared(box, tw__vector_of(inner->least)) +
               tw__box_gap_squared(box, tw__vector_of(inner->most)) ==
           0;
}

/* The rectangle of x and z in the world that holds a box and a margin around it. */
static inline void tw__flock_rectangle(const tw__flock* flock, const tw__flock_box* box, float margin, double least[2],
                                       double most[2]) {
    for (int k = 0; k < 2; k++) {
        least[k] = tw__clamp(flock->origin[2 * k] + (double)(box->least[2 * k] - margin), -TW__REACH, TW__REACH);
        most[k] = tw__clamp(flock->origin[2 * k] + (double)(box->most[2 * k] + margin), -TW__REACH, TW__REACH);
    }
}

/* From -1 to 1. */
static inline float tw__trait(uint32_t id, uint32_t trait) {
    return (float)(int32_t)(id * trait) * (1.0F / 2147483648.0F);
}

/* m/s, a member's own cruising speed. */
static inline float tw__own_speed(const tw_flock_def* def, uint32_t id) {
    return def->speed * (1 + def->speed_variation * tw__trait(id, BOIDS_TRAIT_SPEED));
}

void tw__flock_derive_rules(const tw_world* world, tw__flock* flock);

/* Makes room for a new flock in the lists by slot. False means out of memory. */
bool tw__flock_reserve_slot(tw_world* world, const tw__flock* flock);

/* Brings the indexes and the set of those awake up to date with a flock's box, definition and marks. */
void tw__flock_reindex(tw_world* world, const tw__flock* flock);

/* The tight box in the world, or the one that was reported for an external flock. */
void tw__flock_world_box(const tw__flock* flock, double out_box[6]);

/* m from a position to that box. */
double tw__flock_distance(const tw__flock* flock, const double position[3]);

/* For public readers: the flock of an id, or a failure. The second also refuses an external flock. */
tw_result tw__require_flock(const tw_world* world, tw_id id, const tw__flock** out_flock);
tw_result tw__require_members(const tw_world* world, tw_id id, const tw__flock** out_flock);
tw_result tw__refuse_external(const tw_world* world, const tw__flock* flock);

/* Checks a caller's origin, which may be null, and gives what to add to a member's position to be relative to it. */
tw_result tw__origin_shift(const tw_world* world, const tw__flock* flock, const double* origin, tw__vec3* out_shift);

#endif
