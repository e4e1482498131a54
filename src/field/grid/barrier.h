/* Walls as gas and hazard see them. A wall is thinner than a column and a door narrower, so a column stands for the
 * largest connected part of its open spots, its main part. Two columns are linked if their main parts connect within
 * the pair, and a spot that a wall cuts off from its column's main part belongs to the neighbor that it connects to. */
#ifndef TW_FIELD_GRID_BARRIER_H
#define TW_FIELD_GRID_BARRIER_H

#include "field/grid/tiles.h"

enum { TW__ALL_SPOTS = 0xFFFF, TW__MIDDLE_SPOTS = 0x0660 };

/* The arrays cover a plot and its apron. */
struct tw__barrier {
    uint16_t open[TW__APRON_COLUMNS]; /* a bit for each spot without a wall */
    uint16_t main[TW__APRON_COLUMNS];
    float heights[TW__APRON_COLUMNS];  /* m above the terrain, of the tallest wall; only for layer 0 */
    uint8_t floors[TW__APRON_COLUMNS]; /* a bit for each solid floor over the column's middle; likewise */
    uint32_t walled[TW__APRON];        /* bit x of row z: the column has a wall */
    uint32_t cut[2][TW__APRON];        /* likewise: it is not linked to the next one along x, or along z */
};

/* Gives a shared block, or null if there is nothing to hold. False means out of memory. */
bool tw__barrier_create(tw_world* world, uint32_t layer, tw__coords plot, const tw__barrier** out_barrier);

/* False only if a hole in a floor at this cell changes no barrier, since it is under no column's middle. */
bool tw__barrier_reads_floor_at(const tw_world* world, int32_t x, int32_t z);

tw__coords tw__find_owner(const tw__barrier* barrier, tw__coords spot);

/* The column that a spot belongs to. `barrier` is that of the spot's plot, and may be null. */
static inline tw__coords tw__owner_of(const tw__barrier* barrier, tw__coords spot) {
    const tw__coords column = tw__column_of_spot(spot);
    const bool is_main = !barrier || (barrier->main[tw__column_in_apron(column)] & tw__spot_bit(spot));
    return is_main ? column : tw__find_owner(barrier, spot);
}

/* A spot of a column's main part, near its middle. */
tw__coords tw__main_spot(const tw__barrier* barrier, tw__coords column);

/* The spot to walk to next, on the way from a spot of `column` into the main part of its neighbor `target`. `barrier`
 * is that of the column's plot. False if there is no such way. */
bool tw__next_spot(const tw__barrier* barrier, tw__coords spot, tw__coords column, tw__coords target,
                   tw__coords* out_spot);

/* Whether a wall lies on the straight way between two points, their own cells not counted. */
bool tw__wall_between_points(const tw_world* world, uint32_t layer, const double from[2], const double to[2]);

#endif
