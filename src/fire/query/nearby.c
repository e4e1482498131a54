/* What is hot around a point, as far as no barrier hides it. */
#include "fire/query/query.h"

#include "space/ground/paint.h"

typedef enum shading { UNKNOWN, CLEAR, SHADED } shading;

typedef struct search {
    const tw_world* world;
    uint32_t layer;
    double point[2];
    double radius;
    double center[2]; /* in cells, such that a cell's center is at whole numbers */
    double reach;     /* cells, squared */
    int32_t home[2];  /* the cell that holds the point */
    shading shade;    /* worked out at the first hot cell */
    tw__splash sight;
    tw__hottest best;
    float peak;
} search;

/* Its source stays where it is, so that a sensor in a wall or a door feels both sides. */
tw__splash tw__heat_sight(const tw_world* world, uint32_t layer, const double point[2], double radius) {
    const double height = (double)tw__surface_at(world, layer, point[0], point[1]) + TW__SPLASH_HEIGHT;
    return (tw__splash){
        .shape = {.kind = TW_SHAPE_CIRCLE, .point = {point[0], point[1]}, .radii = {radius, radius}, .layer = layer},
        .source = {point[0], height, point[1]},
        .mask = world->fire->settings.mask,
        .kind = TW__SPLASH_FLIES,
    };
}

static search search_around(const tw_world* world, uint32_t layer, const double point[2], double radius,
                            tw__fire_tile_fn* visit) {
    search job = {world, layer, {point[0], point[1]}, .radius = tw__min(radius, 4 * TW__REACH)};
    const double cells = job.radius * world->cells_per_meter;
    for (int axis = 0; axis < 2; axis++) {
        job.center[axis] = (point[axis] - world->def.origin[axis]) * world->cells_per_meter - 0.5;
        job.home[axis] = tw__cell_of(world, axis, point[axis]);
    }
    job.reach = cells * cells;
    const int32_t span = (int32_t)cells + 1;
    const tw__cell_rect rect = {job.home[0] - span, job.home[1] - span, job.home[0] + span + 1, job.home[1] + span + 1};
    tw__fire_tiles_search(world, 1U << layer, tw__common_cells(rect, tw__all_cells(world)), visit, &job);
    return job;
}

static bool is_home(const search* job, int32_t x, int32_t z) {
    return x == job->home[0] && z == job->home[1];
}

static double squared_distance(const search* job, int32_t x, int32_t z) {
    return is_home(job, x, z)
               ? 0
               : (x - job->center[0]) * (x - job->center[0]) + (z - job->center[1]) * (z - job->center[1]);
}

static bool sees(search* job, int32_t x, int32_t z) {
    if (job->shade == UNKNOWN) {
        job->sight = tw__heat_sight(job->world, job->layer, job->point, job->radius);
        job->shade = tw__splash_is_in_the_open(job->world, &job->sight, job->radius) ? CLEAR : SHADED;
    }
    return job->shade == CLEAR || is_home(job, x, z) || tw__splash_sees_cell(job->world, &job->sight, x, z, 0);
}

tw__hottest tw__heat_of_cell(const tw_world* world, const tw__fire_tile* tile, uint32_t cell) {
    const tw__tile_view view = {tile->layer, tile->x, tile->z, tile, NULL};
    const int32_t x = tw__view_x(&view, cell);
    const int32_t z = tw__view_z(&view, cell);
    const tw__cell_properties* properties = &tile->data->properties[cell];
    const uint8_t code = properties->flags ? properties->code : tw__material_code(world, tile->layer, x, z);
    const tw__cell_reading reading = tw__read_cell(world, &view, cell, tw__material_of(world, code));
    return (tw__hottest){reading.heat, reading.state == TW_CELL_BURNING, tw__fire_id(world, reading.fire), x, z};
}

static bool find_hottest(void* user, tw__fire_tile* tile) {
    search* job = user;
    const int32_t span = (int32_t)sqrt(job->reach) + 1;
    uint32_t hot[TW__TILE];
    uint32_t near[TW__TILE] = {0};
    tw__hot_mask(tile, hot);
    tw__rect_mask(
        (tw__cell_rect){job->home[0] - span, job->home[1] - span, job->home[0] + span + 1, job->home[1] + span + 1},
        tile->x, tile->z, near);
    for (uint32_t row = 0; row < TW__TILE; row++) {
        hot[row] &= near[row];
    }
    TW__MASK_EACH (hot, cell) {
        if (squared_distance(job, tw__ref_x((tw__cell_ref){tile, cell}), tw__ref_z((tw__cell_ref){tile, cell})) >
            job->reach) {
            continue;
        }
        const tw__hottest found = tw__heat_of_cell(job->world, tile, cell);
        const bool is_best = found.is_burning == job->best.is_burning ? found.heat > job->best.heat : found.is_burning;
        if ((is_best || found.heat > job->peak) && sees(job, found.x, found.z)) {
            job->best = is_best ? found : job->best;
            job->peak = tw__maxf(job->peak, found.heat);
        }
    }
    return false;
}

tw__hottest tw__find_hottest(const tw_world* world, uint32_t layer, const double point[2], double radius,
                             float* out_peak) {
    *out_peak = 0;
    if (!tw__fire_is_active(world)) {
        return (tw__hottest){0};
    }
    const search job = search_around(world, layer, point, radius, find_hottest);
    *out_peak = job.peak;
    return job.best;
}

tw__hottest tw__fire_hottest(const tw_world* world, uint32_t layer, const double point[2], double radius) {
    float peak = 0;
    return tw__find_hottest(world, layer, point, radius, &peak);
}

/* Goes through the burning cells of a row on one side of the point, from the nearest on. */
static void find_nearest_in_row(search* job, int32_t left, int32_t z, uint32_t burning, bool goes_up) {
    while (burning != 0) {
        const uint32_t bit = goes_up ? tw__lowest_bit(burning) : tw__highest_bit(burning);
        const int32_t x = left + (int32_t)bit;
        if (squared_distance(job, x, z) > job->reach) {
            return;
        }
        if (sees(job, x, z)) {
            job->reach = squared_distance(job, x, z);
            job->best = (tw__hottest){.is_burning = true, .x = x, .z = z};
            return;
        }
        burning &= ~(1U << bit);
    }
}

static bool find_nearest(void* user, tw__fire_tile* tile) {
    search* job = user;
    const int32_t left = tile->x * TW__TILE;
    const int32_t home = tw__clampi(job->home[0] - left, 0, TW__TILE - 1);
    for (int32_t row = 0; row < TW__TILE; row++) {
        const uint32_t burning = tile->data->burning[row];
        find_nearest_in_row(job, left, tile->z * TW__TILE + row, burning >> home << home, true);
        find_nearest_in_row(job, left, tile->z * TW__TILE + row, burning & ((1U << home) - 1), false);
    }
    return false;
}

bool tw__fire_nearest(const tw_world* world, uint32_t layer, const double point[2], double radius,
                      int32_t out_cell[2]) {
    const tw__hottest best =
        world->fire->burning > 0 ? search_around(world, layer, point, radius, find_nearest).best : (tw__hottest){0};
    out_cell[0] = best.x;
    out_cell[1] = best.z;
    return best.is_burning;
}

bool tw__fire_is_active(const tw_world* world) {
    return tw__fire_tile_count(world->fire) > 0;
}

void tw__fire_visit_hot_tiles(const tw_world* world, tw__hot_tile_fn* visit, void* user) {
    for (uint32_t i = 0; i < tw__fire_tile_count(world->fire); i++) {
        const tw__fire_tile* tile = tw__fire_tile_at(world->fire, i);
        if (tw__fire_tile_is_hot(tile)) {
            visit(user, tile->layer, tile->x, tile->z);
        }
    }
}
