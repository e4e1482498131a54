/* Drawing flocks: instance buffers and culling. A model faces +z with +y up. An `origin` is three doubles, or null for
 * the origin of the world. `fraction` runs from 0, the step before the last, to 1, the last, as tw_world_advance gives
 * it. */
#ifndef TINDERWILD_FLOCK_DRAW_H
#define TINDERWILD_FLOCK_DRAW_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A scale of 1 in an instance's `look`. */
enum { TW_FLOCK_SCALE_ONE = 1024 };

/* 32 bytes, laid out as two vec4 of a shader. */
typedef struct tw_flock_instance {
    float position[3]; /* m from the origin of the call */
    uint32_t look;     /* low 16 bits: the texture variant; high 16: the scale, where TW_FLOCK_SCALE_ONE is 1 */
    float heading[3];  /* of length 1 */
    uint32_t motion; /* low 16 bits: the phase, in 1/65,536 of a beat; high 16, signed: the bank, in pi/32,768 radians.
                        A bank above 0 tips the model's +y toward its +x, as it does in a turn toward +x. */
} tw_flock_instance;

/* What one camera sees. Table "flock_camera". */
typedef struct tw_flock_camera {
    uint32_t struct_size;
    float distance;      /* m, above 0, default 1,000: nothing farther is seen */
    double position[3];  /* m */
    float forward[3];    /* any length but 0, default +z */
    float up[3];         /* not along `forward`, default +y */
    float field_of_view; /* radians from the bottom edge to the top, below pi; the default of 0 sees all around */
    float aspect;        /* width over height, default 16/9 */
} tw_flock_camera;

/* Lists the members for drawing, `stride` bytes apart, in the order of tw_flock_read_members. A flock that is asleep
 * has none. */
TW_API tw_result tw_flock_read_instances(const tw_world* world, tw_id flock, const double* origin, float fraction,
                                         uint32_t first, uint32_t capacity, tw_flock_instance* instances,
                                         uint32_t stride, uint32_t* out_count);

/* The same as matrices of 12 floats: three rows, each of a scaled rotation and then a translation. */
TW_API tw_result tw_flock_read_matrices(const tw_world* world, tw_id flock, const double* origin, float fraction,
                                        uint32_t first, uint32_t capacity, float* matrices, uint32_t stride,
                                        uint32_t* out_count);

/* Fills a camera with its defaults. */
TW_API tw_result tw_flock_camera_init(tw_flock_camera* camera, uint32_t size);

/* Marks each flock as visible if any of the cameras sees its box, grown by the size of a member. A cosmetic flock that
 * none sees sleeps until a later call finds it visible. Before the first call all are visible. The cameras lie
 * `struct_size` bytes apart. It changes no hash and is not journaled, but it counts as a writer. */
TW_API tw_result tw_flock_cull(tw_world* world, const tw_flock_camera* cameras, uint32_t camera_count);

/* Lists the flocks that are marked as visible. */
TW_API tw_result tw_flock_list_visible(const tw_world* world, uint32_t first, uint32_t capacity, tw_id* ids,
                                       uint32_t* out_count);

#ifdef __cplusplus
}
#endif
#endif
