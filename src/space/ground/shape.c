/* The public shape and its table. */
#include "space/ground/shape.h"

#define REACH .unit = "m", .minimum = -TW__REACH, .maximum = TW__REACH

static const tw__row rows[] = {
    {TW__ROW("kind", CHOICE, tw_shape, kind, "What it is."), .choices = "point, circle, line, rect, ring"},
    {TW__ROW("point", DOUBLE, tw_shape, point, "The point, the center, a line's start or a rectangle's corner."),
     REACH},
    {TW__ROW("end", DOUBLE, tw_shape, end, "A line's end or a rectangle's opposite corner."), REACH},
    {TW__ROW("radii", DOUBLE, tw_shape, radii, "A ring's half axes. A circle's radius is the first."), .unit = "m",
     .maximum = TW__REACH},
    {TW__ROW("width", DOUBLE, tw_shape, width, "A line's width or a ring's thickness."), .unit = "m",
     .maximum = TW__REACH},
    {TW__ROW("rotation", FLOAT, tw_shape, rotation, "Turns a ring or a rectangle from +z toward +x."), .unit = "rad",
     .minimum = -1000, .maximum = 1000, .flags = TW_PARAM_IS_ANGLE},
    {TW__ROW("layer", UINT32, tw_shape, layer, "0 for the ground, or a floor's layer."), .maximum = TW_MAX_LAYERS - 1},
};

static tw_result check(const tw_world* world, const void* def) {
    (void)def;
    return tw__require_ground(world);
}

const tw__table tw__shape_table = {TW__TABLE("shape", tw_shape, rows, "A set of cells."), .check = check};

static tw_result give(tw_shape* shape, uint32_t size, tw_shape filled) {
    return tw__def_give(NULL, &tw__shape_table, &filled, shape, size);
}

tw_result tw_shape_point(tw_shape* shape, uint32_t size, double x, double z) {
    return give(shape, size, (tw_shape){.kind = TW_SHAPE_POINT, .point = {x, z}});
}

tw_result tw_shape_circle(tw_shape* shape, uint32_t size, double x, double z, double radius) {
    return give(shape, size, (tw_shape){.kind = TW_SHAPE_CIRCLE, .point = {x, z}, .radii = {radius, radius}});
}

tw_result tw_shape_line(tw_shape* shape, uint32_t size, double from_x, double from_z, double to_x, double to_z,
                        double width) {
    return give(shape, size,
                (tw_shape){.kind = TW_SHAPE_LINE, .point = {from_x, from_z}, .end = {to_x, to_z}, .width = width});
}

tw_result tw_shape_rect(tw_shape* shape, uint32_t size, double from_x, double from_z, double to_x, double to_z) {
    return give(shape, size, (tw_shape){.kind = TW_SHAPE_RECT, .point = {from_x, from_z}, .end = {to_x, to_z}});
}

tw_result tw_shape_ring(tw_shape* shape, uint32_t size, double x, double z, double radius_x, double radius_z,
                        double width) {
    return give(shape, size,
                (tw_shape){.kind = TW_SHAPE_RING, .point = {x, z}, .radii = {radius_x, radius_z}, .width = width});
}

void tw__shape_center(const tw_shape* shape, double center[2]) {
    const bool has_end = shape->kind == TW_SHAPE_LINE || shape->kind == TW_SHAPE_RECT;
    for (int axis = 0; axis < 2; axis++) {
        center[axis] = has_end ? (shape->point[axis] + shape->end[axis]) / 2 : shape->point[axis];
    }
}
