/* The fire of the cells, for burnables, patterns, leaves and views. Cells are given as a layer and integer x and z, and
 * may lie off the ground. What changes the fire may be called inside a step or a call, but not from a task; if memory
 * runs out it notes that work was put off. */
#ifndef TW_FIRE_FIRE_H
#define TW_FIRE_FIRE_H

#include "base/sync/packet.h"
#include "space/query/reach.h"

#include <tinderwild/fire.h>

extern const tw__table tw__fire_table, tw__fire_settings_table, tw__heat_sensor_table;

/* ---- Fires */

typedef enum tw__fire_status { TW__FIRE_ENDED, TW__FIRE_STOPPED, TW__FIRE_SPREADING } tw__fire_status;

/* Starts a fire without cells, whose distance counts from `origin`. A null `def` means the defaults. */
tw_result tw__fire_begin(tw_world* world, const tw_fire_def* def, const double origin[2], tw_id* out_id);

/* A fire ends when it has no cells or embers left. This keeps it for some seconds more, and through the next step at
 * least, so that whatever burns in its name can hold on to it. Putting it out ends it regardless. */
void tw__fire_keep(tw_world* world, tw_id fire, double seconds);

tw__fire_status tw__fire_status_of(const tw_world* world, tw_id fire);

/* 0 for a fire that has ended. */
uint64_t tw__fire_owner(const tw_world* world, tw_id fire);

/* Whether a fire may light something on a cell: it spreads, is within its limits, and the cell is not protected. */
bool tw__fire_may_light(const tw_world* world, tw_id fire, uint32_t layer, int32_t x, int32_t z);

/* On a client, the fire that stands for the one that a packet has named last. It is kept for some seconds at least. 0
 * means that there is no room for it, and the packet is marked as partial. */
tw_id tw__fire_stand_in(tw__packet_reader* in, const double origin[2], double seconds);

/* The stand-in with an index, or 0. */
tw_id tw__fire_stand_in_at(const tw_world* world, uint32_t index);

/* ---- Splashes, as tw__splash_on or tw__splash_from make them. A call that fails has changed nothing. */

/* The mask of what stops fire and its splashes. */
uint32_t tw__fire_mask(const tw_world* world);

/* Lights the cells that a splash reaches in a fire's name, or adds `heat` to them if that is above 0. With
 * `calls_hooks` every system's `splash_lit` hears of it, so that burnables catch too. */
tw_result tw__fire_light_splash(tw_world* world, tw_id fire, tw__splash splash, float heat, bool calls_hooks);

/* Puts out the cells that a splash reaches and wets them for some seconds, and calls every `splash_doused`. */
tw_result tw__fire_douse_splash(tw_world* world, tw__splash splash, double wet_time);

/* ---- Changing single cells. These do not look for barriers on the way. */

/* Lights a cell if it can burn and the fire may light it. */
void tw__fire_light(tw_world* world, tw_id fire, uint32_t layer, int32_t x, int32_t z);

/* Adds as much heat as brings what a dry cell of any material holds up to `level`, but no more than `most`. It
 * catches at its threshold, and otherwise heat leaks away at the `cooling_rate`. */
void tw__fire_top_up(tw_world* world, tw_id fire, uint32_t layer, int32_t x, int32_t z, float level, float most);

/* Takes away the heat that a cell holds. */
void tw__fire_cool(tw_world* world, uint32_t layer, int32_t x, int32_t z);

/* Adds to the fire's events. The caller fills in all but the step, the identity (tw__event_identity) included. */
void tw__fire_raise(tw_world* world, const tw_fire_event* event);

/* ---- Reading cells */

/* False if no cell anywhere is hot. */
bool tw__fire_is_active(const tw_world* world);

/* Visits each tile with a cell that may be hot. The fire must not be changed meanwhile. */
typedef void tw__hot_tile_fn(void* user, uint32_t layer, int32_t tile_x, int32_t tile_z);
void tw__fire_visit_hot_tiles(const tw_world* world, tw__hot_tile_fn* visit, void* user);

/* True in the copy that a forecast runs, where smoke, hazard and events are of no use. */
bool tw__fire_is_forecast(const tw_world* world);

tw_fire_cell tw__fire_cell_at(const tw_world* world, uint32_t layer, int32_t x, int32_t z);

typedef struct tw__hottest {
    float heat;
    bool is_burning; /* or else it is only warm */
    tw_id fire;      /* may be 0 */
    int32_t x, z;
} tw__hottest;

/* The hottest cell in sight of a point whose center is within `radius` meters, or the one that holds the point. A
 * burning cell goes before any that is only warm. Far from fire it costs one lookup a tile. */
tw__hottest tw__fire_hottest(const tw_world* world, uint32_t layer, const double point[2], double radius);

/* The nearest burning cell in sight within `radius` meters, as x and z. */
bool tw__fire_nearest(const tw_world* world, uint32_t layer, const double point[2], double radius, int32_t out_cell[2]);

/* 1 while a cell is doused, fading over its last seconds, or else how far rain has soaked it. */
float tw__fire_wetness(const tw_world* world, uint32_t layer, int32_t x, int32_t z);

bool tw__fire_is_protected(const tw_world* world, uint32_t layer, int32_t x, int32_t z);

/* Whether a solid floor that has not burned through lies above a cell. */
bool tw__fire_is_sheltered(const tw_world* world, uint32_t layer, int32_t x, int32_t z);

#endif
