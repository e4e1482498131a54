/* Hazard at a point, and the nearest flames. */
#include "field/hazard/state.h"

/* A point with the column that it belongs to. */
typedef struct site {
    double point[2];
    tw__coords spot;
    tw__coords column;
    const tw__plot* plot; /* the column's */
} site;

static bool is_near_flames(const tw__plot* plot) {
    return plot && ((const tw__hazard_tile*)plot->tile)->is_near;
}

static bool is_beside_wall(const tw__hazard_map* map, tw__coords column) {
    return map->beside_wall[column.z & (TW__PLOT - 1)] >> (column.x & (TW__PLOT - 1)) & 1;
}

/* False if there is no hazard there. */
TW__INLINE bool find_site(const tw_world* world, uint32_t layer, double x, double z, site* here) {
    const tw__plots* field = &world->hazard->layers[tw__hazard_layer(world, layer)];
    here->point[0] = x;
    here->point[1] = z;
    here->spot = tw__spot_at(world, x, z);
    here->plot = tw__plot_find(field, tw__plot_of_spot(here->spot));
    if (!is_near_flames(here->plot)) {
        return false;
    }
    here->column = tw__owner_of(here->plot->barrier, here->spot);
    if (!tw__same_coords(tw__plot_of_column(here->column), here->plot->place)) {
        here->plot = tw__plot_find(field, tw__plot_of_column(here->column));
    }
    return is_near_flames(here->plot);
}

/* The simulation goes on to use a map that the host's own read has solved, so the host's float modes must not count. */
static void solve(const tw__hazard_tile* tile, tw__hazard_map* map) {
    const uint64_t mode = tw__float_mode_enter();
    tw__hazard_solve(&tile->outlook, map);
    tw__float_mode_leave(mode);
}

/* A reader that finds another at work does the same work for itself, so that none waits. */
static const tw__hazard_map* map_of(const tw__plot* plot, tw__hazard_map* spare) {
    tw__hazard_tile* tile = plot->tile;
    if (tw__atomic_load(&tile->progress) == TW__SOLVED) {
        return &tile->map;
    }
    if (!tw__atomic_swap_if(&tile->progress, TW__UNSOLVED, TW__SOLVING)) {
        solve(tile, spare);
        return spare;
    }
    solve(tile, &tile->map);
    tw__atomic_swap_if(&tile->progress, TW__SOLVING, TW__SOLVED);
    return &tile->map;
}

static tw__vec2 unit(float x, float z) {
    const tw__vec3 direction = tw__normalize3((tw__vec3){x, 0, z}, (tw__vec3){0, 0, 0});
    return (tw__vec2){direction.x, direction.z};
}

/* The direction in which to walk, around any wall, to reach a neighboring column. */
static tw__vec2 direction_to(const tw_world* world, const site* here, tw__offset neighbor) {
    const tw__coords target = {here->column.x + neighbor.x, here->column.z + neighbor.z};
    tw__coords next;
    if (tw__same_coords(target, here->column) || !here->plot->barrier ||
        !tw__next_spot(here->plot->barrier, here->spot, here->column, target, &next)) {
        return unit(neighbor.x, neighbor.z);
    }
    return unit((float)(tw__spot_center(world, 0, next.x) - here->point[0]),
                (float)(tw__spot_center(world, 1, next.z) - here->point[1]));
}

/* Bilinear between the columns' centers. */
TW__INLINE float read_in_open(const tw_world* world, const tw__hazard_map* map, tw__coords column, double point_x,
                              double point_z, tw__vec2* out_escape) {
    const float x = (float)((point_x - tw__column_center(world, 0, column.x)) / TW__COLUMN_SIZE);
    const float z = (float)((point_z - tw__column_center(world, 1, column.z)) / TW__COLUMN_SIZE);
    const uint8_t* own = &map->levels[tw__column_in_apron(column)];
    const int32_t is_west = x < 0;
    const int32_t is_north = z < 0;
    const uint8_t* first = own - is_west - is_north * TW__APRON;
    const float along_x = x + (float)is_west;
    const float along_z = z + (float)is_north;
    const float before = tw__lerpf(first[0], first[1], along_x);
    const float after = tw__lerpf(first[TW__APRON], first[TW__APRON + 1], along_x);
    const float level = *own == 255 ? 1 : tw__clampf(tw__lerpf(before, after, along_z) * (1.0F / 255), 0, 1);
    if (out_escape && *own > 0) {
        const tw__offset escape = map->escapes[tw__column_in_plot(column)];
        *out_escape = unit(escape.x, escape.z);
    } else if (out_escape && level > 0) {
        const float west = tw__lerpf(first[0], first[TW__APRON], along_z);
        *out_escape = unit(west - tw__lerpf(first[1], first[TW__APRON + 1], along_z), before - after);
    }
    return level;
}

/* Takes walls and a map that is not yet solved into account. */
static TW__NOINLINE float read_with_care(const tw_world* world, uint32_t layer, double x, double z,
                                         tw__vec2* out_escape) {
    site here;
    if (!find_site(world, layer, x, z, &here)) {
        return 0;
    }
    tw__hazard_map spare;
    const tw__hazard_map* map = map_of(here.plot, &spare);
    const tw__hazard_column* column = &map->columns[tw__column_in_plot(here.column)];
    if (!is_beside_wall(map, here.column) && tw__same_coords(here.column, tw__column_of_spot(here.spot))) {
        return read_in_open(world, map, here.column, x, z, out_escape);
    }
    const uint8_t level = map->levels[tw__column_in_apron(here.column)];
    if (out_escape && level > 0) {
        *out_escape = direction_to(world, &here, column->escape);
    }
    return (float)level / 255;
}

float tw__hazard_at(const tw_world* world, uint32_t layer, double x, double z, tw__vec2* out_escape) {
    if (out_escape) {
        *out_escape = (tw__vec2){0, 0};
    }
    const tw__coords column = tw__column_of_spot(tw__spot_at(world, x, z));
    const tw__plot* plot =
        tw__plot_find(&world->hazard->layers[tw__hazard_layer(world, layer)], tw__plot_of_column(column));
    if (!plot) {
        return 0;
    }
    tw__hazard_tile* tile = plot->tile;
    TW__PREFETCH(&tile->map.levels[tw__column_in_apron(column) - TW__APRON]);
    TW__PREFETCH(&tile->map.levels[tw__column_in_apron(column) + TW__APRON]);
    if (out_escape) {
        TW__PREFETCH(&tile->map.escapes[tw__column_in_plot(column)]);
    }
    if (!tile->is_near) {
        return 0;
    }
    if (tw__atomic_load(&tile->progress) != TW__SOLVED || plot->barrier || is_beside_wall(&tile->map, column)) {
        return read_with_care(world, layer, x, z, out_escape);
    }
    return read_in_open(world, &tile->map, column, x, z, out_escape);
}

bool tw__hazard_is_enabled(const tw_world* world) {
    return world->hazard->def.enabled;
}

bool tw__has_hazard(const tw_world* world) {
    uint32_t plots = 0;
    for (uint32_t layers = tw__layers(world); layers != 0; layers &= layers - 1) {
        plots |= world->hazard->layers[tw__lowest_bit(layers)].list.count;
    }
    return plots != 0;
}

float tw__hazard_range(const tw_world* world) {
    return world->hazard->def.range;
}

static bool has_levels(void* user, tw__plot* plot) {
    (void)user;
    return is_near_flames(plot);
}

bool tw__hazard_may_be_in(const tw_world* world, uint32_t layer, const double least[2], const double most[2]) {
    return tw__plots_search(world, &world->hazard->layers[tw__hazard_layer(world, layer)], least, most, has_levels,
                            NULL);
}

static void aim(tw_hazard_flames* flames, double x, double z) {
    const tw__vec3 offset = {(float)(flames->point[0] - x), 0, (float)(flames->point[1] - z)};
    const tw__vec2 direction = unit(offset.x, offset.z);
    flames->distance = tw__length3(offset);
    flames->direction[0] = direction.x;
    flames->direction[1] = direction.z;
}

/* Changes to the flames that are nearest on foot, if the map knows of a way to any. */
static void go_around_walls(const tw_world* world, const tw__plots* field, const site* here, tw_hazard_flames* flames) {
    tw__hazard_map spare;
    const tw__hazard_map* map = map_of(here->plot, &spare);
    const tw__hazard_column* column = &map->columns[tw__column_in_plot(here->column)];
    const uint8_t level = map->levels[tw__column_in_apron(here->column)];
    const tw__coords source = {(here->column.x + column->source.x) * 4 + 2,
                               (here->column.z + column->source.z) * 4 + 2};
    double point[2];
    const bool has_way = column->source.x != 0 || column->source.z != 0;
    if (level == 0 || !has_way || !tw__nearest_mark(world, field, source, 2 * (float)TW__COLUMN_SIZE, point)) {
        return;
    }
    memcpy(flames->point, point, sizeof point);
    aim(flames, here->point[0], here->point[1]);
    const tw__vec2 direction = direction_to(world, here, column->approach);
    flames->distance = tw__maxf(flames->distance, (float)(255 - level) / 255 * tw__hazard_range(world));
    flames->direction[0] = direction.x;
    flames->direction[1] = direction.z;
}

bool tw__hazard_find_flames(const tw_world* world, uint32_t layer, double x, double z, float max_distance,
                            tw_hazard_flames* out_flames) {
    const tw__plots* field = &world->hazard->layers[tw__hazard_layer(world, layer)];
    tw_hazard_flames flames = {0};
    if (!tw__nearest_mark(world, field, tw__spot_at(world, x, z), max_distance, flames.point)) {
        return false;
    }
    aim(&flames, x, z);
    site here;
    if (find_site(world, layer, x, z, &here) &&
        tw__wall_between_points(world, field->layer, here.point, flames.point)) {
        go_around_walls(world, field, &here, &flames);
    }
    *out_flames = flames;
    return flames.distance <= max_distance;
}
