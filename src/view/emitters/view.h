/* A view from the inside. An update sorts all that burns into squares that grow with their distance from the camera,
 * and then matches the squares to the slots of the emitters and the lights. */
#ifndef TW_VIEW_EMITTERS_VIEW_H
#define TW_VIEW_EMITTERS_VIEW_H

#include "space/space.h"
#include "view/grid_key.h"
#include "view/owner.h"

#include <tinderwild/burnable.h>
#include <tinderwild/pattern.h>
#include <tinderwild/view.h>

/* Smoke, flame and embers, by their TW_EMITTER_*. Glow is flame that is far away. */
enum { TW__CHANNELS = 3 };

/* Where an emitter could stand: a cell, an object or a pattern's flame. */
typedef struct tw__anchor {
    double x, z;
    tw_id object;
    float height;
    uint32_t layer;
} tw__anchor;

/* An object, a pattern's flame, or neighboring cells of a row. */
typedef struct tw__source {
    tw__anchor anchor;
    float area;                    /* m2 */
    float strengths[TW__CHANNELS]; /* 0 to 1 */
} tw__source;

/* The sum of some sources in one channel, and the one among them on which to stand. */
typedef struct tw__source_sum {
    tw__anchor anchor;
    float miss; /* m2 from the anchor to the spot that is aimed for */
    float area;
    float power; /* the sum of strength times area */
} tw__source_sum;

/* A square of the map, or one object by itself. */
typedef struct tw__square {
    uint64_t key;
    int32_t x, z; /* counted in its own size */
    uint32_t level;
    uint32_t layer;
    float distance; /* m from the camera to its nearest point */
} tw__square;

/* Squares of `unit` meters near the camera, which double at `merge_distance` and at each doubling of that. */
typedef struct tw__graded_grid {
    double origin[2];
    double unit;
    double units_per_meter;
    double merge_distance;
    double camera[2];
    double rises[TW_MAX_LAYERS]; /* m from each layer up to the camera */
} tw__graded_grid;

typedef struct tw__cluster {
    tw__square square;
    double aim[2];
    tw__source_sum sums[TW__CHANNELS];
} tw__cluster;

/* What one emitter should stand for. */
typedef struct tw__emitter_request {
    uint64_t key;
    tw__source_sum sum;
    float distance;
    float side; /* m, of its square */
    uint32_t kind;
    uint32_t slot; /* TW__ABSENT until it has one */
} tw__emitter_request;

typedef struct tw__emitter_slot {
    tw_emitter shown;
    uint64_t key; /* 0 while it is free */
} tw__emitter_slot;

/* Flames that could share a light. */
typedef struct tw__light_cluster {
    tw__square square;
    double position[3]; /* summed by power, and then divided by it */
    double strongest[3];
    float strongest_power;
    float area;
    float power;
    bool is_taken;
} tw__light_cluster;

typedef struct tw__light_slot {
    double position[3];
    uint64_t key;     /* of its cluster */
    uint32_t cluster; /* in this update, or TW__ABSENT */
    float level;      /* its intensity without flicker; 0 while it is free */
    float range;
    float fierceness; /* 0 to 1, for its color */
} tw__light_slot;

struct tw_view {
    tw__memory memory;
    const tw_world* world;
    tw_view_def def;
    tw_view_stats stats;
    double clock;     /* s, for flicker */
    double camera[3]; /* trails the real one, so that a shaking camera does not split and merge emitters */
    bool has_camera;
    uint32_t crowding; /* how many times the merge distance is cut to fit the pool */
    bool lacks_memory; /* in this update */

    TW__ARRAY(tw_burnable_info) burnables;
    TW__ARRAY(tw_flame) flames;

    tw__graded_grid grid;
    int32_t cells_per_unit; /* of that grid, so that all squares of a size have as many cells */
    TW__ARRAY(tw__cluster) clusters;
    tw__map cluster_map;

    TW__ARRAY(tw__emitter_request) requests;
    tw__map request_map;
    TW__ARRAY(tw__emitter_slot) emitters;
    TW__ARRAY(tw_emitter) stopped;

    TW__ARRAY(tw__light_cluster) light_clusters;
    tw__map light_cluster_map;
    TW__ARRAY(tw__light_slot) lights;

    TW__ARRAY(uint64_t) order; /* scratch for sorting requests or clusters */
};

/* A grid about the view's camera. */
tw__graded_grid tw__graded_grid_for(const tw_view* view, double unit, double merge_distance);
tw__square tw__square_at(const tw__graded_grid* grid, uint32_t layer, double x, double z);

static inline double tw__square_side(const tw__graded_grid* grid, uint32_t level) {
    return grid->unit * (double)(1U << level);
}

/* The phases of an update. Those that allocate come first, and return false or set `lacks_memory` if they cannot. */
bool tw__view_read_objects(tw_view* view);
void tw__view_gather_sources(tw_view* view);
void tw__view_make_requests(tw_view* view);
void tw__view_find_light_clusters(tw_view* view);
void tw__view_match_emitters(tw_view* view);
void tw__view_move_lights(tw_view* view, float seconds);

/* The index of the cluster that something of an area falls in. TW__ABSENT means that memory ran out. */
uint32_t tw__view_cluster_for(tw_view* view, const tw__anchor* anchor, float area);

/* Ties go by place, so that the order of the sources does not matter. */
static inline void tw__source_sum_add(tw__source_sum* sum, const tw__anchor* anchor, float miss, float area,
                                      float power) {
    const tw__anchor* rival = &sum->anchor;
    if (miss < sum->miss || sum->area == 0 ||
        (miss == sum->miss && (anchor->x != rival->x ? anchor->x < rival->x : anchor->z < rival->z))) {
        sum->anchor = *anchor;
        sum->miss = miss;
    }
    sum->area += area;
    sum->power += power;
}

/* Where an anchor's flames start: on its layer, or on top of the wall that it would be in. */
void tw__anchor_position(const tw_world* world, const tw__anchor* anchor, double out_position[3]);

/* m, as much of `radius` around a position as is clear of walls and obstacles. */
float tw__clear_radius(const tw_world* world, uint32_t layer, const double position[3], float radius);

/* A light as the host gets it, with its flicker. */
tw_light tw__view_show_light(const tw_view* view, uint32_t slot);

#endif
