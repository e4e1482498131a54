/* A square of fuel with cells of 0.5 m, and short ways to light, change and read it. */
#ifndef TW_TESTS_FIRE_FIELD_H
#define TW_TESTS_FIRE_FIELD_H

#include "support/support.h"

#define CELL 0.5
#define PI 3.14159265358979323846

/* A material without random elements. */
tw_material_def plain_fuel(float speed, float burn_time);

/* Gives a world's ground a material, and returns the world. */
tw_world* cover(tw_world* world, tw_material_def material);
tw_world* make_field(double size, tw_material_def material);

tw_id add_material(tw_world* world, tw_material_def material);
tw_id named(const tw_world* world, const char* material);
void add_floor(tw_world* world, uint32_t layer, float elevation, bool is_solid);

/* A box, given its center and its half size, turned about the vertical by some radians. */
tw_obstacle_def box(double x, double y, double z, double half_x, double half_y, double half_z, double turn);
tw_id add_obstacle(tw_world* world, tw_obstacle_def obstacle);

/* Shapes the terrain of a square field by a function of x, with a sample each half meter. */
void shape_terrain(tw_world* world, double size, double (*height_at)(double x));

tw_shape point(double x, double z);
tw_shape circle(double x, double z, double radius);
tw_shape rect(double x0, double z0, double x1, double z1);
tw_shape line(double x0, double z0, double x1, double z1, double width);
tw_shape on_layer(tw_shape shape, uint32_t layer);

tw_fire_def default_fire(void);
tw_id light(tw_world* world, tw_shape shape);
tw_id light_as(tw_world* world, tw_shape shape, tw_fire_def def);
void paint(tw_world* world, tw_shape shape, tw_id material);
void douse(tw_world* world, tw_shape shape, float wet_time);
void blow(tw_world* world, double x, double z, float gust);

/* Sets one number of the fire's settings, or of a material. */
void set_setting(tw_world* world, const char* name, double number);
void set_material(tw_world* world, tw_id material, const char* name, double number);

tw_fire_stats fire_stats(const tw_world* world);
tw_fire_cell cell_at(const tw_world* world, double x, double z);
tw_fire_cell cell_on(const tw_world* world, double x, double z, uint32_t layer);

/* Steps until no fire is left, which must be within so many seconds. */
void burn_out(tw_world* world, double seconds);

/* Every cell that has ever burned. Free `cells`. */
typedef struct scar {
    tw_fire_cell* cells;
    uint32_t count;
} scar;

scar scar_of(const tw_world* world);

/* How many cells of a layer have ever burned in a rectangle of meters. */
uint32_t burned_in(const tw_world* world, uint32_t layer, double x0, double z0, double x1, double z1);

/* The events of a kind that can be read now. `out_last` may be null. */
uint32_t count_events(const tw_world* world, uint32_t kind, tw_fire_event* out_last);

#endif
