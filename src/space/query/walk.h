/* The grid walk: visits the squares of any grid under a line, in order. It changes one axis at a time, so it cannot
 * slip through a corner, and it can leap to the end of a block of 2^bits squares. Points of the line are named by their
 * fraction of its way. */
#ifndef TW_SPACE_QUERY_WALK_H
#define TW_SPACE_QUERY_WALK_H

#include "space/space.h"

typedef struct tw__grid_walk {
    double start[2]; /* x and z, in squares */
    double way[2];
    double inverse[2];
    int32_t direction[2];
    int32_t first[2]; /* of the squares that it may visit */
    int32_t last[2];
    int32_t square[2];
    int axis;     /* along which it came into this square */
    double enter; /* the fraction where it did */
    double end;
} tw__grid_walk;

static inline double tw__walk_coordinate(const tw__grid_walk* walk, int axis, double fraction) {
    return walk->start[axis] + walk->way[axis] * fraction;
}

/* Begins at the first of some squares that the line meets before the fraction `end`. False if it meets none. */
static inline bool tw__walk_begin(tw__grid_walk* walk, const double start[2], const double way[2], double end,
                                  tw__cell_rect squares) {
    double span[2] = {0, end};
    walk->first[0] = squares.x0;
    walk->first[1] = squares.z0;
    walk->last[0] = squares.x1 - 1;
    walk->last[1] = squares.z1 - 1;
    walk->axis = 0;
    walk->enter = walk->end = 0;
    for (int axis = 0; axis < 2; axis++) {
        const double before = span[0];
        walk->start[axis] = start[axis];
        walk->way[axis] = way[axis];
        walk->direction[axis] = fabs(way[axis]) < 1e-12 ? 0 : way[axis] > 0 ? 1 : -1;
        walk->inverse[axis] = walk->direction[axis] ? 1 / way[axis] : 0;
        if (!tw__clip_span(start[axis], way[axis], walk->first[axis], walk->last[axis] + 1, span)) {
            return false;
        }
        walk->axis = span[0] > before ? axis : walk->axis;
    }
    walk->enter = span[0];
    walk->end = span[1];
    for (int axis = 0; axis < 2; axis++) {
        walk->square[axis] =
            tw__floor(tw__clamp(tw__walk_coordinate(walk, axis, span[0]), walk->first[axis], walk->last[axis]));
    }
    return tw__has_cells(squares);
}

/* The same for a line in the world, over a grid that begins at the world's origin. */
static inline bool tw__walk_begin_in_world(tw__grid_walk* walk, const tw_world* world, const double from[3],
                                           const double way[3], double end, const double squares_per_meter[2],
                                           tw__cell_rect squares) {
    const double start[2] = {(from[0] - world->def.origin[0]) * squares_per_meter[0],
                             (from[2] - world->def.origin[1]) * squares_per_meter[1]};
    return tw__walk_begin(walk, start, (double[]){way[0] * squares_per_meter[0], way[2] * squares_per_meter[1]}, end,
                          squares);
}

/* The same over the ground's cells. */
static inline bool tw__walk_begin_on_cells(tw__grid_walk* walk, const tw_world* world, const double from[3],
                                           const double way[3], double end) {
    return tw__walk_begin_in_world(walk, world, from, way, end,
                                   (double[]){world->cells_per_meter, world->cells_per_meter}, tw__all_cells(world));
}

/* The fraction at which the line leaves its block along an axis. */
TW__INLINE double tw__walk_crossing(const tw__grid_walk* walk, int axis, int bits) {
    const int32_t edge = ((walk->square[axis] >> bits) + (walk->direction[axis] > 0)) * (1 << bits);
    return walk->direction[axis] ? (edge - walk->start[axis]) * walk->inverse[axis] : 2;
}

/* The fraction at which it leaves its block, or ends. With 0 bits the block is its square. */
TW__INLINE double tw__walk_exit(const tw__grid_walk* walk, int bits) {
    return tw__min(tw__min(tw__walk_crossing(walk, 0, bits), tw__walk_crossing(walk, 1, bits)), walk->end);
}

/* Goes on to the next square. It indexes no array by a variable, so that the walk can stay in registers. */
TW__INLINE bool tw__walk_step(tw__grid_walk* walk) {
    const double crossings[2] = {tw__walk_crossing(walk, 0, 0), tw__walk_crossing(walk, 1, 0)};
    const double crossing = tw__min(crossings[0], crossings[1]);
    if (crossing >= walk->end) {
        return false;
    }
    walk->enter = tw__max(walk->enter, crossing);
    walk->axis = crossings[1] < crossings[0];
    walk->square[0] += walk->direction[0] & (walk->axis - 1);
    walk->square[1] += walk->direction[1] & -walk->axis;
    return walk->square[0] >= walk->first[0] && walk->square[0] <= walk->last[0] && walk->square[1] >= walk->first[1] &&
           walk->square[1] <= walk->last[1];
}

/* Goes on to the first square past its block. False at the end of the way. */
TW__INLINE bool tw__walk_on(tw__grid_walk* walk, int bits) {
    if (bits == 0) {
        return tw__walk_step(walk);
    }
    const double crossings[2] = {tw__walk_crossing(walk, 0, bits), tw__walk_crossing(walk, 1, bits)};
    const int axis = crossings[1] < crossings[0];
    const int32_t last_in_block = (1 << bits) - 1;
    if (crossings[axis] >= walk->end) {
        return false;
    }
    walk->enter = tw__max(walk->enter, crossings[axis]);
    walk->axis = axis;
    const int32_t first = walk->square[!axis] & ~last_in_block;
    walk->square[!axis] =
        tw__floor(tw__clamp(tw__walk_coordinate(walk, !axis, walk->enter), tw__maxi(first, walk->first[!axis]),
                            tw__mini(first + last_in_block, walk->last[!axis])));
    walk->square[axis] = walk->direction[axis] > 0 ? (walk->square[axis] | last_in_block) + 1
                                                   : (walk->square[axis] & ~last_in_block) - 1;
    return walk->square[axis] >= walk->first[axis] && walk->square[axis] <= walk->last[axis];
}

/* Whether the square that it has just entered is its first in a block. */
static inline bool tw__walk_entered_block(const tw__grid_walk* walk, int bits) {
    const int32_t last_in_block = (1 << bits) - 1;
    return (walk->square[walk->axis] & last_in_block) == (walk->direction[walk->axis] > 0 ? 0 : last_in_block);
}

#endif
