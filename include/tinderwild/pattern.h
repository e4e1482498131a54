/* Scripted fires for spells and boss attacks. A pattern places flames ring by ring, along arms that run out from its
 * center. An arm ends at a wall, a solid, a cliff or the edge of the ground. No flame of a pattern comes within half
 * its spacing of an earlier one. No flame stands in water, a wall, an obstacle or a protected zone, and one whose floor
 * is gone falls. */
#ifndef TINDERWILD_PATTERN_H
#define TINDERWILD_PATTERN_H

#include "fire.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Sizes and limits. */
enum {
    TW_MAX_PATTERNS = 1024,
    TW_MAX_PATTERN_ARMS = 256,
    TW_MAX_PATTERN_WEIGHTS = 32,
    TW_MAX_PATTERN_RINGS = 4096,
    TW_MAX_PATTERN_SPOTS = 1024,     /* in one ring */
    TW_MAX_FLAMES = 65536,           /* at once, and from one pattern in all */
    TW_MAX_PATTERN_CELLS = 16777216, /* under the flames that one pattern places in 10 s, if they light fuel */
    TW_PATTERN_STATE_SIZE = 256
};

/* The kinds of pattern. */
enum {
    TW_PATTERN_RADIAL,      /* straight arms, evenly spread */
    TW_PATTERN_DIRECTIONAL, /* the same, with a chance for each direction */
    TW_PATTERN_ELLIPSE,     /* rings that are longer than they are broad */
    TW_PATTERN_SPIRAL,      /* each ring is turned from the one before */
    TW_PATTERN_RANDOM_WALK, /* each arm takes a step of its own choosing */
    TW_PATTERN_NOISE,       /* straight arms that burn only in smooth, random patches */
    TW_PATTERN_CUSTOM       /* your function, from tw_pattern_bind */
};

/* Table "pattern". */
typedef struct tw_pattern_def {
    uint32_t struct_size;
    uint32_t kind;             /* TW_PATTERN_* */
    char name[TW_NAME_SIZE];   /* unique, or empty */
    char custom[TW_NAME_SIZE]; /* the name that a custom pattern's function is bound to */
    double point[2];           /* m, x and z of its center; in a wall, it bursts out of the nearer side */
    uint64_t owner;            /* yours, default 0, for the fire that it starts; fixed */
    tw_id fire;                /* a fire to join, with its owner and limits; the default of 0 starts one; fixed */
    uint32_t layer;            /* default 0, the ground; fixed */
    uint32_t directions;       /* arms, 1 to TW_MAX_PATTERN_ARMS, default 8; they count from +z toward +x */
    float heading;             /* radians from +z toward +x, of the first arm; default 0 */
    float interval;       /* s between rings, 0 to 3600, default 1.5; the first comes at once, and one a step at most */
    float spacing;        /* m between rings, 0.05 to 100, default 1.2 */
    float radius;         /* m, of the last ring, up to 1000, default 30 */
    float flame_lifetime; /* s, 0.01 to 100,000, default 6 */
    float flame_radius;   /* m, 0 to 10, default 0.5 */
    uint32_t lights_fuel; /* default 1: its flames light the cells under them; they always light burnables */
    uint32_t mask;        /* walls and solids whose mask shares a bit with this stop it; default 1 */
    float cliff;          /* rise or drop over run that stops it, 0.01 to 1000, default 1.5 */
    float aspect;         /* an ellipse's breadth over its length along the heading, 0.01 to 1, default 0.5 */
    float twist;          /* radians that a spiral turns in each ring, up to pi either way, default 6 degrees */
    float wander;         /* radians that a walk's step may stray from its arm, 0 to pi, default 120 degrees */
    float noise_size;     /* m across a patch of noise, 0.1 to 1000, default 8 */
    float noise_cover;    /* 0 to 1, default 0.5: about the share of the ground that its patches cover */
    float weights[TW_MAX_PATTERN_WEIGHTS]; /* one for each direction, not all 0; the chance is this over the largest */
    uint32_t weight_count;                 /* equal to `directions` for a directional pattern, and else that or 0 */
    uint32_t reserved;
} tw_pattern_def;

/* How far a pattern has come. */
typedef struct tw_pattern_info {
    tw_id fire;      /* that it burns in the name of */
    uint32_t rings;  /* placed so far */
    uint32_t placed; /* flames so far */
    uint32_t burning;
    uint32_t is_finished; /* 1 once it places no more */
} tw_pattern_info;

/* The bits of a spot's `flags`. */
enum {
    TW_SPOT_NO_FLAME = 1, /* the arm only moves there */
    TW_SPOT_NO_ARM = 2    /* it is reached straight from the center, and is left out if that way is blocked */
};

/* Where a pattern wants a flame. */
typedef struct tw_pattern_spot {
    float offset[2]; /* m along x and z from the pattern's center, each up to 2000 either way */
    uint32_t arm;    /* below TW_MAX_PATTERN_ARMS; it moves straight there from its last spot */
    uint32_t flags;  /* TW_SPOT_* bits */
} tw_pattern_spot;

/* What a pattern's function is told. The pointers are good only during the call. */
typedef struct tw_pattern_ring {
    const tw_pattern_def* def;
    const float* tips; /* the offset of each arm's last spot, as x and z */
    uint8_t* state;    /* TW_PATTERN_STATE_SIZE bytes of your own: zeros at first, then saved and hashed */
    void* user;
    uint64_t seed;  /* the same for all rings of a pattern; draw random numbers from it alone */
    uint32_t index; /* 1 for the first ring */
    float distance; /* m, index times spacing */
} tw_pattern_ring;

/* Writes a ring's spots, at most TW_MAX_PATTERN_SPOTS, and returns their number. It runs inside a step, on the thread
 * that called it, and may read the world but not change it. Every peer's must give the same spots. */
typedef uint32_t tw_pattern_fn(const tw_pattern_ring* ring, tw_pattern_spot* spots);

/* What a flame has landed on. */
enum { TW_FLAME_GROUND, TW_FLAME_TREE, TW_FLAME_OBJECT };

/* Table "flame": one that you place yourself. */
typedef struct tw_flame_def {
    uint32_t struct_size;
    uint32_t layer;       /* default 0 */
    double point[2];      /* m, x and z, on the ground */
    uint64_t owner;       /* yours, default 0, for the fire that it starts */
    tw_id fire;           /* a fire to join; the default of 0 starts one */
    float lifetime;       /* s, 0.01 to 100,000, default 6 */
    float radius;         /* m, 0 to 10, default 0.5 */
    uint32_t lights_fuel; /* default 1 */
    uint32_t reserved;
} tw_flame_def;

/* A flame that burns now. */
typedef struct tw_flame {
    tw_id id;       /* never used twice, and greater for a later flame */
    tw_id pattern;  /* that placed it, or 0 */
    tw_id burnable; /* that it landed on, or 0 */
    tw_id fire;
    uint64_t owner;     /* of that fire when it was placed */
    double position[3]; /* m, on the terrain or on its floor */
    double born_at;     /* s */
    float lifetime;     /* s */
    float radius;       /* m */
    uint32_t kind;      /* TW_FLAME_* */
    uint32_t layer;
} tw_flame;

/* Table "flame_settings", of which a world has one. */
typedef struct tw_flame_settings {
    uint32_t struct_size;
    uint32_t max_flames; /* 1 to TW_MAX_FLAMES, default 1024; past it the oldest go out */
} tw_flame_settings;

/* A pattern places its first ring in the next step, and ends by itself when its last flame has gone out. */
TW_API tw_result tw_pattern_def_init(tw_pattern_def* def, uint32_t size);
TW_API tw_result tw_pattern_create(tw_world* world, const tw_pattern_def* def, tw_id* out_id);
TW_API tw_result tw_pattern_get_def(const tw_world* world, tw_id pattern, tw_pattern_def* def, uint32_t size);
TW_API tw_result tw_pattern_set_def(tw_world* world, tw_id pattern, const tw_pattern_def* def);
TW_API tw_result tw_pattern_get_info(const tw_world* world, tw_id pattern, tw_pattern_info* info, uint32_t size);

/* Stopping lets its flames burn out, and destroying puts them out at once. Neither touches what they have lit. */
TW_API tw_result tw_pattern_stop(tw_world* world, tw_id pattern);
TW_API tw_result tw_pattern_destroy(tw_world* world, tw_id pattern);

/* Binds a function to a name for custom patterns, or unbinds it with null. Bindings are not saved, but outlast a load.
 * A pattern whose name is not bound waits, and logs a warning. */
TW_API tw_result tw_pattern_bind(tw_world* world, const char* name, tw_pattern_fn* function, void* user);

/* Places a flame at once. Where none can stand the result is TW_PARTIAL and the id is 0. `out_id` may be null. */
TW_API tw_result tw_flame_def_init(tw_flame_def* def, uint32_t size);
TW_API tw_result tw_flame_place(tw_world* world, const tw_flame_def* def, tw_id* out_id);

/* Puts one flame out. */
TW_API tw_result tw_flame_remove(tw_world* world, tw_id flame);

/* Lists the flames, oldest first. */
TW_API tw_result tw_flame_read(const tw_world* world, uint32_t first, uint32_t capacity, tw_flame* flames,
                               uint32_t flame_size, uint32_t* out_count);

/* These fill the settings with their defaults, copy out the world's, and replace them. */
TW_API tw_result tw_flame_settings_init(tw_flame_settings* settings, uint32_t size);
TW_API tw_result tw_flame_get_settings(const tw_world* world, tw_flame_settings* settings, uint32_t size);
TW_API tw_result tw_flame_set_settings(tw_world* world, const tw_flame_settings* settings);

#ifdef __cplusplus
}
#endif
#endif
