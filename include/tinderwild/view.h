/* What to draw for one camera: a capped pool of particle emitters, and a few lights shared by many flames.
 *
 * A view is outside the world's state, so a server needs none and split screen has two. It works from what the world
 * is now and not from its events, so it is right after a rollback or a load. Updating it is a reader of the world. Each
 * view is used by one thread at a time, and its messages go to its world. */
#ifndef TINDERWILD_VIEW_H
#define TINDERWILD_VIEW_H

#include "burn_map.h"
#include "debug.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The emitters and lights of one camera. */
typedef struct tw_view tw_view;

/* Limits of one view. */
enum { TW_MAX_EMITTERS = 65536, TW_MAX_LIGHTS = 1024 };

/* Table "view": how much a view gives, and how far away. */
typedef struct tw_view_def {
    uint32_t struct_size;
    uint32_t max_emitters; /* 0 to TW_MAX_EMITTERS, default 512; fixed. Emitters merge sooner to stay within it */
    uint32_t max_lights;   /* 0 to TW_MAX_LIGHTS, default 32; fixed */
    uint32_t kinds;        /* a bit, 1 << TW_EMITTER_*, for each kind of emitter that you draw; default all */
    float emitter_spacing; /* m between emitters near the camera, 0.05 to 100, default 1; at least a cell */
    float merge_distance;  /* m, default 20; the spacing doubles here, and again each time the distance does */
    float glow_distance;   /* m, default 200; past it flames are mere glow, and there is no smoke and no embers */
    float max_distance;    /* m, default 4000; past it there is nothing */
    float light_spacing;   /* m across the flames that share a light near the camera, 0.5 to 1000, default 8 */
    float light_distance;  /* m, default 200; flames past it get no light */
    float light_speed;     /* m/s, the fastest that a light glides, 0.01 to 1000, default 8 */
    float light_fade;      /* s that a light takes from dark to full or back, 0.01 to 60, default 0.5 */
    float flicker;         /* 0 to 1, default 0.25: how far a light's brightness strays, as a share of it */
    uint32_t reserved;
} tw_view_def;

/* The kinds of emitter. */
enum {
    TW_EMITTER_SMOKE,  /* over flames, and over fuel that is about to catch or was just put out */
    TW_EMITTER_FLAME,  /* burning cells, burning objects and the flames of patterns */
    TW_EMITTER_EMBERS, /* over flames in a material that throws them */
    TW_EMITTER_GLOW    /* flames too far away for particles: draw one sprite */
};

/* What the last update did to an emitter. */
enum { TW_CHANGE_NONE, TW_CHANGE_STARTED, TW_CHANGE_UPDATED, TW_CHANGE_STOPPED };

/* One particle system. Its slot and its kind stay the same from its start to its stop. */
typedef struct tw_emitter {
    double position[3]; /* m, on something that burns, so never in or beyond a wall; on top of a wall that burns */
    tw_id object;       /* the burnable object that it alone stands for, or 0 */
    uint32_t slot;      /* below max_emitters */
    uint32_t kind;      /* TW_EMITTER_SMOKE and so on */
    uint32_t change;    /* TW_CHANGE_STARTED and so on: what the last update did to it */
    uint32_t layer;
    float intensity; /* 0 to 1, the mean over what it stands for; it follows the burn */
    float area;      /* m2 that it stands for: scale the number of particles by this */
    float radius;    /* m around the position in which to start particles; it stops short of walls */
    float height;    /* m, of the fuel there: low for grass and tall for a tree */
    float wind[2];   /* m/s along x and z there, gusts included */
} tw_emitter;

/* One point light. It keeps its slot until it has faded out. */
typedef struct tw_light {
    double position[3]; /* m, a little above its flames */
    uint32_t slot;      /* below max_lights */
    float intensity;    /* 0 to 1 before flicker, which is included; it nears 1 as its flames cover more ground */
    float range;        /* m that it should reach */
    float color[3];     /* sRGB from 0 to 1, from the red of a dying fire to the yellow of a fierce one */
} tw_light;

/* Counts of the last update. */
typedef struct tw_view_stats {
    uint32_t sources;      /* cells, objects and pattern flames that the last update looked at */
    uint32_t emitters;     /* running now */
    uint32_t dropped;      /* emitters left out, the farthest first, because merging did not make room */
    uint32_t lights;       /* shining now */
    float merge_distance;  /* m, the one in use: less than the definition's while the pool is crowded */
    float update_seconds;  /* s that the last update took */
    uint64_t bytes_in_use; /* memory that the view holds */
} tw_view_stats;

/* Fills a definition with its defaults. */
TW_API tw_result tw_view_def_init(tw_view_def* def, uint32_t size);

/* Creates a view, with the world's allocator. A null `def` means the defaults. Once its world is gone, a view can only
 * be destroyed. */
TW_API tw_result tw_view_create(const tw_world* world, const tw_view_def* def, tw_view** out_view);

/* Frees a view. Null is ignored. */
TW_API void tw_view_destroy(tw_view* view);

/* Copy out the definition, and replace it for the next update. */
TW_API tw_result tw_view_get_def(const tw_view* view, tw_view_def* def, uint32_t size);
TW_API tw_result tw_view_set_def(tw_view* view, const tw_view_def* def);

/* Brings the view up to date, once a frame. `camera` is three doubles. `seconds`, 0 or more, is the time since the last
 * update, by which lights glide, fade and flicker. The camera's direction plays no part, so turning pops nothing. */
TW_API tw_result tw_view_update(tw_view* view, const double* camera, float seconds);

/* Lists the running emitters, in the order of their slots. */
TW_API tw_result tw_view_read_emitters(const tw_view* view, uint32_t first, uint32_t capacity, tw_emitter* emitters,
                                       uint32_t emitter_size, uint32_t* out_count);

/* Lists only those that the last update stopped, then those that it started or changed. Applying them in order keeps a
 * copy equal to the list above. A change too small to see is held back until it adds up. */
TW_API tw_result tw_view_read_changes(const tw_view* view, uint32_t first, uint32_t capacity, tw_emitter* emitters,
                                      uint32_t emitter_size, uint32_t* out_count);

/* Lists the lights that shine, in the order of their slots. */
TW_API tw_result tw_view_read_lights(const tw_view* view, uint32_t first, uint32_t capacity, tw_light* lights,
                                     uint32_t light_size, uint32_t* out_count);

/* Copies out the view's counters. */
TW_API tw_result tw_view_get_stats(const tw_view* view, tw_view_stats* stats, uint32_t size);

#ifdef __cplusplus
}
#endif
#endif
