/* A burn map from the inside: a block of texels for each tile of cells that fire or water has touched. Where a texel is
 * wider than a tile, each tile has a texel tile of one texel, and they are combined on reading. */
#ifndef TW_VIEW_MAPS_BURN_MAP_H
#define TW_VIEW_MAPS_BURN_MAP_H

#include "space/space.h"
#include "view/grid_key.h"
#include "view/owner.h"

#include <tinderwild/burn_map.h>

typedef struct tw__texel_tile {
    tw_burn_texel* texels;
    uint64_t fingerprint; /* of its tile when last read, or 0 if that could change by itself */
    uint64_t visited_in;  /* the last update that found its tile */
    int32_t tile_x, tile_z;
} tw__texel_tile;

struct tw_burn_map {
    tw__memory memory;
    const tw_world* world;
    tw_burn_map_def def;
    int32_t texel_bits; /* cells_per_texel is 2 to this */
    int32_t tile_side;  /* texels */

    TW__ARRAY(tw__texel_tile) tiles;
    tw__map tile_map;
    TW__ARRAY(tw_texel_rect) dirty;
    tw__map dirty_map;

    uint64_t updates;  /* since the definition was set */
    uint64_t step;     /* the world's, at the last update */
    uint64_t restores; /* likewise */
    bool was_restored; /* stamps say nothing across a restore */
    bool is_all_dirty;
    bool lacks_memory;
};

/* Adds up texels, or cells, into one. */
typedef struct tw__texel_sum {
    uint32_t heat, charred, wetness, flame;
} tw__texel_sum;

static inline void tw__texel_sum_add(tw__texel_sum* sum, tw__texel_sum part) {
    sum->heat = tw__maxu(sum->heat, part.heat);
    sum->charred += part.charred;
    sum->wetness += part.wetness;
    sum->flame = tw__maxu(sum->flame, part.flame);
}

/* For a square of 2 to the `side_bits` a side. Means round up, so that a little char is not lost in a wide texel. */
static inline tw_burn_texel tw__texel_sum_finish(tw__texel_sum sum, int32_t side_bits) {
    const uint32_t almost_one = (1U << 2 * side_bits) - 1;
    return (tw_burn_texel){(uint8_t)sum.heat, (uint8_t)((sum.charred + almost_one) >> 2 * side_bits),
                           (uint8_t)((sum.wetness + almost_one) >> 2 * side_bits), (uint8_t)sum.flame};
}

/* The part of `within` that a tile's texels cover, which may be empty, and where the first of them lies. All are
 * counted from the map's corner. */
tw__cell_rect tw__tile_texels(const tw_burn_map* map, int32_t tile_x, int32_t tile_z, tw__cell_rect within,
                              int32_t out_first[2]);

static inline bool tw__rect_is_empty(tw__cell_rect rect) {
    return rect.x0 >= rect.x1 || rect.z0 >= rect.z1;
}

#endif
