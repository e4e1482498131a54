/* Setting and saving the terrain. */
#include "space/ground/terrain.h"
#include "space/state.h"

/* Samples from a caller, and where they go. */
typedef struct sample_block {
    const tw__value* heights;
    tw__cell_rect samples;
} sample_block;

static void init_grid(const tw_world* world, tw__terrain* terrain, uint32_t columns, uint32_t rows) {
    terrain->info.columns = columns;
    terrain->info.rows = rows;
    tw__tiles_init(&terrain->tiles, (int32_t)(columns + TW__TILE - 2) / TW__TILE,
                   (int32_t)(rows + TW__TILE - 2) / TW__TILE);
    terrain->samples_per_meter[0] = columns > 0 ? (columns - 1) / world->def.size[0] : 0;
    terrain->samples_per_meter[1] = rows > 0 ? (rows - 1) / world->def.size[1] : 0;
}

static void find_range(tw__height_tile* tile) {
    tile->lowest = tile->heights[0];
    tile->highest = tile->heights[0];
    for (uint32_t i = 1; i < TW__COUNT(tile->heights); i++) {
        tile->lowest = tw__minf(tile->lowest, tile->heights[i]);
        tile->highest = tw__maxf(tile->highest, tile->heights[i]);
    }
}

static void note_rises(tw__terrain* terrain, const tw__height_tile* tile) {
    float most = terrain->most_rise;
    for (int32_t line = 0; line < TW__HEIGHT_SIDE; line++) {
        for (int32_t i = 0; i < TW__TILE; i++) {
            const float* in_row = &tile->heights[line * TW__HEIGHT_SIDE + i];
            const float* in_column = &tile->heights[i * TW__HEIGHT_SIDE + line];
            most = tw__maxf(most,
                            tw__maxf(fabsf(in_row[1] - in_row[0]), fabsf(in_column[TW__HEIGHT_SIDE] - in_column[0])));
        }
    }
    terrain->most_rise = most;
}

/* Samples past the grid's edge repeat the edge, so that they leave the tile's range alone. */
static void fill_tile(const tw__terrain* terrain, const sample_block* from, int32_t tile_x, int32_t tile_z,
                      tw__height_tile* tile) {
    for (int32_t z = 0; z < TW__HEIGHT_SIDE; z++) {
        const int32_t row = tw__mini(tile_z * TW__TILE + z, (int32_t)terrain->info.rows - 1);
        for (int32_t x = 0; row >= from->samples.z0 && row < from->samples.z1 && x < TW__HEIGHT_SIDE; x++) {
            const int32_t column = tw__mini(tile_x * TW__TILE + x, (int32_t)terrain->info.columns - 1);
            if (column >= from->samples.x0 && column < from->samples.x1) {
                const size_t offset = (size_t)(row - from->samples.z0) * from->heights->stride +
                                      (size_t)(column - from->samples.x0) * sizeof(float);
                memcpy(&tile->heights[z * TW__HEIGHT_SIDE + x], (const uint8_t*)from->heights->data + offset,
                       sizeof(float));
            }
        }
    }
    find_range(tile);
}

static bool write_samples(tw__memory* memory, tw__terrain* terrain, const sample_block* from) {
    const int32_t last_x = tw__mini((from->samples.x1 - 1) / TW__TILE, terrain->tiles.columns - 1);
    const int32_t last_z = tw__mini((from->samples.z1 - 1) / TW__TILE, terrain->tiles.rows - 1);
    for (int32_t z = tw__maxi(from->samples.z0 - 1, 0) / TW__TILE; z <= last_z; z++) {
        for (int32_t x = tw__maxi(from->samples.x0 - 1, 0) / TW__TILE; x <= last_x; x++) {
            tw__height_tile* tile = tw__tiles_write(memory, &terrain->tiles, x, z, sizeof *tile);
            if (!tile) {
                return false;
            }
            fill_tile(terrain, from, x, z, tile);
            note_rises(terrain, tile);
            terrain->info.lowest = tw__minf(terrain->info.lowest, tile->lowest);
            terrain->info.highest = tw__maxf(terrain->info.highest, tile->highest);
        }
    }
    return true;
}

/* The cell of a sample, a margin further along. */
static int32_t cell_of_sample(const tw_world* world, int axis, int32_t sample, int32_t margin) {
    const double meters = sample / world->space->terrain.samples_per_meter[axis];
    return tw__clampi(tw__floor(meters * world->cells_per_meter) + margin, 0, axis == 0 ? world->columns : world->rows);
}

tw__cell_rect tw__cells_of_samples(const tw_world* world, tw__cell_rect squares) {
    return (tw__cell_rect){cell_of_sample(world, 0, squares.x0, -1), cell_of_sample(world, 1, squares.z0, -1),
                           cell_of_sample(world, 0, squares.x1, 2), cell_of_sample(world, 1, squares.z1, 2)};
}

/* Takes over `edited`. */
static tw_result apply_samples(tw_world* world, tw__terrain* edited, const sample_block* from) {
    tw__memory* memory = tw__memory_of(world);
    if (!write_samples(memory, edited, from)) {
        tw__tiles_free(memory, &edited->tiles);
        return tw__out_of_memory(world);
    }
    tw__tiles_free(memory, &world->space->terrain.tiles);
    world->space->terrain = *edited;
    const tw__cell_rect squares = {from->samples.x0 - 1, from->samples.z0 - 1, from->samples.x1, from->samples.z1};
    const tw__ground_change change = {
        .kind = TW__GROUND_RAISED,
        .cells = tw__cells_of_samples(world, squares),
        .changes = TW_REVISION_TERRAIN | (world->space->ground.has_water ? TW_REVISION_WATER : 0),
    };
    tw__space_announce(world, &change);
    return TW_OK;
}

/* Both calls begin with the columns, the rows and the heights. */
static tw_result check_heights(const tw_world* world, const tw__value* arguments) {
    TW__TRY(tw__require_ground(world));
    if (arguments[2].count != arguments[1].integer || arguments[2].size != arguments[0].integer * sizeof(float)) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "the terrain's heights do not fill its columns and rows");
    }
    return TW_OK;
}

static tw_result set(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    const sample_block from = {&arguments[2], {0, 0, (int32_t)arguments[0].integer, (int32_t)arguments[1].integer}};
    tw__terrain edited = {.info = {.lowest = (float)TW__REACH, .highest = (float)-TW__REACH}};
    init_grid(world, &edited, (uint32_t)from.samples.x1, (uint32_t)from.samples.z1);
    return apply_samples(world, &edited, &from);
}

static tw_result update(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    tw__terrain edited = world->space->terrain;
    const int32_t x = (int32_t)arguments[3].integer;
    const int32_t z = (int32_t)arguments[4].integer;
    const sample_block from = {&arguments[2],
                               {x, z, x + (int32_t)arguments[0].integer, z + (int32_t)arguments[1].integer}};
    TW__TRY(tw__check_samples(world, (uint32_t)x, (uint32_t)z, (uint32_t)arguments[0].integer,
                              (uint32_t)arguments[1].integer));
    edited.tiles = tw__tiles_share(&edited.tiles);
    return apply_samples(world, &edited, &from);
}

const tw__call_type tw__terrain_set_call = {
    .name = "tw_terrain_set",
    .run = set,
    .check = check_heights,
    .parameters = {TW__INTEGER("columns", 2, TW_MAX_TERRAIN_SAMPLES), TW__INTEGER("rows", 2, TW_MAX_TERRAIN_SAMPLES),
                   TW__FLOATS("heights", 0, TW__REACH)},
};

const tw__call_type tw__terrain_update_call = {
    .name = "tw_terrain_update",
    .run = update,
    .check = check_heights,
    .parameters = {TW__INTEGER("columns", 1, TW_MAX_TERRAIN_SAMPLES), TW__INTEGER("rows", 1, TW_MAX_TERRAIN_SAMPLES),
                   TW__FLOATS("heights", 0, TW__REACH), TW__INTEGER("first_column", 0, TW_MAX_TERRAIN_SAMPLES),
                   TW__INTEGER("first_row", 0, TW_MAX_TERRAIN_SAMPLES)},
};

static tw__value rows_of(uint32_t columns, uint32_t rows, const float* heights, uint32_t row_stride) {
    return (tw__value){.data = heights, .count = rows, .size = columns * (uint32_t)sizeof(float), .stride = row_stride};
}

tw_result tw_terrain_set(tw_world* world, uint32_t columns, uint32_t rows, const float* heights, uint32_t row_stride) {
    const tw__value arguments[] = {
        {.integer = columns}, {.integer = rows}, rows_of(columns, rows, heights, row_stride)};
    return tw__call(world, &tw__terrain_set_call, arguments, NULL);
}

tw_result tw_terrain_update(tw_world* world, uint32_t first_column, uint32_t first_row, uint32_t columns, uint32_t rows,
                            const float* heights, uint32_t row_stride) {
    const tw__value arguments[] = {
        {.integer = columns},      {.integer = rows},      rows_of(columns, rows, heights, row_stride),
        {.integer = first_column}, {.integer = first_row},
    };
    return tw__call(world, &tw__terrain_update_call, arguments, NULL);
}

static void transfer_tile(tw__archive* archive, void* item) {
    tw__height_tile* tile = item;
    if (!tw__archive_require(archive, tw__shared_size(tile) == sizeof *tile, "a tile of heights has the wrong size")) {
        return;
    }
    tw__archive_floats(archive, tile->heights, TW__COUNT(tile->heights), (float)TW__REACH);
    if (tw__archive_loads(archive)) {
        const tw_terrain_info* info = &archive->world->space->terrain.info;
        find_range(tile);
        note_rises(&archive->world->space->terrain, tile);
        tw__archive_require(archive, tile->lowest >= info->lowest && tile->highest <= info->highest,
                            "a height lies outside the terrain's range");
    }
}

static bool has_every_tile(const tw__tiles* tiles) {
    for (int32_t i = 0; i < tiles->columns * tiles->rows; i++) {
        if (!tw__tiles_read(tiles, i % tiles->columns, i / tiles->columns)) {
            return false;
        }
    }
    return true;
}

void tw__archive_terrain(tw__archive* archive) {
    tw__terrain* terrain = &archive->world->space->terrain;
    const uint32_t columns = tw__archive_count(archive, terrain->info.columns, TW_MAX_TERRAIN_SAMPLES, 0);
    const uint32_t rows = tw__archive_count(archive, terrain->info.rows, TW_MAX_TERRAIN_SAMPLES, 0);
    /* It stays high after a cliff is leveled, and broad tests depend on it, so a load must not work it out afresh. */
    if (archive->version > 1) {
        tw__archive_floats(archive, &terrain->most_rise, 1, 2 * (float)TW__REACH);
    }
    tw__archive_floats(archive, &terrain->info.lowest, 1, (float)TW__REACH);
    tw__archive_floats(archive, &terrain->info.highest, 1, (float)TW__REACH);
    const bool is_sound = columns == 0 ? rows == 0 && tw__terrain_is_flat(archive->world)
                                       : columns > 1 && rows > 1 && tw__has_ground(archive->world);
    if (tw__archive_loads(archive) && tw__archive_require(archive, is_sound, "the terrain's size is impossible")) {
        init_grid(archive->world, terrain, columns, rows);
    }
    tw__archive_tiles(archive, &terrain->tiles, sizeof(tw__height_tile), transfer_tile);
    if (tw__archive_checks(archive)) {
        tw__archive_require(archive, has_every_tile(&terrain->tiles), "a tile of heights is missing");
    }
}
