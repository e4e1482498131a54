/* Sets of a column's spots, as masks with bit 4 z + x for each. A wall is thinner than a column and a corridor may be
 * too, so gas and hazard treat each connected set of open spots, called a part, as a place of its own. */
#ifndef TW_FIELD_GRID_PARTS_H
#define TW_FIELD_GRID_PARTS_H

#include "field/grid/coords.h"

enum { TW__ALL_SPOTS = 0xFFFF, TW__WEST_SPOTS = 0x1111, TW__EAST_SPOTS = 0x8888 };

static inline uint32_t tw__spot_count(uint32_t spots) {
    spots -= spots >> 1 & 0x5555;
    spots = (spots & 0x3333) + (spots >> 2 & 0x3333);
    spots = (spots + (spots >> 4)) & 0x0F0F;
    return (spots + (spots >> 8)) & 0x1F;
}

/* The part of `open` that holds the first of some open spots. */
static inline uint32_t tw__part_with(uint32_t spots, uint32_t open) {
    uint32_t reached = open == TW__ALL_SPOTS ? open : spots & (0U - spots);
    for (uint32_t before = open; before != reached;) {
        before = reached;
        reached |= (reached & ~(uint32_t)TW__EAST_SPOTS) << 1 | (reached & ~(uint32_t)TW__WEST_SPOTS) >> 1;
        reached = (reached | before << 4 | before >> 4) & open;
    }
    return reached;
}

/* Loops over the parts of `open` that hold any of some spots. */
#define TW__EACH_PART(spots, open, part)                    \
    for (uint32_t part##_left = (spots) & (open), part = 0; \
         part##_left != 0 && ((part) = tw__part_with(part##_left, open)) != 0; part##_left &= ~(part))

/* The spots of the neighbor on one side that share an edge with some spots of a column. */
static inline uint32_t tw__facing_spots(uint32_t spots, uint32_t side) {
    switch (side) {
    case TW__WEST:
        return (spots & TW__WEST_SPOTS) << 3;
    case TW__EAST:
        return (spots & TW__EAST_SPOTS) >> 3;
    case TW__NORTH:
        return spots << 12 & TW__ALL_SPOTS;
    default:
        return spots >> 12;
    }
}

/* Whether what blocks a column holds nothing back, as a lone post does: it and its four neighbors each have one part,
 * and it is linked to them all. `open` points into an array of masks with `stride` to a row. */
bool tw__is_porous(const uint16_t* open, int32_t stride);

/* The spot to walk to next, on the way from a spot of one part into a part of the neighbor on one side. */
tw__coords tw__next_spot(tw__coords spot, uint32_t part, uint32_t side, uint32_t target_part);

enum { TW__EXIT_REACH = 4 }; /* spots, so that a search stays within a tile's apron */

/* A position from which to look for open spots. */
typedef struct tw__exit_search {
    double x, z;
    float height; /* m above the terrain */
    uint32_t mask;
    int32_t reach; /* spots, at most TW__EXIT_REACH */
    bool (*is_open)(const void* user, tw__coords spot);
    const void* user;
    bool (*is_needless)(const void* user,
                        tw__coords spot); /* null, or whether an exit may be left out, to save a ray */
} tw__exit_search;

/* Finds the open spots that a position belongs to, the nearest first, and returns their count. That is its own, unless
 * this is blocked or a plate cuts the position off from its center. Then it is the first on each side that a ray
 * reaches. So a position beside a thin plate keeps to its own side, and one inside a wall or a solid has each near
 * side. */
uint32_t tw__find_exits(const tw_world* world, const tw__exit_search* search, tw__coords out_exits[TW__SIDES]);

/* Whether a ray is blocked from a point to a spot's center, at some height above the terrain on both ends. */
bool tw__spot_is_hidden(const tw_world* world, double x, double z, tw__coords spot, float height, uint32_t mask);

#endif
