/* Gases that spread, drift with the wind, fade, and stop at walls, floors and solids. Every world has "smoke", which
 * fire gives off.
 *
 * A gas lives in columns 2 m wide. Each holds layers that have one density between a base and a top. Density has no
 * unit: 1 is thick, and what falls below about 0.0005 is dropped. An amount is cubic meters at density 1. */
#ifndef TINDERWILD_GAS_H
#define TINDERWILD_GAS_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Limits of one world. */
enum { TW_MAX_GASES = 16, TW_MAX_GAS_EMITTERS = 4096 };

/* Table "gas". */
typedef struct tw_gas_def {
    uint32_t struct_size;
    char name[TW_NAME_SIZE]; /* unique, or empty */
    float opacity;           /* 1/m at density 1, 0 to 100, default 0.3: 10 m of it then hide 95% */
    float half_life;         /* s in which half of it fades, 0.1 to 100,000, default 20 */
    float diffusion;         /* m2/s, 0 to 50, default 0.5: a puff's radius grows as sqrt(4 * this * time) */
    float wind_response;     /* 0 to 2, default 1: the share of the wind's velocity at which it drifts */
    float rise;              /* m/s at which its top climbs, or sinks if negative; -20 to 20, default 0 */
    float lift;              /* m/s at which its base climbs, or sinks if negative; -20 to 20, default 0 */
    float color[3];          /* sRGB from 0 to 1, for maps and viewers */
    uint32_t mask; /* the walls, floors and solids that share a bit with this hold it back; default all bits */
} tw_gas_def;

/* Table "gas_puff": an upright cylinder of gas, let out at once. It does not reach behind a wall or a solid,
 * or through a roof. One that starts inside a wall or a solid comes out at its nearest side, or else on top. */
typedef struct tw_gas_puff {
    uint32_t struct_size;
    float density;   /* that it adds, 0 to 1000, default 1 */
    tw_id gas;       /* the default of 0 means smoke */
    double point[2]; /* m, x and z of its center */
    float radius;    /* m, 0 to 200, default 2; it fills at least one column */
    float base;      /* m above the terrain, 0 to 1000, default 0 */
    float height;    /* m from its base to its top, 0.5 to 1000, default 2 */
    uint32_t reserved;
} tw_gas_puff;

/* Table "gas_emitter": a lasting source, such as a vent or a smoke grenade. */
typedef struct tw_gas_emitter_def {
    uint32_t struct_size;
    float rate;              /* m3/s at density 1, 0 to 1,000,000, default 20 */
    char name[TW_NAME_SIZE]; /* unique, or empty */
    tw_id gas;               /* the default of 0 means smoke; an emitter ends with its gas */
    double point[2];         /* m, x and z of its center */
    float radius;            /* m, 0 to 200, default 1 */
    float base;              /* m above the terrain, 0 to 1000, default 0 */
    float height;            /* m, 0.5 to 1000, default 2 */
    float duration;          /* s after which it destroys itself; the default of 0 means never */
} tw_gas_emitter_def;

/* One layer of a gas in a column 2 m wide. Where a wall divides the column, each side has an entry of its own. */
typedef struct tw_gas_column {
    double position[3]; /* m, the middle of its base */
    float height;       /* m from there to its top */
    float density;      /* on average over the column's whole width */
} tw_gas_column;

/* All of one gas. */
typedef struct tw_gas_stats {
    double amount;   /* m3 at density 1 */
    double least[2]; /* m, x and z of the corners of a rectangle that holds it all; 0 if there is none */
    double most[2];
    uint32_t tiles; /* squares of 32 m that it takes memory and time for */
    uint32_t reserved;
} tw_gas_stats;

/* Smoke can be changed like any other gas, but not destroyed. Wherever a gas is named, 0 means smoke. */
TW_API tw_result tw_gas_def_init(tw_gas_def* def, uint32_t size);
TW_API tw_result tw_gas_create(tw_world* world, const tw_gas_def* def, tw_id* out_id);
TW_API tw_result tw_gas_get_def(const tw_world* world, tw_id gas, tw_gas_def* def, uint32_t size);
TW_API tw_result tw_gas_set_def(tw_world* world, tw_id gas, const tw_gas_def* def);
TW_API tw_result tw_gas_destroy(tw_world* world, tw_id gas);

/* Lets out a puff, on the ground or beyond it. */
TW_API tw_result tw_gas_puff_init(tw_gas_puff* puff, uint32_t size);
TW_API tw_result tw_gas_emit(tw_world* world, const tw_gas_puff* puff);

/* Removes all of a gas from the air. */
TW_API tw_result tw_gas_clear(tw_world* world, tw_id gas);

/* Create, read, change and destroy an emitter. It fills its cylinder as a puff does, four times a second. */
TW_API tw_result tw_gas_emitter_def_init(tw_gas_emitter_def* def, uint32_t size);
TW_API tw_result tw_gas_emitter_create(tw_world* world, const tw_gas_emitter_def* def, tw_id* out_id);
TW_API tw_result tw_gas_emitter_get_def(const tw_world* world, tw_id emitter, tw_gas_emitter_def* def, uint32_t size);
TW_API tw_result tw_gas_emitter_set_def(tw_world* world, tw_id emitter, const tw_gas_emitter_def* def);
TW_API tw_result tw_gas_emitter_destroy(tw_world* world, tw_id emitter);

/* Puts an emitter's center at a point. */
TW_API tw_result tw_gas_emitter_move(tw_world* world, tw_id emitter, double x, double z);

/* The density at a position of three doubles. */
TW_API tw_result tw_gas_get_density(const tw_world* world, tw_id gas, const double* position, float* out_density);

/* Gives the density at each of `count` positions from `origin` (three doubles). `densities` is tightly packed. */
TW_API tw_result tw_gas_sample(const tw_world* world, tw_id gas, const double* origin, const float* positions,
                               uint32_t stride, uint32_t count, float* densities);

/* The share of light, from 0 to 1, that gets through all gases between two positions of three doubles. */
TW_API tw_result tw_gas_get_transmittance(const tw_world* world, const double* from, const double* to,
                                          float* out_transmittance);

/* The gas as seen from above, for a map or a texture: density times height, in meters, smoothed between columns. Seen
 * through, it hides 1 - exp(-opacity * depth). Sample (0, 0) is at `origin` (x and z), and the others lie `spacing`
 * meters apart, at most 16,384 a side. `row_stride` is the bytes from one row to the next. */
TW_API tw_result tw_gas_read_depths(const tw_world* world, tw_id gas, const double* origin, double spacing,
                                    uint32_t columns, uint32_t rows, float* depths, uint32_t row_stride);

/* Lists the layers of all columns that are denser than `least_density`, for drawing in space. */
TW_API tw_result tw_gas_read_columns(const tw_world* world, tw_id gas, float least_density, uint32_t first,
                                     uint32_t capacity, tw_gas_column* columns, uint32_t column_size,
                                     uint32_t* out_count);

/* Adds up all of a gas. */
TW_API tw_result tw_gas_get_stats(const tw_world* world, tw_id gas, tw_gas_stats* stats, uint32_t size);

#ifdef __cplusplus
}
#endif
#endif
