/* Splashes: what a burst of fire or water, or a blast, reaches of its shape. */
#ifndef TW_SPACE_QUERY_REACH_H
#define TW_SPACE_QUERY_REACH_H

#include "space/ground/active_tiles.h"
#include "space/ground/shape.h"

/* m above its layer at which a splash travels, so what is lower does not stop it. */
#define TW__SPLASH_HEIGHT 0.5

/* Rise over run. A splash follows ground that is gentler, so only ridges and cliffs cast shadows. */
#define TW__SHADOWING_SLOPE 0.4F

typedef enum tw__splash_kind {
    TW__SPLASH_COVERS, /* it takes its whole shape */
    TW__SPLASH_FLIES,  /* it takes what its source can see */
    TW__SPLASH_FLOWS   /* it goes around walls, solids and cliffs inside its outline, and wets their faces */
} tw__splash_kind;

/* With only its shape filled in, it covers that shape. */
struct tw__splash {
    tw_shape shape;
    double source[3];
    tw_id ignored; /* the owner of a solid that does not count, or 0 */
    uint32_t mask;
    tw__splash_kind kind;
    tw__active_tiles reached; /* filled by tw__splash_trace, and empty if nothing is in the way */
};

/* ---- Making one. A shape that is too small to hold a cell's center becomes the cell under it. A source in or on a
 * wall or a solid moves out on the nearer side, so a burst stays on the side that it hit. */

/* From the shape's center, or from a line's start. */
tw__splash tw__splash_on(const tw_world* world, const tw_shape* shape, tw__splash_kind kind, uint32_t mask);

/* One that flies from a position at any height, inside the shape or not. */
tw__splash tw__splash_from(const tw_world* world, const tw_shape* shape, const double source[3], uint32_t mask,
                           tw_id ignored);

/* ---- Asking. `target` is the owner of a solid that counts as reached when the way ends on it, or 0. */

/* Whether a splash from `from` has a way to `to`: a ray that follows gentle ground. It needs no shape. */
bool tw__splash_sees(const tw_world* world, const double from[3], const double to[3], uint32_t mask, tw_id ignored,
                     tw_id target);

/* Whether the source sees a cell of the shape's layer, or the wall on it. The cell need not be in the shape. */
bool tw__splash_sees_cell(const tw_world* world, const tw__splash* splash, int32_t x, int32_t z, tw_id target);

/* True only if no wall, solid or shadowing slope lies within some meters of the source, along x and z. */
bool tw__splash_is_in_the_open(const tw_world* world, const tw__splash* splash, double radius);

/* Works out which cells it reaches, which the functions below need. The `splash_lit` and `splash_doused` hooks get one
 * that is traced. False means out of memory. Free it either way. */
bool tw__splash_trace(const tw_world* world, tw__splash* splash);
void tw__splash_free(const tw_world* world, tw__splash* splash);

/* Whether a cell of the shape's layer is in the shape and is reached. The face of a wall is. */
bool tw__splash_reaches_cell(const tw_world* world, const tw__splash* splash, int32_t x, int32_t z, tw_id target);

/* As tw__shape_mask, tw__shape_visit and tw__shape_fill, for the cells that it reaches. */
bool tw__splash_mask(const tw_world* world, const tw__splash* splash, int32_t tile_x, int32_t tile_z,
                     uint32_t rows[TW__TILE]);
bool tw__splash_visit(const tw_world* world, const tw__splash* splash, tw__mask_fn* visit, void* user);
bool tw__splash_fill(const tw_world* world, const tw__splash* splash, tw__square_fn* fill, tw__mask_fn* visit,
                     void* user);

#endif
