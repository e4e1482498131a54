/* The active tiles of a gas or of the hazard. Each has its owner's data, and a barrier: what stands in the way there.
 *
 * A barrier is costly to build, so a change to space only marks it as stale. It is renewed in the tile's turn, and in
 * at most one step between two turns. Since it may lag behind space, a snapshot keeps it as working state. */
#ifndef TW_FIELD_GRID_TILES_H
#define TW_FIELD_GRID_TILES_H

#include "field/grid/coords.h"
#include "space/ground/active_tiles.h"
#include "space/ground/changes.h"

enum { TW__MAX_GRID_TILES = 1 << 16 };

typedef struct tw__grid_tile {
    tw__tile_address address;
    bool is_urgent;   /* the owner wants to visit it before its turn */
    bool has_barrier; /* only for a checkpoint */
    bool is_stale;
    bool is_breached;      /* it becomes stale in its turn */
    bool was_renewed;      /* since its last turn */
    uint32_t renewal_step; /* the low bits of the step in which it was */
    uint64_t poured;       /* 1 + the moment of the history at which a puff or an emitter last added gas; not saved */
    void* data;            /* a shared block */
    void* barrier;         /* a shared block, or null if nothing is in the way */
} tw__grid_tile;

/* What differs between the grids of gas and of hazard. */
typedef struct tw__grid_type {
    uint32_t data_size; /* of a new tile */
    uint32_t most_data_size;
    uint32_t most_barrier_size;
    tw__transfer_fn* transfer_data;
    tw__transfer_fn* transfer_barrier;
    /* False means out of memory. */
    bool (*build_barrier)(tw_world* world, tw__tile_address address, uint32_t mask, void** out_barrier);
    bool defers_breaches; /* a wall or a floor that burns away counts only from the tile's next turn */
} tw__grid_type;

/* Adding and removing move the tiles. */
typedef struct tw__grid {
    tw__active_tiles tiles;
    const tw__grid_type* type;
    uint32_t mask; /* of what its barriers hold */
} tw__grid;

void tw__grid_init(tw__grid* grid, const tw__grid_type* type);
void tw__grid_clear(tw_world* world, tw__grid* grid);

static inline uint32_t tw__grid_count(const tw__grid* grid) {
    return tw__active_count(&grid->tiles);
}

static inline tw__grid_tile* tw__grid_at(const tw__grid* grid, uint32_t index) {
    return tw__active_at(&grid->tiles, index);
}

static inline tw__coords tw__grid_place(const tw__grid_tile* tile) {
    return (tw__coords){tile->address.x, tile->address.z};
}

/* The tile, or null. */
static inline tw__grid_tile* tw__grid_find(const tw__grid* grid, uint32_t layer, tw__coords place) {
    return tw__active_find(&grid->tiles, (tw__tile_address){place.x, place.z, layer});
}

/* The tile, with data that is safe to change. An absent one is added, zeroed and stale. Null means that memory ran out
 * or a limit was reached. */
tw__grid_tile* tw__grid_write(tw_world* world, tw__grid* grid, uint32_t layer, tw__coords place);

/* Gives a tile's data another size, and zeros what is new. False means out of memory. */
bool tw__grid_resize(tw_world* world, tw__grid_tile* tile, uint32_t size);

/* The last tile takes its index. */
void tw__grid_remove(tw_world* world, tw__grid* grid, uint32_t index);

/* The tiles over a rectangle of x and z. */
tw__cell_rect tw__grid_tiles_over(const tw_world* world, const double least[2], const double most[2]);

/* Renew a stale barrier: in the tile's turn, or between turns unless that has been done. False means out of memory. */
bool tw__grid_begin_turn(tw_world* world, const tw__grid* grid, tw__grid_tile* tile);
bool tw__grid_renew(tw_world* world, const tw__grid* grid, tw__grid_tile* tile);

void tw__grid_set_mask(tw__grid* grid, uint32_t mask);

/* Marks the barriers of some layers, a bit each, that a change may touch. */
void tw__grid_ground_changed(const tw_world* world, const tw__grid* grid, uint32_t layers,
                             const tw__ground_change* change);

/* The tiles with their data, and then what is working state of each. Without the second, every barrier is stale. */
void tw__archive_grid(tw__archive* archive, tw__grid* grid);
void tw__archive_barriers(tw__archive* archive, const tw__grid* grid);

/* For the public reads of a raster: refuses null pointers, a short stride, and samples beyond TW__REACH. */
tw_result tw__check_raster(const tw_world* world, const double* origin, double spacing, uint32_t columns, uint32_t rows,
                           uint32_t sample_size, uint32_t* row_stride);

#endif
