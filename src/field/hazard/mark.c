/* Flames write their marks. */
#include "field/hazard/state.h"

/* Remembers the last tile that was marked, as flames mostly stay within one. */
typedef struct marker {
    tw_world* world;
    uint32_t layer;
    tw__tile_address address;
    tw__flame_marks* marks;
    const tw__hazard_barrier* barrier;
} marker;

/* Hazard reaches into the tiles around one with flames. Those that knew of no flames look at once. */
static void wake_neighbors(tw_world* world, tw__tile_address address, bool is_new) {
    tw__grid* grid = &world->hazard->grid;
    for (int32_t i = 0; i < 9; i++) {
        const tw__coords next = {address.x + i % 3 - 1, address.z + i / 3 - 1};
        tw__grid_tile* tile = tw__grid_find(grid, address.layer, next);
        tile = tile ? tile : tw__grid_write(world, grid, address.layer, next);
        if (tile) {
            tile->is_urgent |= is_new && !((const tw__hazard_tile*)tile->data)->is_near;
        } else {
            tw__defer_work(world);
        }
    }
}

static bool open_other_tile(marker* job, tw__coords place) {
    tw__grid* grid = &job->world->hazard->grid;
    tw__grid_tile* tile = tw__grid_write(job->world, grid, job->layer, place);
    job->marks = NULL;
    if (!tile || !tw__grid_renew(job->world, grid, tile)) {
        tw__defer_work(job->world);
        return false;
    }
    tw__hazard_tile* data = tile->data;
    job->address = tile->address;
    job->marks = &data->marks[0];
    job->barrier = tile->barrier;
    if (!job->marks->has_any) {
        wake_neighbors(job->world, job->address, !tw__has_marks(data));
        job->marks->has_any = 1;
    }
    return true;
}

static bool open_tile(marker* job, tw__coords place) {
    return (job->marks && job->address.x == place.x && job->address.z == place.z && job->address.layer == job->layer) ||
           open_other_tile(job, place);
}

static void mark_spot(marker* job, tw__coords spot) {
    const tw__coords column = tw__column_of_spot(spot);
    if (open_tile(job, tw__tile_of_spot(spot))) {
        job->marks->spots[tw__column_in_tile(column)] |= (uint16_t)tw__spot_bit(spot);
        job->marks->columns[column.z & (TW__GRID_SIDE - 1)] |= (uint16_t)(1U << (column.x & (TW__GRID_SIDE - 1)));
    }
}

static bool is_open(const void* user, tw__coords spot) {
    const marker* job = user;
    const int32_t column =
        tw__column_in_apron_of((tw__coords){job->address.x, job->address.z}, tw__column_of_spot(spot));
    return !job->barrier || (job->barrier->open[column] & tw__spot_bit(spot));
}

/* Only the open tile counts. */
static bool is_marked(const void* user, tw__coords spot) {
    const marker* job = user;
    return tw__same_coords(tw__tile_of_spot(spot), (tw__coords){job->address.x, job->address.z}) &&
           (job->marks->spots[tw__column_in_tile(tw__column_of_spot(spot))] & tw__spot_bit(spot));
}

static float ray_height(const marker* job) {
    return tw__elevation(job->world, job->layer) + TW__HAZARD_RAY_HEIGHT;
}

static uint32_t find_exits(const marker* job, double x, double z, bool skips_marked, tw__coords out_exits[TW__SIDES]) {
    const tw__exit_search search = {x,
                                    z,
                                    ray_height(job),
                                    job->world->hazard->def.mask,
                                    TW__EXIT_REACH,
                                    is_open,
                                    job,
                                    skips_marked ? is_marked : NULL};
    return tw__find_exits(job->world, &search, out_exits);
}

/* Marks the spot of some flames, and the open spots that they belong to, or only the nearest. Returns that one. */
static tw__coords mark_point(marker* job, double x, double z, bool takes_all_sides) {
    const tw__coords spot = tw__spot_at(job->world, x, z);
    if (!open_tile(job, tw__tile_of_spot(spot))) {
        return spot;
    }
    tw__coords exits[TW__SIDES];
    const bool is_inside = takes_all_sides && !is_open(job, spot);
    if (is_inside && is_marked(job, spot)) {
        return spot;
    }
    const uint32_t count = job->barrier ? find_exits(job, x, z, is_inside, exits) : 0;
    if (count == 0 || is_inside) {
        mark_spot(job, spot);
    }
    for (uint32_t i = 0; i < count && (i == 0 || takes_all_sides); i++) {
        mark_spot(job, exits[i]);
    }
    return count > 0 ? exits[0] : spot;
}

/* A cell is marked at its center, and one that is wider than a column at enough points to leave no column out. */
static void mark_cell(marker* job, uint32_t layer, int32_t x, int32_t z) {
    const tw_world_def* def = &job->world->def;
    const int32_t parts = def->cell_size <= TW__COLUMN_SIZE ? 1 : (int32_t)(def->cell_size / TW__COLUMN_SIZE) + 1;
    for (int32_t row = 0; row < parts; row++) {
        for (int32_t part = 0; part < parts; part++) {
            const double point[2] = {def->origin[0] + (x + (part + 0.5) / parts) * def->cell_size,
                                     def->origin[1] + (z + (row + 0.5) / parts) * def->cell_size};
            job->layer = tw__hazard_layer(job->world, layer, point[0], point[1]);
            mark_point(job, point[0], point[1], true);
        }
    }
}

/* Where cells are spots and there are no walls, a tile of cells is a quarter of a tile of hazard and four cells go in
 * at a time. */
static void mark_quarter(tw__flame_marks* marks, int32_t tile_x, int32_t tile_z, const uint32_t rows[TW__TILE]) {
    const uint32_t first_x = (uint32_t)(tile_x & 1) * (TW__GRID_SIDE / 2);
    for (uint32_t row = 0; row < TW__TILE; row += 4) {
        const uint32_t z = (uint32_t)(tile_z & 1) * (TW__GRID_SIDE / 2) + row / 4;
        const uint32_t* cells = &rows[row];
        for (uint32_t left = cells[0] | cells[1] | cells[2] | cells[3]; left != 0;) {
            const uint32_t shift = tw__lowest_bit(left) & ~3U;
            const uint32_t x = first_x + shift / 4;
            marks->spots[z * TW__GRID_SIDE + x] |=
                (uint16_t)((cells[0] >> shift & 15) | (cells[1] >> shift & 15) << 4 | (cells[2] >> shift & 15) << 8 |
                           (cells[3] >> shift & 15) << 12);
            marks->columns[z] |= (uint16_t)(1U << x);
            left &= ~(15U << shift);
        }
    }
}

void tw__hazard_mark_cells(tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z,
                           const uint32_t rows[TW__TILE]) {
    uint32_t any = 0;
    for (int32_t z = 0; z < TW__TILE; z++) {
        any |= rows[z];
    }
    if (any == 0 || !world->hazard->def.enabled) {
        return;
    }
    marker job = {.world = world};
    const bool is_all_on_ground = (tw__solid_layers(world) & ((2U << layer) - 2)) == 0;
    if (is_all_on_ground && world->def.cell_size == TW__SPOT_SIZE &&
        open_tile(&job, (tw__coords){tile_x >> 1, tile_z >> 1}) && !job.barrier) {
        mark_quarter(job.marks, tile_x, tile_z, rows);
        return;
    }
    for (int32_t z = 0; z < TW__TILE; z++) {
        for (uint32_t bits = rows[z]; bits != 0; bits &= bits - 1) {
            mark_cell(&job, layer, tile_x * TW__TILE + (int32_t)tw__lowest_bit(bits), tile_z * TW__TILE + z);
        }
    }
}

/* Marks the open spots of a disc that can be seen from its center. */
static void mark_around(marker* job, double x, double z, double radius) {
    const tw_world* world = job->world;
    const tw__coords first = tw__spot_at(world, x - radius, z - radius);
    const tw__coords last = tw__spot_at(world, x + radius, z + radius);
    bool casts_rays = job->barrier || radius > TW__GRID_TILE_SIZE / 2;
    for (tw__coords spot = first; spot.z <= last.z; spot.z++) {
        for (spot.x = first.x; spot.x <= last.x; spot.x++) {
            const double offset[2] = {tw__spot_center(world, 0, spot.x) - x, tw__spot_center(world, 1, spot.z) - z};
            if (offset[0] * offset[0] + offset[1] * offset[1] > radius * radius ||
                !open_tile(job, tw__tile_of_spot(spot))) {
                continue;
            }
            casts_rays |= job->barrier != NULL;
            if (!casts_rays || (is_open(job, spot) &&
                                !tw__spot_is_hidden(world, x, z, spot, ray_height(job), world->hazard->def.mask))) {
                mark_spot(job, spot);
            }
        }
    }
}

void tw__hazard_mark_disc(tw_world* world, uint32_t layer, double x, double z, float radius) {
    if (!world->hazard->def.enabled) {
        return;
    }
    marker job = {.world = world, .layer = tw__hazard_layer(world, layer, x, z)};
    const tw__coords center = mark_point(&job, x, z, radius == 0);
    if (radius > 0) {
        const bool has_moved = !tw__same_coords(center, tw__spot_at(world, x, z));
        mark_around(&job, has_moved ? tw__spot_center(world, 0, center.x) : x,
                    has_moved ? tw__spot_center(world, 1, center.z) : z, (double)radius);
    }
}
