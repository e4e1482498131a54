/* The world's solids. */
#include "space/objects/solid.h"
#include "space/state.h"

static const tw__solid* solid_at(const tw_world* world, uint32_t handle) {
    return tw__pool_at(&world->space->solids, handle - 1);
}

/* Announces the box that holds both. */
static void announce(tw_world* world, const tw__solid* one, const tw__solid* other) {
    tw__ground_change change = {.kind = TW__GROUND_SOLID,
                                .changes = TW_REVISION_SOLIDS,
                                .mask = one->mask | other->mask,
                                .solids = {one, other},
                                .owner = one->owner};
    double* lows[3] = {&change.least[0], &change.heights[0], &change.least[1]};
    double* highs[3] = {&change.most[0], &change.heights[1], &change.most[1]};
    for (int axis = 0; axis < 3; axis++) {
        const double extents[2] = {(double)one->extent[axis], (double)other->extent[axis]};
        *lows[axis] = tw__min(one->center[axis] - extents[0], other->center[axis] - extents[1]);
        *highs[axis] = tw__max(one->center[axis] + extents[0], other->center[axis] + extents[1]);
    }
    const tw__cell_rect cells = tw__cells_over(world, change.least, change.most);
    const tw__cell_rect around = {cells.x0 - 1, cells.z0 - 1, cells.x1 + 1, cells.z1 + 1};
    change.cells = tw__common_cells(around, tw__all_cells(world));
    if (change.mask != 0) {
        tw__space_announce(world, &change);
    }
}

static void store(tw_world* world, uint32_t handle, const tw__solid* solid) {
    *(tw__solid*)tw__pool_write(&world->space->solids, handle - 1) = *solid;
    tw__index_put(tw__memory_of(world), &world->space->solid_index, handle - 1, solid->center[0], solid->center[2],
                  solid->extent[0] + tw__solid_lead(solid, 0), solid->extent[2] + tw__solid_lead(solid, 2),
                  solid->mask);
}

bool tw__solids_reserve(tw_world* world, uint32_t extra) {
    tw__space* space = world->space;
    return tw__pool_reserve(tw__memory_of(world), &space->solids, extra) &&
           tw__index_reserve(tw__memory_of(world), &space->solid_index, space->solids.live_count + extra);
}

uint32_t tw__solid_add(tw_world* world, const tw__solid* solid) {
    if (!tw__solids_reserve(world, 1)) {
        return 0;
    }
    const uint32_t handle = tw__id_index(tw__pool_add(tw__memory_of(world), &world->space->solids)) + 1;
    store(world, handle, solid);
    announce(world, solid, solid);
    return handle;
}

void tw__solid_set(tw_world* world, uint32_t handle, const tw__solid* solid) {
    const tw__solid before = *solid_at(world, handle);
    if (memcmp((const uint8_t*)&before, (const uint8_t*)solid, sizeof before) == 0) {
        return;
    }
    store(world, handle, solid);
    const bool has_jumped = fabs(solid->center[0] - before.center[0]) > (double)(solid->extent[0] + before.extent[0]) ||
                            fabs(solid->center[2] - before.center[2]) > (double)(solid->extent[2] + before.extent[2]);
    if (has_jumped) {
        announce(world, &before, &before);
    }
    announce(world, solid, has_jumped ? solid : &before);
}

void tw__solid_remove(tw_world* world, uint32_t handle) {
    const tw__solid before = *solid_at(world, handle);
    tw__index_remove(&world->space->solid_index, handle - 1);
    tw__pool_remove(&world->space->solids, handle - 1);
    announce(world, &before, &before);
}

bool tw__has_solids(const tw_world* world) {
    return world->space->solids.live_count > 0;
}

typedef struct solid_search {
    const tw__pool* solids;
    tw__solid_fn* visit;
    void* user;
} solid_search;

static bool visit_item(void* user, uint32_t item) {
    const solid_search* job = user;
    return job->visit(job->user, tw__pool_at(job->solids, item));
}

bool tw__solids_search(const tw_world* world, const double least[2], const double most[2], uint64_t mask,
                       tw__solid_fn* visit, void* user) {
    return tw__index_search(&world->space->solid_index, least, most, mask, visit_item,
                            &(solid_search){&world->space->solids, visit, user});
}

bool tw__solids_search_along(const tw_world* world, const double from[3], const double to[3], double margin,
                             uint64_t mask, tw__solid_fn* visit, void* user) {
    return tw__index_search_along(&world->space->solid_index, (double[]){from[0], from[2]}, (double[]){to[0], to[2]},
                                  margin, mask, visit_item, &(solid_search){&world->space->solids, visit, user});
}
