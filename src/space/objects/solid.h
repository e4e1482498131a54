/* Solids: convex shapes that stop things. Each obstacle has one, and higher systems add their own, such as a building
 * or a tree's trunk. A checkpoint keeps them. A snapshot does not, so an owner adds its own again while its state
 * loads. */
#ifndef TW_SPACE_OBJECTS_SOLID_H
#define TW_SPACE_OBJECTS_SOLID_H

#include "space/objects/index.h"
#include "space/space.h"

typedef enum tw__solid_shape { TW__SOLID_CAPSULE, TW__SOLID_BOX, TW__SOLID_CYLINDER } tw__solid_shape;

typedef struct tw__solid {
    double center[3];
    tw_id owner;      /* unique among solids, so it also gives them an order that a snapshot keeps */
    tw__vec3 axes[3]; /* a box's own, each of length 1 */
    tw__vec3 half;    /* a box's half size along those; else from the center to one end, which for a sphere is 0 */
    float radius;     /* of a capsule or an upright cylinder */
    float extent[3];  /* half of the size of its bounding box */
    tw__vec3 velocity;
    uint32_t shape; /* tw__solid_shape */
    uint32_t kind;  /* TW_HIT_OBSTACLE or TW_HIT_BURNABLE */
    uint32_t mask;
} tw__solid;

/* ---- Shapes. The caller fills in the owner, the kind, the mask and the velocity. */

/* `rotation` is a quaternion of any length but 0. */
tw__solid tw__box_solid(const double center[3], tw__vec3 half, const float rotation[4]);
tw__solid tw__capsule_solid(const double center[3], tw__vec3 half, float radius);
tw__solid tw__cylinder_solid(const double center[3], float half_height, float radius);

/* Whole, with the obstacle's mask and velocity. */
tw__solid tw__obstacle_solid(const tw_obstacle_def* obstacle, tw_id id);

/* m, the radius of a sphere about its center that holds it. */
float tw__solid_reach(const tw__solid* solid);

/* m along each axis by which a search finds a moving solid early: a second's travel, up to a limit. */
static inline float tw__solid_lead(const tw__solid* solid, int axis) {
    return tw__minf(fabsf(axis == 0 ? solid->velocity.x : solid->velocity.z), 16);
}

/* m from a position to the surface, below 0 inside. `out_normal` points out of the solid. */
double tw__solid_distance(const tw__solid* solid, const double position[3], tw__vec3* out_normal);

/* The fraction of `way` at which the whole line through `from` enters it: below 0 if `from` is in it or past it, and
 * TW__MISS if the line misses. */
#define TW__MISS 1e30
double tw__solid_entry(const tw__solid* solid, const double from[3], const double way[3]);

/* The heights between which it stands over a square of a grid, given the square's center and half of its side. False if
 * it does not. It takes the squares that it would block a move into, so that even a thin plate leaves no gap. */
bool tw__solid_span(const tw__solid* solid, double x, double z, double half_side, double out_span[2]);

/* ---- The world's solids. Each change is announced as TW__GROUND_SOLID. */

/* Makes sure that this many adds will succeed. */
bool tw__solids_reserve(tw_world* world, uint32_t extra);

/* Gives a handle that is not 0, or 0 if memory has run out. Handles differ between peers, so never save or hash one. */
uint32_t tw__solid_add(tw_world* world, const tw__solid* solid);
void tw__solid_set(tw_world* world, uint32_t handle, const tw__solid* solid);
void tw__solid_remove(tw_world* world, uint32_t handle);

bool tw__has_solids(const tw_world* world);

/* Visit the solids that share a bit with a mask (or TW__ANY_TAGS) and whose bounding boxes lie over a rectangle of x
 * and z, or under a line, until `visit` is true. They return whether it was. No result may depend on the order. A
 * pointer is good until the next add. */
typedef bool tw__solid_fn(void* user, const tw__solid* solid);
bool tw__solids_search(const tw_world* world, const double least[2], const double most[2], uint64_t mask,
                       tw__solid_fn* visit, void* user);
bool tw__solids_search_along(const tw_world* world, const double from[3], const double to[3], double margin,
                             uint64_t mask, tw__solid_fn* visit, void* user);

#endif
