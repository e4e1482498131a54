/* The state of fire, and what its parts call of each other. */
#ifndef TW_FIRE_STATE_H
#define TW_FIRE_STATE_H

#include "base/events.h"
#include "fire/cells/patch.h"
#include "fire/fire.h"
#include "space/ground/changes.h"
#include "space/ground/paint.h"
#include "space/ground/wind.h"

/* One fire. */
typedef struct tw__blaze {
    tw_fire_def def;
    double origin[2];
    uint64_t started;    /* on the unwrapped clock */
    uint64_t lit_cells;  /* so far */
    uint64_t kept_until; /* it does not end before this step */
    uint64_t remote;     /* the id that it has on a server, or 0 */
    bool has_origin;
    bool is_stopped;
    uint32_t burning;
    uint32_t pending; /* cells that wait, and embers */
} tw__blaze;

typedef struct tw__sensor {
    tw_heat_sensor_def def;
    bool is_hot;
} tw__sensor;

typedef struct tw__ember {
    int32_t from[2]; /* cells */
    int32_t to[2];
    tw__tick thrown;
    tw__tick lands;
    uint16_t fire;
    uint8_t layer;     /* that it comes from */
    uint8_t is_debris; /* it falls from a floor, and does not fly */
} tw__ember;

typedef struct tw__waiter {
    uint32_t key;
    uint32_t cell;
} tw__waiter;

typedef struct tw__fire {
    tw_fire_settings settings;
    double soak;
    uint64_t ignitions;
    uint64_t burnt;
    tw__pool blazes;
    tw__pool sensors;
    tw__tiles scars[TW_MAX_LAYERS];
    TW__ARRAY(tw__patch*) patches;
    TW__ARRAY(tw__ember) embers;
    TW__ARRAY(tw__waiter) queue; /* cells in the order they caught; one that no longer waits is passed over */
    uint32_t queue_head;

    TW__ARRAY(uint64_t) reviews; /* a heap of scars to look at again: the moment, and then the tile's key */
    tw__events events;

    uint64_t clock; /* unwrapped ticks: how far the fire has been run */
    uint64_t burning;
    uint64_t waiting;
    bool is_stale; /* some patch is */
    bool is_forecast;
    TW__ARRAY(tw__patch*) buckets; /* a hash table of the patches */

    /* Scratch. */
    TW__ARRAY(tw__patch*) chosen; /* the patches that a phase or a call works on */
    tw__sheet* sheet;
    float* depths;
} tw__fire;

static inline tw__tick tw__now(const tw_world* world) {
    return (tw__tick)world->fire->clock;
}

static inline tw__moment tw__this_moment(const tw_world* world) {
    return tw__moment_of(world->fire->clock);
}

/* The unwrapped clock at a tick near the present. */
static inline uint64_t tw__clock_of(const tw_world* world, tw__tick tick) {
    const int64_t offset = tw__ticks_after(tick, tw__now(world));
    return offset < 0 && (uint64_t)-offset > world->fire->clock ? 0 : world->fire->clock + (uint64_t)offset;
}

/* Null if no fire has that index. */
static inline tw__blaze* tw__blaze_at(const tw_world* world, uint32_t index) {
    return tw__pool_is_live(&world->fire->blazes, index) ? tw__pool_at(&world->fire->blazes, index) : NULL;
}

static inline tw_id tw__blaze_id(const tw_world* world, uint32_t index) {
    return tw__blaze_at(world, index) ? tw__pool_id(&world->fire->blazes, index) : 0;
}

/* 64 bits that are fixed for a cell. */
static inline uint64_t tw__cell_luck(const tw_world* world, uint64_t cell_key, uint32_t purpose) {
    return tw__mix(tw__mix(world->def.seed + purpose) + cell_key * 0x9E3779B97F4A7C15ULL);
}

static inline void tw__note_change(const tw_world* world, tw__place place) {
    place.patch->data->changed[place.cell] = (uint32_t)(world->step + 1);
    place.patch->quiet_rounds = 0;
}

/* ---- blaze.c: fires and their limits */

extern const tw__call_type tw__fire_stop_call, tw__fire_put_out_call;

/* Whether a fire may light a cell at a tick. The front dies down raggedly, and what is lit by hand does not. */
bool tw__blaze_allows(const tw_world* world, const tw__blaze* blaze, int32_t x, int32_t z, tw__tick time,
                      bool is_ragged);
void tw__blazes_end(tw_world* world);

/* ---- clear.c */

/* Takes away all that a fire has, or all fires for TW__NO_FIRE, short of ending it. */
tw_result tw__clear_fire(tw_world* world, uint32_t index);

/* ---- burn.c: the life of a cell */

/* Whether a cell is idle or offered, and has fuel. */
bool tw__is_fresh(const tw_world* world, tw__place place);

/* Whether a fresh cell would catch from a fire at a tick. */
bool tw__would_catch(const tw_world* world, tw__place place, uint32_t fire, tw__tick time, bool is_ragged);

/* Puts a cell that would catch in the queue. */
void tw__enqueue(tw_world* world, tw__place place, uint32_t fire);

/* Lights cells from the queue while there is room. */
void tw__drain_queue(tw_world* world);

/* Sets a cell burning from `since` until `due`, and no more. */
void tw__set_burning(tw_world* world, tw__place place, uint32_t fire, tw__tick since, tw__tick due);

/* Makes any cell idle. One that was burning keeps the fuel that it has left, and cools. */
void tw__extinguish(tw_world* world, tw__place place);
void tw__burn_out(tw_world* world, tw__place place);

/* Handles a cell's arrival or burn-out. */
void tw__run_timer(tw_world* world, tw__place place);

/* ---- timers.c */

/* Handles every one that is due. */
void tw__run_timers(tw_world* world);

/* ---- heat.c */

void tw__set_heat(tw__place place, float heat);
void tw__heat_cell(tw_world* world, tw__place place, uint32_t fire, float heat);
void tw__light_cell(tw_world* world, tw__place place, uint32_t fire);
void tw__cool_surroundings(tw_world* world, tw__place place);
void tw__cool_patch(tw_world* world, tw__patch* patch);

/* Keeps each fire whose outside heat a cell still holds. It looks at every warm cell. */
void tw__keep_heating_fires(tw_world* world);

/* ---- links.c and floors.c: offers from a burning cell to those around it */

/* Offers to all neighbors from a tick on, and throws rays if asked. */
void tw__spread(tw_world* world, tw__place from, tw__tick time, bool throws_rays);

/* Finds an idle cell the best offer among its burning neighbors. */
void tw__relink(tw_world* world, tw__place to);
void tw__spread_to_floors(tw_world* world, tw__place from, tw__tick time);

/* Opens a floor under a cell that has burnt out. */
void tw__burn_through(tw_world* world, tw__place place, uint32_t fire, tw__tick time);

/* The highest layer below `layer` where the cell is not open. The ground never is. */
uint32_t tw__layer_below(const tw_world* world, uint32_t layer, int32_t x, int32_t z);

/* ---- rays.c and front.c */

/* Throws rays from a cell's center. `fresh` has a bit for each cell of the 3 x 3 around it that can still catch. */
void tw__throw_rays(tw_world* world, tw__place from, tw__tick time, uint32_t fresh);

/* How many rays a patch may have while it moves them. */
static inline uint32_t tw__ray_room(const tw__patch* patch) {
    return patch->ray_count + patch->ray_count / 2 + 32;
}

/* These two change only the patch, which must own its data and its rays, so tasks may call them. */
void tw__move_rays(const tw_world* world, tw__patch* patch);
void tw__aim_rays(const tw_world* world, tw__patch* patch);

/* Takes a ray that has reached its patch's edge into the next. */
void tw__hand_over_ray(tw_world* world, const tw__patch* from, tw__ray ray);

/* Runs rays and timers to the end of the step. */
void tw__advance_front(tw_world* world);

/* ---- weather.c */

void tw__soak_ground(tw_world* world);
void tw__weather_init(const tw_world* world, tw__patch* patch);
void tw__weather_set(tw__patch* patch, const tw__weather* weather);

/* Takes new samples, and aims the patch's rays and offers for them. Tasks may call it, like tw__move_rays. */
void tw__weather_refresh(const tw_world* world, tw__patch* patch);

/* Whether rain keeps a surveyed cell from burning. */
bool tw__is_rained_out(const tw_world* world, tw__place place);

/* ---- embers.c */

void tw__throw_embers(tw_world* world, tw__place from, tw__tick time);
void tw__drop_debris(tw_world* world, tw__place from, uint32_t fire, tw__tick time);
void tw__land_embers(tw_world* world);

/* ---- settle.c: catching up with changes to the ground */

/* Marks cells, and those within 2 of them, on every layer. */
void tw__mark_stale(tw_world* world, tw__cell_rect cells);
void tw__mark_cell_stale(tw_world* world, tw__place place);
void tw__mark_patch_stale(tw_world* world, tw__patch* patch);

/* Marks the cells that burn in a fire. */
void tw__mark_fire_stale(tw_world* world, uint32_t fire);
void tw__settle(tw_world* world);

/* ---- breach.c: walls and floors that burn away, which gas and hazard must hear of before a step or a call ends */

extern const tw__fuel_hooks tw__fire_fuel_hooks;

/* Notes a cell that has become burnt or ceased to be, and tells of all that a patch has noted. */
void tw__note_breach(const tw_world* world, tw__place place);
void tw__announce_breaches(tw_world* world, tw__patch* patch);

/* Tells of the cells of a tile at rest that have grown back, if a wall or a floor is among them. */
void tw__announce_regrowth(tw_world* world, tw__tile_place tile, const uint32_t rows[TW__TILE]);

/* ---- edit.c and ignite.c: the calls */

extern const tw__call_type tw__fire_set_fuel_call, tw__fire_protect_call, tw__fire_apply_changes_call;

bool tw__refuel_painted(tw_world* world, const tw__ground_change* change);
void tw__fire_ground_changed(tw_world* world, const tw__ground_change* change);

/* ---- regrow.c: scars over time */

/* The scratch sheet, or null if memory has run out. */
tw__sheet* tw__scratch_sheet(tw_world* world);

/* Packs a sheet into a grid of scars, and books its next review. `changed` is as in tw__scar. */
bool tw__store_scar(tw_world* world, tw__tiles* scars, uint32_t key, const tw__sheet* sheet, uint32_t changed);
void tw__regrow_patch(tw_world* world, tw__patch* patch);
void tw__review_scars(tw_world* world);
bool tw__review_all_soon(tw_world* world);
bool tw__anything_regrows(const tw_world* world);

/* ---- upkeep.c, sensors.c and archive.c */

void tw__tend_patches(tw_world* world);
void tw__mark_hazard(tw_world* world, const tw__patch* patch);
void tw__read_sensors(tw_world* world);
void tw__fire_transfer_state(tw_world* world, tw__archive* archive);
void tw__fire_transfer_working(tw_world* world, tw__archive* archive);
tw_result tw__fire_rebuild_working(tw_world* world);

#endif
