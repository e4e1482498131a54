/* The grid of gas and hazard, which is the same at any cell size: spots of 0.5 m, columns of 4 x 4 spots, and plots
 * of 16 x 16 columns, all counted from the world's origin. Only the plots that hold something exist. */
#ifndef TW_FIELD_GRID_TILES_H
#define TW_FIELD_GRID_TILES_H

#include "space/ground/changes.h"
#include "space/space.h"

#define TW__SPOT_SIZE 0.5
#define TW__COLUMN_SIZE 2.0
#define TW__PLOT_SIZE 32.0

enum { TW__PLOT = 16, TW__PLOT_COLUMNS = TW__PLOT * TW__PLOT, TW__PLOT_SPOTS = 4 * TW__PLOT };

/* A plot with its apron, which is one more column on every side. */
enum { TW__APRON = TW__PLOT + 2, TW__APRON_COLUMNS = TW__APRON * TW__APRON };

enum { TW__MAX_PLOTS = 1 << 16, TW__FARTHEST_PLOT = 1 << 13 };

typedef struct tw__barrier tw__barrier;

/* A spot, a column or a plot. */
typedef struct tw__coords {
    int32_t x, z;
} tw__coords;

typedef struct tw__plot {
    tw__coords place;
    void* tile;                 /* a shared block of the owner's */
    const tw__barrier* barrier; /* a shared block; null where there is no wall or floor */
    bool is_stale;              /* memory ran out while the barrier was being renewed */
    bool is_urgent;             /* the owner wants to visit it before its turn */
} tw__plot;

/* All zeros is an empty set for layer 0. Adding and removing move the items. */
typedef struct tw__plots {
    TW__ARRAY(tw__plot) list;
    uint32_t* slots; /* a hash table of 1 + an index */
    uint32_t slot_count;
    uint32_t layer; /* whose walls the barriers hold */
} tw__plots;

static inline tw__coords tw__spot_at(const tw_world* world, double x, double z) {
    return (tw__coords){tw__floor((x - world->def.origin[0]) / TW__SPOT_SIZE),
                        tw__floor((z - world->def.origin[1]) / TW__SPOT_SIZE)};
}

static inline double tw__spot_center(const tw_world* world, int axis, int32_t spot) {
    return world->def.origin[axis] + (spot + 0.5) * TW__SPOT_SIZE;
}

static inline double tw__column_center(const tw_world* world, int axis, int32_t column) {
    return world->def.origin[axis] + (column + 0.5) * TW__COLUMN_SIZE;
}

static inline tw__coords tw__column_of_spot(tw__coords spot) {
    return (tw__coords){spot.x >> 2, spot.z >> 2};
}

static inline tw__coords tw__plot_of_column(tw__coords column) {
    return (tw__coords){column.x >> 4, column.z >> 4};
}

static inline tw__coords tw__plot_of_spot(tw__coords spot) {
    return (tw__coords){spot.x >> 6, spot.z >> 6};
}

static inline bool tw__same_coords(tw__coords a, tw__coords b) {
    return a.x == b.x && a.z == b.z;
}

/* A spot's bit in the mask of its column. */
static inline uint32_t tw__spot_bit(tw__coords spot) {
    return 1U << ((spot.z & 3) * 4 + (spot.x & 3));
}

static inline uint32_t tw__column_in_plot(tw__coords column) {
    return (uint32_t)((column.z & (TW__PLOT - 1)) * TW__PLOT + (column.x & (TW__PLOT - 1)));
}

static inline int32_t tw__column_in_apron(tw__coords column) {
    return ((column.z & (TW__PLOT - 1)) + 1) * TW__APRON + (column.x & (TW__PLOT - 1)) + 1;
}

/* From 0 to count - 1. The factors are those of Roberts's R2 sequence, so that neighbors are spread evenly. */
static inline uint32_t tw__scatter(tw__coords place, uint32_t count) {
    const uint32_t bits = (uint32_t)place.x * 0xC13FA9A9U + (uint32_t)place.z * 0x91E10DA5U;
    return (uint32_t)((uint64_t)bits * count >> 32);
}

/* The plot, or null. */
static inline tw__plot* tw__plot_find(const tw__plots* plots, tw__coords place) {
    if (plots->list.count == 0) {
        return NULL;
    }
    uint32_t slot = tw__scatter(place, plots->slot_count);
    for (; plots->slots[slot] != 0; slot = (slot + 1) & (plots->slot_count - 1)) {
        tw__plot* plot = &plots->list.items[plots->slots[slot] - 1];
        if (tw__same_coords(plot->place, place)) {
            return plot;
        }
    }
    return NULL;
}

/* The plot with a tile that is safe to change; an absent one is added, with `size` bytes of zeros. Null means that
 * memory ran out or a limit was reached. */
tw__plot* tw__plot_write(tw_world* world, tw__plots* plots, tw__coords place, uint32_t size);

/* The last plot takes its index. */
void tw__plot_remove(tw_world* world, tw__plots* plots, uint32_t index);
void tw__plots_free(tw_world* world, tw__plots* plots);

/* Visits the plots that overlap a rectangle until `visit` is true, and returns whether it was. A null one always is. */
typedef bool tw__plot_fn(void* user, tw__plot* plot);
bool tw__plots_search(const tw_world* world, const tw__plots* plots, const double least[2], const double most[2],
                      tw__plot_fn* visit, void* user);

/* Works a barrier out again, and those of all the plots that a change touches. */
void tw__plot_renew(tw_world* world, const tw__plots* plots, tw__plot* plot);
void tw__plots_ground_changed(tw_world* world, tw__plots* plots, const tw__ground_change* change);

/* Transfers tiles of exactly `size` bytes. */
void tw__archive_plots(tw__archive* archive, tw__plots* plots, uint32_t size, tw__transfer_fn* transfer);

/* For the public reads of a grid: refuses null pointers, a short stride, and samples that are not within TW__REACH. */
tw_result tw__check_grid(const tw_world* world, const double* origin, double spacing, uint32_t columns, uint32_t rows,
                         uint32_t sample_size, uint32_t* row_stride);

#endif
