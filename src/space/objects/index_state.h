/* The inside of the spatial index. An item lies in the leaf of its center, and each node knows how far its items reach
 * past their centers. Coordinates are fixed point, so a node's square is a prefix of their bits. */
#ifndef TW_SPACE_OBJECTS_INDEX_STATE_H
#define TW_SPACE_OBJECTS_INDEX_STATE_H

#include "base/math/math.h"
#include "space/objects/index.h"

#define TW__INDEX_UNITS 4096.0   /* in a meter */
#define TW__INDEX_RANGE 262000.0 /* m each way; what lies farther counts as there */
#define TW__INDEX_OFFSET 0x55555555
#define TW__INDEX_BRANCH UINT32_MAX

enum { TW__INDEX_LEAST_SHIFT = 8 }; /* the bits of the side of the smallest leaf */

/* Links are 1 + an item's number, and 0 for none. */
typedef struct tw__index_entry {
    uint32_t center[2];
    uint32_t half[2];
    uint32_t tags;
    uint32_t next;
    uint32_t previous;
    uint32_t shift; /* the bits of its leaf's side, or 0 if it is not in the index */
} tw__index_entry;

typedef struct tw__index_node {
    uint32_t first; /* a leaf's first link, or the first of a branch's four children */
    uint32_t count; /* of a leaf's items, or TW__INDEX_BRANCH */
    uint32_t reach[2];
    uint32_t tags;
} tw__index_node;

/* The offset keeps the origin, where most worlds lie, away from the edges of the large squares. */
static inline uint32_t tw__index_coordinate(double meters) {
    return (uint32_t)(int64_t)(tw__clamp(meters, -TW__INDEX_RANGE, TW__INDEX_RANGE) * TW__INDEX_UNITS +
                               TW__INDEX_OFFSET);
}

static inline double tw__index_meters(int64_t coordinate) {
    return (double)(coordinate - TW__INDEX_OFFSET) / TW__INDEX_UNITS;
}

/* Rounded up by more than a coordinate is rounded down. */
static inline uint32_t tw__index_length(double meters) {
    return (uint32_t)(int64_t)(tw__clamp(meters, 0, 2 * TW__INDEX_RANGE) * TW__INDEX_UNITS) + 3;
}

#endif
