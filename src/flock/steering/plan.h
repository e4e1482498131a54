/* One step of one flock. The plan is made before any flock moves. Tasks then sort the members, and steer them a chunk
 * at a time, from the sorted copy back into the flock. */
#ifndef TW_FLOCK_STEERING_PLAN_H
#define TW_FLOCK_STEERING_PLAN_H

#include "flock/steering/habitat.h"
#include "space/objects/solid.h"

enum {
    TW__CHUNK = 256,     /* members that are steered together */
    TW__GROUP = 8,       /* members that share their candidates, at every width of lanes */
    TW__INDEX_BITS = 24, /* a sort key is a row above a member's index */
    TW__INDEX_MASK = (1 << TW__INDEX_BITS) - 1,
    TW__MAX_SORT_PARTS = 16,
    TW__LISTED_SOLIDS = 24,
    TW__MAX_CANDIDATES = 1024
};

/* A range of slabs, which are rows of one z, that one task sorts. */
typedef struct tw__sort_part {
    uint32_t first_slab;
    uint32_t end_slab;
    uint32_t first_member; /* this and the next are filled by the task */
    uint32_t row_count;
} tw__sort_part;

/* A compact flock gets a table of where each cell begins in the sorted order. That sorts it in one pass, and spares the
 * search for a group's candidates. Any other gets a list of the rows that have members, each above its first's index.
 */
typedef struct tw__flock_grid {
    float scale;         /* from meters to packed positions */
    uint32_t corner[3];  /* the box's least corner, packed */
    int32_t x_cell_bits; /* a cell is 1 << this long in packed positions */
    uint32_t x_cells;
    uint32_t rows_per_slab; /* with an empty one first, so that the rows of two slabs are never adjacent */
    uint32_t slabs;
    uint32_t* table; /* which ends with one more empty row and one more entry, or null */
    uint64_t* rows;  /* this and the rest are for a grid without a table */
    uint32_t row_count;
    uint32_t* member_x_cells;
} tw__flock_grid;

typedef struct tw__flock_plan {
    const tw_world* world;
    tw__flock* flock;
    tw__vec3 home;
    tw__habitat habitat;
    float look_ahead; /* m, the farthest that any member looks or moves */
    bool has_fear;    /* some member is afraid, or may take fright */
    bool has_hazard;
    bool has_smoke;
    bool has_influences; /* a threat, an attractor or a hunter is near */
    bool has_solids;     /* anywhere in the world */
    bool is_alone;       /* nothing is near that a chunk could rule out by its own box */
    bool is_too_wide;    /* for packed positions */
    tw__flock_grid grid;
    tw__sorted sorted;
    bool screens_fear; /* fear spreads, and something may hide a member from its neighbor */

    /* A flock of many chunks among few solids finds them once. */
    bool has_solid_list;
    uint32_t solid_count;
    tw__flock_box solid_box; /* all that reach into it are listed */
    const tw__solid* solids[TW__LISTED_SOLIDS];
} tw__flock_plan;

enum { TW__CHUNK_CAPACITY = TW__CHUNK + 2 * TW__GROUP };

/* What each member's neighbors add up to, itself included. Offsets are in radii. */
typedef struct tw__neighbor_sums {
    _Alignas(TW__ALIGNMENT) float offsets[3][TW__CHUNK_CAPACITY];
    float crowding[3][TW__CHUNK_CAPACITY]; /* offsets, each weighted by (1 - distance^2)^2 */
    float headings[3][TW__CHUNK_CAPACITY];
    float count[TW__CHUNK_CAPACITY];
    float fear[TW__CHUNK_CAPACITY]; /* the highest, if any member of the flock is afraid */
} tw__neighbor_sums;

/* What the rules ask of each member. All start at 0. */
typedef struct tw__forces {
    float steer[3][TW__CHUNK_CAPACITY]; /* where it would like to go, weighted */
    float avoid[3][TW__CHUNK_CAPACITY]; /* away from what it is about to hit */
    float urgency[TW__CHUNK_CAPACITY];  /* 0 to 1, turns harder */
    float speedup[TW__CHUNK_CAPACITY];  /* 0 to 1, speeds up */
    float alarm[TW__CHUNK_CAPACITY];    /* 0 to 1, the fear that it has cause for */
    float fear[TW__CHUNK_CAPACITY];     /* after this step */
    float on_route[TW__CHUNK_CAPACITY]; /* 1 frees it from home and the vortex */
    float drive[TW__CHUNK_CAPACITY];    /* 0 to 1, stops a herd from grazing */
} tw__forces;

enum {
    TW__BLOCK = 16,     /* candidates that are filtered together */
    TW__SAMPLE_RUN = 8, /* candidates side by side in a sample of a clump */
    TW__NEAR_ROWS = 9,
    TW__BATCH_BLOCKS = 64, /* a batch of groups is full once it has this many */
    /* A batch that is not yet full can take one more group of any size. */
    TW__BLOCK_CAPACITY = TW__BATCH_BLOCKS + TW__MAX_CANDIDATES / TW__SAMPLE_RUN + 2 * TW__NEAR_ROWS,
    TW__CHOSEN_CAPACITY = TW__BATCH_BLOCKS * TW__BLOCK + TW__MAX_CANDIDATES + 2 * TW__GROUP,
    TW__PAIR_CAPACITY = TW__MAX_CANDIDATES / 2 + 4,
    TW__DIGIT_BITS = 12
};

/* Up to TW__BLOCK candidates that lie side by side. */
typedef struct tw__candidate_block {
    uint32_t first;
    uint32_t count; /* which may go on into the next block */
} tw__candidate_block;

/* What the search for neighbors works in. A pair is two candidates, with like numbers side by side. */
typedef struct tw__search_memory {
    int16_t pair_places[TW__PAIR_CAPACITY][4][2];   /* position and fear */
    int16_t pair_headings[TW__PAIR_CAPACITY][4][2]; /* the fourth is unused */
    uint32_t chosen[TW__CHOSEN_CAPACITY];           /* twice the index of each candidate that passed the filter */
    tw__candidate_block blocks[TW__BLOCK_CAPACITY];
    uint32_t
        passed[TW__BLOCK_CAPACITY]; /* a bit for each of a block's candidates, and then where its chosen ones end */
} tw__search_memory;

/* Forces from things that are found in no set order. They add up as whole numbers, so the order cannot change them. */
typedef struct tw__tally {
    int32_t sums[3][TW__CHUNK_CAPACITY];
} tw__tally;

typedef struct tw__flock_chunk {
    const tw__flock_plan* plan;
    uint32_t first;
    uint32_t count;
    tw__members from;
    tw__members to;
    tw__flock_box box; /* of `from`, and in the end of `to` */
    float highest_fear;
    tw__habitat habitat; /* near the chunk */
    float look_ahead;    /* m, the farthest that any of its members looks */
    bool is_near_solids;
    tw__neighbor_sums sums;
    union {
        uint32_t digit_counts[1 << TW__DIGIT_BITS]; /* while sorting */
        tw__search_memory search;                   /* while summing */
        struct {
            tw__forces forces;
            float ground[2][TW__CHUNK_CAPACITY]; /* the terrain's height under each bird, and under where it looks */
            float free[TW__CHUNK_CAPACITY];      /* m that a member can move without meeting a solid, if any is near */
            float clear[TW__CHUNK_CAPACITY];     /* the same for what its habitat may meet, if that is anything */
            tw__tally tallies[2];
        };
    };
} tw__flock_chunk;

/* For each byte, twice the place of each bit that is set, and how many there are. */
typedef struct tw__bit_lists {
    uint8_t places[256 + 1][8]; /* one more, since a load may read on */
    uint8_t counts[256];
} tw__bit_lists;

/* The memory of one thread. */
typedef struct tw__flock_scratch {
    tw__flock_chunk chunk;
    tw__bit_lists bit_lists;
} tw__flock_scratch;

/* The parts of a step that run in lanes, for one width. */
typedef struct tw__flock_kernel {
    void (*sort)(const tw__flock_plan* plan, tw__sort_part* part, tw__flock_scratch* scratch);
    void (*sum_neighbors)(tw__flock_scratch* scratch);
    void (*steer)(tw__flock_chunk* chunk);
} tw__flock_kernel;

extern const tw__flock_kernel tw__flock_kernel_scalar, tw__flock_kernel_four, tw__flock_kernel_avx2;

#define TW__PACKED_REACH 2.147e9F

/* A coordinate in 8,192ths of a radius. What is more than 262,000 radii from the origin counts as being that far. */
static inline uint32_t tw__pack_coordinate(float coordinate, float scale) {
    return (uint32_t)(int32_t)tw__clampf(coordinate * scale, -TW__PACKED_REACH, TW__PACKED_REACH);
}

/* Whether a point is that far, or has neighbors that may be. */
static inline bool tw__is_too_far(const tw__flock* flock, tw__vec3 point) {
    const float farthest = tw__maxf(fabsf(point.x), tw__maxf(fabsf(point.y), fabsf(point.z)));
    return farthest > (TW__PACKED_REACH / (1 << BOIDS_ROW_BITS) - 2) * flock->def.neighbor_radius;
}

/* A packed coordinate from the grid's corner. */
static inline uint32_t tw__grid_offset(const tw__flock_grid* grid, int axis, float coordinate) {
    return tw__pack_coordinate(coordinate, grid->scale) - grid->corner[axis];
}

static inline void tw__add_force(float force[3][TW__CHUNK_CAPACITY], uint32_t index, tw__vec3 direction, float weight) {
    force[0][index] += direction.x * weight;
    force[1][index] += direction.y * weight;
    force[2][index] += direction.z * weight;
}

/* m. Members that follow each other in the sorted order and are this close share one look at a smooth field. */
#define TW__CLUSTER_SIZE 6.0F

/* The end of such a run of members. */
static inline uint32_t tw__end_of_cluster(const tw__flock_chunk* chunk, uint32_t first) {
    const tw__vec3 start = tw__column_vector(chunk->from.position, first);
    uint32_t end = first + 1;
    for (; end < chunk->count; end++) {
        const tw__vec3 offset = tw__subtract3(tw__column_vector(chunk->from.position, end), start);
        if (tw__maxf(fabsf(offset.x), tw__maxf(fabsf(offset.y), fabsf(offset.z))) > TW__CLUSTER_SIZE) {
            break;
        }
    }
    return end;
}

/* The weight of the strongest force that a member's danger word can hold. */
static inline float tw__danger_weight(const tw_flock_def* def) {
    return def->fear_flee * def->fear_hazard + def->avoid_smoke + 1e-6F;
}

/* Whether this is one of the steps, so many a second, in which a chunk does something slow. Chunks take turns. */
static inline bool tw__is_time_to_look(const tw__flock_chunk* chunk, uint32_t looks_a_second) {
    const tw__flock_plan* plan = chunk->plan;
    const uint32_t period = tw__maxu(plan->world->def.step_rate / looks_a_second, 1);
    return (plan->world->step + plan->flock->seed % period + chunk->first / TW__CHUNK) % period == 0;
}

/* m that a member is sure to be able to move without meeting a solid. */
static inline float tw__free_distance(const tw__flock_chunk* chunk, uint32_t index) {
    return chunk->is_near_solids ? chunk->free[index] : chunk->look_ahead;
}

/* A bit for each layer that may have hazard in a rectangle of x and z. */
uint32_t tw__hazard_layers(const tw_world* world, const double least[2], const double most[2]);

/* m, the farthest that a member with some fear looks or moves. */
float tw__farthest_look(const tw_world* world, const tw__flock* flock, float fear);

void tw__flock_plan_step(tw_world* world, tw__flock* flock, tw__flock_plan* plan);

/* As tw__solids_search, for those that stop a flock and may reach into a box. It may visit others too. */
bool tw__search_solids_near(const tw__flock_plan* plan, const tw__flock_box* box, tw__solid_fn* visit, void* user);

/* The rules that look things up in the world, and so run a member at a time. */
void tw__follow_routes(tw__flock_chunk* chunk);
void tw__look_for_danger(tw__flock_chunk* chunk);
void tw__avoid_ground(tw__flock_chunk* chunk);

/* Holds the members that have moved out of solids, walls, the ground and the wrong element. */
void tw__collide_chunk(tw__flock_chunk* chunk);

#endif
