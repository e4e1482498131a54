/* Hazard at a point, and the nearest flames. */
#include "field/hazard/state.h"
#include "space/query/walk.h"

/* A point, with the spot that it reads. */
typedef struct reading {
    const tw_world* world;
    uint32_t layer;
    double point[2];
    tw__coords spot;
    tw__coords column;
    tw__hazard_tile* tile;
    const tw__neighborhood_walls* walls; /* null in the open */
    const tw__hazard_map* map;
    const tw__part_map* parts;
} reading;

/* Room for a reader's own maps. */
typedef struct spare_maps {
    tw__hazard_map map;
    tw__part_map parts;
} spare_maps;

static bool is_beside_wall(const tw__hazard_map* map, tw__coords column) {
    return map->beside_wall[column.z & (TW__GRID_SIDE - 1)] >> (column.x & (TW__GRID_SIDE - 1)) & 1;
}

/* False if no flames are near the spot. */
static bool move_to(reading* here, tw__coords spot) {
    const tw__grid_tile* tile = tw__grid_find(&here->world->hazard->grid, here->layer, tw__tile_of_spot(spot));
    if (!tile || !((const tw__hazard_tile*)tile->data)->is_near) {
        return false;
    }
    const tw__walled_tile* walled = tw__walled_data(tile->data);
    here->spot = spot;
    here->column = tw__column_of_spot(spot);
    here->tile = tile->data;
    here->walls = walled ? &walled->walls : NULL;
    return true;
}

/* The open spots of a column of the neighborhood, which has walls. */
static uint32_t open_spots(const reading* here, tw__coords column) {
    const tw__coords tile = tw__tile_of_column(here->column);
    return here->walls
        ->open[(column.z - (tile.z - 1) * TW__GRID_SIDE) * TW__NEIGHBORHOOD + column.x - (tile.x - 1) * TW__GRID_SIDE];
}

static bool is_open(const void* user, tw__coords spot) {
    const reading* here = user;
    return !here->walls || (open_spots(here, tw__column_of_spot(spot)) & tw__spot_bit(spot));
}

/* Moves to the open spot that the point belongs to, if there is one. */
static bool move_into_open(reading* here) {
    if (!here->walls) {
        return true;
    }
    const float height = tw__elevation(here->world, here->layer) + TW__HAZARD_RAY_HEIGHT;
    const tw__exit_search search = {here->point[0], here->point[1], height, here->world->hazard->def.mask,
                                    TW__EXIT_REACH, is_open,        here,   NULL};
    tw__coords exits[TW__SIDES];
    return tw__find_exits(here->world, &search, exits) > 0 && move_to(here, exits[0]);
}

/* A reader that finds another at work does the same work for itself, so that none waits. The simulation goes on to use
 * maps that the host's own read has solved, so the host's float modes must not count. */
static void find_maps(reading* here, spare_maps* spare) {
    tw__hazard_tile* tile = here->tile;
    const bool is_solved = tw__atomic_load(&tile->progress) == TW__SOLVED;
    const bool is_own = is_solved || tw__atomic_swap_if(&tile->progress, TW__UNSOLVED, TW__SOLVING);
    tw__hazard_map* map = is_own ? &tile->map : &spare->map;
    tw__part_map* parts = is_own && here->walls ? &tw__walled_data(tile)->map : &spare->parts;
    here->map = map;
    here->parts = parts;
    if (!is_solved) {
        const uint64_t mode = tw__float_mode_enter();
        tw__hazard_solve(&tile->around, here->walls, map, parts);
        tw__float_mode_leave(mode);
        if (is_own) {
            tw__atomic_swap_if(&tile->progress, TW__SOLVING, TW__SOLVED);
        }
    }
}

static tw__part_hazard read_part(const reading* here) {
    uint16_t parts[TW__MAX_PARTS];
    for (uint32_t part = tw__list_parts(open_spots(here, here->column), parts); part-- > 0;) {
        if (parts[part] & tw__spot_bit(here->spot)) {
            return here->parts->parts[tw__column_in_tile(here->column)][part];
        }
    }
    return (tw__part_hazard){0};
}

static tw__vec2 unit(float x, float z) {
    const tw__vec3 direction = tw__normalize3((tw__vec3){x, 0, z}, (tw__vec3){0, 0, 0});
    return (tw__vec2){direction.x, direction.z};
}

/* The direction in which to walk, around any wall, to make a move. */
static tw__vec2 direction_of(const reading* here, uint32_t way) {
    const uint32_t move = way & TW__MOVE_BITS;
    if (move >= TW__SIDES || !is_beside_wall(here->map, here->column)) {
        return unit(tw__move_offsets[move].x, tw__move_offsets[move].z);
    }
    uint16_t targets[TW__MAX_PARTS];
    tw__list_parts(open_spots(here, tw__step_to(here->column, move)), targets);
    const uint32_t part = tw__part_with(tw__spot_bit(here->spot), open_spots(here, here->column));
    const tw__coords next = tw__next_spot(here->spot, part, move, targets[way >> TW__MOVE_PART_SHIFT]);
    return unit((float)(tw__spot_center(here->world, 0, next.x) - here->point[0]),
                (float)(tw__spot_center(here->world, 1, next.z) - here->point[1]));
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
        const tw__column_offset escape = map->escapes[tw__column_in_tile(column)];
        *out_escape = unit(escape.x, escape.z);
    } else if (out_escape && level > 0) {
        const float west = tw__lerpf(first[0], first[TW__APRON], along_z);
        *out_escape = unit(west - tw__lerpf(first[1], first[TW__APRON + 1], along_z), before - after);
    }
    return level;
}

static void aim(tw_hazard_flames* flames, double x, double z) {
    const tw__vec3 offset = {(float)(flames->point[0] - x), 0, (float)(flames->point[1] - z)};
    const tw__vec2 direction = unit(offset.x, offset.z);
    flames->distance = tw__length3(offset);
    flames->direction[0] = direction.x;
    flames->direction[1] = direction.z;
}

static bool is_marked(const reading* here) {
    const uint32_t column = tw__column_in_tile(here->column);
    return (here->tile->marks[0].spots[column] | here->tile->marks[1].spots[column]) & tw__spot_bit(here->spot);
}

static bool is_on_cliff(const reading* here) {
    const tw_world* world = here->world;
    return here->layer == 0 &&
           tw__is_cliff(world, tw__cell_of(world, 0, here->point[0]), tw__cell_of(world, 1, here->point[1]));
}

/* Birds and climbers get onto cliffs, where the distance to the flames is as the crow flies. */
static float read_on_cliff(const reading* here, tw__vec2* out_escape) {
    const float range = tw__hazard_range(here->world);
    tw_hazard_flames flames;
    if (!tw__nearest_mark(here->world, here->layer, here->spot, range, flames.point)) {
        return 0;
    }
    aim(&flames, here->point[0], here->point[1]);
    if (out_escape && flames.distance < range) {
        *out_escape = (tw__vec2){-flames.direction[0], -flames.direction[1]};
    }
    return tw__maxf(1 - flames.distance / range, 0);
}

/* Takes walls and a map that is not yet solved into account. */
static TW__NOINLINE float read_with_care(const tw_world* world, uint32_t layer, double x, double z,
                                         tw__vec2* out_escape) {
    reading here = {.world = world, .layer = layer, .point = {x, z}};
    if (!move_to(&here, tw__spot_at(world, x, z))) {
        return 0;
    }
    const tw__coords own_spot = here.spot;
    if (!is_open(&here, own_spot) && is_on_cliff(&here)) {
        return read_on_cliff(&here, out_escape);
    }
    if (!move_into_open(&here)) {
        return is_marked(&here);
    }
    spare_maps spare;
    find_maps(&here, &spare);
    if (!here.walls || (tw__same_coords(here.spot, own_spot) && !is_beside_wall(here.map, here.column))) {
        return read_in_open(world, here.map, here.column, x, z, out_escape);
    }
    const tw__part_hazard found = read_part(&here);
    if (out_escape && found.level > 0) {
        *out_escape = direction_of(&here, found.escape);
    }
    return (float)found.level / 255;
}

float tw__hazard_at(const tw_world* world, uint32_t layer, double x, double z, tw__vec2* out_escape) {
    if (out_escape) {
        *out_escape = (tw__vec2){0, 0};
    }
    layer = tw__hazard_layer(world, layer, x, z);
    const tw__coords column = tw__column_of_spot(tw__spot_at(world, x, z));
    const tw__grid_tile* found = tw__grid_find(&world->hazard->grid, layer, tw__tile_of_column(column));
    if (!found) {
        return 0;
    }
    tw__hazard_tile* tile = found->data;
    TW__PREFETCH(&tile->map.levels[tw__column_in_apron(column) - TW__APRON]);
    TW__PREFETCH(&tile->map.levels[tw__column_in_apron(column) + TW__APRON]);
    if (out_escape) {
        TW__PREFETCH(&tile->map.escapes[tw__column_in_tile(column)]);
    }
    if (!tile->is_near) {
        return 0;
    }
    if (tw__atomic_load(&tile->progress) != TW__SOLVED || is_beside_wall(&tile->map, column)) {
        return read_with_care(world, layer, x, z, out_escape);
    }
    return read_in_open(world, &tile->map, column, x, z, out_escape);
}

bool tw__hazard_is_enabled(const tw_world* world) {
    return world->hazard->def.enabled;
}

bool tw__has_hazard(const tw_world* world) {
    return tw__grid_count(&world->hazard->grid) > 0;
}

float tw__hazard_range(const tw_world* world) {
    return world->hazard->def.range;
}

static bool has_levels(void* user, void* item) {
    (void)user;
    return ((const tw__hazard_tile*)((const tw__grid_tile*)item)->data)->is_near;
}

bool tw__hazard_may_be_in(const tw_world* world, uint32_t layer, const double least[2], const double most[2]) {
    const uint32_t solid = layer == 0 ? 1 : tw__solid_layers(world) | 1;
    const uint32_t layers = solid >> layer & 1 ? 1U << layer : solid & ((1U << layer) - 1);
    return tw__has_hazard(world) && tw__active_search(&world->hazard->grid.tiles, layers,
                                                      tw__grid_tiles_over(world, least, most), has_levels, NULL);
}

/* Whether the straight way to a point crosses a blocked spot of the neighborhood, its two ends not counted. */
static bool is_way_blocked(const reading* here, const double to[2]) {
    const tw__coords tile = tw__tile_of_column(here->column);
    const tw__cell_rect spots = {(tile.x - 1) * TW__GRID_SPOTS, (tile.z - 1) * TW__GRID_SPOTS,
                                 (tile.x + 2) * TW__GRID_SPOTS, (tile.z + 2) * TW__GRID_SPOTS};
    const tw__coords last = tw__spot_at(here->world, to[0], to[1]);
    tw__grid_walk walk;
    if (!tw__walk_begin_in_world(&walk, here->world, (double[]){here->point[0], 0, here->point[1]},
                                 (double[]){to[0] - here->point[0], 0, to[1] - here->point[1]}, 1,
                                 (double[]){1 / TW__SPOT_SIZE, 1 / TW__SPOT_SIZE}, spots)) {
        return false;
    }
    while (tw__walk_on(&walk, 0)) {
        const tw__coords spot = {walk.square[0], walk.square[1]};
        if (!is_open(here, spot) && !tw__same_coords(spot, last)) {
            return true;
        }
    }
    return false;
}

/* Changes to the flames that are nearest on foot, if the map knows of a way to any. */
static void go_around_walls(reading* here, tw_hazard_flames* flames) {
    spare_maps spare;
    find_maps(here, &spare);
    const tw__part_hazard found = read_part(here);
    const tw__coords source = {(here->column.x + found.source.x) * 4 + 2, (here->column.z + found.source.z) * 4 + 2};
    double point[2];
    if (found.level == 0 || found.approach == TW__NO_MOVE ||
        !tw__nearest_mark(here->world, here->layer, source, 2 * (float)TW__COLUMN_SIZE, point)) {
        return;
    }
    memcpy(flames->point, point, sizeof point);
    aim(flames, here->point[0], here->point[1]);
    const tw__vec2 direction = direction_of(here, found.approach);
    flames->distance = tw__maxf(flames->distance, (float)(255 - found.level) / 255 * tw__hazard_range(here->world));
    flames->direction[0] = direction.x;
    flames->direction[1] = direction.z;
}

bool tw__hazard_find_flames(const tw_world* world, uint32_t layer, double x, double z, float max_distance,
                            tw_hazard_flames* out_flames) {
    reading here = {.world = world, .layer = tw__hazard_layer(world, layer, x, z), .point = {x, z}};
    tw_hazard_flames flames = {0};
    if (!tw__nearest_mark(world, here.layer, tw__spot_at(world, x, z), max_distance, flames.point)) {
        return false;
    }
    aim(&flames, x, z);
    if (flames.distance <= tw__hazard_range(world) && move_to(&here, tw__spot_at(world, x, z)) && here.walls &&
        is_way_blocked(&here, flames.point) && move_into_open(&here) && here.walls) {
        go_around_walls(&here, &flames);
    }
    *out_flames = flames;
    return flames.distance <= max_distance;
}
