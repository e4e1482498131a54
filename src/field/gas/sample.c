/* Gas at a point and along a ray. */
#include "field/gas/state.h"
#include "space/ground/terrain.h"
#include "space/objects/solid.h"
#include "space/query/walk.h"

#define OPAQUE 12.0F /* the optical depth past which no light is left */

/* What lies under the terrain counts as on it, so that a point at someone's feet is in a gas that hugs the ground. */
static float height_above(float height, float ground) {
    return height - ground > -1 ? tw__maxf(height - ground, 0) : height - ground;
}

static float height_above_terrain(const tw_world* world, const double position[3]) {
    const float ground =
        tw__terrain_is_flat(world) ? tw__terrain_range(world).lowest : tw__height_at(world, position[0], position[2]);
    return height_above((float)position[1], ground);
}

/* Where one parcel may lie on another or under a floor, a height on the border belongs to what is above it. */
static float density_in(const tw__grid_tile* tile, tw__coords spot, float height) {
    const uint32_t slot = tw__column_in_tile(tw__column_of_spot(spot));
    height += tile->barrier || tw__sheet_count(tile) > 1 ? 1e-3F : 0;
    float density = 0;
    TW__EACH_SHEET (tile, slot, sheet) {
        const tw__gas_parcel parcel = tw__parcel_in(sheet, slot);
        const bool holds = (parcel.spots & tw__spot_bit(spot)) && height >= parcel.base && height <= parcel.top;
        density += holds ? tw__parcel_depth(parcel) / tw__parcel_height(parcel) : 0;
    }
    return density;
}

static bool encloses(void* user, const tw__solid* solid) {
    tw__vec3 normal;
    return tw__solid_distance(solid, user, &normal) < -(double)TW__HEIGHT_MARGIN;
}

static bool is_in_solid(const tw_world* world, const double position[3], float height, uint32_t mask) {
    const double point[2] = {position[0], position[2]};
    /* A position on the ground may lie on a solid's underside. */
    double raised[3] = {position[0], position[1] + (height < 0.1F ? 0.1 : 0), position[2]};
    return tw__solids_search(world, point, point, mask, encloses, raised);
}

static TW__NOINLINE float density_among_walls(const tw_world* world, const tw__grid* grid, const tw__grid_tile* tile,
                                              const double position[3], float height) {
    tw__coords exits[TW__SIDES];
    if (tw__gas_find_exits(world, grid, tile, (double[]){position[0], position[2]}, height, TW__EXIT_REACH, exits) ==
        0) {
        return 0;
    }
    if (!tw__same_coords(exits[0], tw__spot_at(world, position[0], position[2])) &&
        is_in_solid(world, position, height, grid->mask)) {
        return 0;
    }
    tile = tw__grid_find(grid, 0, tw__tile_of_spot(exits[0]));
    return tile ? density_in(tile, exits[0], height) : 0;
}

TW__INLINE float density_at(const tw_world* world, const tw__grid* grid, const tw__grid_tile* tile, tw__coords spot,
                            const double position[3]) {
    if (!tile->barrier &&
        !(((const tw__gas_sheet*)tile->data)->depths[tw__column_in_tile(tw__column_of_spot(spot))] > 0)) {
        return 0;
    }
    const float height = height_above_terrain(world, position);
    return tw__has_spans(tile->barrier) && height >= 0 ? density_among_walls(world, grid, tile, position, height)
                                                       : density_in(tile, spot, height);
}

static bool is_any_tile(void* user, void* item) {
    (void)user;
    (void)item;
    return true;
}

bool tw__gas_may_be_in(const tw_world* world, const double least[2], const double most[2]) {
    for (uint32_t gas = 0; gas < tw__gas_count(world); gas++) {
        const tw__grid* grid = &world->gases->grids[gas];
        if (tw__grid_count(grid) > 0 &&
            tw__active_search(&grid->tiles, 1, tw__grid_tiles_over(world, least, most), is_any_tile, NULL)) {
            return true;
        }
    }
    return false;
}

float tw__gas_density_at(const tw_world* world, uint32_t gas, const double position[3]) {
    if (gas >= TW_MAX_GASES) {
        return 0;
    }
    const tw__grid* grid = &world->gases->grids[gas];
    const tw__coords spot = tw__spot_at(world, position[0], position[2]);
    const tw__grid_tile* tile = tw__grid_find(grid, 0, tw__tile_of_spot(spot));
    return tile ? density_at(world, grid, tile, spot, position) : 0;
}

/* m, the depth of those parcels of a column that reach a height. A single layer counts at any height. */
TW__INLINE float depth_around(const tw__grid_tile* tile, int32_t x, int32_t z, float height) {
    const uint32_t slot = (uint32_t)(z * TW__GRID_SIDE + x);
    if (tw__sheet_count(tile) == 1) {
        return ((const tw__gas_sheet*)tile->data)->depths[slot];
    }
    float depth = 0;
    TW__EACH_SHEET (tile, slot, sheet) {
        depth += height >= sheet->bases[slot] && height < sheet->tops[slot] ? sheet->depths[slot] : 0;
    }
    return depth;
}

/* Compares the depths two columns away on each side, which sees past the grain of a plume. It stays within the tile. */
static tw__vec3 find_thinning(const tw__grid_tile* tile, tw__coords column, float height) {
    const int32_t x = column.x & (TW__GRID_SIDE - 1);
    const int32_t z = column.z & (TW__GRID_SIDE - 1);
    const int32_t inner_x = tw__clampi(x, 2, TW__GRID_SIDE - 3);
    const int32_t inner_z = tw__clampi(z, 2, TW__GRID_SIDE - 3);
    return (tw__vec3){depth_around(tile, inner_x - 2, z, height) - depth_around(tile, inner_x + 2, z, height), 0,
                      depth_around(tile, x, inner_z - 2, height) - depth_around(tile, x, inner_z + 2, height)};
}

float tw__haze_at(const tw_world* world, const double position[3], tw__vec2* out_away) {
    const tw__coords spot = tw__spot_at(world, position[0], position[2]);
    tw__vec3 away = {0, 0, 0};
    float haze = 0;
    for (uint32_t gas = 0; gas < tw__gas_count(world); gas++) {
        const tw__grid* grid = &world->gases->grids[gas];
        const tw__grid_tile* tile = tw__grid_find(grid, 0, tw__tile_of_spot(spot));
        const float density = tile ? density_at(world, grid, tile, spot, position) : 0;
        if (density > 0) {
            const float opacity = tw__gas_def_of(world, gas)->opacity;
            haze += opacity * density;
            if (out_away) {
                const float height = height_above_terrain(world, position);
                away = tw__add3(away, tw__scale3(find_thinning(tile, tw__column_of_spot(spot), height), opacity));
            }
        }
    }
    if (out_away) {
        away = haze > 0 ? tw__normalize3(away, (tw__vec3){0, 0, 0}) : away;
        *out_away = (tw__vec2){away.x, away.z};
    }
    return haze;
}

typedef struct sight_line {
    const tw_world* world;
    const double* from;
    double way[3];
    float flat_ground;
    bool is_flat;
} sight_line;

/* A share of the line, and the heights above the terrain between which it runs. */
typedef struct stretch {
    float share;
    float low;
    float high;
} stretch;

TW__INLINE stretch stretch_of(const sight_line* line, float ground, double enter, double leave) {
    const float height = height_above((float)(line->from[1] + line->way[1] * (enter + leave) / 2), ground);
    const float share = (float)(leave - enter);
    const float half_climb = 0.5F * fabsf((float)line->way[1]) * share;
    return (stretch){share, height - half_climb, height + half_climb};
}

/* Over a whole column, between two heights. The margin makes it all or nothing if they are the same. */
TW__INLINE float mean_density(tw__gas_parcel parcel, float low, float high) {
    const float margin = 1e-3F;
    const float overlap = tw__minf(high, parcel.top) - tw__maxf(low, parcel.base) + margin;
    return parcel.depth * 0.5F * (overlap + fabsf(overlap)) / ((high - low + margin) * tw__parcel_height(parcel));
}

/* The mean density over some spots of a column between two fractions of the line, times their difference. */
TW__INLINE float cross_stretch(const sight_line* line, const tw__grid_tile* tile, uint32_t slot, uint32_t spots,
                               double enter, double leave) {
    const double middle = (enter + leave) / 2;
    const float ground = line->is_flat ? line->flat_ground
                                       : tw__height_at(line->world, line->from[0] + line->way[0] * middle,
                                                       line->from[2] + line->way[2] * middle);
    const stretch part = stretch_of(line, ground, enter, leave);
    float density = 0;
    TW__EACH_SHEET (tile, slot, sheet) {
        tw__gas_parcel parcel = tw__parcel_in(sheet, slot);
        parcel.depth = parcel.spots & spots ? tw__parcel_depth(parcel) : 0;
        density += mean_density(parcel, part.low, part.high);
    }
    return part.share * density;
}

/* Where walls divide a column, the line is followed spot by spot. */
static TW__NOINLINE float cross_spots(const sight_line* line, const tw__grid_tile* tile, tw__coords column) {
    const tw__cell_rect spots = {4 * column.x, 4 * column.z, 4 * column.x + 4, 4 * column.z + 4};
    tw__grid_walk walk;
    float sum = 0;
    for (bool goes_on = tw__walk_begin_in_world(&walk, line->world, line->from, line->way, 1,
                                                (double[]){1 / TW__SPOT_SIZE, 1 / TW__SPOT_SIZE}, spots);
         goes_on; goes_on = tw__walk_on(&walk, 0)) {
        const uint32_t spot_bit = tw__spot_bit((tw__coords){walk.square[0], walk.square[1]});
        sum += cross_stretch(line, tile, tw__column_in_tile(column), spot_bit, walk.enter, tw__walk_exit(&walk, 0));
    }
    return sum;
}

/* Follows the line to the far side of a tile, and adds to `sum`. False if it ends there. `is_plain` says that the tile
 * has one sheet and no barrier and that the ground is flat. The walk is copied so that it can stay in registers. */
TW__INLINE bool cross_tile(const sight_line* line, const tw__grid_tile* tile, bool is_plain, tw__grid_walk* whole_walk,
                           float* sum) {
    const tw__gas_sheet* sheet = tile->data;
    tw__grid_walk walk = *whole_walk;
    tw__coords column = {walk.square[0], walk.square[1]};
    bool goes_on = true;
    do {
        const uint32_t slot = tw__column_in_tile(column);
        const double enter = walk.enter;
        goes_on = tw__walk_on(&walk, 0);
        const double leave = goes_on ? walk.enter : walk.end;
        if (is_plain) {
            const stretch part = stretch_of(line, line->flat_ground, enter, leave);
            *sum += part.share * mean_density(tw__parcel_in(sheet, slot), part.low, part.high);
        } else if (sheet->depths[slot] > 0) {
            *sum += tw__is_all_air(tile->barrier, tw__column_in_apron(column))
                        ? cross_stretch(line, tile, slot, TW__ALL_SPOTS, enter, leave)
                        : cross_spots(line, tile, column);
        }
        column = (tw__coords){walk.square[0], walk.square[1]};
    } while (goes_on && tw__same_coords(tw__tile_of_column(column), tw__grid_place(tile)));
    *whole_walk = walk;
    return goes_on;
}

/* The mean density along the line. It may stop once that passes `enough`. */
static float cross_grid(const sight_line* line, const tw__grid* grid, float enough) {
    const tw__cell_rect everywhere = {-(1 << 20), -(1 << 20), 1 << 20, 1 << 20};
    tw__grid_walk walk;
    bool goes_on = tw__walk_begin_in_world(&walk, line->world, line->from, line->way, 1,
                                           (double[]){1 / TW__COLUMN_SIZE, 1 / TW__COLUMN_SIZE}, everywhere);
    float sum = 0;
    while (goes_on && sum < enough) {
        const tw__grid_tile* tile =
            tw__grid_find(grid, 0, tw__tile_of_column((tw__coords){walk.square[0], walk.square[1]}));
        if (!tile) {
            goes_on = tw__walk_on(&walk, 4);
        } else if (line->is_flat && !tile->barrier && tw__sheet_count(tile) == 1) {
            goes_on = cross_tile(line, tile, true, &walk, &sum);
        } else {
            goes_on = cross_tile(line, tile, false, &walk, &sum);
        }
    }
    return sum;
}

/* Most lines are short and far from any gas, which shows at their two ends sooner than by a walk. */
static bool is_plainly_clear(const tw_world* world, const tw__grid* grid, const double from[3], const double to[3]) {
    const tw__coords first = tw__tile_of_spot(tw__spot_at(world, from[0], from[2]));
    const tw__coords last = tw__tile_of_spot(tw__spot_at(world, to[0], to[2]));
    const int32_t across_x = last.x - first.x;
    const int32_t across_z = last.z - first.z;
    return across_x * across_x + across_z * across_z <= 1 && !tw__grid_find(grid, 0, first) &&
           !tw__grid_find(grid, 0, last);
}

float tw__gas_transmittance(const tw_world* world, const double from[3], const double to[3]) {
    float optical_depth = 0;
    for (uint32_t gas = 0; gas < tw__gas_count(world); gas++) {
        const tw__grid* grid = &world->gases->grids[gas];
        if (tw__grid_count(grid) == 0 || is_plainly_clear(world, grid, from, to)) {
            continue;
        }
        const float scale = tw__gas_def_of(world, gas)->opacity * tw__length3(tw__offset3(to, from));
        if (scale > 1e-12F) {
            const sight_line line = {world,
                                     from,
                                     {to[0] - from[0], to[1] - from[1], to[2] - from[2]},
                                     tw__terrain_range(world).lowest,
                                     tw__terrain_is_flat(world)};
            optical_depth += scale * cross_grid(&line, grid, 2 * OPAQUE / scale);
        }
    }
    if (optical_depth <= 0) {
        return 1;
    }
    return optical_depth < OPAQUE ? (float)tw__exp((double)-optical_depth) : 0;
}
