/* Reading the terrain. */
#include "base/params/output.h"
#include "space/ground/terrain.h"
#include "space/state.h"

enum { MOST_TILES_SEARCHED = 64, MOST_SQUARES_SEARCHED = 4096, MOST_SQUARES_SCANNED = 16384 };

tw__height_range tw__terrain_range(const tw_world* world) {
    return (tw__height_range){world->space->terrain.info.lowest, world->space->terrain.info.highest};
}

bool tw__terrain_is_flat(const tw_world* world) {
    return world->space->terrain.info.lowest == world->space->terrain.info.highest;
}

float tw__terrain_spacing(const tw_world* world) {
    return (float)(1 / tw__max(world->space->terrain.samples_per_meter[0], world->space->terrain.samples_per_meter[1]));
}

/* The square between samples that holds a coordinate, and how far across it the coordinate lies. */
static int32_t square_of(const tw_world* world, int axis, double coordinate, float* out_fraction) {
    const tw__terrain* terrain = &world->space->terrain;
    const int32_t squares = (int32_t)(axis == 0 ? terrain->info.columns : terrain->info.rows) - 1;
    const double place =
        tw__clamp((coordinate - world->def.origin[axis]) * terrain->samples_per_meter[axis], 0, squares);
    const int32_t square = tw__mini((int32_t)place, squares - 1);
    *out_fraction = (float)(place - square);
    return square;
}

/* The square's sample of least x and z. The next row is TW__HEIGHT_SIDE further on. */
static const float* corner_in(const tw__height_tile* tile, int32_t column, int32_t row) {
    return &tile->heights[(row & (TW__TILE - 1)) * TW__HEIGHT_SIDE + (column & (TW__TILE - 1))];
}

static const float* corner_of(const tw__terrain* terrain, int32_t column, int32_t row) {
    return corner_in(tw__tiles_read(&terrain->tiles, column >> TW__TILE_BITS, row >> TW__TILE_BITS), column, row);
}

TW__INLINE float interpolate(const tw_world* world, double x, double z, tw__vec2* out_slope) {
    const tw__terrain* terrain = &world->space->terrain;
    if (tw__terrain_is_flat(world)) {
        *out_slope = (tw__vec2){0, 0};
        return terrain->info.lowest;
    }
    float across = 0;
    float along = 0;
    const int32_t column = square_of(world, 0, x, &across);
    const float* first = corner_of(terrain, column, square_of(world, 1, z, &along));
    const float* second = first + TW__HEIGHT_SIDE;
    const float first_height = tw__lerpf(first[0], first[1], across);
    const float second_height = tw__lerpf(second[0], second[1], across);
    out_slope->x = tw__lerpf(first[1] - first[0], second[1] - second[0], along) * (float)terrain->samples_per_meter[0];
    out_slope->z = (second_height - first_height) * (float)terrain->samples_per_meter[1];
    return tw__lerpf(first_height, second_height, along);
}

float tw__height_at(const tw_world* world, double x, double z) {
    tw__vec2 slope;
    return interpolate(world, x, z, &slope);
}

float tw__height_and_slope_at(const tw_world* world, double x, double z, tw__vec2* out_slope) {
    return interpolate(world, x, z, out_slope);
}

tw__height_range tw__terrain_range_in(const tw_world* world, const double least[2], const double most[2]) {
    const tw__terrain* terrain = &world->space->terrain;
    const tw__height_range whole = tw__terrain_range(world);
    if (tw__terrain_is_flat(world)) {
        return whole;
    }
    float fraction = 0;
    const int32_t first_x = square_of(world, 0, least[0], &fraction) / TW__TILE;
    const int32_t first_z = square_of(world, 1, least[1], &fraction) / TW__TILE;
    const int32_t last_x = square_of(world, 0, most[0], &fraction) / TW__TILE;
    const int32_t last_z = square_of(world, 1, most[1], &fraction) / TW__TILE;
    if ((last_x - first_x + 1) * (last_z - first_z + 1) > MOST_TILES_SEARCHED) {
        return whole;
    }
    tw__height_range range = {.lowest = whole.highest, .highest = whole.lowest};
    for (int32_t z = first_z; z <= last_z; z++) {
        for (int32_t x = first_x; x <= last_x; x++) {
            const tw__height_tile* tile = tw__tiles_read(&terrain->tiles, x, z);
            range.lowest = tw__minf(range.lowest, tile->lowest);
            range.highest = tw__maxf(range.highest, tile->highest);
        }
    }
    return range;
}

float tw__surface_at(const tw_world* world, uint32_t layer, double x, double z) {
    tw__vec2 slope;
    return interpolate(world, x, z, &slope) + world->space->elevations[layer];
}

tw__vec3 tw__terrain_normal(const tw_world* world, double x, double z) {
    tw__vec2 slope;
    interpolate(world, x, z, &slope);
    return tw__normalize3((tw__vec3){-slope.x, 1, -slope.z}, (tw__vec3){0, 1, 0});
}

/* Where the terrain is finer than the cells it tries several points, so as not to miss a cliff. */
bool tw__cell_is_steeper(const tw_world* world, int32_t x, int32_t z, float steepest) {
    const double* per_meter = world->space->terrain.samples_per_meter;
    const double size = world->def.cell_size;
    const int32_t parts = (int32_t)tw__clamp(tw__max(per_meter[0], per_meter[1]) * size + 0.9, 1, 8);
    for (int32_t i = 0; i < parts * parts; i++) {
        const int32_t row = i / parts;
        tw__vec2 slope;
        interpolate(world, world->def.origin[0] + (x + (i % parts + 0.5) / parts) * size,
                    world->def.origin[1] + (z + (row + 0.5) / parts) * size, &slope);
        if (slope.x * slope.x + slope.z * slope.z > steepest * steepest) {
            return true;
        }
    }
    return false;
}

/* The squares under some cells, or the nearest ones. */
static tw__cell_rect squares_under(const tw_world* world, tw__cell_rect cells) {
    double least[2];
    double most[2];
    float fraction = 0;
    tw__bounds_of_cells(world, cells, least, most);
    return (tw__cell_rect){square_of(world, 0, least[0], &fraction), square_of(world, 1, least[1], &fraction),
                           square_of(world, 0, most[0], &fraction) + 1, square_of(world, 1, most[1], &fraction) + 1};
}

/* The squares of a rectangle that lie in one tile. */
typedef struct patch {
    const tw__height_tile* tile;
    const float* corner; /* as corner_in */
    tw__cell_rect squares;
} patch;

TW__INLINE patch patch_of(const tw__terrain* terrain, tw__cell_rect squares, int32_t tile_x, int32_t tile_z) {
    const tw__height_tile* tile = tw__tiles_read(&terrain->tiles, tile_x, tile_z);
    squares = tw__common_cells(squares, tw__cells_of_tile(tile_x, tile_z));
    return (patch){tile, corner_in(tile, squares.x0, squares.z0), squares};
}

/* A row has no early exit, so that compilers vectorize it. */
static bool patch_may_be_steeper(const tw__terrain* terrain, patch part, float steepest) {
    const float per_meter[2] = {(float)terrain->samples_per_meter[0], (float)terrain->samples_per_meter[1]};
    const float limit = 0.99F * steepest * steepest;
    int32_t found = 0;
    for (int32_t row = 0; row < part.squares.z1 - part.squares.z0 && !found; row++) {
        const float* first = part.corner + row * TW__HEIGHT_SIDE;
        const float* second = first + TW__HEIGHT_SIDE;
        for (int32_t i = 0; i < part.squares.x1 - part.squares.x0; i++) {
            const float x = tw__maxf(fabsf(first[i + 1] - first[i]), fabsf(second[i + 1] - second[i])) * per_meter[0];
            const float z = tw__maxf(fabsf(second[i] - first[i]), fabsf(second[i + 1] - first[i + 1])) * per_meter[1];
            found |= x * x + z * z > limit;
        }
    }
    return found;
}

bool tw__may_be_steeper(const tw_world* world, tw__cell_rect cells, float steepest) {
    const double* density = world->space->terrain.samples_per_meter;
    const double rise = (double)world->space->terrain.most_rise;
    if (rise * rise * (density[0] * density[0] + density[1] * density[1]) <=
        0.99 * (double)steepest * (double)steepest) {
        return false;
    }
    const tw__terrain* terrain = &world->space->terrain;
    const tw__cell_rect squares = squares_under(world, cells);
    const tw__cell_rect tiles = tw__tiles_holding(squares);
    bool may_be = tw__cell_count(squares) > MOST_SQUARES_SEARCHED;
    for (int32_t z = tiles.z0; z < tiles.z1 && !may_be; z++) {
        for (int32_t x = tiles.x0; x < tiles.x1 && !may_be; x++) {
            may_be = patch_may_be_steeper(terrain, patch_of(terrain, squares, x, z), steepest);
        }
    }
    return may_be;
}

/* Of the squares that touch a sample under a height. */
static tw__cell_rect bounds_in_patch(patch part, float height) {
    const int32_t width = part.squares.x1 - part.squares.x0;
    tw__cell_rect bounds = TW__NO_CELLS;
    for (int32_t z = part.squares.z0; z <= part.squares.z1 && part.tile->lowest < height; z++) {
        const float* row = part.corner + (z - part.squares.z0) * TW__HEIGHT_SIDE;
        int32_t first = 0;
        int32_t last = width;
        while (first <= width && row[first] >= height) {
            first++;
        }
        while (last > first && row[last] >= height) {
            last--;
        }
        if (first <= width) {
            const tw__cell_rect low = {part.squares.x0 + first - 1, z - 1, part.squares.x0 + last + 1, z + 1};
            bounds = tw__cells_around(bounds, low);
        }
    }
    return bounds;
}

tw__cell_rect tw__bounds_below(const tw_world* world, tw__cell_rect cells, float height) {
    const tw__terrain* terrain = &world->space->terrain;
    height += 1e-5F * (1 + fabsf(terrain->info.lowest) + fabsf(terrain->info.highest) + fabsf(height)); /* rounding */
    if (height <= terrain->info.lowest || tw__terrain_is_flat(world)) {
        return height <= terrain->info.lowest ? TW__NO_CELLS : cells;
    }
    const tw__cell_rect squares = squares_under(world, cells);
    if ((double)tw__cell_count(squares) > tw__min(4 * (double)tw__cell_count(cells) + 16, MOST_SQUARES_SCANNED)) {
        double least[2];
        double most[2];
        tw__bounds_of_cells(world, cells, least, most);
        return tw__terrain_range_in(world, least, most).lowest < height ? cells : TW__NO_CELLS;
    }
    const tw__cell_rect tiles = tw__tiles_holding(squares);
    tw__cell_rect low = TW__NO_CELLS;
    for (int32_t z = tiles.z0; z < tiles.z1; z++) {
        for (int32_t x = tiles.x0; x < tiles.x1; x++) {
            low = tw__cells_around(low, bounds_in_patch(patch_of(terrain, squares, x, z), height));
        }
    }
    return tw__has_cells(low) ? tw__common_cells(cells, tw__cells_of_samples(world, low)) : low;
}

uint32_t tw__surfaces_between(const tw_world* world, double low, double high, tw__height_range terrain) {
    const double least = low - (double)terrain.highest;
    const double most = high - (double)terrain.lowest;
    uint32_t layers = least <= 0;
    for (uint32_t left = world->space->solid_layers; left != 0; left &= left - 1) {
        const double elevation = (double)world->space->elevations[tw__lowest_bit(left)];
        layers |= (uint32_t)(least <= elevation && most >= elevation) << tw__lowest_bit(left);
    }
    return layers;
}

tw_result tw__check_samples(const tw_world* world, uint32_t first_column, uint32_t first_row, uint32_t columns,
                            uint32_t rows) {
    const tw_terrain_info* info = &world->space->terrain.info;
    if ((uint64_t)first_column + columns > info->columns || (uint64_t)first_row + rows > info->rows) {
        return tw__fail(world, TW_ERROR_ARGUMENT,
                        "the block of %u x %u samples at column %u, row %u must lie inside the terrain's %u x %u",
                        columns, rows, first_column, first_row, info->columns, info->rows);
    }
    return TW_OK;
}

tw_result tw_terrain_get_info(const tw_world* world, tw_terrain_info* info, uint32_t size) {
    TW__TRY(tw__require(world, info, "info"));
    return tw__give_struct(world, &world->space->terrain.info, sizeof *info, info, size);
}

static float sample_at(const tw__terrain* terrain, int32_t column, int32_t row) {
    const int32_t square_x = tw__maxi(column - 1, 0);
    const int32_t square_z = tw__maxi(row - 1, 0);
    return corner_of(terrain, square_x, square_z)[(row - square_z) * TW__HEIGHT_SIDE + column - square_x];
}

tw_result tw_terrain_read(const tw_world* world, uint32_t first_column, uint32_t first_row, uint32_t columns,
                          uint32_t rows, float* heights, uint32_t row_stride) {
    TW__TRY(tw__require(world, heights, "heights"));
    TW__TRY(tw__check_samples(world, first_column, first_row, columns, rows));
    TW__TRY(tw__check_stride(world, &row_stride, columns * (uint32_t)sizeof(float)));
    for (uint32_t z = 0; z < rows; z++) {
        for (uint32_t x = 0; x < columns; x++) {
            const float height =
                sample_at(&world->space->terrain, (int32_t)(first_column + x), (int32_t)(first_row + z));
            memcpy((uint8_t*)heights + (size_t)z * row_stride + x * sizeof height, &height, sizeof height);
        }
    }
    return TW_OK;
}

tw_result tw_terrain_get_height(const tw_world* world, double x, double z, float* out_height) {
    const double point[2] = {x, z};
    const float no_offset[2] = {0, 0};
    return tw_terrain_sample(world, point, no_offset, 0, 1, out_height);
}

tw_result tw_terrain_sample(const tw_world* world, const double* origin, const float* points, uint32_t stride,
                            uint32_t count, float* heights) {
    TW__TRY(tw__check_points(world, origin, points, 2, &stride, count));
    TW__TRY(count > 0 ? tw__require(world, heights, "heights") : TW_OK);
    for (uint32_t i = 0; i < count; i++) {
        double point[2];
        tw__point_at(origin, points, 2, stride, i, point);
        heights[i] = tw__height_at(world, point[0], point[1]);
    }
    return TW_OK;
}
