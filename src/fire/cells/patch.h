/* A patch is a tile that is awake: something in it burns, warms or cools. It stands in for the tile's scar until it
 * rests again. Nothing in it counts down: each cell holds the tick of its next event, so a step touches only the cells
 * whose time has come. */
#ifndef TW_FIRE_CELLS_PATCH_H
#define TW_FIRE_CELLS_PATCH_H

#include "fire/cells/scar.h"
#include "fire/front/ellipse.h"

enum { TW__NO_FIRE = UINT16_MAX };

enum {
    TW__IDLE,
    TW__OFFERED, /* the front is on its way to the cell's center */
    TW__WAITING, /* it has caught, and waits for room under the cap */
    TW__BURNING,
    TW__PHASE_BITS = 3,
    TW__TOUCHED = 4, /* a ray has been here, or it has caught */
    TW__REFUSED = 8, /* its fire turned it down, so that fire's rays end here */
    TW__HEATED = 16  /* its heat came from outside, and keeps that fire from ending */
};

typedef struct tw__cell {
    tw__tick due;    /* when the front arrives, or when it burns out */
    tw__tick until;  /* when the cell behind the offer burns out, which voids it; the same as `due` while it burns */
    tw__tick since;  /* when it began to warm, or caught */
    uint16_t fire;   /* the index of the fire that burns or heats it */
    uint8_t flags;   /* a phase, and the bits after it */
    uint8_t heading; /* which way the offer travels: see offer.h */
} tw__cell;

enum { TW__SITE_KNOWN = 1, TW__SITE_WALL = 2, TW__SITE_SHELTERED = 4, TW__SITE_WET = 8 };
enum { TW__SLOPE_SCALE = 1024, TW__SHARE_SCALE = 8192 };

/* What the ground means for fire in a cell. It is worked out when fire first comes near. */
typedef struct tw__site {
    float pace;        /* ticks to cross it in calm, dry air; 0 if it cannot burn */
    int16_t slope[2];  /* as an uphill wind, in m/s times TW__SLOPE_SCALE */
    uint16_t response; /* the share of the wind that it feels, times TW__SHARE_SCALE */
    uint16_t shortcut; /* the share of speed that a round front would gain from jitter, likewise */
    uint16_t reserved;
    uint8_t code;  /* of its material */
    uint8_t flags; /* TW__SITE_* */
} tw__site;

/* A shared block. */
typedef struct tw__patch_data {
    /* The state. */
    tw__cell cells[TW__TILE_CELLS];
    tw__sheet sheet;
    float heat[TW__TILE_CELLS];       /* from outside, or left over; the front's own is worked out when read */
    uint32_t changed[TW__TILE_CELLS]; /* as in tw__scar */

    /* Worked out from it. */
    uint32_t timed[TW__TILE]; /* offered or burning */
    uint32_t burning[TW__TILE];
    uint32_t warm[TW__TILE];
    tw__tick row_due[TW__TILE]; /* no timer of the row is sooner */
    tw__site sites[TW__TILE_CELLS];
} tw__patch_data;

/* A point that rides the front and gives it its shape. */
typedef struct tw__ray {
    tw__vec2 exit;     /* where it leaves its cell, from the center */
    tw__vec2 velocity; /* cells a tick */
    tw__vec2 normal;   /* of the front; it keeps this for life */
    tw__tick due;      /* when it leaves */
    tw__tick until;    /* when the last burning cell that it passed burns out */
    uint16_t cell;
    uint16_t fire;
    uint16_t side;  /* that it leaves by: see offer.h */
    uint8_t misses; /* cells in a row where it was of no use */
    uint8_t fate;   /* while it is being moved */
} tw__ray;

/* The weather that a patch's rays and offers were last aimed for. */
typedef struct tw__weather {
    tw__vec2 winds[4]; /* at its corners, row by row */
    float slowness[2]; /* what moisture multiplies a pace by: in the open, and under a roof */
} tw__weather;

typedef struct tw__patch {
    /* Every step reads these of every patch, so they lie together. */
    tw__tick due;    /* no timer of its cells is sooner */
    float head_pace; /* the least ticks that the head of the fire takes for a cell here */
    uint32_t ray_count;
    uint32_t wind_changes;
    tw__patch_data* data;
    bool wants_weather;
    bool is_warm;  /* false only if no cell holds heat */
    bool is_smoky; /* false only if no cell that has caught gives smoke */
    bool is_stale;

    uint32_t key;
    uint32_t layer;
    int32_t x, z; /* in tiles */
    uint32_t burning;
    struct tw__patch* next_in_bucket;
    uint32_t waiting;
    uint32_t quiet_rounds; /* of upkeep, since anything in it was hot or changed */

    tw__ray* rays;        /* a shared block, or null */
    uint32_t leaving;     /* rays after the `ray_count`, which have reached the tile's edge */
    uint32_t breached[2]; /* a bit for each column and row where a wall or a floor has just burnt away */
    tw__weather weather;

    /* Neighboring cells often feel the same wind. */
    bool has_even_wind;
    tw__vec2 last_wind;
    tw__ellipse last_shape;
    float last_freedom; /* 1 / its ratio */

    uint32_t stale[TW__TILE]; /* cells near a change, whose sites, offers and rays need another look */
} tw__patch;

/* A cell of a patch, or none if that is null. */
typedef struct tw__place {
    tw__patch* patch;
    uint32_t cell;
} tw__place;

static inline uint32_t tw__phase(const tw__cell* cell) {
    return cell->flags & TW__PHASE_BITS;
}

static inline tw__cell* tw__cell_at(tw__place place) {
    return &place.patch->data->cells[place.cell];
}

static inline int32_t tw__place_x(tw__place place) {
    return place.patch->x * TW__TILE + (int32_t)(place.cell % TW__TILE);
}

static inline int32_t tw__place_z(tw__place place) {
    return place.patch->z * TW__TILE + (int32_t)(place.cell / TW__TILE);
}

/* Tiles and cells each as one number. Both must be on the ground. */
static inline uint32_t tw__tile_key(uint32_t layer, int32_t tile_x, int32_t tile_z) {
    return layer << 26 | (uint32_t)tile_z << 13 | (uint32_t)tile_x;
}

static inline uint64_t tw__cell_key(uint32_t layer, int32_t x, int32_t z) {
    return (uint64_t)layer << 36 | (uint64_t)z << 18 | (uint64_t)x;
}

typedef struct tw__tile_place {
    uint32_t layer;
    int32_t x, z;
} tw__tile_place;

static inline tw__tile_place tw__tile_of_key(uint32_t key) {
    return (tw__tile_place){key >> 26 & (TW_MAX_LAYERS - 1), (int32_t)(key & 8191), (int32_t)(key >> 13 & 8191)};
}

static inline uint64_t tw__place_key(tw__place place) {
    return tw__cell_key(place.patch->layer, tw__place_x(place), tw__place_z(place));
}

/* Lists a cell as timed, and makes sure that it is looked at by its time. */
static inline void tw__set_timer(tw__place place, tw__tick due) {
    tw__patch_data* data = place.patch->data;
    const uint32_t row = place.cell / TW__TILE;
    data->timed[row] |= 1U << place.cell % TW__TILE;
    data->row_due[row] = tw__sooner(data->row_due[row], due);
    place.patch->due = tw__sooner(place.patch->due, due);
}

static inline bool tw__patch_is_hot(const tw__patch* patch) {
    return patch->burning > 0 || patch->waiting > 0 || patch->is_warm || !tw__mask_is_empty(patch->data->timed);
}

/* The patch of a tile, or null. */
tw__patch* tw__patch_find(const tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z);

/* Makes a patch's data safe to change until the next checkpoint or hash. This, and all below that can fail for lack of
 * memory, notes that work was put off. */
bool tw__patch_copy(tw_world* world, tw__patch* patch);

static inline bool tw__patch_own(tw_world* world, tw__patch* patch) {
    const tw__shared_header* header = tw__shared_header_of(patch->data);
    return (header->references == 1 && header->hash == 0) || tw__patch_copy(world, patch);
}

/* The same for its rays, with room for `count`. */
bool tw__patch_own_rays(tw_world* world, tw__patch* patch, uint32_t count);

/* Adds a patch without data for a tile on the ground that has none, or gives null. */
tw__patch* tw__patch_add(tw_world* world, uint32_t key);

/* The patch of a tile, woken if need be and safe to change. Null off the ground, or if memory has run out. */
tw__patch* tw__patch_wake(tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z);

/* The same for a cell. */
tw__place tw__place_wake(tw_world* world, uint32_t layer, int32_t x, int32_t z);

/* Frees the patch at an index of the list, and moves the last one there. */
void tw__patch_drop(tw_world* world, uint32_t index);

/* Packs a patch in which nothing is hot into its scar, and drops it. */
bool tw__patch_rest(tw_world* world, uint32_t index);

#endif
