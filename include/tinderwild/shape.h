/* Shapes on the ground or on a floor, for painting, igniting and dousing. A cell belongs to a shape if its center
 * does. A point takes the cell it lies in, and a line or a ring is never thinner than a connected line of cells. */
#ifndef TINDERWILD_SHAPE_H
#define TINDERWILD_SHAPE_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The kinds of shape. */
enum { TW_SHAPE_POINT, TW_SHAPE_CIRCLE, TW_SHAPE_LINE, TW_SHAPE_RECT, TW_SHAPE_RING };

/* Layer 0 is the ground, and the others are floors above it. */
enum { TW_MAX_LAYERS = 8 };

/* Table "shape". */
typedef struct tw_shape {
    uint32_t struct_size;
    uint32_t kind;   /* TW_SHAPE_* */
    double point[2]; /* m, x and z: the point, a circle's or ring's center, a line's start or a rectangle's corner */
    double end[2];   /* m, a line's end or a rectangle's opposite corner */
    double radii[2]; /* m, a ring's half axes along x and z before it turns; a circle's radius is the first */
    double width;    /* m, a line's width or a ring's thickness; a line has round ends */
    float rotation;  /* radians, turns a ring or a rectangle about its center, from +z toward +x */
    uint32_t layer;  /* default 0, the ground */
} tw_shape;

/* Each fills the whole struct, for layer 0. The call that takes the shape checks its values. */
TW_API tw_result tw_shape_point(tw_shape* shape, uint32_t size, double x, double z);
TW_API tw_result tw_shape_circle(tw_shape* shape, uint32_t size, double x, double z, double radius);
TW_API tw_result tw_shape_line(tw_shape* shape, uint32_t size, double from_x, double from_z, double to_x, double to_z,
                               double width);
TW_API tw_result tw_shape_rect(tw_shape* shape, uint32_t size, double from_x, double from_z, double to_x, double to_z);
TW_API tw_result tw_shape_ring(tw_shape* shape, uint32_t size, double x, double z, double radius_x, double radius_z,
                               double width);

#ifdef __cplusplus
}
#endif
#endif
