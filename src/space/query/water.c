#include "space/query/water.h"

#include "space/ground/terrain.h"
#include "space/state.h"

float tw__water_level(const tw_world* world) {
    return world->space->ground.has_water ? world->space->ground.water_level : TW__NO_WATER;
}

static float painted_depth(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    const uint8_t code = tw__material_code(world, layer, x, z);
    return tw__code_is_in(&world->space->water_codes, code) ? tw__depth_of_paint(tw__material_of(world, code)) : 0;
}

static float flooded_depth(const tw_world* world, uint32_t layer, double x, double z) {
    const float level = tw__water_level(world) - world->space->elevations[layer];
    const bool may_flood = level > world->space->terrain.info.lowest && tw__has_ground(world);
    return may_flood ? level - tw__height_at(world, x, z) : 0;
}

float tw__water_depth(const tw_world* world, uint32_t layer, double x, double z) {
    return tw__maxf(flooded_depth(world, layer, x, z),
                    painted_depth(world, layer, tw__cell_of(world, 0, x), tw__cell_of(world, 1, z)));
}

float tw__cell_water_depth(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    return tw__maxf(flooded_depth(world, layer, tw__cell_center(world, 0, x), tw__cell_center(world, 1, z)),
                    painted_depth(world, layer, x, z));
}

float tw__water_surface(const tw_world* world, const double position[3]) {
    const uint32_t layer = tw__layer_under(world, position);
    const float depth =
        painted_depth(world, layer, tw__cell_of(world, 0, position[0]), tw__cell_of(world, 1, position[2]));
    const float painted = depth > 0 ? tw__surface_at(world, layer, position[0], position[2]) + depth : TW__NO_WATER;
    return tw__maxf(painted, tw__water_level(world));
}

bool tw__may_have_painted_water(const tw_world* world, uint32_t layer, tw__cell_rect cells) {
    return tw__tiles_may_have(world, layer, cells, &world->space->water_codes);
}

bool tw__may_have_water(const tw_world* world, uint32_t layer, tw__cell_rect cells) {
    const float level = tw__water_level(world) - world->space->elevations[layer];
    double least[2];
    double most[2];
    tw__bounds_of_cells(world, cells, least, most);
    return tw__may_have_painted_water(world, layer, cells) ||
           (level > world->space->terrain.info.lowest && level > tw__terrain_range_in(world, least, most).lowest);
}

typedef struct water_search {
    const tw_world* world;
    int32_t from[2]; /* a cell */
    uint32_t layer;
    int64_t least; /* cells to the nearest so far, squared */
    double* found;
} water_search;

static int64_t cells_to(const water_search* job, tw__cell_rect cells) {
    const int64_t x = job->from[0] - tw__clampi(job->from[0], cells.x0, cells.x1 - 1);
    const int64_t z = job->from[1] - tw__clampi(job->from[1], cells.z0, cells.z1 - 1);
    return x * x + z * z;
}

static void try_cell(water_search* job, int32_t x, int32_t z) {
    const int64_t squared = cells_to(job, (tw__cell_rect){x, z, x + 1, z + 1});
    const float depth = squared < job->least ? painted_depth(job->world, job->layer, x, z) : 0;
    if (depth > 0) {
        job->least = squared;
        job->found[0] = tw__cell_center(job->world, 0, x);
        job->found[2] = tw__cell_center(job->world, 1, z);
        job->found[1] = (double)(tw__surface_at(job->world, job->layer, job->found[0], job->found[2]) + depth / 2);
    }
}

static void try_tile(void* user, int32_t tile_x, int32_t tile_z, const void* tile) {
    (void)tile;
    water_search* job = user;
    const tw__cell_rect cells = tw__cells_of_tile(tile_x, tile_z);
    if (cells_to(job, cells) < job->least && tw__may_have_painted_water(job->world, job->layer, cells)) {
        for (int32_t i = 0; i < TW__TILE_CELLS; i++) {
            try_cell(job, cells.x0 + i % TW__TILE, cells.z0 + i / TW__TILE);
        }
    }
}

bool tw__find_painted_water(const tw_world* world, const double position[3], double out_position[3]) {
    if (!tw__has_ground(world)) {
        return false;
    }
    water_search job = {.world = world,
                        .from = {tw__clampi(tw__cell_of(world, 0, position[0]), 0, world->columns - 1),
                                 tw__clampi(tw__cell_of(world, 1, position[2]), 0, world->rows - 1)},
                        .least = INT64_MAX,
                        .found = out_position};
    /* The ground's own material may be water, which is in no painted tile. */
    try_tile(&job, job.from[0] >> TW__TILE_BITS, job.from[1] >> TW__TILE_BITS, NULL);
    for (uint32_t layers = world->space->layers; layers != 0 && job.least > 0; layers &= layers - 1) {
        job.layer = tw__lowest_bit(layers);
        tw__tiles_visit(&world->space->paint[job.layer], try_tile, &job);
    }
    return job.least < INT64_MAX;
}
