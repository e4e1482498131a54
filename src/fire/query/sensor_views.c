/* What each sensor near a fire can see, kept from step to step. These caches only save time, so they are not saved. */
#include "fire/query/query.h"

enum { FEW_CELLS = 64 };

typedef struct tw__sensor_view {
    tw__splash sight;
    uint64_t revision; /* of space, when `sight` was traced */
    bool is_traced;
    bool has_witness;
    int32_t witness[2]; /* a cell in sight that was hot enough last time, and likely still is */
} tw__sensor_view;

typedef struct probe {
    const tw_world* world;
    tw__sensor_view* view;
    float heat;
    bool has_failed;
} probe;

void tw__forget_sensor_view(tw_world* world, uint32_t index) {
    if (index < world->fire->views.count) {
        tw__splash_free(world, &world->fire->views.items[index].sight);
        world->fire->views.items[index] = (tw__sensor_view){0};
    }
}

void tw__free_sensor_views(tw_world* world) {
    for (uint32_t i = 0; i < world->fire->views.count; i++) {
        tw__forget_sensor_view(world, i);
    }
    TW__ARRAY_FREE(tw__memory_of(world), &world->fire->views);
}

/* Null means out of memory. */
static tw__sensor_view* view_of(tw_world* world, uint32_t index, const tw_heat_sensor_def* def, tw__cell_rect cells) {
    tw__fire* fire = world->fire;
    if (!TW__RESERVE(tw__memory_of(world), &fire->views, index + 1)) {
        return NULL;
    }
    while (fire->views.count <= index) {
        fire->views.items[fire->views.count++] = (tw__sensor_view){0};
    }
    tw__sensor_view* view = &fire->views.items[index];
    const uint32_t changes = TW_REVISION_WALLS | TW_REVISION_SOLIDS | TW_REVISION_TERRAIN;
    if (!view->is_traced || view->sight.mask != fire->settings.mask ||
        (view->revision != tw__revision(world) && tw__has_changed(world, changes, cells, view->revision))) {
        tw__forget_sensor_view(world, index);
        view->sight = tw__heat_sight(world, def->layer, def->point, (double)def->radius);
    }
    view->revision = tw__revision(world);
    return view;
}

static bool is_hot_enough(const probe* job, int32_t x, int32_t z) {
    const tw__fire_tile* tile =
        tw__fire_tile_find(job->world, job->view->sight.shape.layer, x >> TW__TILE_BITS, z >> TW__TILE_BITS);
    return tile && tw__heat_of_cell(job->world, tile, tw__cell_in_tile(x, z)).heat >= job->heat;
}

static float peak_heat_of(const tw_world* world, const tw__fire_tile* tile, const uint32_t hot[TW__TILE]) {
    float peak = 0;
    TW__MASK_EACH (hot, cell) {
        peak = tw__maxf(peak, tw__heat_of_cell(world, tile, cell).heat);
    }
    return peak;
}

/* Ends the search if it finds a witness, or if memory runs out. */
static bool probe_tile(void* user, tw__fire_tile* tile) {
    probe* job = user;
    tw__sensor_view* view = job->view;
    if (tile->peak_heat >= 0 && tile->peak_heat < job->heat) {
        return false;
    }
    view->is_traced = view->is_traced || tw__splash_trace(job->world, &view->sight);
    job->has_failed = !view->is_traced;
    uint32_t rows[TW__TILE];
    uint32_t hot[TW__TILE];
    if (job->has_failed || !tw__splash_mask(job->world, &view->sight, tile->x, tile->z, rows)) {
        return job->has_failed;
    }
    tw__hot_mask(tile, hot);
    for (uint32_t row = 0; row < TW__TILE; row++) {
        rows[row] &= hot[row];
    }
    TW__MASK_EACH (rows, cell) {
        const tw__hottest found = tw__heat_of_cell(job->world, tile, cell);
        if (found.heat >= job->heat) {
            view->has_witness = true;
            view->witness[0] = found.x;
            view->witness[1] = found.z;
            return true;
        }
    }
    /* The peak spares the other sensors of this step a long search in vain. */
    if (tile->peak_heat < 0 && tw__mask_count(rows) > FEW_CELLS) {
        tile->peak_heat = peak_heat_of(job->world, tile, hot);
    }
    return false;
}

bool tw__sensor_feels(tw_world* world, uint32_t index, float heat) {
    const tw__heat_sensor* sensor = tw__pool_at(&world->fire->sensors, index);
    const double* point = sensor->def.point;
    const double radius = (double)sensor->def.radius;
    const tw__cell_rect cells = tw__cells_over(world, (double[]){point[0] - radius, point[1] - radius},
                                               (double[]){point[0] + radius, point[1] + radius});
    probe job = {world, view_of(world, index, &sensor->def, cells), heat, false};
    const bool feels =
        job.view && ((job.view->has_witness && is_hot_enough(&job, job.view->witness[0], job.view->witness[1])) ||
                     is_hot_enough(&job, tw__cell_of(world, 0, point[0]), tw__cell_of(world, 1, point[1])) ||
                     tw__fire_tiles_search(world, 1U << sensor->def.layer, cells, probe_tile, &job));
    if (!job.view || job.has_failed) {
        tw__defer_work(world);
        return sensor->is_hot;
    }
    return feels;
}
