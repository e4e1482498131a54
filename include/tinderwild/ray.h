/* The built-in tracer. The terrain stops every ray that comes at it from above. A wall, a solid floor, an obstacle or a
 * solid burnable stops a ray whose mask shares a bit with its own; a wall stands as high as its material. A ray passes
 * out of the terrain, the wall cell or the solid that it starts in. Gas and water stop no ray. */
#ifndef TINDERWILD_RAY_H
#define TINDERWILD_RAY_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a ray or a moving body has hit. */
enum {
    TW_HIT_NONE,
    TW_HIT_TERRAIN, /* for a body on land, a slope that is too steep */
    TW_HIT_WALL,
    TW_HIT_FLOOR,
    TW_HIT_OBSTACLE,
    TW_HIT_BURNABLE,
    TW_HIT_WATER, /* only a body: water that it cannot enter, or the end of the water that it swims in */
    TW_HIT_EDGE   /* only a body on land: the end of the ground or of its floor */
};

/* The first thing on a ray's way. */
typedef struct tw_ray_hit {
    double position[3]; /* m, where it stopped: its end if it hit nothing */
    tw_id object;       /* the obstacle or the burnable, or the material of the wall or the floor; otherwise 0 */
    float normal[3];    /* of length 1, out of what it hit; 0 if it hit nothing */
    float distance;     /* m from its start to `position` */
    uint32_t kind;      /* TW_HIT_* */
    uint32_t layer;     /* of the wall or the floor */
} tw_ray_hit;

/* Casts a ray between two positions of three doubles each. */
TW_API tw_result tw_ray_cast(const tw_world* world, const double* from, const double* to, uint32_t mask,
                             tw_ray_hit* hit, uint32_t size);

/* Casts `count` rays. Each is six floats, its start and its end from `origin` (three doubles). */
TW_API tw_result tw_ray_cast_many(const tw_world* world, const double* origin, const float* rays, uint32_t stride,
                                  uint32_t count, uint32_t mask, tw_ray_hit* hits, uint32_t hit_size);

#ifdef __cplusplus
}
#endif
#endif
