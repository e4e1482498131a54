/* Fire on the cells of the ground and its floors: lighting it, limiting it, putting it out and reading it.
 *
 * Heat has no unit. A cell of dry grass catches at 1, its flames have 2, and no cell holds more than TW_MAX_HEAT. */
#ifndef TINDERWILD_FIRE_H
#define TINDERWILD_FIRE_H

#include "ground.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Limits of one world. */
enum {
    TW_MAX_HEAT = 100,
    TW_MAX_FIRES = 65535,
    TW_MAX_HEAT_SENSORS = 65536,
    TW_MAX_IGNITION_TILES = 4096, /* tiles of 32 x 32 cells that one ignition may touch */
    TW_MAX_FORECAST_POINTS = 16777216
};

/* The state of a cell. */
enum {
    TW_CELL_IDLE,    /* cold or warming */
    TW_CELL_BURNING, /* using up its fuel */
    TW_CELL_COOLING, /* doused, with fuel left; it can burn again once dry */
    TW_CELL_BURNT    /* out of fuel, until it regrows or is painted; a wall or a floor there is gone */
};

/* Table "fire_settings", of which a world has one. */
typedef struct tw_fire_settings {
    uint32_t struct_size;
    float moisture;       /* 0 to 1, default 0; all fire spreads at 1 - moisture times its speed */
    float rain;           /* 0 to 1, default 0; it soaks what has no roof, which slows fire and then ends it */
    float soak_time;      /* s in which a rain of 1 ends every fire in the open, default 30 */
    float dry_time;       /* s in which soaked ground dries after the rain, default 120 */
    float cooling_rate;   /* heat that a cell loses in a second when nothing heats it, default 0.25 */
    float climb_speed;    /* m/s from a floor to the one above, default 2 */
    float descent_speed;  /* m/s from a floor to the one below, default 0.3 */
    float climb_reach;    /* m, the farthest that flames climb through open air, default 10 */
    uint32_t max_burning; /* cells; further ignitions wait their turn; the default of 0 is no cap */
    uint32_t max_embers;  /* in the air at once, up to 1,000,000, default 4096 */
    uint32_t max_events;  /* of single cells in a step, default UINT32_MAX; the rest are counted as dropped */
    uint32_t cell_events; /* default 1; 0 leaves out the events of single cells */
    uint32_t mask; /* walls, floors and solids that share a bit with this stop fire and splashes; default all bits */
} tw_fire_settings;

/* Table "fire": one fire, with all that spreads from it. Its id goes stale when it ends. */
typedef struct tw_fire_def {
    uint32_t struct_size;
    uint32_t stops_at_walls; /* default 1: a shape lights only what its center, or a line's start, can reach */
    char name[TW_NAME_SIZE]; /* unique among the fires that have not ended, or empty */
    uint64_t owner;          /* yours, default 0; events and queries give it back */
    float heat;              /* added to each cell of the first shape; the default of 0 lights them at once */
    float max_distance;      /* m from the first shape's center; the default of 0 is no limit, as for the next two */
    float max_area;          /* m2 that it may light in all */
    float max_time;          /* s from its start in which it may light cells */
    float fade;              /* 0 to 1, default 0.3; the last share of a limit, over which it dies down raggedly */
    uint32_t reserved;
} tw_fire_def;

/* How one fire is doing. */
typedef struct tw_fire_info {
    double origin[2];  /* m, x and z */
    double started_at; /* s */
    double area;       /* m2 that it has lit so far */
    uint32_t burning;  /* cells */
    uint32_t is_stopped;
} tw_fire_info;

/* Counts over all fires. */
typedef struct tw_fire_stats {
    uint64_t burning;        /* cells */
    uint64_t burnt;          /* cells */
    uint64_t waiting;        /* cells that max_burning holds back */
    uint64_t ignitions;      /* since the world began */
    uint32_t fires;          /* that have not ended */
    uint32_t embers;         /* in the air */
    uint32_t active_tiles;   /* of 32 x 32 cells; the cost of a step follows this */
    uint32_t rays;           /* markers that track the front */
    uint32_t dropped_events; /* of the steps whose events can be read */
    float soak;              /* 0 to 1, how far rain has soaked the open ground */
} tw_fire_stats;

/* All that is known of one cell. Off the ground it is all zeros, but for `ignited_at`. */
typedef struct tw_fire_cell {
    double position[3]; /* m, its center, on the terrain or on its floor */
    double ignited_at;  /* s, its last ignition, to 1/32 s; -1 if it has never burned */
    tw_id fire;         /* that burns or heats it; 0 for heat that is only left over */
    uint64_t owner;     /* of that fire */
    uint32_t column;
    uint32_t row;
    uint32_t layer;
    uint32_t state; /* TW_CELL_* */
    float heat;
    float flame;   /* 0 to 1; above 0 exactly while it burns, and weakening in the second half of its fuel */
    float smoke;   /* 0 to 1; above 0 while it burns, from half its ignition heat, and just after it is doused */
    float fuel;    /* 0 to 1 of its material's full load; 0 where nothing can burn */
    float wetness; /* 0 to 1, from dousing or rain */
    uint32_t is_protected;
} tw_fire_cell;

/* A cell in brief, for maps and textures. Each field but `state` runs from 0 to 255. */
typedef struct tw_fire_look {
    uint8_t state; /* TW_CELL_* */
    uint8_t heat;  /* 255 at its material's ignition heat */
    uint8_t flame;
    uint8_t smoke;
    uint8_t charred; /* the share of its fuel that is gone, if it has ever burned */
    uint8_t wetness; /* from dousing alone; rain is `soak` in tw_fire_stats */
} tw_fire_look;

/* A spark in the air, which may light the cell where it lands. */
typedef struct tw_ember {
    double position[3]; /* m */
    tw_id fire;
    float velocity[3]; /* m/s */
    float progress;    /* 0 to 1 of its flight */
} tw_ember;

/* The kinds of fire event. */
enum {
    TW_FIRE_EVENT_IGNITED,        /* a cell caught */
    TW_FIRE_EVENT_BURNT_OUT,      /* a cell, or the burnable in `object`, ran out of fuel */
    TW_FIRE_EVENT_EXTINGUISHED,   /* a cell, or the burnable in `object`, was put out */
    TW_FIRE_EVENT_OBJECT_IGNITED, /* the burnable in `object` caught */
    TW_FIRE_EVENT_EXPLODED,       /* it blew up; `value` is the blast's radius in m */
    TW_FIRE_EVENT_ENDED,          /* nothing is left of a fire; `value` is the area that it lit, in m2 */
    TW_FIRE_EVENT_SENSOR_HOT,     /* the sensor in `object` reached its threshold; `value` is its heat */
    TW_FIRE_EVENT_SENSOR_COOL     /* it fell back below nine tenths of that */
};

/* Something that happened to a cell, a burnable, a sensor or a whole fire. */
typedef struct tw_fire_event {
    uint64_t identity;  /* the same when a step is run again after a rollback */
    uint64_t step;      /* in which it happened, counted from 0; for a call, the step that follows it */
    tw_id fire;         /* behind it, or 0 */
    uint64_t owner;     /* of that fire */
    tw_id object;       /* a burnable or a sensor, or 0 */
    uint64_t user;      /* of that object */
    double position[3]; /* m */
    uint32_t kind;      /* TW_FIRE_EVENT_* */
    uint32_t layer;
    float value;
    uint32_t reserved;
} tw_fire_event;

/* Table "heat_sensor". It reads the hottest cell in its sight, and raises an event on crossing its threshold. */
typedef struct tw_heat_sensor_def {
    uint32_t struct_size;
    uint32_t layer;          /* default 0 */
    char name[TW_NAME_SIZE]; /* unique, or empty */
    double point[2];         /* m, x and z */
    uint64_t user;           /* yours, default 0 */
    float radius;            /* m, at most 64 cells, default 1; it always reads the cell that it lies in */
    float threshold;         /* heat, above 0, default 1 */
} tw_heat_sensor_def;

/* A copy of the fire that runs ahead of its world. */
typedef struct tw_forecast tw_forecast;

/* ---- Weather and budgets */

/* Fill the settings with their defaults, copy out the world's, and replace them. */
TW_API tw_result tw_fire_settings_init(tw_fire_settings* settings, uint32_t size);
TW_API tw_result tw_fire_get_settings(const tw_world* world, tw_fire_settings* settings, uint32_t size);
TW_API tw_result tw_fire_set_settings(tw_world* world, const tw_fire_settings* settings);

/* ---- Fires */

/* Fills a definition with its defaults. */
TW_API tw_result tw_fire_def_init(tw_fire_def* def, uint32_t size);

/* Starts a fire on a shape, of which some part must lie on the ground. A null `def` means the defaults, and `out_id`
 * may be null. If nothing there can burn, the fire ends in the next step. */
TW_API tw_result tw_fire_ignite(tw_world* world, const tw_shape* shape, const tw_fire_def* def, tw_id* out_id);

/* Adds a shape to a fire, within its limits: a heat of 0 lights the cells at once. Call it in every step for a torch.
 */
TW_API tw_result tw_fire_extend(tw_world* world, tw_id fire, const tw_shape* shape, float heat);

/* Stops a fire from spreading. What burns already burns out. */
TW_API tw_result tw_fire_stop(tw_world* world, tw_id fire);

/* Ends a fire at once, or every fire for an id of 0. Its cells keep the fuel that they have left, and stay dry. */
TW_API tw_result tw_fire_put_out(tw_world* world, tw_id fire);

/* A fire's owner and limits can change while it burns, and past a raised limit it goes on from the cells that still
 * burn. List the fires with tw_object_list of "fire". */
TW_API tw_result tw_fire_get_def(const tw_world* world, tw_id fire, tw_fire_def* def, uint32_t size);
TW_API tw_result tw_fire_set_def(tw_world* world, tw_id fire, const tw_fire_def* def);
TW_API tw_result tw_fire_get_info(const tw_world* world, tw_id fire, tw_fire_info* info, uint32_t size);

/* ---- Cells. What lies outside the ground is ignored. */

/* Puts a shape out, and leaves it too wet to catch for `wet_time` seconds, from 0 to 3600. Scenes default to 60. The
 * water flows from the shape's center, or a line's start, around obstacles and never into a closed room. A shape that
 * is too small to hold a cell's center takes the cell under it. */
TW_API tw_result tw_fire_douse(tw_world* world, const tw_shape* shape, float wet_time);

/* Douses all of a shape, behind walls too, as a downpour or a script would. */
TW_API tw_result tw_fire_drench(tw_world* world, const tw_shape* shape, float wet_time);

/* Puts a shape out and sets its fuel, from 0 to 1 of a full load. Thin fuel burns briefly and carries fire slowly. */
TW_API tw_result tw_fire_set_fuel(tw_world* world, const tw_shape* shape, float fuel);

/* With 1, puts a shape out and keeps it from ever burning, whatever is painted there. With 0, lifts that. */
TW_API tw_result tw_fire_protect(tw_world* world, const tw_shape* shape, uint32_t is_protected);

/* ---- Sensors */

/* The usual calls of a table, as base.h describes them. */
TW_API tw_result tw_heat_sensor_def_init(tw_heat_sensor_def* def, uint32_t size);
TW_API tw_result tw_heat_sensor_create(tw_world* world, const tw_heat_sensor_def* def, tw_id* out_id);
TW_API tw_result tw_heat_sensor_get_def(const tw_world* world, tw_id sensor, tw_heat_sensor_def* def, uint32_t size);
TW_API tw_result tw_heat_sensor_set_def(tw_world* world, tw_id sensor, const tw_heat_sensor_def* def);
TW_API tw_result tw_heat_sensor_destroy(tw_world* world, tw_id sensor);

/* Gives the heat that a sensor reads now. */
TW_API tw_result tw_heat_sensor_get_heat(const tw_world* world, tw_id sensor, float* out_heat);

/* ---- Reading */

/* Copies out the counts. */
TW_API tw_result tw_fire_get_stats(const tw_world* world, tw_fire_stats* stats, uint32_t size);

/* The events of the last step or tw_world_advance, and of the calls before it. */
TW_API tw_result tw_fire_read_events(const tw_world* world, uint32_t first, uint32_t capacity, tw_fire_event* events,
                                     uint32_t event_size, uint32_t* out_count);

/* Copies out the cell at a point. */
TW_API tw_result tw_fire_get_cell(const tw_world* world, double x, double z, uint32_t layer, tw_fire_cell* cell,
                                  uint32_t size);

/* Copies out the cells at `count` points, each an x and a z from `origin` (two doubles). */
TW_API tw_result tw_fire_sample(const tw_world* world, const double* origin, const float* points, uint32_t stride,
                                uint32_t count, uint32_t layer, tw_fire_cell* cells, uint32_t cell_size);

/* Lists the burning cells of a block, or of every layer for a null one. */
TW_API tw_result tw_fire_read_burning(const tw_world* world, const tw_cell_block* block, uint32_t first,
                                      uint32_t capacity, tw_fire_cell* cells, uint32_t cell_size, uint32_t* out_count);

/* Lists the cells of a block, or of every layer for a null one, that have ever burned, whatever their state is now. */
TW_API tw_result tw_fire_read_scar(const tw_world* world, const tw_cell_block* block, uint32_t first, uint32_t capacity,
                                   tw_fire_cell* cells, uint32_t cell_size, uint32_t* out_count);

/* Copies out every cell of a block, row by row. `row_stride` is the bytes from one row to the next. */
TW_API tw_result tw_fire_read_looks(const tw_world* world, const tw_cell_block* block, tw_fire_look* looks,
                                    uint32_t look_size, uint32_t row_stride);

/* Lists the embers in the air, and the debris that falls from floors. */
TW_API tw_result tw_fire_read_embers(const tw_world* world, uint32_t first, uint32_t capacity, tw_ember* embers,
                                     uint32_t ember_size, uint32_t* out_count);

/* ---- Forecasts. These count as writers of the world, though they leave it as it is. */

/* Asks when fire will reach each of `count` points (x and z from `origin`, two doubles) within `seconds`, up to a
 * day, if the weather holds and nobody steps in. Destroy the forecast before its world. */
TW_API tw_result tw_forecast_create(tw_world* world, const double* origin, const float* points, uint32_t stride,
                                    uint32_t count, uint32_t layer, double seconds, tw_forecast** out_forecast);

/* Runs at most `max_steps` of it, 1 or more. The result is TW_PARTIAL until it is complete. */
TW_API tw_result tw_forecast_advance(tw_forecast* forecast, uint32_t max_steps);

/* For each point, the seconds from the forecast's creation until it catches: 0 if it was burning, and -1 if fire has
 * not reached it so far. */
TW_API tw_result tw_forecast_read(const tw_forecast* forecast, uint32_t first, uint32_t capacity, float* seconds,
                                  uint32_t* out_count);

/* Frees a forecast. Null is ignored. */
TW_API void tw_forecast_destroy(tw_forecast* forecast);

/* ---- For a server that has the authority */

/* Writes what a client lacks of the cells, the burnables and the gases, in a block or everywhere for a null one, as a
 * compact, portable packet. `since_step` says what it has: 0 for nothing, an acknowledgment from
 * tw_fire_get_acknowledgment, or the world's step count at an earlier export that it has applied. `out_size` gets the
 * size; with a null buffer that is all it does, and with too small a one the result is TW_ERROR_LIMIT. */
TW_API tw_result tw_fire_export_changes(const tw_world* world, uint64_t since_step, const tw_cell_block* block,
                                        void* bytes, uint64_t capacity, uint64_t* out_size);

/* Applies a packet of tw_fire_export_changes to a world with the same ground, which is a client from then on. There
 * things burn down, smoke and dry, but only packets light them and raise their events. Packets may come twice or in any
 * order. The result is TW_PARTIAL if something was left out, for lack of memory or of room for more fires. */
TW_API tw_result tw_fire_apply_changes(tw_world* world, const void* bytes, uint64_t size);

/* The number for a client to send back once it has applied a packet with TW_OK, and for the server to pass as the next
 * `since_step`. Unlike a step count, it stays exact when the server rolls back, loads or restarts. */
TW_API tw_result tw_fire_get_acknowledgment(const tw_world* world, const void* bytes, uint64_t size,
                                            uint64_t* out_acknowledgment);

#ifdef __cplusplus
}
#endif
#endif
