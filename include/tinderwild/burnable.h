/* Things that burn as a whole: crates, trees, barrels, carts. Each stands on the ground or on a floor, takes heat from
 * the cells under and beside it, catches, and heats them in turn. Their events come with those of fire.h. One that is
 * cold and at rest takes no time in a step. */
#ifndef TINDERWILD_BURNABLE_H
#define TINDERWILD_BURNABLE_H

#include "fire.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Limits of one world. */
enum {
    TW_MAX_BURNABLES = 1048576,
    TW_MAX_BLASTS_PER_STEP = 4 /* further ones wait their turn, which spreads a chain over steps */
};

/* The kinds of burnable. A building is solid until it has burnt out or exploded, and a tree's trunk until it has
 * exploded; the others are not solid. The kind also picks its look in maps and viewers, but does not change how it
 * burns. */
enum {
    TW_BURNABLE_CRATE,
    TW_BURNABLE_TREE,
    TW_BURNABLE_BARREL,
    TW_BURNABLE_CART,
    TW_BURNABLE_BUILDING,
    TW_BURNABLE_OTHER
};

/* The states of a burnable. */
enum {
    TW_BURNABLE_STATE_IDLE,    /* cold or warming */
    TW_BURNABLE_STATE_BURNING, /* an explosive one's fuse is running */
    TW_BURNABLE_STATE_COOLING, /* doused, with fuel left; it is idle again once dry */
    TW_BURNABLE_STATE_BURNT,
    TW_BURNABLE_STATE_EXPLODED
};

/* Table "burnable". */
typedef struct tw_burnable_def {
    uint32_t struct_size;
    uint32_t kind;           /* TW_BURNABLE_CRATE and so on */
    char name[TW_NAME_SIZE]; /* unique, or empty */
    uint64_t user;           /* yours, default 0; events give it back */
    double point[2];         /* m, x and z of its center */
    uint32_t layer;          /* default 0, the ground; it changes when the burnable falls */
    float radius;            /* m, 0 to 20, default 0.5, of a round footprint */
    float half_size[2];      /* m, 0 to 20, along x and z; if both are above 0 the footprint is this rectangle */
    float rotation;          /* radians, from +z toward +x */
    float height;            /* m, 0 to 200, default 1; it is solid, takes heat and gives heat up to there */
    float velocity[2];       /* m/s along x and z, up to 100 each; it rolls until it is burnt or stopped */
    float ignition_time; /* s among flames until it catches, 0 to 3600, default 1.5; a heat under 1 never lights it */
    float burn_time;     /* s, 0.1 to 100,000, default 20 */
    float heat;          /* to which it brings the cells under it, 0 to TW_MAX_HEAT, default 3 */
    float reach;         /* m beyond its footprint over which that heat falls to 0; 0 to 20, default 1.5 */
    float smoke;         /* m3/s for each m2 of its footprint, 0 to 100, default 5 */
    float blast_radius;  /* m, 0 to 50; above the default of 0 it explodes, and lights all that it sees so far off */
    float blast_fuse;    /* s from catching to exploding, 0 to 3600, default 2 */
    float trunk_radius;  /* m, of a tree, at most its footprint's; the default of 0 means a fifth of that */
    uint32_t mask;       /* a building or a trunk stops whatever has a mask that shares a bit with this; default 1 */
    uint32_t roll_mask;  /* the walls and solids that share a bit with this stop its rolling; default all bits */
} tw_burnable_def;

/* How a burnable is doing, with what it takes to draw it. */
typedef struct tw_burnable_info {
    tw_id id;
    uint64_t user;
    tw_id fire;         /* that burns or warms it, or 0 */
    uint64_t owner;     /* of that fire */
    double position[3]; /* m, the middle of its footprint, on the terrain or on its floor */
    uint32_t kind;
    uint32_t state; /* TW_BURNABLE_STATE_IDLE and so on */
    uint32_t layer;
    float radius;       /* m; 0 for a rectangle */
    float half_size[2]; /* m; 0 for a round footprint */
    float rotation;
    float height;
    float warmth;   /* 0 to 1 of the way to catching */
    float flame;    /* 0 to 1; above 0 exactly while it burns, and weakening in the second half */
    float progress; /* 0 to 1, the share of its fuel that is gone */
    uint32_t reserved;
} tw_burnable_info;

/* Which burnables to list. The cost of the second follows their number. */
enum {
    TW_BURNABLES_ALL,
    TW_BURNABLES_ACTIVE /* those that are warming, burning, rolling or about to fall */
};

/* A burnable needs a world with ground. It stays, burnt or not, until it is destroyed. */
TW_API tw_result tw_burnable_def_init(tw_burnable_def* def, uint32_t size);
TW_API tw_result tw_burnable_create(tw_world* world, const tw_burnable_def* def, tw_id* out_id);
TW_API tw_result tw_burnable_get_def(const tw_world* world, tw_id burnable, tw_burnable_def* def, uint32_t size);
TW_API tw_result tw_burnable_set_def(tw_world* world, tw_id burnable, const tw_burnable_def* def);
TW_API tw_result tw_burnable_destroy(tw_world* world, tw_id burnable);

/* Puts a burnable at a point and turns it, for one that your physics moves. Nothing stops it on the way. */
TW_API tw_result tw_burnable_move(tw_world* world, tw_id burnable, double x, double z, float rotation);

/* Starts a fire on one burnable. A shape of tw_fire_ignite also lights the burnables that it touches. In both, a `heat`
 * above 0 only warms it, as a second among flames of that heat would. A null `def` means the defaults, and `out_fire`
 * may be null. If it does not catch, the fire ends in the next step. */
TW_API tw_result tw_burnable_ignite(tw_world* world, tw_id burnable, const tw_fire_def* def, tw_id* out_fire);

/* Puts a burnable out, stops its fuse and keeps it wet for 0 to 3600 seconds, as tw_fire_douse does to all that it
 * touches. */
TW_API tw_result tw_burnable_douse(tw_world* world, tw_id burnable, float wet_time);

/* Copies out how one burnable is doing. */
TW_API tw_result tw_burnable_get_info(const tw_world* world, tw_id burnable, tw_burnable_info* info, uint32_t size);

/* Lists burnables; `which` is TW_BURNABLES_ALL or TW_BURNABLES_ACTIVE. */
TW_API tw_result tw_burnable_read(const tw_world* world, uint32_t which, uint32_t first, uint32_t capacity,
                                  tw_burnable_info* infos, uint32_t info_size, uint32_t* out_count);

/* Writes the progress, from 0 to 1, of `count` burnables, `stride` bytes apart, such as into an instance buffer. */
TW_API tw_result tw_burnable_read_progress(const tw_world* world, const tw_id* burnables, uint32_t count,
                                           float* progress, uint32_t stride);

#ifdef __cplusplus
}
#endif
#endif
