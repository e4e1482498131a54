/* What is hot around a point. */
#include "fire/query/query.h"

#include "space/ground/paint.h"

typedef struct search {
    const tw_world* world;
    double center[2]; /* in cells, such that a cell's center is at whole numbers */
    double reach;     /* cells, squared */
    int32_t home[2];  /* the cell that holds the point */
    tw__hottest best;
    float peak;
} search;

static void search_around(search* job, uint32_t layer, const double point[2], double radius, tw__view_fn* visit) {
    const tw_world* world = job->world;
    const double cells = tw__min(radius, 4 * TW__REACH) * world->cells_per_meter;
    for (int axis = 0; axis < 2; axis++) {
        job->center[axis] = (point[axis] - world->def.origin[axis]) * world->cells_per_meter - 0.5;
        job->home[axis] = tw__cell_of(world, axis, point[axis]);
    }
    job->reach = cells * cells;
    const int32_t span = (int32_t)cells + 1;
    const tw__cell_rect rect = {tw__maxi(job->home[0] - span, 0), tw__maxi(job->home[1] - span, 0),
                                tw__mini(job->home[0] + span + 1, world->columns),
                                tw__mini(job->home[1] + span + 1, world->rows)};
    if (rect.x0 < rect.x1 && rect.z0 < rect.z1) {
        tw__visit_region(world, (tw__cell_region){rect, 1U << layer}, false, visit, job);
    }
}

static double squared_distance(const search* job, int32_t x, int32_t z) {
    if (x == job->home[0] && z == job->home[1]) {
        return 0;
    }
    return (x - job->center[0]) * (x - job->center[0]) + (z - job->center[1]) * (z - job->center[1]);
}

static void find_hottest(void* user, const tw__tile_view* view, const uint32_t rows[TW__TILE]) {
    search* job = user;
    const tw_world* world = job->world;
    uint32_t hot[TW__TILE];
    tw__hot_mask(view->tile, hot);
    for (uint32_t row = 0; row < TW__TILE; row++) {
        hot[row] &= rows[row];
    }
    TW__MASK_EACH (hot, cell) {
        const int32_t x = tw__view_x(view, cell);
        const int32_t z = tw__view_z(view, cell);
        if (squared_distance(job, x, z) > job->reach) {
            continue;
        }
        const tw_material_def* material = tw__material_of(world, tw__material_code(world, view->layer, x, z));
        const tw__cell_reading reading = tw__read_cell(world, view, cell, material);
        const bool is_burning = reading.state == TW_CELL_BURNING;
        if (is_burning == job->best.is_burning ? reading.heat > job->best.heat : is_burning) {
            job->best = (tw__hottest){reading.heat, is_burning, tw__fire_id(world, reading.fire), x, z};
        }
        job->peak = tw__maxf(job->peak, reading.heat);
    }
}

tw__hottest tw__find_hottest(const tw_world* world, uint32_t layer, const double point[2], double radius,
                             float* out_peak) {
    search job = {.world = world};
    if (tw__fire_is_active(world)) {
        search_around(&job, layer, point, radius, find_hottest);
    }
    *out_peak = job.peak;
    return job.best;
}

tw__hottest tw__fire_hottest(const tw_world* world, uint32_t layer, const double point[2], double radius) {
    float peak = 0;
    return tw__find_hottest(world, layer, point, radius, &peak);
}

static void find_nearest(void* user, const tw__tile_view* view, const uint32_t rows[TW__TILE]) {
    search* job = user;
    const int32_t left = view->x * TW__TILE;
    const int32_t home = tw__clampi(job->home[0] - left, 0, TW__TILE - 1);
    for (int32_t row = 0; row < TW__TILE; row++) {
        /* Only the nearest on each side of the point can be the one. */
        const uint32_t burning = rows[row] & view->tile->data->burning[row];
        const uint32_t sides[2] = {burning >> home << home, burning & ((1U << home) - 1)};
        for (uint32_t side = 0; side < 2; side++) {
            if (sides[side] == 0) {
                continue;
            }
            const int32_t x = left + (int32_t)(side == 0 ? tw__lowest_bit(sides[0]) : tw__highest_bit(sides[1]));
            const int32_t z = view->z * TW__TILE + row;
            if (squared_distance(job, x, z) <= job->reach) {
                job->reach = squared_distance(job, x, z);
                job->best = (tw__hottest){.is_burning = true, .x = x, .z = z};
            }
        }
    }
}

bool tw__fire_nearest(const tw_world* world, uint32_t layer, const double point[2], double radius,
                      int32_t out_cell[2]) {
    search job = {.world = world};
    if (world->fire->burning > 0) {
        search_around(&job, layer, point, radius, find_nearest);
    }
    out_cell[0] = job.best.x;
    out_cell[1] = job.best.z;
    return job.best.is_burning;
}

bool tw__fire_is_active(const tw_world* world) {
    return world->fire->tiles.count > 0;
}

void tw__fire_visit_hot_tiles(const tw_world* world, tw__hot_tile_fn* visit, void* user) {
    for (uint32_t i = 0; i < world->fire->tiles.count; i++) {
        const tw__fire_tile* tile = world->fire->tiles.items[i];
        if (tw__fire_tile_is_hot(tile)) {
            visit(user, tile->layer, tile->x, tile->z);
        }
    }
}
