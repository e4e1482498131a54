/* One-line ways to dress a world, for the tests of gas, hazard, burnables and patterns. */
#ifndef TW_TESTS_SCENERY_H
#define TW_TESTS_SCENERY_H

#include "support/support.h"

tw_id scenery_material(const tw_world* world, const char* name);

/* A world whose ground is one material. */
tw_world* scenery_world(double size, double cell_size, const char* material);

tw_shape scenery_circle(double x, double z, double radius);
tw_shape scenery_rect(double from_x, double from_z, double to_x, double to_z);
void scenery_paint(tw_world* world, tw_shape shape, const char* material);

/* The thinnest stone wall along a line, and four of them around a rectangle. */
void scenery_wall(tw_world* world, double from_x, double from_z, double to_x, double to_z);
void scenery_room(tw_world* world, double from_x, double from_z, double to_x, double to_z);

/* An obstacle that is a box, from its center and its half size. */
tw_id scenery_box(tw_world* world, const double center[3], float half_x, float half_y, float half_z);

/* A wall of its own height that fills a shape. */
void scenery_wall_of_height(tw_world* world, tw_shape shape, float height);

/* Paints a material on a layer, or erases it for null. */
void scenery_paint_layer(tw_world* world, tw_shape shape, uint32_t layer, const char* material);

void scenery_floor(tw_world* world, uint32_t layer, float elevation, bool is_solid);
void scenery_wind(tw_world* world, float x, float z, float gust);

/* Sets one number of an object, or of a table that has a single one for an id of 0. */
void scenery_set(tw_world* world, const char* table, tw_id object, const char* name, double number);

/* Runs `script` again and again, with each of its allocations refused in turn. It must not assert that calls succeed.
 */
void assert_survives_any_refusal(double size, void (*script)(tw_world* world));

#endif
