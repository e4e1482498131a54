/* Solid things that may move: they stop fire, gas, sight, bodies and flocks, as walls do. */
#ifndef TINDERWILD_OBSTACLE_H
#define TINDERWILD_OBSTACLE_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The kinds of obstacle, and how many a world may have. */
enum { TW_OBSTACLE_SPHERE, TW_OBSTACLE_CAPSULE, TW_OBSTACLE_BOX };
enum { TW_MAX_OBSTACLES = 65536 };

/* Table "obstacle". */
typedef struct tw_obstacle_def {
    uint32_t struct_size;
    uint32_t kind;           /* TW_OBSTACLE_* */
    char name[TW_NAME_SIZE]; /* unique, or empty */
    double position[3];      /* m, its center */
    float half_size[3]; /* m, a box's half extents; for a capsule, the vector from its center to one end's center */
    float radius;       /* m, of a sphere or a capsule, default 1 */
    float rotation[4];  /* a quaternion x, y, z, w that turns a box or a capsule; any length but 0 */
    float velocity[3];  /* m/s at which it moves by itself */
    uint32_t mask;      /* it stops whatever has a mask that shares a bit with this; default 1 */
} tw_obstacle_def;

/* The usual calls of a table, as base.h describes them. */
TW_API tw_result tw_obstacle_def_init(tw_obstacle_def* def, uint32_t size);
TW_API tw_result tw_obstacle_create(tw_world* world, const tw_obstacle_def* def, tw_id* out_id);
TW_API tw_result tw_obstacle_get_def(const tw_world* world, tw_id obstacle, tw_obstacle_def* def, uint32_t size);
TW_API tw_result tw_obstacle_set_def(tw_world* world, tw_id obstacle, const tw_obstacle_def* def);
TW_API tw_result tw_obstacle_destroy(tw_world* world, tw_id obstacle);

/* Puts it at three doubles, and turns it to four floats unless `rotation` is null. */
TW_API tw_result tw_obstacle_move(tw_world* world, tw_id obstacle, const double* position, const float* rotation);

#ifdef __cplusplus
}
#endif
#endif
