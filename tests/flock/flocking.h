/* What the tests of flocks share: making one, reading it back, and measuring its shape. */
#ifndef TW_TESTS_FLOCKING_H
#define TW_TESTS_FLOCKING_H

#include "support/support.h"

/* A flock's members about the world's origin, in the order of their ids. */
typedef struct school {
    tw_flock_member* members;
    uint32_t count;
} school;

tw_flock_def flock_of(uint32_t kind, uint32_t count);

/* A definition under which no rule applies, so that members fly straight at 4 m/s. */
tw_flock_def aimless(uint32_t count);

void spawn_in_box(tw_flock_def* def, const double box[6]);
tw_id add_flock(tw_world* world, const tw_flock_def* def);
tw_id add_member(tw_world* world, tw_id flock, const float position[3], const float heading[3]);
tw_id add_threat(tw_world* world, double x, double y, double z, float radius);
tw_id add_sphere(tw_world* world, double x, double y, double z, float radius);
tw_flock_info info_of(const tw_world* world, tw_id flock);
tw_flock_member member_of(const tw_world* world, tw_id flock, tw_id id);

/* The result is valid until the next call with the same `slot`, 0 to 3. */
school read_school(const tw_world* world, tw_id flock, int slot);

/* Sets the terrain from a function of x and z, with a sample for each meter. */
void shape_terrain(tw_world* world, float (*height)(float x, float z));
void flood(tw_world* world, float level);
tw_id add_material(tw_world* world, bool is_water, float wall_height);
void paint_rect(tw_world* world, tw_id material, double from_x, double from_z, double to_x, double to_z);
void paint_on(tw_world* world, uint32_t layer, tw_id material, const double rect[4]);
void add_floor(tw_world* world, uint32_t layer, float elevation);
tw_id add_box(tw_world* world, const double center[3], const float half_size[3]);

/* Fails unless every member is in a box, to within rounding. */
void assert_within(school all, const double box[6]);

double distance_between(const float one[3], const float other[3]);
double length_of(const float vector[3]);
void center_of(school all, float center[3]);

/* The length of the mean heading, and of the mean of each heading crossed with the way from the center. */
double polarization_of(school all);
double milling_of(school all);

/* The mean distance from the center. */
double spread_of(school all);

/* Checks the spin, radius, height and thickness of a vortex with no flare and an axis of length 1. */
void assert_is_vortex(school all, const tw_flock_def* def);

#endif
