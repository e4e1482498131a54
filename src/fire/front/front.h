/* How fire spreads, and the life of a cell. */
#ifndef TW_FIRE_FRONT_FRONT_H
#define TW_FIRE_FRONT_FRONT_H

#include "fire/cells/cells.h"

/* ---- limits.c */

/* Whether a fire may light a cell at some time. The front dies down raggedly, and what is lit by hand does not. */
bool tw__fire_allows(const tw_world* world, const tw__fire_record* record, int32_t x, int32_t z, tw__fire_time time,
                     bool is_ragged);

/* False only if no limit has held its front back so far. */
bool tw__may_have_met_limit(const tw_world* world, const tw__fire_record* record);

/* ---- backlog.c: cells that wait in tiles that are not active */

/* Whether the backlog can take the cells of a tile. */
bool tw__backlog_has_room(const tw_world* world, tw__tile_address address);

/* Queues those of some cells that could catch now. The queue and the backlog must each have room for one more. */
void tw__backlog_hold(tw_world* world, tw__tile_address address, uint32_t fire, const uint32_t rows[TW__TILE]);

/* Takes some cells out. */
void tw__backlog_release(tw_world* world, tw__backlog_tile* held, const uint32_t rows[TW__TILE]);

/* ---- burn.c: the life of a cell */

/* Whether a cell is idle or preheating, and has fuel. */
bool tw__is_fresh(const tw_world* world, tw__cell_ref ref);

/* Whether a fresh cell would catch from a fire at some time. */
bool tw__would_catch(const tw_world* world, tw__cell_ref ref, uint32_t fire, tw__fire_time time, bool is_ragged);

/* Puts a cell that would catch in the queue. */
void tw__enqueue_cell(tw_world* world, tw__cell_ref ref, uint32_t fire);

/* Lights cells from the queue while there is room. */
void tw__drain_queue(tw_world* world);

/* Sets a cell burning from `since` until `due`, without spreading from it. */
void tw__set_burning(tw_world* world, tw__cell_ref ref, uint32_t fire, tw__fire_time since, tw__fire_time due);

/* Makes any cell idle. One that was burning keeps the fuel that it has left, and cools. */
void tw__extinguish(tw_world* world, tw__cell_ref ref);
void tw__burn_out(tw_world* world, tw__cell_ref ref);

/* `fire` may be TW__NO_FIRE. `burn` tells apart the burns of a cell that a client hears of in one step. */
void tw__raise_cell_event(tw_world* world, uint32_t kind, tw__cell_ref ref, uint32_t fire, uint32_t burn);
void tw__count_ignition(const tw_world* world, uint32_t fire);

/* Handles a cell's ignition or burn-out, or those of every cell that is due (timers.c). */
void tw__run_timer(tw_world* world, tw__cell_ref ref);
void tw__run_timers(tw_world* world);

/* ---- heat.c */

void tw__set_heat(tw__cell_ref ref, float heat);
void tw__heat_cell(tw_world* world, tw__cell_ref ref, uint32_t fire, float heat);
void tw__light_cell(tw_world* world, tw__cell_ref ref, uint32_t fire);
void tw__cool_surroundings(tw_world* world, tw__cell_ref ref);
void tw__cool_tile(tw_world* world, tw__fire_tile* tile);

/* Lets higher systems light what a traced splash reaches. */
void tw__call_lit_hooks(tw_world* world, const tw__splash* splash, tw_id fire, float heat);

/* Keeps each fire whose outside heat a cell still holds. It looks at every warm cell. */
void tw__keep_heating_fires(tw_world* world);

/* ---- links.c and floors.c: arrival candidates from a burning cell to those around it */

/* Proposes arrivals to all neighbors from some time on, and throws markers if asked. */
void tw__spread(tw_world* world, tw__cell_ref from, tw__fire_time time, bool throws_markers);

/* Finds an idle cell the best candidate among its burning neighbors. */
void tw__relink(tw_world* world, tw__cell_ref to);
void tw__spread_to_floors(tw_world* world, tw__cell_ref from, tw__fire_time time);

/* Opens a floor under a cell that has burnt out. */
void tw__burn_through(tw_world* world, tw__cell_ref ref, uint32_t fire, tw__fire_time time);

/* The highest layer below `layer` where the cell is not open. The ground never is. */
uint32_t tw__layer_below(const tw_world* world, uint32_t layer, int32_t x, int32_t z);

/* ---- markers.c and weather.c */

/* Throws markers from a cell's center. `fresh` has a bit for each cell of the 3 x 3 around it that can still catch. */
void tw__throw_markers(tw_world* world, tw__cell_ref from, tw__fire_time time, uint32_t fresh);

/* How many markers a tile may have while it moves them. */
static inline uint32_t tw__marker_room(const tw__fire_tile* tile) {
    return tile->marker_count + tile->marker_count / 2 + 32;
}

/* These change only the tile, which must own its data and its markers, so tasks may call them. The last samples the
 * weather again, and retimes the markers and the candidates for it. */
void tw__move_markers(const tw_world* world, tw__fire_tile* tile);
void tw__aim_markers(const tw_world* world, tw__fire_tile* tile);
void tw__weather_refresh(const tw_world* world, tw__fire_tile* tile);

/* Takes a marker that has reached its tile's edge into the next. */
void tw__hand_over_marker(tw_world* world, const tw__fire_tile* from, tw__front_marker marker);

/* ---- embers.c */

void tw__throw_embers(tw_world* world, tw__cell_ref from, tw__fire_time time);
void tw__drop_debris(tw_world* world, tw__cell_ref from, uint32_t fire, tw__fire_time time);
void tw__land_embers(tw_world* world);

/* ---- front.c, repair.c and upkeep.c: the phases of a step */

/* Runs markers and timers to the end of the step. */
void tw__advance_front(tw_world* world);

/* Looks again at the dirty cells. */
void tw__repair_front(tw_world* world);

void tw__fire_upkeep(tw_world* world);
void tw__mark_hazard(tw_world* world, const tw__fire_tile* tile);

#endif
