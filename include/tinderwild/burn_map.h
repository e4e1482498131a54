/* A region's heat, char, wetness and flames as a texture, for shaders to blacken and shrink what burns.
 *
 * Like a view, a burn map is outside the world's state, is right after a rollback or a load, updates as a reader of the
 * world, and is used by one thread at a time. An update costs what is hot, and a glance at each tile
 * that fire has touched. */
#ifndef TINDERWILD_BURN_MAP_H
#define TINDERWILD_BURN_MAP_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The texels of one region. */
typedef struct tw_burn_map tw_burn_map;

/* In texels. */
enum { TW_MAX_BURN_MAP_SIDE = 8192 };

/* Table "burn_map". Texel (0, 0) has the least x and z, and a row runs along x. What lies off the ground is all 0. */
typedef struct tw_burn_map_def {
    uint32_t struct_size;
    uint32_t layer;           /* default 0, the ground */
    uint32_t column;          /* of the cell at which the map begins, default 0; a multiple of cells_per_texel */
    uint32_t row;             /* likewise */
    uint32_t width;           /* texels, 1 to TW_MAX_BURN_MAP_SIDE, default 256 */
    uint32_t height;          /* likewise */
    uint32_t cells_per_texel; /* along each side: 1, 2, 4 and so on to 256, default 1 */
    uint32_t reserved;
} tw_burn_map_def;

/* The layout of an RGBA8 texture. Of several cells, a texel has the greatest heat and flame, so that a thin front still
 * shows, and the mean char and wetness. */
typedef struct tw_burn_texel {
    uint8_t heat;    /* 255 at the material's ignition threshold or above */
    uint8_t charred; /* the share of the fuel that is gone */
    uint8_t wetness; /* 255 while doused; rain is `soak` in tw_fire_stats */
    uint8_t flame;   /* the strength of its flames; above 0 exactly while it burns */
} tw_burn_texel;

/* A rectangle of texels. */
typedef struct tw_texel_rect {
    uint32_t x;
    uint32_t y;
    uint32_t width;
    uint32_t height;
} tw_texel_rect;

/* Fills a definition with its defaults. */
TW_API tw_result tw_burn_map_def_init(tw_burn_map_def* def, uint32_t size);

/* Fills a definition that covers a world's whole ground in the finest texels that fit `max_side`. */
TW_API tw_result tw_burn_map_def_fit(const tw_world* world, uint32_t max_side, tw_burn_map_def* def, uint32_t size);

/* Creates a burn map, with the world's allocator. It is all 0 until its first update, and takes memory only where it is
 * not. Once its world is gone, it can only be destroyed. */
TW_API tw_result tw_burn_map_create(const tw_world* world, const tw_burn_map_def* def, tw_burn_map** out_map);

/* Frees a burn map. Null is ignored. */
TW_API void tw_burn_map_destroy(tw_burn_map* map);

/* Copy out the definition, and replace it, such as to follow a camera. A new one makes the map all 0 again. */
TW_API tw_result tw_burn_map_get_def(const tw_burn_map* map, tw_burn_map_def* def, uint32_t size);
TW_API tw_result tw_burn_map_set_def(tw_burn_map* map, const tw_burn_map_def* def);

/* Brings the texels up to date. TW_PARTIAL means that memory ran out, and the next update will catch up. */
TW_API tw_result tw_burn_map_update(tw_burn_map* map);

/* Lists rectangles, none overlapping, that hold every texel that the last update changed. After a new definition, and
 * the first time, that is the whole map. */
TW_API tw_result tw_burn_map_read_dirty(const tw_burn_map* map, uint32_t first, uint32_t capacity, tw_texel_rect* rects,
                                        uint32_t rect_size, uint32_t* out_count);

/* Copies out a rectangle inside the map, or all of it if `rect` is null. Its first texel goes to `texels`, and
 * `row_stride` is the bytes from one row to the next. */
TW_API tw_result tw_burn_map_read(const tw_burn_map* map, const tw_texel_rect* rect, tw_burn_texel* texels,
                                  uint32_t row_stride);

#ifdef __cplusplus
}
#endif
#endif
