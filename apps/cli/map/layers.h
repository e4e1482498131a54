/* The layers of a map, from the bottom up. A function that returns false or null ran out of memory. */
#ifndef TW_CLI_MAP_LAYERS_H
#define TW_CLI_MAP_LAYERS_H

#include "map/canvas.h"

#include <tinderwild/tinderwild.h>

/* The ids of a table's objects. Free `ids`. */
typedef struct map_ids {
    tw_id* ids;
    uint32_t count;
} map_ids;

bool map_list(const tw_world* world, const char* table, map_ids* out_list);

/* The flames of patterns. Free the result. */
tw_flame* map_read_flames(const tw_world* world, uint32_t* out_count);

/* The ground and its floors, from the lowest up. The count is 0 in a world without ground. */
typedef struct map_floors {
    tw_floor_def floors[TW_MAX_LAYERS];
    uint32_t count;
} map_floors;

map_floors map_list_floors(const tw_world* world);

/* Relief, materials, water and floors, which are drawn again only when they change. */
typedef struct map_land map_land;

map_land* map_land_create(const map_window* window);
void map_land_destroy(map_land* land);
bool map_draw_land(map_canvas* canvas, const tw_world* world, map_land* land);

/* How brightly the sun lights each pixel; 1 on open, flat ground. */
const float* map_land_light(const map_land* land);

/* The fire of all layers. Update it for each frame, and then draw its two parts. */
typedef struct map_fire map_fire;

map_fire* map_fire_create(const tw_world* world, const map_window* window);
void map_fire_destroy(map_fire* fire);
bool map_fire_update(map_fire* fire);
void map_draw_burnt_ground(map_canvas* canvas, const map_fire* fire, const float* light);
void map_draw_flames(map_canvas* canvas, const map_fire* fire, float time);

/* The color of a flame of a strength from 0 to 1. */
map_color map_flame_color(float strength);

bool map_draw_obstacles(map_canvas* canvas, const tw_world* world);
bool map_draw_burnables(map_canvas* canvas, const tw_world* world);
bool map_draw_gases(map_canvas* canvas, const tw_world* world, float time);

/* Those of burning objects and of patterns, and embers. */
bool map_draw_loose_flames(map_canvas* canvas, const tw_world* world, float time);

/* With their threats and attractors. */
bool map_draw_flocks(map_canvas* canvas, const tw_world* world);
bool map_draw_agents(map_canvas* canvas, const tw_world* world);

/* The clock, the wind arrow and the scale bar. */
void map_draw_legend(map_canvas* canvas, const tw_world* world, double time);

/* m, a round length of about a sixth of the picture's width. */
double map_round_length(const map_window* window);

#endif
