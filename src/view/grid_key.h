/* Places as keys of a map. */
#ifndef TW_VIEW_GRID_KEY_H
#define TW_VIEW_GRID_KEY_H

#include "base/memory/map.h"

/* The key of a place on a grid, within 2^23 either way. The bits from 48 to 62 are left for the caller. */
static inline uint64_t tw__grid_key(int32_t x, int32_t z) {
    return 1ULL << 63 | (uint64_t)((uint32_t)z & 0xFFFFFF) << 24 | ((uint32_t)x & 0xFFFFFF);
}

#endif
