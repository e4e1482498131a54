/* An active tile is one in which something burns, warms or cools. It stands in for the packed tile until it is packed
 * again. Nothing in it counts down: each cell holds the time of its next event, so a step touches only the cells whose
 * time has come. */
#ifndef TW_FIRE_CELLS_TILE_H
#define TW_FIRE_CELLS_TILE_H

#include "fire/cells/ellipse.h"
#include "fire/cells/packed.h"
#include "space/ground/active_tiles.h"

enum { TW__NO_FIRE = UINT16_MAX };

enum {
    TW__IDLE,
    TW__PREHEATING, /* the front is on its way to the cell's center */
    TW__WAITING,    /* it has caught, and waits for room under the cap */
    TW__BURNING,
    TW__PHASE_BITS = 3,
    TW__TOUCHED = 4, /* a marker has been here, or it has caught */
    TW__REFUSED = 8, /* its fire turned it down, so that fire's markers end here */
    TW__HEATED = 16  /* its heat came from outside, and keeps that fire from ending */
};

typedef struct tw__burn_state {
    tw__fire_time due;   /* when the front arrives, or when it burns out */
    tw__fire_time until; /* when the source of its arrival candidate burns out; `due` while it burns */
    tw__fire_time since; /* when it began to warm, or caught */
    uint16_t fire;       /* the index of the fire that burns or heats it */
    uint8_t flags;       /* a phase, and the bits after it */
    uint8_t heading;     /* which way the candidate travels: see candidate.h */
} tw__burn_state;

enum { TW__CELL_IS_KNOWN = 1, TW__CELL_IS_BARRIER = 2, TW__CELL_IS_SHELTERED = 4, TW__CELL_IS_WET = 8 };
enum { TW__SLOPE_SCALE = 1024, TW__SHARE_SCALE = 8192 };

/* What the ground means for fire in a cell. It is worked out when fire first comes near. */
typedef struct tw__cell_properties {
    float ticks_per_cell; /* ticks to cross it in calm, dry air; 0 if it cannot burn */
    int16_t slope[2];     /* as an uphill wind, in m/s times TW__SLOPE_SCALE */
    uint16_t response;    /* the share of the wind that it feels, times TW__SHARE_SCALE */
    uint16_t shortcut;    /* the share of speed that a round front would gain from jitter, likewise */
    uint16_t reserved;
    uint8_t code;  /* of its material */
    uint8_t flags; /* TW__CELL_IS_* */
} tw__cell_properties;

/* A shared block. */
typedef struct tw__fire_tile_data {
    /* The state. */
    tw__burn_state cells[TW__TILE_CELLS];
    tw__fuel_bed bed;
    float heat[TW__TILE_CELLS];       /* from outside, or left over; the front's own is worked out when read */
    uint32_t changed[TW__TILE_CELLS]; /* as in tw__packed_tile */

    /* Worked out from it. */
    uint32_t timed[TW__TILE]; /* preheating or burning */
    uint32_t burning[TW__TILE];
    uint32_t warm[TW__TILE];
    tw__fire_time row_due[TW__TILE]; /* no timer of the row is sooner */
    tw__cell_properties properties[TW__TILE_CELLS];
} tw__fire_tile_data;

/* A point that moves with the front and gives it its shape. */
typedef struct tw__front_marker {
    tw__vec2 exit;       /* where it leaves its cell, from the center */
    tw__vec2 velocity;   /* cells a tick */
    tw__vec2 normal;     /* of the front; it keeps this for life */
    tw__fire_time due;   /* when it leaves */
    tw__fire_time until; /* when the last burning cell that it passed burns out */
    uint16_t cell;
    uint16_t fire;
    uint16_t side;   /* that it leaves by: see candidate.h */
    uint8_t misses;  /* cells in a row where it was of no use */
    uint8_t outcome; /* while it is being moved */
} tw__front_marker;

/* The weather that a tile's markers and candidates were last aimed for. */
typedef struct tw__tile_weather {
    tw__vec2 winds[4]; /* at its corners, row by row */
    float slowness[2]; /* how many times moisture slows fire: in the open, and under a roof */
} tw__tile_weather;

typedef struct tw__fire_tile {
    /* Every step reads these of every tile, so they lie together. */
    tw__fire_time due; /* no timer of its cells is sooner */
    float head_ticks;  /* the least ticks that the head of the fire takes for a cell here */
    uint32_t marker_count;
    uint32_t wind_changes;
    tw__fire_tile_data* data;
    bool wants_weather;
    bool is_warm;  /* false only if no cell holds heat */
    bool is_smoky; /* false only if no cell that has caught gives smoke */
    bool is_dirty;

    uint32_t key;
    uint32_t layer;
    int32_t x, z; /* in tiles */
    uint32_t burning;

    uint32_t waiting;
    uint32_t quiet_rounds; /* of upkeep, since anything in it was hot or changed */

    tw__front_marker* markers; /* a shared block, or null */
    uint32_t leaving;          /* markers after the `marker_count`, which have reached the tile's edge */
    uint32_t breached[2];      /* a bit for each column and row where a wall or a floor has just burnt away */
    tw__tile_weather weather;

    /* Neighboring cells often feel the same wind. */
    bool has_even_wind;
    tw__vec2 last_wind;
    tw__ellipse last_shape;
    float last_freedom; /* 1 / its ratio */

    uint32_t dirty[TW__TILE];   /* cells near a change, whose properties, candidates and markers need another look */
    uint32_t covered[TW__TILE]; /* cells that a solid stands on */
    uint32_t roofed[TW__TILE];  /* cells with a solid overhead */
    float peak_heat;            /* scratch of the sensors; below 0 until it is needed */
} tw__fire_tile;

/* An item of the list of active tiles. A tile itself never moves. */
typedef struct tw__fire_tile_entry {
    tw__tile_address address;
    tw__fire_tile* tile;
} tw__fire_tile_entry;

/* A cell of a tile, or none if that is null. */
typedef struct tw__cell_ref {
    tw__fire_tile* tile;
    uint32_t cell;
} tw__cell_ref;

static inline uint32_t tw__cell_phase(const tw__burn_state* cell) {
    return cell->flags & TW__PHASE_BITS;
}

static inline tw__burn_state* tw__burn_state_at(tw__cell_ref ref) {
    return &ref.tile->data->cells[ref.cell];
}

static inline int32_t tw__ref_x(tw__cell_ref ref) {
    return ref.tile->x * TW__TILE + (int32_t)(ref.cell % TW__TILE);
}

static inline int32_t tw__ref_z(tw__cell_ref ref) {
    return ref.tile->z * TW__TILE + (int32_t)(ref.cell / TW__TILE);
}

/* Tiles and cells each as one number. Both must be on the ground. */
static inline uint32_t tw__tile_key(uint32_t layer, int32_t tile_x, int32_t tile_z) {
    return layer << 26 | (uint32_t)tile_z << 13 | (uint32_t)tile_x;
}

static inline uint64_t tw__cell_key(uint32_t layer, int32_t x, int32_t z) {
    return (uint64_t)layer << 36 | (uint64_t)z << 18 | (uint64_t)x;
}

static inline tw__tile_address tw__tile_of_key(uint32_t key) {
    return (tw__tile_address){(int32_t)(key & 8191), (int32_t)(key >> 13 & 8191), key >> 26 & (TW_MAX_LAYERS - 1)};
}

static inline uint64_t tw__ref_key(tw__cell_ref ref) {
    return tw__cell_key(ref.tile->layer, tw__ref_x(ref), tw__ref_z(ref));
}

/* Lists a cell as timed, and makes sure that it is looked at by its time. */
static inline void tw__set_timer(tw__cell_ref ref, tw__fire_time due) {
    tw__fire_tile_data* data = ref.tile->data;
    const uint32_t row = ref.cell / TW__TILE;
    data->timed[row] |= 1U << ref.cell % TW__TILE;
    data->row_due[row] = tw__sooner(data->row_due[row], due);
    ref.tile->due = tw__sooner(ref.tile->due, due);
}

static inline bool tw__fire_tile_is_hot(const tw__fire_tile* tile) {
    return tile->burning > 0 || tile->waiting > 0 || tile->is_warm || !tw__mask_is_empty(tile->data->timed);
}

/* The active tile, or null. */
tw__fire_tile* tw__fire_tile_find(const tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z);

/* Visits the active tiles of some layers (a bit each) under a rectangle until `visit` is true, and returns whether it
 * was. It must not activate or drop any. */
typedef bool tw__fire_tile_fn(void* user, tw__fire_tile* tile);
bool tw__fire_tiles_search(const tw_world* world, uint32_t layers, tw__cell_rect cells, tw__fire_tile_fn* visit,
                           void* user);

/* Makes a tile's data safe to change until the next checkpoint or hash. This, and all below that can fail for lack of
 * memory, notes that work was put off. */
bool tw__fire_tile_copy(tw_world* world, tw__fire_tile* tile);

static inline bool tw__fire_tile_own(tw_world* world, tw__fire_tile* tile) {
    const tw__shared_header* header = tw__shared_header_of(tile->data);
    return (header->references == 1 && header->hash == 0) || tw__fire_tile_copy(world, tile);
}

/* The same for its markers, with room for `count`. */
bool tw__own_markers(tw_world* world, tw__fire_tile* tile, uint32_t count);

/* Adds an active tile without data at a place on the ground that has none, or gives null. */
tw__fire_tile* tw__fire_tile_add(tw_world* world, uint32_t key);

/* A tile, activated if need be and safe to change. Null off the ground, or if memory has run out. */
tw__fire_tile* tw__fire_tile_activate(tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z);

/* The same for a cell. */
tw__cell_ref tw__activate_cell(tw_world* world, uint32_t layer, int32_t x, int32_t z);

/* Frees the tile at an index of the list, and moves the last one there. */
void tw__fire_tile_drop(tw_world* world, uint32_t index);

/* Packs an active tile in which nothing is hot, and drops it from the list. */
bool tw__fire_tile_pack(tw_world* world, uint32_t index);

#endif
