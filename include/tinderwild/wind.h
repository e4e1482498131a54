/* The wind: a steady part, and gusts that vary over space and time. One field drives fire, smoke and particles. */
#ifndef TINDERWILD_WIND_H
#define TINDERWILD_WIND_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Table "wind", of which a world has one. */
typedef struct tw_wind_def {
    uint32_t struct_size;
    float velocity[2]; /* m/s along x and z, each up to 100 either way; it points where the air goes */
    float gust;        /* 0 to 1, default 0: how far the wind strays, as a share of its speed */
    float gust_size;   /* m across one gust, default 40 */
    float gust_time;   /* s that one lasts, default 6 */
    float blend;       /* s over which a change of velocity or gust takes effect, default 0 */
    uint32_t reserved;
} tw_wind_def;

/* Fill a definition with its defaults, copy out the world's, and replace it. */
TW_API tw_result tw_wind_def_init(tw_wind_def* def, uint32_t size);
TW_API tw_result tw_wind_get_def(const tw_world* world, tw_wind_def* def, uint32_t size);
TW_API tw_result tw_wind_set_def(tw_world* world, const tw_wind_def* def);

/* The wind at a point now, gusts included, as two floats. */
TW_API tw_result tw_wind_get_velocity(const tw_world* world, double x, double z, float* out_velocity);

/* The same for `count` points, each an x and a z from `origin` (two doubles). `velocities` is tightly packed. */
TW_API tw_result tw_wind_sample(const tw_world* world, const double* origin, const float* points, uint32_t stride,
                                uint32_t count, float* velocities);

#ifdef __cplusplus
}
#endif
#endif
