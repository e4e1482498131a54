/* The state of fire. Its folders depend one way: cells, then front, then control, then query and sync. */
#ifndef TW_FIRE_STATE_H
#define TW_FIRE_STATE_H

#include "base/events.h"
#include "fire/cells/tile.h"
#include "fire/fire.h"
#include "space/ground/changes.h"
#include "space/ground/paint.h"
#include "space/ground/wind.h"
#include "space/objects/index.h"

/* One fire. */
typedef struct tw__fire_record {
    tw_fire_def def;
    double origin[2];
    uint64_t started;    /* on the unwrapped clock */
    uint64_t lit_cells;  /* so far */
    uint64_t kept_until; /* it does not end before this step */
    uint64_t remote;     /* the id that it has on a server, or 0 */
    bool has_origin;
    bool is_stopped;
    uint32_t burning;
    uint32_t pending;     /* cells that wait, and embers */
    tw__cell_rect bounds; /* holds every tile that it has burned or heated, or that its markers have entered */
} tw__fire_record;

typedef struct tw__heat_sensor {
    tw_heat_sensor_def def;
    bool is_hot;
} tw__heat_sensor;

typedef struct tw__ember {
    int32_t from[2]; /* cells */
    int32_t to[2];
    tw__fire_time thrown;
    tw__fire_time lands;
    uint16_t fire;
    uint8_t layer;     /* that it comes from */
    uint8_t is_debris; /* it falls from a floor, and does not fly */
} tw__ember;

typedef struct tw__queued_cell {
    uint32_t key;
    uint32_t cell; /* TW__TILE_CELLS stands for the tile's cells in the backlog */
} tw__queued_cell;

/* Cells that an ignition has lit beyond `max_burning`. They wait as a mask, so that their tile need not be active. */
typedef struct tw__backlog_tile {
    tw__tile_address address;
    uint32_t fire;
    uint32_t rows[TW__TILE];
} tw__backlog_tile;

typedef struct tw__fire {
    tw_fire_settings settings;
    double soak;
    uint64_t ignitions;
    uint64_t burnt;
    tw__pool records;
    tw__pool sensors;
    tw__tiles packed_tiles[TW_MAX_LAYERS];
    tw__active_tiles tiles; /* of tw__fire_tile_entry */
    TW__ARRAY(tw__ember) embers;
    TW__ARRAY(tw__queued_cell) queue; /* cells in the order they caught; one that no longer waits is passed over */
    uint32_t queue_head;
    tw__active_tiles backlog; /* of tw__backlog_tile */

    TW__ARRAY(uint64_t) reviews; /* a heap of packed tiles to look at again: the timestamp, and then the tile's key */
    tw__events events;

    uint64_t clock; /* unwrapped ticks: how far the fire has been run */
    uint64_t burning;
    uint64_t waiting;
    TW__ARRAY(uint64_t) dirty; /* the keys of the dirty tiles, with room for every tile twice */
    bool is_forecast;
    tw__index sensor_index;
    TW__ARRAY(uint64_t) watched; /* a bit for each sensor that is hot, and during a step for each near a tile */

    /* Scratch. */
    TW__ARRAY(tw__fire_tile*) chosen;        /* the tiles that a phase or a call works on */
    TW__ARRAY(struct tw__sensor_view) views; /* by sensor */
    tw__fuel_bed* bed;
    float* depths;
    bool has_new_mask; /* while the settings are being replaced */
} tw__fire;

static inline uint32_t tw__fire_tile_count(const tw__fire* fire) {
    return tw__active_count(&fire->tiles);
}

static inline tw__fire_tile* tw__fire_tile_at(const tw__fire* fire, uint32_t index) {
    return ((const tw__fire_tile_entry*)(const void*)fire->tiles.items.items)[index].tile;
}

static inline tw__fire_time tw__fire_now(const tw_world* world) {
    return (tw__fire_time)world->fire->clock;
}

static inline tw__timestamp tw__timestamp_now(const tw_world* world) {
    return tw__timestamp_of(world->fire->clock);
}

/* The unwrapped clock at a tick near the present. */
static inline uint64_t tw__clock_of(const tw_world* world, tw__fire_time tick) {
    const int64_t offset = tw__ticks_after(tick, tw__fire_now(world));
    return offset < 0 && (uint64_t)-offset > world->fire->clock ? 0 : world->fire->clock + (uint64_t)offset;
}

/* Null if no fire has that index. */
static inline tw__fire_record* tw__fire_record_at(const tw_world* world, uint32_t index) {
    return tw__pool_is_live(&world->fire->records, index) ? tw__pool_at(&world->fire->records, index) : NULL;
}

static inline tw_id tw__fire_id(const tw_world* world, uint32_t index) {
    return tw__fire_record_at(world, index) ? tw__pool_id(&world->fire->records, index) : 0;
}

static inline void tw__grow_fire_bounds(const tw_world* world, uint32_t fire, int32_t tile_x, int32_t tile_z) {
    tw__fire_record* record = tw__fire_record_at(world, fire);
    const tw__cell_rect tile = tw__cells_of_tile(tile_x, tile_z);
    if (record && (tile.x0 < record->bounds.x0 || tile.x0 >= record->bounds.x1 || tile.z0 < record->bounds.z0 ||
                   tile.z0 >= record->bounds.z1)) {
        record->bounds = tw__cells_holding(record->bounds, tile);
    }
}

/* m2. */
static inline double tw__area_of_cells(const tw_world* world, uint64_t cells) {
    return (double)cells * world->def.cell_size * world->def.cell_size;
}

/* 64 bits that are fixed for a cell. */
static inline uint64_t tw__cell_random(const tw_world* world, uint64_t cell_key, uint32_t purpose) {
    return tw__mix(tw__mix(world->def.seed + purpose) + cell_key * 0x9E3779B97F4A7C15ULL);
}

/* Tiles date their own changes, so a world that serves nobody need not list them. */
static inline void tw__note_tile_change(tw_world* world, uint32_t key) {
    tw__history* history = &world->host->history;
    if (history->is_served) {
        tw__note_key(world, &history->tiles, key);
    } else {
        tw__note_any_key(history, &history->tiles);
    }
}

static inline void tw__note_change(tw_world* world, tw__cell_ref ref) {
    tw__note_tile_change(world, ref.tile->key);
    ref.tile->data->changed[ref.cell] = (uint32_t)(world->step + 1);
    ref.tile->quiet_rounds = 0;
}

#endif
